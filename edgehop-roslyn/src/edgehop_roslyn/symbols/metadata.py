"""Symbols for the framework's table. They never change, so one set serves the whole process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Final, NamedTuple

from edgehop_roslyn import framework
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Member, Parameter, Type, TypeParameter, construct
from edgehop_roslyn.syntax import records

_FLAGS: Final = (
    (framework.STATIC, records.STATIC),
    (framework.ABSTRACT, records.ABSTRACT),
    (framework.VIRTUAL, records.VIRTUAL),
    (framework.OVERRIDE, records.OVERRIDE),
    (framework.SEALED, records.SEALED),
    (framework.PROTECTED, records.PROTECTED),
    (framework.EXTENSION, records.EXTENSION),
    (framework.CONST, records.CONST),
    (framework.REF_LIKE, records.REF),
    (framework.PACKAGE, records.PACKAGE),
)
_LONGEST_VALUE_TUPLE: Final = 7


@cache
def _flags(written: int) -> int:
    flags = sum(ours for theirs, ours in _FLAGS if written & theirs)
    return flags if flags & records.PROTECTED else flags | records.PUBLIC


class _Context(NamedTuple):
    """What a `TypeRef` is read in."""

    resolve: Callable[[str], Definition]
    type_parameters: tuple[Type, ...]  # a method's come last and reversed, as the table numbers them from the end


class _MetadataTypeParameter(TypeParameter):
    __slots__ = ("_constraints", "context")
    context: _Context

    def __init__(self, record: framework.TypeParameter) -> None:
        super().__init__(record.name, record.variance, record.special)
        self._constraints = record.constraints

    def constraints(self) -> tuple[tuple[str, ...], tuple[Type, ...]]:
        return self.special, tuple([_decode(written, self.context) for written in self._constraints])

    def bases(self) -> tuple[Type, ...]:
        return *self.constraints()[1], named("System.Object")


def _type_parameters(
    listed: Sequence[framework.TypeParameter],
) -> tuple[list[_MetadataTypeParameter], tuple[Type, ...]]:
    definitions = [_MetadataTypeParameter(record) for record in listed]
    return definitions, tuple([parameter.instance for parameter in definitions])


class MetadataDefinition(Definition):
    """A type of the framework's table. A subclass reads the same records from a restored assembly."""

    __slots__ = ("_bases", "_context", "_members", "record")

    def __init__(self, record: framework.Type, outer: Definition | None) -> None:
        parameters, types = _type_parameters(record.type_parameters)
        self._context = _Context(self.resolve, types)
        for parameter in parameters:
            parameter.context = self._context
        super().__init__(record.name, record.kind, types)
        self.record, self.key, self.namespace, self.flags = record, record.key, record.namespace, _flags(record.flags)
        self.outer = outer
        self.is_tuple = record.key.startswith("System.ValueTuple`") and 1 < len(types) <= _LONGEST_VALUE_TUPLE
        self._bases: tuple[Type, ...] | None = None
        self._members: dict[str, Sequence[Member] | None] | None = None

    def resolve(self, key: str) -> Definition:
        """A type that one of its signatures names."""
        return definition(key)

    def bases(self) -> tuple[Type, ...]:
        if self._bases is None:
            base = self.record.base or ("System.Object" if self.kind == "interface" else None)
            listed = (base, *self.record.interfaces) if base else self.record.interfaces
            self._bases = tuple([_decode(written, self._context) for written in listed])
        return self._bases

    def members(self, name: str) -> Sequence[Member]:
        if self._members is None:
            self._members = dict.fromkeys(self.member_names())
        found = self._members.get(name, ())
        if found is None:
            found = self._members[name] = [self._member(record) for record in self.member_records(name)]
        return found

    def member_names(self) -> Sequence[str]:
        return list(framework.member_names(self.key))

    def member_records(self, name: str) -> Iterable[framework.Member]:
        return framework.members(self.key, name)

    def nested(self, name: str, arity: int) -> Definition | None:
        if (name, arity) not in self.record.nested:
            return None
        return definition(f"{self.key}+{name}`{arity}" if arity else f"{self.key}+{name}")

    def _member(self, record: framework.Member) -> Member:
        own, types = _type_parameters(record.type_parameters)
        context = _Context(self.resolve, self.type_parameters + types[::-1]) if types else self._context
        for parameter in own:
            parameter.context = context
        parameters = [
            Parameter(p.name, _decode(p.type, context), p.ref, p.optional, p.params) for p in record.parameters
        ]
        result = _decode(record.type, context)
        member = Member(record.name, record.kind, _flags(record.flags), self, result, tuple(parameters), types)
        member.priority, member.record = record.priority, record
        return member


