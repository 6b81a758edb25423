"""The values that a framework sees. Each part of one is worked out when it is first asked for.

The questions (`texts`, `calls`, `functions`, `types`, `items`) answer for every option of a value. If the answer rests
on a `Parameter`, they note that, and the framework is called again for each caller. `options` notes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final, Literal, NamedTuple, Protocol, TypeAlias

from edgehop.frameworks import terms
from edgehop.frameworks.declarations import BoundDeclaration, BoundType

if TYPE_CHECKING:
    from edgehop.frameworks.calls import BoundCall
    from edgehop.frameworks.frames import Frame

Need: TypeAlias = Literal["caller", "object"]  # who knows more: the caller, or the subclass or maker of `this`

_HOLE_KINDS: Final = {
    **dict.fromkeys(("Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64"), "int"),
    **dict.fromkeys(("int", "long", "Int", "Long", "Integer", "int32", "int64"), "int"),
    **dict.fromkeys(("Guid", "UUID"), "guid"),
    **dict.fromkeys(("Boolean", "bool", "boolean"), "bool"),
    **dict.fromkeys(("String", "string", "str"), "string"),
}


class Resolver(Protocol):
    """What values ask of the evaluator."""

    needs: set[Need]
    root: Frame

    def evaluate(self, term: terms.Term, frame: Frame) -> Value: ...
    def argument(self, site: terms.Invoke, frame: Frame, position: int | None, names: Sequence[str]) -> Value: ...
    def read(self, holder: Value, read: terms.Read, frame: Frame) -> Value: ...
    def call(self, site: terms.Invoke, frame: Frame) -> BoundCall: ...
    def chained(self, call: BoundCall) -> BoundCall | None: ...
    def note_type_parameters(self, types: Sequence[BoundType]) -> None: ...


class Hole(NamedTuple):
    """A piece of text that is not known."""

    kind: str | None = None  # "int", "guid", "bool", "string", or "type" for a type's name
    parameter: Parameter | None = None


Pieces: TypeAlias = tuple[str | Hole, ...]


class Value:
    """What an expression may be at run time. It is false if it is absent: null, or an argument that is left out."""

    type: BoundType | None = None

    def options(self) -> Sequence[Value]:
        """The values that it may be, none of them a `Choice`."""
        return (self,)

    def texts(self) -> list[str]:
        """Each text that it may spell, with `{}` for each unknown piece. Empty if it is absent."""
        return list(dict.fromkeys(_spell(option.pieces(), is_url=False) for option in self.options()))

    def text(self) -> str | None:
        """The first of `texts`."""
        return next(iter(self.texts()), None)

    def urls(self) -> list[str]:
        """As `texts`, but never empty, and holes tell their types (`{:int}`). A query makes no wrapper."""
        found = list(dict.fromkeys(_spell(option.pieces(), is_url=True) for option in self.options()))
        # Among several values, the empty one is what the variable started with.
        return [url for url in found if url] or found or ["{}"]

    def field(self, name: str) -> Value:
        """A field of a record, or a property of an object."""
        return Unknown(None)

    def items(self) -> list[Value]:
        """The items of a list. Anything else is its own only item."""
        found: list[Value] = []
        for option in self.options():
            found += option.listed() if isinstance(option, Items) else [option]
        return found

    def calls(self) -> list[BoundCall]:
        """The calls that may have made it."""
        return [option.call for option in self._asked() if isinstance(option, Instance)]

    def known_calls(self) -> list[BoundCall]:
        """As `calls`, for a detail that is not worth making a wrapper of."""
        return [option.call for option in self.options() if isinstance(option, Instance)]

    def functions(self) -> list[Function]:
        return [option for option in self._asked() if isinstance(option, Function)]

    def types(self) -> list[BoundType]:
        """The types that it may have. For a `TypeValue`, the type that it names."""
        for option in self.options():
            if isinstance(option, Parameter) and not option.is_stored and (not option.type or option.type.is_abstract):
                option.note()
        return list(dict.fromkeys(option.type for option in self.options() if option.type))

    def pieces(self) -> Pieces:
        """For the evaluator: an option as text."""
        return (Hole(_hole_kind(self.type)),)

    def _asked(self) -> Sequence[Value]:
        for option in self.options():
            if isinstance(option, Parameter) and not option.is_stored:
                option.note()
        return self.options()


class Text(Value):
    """Text with holes."""

    def __init__(self, pieces: Pieces, type: BoundType | None = None) -> None:
        self._pieces, self.type = pieces, type

    def pieces(self) -> Pieces:
        return self._pieces


class Choice(Value):
    """One of several values, or of none."""

    def __init__(self, options: Sequence[Value]) -> None:
        self._options = options

    def options(self) -> Sequence[Value]:
        return self._options

    def field(self, name: str) -> Value:
        return choice([option.field(name) for option in self._options])

    def __bool__(self) -> bool:
        return bool(self._options)


ABSENT: Final = Choice(())
MOST_OPTIONS: Final = 16


def choice(values: Sequence[Value]) -> Value:
    distinct: dict[object, Value] = {}
    for value in values:
        for option in value.options():
            distinct.setdefault(option.pieces() if isinstance(option, Text) else option, option)
    options = list(distinct.values())[:MOST_OPTIONS]
    return options[0] if len(options) == 1 else Choice(options)


class Items(Value):
    """An array, a list or a tuple."""

    def __init__(self, listed: Callable[[], list[Value]]) -> None:
        self.listed = listed


class Record(Value):
    """An object literal or a dictionary."""

    def __init__(self, resolver: Resolver, written: terms.Fields, frame: Frame) -> None:
        self._resolver, self._written, self._frame = resolver, written, frame

    def names(self) -> list[str]:
        """Of the fields that are written in it."""
        return list(dict.fromkeys(name for name, _ in self._written.fields if name is not None))

    def origin(self, name: str) -> BoundDeclaration | None:
        """The constant or variable that a field is set to, where it matters which and not what that holds."""
        term = dict(self._written.fields).get(name)
        while isinstance(term, terms.Deferred):
            term = term.make()
        return term.member if isinstance(term, terms.Read) else None

    def field(self, name: str) -> Value:
        possible: list[Value] = []
        for written_name, term in reversed(self._written.fields):
            if written_name == name:
                return choice([self._resolver.evaluate(term, self._frame), *possible])
            if written_name is None:
                spread = self._resolver.evaluate(term, self._frame).field(name)
                possible.append(spread)
                if spread and not any(isinstance(option, Unknown) for option in spread.options()):
                    break
        return choice(possible)


class Function(Value):
    """A declared function, or a lambda. An edge to it ends at `key`, with `lines` for its `target_lines`."""

    def __init__(
        self, resolver: Resolver, declaration: BoundDeclaration | None, code: terms.Code | None, frame: Frame
    ) -> None:
        self._resolver, self.code, self.frame = resolver, code, frame
        self.declaration = declaration  # the function, or the one that the lambda stands in
        self.is_lambda = code is not None

    @property
    def key(self) -> str | None:
        return self.declaration.key if self.declaration else None

    @property
    def lines(self) -> tuple[int, int] | None:
        """The first and last of a lambda that is written in the caller."""
        is_local = self.declaration == self._resolver.root.function
        return self.code.lines if self.code and is_local else None

    @property
    def passed_to(self) -> BoundCall | None:
        """The call that a lambda is an argument of."""
        site = self.code.passed_to if self.code else None
        return self._resolver.call(site, self.frame) if site else None

    def returned_by(self, given_to: BoundCall) -> BoundCall | None:
        """The call that gave a lambda back, among the arguments of another: `guard(handler)`."""
        for frame in self.frame.outwards() if self.code else ():
            if frame.site and frame.caller is given_to.frame:
                return self._resolver.call(frame.site, given_to.frame)
        return None

    def body(self) -> list[BoundCall]:
        """The calls that a lambda makes, each after those in its receiver and arguments."""
        return [self._resolver.call(site, self.frame) for site in (self.code.calls if self.code else ())]

    def attributes(self) -> list[BoundCall]:
        if self.code:
            return [self._resolver.call(site, self.frame) for site in self.code.attributes]
        return self.declaration.attributes() if self.declaration else []

    def result(self) -> Value:
        if self.code:
            return self._resolver.evaluate(terms.Either(self.code.results), self.frame)
        return self.declaration.value() if self.declaration and self.key else Unknown(None)


class TypeValue(Value):
    """A type or a module: `typeof(Order)`, a class that is passed, or an import."""

    type: BoundType

    def __init__(self, resolver: Resolver, type: BoundType) -> None:
        self._resolver, self.type = resolver, type

    def types(self) -> list[BoundType]:
        self._resolver.note_type_parameters([self.type])
        return [self.type]

    def field(self, name: str) -> Value:
        return self._resolver.read(self, terms.Read(name), self._resolver.root)


class Instance(Value):
    """The result of a `new`, or of a call that cannot be seen into."""

    def __init__(self, call: BoundCall, type: BoundType | None) -> None:
        self.call, self.type = call, type

    def field(self, name: str) -> Value:
        return self.call.resolver.read(self, terms.Read(name), self.call.frame)


class Unknown(Value):
    """A value that cannot be followed further. If it is read from somewhere, as `Clients.All` is, it says where."""

    def __init__(self, resolver: Resolver | None, type: BoundType | None = None, name: str = "") -> None:
        self._resolver, self.type, self.name = resolver, type, name
        self.member: BoundDeclaration | None = None
        self.holder: Value = ABSENT

    def field(self, name: str) -> Value:
        if self._resolver is None:
            return Unknown(None, None, name)
        return self._resolver.read(self, terms.Read(name), self._resolver.root)


class Parameter(Unknown):
    """A parameter, or a field of one, whose value we have not been given. `this` is one, with no position."""

    position: int | None = None
    function: Function | None = None  # whose it is
    need: Need | None = None

    @property
    def declared_by(self) -> BoundDeclaration | None:
        """The function whose very parameter it is, unless that is a lambda."""
        is_direct = self.function and not self.function.is_lambda and not self.holder
        return self.function.declaration if self.function and is_direct else None

    @property
    def is_stored(self) -> bool:
        """Whether it is a constructor's, and reached the code through a field. Only text is followed so far."""
        return self.need == "object"

    def pieces(self) -> Pieces:
        is_scalar = self.type is not None and self.type.declaration.kind in ("enum", "struct")
        return (Hole(_hole_kind(self.type), None if is_scalar else self),)

    def note(self) -> None:
        """Say that what the framework writes depends on it."""
        if self._resolver and self.need:
            self._resolver.needs.add(self.need)


def _hole_kind(declared: BoundType | None) -> str | None:
    if declared and declared.name == "Nullable" and declared.arguments:
        declared = declared.arguments[0]
    return _HOLE_KINDS.get(declared.name) if declared else None


def _spell(pieces: Pieces, *, is_url: bool) -> str:
    spelled = ""
    for piece in pieces:
        if isinstance(piece, str):
            spelled += piece
            continue
        # A number or a flag can hold no stretch of a path, so callers would add nothing to it.
        if piece.parameter and piece.kind in (None, "string") and not (is_url and "?" in spelled):
            piece.parameter.note()
        spelled += f"{{:{piece.kind}}}" if is_url and piece.kind else "{}"
    return spelled
