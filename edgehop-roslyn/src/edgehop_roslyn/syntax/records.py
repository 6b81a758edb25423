"""What a file declares. Records travel as plain tuples, and `_make` gives them their field names back.

`TypeHeader`, `MemberHeader` and `Imports` are published to other files, so they hold no position.
"""

from typing import Any, Final, NamedTuple
from zlib import crc32

from edgehop_roslyn.syntax.ir import Code, TypeSyntax

STATIC: Final = 1 << 0
ABSTRACT: Final = 1 << 1
VIRTUAL: Final = 1 << 2
OVERRIDE: Final = 1 << 3
SEALED: Final = 1 << 4
PUBLIC: Final = 1 << 5
PROTECTED: Final = 1 << 6
INTERNAL: Final = 1 << 7
PRIVATE: Final = 1 << 8
FILE: Final = 1 << 9
PARTIAL: Final = 1 << 10
ASYNC: Final = 1 << 11
CONST: Final = 1 << 12
READONLY: Final = 1 << 13
REF: Final = 1 << 14
EXTENSION: Final = 1 << 15  # a method whose first parameter is `this`
PRIMARY: Final = 1 << 16  # a primary constructor, or the property that a record makes of its parameter
IMPLEMENTED: Final = 1 << 17  # the implementing half of a partial member
PACKAGE: Final = 1 << 18  # known only from a package's shape
FIXED: Final = 1 << 19  # a fixed-size buffer
AUTOMATIC: Final = 1 << 20  # a property whose accessors have no code
SETTABLE: Final = 1 << 21  # such a property, if it has `set` or `init`
OVERRIDABLE: Final = VIRTUAL | ABSTRACT | OVERRIDE
ACCESS: Final = PUBLIC | PROTECTED | INTERNAL | PRIVATE | FILE

CONSTRUCTOR: Final = ".ctor"
STATIC_CONSTRUCTOR: Final = ".cctor"
INDEXER: Final = "this[]"
ENTRY_POINT: Final = "<Main>$"

# A type's members are published in this many entries, so that a new member rebinds only some of the type's users.
MEMBER_SHARDS: Final = 8


class AttributeSyntax(NamedTuple):
    name: str  # without qualifier or the suffix "Attribute"
    arguments: tuple[Code, ...]  # `Name = value` is a named ARGUMENT too
    type: TypeSyntax


class ParameterSyntax(NamedTuple):
    name: str
    type: TypeSyntax
    modifiers: tuple[str, ...]
    default: str | None  # as written
    attributes: tuple[Any, ...]


class TypeParameterSyntax(NamedTuple):
    name: str
    variance: str
    special: tuple[str, ...]  # "class", "struct", "unmanaged", "notnull", "new", "default", "allows"
    constraints: tuple[TypeSyntax, ...]


class Imports(NamedTuple):
    """A compilation unit or a namespace's body. A file's are numbered, and its declarations name theirs."""

    parent: int | None
    namespace: str
    usings: tuple[tuple[str | None, bool, TypeSyntax], ...]  # alias, is static, target (or a dotted name)


class TypeHeader(NamedTuple):
    """One part of a type, without its members."""

    key: str  # as in "Shop.Cart`1+Line"
    container: str  # the namespace, or the key of the outer type
    outer_name: str | None
    name: str
    flavor: str
    flags: int
    type_parameters: tuple[Any, ...]
    bases: tuple[TypeSyntax, ...]
    attributes: tuple[Any, ...]
    receiver: Any  # the parameter of an extension block
    imports: int
    condition: str | None


class MemberHeader(NamedTuple):
    name: str  # an operator's is its metadata name
    tag: int  # tells overloads apart
    flavor: str
    flags: int
    type: TypeSyntax
    parameters: tuple[Any, ...]
    type_parameters: tuple[Any, ...]
    interface: TypeSyntax  # of an explicit implementation
    attributes: tuple[Any, ...]
    value: Code | None  # of a constant, or of a string that cannot be assigned again
    imports: int
    condition: str | None


class Place(NamedTuple):
    """Where a declaration is, and the text that describes it."""

    at: int
    end: int
    signature: str | None
    doc: str | None


class MemberBody(NamedTuple):
    name: str
    tag: int
    place: Any
    code: tuple[Code, ...]  # bodies and accessors; an expression body is a RETURN
    initializer: Code | None
    annotations: tuple[Code, ...]  # attributes and default values, its lambdas' and local functions' too
    mentions: tuple[Code, ...]  # what its signature and documentation name, when occurrences are asked for


class TypeBody(NamedTuple):
    key: str
    name: str
    imports: int
    place: Any
    members: list[Any]
    annotations: tuple[Code, ...]
    mentions: tuple[Code, ...]


class Reading(NamedTuple):
    """The file under one choice of `#if` branches. The first is the real build's, and has no regions."""

    types: list[Any]
    namespaces: list[tuple[str, int]]  # each name, and where it is declared
    regions: tuple[tuple[int, int, str], ...]  # first offset, last offset and condition of what only this one sees
    mentions: list[tuple[int, Code]]  # what directives name, by imports
    annotations: list[tuple[int, Code]]  # the assembly's attributes, by imports


class FileBody(NamedTuple):
    readings: list[Any]
    positions: Any
    tags: Any = ()  # a Razor file's `TagRecord`s


# The entry of the keys of the types that declare an implicit conversion. Few do, and all other values are let pass.
CONVERSIONS_KEY: Final = "conversions"


# The entry of each framework that gives shapes. They are published as a project's types are, but with no path.
SHAPES_KEY: Final = "shapes"


def names_key(name: str) -> str:
    """The entry of the types and namespaces with a simple name: (type headers, parent namespaces)."""
    return "n:" + name


def members_key(type_key: str, shard: int) -> str:
    """The entry of a type's member headers, by name. A name's shard is its length modulo `MEMBER_SHARDS`."""
    return f"m{shard}:{type_key}"


def code_key(type_key: str, name: str) -> str:
    """The entry of the digests of the code of a type's members of one name, for those who follow a value into it."""
    return f"c:{type_key}.{name}"


def extensions_key(name: str) -> str:
    """The entry of the types, as (name, key), that declare an extension member of this name."""
    return "x:" + name


def imports_key(path: str) -> str:
    """The entry of a file's `Imports`."""
    return "i:" + path


def globals_key(context: str) -> str:
    """The entry of what files say for their whole project: (global usings, friend assemblies)."""
    return "g:" + context


def condition_at(regions: tuple[tuple[int, int, str], ...], at: int) -> str | None:
    """That of the innermost region around an offset."""
    return next((text for start, end, text in reversed(regions) if start <= at < end), None)


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
