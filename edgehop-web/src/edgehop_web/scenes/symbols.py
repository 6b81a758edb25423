"""The scenes around one symbol: its neighbours, its call chain, and a path from it."""

from collections.abc import Sequence
from typing import Annotated, Any, Final

from msgspec.structs import asdict

from edgehop import Edge, Node
from edgehop.queries import About, Depth, Path, QueryContext, Subgraph
from edgehop_web.scenes.places import label_routes, narrow, parts_of, route_lines
from edgehop_web.scenes.shapes import Link, Scene, cards_of, empty_scene, listing, scene_of, title_of, unresolved_scene

Direction = Annotated[str, About(choices=("upstream", "downstream", "both"))]

LONGEST_PATH: Final = 15

_ALL: Final = 100_000  # the greatest limit: a scene is cut later, and counts what it leaves out
_WAYS: Final = {"upstream": ["in"], "downstream": ["out"], "both": ["in", "out"]}


class Neighbourhood(Scene, kw_only=True):
    details: dict[str, Any]


def neighbours(context: QueryContext, symbol: str, route: str | None = None) -> Scene:
    """Every edge of the symbol, and the calls that come to it by dispatch."""
    node = context.find(symbol)
    if node is None:
        return unresolved_scene()
    route = narrow(context, node, route)
    calls: Subgraph = context.ask("subgraph", symbol=node.id, members=False, ambiguous=True, limit=_ALL)
    indirect = [each for each in calls.arrivals if each.via and each.direction == "upstream"]
    mere_uses = {name for name, each in context.edge_types.items() if each.role == "use" and not each.topic}
    own = [*context.edges([node.id], "out")[node.id], *context.edges([node.id], "in")[node.id]]
    if ranges := context.confined_to(node):
        own = [edge for edge in own if _touches(edge, node, ranges)]
    own.sort(key=lambda edge: (edge.trust == "ambiguous", edge.type in mere_uses))
    scene = scene_of(context, route or title_of(node), [node.id], own, ["in", "out"])
    label_routes(scene, node, route)
    scene.lists = listing(context, "Called through an interface or base", [(each.id, None) for each in indirect])
    for entry, each in zip(scene.lists[0].entries if indirect else (), indirect, strict=False):
        entry.link = Link(each.id, node.id, each.edge_type, each.trust)
        entry.through = [node.id]
    scene.state_leads(calls)
    return Neighbourhood(**asdict(scene), details=details_of(context, [node])[0])


def _touches(edge: Edge, node: Node, ranges: Sequence[tuple[int, int]]) -> bool:
    """Whether an edge leaves or enters these lines of a node."""
    own = [(line, line) for line in edge.lines] if edge.source == node.id else edge.target_lines
    return not own or any(low <= last and first <= high for low, high in own for first, last in ranges)


def details_of(context: QueryContext, nodes: Sequence[Node]) -> list[dict[str, Any]]:
    """What the inspector shows beyond each card."""
    inside = route_lines(context, nodes)

    def of(node: Node) -> dict[str, Any]:
        details = {
            "signature": node.signature,
            "doc": node.doc,
            "condition": node.condition,
            "parts": parts_of(context, node),
            "routeLines": inside.get(node.id),
            "authorization": {each.route: each.authorization for each in node.endpoints if each.authorization},
            "entryPoints": node.entry_points,
            "registrations": node.registrations,
        }
        return {name: value for name, value in details.items() if value}

    return [of(node) for node in nodes]


def chain(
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
    found: Subgraph = context.ask(
        "subgraph", symbol=node.id, direction=direction, depth=depth, ambiguous=ambiguous, limit=_ALL
    )
    scene = scene_of(context, route or title_of(node), found.roots, found.edges, _WAYS[direction])
    label_routes(scene, node, route)
    crossing = {name: each.topic or name for name, each in context.edge_types.items() if each.crosses}
    hops = [(each.id, crossing[each.edge_type]) for each in found.arrivals if each.edge_type in crossing]
    scene.lists = listing(context, "Across a tier", hops)
    for way, noun in (("upstream", "callers"), ("downstream", "callees")):
        if direction in (way, "both"):
            reached = [(each.id, f"depth {each.depth}") for each in found.arrivals if each.direction == way]
            scene.figures[noun] = len(reached)
            scene.lists += listing(context, noun.capitalize(), reached, figure=noun)
    scene.figures["tiers"] = len({card.tier for card in scene.cards})
    scene.state_leads(found)
    if not found.exhausted:
        context.note(f"The chain goes on beyond depth {depth}.")
    return scene


def path(context: QueryContext, start: str, end: str, ambiguous: bool = False, route: str | None = None) -> Scene:
    source, target = context.find(start), context.find(end)
    if source is None or target is None:
        return unresolved_scene()
    route = narrow(context, source, route)
    found: Path = context.ask("get_path", from_id=start, to_id=end, max_length=LONGEST_PATH, ambiguous=ambiguous)
    if not found.found:
        scene = empty_scene("No path", "None was found from the first symbol to the second. Try swapping them.")
        scene.cards, scene.route = cards_of(context, [source.id, target.id]), route
        return scene
    edges = context.path_edges(found)
    scene = scene_of(context, f"{route or title_of(source)} → {title_of(target)}", [source.id], edges, ["out"])
    label_routes(scene, source, route)
    scene.figures = {"steps": len(edges), "tiers": len({card.tier for card in scene.cards})}
    words = {name: each.outgoing.lower() for name, each in context.edge_types.items()}
    steps = [(edge.source, words.get(edge.type) or edge.type) for edge in edges]
    scene.lists = listing(context, "Along the path", [*steps, (edges[-1].target if edges else source.id, None)])
    return scene
