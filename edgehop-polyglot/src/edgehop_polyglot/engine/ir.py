"""The form that every language is lowered to.

    total = cart.items().first + 1

is `Assign("total", Operator(ADD, [Chain(Name("cart"), [Invoke("items"), Member("first")]), Literal("int", "1")]))`.
None is an expression of no interest. A line of 0 marks a use that makes no edge. Chains and runs of one operator are
flat, however long they are.

The records are msgspec's, encoded as arrays: `benchmarks/lowered_forms.py` compares them with the alternatives.
"""

from __future__ import annotations

import typing
from collections.abc import Iterable
from itertools import count
from typing import Final, TypeAlias

from msgspec import Struct

Mode = typing.Literal["read", "write", "both"]  # of an access
Variance = typing.Literal["none", "in", "out", "both"]

# What syntax does to a value, each the name of a member in `Library` and a key of `Language.protocols`.
EACH: Final = "$each"
INDEX: Final = "$index"
DEREF: Final = "$deref"
ENTER: Final = "$enter"
CALLED: Final = "$call"
# These only call members, by `Language.implicit_calls`.
SET_INDEX: Final = "$set"
DELETE_INDEX: Final = "$delete"
ASYNC_EACH: Final = "$async each"
ASYNC_ENTER: Final = "$async enter"
AWAIT: Final = "$await"
DELEGATE: Final = "$delegate"
PREFIX: Final = "prefix "  # leads the sign of a unary operator

# Operator kinds.
ADD: Final = "+"
ARITHMETIC: Final = "-"
COMPARE: Final = "=="
AND: Final = "and"
NOT: Final = "not"
EITHER: Final = "either"
CONCAT: Final = "concat"
FORMAT: Final = "format"  # a template as for `printf`, then what fills it
UNARY: Final = "unary"
# These four name structural types too. A function's arguments are its parameters, then its result.
TUPLE: Final = "tuple"
ARRAY: Final = "array"
FUNCTION_TYPE: Final = "fn"
RECEIVER_FUNCTION_TYPE: Final = "method"  # its first parameter is the `this` of a lambda
UNION: Final = "|"
MAP: Final = "map"  # as an operator, its operands are keys and values in turn
POINTER: Final = "*"  # stands for its one argument, but has none of its operators
BOUND: Final = "?"  # a wildcard: some type that is related to its one argument
NULL: Final = "null"
SELF_TYPE: Final = "Self"
CLASS_OF: Final = "$class"
BUILT_IN: Final = "%"

CONSTRUCTOR: Final = "<init>"  # the name that constructors are looked up by
WILDCARD: Final = "<all>"  # and imports of everything
SPREAD: Final = "*"  # the label of an argument that stands for any number
TRAILING: Final = "{"  # the label of a lambda after the parentheses

# Kinds of symbol.
MODULE: Final = 0
TYPE: Final = 1
FUNCTION: Final = 2
FIELD: Final = 3
IMPORTED: Final = 4
EXTENSION: Final = 5  # members declared away from their type

# Flags of a symbol.
IS_STATIC: Final = 1
IS_ABSTRACT: Final = 2
IS_INTERFACE: Final = 4
IS_PRIVATE: Final = 8
IS_TEST: Final = 16
IS_ALIAS: Final = 32
IS_TYPE_VARIABLE: Final = 64
IS_PROTOTYPE: Final = 128  # its body may be written elsewhere
IS_PROPERTY: Final = 256
IS_VIRTUAL: Final = 512
IS_HIDDEN: Final = 1024  # looked up, but no node
IS_OVERRIDE: Final = 2048  # says that it overrides
IS_IMPLICIT: Final = 4096  # says that the language may call it unnamed: `operator`
IS_ACCESSOR: Final = 8192  # a method that is used as if it were a field
IS_SETTER: Final = 16384  # a use of it writes to the node that it stands for
FIRST_FREE_FLAG: Final = 32768  # from here on, a language's own

# Modes of a parameter.
REQUIRED: Final = 0
OPTIONAL: Final = 1
VARIADIC: Final = 2

ROOT: Final = "::"  # a scope named from here on spans files, and is published a name at a time


