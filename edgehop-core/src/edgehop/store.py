"""The contract of a store: a few primitives. Traversals and ranking are written once, in the queries."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from edgehop.errors import StoreError
from edgehop.model import Branch, Edge, Node, Unbound


class StoreAddress(Struct, frozen=True):
    """Which repository a store is opened for."""

    repo: str  # identifies the checkout (name, machine and path) in a shared server
    stem: Path  # where a file-based store belongs, less its suffix; the folder may not exist yet


class ChangeSet(Struct):
    """One atomic change to one branch. Deletes apply first; deleting a node deletes all that touches it.

    A written row replaces its namesake whole. Both ends of a written edge exist once the nodes are written.
    """

    nodes: list[Node] = []
    edges: list[Edge] = []
    unbound: list[Unbound] = []
    deleted_nodes: list[str] = []
    deleted_edges: list[tuple[str, str, str]] = []  # type, source, target
    deleted_unbound: list[tuple[str, str, str]] = []  # type, source, name


class Graph(ABC):
    """One branch as it stood at one moment. Results come in any order unless stated."""

    branch: Branch

    @abstractmethod
    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        """The nodes that exist, by id."""

    @abstractmethod
    def search(self, text: str, kind: str | None, limit: int, offset: int = 0) -> tuple[list[Node], int]:
        """A page, and the total, of the nodes whose lower-cased name holds the lower-cased text literally.

        Those whose simple name is the text (case aside) come first; then by name and id, ordinally.
        """

    @abstractmethod
    def named(self, *simple_names: str) -> list[Node]:
        """The nodes with any of these simple names, case aside."""

    @abstractmethod
    def declared_in(self, source_docs: Collection[str]) -> list[Node]:
        """The nodes of these files."""

    @abstractmethod
    def edges(
        self, ids: Collection[str], direction: Literal["out", "in"], types: Collection[str] | None = None
    ) -> list[Edge]:
        """The edges that leave, or enter, any of these nodes."""

    @abstractmethod
    def unbound(
        self, *, names: Collection[str] | None = None, sources: Collection[str] | None = None, type: str | None = None
    ) -> list[Unbound]:
        """The unbound rows that pass every filter given."""

    @abstractmethod
    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        """Nodes by kind, and edges by type."""

    @abstractmethod
    def hubs(self, limit: int) -> list[tuple[str, int]]:
        """Ids with their degree, highest first and then by id. CONTAINS and ambiguous edges do not count."""

    @abstractmethod
    def all_nodes(self) -> Iterator[Node]:
        """Every node."""

    @abstractmethod
    def all_edges(self, types: Collection[str] | None = None) -> Iterator[Edge]:
        """Every edge."""


class Store(ABC):
    """The graphs of one repository. Safe to share between threads; raises only `StoreError`.

    Opening or reading one creates nothing.
    """

    query_language: str  # of `raw`, such as "sql"
    schema: str  # explains the layout to someone who writes a raw query
    location: str  # for people; never holds a password

    @abstractmethod
    def branches(self) -> list[Branch]:
        """Every branch, by name."""

    @abstractmethod
    def read(self, branch: str) -> AbstractContextManager[Graph | None]:
        """The branch's graph, or None if there is none. It never waits for a writer or shows half a change."""

    @abstractmethod
    def apply(self, branch: Branch, changes: ChangeSet) -> None:
        """Write the branch's record and the changes: all, or nothing."""

    @abstractmethod
    def drop(self, branch: str) -> None:
        """Delete a branch whole."""

    @abstractmethod
    def raw(self, branch: str, query: str, max_rows: int, seconds: float) -> tuple[list[str], list[list[Any]], bool]:
        """Run a query that the store itself keeps read-only: its columns, rows, and whether they were cut."""

    @abstractmethod
    def close(self) -> None:
        """Release connections."""

    def record_of(self, branch: str) -> Branch | None:
        """What `read` would give as its graph's `branch`. Override it if that can be known more cheaply."""
        with self.read(branch) as graph:
            return graph.branch if graph else None

    def apply_to_copy(self, original: str, branch: Branch, changes: ChangeSet) -> None:
        """Make a new branch of another's rows, with the changes: all, or nothing. Override it to copy in place."""
        with self.read(original) as graph:
            if graph is None:
                raise StoreError(f"There is no graph of the branch '{original}'. Run `edgehop index`.")
            nodes = {node.id: node for node in graph.all_nodes()}
            edges = {(edge.type, edge.source, edge.target): edge for edge in graph.all_edges()}
            unbound = {(row.type, row.source, row.name): row for row in graph.unbound()}
        for deleted in changes.deleted_nodes:
            nodes.pop(deleted, None)
        for key in changes.deleted_edges:
            edges.pop(key, None)
        for key in changes.deleted_unbound:
            unbound.pop(key, None)
        edges = {key: edge for key, edge in edges.items() if edge.source in nodes and edge.target in nodes}
        unbound = {key: row for key, row in unbound.items() if row.source in nodes}
        nodes |= {node.id: node for node in changes.nodes}
        edges |= {(edge.type, edge.source, edge.target): edge for edge in changes.edges}
        unbound |= {(row.type, row.source, row.name): row for row in changes.unbound}
        self.apply(branch, ChangeSet([*nodes.values()], [*edges.values()], [*unbound.values()]))

    def repositories(self) -> list[str]:
        """The `StoreAddress.repo` of every repository in the same server; none for a store that is not shared."""
        return []

    def reclaim_space(self) -> None:  # noqa: B027 (optional)
        """Give back the space of dropped branches. Called after `prune`, and after `index` has dropped some."""

    def discard_if_damaged(self) -> bool:
        """Set a damaged store aside so that it can be rebuilt, and say whether it was. Called by `index --full`."""
        return False
