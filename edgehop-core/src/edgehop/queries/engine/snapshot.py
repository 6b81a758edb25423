"""A graph with a memory: what was read or derived is kept for as long as the branch stays as it is."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterable
from pathlib import Path
from threading import Lock
from typing import Any, Final, Literal, TypeVar

from edgehop.model import Edge, Node
from edgehop.store import Graph

T = TypeVar("T")
Direction = Literal["out", "in"]

_REMEMBERED_BRANCHES: Final = 4
_UNKNOWN: Final = object()
_memories: OrderedDict[Hashable, tuple[str, dict[Hashable, Any]]] = OrderedDict()
_memories_lock = Lock()


def _memory_of(branch: Hashable, state: str) -> dict[Hashable, Any]:
    with _memories_lock:
        known_state, memory = _memories.pop(branch, (None, {}))
        if not state or state != known_state:
            memory = {}
        _memories[branch] = state, memory
        while len(_memories) > _REMEMBERED_BRANCHES:
            _memories.popitem(last=False)
        return memory


class Snapshot:
    """Reads through to `stored`. Threads share the memory, so a value enters it only when it is whole."""

    def __init__(self, stored: Graph, owner: Hashable, cache_stem: Path) -> None:
        self.stored, self.cache_stem = stored, cache_stem
        self._memory = _memory_of((owner, stored.branch.name), stored.branch.state)
        self._nodes: dict[str, Node] = self.cached("nodes", dict)
        self._named: dict[str, list[Node]] = self.cached("named", dict)

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """A value derived from the graph alone."""
        value: T = self._memory.get(key, _UNKNOWN)  # a key may be slow to hash
        return self._memory.setdefault(key, make()) if value is _UNKNOWN else value

    def memory_of_files(self, version: int | None) -> dict[Hashable, Any]:
        """For what is derived from one version of the watched files. A new version discards that of the last."""
        if version is None:
            return {}
        memory: dict[Hashable, Any]
        known_version, memory = self._memory.get("of files", (None, {}))
        if known_version != version:
            memory = {}
            self._memory["of files"] = version, memory
        return memory

    def recent(self, sort: str, most: int, key: Hashable, make: Callable[[], T]) -> T:
        """As `cached`, for a sort of value of which there is no end: only the latest are kept."""
        kept: dict[Hashable, T] = self.cached(("recent", sort), dict)
        value = kept.pop(key, None)
        kept[key] = value = make() if value is None else value
        for oldest in list(kept)[:-most]:
            kept.pop(oldest, None)
        return value

    def nodes(self, ids: Iterable[str]) -> dict[str, Node]:
        """The nodes that exist, by id, in the order asked."""
        ids, known = list(ids), self._nodes
        if missing := {id_ for id_ in ids if id_ not in known}:
            known.update(self.stored.nodes(missing))
        return {id_: known[id_] for id_ in ids if id_ in known}

    def node(self, id_: str) -> Node:
        """A node that is known to exist, such as the end of an edge."""
        return self._nodes.get(id_) or self.nodes([id_])[id_]

    def all_nodes(self) -> list[Node]:
        """Every node, by id."""

        def read() -> list[Node]:
            nodes = sorted(self.stored.all_nodes(), key=lambda node: node.id)
            self._nodes.update((node.id, node) for node in nodes)
            return nodes

        return self.cached("all nodes", read)

    def source_docs(self) -> set[str]:
        """Every file that declares a node."""
        return self.cached("files", lambda: {node.source_doc for node in self.all_nodes() if node.source_doc})

    def declared_in(self, source_doc: str) -> list[Node]:
        """The nodes of a file."""
        return self.cached(("declared in", source_doc), lambda: self.stored.declared_in([source_doc]))

    def named(self, simple_name: str) -> list[Node]:
        """The nodes with this simple name, case aside."""
        self.read_named([simple_name])
        return self._named[simple_name.lower()]

    def read_named(self, simple_names: Iterable[str]) -> None:
        """Read at once what `named` is about to be asked for."""
        if missing := {name: list[Node]() for name in map(str.lower, simple_names) if name not in self._named}:
            for node in self.stored.named(*missing):
                missing[node.simple_name.lower()].append(node)
            self._named.update(missing)

    def edges(
        self, ids: Collection[str], direction: Direction, types: frozenset[str] | None = None
    ) -> dict[str, list[Edge]]:
        """For each of the nodes, the edges that leave or enter it, in a fixed order."""
        known: dict[str, list[Edge]] = self.cached(("edges", direction, types), dict)
        if missing := {id_: list[Edge]() for id_ in ids if id_ not in known}:
            edges = self.stored.edges(missing, direction, types)
            for edge in sorted(edges, key=lambda edge: (edge.type, edge.source, edge.target)):
                missing[edge.source if direction == "out" else edge.target].append(edge)
            known.update(missing)
        return {id_: known[id_] for id_ in ids}

    def neighbours(self, id_: str, direction: Direction, *types: str) -> list[Node]:
        """The nodes at the other end of a node's edges of these types, ambiguous ones aside."""
        edges = self.edges([id_], direction, frozenset(types))[id_]
        ends = (edge.target if direction == "out" else edge.source for edge in edges if edge.trust != "ambiguous")
        return list(self.nodes(ends).values())

    def owners(self, ids: Collection[str]) -> dict[str, Node]:
        """What contains each of the nodes that has a container."""
        contained = self.edges(ids, "in", frozenset(["CONTAINS"]))
        owners = self.nodes({edges[0].source for edges in contained.values() if edges})
        return {id_: owners[edges[0].source] for id_, edges in contained.items() if edges}
