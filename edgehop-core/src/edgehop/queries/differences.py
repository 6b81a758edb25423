"""What differs between two revisions: the symbols and edges that came and went, the edited symbols, and the routes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, NamedTuple

from edgehop.model import Node
from edgehop.queries.answers import Data, Hit, Page
from edgehop.queries.arguments import About
from edgehop.queries.changes import Changed
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Ranges, overlap
from edgehop.queries.routes import own_routes

if TYPE_CHECKING:
    from edgehop.queries.changes.comparison import Comparison

Revision = Annotated[str, About("A branch, tag or commit")]
_Key = tuple[str] | tuple[str, str, str]  # of a node, or of an edge: source, type, target


class Difference(Data):
    """A symbol, or an edge from it to `target`, that was "added" or "removed"."""

    change: str
    symbol: Hit
    edge_type: str | None = None
    target: Hit | None = None


class RouteDifference(Data):
    """A route that was "added", "removed" or "changed", with its handler."""

    change: str
    route: str
    symbol: Hit
    detail: str | None = None  # what changed


class Diff(Page):
    """`edited` and `routes` come with the first page, each cut to its limit."""

    paged = "changes"

    base: str
    head: str
    symbols_added: int
    symbols_removed: int
    edges_added: int
    edges_removed: int
    changes: list[Difference]
    symbols_edited: int = 0
    routes_changed: int = 0
    edited: list[Changed] = []  # one whose signature changed has a new id, and so is among `changes` too
    routes: list[RouteDifference] = []


class _Handling(NamedTuple):
    node: Node
    lines: Ranges  # of its lambda, if it has one
    authorization: str


def compare(base: Reading, head: Reading, limit: int | None, cursor: str | None) -> Diff:
    """Symbols come first, and then edges. That a new symbol is contained in something goes without saying."""
    (old_nodes, old_edges), (new_nodes, new_edges) = _keys(base), _keys(head)
    kept = old_nodes & new_nodes

    def told(edges: set[tuple[str, str, str]]) -> list[_Key]:
        return sorted(edge for edge in edges if edge[1] != "CONTAINS" or {edge[0], edge[2]} <= kept)

    groups: list[tuple[str, Reading, list[_Key]]] = [
        ("added", head, [(id_,) for id_ in sorted(new_nodes - kept)]),
        ("removed", base, [(id_,) for id_ in sorted(old_nodes - kept)]),
        ("added", head, told(new_edges - old_edges)),
        ("removed", base, told(old_edges - new_edges)),
    ]
    shown, paging = head.page([(change, side, key) for change, side, keys in groups for key in keys], limit, cursor)
    if base.view.stale:
        head.note(f"'{base.view.name}' may be behind its files: {base.view.stale}")
    added, removed, joined, parted = (len(keys) for _, _, keys in groups)
    changes = [_difference(*each) for each in shown]
    answer = Diff(base.view.name, head.view.name, added, removed, joined, parted, changes, **paging)
    edits = _edits(base, head)
    edited = [node for node in edits.changed if node.id in kept or node in edits.successors.values()]
    routes = _route_differences(base, head, edits)
    answer.symbols_edited, answer.routes_changed = len(edited), len(routes)
    if not answer.offset:
        former = {node.id: base.snapshot.node(id_).name for id_, node in edits.successors.items()}
        answer.edited = [Changed(*head.hit_fields(node), was=former.get(node.id)) for node in edited[:limit]]
        answer.routes = routes[:limit]
    return answer


def _edits(base: Reading, head: Reading) -> Comparison:
    """Compares the text of the symbols in each file that may differ."""
    from edgehop.queries.changes import comparison

    targets = base.graph.branch.target, head.graph.branch.target
    if targets[0] != targets[1]:
        head.note(f"The two were indexed from different targets: {targets[0]}, {targets[1]}")
    for side in (base, head):
        if not _has_text(side):
            head.note(f"The files of '{side.view.name}' are not at hand, so edits inside a symbol are not seen.")
            return comparison.Comparison()

    def differs(path: str) -> bool:
        if (old := base.view.blob_id(path)) and (new := head.view.blob_id(path)):
            return old != new
        return base.view.text(path) != head.view.text(path)

    paths = base.snapshot.source_docs() | head.snapshot.source_docs()
    return comparison.compare(base, head, set(filter(differs, paths)))


def _has_text(reading: Reading) -> bool:
    """Whether its files can be read as they were when its graph was made."""
    return reading.graph.branch.origin != "import" and not reading.view.stale


def _route_differences(base: Reading, head: Reading, edits: Comparison) -> list[RouteDifference]:
    old, new = _handlings(base), _handlings(head)
    edited = {node.id for node in edits.changed}
    found = []
    for key in sorted(old.keys() | new.keys(), key=lambda key: (key[1].split(" ", 1)[::-1], key[0])):
        was, now, route = old.get(key), new.get(key), key[1]
        if not was:
            found.append(RouteDifference("added", route, head.hit(new[key][0].node)))
        elif not now:
            found.append(RouteDifference("removed", route, base.hit(was[0].node)))
        else:
            details, handler = [], now[0]
            if {edits.current_id(each.node.id) for each in was} != {each.node.id for each in now}:
                details.append(f"was served by {', '.join(base.ref(each.node) for each in was)}")
            elif touched := [each for each in now if each.node.id in edited and _is_touched(each, edits)]:
                details.append("its handler was edited")
                handler = touched[0]
            demands = [" or ".join(sorted({each.authorization for each in side})) for side in (was, now)]
            if demands[0] != demands[1]:
                details.append(f"authorisation was {demands[0]}, is {demands[1]}")
            if details:
                found.append(RouteDifference("changed", route, head.hit(handler.node), "; ".join(details)))
    return found


def _is_touched(handling: _Handling, edits: Comparison) -> bool:
    """Of a method's lambda endpoints, only those that hold an edited line are."""
    lines = edits.lines.get(handling.node.id)
    return not (lines and handling.lines) or overlap(handling.lines, lines)


def _handlings(reading: Reading) -> dict[tuple[str, str], list[_Handling]]:
    """What serves each route, by application and route. Versions of an API may share one."""
    found: dict[tuple[str, str], list[_Handling]] = {}
    for node in reading.snapshot.all_nodes():
        for route, lines in own_routes(reading, node).items():
            endpoints = [each for each in node.endpoints if each.route == route]
            demands = sorted({each.authorization or "unknown" for each in endpoints})
            application = endpoints[0].application if endpoints else None
            handling = _Handling(node, lines, " or ".join(demands) or "unknown")
            found.setdefault((application or node.assembly or "", route), []).append(handling)
    return found


def _keys(reading: Reading) -> tuple[set[str], set[tuple[str, str, str]]]:
    edges = {(edge.source, edge.type, edge.target) for edge in reading.graph.all_edges()}
    return {node.id for node in reading.snapshot.all_nodes()}, edges


def _difference(change: str, reading: Reading, key: _Key) -> Difference:
    symbol = reading.hit(reading.snapshot.node(key[0]))
    if len(key) == 1:
        return Difference(change, symbol)
    return Difference(change, symbol, key[1], reading.hit(reading.snapshot.node(key[2])))
