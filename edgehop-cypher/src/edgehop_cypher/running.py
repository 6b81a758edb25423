"""Runs a user's query. The database is opened read-only, and whatever could reach beyond it is refused."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any, Final

import ladybug

from edgehop import Graph, StoreError
from edgehop_cypher.copying import REPO, database_of

_MEMORY: Final = 512 << 20
_QUOTED_OR_COMMENT: Final = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\n\r]*|/\*.*?\*/""", re.DOTALL
)
_READS: Final = re.compile(r"\s*(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN)\b", re.IGNORECASE)
# The clauses that read files or run procedures, and a second statement. `n.load` is a property.
_BEYOND_THE_GRAPH: Final = re.compile(r"(?<![A-Za-z_])(?<![A-Za-z_]\.)(?:LOAD|CALL)(?![A-Za-z_])|;\s*\S", re.IGNORECASE)
_READ_ONLY: Final = "Only one query that reads the graph is allowed: no writes, files or procedures."


def run(
    graph: Graph, folder: Path, query: str, max_rows: int, seconds: float
) -> tuple[list[str], list[list[Any]], bool]:
    code = _QUOTED_OR_COMMENT.sub(" ", query)
    if not _READS.match(code) or _BEYOND_THE_GRAPH.search(code):
        raise StoreError(_READ_ONLY)
    scope = {name: value for name, value in (("repo", REPO), ("branch", graph.branch.name)) if f"${name}" in code}
    try:
        database = ladybug.Database(database_of(graph, folder), read_only=True, buffer_pool_size=_MEMORY)
        with closing(database), closing(ladybug.Connection(database)) as engine:
            engine.set_query_timeout(int(seconds * 1000))
            result = engine.execute(query, scope)
            assert not isinstance(result, list)
            with closing(result):
                rows = [[_plain(value) for value in row] for row in result.get_n(max_rows + 1)]
                return result.get_column_names(), rows[:max_rows], len(rows) > max_rows
    except OSError as error:
        raise StoreError(f"The copy of the graph in {folder} cannot be written ({error.strerror}).") from error
    except RuntimeError as error:
        reason = str(error).partition("\n")[0]
        if "Interrupted" in reason:
            raise StoreError(f"The query was stopped after {seconds:g} s. Narrow it.") from error
        raise StoreError(_READ_ONLY if "read-only" in reason else f"The query failed: {reason}") from error


def _plain(value: object) -> Any:
    """As the Neo4j store gives it."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [_plain(item) for item in value]
        case {"_NODES": nodes, "_RELS": relationships}:
            return {"nodes": _plain(nodes), "relationships": _plain(relationships)}
        case dict():
            own = {key: _plain(item) for key, item in value.items() if item is not None and not key.startswith("_")}
            return {"type": value["_LABEL"], **own} if "_SRC" in value else own
        case _:
            return str(value)
