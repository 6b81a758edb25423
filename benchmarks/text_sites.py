"""Holds a checkout's edges from XAML and to stored procedures against a text search for their sites.

    python benchmarks/text_sites.py CHECKOUT [--under FOLDER]

The search shares no code with the extractors, and leaves out comments. It finds:
- handlers: an attribute whose value is the name of a `void` method in the code-behind, which it should call;
- typed bindings: a `{Binding}` with a path in a file that has `x:DataType`, which should reach a member;
- stored procedures: `CommandType.StoredProcedure`, which should have a call into SQL from the lines above it.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from edgehop import Repository
from interop import found, report

COMMENT = re.compile(r"<!--[\s\S]*?-->|^[ \t]*//.*", re.MULTILINE)
ATTRIBUTE = re.compile(r'\s[\w.:]+="(\w+)"')
BINDING = re.compile(r"\{Binding\s+(?:Path=)?(?:\w+\.)*(\w+)\s*[,}]")
PROCEDURE = re.compile(r"CommandType\.(StoredProcedure)")
REACH = 30  # lines from a call to its last argument


def stem(name):
    """What a member has in common with those that the MVVM Toolkit generates from it."""
    return re.sub(r"^_|^On(?=[A-Z])|(Async|Command)+$", "", name).lower()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--under", default="", metavar="FOLDER", help="only the sites there")
    args = parser.parse_args()
    with Repository.locate(args.checkout).view(build=True) as view:
        nodes = {node.id: node for node in view.graph.all_nodes()}
        edges = [edge for edge in view.graph.all_edges(("CALLS", "USES")) if edge.trust != "ambiguous"]
    targets = defaultdict(list)
    for edge in edges:
        for line in edge.lines:
            targets[edge.source_doc, line].append(nodes[edge.target])
    texts = {
        file.relative_to(args.checkout).as_posix(): COMMENT.sub(
            lambda comment: "\n" * comment[0].count("\n"), file.read_text("utf-8-sig", "replace")
        )
        for file in (args.checkout / args.under).rglob("*")
        if file.suffix in (".cs", ".xaml") and file.is_file()
    }
    markup = {path: text for path, text in texts.items() if path.endswith(".xaml")}

    def reaches(path, line, name):
        return any(stem(node.simple_name) == stem(name) for node in targets[path, line])

    def calls_sql(path, line, _):
        above = (node for at in range(line - REACH, line + 1) for node in targets[path, at])
        return any(node.language == "sql" and node.kind == "Method" for node in above)

    handlers = (site for site in found(ATTRIBUTE, markup) if f"void {site[2]}(" in texts.get(f"{site[0]}.cs", ""))
    typed = {path: text for path, text in markup.items() if "x:DataType" in text}
    report("handlers", {site: reaches(*site) for site in handlers})
    report("typed bindings", {site: reaches(*site) for site in found(BINDING, typed)})
    report("stored procedures", {site: calls_sql(*site) for site in found(PROCEDURE, texts)})


if __name__ == "__main__":
    main()
