"""Leads from text: a symbol's name in a string, in a file that no extractor reads, or in code that was not parsed.

A lead gives the place and never the text there, which may be a secret.
"""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Final, NamedTuple

from edgehop.indexing.file_kinds import is_markup
from edgehop.indexing.text_index import Holder, TextIndex, key_word
from edgehop.model import Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Lead
from edgehop.queries.engine.hierarchy import Hierarchy
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import closeness
from edgehop.queries.leads.reach import NodeTest, Reach
from edgehop.queries.leads.wording import is_coined, is_prose, without_comments

_MAX_FILES: Final = 5  # with a lead, for one symbol: more would change nothing
_MAX_IN_FILE: Final = 2
_REASONS: Final = {
    "literal": "A string holds the name `{}`.",
    "unread": "`{}` is named in a file that no extractor reads.",
    "unparsed": "`{}` is named in code that was not fully read.",
}
_QUALIFIER: Final = lazy_pattern(r"(\w+)(?:\.|::|#)$")

_FILE_SUFFIX: Final = lazy_pattern(
    r"\.(?:cs|razor|cshtml|xaml|resx|json|xml|html|css|png|svg|md|sql|[jt]sx?|py|java)\b"
)

_LOOKUP: Final = lazy_pattern(
    r"""(?i:get_?(?:declared)?(?:method|member|field|property))|(?:get|set|has)attr|[Ii]nvoke|[Bb]ind|send\b|\[["']"""
)


class _Stretch(NamedTuple):
    kind: str
    first_line: int
    text: str


class _Stretches:
    """Those of one file, which may be thousands, and are searched for each member of a type."""

    def __init__(self, literals: list[tuple[int, str]], others: list[_Stretch]) -> None:
        self._literals, self._others = literals, others
        texts = [text.lower() for _, text in literals] + [each.text.lower() for each in others]
        self._joined, self._ends = "".join(texts), list(accumulate(map(len, texts)))

    def holding(self, name: str) -> Iterator[_Stretch]:
        """At least those that hold it, in any letter case."""
        name, start = name.lower(), 0
        while (found := self._joined.find(name, start)) >= 0:
            number = bisect_right(self._ends, found)
            start = self._ends[number]
            if number < len(self._literals):
                yield _Stretch("literal", *self._literals[number])
            else:
                yield self._others[number - len(self._literals)]


def named_in_text(
    reading: Reading, reach: Reach, nodes: Sequence[Node], outermost: Sequence[Node], takes_weak_signs: NodeTest
) -> Iterator[Lead]:
    index = reading.text_index
    if index is None:
        return
    names = {node.id: name for node in nodes if (name := _written_name(node))}
    keys = {id_: word for id_, name in names.items() if (word := key_word(name))}
    holders = index.holders(set(keys.values()))
    files = _Files(reading, index, outermost)
    for node in nodes:
        if node.id in keys and (holders[keys[node.id]] or files.bound_in_part):
            search = _Search(reading, reach, files, node, names[node.id], takes_weak_signs)
            nearest = sorted(
                {*holders[keys[node.id]], *files.bound_in_part},
                key=lambda holder: (-closeness(holder.path, node.source_doc), holder.path, holder.owner),
            )
            for leads in islice(filter(None, map(search.leads_in, nearest)), _MAX_FILES):
                yield from leads


def look_up_ahead(reading: Reading, nodes: Sequence[Node]) -> None:
    """One pass over the index serves many symbols as well as one."""
    if index := reading.text_index:
        index.holders({word for node in nodes if (name := _written_name(node)) and (word := key_word(name))})


def _written_name(node: Node) -> str | None:
    if node.kind == "Namespace":
        return posixpath.basename(node.source_doc).partition(".")[0] if node.source_doc else None
    if node.flavor in ("constructor", "destructor", "operator", "indexer"):
        return None
    return node.simple_name.removeprefix("$") if node.language == "php" else node.simple_name


