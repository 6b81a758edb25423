"""Circles of dependencies among projects, namespaces and modules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Annotated, Final

from edgehop.model import Edge, Node
from edgehop.queries.answers import Answer, Data, Hit, Site
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading, site_of
from edgehop.spelling import tier_of

LEVELS: Final = ("project", "namespace", "module")

_Links = Mapping[str, Mapping[str, list[Edge]]]  # from each part to each other, the edges between their symbols


class CycleStep(Data):
    """One part's dependency on the next, with the first of the edges that make it."""

    source: str
    target: str
    edges: int
    edge_type: str
    user: Hit
    used: Hit
    site: Site


class Cycle(Data):
    """A tangle of parts that all depend on each other, and its circle that takes the fewest edges to break."""

    level: str
    parts: list[str]
    steps: list[CycleStep]


class Cycles(Answer):
    cycles: list[Cycle]
    total: int


def cycles(
    reading: Reading,
    level: Annotated[str | None, About(choices=LEVELS)] = None,
    limit: Annotated[int, About(between=(1, 10_000), clamp=True)] = 5,
) -> Cycles:
    """Circular dependencies among projects, namespaces and modules, with the edges that close each."""
    nodes = {node.id: node for node in reading.snapshot.all_nodes()}
    followed = (reading.roles.dependencies | {"IMPORTS"}) - reading.roles.crossing - reading.roles.both_ways
    edges = [edge for edge in reading.graph.all_edges(followed | {"CONTAINS"}) if edge.trust != "ambiguous"]
    owners = {edge.target: edge.source for edge in edges if edge.type == "CONTAINS"}
    # What a framework or a shape of the code joins at run time makes no build depend on another.
    edges = [edge for edge in edges if edge.type != "CONTAINS" and edge.rule in (None, "implicit", "package-shape")]
    found: list[tuple[str, list[str], _Links]] = []
    for each in [level] if level else LEVELS:
        links = _links(edges, {id_: _part(node, each, nodes, owners) for id_, node in nodes.items()}, each)
        found += [(each, parts, links) for parts in sorted(_tangles(links), key=lambda parts: (-len(parts), parts))]
    shown = [
        Cycle(each, parts, [_step(reading, links, *pair) for pair in pairwise(_weakest_circle(links, parts))])
        for each, parts, links in found[:limit]
    ]
    return Cycles(shown, len(found))


def _part(node: Node, level: str, nodes: Mapping[str, Node], owners: Mapping[str, str]) -> str | None:
    """A linked file belongs to each project that compiles it, and so to none here."""
    if level == "project":
        return None if node.shared_by else node.assembly
    while node.kind != "Namespace" and node.id in owners:
        node = nodes[owners[node.id]]
    if node.kind != "Namespace":
        return None
    if level == "module":
        return node.source_doc if tier_of(node.id) else None
    if not tier_of(node.id):
        return node.id.removeprefix("Namespace:")
    return (node.source_doc or "").rpartition("/")[0] + "/"  # where a file is a module, its folder is its package


def _links(edges: list[Edge], parts: Mapping[str, str | None], level: str) -> _Links:
    links: dict[str, dict[str, list[Edge]]] = defaultdict(lambda: defaultdict(list))
    for edge in edges:
        source, target = parts[edge.source], parts[edge.target]
        if source and target and source != target and (level != "module" or edge.type == "IMPORTS"):
            links[source][target].append(edge)
    return links


def _tangles(links: _Links) -> Iterator[list[str]]:
    """The strongly connected components of more than one part, by Kosaraju's two passes."""
    finished: list[str] = []
    seen: set[str] = set()
    for root in links:
        stack = [] if root in seen else [(root, iter(links[root]))]
        seen.add(root)
        while stack:
            following = next((each for each in stack[-1][1] if each not in seen), None)
            if following is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(following)
                stack.append((following, iter(links.get(following, ()))))
    backwards = defaultdict(list)
    for source, targets in links.items():
        for target in targets:
            backwards[target].append(source)
    for root in reversed(finished):
        tangle = [root] if root in seen else []
        seen.discard(root)
        for part in tangle:
            tangle += (fresh := [each for each in backwards[part] if each in seen])
            seen.difference_update(fresh)
        if len(tangle) > 1:
            yield sorted(tangle)


def _weakest_circle(links: _Links, parts: list[str]) -> list[str]:
    """The link with the fewest edges, and the shortest way back. Its first part is also its last."""
    inside = set(parts)
    _, source, target = min((len(edges), a, b) for a in parts for b, edges in links[a].items() if b in inside)
    ways = {target: [source, target]}
    queue = [target]
    for part in queue:
        for other in sorted(inside.intersection(links[part]) - ways.keys()):
            ways[other] = [*ways[part], other]
            queue.append(other)
    return ways[source]


def _step(reading: Reading, links: _Links, source: str, target: str) -> CycleStep:
    edges = links[source][target]
    edge = min(edges, key=lambda each: (not each.lines, each.source_doc or "", each.lines, each.target, each.type))
    user, used = (reading.hit(reading.snapshot.node(id_)) for id_ in (edge.source, edge.target))
    return CycleStep(source, target, len(edges), edge.type, user, used, site_of(edge))
