"""The architecture at a glance: communities, hubs, bridges, surprising links and flows."""

import heapq
from collections import Counter, defaultdict
from typing import Annotated, Final

from msgspec import Struct

from edgehop.derived.clustering import FOREIGN
from edgehop.model import Edge
from edgehop.queries.answers import Answer, Data, Hit, Page, Site
from edgehop.queries.arguments import About, Cursor, Limit
from edgehop.queries.engine.communities import Community, Partition
from edgehop.queries.engine.reading import Reading, site_of
from edgehop.queries.flows import Flow, flows
from edgehop.queries.stats import Hub, commonest
from edgehop.queries.system import system

_MAX_LISTED: Final = 100  # of the hubs, of the bridges and of the surprises
_MAX_KEY_SYMBOLS: Final = 10
_LARGE_COMMUNITY: Final = 5  # files; a rare link to a smaller one is no surprise
_RARE_LINKS: Final = 3


class CommunitySummary(Data):
    id: str
    label: str
    files: int
    symbols: int


class Bridge(Data):
    symbol: Hit
    communities: int  # other than its own, that it has edges with


class Surprise(Data):
    """One of the very few edges between two large communities."""

    source: Hit
    target: Hit
    edge_type: str
    site: Site
    communities: tuple[str, str]


class Application(Data):
    name: str
    kind: str
    sends: dict[str, list[str]] = {}  # the receivers, by "HTTP", "RPC", "message" or "data"
    unfollowed: int = 0  # the places from which it sends to a receiver that is not known


class Overview(Answer):
    total_nodes: int
    total_edges: int
    languages: dict[str, int]  # files of each
    total_communities: int
    communities: list[CommunitySummary]
    hubs: list[Hub]
    bridges: list[Bridge]
    surprises: list[Surprise]
    total_flows: int
    flows: list[Flow]
    applications: list[Application] = []  # where there are several


class Communities(Page):
    paged = "communities"

    communities: list[CommunitySummary]


class CommunityLink(Data):
    id: str
    label: str
    edges: int


class CommunityDetail(Page):
    paged = "files"

    community: CommunitySummary
    key_symbols: list[Hub]
    depends_on: list[CommunityLink]
    used_by: list[CommunityLink]
    files: list[str]


class _Survey(Struct):
    """What one pass over the edges finds, aside from modules, tests, and generated and vendored code."""

    degrees: Counter[str]
    bridges: list[tuple[str, int]]
    surprises: list[Edge]


def overview(
    reading: Reading, limit: Annotated[int, About("Of each list", between=(1, _MAX_LISTED), clamp=True)] = 10
) -> Overview:
    """A map of the code: its communities, hubs, bridges, surprising links, and main execution flows."""
    reading.note_skipped_files()
    kinds, types = reading.cached("counts", reading.graph.counts)
    found, survey, node = reading.communities(), _survey(reading), reading.snapshot.node
    files = {each.source_doc: each.language for each in reading.snapshot.all_nodes() if each.source_doc}
    main_flows = flows(reading, limit)
    own = [each for each in found.communities if each.id != FOREIGN]
    return Overview(
        sum(kinds.values()),
        sum(types.values()),
        dict(commonest(Counter(language for language in files.values() if language))),
        len(own),
        [_summary(each) for each in own[: 2 * limit]],
        [Hub(reading.hit(node(id_)), degree) for id_, degree in _highest(survey.degrees, limit)],
        [Bridge(reading.hit(node(id_)), count) for id_, count in survey.bridges[:limit]],
        [_surprise(reading, found, edge) for edge in survey.surprises[:limit]],
        main_flows.total,
        main_flows.flows,
        _applications(reading),
    )


def _applications(reading: Reading) -> list[Application]:
    found = system(reading)
    if not found.is_distributed:
        return []
    components = {each.id: each for each in found.components}
    described = {each.id: Application(each.name, each.kind, {}, len(each.unfollowed)) for each in found.applications}
    for line in found.traffic:
        if line.trust != "ambiguous":
            receiver, edge_type = components[line.target], reading.repo.plugins.declared_edge_types[line.type]
            means = "data" if receiver.kind == "database" else edge_type.topic or edge_type.name
            described[line.source].sends.setdefault(means, []).append(receiver.name)
    return list(described.values())


