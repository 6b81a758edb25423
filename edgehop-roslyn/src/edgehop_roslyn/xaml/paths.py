"""Binds the path of a binding, in all four dialects.

Order.Lines[0].Total        members, and an item
Orders/Total                the current item (WPF)
(local:Help.Text)           an attached property
((local:Order)Tag).Total    a cast (Avalonia, WinUI)
local:Text.Join(First, 'x') a static member, and a call (WinUI)
!#box.Text, $parent[Window] a negation, a named element and an ancestor (Avalonia)
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple, Protocol

from edgehop_roslyn.binding import conversions
from edgehop_roslyn.binding.findings import Access
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import records
from edgehop_roslyn.xaml.model import Element, Word
from edgehop_roslyn.xaml.symbols import Symbols

CONTEXT_PROPERTIES: Final = ("DataContext", "BindingContext")

_SELECTION: Final = ("SelectedItem", "CurrentItem")
_NAME: Final = r"[^\W\d]\w*"
_STEP: Final = re.compile(
    rf"""(?P<attached>\(\s*(?:\w+:)?{_NAME}\.{_NAME}\s*\))
    |(?P<cast>\(\s*(?:\w+:{_NAME}|{_NAME}(?=\s*\)[\w$\#]))\s*\))
    |(?P<ancestor>\$parent(?:\[[^\]]*\])?)|(?P<self>\$self)|(?P<named>\#{_NAME})
    |(?P<type>\w+:{_NAME})|(?P<member>{_NAME})|(?P<index>\[[^\]]*\])
    |'[^']*'|&\w+;|\d[\w.]*|(?P<sign>[(),/^])""",
    re.VERBOSE,
)


class Source(NamedTuple):
    """An object that a path starts from, or has come to."""

    type: Type = UNKNOWN
    rule: str | None = None  # why its type is only inferred
    element: Element | None = None  # if it is one of the file's
    is_exact: bool = False  # no member that its type lacks can be the repository's


NOWHERE: Final = Source()


class Surroundings(Protocol):
    """What a path asks of the elements around it."""

    def context(self, element: Element) -> Source: ...
    def items(self, element: Element) -> Source: ...
    def named(self, name: Word, where: Element) -> Source: ...
    def ancestor(self, wanted: Type | None, where: Element) -> Source: ...
    def itself(self, where: Element) -> Source: ...


class _Bracket(NamedTuple):
    result: Source | None  # of the call that it belongs to
    cast: Source | None  # that waits outside it


def item_of(collection: Source, rule: str | None = None) -> Source:
    return Source(conversions.element_type(collection.type) or UNKNOWN, collection.rule or rule)


class Paths:
    def __init__(self, symbols: Symbols, surroundings: Surroundings) -> None:
        self._symbols, self._around = symbols, surroundings

    def bind(self, path: Word, start: Source, where: Element, access: Access = "read") -> Source:
        """`access` is that of its last member."""
        current = start
        cast: Source | None = None
        brackets: list[_Bracket] = []
        for step in _STEP.finditer(path.text):
            word, is_last = path.part(*step.span()), step.end() == len(path.text)
            if step.lastgroup == "cast":
                current = cast = Source(self._symbols.type_named(word.part(1, -1).stripped(), where))
                if path.text[step.end() : step.end() + 1] != ".":
                    current = start
            elif word.text == "(":
                is_call = path.text[: step.start()][-1:].isalnum()
                brackets.append(_Bracket(current if is_call else None, cast))
                current, cast = start, None
            elif word.text == ",":
                current, cast = start, None
            elif word.text == ")" and brackets:
                closed = brackets.pop()
                current, cast = closed.result or cast or current, closed.cast
            else:
                current = self._step(step.lastgroup or "", word, current, where, access if is_last else "read")
        return current

    def _step(self, kind: str, word: Word, current: Source, where: Element, access: Access) -> Source:
        match kind:
            case "member":
                return self.member(word, current, access)
            case "type":
                return Source(self._symbols.type_named(word, where), is_exact=True)
            case "attached":
                return self._attached(word.part(1, -1).stripped(), where)
            case "named":
                return self._around.named(word.part(1), where)
            case "self":
                return self._around.itself(where)
            case "ancestor":
                return self._ancestor(word, where)
            case "index":
                return self._index(word, current)
            case "sign" if word.text == "/":
                return item_of(current)
            case "sign" if word.text == "^" and current.type.arguments:  # the result of a task or an observable
                return Source(current.type.arguments[0], current.rule)
        return NOWHERE

    def member(self, name: Word, owner: Source, access: Access = "read") -> Source:
        receiver = known.underlying(owner.type)
        if found := self._symbols.members(receiver, name.text):
            self._symbols.note(found, name.at, receiver, owner.rule, access)
        if owner.element and name.text in CONTEXT_PROPERTIES:
            return self._around.context(owner.element)
        if owner.element and name.text in _SELECTION and not (found and found[0].member.node):
            return self._around.items(owner.element)
        if found:
            return Source(found[0].type, owner.rule)
        may_be_ours = not owner.is_exact or receiver is UNKNOWN  # the object may be of a derived type
        if may_be_ours and name.text not in CONTEXT_PROPERTIES:
            self._symbols.note_unbound(name)
        return NOWHERE

    def _attached(self, written: Word, where: Element) -> Source:
        owner, name = self._symbols.type_named(written.before("."), where), written.after(".")
        if self._symbols.members(owner, name.text):
            return self.member(name, Source(owner))
        return Source(self._symbols.attached(owner, name, "read"))

    def _ancestor(self, word: Word, where: Element) -> Source:
        name = word.after("[").part(0, -1)
        if ";" in name.text:  # a level picks one of several, so only the type is known
            return Source(self._symbols.type_named(name.before(";").stripped(), where))
        if "[" not in word.text:
            return self._around.ancestor(None, where)
        if name.text.isdigit():
            return NOWHERE
        return self._around.ancestor(self._symbols.type_named(name.stripped(), where), where)

    def _index(self, word: Word, owner: Source) -> Source:
        found = self._symbols.members(owner.type, records.INDEXER)
        if len(found) > 1:
            key = known.INT if word.text[1:-1].isdigit() else known.STRING
            found = [each for each in found if each.parameter_types == [key]] or found
        self._symbols.note(found, word.at, owner.type, owner.rule, is_implicit=True)
        return Source(found[0].type, owner.rule) if found else item_of(owner)
