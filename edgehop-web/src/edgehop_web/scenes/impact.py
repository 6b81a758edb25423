"""What a change to a symbol may break, or what it relies on."""

from typing import Annotated, Literal

from edgehop.queries import About, Depth, Impact, QueryContext
from edgehop_web.scenes.shapes import MAX_ENTRIES, Scene, listing, scene_of, unresolved_scene

Direction = Annotated[str, About(choices=("upstream", "downstream"))]

_LIMIT = 2 * MAX_ENTRIES  # the query lists half as many routes, pages and tests


def impact(context: QueryContext, symbol: str, direction: Direction, depth: Depth, ambiguous: bool = False) -> Scene:
    found: Impact = context.ask(
        "impact", symbol=symbol, direction=direction, depth=depth, ambiguous=ambiguous, limit=_LIMIT
    )
    if found.symbol is None:
        return unresolved_scene()
    node = context.require(found.symbol.id)
    upstream = direction == "upstream"
    way: Literal["upstream", "downstream"] = "upstream" if upstream else "downstream"
    reach = context.subgraph([node.id], way, depth, "impact", ambiguous=ambiguous)
    roots = list(dict.fromkeys([node.id, *reach.roots]))
    scene = scene_of(context, node.simple_name, roots, reach.edges, ["in" if upstream else "out"])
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
    scene.lists = [
        *listing(context, "Routes", [(route.symbol.id, route.route) for route in found.routes], total["routes"]),
        *listing(context, "Pages", [(page.id, page.routes[0]) for page in found.pages], total["pages"]),
        *listing(context, "Tests", [(test.id, None) for test in found.tests], total["tests"]),
        *listing(context, noun.capitalize(), [(hit.id, f"depth {hit.depth}") for hit in found.affected], found.total),
    ]
