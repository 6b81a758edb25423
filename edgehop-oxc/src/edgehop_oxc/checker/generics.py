"""Type parameters, and filling them in.

Members stay lazy. Within `class Box<T>`, the type of `get(): T` is the function's row with the arguments `(T,)`. On a
`Box<Toy>`, substitution replaces just that tuple, and the result is worked out only when the function is called.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_oxc import rows as r
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    NUMBER,
    Anonymous,
    ArrayOf,
    Bindings,
    Instance,
    Intersection,
    Literal,
    Pending,
    Primitive,
    Table,
    Type,
    TypeVariable,
    Union,
    intersection,
    is_oversized,
    union,
)

Generic = r.Function | r.Object | r.TypeLiteral | r.Mapped | r.Class  # the rows that have `generics`


def keys_of(table: Table, parameters: Sequence[int]) -> list[str]:
    return [table.at(index, r.TypeParameter).key for index in parameters]


def in_scope(ch: Checker, table: Table, generics: Sequence[int]) -> tuple[Type, ...]:
    return tuple([ch.type_at(table, index) for index in generics])


def closure(type: Anonymous) -> Bindings:
    """What the type parameters around an anonymous type stand for."""
    if not type.arguments:
        return {}
    row = type.row
    assert isinstance(row, Generic)
    return dict(zip(keys_of(type.table, row.generics), type.arguments, strict=True))


def with_defaults(ch: Checker, table: Table, parameters: Sequence[int], arguments: Sequence[Type | None]) -> Bindings:
    bindings: Bindings = {}
    for position, index in enumerate(parameters):
        row = table.at(index, r.TypeParameter)
        given = arguments[position] if position < len(arguments) else None
        bindings[row.key] = given or instantiate(ch, table, row.default or row.constraint, bindings | {row.key: ANY})
    return bindings


def instantiate(ch: Checker, table: Table, index: int, bindings: Bindings) -> Type:
    type = ch.type_at(table, index)
    return substitute(ch, type, bindings) if bindings else type


def substitute(ch: Checker, type: Type, bindings: Bindings) -> Type:
    if ch.mentions(type).isdisjoint(bindings):
        return type
    if isinstance(type, TypeVariable):
        return ch.canonical(bindings[type.key])
    return ch.canonical(_substitute_within(ch, type, bindings))


def _substitute_within(ch: Checker, type: Type, bindings: Bindings) -> Type:
    if isinstance(type, (Anonymous, Instance, Pending)):
        arguments = tuple([substitute(ch, argument, bindings) for argument in type.arguments])
        if arguments == type.arguments:
            return type
        if isinstance(type, Instance):
            return Instance(type.declarations, arguments)
        if isinstance(type, Pending):
            return ch.resume(type, arguments)
        filled, row = Anonymous(type.table, type.index, arguments), type.row
        return _mapped(ch, filled, row) if isinstance(row, r.Mapped) else filled
    if isinstance(type, ArrayOf):
        items = tuple([substitute(ch, item, bindings) for item in type.items])
        return ArrayOf(substitute(ch, type.element, bindings), items)
    assert isinstance(type, (Union, Intersection))
    parts = tuple([substitute(ch, part, bindings) for part in type.parts])
    if parts == type.parts:
        return type
    return union(parts) if isinstance(type, Union) else intersect(parts)


def intersect(parts: Sequence[Type]) -> Type:
    """`(A | B) & C` is `A & C | B & C`, so that a test can tell the two apart."""
    unions = [part for part in parts if isinstance(part, Union)]
    if len(unions) != 1:
        return intersection(parts)
    return union(intersection(each if part is unions[0] else part for part in parts) for each in unions[0].parts)


def apparent(ch: Checker, type: Type) -> Type:
    """What is known of a value of a generic type: its constraint."""
    if isinstance(type, (TypeVariable, Pending)):
        return ch.once(("apparent", type), ANY, _apparent, type)
    return type


def _apparent(ch: Checker, type: TypeVariable | Pending) -> Type:
    if isinstance(type, TypeVariable):
        return apparent(ch, ch.type_at(type.table, type.table.at(type.index, r.TypeParameter).constraint))
    resumed = ch.resume(type, tuple(apparent(ch, argument) for argument in type.arguments))
    return ANY if isinstance(resumed, Pending) else apparent(ch, resumed)


def _mapped(ch: Checker, type: Anonymous, row: r.Mapped) -> Type:
    """A mapped type over `keyof T` maps each alternative of a union, and each element of an array."""
    table, bindings = type.table, closure(type)
    keys = table.rows[row.keys]
    model = table.rows[keys.type] if isinstance(keys, r.Keyof) else None
    if not isinstance(model, r.TypeParameter) or model.key not in bindings:
        return type
    source = bindings[model.key]
    if isinstance(source, Union):
        each = (tuple((bindings | {model.key: part}).values()) for part in source.parts)
        return union(_mapped(ch, Anonymous(table, type.index, arguments), row) for arguments in each)
    if isinstance(source, ArrayOf):
        return ch.once(("mapped", type), ANY, _mapped_array, type, row, source)
    return source if isinstance(source, (Primitive, Literal)) else type


def _mapped_array(ch: Checker, type: Anonymous, row: r.Mapped, source: ArrayOf) -> Type:
    key = type.table.at(row.parameter, r.TypeParameter).key

    def at(position: Type) -> Type:
        return instantiate(ch, type.table, row.value, closure(type) | {key: position})

    if is_oversized(type.arguments):
        return ANY
    return ArrayOf(at(NUMBER), tuple(at(Literal(position)) for position in range(len(source.items))))
