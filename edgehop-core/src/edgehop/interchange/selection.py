"""The parts of a graph that are worth a picture: a symbol's neighbourhood, and a path."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Final

from edgehop.interchange.subgraph import Subgraph
from edgehop.model import Edge, Node
from edgehop.queries import Path
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import DISPATCH_TYPES, Step, walk

DISPATCH: Final = "DISPATCH"  # drawn from an interface or base member to what runs for it; no store holds one


def neighbourhood(reading: Reading, centre: Node, depth: int, limit: int) -> tuple[Subgraph, int]:
    """What leads to the symbol and what it leads to, nearest first; and how many symbols that is without a limit."""
    inwards, outwards = walk(reading, [centre.id], "in", None, depth), walk(reading, [centre.id], "out", None, depth)
    edges = drawn_edges({"in": inwards.arrivals, "out": outwards.arrivals})
    ids = list(dict.fromkeys([centre.id, *(end for edge in edges for end in (edge.source, edge.target))]))
    nodes = reading.nodes(ids[:limit])
    return Subgraph.of(nodes.values(), (e for e in edges if e.source in nodes and e.target in nodes)), len(ids)


def drawn_edges(ways: Mapping[Direction, Iterable[Step]]) -> list[Edge]:
    """The edges that walks in these directions took, nearest first."""
    taken = sorted(((step, way) for way, steps in ways.items() for step in steps), key=lambda each: each[0].depth)
    return list({(e.type, e.source, e.target): e for step, way in taken for e in _edges_of(step, way)}.values())


def _edges_of(step: Step, way: Direction) -> list[Edge]:
    """A call by dispatch is two edges: to the member that it names, and on to the one that runs."""
    if step.edge is None or step.previous is None:
        return []
    if step.edge.type in DISPATCH_TYPES and step.via:  # the walk started at the interface or base member
        return [Edge(DISPATCH, step.via, step.id, step.edge.trust) if way == "out" else step.edge]
    if step.via is None:
        return [step.edge]
    if way == "out":
        return [step.edge, Edge(DISPATCH, step.via, step.id, "extracted")]
    return [Edge(DISPATCH, step.via, step.previous.id, "extracted"), step.edge]


def path_edges(reading: Reading, path: Path) -> list[Edge]:
    """The edges of a path, from its start."""
    edges = []
    for previous, step in pairwise(path.nodes):
        assert step.edge_type_from_prev and step.site
        source, target, site = previous.symbol.id, step.symbol.id, step.site
        named = reading.require(step.via).id if step.via else target
        if named != source or named == target:
            evidence = site.trust, site.source_doc, site.lines, site.rule, site.condition
            edges.append(Edge(step.edge_type_from_prev, source, named, *evidence))
        if named != target:
            edges.append(Edge(DISPATCH, named, target, "extracted"))
    return edges
