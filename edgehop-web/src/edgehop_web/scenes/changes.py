"""The uncommitted change, and what it reaches."""

from edgehop.queries import Changes, Depth, QueryContext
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


def changes(context: QueryContext, depth: Depth) -> Scene:
    found: Changes = context.ask("detect_changes", depth=depth, limit=_MOST_LISTED)
    marks = {hit.id: "changed" for hit in found.changed} | {hit.id: "added" for hit in found.added}
    if not marks and not found.deleted:
        return empty_scene("No uncommitted change", "Edit a symbol, and what it may break appears here.")
    orphans = dict.fromkeys(user.id for gone in found.deleted for user in gone.former_callers)
    # The query's answer says what is reached, having read which lines changed; the subgraph adds the edges there.
    wanted = {hit.id for hit in (*found.affected, *found.tests)}
    reach = context.subgraph([*marks, *orphans], "upstream", depth, "impact", only=wanted)
    origins = list(dict.fromkeys([*marks, *orphans, *reach.roots]))
    scene = scene_of(context, "Uncommitted change", origins, reach.edges, ["in"])
    scene.roots = [id_ for id_ in scene.roots if id_ in marks or id_ not in orphans]  # those hang from what was removed
    for card in scene.cards:
        card.mark = marks.get(card.id)
    _add_removed(context, scene, found)
    _describe(context, scene, found)
    return scene


def _add_removed(context: QueryContext, scene: Scene, found: Changes) -> None:
    """They are only in the graph of the commit."""
    if not found.deleted or not found.base:
        return
    with context.at_revision(found.base) as before:
        removed = cards_of(before, (gone.id for gone in found.deleted))
        entering = before.edges([card.id for card in removed], "in")
    for card in removed:
        card.mark, card.branch = "removed", before.graph.branch.name
    scene.cards = [*removed, *scene.cards]
    scene.roots = [*(card.id for card in removed), *scene.roots]
    for gone in found.deleted:
        edges = {edge.source: edge for edge in entering[gone.id]}
        for user in gone.former_callers:
            type_, trust = (edges[user.id].type, edges[user.id].trust) if user.id in edges else ("CALLS", "extracted")
            scene.links.append(Link(user.id, gone.id, type_, trust, mark="removed"))


def _describe(context: QueryContext, scene: Scene, found: Changes) -> None:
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
        *listing(context, "Routes", [(route.symbol.id, route.route) for route in found.routes]),
        *listing(context, "Pages", [(page.id, page.routes[0]) for page in found.pages]),
        *listing(context, "Tests to run", [(test.id, None) for test in found.tests]),
    ]
    if found.risk:
        scene.state_risk(found.risk)
    if found.run:
        scene.commands = found.run.commands
