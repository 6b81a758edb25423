"""The size and the hubs of a graph."""

from typing import Annotated, Final

from edgehop.queries.answers import Answer, Data, Hit
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading

_CANDIDATES: Final = 500  # for hubs, of which the generated and vendored are dropped


class KindCount(Data):
    kind: str
    count: int


class TypeCount(Data):
    type: str
    count: int


class Hub(Data):
    symbol: Hit
    degree: int


class Stats(Answer):
    total_nodes: int
    total_edges: int
    nodes_by_kind: list[KindCount]
    edges_by_type: list[TypeCount]
    god_nodes: list[Hub]


def graph_stats(
    reading: Reading, top_n: Annotated[int, About("How many hubs", between=(1, 50), clamp=True)] = 10
) -> Stats:
    """Counts of nodes and edges, and the symbols with the most edges (CONTAINS aside)."""
    reading.note_skipped_files()
    kinds, types = reading.cached("counts", reading.graph.counts)
    degrees = reading.cached("hubs", lambda: reading.graph.hubs(_CANDIDATES))
    nodes = reading.nodes(id_ for id_, _ in degrees)
    degrees = [(id_, degree) for id_, degree in degrees if not reading.origins.of(nodes[id_].source_doc)][:top_n]
    return Stats(
        sum(kinds.values()),
        sum(types.values()),
        [KindCount(*pair) for pair in commonest(kinds)],
        [TypeCount(*pair) for pair in commonest(types)],
        [Hub(reading.hit(nodes[id_]), degree) for id_, degree in degrees],
    )


def commonest(counts: dict[str, int]) -> list[tuple[str, int]]:
    """The pairs by falling count, and then by name."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
