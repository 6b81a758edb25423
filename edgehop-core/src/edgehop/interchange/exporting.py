"""Writes a graph, or a part of it, in the format asked for."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from msgspec import Struct

from edgehop.errors import EdgeHopError
from edgehop.interchange import selection
from edgehop.interchange.diagrams import dot, mermaid
from edgehop.interchange.graph_data import GraphData
from edgehop.interchange.graphml import graphml
from edgehop.interchange.node_link import node_link
from edgehop.queries import Queries
from edgehop.queries.engine.reading import Reading
from edgehop.queries.paths import get_path
from edgehop.queries.subgraph import path_edges

_DATA: Final[dict[str, Callable[[GraphData], Iterator[str]]]] = {"node-link": node_link, "graphml": graphml}
_DIAGRAMS: Final = {"mermaid": mermaid, "dot": dot}
_LONGEST_PATH: Final = 15

FORMATS: Final = (*_DATA, *_DIAGRAMS, "markdown")
DIAGRAM_SYMBOLS: Final = 100


class Export(Struct, frozen=True):
    """All is read by now, so the pieces may be taken at leisure."""

    pieces: Iterator[str]
    remark: str | None  # if it was cut
    stale: str | None


def export_graph(
    queries: Queries,
    format: str,
    *,
    symbol: str | None = None,
    to: str | None = None,
    depth: int = 1,
    limit: int | None = None,
) -> Export:
    """The whole graph as text, or `symbol`'s surroundings, or its path `to` another."""
    with queries.reading() as reading:
        return Export(*_export(reading, format, symbol, to, depth, limit), reading.view.stale)


def _export(
    reading: Reading, format: str, symbol: str | None, to: str | None, depth: int, limit: int | None
) -> tuple[Iterator[str], str | None]:
    if format not in FORMATS:
        raise EdgeHopError(f"'{format}' is no format; use one of: {', '.join(FORMATS)}")
    if to and not symbol:
        raise EdgeHopError("a path needs its start too; give it with --symbol")
    if format == "markdown":
        if symbol:
            raise EdgeHopError("the Markdown report covers the whole graph; leave out --symbol")
        from edgehop.interchange.report import report

        return iter([report(reading)]), None
    write = partial(_DIAGRAMS[format], crossing=reading.roles.crossing) if format in _DIAGRAMS else _DATA[format]
    limit = limit or (DIAGRAM_SYMBOLS if format in _DIAGRAMS else None)
    if symbol and to:
        return write(_path(reading, symbol, to)), None
    total = sum(reading.graph.counts()[0].values())
    if symbol:
        graph, total = selection.neighbourhood(reading, reading.require(symbol), depth, limit or total)
        is_cut = len(graph.nodes) < total
        return write(graph), f"Showing {len(graph.nodes)} of {total} symbols; --limit shows more." if is_cut else None
    if limit and total > limit:
        raise EdgeHopError(f"the graph has {total} symbols, over the limit of {limit}; give --symbol, or raise --limit")
    return write(GraphData.whole(reading.graph)), None


def _path(reading: Reading, start: str, end: str) -> GraphData:
    source, target = reading.require(start), reading.require(end)
    path = get_path(reading, source.id, target.id, max_length=_LONGEST_PATH)
    if not path.found:
        raise EdgeHopError(f"no path of at most {_LONGEST_PATH} edges leads from '{start}' to '{end}'")
    edges = path_edges(reading, path)
    return GraphData.of(reading.nodes([source.id, *(edge.target for edge in edges)]).values(), edges)
