"""The routes, each with its handler and the requests that reach it."""

from msgspec.structs import replace

from edgehop.queries import QueryContext, Reached, Routes, UnboundSite
from edgehop_web.scenes.shapes import Link, Listing, Scene, Shape, cards_of, empty_scene, listing


class Route(Shape):
    route: str  # as the graph spells it
    verb: str  # "PAGE" for a page
    template: str
    handler: str
    requests: list[Link]
    authorization: str | None = None  # None: it is not known
    line: int | None = None  # of its lambda


class RouteScene(Scene, kw_only=True):
    routes: list[Route]


def routes(context: QueryContext) -> Scene:
    found: Routes = context.ask("routes")
    if not found.routes and not (found.unmatched or found.unknown_client):
        return empty_scene("No routes", "No HTTP endpoint or page was found in this graph.")
    rows = []
    for each in found.routes:
        verb, _, template = each.route.partition(" ")
        if each.route.startswith("/") or not template:
            verb, template = "PAGE", each.route
        requests = [_request(caller, each.symbol.id) for caller in each.callers]
        rows.append(
            Route(
                each.route,
                "ANY" if verb == "*" else verb,
                template,
                each.symbol.id,
                requests,
                each.authorization,
                each.line,
            )
        )
    links = [link for row in rows for link in row.requests]
    pages = sum(row.verb == "PAGE" for row in rows)
    return RouteScene(
        title="Routes",
        cards=cards_of(context, [*(row.handler for row in rows), *(link.source for link in links)]),
        links=links,
        roots=[],
        flow=[],
        routes=rows,
        remarks=["Click a route for its call chain, or a symbol for its source.", *_coverage(found)],
        figures={"endpoints": len(rows) - pages, "pages": pages, "requests": len(links)},
        lists=[
            *_requests(context, "Requests that match no route", found.unmatched),
            *_requests(context, "Requests whose route is ambiguous", found.ambiguous),
            *_requests(context, "Requests by a client that is not known", found.unknown_client),
        ],
    )


def _request(caller: Reached, handler: str) -> Link:
    return Link(caller.id, handler, caller.edge_type, caller.site.trust, caller.site.source_doc, caller.site.lines)


def _coverage(found: Routes) -> list[str]:
    counts = found.coverage
    return [f"Places that make a request: {counts.seen}, of which linked: {counts.linked}."] if counts else []


def _requests(context: QueryContext, title: str, sites: list[UnboundSite]) -> list[Listing]:
    listed = listing(context, title, [(site.source.id, site.name) for site in sites])
    for entry, site in zip(listed[0].entries if listed else (), sites, strict=False):
        entry.route = site.name
        entry.card = replace(entry.card, source_doc=site.source_doc, line=next(iter(site.lines), None))
    return listed
