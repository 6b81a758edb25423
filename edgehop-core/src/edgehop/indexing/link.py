"""Joins the cached fragments into rows with public ids: all of them, or just those that a change can reach."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from edgehop.details import Part, to_json_value
from edgehop.errors import PluginError
from edgehop.fragment import certainty
from edgehop.indexing.blobs import key_hash
from edgehop.indexing.cache import Cache, Owner
from edgehop.indexing.naming import Names
from edgehop.indexing.packing import Contribution, Contributions, Declaration, EdgeRow, Row, UnboundRow
from edgehop.model import Edge, Node, Unbound

Parts = list[tuple[Owner, Contribution]]  # what each owner says of one key, ordinally first file first


class Rows(NamedTuple):
    """Nodes, with all the edges and unbound calls that start from them."""

    nodes: list[Node]
    edges: list[Edge]
    unbound: list[Unbound]


def link_all(cache: Cache) -> Rows:
    parts: dict[str, Parts] = {}
    cache.db.execute("DELETE FROM shares")
    for owner in sorted(cache.owners(), key=_order):
        contributions = cache.contributions(owner.id)
        cache.replace_shares(owner.id, {}, contributions)
        for key, contribution in contributions.items():
            parts.setdefault(key, []).append((owner, contribution))
    cache.db.execute("DELETE FROM contributors")
    cache.add_contributors((key_hash(key), owner.id) for key, said in parts.items() for owner, _ in said)
    nodes = {key: node for key, said in parts.items() if (node := _merge_nodes(said))}
    names = Names(cache.db)
    names.rebuild(nodes)
    return _rows(((key, node, parts.pop(key)) for key, node in nodes.items()), names)


def link_changes(cache: Cache, replaced: Mapping[int, Contributions]) -> tuple[Rows, set[str]]:
    """Given some owners' former contributions: the rows that may have changed, and the ids that they stand in for."""
    reader = _Reader(cache)
    dirty: set[str] = set()
    for owner, old in replaced.items():
        new = reader.contributions(owner)
        dirty.update(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
        cache.replace_shares(owner, old, new)
        if old.keys() != new.keys():
            cache.forget_contributors((key_hash(key), owner) for key in old)
            cache.add_contributors((key_hash(key), owner) for key in new)
    names = Names(cache.db)
    former = names.update_for({key: _merge_nodes(reader.parts(key)) for key in dirty})
    dirty.update(former)
    for owner in cache.pointing_at(former) if former else ():
        for key, contribution in reader.contributions(owner).items():
            if any(EdgeRow._make(row).target in former for row in contribution.edges):
                dirty.add(key)
    described = ((key, _merge_nodes(said := reader.parts(key)), said) for key in sorted(dirty))
    rows = _rows(((key, node, said) for key, node, said in described if node), names)
    return rows, {node.id for node in rows.nodes}.union(filter(None, former.values()))


class _Reader:
    """Loads each fragment once."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._contributions: dict[int, Contributions] = {}
        self._owners: dict[int, Owner] = {}
        self._parts: dict[str, Parts] = {}

    def contributions(self, owner: int) -> Contributions:
        if owner not in self._contributions:
            self._contributions[owner] = self._cache.contributions(owner)
            self._owners.update((found.id, found) for found in self._cache.owners(f"id = {owner:d}"))
        return self._contributions[owner]

    def parts(self, key: str) -> Parts:
        if key not in self._parts:
            contributors = self._cache.contributors(key)
            said = self._cache.shares(key) if len(contributors) > 1 else {}
            for owner in set(contributors).difference(each.id for each in said):
                if (contribution := self.contributions(owner).get(key)) is not None:
                    said[self._owners[owner]] = contribution
            self._parts[key] = [(owner, said[owner]) for owner in sorted(said, key=_order)]
        return self._parts[key]


def _order(owner: Owner) -> tuple[bool, str, int, str, str]:
    """Of a file's contexts, one that is a path in a folder above it comes first: its own project, not a borrower."""
    folder = owner.context[: owner.context.rfind("/") + 1]
    nearness = len(folder) if owner.path.startswith(folder) else -1
    return not owner.path, owner.path, -nearness, owner.context, owner.plugin


def _merge_nodes(parts: Parts) -> Node | None:
    if len(parts) == 1:
        _, only = parts[0]
        if len(only.declarations) == 1 and not only.additions:
            return Node(*Declaration._make(only.declarations[0]).fields)
    declared = [(owner, keyed, Node(*fields)) for owner, said in parts for keyed, fields in said.declarations]
    if not declared:
        return None
    nodes = sorted(
        (node for _, _, node in declared), key=lambda node: (node.condition is not None, node.source_doc or "")
    )
    first = nodes[0]
    if len(nodes) > 1 and first.kind != "Namespace" and not all(keyed for _, keyed, _ in declared):
        plugins = " and ".join(sorted({f"'{owner.plugin}'" for owner, _, _ in declared}))
        paths = ", ".join(sorted({owner.path for owner, _, _ in declared})[:3])
        raise PluginError(
            f"extractor {plugins} gave the duplicate id {first.id} ({paths}); the stored graph is unchanged"
        )
    lists: dict[str, list[Any]] = {"routes": [route for node in nodes for route in node.routes]}
    for _, said in parts:
        for name, item in said.additions:
            if item not in (items := lists.setdefault(name, [])):
                items.append(item)
    routes = lists.pop("routes")
    if len(assemblies := {node.assembly for node in nodes if node.assembly}) > 1 and first.kind != "Namespace":
        lists["sharedBy"] = sorted(assemblies)
    if first.kind != "Namespace" and len(placed := _main_first(nodes)) > 1:
        lists["parts"] = to_json_value(placed)
    return replace(
        first,
        is_abstract=any(node.is_abstract for node in nodes),
        is_component=any(node.is_component for node in nodes),
        is_test=any(node.is_test for node in nodes),
        doc=next((node.doc for node in nodes if node.doc), None),
        routes=tuple(dict.fromkeys(routes)),
        extra=(first.extra or {}) | lists if lists else first.extra,
    )


def _main_first(declarations: list[Node]) -> list[Part]:
    """The main part is in the file that is named after the symbol, such as `Form.cs` beside `Form.Designer.cs`; or else
    it is the longest."""
    name = declarations[0].simple_name

    def rank(part: Part) -> tuple[bool, int, int, str, int]:
        stem = part.source_doc.rpartition("/")[2].rpartition(".")[0]
        is_empty = part.line == part.end_line
        return stem != name or is_empty, part.line - part.end_line, len(part.source_doc), part.source_doc, part.line

    return sorted({part for node in declarations for part in node.parts}, key=rank)


def _rows(described: Iterable[tuple[str, Node, Parts]], names: Names) -> Rows:
    rows = Rows([], [], [])
    add_edge = rows.edges.append
    for key, node, parts in described:
        source = names[key]
        assert source
        rows.nodes.append(node if node.id == source else replace(node, id=source))
        _, first = parts[0]
        edges, unbound = first.edges, first.unbound
        if len(parts) > 1:
            edges = _merge_edges(EdgeRow._make(row) for _, said in parts for row in said.edges)
            unbound = _merge_unbound(UnboundRow._make(row) for _, said in reversed(parts) for row in said.unbound)
        for type, target_key, trust, source_doc, lines, rule, condition, entered, extra in edges:
            if target := names[target_key]:
                add_edge(Edge(type, source, target, trust, source_doc, lines, rule, condition, entered, extra))
        for type, name, source_doc, lines in unbound:
            rows.unbound.append(Unbound(type, source, name, source_doc, lines))
    return rows


def _merge_edges(rows: Iterable[EdgeRow]) -> tuple[Row, ...]:
    """Of several files' reports of one edge, the most certain stands, and then the first."""
    best: dict[tuple[str, str], EdgeRow] = {}
    for row in rows:
        rival = best.setdefault((row.type, row.target), row)
        if rival is not row and certainty(row.trust, row.condition) < certainty(rival.trust, rival.condition):
            best[row.type, row.target] = row
    return tuple(best.values())


def _merge_unbound(rows: Iterable[UnboundRow]) -> tuple[Row, ...]:
    """Of several files' reports of one name, the last stands."""
    return tuple({(row.type, row.name): row for row in rows}.values())
