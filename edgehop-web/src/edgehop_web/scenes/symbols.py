"""The scenes around one symbol: its neighbours, its call chain, and a path from it; and search as one types."""

from typing import Annotated, Any, Final

from msgspec.structs import asdict

from edgehop import Node
from edgehop.queries import About, Depth, Path, QueryContext, Subgraph
from edgehop_web.scenes.shapes import Card, Scene, Shape, cards_of, empty_scene, listing, scene_of, unresolved_scene

Direction = Annotated[str, About(choices=("upstream", "downstream", "both"))]

LONGEST_PATH: Final = 15

_SUGGESTIONS: Final = 12
_ALL: Final = 100_000  # the greatest limit: a scene is cut later, and counts what it leaves out
_WAYS: Final = {"upstream": ["in"], "downstream": ["out"], "both": ["in", "out"]}


class Neighbourhood(Scene, kw_only=True):
    details: dict[str, Any]


class Suggestions(Shape):
    cards: list[Card]
    total: int


def suggest(context: QueryContext, text: str) -> Suggestions:
    """Names that hold the text. With a dot in it, the members of a type: `Order.Add`."""
    owner, _, member = text.strip().rpartition(".")
    nodes, total = context.graph.search(text.strip(), None, 20 * _SUGGESTIONS)
    if owner and not nodes:
        types = context.named(owner.rpartition(".")[2])
        members = (node for each in types for node in context.members(each.id))
        nodes = [node for node in members if member.lower() in node.simple_name.lower()]
        total = len(nodes)
    wanted = member.lower()

    def closeness(node: Node) -> tuple[object, ...]:
        name = node.simple_name.lower()
        return wanted not in name, name != wanted, node.is_test, not name.startswith(wanted), node.kind != "NamedType"

    return Suggestions(cards_of(context, (node.id for node in sorted(nodes, key=closeness)[:_SUGGESTIONS])), total)


def neighbours(context: QueryContext, symbol: str) -> Scene:
    """Every edge of the symbol, and the calls that come to it by dispatch."""
    node = context.find(symbol)
    if node is None:
        return unresolved_scene()
    calls: Subgraph = context.ask("subgraph", symbol=node.id, members=False, ambiguous=True, limit=_ALL)
    indirect = [
        each for each in calls.arrivals if each.via and each.direction == "upstream" and each.trust != "ambiguous"
    ]
    mere_uses = {name for name, each in context.edge_types.items() if each.role == "use" and not each.topic}
    own = [*context.edges([node.id], "out")[node.id], *context.edges([node.id], "in")[node.id]]
    own.sort(key=lambda edge: (edge.trust == "ambiguous", edge.type in mere_uses))
    scene = scene_of(context, node.simple_name, [node.id], own, ["in", "out"])
    scene.lists = listing(context, "Called through an interface or base", [(each.id, None) for each in indirect])
    return Neighbourhood(**asdict(scene), details=details_of(node))


def details_of(node: Node) -> dict[str, Any]:
    """What the inspector shows beyond the card."""
    details = {"signature": node.signature, "doc": node.doc, "condition": node.condition, "endLine": node.end_line}
    return {name: value for name, value in details.items() if value}


def chain(context: QueryContext, symbol: str, direction: Direction, depth: Depth, ambiguous: bool = False) -> Scene:
    node = context.find(symbol)
    if node is None:
        return unresolved_scene()
    found: Subgraph = context.ask(
        "subgraph", symbol=node.id, direction=direction, depth=depth, ambiguous=ambiguous, limit=_ALL
    )
    scene = scene_of(context, node.simple_name, found.roots, found.edges, _WAYS[direction])
    crossing = {name for name, each in context.edge_types.items() if each.crosses}
    hops = [(each.id, each.edge_type) for each in found.arrivals if each.edge_type in crossing]
    scene.lists = listing(context, "Across a tier", hops)
    for way, noun in (("upstream", "callers"), ("downstream", "callees")):
        if direction in (way, "both"):
            reached = [(each.id, f"depth {each.depth}") for each in found.arrivals if each.direction == way]
            scene.figures[noun] = len(reached)
            scene.lists += listing(context, noun.capitalize(), reached)
    scene.figures["tiers"] = len({card.tier for card in scene.cards})
    if not found.exhausted:
        context.note(f"The chain goes on beyond depth {depth}.")
    return scene


def path(context: QueryContext, start: str, end: str, ambiguous: bool = False) -> Scene:
    found: Path = context.ask("get_path", from_id=start, to_id=end, max_length=LONGEST_PATH, ambiguous=ambiguous)
    ends = context.nodes([found.from_id, found.to_id])
    if not {found.from_id, found.to_id} <= ends.keys():
        return unresolved_scene()
    if not found.found:
        scene = empty_scene("No path", "None was found from the first symbol to the second. Try swapping them.")
        scene.cards = cards_of(context, ends)
        return scene
    edges = context.path_edges(found)
    title = f"{ends[found.from_id].simple_name} → {ends[found.to_id].simple_name}"
    scene = scene_of(context, title, [found.from_id], edges, ["out"])
    scene.figures = {"steps": len(edges), "tiers": len({card.tier for card in scene.cards})}
    scene.lists = listing(context, "Steps", [(found.from_id, None), *((edge.target, edge.type) for edge in edges)])
    return scene
