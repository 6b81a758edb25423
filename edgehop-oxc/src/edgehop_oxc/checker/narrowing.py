"""The type of a reference where a test of it has held or failed.

Under `if (shape.kind === "ring")`, the test is of the tag `kind` against the literal "ring". Of the alternatives of the
type that shape had before, those are kept whose `kind` may be that; in the `else`, those whose `kind` may be another.
"""

from __future__ import annotations

from collections.abc import Callable

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, members, relations, signatures
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    UNDEFINED,
    Assumed,
    Instance,
    Literal,
    Primitive,
    Table,
    Type,
    Union,
    alternatives,
    intersection,
    is_unknown,
    union,
    widened,
)


def narrowed_type(ch: Checker, table: Table, index: int, row: r.Narrowed) -> Type:
    type = ch.type_at(table, row.reference)
    narrowed = ch.weigh(_narrow, ch, table, row, type)
    if isinstance(narrowed, Assumed) and narrowed.value == type:  # a test that taught nothing is not relied on
        return type
    return ch.accept(narrowed)


def _narrow(ch: Checker, table: Table, row: r.Narrowed, type: Type) -> Type:
    if row.test == "unref":  # a Vue template sees a ref's value
        return (
            (members.property_type(ch, type, "value") or ANY)
            if hierarchy.as_base(ch, type, hierarchy.VUE_REF)
            else type
        )
    if row.test in ("instanceof", "guard"):
        if not row.holds and not isinstance(generics.apparent(ch, type), Union):
            return type
        against = ch.type_at(table, row.against)
        candidate = ch.made_by(against) if row.test == "instanceof" else _guarded(ch, against, row.position)
        if candidate is None or is_unknown(candidate):
            return type
        return ch.once(("is", type, candidate, row.holds), type, _by_candidate, type, candidate, row.holds)
    apparent = generics.apparent(ch, type)
    if not isinstance(apparent, Union):
        return type
    against = ch.type_at(table, row.against)
    return ch.once((row.test, row.holds, row.tag, apparent, against), type, _by_test, apparent, row, against)


def _guarded(ch: Checker, function: Type, position: int) -> Type | None:
    """The T of a function's `x is T`."""
    for signature in signatures.of(ch, function):
        guard = signatures.guard(ch, signature)
        if guard and guard.position == position:
            unknowns = generics.keys_of(signature.table, signature.function.own_generics)
            return generics.substitute(ch, guard.type, dict.fromkeys(unknowns, ANY))
    return None


def _by_candidate(ch: Checker, type: Type, candidate: Type, holds: bool) -> Type:
    parts = alternatives(generics.apparent(ch, type))
    if not holds:
        return _kept(type, parts, lambda part: is_unknown(part) or not relations.is_assignable(ch, part, candidate))
    known = [part for part in parts if not is_unknown(part)]
    if fitting := [part for part in known if relations.is_assignable(ch, part, candidate)]:
        narrower = (each for each in alternatives(candidate) if _is_subclass(ch, each, known, fitting))
        return union((*fitting, *narrower))
    if len(parts) != 1 or not known or relations.is_assignable(ch, candidate, parts[0]):
        return candidate
    return candidate if isinstance(parts[0], Primitive) else intersection((candidate, type))


def _is_subclass(ch: Checker, type: Type, parts: list[Type], fitting: list[Type]) -> bool:
    """Whether one of the alternatives that did not fit may still turn out to be of this type."""
    others = (part for part in parts if isinstance(part, Instance) and part not in fitting)
    return any(hierarchy.as_base(ch, type, part.main.identity) for part in others)


def _by_test(ch: Checker, type: Union, row: r.Narrowed, against: Type) -> Type:
    values, test, holds = alternatives(against), row.test, row.holds
    if test == "assignment":
        if against is UNDEFINED or any(map(is_unknown, values)):
            return type
        return _kept(type, type.parts, lambda part: any(relations.is_assignable(ch, v, part) for v in values))
    if not all(isinstance(value, Literal) for value in values):
        return type
    spelled = {value.value for value in values if isinstance(value, Literal)}

    def may_pass(part: Type) -> bool:
        if is_unknown(part):
            return True
        if test == "typeof":
            return (_typeof(ch, part) in spelled) == holds
        if test == "in":
            return any(members.slots(ch, part, str(name)) for name in spelled) == holds
        tags = alternatives(members.property_type(ch, part, row.tag) or ANY)
        return any(not isinstance(tag, Literal) or (tag.value in spelled) == holds for tag in tags)

    return _kept(type, type.parts, may_pass)


def _typeof(ch: Checker, type: Type) -> str:
    plain = widened(type)
    return plain.name if isinstance(plain, Primitive) else "function" if relations.is_callable(ch, type) else "object"


def _kept(type: Type, parts: tuple[Type, ...], keep: Callable[[Type], bool]) -> Type:
    """If nothing is left, our comparison was too rough: know nothing new."""
    kept = [part for part in parts if keep(part)]
    return union(kept) if 0 < len(kept) < len(parts) else type
