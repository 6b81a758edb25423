"""What differs between two revisions."""

from collections import defaultdict

from edgehop import Queries, Repository
from edgehop.queries import Diff, Hit, QueryContext
from edgehop_web.scenes.shapes import MAX_CARDS, MAX_ENTRIES, Card, Entry, Link, Listing, Scene, cards_of, empty_scene

_TITLES = {"added": "Added", "removed": "Removed", "changed": "Edited"}


class Marks:
    """The symbols of a diff as marked cards. One whose id changed, with its signature or its file, is one card."""

    def __init__(self, diff: Diff, old: QueryContext, new: QueryContext, branches: tuple[str, str]) -> None:
        """`branches` are what to ask for, to be shown a card of either side."""
        self._diff, self._sides = diff, {"removed": (old, branches[0]), "added": (new, branches[1])}
        symbols: dict[str, list[Hit]] = {"added": [], "removed": []}
        for change in diff.changes:
            if change.target is None:
                symbols[change.change].append(change.symbol)
        self.successors = _successors(symbols["removed"], symbols["added"], diff)  # by former id
        marks = {hit.id: "added" for hit in symbols["added"]}
        marks |= dict.fromkeys([*(hit.id for hit in diff.edited), *self.successors.values()], "changed")
        removed = [hit.id for hit in symbols["removed"] if hit.id not in self.successors]
        self.cards = {card.id: card for card in (*self.cards_of("added", [*marks]), *self.cards_of("removed", removed))}
        for card in self.cards.values():
            card.mark = marks.get(card.id, "removed")
        # Their text is the same, but their file or namespace, and so their id, is not.
        self._moved = dict.fromkeys(set(self.successors.values()) - {hit.id for hit in diff.edited}, "moved")
        self.totals = {
            "added": diff.symbols_added - len(self.successors),
            "removed": diff.symbols_removed - len(self.successors),
            "changed": diff.symbols_edited + len(self._moved),
        }

    def cards_of(self, side: str, ids: list[str]) -> list[Card]:
        context, branch = self._sides[side]
        cards = cards_of(context, ids)
        for card in cards:
            card.branch = branch
        return cards

    def in_order(self) -> list[Card]:
        return sorted(self.cards.values(), key=lambda card: (card.is_test, card.source_doc or "", card.line or 0))

    def describe(self, scene: Scene) -> None:
        """Give a scene the figures and the lists."""
        diff, marked = self._diff, self.in_order()
        scene.figures = {_TITLES[mark].lower(): total for mark, total in self.totals.items()}
        routes = [
            Entry(card, f"{route.route}: {route.detail or route.change}", route.route)
            for route in diff.routes[:MAX_ENTRIES]
            for card in self.cards_of("removed" if route.change == "removed" else "added", [route.symbol.id])
        ]
        scene.lists = [Listing("Routes", routes, diff.routes_changed)] if routes else []
        for mark, total in self.totals.items():
            if entries := [Entry(card, self._moved.get(card.id)) for card in marked if card.mark == mark]:
                scene.lists.append(Listing(_TITLES[mark], entries[:MAX_ENTRIES], total, _TITLES[mark].lower()))


def compare(context: QueryContext, base: str, head: str) -> Scene:
    # Both sides are first brought up to date. The server's own repository would give up waiting for that.
    with Repository(context.repo.path, context.repo.plugins) as patient:
        diff = Queries(patient).diff(base, head, MAX_CARDS)
    with (
        Queries(context.repo, diff.base, refresh=False).open() as old,
        Queries(context.repo, diff.head, refresh=False).open() as new,
    ):
        scene = _scene(diff, old, new)
    if scene.cards:
        scene.title = f"{base} → {head}"
    stale = [f"'{diff.head}' may be behind its files: {diff.stale}"] if diff.stale else []
    scene.notes = [*stale, *diff.incomplete]
    if scene.empty and scene.notes:  # a message has no side panel to say so
        scene.title, scene.empty = "No difference was seen", " ".join(scene.notes)
    return scene


def _scene(diff: Diff, old: QueryContext, new: QueryContext) -> Scene:
    if not (diff.total or diff.symbols_edited or diff.routes_changed):
        return empty_scene("No difference", "The two have the same symbols, routes and edges.")
    marks = Marks(diff, old, new, (diff.base, diff.head))
    cards = dict(marks.cards)
    links: dict[tuple[str, str, str], Link] = {}
    for mark, side in (("added", new), ("removed", old)):
        own = {card.id for card in marks.cards.values() if (card.mark == "removed") == (mark == "removed")}
        # An owner comes with its members, so that a new type reads as one thing.
        owners = side.owners(own)
        keys = [(owner.id, "CONTAINS", id_) for id_, owner in owners.items() if owner.source_doc or owner.id in own]
        edges = (each for each in diff.changes if each.change == mark)
        keys += [(each.symbol.id, str(each.edge_type), each.target.id) for each in edges if each.target]
        leaving = side.edges({source for source, _, _ in keys}, "out").values()
        trusts = {(edge.source, edge.type, edge.target): edge.trust for edges in leaving for edge in edges}
        for key in sorted(keys):
            source, target = (marks.successors.get(end, end) for end in key[::2])
            link = Link(source, target, key[1], trusts[key], mark=mark)
            if (source, key[1], target) in links or (key[1] == "CONTAINS" and _is_edited(cards.get(target))):
                link.mark = None  # both sides have it
            links[source, key[1], target] = link
        ends = [end for key in keys for end in key[::2] if marks.successors.get(end, end) not in cards]
        cards |= {card.id: card for card in marks.cards_of(mark, ends)}
    handlers = [route.symbol.id for route in diff.routes]
    for side_name in ("added", "removed"):
        cards |= {card.id: card for card in marks.cards_of(side_name, [id_ for id_ in handlers if id_ not in cards])}
    drawn = list(links.values())
    rewired = [link.source for link in drawn if link.mark and link.type != "CONTAINS" and link.trust != "ambiguous"]
    roots = [*(card.id for card in marks.in_order()), *handlers, *rewired] or [link.source for link in drawn]
    scene = Scene(
        title="",
        cards=list(cards.values()),
        links=drawn,
        roots=list(dict.fromkeys(roots)),
        flow=["in", "out"],
        omitted=sum(marks.totals.values()) - len(marks.cards),
        remarks=[f"Edges: {diff.edges_added:,} added, {diff.edges_removed:,} removed."],
    )
    marks.describe(scene)
    return scene


def _is_edited(card: Card | None) -> bool:
    return card is not None and card.mark == "changed"


def _successors(gone: list[Hit], come: list[Hit], diff: Diff) -> dict[str, str]:
    """Pairs by the former signature where the diff gives one, and else by the short name."""
    by_name = {(hit.source_doc, hit.name): hit.id for hit in gone}
    new_ids = {hit.id for hit in come}
    pairs = {
        by_name[hit.source_doc, hit.was]: hit.id
        for hit in diff.edited
        if hit.was and hit.id in new_ids and (hit.source_doc, hit.was) in by_name
    }
    paired = {*pairs, *pairs.values()}
    namesakes: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, hits in enumerate((gone, come)):
        for hit in hits:
            if hit.id not in paired and hit.source_doc:
                namesakes[hit.kind, hit.ref][side].append(hit.id)
    return pairs | {old[0]: new[0] for old, new in namesakes.values() if len(old) == len(new) == 1}
