"""What a change to a symbol may break, and what the symbol relies on."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Final

from msgspec import Struct, structs

from edgehop.model import Node
from edgehop.queries.answers import Data, Hit, Lead, Page, Reached, UnboundSite
from edgehop.queries.arguments import About, Ambiguous, Cursor, Depth, Limit, Symbol, Tests
from edgehop.queries.callers import mentions, nearest_first, noted
from edgehop.queries.callers import with_members as with_members
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.traversal import (
    Ranges,
    Step,
    Walk,
    implementation_steps,
    sites,
    walk,
)
from edgehop.queries.leads import assess, find_leads, note_unbound_towards
from edgehop.queries.routes import Route, routes_through
from edgehop.queries.suites import tests_among

_MAX_LISTED: Final = 15  # of the routes, of the pages and of the tests
# The counts from which a change is of medium and of high risk.
_DIRECT_DEPENDENTS: Final = (4, 15)
_ALL_DEPENDENTS: Final = (15, 60)
_ENTRY_POINTS: Final = (1, 8)
_PROJECTS: Final = (2, 5)
_LEVELS: Final = ("low", "medium", "high")


class Risk(Data):
    level: str
    reasons: list[str]  # the last is about tests
    certain: bool | None = None  # whether there are no leads; None until they have been looked for


class Affected(Struct):
    """What one direction of a change reaches, nearest first."""

    reached: list[Step]
    routes: list[tuple[str, Node]]
    pages: list[Node]
    tests: list[Node]
    risk: Risk
    ambiguous: list[Step]
    exhausted: bool  # whether a greater depth would find no more


class Touched(Reached, kw_only=True):
    direction: str


class Impact(Page):
    paged = "affected"

    direction: str
    depth: int
    affected: list[Touched]  # tests aside
    symbol: Hit | None = None
    risk: Risk | None = None
    routes: list[Route] = []
    pages: list[Hit] = []
    tests: list[Hit] = []
    totals: dict[str, int] = {}  # of the routes, pages and tests, when not all are listed
    ambiguous: list[Reached] = []
    unbound: list[UnboundSite] = []
    see_also: list[Reached] = []  # by notes, which make no dependents
    documents: list[Reached] = []  # those notes that are documents to update


def impact(
    reading: Reading,
    symbol: Symbol,
    direction: Annotated[str, About(choices=("upstream", "downstream", "both"))] = "upstream",
    depth: Depth = 3,
    ambiguous: Ambiguous = False,
    limit: Limit = 30,
    cursor: Cursor = None,
    tests: Tests = True,
) -> Impact:
    """What may break if a symbol changes (upstream), or what it relies on (downstream), through interfaces and across
    tiers: the symbols, routes, pages and tests, and the risk. A type counts with its members. Unless `certain`, check
    the `leads` before deleting it."""
    node = reading.find(symbol)
    if node is None:
        return Impact(direction, depth, [], truncated=False, total=0)
    nodes = with_members(reading, [node])
    ways = ("upstream", "downstream") if direction == "both" else (direction,)
    found = {way: affected(reading, nodes, way, depth, lines=reading.confined, ambiguous=ambiguous) for way in ways}
    reached = [(way, step) for way in ways for step in found[way].reached if not reading.snapshot.node(step.id).is_test]
    reached.sort(key=lambda each: (reading.standing(reading.snapshot.node(each[1].id)), each[1].depth))
    shown, paging = reading.page(reached, limit, cursor)
    described = zip(shown, reading.all_reached([step for _, step in shown]), strict=True)
    touched = [Touched(**structs.asdict(each), direction=way) for (way, _), each in described]
    answer = Impact(direction, depth, touched, reading.hit(node), **paging)
    _list_surfaces(reading, answer, list(found.values()), max(_MAX_LISTED, (limit or 0) // 2))
    if not tests:
        answer.tests = []
        answer.totals.pop("tests", None)
    unsure = [step for each in found.values() for step in each.ambiguous]
    answer.ambiguous = reading.all_reached(unsure[: caveats.MAX_LISTED])
    caveats.note_ambiguous(reading, len(unsure))
    if upstream := found.get("upstream"):
        answer.unbound = reading.unbound_sites(note_unbound_towards(reading, nodes)[: caveats.MAX_MENTIONED])
        leads = find_leads(reading, nodes)
        assess(reading, answer, leads)
        answer.risk = judged(upstream.risk, leads)
    _list_notes(reading, answer, [each.id for each in nodes])
    if "downstream" in found:
        caveats.note_unbound_from(reading, [each.id for each in nodes])
    if not all(each.exhausted for each in found.values()):
        reading.note(f"Stopped at depth {depth}; more may lie beyond.")
    return answer


def judged(risk: Risk, leads: Sequence[Lead]) -> Risk:
    """The risk in the light of the leads: what was not looked at is never of low risk."""
    level = "medium" if leads and risk.level == "low" else risk.level
    return Risk(level, risk.reasons, certain=not leads)


def affected(
    reading: Reading,
    nodes: Sequence[Node],
    direction: str,
    depth: int,
    *,
    lines: Mapping[str, Ranges] | None = None,
    ambiguous: bool = False,
    also: Sequence[Step] = (),
) -> Affected:
    """What lies "upstream" or "downstream" of the nodes, or of only the given lines of them.

    `also` are first steps for which the graph has no edge.
    """
    ids = [node.id for node in nodes]
    types = reading.roles.dependencies
    if any(node.kind == "Namespace" for node in nodes):
        types |= {"IMPORTS"}  # otherwise a module that calls the symbol would bring in all that import it
    found = walk(
        reading,
        ids,
        "in" if direction == "upstream" else "out",
        types,
        depth,
        ambiguous=ambiguous,
        lines=lines,
        first_steps=[*implementation_steps(reading, ids), *also],
    )
    reached = nearest_first(reading, found.steps.values())
    everything = [*nodes, *reading.nodes(step.id for step in reached).values()]
    tests = tests_among(reading, everything) if direction == "upstream" else [n for n in everything if n.is_test]
    routes = _routes(reading, nodes, lines or {}, found, upstream=direction == "upstream")
    pages = _pages(reading, [node for node in everything if not node.is_test], depth) if direction == "upstream" else []
    risk = _risk(reading, reached, len(routes), len(pages), len(tests), depth)
    if found.ambiguous and not tests:
        risk.reasons[-1] += ", ambiguous edges aside"
    return Affected(
        reached, routes, pages, tests, risk, nearest_first(reading, found.ambiguous.values()), found.exhausted
    )


def _routes(
    reading: Reading, starts: Sequence[Node], lines: Mapping[str, Ranges], found: Walk, *, upstream: bool
) -> list[tuple[str, Node]]:
    entered = [(node, lines.get(node.id, ())) for node in starts if node.routes]
    serving = {id_: node for id_, node in reading.nodes(found.steps).items() if node.routes}
    for step in found.arrivals:
        if step.id in serving and step.edge:
            entered.append((serving[step.id], sites(step.edge) if upstream else step.edge.target_lines))
    routes = {
        (route, node.id): (route, node)
        for node, part in entered
        if node.kind != "NamedType"
        for route in routes_through(reading, node, part)
    }
    return list(routes.values())


def _pages(reading: Reading, nodes: Sequence[Node], depth: int) -> list[Node]:
    """The pages that hold one of the nodes, or render a component that does."""
    owners = reading.snapshot.owners([node.id for node in nodes if node.kind not in ("NamedType", "Namespace")])
    holders = {holder.id: holder for node in nodes if (holder := owners.get(node.id, node)).kind == "NamedType"}
    components = [id_ for id_, holder in holders.items() if holder.is_component]
    parents = reading.nodes(walk(reading, components, "in", ["RENDERS"], depth, dispatch=False).steps)
    return [node for node in (holders | parents).values() if node.routes]


def _risk(reading: Reading, reached: Sequence[Step], routes: int, pages: int, tests: int, depth: int) -> Risk:
    nodes = reading.nodes(step.id for step in reached)
    steps = [step for step in reached if not nodes[step.id].is_test]
    direct = sum(step.depth == 1 for step in steps)
    projects = len({nodes[step.id].project for step in steps} - {None})
    crossings = sorted({step.edge.type for step in steps if step.edge} & reading.roles.crossing)
    measures = (direct, _DIRECT_DEPENDENTS), (len(steps), _ALL_DEPENDENTS), (routes + pages, _ENTRY_POINTS)
    level = max(sum(value >= bound for bound in bounds) for value, bounds in (*measures, (projects, _PROJECTS)))
    reasons = [f"{plural(direct, 'direct dependent')}, {len(steps)} within depth {depth}"]
    if projects > 1:
        reasons.append(f"in {projects} projects")
    if routes or pages:
        reasons.append(" and ".join(plural(n, noun) for n, noun in ((routes, "route"), (pages, "page")) if n))
    if crossings:
        level = max(level, 1)
        reasons.append(f"crosses {', '.join(crossings)}, which no compiler checks")
    reasons.append(f"reached by {plural(tests, 'test')}" if tests else f"no test reaches it within depth {depth}")
    return Risk(_LEVELS[level], reasons)


def _list_notes(reading: Reading, answer: Impact, ids: Sequence[str]) -> None:
    documents = mentions(reading, ids)
    listed = {step.id for step in documents}
    others = [step for step in noted(reading, ids) if step.id not in listed]
    answer.documents, answer.see_also = (reading.all_reached(steps[:_MAX_LISTED]) for steps in (documents, others))
    counts = {"documents": len(documents), "seeAlso": len(others)}
    answer.totals |= {name: count for name, count in counts.items() if count > _MAX_LISTED}


def _list_surfaces(reading: Reading, answer: Impact, found: Sequence[Affected], limit: int) -> None:
    routes = list({(route, node.id): (route, node) for each in found for route, node in each.routes}.values())
    pages = [page for each in found for page in each.pages]
    tests = list({test.id: test for each in found for test in each.tests}.values())
    answer.routes = [Route(route, reading.hit(node)) for route, node in routes[:limit]]
    answer.pages, answer.tests = reading.hits(pages[:limit]), reading.hits(tests[:limit])
    counts = {"routes": len(routes), "pages": len(pages), "tests": len(tests)}
    answer.totals = {name: count for name, count in counts.items() if count > limit}
