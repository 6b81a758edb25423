"""From two versions of some files to the symbols that differ.

Each line is first given to the innermost symbol around it, and then each symbol's lines are diffed with its own former
ones. A diff of the whole file is free to pair a method's closing brace with that of a new method below it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Final, NamedTuple

from msgspec import Struct

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.sources.revision import NO_CONTENT
from edgehop.spelling import spelling_of

_IMPORT: Final = re.compile(
    r"""^import\b[^;'"(]*['"].*$|^(?:import|from \S+ import) \([^)]*\)|^(?:import|from|use|#include) .*$""",
    re.MULTILINE,
)
_PROJECT_WIDE: Final = re.compile(r"global using |\[(?:assembly|module):")
_PREAMBLE_MARKS: Final = ("[", "@", "/", "*", "#[")  # of attributes, decorators and comments
_LONGEST_ATTRIBUTE: Final = 100  # lines
_MAX_COMPARED_PAIRS: Final = 4_000_000  # of lines; past it, all between the first and the last difference counts
_CONTAINERS: Final = ("NamedType", "Namespace")
_OUTSIDE: Final = ""  # stands for the owner of the lines that are in no symbol


class Comparison(Struct):
    changed: list[Node] = []  # as they are now
    added: list[Node] = []
    deleted: list[Node] = []
    successors: dict[str, Node] = {}  # by former id, where a signature changed
    lines: dict[str, list[tuple[int, int]]] = {}  # what differs in the changed nodes, where the new text shows it all
    outside: dict[str, int] = {}  # the source files with an edit in no symbol, and the line of the first
    unread: list[str] = []  # the changed files that declare no symbol
    unavailable: list[str] = []  # those whose former content git does not have
    came_or_went: list[str] = []  # new and deleted source files, whose imports concern only their own symbols

    def current_id(self, former_id: str) -> str:
        """What a node of the old graph is called in the new one."""
        return self.successors[former_id].id if former_id in self.successors else former_id


class _Line(NamedTuple):
    number: int
    text: str


def compare(before: Reading | None, after: Reading, paths: Collection[str]) -> Comparison:
    result = Comparison()
    problems = before.graph.branch.problems if before else ()
    result.unavailable = sorted({problem.path for problem in problems if problem.reason == NO_CONTENT} & {*paths})
    old_nodes, new_nodes = _declared(before, paths), _declared(after, paths)
    touched: dict[str, list[int]] = {node.id: [] for path in result.unavailable for node in new_nodes[path]}
    old, new = _by_id(old_nodes.values()), _by_id(new_nodes.values())
    # A partial type stands at its first file, which may not have changed.
    new |= after.nodes(old.keys() - new.keys())
    old |= before.nodes(new.keys() - old.keys()) if before else {}
    old |= {id_: new[id_] for id_ in touched}  # with nothing to compare them with, all count as changed
    result.successors = _successors(_only_in(old, new), _only_in(new, old))
    heirs = {node.id for node in result.successors.values()}
    result.added = [node for node in _only_in(new, old) if node.id not in heirs]
    result.deleted = [node for node in _only_in(old, new) if node.id not in result.successors]

    for path in sorted({*paths} - {*result.unavailable}):
        if not old_nodes[path] and not new_nodes[path]:
            result.unread.append(path)
            continue
        old_text, new_text = _code(before, path), _code(after, path)
        was, now = _lines_by_owner(old_nodes[path], old_text), _lines_by_owner(new_nodes[path], new_text)
        for owner in was.keys() | now.keys():
            if lines := _differing_lines(was[owner], now[owner]):
                touched.setdefault(owner, []).extend(lines if now[owner] else ())
        for id_ in _reordered(old_nodes[path], new_nodes[path]):
            touched.setdefault(id_, [])
        outside = touched.pop(_OUTSIDE, None)
        if outside is None:
            continue
        if (old_text and new_text) or any(map(_PROJECT_WIDE.match, (*old_text, *new_text))):
            result.outside[path] = min(outside, default=1)
        else:
            result.came_or_went.append(path)
    kept = [
        id_ for id_ in touched.keys() & old.keys() & new.keys() if not _only_moved(before, old[id_], after, new[id_])
    ]
    result.changed = in_order(new[id_] for id_ in {*kept, *heirs})
    result.lines = {id_: [(line, line) for line in touched[id_]] for id_ in kept}
    return result


def in_order(nodes: Iterable[Node]) -> list[Node]:
    """By file and line."""
    return sorted(nodes, key=lambda node: (node.source_doc or "", node.line or 0, node.id))


