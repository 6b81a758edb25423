"""Many values in few statements."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

_MAX_VALUES = 900  # older builds of SQLite take 999 parameters


def select_among(
    connection: sqlite3.Connection, query: str, parameters: Sequence[object], values: Iterable[Any]
) -> Iterator[Any]:
    """The rows of a query whose last parameter, `{}`, is a list of any length."""
    distinct = sorted(set(values))  # so each batch reads one stretch of an index, which takes half the time
    for start in range(0, len(distinct), _MAX_VALUES):
        batch = distinct[start : start + _MAX_VALUES]
        yield from connection.execute(query.format(marks(len(batch))), [*parameters, *batch])


def replace_rows(connection: sqlite3.Connection, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    """Insert or replace, many rows to a statement: that takes half the time of `executemany`."""
    width = columns.count(",") + 1
    values = chain.from_iterable(rows)
    while batch := tuple(islice(values, _MAX_VALUES // width * width)):
        connection.execute(_replace_statement(table, columns, width, len(batch) // width), batch)


@lru_cache
def _replace_statement(table: str, columns: str, width: int, rows: int) -> str:
    return f"REPLACE INTO {table} ({columns}) VALUES " + ",".join([f"({marks(width)})"] * rows)


def marks(count: int) -> str:
    return ",".join("?" * count)
