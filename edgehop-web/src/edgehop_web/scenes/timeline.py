"""The commits that the slider plays, and the frame of each: a map or a neighbourhood, and what the commit did there."""

import re
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath
from threading import Lock
from typing import Annotated, Final, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from edgehop import EdgeHopError, Queries
from edgehop.queries import About, QueryContext
from edgehop_web import preparation
from edgehop_web.scenes import maps, sites, symbols, system
from edgehop_web.scenes.comparison import Marks
from edgehop_web.scenes.shapes import Card, Link, Scene, Shape, empty_scene

T = TypeVar("T")

_MOST_CHANGES: Final = 20_000  # of one commit
_DIGITS: Final = 12


class Step(Shape):
    id: str
    subject: str
    author: str
    date: str


class Steps(Shape):
    commits: list[Step]  # the oldest first
    prepared: int  # how many of the last ones are
    failure: str | None = None  # why no more will be


class Frame(Shape):
    scene: Scene  # at the commit, with what it took away
    tallies: dict[str, dict[str, int]]  # for each card that stands for many symbols, how many of them bear each mark
    formerly: dict[str, str]  # the ids that cards had in the commit before


class _Still(NamedTuple):
    """One commit's scene."""

    scene: Scene
    card_of: dict[str, list[str]]  # for each symbol, the groups that stand for it


class _Recent(Generic[T]):
    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._values: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            value = self._values.pop(key, None)
        value = value or make()
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value


_stills = _Recent[_Still](2)  # frames are asked for in order, and neighbours share one
_frames = _Recent[Frame](300)


def steps(
    context: QueryContext, count: Annotated[int, About(between=(1, 500), clamp=True)] = 50, tip: str | None = None
) -> Steps:
    """The last commits up to `tip`, by default the branch's. Asking starts the preparation of those not ready."""
    branch = context.graph.branch
    if branch.origin == "import":
        raise EdgeHopError("An imported graph has no history.")
    context.repo.git("rev-parse", "--git-dir")  # it says why git cannot be used
    if not branch.commit:
        raise EdgeHopError("This branch has no commit yet.")
    timeline = context.repo.timeline(tip or branch.commit, count)
    commits = [Step(each.id, each.subject, each.author, each.date) for each in timeline.commits]
    failure = preparation.keep_preparing(
        context.repo, commits[-1].id, count, is_done=lambda: len(timeline.prepared()) == len(commits)
    )
    return Steps(commits, len(timeline.prepared()), failure)


def frame(
    context: QueryContext,
    commit: str,
    by: Annotated[str, About(choices=maps.GROUPINGS)] = "projects",
    symbol: str | None = None,
) -> Frame:
    """With `symbol`, an id, its neighbourhood; otherwise a map."""
    branch, former_branch = _branches(context, commit)
    with Queries(context.repo, branch, refresh=False).open() as new:
        # Communities are those of the branch as it is now, so its state is part of what a frame depends on.
        subject = symbol or by, context.graph.branch.state if by == "communities" else None
        key = context.repo.path, new.graph.branch.state, former_branch, subject

        def still(side: QueryContext, id_: str | None) -> _Still:
            key = context.repo.path, side.graph.branch.state, subject, id_
            return _stills.get(key, lambda: _neighbourhood(side, id_) if id_ else _map(side, by, context))

        def make() -> Frame:
            now = still(new, symbol)
            if former_branch is None:
                remark = "Git has no commit before this one, so nothing is marked."
                cards = [replace(card, branch=branch) for card in now.scene.cards]
                return Frame(replace(now.scene, cards=cards, remarks=[remark], figures={}, lists=[]), {}, {})
            branches = former_branch, branch
            diff = Queries(context.repo, refresh=False).diff(*branches, _MOST_CHANGES)
            with Queries(context.repo, branches[0], refresh=False).open() as old:
                marks = Marks(diff, old, new, branches)
                formerly = {current: former for former, current in marks.successors.items()}
                made = _frame(still(old, symbol and formerly.get(symbol, symbol)), now, marks, branches)
                marks.describe(made.scene)
                made.scene.notes = [*diff.incomplete, *_unread(old), *_unread(new)]
                made.formerly = {card.id: formerly[card.id] for card in made.scene.cards if card.id in formerly}
            return made

        return _frames.get(key, make)


def frame_sites(context: QueryContext, commit: str, source: str, target: str, before: bool = False) -> sites.Sites:
    """Those behind a line of a map at a commit, or just `before` it."""
    branch, former_branch = _branches(context, commit)
    with Queries(context.repo, (before and former_branch) or branch, refresh=False).open() as past:
        if not source.startswith("community:"):
            return sites.sites(past, source, target)
        found = _communities_like(past, context)
        ends = ({node.id for node in found[end].members} if end in found else set() for end in (source, target))
        listed = sorted(sites.edge_sites(past, *ends), key=lambda site: (site.source_doc or "", site.line or 0))
        return sites.Sites(listed[: system.MAX_SITES], len(listed))


