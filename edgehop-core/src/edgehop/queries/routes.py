"""Endpoints and pages, and who requests them."""

from typing import Annotated, Final

from msgspec.structs import replace

from edgehop.details import Endpoint
from edgehop.model import Edge, Node, Unbound
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Data, Hit, Page, Reached, UnboundSite
from edgehop.queries.arguments import About, Cursor, Limit
from edgehop.queries.engine import former_endpoints
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.requests import request_sites
from edgehop.queries.engine.traversal import Ranges, Step, overlap

_ROUTE: Final = lazy_pattern(r"(?:([A-Za-z]+|\*) +)?(/(?!.*:\d)\S*)")  # but no absolute `path:line`
_Served = tuple[str, Node, Ranges]  # a route, its handler, and the lines of its lambda


class Route(Data):
    """An endpoint or a page. `line` is where a lambda inside the symbol serves it."""

    route: str
    symbol: Hit
    line: int | None = None
    callers: list[Reached] = []
    application: str | None = None
    authorization: str | None = None


class Coverage(Data):
    """Of the sites of all the repository's requests. `linked`, `unmatched` and `unknown_client` add up."""

    seen: int
    linked: int
    unmatched: int  # or matched only by ambiguous edges
    unknown_client: int
    ambiguous: int = 0  # of the unmatched


class Routes(Page):
    paged = "routes"

    routes: list[Route]
    unmatched: list[UnboundSite] = []
    unknown_client: list[UnboundSite] = []  # calls that look like requests, of a library that no framework knows
    coverage: Coverage | None = None
    ambiguous: list[UnboundSite] = []  # requests that may mean some routes, and none for certain


def routes(
    reading: Reading,
    match: Annotated[str | None, About("Part of a route")] = None,
    limit: Limit = None,
    cursor: Cursor = None,
    anonymous: Annotated[bool, About("Only endpoints that need no sign-in")] = False,
    project: Annotated[str | None, About("Only this project's")] = None,
) -> Routes:
    """HTTP endpoints and pages with their authorisation and callers, and the requests that match no route."""
    wanted = (match or "").lower()
    nodes = [node for node in reading.snapshot.all_nodes() if node.routes]
    served = [
        (route, node, lines)
        for node in nodes
        for route, lines in own_routes(reading, node).items()
        if wanted in route.lower()
    ]
    if match and nodes and not served:
        reading.note(f"There are routes, but none holds '{match}'.")
    if project:
        served = _of_project(reading, served, project)
    if anonymous:
        served = _anonymous(reading, served)
    served.sort(key=lambda each: (each[0].startswith("/"), each[0].split(" ", 1)[::-1], each[1].id))
    shown, paging = reading.page(served, limit, cursor)
    requests = reading.snapshot.edges([node.id for _, node, _ in shown], "in", frozenset(["HTTP_CALLS", "NAVIGATES"]))
    listed = []
    for route, node, lines in shown:
        edges = filter(None, (_as_request_for(edge, node, route, lines) for edge in requests[node.id]))
        steps = [Step(edge.source, 1, edge, Step(node.id)) for edge in edges]
        found = Route(route, reading.hit(node), lines[0][0] if lines else None, reading.all_reached(steps))
        if endpoints := _endpoints(node, route):
            demands = dict.fromkeys(each.authorization or "unknown" for each in endpoints)
            authorization = None if list(demands) == ["unknown"] else " or ".join(demands)
            found = replace(found, application=endpoints[0].application, authorization=authorization)
        listed.append(found)
    if paging["offset"] or anonymous or project:
        return Routes(listed, coverage=_coverage(reading), **paging)

    def sites(rows: list[Unbound]) -> list[UnboundSite]:
        kept = [row for row in rows if wanted in row.name.lower()]
        return reading.unbound_sites(sorted(kept, key=lambda row: (row.name, row.source)))

    counted = request_sites(reading)
    unmatched: list[Unbound] = []
    ambiguous: list[Unbound] = []
    for row in reading.graph.unbound(type="HTTP_CALLS"):
        doubtful = tuple(line for line in row.lines if (row.source_doc, line) in counted.ambiguous)
        if doubtful:
            ambiguous.append(replace(row, lines=doubtful))
        if len(doubtful) < len(row.lines) or not row.lines:
            unmatched.append(replace(row, lines=tuple(line for line in row.lines if line not in doubtful)))
    unknown = sites(counted.of_unknown_clients)
    return Routes(listed, sites(unmatched), unknown, _coverage(reading), sites(ambiguous), **paging)


