"""The graph with each file drawn together into one unit. A symbol that has no file is a unit of its own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Final

from msgspec import Raw, Struct, msgpack

from edgehop.derived import changelog, saved
from edgehop.derived.changelog import unit_of
from edgehop.model import Edge, Node
from edgehop.store import Graph

SUFFIX: Final = ".files"
_NOTHING: Final = Raw(msgpack.encode({}))


class Unit(Struct, array_like=True):
    """Other units are named by their numbers."""

    title: str | None = None  # the symbol's name, if the unit is no file
    sort: str | None = None  # of code, if its symbols show one
    has_tests: bool = False
    is_linked: bool = False  # into several projects
    leans_on: Raw = _NOTHING  # left packed: it is most of the graph's bulk, and an update reads none of it
    contains: set[int] = set()  # as one file of a partial type does the members in another

    def leanings(self) -> dict[int, int]:
        """The units that it leans on, each with the number of edges."""
        return msgpack.decode(self.leans_on, type=dict[int, int])


class FileGraph(Struct, array_like=True):
    state: str
    unchanged_since: str  # the earliest state that is known to have had the same units
    notes: frozenset[str]  # the types of the edges that are left out, beside the ambiguous ones
    names: list[str] = []  # by number. Some may be of units that are gone.
    units: dict[str, Unit] = {}

    def files_where(self, test: Callable[[str], object]) -> frozenset[str]:
        return frozenset(name for name, unit in self.units.items() if unit.title is None and test(name))


def of_graph(stem: Path, graph: Graph, notes: frozenset[str]) -> FileGraph:
    state = graph.branch.state
    found = saved.load(stem.with_suffix(SUFFIX), FileGraph)
    if not (found and found.notes == notes and (touched := changelog.between(stem, found.state, state))):
        return build(stem, state, graph.all_nodes(), graph.all_edges(), notes)
    if found.state != state:
        nodes = [*graph.declared_in(touched.units), *graph.nodes(touched.units).values()]
        nodes = [node for node in nodes if unit_of(node) in touched.units]
        edges = graph.edges([node.id for node in nodes], "out")
        before = {name: found.units.pop(name) for name in touched.units & found.units.keys()}
        after = _units(found, nodes, edges, graph.nodes({edge.target for edge in edges}).values())
        found.units |= after
        found.state = state
        if before != after:
            found.unchanged_since = state
        saved.save(stem.with_suffix(SUFFIX), found)
    return found


def build(stem: Path, state: str, nodes: Iterable[Node], edges: Iterable[Edge], notes: frozenset[str]) -> FileGraph:
    """Draw all of a graph together, and save that."""
    found = FileGraph(state, state, notes)
    found.units = _units(found, list(nodes), edges, ())
    saved.save(stem.with_suffix(SUFFIX), found)
    return found


def _units(known: FileGraph, nodes: Collection[Node], edges: Iterable[Edge], others: Iterable[Node]) -> dict[str, Unit]:
    """The units of the nodes, given the edges that leave them. Numbers the units that are new."""
    numbers = {name: number for number, name in enumerate(known.names)}
    homes = {node.id: numbers.setdefault(name, len(numbers)) for node in (*nodes, *others) if (name := unit_of(node))}
    known.names = list(numbers)
    members: dict[int, list[Node]] = defaultdict(list)
    for node in nodes:
        if node.id in homes:
            members[homes[node.id]].append(node)
    units = {number: _described(each) for number, each in members.items()}
    notes, home = known.notes, homes.get
    ties = Counter(
        (home(edge.source), home(edge.target), edge.type == "CONTAINS")
        for edge in edges
        if edge.trust != "ambiguous" and edge.type not in notes
    )
    leanings: dict[int, dict[int, int]] = defaultdict(dict)
    for (source, target, is_containment), count in ties.items():
        if source is None or target is None or source == target:
            continue
        if is_containment:
            units[source].contains.add(target)
        else:
            leanings[source][target] = count
    for source, counts in leanings.items():
        units[source].leans_on = Raw(msgpack.encode(dict(sorted(counts.items()))))  # so that equal ones pack alike
    return {known.names[number]: unit for number, unit in units.items()}


def _described(nodes: list[Node]) -> Unit:
    shown = max(((node.id, sort) for node in nodes if (sort := _sort_shown_by(node))), default=None)
    return Unit(
        title=None if nodes[0].source_doc else nodes[0].simple_name,
        sort=shown[1] if shown else None,
        has_tests=any(node.is_test for node in nodes if node.source_doc),
        is_linked=any(node.shared_by for node in nodes if node.extra and node.source_doc),
    )


_SORT_OF_LANGUAGE: Final = {"sql": "tables", "config": "configuration", "markdown": "documents"}


def _sort_shown_by(node: Node) -> str | None:
    if not node.source_doc:
        return None
    if node.is_test:
        return "tests"
    if node.routes:
        return "pages" if node.kind == "NamedType" or node.is_component else "endpoints"
    if node.is_component:
        return "UI components"
    return _SORT_OF_LANGUAGE.get(node.language or "")