def _branches(context: QueryContext, commit: str) -> tuple[str, str | None]:
    """Those that give the graphs of a commit and of its first parent."""
    if not re.fullmatch(r"[0-9a-f]{40,64}", commit):
        raise EdgeHopError("commit must be a commit's full id.")
    timeline = context.repo.timeline(commit, 1)
    parents = timeline.commits[0].parents
    return timeline.branch_of(commit), timeline.branch_of(parents[0]) if parents else None


def _communities_like(context: QueryContext, present: QueryContext) -> dict[str, maps.Group]:
    """Each commit's own would differ by chance. So a file stays where it is now; one that is gone, with its folder."""
    communities = maps.groups(present, "communities")
    homes: dict[str, str] = {}
    for group in communities.values():  # the largest first
        for path in {node.source_doc for node in group.members if node.source_doc}:
            for place in (path, *map(str, PurePosixPath(path).parents)):
                homes.setdefault(place, group.id)
    members = defaultdict(list)
    for node in context.all_nodes():
        if node.source_doc and homes:
            home = homes.get(node.source_doc)
            folders = map(str, PurePosixPath(node.source_doc).parents)
            members[home or next(homes[folder] for folder in folders if folder in homes)].append(node)
    return {id_: maps.Group(id_, communities[id_].label, nodes) for id_, nodes in members.items()}


def _neighbourhood(context: QueryContext, id_: str) -> _Still:
    return _Still(symbols.neighbours(context, id_) if context.nodes([id_]) else empty_scene("", ""), {})


def _map(context: QueryContext, by: str, present: QueryContext) -> _Still:
    found = _communities_like(context, present) if by == "communities" else maps.groups(context, by)
    card_of: dict[str, list[str]] = defaultdict(list)
    for group in found.values():
        for node in group.members:
            card_of[node.id].append(group.id)
    scene = system.system_map(context) if by == "system" else maps.map_of(context, by, found)
    return _Still(scene or empty_scene("", ""), dict(card_of))


def _frame(before: _Still, now: _Still, marks: Marks, branches: tuple[str, str]) -> Frame:
    def current(id_: str) -> str:
        return marks.successors.get(id_, id_)

    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for card in marks.cards.values():
        for group in (before if card.mark == "removed" else now).card_of.get(card.id, ()):
            tallies[group][str(card.mark)] += 1
    former_ids, ids = {current(card.id) for card in before.scene.cards}, {card.id for card in now.scene.cards}

    def mark_of(card: Card) -> str | None:
        if card.kind != "Group":
            return marks.cards[card.id].mark if card.id in marks.cards else None
        if card.id not in former_ids:
            return "added"
        if card.id not in ids:
            return "removed"
        return "changed" if card.id in tallies else None

    cards = [replace(card, branch=branches[1], mark=mark_of(card)) for card in now.scene.cards]
    for card in before.scene.cards:
        if current(card.id) not in ids:
            cards.append(marks.cards.get(current(card.id)) or replace(card, branch=branches[0], mark=mark_of(card)))
    former_links = [
        replace(link, source=current(link.source), target=current(link.target)) for link in before.scene.links
    ]
    shown = now.scene if now.scene.cards else before.scene
    roots = [current(id_) for id_ in shown.roots]
    scene = replace(shown, cards=cards, links=_marked(former_links, now.scene.links), roots=roots, remarks=[])
    return Frame(scene, {id_: dict(tally) for id_, tally in tallies.items()}, {})


def _marked(former: list[Link], links: list[Link]) -> list[Link]:
    """A line of a map has changed if it stands for another number of edges."""
    left = {(link.source, link.target, link.type, link.trust): link for link in former}
    marked = []
    for link in links:
        was = left.pop((link.source, link.target, link.type, link.trust), None)
        if was is None:
            marked.append(replace(link, mark="added"))
        else:
            marked.append(link if was.count == link.count else replace(link, mark="changed"))
    return [*marked, *(replace(link, mark="removed") for link in left.values())]


def _unread(context: QueryContext) -> list[str]:
    """Such files would otherwise pass for files that the commit added or removed."""
    skipped = [problem for problem in context.graph.branch.problems if problem.skipped]
    if not skipped:
        return []
    more = f", and {len(skipped) - 1} more" if skipped[1:] else ""
    return [f"Not read at {context.view.name[:_DIGITS]}: {skipped[0].path} ({skipped[0].reason}){more}."]
