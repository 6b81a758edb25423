"""The records of the framework table. Their field order is the file's format."""

from typing import Final, TypeAlias

from msgspec import Struct


class Constructed(Struct, frozen=True, gc=False, array_like=True, tag="<>"):
    key: str
    arguments: tuple["TypeRef", ...]  # the outer types' first


class ArrayOf(Struct, frozen=True, gc=False, array_like=True, tag="[]"):
    element: "TypeRef"
    rank: int


class PointerTo(Struct, frozen=True, gc=False, array_like=True, tag="*"):
    element: "TypeRef"


class TupleOf(Struct, frozen=True, gc=False, array_like=True, tag="()"):
    names: tuple[str | None, ...]
    elements: tuple["TypeRef", ...]


# A mention of a type. A string is the key of one that is not generic, such as "System.Int32". The numbers 0, 1, …
# are the type parameters of the declaring type, the outer types' first; ~0, ~1, … are those of the method.
TypeRef: TypeAlias = str | int | Constructed | ArrayOf | PointerTo | TupleOf

STATIC: Final = 1
ABSTRACT: Final = 2
VIRTUAL: Final = 4
OVERRIDE: Final = 8
SEALED: Final = 16
PROTECTED: Final = 32
EXTENSION: Final = 64
CONST: Final = 128
PARAMETER: Final = 256  # of a Razor component, as are the next two
CASCADING_PARAMETER: Final = 512
CAPTURES_UNMATCHED: Final = 1024
REF_LIKE: Final = 2048
PACKAGE: Final = 4096  # from our partial shape of a package, not from a reference assembly


class TypeParameter(Struct, frozen=True, gc=False, array_like=True):
    name: str
    variance: str = ""  # or "in", "out"
    constraints: tuple[TypeRef, ...] = ()
    special: tuple[str, ...] = ()  # of "class", "struct", "unmanaged", "new", "notnull"


class Type(Struct, frozen=True, gc=False, array_like=True):
    key: str  # such as "System.Collections.Generic.Dictionary`2+Enumerator"
    namespace: str
    name: str
    arity: int  # its own
    kind: str  # "class", "struct", "interface", "enum" or "delegate"
    flags: int
    type_parameters: tuple[TypeParameter, ...]  # the outer types' first
    base: TypeRef | None
    interfaces: tuple[TypeRef, ...]  # those of its interfaces too
    nested: tuple[tuple[str, int], ...]  # name and arity
    cascading: tuple[str, ...]  # the type parameters that a Razor component hands to its descendants
    package: str | None


class Parameter(Struct, frozen=True, gc=False, array_like=True):
    name: str
    type: TypeRef
    ref: str = ""  # or "ref", "out", "in"
    optional: bool = False
    params: bool = False


class Member(Struct, frozen=True, gc=False, array_like=True):
    name: str  # ".ctor" for a constructor, "this[]" for an indexer, "op_Addition" and so on for an operator
    kind: str  # "method", "constructor", "property", "indexer", "field", "event", "operator" or "conversion"
    flags: int
    type: TypeRef
    parameters: tuple[Parameter, ...] = ()  # an extension's receiver is the first
    type_parameters: tuple[TypeParameter, ...] = ()
    priority: int = 0  # in overload resolution