class _Array(Definition):
    __slots__ = ()

    def bases(self) -> tuple[Type, ...]:
        lists = ("IList`1", "IReadOnlyList`1") if self.name == "[]" else ()
        generic = [construct(definition("System.Collections.Generic." + key), self.type_parameters) for key in lists]
        return named("System.Array"), *generic


class Aggregate(Definition):
    """An anonymous type or a long tuple: one generic property for each name."""

    __slots__ = ("_members",)

    def __init__(self, kind: str, names: Sequence[str]) -> None:
        super().__init__("", kind, tuple(TypeParameter(name).instance for name in names))
        self.is_tuple = kind == "struct"
        self._members = {
            name: [Member(name, "property", records.PUBLIC, self, value)]
            for name, value in zip(names, self.type_parameters, strict=True)
        }

    def bases(self) -> tuple[Type, ...]:
        return (named("System.Object"),)

    def members(self, name: str) -> Sequence[Member]:
        return self._members.get(name, ())


@cache
def definition(key: str) -> Definition:
    """The framework's type with this key, or an unknown type of that name."""
    record = framework.find_type(key)
    if record is not None:
        return MetadataDefinition(record, definition(key.rpartition("+")[0]) if "+" in key else None)
    return unknown_definition(key.replace("+", ".").rpartition(".")[-1].partition("`")[0])


@cache
def unknown_definition(written: str) -> Definition:
    """A type that we know only by name. However it is qualified, it is taken for the same type."""
    qualifier, _, name = written.rpartition(".")
    found = Definition(name, "unknown", canonical=unknown_definition(name) if qualifier else None)
    found.namespace = qualifier
    return found


def named(key: str) -> Type:
    return definition(key).instance


@cache
def _array(rank: int) -> Definition:
    return _Array(f"[{',' * (rank - 1)}]", "array", (TypeParameter("T", "out").instance,))


@cache
def _tuple(size: int) -> Definition:
    if size <= _LONGEST_VALUE_TUPLE:
        return definition(f"System.ValueTuple`{size}")
    return Aggregate("struct", [f"Item{number}" for number in range(1, size + 1)])


@cache
def anonymous(names: tuple[str, ...]) -> Definition:
    return Aggregate("anonymous", names)


_POINTER: Final = Definition("*", "pointer", (TypeParameter("T").instance,))
FUNCTION_POINTER: Final = Definition("delegate*", "pointer")


def array_of(element: Type, rank: int = 1) -> Type:
    return construct(_array(rank), (element,))


def pointer_to(element: Type) -> Type:
    return construct(_POINTER, (element,))


def tuple_of(elements: tuple[Type, ...], names: tuple[str | None, ...] = ()) -> Type:
    return construct(_tuple(len(elements)), elements, names if any(names) else None) if elements else UNKNOWN


def _decode(written: framework.TypeRef, context: _Context) -> Type:
    if isinstance(written, str):
        return context.resolve(written).instance
    if isinstance(written, int):
        return context.type_parameters[written]
    if isinstance(written, framework.Constructed):
        generic = context.resolve(written.key)
        if generic.kind != "unknown" and len(generic.type_parameters) != len(written.arguments):
            return UNKNOWN  # a damaged assembly
        return construct(generic, tuple([_decode(argument, context) for argument in written.arguments]))
    if isinstance(written, framework.ArrayOf):
        return array_of(_decode(written.element, context), written.rank)
    if isinstance(written, framework.PointerTo):
        return pointer_to(_decode(written.element, context))
    return tuple_of(tuple([_decode(element, context) for element in written.elements]), written.names)
