"""Asks everyday questions of EdgeHop and of ripgrep, and compares rightness, calls and characters.

    python benchmarks/against_grep.py FOLDER [--set tuning|kept_aside] [--show]

FOLDER holds a checkout named `owner+name` of each of questions/applications.tsv, at its commit.

A question has one EdgeHop call, the arguments of one or more `rg` calls joined by ` ;; `, and an answer, which is
model-labelled from the source. The answer's parts are joined by ` ; `, and a reply is right if it shows them all. A
part is a place (`File.cs:12`, `File.cs:10-20`) or a "text", or several of these joined by `|`, of which one will do.
A surplus line makes no reply wrong: it costs only its characters.
"""

import argparse
import csv
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from edgehop import EdgeHopError, Queries, Repository
from edgehop_cli.verbs.query import command_for
from edgehop_tools.catalog import tool_named
from edgehop_tools.fitting import bounded, brief
from edgehop_tools.mcp.replies import BRIEF_REPLY, reply

QUESTIONS = Path(__file__).parent / "questions"
# `path:12,40` and ripgrep's `path-12-`; or `12|`, a quoted line of the path before it.
PLACE = re.compile(r"([\w./+-]*?\w\.[a-z]+)[:-](\d+(?:,\d+)*)|^ +(\d+)\|", re.MULTILINE)
COMMAND_LINE_ONLY = ("repo", "branch", "no_refresh", "as_json")


class Outcome(NamedTuple):
    text: str
    calls: int
    is_right: bool
    is_certain: bool = False


def rows(name: str) -> list[dict[str, str]]:
    with (QUESTIONS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def places(text: str) -> Iterator[tuple[str, int]]:
    name = ""
    for path, lines, quoted in PLACE.findall(text):
        name = path.rpartition("/")[2] or name
        yield from ((name, int(line)) for line in (lines or quoted).split(","))


def is_right(text: str, answer: str) -> bool:
    shown = set(places(text))

    def shows(part: str) -> bool:
        if part.startswith('"'):
            return part[1:-1] in text
        name, _, lines = part.partition(":")
        first, _, last = lines.partition("-")
        return any((name, line) in shown for line in range(int(first), int(last or first) + 1))

    return all(any(map(shows, part.split("|"))) for part in answer.split(" ; "))


def ask_edgehop(queries: Queries, question: dict[str, str]) -> Outcome:
    """The reply of `edgehop mcp --format text`."""
    verb, *words = shlex.split(question["edgehop"])
    tool = tool_named(verb.replace("-", "_"))
    given: dict[str, Any] = command_for(tool).make_context(verb, words).params
    arguments = {name: value for name, value in given.items() if name not in COMMAND_LINE_ONLY}
    try:
        answer = queries.ask(tool.name, bounded(tool, arguments))
    except EdgeHopError as error:
        return Outcome(str(error), 1, is_right=False)
    text = reply(tool, brief(tool, answer, BRIEF_REPLY), "text")
    # A reply that says that it is cut claims nothing of the rest.
    is_certain = bool(getattr(answer, "certain", False)) and "\nMore: " not in text
    return Outcome(text, 1, is_right(text, question["answer"]), is_certain)


def ask_grep(root: Path, question: dict[str, str]) -> Outcome:
    calls = question["grep"].split(" ;; ")
    text = ""
    for call in calls:
        command = ["rg", "--line-number", "--with-filename", "--sort=path", "--max-columns=200", *shlex.split(call)]
        done = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        if done.returncode > 1:
            raise SystemExit(f"rg {call}: {done.stderr}")
        text += done.stdout
    return Outcome(text, len(calls), is_right(text, question["answer"]))


def report(title: str, pairs: list[tuple[Outcome, Outcome]]) -> None:
    print(f"{title}: {len(pairs)} questions")
    for name, outcomes in zip(("edgehop", "grep"), zip(*pairs, strict=True), strict=True):
        right, calls = sum(each.is_right for each in outcomes), sum(each.calls for each in outcomes)
        size = median(len(each.text) for each in outcomes)
        print(f"  {name:8} right {right}, calls {calls}, median characters {size:.0f}")
    by_calls = sum((ours.is_right, -ours.calls) >= (its.is_right, -its.calls) for ours, its in pairs)
    by_size = sum(
        (ours.is_right, -ours.calls, -len(ours.text)) >= (its.is_right, -its.calls, -len(its.text))
        for ours, its in pairs
    )
    print(f"  better or level by rightness, then calls: {by_calls}; and then characters: {by_size}")
    print(f"  wrong while certain: {sum(ours.is_certain and not ours.is_right for ours, _ in pairs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=("tuning", "kept_aside"), default="tuning")
    parser.add_argument("--show", action="store_true", help="print the wrong replies")
    args = parser.parse_args()
    by_kind: dict[str, list[tuple[Outcome, Outcome]]] = {}
    for application in rows("applications"):
        root = args.folder / application["application"].replace("/", "+")
        head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True).strip()
        if head != application["commit"]:
            print(f"Warning: the answers' lines are those of {application['commit']}, and {root} is at {head}.")
        with Repository(root) as repo:
            Queries(repo, build=True).graph_stats()
            for question in (row for row in rows(args.set) if row["application"] == application["application"]):
                pair = ask_edgehop(Queries(repo, refresh=False), question), ask_grep(root, question)
                by_kind.setdefault(question["kind"], []).append(pair)
                for name, outcome in zip(("edgehop", "grep"), pair, strict=True):
                    if not outcome.is_right:
                        print(f"wrong: {name} {question[name]}" + "  (certain)" * outcome.is_certain)
                        if args.show:
                            print(f"{outcome.text}\nexpected: {question['answer']}\n")
    for kind, pairs in by_kind.items():
        report(kind, pairs)
    report("all", [pair for pairs in by_kind.values() for pair in pairs])


if __name__ == "__main__":
    main()