def _endpoints(node: Node, route: str) -> list[Endpoint]:
    return [each for each in node.endpoints if each.route == route]


def _of_project(reading: Reading, served: list[_Served], project: str) -> list[_Served]:
    homes = [
        {each.application for each in _endpoints(node, route) if each.application} or {node.assembly or ""}
        for route, node, _ in served
    ]
    kept = [each for each, own in zip(served, homes, strict=True) if project.lower() in map(str.lower, own)]
    if served and not kept:
        names = sorted({name for own in homes for name in own if name})
        reading.note(f"No route is of the project '{project}'. Those with routes: {', '.join(names) or 'none'}.")
    return kept


def _anonymous(reading: Reading, served: list[_Served]) -> list[_Served]:
    demands = [{each.authorization for each in _endpoints(node, route)} or {None} for route, node, _ in served]
    if unknown := sum(None in each and "anonymous" not in each for each in demands):
        reading.note(
            f"The authorisation of {plural(unknown, 'more route')} is unknown, so any of these may be anonymous."
        )
    return [each for each, own in zip(served, demands, strict=True) if "anonymous" in own]


def _coverage(reading: Reading) -> Coverage | None:
    sites = request_sites(reading)
    linked, unmatched, unknown = len(sites.linked), len(sites.unmatched), len(sites.of_unknown_clients)
    seen = linked + unmatched + unknown
    return Coverage(seen, linked, unmatched, unknown, len(sites.ambiguous - sites.linked)) if seen else None


def serving(reading: Reading, text: str) -> dict[Node, Ranges]:
    """The handlers and pages of a route, if the text is one, such as `GET /a/{id}`. With no verb, those of any.

    Each comes with the lines of its lambdas for the route; none if all of it serves.
    """
    written = _ROUTE.fullmatch(text.strip())
    if written is None:
        return {}

    def is_meant(route: str) -> bool:
        verb, slash, rest = route.partition("/")
        takes_verb = not written[1] or (verb.strip() or "GET") in (written[1].upper(), "*")
        return takes_verb and (slash + rest).lower().rstrip("/") == written[2].lower().rstrip("/")

    nodes = [node for node in reading.snapshot.all_nodes() if any(map(is_meant, node.routes))]
    found: dict[Node, Ranges] = {}
    for node in nodes:
        if spans := [lines for route, lines in own_routes(reading, node).items() if is_meant(route)]:
            found[node] = [each for lines in spans for each in lines] if all(spans) else []
    return found


def own_routes(reading: Reading, node: Node) -> dict[str, Ranges]:
    """The routes that a node serves itself, and not just registers, each with the lines of its lambda if it has one."""

    def find() -> dict[str, Ranges]:
        served: dict[str, list[tuple[int, int]]] = {}
        for endpoint in node.endpoints:
            served.setdefault(endpoint.route, []).extend([endpoint.lines] if endpoint.lines else [])
        own: dict[str, Ranges] = dict(served)
        if others := [route for route in node.routes if route not in own]:  # a page's, or those that it registers
            own |= former_endpoints.lambdas_of(reading.graph, node)
            callees = reading.snapshot.neighbours(node.id, "out", "CALLS")
            delegated = {route for callee in callees if callee.id != node.id for route in callee.routes}
            own |= {route: [] for route in others if route not in own and route not in delegated}
        return {route: own[route] for route in node.routes if route in own}

    return reading.cached(("routes", node.id), find) if node.routes else {}


def routes_through(reading: Reading, node: Node, lines: Ranges) -> list[str]:
    """The routes of a node whose handling includes one of the lines; with no lines, all."""
    return [route for route, span in own_routes(reading, node).items() if not (span and lines) or overlap(span, lines)]


def _as_request_for(edge: Edge, node: Node, route: str, lines: Ranges) -> Edge | None:
    """An edge to the node, cut down to the sites that ask for this one of its routes."""
    if edge.requests:
        request = next((each for each in edge.requests if each.route == route), None)
    else:
        request = former_endpoints.request_for(edge, node, route, lines)
    return replace(edge, trust=request.trust, rule=request.rule, lines=request.lines) if request else None
