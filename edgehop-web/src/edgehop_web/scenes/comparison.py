"""What one branch has and another lacks."""

from edgehop import Queries
from edgehop.queries import Diff, QueryContext
from edgehop_web.scenes.shapes import MAX_CARDS, MAX_ENTRIES, Card, Entry, Link, Listing, Scene, cards_of, empty_scene


def compare(context: QueryContext, base: str, head: str) -> Scene:
    with (
        Queries(context.repo, base, refresh=False).open() as old,
        Queries(context.repo, head, refresh=False).open() as new,
    ):
        diff = Queries(context.repo, refresh=False).diff(base, head, MAX_CARDS)
        scene = _scene(diff, {"removed": old, "added": new})
        scene.notes = diff.incomplete
    return scene


def _scene(diff: Diff, sides: dict[str, QueryContext]) -> Scene:
    if not diff.total:
        return empty_scene("No difference", "The two branches have the same symbols and edges.")
    cards: dict[str, Card] = {}
    links: list[Link] = []
    for mark, side in sides.items():
        changes = [change for change in diff.changes if change.change == mark]
        symbols = {change.symbol.id for change in changes if change.target is None}
        # An owner comes with its members, so that a new type reads as one thing.
        owners = side.owners(symbols)
        keys = [(owner.id, "CONTAINS", id_) for id_, owner in owners.items() if owner.source_doc or owner.id in symbols]
        keys += [(change.symbol.id, str(change.edge_type), change.target.id) for change in changes if change.target]
        leaving = side.edges({source for source, _, _ in keys}, "out").values()
        trusts = {(edge.source, edge.type, edge.target): edge.trust for edges in leaving for edge in edges}
        links += [Link(key[0], key[2], key[1], trusts[key], mark=mark) for key in sorted(keys)]
        for card in cards_of(side, [*sorted(symbols), *(end for key in keys for end in key[::2])]):
            card.mark = mark if card.id in symbols else None
            card.branch = side.graph.branch.name
            cards[card.id] = card
    marked = sorted(
        (card for card in cards.values() if card.mark), key=lambda c: (c.is_test, c.source_doc or "", c.line or 0)
    )
    rewired = [link.source for link in links if link.type != "CONTAINS" and link.trust != "ambiguous"]
    totals = {"added": diff.symbols_added, "removed": diff.symbols_removed}
    listed = {mark: [Entry(card) for card in marked if card.mark == mark][:MAX_ENTRIES] for mark in totals}
    return Scene(
        title=f"{diff.base} → {diff.head}",
        cards=list(cards.values()),
        links=links,
        roots=list(dict.fromkeys([*(card.id for card in marked), *rewired] or (link.source for link in links))),
        flow=["in", "out"],
        omitted=sum(totals.values()) - len(marked),
        remarks=[f"Edges: {diff.edges_added:,} added, {diff.edges_removed:,} removed."],
        figures={f"symbols {mark}": total for mark, total in totals.items()},
        lists=[Listing(mark.capitalize(), listed[mark], total) for mark, total in totals.items() if total],
    )
