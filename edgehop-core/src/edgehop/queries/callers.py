"""Who calls a symbol."""

from collections.abc import Collection, Iterable
from typing import Annotated

from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries import outside
from edgehop.queries.answers import Hit, Page, Reached, UnboundSite
from edgehop.queries.arguments import About, Ambiguous, Cursor, Depth, Dispatch, Limit, Symbol, Tests
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import Step, Walk, walk
from edgehop.queries.engine.users import walk_users
from edgehop.queries.leads import assess, find_leads, note_unbound_towards


class Callers(Page):
    paged = "callers"

    target_id: str
    depth: int
    callers: list[Reached]
    symbol: Hit | None = None
    ambiguous: list[Reached] = []
    unbound: list[UnboundSite] = []


def get_callers(
    reading: Reading,
    symbol_id: Symbol,
    depth: Depth = 1,
    dispatch: Dispatch = True,
    ambiguous: Ambiguous = False,
    limit: Limit = None,
    cursor: Cursor = None,
    access: Annotated[str | None, About(choices=("read", "write"))] = None,
    tests: Tests = True,
) -> Callers:
    """Who calls a method or a package's API, across tiers too, or uses a property, field, type, table or setting.
    Unless `certain`, `leads` show where else it may be used."""
    if reading.means_nothing(symbol_id) and (rows := outside.calls_outside(reading, symbol_id)):
        steps = outside.steps_from(reading, rows, depth, dispatch=dispatch, ambiguous=ambiguous)
        return _outside_callers(reading, symbol_id, depth, without_tests(reading, steps, tests), limit, cursor)
    node = reading.find(symbol_id)
    if node is None:
        return Callers(symbol_id, depth, [], truncated=False, total=0)
    nodes = with_members(reading, [node]) if node.kind == "NamedType" else [node]
    is_container = node.kind == "Namespace" and node.flavor != "template"  # a template is itself rendered
    if not (node.kind == "Method" or is_container):
        found = walk_users(reading, nodes, access, depth, dispatch=dispatch, ambiguous=ambiguous)
    elif access:
        raise EdgeHopError(f"A {node.kind} is not read or written; give access with a property, field, type or table.")
    else:
        found = walk(
            reading,
            [node.id],
            "in",
            reading.roles.calls,
            depth,
            dispatch=dispatch,
            ambiguous=ambiguous,
            lines=reading.confined,
        )
    listed = without_tests(reading, with_recursion(found, node), tests)
    steps, paging = reading.page(own_code_first(reading, listed), limit, cursor)
    unbound = note_unbound_towards(reading, nodes)
    caveats.note_ambiguous(reading, len(found.ambiguous))
    if is_container or (node.kind == "Method" and not found.steps):
        _note_uses(reading, node)
    answer = Callers(
        node.id,
        depth,
        reading.all_reached(steps),
        reading.hit(node),
        reading.all_reached(nearest_first(reading, found.ambiguous.values())[: caveats.MAX_LISTED]),
        reading.unbound_sites(unbound[: caveats.MAX_LISTED]),
        **paging,
    )
    assess(reading, answer, find_leads(reading, nodes, ambiguous=found.ambiguous.values()))
    return answer


def _outside_callers(
    reading: Reading, name: str, depth: int, steps: list[Step], limit: Limit, cursor: Cursor
) -> Callers:
    """`via` gives the member that each calls."""
    called = {step.previous.id for step in steps if step.depth == 1 and step.previous}
    shown, paging = reading.page(own_code_first(reading, steps), limit, cursor)
    callers = reading.all_reached(shown)
    for step, caller in zip(shown, callers, strict=True):
        if step.depth == 1 and step.previous:
            caller.via = step.previous.id
    unbound = reading.graph.unbound(names={each.rpartition(".")[-1] for each in called}, type="CALLS")
    unbound.sort(key=lambda row: (row.source_doc or "", row.lines, row.source))
    if unbound:
        reading.note(f"{caveats.describe_unbound(unbound)} may also reach this.")
    return Callers(name, depth, callers, unbound=reading.unbound_sites(unbound[: caveats.MAX_LISTED]), **paging)


def mentions(reading: Reading, ids: Collection[str]) -> list[Step]:
    """The documents and doc comments that name one of these symbols, or may."""
    return nearest_first(
        reading, walk(reading, ids, "in", ["MENTIONS"], 1, dispatch=False, ambiguous=True).steps.values()
    )


def noted(reading: Reading, ids: Collection[str]) -> list[Step]:
    """What a note joins to these symbols, either way: their documents, and what they are registered for."""
    ways: tuple[Direction, ...] = ("in", "out")
    found = [walk(reading, ids, way, reading.roles.notes, 1, dispatch=False) for way in ways]
    return nearest_first(reading, (step for each in found for step in each.steps.values()))


def with_members(reading: Reading, nodes: Iterable[Node]) -> list[Node]:
    """The nodes, and all that they contain."""
    found = {node.id: node for node in nodes}
    containers = list(found)
    while containers:
        edges = reading.snapshot.edges(containers, "out", frozenset(["CONTAINS"]))
        members = reading.nodes(e.target for each in edges.values() for e in each if e.target not in found)
        found.update(members)
        containers = list(members)
    return list(found.values())


def without_tests(reading: Reading, steps: list[Step], keeps_tests: bool) -> list[Step]:
    """Leaves the tests out, unless they are to be kept, and says how many there were."""
    if keeps_tests:
        return steps
    nodes = reading.nodes(step.id for step in steps)
    kept = [step for step in steps if not nodes[step.id].is_test]
    if len(kept) < len(steps):
        reading.note(f"{plural(len(steps) - len(kept), 'test')} left out.")
    return kept


def with_recursion(found: Walk, node: Node) -> list[Step]:
    """The steps of a walk from the node, and the node itself if it calls itself."""
    own = [step for step in found.arrivals if step.id == node.id and step.depth == 1 and not step.via]
    return [*found.steps.values(), *own[:1]]


def nearest_first(reading: Reading, steps: Iterable[Step]) -> list[Step]:
    """By depth; within one, mere uses, tests and generated code last, and then by place."""
    steps = list(steps)
    nodes = reading.nodes(step.id for step in steps)

    def order(step: Step) -> tuple[int, tuple[bool, bool], bool, str, int, str]:
        node, is_mention = nodes[step.id], step.edge is not None and step.edge.type in ("USES", "REFERENCES")
        return step.depth, reading.standing(node), is_mention, node.source_doc or "", node.line or 0, node.id

    return sorted(steps, key=order)


def own_code_first(reading: Reading, steps: Iterable[Step]) -> list[Step]:
    """The code, then the tests, then what is generated or vendored; each with the nearest first."""
    return sorted(nearest_first(reading, steps), key=lambda step: reading.standing(reading.snapshot.node(step.id)))


def _note_uses(reading: Reading, node: Node) -> None:
    """Where "no callers" would mislead."""
    if node.kind == "Namespace":
        reading.note("Calls go to the members of a Namespace; 'impact' lists what depends on it or on them.")
    elif users := walk(reading, [node.id], "in", reading.roles.uses, 1).steps:
        reading.note(f"It is used rather than called: {plural(len(users), 'user')}, which 'context' lists.")