class _Files:
    """Reads each file once."""

    def __init__(self, reading: Reading, index: TextIndex, asked: Sequence[Node]) -> None:
        self._reading, self.index = reading, index
        self.bound_in_part = reading.remembered("bound in part", lambda: set(index.bound_in_part()))
        self._stretches: dict[Holder, _Stretches] = reading.remembered("stretches", dict)
        self._held: dict[tuple[str, str], bool] = {}
        self._asked: dict[str | None, list[range]] = {}
        for node in asked:
            if node.line:
                self._asked.setdefault(node.source_doc, []).append(range(node.line, (node.end_line or node.line) + 1))

    def is_inside_asked(self, path: str, line: int) -> bool:
        """Whether a line goes when the symbols asked about go. One that is shared with another symbol does not."""
        spans = [span for span in self._asked.get(path, ()) if line in span]
        if not spans:
            return False
        declared = self._reading.snapshot.declared_in(path)
        is_shared = sum(line in (node.line, node.end_line) and node.kind != "Namespace" for node in declared) > 1
        return not is_shared

    def stretches(self, holder: Holder) -> _Stretches:
        if holder not in self._stretches:
            self._stretches[holder] = self._read(holder)
        return self._stretches[holder]

    def holds(self, path: str, words: Sequence[str]) -> bool:
        return any(self._holds(path, word) for word in words)

    def _holds(self, path: str, word: str) -> bool:
        if (path, word) not in self._held:
            texts = (text for text in (path, self._reading.source_text(path)) if word in text)
            self._held[path, word] = any(_whole(word, r"\w").search(text) for text in texts)
        return self._held[path, word]

    def _read(self, holder: Holder) -> _Stretches:
        if holder.extractor is None or holder in self.bound_in_part:
            kind = "unparsed" if holder.extractor else "unread"
            return _Stretches([], [_Stretch(kind, 1, without_comments(self._reading.source_text(holder.path)))])
        passages = self.index.passages(holder)
        stretches = []
        lines = without_comments(self._reading.source_text(holder.path)).split("\n") if passages.unparsed else []
        for first, last in passages.unparsed:
            stretches.append(_Stretch("unparsed", max(first, 1), "\n".join(lines[max(first - 1, 0) : last])))
        return _Stretches(passages.literals, stretches)


def _whole(word: str, letter: str, flags: int = 0) -> re.Pattern[str]:
    """The word with no such letter on either side. A pattern that starts with plain text is found far sooner."""
    return re.compile(rf"{re.escape(word)}(?<!{letter}.{{{len(word)}}})(?!{letter})", flags)


