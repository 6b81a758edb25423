"""The lowered form of a script: a flat table of rows. They hold no positions, for those are in the sites.

    const cart = make(1);       1  Symbol("cart", declarations=(5,))
                                2  Global("make")
                                3  Call(callee=2, type_arguments=(), arguments=(4,))
                                4  Literal(1)
                                5  Variable("Field:js|a.ts#cart", "cart", "const", annotation=0, value=3)

A `Child` is an index into the same table, and nothing else is, so any row can be cut out with all that it depends on.
Row 0 is `NOTHING`: absent, or of no known type. Expressions and types share the table, since both have a type.
"""

import itertools
import typing
from typing import Annotated, Final, TypeAlias

from msgspec import Struct

Child: TypeAlias = Annotated[int, "child"]
Children: TypeAlias = Annotated[tuple[int, ...], "children"]
ChildrenByName: TypeAlias = Annotated[dict[str, int], "children by name"]

Sort: TypeAlias = typing.Literal[
    "const",
    "let",
    "picked",  # out of an object, by a pattern
    "parameter",
    "field",  # of a class, an object or a type
    "optional",  # `a?: T` in a type
    "enum member",
    "forward",  # another name for its value: `export default f`, `exports.f = f`
    "assigned",  # `a.b = value`
    "held",  # `{ f }`, `{ g: f }`
    "computed",  # Vue's: reading it calls the function
]
Test: TypeAlias = typing.Literal["instanceof", "guard", "tag", "typeof", "in", "assignment", "unref"]

GLOBAL_OBJECTS: Final = frozenset(("window", "globalThis", "self", "global"))
WHOLE_MODULE: Final = "*"
REQUIRED: Final = "="

# Members that have no plain name.
CALL_SIGNATURE: Final = "()"
CONSTRUCTOR: Final = "new()"
SIGNATURES: Final = (CALL_SIGNATURE, CONSTRUCTOR)
INDEX_SIGNATURE: Final = "[]"
ITERATOR: Final = "[Symbol.iterator]"
ASYNC_ITERATOR: Final = "[Symbol.asyncIterator]"
THIS: Final = "this"  # the key of the type parameter that stands for the receiver

_TAGS: Final = itertools.count()


class Row(Struct, frozen=True, gc=False, array_like=True, tag_field="row", tag=lambda _: next(_TAGS)):
    pass


class Nothing(Row, frozen=True):
    pass


# Names.


class Symbol(Row, frozen=True):
    name: str
    declarations: Children


class Global(Row, frozen=True):
    """A name that no scope declares."""

    name: str


class Extern(Row, frozen=True):
    """Stands for the root of another entry."""

    key: str


class Import(Row, frozen=True):
    specifier: str  # empty for the script's own module
    name: str  # of an export, or WHOLE_MODULE or REQUIRED


class Members(Row, frozen=True):
    symbols: ChildrenByName


class ExternMembers(Row, frozen=True):
    """Each member is an entry of its own, and the entry under the key is their `MemberNames`."""

    key: str


class MemberNames(Row, frozen=True):
    names: tuple[str, ...]


class Augmentation(Row, frozen=True):
    """What `declare module "m"` adds to an export of m."""

    specifier: str
    symbol: Child


# Declarations.


class Declaration(Row, frozen=True):
    node: str | None  # its id, if it is in the graph


class Variable(Declaration, frozen=True):
    name: str
    sort: Sort
    annotation: Child
    value: Child


class Function(Declaration, frozen=True):
    generics: Children  # the type parameters that are in scope around it
    own_generics: Children
    parameters: Children
    annotation: Child  # of its result
    result: Child = 0  # all that it returns or yields
    this: Child = 0
    required: int = 0  # arguments
    is_variadic: bool = False
    has_body: bool = False
    is_async: bool = False
    is_generator: bool = False
    is_immediate: bool = False  # it is called where it is written


class Structure(Declaration, frozen=True):
    """A class or an interface."""

    identity: str
    generics: Children
    own_generics: Children
    members: Child


class Class(Structure, frozen=True):
    statics: Child
    heritage: Children  # the value that it extends, and then the type arguments of that
    implemented: Children
    merged: Children = ()  # the interfaces of the same name


class Interface(Structure, frozen=True):
    bases: Children


class Alias(Declaration, frozen=True):
    own_generics: Children
    type: Child


class Enum(Declaration, frozen=True):
    members: Child


class Namespace(Row, frozen=True):
    members: Child
    is_assigned: bool = False  # these are properties that are assigned to a function or an object


class Module(Row, frozen=True):
    node: str | None
    exports: Child
    assigned: Child  # the value of `export =` or `module.exports`
    sources: tuple[str, ...]  # the specifiers of its `export *`


class TypeParameter(Row, frozen=True):
    key: str
    constraint: Child = 0
    default: Child = 0


# Expressions.


class Literal(Row, frozen=True):
    """A string or a small integer, or the type of one."""

    value: str | int


class Scalar(Row, frozen=True):
    """A boolean, or a number that is too large to be an index."""

    text: str


class Primitive(Row, frozen=True):
    """The type, or any value of it."""

    name: str


class Get(Row, frozen=True):
    name: str
    owner: Child


