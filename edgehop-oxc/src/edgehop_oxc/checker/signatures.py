"""What can be called, constructed or iterated, and what that takes and gives. A signature is a Function's type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, members
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    STRING,
    Anonymous,
    ArrayOf,
    Intersection,
    Literal,
    Primitive,
    Ref,
    Type,
    Union,
    intersection,
    union,
    widened,
)


class Guard(NamedTuple):
    """`x is T`."""

    position: int  # of x
    type: Type


def of(ch: Checker, type: Type) -> tuple[Anonymous, ...]:
    """The functions that calling a value of this type may be, overloads in order."""
    type = generics.apparent(ch, type)
    if isinstance(type, Anonymous) and isinstance(type.row, r.Function):
        return (type,)
    if isinstance(type, (Intersection, Union)):
        return tuple(signature for part in type.parts for signature in of(ch, part))
    if isinstance(type, (Primitive, Literal, ArrayOf)):
        return ()
    declared = members.property_type(ch, type, r.CALL_SIGNATURE)
    return of(ch, declared) if declared else ()


def constructors(ch: Checker, type: Type) -> tuple[Anonymous, ...]:
    return of(ch, members.property_type(ch, type, r.CONSTRUCTOR) or ANY)


def result(ch: Checker, signature: Anonymous) -> Type:
    table, row = signature.table, signature.function
    type = generics.instantiate(ch, table, row.annotation or row.result, generics.closure(signature))
    if table.is_shape:
        type = ch.assume(type)
    if row.annotation:
        return type
    if row.is_generator:
        return hierarchy.built_in(ch, "Generator", type)
    return hierarchy.built_in(ch, "Promise", hierarchy.awaited(ch, type)) if row.is_async else type


def guard(ch: Checker, signature: Anonymous) -> Guard | None:
    row = signature.table.rows[signature.function.annotation]
    if not isinstance(row, r.Predicate):
        return None
    return Guard(row.position, generics.instantiate(ch, signature.table, row.type, generics.closure(signature)))


def rest_parameter(ch: Checker, signature: Anonymous) -> Type | None:
    row = signature.function
    if not row.is_variadic or not row.parameters:
        return None
    return generics.instantiate(ch, signature.table, row.parameters[-1], generics.closure(signature))


def parameter(ch: Checker, signature: Anonymous, position: int) -> Type:
    parameters = signature.function.parameters
    if position >= len(parameters) - 1 and (rest := rest_parameter(ch, signature)):
        return members.indexed(ch, generics.apparent(ch, rest), Literal(position - len(parameters) + 1))
    if position >= len(parameters):
        return ANY
    return generics.instantiate(ch, signature.table, parameters[position], generics.closure(signature))


def made_by(ch: Checker, constructor: Type, arguments: Sequence[Type] = ()) -> Type:
    """What `new` makes of a value, leaving the constructor's own arguments aside."""
    constructor = generics.apparent(ch, constructor)
    if isinstance(constructor, Union):
        return union(made_by(ch, part, arguments) for part in constructor.parts)
    if found := hierarchy.class_of(constructor):
        declarations = (Ref(found.type.table, found.type.index), *found.namespaces)
        return hierarchy.instance(ch, declarations, arguments, generics.closure(found.type))
    overloads = constructors(ch, constructor)
    if not overloads:
        return members.property_type(ch, constructor, "prototype") or ANY
    first = overloads[0]
    bindings = generics.with_defaults(ch, first.table, first.function.own_generics, arguments)
    results = [generics.substitute(ch, result(ch, first), bindings)]
    if isinstance(constructor, Intersection):  # a mixin
        results += [made_by(ch, part) for part in constructor.parts]
    return intersection(results)


def element(ch: Checker, type: Type) -> Type:
    """What iterating over it gives."""
    type = generics.apparent(ch, type)
    if isinstance(type, ArrayOf):
        return type.element
    if isinstance(type, Union):
        return union(element(ch, part) for part in type.parts)
    if iterable := hierarchy.as_base(ch, type, hierarchy.ITERABLE):
        return iterable.arguments[0]
    for name in (r.ITERATOR, r.ASYNC_ITERATOR):
        for signature in of(ch, members.property_type(ch, type, name) or ANY):
            if iterator := hierarchy.as_base(ch, result(ch, signature), hierarchy.ITERABLE):
                return iterator.arguments[0]
    return STRING if widened(type) is STRING else ANY
