"""Parses a XAML file. Elements are built from the parser's tokens, so a broken tag spoils only itself."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Final, NamedTuple

import tree_sitter
import tree_sitter_xml

from edgehop_roslyn.xaml.extensions import MAX_DEPTH, read_value
from edgehop_roslyn.xaml.model import Element, Property, Word

_NOT_ASCII: Final = re.compile(r"[^\0-\x7f]")
_NAME: Final = re.compile(r"[\w:.-]*")
_TOKENS: Final = frozenset(("<", "</", ">", "/>", "Attribute"))


class Document(NamedTuple):
    elements: list[Element]  # each after its parent, and the root first
    errors: list[tuple[int, int]]  # the first and last offsets of what did not parse
    is_too_deep: bool


class _Open(NamedTuple):
    """A tag whose end is still to come."""

    name: str
    element: Element
    property: Property | None  # if it is a property element
    content: int  # the offset after its start tag


def _as_ascii(text: str) -> bytes:
    """The grammar knows only ASCII names. With a byte for each character, its offsets are the text's too."""
    return _NOT_ASCII.sub("_", text).encode()


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_xml.language_xml()))


def parse(text: str) -> Document:
    root = _parser().parse(_as_ascii(text)).root_node
    builder = _Builder(text)
    for token in _tokens(root):
        builder.take(token)
    builder.end_start_tag(len(text))
    return Document(builder.elements, list(_errors(root)) if text.strip() else [], builder.is_too_deep)


def _tokens(root: tree_sitter.Node) -> Iterator[tree_sitter.Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _TOKENS:
            yield node
        elif node.child_count:
            pending += reversed(node.children)


def _errors(root: tree_sitter.Node) -> Iterator[tuple[int, int]]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error]
        if broken:
            pending += reversed(broken)
        else:
            yield node.start_byte, max(node.start_byte, node.end_byte - 1)


class _Builder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[_Open] = []
        self._name: Word | None = None  # of the start tag that is being read
        self._attributes: list[tuple[Word, Word]] = []
        self.elements: list[Element] = []
        self.is_too_deep = False

    def take(self, token: tree_sitter.Node) -> None:
        kind, start, end = token.type, token.start_byte, token.end_byte
        if kind == "Attribute":
            value = token.children[-1]
            written = Word(self._text[value.start_byte + 1 : value.end_byte - 1], value.start_byte + 1)
            self._attributes.append((self._name_at(start), written))
            return
        self.end_start_tag(end, is_empty=kind == "/>")
        if kind == "<":
            self._name, self._attributes = self._name_at(end), []
        elif kind == "</":
            self._close(self._name_at(end), start)

    def _name_at(self, at: int) -> Word:
        found = _NAME.match(self._text, at)
        return Word(found[0] if found else "", at)

    def end_start_tag(self, end: int, *, is_empty: bool = False) -> None:
        name, self._name = self._name, None
        if name is None or not name.text:
            return
        if len(self._open) >= MAX_DEPTH:
            self.is_too_deep = True
            return
        outer = self._open[-1] if self._open else None
        # What follows an end tag too many still belongs to the root.
        parent = outer.element if outer else next(iter(self.elements), None)
        prefixes = self._prefixes(parent.prefixes if parent else {})
        if parent and "." in name.text:
            parent.properties.append(Property(name, prefixes))
            parent.prefixes = prefixes
            opened = _Open(name.text, parent, parent.properties[-1], end)
        else:
            opened = _Open(
                name.text, self._element(name, prefixes, parent, outer.property if outer else None), None, end
            )
        if not is_empty:
            self._open.append(opened)

    def _prefixes(self, inherited: Mapping[str, str]) -> Mapping[str, str]:
        declared = {name.text.partition(":")[-1]: value.text for name, value in self._attributes if _is_xmlns(name)}
        return {**inherited, **declared} if declared else inherited

    def _element(
        self, name: Word, prefixes: Mapping[str, str], parent: Element | None, holder: Property | None
    ) -> Element:
        element = Element(name, prefixes, parent, holder)
        self.elements.append(element)
        if holder:
            holder.values.append(element)
        for attribute, value in self._attributes:
            if not _is_xmlns(attribute):
                element.properties.append(Property(attribute, prefixes))
                self.elements += read_value(value, element, element.properties[-1])
        return element

    def _close(self, name: Word, start: int) -> None:
        if all(each.name != name.text for each in reversed(self._open)):
            return
        while (opened := self._open.pop()).name != name.text:
            pass
        closed = opened.property or opened.element
        closed.closing = name
        if self._text.find("<", opened.content, start) < 0:
            closed.text = Word(self._text[opened.content : start], opened.content).stripped()


def _is_xmlns(name: Word) -> bool:
    return name.text.partition(":")[0] == "xmlns"
