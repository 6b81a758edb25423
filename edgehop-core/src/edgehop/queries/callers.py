"""Who calls a symbol."""

from collections.abc import Collection, Iterable

from edgehop.model import Node
from edgehop.queries import outside
from edgehop.queries.answers import Hit, Page, Reached, UnboundSite
from edgehop.queries.arguments import Ambiguous, Cursor, Depth, Dispatch, Limit, Symbol
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import Step, Walk, walk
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
) -> Callers:
    """Who calls a symbol, across HTTP, JS interop and messages too. `via` marks calls on its interface or base.
    Unless `certain`, its `leads` show where else it may be used."""
    if reading.means_nothing(symbol_id) and (rows := outside.calls_outside(reading, symbol_id)):
        steps = outside.steps_from(reading, rows, depth, dispatch=dispatch, ambiguous=ambiguous)
        return _outside_callers(reading, symbol_id, depth, steps, limit, cursor)
    node = reading.find(symbol_id)
    if node is None:
        return Callers(symbol_id, depth, [], truncated=False, total=0)
    found = walk(reading, [node.id], "in", reading.roles.calls, depth, dispatch=dispatch, ambiguous=ambiguous)
    steps, paging = reading.page(nearest_first(reading, with_recursion(found, node)), limit, cursor)
    unbound = note_unbound_towards(reading, [node])
    caveats.note_ambiguous(reading, len(found.ambiguous))
    if node.kind != "Method" or not paging["total"]:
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
    assess(reading, answer, find_leads(reading, [node], ambiguous=found.ambiguous.values()))
    return answer


def _outside_callers(
    reading: Reading, name: str, depth: int, steps: list[Step], limit: Limit, cursor: Cursor
) -> Callers:
    """`via` gives the member that each calls."""
    called = {step.previous.id for step in steps if step.depth == 1 and step.previous}
    shown, paging = reading.page(nearest_first(reading, steps), limit, cursor)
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


def with_recursion(found: Walk, node: Node) -> list[Step]:
    """The steps of a walk from the node, and the node itself if it calls itself."""
    own = [step for step in found.arrivals if step.id == node.id and step.depth == 1 and not step.via]
    return [*found.steps.values(), *own[:1]]


def nearest_first(reading: Reading, steps: Iterable[Step]) -> list[Step]:
    """By depth; within one, mere uses and tests last, and then by place."""
    steps = list(steps)
    nodes = reading.nodes(step.id for step in steps)

    def order(step: Step) -> tuple[int, bool, bool, str, int, str]:
        node, is_mention = nodes[step.id], step.edge is not None and step.edge.type in ("USES", "REFERENCES")
        return step.depth, node.is_test, is_mention, node.source_doc or "", node.line or 0, node.id

    return sorted(steps, key=order)


def _note_uses(reading: Reading, node: Node) -> None:
    """Only methods are called, so "no callers" would mislead."""
    if node.kind in ("NamedType", "Namespace"):
        reading.note(f"Calls go to the members of a {node.kind}; 'impact' lists what depends on it or on them.")
    users = walk(reading, [node.id], "in", reading.roles.uses, 1).steps
    if node.kind != "Namespace" and (users or node.kind != "Method"):
        subject = "It" if node.kind == "Method" else f"A {node.kind}"
        reading.note(f"{subject} is used rather than called: {plural(len(users), 'user')}, which 'context' lists.")
