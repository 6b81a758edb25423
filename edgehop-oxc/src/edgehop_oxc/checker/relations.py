"""Whether one type fits another: closely enough to choose an overload, a branch of a conditional type or of a test."""

from __future__ import annotations

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, members, signatures
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    NEVER,
    OBJECT,
    Anonymous,
    ArrayOf,
    Instance,
    Intersection,
    Literal,
    Pending,
    Primitive,
    Type,
    TypeVariable,
    Union,
    alternatives,
    is_unknown,
    widened,
)


def is_assignable(ch: Checker, source: Type, target: Type, depth: int = 0) -> bool:
    """Members are compared one level deep, and functions not at all."""
    if source is NEVER or is_unknown(source) or is_unknown(target) or source == target:
        return True
    if isinstance(source, (TypeVariable, Pending)) or isinstance(target, (TypeVariable, Pending)):
        return is_assignable(ch, generics.apparent(ch, source), generics.apparent(ch, target), depth)
    if isinstance(source, Union):
        return all(is_assignable(ch, part, target, depth) for part in source.parts)
    if isinstance(target, Union):
        return source in target.parts or any(is_assignable(ch, source, part, depth) for part in target.parts)
    if isinstance(target, Intersection):
        return all(is_assignable(ch, source, part, depth) for part in target.parts)
    if isinstance(target, (Primitive, Literal)):
        if isinstance(source, Intersection):
            return any(is_assignable(ch, part, target, depth) for part in source.parts)
        return widened(source) is target or (target is OBJECT and not isinstance(source, (Primitive, Literal)))
    return ch.once(("assignable", source, target, depth), True, _fits_structure, source, target, depth)


def _fits_structure(ch: Checker, source: Type, target: Type, depth: int) -> bool:
    if isinstance(target, ArrayOf):
        array = hierarchy.as_base(ch, source, hierarchy.ARRAY)
        return array is not None and (depth > 1 or is_assignable(ch, array.arguments[0], target.element, depth + 1))
    if isinstance(target, Instance):
        if hierarchy.as_base(ch, source, target.main.identity):
            return True
        if target.main.identity == hierarchy.FUNCTION:
            return is_callable(ch, source)
        if hierarchy.is_class(target) or not target.table.path:
            return False
    elif isinstance(target, Anonymous) and isinstance(target.row, r.Function):
        return bool(signatures.of(ch, source))
    wanted = [name for name in members.names(ch, target) if name != r.INDEX_SIGNATURE]
    if isinstance(source, (Primitive, Literal)):
        return not wanted and not members.names(ch, target)
    if depth == 0 and wanted and signatures.of(ch, source) and not is_callable(ch, target):
        return all(members.slots(ch, source, name) for name in wanted)  # a function is no bag of options
    return depth > 0 or all(_fits_member(ch, source, target, name) for name in wanted)


def has_members_of(ch: Checker, source: Type, target: Type) -> bool:
    """Whether it has the target's shape, even if that is a class."""
    return all(
        _fits_member(ch, source, target, name) for name in members.names(ch, target) if name != r.INDEX_SIGNATURE
    )


def _fits_member(ch: Checker, source: Type, target: Type, name: str) -> bool:
    if name in r.SIGNATURES:
        return is_callable(ch, source)
    if not members.slots(ch, source, name):
        rows = (ref.row for ref in members.declarations_of(ch, target, name))
        return all(isinstance(row, r.Variable) and row.sort == "optional" for row in rows)
    wanted = members.property_type(ch, target, name) or ANY
    is_tag = all(isinstance(part, Literal) for part in alternatives(wanted))
    given = (members.property_type(ch, source, name) or ANY) if is_tag else ANY
    return is_assignable(ch, given, wanted, 1)


def is_callable(ch: Checker, type: Type) -> bool:
    """With `new` or without."""
    is_function = hierarchy.as_base(ch, type, hierarchy.FUNCTION) or signatures.of(ch, type)
    return bool(is_function or hierarchy.class_of(type) or members.slots(ch, type, r.CONSTRUCTOR))
