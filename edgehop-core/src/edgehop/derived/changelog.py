"""What each of a branch's latest writes touched. Only the holder of the repository's lock adds to it."""

from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from edgehop.derived import saved
from edgehop.model import Node
from edgehop.store import ChangeSet, Graph, Store

SUFFIX: Final = ".changes"
_CAPACITY: Final = 6000  # of writes, symbols and units in all. It bounds what a question has to catch up with.


class Touched(Struct, array_like=True):
    symbols: set[str] = set()  # the ids of those that came, went, or changed in more than their lines
    units: set[str] = set()  # those whose symbols did, or whose edges may lead elsewhere


class _Write(Struct, array_like=True):
    before: str
    after: str
    touched: Touched


def unit_of(node: Node) -> str | None:
    """Its file, or itself if it has none. A namespace without a file is in no unit."""
    return node.source_doc or (None if node.kind == "Namespace" else node.id)


def record(stem: Path, store: Store, branch: str, new_state: str, changes: ChangeSet) -> None:
    """Call it just before the changes are made to the branch, or to a copy. If that fails, the entry is idle."""
    path = stem.with_suffix(SUFFIX)
    writes = saved.load(path, list[_Write]) or []
    with store.read(branch) as graph:
        if graph and graph.branch.state and len(changes.nodes) + len(changes.deleted_nodes) <= 4 * _CAPACITY:
            writes.append(_Write(graph.branch.state, new_state, _touched(graph, changes)))
            if sum(1 + len(each.touched.symbols) + len(each.touched.units) for each in writes) <= _CAPACITY:
                saved.save(path, writes)
                return
    path.unlink(missing_ok=True)


def between(stem: Path, earlier: str, state: str) -> Touched | None:
    """What was touched on the way from one state to another; None if the log does not reach."""
    found = Touched()
    if not state:
        return None
    if earlier == state:
        return found
    writes = {write.after: write for write in saved.load(stem.with_suffix(SUFFIX), list[_Write]) or ()}
    while state != earlier:
        if (write := writes.pop(state, None)) is None:
            return None
        found.symbols |= write.touched.symbols
        found.units |= write.touched.units
        state = write.before
    return found


def _touched(graph: Graph, changes: ChangeSet) -> Touched:
    written = {node.id: node for node in changes.nodes}
    sources = {edge.source for edge in changes.edges} | {source for _, source, _ in changes.deleted_edges}
    old = graph.nodes({*written, *changes.deleted_nodes, *sources})
    symbols = {id_ for id_, node in written.items() if id_ not in old or _placeless(old[id_]) != _placeless(node)}
    symbols.update(changes.deleted_nodes)
    # An edge stays as it is when its target moves to another file, and goes unmentioned when its target does.
    moved = [id_ for id_, node in written.items() if id_ in old and unit_of(node) != unit_of(old[id_])]
    users = {edge.source for edge in graph.edges([*moved, *changes.deleted_nodes], "in")}
    old |= graph.nodes(users - old.keys())
    concerned = symbols | sources | users
    nodes = [node for version in (old, written) for id_, node in version.items() if id_ in concerned]
    return Touched(symbols, set(filter(None, map(unit_of, nodes))))


def _placeless(node: Node) -> Node:
    return replace(node, line=None, end_line=None)
