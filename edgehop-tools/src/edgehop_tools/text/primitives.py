"""The text of the five graph queries."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from edgehop_tools.terminal import table
from edgehop_tools.text.parts import (
    code,
    count,
    described,
    doubts,
    group_of,
    leads,
    origin,
    place,
    quoted,
    quoted_section,
    section,
    symbol,
    unbound,
)

if TYPE_CHECKING:  # each would import its query
    from edgehop.queries import Callers, Hit, Path, Relationship, Relationships, Stats, Symbols


def symbols(answer: Symbols) -> Iterator[str]:
    yield from map(described, answer.hits)
    if not answer.total:
        yield "No matches. 'query' searches without the exact name."


def callers(answer: Callers) -> Iterator[str]:
    is_called = answer.symbol is None or answer.symbol.kind in ("Method", "Namespace")
    yield _heading(answer.symbol, count(answer.total, "caller" if is_called else "user"))
    for (group, depth), hits in groupby(answer.callers, key=lambda hit: (group_of(hit), hit.depth)):
        if answer.depth > 1:
            yield f"{group}, depth {depth}:" if group else f"Depth {depth}:"
        elif group:
            yield f"{group}:"
        yield from (f"  {line}" for line in quoted(hits))
    yield from quoted_section("Ambiguous", answer.ambiguous)
    if answer.symbol is None:  # a package's member has no leads to show these
        yield from section("Unbound calls of that name", map(unbound, answer.unbound))
    yield from leads(answer.leads, answer.total_leads, answer.symbol)


def relationships(answer: Relationships) -> Iterator[str]:
    yield _heading(answer.symbol, count(answer.total, "relationship"))
    for group, hits in groupby(answer.hits, key=lambda hit: group_of(hit.symbol)):
        if group:
            yield f"{group}:"
        yield from (f"  {line}" for hit in hits for line in _relationship(hit))
    yield from section("Ambiguous", (line for hit in answer.ambiguous for line in _relationship(hit)))


def _heading(hit: Hit | None, found: str) -> str:
    return f"{found} of {symbol(hit)}" if hit else found


def _relationship(hit: Relationship) -> list[str]:
    """At the line of the use; a member, or an edge with no lines, at its declaration."""
    head = f"{hit.edge_type} {hit.direction}"
    tail = (f"  depth {hit.depth}" if hit.depth > 1 else "") + doubts(hit.site)
    if hit.edge_type == "CONTAINS" or not hit.site.lines:
        return [f"{head}  {symbol(hit.symbol)}{tail}"]
    where = place(hit.site.source_doc, hit.site.lines)
    return [f"{head}  {hit.symbol.ref}  {where}{origin(hit.symbol)}{tail}", *code(hit.site)]


def path(answer: Path) -> Iterator[str]:
    if not answer.found:
        yield "no path"
        return
    first, *rest = answer.nodes
    if answer.structural:
        yield "A structural path, which no running code takes:"
    yield first.symbol.ref + "".join(f" --{node.edge_type_from_prev}--> {node.symbol.ref}" for node in rest)
    yield f"  {symbol(first.symbol)}"
    for node in rest:
        if node.site:
            at = f" at {place(node.site.source_doc, node.site.lines)}" if node.site.lines else ""
            via = f" via {node.via}" if node.via else ""
            yield f"    {node.edge_type_from_prev}{at}{via}{doubts(node.site)}"
            yield from (f"    {line}" for line in code(node.site))
        yield f"  {symbol(node.symbol)}"


def stats(answer: Stats) -> Iterator[str]:
    yield f"{count(answer.total_nodes, 'node')}, {count(answer.total_edges, 'edge')}"
    yield from section("Nodes by kind", table([(row.kind, row.count) for row in answer.nodes_by_kind]))
    yield from section("Edges by type", table([(row.type, row.count) for row in answer.edges_by_type]))
    yield from section("God nodes, by degree", table([(hub.degree, symbol(hub.symbol)) for hub in answer.god_nodes]))
