"""The public signatures of .NET, ASP.NET Core and a few packages. `scripts/framework_table` writes the table."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import Raw, msgpack

from edgehop_roslyn.framework.records import (
    ABSTRACT,
    CAPTURES_UNMATCHED,
    CASCADING_PARAMETER,
    CONST,
    EXTENSION,
    OVERRIDE,
    PACKAGE,
    PARAMETER,
    PROTECTED,
    REF_LIKE,
    SEALED,
    STATIC,
    VIRTUAL,
    ArrayOf,
    Constructed,
    Member,
    Parameter,
    PointerTo,
    TupleOf,
    Type,
    TypeParameter,
    TypeRef,
)
from edgehop_roslyn.framework.table import Table

__all__ = [
    "ABSTRACT",
    "CAPTURES_UNMATCHED",
    "CASCADING_PARAMETER",
    "CONST",
    "EXTENSION",
    "OVERRIDE",
    "PACKAGE",
    "PARAMETER",
    "PROTECTED",
    "REF_LIKE",
    "SEALED",
    "STATIC",
    "TABLE_PATH",
    "VIRTUAL",
    "ArrayOf",
    "Constructed",
    "Member",
    "Parameter",
    "PointerTo",
    "TupleOf",
    "Type",
    "TypeParameter",
    "TypeRef",
    "event_handlers",
    "extensions",
    "find_type",
    "member_names",
    "members",
    "namespaces",
    "types_named",
]

T = TypeVar("T")

TABLE_PATH = Path(__file__).with_name("signatures.bin")
_MEMBERS = msgpack.Decoder(tuple[Member, ...])
_TYPES = msgpack.Decoder(tuple[tuple[str, int], ...])
_EXTENDERS = msgpack.Decoder(tuple[tuple[str, str], ...])


@cache
def namespaces() -> frozenset[str]:
    """Every namespace, and every prefix of one."""
    return _read("namespaces", frozenset[str]) or frozenset()


@cache
def types_named(name: str) -> tuple[tuple[str, int], ...]:
    """The namespace and arity of each top-level type with this simple name."""
    encoded = _by_name("types").get(name)
    return () if encoded is None else _TYPES.decode(encoded)


@cache
def extensions(name: str) -> tuple[tuple[str, str], ...]:
    """The namespace and key of each class that declares an extension method with this name."""
    encoded = _by_name("extensions").get(name)
    return () if encoded is None else _EXTENDERS.decode(encoded)


@cache
def find_type(key: str) -> Type | None:
    return _read(f"type {key}", Type)


@cache
def members(type_key: str, name: str) -> tuple[Member, ...]:
    """Those that the type itself declares."""
    encoded = _by_name(f"members {type_key}").get(name)
    return () if encoded is None else _MEMBERS.decode(encoded)


def member_names(type_key: str) -> Iterable[str]:
    return _by_name(f"members {type_key}").keys()


@cache
def event_handlers() -> Mapping[str, str]:
    """The key of the arguments' type for each of Razor's event attributes, such as "onclick"."""
    return dict(_read("event handlers", list[tuple[str, str]]) or ())


@cache
def _table() -> Table:
    return Table(TABLE_PATH.read_bytes())


def _read(key: str, shape: type[T]) -> T | None:
    encoded = _table().get(key)
    return None if encoded is None else msgpack.decode(encoded, type=shape)


@cache
def _by_name(key: str) -> dict[str, Raw]:
    """One value holds all names: most look-ups miss, and each would otherwise open a bucket."""
    return _read(key, dict[str, Raw]) or {}
