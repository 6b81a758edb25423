"""Joins the cached fragments into rows with public ids: all of them, or just those that a change can reach."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from edgehop.errors import PluginError
from edgehop.fragment import certainty
from edgehop.indexing.blobs import key_hash
from edgehop.indexing.cache import Cache, Owner
from edgehop.indexing.naming import Names
from edgehop.indexing.outlines import EdgeRow, Outline, Outlines
from edgehop.model import Edge, Node, Unbound

Parts = list[tuple[Owner, Outline]]  # what each owner says of one key, ordinally first file first


class Rows(NamedTuple):
    """Nodes, with all the edges and unbound calls that start from them."""

    nodes: list[Node]
    edges: list[Edge]
    unbound: list[Unbound]


def link_all(cache: Cache) -> Rows:
    parts: dict[str, Parts] = {}
    speakers = []
    for owner in sorted(cache.owners(), key=_order):
        for key, outline in cache.outlines(owner.id).items():
            parts.setdefault(key, []).append((owner, outline))
            speakers.append((key_hash(key), owner.id))
    cache.db.execute("DELETE FROM speakers")
    cache.add_speakers(speakers)
    nodes = {key: node for key, said in parts.items() if (node := _merge_nodes(said))}
    names = Names(cache.db)
    names.rebuild(nodes)
    return _rows(((key, node, parts.pop(key)) for key, node in nodes.items()), names)


def link_changes(cache: Cache, replaced: Mapping[int, Outlines]) -> tuple[Rows, set[str]]:
    """Given some owners' former outlines: the rows that may have changed, and the ids that they stand in for."""
    reader = _Reader(cache)
    dirty: set[str] = set()
    for owner, old in replaced.items():
        new = reader.outlines(owner)
        dirty.update(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
        if old.keys() != new.keys():
            cache.forget_speakers((key_hash(key), owner) for key in old)
            cache.add_speakers((key_hash(key), owner) for key in new)
    names = Names(cache.db)
    former = names.update_for({key: _merge_nodes(reader.parts(key)) for key in dirty})
    dirty.update(former)
    for owner in cache.pointing_at(former) if former else ():
        dirty.update(key for key, said in reader.outlines(owner).items() if any(row[1] in former for row in said[1]))
    described = ((key, _merge_nodes(said := reader.parts(key)), said) for key in sorted(dirty))
    rows = _rows(((key, node, said) for key, node, said in described if node), names)
    return rows, {node.id for node in rows.nodes}.union(filter(None, former.values()))


class _Reader:
    """Loads each fragment once."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._outlines: dict[int, Outlines] = {}
        self._owners: dict[int, Owner] = {}

    def outlines(self, owner: int) -> Outlines:
        if owner not in self._outlines:
            self._outlines[owner] = self._cache.outlines(owner)
            self._owners.update((found.id, found) for found in self._cache.owners(f"id = {owner:d}"))
        return self._outlines[owner]

    def parts(self, key: str) -> Parts:
        speakers = [owner for owner in self._cache.speakers(key) if key in self.outlines(owner)]
        return [
            (owner, self._outlines[owner.id][key])
            for owner in sorted(map(self._owners.__getitem__, speakers), key=_order)
        ]


def _order(owner: Owner) -> tuple[bool, str, int, str, str]:
    """Of a file's contexts, one that is a path in a folder above it comes first: its own project, not a borrower."""
    folder = owner.context[: owner.context.rfind("/") + 1]
    nearness = len(folder) if owner.path.startswith(folder) else -1
    return not owner.path, owner.path, -nearness, owner.context, owner.plugin


def _merge_nodes(parts: Parts) -> Node | None:
    if len(parts) == 1:
        declarations, _, _, added = parts[0][1]
        if len(declarations) == 1 and not added:
            return Node(*declarations[0][1])
    declared = [(owner, keyed, Node(*fields)) for owner, outline in parts for keyed, fields in outline[0]]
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
        for name, item in said[3]:
            if item not in (items := lists.setdefault(name, [])):
                items.append(item)
    routes = lists.pop("routes")
    return replace(
        first,
        is_abstract=any(node.is_abstract for node in nodes),
        is_component=any(node.is_component for node in nodes),
        is_test=any(node.is_test for node in nodes),
        doc=next((node.doc for node in nodes if node.doc), None),
        routes=tuple(dict.fromkeys(routes)),
        extra=(first.extra or {}) | lists if lists else first.extra,
    )


def _rows(described: Iterable[tuple[str, Node, Parts]], names: Names) -> Rows:
    rows = Rows([], [], [])
    add_edge = rows.edges.append
    for key, node, parts in described:
        source = names[key]
        assert source
        rows.nodes.append(node if node.id == source else replace(node, id=source))
        _, edges, unbound, _ = parts[0][1]
        if len(parts) > 1:
            edges = _merge_edges(row for _, outline in parts for row in outline[1])
            unbound = list({row[:2]: row for _, outline in reversed(parts) for row in outline[2]}.values())
        for type, target_key, trust, source_doc, lines, rule, condition, entered, extra in edges:
            if target := names[target_key]:
                add_edge(Edge(type, source, target, trust, source_doc, lines, rule, condition, entered, extra))
        for type, name, source_doc, lines in unbound:
            rows.unbound.append(Unbound(type, source, name, source_doc, lines))
    return rows


def _merge_edges(rows: Iterable[EdgeRow]) -> list[EdgeRow]:
    """Of several files' reports of one edge, the most certain stands, and then the first."""
    best: dict[tuple[str, str], EdgeRow] = {}
    for row in rows:
        rival = best.setdefault(row[:2], row)
        if rival is not row and certainty(row[2], row[6]) < certainty(rival[2], rival[6]):
            best[row[:2]] = row
    return list(best.values())
