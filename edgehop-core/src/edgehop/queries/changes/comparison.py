"""From two versions of some files to the symbols that differ."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Final

from msgspec import Struct

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.spelling import spelling_of

_IMPORT: Final = re.compile(r"""^import\b[^;'"(]*['"].*$|^(?:import|from|use|#include) .*$""", re.MULTILINE)
_MAX_COMPARED_PAIRS: Final = 25_000_000  # of lines; past it, all between the first and the last difference counts


class Comparison(Struct):
    changed: list[Node] = []  # as they are now
    added: list[Node] = []
    deleted: list[Node] = []
    successors: dict[str, Node] = {}  # by former id, where a signature changed
    lines: dict[str, list[tuple[int, int]]] = {}  # what differs in the changed nodes, where the new text shows it all
    other_files: list[str] = []


def compare(before: Reading | None, after: Reading, paths: Collection[str]) -> Comparison:
    old_nodes, new_nodes = _declared(before, paths), _declared(after, paths)
    old, new = _by_id(old_nodes.values()), _by_id(new_nodes.values())
    # A partial type stands at its first file, which may not have changed.
    new |= after.nodes(old.keys() - new.keys())
    old |= before.nodes(new.keys() - old.keys()) if before else {}
    result = Comparison()
    result.successors = _successors(_only_in(old, new), _only_in(new, old))
    heirs = {node.id for node in result.successors.values()}
    result.added = [node for node in _only_in(new, old) if node.id not in heirs]
    result.deleted = [node for node in _only_in(old, new) if node.id not in result.successors]

    touched: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for path in sorted(paths):
        old_text, new_text = _code(before, path), _code(after, path)
        removed, written = _differences(old_text, new_text)
        was, now = _owners(old_nodes[path], old_text), _owners(new_nodes[path], new_text)
        for line, stands_at in removed.items():
            for node in was[line]:
                touched[node.id].append((stands_at, stands_at))
        for line in written:
            for node in now[line]:
                touched[node.id].append((line, line))
        owners = [*(was[line] for line in removed), *(now[line] for line in written)]
        if not owners or not all(owners):
            result.other_files.append(path)
    kept = [
        id_ for id_ in touched.keys() & old.keys() & new.keys() if not _only_moved(before, old[id_], after, new[id_])
    ]
    result.changed = _in_order(new[id_] for id_ in {*kept, *heirs})
    result.lines = {id_: touched[id_] for id_ in kept}
    return result


def _declared(reading: Reading | None, paths: Collection[str]) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = {path: [] for path in paths}
    for node in reading.graph.declared_in(paths) if reading else ():
        nodes[node.source_doc or ""].append(node)
    return nodes


def _by_id(groups: Iterable[list[Node]]) -> dict[str, Node]:
    return {node.id: node for group in groups for node in group}


def _only_in(these: dict[str, Node], those: dict[str, Node]) -> list[Node]:
    return _in_order(these[id_] for id_ in these.keys() - those.keys())


def _in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: (node.source_doc or "", node.line or 0, node.id))


def _successors(gone: Sequence[Node], come: Sequence[Node]) -> dict[str, Node]:
    """Pairs a symbol that went with the one of its name, kind and file that came, where there is just one of each."""
    sides: dict[object, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for side, nodes in enumerate((gone, come)):
        for node in nodes:
            sides[node.source_doc, node.kind, spelling_of(node).segments][side].append(node)
    return {old[0].id: new[0] for old, new in sides.values() if len(old) == len(new) == 1}


def _only_moved(before: Reading | None, old: Node, after: Reading, new: Node) -> bool:
    def text(reading: Reading | None, node: Node) -> list[str]:
        return _code(reading, node.source_doc)[(node.line or 1) - 1 : node.end_line]

    return old.source_doc != new.source_doc and text(before, old) == text(after, new)


def _code(reading: Reading | None, path: str | None) -> list[str]:
    return [line.rstrip() for line in reading.source_lines(path)] if reading else []


def _differences(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, int], list[int]]:
    """The lines that went, each with the line that now stands there, and the lines that came. Blank ones aside."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    went, came = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(0, len(went), 0, len(came))]
    if len(went) * len(came) <= _MAX_COMPARED_PAIRS:
        blocks = [block[1:] for block in SequenceMatcher(None, went, came).get_opcodes() if block[0] != "equal"]
    removed = {head + at + 1: head + start + 1 for low, high, start, _ in blocks for at in range(low, high) if went[at]}
    return removed, [head + at + 1 for _, _, start, end in blocks for at in range(start, end) if came[at]]


def _owners(nodes: Sequence[Node], text: Sequence[str]) -> list[list[Node]]:
    """For each line number, the innermost nodes around it. Attributes and comments go with the member below them."""

    def extent(node: Node) -> tuple[int, bool]:
        return (node.end_line or len(text)) - (node.line or 1), node.kind in ("NamedType", "Namespace")

    owners: list[list[Node]] = [[] for _ in range(len(text) + 1)]
    for node in sorted(nodes, key=extent, reverse=True):
        first, last = node.line or 1, min(node.end_line or len(text), len(text))
        while 1 < first <= len(text) and text[first - 2].lstrip().startswith(("[", "@", "/", "*", "#[")):
            if owners[first - 1] != owners[first]:
                break
            first -= 1
        for line in range(first, last + 1):
            is_tie = owners[line] and extent(owners[line][0]) == extent(node)
            owners[line] = [*owners[line], node] if is_tie else [node]
    # An import is no part of its module's behaviour: counting it would bring in every file that imports the module.
    without_imports = _IMPORT.sub(lambda match: "\n" * match[0].count("\n"), "\n".join(text)).split("\n")
    for line, code in enumerate(without_imports[: len(text)], 1):
        if not code:
            owners[line] = [node for node in owners[line] if node.kind != "Namespace"]
    return owners
