"""The symbols of one version of one file, found by running its extractor on that file alone.

Nothing binds to other files, so ids may differ from the graph's; but names and lines are right, and it takes
milliseconds where indexing the commit would take seconds.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from textwrap import dedent

from edgehop.extractor import Extractor
from edgehop.fragment import Fragment
from edgehop.index import Entry, Index
from edgehop.indexing.blobs import from_blob
from edgehop.indexing.records import encode_record, restore
from edgehop.indexing.steps import blame, tuned_interpreter
from edgehop.model import Node
from edgehop.queries.changes.comparison import owners_of_lines
from edgehop.sources.ledger import Ledger
from edgehop.sources.source import Source, UnreadableError
from edgehop.sources.tree import RecordingTree
from edgehop.spelling import spelling_of

Identity = tuple[str, tuple[str, ...], tuple[str, ...] | None]  # kind, qualified name, parameters


class Outline:
    """A file's text. It is parsed only when its symbols are asked for."""

    def __init__(self, path: str, text: str, extractors: Iterable[Extractor]) -> None:
        self.path, self.lines = path, [line.rstrip() for line in text.split("\n")]
        self._extractors = [each for each in extractors if path.lower().endswith(each.suffixes)]

    @cached_property
    def text(self) -> str:
        """With a line feed on both sides of every line."""
        return "\n" + "\n".join(self.lines) + "\n"

    @cached_property
    def nodes(self) -> list[Node]:
        text = "\n".join(self.lines)
        found = [node for extractor in self._extractors for node in _declared(extractor, self.path, text)]
        return [node for node in dict.fromkeys(found) if node.source_doc == self.path]

    def span(self, node: Node) -> tuple[int, int]:
        """The first and last lines of a symbol, with the comments and attributes above it."""
        first = node.line or 1
        while first > 1 and node in self._owners[min(first - 1, len(self.lines))]:
            first -= 1
        return first, min(node.end_line or len(self.lines), len(self.lines))

    def code(self, node: Node) -> str:
        """All of a symbol's text, members included. How far it is indented is no part of it."""
        first, last = self.span(node)
        return dedent("\n".join(self.lines[first - 1 : last])).strip("\n")

    def own_code(self) -> dict[Identity, list[str]]:
        """For each symbol, the lines that are in none of its members."""
        found: dict[Identity, list[str]] = {identity(node): [] for node in self.nodes}
        for line, owners in zip(self.lines, self._owners[1:], strict=True):
            for node in owners if line else ():
                found[identity(node)].append(line.lstrip())
        return found

    def counterpart(self, node: Node) -> Node | None:
        """The symbol here that a node of the graph, made from this same text, stands for."""
        namesakes = [each for each in self.nodes if each.kind == node.kind]
        if node.kind != "Namespace":  # a module is named after its place in a project
            namesakes = [each for each in namesakes if each.simple_name == node.simple_name]
        return min(namesakes, key=lambda each: abs((each.line or 0) - (node.line or 0)), default=None)

    def lacking_in(self, other: Outline | None) -> list[Node]:
        """The symbols that another version of the file does not have."""
        kept = set(map(identity, other.nodes)) if other else set()
        return [node for node in self.nodes if identity(node) not in kept]

    @cached_property
    def _owners(self) -> Sequence[list[Node]]:
        return owners_of_lines(self.nodes, self.lines)


def identity(node: Node) -> Identity:
    """What stays the same when a symbol's file moves."""
    if node.kind == "Namespace" and spelling_of(node).path:
        return node.kind, (), None
    return node.kind, spelling_of(node).segments, spelling_of(node).parameters


def likeness(old: str, new: str) -> float:
    """From 0 to 1, by words."""
    return SequenceMatcher(None, old.split(), new.split()).ratio()


def _declared(extractor: Extractor, path: str, text: str) -> list[Node]:
    def as_cached(value: object, record_type: object) -> object:
        return restore(from_blob(encode_record(value, record_type)), record_type)

    entries: dict[str, list[Entry]] = {}

    def publish(owner: str, context: str, values: dict[str, object]) -> None:
        for key, value in values.items():
            entries.setdefault(key, []).append(Entry(owner, context, as_cached(value, extractor.entry_type(key))))

    out = Fragment(path)
    try:
        with tuned_interpreter(), blame("extractor", extractor.name, path):
            plan = extractor.plan(RecordingTree(Ledger(_OneFile(path, text), {}, {}), None, True))
            publish("", "", plan.entries)
            for unit in plan.units[:1]:
                summary = extractor.summarize(unit, text)
                publish(path, unit.context, summary.entries)
                index = Index(lambda key: tuple(entries.get(key, ())))
                extractor.bind(unit, as_cached(summary.body, extractor.body_type()), index, out)
    except RecursionError:
        return []
    return [node for _, node in out._nodes]


class _OneFile(Source):
    def __init__(self, path: str, text: str) -> None:
        super().__init__("")
        self._path, self._data = path, text.encode("utf-8", "replace")

    def under(self, folder: str) -> list[str]:
        """Whatever the rules would exclude: the file is known to count."""
        return self.list_full(folder)

    def list_full(self, folder: str) -> list[str]:
        return [self._path] if not folder or self._path.startswith(f"{folder}/") else []

    def read_full(self, full: str) -> bytes:
        if full != self._path:
            raise UnreadableError("it is not in this revision")
        return self._data

    def stamp(self, path: str) -> None:
        return None

    def find_full(self, full: str) -> str | None:
        return full if full == self._path else None

    def close(self) -> None:
        """Nothing is open."""
