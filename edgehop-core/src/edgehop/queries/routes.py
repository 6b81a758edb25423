"""Endpoints and pages, and who requests them."""

import re
from typing import Annotated, Final

from msgspec.structs import replace

from edgehop.model import Edge, Node
from edgehop.queries.answers import Data, Hit, Page, Reached, UnboundSite
from edgehop.queries.arguments import About, Cursor, Limit
from edgehop.queries.engine import former_endpoints
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Ranges, Step, overlap

_ROUTE: Final = re.compile(r"(?:([A-Za-z]+|\*) +)?(/(?!.*:\d)\S*)")  # but no absolute `path:line`


class Route(Data):
    """An endpoint or a page. `line` is where a lambda inside the symbol serves it."""

    route: str
    symbol: Hit
    line: int | None = None
    callers: list[Reached] = []
    application: str | None = None
    authorization: str | None = None


class Routes(Page):
    paged = "routes"

    routes: list[Route]
    unmatched: list[UnboundSite] = []


def routes(
    reading: Reading,
    match: Annotated[str | None, About("Part of a route")] = None,
    limit: Limit = None,
    cursor: Cursor = None,
) -> Routes:
    """HTTP endpoints and pages with their callers, and the requests that match no route."""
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
    served.sort(key=lambda each: (each[1].kind == "NamedType", each[0].split(" ", 1)[::-1], each[1].id))
    shown, paging = reading.page(served, limit, cursor)
    requests = reading.snapshot.edges([node.id for _, node, _ in shown], "in", frozenset(["HTTP_CALLS"]))
    listed = []
    for route, node, lines in shown:
        edges = filter(None, (_as_request_for(edge, node, route, lines) for edge in requests[node.id]))
        steps = [Step(edge.source, 1, edge, Step(node.id)) for edge in edges]
        found = Route(route, reading.hit(node), lines[0][0] if lines else None, reading.all_reached(steps))
        if endpoint := next((each for each in node.endpoints if each.route == route), None):
            found = replace(found, application=endpoint.application, authorization=endpoint.authorization)
        listed.append(found)
    unmatched = [] if paging["offset"] else reading.graph.unbound(type="HTTP_CALLS")
    unmatched = sorted((row for row in unmatched if wanted in row.name.lower()), key=lambda row: (row.name, row.source))
    return Routes(listed, reading.unbound_sites(unmatched), **paging)


def serving(reading: Reading, text: str) -> list[Node]:
    """The handlers and pages of a route, if the text is one, such as `GET /a/{id}`. With no verb, those of any."""
    written = _ROUTE.fullmatch(text.strip())
    if written is None:
        return []

    def is_meant(route: str) -> bool:
        verb, slash, rest = route.partition("/")
        takes_verb = not written[1] or (verb.strip() or "GET") in (written[1].upper(), "*")
        return takes_verb and (slash + rest).lower().rstrip("/") == written[2].lower().rstrip("/")

    nodes = [node for node in reading.snapshot.all_nodes() if any(map(is_meant, node.routes))]
    return [node for node in nodes if any(map(is_meant, own_routes(reading, node)))]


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
