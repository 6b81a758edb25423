"""Is what we call certain and unused really unused? And how often is an answer certain?

    python benchmarks/deletion_trial.py delete csharp:CHECKOUT typescript:CHECKOUT ... [--count 200] [--seed 1]
    python benchmarks/deletion_trial.py certain CHECKOUT [--count 200] [--seed 1]

Index each checkout first.

`delete` draws symbols of the named language from the applications in turn, and deletes them at once in a copy.
It prints the errors that are new. The compiler does not see reflection, templates or what rests on a
package's types, so it also prints where else each name stands, to be read and judged.

`certain` asks for the impact of random members, and counts the leads that keep answers from being certain.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from edgehop import Node, Queries, Repository
from edgehop.text import decode

TRUTH = Path(__file__).parent / "oracle" / "truth"
MEMBER_KINDS = ("Method", "Property", "Field", "Event")
MATCHES_SHOWN = 6
ENDS_A_DECLARATION = re.compile(r"[;{},]\s*(//.*)?$|^\s*(#|//|$)|\*/\s*$")


def shuffled_nodes(repo: Repository, seed: int) -> list[Node]:
    with repo.view(refresh=False) as view:
        nodes = sorted((node for node in view.graph.all_nodes() if node.source_doc), key=lambda node: node.id)
    random.Random(seed).shuffle(nodes)
    return nodes


class Application:
    def __init__(self, argument: str, seed: int) -> None:
        self.language, _, checkout = argument.partition(":")
        self.repo = Repository(checkout)
        self.nodes = shuffled_nodes(self.repo, seed)
        self.chosen: list[Node] = []

    def certainly_unused(self) -> Iterator[Node]:
        queries = Queries(self.repo, refresh=False)
        with self.repo.view(refresh=False) as view:
            edges = [edge for edge in view.graph.all_edges() if edge.source != edge.target]
        # What is plainly in use, or has a plain lead, is not asked about: that spares most of the questions.
        owners = {edge.target: edge.source for edge in edges if edge.type == "CONTAINS"}
        passed_over = {edge.source for edge in edges if edge.type == "METHOD_IMPLEMENTS"}
        for edge in edges:
            if edge.type in ("CALLS", "USES", "REFERENCES", "INHERITS", "IMPLEMENTS"):
                passed_over.add(edge.target)
                if owners.get(edge.target) not in (None, edge.source, owners.get(edge.source)):
                    passed_over.add(owners[edge.target])
        for node in self.nodes:
            if node.is_test or node.routes or node.entry_points:
                passed_over.update((node.id, owners.get(node.id, "")))
        for node in self.nodes:
            is_candidate = node.language == self.language and node.kind != "Namespace" and node.flavor != "constructor"
            if not is_candidate or node.id in passed_over:
                continue
            if any(overlap(node, other) for other in self.chosen):
                continue
            answer = queries.impact(node.id, depth=1)
            if answer.certain and not answer.total and not answer.tests:
                self.chosen.append(node)
                yield node

    def new_errors(self) -> list[str]:
        """Those that the compiler reports once the chosen symbols are gone, and did not before."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder) / "tree"
            shutil.copytree(self.repo.path, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            before = {error.partition("\t")[0] for error in self._errors(copy)}
            for node in self.chosen:
                self._delete(copy, node)
            return sorted({error for error in self._errors(copy) if error.partition("\t")[0] not in before})

    def _errors(self, tree: Path) -> list[str]:
        log = tree.parent / "errors.txt"
        log.write_text("", encoding="utf-8")
        command = [str(TRUTH), self.language, str(tree), str(tree.parent / "truth.json")]
        subprocess.run(command, env=os.environ | {"TRUTH_ERRORS": str(log)}, check=True, stdout=subprocess.DEVNULL)
        return log.read_text(encoding="utf-8").replace(f"{tree}/", "").splitlines()

    def _delete(self, tree: Path, node: Node) -> None:
        """Blank its lines, so that other errors keep their places. On a shared line, take its name away."""
        assert node.source_doc and node.line
        path = tree / node.source_doc
        lines = decode(path.read_bytes()).split("\n")
        first, last = node.line, node.end_line or node.line
        neighbours = (each for each in self.nodes if each.source_doc == node.source_doc and each is not node)
        edges = [edge for each in neighbours if not contains(node, each) for edge in (each.line, each.end_line)]
        if first in edges or last in edges:
            name = re.escape(node.simple_name)
            lines[first - 1] = re.sub(rf"\b{name}\b(?!.*\b{name}\b)", f"{node.simple_name}_gone", lines[first - 1])
        else:
            while first > 1 and first - 1 not in edges and not ENDS_A_DECLARATION.search(lines[first - 2]):
                first -= 1  # its attributes and modifiers
            lines[first - 1 : last] = [""] * (last - first + 1)
        path.write_text("\n".join(lines), encoding="utf-8")

    def text_matches(self, node: Node) -> list[str]:
        """Where its name stands outside it, other than where the graph declares or uses a namesake."""
        with self.repo.view(refresh=False) as view:
            namesakes = [each for each in view.graph.named(node.simple_name) if each.id != node.id]
            entering = view.graph.edges([each.id for each in namesakes], "in")
        known = {(edge.source_doc, line) for edge in entering for line in edge.lines}
        known |= {(each.source_doc, each.line) for each in namesakes}
        known |= {(node.source_doc, line) for line in range(node.line or 0, (node.end_line or node.line or 0) + 1)}
        command = ["git", "grep", "-IwnzF", "-e", node.simple_name]
        output = subprocess.run(command, cwd=self.repo.path, stdout=subprocess.PIPE, check=False).stdout  # 1: no match
        rows = output.decode("utf-8", "replace").split("\n")[:-1]
        found = [row.split("\0", 2) for row in rows]
        return [f"{path}:{line} {text.strip()[:130]}" for path, line, text in found if (path, int(line)) not in known]


def contains(outer: Node, inner: Node) -> bool:
    is_within = (outer.line or 0) < (inner.line or 0) <= (outer.end_line or 0)
    return is_within and "Namespace" not in (outer.kind, inner.kind)


def overlap(first: Node, second: Node) -> bool:
    return first.source_doc == second.source_doc and (contains(first, second) or contains(second, first))


def delete(arguments: list[str], count: int, seed: int) -> None:
    applications = [Application(argument, seed) for argument in arguments]
    pools = [application.certainly_unused() for application in applications]
    drawn = 0
    while pools and drawn < count:
        pool = pools.pop(0)
        if next(pool, None):
            drawn += 1
            pools.append(pool)
    for application in applications:
        print(f"== {application.repo.name}: {len(application.chosen)} symbols")
        for node in application.chosen:
            matches = application.text_matches(node)
            print(f"{node.flavor} {node.simple_name}  {node.source_doc}:{node.line}  {len(matches)} other matches")
            for match in matches[:MATCHES_SHOWN]:
                print(f"    {match}")
    print(f"{drawn} symbols", flush=True)
    for application in applications:
        errors = application.new_errors() if application.chosen else []
        print(
            f"== {application.repo.name}: {len(errors)} new errors",
            *(each[:220] for each in errors),
            sep="\n",
            flush=True,
        )


def certain(checkout: str, count: int, seed: int) -> None:
    repo = Repository(checkout)
    members = (node for node in shuffled_nodes(repo, seed) if node.kind in MEMBER_KINDS)
    queries = Queries(repo, refresh=False)
    answers = [queries.impact(node.id) for node in islice(members, count)]
    for answer in answers:
        if answer.symbol and answer.leads:
            lead = answer.leads[0]
            print(f"{answer.symbol.ref}: {lead.kind} {lead.source_doc}:{lead.line} {lead.reason}")
    print(dict(Counter(answer.leads[0].kind for answer in answers if answer.leads).most_common()))
    print(f"{sum(bool(answer.certain) for answer in answers)} of {len(answers)} are certain")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=("delete", "certain"))
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.trial == "delete":
        delete(options.checkouts, options.count, options.seed)
    else:
        for checkout in options.checkouts:
            certain(checkout, options.count, options.seed)


if __name__ == "__main__":
    main()
