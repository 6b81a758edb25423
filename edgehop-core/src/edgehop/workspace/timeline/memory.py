"""A graph held in memory, in pieces that the graphs of neighbouring commits share."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any, Final, Literal, TypeVar

from msgspec import Struct

from edgehop.errors import StoreError
from edgehop.extractor import Project
from edgehop.model import Branch, Edge, Node, Unbound
from edgehop.store import ChangeSet, Graph, Store

T = TypeVar("T")
Row = Node | Edge | Unbound

_PROJECTS: Final = "/"  # the path of their piece, which is no file's


class Piece(Struct, array_like=True):
    """The rows that one file gives, in a fixed order. It is never changed."""

    path: str
    nodes: list[Node] = []
    edges: list[Edge] = []
    unbound: list[Unbound] = []
    projects: dict[str, list[Project]] = {}  # by extractor


class MemoryGraph(Graph):
    """`pieces` are by file; "" holds the rows that have none."""

    def __init__(self, branch: Branch, pieces: Mapping[str, Piece]) -> None:
        self.branch, self.pieces = branch, pieces

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        return {id_: self._by_id[id_] for id_ in ids if id_ in self._by_id}

    def search(self, text: str, kind: str | None, limit: int, offset: int = 0) -> tuple[list[Node], int]:
        text = text.lower()
        found = [node for node in self.all_nodes() if text in node.name.lower() and kind in (None, node.kind)]
        found.sort(key=lambda node: (node.simple_name.lower() != text, node.name, node.id))
        return found[offset : offset + limit], len(found)

    def named(self, *simple_names: str) -> list[Node]:
        return [node for name in set(map(str.lower, simple_names)) for node in self._by_name.get(name, ())]

    def declared_in(self, source_docs: Collection[str]) -> list[Node]:
        return [node for path in set(source_docs) if path and path in self.pieces for node in self.pieces[path].nodes]

    def edges(
        self, ids: Collection[str], direction: Literal["out", "in"], types: Collection[str] | None = None
    ) -> list[Edge]:
        by_end = self._leaving if direction == "out" else self._entering
        return [edge for id_ in set(ids) for edge in by_end.get(id_, ()) if types is None or edge.type in types]

    def unbound(
        self, *, names: Collection[str] | None = None, sources: Collection[str] | None = None, type: str | None = None
    ) -> list[Unbound]:
        rows = [row for piece in self.pieces.values() for row in piece.unbound if type in (None, row.type)]
        if names is not None:
            names = set(names)
            rows = [row for row in rows if row.name in names]
        if sources is not None:
            sources = set(sources)
            rows = [row for row in rows if row.source in sources]
        return rows

    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        kinds = Counter(node.kind for node in self.all_nodes())
        return dict(kinds), dict(Counter(edge.type for edge in self.all_edges()))

    def hubs(self, limit: int) -> list[tuple[str, int]]:
        counted = (edge for edge in self.all_edges() if edge.type != "CONTAINS" and edge.trust != "ambiguous")
        degrees = Counter(end for edge in counted for end in (edge.source, edge.target))
        return sorted(degrees.items(), key=lambda hub: (-hub[1], hub[0]))[:limit]

    def all_nodes(self) -> Iterator[Node]:
        return (node for piece in self.pieces.values() for node in piece.nodes)

    def all_edges(self, types: Collection[str] | None = None) -> Iterator[Edge]:
        return (edge for piece in self.pieces.values() for edge in piece.edges if types is None or edge.type in types)

    def projects(self) -> dict[str, list[Project]]:
        """A branch has these in its cache, which a commit's graph is kept without."""
        return self.pieces[_PROJECTS].projects if _PROJECTS in self.pieces else {}

    def with_projects(self, projects: dict[str, list[Project]]) -> "MemoryGraph":
        return MemoryGraph(self.branch, {**self.pieces, _PROJECTS: Piece(_PROJECTS, projects=projects)})

    def with_changes(self, branch: Branch, changes: ChangeSet) -> "MemoryGraph":
        """The graph after them. Only the pieces that they touch are new objects."""
        gone = set(changes.deleted_nodes)
        edge_keys = {*changes.deleted_edges, *map(_edge_key, changes.edges)}
        unbound_keys = {*changes.deleted_unbound, *map(_unbound_key, changes.unbound)}
        sources = gone | {source for _, source, _ in (*edge_keys, *unbound_keys)}
        outdated: set[Row] = {
            *self.nodes([*gone, *(node.id for node in changes.nodes)]).values(),
            *(edge for edge in self.edges(sources, "out") if edge.source in gone or _edge_key(edge) in edge_keys),
            *(self.edges(gone, "in") if gone else ()),
            *(row for row in self.unbound(sources=sources) if row.source in gone or _unbound_key(row) in unbound_keys),
        }
        written: list[Row] = [*changes.nodes, *changes.edges, *changes.unbound]
        rows_of = _grouped(written, lambda row: row.source_doc or "")
        pieces = dict(self.pieces)
        for path in rows_of.keys() | {row.source_doc or "" for row in outdated}:
            old = pieces.pop(path, Piece(path))
            former: list[Row] = [*old.nodes, *old.edges, *old.unbound]
            if rows := [row for row in former if row not in outdated] + rows_of.get(path, []):
                pieces[path] = Piece(
                    path,
                    sorted((row for row in rows if isinstance(row, Node)), key=lambda node: node.id),
                    sorted((row for row in rows if isinstance(row, Edge)), key=_edge_key),
                    sorted((row for row in rows if isinstance(row, Unbound)), key=_unbound_key),
                )
        return MemoryGraph(branch, dict(sorted(pieces.items())))

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        return {node.id: node for node in self.all_nodes()}

    @cached_property
    def _by_name(self) -> dict[str, list[Node]]:
        return _grouped(self.all_nodes(), lambda node: node.simple_name.lower())

    @cached_property
    def _leaving(self) -> dict[str, list[Edge]]:
        return _grouped(self.all_edges(), lambda edge: edge.source)

    @cached_property
    def _entering(self) -> dict[str, list[Edge]]:
        return _grouped(self.all_edges(), lambda edge: edge.target)


class MemoryStore(Store):
    """Holds the one graph that updates carry from commit to commit."""

    query_language = schema = ""
    location = "memory"

    def __init__(self) -> None:
        self.graph: MemoryGraph | None = None

    def branches(self) -> list[Branch]:
        return [self.graph.branch] if self.graph else []

    def read(self, branch: str) -> AbstractContextManager[Graph | None]:
        return nullcontext(self.graph)

    def apply(self, branch: Branch, changes: ChangeSet) -> None:
        self.graph = (self.graph or MemoryGraph(branch, {})).with_changes(branch, changes)

    def drop(self, branch: str) -> None:
        self.graph = None

    def raw(self, branch: str, query: str, max_rows: int, seconds: float) -> tuple[list[str], list[list[Any]], bool]:
        raise StoreError("A graph in memory has no query language.")

    def close(self) -> None:
        """Nothing is open."""


def _edge_key(edge: Edge) -> tuple[str, str, str]:
    return edge.type, edge.source, edge.target


def _unbound_key(row: Unbound) -> tuple[str, str, str]:
    return row.type, row.source, row.name


def _grouped(items: Iterable[T], key_of: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key_of(item), []).append(item)
    return groups
