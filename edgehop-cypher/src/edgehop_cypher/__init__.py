"""Cypher over any store's graph, on an embedded engine."""

from pathlib import Path
from typing import Any

from edgehop import Graph, hookimpl

EDGEHOP_API = 1


def _run(
    graph: Graph, folder: Path, query: str, max_rows: int, seconds: float
) -> tuple[list[str], list[list[Any]], bool]:
    from edgehop_cypher.running import run

    return run(graph, folder, query, max_rows, seconds)


@hookimpl
def edgehop_query_engines() -> dict[str, Any]:
    return {"cypher": _run}