def _declared(reading: Reading | None, paths: Collection[str]) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = {path: [] for path in paths}
    for node in in_order(reading.graph.declared_in(paths)) if reading else ():
        if node.flavor != "document":  # nothing depends on prose
            nodes[node.source_doc or ""].append(node)
    return nodes


def _by_id(groups: Iterable[list[Node]]) -> dict[str, Node]:
    return {node.id: node for group in groups for node in group}


def _only_in(these: dict[str, Node], those: dict[str, Node]) -> list[Node]:
    return in_order(these[id_] for id_ in these.keys() - those.keys())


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


def _reordered(old: Sequence[Node], new: Sequence[Node]) -> set[str]:
    """The fields that changed places in their type, which alters an enum's values and the order of initialisers."""
    kept = {node.id for node in old} & {node.id for node in new}
    orders: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, nodes in enumerate((old, new)):
        for node in nodes:
            if node.kind == "Field" and node.id in kept:
                orders[spelling_of(node).segments[:-1]][side].append(node.id)
    return {id_ for was, now in orders.values() for id_, former in zip(now, was, strict=False) if id_ != former}


def _code(reading: Reading | None, path: str | None) -> list[str]:
    text = reading.source_text(path) if reading else ""  # that of settings too, since it is not shown
    return [line.rstrip() for line in text.split("\n")] if text else []


def _differing_lines(old: Sequence[_Line], new: Sequence[_Line]) -> list[int]:
    """The numbers of the lines that came, and of those that now stand where others went."""
    was, now = [line.text for line in old], [line.text for line in new]
    if was == now:
        return []
    if not new:
        return [old[0].number]
    shorter = min(len(was), len(now))
    head = next((at for at in range(shorter) if was[at] != now[at]), shorter)
    tail = next((at for at in range(shorter - head) if was[-1 - at] != now[-1 - at]), shorter - head)
    went, came = was[head : len(was) - tail], now[head : len(now) - tail]
    blocks = [(0, len(came))]
    if len(went) * len(came) <= _MAX_COMPARED_PAIRS:
        opcodes = SequenceMatcher(None, went, came, autojunk=False).get_opcodes()
        blocks = [(start, end) for tag, _, _, start, end in opcodes if tag != "equal"]
    places = [head + at for start, end in blocks for at in range(start, max(end, start + 1))]
    return [new[min(at, len(new) - 1)].number for at in places]


def _lines_by_owner(nodes: Sequence[Node], text: Sequence[str]) -> dict[str, list[_Line]]:
    """Blank lines count only inside a member, where they may be part of a string."""
    lines: dict[str, list[_Line]] = defaultdict(list)
    for number, (code, owners) in enumerate(zip(text, owners_of_lines(nodes, text)[1:], strict=True), 1):
        for node in owners:
            if code or node.kind not in _CONTAINERS:
                lines[node.id].append(_Line(number, code))
        if code and not owners:
            lines[_OUTSIDE].append(_Line(number, code))
    return lines


def owners_of_lines(nodes: Sequence[Node], text: Sequence[str]) -> list[list[Node]]:
    """For each line number, the innermost nodes around it. Attributes and comments go with the member below them."""

    def extent(node: Node) -> tuple[int, bool]:
        return (node.end_line or len(text)) - (node.line or 1), node.kind in _CONTAINERS

    owners: list[list[Node]] = [[] for _ in range(len(text) + 1)]
    for node in sorted(nodes, key=extent, reverse=True):
        last = min(node.end_line or len(text), len(text))
        for line in range(_first_line(node.line or 1, text, owners), last + 1):
            is_tie = owners[line] and extent(owners[line][0]) == extent(node)
            owners[line] = [*owners[line], node] if is_tie else [node]
    # An import is no part of its module's behaviour: counting it would bring in every file that imports the module.
    without_imports = _IMPORT.sub(lambda match: "\n" * match[0].count("\n"), "\n".join(text)).split("\n")
    for line, code in enumerate(without_imports[: len(text)], 1):
        if not code:
            owners[line] = [node for node in owners[line] if node.kind != "Namespace"]
    return owners


def _first_line(declared_at: int, text: Sequence[str], owners: Sequence[list[Node]]) -> int:
    """Where the attributes and comments above a declaration begin. An attribute may take several lines."""
    first, unopened = declared_at, 0
    for line in range(declared_at - 1, 0, -1) if declared_at <= len(text) else ():
        code = text[line - 1].lstrip()
        if owners[line] != owners[declared_at] or first - line > _LONGEST_ATTRIBUTE:
            break
        if not code.startswith(("/", "*")):
            unopened += code.count(")") + code.count("]") - code.count("(") - code.count("[")
        if unopened <= 0:
            if not code.startswith(_PREAMBLE_MARKS):
                break
            first, unopened = line, 0
    return first
