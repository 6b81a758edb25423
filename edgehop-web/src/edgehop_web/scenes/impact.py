"""What a change to a symbol may break, or what it relies on."""

from typing import Annotated

from edgehop.interchange.selection import drawn_edges
from edgehop.queries.arguments import About, Depth
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.snapshot import Direction as Way
from edgehop.queries.impact import Affected, affected, with_members
from edgehop_web.scenes.shapes import Scene, listing, scene_of, unresolved_scene

Direction = Annotated[str, About(choices=("upstream", "downstream"))]


def impact(reading: Reading, symbol: str, direction: Direction, depth: Depth, ambiguous: bool = False) -> Scene:
    node = reading.find(symbol)
    if node is None:
        return unresolved_scene()
    nodes = with_members(reading, [node])
    found = affected(reading, nodes, direction, depth, ambiguous=ambiguous)
    way: Way = "in" if direction == "upstream" else "out"
    # Only the shortest way to each symbol, so that the picture is a tree.
    edges = drawn_edges({way: (step for reached in found.reached for step in reached.trail())})
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    roots = [each.id for each in nodes if each is node or each.id in linked]
    scene = scene_of(reading, node.simple_name, roots, edges, [way])
    _describe(reading, scene, found, depth, upstream=direction == "upstream")
    if direction == "downstream":
        caveats.note_unbound_from(reading, [each.id for each in nodes])
    else:
        caveats.unbound_towards(reading, nodes)
        if not found.reached:
            caveats.note_unseen_callers(reading, node)
    return scene


def _describe(reading: Reading, scene: Scene, found: Affected, depth: int, *, upstream: bool) -> None:
    """Put the risk, and the routes, pages and tests that are reached, beside the picture."""
    tests = {test.id: None for test in found.tests}
    others = [(step.id, f"depth {step.depth}") for step in found.reached if step.id not in tests]
    noun = "dependents" if upstream else "dependencies"
    scene.figures = {noun: len(others), "routes": len(found.routes)}
    if upstream:
        scene.figures |= {"pages": len(found.pages), "tests": len(tests)}
        scene.state_risk(found.risk)
    scene.lists = [
        *listing(reading, "Routes", [(node.id, route) for route, node in found.routes]),
        *listing(reading, "Pages", [(page.id, page.routes[0]) for page in found.pages]),
        *listing(reading, "Tests", list(tests.items())),
        *listing(reading, noun.capitalize(), others),
    ]
    caveats.note_ambiguous(reading, len(found.ambiguous))
    if not found.exhausted:
        reading.note(f"Stopped at depth {depth}; more may lie beyond.")
