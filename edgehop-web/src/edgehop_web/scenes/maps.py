"""The map of the projects or communities, and the inside of one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from threading import Lock
from typing import Annotated, Final

from msgspec import Struct

from edgehop import Node
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import CROSS_TIER_TYPES
from edgehop.queries.routes import own_routes
from edgehop_web.scenes.shapes import MAX_CARDS, Card, Link, Scene, cards_of, empty_scene, listing
from edgehop_web.scenes.tiers import tier_of

_FEWEST_PROJECTS: Final = 3  # that make a map
_MINOR_SHARE: Final = {"projects": 0.003, "communities": 0.008}  # of the symbols
_FEWEST_SHOWN: Final = 12
_MOST_LINKS: Final = 20_000
_HUBS: Final = 30

_making = Lock()  # a request for a map that is being made waits for it


class MapScene(Scene, kw_only=True):
    grouping: str
    leading: int  # how many of the cards are large enough to show at first


class Group(Struct):
    id: str
    label: str
    members: list[Node]


def whole_map(reading: Reading, by: Annotated[str | None, About(choices=("projects", "communities"))] = None) -> Scene:
    with _making:
        return _chosen_map(reading, by)


def _chosen_map(reading: Reading, by: str | None) -> Scene:
    grouping = by or ("projects" if len(groups(reading, "projects")) >= _FEWEST_PROJECTS else "communities")
    if not groups(reading, grouping):
        grouping = "projects"
    if not groups(reading, grouping):
        return empty_scene("The graph is empty", "No symbol was found. `edgehop status` says what was indexed.")
    return reading.cached(("web map", grouping), lambda: _map(reading, grouping))


def inside_group(reading: Reading, group: str) -> Scene:
    """Its types and modules, each standing for its members too."""
    found = groups(reading, "projects" if group.startswith("project:") else "communities").get(group)
    if found is None:
        return empty_scene("This branch has no such group", "It may have gone with an edit. Go back to the whole map.")
    unit_of = _units(reading, found.members)
    edges = reading.graph.edges(unit_of, "out")
    links = _links(((edge.source, edge.target, edge.type, edge.trust) for edge in edges), unit_of)
    weights = Counter(dict.fromkeys(sorted(set(unit_of.values())), 0))
    for link in links:
        weights.update({link.source: 1, link.target: 1})
    ranked = weights.most_common()
    kept = dict(ranked[:MAX_CARDS])
    entries = [(node.id, route) for node in found.members for route in own_routes(reading, node)]
    return Scene(
        title=found.label,
        cards=cards_of(reading, kept),
        links=[link for link in links if link.source in kept and link.target in kept],
        roots=[],
        flow=[],
        omitted=len(ranked) - len(kept),
        noun="types and modules",
        remarks=["Its most connected types and modules. A line stands for the edges between their members."],
        figures={"symbols": len(found.members), "files": len({node.source_doc for node in found.members})},
        lists=[
            *listing(reading, "Routes and pages", entries),
            *listing(reading, "Types and modules", [(id_, None) for id_, _ in ranked]),
        ],
    )


def groups(reading: Reading, grouping: str) -> dict[str, Group]:
    def projects() -> Iterable[Group]:
        members = defaultdict(list)
        for node in reading.snapshot.all_nodes():
            if node.source_doc or node.kind != "Namespace":  # a C# namespace belongs to no one project
                members[tier_of(node)].append(node)
        return (Group(f"project:{name}", name, nodes) for name, nodes in members.items())

    def communities() -> Iterable[Group]:
        found = reading.communities().communities
        return (Group(f"community:{c.id}", c.label, list(reading.nodes(c.members).values())) for c in found)

    make = projects if grouping == "projects" else communities
    return reading.cached(("web groups", grouping), lambda: {group.id: group for group in make()})


def _map(reading: Reading, grouping: str) -> MapScene:
    found = groups(reading, grouping).values()
    total = sum(len(group.members) for group in found)
    minor = {group.id for group in found if len(group.members) < total * _MINOR_SHARE[grouping]}
    cards = sorted(
        map(_group_card, found), key=lambda card: (card.id in minor, card.is_test, -(card.size or 0), card.id)
    )
    titles = Counter(card.title for card in cards if card.id not in minor)
    for card in cards:
        if card.name and titles[card.title] > 1:  # communities of one folder are told apart by their names
            card.title, card.name = card.name, card.title
    kept = {card.id for card in cards[:MAX_CARDS]}
    group_of = {node.id: group.id for group in found if group.id in kept for node in group.members}
    node_counts, edge_counts = reading.graph.counts()
    edges = reading.graph.all_edges(edge_counts.keys() - {"CONTAINS"})
    crossings = sum(edge_counts.get(type_, 0) for type_ in CROSS_TIER_TYPES)
    return MapScene(
        title=reading.repo.name,
        cards=cards[:MAX_CARDS],
        links=_links(((edge.source, edge.target, edge.type, edge.trust) for edge in edges), group_of),
        roots=[],
        flow=[],
        omitted=len(cards) - len(kept),
        noun=grouping,
        grouping=grouping,
        leading=max(len(cards) - len(minor), _FEWEST_SHOWN),
        remarks=["An arrow points at what is depended on. Click a card for its links; double-click to look inside."],
        figures={"symbols": sum(node_counts.values()), "edges": sum(edge_counts.values()), "across tiers": crossings},
        lists=listing(reading, "Most connected", [(id_, f"{degree:,}") for id_, degree in reading.graph.hubs(_HUBS)]),
    )


def _group_card(group: Group) -> Card:
    tier = Counter(map(tier_of, group.members)).most_common(1)[0][0]
    language = Counter(node.language for node in group.members).most_common(1)[0][0]
    methods = [node.is_test for node in group.members if node.kind == "Method"]
    folder, _, names = group.label.partition(": ")  # a community is labelled with its folder and its main names
    return Card(
        group.id,
        "/".join(folder.removeprefix("src/").split("/")[-2:]) if names else folder,
        "Group",
        tier,
        name=names or None,
        language=language,
        is_test=sum(methods) * 3 > len(methods),  # a test project has helpers too
        size=len(group.members),
    )


def _units(reading: Reading, nodes: list[Node]) -> dict[str, str]:
    """For each node, the type or module that declares it; a type stands for itself."""
    owners = reading.snapshot.owners([node.id for node in nodes if node.kind not in ("NamedType", "Namespace")])
    return {node.id: owners.get(node.id, node).id for node in nodes}


def _links(edges: Iterable[tuple[str, str, str, str]], stand_in: Mapping[str, str]) -> list[Link]:
    """The edges between different stand-ins, counted, the heaviest first."""
    counts = Counter(
        (stand_in.get(source), stand_in.get(target), type_, trust) for source, target, type_, trust in edges
    )
    links = [
        Link(source, target, type_, trust, count=count)
        for (source, target, type_, trust), count in counts.items()
        if source and target and source != target and type_ != "CONTAINS"
    ]
    links.sort(key=lambda link: (-(link.count or 0), link.source, link.target, link.type, link.trust))
    return links[:_MOST_LINKS]
