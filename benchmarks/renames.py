"""Renames sampled symbols in a copy of a repository, then asks the compiler what else has changed.

    python benchmarks/renames.py LANGUAGE REPOSITORY [--count 50] [--seed 1]

The sample is drawn evenly over the kinds of symbol that something refers to, tests aside. Every other one gets a fresh
name, and the rest an awkward one: that of another symbol in its file, of a member that it inherits, or one that the
language treats specially. Nothing is forced. The compiler runs before and after them all. A rename moves no line, so
it must find the same declarations and edges at the same lines, and no new error. For Python, jedi binds and mypy
reports the errors; both must be installed.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import cycle, zip_longest
from pathlib import Path
from typing import NamedTuple

from edgehop import EdgeHopError, Queries, Repository

ORACLE = Path(__file__).parent / "oracle"


class Language(NamedTuple):
    suffixes: tuple[str, ...]
    oracle: list
    inherited: str  # from the language's own library
    contextual: str


LANGUAGES = {
    "csharp": Language(
        (".cs", ".razor", ".cshtml"),
        [ORACLE / "truth", "csharp"],
        "Count Equals GetType Dispose Add Message User View",
        "value var field async await nameof record dynamic page model Task String",
    ),
    "typescript": Language(
        (".ts", ".tsx"),
        [ORACLE / "truth", "typescript"],
        "length name toString valueOf constructor push",
        "type of async get undefined any URL Object",
    ),
    "python": Language(
        (".py",),
        [sys.executable, ORACLE / "python" / "truth.py"],
        "args get keys mro with_traceback",
        "match type self cls list len str id",
    ),
    "go": Language(
        (".go",),
        ["go", "run", ORACLE / "go" / "truth.go"],
        "String Error Len Write",
        "len nil error string iota any fmt init",
    ),
    "java": Language(
        (".java",),
        ["java", "-XX:TieredStopAtLevel=1", ORACLE / "java" / "Truth.java"],
        "size name ordinal toString getMessage close length",
        "var record yield sealed permits String Object java",
    ),
}


class Compiled(NamedTuple):
    truth: dict
    errors: list[tuple[str, str]]  # the place with the error's code, and its message


def compile_(language, root):
    graph, errors = root.with_name("truth.json"), root.with_name("errors.txt")
    errors.write_bytes(b"")
    subprocess.run(["git", "add", "-A"], cwd=root, check=True, capture_output=True)
    environment = os.environ | {"TRUTH_ERRORS": str(errors)}
    subprocess.run([*LANGUAGES[language].oracle, root, graph], check=True, env=environment)
    rows = [line.partition("\t") for line in errors.read_text("utf-8").splitlines()]
    found = [(place, message) for place, _, message in rows]
    return Compiled(json.loads(graph.read_bytes()), mypy_errors(root) if language == "python" else found)


def mypy_errors(root):
    options = ["--check-untyped-defs", "--no-site-packages", "--explicit-package-bases", "--config-file="]
    command = [sys.executable, "-m", "mypy", *options, f"--cache-dir={root.with_name('mypy')}", "."]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, env=os.environ | {"MYPYPATH": "src"})
    if done.returncode > 1:
        sys.exit(f"mypy could not check the code: {done.stdout}{done.stderr}")
    errors = re.finditer(r"(?m)^(?P<place>\S+:\d+): error: (?P<message>.*) (?P<code>\[\S+\])$", done.stdout)
    return [(f"{error['place']} {error['code']}", error["message"]) for error in errors]


def moved(text, moves):
    for move in moves:
        text = text.replace(move.source, move.target)
    return text


def bindings(truth, moves=()):
    places = {n["id"]: moved(f"{n['kind']} {n['sourceDoc']}:{n['line']}", moves) for n in truth["nodes"]}
    edges = {(e["type"], e["source"], e["target"]) for e in truth["edges"]}
    return Counter([*places.values(), *(f"{type_} {places.get(a)} -> {places.get(b)}" for type_, a, b in edges)])


def sample(queries, language, rng):
    by_kind = defaultdict(list)
    with queries.reading() as reading:
        paths = sorted(path for path in reading.snapshot.source_docs() if path.endswith(language.suffixes))
        for node in sorted(reading.graph.declared_in(paths), key=lambda node: node.id):
            is_named = node.kind != "Namespace" and node.flavor != "constructor" and node.simple_name.isidentifier()
            users = reading.snapshot.neighbours(node.id, "in", "CALLS", "USES", "REFERENCES", "RENDERS")
            if is_named and users and not node.is_test:
                by_kind[node.kind].append(node)
    for nodes in by_kind.values():
        rng.shuffle(nodes)
    return [node for row in zip_longest(*by_kind.values()) for node in row if node]


def new_name(reading, node, style, language, rng):
    neighbours, name = reading.snapshot.neighbours, node.simple_name
    if style == "fresh":
        return f"{name[0]}Zq9{name[1:]}"
    if style == "taken":
        names = [other.simple_name for other in reading.graph.declared_in([node.source_doc])]
    elif style == "inherited":
        owners = neighbours(node.id, "in", "CONTAINS")
        bases = [base for owner in owners for base in neighbours(owner.id, "out", "INHERITS", "IMPLEMENTS")]
        names = [member.simple_name for base in bases for member in neighbours(base.id, "out", "CONTAINS")]
        names += language.inherited.split()
    else:
        names = language.contextual.split()
    return rng.choice(sorted({other for other in names if other != name and other.isidentifier()}) or ["value"])


def rename_some(queries, language, count, rng):
    """How many of each style were tried and refused, and the files that moved."""
    tried, refused, moves = Counter(), Counter(), []
    styles = cycle(["fresh", "taken", "fresh", "inherited", "fresh", "contextual"])
    for wanted in sample(queries, language, rng):
        path = moved(wanted.source_doc, moves)
        with queries.reading() as reading:
            same = (wanted.simple_name, wanted.kind, wanted.line)
            node = next((n for n in reading.graph.declared_in([path]) if (n.simple_name, n.kind, n.line) == same), None)
            if node is None:  # an earlier rename took it along
                continue
            style = next(styles)
            name = new_name(reading, node, style, language, rng)
        tried[style] += 1
        title = f"{style} {node.simple_name} -> {name} ({path}:{node.line})"
        try:
            answer = queries.rename(node.id, name, apply=True)
        except EdgeHopError as error:
            refused[style] += 1
            print(f"refused {title}: {error}", flush=True)
        else:
            moves += answer.moves
            print(f"renamed {title}: {answer.total_edits} edits in {answer.total_files} files", flush=True)
        if tried.total() == count:
            break
    return tried, refused, moves


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGEHOP_HOME"] = str(Path(scratch, "home"))
        root = Path(scratch, "copy")
        shutil.copytree(options.repository, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "-q"], cwd=root, check=True)
        before = compile_(options.language, root)
        with Repository(root) as repo:
            repo.index()
            language, rng = LANGUAGES[options.language], random.Random(options.seed)
            tried, refused, moves = rename_some(Queries(repo), language, options.count, rng)
        after = compile_(options.language, root)
    old, new = bindings(before.truth, moves), bindings(after.truth)
    new_errors = Counter(place for place, _ in after.errors) - Counter(moved(at, moves) for at, _ in before.errors)
    errors = {error for error in after.errors if error[0] in new_errors}
    for label, rows in (("lost", old - new), ("gained", new - old), ("error", errors)):
        for row in sorted(rows):
            print(label, row)
    changed, awkward = (old - new).total() + (new - old).total(), tried.total() - tried["fresh"]
    print(
        f"{tried.total()} renames: {new_errors.total()} new errors ({len(before.errors)} old), {changed} of "
        f"{old.total()} bindings changed; refused {refused['fresh']} of {tried['fresh']} fresh names, and "
        f"{refused.total() - refused['fresh']} of {awkward} awkward ones"
    )
    return bool(changed or new_errors or refused["fresh"] * 10 >= tried["fresh"])


if __name__ == "__main__":
    sys.exit(main())