def communities(reading: Reading, limit: Limit = None, cursor: Cursor = None) -> Communities:
    """The groups of files that lean on each other more than on the rest, largest first."""
    shown, paging = reading.page(reading.communities().communities, limit, cursor)
    return Communities([_summary(each) for each in shown], **paging)


def community(
    reading: Reading,
    community: Annotated[str, About("Its id, or a part of its label")],
    limit: Limit = 50,
    cursor: Cursor = None,
) -> CommunityDetail:
    """One community: its key symbols, its links to the others, and its files."""
    found = reading.communities()
    chosen = found.named(community)
    labels = {each.id: each.label for each in found.communities}
    degrees = _survey(reading).degrees
    hubs = _highest({id_: degrees[id_] for id_ in chosen.members if degrees[id_]}, _MAX_KEY_SYMBOLS)

    def linked(own_end: int) -> list[CommunityLink]:
        counts = {pair[1 - own_end]: count for pair, count in found.links.items() if pair[own_end] == chosen.id}
        return [CommunityLink(id_, labels[id_], count) for id_, count in commonest(counts)]

    files, paging = reading.page(chosen.files, limit, cursor)
    key_symbols = [Hub(reading.hit(reading.snapshot.node(id_)), degree) for id_, degree in hubs]
    return CommunityDetail(_summary(chosen), key_symbols, linked(0), linked(1), files, **paging)


def _summary(community: Community) -> CommunitySummary:
    return CommunitySummary(community.id, community.label, len(community.files), len(community.members))


def _surprise(reading: Reading, found: Partition, edge: Edge) -> Surprise:
    source, target = (reading.hit(reading.snapshot.node(id_)) for id_ in (edge.source, edge.target))
    return Surprise(source, target, edge.type, site_of(edge), (found.of[edge.source], found.of[edge.target]))


def _highest(counts: dict[str, int], limit: int) -> list[tuple[str, int]]:
    return heapq.nsmallest(limit, counts.items(), key=lambda pair: (-pair[1], pair[0]))


def _survey(reading: Reading) -> _Survey:
    foreign_files = reading.foreign_files()

    def make() -> _Survey:
        found = reading.communities()
        nodes = reading.snapshot.all_nodes()
        left_out = {node.source_doc for node in nodes if node.is_test} | foreign_files
        counted = (node for node in nodes if node.kind != "Namespace" and node.source_doc not in left_out)
        of = {node.id: found.of[node.id] for node in counted}
        degrees: Counter[str] = Counter()
        foreign: dict[str, set[str]] = defaultdict(set)
        crossing = []
        ignored = reading.roles.notes | {"CONTAINS"}
        linked = {node.id for node in nodes if node.shared_by}
        for edge in reading.graph.all_edges():
            if edge.type not in ignored and edge.trust != "ambiguous" and edge.source in of and edge.target in of:
                degrees[edge.source] += 1
                degrees[edge.target] += 1
                if of[edge.source] != of[edge.target] and linked.isdisjoint((edge.source, edge.target)):
                    foreign[edge.source].add(of[edge.target])
                    foreign[edge.target].add(of[edge.source])
                    crossing.append(edge)
        calls = [edge for edge in crossing if edge.type in reading.roles.calls]
        bridges = _highest({id_: len(others) for id_, others in foreign.items()}, _MAX_LISTED)
        return _Survey(degrees, bridges, _surprises(found, calls, foreign))

    return reading.cached(("survey", foreign_files), make)


def _surprises(found: Partition, calls: list[Edge], foreign: dict[str, set[str]]) -> list[Edge]:
    """Calls that join large communities which are otherwise all but strangers, at a symbol that no other calls on."""
    sizes = {each.id: len(each.files) for each in found.communities}
    rare = []
    for edge in calls:
        source, target = found.of[edge.source], found.of[edge.target]
        links = found.links.get((source, target), 0) + found.links.get((target, source), 0)
        size = min(sizes[source], sizes[target])
        if links <= _RARE_LINKS and size >= _LARGE_COMMUNITY:
            rare.append(((links, len(foreign[edge.target]), -size, edge.source, edge.target, edge.type), edge))
    one_a_pair: dict[frozenset[str], Edge] = {}
    for _, edge in sorted(rare, key=lambda ranked: ranked[0]):
        one_a_pair.setdefault(frozenset((found.of[edge.source], found.of[edge.target])), edge)
    return list(one_a_pair.values())[:_MAX_LISTED]
