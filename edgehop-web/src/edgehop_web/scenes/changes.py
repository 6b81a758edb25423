"""The uncommitted change, and what it reaches."""

from edgehop.interchange.selection import drawn_edges
from edgehop.queries.arguments import Depth
from edgehop.queries.changes import Changes, detect_changes
from edgehop.queries.engine.reading import Reading
from edgehop.queries.impact import affected, with_members
from edgehop_web.scenes.shapes import (
    MAX_ENTRIES,
    Entry,
    Link,
    Listing,
    Scene,
    cards_of,
    empty_scene,
    listing,
    scene_of,
)

_MOST_LISTED = 1000


def changes(reading: Reading, depth: Depth) -> Scene:
    found = detect_changes(reading, depth=depth, limit=_MOST_LISTED)
    marks = {hit.id: "changed" for hit in found.changed} | {hit.id: "added" for hit in found.added}
    if not marks and not found.deleted:
        return empty_scene("No uncommitted change", "Edit a symbol, and what it may break appears here.")
    orphans = dict.fromkeys(user.id for gone in found.deleted for user in gone.former_callers)
    starts = with_members(reading, reading.nodes([*marks, *orphans]).values())
    # The query's answer says what is reached, having read which lines changed; this walk only finds the edges there.
    wanted = {hit.id for hit in (*found.affected, *found.tests)}
    steps = [step for step in affected(reading, starts, "upstream", depth).reached if step.id in wanted]
    trails = [step.trail() for step in steps]
    edges = drawn_edges({"in": (step for trail in trails for step in trail)})
    origins = list(dict.fromkeys([*marks, *orphans, *(trail[0].id for trail in trails)]))
    scene = scene_of(reading, "Uncommitted change", origins, edges, ["in"])
    scene.roots = [id_ for id_ in scene.roots if id_ in marks or id_ not in orphans]  # those hang from what was removed
    for card in scene.cards:
        card.mark = marks.get(card.id)
    _add_removed(reading, scene, found)
    _describe(reading, scene, found)
    return scene


def _add_removed(reading: Reading, scene: Scene, found: Changes) -> None:
    """They are only in the graph of the commit."""
    if not found.deleted or not found.base:
        return
    with reading.repo.view_revision(found.base) as view:
        before = Reading(reading.repo, view)
        removed = cards_of(before, (gone.id for gone in found.deleted))
        entering = before.snapshot.edges([card.id for card in removed], "in")
    for card in removed:
        card.mark, card.branch = "removed", before.graph.branch.name
    scene.cards = [*removed, *scene.cards]
    scene.roots = [*(card.id for card in removed), *scene.roots]
    for gone in found.deleted:
        edges = {edge.source: edge for edge in entering[gone.id]}
        for user in gone.former_callers:
            type_, trust = (edges[user.id].type, edges[user.id].trust) if user.id in edges else ("CALLS", "extracted")
            scene.links.append(Link(user.id, gone.id, type_, trust, mark="removed"))


def _describe(reading: Reading, scene: Scene, found: Changes) -> None:
    def total(name: str) -> int:
        return found.totals.get(name, len(getattr(found, name)))

    marked = [Entry(card, card.mark) for card in scene.cards if card.mark]
    scene.figures = {
        "changed": total("changed"),
        "added": total("added"),
        "removed": total("deleted"),
        "tests": total("tests"),
    }
    scene.lists = [
        Listing("Symbols", marked[:MAX_ENTRIES], total("changed") + total("added") + total("deleted")),
        *listing(reading, "Routes", [(route.symbol.id, route.route) for route in found.routes]),
        *listing(reading, "Pages", [(page.id, page.routes[0]) for page in found.pages]),
        *listing(reading, "Tests to run", [(test.id, None) for test in found.tests]),
    ]
    if found.risk:
        scene.state_risk(found.risk)
    if found.run:
        scene.commands = found.run.commands
