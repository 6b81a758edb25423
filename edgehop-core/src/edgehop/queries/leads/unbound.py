"""Leads from the unbound rows: calls, accesses, imports, requests and messages that were seen but not followed."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final

from edgehop.model import Node, Unbound
from edgehop.queries.answers import Lead
from edgehop.queries.engine.caveats import describe_unbound
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.requests import may_request, request_sites
from edgehop.queries.engine.traversal import closeness
from edgehop.queries.leads.reach import NodeTest, Reach, family_of, modifiers_of
from edgehop.queries.leads.unseen import some_users

_NOUNS: Final = {"CALLS": "call", "USES": "use", "IMPORTS": "import"}
_NEVER_CALLED: Final = frozenset(["bool", "int", "long", "double", "decimal", "float", "string", "Guid", "DateTime"])
_INDEX_MODULES: Final = ("index", "__init__", "mod")


def note_unbound_towards(reading: Reading, nodes: Sequence[Node]) -> list[Unbound]:
    """Own up to the unbound rows that bear a node's name, in code that could reach it. Returns them, nearest first."""
    takes_weak_signs = cache(lambda node: len(nodes) == 1 and not some_users(reading, node))
    rows = [row for row, _ in _rows(reading, Reach(reading), nodes, takes_weak_signs)]
    if rows:
        reading.note(f"{describe_unbound(rows)} may also reach this.")
    return rows


def unbound_leads(reading: Reading, reach: Reach, nodes: Sequence[Node], takes_weak_signs: NodeTest) -> Iterator[Lead]:
    for row, node in _rows(reading, reach, nodes, takes_weak_signs):
        reason = f"An unbound {_NOUNS.get(row.type, row.type)} of `{row.name}` may reach it."
        yield from _at_each_site(row, "unbound", reason, reading.ref(node))
    yield from _unresolved_imports(reading, nodes)


def _rows(
    reading: Reading, reach: Reach, nodes: Sequence[Node], takes_weak_signs: NodeTest
) -> list[tuple[Unbound, Node]]:
    bearers: dict[str, list[Node]] = {}
    for node in nodes:
        if node.kind != "Namespace":
            bearers.setdefault(node.simple_name, []).append(node)
    crossing = reading.roles.crossing
    followed = reading.roles.dependencies
    rows = [row for row in reading.graph.unbound(names=bearers) if row.type in followed]
    scripts = any(family_of(node) == "javascript" for node in nodes)
    if scripts:
        rows += [row for row in _of_type(reading, "JS_CALLS") if "." in row.name and _last_part(row) in bearers]
    inside = {node.id for node in nodes}
    rows = [row for row in rows if row.source not in inside]  # what a symbol does with itself makes no dependent
    users = reading.nodes(row.source for row in rows)

    def may_mean(row: Unbound, node: Node) -> bool:
        if row.type == "JS_CALLS":
            return family_of(node) == "javascript"
        if row.type in crossing:
            return True
        if row.type == "CALLS" and _is_never_called(node):
            return False
        if not reach.could_use(users[row.source], row.source_doc, node):
            return False
        return reach.could_hold_object(users[row.source], row, node) or takes_weak_signs(node)

    found = []
    for row in rows:
        candidates = bearers.get(row.name) or bearers[_last_part(row)]
        if meant := next((node for node in candidates if may_mean(row, node)), None):
            found.append((row, meant))

    def order(item: tuple[Unbound, Node]) -> tuple[bool, int, str, tuple[int, ...], str]:
        row, node = item
        nearness = closeness(row.source_doc, node.source_doc)
        return users[row.source].is_test, -nearness, row.source_doc or "", row.lines, row.source

    return sorted(found, key=order)


def _is_never_called(node: Node) -> bool:
    """`items.Count()` is no use of the property `int Count`."""
    if node.kind not in ("Property", "Field") or family_of(node) != "csharp":
        return False
    is_generic = "<" in (node.signature or "").partition("=")[0]
    return node.flavor == "enum member" or not (is_generic or _NEVER_CALLED.isdisjoint(modifiers_of(node)))


def _unresolved_imports(reading: Reading, nodes: Sequence[Node]) -> Iterator[Lead]:
    """An import that resolves nowhere may be of this module, through an alias that we do not know."""
    for module in nodes:
        if module.kind != "Namespace" or not module.source_doc:
            continue
        folder, file = posixpath.split(module.source_doc)
        stem = file.partition(".")[0]
        name = posixpath.basename(folder) if stem in _INDEX_MODULES else stem
        for row in _of_type(reading, "IMPORTS"):
            is_named = name in re.split(r"[./:\\]", row.name)[-2:]
            if is_named and family_of(reading.snapshot.node(row.source)) == family_of(module):
                reason = f"The import of `{row.name}` resolves nowhere, and may mean it."
                yield from _at_each_site(row, "unbound", reason, reading.ref(module))


def unfollowed(reading: Reading, nodes: Sequence[Node]) -> Iterator[Lead]:
    """The crossings with no known address or name, of the types by which one of the nodes is reached."""
    routes = {route for node in nodes for route in node.routes if not route.startswith("/")}
    entering = reading.snapshot.edges([node.id for node in nodes], "in", reading.roles.crossing)
    types = {edge.type for edges in entering.values() for edge in edges} - {"HTTP_CALLS"}
    if routes:
        yield from _unfollowed_requests(reading, routes)
    for type_ in sorted(types):
        if rows := [row for row in _of_type(reading, type_) if not re.search(r"\w", row.name)]:
            reason = f"{plural(_count(rows), f'{type_} site')} with an unknown target may also reach this."
            yield Lead("unfollowed", reason, *_first_site(rows))


def _unfollowed_requests(reading: Reading, routes: set[str]) -> Iterator[Lead]:
    unlinked = _of_type(reading, "HTTP_CALLS")
    sorts = {
        "to an unknown address": [row for row in unlinked if not row.name.partition(" ")[2].strip("/{}")],
        "with a like URL and no sure route": [row for row in unlinked if row.name.partition(" ")[2].strip("/{}")],
        "through a client that we do not know": request_sites(reading).of_unknown_clients,
    }
    for sort, rows in sorts.items():
        if requests := [row for row in rows if any(may_request(row, route) for route in routes)]:
            reason = f"{plural(_count(requests), 'request')} {sort} may also reach this (see 'routes')."
            yield Lead("unfollowed", reason, *_first_site(requests))


def _of_type(reading: Reading, type_: str) -> list[Unbound]:
    return reading.cached(("unbound", type_), lambda: reading.graph.unbound(type=type_))


def _last_part(row: Unbound) -> str:
    return row.name.rpartition(".")[2]


def _count(rows: Sequence[Unbound]) -> int:
    return sum(len(row.lines) or 1 for row in rows)


def _first_site(rows: Sequence[Unbound]) -> tuple[str | None, int | None]:
    row = min(rows, key=lambda row: (row.source_doc or "", row.lines))
    return row.source_doc, next(iter(row.lines), None)


def _at_each_site(row: Unbound, kind: str, reason: str, symbol: str) -> list[Lead]:
    lines: Sequence[int | None] = row.lines or [None]
    return [Lead(kind, reason, row.source_doc, line, symbol) for line in lines]
