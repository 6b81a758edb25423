r"""Holds a checkout's message and RPC edges against a text search for their sites.

    python benchmarks/messages.py CHECKOUT PATTERN --sample 10

The patterns behind docs/accuracy.md:

    Sonarr              \.PublishEvent\(|[qQ]ueue(Manager)?\.Push(Many)?\(
    btcpayserver        [aA]ggregator\.Publish(<\w+>)?\(
    Kavita              \.SendMessage(To)?Async\(|Clients\.All\.SendAsync\(
    microservices-demo  New\w+ServiceClient\([\w.]+\)\.\s*\w+\(|[sS]tub\.\w+\(|\bcl\.\w+\(
    eShop               \bAddDomainEvent\(\s*(new|order)|\.AddAndSaveEventAsync\(|[eE]ventBus\.PublishAsync\(
                        |\.SaveEventAndCatalogContextChangesAsync\(|basketClient\.\w+Async\(
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from edgehop import Edge, Repository

TYPES = ("MESSAGE_CALLS", "RPC_CALLS")
SUFFIXES = (".cs", ".razor", ".go", ".py", ".java", ".js", ".ts")
NOT_PRODUCTION = re.compile(r"(^|/)(tests?|node_modules|\.git)/|Tests?[./]|_test\.|\.pb\.go|_pb2|Grpc\.cs")


def sites(checkout: Path, pattern: re.Pattern[str]) -> Iterator[tuple[str, range, str]]:
    """The path, lines and text of each match outside a line comment."""
    for file in sorted(checkout.rglob("*")):
        path = file.relative_to(checkout).as_posix()
        if file.suffix not in SUFFIXES or not file.is_file() or NOT_PRODUCTION.search(path):
            continue
        text = file.read_text("utf-8-sig", errors="replace")
        lines = text.split("\n")
        for match in pattern.finditer(text):
            first, last = (text.count("\n", 0, offset) + 1 for offset in match.span())
            if not lines[first - 1].lstrip().startswith(("//", "#")):
                yield path, range(first, last + 1), lines[first - 1].strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, help="one that is indexed")
    parser.add_argument("pattern", type=re.compile, help="a regular expression for the sites")
    parser.add_argument("--sample", type=int, default=0, help="how many of the edges to print, for reading")
    arguments = parser.parse_args()
    with Repository(arguments.checkout) as repo, repo.view(refresh=False) as view:
        edges = [edge for edge in view.graph.all_edges(TYPES) if edge.trust != "ambiguous"]
        rows = [row for kind in TYPES for row in view.graph.unbound(type=kind)]
    linked: dict[tuple[str | None, int], list[Edge]] = defaultdict(list)
    for edge in edges:
        for line in edge.lines:
            linked[edge.source_doc, line].append(edge)
    unbound = {(row.source_doc, line): row.name for row in rows for line in row.lines}
    found = list(sites(arguments.checkout, arguments.pattern))
    missed = [site for site in found if not any((site[0], line) in linked for line in site[1])]
    for path, lines, text in missed:
        name = next((unbound[path, line] for line in lines if (path, line) in unbound), None)
        print(f"{'unbound ' + name if name else 'no row'}: {path}:{lines[0]}: {text[:120]}")
    print(f"{len(found) - len(missed)} of {len(found)} sites are linked, and there are {len(edges)} edges")
    for edge in random.Random(0).sample(sorted(edges, key=str), min(arguments.sample, len(edges))):
        print(f"{edge.source_doc}:{edge.lines[0]} -> {edge.target} {edge.target_lines or ''}")


if __name__ == "__main__":
    main()
