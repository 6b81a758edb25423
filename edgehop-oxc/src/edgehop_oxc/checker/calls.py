"""Which overload a call takes, what it returns, and what it expects of its arguments.

In `items.map((item) => item.name)`, the callback's parameter asks what the call expects at position 0. The callback has
no say in that, so it is `(item: Item) => U`. The call's own type is asked later, and then the callback's result gives
U.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, inference, members, overloads, relations, signatures
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    UNDEFINED,
    Anonymous,
    Bindings,
    Instance,
    Intersection,
    Literal,
    Primitive,
    Table,
    Type,
    alternatives,
    is_oversized,
    union,
)

# How far below the top a literal is taken to be. Its members may be callbacks, whose types wait for this very choice.
_LITERAL_DEPTHS: dict[type[r.Row], int] = {r.Object: 1, r.Array: 2}
_MAY_BE_LITERAL = (r.Literal, r.Symbol, r.Extern, r.Get, r.AsConst)


class _Call:
    def __init__(self, ch: Checker, table: Table, row: r.Invocation) -> None:
        self._ch, self._table, self._row = ch, table, row

    def choose(self, callee: Type, *, is_new: bool = False) -> Anonymous | None:
        """None if a value of this type has no signature."""
        if is_new:
            callee = members.property_type(self._ch, callee, r.CONSTRUCTOR) or ANY
        if overloads.are_many(callee) and (found := self._choose_by_literal(callee)):
            return found
        listed: Sequence[Anonymous] = signatures.of(self._ch, callee)
        if len(listed) > 1:
            listed = [each for each in listed if self._has_arity(each.function)] or listed
        if len(listed) > 1:
            return next((each for each in listed[:-1] if self._accepts(each)), listed[-1])
        return listed[0] if listed else None

    def _choose_by_literal(self, callee: Type) -> Anonymous | None:
        for position, argument in enumerate(self._row.arguments):
            if type(self._table.rows[argument]) not in _MAY_BE_LITERAL:
                break
            if isinstance(given := self._ch.type_at(self._table, argument), Literal):
                left = overloads.taking(self._ch, callee, position, given)
                return next((each for each in left if self._has_arity(each.function) and self._accepts(each)), None)
        return None

    def _has_arity(self, function: r.Function) -> bool:
        given = len(self._row.arguments)
        most = given if function.is_variadic else len(function.parameters)
        return function.required <= given <= most and len(self._row.type_arguments) <= len(function.own_generics)

    def _accepts(self, signature: Anonymous) -> bool:
        ch, table = self._ch, self._table
        for position, argument in enumerate(self._row.arguments):
            kind = type(table.rows[argument])
            if kind is r.Spread:
                break
            given, wanted = ch.type_at(table, argument), signatures.parameter(ch, signature, position)
            if given is not UNDEFINED and not relations.is_assignable(ch, given, wanted, _LITERAL_DEPTHS.get(kind, 0)):
                return False
            if _is_guard(ch, wanted) and not _is_guard(ch, given):
                return False
        return True

    def bindings(
        self, signature: Anonymous | None, owner: Table, parameters: Sequence[int], before: int | None = None
    ) -> Bindings:
        """What type parameters stand for here. With `before`, that argument and later callbacks have no say."""
        ch, table, row = self._ch, self._table, self._row
        if not parameters:
            return {}
        if row.type_arguments or signature is None:
            return generics.with_defaults(ch, owner, parameters, generics.in_scope(ch, table, row.type_arguments))
        keys = generics.keys_of(owner, parameters)
        found = inference.Inference(ch, keys)
        if isinstance(callee := table.rows[row.callee], r.Get) and (this := signature.function.this):
            wanted = generics.instantiate(ch, signature.table, this, generics.closure(signature))
            found.match(wanted, ch.type_at(table, callee.owner))
        is_callback = [isinstance(table.rows[argument], r.Function) for argument in row.arguments]
        for position in sorted(range(len(is_callback)), key=is_callback.__getitem__):
            if before is None or position < before or (position > before and not is_callback[position]):
                wanted = signatures.parameter(ch, signature, position)
                if found.is_open(wanted):
                    found.match(wanted, ch.type_at(table, row.arguments[position]))
        return generics.with_defaults(ch, owner, parameters, [found.get(key) for key in keys])

    def own_bindings(self, signature: Anonymous, before: int | None = None) -> Bindings:
        return self.bindings(signature, signature.table, signature.function.own_generics, before)

    def returned(self, signature: Anonymous | None) -> Type:
        if signature is None:
            return ANY
        type = signatures.result(self._ch, signature)
        if isinstance(type, Primitive) or not (bindings := self.own_bindings(signature)):
            return type
        type = generics.substitute(self._ch, type, bindings)
        return ANY if is_oversized((type,)) else type

    def constructed(self, type: Type) -> Type:
        ch, found = self._ch, hierarchy.class_of(type)
        if found is None:
            signature = None if isinstance(type, Intersection) else self.choose(type, is_new=True)
            return self.returned(signature) if signature else ch.made_by(type)
        own = found.row.own_generics
        bindings = self.bindings(self.choose(type, is_new=True) if own else None, found.type.table, own)
        return ch.made_by(type, list(bindings.values()))


def _is_guard(ch: Checker, type: Type) -> bool:
    return isinstance(type, Anonymous) and any(signatures.guard(ch, each) for each in signatures.of(ch, type))


def call_type(ch: Checker, table: Table, index: int, row: r.Call) -> Type:
    call, callee = _Call(ch, table, row), table.rows[row.callee]
    type = generics.apparent(ch, ch.type_at(table, row.callee))
    if type is ANY and isinstance(callee, r.Get) and callee.name in ("bind", "call", "apply"):
        function = ch.type_at(table, callee.owner)
        listed = signatures.of(ch, function)
        if not listed:
            return ANY
        return function if callee.name == "bind" else signatures.result(ch, listed[-1])
    return union([call.returned(call.choose(part)) for part in alternatives(type)])


def new_type(ch: Checker, table: Table, index: int, row: r.New) -> Type:
    constructor = generics.apparent(ch, ch.type_at(table, row.callee))
    return union(map(_Call(ch, table, row).constructed, alternatives(constructor)))


def argument_type(ch: Checker, table: Table, index: int, row: r.Argument) -> Type:
    return expected_argument(ch, table, table.at(row.call, r.Invocation), row.position)


def expected_argument(ch: Checker, table: Table, row: r.Invocation, position: int) -> Type:
    call, is_new, expected = _Call(ch, table, row), isinstance(row, r.New), []
    for part in alternatives(generics.apparent(ch, ch.type_at(table, row.callee))):
        if signature := call.choose(part, is_new=is_new):
            bindings = call.own_bindings(signature, position)
            if is_new and (found := hierarchy.class_of(part)):
                bindings = call.bindings(signature, found.type.table, found.row.own_generics, position)
            expected.append(generics.substitute(ch, signatures.parameter(ch, signature, position), bindings))
    return union(expected) if expected else ANY


def attributes_type(ch: Checker, table: Table, index: int, row: r.Attributes) -> Type:
    component = ch.type_at(table, row.component)
    for signature in signatures.of(ch, component) or signatures.constructors(ch, component):
        return signatures.parameter(ch, signature, 0)
    made = ch.made_by(component)
    return (members.property_type(ch, made, "props") or ANY) if isinstance(made, Instance) else ANY


def part_of_signature(ch: Checker, table: Table, index: int, row: r.Parameter | r.Result) -> Type:
    expected = alternatives(generics.apparent(ch, ch.type_at(table, row.function)))
    found = [listed[0] for part in expected if (listed := signatures.of(ch, part))]
    if not found:
        return ANY
    if isinstance(row, r.Result):
        return union([signatures.result(ch, each) for each in found])
    return union([signatures.parameter(ch, each, row.position) for each in found])