class _Search:
    """Decides whether a name, where it stands, may mean one symbol."""

    def __init__(
        self, reading: Reading, reach: Reach, files: _Files, node: Node, name: str, takes_weak_signs: NodeTest
    ) -> None:
        self._reading, self._reach, self._files, self._node, self._name = reading, reach, files, node, name
        self._takes_weak_signs = takes_weak_signs
        self._types = Hierarchy(reading.snapshot)
        self._owner = self._types.type_of(node.id)
        # Serialisers and settings match a data member in any letter case.
        is_data = node.kind in ("Property", "Field") and self._owner is not None and is_coined(name)
        self._pattern = _whole(name, r"[\w$]", re.IGNORECASE if is_data else 0)

    def leads_in(self, holder: Holder) -> list[Lead]:
        found: dict[int, Lead] = {}
        for kind, line, match in self._matches(holder):
            if (
                line not in found
                and self._may_mean(holder, kind, line, match)
                and not self._is_accounted_for(holder, kind, line)
            ):
                reason = _REASONS[kind].format(self._name)
                found[line] = Lead(kind, reason, holder.path, line, self._reading.ref(self._node))
                if len(found) == _MAX_IN_FILE:
                    break
        return list(found.values())

    def _matches(self, holder: Holder) -> Iterator[tuple[str, int, re.Match[str]]]:
        for kind, first_line, text in self._files.stretches(holder).holding(self._name):
            number, end = first_line, 0
            while found := self._pattern.search(text, end):  # a stretch may be a whole file, so not line by line
                start = text.rfind("\n", 0, found.start()) + 1
                number += text.count("\n", end, start)
                end = newline if (newline := text.find("\n", found.end())) >= 0 else len(text)
                yield from ((kind, number, match) for match in self._pattern.finditer(text[start:end]))

    def _may_mean(self, holder: Holder, kind: str, number: int, match: re.Match[str]) -> bool:
        line = match.string
        before, after = line[max(match.start() - 100, 0) : match.start()], line[match.end() : match.end() + 100]
        if self._node.kind == "Namespace":
            return self._is_path_of_module(holder, before, after)
        if _FILE_SUFFIX.match(after) and not (self._node.kind == "NamedType" and holder.extractor):
            return False  # a file's name, unless code may load a view or a script by it
        if kind == "literal" and self._node.kind in ("Property", "Field") and "/" in (before[-1:], after[:1]):
            return False  # a part of a path or an address
        if qualifier := _QUALIFIER.search(before):
            if qualifier[1] in self._owner_names():
                return True
            if qualifier[1] in self._rival_owner_names():
                return False
        may_be_prose = kind == "literal" or (kind == "unread" and not is_coined(self._name))
        if may_be_prose and is_prose(line, match.start(), match.end()):
            return False
        is_common = not is_coined(self._name) or (self._node.kind != "Method" and self._namesakes)
        if kind == "literal" and is_common and not self._takes_weak_signs(self._node):
            return self._stands_by_lookup(holder, number) and self._could_reach(holder)
        return self._could_reach(holder)

    def _stands_by_lookup(self, holder: Holder, line: int) -> bool:
        """Whether a common name in a string is close to its type's name or to reflection, or is in a template."""
        nearby = "\n".join(self._reading.source_lines(holder.path)[max(line - 2, 0) : line])
        words = set(re.findall(r"\w+", nearby))
        return is_markup(holder.path) or bool(_LOOKUP.search(nearby)) or not words.isdisjoint(self._owner_names())

    def _is_path_of_module(self, holder: Holder, before: str, after: str) -> bool:
        is_in_path = before.endswith(("/", "\\", ".")) or re.match(r"[.:]\w", after)
        return bool(is_in_path) and holder.path != self._node.source_doc

    def _could_reach(self, holder: Holder) -> bool:
        """The commoner the name, the more the file must show that it knows the symbol's type or project."""
        node = self._node
        if holder.path == node.source_doc:
            return True
        if self._owner and self._files.holds(holder.path, self._owner_names()):
            return True
        is_private = self._reach.access(node) == "private"
        if is_coined(self._name) and not self._namesakes:
            return True
        if is_private or not self._takes_weak_signs(self._node):
            return False
        if is_coined(self._name):
            return self._reach.project_sees(holder.path, node)
        if holder.is_manifest:
            return False
        is_same_language = holder.extractor in (None, *self._files.index.extractors_of(node.source_doc or ""))
        return is_same_language and self._reach.project_sees(holder.path, node)

    def _is_accounted_for(self, holder: Holder, kind: str, line: int) -> bool:
        """Whether an edge or a declaration accounts for the name on that line."""
        if self._files.is_inside_asked(holder.path, line):
            return True
        graph = self._reading.snapshot

        def lines_of(nodes: Sequence[Node], types: frozenset[str] | None) -> set[tuple[str | None, int | None]]:
            entering = graph.edges([node.id for node in nodes], "in", types).values()
            sure = [edge for edges in entering for edge in edges if edge.trust != "ambiguous"]
            return {(edge.source_doc, line) for edge in sure for line in edge.lines}

        def accounted_for() -> set[tuple[str | None, int | None]]:
            if kind == "literal":
                return lines_of([self._node], None) | lines_of(self._namesakes, self._reading.roles.crossing)
            bearers = [self._node, *self._namesakes]
            return lines_of(bearers, None) | {(node.source_doc, node.line) for node in bearers}

        return (holder.path, line) in graph.cached(("accounted for", self._node.id, kind == "literal"), accounted_for)

    @cached_property
    def _namesakes(self) -> list[Node]:
        named = self._reading.snapshot.named(self._node.simple_name)
        return [node for node in named if node.simple_name == self._node.simple_name and node.id != self._node.id]

    def _owner_names(self) -> list[str]:
        """Those of the types through which the member can be named."""

        def find() -> list[str]:
            if self._owner is None:
                return []
            graph = self._reading.snapshot
            declarers = [owner.id for owner in graph.owners(self._types.contracts(self._node.id)).values()]
            types = graph.nodes([*self._types.subtypes(self._owner.id), *declarers]).values()
            return [each.simple_name for each in types]

        return self._reading.cached(("owner names", self._node.id), find)

    def _rival_owner_names(self) -> set[str]:
        def find() -> set[str]:
            owners = self._reading.snapshot.owners([node.id for node in self._namesakes]).values()
            return {owner.simple_name for owner in owners if owner.kind == "NamedType"}

        return self._reading.cached(("rival owners", self._node.id), find)