class Index(Row, frozen=True):
    """`a[key]`, or the type `T[K]`."""

    owner: Child
    key: Child
    written: str | None = None  # `[name]`, if the key may be a constant


class Invocation(Row, frozen=True):
    callee: Child
    type_arguments: Children
    arguments: Children


class Call(Invocation, frozen=True):
    pass


class New(Invocation, frozen=True):
    """Also `super(…)`."""


class Store(Row, frozen=True):
    """`owner.name = value`."""

    name: str
    owner: Child
    value: Child


class Markup(Row, frozen=True):
    """An element of JSX, a template or a page."""

    tag: str
    component: Child
    attributes: Child  # an Object
    children: Children


class Object(Row, frozen=True):
    generics: Children
    names: tuple[str | None, ...]  # None for a spread
    values: Children


class ExternObject(Row, frozen=True):
    """An Object with no spread, whose values are published as `ExternMembers` are."""

    key: str


class Array(Row, frozen=True):
    """An array literal, or a tuple type."""

    elements: Children


class Spread(Row, frozen=True):
    """Also the rest of a tuple type."""

    iterable: Child


class Element(Row, frozen=True):
    """Any that iterating gives."""

    iterable: Child


class Await(Row, frozen=True):
    value: Child


class Either(Row, frozen=True):
    alternatives: Children
    is_ordered: bool = False  # the first that is present counts, as with `??`


class Concat(Row, frozen=True):
    parts: Children
    is_template: bool = False


class Cast(Row, frozen=True):
    type: Child
    value: Child


class AsConst(Row, frozen=True):
    value: Child


class Super(Row, frozen=True):
    declaration: Child  # of the class that it is written in
    is_static: bool


class InstanceOf(Row, frozen=True):
    """An instance of a class or an interface, with its own type parameters for arguments."""

    declaration: Child


class DynamicImport(Row, frozen=True):
    module: Child


class LiteralThis(Row, frozen=True):
    """`this` in the methods of an object literal that must have some type."""

    expected: Child
    literal: Child


class Defaulted(Row, frozen=True):
    value: Child
    default: Child


class VueInstance(Row, frozen=True):
    options: Child


# Conditions, and what they teach.


class Not(Row, frozen=True):
    operand: Child


class And(Row, frozen=True):
    operands: Children


class Or(Row, frozen=True):
    operands: Children


class Comparison(Row, frozen=True):
    operator: typing.Literal["==", "instanceof", "in"]
    left: Child
    right: Child


class Typeof(Row, frozen=True):
    operand: Child


class Narrowed(Row, frozen=True):
    """A reference, where a test of it has held or failed."""

    reference: Child  # as far as it was known before
    test: Test
    holds: bool
    against: Child  # the class, the guard, the tag, the key or the assigned value
    position: int = 0  # of a guard's argument, or -1 for its receiver
    tag: str = ""  # the property that is compared


# The types that a place expects.


class Argument(Row, frozen=True):
    call: Child
    position: int


class Attributes(Row, frozen=True):
    component: Child


class Parameter(Row, frozen=True):
    function: Child
    position: int


class Result(Row, frozen=True):
    function: Child


class Key(Row, frozen=True):
    """A key of an object literal, or a JSX attribute, with the type that it fills a member of."""

    name: str
    expected: Child
    literal: Child = 0


# Types.


class TypeName(Row, frozen=True):
    name: Child
    arguments: Children = ()


class Regex(TypeName, frozen=True):
    trimming: str | None = None  # its text, if it only trims the marks of a URL


class Union(Row, frozen=True):
    parts: Children


class Intersection(Row, frozen=True):
    parts: Children


class ArrayType(Row, frozen=True):
    element: Child


class TypeLiteral(Row, frozen=True):
    generics: Children
    members: Child


class Mapped(Row, frozen=True):
    """`{ [parameter in keys as renamed]: value }`."""

    generics: Children
    parameter: Child
    keys: Child
    renamed: Child
    value: Child


class Conditional(Row, frozen=True):
    generics: Children
    inferred: Children  # the type parameters that `infer` declares
    checked: Child
    extends: Child
    then: Child
    otherwise: Child


class Keyof(Row, frozen=True):
    type: Child


class Predicate(Row, frozen=True):
    """`x is T`."""

    position: int  # of the parameter, or -1 for `this`
    type: Child


NOTHING: Final = Nothing()

# Every row that a table may hold, for the decoder.
Stored: TypeAlias = (
    Nothing | Symbol | Global | Extern | Import | Members | ExternMembers | MemberNames | Augmentation
    | Variable | Function | Class | Interface | Alias | Enum | Namespace | Module | TypeParameter
    | Literal | Scalar | Primitive | Get | Index | Call | New | Store | Markup | Object | Array | Spread | Element
    | ExternObject
    | Await | Either | Concat | Cast | AsConst | Super | InstanceOf | DynamicImport | LiteralThis | Defaulted
    | VueInstance | Not | And | Or | Comparison | Typeof | Narrowed | Argument | Attributes | Parameter | Result | Key
    | TypeName | Regex | Union | Intersection | ArrayType | TypeLiteral | Mapped | Conditional | Keyof | Predicate
)  # fmt: skip

# The value of what a file publishes under a key: a table for each declaration, whose root is row 1.
Entry: TypeAlias = list[list[Stored]]
