"""A scene is what the viewer draws for one question. The viewer filters it, cuts it to size and lays it out."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

from msgspec import Struct

from edgehop import Edge, Node
from edgehop.queries import TOP_LEVEL_MAIN, Assessed, Lead, QueryContext, Risk
from edgehop_web.scenes.tiers import tier_of

MAX_CARDS: Final = 1500
MAX_ENTRIES: Final = 200


class Shape(Struct, omit_defaults=True, rename="camel"):
    """Serialises as the queries' answers do."""


class Card(Shape):
    """A symbol, or with the kind "Group", a project or a community."""

    id: str
    title: str
    kind: str
    tier: str
    owner: str | None = None
    name: str | None = None
    flavor: str | None = None
    language: str | None = None
    source_doc: str | None = None
    line: int | None = None
    routes: tuple[str, ...] = ()
    is_test: bool = False
    is_component: bool = False
    size: int | None = None
    mark: str | None = None  # "added", "removed" or "changed"
    branch: str | None = None  # whose graph holds it, when that may not be the one asked about
    route: str | None = None  # the one lambda or request inside it that it stands for here
    unfollowed: int = 0  # an application's sends whose receiver is not known


class Link(Shape):
    """An edge, or `count` of them between two groups."""

    source: str
    target: str
    type: str
    trust: str
    source_doc: str | None = None
    lines: tuple[int, ...] = ()
    rule: str | None = None
    condition: str | None = None
    count: int | None = None
    mark: str | None = None
    routes: tuple[str, ...] = ()  # those of its target that it requests
    access: str | None = None  # "writes" or "reads and writes", where it does not only read


class Entry(Shape):
    card: Card
    detail: str | None = None
    route: str | None = None  # the lambda or request inside the symbol that the entry is about
    link: Link | None = None  # why it is listed, where the scene does not draw that
    through: list[str] | None = None  # the cards that it is listed for, where it has none of its own in the scene
    doubtful: bool = False  # listed whatever the filters, though only an ambiguous edge leads to it


class Listing(Shape):
    title: str
    entries: list[Entry]
    total: int
    figure: str | None = None  # the scene's figure that counts it, and so follows the filters with it
    rest: list[str] = []  # the ids of the entries beyond MAX_ENTRIES


class Scene(Shape, kw_only=True):
    title: str
    cards: list[Card]  # best first
    links: list[Link]
    roots: list[str]
    flow: Sequence[str]  # the directions in which the rest hangs from the roots; none if it does not
    omitted: int = 0  # cards beyond MAX_CARDS
    noun: str = "symbols"
    remarks: list[str] = []
    figures: dict[str, int] = {}
    lists: list[Listing] = []
    commands: list[str] = []
    risk: str | None = None
    notes: list[str] = []  # why it may be incomplete
    empty: str | None = None  # said in place of a picture
    unresolved: dict[str, Any] | None = None
    route: str | None = None  # the lambda or request that it starts from, if not the whole of its root
    files: list[str] = []  # changed outside any symbol
    total_files: int = 0
    certain: bool | None = None  # None: it does not say who uses something
    leads: list[Lead] = []
    total_leads: int = 0

    def state_leads(self, answer: Assessed) -> None:
        self.certain, self.leads, self.total_leads = answer.certain, answer.leads, answer.total_leads

    def state_risk(self, risk: Risk) -> None:
        reasons = "; ".join(risk.reasons)
        self.risk = "unknown" if risk.certain is False else risk.level
        self.remarks = [f"{reasons[:1].upper()}{reasons[1:]}."]


class MapScene(Scene, kw_only=True):
    grouping: str
    leading: int  # how many of the cards are large enough to show at first


def empty_scene(title: str, reason: str) -> Scene:
    return Scene(title=title, cards=[], links=[], roots=[], flow=[], empty=reason)


def unresolved_scene() -> Scene:
    """The context has the candidates, which are added with its notes."""
    return empty_scene("No one symbol has that name", "")


def scene_of(
    context: QueryContext, title: str, roots: Sequence[str], edges: Sequence[Edge], flow: Sequence[str]
) -> Scene:
    """The roots and the ends of the edges, in that order."""
    ids = list(dict.fromkeys([*roots, *(end for edge in edges for end in (edge.source, edge.target))]))
    kept = set(ids[:MAX_CARDS])
    return Scene(
        title=title,
        cards=cards_of(context, ids[:MAX_CARDS]),
        links=[link_of(edge) for edge in edges if edge.source in kept and edge.target in kept],
        roots=list(roots[:MAX_CARDS]),
        flow=flow,
        omitted=len(ids) - len(kept),
    )


def cards_of(context: QueryContext, ids: Iterable[str]) -> list[Card]:
    nodes = context.nodes(ids)
    owners = context.owners(nodes)
    return [_card(node, owners.get(node.id)) for node in nodes.values()]


def link_of(edge: Edge) -> Link:
    evidence = edge.trust, edge.source_doc, edge.lines, edge.rule, edge.condition
    routes = tuple(each.route for each in edge.requests)
    return Link(edge.source, edge.target, edge.type, *evidence, routes=routes, access=access_of(edge))


def access_of(edge: Edge) -> str | None:
    if not edge.write_lines:
        return None
    return "reads and writes" if edge.read_lines else "writes"


def listing(
    context: QueryContext,
    title: str,
    details: Sequence[tuple[str, str | None]],
    total: int = 0,
    figure: str | None = None,
) -> list[Listing]:
    """A list of (symbol's id, remark) for the side panel; none if there is nothing to list."""
    shown = details[:MAX_ENTRIES]
    cards = {card.id: card for card in cards_of(context, (id_ for id_, _ in shown))}
    entries = [Entry(cards[id_], detail) for id_, detail in shown]
    rest = [id_ for id_, _ in details[MAX_ENTRIES:]]
    return [Listing(title, entries, max(total, len(details)), figure, rest)] if details else []


def title_of(node: Node) -> str:
    return "Main" if node.simple_name == TOP_LEVEL_MAIN else node.simple_name


def _card(node: Node, owner: Node | None) -> Card:
    title, main = title_of(node), next(iter(node.parts), node)
    if node.flavor == "constructor" and owner:
        title = f"new {owner.simple_name}"
    return Card(
        node.id,
        title,
        node.kind,
        tier_of(node),
        owner.simple_name if owner else None,
        "top-level statements" if node.simple_name == TOP_LEVEL_MAIN else node.name,
        node.flavor,
        node.language,
        main.source_doc,
        main.line,
        node.routes,
        node.is_test,
        node.is_component,
    )
