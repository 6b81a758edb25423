"""What a file declares: headers, which other files see and which hold no position, and bodies, which they do not."""

from typing import Final
from zlib import crc32

from msgspec import msgpack

from edgehop_roslyn.syntax.ir import Attribute, Code, Parameter, Record, TypeParameter, TypeSyntax, XmlName
from edgehop_roslyn.syntax.positions import PackedPositions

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
SETTABLE: Final = 1 << 21  # a property that has `set` or `init`
OVERRIDABLE: Final = VIRTUAL | ABSTRACT | OVERRIDE
ACCESS: Final = PUBLIC | PROTECTED | INTERNAL | PRIVATE | FILE

CONSTRUCTOR: Final = ".ctor"
STATIC_CONSTRUCTOR: Final = ".cctor"
INDEXER: Final = "this[]"
ENTRY_POINT: Final = "<Main>$"
PAGE_ROUTE: Final = "__RazorPageRoute"  # the attribute that gives a `.cshtml` page its routes

MARKUP_SUFFIXES: Final = (".xaml", ".axaml")

# A type's members are published in this many entries, so that a new member rebinds only some of the type's users.
MEMBER_SHARDS: Final = 8


# What a file publishes


class Using(Record, frozen=True):
    alias: str | None
    is_static: bool
    target: TypeSyntax  # or a dotted name, as text


class Imports(Record, frozen=True):
    """A compilation unit or a namespace's body. A file's are numbered, and its declarations name theirs."""

    parent: int | None
    namespace: str
    usings: list[Using]


