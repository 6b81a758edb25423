"""The lowered form of C#: one record for each form of type, expression, statement and pattern.

`orders.Find(id)?.Total` is lowered to

    Chain(Name("orders"), (Call("Find", arguments=(Name("id"),)), Maybe(), MemberAccess("Total")))

`at` is a byte offset in the parsed text, or 0 in declarations that other files see. Control flow is gone: a statement
keeps only its expressions and its scope. Whatever the grammar nests to the left (member chains, operators, `else if`)
is flat here, so that long ones exhaust neither the stack nor the cache's format.

Against bare tuples, these records take about 0.3 µs more a node to build, store, load and visit, and 43% of the bytes.
"""

from __future__ import annotations

from itertools import count
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

_TAGS: Final = count()


class Record(Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """Part of a summary. Records form trees, so the garbage collector need not track them."""


class Form(Record, frozen=True, tag_field="form", tag=lambda _: next(_TAGS)):
    """A record that can stand where others can too, and so is stored with a tag."""


# Types


class Name(Form, frozen=True):
    """A simple name, which is the same in a type as in an expression."""

    name: str
    at: int = 0
    type_arguments: tuple[TypeSyntax, ...] = ()


class QualifiedName(Form, frozen=True):
    qualifier: TypeSyntax  # None for `global::`
    name: str
    at: int = 0
    type_arguments: tuple[TypeSyntax, ...] = ()


class ArrayType(Form, frozen=True):
    element: TypeSyntax
    rank: int


class NullableType(Form, frozen=True):
    element: TypeSyntax


class PointerType(Form, frozen=True):
    element: TypeSyntax


class TupleType(Form, frozen=True):
    elements: tuple[TypeSyntax, ...]
    names: tuple[str | None, ...]


class FunctionPointerType(Form, frozen=True):
    elements: tuple[TypeSyntax, ...]  # the parameters' types, then the result's


class XmlName(Form, frozen=True):
    """A type as XAML names it."""

    namespace: str  # as its prefix is declared: "clr-namespace:Shop", or a URI
    name: str
    type_arguments: tuple[TypeSyntax, ...] = ()


# The parts of a signature


class Attribute(Form, frozen=True):
    name: str  # without its qualifier or the suffix "Attribute"
    type: Name | QualifiedName
    arguments: tuple[Code, ...] = ()


class Parameter(Record, frozen=True):
    name: str
    type: TypeSyntax = None
    modifiers: tuple[str, ...] = ()
    default: str | None = None  # as written
    attributes: tuple[Attribute, ...] = ()


class TypeParameter(Record, frozen=True):
    name: str
    variance: str = ""
    special: tuple[str, ...] = ()  # "class", "struct", "unmanaged", "notnull", "new", "default", "allows"
    constraints: tuple[TypeSyntax, ...] = ()


# Chains


class Chain(Form, frozen=True):
    """`a.b(c)[d]` is a head and its steps."""

    head: Code
    steps: tuple[Step, ...]


class MemberAccess(Form, frozen=True):
    name: str
    at: int = 0
    type_arguments: tuple[TypeSyntax, ...] = ()


class Call(Form, frozen=True):
    """A step; also an expression, when the name stands alone."""

    name: str
    at: int = 0
    arguments: tuple[Code, ...] = ()
    type_arguments: tuple[TypeSyntax, ...] = ()


class Invoke(Form, frozen=True):
    """A call of the value that comes before."""

    at: int
    arguments: tuple[Code, ...]


class Index(Form, frozen=True):
    at: int
    arguments: tuple[Code, ...]


class Maybe(Form, frozen=True):
    """The `?` of `?.` and `?[`."""


class Dereference(Form, frozen=True):
    """The `->`."""


class Argument(Form, frozen=True):
    """One with a name or a modifier. A plain argument is just its value."""

    value: Code
    name: str | None
    passing: str  # "", "ref", "out" or "in"
    at: int
    is_assignment: bool = False  # `Name = value`, in an attribute


# Literals


class String(Form, frozen=True):
    text: str | None  # None if it is very long


class Integer(Form, frozen=True):
    value: int
    keyword: str = "int"  # of its type


class Literal(Form, frozen=True):
    keyword: str  # of its type, or "utf8" for a byte string
    text: str


class Null(Form, frozen=True):
    pass


class Default(Form, frozen=True):
    pass


class Interpolated(Form, frozen=True):
    parts: tuple[str | Code, ...]


# Other expressions


class This(Form, frozen=True):
    pass


class Base(Form, frozen=True):
    pass


class TypeExpression(Form, frozen=True):
    """A type that cannot be read as an expression, such as the `int` of `int.Parse`."""

    type: TypeSyntax


class New(Form, frozen=True):
    type: TypeSyntax
    at: int
    arguments: tuple[Code, ...] = ()
    initializer: Initializer | None = None


class NewArray(Form, frozen=True):
    type: TypeSyntax
    at: int
    rank: int
    sizes: tuple[Code, ...]
    elements: tuple[Code, ...]
    is_stackalloc: bool = False


class NewAnonymous(Form, frozen=True):
    names: tuple[str, ...]
    values: tuple[Code, ...]


class Initializer(Form, frozen=True):
    items: tuple[Code, ...]  # `Set`s, or the elements of a collection or an array
    offsets: tuple[int, ...]  # of each item


class Set(Form, frozen=True):
    target: MemberAccess | Index
    value: Code


class Collection(Form, frozen=True):
    elements: tuple[Code, ...]
    at: int


class Spread(Form, frozen=True):
    value: Code
    at: int


class Tuple(Form, frozen=True):
    values: tuple[Code, ...]
    names: tuple[str | None, ...]


class With(Form, frozen=True):
    value: Code
    initializer: Initializer
    at: int


class Lambda(Form, frozen=True):
    parameters: tuple[Parameter, ...] | None  # None for `delegate { }`, which takes any
    body: Code
    first: int
    last: int
    fits_value: bool  # its body suits a delegate that has a result
    fits_void: bool
    has_block: bool = False
    is_async: bool = False
    result: TypeSyntax = None
    attributes: tuple[Code, ...] = ()  # its own, which are bound among its member's annotations


class Assign(Form, frozen=True):
    target: Code
    sign: str
    value: Code
    at: int


class Operation(Record, frozen=True):
    """A binary operator, and its right operand."""

    sign: str
    at: int
    operand: Code


class Binary(Form, frozen=True):
    first: Code
    rest: tuple[Operation, ...]


class Unary(Form, frozen=True):
    sign: str
    at: int
    operand: Code


class Coalesce(Form, frozen=True):
    operands: tuple[Code, ...]


class Conditional(Form, frozen=True):
    """`a ? b : c ? d : e` has the conditions a and c, and the values b, d and e."""

    conditions: tuple[Code, ...]
    values: tuple[Code, ...]


class Arm(Record, frozen=True):
    pattern: Pattern
    guard: Code | None
    value: Code


class Switch(Form, frozen=True):
    value: Code
    arms: tuple[Arm, ...]


class Cast(Form, frozen=True):
    type: TypeSyntax
    value: Code
    at: int = 0  # 0 for `as`, which calls no operator


class Is(Form, frozen=True):
    value: Code
    pattern: Pattern


class Await(Form, frozen=True):
    value: Code
    at: int


class Throw(Form, frozen=True):
    value: Code


class TypeOperator(Form, frozen=True):
    keyword: str  # "typeof", "sizeof" or "default"
    type: TypeSyntax


class NameOf(Form, frozen=True):
    value: Code


class Range(Form, frozen=True):
    operands: tuple[Code, ...]


class Variables(Form, frozen=True):
    """The `(a, (b, _))` of a deconstruction."""

    parts: tuple[Designation, ...]


class Declare(Form, frozen=True):
    type: TypeSyntax
    designation: Designation


class Clause(Record, frozen=True):
    keyword: str  # "from", "join", "let", "where", "orderby", "select", "group", or the "into" that continues a query
    variable: str | None
    at: int = 0
    values: tuple[Code, ...] = ()
    type: TypeSyntax = None  # of the variable
    into: str | None = None  # of a join
    descending: tuple[bool, ...] = ()  # for each value


class Query(Form, frozen=True):
    clauses: tuple[Clause, ...]


class Tag(Form, frozen=True):
    """A Razor tag, which the translation writes as a call of `TAG_CALL`."""

    arguments: tuple[Code, ...]  # the number of its record, its attributes' values, and its content or `null`


# Statements. Any expression is one too.


class Sequence(Form, frozen=True):
    statements: tuple[Code, ...] = ()


class Block(Form, frozen=True):
    """Statements in a scope of their own."""

    statements: tuple[Code, ...]


class Branches(Form, frozen=True):
    """Lists of statements, of which one runs: an `if`, where it decides what a variable holds."""

    arms: tuple[tuple[Code, ...], ...]


class Condition(Form, frozen=True):
    """A value that a statement tests, where that may be no `bool`."""

    value: Code


class Local(Form, frozen=True):
    type: TypeSyntax
    name: str
    value: Code | None
    at: int
    is_constant: bool = False


class FunctionHeader(Record, frozen=True):
    name: str
    type: TypeSyntax
    parameters: tuple[Parameter, ...]
    type_parameters: tuple[TypeParameter, ...]
    is_async: bool


class Functions(Form, frozen=True):
    """The local functions of a block, declared at its start."""

    headers: tuple[FunctionHeader, ...]


class Function(Form, frozen=True):
    name: str
    body: Code
    first: int
    last: int


class Return(Form, frozen=True):
    value: Code
    at: int = 0


class Yield(Form, frozen=True):
    value: Code
    at: int


class ForEach(Form, frozen=True):
    target: Code  # a `Declare` or a `Tuple`
    collection: Code
    body: Code
    at: int
    is_async: bool = False


class Dispose(Form, frozen=True):
    """What a `using` does to its resource."""

    resource: Code
    at: int
    is_async: bool = False


class Section(Record, frozen=True):
    pattern: Pattern | None  # None for `default`
    guard: Code | None
    statements: tuple[Code, ...]


class Cases(Form, frozen=True):
    """A `switch` statement."""

    value: Code
    sections: tuple[Section, ...]


class Construct(Form, frozen=True):
    """One constructor's call of another."""

    keyword: str  # "this" or "base"
    at: int
    arguments: tuple[Code, ...]
    base: TypeSyntax = None  # where a primary constructor names it


class Setter(Form, frozen=True):
    """The body of an accessor that is given a `value`."""

    body: Code


# Patterns


class ConstantPattern(Form, frozen=True):
    value: Code  # it may turn out to be a type


class Subpattern(Record, frozen=True):
    path: tuple[MemberAccess, ...]
    pattern: Pattern


class ObjectPattern(Form, frozen=True):
    type: TypeSyntax = None
    designation: Designation = None
    at: int = 0
    properties: tuple[Subpattern, ...] | None = None  # None where it matches `null` too
    positional: tuple[Pattern, ...] = ()


class AndPattern(Form, frozen=True):
    patterns: tuple[Pattern, ...]


class OrPattern(Form, frozen=True):
    """`not` is one too, as neither narrows the type."""

    patterns: tuple[Pattern, ...]


class ListPattern(Form, frozen=True):
    patterns: tuple[Pattern, ...]
    designation: Designation
    at: int


class SlicePattern(Form, frozen=True):
    pattern: Pattern | None


# A string is a keyword such as "int", and None is `var`.
TypeSyntax: TypeAlias = (
    str
    | Name
    | QualifiedName
    | ArrayType
    | NullableType
    | PointerType
    | TupleType
    | FunctionPointerType
    | XmlName
    | None
)
Designation: TypeAlias = str | Variables | None  # None is a discard
Step: TypeAlias = MemberAccess | Call | Invoke | Index | Maybe | Dereference
Pattern: TypeAlias = ConstantPattern | ObjectPattern | AndPattern | OrPattern | ListPattern | SlicePattern
# fmt: off
Code: TypeAlias = (
    Name | Chain | Call | Argument | Attribute | String | Integer | Literal | Null | Default | Interpolated | This
    | Base | TypeExpression | New | NewArray | NewAnonymous | Initializer | Set | Collection | Spread | Tuple | With
    | Lambda | Assign | Binary | Unary | Coalesce | Conditional | Switch | Cast | Is | Await | Throw | TypeOperator
    | NameOf | Range | Declare | Query | Tag | Sequence | Block | Branches | Condition | Local | Functions | Function
    | Return | Yield | ForEach | Dispose | Cases | Construct | Setter
)
# fmt: on

NOTHING: Final = Sequence()
# Razor's translation writes calls of these names.
TAG_CALL: Final = "__razorTag"
ELEMENT: Final = "<>"  # the name of the call as which frameworks see a tag
PRINT_CALL: Final = "__razorPrint"  # takes a value that markup prints


def value_of(argument: Code) -> Code:
    return argument.value if isinstance(argument, Argument) else argument


def last_name(code: Code) -> str | None:
    """The name that ends `a` or `a.b`, which is what `nameof` gives and what a tuple's element is called."""
    last = code.steps[-1] if isinstance(code, Chain) else code
    return last.name if isinstance(last, (Name, MemberAccess)) else None


def position(code: Code) -> int:
    """The offset of the last name or bracket in a name, a call or a chain. Of most else, 0."""
    last = code.steps[-1] if isinstance(code, Chain) else code
    return last.at if isinstance(last, (Name, MemberAccess, Call, Index, Invoke, New, Await)) else 0


def parts(record: Record) -> list[Form]:
    """The forms that lie directly in a record, in the order of its fields."""
    found: list[Form] = []
    pending = list(reversed(astuple(record)))
    while pending:
        part = pending.pop()
        if isinstance(part, Form):
            found.append(part)
        elif isinstance(part, Record):
            pending += reversed(astuple(part))
        elif isinstance(part, tuple):
            pending += reversed(part)
    return found
