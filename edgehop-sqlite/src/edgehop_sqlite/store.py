"""The store contract, over one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from msgspec import json

from edgehop import Branch, ChangeSet, Graph, Store, StoreAddress, StoreError
from edgehop_sqlite import raw, writer
from edgehop_sqlite.database import Database
from edgehop_sqlite.graph import SqliteGraph


class SqliteStore(Store):
    query_language = "sql"
    schema = raw.SCHEMA

    def __init__(self, address: StoreAddress) -> None:
        chosen = os.environ.get("EDGEHOP_SQLITE_PATH")
        path = Path(chosen).expanduser() if chosen else address.stem.with_name(address.stem.name + ".db")
        self._database = Database(path, chosen_by_user=bool(chosen))
        self.location = str(self._database.path)
        self._last_record: tuple[object, Branch | None] = None, None  # with the file's stamp and the name asked for

    def branches(self) -> list[Branch]:
        with self._database.reading() as connection:
            records = connection.execute("SELECT record FROM branch ORDER BY name") if connection else ()
            return [json.decode(record, type=Branch) for (record,) in records]

    @contextmanager
    def read(self, branch: str) -> Iterator[Graph | None]:
        # Closed without being shown the caller's exceptions, which are not the store's to explain.
        stack = ExitStack()
        try:
            connection = stack.enter_context(self._database.reading())
            with self._database.explaining_errors():
                found = connection and _find(connection, branch)
            yield SqliteGraph(self._database, connection, *found) if connection and found else None
        finally:
            stack.close()

    def record_of(self, branch: str) -> Branch | None:
        stamp = self._database.stamp()  # first, so that a write during the reading shows next time
        key, record = self._last_record
        if stamp is None or key != (stamp, branch):
            record = super().record_of(branch)
            self._last_record = (stamp, branch), record
        return record

    def apply(self, branch: Branch, changes: ChangeSet) -> None:
        with self._database.writing() as connection:
            writer.apply(connection, branch, changes)

    def apply_to_copy(self, original: str, branch: Branch, changes: ChangeSet) -> None:
        with self._database.writing() as connection:
            writer.copy(connection, original, branch)
            writer.apply(connection, branch, changes)

    def drop(self, branch: str) -> None:
        if any(known.name == branch for known in self.branches()):
            with self._database.writing() as connection:
                writer.drop(connection, branch)

    def raw(self, branch: str, query: str, max_rows: int, seconds: float) -> tuple[list[str], list[list[Any]], bool]:
        with self._database.reading() as connection:
            found = connection and _find(connection, branch)
            if not (connection and found):
                raise StoreError(f"There is no graph of the branch '{branch}'. Run `edgehop index`.")
            return raw.run(connection, found[0], query, max_rows, seconds)

    def close(self) -> None:
        """No connection outlives its use."""

    def reclaim_space(self) -> None:
        self._database.vacuum()

    def discard_if_damaged(self) -> bool:
        return self._database.set_aside_if_damaged()


def _find(connection: sqlite3.Connection, name: str) -> tuple[int, Branch] | None:
    row = connection.execute("SELECT key, record FROM branch WHERE name = ?", (name,)).fetchone()
    return (row[0], json.decode(row[1], type=Branch)) if row else None