class TypeHeader(Record, frozen=True):
    """One part of a type, without its members."""

    key: str  # as in "Shop.Cart`1+Line"
    container: str  # the namespace, or the key of the outer type
    name: str
    flavor: str
    imports: int
    flags: int = 0
    bases: tuple[TypeSyntax, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    outer_name: str | None = None
    type_parameters: tuple[TypeParameter, ...] = ()
    receiver: Parameter | None = None  # of an extension block
    condition: str | None = None


class MemberHeader(Record, frozen=True):
    name: str  # an operator's is its metadata name
    flavor: str
    flags: int = 0
    imports: int = 0
    type: TypeSyntax = None
    tag: int = 0  # tells overloads apart
    parameters: tuple[Parameter, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    value: Code | None = None  # of a constant, or of a string that cannot be assigned again
    type_parameters: tuple[TypeParameter, ...] = ()
    interface: TypeSyntax = None  # of an explicit implementation
    condition: str | None = None


class Globals(Record, frozen=True):
    """What a file says for its whole project."""

    usings: tuple[Using, ...]
    friends: tuple[str, ...]  # the assemblies that see its internals


# What only the file's own binding needs


class Cref(Record, frozen=True):
    """A doc comment's reference."""

    name: Code  # its offsets count from its own start
    at: int  # of its line
    parameters: tuple[str, ...] | None = None  # the outermost name of each one's type


class Place(Record, frozen=True):
    """Where a declaration is, and the text that describes it."""

    at: int
    end: int
    signature: str | None = None
    doc: str | None = None
    crefs: tuple[Cref, ...] = ()


class MemberBody(Record, frozen=True):
    name: str
    tag: int
    place: Place
    code: tuple[Code, ...] = ()  # bodies and accessors; an expression body is a `Return`
    initializer: Code | None = None
    annotations: tuple[Code, ...] = ()  # attributes and default values, its lambdas' and local functions' too
    mentions: tuple[Code, ...] = ()  # what its signature and documentation name, when occurrences are asked for


class TypeBody(Record, frozen=True):
    key: str
    name: str
    imports: int
    place: Place
    members: list[MemberBody]
    annotations: tuple[Code, ...] = ()
    mentions: tuple[Code, ...] = ()


class Region(Record, frozen=True):
    """An `#if` branch that the real build does not take."""

    start: int
    end: int
    condition: str


class Variant(Record, frozen=True):
    """The file under one choice of `#if` branches. The first is the real build's, and has no regions."""

    regions: tuple[Region, ...]  # what only this one sees
    types: list[TypeBody]
    namespaces: list[tuple[str, int]]  # each name, and where it is declared
    annotations: list[tuple[int, Attribute]]  # the assembly's attributes, each with the number of its imports
    mentions: list[tuple[int, TypeSyntax]]  # what `using` directives name, likewise


class TagAttribute(Record, frozen=True):
    """Its value is given in each way that it can be read, as the position of an argument; 0 where it cannot."""

    name: str
    at: int
    code: int
    type: int
    printed: tuple[int, ...]  # the expressions in it, were it text
    word: str | None  # the value, if it is one bare word


class TagRecord(Record, frozen=True):
    """What is kept of a Razor tag beside its code."""

    name: str
    at: int  # of the last part of the name
    closing: int  # the same in the end tag, or 0
    may_be_component: bool
    is_in_html: bool
    attributes: tuple[TagAttribute, ...]
    children: tuple[str, ...]  # the names of the tags directly in it
    # For frameworks: the attributes' names, and some of their values as texts and the positions of arguments.
    names: tuple[str, ...] | None = None  # None: they are not told of it
    values: dict[str, tuple[str | int, ...]] = {}  # noqa: RUF012


class FileBody(Record, frozen=True):
    variants: list[Variant]
    positions: PackedPositions
    tags: tuple[TagRecord, ...] = ()
    markup: str = ""  # the text of a XAML file, unless it can name no code


# The keys of entries

# The entry of the keys of the types that declare an implicit conversion. Few do, and all other values are let pass.
CONVERSIONS_KEY: Final = "conversions"


# The entry of each framework that gives shapes. They are published as a project's types are, but with no path.
SHAPES_KEY: Final = "shapes"


# The entry of what `[XmlnsDefinition]` maps: each URI, with a namespace.
XMLNS_KEY: Final = "xmlns"


def is_markup(path: str) -> bool:
    return path.lower().endswith(MARKUP_SUFFIXES)


def markup_key(path: str) -> str:
    """The entry of the name of a XAML file's class, or "". Addresses ignore case."""
    return "f:" + path.lower()


def resource_key(key: str) -> str:
    """The entry of the type of a XAML resource, unless that is the platform's."""
    return "r:" + key


def data_contexts_key(context: str) -> str:
    """The entry of a project's files that may assign a data context or a list's items."""
    return "d:" + context


def names_key(name: str) -> str:
    """The entry of the headers of the types with a simple name."""
    return "n:" + name


def namespaces_key(name: str) -> str:
    """The entry of the parents of the namespaces with a simple name."""
    return "p:" + name


def members_key(type_key: str, shard: int) -> str:
    """The entry of a type's member headers, by name. A name's shard is its length modulo `MEMBER_SHARDS`."""
    return f"m{shard}:{type_key}"


def code_key(type_key: str, name: str) -> str:
    """The entry of the digests of the code of a type's members of one name, for those who follow a value into it."""
    return f"c:{type_key}.{name}"


def assigners_key(type_key: str) -> str:
    """The entry of the names of a type's members, by each name that their code assigns to."""
    return "a:" + type_key


def extensions_key(name: str) -> str:
    """The entry of the types, as (name, key), that declare an extension member of this name."""
    return "x:" + name


def imports_key(path: str) -> str:
    """The entry of a file's `Imports`."""
    return "i:" + path


def globals_key(context: str) -> str:
    """The entry of what files say for their whole project."""
    return "g:" + context


_ENTRY_TYPES: Final[dict[str, object]] = {
    "n": list[TypeHeader],
    "p": list[str],
    "x": tuple[tuple[str, str], ...],
    "i": tuple[Imports, ...],
    "g": Globals,
    "r": XmlName,
    XMLNS_KEY: tuple[tuple[str, str], ...],
    CONVERSIONS_KEY: tuple[str, ...],
    **{f"m{shard}": dict[str, list[MemberHeader]] for shard in range(MEMBER_SHARDS)},
}


def entry_type(key: str) -> object:
    """The type of what files publish under a key, or None if the key is not theirs."""
    return _ENTRY_TYPES.get(key.partition(":")[0])


def condition_at(regions: tuple[Region, ...], at: int) -> str | None:
    """That of the innermost region around an offset."""
    return next((region.condition for region in reversed(regions) if region.start <= at < region.end), None)


def digest_of(*records: object) -> int:
    return crc32(msgpack.encode(records))


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
