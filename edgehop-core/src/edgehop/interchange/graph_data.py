"""A graph, or a part of one, held in memory in a fixed order."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec import Struct

from edgehop.model import Edge, Node
from edgehop.store import Graph


class GraphData(Struct, frozen=True):
    """Nodes by id, and the edges among them by source, target and type."""

    nodes: list[Node]
    edges: list[Edge]
    extra: dict[str, Any] | None = None  # an imported file's unknown top-level fields

    @classmethod
    def of(cls, nodes: Iterable[Node], edges: Iterable[Edge], extra: dict[str, Any] | None = None) -> Self:
        return cls(
            sorted(nodes, key=lambda node: node.id),
            sorted(edges, key=lambda edge: (edge.source, edge.target, edge.type)),
            extra,
        )

    @classmethod
    def whole(cls, graph: Graph) -> Self:
        return cls.of(graph.all_nodes(), graph.all_edges(), graph.branch.extra)
