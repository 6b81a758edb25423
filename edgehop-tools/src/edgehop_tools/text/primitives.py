"""The text of the five graph queries."""

from collections.abc import Iterator
from itertools import groupby

from edgehop.queries import Callers, Hit, Path, Relationship, Relationships, Stats, Symbols
from edgehop_tools.terminal import table
from edgehop_tools.text.parts import count, described, doubts, leads, place, reached, section, symbol


def symbols(answer: Symbols) -> Iterator[str]:
    yield from map(described, answer.hits)
    if not answer.total:
        yield "No matches. 'query' searches without the exact name."


def callers(answer: Callers) -> Iterator[str]:
    yield _heading(answer.symbol, count(answer.total, "caller"))
    for depth, hits in groupby(answer.callers, key=lambda hit: hit.depth):
        if answer.depth > 1:
            yield f"Depth {depth}:"
        yield from (f"  {reached(hit)}" for hit in hits)
    yield from section("Ambiguous", map(reached, answer.ambiguous))
    yield from leads(answer.leads, answer.total_leads, answer.symbol)


def relationships(answer: Relationships) -> Iterator[str]:
    yield _heading(answer.symbol, count(answer.total, "relationship"))
    yield from (f"  {_relationship(hit)}" for hit in answer.hits)
    yield from section("Ambiguous", map(_relationship, answer.ambiguous))


def _heading(hit: Hit | None, found: str) -> str:
    return f"{found} of {symbol(hit)}" if hit else found


def _relationship(hit: Relationship) -> str:
    depth = f"  depth {hit.depth}" if hit.depth > 1 else ""
    return f"{hit.edge_type} {hit.direction}  {symbol(hit.symbol)}{depth}{doubts(hit.site)}"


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
        yield f"  {symbol(node.symbol)}"


def stats(answer: Stats) -> Iterator[str]:
    yield f"{count(answer.total_nodes, 'node')}, {count(answer.total_edges, 'edge')}"
    yield from section("Nodes by kind", table([(row.kind, row.count) for row in answer.nodes_by_kind]))
    yield from section("Edges by type", table([(row.type, row.count) for row in answer.edges_by_type]))
    yield from section("God nodes, by degree", table([(hub.degree, symbol(hub.symbol)) for hub in answer.god_nodes]))
