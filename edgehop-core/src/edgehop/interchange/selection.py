"""The part of a graph that is exported around a symbol."""

from edgehop.interchange.graph_data import GraphData
from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import walk
from edgehop.queries.subgraph import drawn_edges


def neighbourhood(reading: Reading, centre: Node, depth: int, limit: int) -> tuple[GraphData, int]:
    """What leads to the symbol and what it leads to, nearest first; and how many symbols that is without a limit."""
    inwards, outwards = walk(reading, [centre.id], "in", None, depth), walk(reading, [centre.id], "out", None, depth)
    edges = drawn_edges({"in": inwards.arrivals, "out": outwards.arrivals})
    ids = list(dict.fromkeys([centre.id, *(end for edge in edges for end in (edge.source, edge.target))]))
    nodes = reading.nodes(ids[:limit])
    return GraphData.of(nodes.values(), (e for e in edges if e.source in nodes and e.target in nodes)), len(ids)
