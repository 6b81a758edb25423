"""Every place where a name is written and means a node, for renaming.

The lowered form holds lines but no columns. So the file is lowered again, with each spelling of the one name
`Located`, and bound by a binder that notes what those come to mean. Words that the binder never meets, such as the
types in signatures, are then looked up from the declaration around them.

A word that means several symbols ties them together, and core renames them all. That is how a Go type takes along the
fields that embed it, and a Python attribute its namesakes in the bases.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from edgehop import Fragment, Index, Occurrence, Unit
from edgehop_polyglot.binder import Binder, analysis_of
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.calls import PendingCall
from edgehop_polyglot.engine.ir import Mode, Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, AS_VALUE, Engine, Language
from edgehop_polyglot.engine.values import Found, Frame, Rival, Target, Type, Value, as_type, type_of_receiver
from edgehop_polyglot.engine.words import Located, Word

_USES = (AS_TYPE, AS_CALLEE, AS_VALUE)
# Their keywords are fields of their first argument, or of their receiver.
_COPYING_FUNCTIONS = ("dataclasses.replace", "copy.replace", "attr.evolve", "attrs.evolve")
_COPYING_METHODS = ("_replace", "__replace__")


class _Meaning(NamedTuple):
    offset: int
    key: str
    role: str


class _Surroundings(NamedTuple):
    """What is in view within a declaration."""

    lines: range
    frame: Frame
    locals: dict[str, Value]


def occurrences(language: Language, unit: Unit, text: str, index: Index, name: str) -> list[Occurrence] | None:
    lowerer = language.lowerer(unit, text)
    words = lowerer.words(name)
    if words is None:
        return None
    lowerer.sought = name
    body: ir.Body = lowerer.summarize().body
    source = text.encode("utf-8", "replace")
    finder = _Finder(analysis_of(language, index), body, name, words)
    finder.declare(body.file)
    for word in words:
        finder.look_up(word, source.count(b"\n", 0, word.offset) + 1)
    declared = {(meaning.offset, meaning.key) for meaning in finder.meanings if meaning.role == "declaration"}
    found = []
    for offset, key, role in finder.meanings:
        if role != "reference" or (offset, key) not in declared:
            before = source[source.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="replace")
            found.append(Occurrence(source.count(b"\n", 0, offset) + 1, len(before) + 1, key, role))
    return sorted(found)


class _Finder(Binder):
    def __init__(self, program: Engine, body: ir.Body, name: str, words: list[Word]) -> None:
        super().__init__(program, body, Fragment(body.file.symbol.path))
        self._frameworks = None
        self.meanings: set[_Meaning] = set()
        self._sought = name
        self._left_to_syntax = {word.offset for word in words if word.reading == "member"}
        self._met: set[int] = set()
        self._surroundings: list[_Surroundings] = []  # inner ones first
        self._word: Located | None = None  # the one that is being bound
        self._is_called = False

    # Noting.

    def _note(self, offset: int, symbols: Iterable[Symbol], role: str = "reference") -> None:
        for symbol in symbols:
            if symbol.name == self._sought and symbol.key:
                self.meanings.add(_Meaning(offset, symbol.key, role))
                if symbol.flags & ir.IS_HIDDEN:
                    self._note_embedded(offset, symbol)

    def _note_embedded(self, offset: int, field: Symbol) -> None:
        """The field of an unnamed struct is no node, but it must follow the type that it is named after."""
        owner = self.types.owner(field)
        if field.type and owner and owner.symbol and field.type in owner.symbol.bases:
            embedded = self.scopes.qualified(self.scopes.frame(field.frame), field.type.path, AS_TYPE)
            self._note(offset, _symbols(embedded))

    def _doubt(self, offset: int, role: str = "unsure") -> None:
        self.meanings.add(_Meaning(offset, self.file.key, role))

    @contextmanager
    def _binding(self, name: str, *, is_called: bool = False, is_local: bool = False) -> Iterator[None]:
        outer = self._word, self._is_called
        self._word, self._is_called = None, is_called
        if isinstance(name, Located):
            self._met.add(name.offset)
            if not is_local and name.offset not in self._left_to_syntax:
                self._word = name
        yield
        self._word, self._is_called = outer

    def reach(
        self,
        edge_type: str,
        symbols: Sequence[Symbol],
        line: int,
        receiver: Target | None = None,
        *,
        rule: str | None = None,
        mode: Mode = "read",
    ) -> None:
        if self._word is not None and rule is None:
            self._note(self._word.offset, symbols)

    def value_of(self, found: Found, line: int, receiver: Target | None = None, mode: Mode = "read") -> Value:
        if self._word is not None and not (self._is_called and self.language.lowerer.overloads):
            self._note(self._word.offset, _symbols(found))
        return super().value_of(found, line, receiver, mode)

    # Where the binder meets a name.

    def evaluate(self, expr: ir.Expr) -> Value:
        if isinstance(expr, ir.Let | ir.Assign | ir.Name):
            self._pass_over(expr.name)
        elif isinstance(expr, ir.Lambda):
            self._pass_over(*[parameter.name for parameter in expr.parameters])
        with self._binding(""):  # an argument is no part of the name that is called
            return super().evaluate(expr)

    def _pass_over(self, *names: str) -> None:
        self._met.update(name.offset for name in names if isinstance(name, Located))

    def name(self, name: str, line: int, mode: Mode = "read") -> Value:
        with self._binding(name):
            return super().name(name, line, mode)

    def member(self, receiver: Value | Rival, name: str, line: int, use: int = AS_VALUE, mode: Mode = "read") -> Value:
        self._check_receiver(receiver, name)
        with self._binding(name):
            return super().member(receiver, name, line, use, mode)

    def call_name(self, call: PendingCall) -> Value:
        is_local = call.name in self.locals and not self.language.methods_apart
        with self._binding(call.name, is_called=True, is_local=is_local):
            return super().call_name(call)

    def invoke(self, receiver: Value | Rival, call: PendingCall) -> Value:
        self._check_receiver(receiver, call.name)
        if call.name in _COPYING_METHODS:
            self._note_labels(receiver if isinstance(receiver, Type) else None, call)
        with self._binding(call.name, is_called=True):
            return super().invoke(receiver, call)

    def _check_receiver(self, receiver: Value | Rival, name: str) -> None:
        """With duck typing, a type that was only inferred is one of those that may come here."""
        if self.language.is_dynamic and isinstance(name, Located) and isinstance(receiver, Type | Rival):
            type = type_of_receiver(receiver)
            if type.is_loose and type.name != ir.CLASS_OF:
                self._doubt(name.offset, "inferred")

    def _set_field(self, type: Type | None, field: ir.FieldValue) -> None:
        with self._binding(field.name):
            super()._set_field(type, field)

    def construct(self, type: Type | None, call: PendingCall) -> Value:
        """Where no constructor is written, keywords are fields: a dataclass's, or an annotation's elements."""
        constructors = self.members.find(type, ir.CONSTRUCTOR, AS_CALLEE) if type else []
        taken = {parameter.label for each in constructors if each.symbol.key for parameter in each.symbol.parameters}
        if self._sought not in taken:
            self._note_labels(type, call)
        return super().construct(type, call)

    def leave(self, name: str, call: PendingCall) -> None:
        if name in _COPYING_FUNCTIONS and call.values:
            self._note_labels(as_type(call.values[0]), call)

    def _note_labels(self, type: Type | None, call: PendingCall) -> None:
        use = AS_CALLEE if self.language.methods_apart else AS_VALUE
        for label in call.labels or ():
            if isinstance(label, Located) and type:
                self._note(label.offset, _symbols(self.members.find(type, label, use)))
            elif isinstance(label, Located):
                self._doubt(label.offset)

    def import_(self, expr: ir.Import) -> Value:
        symbol = expr.symbol
        if isinstance(imported := symbol.target[-1], Located) and len(symbol.target) > 1:
            meant = [each for use in _USES for each in _symbols(self.scopes.follow(symbol, use))]
            self._note(imported.offset, meant)
            if isinstance(symbol.name, Located):  # `import a as a` marks a re-export
                self._note(symbol.name.offset, meant)
        return super().import_(expr)

    def declare(self, expr: ir.Declare) -> Value:
        symbol, name = expr.symbol, expr.heading.name
        if isinstance(name, Located) and symbol.kind != ir.EXTENSION:
            self._note_declaration(name.offset, symbol)
        return super().declare(expr)

    def leave_declaration(self, expr: ir.Declare) -> None:
        if expr.symbol.kind != ir.FIELD or expr.symbol.flags & ir.IS_PROPERTY:
            lines = range(expr.heading.line, expr.heading.end_line + 1)
            self._surroundings.append(_Surroundings(lines, self.frame, self.locals))

    def _note_declaration(self, offset: int, symbol: Symbol) -> None:
        self._met.add(offset)
        if symbol.type and symbol.type.name is symbol.name:  # one word: an embedded field, named after its type
            embedded = self.scopes.qualified(self.scopes.frame(symbol.frame), symbol.type.path, AS_TYPE)
            if not _symbols(embedded):
                return  # a package's, whose name is not ours to change
        self.meanings.add(_Meaning(offset, symbol.key, "declaration"))
        if symbol.name == ir.CONSTRUCTOR:
            return
        own = self.types.owner(symbol)
        namesakes = self.scopes.declared(own.identity if own else self.file.scope, symbol.name)
        if any(other.kind == ir.IMPORTED for other in namesakes):
            self._doubt(offset)  # which of the two a use means is decided at run time
        if not self.language.lowerer.overloads:  # rivals, as under build tags
            self._note(offset, namesakes)
        elif symbol.kind == ir.TYPE:
            folder = posixpath.dirname(symbol.path)
            self._note(offset, [s for s in namesakes if s.kind == ir.TYPE and posixpath.dirname(s.path) == folder])
        if own and self.language.is_dynamic:
            for ancestor in self.members.ancestors(own):
                self._note(offset, _symbols(self.members.own(ancestor, symbol.name)))
        elif own and symbol.kind == ir.FIELD:  # a record's accessor may implement a method
            for accessor in namesakes:
                if accessor.key == symbol.key and accessor.kind == ir.FUNCTION:
                    self._note(offset, [base for base, _ in self.members.overridden(own, accessor)])

    # The words that are left.

    def look_up(self, word: Word, line: int) -> None:
        if word.reading == "value" and word.offset in self._met:
            return
        around = next((each for each in self._surroundings if line in each.lines), self._surroundings[-1])
        self.frame, self.locals = around.frame, around.locals
        if not word.path:
            self._doubt(word.offset)
        elif word.reading == "member":
            own = self.types.enclosing(self.frame)
            members = self.scopes.declared(own.identity, self._sought) if own else ()
            self._note(word.offset, self.scopes.suited(members, AS_VALUE))
        elif word.reading == "symbol":
            is_type = self.language.methods_apart and word.path[0]  # an import starts at the root
            for use in (AS_TYPE,) if is_type else _USES:
                self._note(word.offset, _symbols(self.scopes.qualified(self.frame, word.path, use)))
        else:
            last = Located(self._sought)
            last.offset = word.offset
            head, *others = *word.path[:-1], last
            self.evaluate(ir.Chain(ir.Name(head, line), [ir.Member(name, line) for name in others]))


def _symbols(found: Found) -> list[Symbol]:
    return [member.symbol for member in found] if isinstance(found, list) else []
