"""A symbol's neighbours, by any edge."""

from typing import Annotated

from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.answers import Data, Hit, Page, Site
from edgehop.queries.arguments import About, Ambiguous, Cursor, Depth, EdgeType, Symbol, Tests
from edgehop.queries.callers import without_tests
from edgehop.queries.engine import caveats
from edgehop.queries.engine.hierarchy import far_end
from edgehop.queries.engine.reading import Reading, site_of
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import Step, walk
from edgehop.queries.leads import note_unbound_towards

_Found = tuple[Direction, Step]


class Relationship(Data):
    symbol: Hit
    edge_type: str
    direction: str
    site: Site
    depth: int = 1


class Relationships(Page):
    paged = "hits"

    target_id: str
    direction: str
    edge_type: str | None
    depth: int
    hits: list[Relationship]
    symbol: Hit | None = None
    ambiguous: list[Relationship] = []


def get_relationships(
    reading: Reading,
    symbol_id: Symbol,
    direction: Annotated[str, About(choices=("out", "in", "both"))] = "out",
    edge_type: EdgeType = None,
    depth: Depth = 1,
    ambiguous: Ambiguous = False,
    limit: Annotated[int, About(between=(1, 99), clamp=True)] = 99,
    cursor: Cursor = None,
    tests: Tests = True,
) -> Relationships:
    """The symbols that edges join to a symbol. Types: CONTAINS CALLS IMPLEMENTS INHERITS OVERRIDES METHOD_IMPLEMENTS
    REFERENCES USES IMPORTS RENDERS HTTP_CALLS JS_CALLS JS_INVOKES MESSAGE_CALLS RPC_CALLS NAVIGATES PROVIDES MAPS_TO
    MENTIONS. A depth above 1 needs one type."""
    edge_type = edge_type and reading.edge_type(edge_type)
    if depth > 1 and edge_type is None:
        raise EdgeHopError("A depth above 1 needs a single edge type; give one with --edge-type (edgeType).")
    node = reading.find(symbol_id)
    if node is None:
        return Relationships(symbol_id, direction, edge_type, depth, [], truncated=False, total=0)
    sure: list[_Found] = []
    unsure: list[_Found] = []
    ways: tuple[Direction, ...] = ("out", "in")
    for way in ways:
        if direction in (way, "both"):
            for step in without_tests(reading, _steps(reading, node, way, edge_type, depth, ambiguous), tests):
                apart = not ambiguous and step.edge is not None and step.edge.trust == "ambiguous"
                (unsure if apart else sure).append((way, step))
    if edge_type in (None, "CALLS") and direction != "out":
        note_unbound_towards(reading, [node])
    if edge_type in (None, "CALLS") and direction != "in":
        caveats.note_unbound_from(reading, [node.id])
    caveats.note_ambiguous(reading, len(unsure))
    shown, paging = reading.page(_ordered(reading, sure), limit, cursor)
    hits = [_relationship(reading, *found) for found in shown]
    others = [_relationship(reading, *found) for found in _ordered(reading, unsure)[: caveats.MAX_LISTED]]
    return Relationships(node.id, direction, edge_type, depth, hits, reading.hit(node), others, **paging)


def _steps(reading: Reading, node: Node, way: Direction, type_: str | None, depth: int, ambiguous: bool) -> list[Step]:
    types = frozenset([type_]) if type_ else None
    if depth == 1:  # a neighbour shows once for each type of edge to it
        return [Step(far_end(edge, way), 1, edge) for edge in reading.snapshot.edges([node.id], way, types)[node.id]]
    found = walk(reading, [node.id], way, types, depth, dispatch=False, ambiguous=ambiguous)
    return [*found.steps.values(), *found.ambiguous.values()]


def _ordered(reading: Reading, found: list[_Found]) -> list[_Found]:
    nodes = reading.nodes(step.id for _, step in found)

    def order(item: _Found) -> tuple[tuple[bool, bool], bool, int, str, str, str]:
        way, step = item
        node, type_ = nodes[step.id], step.edge.type if step.edge else ""
        return reading.standing(node), way != "out", step.depth, type_, node.name, step.id

    return sorted(found, key=order)


def _relationship(reading: Reading, way: Direction, step: Step) -> Relationship:
    assert step.edge is not None
    return Relationship(
        reading.hit(reading.snapshot.node(step.id)), step.edge.type, way, reading.quoted(site_of(step.edge)), step.depth
    )
