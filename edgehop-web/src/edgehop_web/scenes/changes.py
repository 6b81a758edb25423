"""The uncommitted change, and what it reaches."""

from edgehop.queries import Changes, Depth, QueryContext
from edgehop_web.scenes.reached import aside, surfaces
from edgehop_web.scenes.shapes import MAX_ENTRIES, Entry, Link, Listing, Scene, cards_of, empty_scene, listing, scene_of

_MOST_LISTED = 1000
_DEEPEST = 10


def changes(context: QueryContext, depth: Depth, ambiguous: bool = False) -> Scene:
    if not context.view.is_checked_out:
        reason = "Choose that branch above to see its uncommitted change, or use Compare for this one."
        return empty_scene("Only the checked-out branch has changes", reason)
    found: Changes = context.ask("detect_changes", depth=depth, limit=_MOST_LISTED, ambiguous=ambiguous)
    marks = {hit.id: "changed" for hit in found.changed} | {hit.id: "added" for hit in found.added}
    if not marks and not found.deleted and not found.broken:
        return _without_symbols(context, found)
    senders = dict.fromkeys(hit.id for hit in found.broken)
    former = _links_to_former_signatures(context, found, ambiguous)
    orphans = dict.fromkeys(user.id for gone in found.deleted for user in gone.former_callers)
    orphans |= dict.fromkeys(end for link in former for end in (link.source, link.target) if end not in marks)
    # The query's answer says what is reached, having read which lines changed; the subgraph adds the edges there.
    wanted = {hit.id for hit in (*found.affected, *found.tests)}
    reach = context.subgraph(
        [*marks, *senders, *orphans], "upstream", depth, "impact", only=wanted, ambiguous=ambiguous
    )
    origins = list(dict.fromkeys([*marks, *senders, *orphans, *reach.roots]))
    scene = scene_of(context, "Uncommitted change", origins, reach.edges, ["in"])
    scene.roots = [id_ for id_ in scene.roots if id_ in marks or id_ not in orphans]  # those hang from what was removed
    for card in scene.cards:
        card.mark = marks.get(card.id)
    drawn = {(link.source, link.target, link.type) for link in scene.links}
    scene.links += [link for link in former if (link.source, link.target, link.type) not in drawn]
    _add_removed(context, scene, found)
    _describe(context, scene, found)
    _mark_doubtful_tests(context, scene, origins)
    return scene


def _without_symbols(context: QueryContext, found: Changes) -> Scene:
    if not found.other_files:
        return empty_scene("No uncommitted change", "Edit a symbol, and what it may break appears here.")
    first, *others = found.other_files
    named = f"`{first}` and other files have" if others else f"`{first}` has"
    scene = empty_scene("No symbol has changed", f"But {named}, and what that may break is not followed.")
    _describe(context, scene, found)
    return scene


def _mark_doubtful_tests(context: QueryContext, scene: Scene, origins: list[str]) -> None:
    """Tests are selected through ambiguous edges too, whatever the filters say."""
    tests = [entry for each in scene.lists if each.figure == "tests" for entry in each.entries]
    if not tests:
        return

    def reached(ambiguous: bool) -> set[str]:
        found = context.subgraph(origins, "upstream", _DEEPEST, "impact", ambiguous=ambiguous)
        return {each.id for each in found.arrivals}

    doubtful = reached(True) - reached(False)
    for entry in tests:
        entry.doubtful = entry.card.id in doubtful


def _links_to_former_signatures(context: QueryContext, found: Changes, ambiguous: bool) -> list[Link]:
    """What used a symbol before its signature changed may have no edge to it now, and is the first to break."""
    changed = {(hit.source_doc, hit.was): hit.id for hit in found.changed if hit.was}
    if not changed or not found.base:
        return []
    with context.at_revision(found.base) as before:
        nodes = before.graph.declared_in([path for path, _ in changed if path])
        current = {node.id: changed[key] for node in nodes if (key := (node.source_doc, node.name)) in changed}
        edges = before.subgraph(current, "upstream", 1, "impact", ambiguous=ambiguous).edges
    links = [Link(current.get(e.source, e.source), current.get(e.target, e.target), e.type, e.trust) for e in edges]
    ends = context.nodes(end for link in links for end in (link.source, link.target))
    # A dispatch is drawn against its edge, so either way round counts.
    joined = {frozenset((edge.source, edge.target)) for each in context.edges(ends, "out").values() for edge in each}
    links = [link for link in links if link.source in ends and link.target in ends]
    for link in links:
        if frozenset((link.source, link.target)) not in joined:
            link.mark = "removed"
    return links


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

    def marked(mark: str, count: int) -> list[Listing]:
        cards = [card for card in scene.cards if card.mark == mark]
        entries, rest = [Entry(card) for card in cards[:MAX_ENTRIES]], [card.id for card in cards[MAX_ENTRIES:]]
        return [Listing(mark.capitalize(), entries, count, mark, rest)] if count else []

    counts = {"changed": total("changed"), "added": total("added"), "removed": total("deleted")}
    if scene.cards:
        scene.figures = counts | {"affected": total("affected"), "tests": total("tests")}
    scene.files, scene.total_files = found.other_files, found.totals.get("otherFiles", len(found.other_files))
    broken = [(hit.id, f"formerly to {hit.former_target.ref}") for hit in found.broken]
    affected = [(hit.id, f"depth {hit.depth}") for hit in found.affected]
    scene.lists = [
        *(each for mark, count in counts.items() for each in marked(mark, count)),
        *listing(context, "No longer arriving", broken, total("broken")),
        *surfaces(context, scene, found, "Tests to run"),
        *listing(context, "Affected", affected, total("affected"), figure="affected"),
    ]
    scene.lists += aside(context, found)
    scene.state_leads(found)
    if found.risk:
        scene.state_risk(found.risk)
    if found.run:
        scene.commands = found.run.commands
