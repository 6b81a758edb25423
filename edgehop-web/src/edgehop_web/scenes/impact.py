"""What a change to a symbol may break, or what it relies on."""

from typing import Annotated, Literal

from edgehop.queries import About, Depth, Impact, QueryContext
from edgehop_web.scenes.places import label_routes, narrow
from edgehop_web.scenes.reached import aside, surfaces
from edgehop_web.scenes.shapes import MAX_CARDS, Scene, listing, scene_of, title_of, unresolved_scene

Direction = Annotated[str, About(choices=("upstream", "downstream"))]

_LIMIT = 2 * MAX_CARDS  # the query lists half as many routes, pages and tests


def impact(
    context: QueryContext,
    symbol: str,
    direction: Direction,
    depth: Depth,
    ambiguous: bool = False,
    route: str | None = None,
) -> Scene:
    node = context.find(symbol)
    if node is None:
        return unresolved_scene()
    route = narrow(context, node, route)
    found: Impact = context.ask(
        "impact", symbol=symbol, direction=direction, depth=depth, ambiguous=ambiguous, limit=_LIMIT
    )
    upstream = direction == "upstream"
    way: Literal["upstream", "downstream"] = "upstream" if upstream else "downstream"
    reach = context.subgraph([node.id], way, depth, "impact", ambiguous=ambiguous)
    roots = list(dict.fromkeys([node.id, *reach.roots]))
    scene = scene_of(context, route or title_of(node), roots, reach.edges, ["in" if upstream else "out"])
    label_routes(scene, node, route)
    _describe(context, scene, found)
    return scene


def _describe(context: QueryContext, scene: Scene, found: Impact) -> None:
    """Put the risk, and the routes, pages and tests that are reached, beside the picture."""
    total = {name: found.totals.get(name, len(getattr(found, name))) for name in ("routes", "pages", "tests")}
    noun = "dependents" if found.direction == "upstream" else "dependencies"
    scene.figures = {noun: found.total, "routes": total["routes"]}
    if found.risk:
        scene.figures |= total
        scene.state_risk(found.risk)
    scene.state_leads(found)
    reached = [(hit.id, f"depth {hit.depth}") for hit in found.affected]
    scene.lists = [
        *surfaces(context, scene, found, "Tests"),
        *listing(context, noun.capitalize(), reached, found.total, figure=noun),
        *aside(context, found),
    ]
