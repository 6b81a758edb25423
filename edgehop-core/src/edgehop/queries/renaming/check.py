"""Binds the edited texts before they are written, and says where a name would no longer mean what it means.

Renaming `Bag.Tally` to `Count`, where `Bag` is a `List<int>`:

    b.Count + b.Tally     one name on this line means Bag.Tally
    b.Count + b.Count     two would, so the rename is refused

Ids change with a name, so symbols are matched by where they are declared: a rename moves no line.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from edgehop.indexing.rehearsal import Scene
from edgehop.model import Node
from edgehop.queries.answers import Lead
from edgehop.queries.engine.reading import Reading
from edgehop.queries.renaming.planning import Plan
from edgehop.spelling import split_suffix


class _Symbol(NamedTuple):
    """What the old and the new node of one declaration share."""

    path: str
    line: int
    name: str  # after the rename
    id: str  # with the old and the new names blanked
    assembly: str


class _Meaning(NamedTuple):
    """One thing that a line says. The first of `sort` is the plainest to explain."""

    sort: str  # "name", "node", "edge" or "unbound"
    path: str
    line: int
    subject: _Symbol | str  # the symbol that is meant, or the name that is unbound
    detail: str = ""


class Findings(NamedTuple):
    conflicts: list[str]
    leads: list[Lead]  # what would change outside the code, and is the user's to allow


_ORDER = ("name", "node", "edge", "unbound")
_IMPLIED = _Symbol("", 0, "", "", "")


def rehearse(reading: Reading, plan: Plan, contents: Mapping[str, bytes | None]) -> Findings:
    """`contents` are the files as the rename would leave them."""
    names = {word for edit in plan.edits for word in (edit.old, *re.findall(r"[\w$#]+", edit.new)) if word}
    names |= {plan.old, *plan.new_names.values()}
    before, after = reading.view.rehearse(contents, sorted(names))
    return Findings(list(_differences(reading, plan, names, before, after)), _migrations(reading, before, after))


def _is_implied(node: Node) -> bool:
    """A table or column that no file declares: an ORM names it after the code, so a rename takes it along."""
    return node.language == "sql" and not node.source_doc


def _migrations(reading: Reading, before: Scene, after: Scene) -> list[Lead]:
    kept = {node.id for node in after.rows.nodes}
    lost = {node.id: node for node in before.rows.nodes if _is_implied(node) and node.id not in kept}
    tables = [node for node in lost.values() if node.kind == "NamedType"]
    leads = []
    for node in tables or lost.values():
        mapping = reading.snapshot.edges([node.id], "in", reading.roles.both_ways)[node.id]
        code = reading.snapshot.node(mapping[0].source) if mapping else node
        reason = f"The {node.flavor} {reading.ref(node)} is named after the code: add a migration, or map the old name."
        leads.append(Lead("framework", reason, code.source_doc, code.line))
    return leads


def _differences(reading: Reading, plan: Plan, names: set[str], before: Scene, after: Scene) -> Iterator[str]:
    moved = {move.source: move.target for move in plan.moves}
    known = {(moved.get(problem.path, problem.path)) for problem in before.problems}
    for problem in after.problems:
        if problem.path not in known:
            yield f"{problem.path} would no longer be understood: {problem.reason}."
    blank = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    old = _Reader(reading, before, blank, plan.new_names, moved)
    new = _Reader(reading, after, blank, {}, {})
    was, would_be = old.meanings(), new.meanings()
    changes = [(meaning, True) for meaning in was - would_be] + [(meaning, False) for meaning in would_be - was]
    told = set()
    for meaning, is_lost in sorted(changes, key=lambda change: (_ORDER.index(change[0].sort), repr(change))):
        if (meaning.path, meaning.line) not in told:
            told.add((meaning.path, meaning.line))
            node = old.nodes.get(meaning.subject) or new.nodes.get(meaning.subject)
            yield _explain(meaning, _subject(reading, node, meaning), is_lost)


def _subject(reading: Reading, node: Node | None, meaning: _Meaning) -> str:
    if node:
        return reading.ref(node)
    return "a table or column" if meaning.subject == _IMPLIED else str(meaning.subject)


def _explain(meaning: _Meaning, subject: str, is_lost: bool) -> str:
    place = f"{meaning.path}:{meaning.line}"
    if meaning.sort == "name":
        return f"A name at {place} would {'no longer mean' if is_lost else 'come to mean'} {subject}."
    if meaning.sort == "node":
        return f"The declaration of {subject} at {place} would change in more than its name."
    if meaning.sort == "edge":
        return f"The code at {place} would {'lose' if is_lost else 'gain'} its tie to {subject} ({meaning.detail})."
    return f"`{subject}` at {place} would {'come to mean a symbol' if is_lost else 'no longer be bound'}."


class _Reader:
    """Puts one scene in terms that do not change with the rename."""

    def __init__(
        self,
        reading: Reading,
        scene: Scene,
        blank: re.Pattern[str],
        new_names: Mapping[str, str],
        moved: Mapping[str, str],
    ) -> None:
        self._scene, self._blank, self._new_names, self._moved = scene, blank, new_names, moved
        nodes = {node.id: node for node in scene.rows.nodes}
        wanted = {edge.target for edge in scene.rows.edges} | {id_ for _, id_, _ in scene.occurrences}
        nodes |= reading.nodes(wanted - nodes.keys())  # beyond the edits' reach, so the same on both sides
        self._symbols = {id_: self._symbol(node) for id_, node in nodes.items()}
        self.nodes: dict[_Symbol | str, Node] = {self._symbols[id_]: node for id_, node in nodes.items()}
        self.nodes.pop(_IMPLIED, None)

    def meanings(self) -> Counter[_Meaning]:
        rows, symbols = self._scene.rows, self._symbols
        found: Counter[_Meaning] = Counter()
        for path, id_, line, _ in {(path, id_, at.line, at.column) for path, id_, at in self._scene.occurrences}:
            found[_Meaning("name", self._path(path), line, symbols.get(id_, id_))] += 1
        for node in (each for each in rows.nodes if not _is_implied(each)):
            symbol = symbols[node.id]
            found[_Meaning("node", symbol.path, symbol.line, symbol, f"{node.flavor} {node.is_test}")] += 1
        for edge in rows.edges:
            if edge.type == "MENTIONS":  # prose is listed as text, and breaks nothing
                continue
            source = symbols[edge.source]
            path = self._path(edge.source_doc) or source.path
            detail = f"{edge.type}, {edge.trust}"
            for line in edge.lines or (source.line,):
                found[_Meaning("edge", path, line, symbols.get(edge.target, edge.target), detail)] += 1
        for row in rows.unbound:
            for line in row.lines:
                found[_Meaning("unbound", self._path(row.source_doc), line, row.name, row.type)] += 1
        return found

    def _symbol(self, node: Node) -> _Symbol:
        if _is_implied(node):
            return _IMPLIED
        name = node.simple_name
        if self._blank.search(name):  # not so for a finalizer, which is `Finalize` whatever its type is called
            name = self._new_names.get(node.id, name)
        # A component's script is named after its file, which moves with it, and an anonymous class after its base.
        if node.kind == "Namespace" or name.startswith("<"):
            name = self._blank.sub("", name)
        id_ = self._blank.sub("", split_suffix(node.id)[0])
        return _Symbol(self._path(node.source_doc), node.line or 0, name, id_, node.assembly or "")

    def _path(self, path: str | None) -> str:
        return self._moved.get(path or "", path or "")