class TypeName(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    """A type as it is written. None stands for one that we cannot name."""

    path: tuple[str, ...]
    arguments: tuple[TypeName | None, ...] = ()

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def is_built_in(self) -> bool:
        return self.path[0].startswith(BUILT_IN)


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    label: str  # what callers write
    type: TypeName | None
    mode: int


class TypeParameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    bounds: tuple[TypeName | None, ...] = ()
    variance: Variance = "none"


class Symbol(Struct, eq=False, array_like=True, omit_defaults=True, gc=False):
    """A declaration as other files see it, free of positions."""

    kind: int
    name: str
    key: str  # its node's id; empty for an import, and for what a `Library` or a framework's shapes describe
    path: str
    frame: str  # where the names in its signature are looked up
    scope: str = ""  # where its members are published
    flags: int = 0
    type: TypeName | None = None  # of a field, a function's result, or what an alias or an extension stands for
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[TypeParameter, ...] = ()
    bases: tuple[TypeName | None, ...] = ()
    receiver: TypeName | None = None  # of an extension function
    target: tuple[str, ...] = ()  # of an import: the module as `Language.module` takes it, then names within it


def named(name: str, *arguments: TypeName | None) -> TypeName:
    return TypeName((name,), arguments)


def built_in(name: str, *arguments: TypeName | None) -> TypeName:
    """A type that syntax makes, whatever the name may mean in scope."""
    return TypeName((BUILT_IN + name,), arguments)


def function_type(parameters: Iterable[TypeName | None], result: TypeName | None) -> TypeName:
    return built_in(FUNCTION_TYPE, *parameters, result)


class _Part(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


_TAGS = count()


class _Tagged(_Part, tag_field="tag", tag=lambda _name: next(_TAGS)):
    pass


class Arguments(_Part):
    values: list[Expr] = []
    labels: tuple[str, ...] | None = None  # one for each value, if any has one

    def labelled(self) -> list[tuple[str, Expr]]:
        return list(zip(self.labels or [""] * len(self.values), self.values, strict=True))


# The steps of a chain.


class Member(_Tagged):
    name: str
    line: int


class Refer(_Tagged):
    """A method as a value: `Cart::add`."""

    name: str
    line: int


class Invoke(_Tagged):
    name: str
    line: int
    arguments: Arguments
    type_arguments: tuple[TypeName | None, ...] = ()


class Apply(_Tagged):
    """Calls the value so far."""

    line: int
    arguments: Arguments


class Item(_Tagged):
    """One part of a tuple, or of a value that is taken apart."""

    place: int
    line: int = 0


class Protocol(_Tagged):
    """What syntax does to a value: `EACH`, `INDEX` and so on."""

    name: str
    line: int
    operands: list[Expr] = []


Step: TypeAlias = Member | Refer | Invoke | Apply | Item | Protocol

# Expressions.


class Name(_Tagged):
    name: str
    line: int


class CallName(_Tagged):
    """A call with no receiver. It is one operation, since the arguments may decide what the name means."""

    name: str
    line: int
    arguments: Arguments
    type_arguments: tuple[TypeName | None, ...] = ()


class Chain(_Tagged):
    head: Expr
    steps: list[Step] = []


class This(_Tagged):
    pass


class Super(_Tagged):
    pass


class Implied(_Tagged):
    """The type that the context expects, as a receiver: the nothing before `.red`."""


class Static(_Tagged):
    """A type itself, as a receiver."""

    type: TypeName | None
    line: int


class New(_Tagged):
    type: TypeName | None
    line: int
    arguments: Arguments


class Initialize(_Tagged):
    """Constructs a base or a field."""

    type: TypeName | None
    line: int
    arguments: Arguments


class BaseConstructors(_Tagged):
    """The calls that a constructor makes unwritten."""

    line: int
    written: tuple[str, ...]  # the names of the bases that it constructs by itself


class Typed(_Tagged):
    """A cast, or any other value of a known type."""

    type: TypeName | None
    line: int
    operand: Expr = None


class FieldValue(_Part):
    name: str  # empty if it is given by position
    line: int
    value: Expr


class Record(_Tagged):
    type: TypeName | None
    line: int
    fields: list[FieldValue]


class Text(_Tagged):
    text: str


class Literal(_Tagged):
    """A number, a truth value, a symbol or null."""

    type_name: str
    spelling: str


class Operator(_Tagged):
    kind: str
    operands: list[Expr] = []


class Operand(_Tagged):
    """Follows a sign that a type may define."""

    sign: str
    line: int
    value: Expr


class Local(_Part):
    name: str
    type: TypeName | None


class Lambda(_Tagged):
    parameters: list[Local]
    body: Expr
    first_line: int
    last_line: int
    result: TypeName | None = None
    has_implicit_parameters: bool = False  # `it`, `$0`


class Decorated(_Tagged):
    """A local function and its decorators."""

    name: str
    decorators: list[Expr]
    function: Lambda


class Let(_Tagged):
    name: str
    type: TypeName | None
    line: int
    value: Expr
    position: int | None = None  # of a parameter, whose value is its default


class Assign(_Tagged):
    """Where a variable takes the type of what it is given."""

    name: str
    value: Expr
    declared: TypeName | None = None


class Overwrite(_Tagged):
    """An assignment that leaves a variable's type alone."""

    name: str
    line: int
    value: Expr


class Store(_Tagged):
    """A write to a field or an element. It has the value that is written, or without one the target's."""

    mode: Mode
    target: Expr
    value: Expr = None


class Return(_Tagged):
    """Or any other way out, such as a `throw`."""

    value: Expr
    leaves: bool = True  # a `yield` does not


class Test(_Tagged):
    """`operand is type`."""

    type: TypeName | None
    line: int
    operand: Expr


class Arm(_Part):
    condition: Expr  # None for `else`
    body: Expr


class Branches(_Tagged):
    """At most one arm runs."""

    arms: list[Arm]


class Effects(_Tagged):
    """Has no value."""

    items: list[Expr]


class Sequence(_Tagged):
    """Has the value of its last item."""

    items: list[Expr]


class Block(_Tagged):
    """A sequence with its own variables."""

    items: list[Expr]


class Special(_Tagged):
    """A name that only `Language.evaluate` can look up."""

    name: str
    hints: tuple[str, ...] = ()


class Import(_Tagged):
    symbol: Symbol
    line: int


class Annotation(_Part):
    """An annotation, attribute or decorator."""

    name: str
    line: int
    arguments: Arguments
    type: TypeName | None = None  # where it is an instance of one
    parameter: str = ""  # that it is written on, if not on the declaration itself
    decorator: Expr = None  # where it is an expression, which then holds the arguments


class Heading(_Part):
    """What a declaration's node shows."""

    name: str
    flavor: str
    line: int = 1
    end_line: int = 1
    signature: str | None = None
    doc: str | None = None


class Declare(_Tagged):
    symbol: Symbol
    heading: Heading
    frame: str  # of its body
    body: Expr
    annotations: list[Annotation] = []
    reassigned: tuple[str, ...] = ()  # its local variables that are given more than one value
    stored: tuple[str, ...] = ()  # the names of the fields that it may assign to


Expr: TypeAlias = (
    Name | CallName | Chain | This | Super | Implied | Static | New | Initialize | BaseConstructors | Typed | Record
    | Text | Literal | Operator | Operand | Lambda | Decorated | Let | Assign | Overwrite | Store | Return | Test
    | Branches | Effects | Sequence | Block | Special | Import | Declare | None
)  # fmt: skip


class Body(_Part):
    """A lowered file."""

    language: str  # as its nodes give it
    file: Declare


# What files publish, beside symbols.


class FrameEntry(_Part):
    """One level of lexical nesting."""

    outer: str | None
    scopes: tuple[str, ...]
    owner: Symbol | None  # the type or extension whose body this is
    type_parameters: tuple[TypeParameter, ...]
    shape: str | None = None  # within a framework's shapes, its dotted name


class Sketch(_Part):
    """Enough of a value to infer its type."""

    frame: str
    value: Expr


def arguments_of(call: Expr) -> Arguments:
    """None, if it is no call."""
    last = call.steps[-1] if isinstance(call, Chain) and call.steps else call
    return last.arguments if isinstance(last, CallName | Invoke | Apply) else Arguments()


def subscope(scope: str, name: str) -> str:
    return scope + name if scope == ROOT else f"{scope}.{name}"
