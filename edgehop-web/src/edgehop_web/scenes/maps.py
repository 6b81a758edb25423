"""The map of the system, the projects or the communities, and the inside of one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from threading import Lock
from typing import Annotated, Final

from msgspec import Struct

from edgehop import Node
from edgehop.queries import About, QueryContext
from edgehop_web.scenes.shapes import MAX_CARDS, Card, Link, MapScene, Scene, cards_of, empty_scene, listing
from edgehop_web.scenes.system import system_map
from edgehop_web.scenes.tiers import tier_of

GROUPINGS: Final = ("system", "projects", "communities")

_FEWEST_PROJECTS: Final = 3  # that make a map
_MINOR_SHARE: Final = {"projects": 0.003, "communities": 0.008}  # of the symbols
_FEWEST_SHOWN: Final = 12
_MOST_LINKS: Final = 20_000
_HUBS: Final = 30

_making = Lock()  # a request for a map that is being made waits for it


class Group(Struct):
    id: str
    label: str
    members: list[Node]


def whole_map(context: QueryContext, by: Annotated[str | None, About(choices=GROUPINGS)] = None) -> Scene:
    with _making:
        return _chosen_map(context, by)


def _chosen_map(context: QueryContext, by: str | None) -> Scene:
    if by == "system" or (by is None and context.system().is_distributed):
        if scene := context.cached("web system map", lambda: system_map(context)):
            return scene
        by = None
        context.note("No application was found: nothing here starts a program or serves a route.")
    grouping = by or ("projects" if len(groups(context, "projects")) >= _FEWEST_PROJECTS else "communities")
    if not groups(context, grouping):
        grouping = "projects"
    if not groups(context, grouping):
        return empty_scene("The graph is empty", "No symbol was found. `edgehop status` says what was indexed.")
    return context.cached(("web map", grouping), lambda: map_of(context, grouping, groups(context, grouping)))


def inside_group(context: QueryContext, group: str) -> Scene:
    """Its types and modules, each standing for its members too."""
    found = _group(context, group)
    if found is None:
        return empty_scene("This branch has no such group", "It may have gone with an edit. Go back to the whole map.")
    unit_of = _units(context, found.members)
    edges = context.graph.edges(unit_of, "out", dependency_types(context))
    links = _links(((edge.source, edge.target, edge.type, edge.trust) for edge in edges), unit_of)
    weights = Counter(dict.fromkeys(sorted(set(unit_of.values())), 0))
    for link in links:
        weights.update({link.source: 1, link.target: 1})
    ranked = weights.most_common()
    kept = dict(ranked[:MAX_CARDS])
    entries = [(node.id, route) for node in found.members for route in context.own_routes(node)]
    return Scene(
        title=found.label,
        cards=cards_of(context, kept),
        links=[link for link in links if link.source in kept and link.target in kept],
        roots=[],
        flow=[],
        omitted=len(ranked) - len(kept),
        noun="types and modules",
        remarks=["Its most connected types and modules. A line stands for the edges between their members."],
        figures={"symbols": len(found.members), "files": len({node.source_doc for node in found.members})},
        lists=[
            *listing(context, "Routes and pages", entries),
            *listing(context, "Types and modules", [(id_, None) for id_, _ in ranked]),
        ],
    )


def groups(context: QueryContext, grouping: str) -> dict[str, Group]:
    def projects() -> Iterable[Group]:
        members = defaultdict(list)
        for node in context.all_nodes():
            if node.source_doc or node.kind != "Namespace":  # a C# namespace belongs to no one project
                members[tier_of(node)].append(node)
        return (Group(f"project:{name}", name, nodes) for name, nodes in members.items())

    def communities() -> Iterable[Group]:
        found = context.communities()
        return (Group(f"community:{c.id}", c.label, list(context.nodes(c.members).values())) for c in found)

    def system() -> Iterable[Group]:
        found = context.system().components
        return (Group(each.id, each.name, list(context.nodes(each.members).values())) for each in found)

    make = {"projects": projects, "communities": communities, "system": system}[grouping]
    return context.cached(("web groups", grouping), lambda: {group.id: group for group in make()})


def stand_ins(context: QueryContext, cards: Iterable[str], inside: str | None) -> dict[str, str]:
    """For each symbol behind these cards of a map, the id of its card. `inside` is the group that the map is of."""
    if inside:
        found = _group(context, inside)
        return _units(context, found.members) if found else {}
    return _cards_of_members(filter(None, (_group(context, id_) for id_ in cards)))


def _group(context: QueryContext, id_: str) -> Group | None:
    grouping = {"project": "projects", "community": "communities"}.get(id_.partition(":")[0], "system")
    return groups(context, grouping).get(id_)


def _cards_of_members(found: Iterable[Group]) -> dict[str, str]:
    """Each project that links a file has its own copy, so that file's edges join no two of them."""
    return {
        node.id: group.id
        for group in found
        for node in group.members
        if not (node.shared_by and group.id.startswith("project:"))
    }


def map_of(context: QueryContext, grouping: str, by_id: Mapping[str, Group]) -> MapScene:
    found = by_id.values()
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
    group_of = _cards_of_members(group for group in found if group.id in kept)
    node_counts, edge_counts = context.graph.counts()
    edges = context.graph.all_edges(dependency_types(context))
    crossings = sum(edge_counts.get(name, 0) for name, each in context.edge_types.items() if each.crosses)
    return MapScene(
        title=context.repo.name,
        cards=cards[:MAX_CARDS],
        links=_links(((edge.source, edge.target, edge.type, edge.trust) for edge in edges), group_of),
        roots=[],
        flow=[],
        omitted=len(cards) - len(kept),
        noun=grouping,
        grouping=grouping,
        leading=max(len(cards) - len(minor), _FEWEST_SHOWN),
        remarks=[
            "An arrow points at what is depended on. Click a line for its code; double-click a card to look inside."
        ],
        figures={"symbols": sum(node_counts.values()), "edges": sum(edge_counts.values()), "across tiers": crossings},
        lists=listing(context, "Most connected", [(id_, f"{degree:,}") for id_, degree in context.graph.hubs(_HUBS)]),
    )


def dependency_types(context: QueryContext) -> set[str]:
    """The types in the graph that make one group depend on another."""
    notes = {name for name, each in context.edge_types.items() if each.role == "note"}
    present = context.cached("web edge types", lambda: set(context.graph.counts()[1]))
    return present - notes - {"CONTAINS"}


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


def _units(context: QueryContext, nodes: list[Node]) -> dict[str, str]:
    """For each node, the type or module that declares it; a type stands for itself."""
    owners = context.owners([node.id for node in nodes if node.kind not in ("NamedType", "Namespace")])
    return {node.id: owners.get(node.id, node).id for node in nodes}


def _links(edges: Iterable[tuple[str, str, str, str]], stand_in: Mapping[str, str]) -> list[Link]:
    """The edges between different stand-ins, counted, the heaviest first."""
    counts = Counter(
        (stand_in.get(source), stand_in.get(target), type_, trust) for source, target, type_, trust in edges
    )
    links = [
        Link(source, target, type_, trust, count=count)
        for (source, target, type_, trust), count in counts.items()
        if source and target and source != target
    ]
    links.sort(key=lambda link: (-(link.count or 0), link.source, link.target, link.type, link.trust))
    return links[:_MOST_LINKS]
