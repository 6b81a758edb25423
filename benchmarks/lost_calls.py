"""Prints a seeded sample of the unbound C# calls that bear the name of one of the repository's own methods.

Read them, and count those that do call such a method: that share of the total is lost.

python benchmarks/lost_calls.py CHECKOUT [--seed N] [--count N]
"""

import argparse
import random
from collections import Counter

from edgehop import Repository


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    with Repository.locate(options.checkout).view(refresh=False) as view:
        nodes = {node.id: node for node in view.graph.all_nodes() if node.language == "csharp"}
        names = {node.simple_name for node in nodes.values() if node.kind == "Method"}
        calls = [edge for edge in view.graph.all_edges(["CALLS"]) if edge.source in nodes and edge.trust != "ambiguous"]
        rows = [row for row in view.graph.unbound(names=names, type="CALLS") if row.source in nodes]
        sites = sorted((row.source_doc or "", line, row.name) for row in rows for line in row.lines)
        print(f"{sum(len(edge.lines) for edge in calls)} bound sites; {len(sites)} unbound ones bear a method's name")
        print(Counter(name for _, _, name in sites).most_common(30))
        for path, line, name in random.Random(options.seed).sample(sites, min(options.count, len(sites))):
            before, site = ["", *(view.text(path) or "").split("\n")][line - 1 : line + 1]
            context = before.strip()[-70:] if site.strip().startswith(".") else ""
            print(f"{name}  {path}:{line}\n    {context}{site.strip()[:150]}")


if __name__ == "__main__":
    main()
