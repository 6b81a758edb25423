"""Reading a tree-sitter tree: parsing, text, lines and comments. Every helper takes a missing node calmly."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import ClassVar

from tree_sitter import Language, Node, Parser

from edgehop_polyglot.engine.words import Located, Word, tokens

_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+!?|\*+(?!/)|//+!?|#+)|\*+/\s*$")
_LONGEST_SUMMARY = 300


@cache
def grammar(name: str) -> Language:
    module = import_module(f"tree_sitter_{name}")
    return Language((getattr(module, f"language_{name}", None) or module.language)())


def blank(match: re.Match[bytes]) -> bytes:
    """Spaces in place of a match, so that every offset and line stands."""
    return re.sub(rb"[^\n]", b" ", match[0])


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def fields(node: Node | None, name: str) -> list[Node]:
    return [child for child in node.children_by_field_name(name) if child.is_named] if node else []


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def first(node: Node | None) -> Node | None:
    for child in node.named_children if node else ():
        if not child.is_extra or child.is_error:
            return child
    return None


def last(node: Node | None) -> Node | None:
    return next(reversed(parts(node)), None)


def child(node: Node | None, *types: str) -> Node | None:
    """The first child of one of these types, be it a keyword."""
    if node:
        for candidate in node.children:
            if candidate.type in types:
                return candidate
    return None


def children(node: Node | None, *types: str) -> list[Node]:
    return [candidate for candidate in node.named_children if candidate.type in types] if node else []


def kind(node: Node | None) -> str:
    return node.type if node else ""


def errors(root: Node) -> list[Node]:
    """The outermost nodes that did not parse, in order."""
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            found.append(node)
        else:
            pending += [inner for inner in reversed(node.children) if inner.has_error]
    return found


def _damage(root: Node) -> int:
    return sum(node.end_byte - node.start_byte + 1 for node in errors(root))


class Source:
    """A file's text. Tree-sitter's offsets count the bytes of its UTF-8 form."""

    word_at: ClassVar[Callable[[int, Node], Word | None] | None] = None  # a language without it offers no rename
    sought: str | None = None  # the name whose spellings are `Located`

    def __init__(self, text: str, grammar_name: str) -> None:
        self.grammar_name = grammar_name
        self._parser = Parser(grammar(grammar_name))
        self._bytes = text.encode("utf-8", "replace")
        self._lines = text.split("\n")
        self._first_line = 1

    def repairs(self, source: bytes) -> Iterator[bytes]:
        """Texts of the same shape to try in turn, when the grammar stumbles on this one."""
        return iter(())

    def parse(self) -> Node:
        root = self._parser.parse(self._bytes).root_node
        if root.has_error:
            for repaired in self.repairs(self._bytes):
                if root.has_error and repaired != self._bytes:
                    other = self._parser.parse(repaired).root_node
                    if _damage(other) < _damage(root):
                        root, self._bytes = other, repaired
        return root

    def words(self, name: str) -> list[Word] | None:
        read = type(self).word_at
        if read is None:
            return None
        found = [read(offset, token) for offset, token in tokens(self.parse(), self._bytes, name)]
        return [word for word in found if word]

    @contextmanager
    def fragment(self, text: str, line: int) -> Iterator[Node]:
        """Parse code that the grammar left as tokens or a string. Within the block, only its nodes can be read."""
        outer = self._bytes, self._first_line, self.sought
        self._bytes, self._first_line, self.sought = text.encode("utf-8", "replace"), line, None
        try:
            yield self._parser.parse(self._bytes).root_node
        finally:
            self._bytes, self._first_line, self.sought = outer

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        text = self._bytes[node.start_byte : node.end_byte].decode("utf-8", "replace")
        if text != self.sought:
            return text
        located = Located(text)
        located.offset = node.start_byte
        return located

    def compact(self, node: Node | None) -> str:
        """A node's text, the same however it is laid out."""
        words = self.text(node).split()
        return words[0] if len(words) == 1 else re.sub(r" ?([^\w ]) ?", r"\1", " ".join(words))

    def line(self, node: Node | None) -> int:
        return node.start_point[0] + self._first_line if node else 0

    def end_line(self, node: Node) -> int:
        row, column = node.end_point
        return row + self._first_line - (column == 0 and row > node.start_point[0])

    def heading(self, node: Node, name: Node | None, body: Node | None) -> str:
        """A declaration from the line of its name up to its body."""
        start = max(node.start_byte, name.start_byte - name.start_point[1]) if name else node.start_byte
        end = min(body.start_byte if body else node.end_byte, start + 2 * _LONGEST_SUMMARY)
        return " ".join(self._bytes[start:end].decode("utf-8", "ignore").split()).rstrip(" {:;=")[:_LONGEST_SUMMARY]

    def comment_above(self, node: Node, marks: tuple[str, ...]) -> str | None:
        """The first paragraph of the comment that ends on the line before a declaration and its attributes."""
        lines, end = self._lines, min(self.line(node) - 1, len(self._lines) - 1)
        if len(lines[end]) - len(lines[end].lstrip()) < node.start_point[1] - 24:
            return None  # it does not begin its line
        while end > 0 and lines[end - 1].lstrip().startswith(("#[", "template")):
            end -= 1
        start = end
        while start > 0 and lines[start - 1].lstrip().startswith(marks):
            start -= 1
        if start == end or (lines[start].lstrip().startswith("*") and "*/" not in lines[end - 1]):
            return None
        return summary("\n".join(_COMMENT_MARKS.sub("", line) for line in lines[start : min(end, start + 8)]))


def summary(documentation: str) -> str | None:
    paragraph = re.split(r"\n\s*(?:\n|@)", documentation.strip()[: 4 * _LONGEST_SUMMARY], maxsplit=1)[0]
    return None if paragraph.startswith("@") else " ".join(paragraph.split())[:_LONGEST_SUMMARY] or None
