"""The form that every language is lowered to: plain tuples and lists, each led by an operation.

An expression is None (nothing of interest) or one of the shapes noted below. A line of 0 marks a use that makes no
edge. Chains and runs of one operator are flat, however long they are.
"""

from collections.abc import Iterable
from typing import Any, Final, Literal

from msgspec import Struct

Expr = Any
Mode = Literal["read", "write", "both"]  # of an access
# A type as written: (path, arguments). None is one that we cannot name.
TypeRef = tuple[tuple[str, ...], tuple[Any, ...]] | None

NAME: Final = 0  # name, line
CALL_NAME: Final = 1  # name, line, arguments, labels, type arguments
CHAIN: Final = 2  # head, *steps
SELF: Final = 3
SUPER: Final = 4
STATIC: Final = 5  # type, line: the type itself, as a receiver
NEW: Final = 6  # type, line, arguments, labels
TYPED: Final = 7  # type, line, operand: a cast or a literal
RECORD: Final = 8  # type, line, ((field or "", line, value), ...)
TEXT: Final = 9  # string
OPERATOR: Final = 10  # one of the operator kinds, *operands
LAMBDA: Final = 11  # ((name, type), ...), body, first line, last line, result type, are the parameters implicit?
LET: Final = 12  # name, type, line, value
ASSIGN: Final = 13  # name, value, declared type: where a variable takes the type of what it is given
RETURN: Final = 14  # value
TEST: Final = 15  # type, line, operand: `operand is type`
BRANCHES: Final = 16  # *(condition, body): at most one body runs
EFFECTS: Final = 17  # *expressions, with no value
SEQUENCE: Final = 18  # *expressions, with the value of the last
BLOCK: Final = 19  # a sequence with its own variables
DECLARE: Final = 20  # symbol, site, frame, annotations, body
IMPORT: Final = 21  # symbol, line
IMPLIED: Final = 22  # the type that the context expects, as a receiver
SPECIAL: Final = 23  # *anything: for `Language.evaluate`
RETEXT: Final = 24  # name, line, value: an assignment that leaves the variable's type alone
INITIALIZE: Final = 25  # base or field, line, arguments, labels: constructs it
LITERAL: Final = 26  # the name of its type, its spelling
OPERAND: Final = 27  # sign, line, value: follows an operator that a type may define
STORE: Final = 28  # "write" or "both", target
BASE_CONSTRUCTORS: Final = 29  # line, the bases that are constructed by name: the others are so implicitly

# The steps of a chain.
MEMBER: Final = 0  # name, line
INVOKE: Final = 1  # name, line, arguments, labels, type arguments
APPLY: Final = 2  # line, arguments, labels
ITEM: Final = 3  # position in a tuple
PROTOCOL: Final = 4  # one of the protocols, line, operands
REFER: Final = 5  # name, line: a method as a value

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
FIRST_FREE_FLAG: Final = 8192  # from here on, a language's own

# Modes of a parameter.
REQUIRED: Final = 0
OPTIONAL: Final = 1
VARIADIC: Final = 2

ROOT: Final = "::"  # a scope named from here on spans files, and is published a name at a time


class Symbol(Struct, eq=False, gc=False):
    """A declaration as other files see it, free of positions. It is published as the tuple of its fields."""

    kind: int
    name: str
    key: str  # its node's id; empty for an import, and for what a `Library` describes
    path: str
    frame: str  # where the names in its signature are looked up
    scope: str = ""  # where its members are published
    flags: int = 0
    type: TypeRef = None  # of a field, a function's result, or what an alias or an extension stands for
    parameters: tuple[tuple[str, TypeRef, int], ...] = ()  # label, type, mode
    type_parameters: tuple[tuple[str, tuple[TypeRef, ...]], ...] = ()  # name, bounds
    bases: tuple[TypeRef, ...] = ()
    receiver: TypeRef = None  # of an extension function
    target: tuple[str, ...] = ()  # of an import: the module as `Language.module` takes it, then names within it
    variances: tuple[tuple[str, str], ...] = ()  # of the type parameters that declare one: name, "in" or "out"


def named(name: str, *arguments: TypeRef) -> TypeRef:
    return (name,), arguments


def built_in(name: str, *arguments: TypeRef) -> TypeRef:
    """A type that syntax makes, whatever the name may mean in scope."""
    return (BUILT_IN + name,), arguments


def function_type(parameters: Iterable[TypeRef], result: TypeRef) -> TypeRef:
    return built_in(FUNCTION_TYPE, *parameters, result)


def literal(type_name: str, spelling: str) -> Expr:
    return LITERAL, type_name, spelling


def subscope(scope: str, name: str) -> str:
    return scope + name if scope == ROOT else f"{scope}.{name}"


# The keys of an index, beside those that are a scope's own name.
def name_key(scope: str, name: str) -> str:
    return f"{scope} {name}"


def frame_key(frame: str) -> str:
    return f"frame {frame}"


def sketch_key(key: str) -> str:
    return f"value {key}"


def extensions_key(type_name: str) -> str:
    return f"extensions {type_name}"


def unlisted_key(interface_name: str) -> str:
    """Published where a type takes on an interface in a way that lists of bases do not show."""
    return f"unlisted {interface_name}"


def package_key(scope: str) -> str:
    return f"package {scope}"
