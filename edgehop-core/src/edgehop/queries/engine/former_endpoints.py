"""Reads the endpoints of a graph that release 0.1 stored or exported, which has them as no typed data.

It tied a lambda's route to its lines by an unbound row, and named a request's route only in its edge's `rule`.
"""

from collections.abc import Sequence

from edgehop.details import RouteRequest
from edgehop.model import Edge, Node
from edgehop.queries.engine.traversal import Ranges, overlap
from edgehop.store import Graph


def lambdas_of(graph: Graph, node: Node) -> dict[str, Ranges]:
    return {row.name: _spans(row.lines) for row in graph.unbound(sources=[node.id], type="SERVES")}


def _spans(lines: Sequence[int]) -> Ranges:
    """The first and last lines of each lambda come in pairs, but a lambda of one line leaves only one."""
    if len(lines) % 2:
        return [(lines[0], lines[-1])]
    return list(zip(lines[::2], lines[1::2], strict=True))


def request_for(edge: Edge, node: Node, route: str, lines: Ranges) -> RouteRequest | None:
    """One edge stands for a caller's requests to all of a method's lambdas, and its rule names only the first."""
    named = [known for known in node.routes if (edge.rule or "").endswith(f" {known}")]
    if lines and edge.target_lines:
        if not overlap(lines, edge.target_lines):
            return None
    elif named and route not in named:
        return None
    is_for_another = len(edge.target_lines) > 1 and route not in named
    return RouteRequest(route, edge.trust, None if is_for_another else edge.rule, edge.lines)
