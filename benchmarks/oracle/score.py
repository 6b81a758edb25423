#!/usr/bin/env python3
"""Score a node-link code graph against a compiler's ground truth (see README.md)."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Edge = tuple[str, str, str]
GENERATING = ("ObservableProperty", "RelayCommand")
TYPE_KINDS = {"namedtype", "class", "interface", "struct", "record", "enum", "type", "type_alias", "component"}
FILE_KINDS = {"namespace", "file", "module"}
OPTIONAL_VIA = {"operator", "generated", "value", "structural"}  # never wrong to have, never counted as missed


class Truth:
    """The compiler's nodes, and the way from another tool's node to one of them."""

    def __init__(self, data: Row) -> None:
        self.nodes = {node["id"]: node for node in data["nodes"]}
        self.by_symbol_id = {(n.get("symbolId"), n["sourceDoc"]): n for n in data["nodes"]}
        self.callers = {edge["source"] for edge in data["edges"] if edge["type"] == "CALLS"}  # a class, by a decorator
        self.by_name: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self.by_doc: dict[str, list[Row]] = defaultdict(list)
        self.types: dict[str, list[Row]] = defaultdict(list)
        for node in data["nodes"]:
            self.by_name[node["sourceDoc"], node["simpleName"]].append(node)
            self.by_doc[node["sourceDoc"]].append(node)
            if node["kind"] == "NamedType":
                self.types[node["simpleName"]].append(node)

    def same_id(self, node: Row) -> Row | None:
        return self.by_symbol_id.get((node["id"].rsplit(" @", 1)[0], node.get("sourceDoc")))

    def match(self, node: Row) -> Row | None:
        """Match by id, else by file, name and nearest line."""
        if found := self.same_id(node):
            return found
        is_type, line = node["kind"].lower() in TYPE_KINDS, node.get("line") or 0
        named = self.by_name.get((node.get("sourceDoc"), node.get("simpleName")), [])
        if not named and is_type and len(self.types[node.get("simpleName")]) == 1:
            return self.types[node["simpleName"]][0]  # another part of a partial type
        end = node.get("endLine") or line
        return min(
            named,
            key=lambda n: ((n["kind"] == "NamedType") != is_type, not line <= n["line"] <= end, abs(n["line"] - line)),
            default=None,
        )

    def caller(self, node: Row, matched: Row | None) -> Row | None:
        """The member that owns a call which a tool hung on a file, a component or a local function."""
        if matched and (matched["kind"] != "NamedType" or matched["id"] in self.callers):
            return matched
        members = self.by_doc.get(node.get("sourceDoc") or "", [])
        if matched or node["kind"].lower() in FILE_KINDS:
            loose = (
                n for n in members if n["simpleName"] in {"<Main>$", "BuildRenderTree"} or n["kind"] == "Namespace"
            )
            return next(loose, None)
        around = (
            n for n in members if n["kind"] != "NamedType" and n["line"] <= (node.get("line") or 0) <= n["endLine"]
        )
        return max(around, key=lambda n: n["line"], default=None)


def other_conventions(edges: set[Edge]) -> set[Edge]:
    """What some tools fairly record as a call: a JSX tag, or an implementation of the bound member."""
    implementations = defaultdict(list)
    for kind, source, target in edges:
        if kind in {"METHOD_IMPLEMENTS", "OVERRIDES"}:
            implementations[target].append(source)
    tags = {("CALLS", source, target) for kind, source, target in edges if kind == "RENDERS"}
    return tags | {
        (kind, source, to) for kind, source, target in edges if kind == "CALLS" for to in implementations[target]
    }


def judge(data: Row, graph: Row, lenient: bool) -> tuple[Row, dict[str, set[Edge]]]:
    truth = Truth(data)
    built = (node for node in graph["nodes"] if not node.get("condition"))
    nodes = {node["id"]: node for node in built if node.get("language") != "sql"}  # tables, made from entities
    matched = {key: truth.match(node) for key, node in nodes.items()}

    def key(node: Row) -> str:
        return f"{node['simpleName']} in {node['sourceDoc']}" if lenient else node["id"]

    expected: dict[str, set[Edge]] = defaultdict(set)
    allowed: set[Edge] = set()
    for edge in data["edges"]:
        row = (edge["type"], key(truth.nodes[edge["source"]]), key(truth.nodes[edge["target"]]))
        allowed.add(row)
        if edge.get("via") not in OPTIONAL_VIA:
            expected[edge["type"]].add(row)
            if edge["type"] == "CALLS" or edge.get("via") == "attribute":
                expected[f"{edge['type']}/{edge['via']}"].add(row)
            elif edge["type"] == "USES" and truth.nodes[edge["target"]].get("typeMember"):
                expected["USES/typeMember"].add(row)
    unbound = {(key(truth.nodes[u["source"]]), u["name"]) for u in data["unresolved"] if u["source"] in truth.nodes}
    excused = other_conventions(allowed) if lenient else set()
    unknown_uses = {(key(truth.nodes[u["source"]]), u["name"]) for u in data.get("unknownUses", [])}

    found: dict[str, set[Edge]] = defaultdict(set)
    unjudged: dict[str, set[Edge]] = defaultdict(set)
    ambiguous: dict[str, int] = defaultdict(int)
    for edge in graph.get("edges") or graph.get("links") or []:
        kind, start = edge["type"], nodes.get(edge["source"])
        if kind not in expected or edge.get("condition") or not start or start.get("sourceDoc") not in truth.by_doc:
            continue
        if edge.get("trust") == "ambiguous":
            ambiguous[kind] += 1
            continue
        source, target = matched[edge["source"]], matched.get(edge["target"])
        if kind == "CALLS":
            source = truth.caller(start, source)
        if not source or not target or (kind == "CALLS" and target["kind"] == "NamedType"):
            unjudged[kind].add((kind, edge["source"], edge["target"]))
            continue
        row = (kind, key(source), key(target))
        named = (row[1], target["simpleName"])
        is_unseen = named in unbound or (kind == "USES" and named in unknown_uses)
        # The compiler is given no XAML, and so lacks the base and the fields of the class behind it.
        rests_on_markup = start.get("sourceDoc", "").endswith((".xaml.cs", ".axaml.cs"))
        # Nor does it run the MVVM Toolkit, whose members stand for those that they are made from.
        is_generated = any(each["name"] in GENERATING for each in nodes.get(edge["target"], {}).get("attributes", ()))
        follows_values = edge.get("rule") in ("wrapped-component", "provided")  # as no compiler does
        if row not in allowed and (row in excused or follows_values or is_unseen or rests_on_markup or is_generated):
            unjudged[kind].add(row)
        else:
            found[kind].add(row)

    report: Row = {"nodes": {"expected": len(truth.nodes)}}
    report["nodes"]["recall"] = len({n["id"] for n in matched.values() if n}) / len(truth.nodes)
    in_scope = [key for key, node in nodes.items() if node.get("sourceDoc") in truth.by_doc]
    report["nodes"]["precision"] = len({matched[key]["id"] for key in in_scope if matched[key]}) / max(len(in_scope), 1)
    if exact := {n["id"] for n in data["nodes"] if n.get("exactId")}:
        report["nodes"]["sameId"] = len(exact & {n["id"] for n in map(truth.same_id, nodes.values()) if n}) / len(exact)
    faults: dict[str, set[Edge]] = {}
    for label, rows in sorted(expected.items()):
        mine = found[label.split("/")[0]]
        report[label] = {"expected": len(rows), "recall": len(rows & mine) / len(rows)}
        if "/" not in label:
            precision = len(mine & allowed) / len(mine) if mine else 0.0
            report[label] |= {"precision": precision, "found": len(mine), "unjudged": len(unjudged[label])}
            report[label]["ambiguous"] = ambiguous[label]
            faults |= {
                f"missed {label}": rows - mine,
                f"wrong {label}": mine - allowed,
                f"unjudged {label}": unjudged[label],
            }
    return report, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("graph", type=Path)
    parser.add_argument(
        "--lenient", action="store_true", help="for other tools: merge overloads, excuse other conventions"
    )
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list N missed, wrong and unjudged edges a type"
    )
    parser.add_argument("--sources", metavar="SUFFIX", help="judge only the edges that start in such files")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    truth, graph = json.loads(args.truth.read_bytes()), json.loads(args.graph.read_bytes())
    for side in (truth, graph) if args.sources else ():
        kept = {node["id"] for node in side["nodes"] if (node.get("sourceDoc") or "").endswith(args.sources)}
        side["edges"] = [edge for edge in side["edges"] if edge["source"] in kept]
    report, faults = judge(truth, graph, args.lenient)
    if args.json:
        print(json.dumps(report))
        return
    for label, figures in report.items():
        cells = (
            f"{name} {value:.1%}" if isinstance(value, float) else f"{name} {value}" for name, value in figures.items()
        )
        print(f"{label:18}", "  ".join(cells))
    for label, rows in faults.items():
        for _, source, target in random.Random(0).sample(sorted(rows), min(args.show, len(rows))):
            print(f"{label}: {source}\n    -> {target}")


if __name__ == "__main__":
    main()
