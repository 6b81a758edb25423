"""Types, as immutable values. One with members holds only the row that declares them, so that they stay lazy."""

from __future__ import annotations

import builtins
import typing
from collections.abc import Iterable, Sequence
from typing import Final, Generic, TypeVar, final

from msgspec import Struct

from edgehop_oxc import rows as r

T = TypeVar("T")
R = TypeVar("R", bound=r.Row)


class Table:
    """The rows of an entry, or of a script's body."""

    __slots__ = ("is_shape", "known", "path", "rows")

    def __init__(self, path: str, rows: Sequence[r.Row], *, is_body: bool = False, is_shape: bool = False) -> None:
        self.path, self.rows = path, rows
        self.is_shape = is_shape  # it is our own account of a package
        # The types of a body's rows. Those of an entry are shared between files, and so are kept by the index.
        self.known: list[Type | Assumed[Type] | None] | None = [None] * len(rows) if is_body else None

    def at(self, index: int, kind: type[R]) -> R:
        """A row that can only be of one kind."""
        row = self.rows[index]
        assert isinstance(row, kind)
        return row

    def release(self) -> None:
        """Let go of a body: the index keeps the types that mention it, though nothing asks for them again."""
        self.rows, self.known = (), None


@final
class Assumed(Struct, Generic[T], frozen=True):
    """A result that rests on a package's shape, and so is less certain than the source."""

    value: T


class Ref(Struct, frozen=True, gc=False):
    """A row of some table."""

    table: Table
    index: int

    @property
    def row(self) -> r.Row:
        return self.table.rows[self.index]


class Type(Struct, frozen=True, cache_hash=True, gc=False):
    pass


class Primitive(Type, frozen=True):
    name: str


class Literal(Type, frozen=True):
    value: str | int


class Instance(Type, frozen=True):
    """Of a class or an interface."""

    declarations: tuple[Ref, ...]  # the main one, and then the interfaces and namespaces that are merged with it
    arguments: tuple[Type, ...]

    @property
    def main(self) -> r.Structure:
        first = self.declarations[0]
        return first.table.at(first.index, r.Structure)

    @property
    def table(self) -> Table:
        return self.declarations[0].table


class Anonymous(Type, frozen=True):
    """A function, an object, a type literal, a mapped type, or the value of a class, enum, namespace or module."""

    table: Table
    index: int
    arguments: tuple[Type, ...] = ()  # for the type parameters that are in scope where it is written

    @property
    def row(self) -> r.Row:
        return self.table.rows[self.index]

    @property
    def function(self) -> r.Function:
        """The row of a signature."""
        return self.table.at(self.index, r.Function)


class ArrayOf(Type, frozen=True):
    element: Type
    items: tuple[Type, ...] = ()  # the first elements, for a tuple


class Union(Type, frozen=True):
    parts: tuple[Type, ...]


class Intersection(Type, frozen=True):
    parts: tuple[Type, ...]


class TypeVariable(Type, frozen=True):
    table: Table
    index: int
    key: str


class Pending(Type, frozen=True):
    """A type that waits for its type parameters."""

    arguments: tuple[Type, ...]
    operation: Ref | typing.Literal["index", "keyof"]  # the row of a conditional type, `T[K]` or `keyof T`


Bindings = dict[str, Type]  # by a type parameter's key

ANY: Final[Type] = Primitive("any")  # also whatever we cannot work out
PACKAGE: Final[Type] = Primitive("package")  # something that an installed package or the platform exports
GLOBAL_OBJECT: Final = Primitive("globalThis")
NEVER: Final[Type] = Primitive("never")
UNDEFINED: Final = Primitive("undefined")  # and null, and void
STRING: Final = Primitive("string")
NUMBER: Final = Primitive("number")
BOOLEAN: Final = Primitive("boolean")
OBJECT: Final = Primitive("object")
PRIMITIVES: Final[dict[str, Type]] = {
    "never": NEVER,
    **{known.name: known for known in (UNDEFINED, STRING, NUMBER, BOOLEAN, OBJECT, Primitive("symbol"))},
    "unknown": ANY,
}


def is_unknown(type: Type) -> bool:
    return type is ANY or type is PACKAGE


def alternatives(type: Type) -> tuple[Type, ...]:
    return type.parts if isinstance(type, Union) else () if type is NEVER else (type,)


def conjuncts(type: Type) -> tuple[Type, ...]:
    return type.parts if isinstance(type, Intersection) else (type,)


def is_written_as(type: Type, kind: builtins.type[r.Row]) -> bool:
    return isinstance(type, Anonymous) and isinstance(type.table.rows[type.index], kind)


def union(types: Iterable[Type]) -> Type:
    """Nothing that we bind depends on whether a value may be missing, so `T | undefined` is T."""
    parts: dict[Type, None] = {}
    empty = NEVER
    for type in types:
        if isinstance(type, Union):
            parts.update(dict.fromkeys(type.parts))
        elif type is UNDEFINED:
            empty = UNDEFINED
        elif type is not NEVER:
            parts[type] = None
    return Union(tuple(parts)) if len(parts) > 1 else next(iter(parts), empty)


def intersection(types: Iterable[Type]) -> Type:
    parts: dict[Type, None] = {}
    for type in types:
        if isinstance(type, Intersection):
            parts.update(dict.fromkeys(type.parts))
        else:
            parts[type] = None
    return Intersection(tuple(parts)) if len(parts) > 1 else next(iter(parts), ANY)


def widened(type: Type) -> Type:
    if isinstance(type, Literal):
        return STRING if isinstance(type.value, str) else NUMBER
    return union(map(widened, type.parts)) if isinstance(type, Union) else type


def components(type: Type) -> tuple[Type, ...]:
    """The types that a type is built from."""
    if isinstance(type, (Instance, Anonymous, Pending)):
        return type.arguments
    if isinstance(type, (Union, Intersection)):
        return type.parts
    return (type.element, *type.items) if isinstance(type, ArrayOf) else ()


def is_oversized(types: Iterable[Type], limit: int = 400) -> bool:
    """The mark of a type that expands for ever. It depends on the type alone, not on how deep the checker is."""
    pending = list(types)
    for _ in range(limit):
        if not pending:
            return False
        type = pending.pop()
        pending += components(type)[: 2 if isinstance(type, Union) else None]
    return True
