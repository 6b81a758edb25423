"""All about one symbol."""

from collections.abc import Collection
from typing import Annotated, Final

from edgehop.details import Part, Registration
from edgehop.model import Node
from edgehop.queries.answers import Assessed, Data, Hit, Reached, UnboundSite
from edgehop.queries.arguments import About, Symbol, Tests
from edgehop.queries.callers import nearest_first, noted, with_recursion, without_tests
from edgehop.queries.engine import caveats
from edgehop.queries.engine.communities import community_of
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import DISPATCH_TYPES, SUBTYPE_TYPES
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import Step, walk
from edgehop.queries.excerpts import main_part, source_of
from edgehop.queries.flows import Flow, flows_reaching
from edgehop.queries.leads import assess, find_leads, note_unbound_towards

_HIERARCHY_TYPES: Final = DISPATCH_TYPES | SUBTYPE_TYPES
_HIERARCHY_DEPTH: Final = 10
_MAX_FLOWS: Final = 4
_MAX_SOURCE_LINES: Final = 300


class CommunityName(Data):
    id: str
    label: str


class Context(Assessed):
    symbol: Hit | None = None
    flavor: str | None = None
    end_line: int | None = None
    signature: str | None = None
    doc: str | None = None
    condition: str | None = None
    source: list[str] = []  # its lines, from its attributes on
    community: CommunityName | None = None
    bases: list[Reached] = []
    derived: list[Reached] = []
    members: list[Hit] = []
    callers: list[Reached] = []  # and users
    callees: list[Reached] = []
    uses: list[Reached] = []
    totals: dict[str, int] = {}  # of the lists above that are cut
    flows: list[Flow] = []
    ambiguous: list[Reached] = []
    unbound: list[UnboundSite] = []
    see_also: list[Reached] = []  # by notes, which make no dependents
    source_line: int | None = None  # the number of the first of `source`
    registrations: list[Registration] = []  # with a dependency injection container
    parts: list[Part] = []  # its declarations, if it has several. `source` is of the first, the main one


def context(
    reading: Reading,
    symbol: Symbol,
    source: Annotated[bool, About("Include its code")] = False,
    limit: Annotated[int, About("Of each list", between=(1, 500), clamp=True)] = 15,
    tests: Tests = True,
) -> Context:
    """One symbol in full: signature, doc, callers and callees with their lines, hierarchy, members, routes, and the
    flows that reach it."""
    node = reading.find(symbol)
    if node is None:
        return Context()
    answer = Context(reading.hit(node), node.flavor, node.end_line, node.signature, node.doc, node.condition)

    def listed(name: str, steps: list[Step]) -> list[Reached]:
        steps = without_tests(reading, steps, tests)
        if len(steps) > limit:
            answer.totals[name] = len(steps)
        return reading.all_reached(steps[:limit])

    roles = reading.roles
    running = roles.calls | {"RENDERS", "IMPORTS"}
    using = roles.uses - running - SUBTYPE_TYPES
    incoming = walk(reading, [node.id], "in", running | using, 1, lines=reading.confined)
    outgoing = walk(reading, [node.id], "out", running, 1, dispatch=False, lines=reading.confined)
    answer.bases = listed("bases", _related(reading, node, "out", _HIERARCHY_TYPES, _HIERARCHY_DEPTH))
    answer.derived = listed("derived", _related(reading, node, "in", _HIERARCHY_TYPES, _HIERARCHY_DEPTH))
    answer.callers = listed("callers", nearest_first(reading, with_recursion(incoming, node)))
    answer.callees = listed("callees", sorted(outgoing.steps.values(), key=lambda s: s.edge.lines if s.edge else ()))
    answer.uses = listed("uses", _related(reading, node, "out", using - {"REFERENCES"}, 1))
    registrations = sorted(node.registrations, key=lambda each: (each.source_doc or "", each.line))
    answer.registrations = registrations[:limit]
    if len(registrations) > limit:
        answer.totals["registrations"] = len(registrations)
    answer.see_also = listed("seeAlso", noted(reading, [node.id]))
    members = [reading.snapshot.node(step.id) for step in _related(reading, node, "out", ["CONTAINS"], 1)]
    answer.members = reading.hits(members[: 2 * limit])
    if len(members) > len(answer.members):
        answer.totals["members"] = len(members)
    answer.flows = flows_reaching(reading, node, _MAX_FLOWS)
    if community := community_of(reading, node):
        answer.community = CommunityName(*community)
    if len(node.parts) > 1:
        answer.parts = list(node.parts)
    if source:
        answer.source_line, answer.source = _source(reading, node)
    unsure = [*incoming.ambiguous.values(), *outgoing.ambiguous.values()]
    answer.ambiguous = listed("ambiguous", unsure)
    answer.unbound = reading.unbound_sites(note_unbound_towards(reading, [node])[: caveats.MAX_MENTIONED])
    caveats.note_unbound_from(reading, [node.id])
    assess(reading, answer, find_leads(reading, [node]))
    return answer


def _related(reading: Reading, node: Node, direction: Direction, types: Collection[str], depth: int) -> list[Step]:
    return nearest_first(reading, walk(reading, [node.id], direction, types, depth, dispatch=False).steps.values())


def _source(reading: Reading, node: Node) -> tuple[int | None, list[str]]:
    first, lines = source_of(reading, main_part(node))
    if not lines:
        reading.note("Its source is not at hand.")
    elif len(lines) > _MAX_SOURCE_LINES:
        reading.note(f"The source is cut at {_MAX_SOURCE_LINES} of its {len(lines)} lines.")
    return first if lines else None, lines[:_MAX_SOURCE_LINES]
