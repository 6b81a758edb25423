"""The edge from a site to a route's handler."""

from edgehop import Fact, Fragment
from edgehop.surfaces.http.routing import Route


def write_edge(edge_type: str, site: Fact, route: Route, rule: str, is_certain: bool, out: Fragment) -> None:
    lines = route.endpoint.details.get("lines")
    out.edge(
        edge_type,
        site.node,
        route.endpoint.node,
        site.line,
        "inferred" if is_certain else "ambiguous",
        f"{rule} {route.shown}".strip(),
        site.details.get("condition") or route.endpoint.details.get("condition"),
        source_doc=site.path,
        target_lines=(lines[0], lines[1]) if lines else None,
        route=route.shown or None,
    )
