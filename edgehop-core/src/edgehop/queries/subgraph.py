"""A part of the graph with the edges in it, where other answers have one way to each symbol."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Final, NamedTuple

from edgehop.edge_types import EdgeType
from edgehop.model import Edge, Node
from edgehop.queries.answers import Assessed, Data
from edgehop.queries.arguments import About, Ambiguous, Depth, Limit, Symbol
from edgehop.queries.callers import nearest_first
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import DISPATCH_TYPES
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import Step, implementation_steps, walk
from edgehop.queries.impact import affected, with_members
from edgehop.queries.leads import assess, find_leads, note_unbound_towards
from edgehop.queries.paths import Path

# Drawn from an interface or base member to what runs for it. No store holds one.
DISPATCH: Final = EdgeType("DISPATCH", "call", outgoing="Dispatches to", incoming="Dispatched from", topic="dispatch")

_WAYS: Final[dict[str, Direction]] = {"upstream": "in", "downstream": "out"}


class Arrival(Data):
    """The best way to a symbol. Symbols are named by id."""

    id: str
    direction: str
    depth: int
    edge_type: str
    trust: str
    via: str | None = None  # the interface or base member that the edge names


class Subgraph(Assessed):
    roots: list[str]  # the ids of the starts that have an edge here
    nodes: list[Node]  # nearest first
    edges: list[Edge]
    arrivals: list[Arrival]
    total: int  # of the nodes, without a limit
    truncated: bool
    exhausted: bool  # whether a greater depth would find no more
    ambiguous: int = 0  # further symbols that only an ambiguous edge leads to


class _Reach(NamedTuple):
    """What lies in one direction."""

    best: list[Step]  # a way to each symbol, nearest first
    drawn: list[Step]
    ambiguous: int
    exhausted: bool


def subgraph(
    reading: Reading,
    symbol: Symbol,
    direction: Annotated[str, About(choices=("upstream", "downstream", "both"))] = "both",
    depth: Depth = 1,
    follow: Annotated[str, About("Which edges", choices=("calls", "impact", "all"))] = "calls",
    members: Annotated[bool, About("Start from a type's members too")] = True,
    ambiguous: Ambiguous = False,
    limit: Limit = 100,
) -> Subgraph:
    """The symbols around one, with the edges that lead to them, for drawing."""
    node = reading.find(symbol)
    if node is None:
        return Subgraph([], [], [], [], total=0, truncated=False, exhausted=True)
    starts = [node]
    if members and node.kind in ("NamedType", "Namespace"):
        starts += reading.snapshot.neighbours(node.id, "out", "CONTAINS")
    answer = around(reading, starts, direction, depth, follow, ambiguous=ambiguous, limit=limit)
    answer.roots = answer.roots or [node.id]
    caveats.note_ambiguous(reading, answer.ambiguous)
    if direction != "downstream":
        note_unbound_towards(reading, starts)
        assess(reading, answer, find_leads(reading, starts))
    if direction != "upstream":
        caveats.note_unbound_from(reading, [each.id for each in starts])
    return answer


def around(
    reading: Reading,
    starts: Sequence[Node],
    direction: str,
    depth: int,
    follow: str,
    *,
    ambiguous: bool = False,
    only: Collection[str] | None = None,
    limit: int | None = None,
) -> Subgraph:
    """With `only`, just the best ways to those symbols are drawn."""
    if follow == "impact":
        starts = with_members(reading, starts)
    directions = list(_WAYS) if direction == "both" else [direction]
    found = {each: _reach(reading, starts, each, depth, follow, ambiguous) for each in directions}
    if only is not None:
        for each, reach in found.items():
            best = [step for step in reach.best if step.id in only]
            found[each] = reach._replace(best=best, drawn=_trails(best))
    edges = drawn_edges({_WAYS[each]: reach.drawn for each, reach in found.items()})
    ends = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    roots = [node.id for node in starts if node.id in ends]
    ids = list(dict.fromkeys([*(roots or [node.id for node in starts[:1]]), *ends]))
    nodes = reading.nodes(ids[:limit])
    return Subgraph(
        roots=[id_ for id_ in roots if id_ in nodes],
        nodes=list(nodes.values()),
        edges=[edge for edge in edges if edge.source in nodes and edge.target in nodes],
        arrivals=[
            Arrival(step.id, each, step.depth, step.edge.type, step.edge.trust, step.via)
            for each, reach in found.items()
            for step in reach.best
            if step.edge and step.id in nodes
        ],
        total=len(ids),
        truncated=len(nodes) < len(ids),
        exhausted=all(reach.exhausted for reach in found.values()),
        ambiguous=sum(reach.ambiguous for reach in found.values()),
    )


def _reach(
    reading: Reading, starts: Sequence[Node], direction: str, depth: int, follow: str, ambiguous: bool
) -> _Reach:
    if follow == "impact":  # only the best way to each symbol, so that the picture is a tree
        impact = affected(reading, starts, direction, depth, lines=reading.confined, ambiguous=ambiguous)
        return _Reach(impact.reached, _trails(impact.reached), len(impact.ambiguous), impact.exhausted)
    ids = [node.id for node in starts]
    types = reading.roles.calls if follow == "calls" else None
    first_steps = implementation_steps(reading, ids) if direction == "downstream" else []
    found = walk(
        reading,
        ids,
        _WAYS[direction],
        types,
        depth,
        ambiguous=ambiguous,
        lines=reading.confined,
        first_steps=first_steps,
    )
    return _Reach(nearest_first(reading, found.steps.values()), found.arrivals, len(found.ambiguous), found.exhausted)


def _trails(steps: Iterable[Step]) -> list[Step]:
    return [earlier for step in steps for earlier in step.trail()]


def drawn_edges(ways: Mapping[Direction, Iterable[Step]]) -> list[Edge]:
    """The edges that walks in these directions took, nearest first."""
    taken = sorted(((step, way) for way, steps in ways.items() for step in steps), key=lambda each: each[0].depth)
    return list({(e.type, e.source, e.target): e for step, way in taken for e in _edges_of(step, way)}.values())


def _edges_of(step: Step, way: Direction) -> list[Edge]:
    """A call by dispatch is two edges: to the member that it names, and on to the one that runs."""
    if step.edge is None or step.previous is None:
        return []
    if step.edge.type in DISPATCH_TYPES and step.via:  # the walk started at the interface or base member
        return [Edge(DISPATCH.name, step.via, step.id, step.edge.trust) if way == "out" else step.edge]
    if step.via is None:
        return [step.edge]
    if way == "out":
        return [step.edge, Edge(DISPATCH.name, step.via, step.id, "extracted")]
    return [Edge(DISPATCH.name, step.via, step.previous.id, "extracted"), step.edge]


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
            edges.append(Edge(DISPATCH.name, named, target, "extracted"))
    return edges
