"""What an expression can turn out to be. None is a value that we know nothing about. None of these is ever changed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Symbol, TypeName

_WIDEST_UNION = 6


@dataclass(slots=True, eq=False)
class Frame:
    """One level of lexical nesting."""

    path: str
    outer: Frame | None
    scopes: tuple[str, ...]
    owner: Symbol | None  # the type or extension whose body this is
    type_parameters: dict[str, tuple[TypeName | None, ...]]
    shape: str | None = None  # within a framework's shapes, its dotted name


class Type:
    """A value of some type. One from outside the repository has no symbol, and is known by its last name.

    A *loose* type is only our best example: the value may also be of some other, so it must not narrow dispatch.
    """

    __slots__ = ("arguments", "identity", "is_loose", "is_pointer", "key", "name", "symbol")

    def __init__(
        self, name: str, symbol: Symbol | None = None, arguments: tuple[Type | None, ...] = (), is_loose: bool = False
    ) -> None:
        self.name, self.symbol, self.arguments, self.is_loose = name, symbol, arguments, is_loose
        self.is_pointer = False
        self.identity = symbol.scope if symbol else name
        self.key = symbol.key if symbol else name  # tells apart the declarations of one type, too

    def but(self, arguments: tuple[Type | None, ...], is_loose: bool = False, is_pointer: bool = False) -> Type:
        """The same type, with other arguments or further marks."""
        copy = Type(self.name, self.symbol, arguments, is_loose or self.is_loose)
        copy.is_pointer = is_pointer or self.is_pointer
        return copy

    def argument(self, place: int) -> Type | None:
        return self.arguments[place] if -len(self.arguments) <= place < len(self.arguments) else None


class Foreign(Type):
    """A package's type, with as much of its dotted name as the imports tell."""

    __slots__ = ("qualified",)

    def __init__(self, qualified: str, arguments: tuple[Type | None, ...] = (), is_loose: bool = False) -> None:
        super().__init__(qualified.rpartition(".")[2], None, arguments, is_loose)
        self.qualified = self.key = qualified

    def but(self, arguments: tuple[Type | None, ...], is_loose: bool = False, is_pointer: bool = False) -> Type:
        return Foreign(self.qualified, arguments, is_loose or self.is_loose)


class Variable(Type):
    """A type parameter. Its bounds are resolved when needed, since they may mention it."""

    __slots__ = ("bounds", "frame")

    def __init__(self, name: str, frame: Frame | None = None, bounds: tuple[TypeName | None, ...] = ()) -> None:
        super().__init__(name)
        self.frame, self.bounds = frame, bounds


class Union(Type):
    """Any one of its arguments."""

    __slots__ = ()


class Closure(Type):
    """A lambda or a local function."""

    __slots__ = ()

    def __init__(self, signature: tuple[Type | None, ...]) -> None:
        super().__init__(ir.FUNCTION_TYPE, None, signature)


class Static(Type):
    """A type itself, which is its one argument. Unless it is named on the spot, it may be a derived one."""

    __slots__ = ()

    def __init__(self, type: Type | None, is_named: bool = False) -> None:
        super().__init__(ir.CLASS_OF, None, (type,), not is_named)


class Implied(Type):
    """An argument such as `.red`: a member of whichever type is expected."""

    __slots__ = ("member",)

    def __init__(self, member: str) -> None:
        super().__init__("$implied")
        self.member = member


class Super(NamedTuple):
    """An object, seen without what its own type declares."""

    type: Type


class Rival(NamedTuple):
    """One option of a union whose options disagree on the member at hand. What is reached through it is ambiguous."""

    type: Type


Target: TypeAlias = Type | Super | Rival  # what a member is looked for on


class Module(NamedTuple):
    scope: str
    key: str = ""  # of its node


class External(NamedTuple):
    """Something outside the repository, by its dotted name."""

    name: str


class Member(NamedTuple):
    """A symbol that was found, and what the type parameters around it stand for."""

    symbol: Symbol
    bindings: Bindings


class Functions(NamedTuple):
    """The functions that a name may mean."""

    candidates: tuple[Member, ...]
    receiver: Target | None = None


Value: TypeAlias = Type | Super | Module | External | Functions | None
Bindings: TypeAlias = dict[str, Type | None]
NO_BINDINGS: Bindings = {}


Found: TypeAlias = list[Member] | Module | External | Variable | None  # what a name means


class Signature(NamedTuple):
    parameters: tuple[Type | None, ...]
    result: Type | None


def substitute(type: Type | None, bindings: Bindings) -> Type | None:
    if type is None or not bindings:
        return type
    if isinstance(type, Variable):
        return bindings.get(type.name, type)
    if not type.arguments:
        return type
    arguments = tuple([substitute(argument, bindings) for argument in type.arguments])
    if isinstance(type, Union):
        return join_types(arguments)
    return Static(arguments[0]) if isinstance(type, Static) else type.but(arguments)


def loosened(type: Type | None) -> Type | None:
    if type is None or type.is_loose:
        return type
    if isinstance(type, Static):
        return Static(type.argument(0))
    arguments = tuple([loosened(argument) for argument in type.arguments])
    if isinstance(type, Union):
        return Union(type.name, None, arguments, True)
    return type.but(arguments, is_loose=True) if type.__class__ in (Type, Foreign) else type


def loosened_value(value: Value) -> Value:
    return loosened(value) if isinstance(value, Type) else value


def type_of_receiver(receiver: Target) -> Type:
    return receiver if isinstance(receiver, Type) else receiver.type


def fingerprint(type: Type | None, depth: int = 3) -> object:
    """Equal for types that are the same, down to a depth of arguments."""
    if type is None:
        return None
    if not type.arguments or not depth:
        return type.identity
    return type.identity, *[fingerprint(argument, depth - 1) for argument in type.arguments]


def join_types(types: Iterable[Type | None]) -> Type | None:
    """A value that is one of several. What is null or not known adds nothing that could be called."""
    distinct: dict[object, Type] = {}
    is_loose = False
    for type in types:
        is_loose |= type is None
        for option in type.arguments if isinstance(type, Union) else (type,):
            if option is not None and option.name != ir.NULL:
                key = fingerprint(option, 1) if isinstance(option, Static) else option.identity
                known = distinct.setdefault(key, option)
                if known is not option:
                    is_loose |= option.is_loose or fingerprint(known) != fingerprint(option)
                if option.arguments and not any(known.arguments):
                    distinct[key] = option
    if not 0 < len(distinct) <= _WIDEST_UNION:
        return None
    options = tuple(distinct.values())
    joined = options[0] if len(options) == 1 else Union(ir.UNION, None, options)
    return loosened(joined) if is_loose else joined


def join(values: Iterable[Value]) -> Value:
    listed = list(values)
    others = [value for value in listed if value is not None and not isinstance(value, Type)]
    joined = join_types(map(as_type, listed))
    if others and joined is None:
        return others[0] if all(other == others[0] for other in others) else None
    return joined


def as_type(value: Value) -> Type | None:
    return value if isinstance(value, Type) else None
