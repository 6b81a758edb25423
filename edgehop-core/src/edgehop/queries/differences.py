"""What one branch has and another lacks."""

from typing import Annotated

from edgehop.queries.answers import Data, Hit, Page
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading

Revision = Annotated[str, About("A branch, tag or commit")]
_Key = tuple[str] | tuple[str, str, str]  # of a node, or of an edge: source, type, target


class Difference(Data):
    """A symbol, or an edge from it to `target`, that was "added" or "removed"."""

    change: str
    symbol: Hit
    edge_type: str | None = None
    target: Hit | None = None


class Diff(Page):
    paged = "changes"

    base: str
    head: str
    symbols_added: int
    symbols_removed: int
    edges_added: int
    edges_removed: int
    changes: list[Difference]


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
        head.note(f"'{base.graph.branch.name}' may be behind its files: {base.view.stale}")
    if base.graph.branch.target != head.graph.branch.target:
        head.note(
            f"The two were indexed from different targets: {base.graph.branch.target}, {head.graph.branch.target}"
        )
    added, removed, joined, parted = (len(keys) for _, _, keys in groups)
    changes = [_difference(*each) for each in shown]
    return Diff(base.graph.branch.name, head.graph.branch.name, added, removed, joined, parted, changes, **paging)


def _keys(reading: Reading) -> tuple[set[str], set[tuple[str, str, str]]]:
    edges = {(edge.source, edge.type, edge.target) for edge in reading.graph.all_edges()}
    return {node.id for node in reading.snapshot.all_nodes()}, edges


def _difference(change: str, reading: Reading, key: _Key) -> Difference:
    symbol = reading.hit(reading.snapshot.node(key[0]))
    if len(key) == 1:
        return Difference(change, symbol)
    return Difference(change, symbol, key[1], reading.hit(reading.snapshot.node(key[2])))
