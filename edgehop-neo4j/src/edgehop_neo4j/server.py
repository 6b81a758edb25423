"""The connection: its settings, its transactions, and its errors in one line each."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

import neo4j
from edgehop import StoreError

T = TypeVar("T")

_CONNECT_SECONDS = 4.0
_RETRY_SECONDS = 5.0
_READ_TRIES = 5

# Without a handler, the driver's warnings about each retry would go to the terminal.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Server:
    """Everything but raw queries goes to a cluster's leader: a change worked out from a lagging copy would be wrong."""

    def __init__(self) -> None:
        uri = os.environ.get("NEO4J_URI", "").strip()
        if not uri:
            raise StoreError("NEO4J_URI is not set. Set it to the server's address, such as bolt://localhost:7687.")
        if "@" in uri:
            raise StoreError("NEO4J_URI must not hold credentials. Put them in NEO4J_USERNAME and NEO4J_PASSWORD.")
        self._uri = uri
        # Neo4j's own tools use the longer name. The shorter one wins, so that a setup which has both keeps its user.
        self._user_variable = "NEO4J_USER" if os.environ.get("NEO4J_USER") else "NEO4J_USERNAME"
        self._user = os.environ.get(self._user_variable) or "neo4j"
        self._database = os.environ.get("NEO4J_DATABASE") or "neo4j"
        self.location = f"{uri} (database {self._database})"
        password = os.environ.get("NEO4J_PASSWORD")
        try:
            if not uri.lower().startswith(("bolt", "neo4j")):  # such as the browser's address
                raise ValueError(uri)
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(self._user, password) if password else None,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_CONNECT_SECONDS,
                max_transaction_retry_time=_RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (DriverError, ValueError) as error:
            raise StoreError(
                f"NEO4J_URI is '{uri}', which is no server address. Write bolt://HOST:PORT or neo4j://HOST:PORT."
            ) from error

    def run(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One statement that is safe to repeat, in one round trip."""
        with self.explaining_errors(), self.session() as session:
            for _ in range(_READ_TRIES - 1):
                try:
                    return list(session.run(query, parameters))
                except (Neo4jError, ServiceUnavailable, SessionExpired) as error:
                    if not _is_passing(error):
                        raise
            return list(session.run(query, parameters))

    def write(self, work: Callable[..., T], *args: object) -> T:
        """`work(transaction, *args)`, in a managed transaction."""
        with self.explaining_errors(), self.session() as session:
            return session.execute_write(work, *args)

    def session(self, access: Literal["READ", "WRITE"] = "WRITE", fetch_size: int = -1) -> neo4j.Session:
        return self._driver.session(database=self._database, default_access_mode=access, fetch_size=fetch_size)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise StoreError(
                f"Neo4j at {self._uri} refused the user '{self._user}'. Check {self._user_variable} and NEO4J_PASSWORD."
            ) from error
        except Neo4jError as error:
            raise StoreError(self._explain(error)) from error
        except UnicodeEncodeError as error:
            raise StoreError(f"The store cannot take {error.object[:200]!a}: it is not valid Unicode.") from error
        except (DriverError, OSError) as error:
            raise StoreError(f"Cannot reach Neo4j at {self._uri}. Start the server, or check NEO4J_URI.") from error

    def _explain(self, error: Neo4jError) -> str:
        code = error.code or ""
        if code.endswith("DatabaseNotFound"):
            return f"Neo4j at {self._uri} has no database '{self._database}'. Create it, or check NEO4J_DATABASE."
        if "OutOfMemory" in code:
            return f"Neo4j at {self._uri} has too little memory for this change. Raise server.memory.heap.max_size."
        return f"Neo4j at {self._uri} failed: {first_line(error)}"


def _is_passing(error: Exception) -> bool:
    """A row was deleted as the query passed over it, or a pooled connection did not outlive a restart."""
    if isinstance(error, Neo4jError):
        return (error.code or "").endswith(("EntityNotFound", "Outdated"))
    return "defunct" in str(error)


def first_line(error: Neo4jError) -> str:
    return (error.message or error.code or "").partition("\n")[0][:400]
