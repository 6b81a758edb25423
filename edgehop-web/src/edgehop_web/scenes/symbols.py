"""The scenes around one symbol: its neighbours, its call chain, and a path from it; and search as one types."""

from typing import Annotated, Any, Final, Literal

from msgspec.structs import asdict

from edgehop import Node
from edgehop.interchange.selection import drawn_edges, path_edges
from edgehop.queries.arguments import About, Depth
from edgehop.queries.callers import nearest_first
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import CALL_TYPES, CROSS_TIER_TYPES, implementation_steps, walk
from edgehop.queries.paths import get_path
from edgehop_web.scenes.shapes import Card, Scene, Shape, cards_of, empty_scene, listing, scene_of, unresolved_scene

Direction = Annotated[str, About(choices=("upstream", "downstream", "both"))]

LONGEST_PATH: Final = 15

_SUGGESTIONS: Final = 12
_WAYS: Final[dict[str, list[Literal["in", "out"]]]] = {"upstream": ["in"], "downstream": ["out"], "both": ["in", "out"]}


class Neighbourhood(Scene, kw_only=True):
    details: dict[str, Any]


class Suggestions(Shape):
    cards: list[Card]
    total: int


def suggest(reading: Reading, text: str) -> Suggestions:
    """Names that hold the text. With a dot in it, the members of a type: `Order.Add`."""
    owner, _, member = text.strip().rpartition(".")
    nodes, total = reading.graph.search(text.strip(), None, 20 * _SUGGESTIONS)
    if owner and not nodes:
        types = reading.snapshot.named(owner.rpartition(".")[2])
        members = (node for each in types for node in reading.snapshot.neighbours(each.id, "out", "CONTAINS"))
        nodes = [node for node in members if member.lower() in node.simple_name.lower()]
        total = len(nodes)
    wanted = member.lower()

    def closeness(node: Node) -> tuple[object, ...]:
        name = node.simple_name.lower()
        return wanted not in name, name != wanted, node.is_test, not name.startswith(wanted), node.kind != "NamedType"

    return Suggestions(cards_of(reading, (node.id for node in sorted(nodes, key=closeness)[:_SUGGESTIONS])), total)


def neighbours(reading: Reading, symbol: str) -> Scene:
    """Every edge of the symbol, and the calls that come to it by dispatch."""
    node = reading.find(symbol)
    if node is None:
        return unresolved_scene()
    callers = walk(reading, [node.id], "in", CALL_TYPES, 1).arrivals
    own = [edge for way in ("out", "in") for edge in reading.snapshot.edges([node.id], way)[node.id]]
    own.sort(key=lambda edge: (edge.trust == "ambiguous", edge.type in ("USES", "REFERENCES")))
    scene = scene_of(reading, node.simple_name, [node.id], own, ["in", "out"])
    scene.lists = [
        *listing(reading, "Called through an interface or base", [(s.id, None) for s in callers if s.via]),
    ]
    caveats.unbound_towards(reading, [node])
    caveats.note_unbound_from(reading, [node.id])
    if node.kind == "Method" and not callers:
        caveats.note_unseen_callers(reading, node)
    return Neighbourhood(**asdict(scene), details=details_of(node))


def details_of(node: Node) -> dict[str, Any]:
    """What the inspector shows beyond the card."""
    details = {"signature": node.signature, "doc": node.doc, "condition": node.condition, "endLine": node.end_line}
    return {name: value for name, value in details.items() if value}


def chain(reading: Reading, symbol: str, direction: Direction, depth: Depth, ambiguous: bool = False) -> Scene:
    node = reading.find(symbol)
    if node is None:
        return unresolved_scene()
    starts = [node.id]
    if node.kind in ("NamedType", "Namespace"):  # calls join members
        starts += [member.id for member in reading.snapshot.neighbours(node.id, "out", "CONTAINS")]
    ways = _WAYS[direction]
    first_steps = implementation_steps(reading, starts)
    walks = {
        way: walk(
            reading, starts, way, CALL_TYPES, depth, ambiguous=ambiguous, first_steps=first_steps * (way == "out")
        )
        for way in ways
    }
    edges = drawn_edges({way: found.arrivals for way, found in walks.items()})
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    scene = scene_of(reading, node.simple_name, [id_ for id_ in starts if id_ in linked] or [node.id], edges, ways)
    scene.figures = {"callers" if way == "in" else "callees": len(found.steps) for way, found in walks.items()}
    scene.figures["tiers"] = len({card.tier for card in scene.cards})
    reached = {way: nearest_first(reading, found.steps.values()) for way, found in walks.items()}
    arrivals = [(step.id, step.edge.type) for steps in reached.values() for step in steps if step.edge]
    scene.lists = listing(reading, "Across a tier", [each for each in arrivals if each[1] in CROSS_TIER_TYPES])
    for way, found in walks.items():
        steps = [(step.id, f"depth {step.depth}") for step in reached[way]]
        scene.lists += listing(reading, "Callers" if way == "in" else "Callees", steps)
        caveats.note_ambiguous(reading, len(found.ambiguous))
        if not found.exhausted:
            reading.note(f"The chain goes on beyond depth {depth}.")
    if "in" in walks:
        caveats.unbound_towards(reading, [node])
    if "out" in walks:
        caveats.note_unbound_from(reading, starts)
    return scene


def path(reading: Reading, start: str, end: str, ambiguous: bool = False) -> Scene:
    found = get_path(reading, start, end, max_length=LONGEST_PATH, ambiguous=ambiguous)
    ends = reading.nodes([found.from_id, found.to_id])
    if not {found.from_id, found.to_id} <= ends.keys():
        return unresolved_scene()
    if not found.found:
        scene = empty_scene("No path", "None was found from the first symbol to the second. Try swapping them.")
        scene.cards = cards_of(reading, ends)
        return scene
    edges = path_edges(reading, found)
    title = f"{ends[found.from_id].simple_name} → {ends[found.to_id].simple_name}"
    scene = scene_of(reading, title, [found.from_id], edges, ["out"])
    scene.figures = {"steps": len(edges), "tiers": len({card.tier for card in scene.cards})}
    scene.lists = listing(reading, "Steps", [(found.from_id, None), *((edge.target, edge.type) for edge in edges)])
    return scene
