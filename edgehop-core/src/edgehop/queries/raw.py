"""Ad hoc queries in the store's own language. The store keeps them read-only."""

from typing import Annotated, Any, Final

from edgehop.errors import EdgeHopError
from edgehop.queries.answers import Answer
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading

_SECONDS: Final = 10.0

RowLimit = Annotated[int, About(between=(1, 10_000), clamp=True)]


class Rows(Answer):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


def sql(reading: Reading, query: str, limit: RowLimit = 100) -> Rows:
    """Run a read-only SQL query on the branch. The resource edgehop://schema, or 'edgehop schema', gives the tables."""
    return _run(reading, "sql", query, limit)


def cypher(reading: Reading, query: str, limit: RowLimit = 100) -> Rows:
    """Run a read-only Cypher query. The resource edgehop://schema, or 'edgehop schema', gives the labels."""
    return _run(reading, "cypher", query, limit)


def _run(reading: Reading, language: str, query: str, limit: int) -> Rows:
    store = reading.repo.store
    if store.query_language == language:
        columns, rows, cut = store.raw(reading.graph.branch.name, query, limit, _SECONDS)
    elif engine := reading.repo.plugins.query_engines.get(language):
        columns, rows, cut = engine(reading.graph, reading.repo.cache_folder / language, query, limit, _SECONDS)
    else:
        extra = ", or install the extra 'cypher'" if language == "cypher" else ""
        raise EdgeHopError(f"This store does not speak {language}; use '{store.query_language}'{extra}.")
    if cut:
        reading.note(f"There are more than {len(rows)} rows; raise the limit or narrow the query.")
    return Rows(columns, rows, cut)
