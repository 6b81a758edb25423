"""The public face of a `Reading`: what a plugin's query and the viewer work with."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar

from edgehop.edge_types import EdgeType
from edgehop.model import Edge, Node
from edgehop.queries import subgraph
from edgehop.queries.answers import Answer, Hit
from edgehop.queries.arguments import checked
from edgehop.queries.engine import names
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Ranges, implementation_steps, walk
from edgehop.queries.paths import Path, running_types
from edgehop.queries.routes import own_routes
from edgehop.queries.system import System, system
from edgehop.spelling import Spelling, spelling_of

T = TypeVar("T")
A = TypeVar("A", bound=Answer)

Asker = Callable[["QueryContext", str, Mapping[str, Any]], Answer]


class Community(NamedTuple):
    id: str
    label: str
    members: list[str]  # ids


class QueryContext:
    """One branch's graph at one moment. It gathers what the answer must own up to. `Queries.open` makes one."""

    def __init__(self, reading: Reading, asker: Asker) -> None:
        self._reading, self._snapshot, self._asker = reading, reading.snapshot, asker
        self.repo, self.view, self.graph = reading.repo, reading.view, reading.graph

    @property
    def edge_types(self) -> dict[str, EdgeType]:
        """Every declared type by name, and `DISPATCH`, which subgraphs add."""
        return self.repo.plugins.declared_edge_types | {subgraph.DISPATCH.name: subgraph.DISPATCH}

    @property
    def running_types(self) -> frozenset[str]:
        """The types of the edges that running code can take, which a path prefers."""
        return running_types(self._reading)

    def ask(self, name: str, /, **arguments: Any) -> Any:
        """The answer of another query, on this same graph. Its notes become ours."""
        return self._asker(self, name, arguments)

    def call(self, query: Callable[..., T], arguments: Mapping[str, Any]) -> T:
        """Run a function of a context, with arguments from JSON or a URL checked against its signature."""
        return query(self, **checked(query, arguments))

    @contextmanager
    def at_revision(self, revision: str) -> Iterator[QueryContext]:
        """The context of a commit's graph."""
        with self.repo.view_revision(revision) as view:
            yield QueryContext(Reading(self.repo, view), self._asker)

    def find(self, text: str) -> Node | None:
        """The one symbol that a user's text means. Otherwise the answer will carry the candidates."""
        return self._reading.find(text)

    def require(self, text: str) -> Node:
        """The same, or an error that names the candidates."""
        return self._reading.require(text)

    def meanings(self, text: str) -> list[Node]:
        """Every symbol that a user's text may mean. It adds no note to the answer."""
        return names.resolve(self._snapshot, text, self.view.root)

    def spelling(self, node: Node) -> Spelling:
        """The parts of a node's full name, against which a short name is matched."""
        return spelling_of(node)

    def confine(self, node: Node, lines: Ranges) -> None:
        """From now on, a question about the node is about these lines of it, each range a first and a last one."""
        self._reading.confined[node.id] = lines

    def confined_to(self, node: Node) -> Ranges:
        """Those lines, which naming a lambda endpoint by its route also sets; none for all of the node."""
        return self._reading.confined.get(node.id, ())

    def nodes(self, ids: Iterable[str]) -> dict[str, Node]:
        """The nodes that exist, by id, in the order asked."""
        return self._snapshot.nodes(ids)

    def named(self, simple_name: str) -> list[Node]:
        """The nodes with this simple name, case aside."""
        return self._snapshot.named(simple_name)

    def all_nodes(self) -> list[Node]:
        """Every node, by id."""
        return self._snapshot.all_nodes()

    def source_docs(self) -> set[str]:
        """Every file that declares a node."""
        return self._snapshot.source_docs()

    def source_lines(self, source_doc: str | None) -> list[str]:
        """A file's lines; none if it cannot be read."""
        return self._reading.source_lines(source_doc)

    def edges(
        self, ids: Collection[str], direction: Literal["out", "in"], types: Collection[str] | None = None
    ) -> dict[str, list[Edge]]:
        """For each of the nodes, the edges that leave or enter it."""
        return self._snapshot.edges(ids, direction, None if types is None else frozenset(types))

    def owners(self, ids: Collection[str]) -> dict[str, Node]:
        """What contains each of the nodes that has a container."""
        return self._snapshot.owners(ids)

    def members(self, id_: str) -> list[Node]:
        """What a node contains."""
        return self._snapshot.neighbours(id_, "out", "CONTAINS")

    def implementations(self, ids: Collection[str]) -> dict[str, list[str]]:
        """For each interface or base member among these, all that implements or overrides it."""
        found: dict[str, list[str]] = {}
        for step in implementation_steps(self._reading, ids):
            assert step.via
            found.setdefault(step.via, []).append(step.id)
        return found

    def dispatched(self, ids: Collection[str]) -> dict[tuple[str, str, str], list[str]]:
        """For each call that these nodes make, as (type, source, target), what may run in its target's place."""
        found: dict[tuple[str, str, str], list[str]] = {}
        for step in walk(self._reading, ids, "out", self._reading.roles.calls, 1, ambiguous=True).arrivals:
            if step.via and step.edge:
                found.setdefault((step.edge.type, step.edge.source, step.via), []).append(step.id)
        return found

    def subgraph(
        self,
        ids: Iterable[str],
        direction: Literal["upstream", "downstream", "both"],
        depth: int,
        follow: Literal["calls", "impact", "all"] = "calls",
        *,
        ambiguous: bool = False,
        only: Collection[str] | None = None,
    ) -> subgraph.Subgraph:
        """As the query, from several nodes and with no notes. With `only`, just the best ways to those nodes."""
        starts = list(self.nodes(ids).values())
        return subgraph.around(self._reading, starts, direction, depth, follow, ambiguous=ambiguous, only=only)

    def path_edges(self, path: Path) -> list[Edge]:
        """The edges of an answer of `get_path`, from its start."""
        return subgraph.path_edges(self._reading, path)

    def own_routes(self, node: Node) -> list[str]:
        """The routes that a node serves itself, and does not just register."""
        return list(own_routes(self._reading, node))

    def route_lines(self, node: Node) -> dict[str, Ranges]:
        """The same, each with the lines of its lambdas; none if all of the node serves it."""
        return own_routes(self._reading, node)

    def communities(self) -> list[Community]:
        """The largest first."""
        return [Community(each.id, each.label, each.members) for each in self._reading.communities().communities]

    def system(self) -> System:
        """The applications and databases, and the traffic between them."""
        return system(self._reading)

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """A value derived from the graph alone, kept until the branch changes. Put your plugin's name in the key."""
        return self._snapshot.cached(("context", key), make)

    def hits(self, nodes: Iterable[Node]) -> list[Hit]:
        """Nodes as answers show them."""
        return self._reading.hits(nodes)

    def page(self, items: Sequence[T], limit: int | None, cursor: str | None) -> tuple[list[T], dict[str, Any]]:
        """The items from the cursor on, and the fields of a `Page` that say so."""
        return self._reading.page(items, limit, cursor)

    def note(self, text: str) -> None:
        """Give a reason why the answer may be incomplete."""
        self._reading.note(text)

    def stamp(self, answer: A) -> A:
        """Fill in the branch, the staleness, the notes and the unresolved names."""
        return self._reading.stamp(answer)
