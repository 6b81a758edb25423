"""Signatures: which overload a call takes, what it returns, and what it expects of its arguments."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, inference, members, relations
from edgehop_oxc.checker.context import Checker, evaluates
from edgehop_oxc.checker.types import (
    ANY,
    UNDEFINED,
    ArrayOf,
    Bindings,
    Instance,
    Intersection,
    Literal,
    Primitive,
    Shape,
    Table,
    Type,
    Union,
    alternatives,
    is_oversized,
    union,
)
from edgehop_oxc.rows import Row


def signatures(ch: Checker, type: Type) -> tuple[Shape, ...]:
    """The functions that calling a value of this type may be, overloads in order."""
    type = generics.apparent(ch, type)
    if isinstance(type, Shape) and type.table.rows[type.row][0] == r.FUNCTION:
        return (type,)
    if isinstance(type, (Intersection, Union)):
        return tuple(signature for part in type.parts for signature in signatures(ch, part))
    if isinstance(type, (Primitive, Literal, ArrayOf)):
        return ()
    declared = members.property_type(ch, type, r.CALL_SIGNATURE)
    return signatures(ch, declared) if declared else ()


def result(ch: Checker, signature: Shape) -> Type:
    table = signature.table
    _, (_, flags, _), _, _, _, annotation, returned, *_ = table.rows[signature.row]
    ch.assumptions += table.is_shape
    type = generics.instantiate(ch, table, annotation or returned, generics.closure(signature))
    if annotation:
        return type
    if flags & r.GENERATOR:
        return hierarchy.built_in(ch, "Generator", type)
    return hierarchy.built_in(ch, "Promise", hierarchy.awaited(ch, type)) if flags & r.ASYNC else type


def predicate(ch: Checker, signature: Shape) -> tuple[int, Type] | None:
    """For `x is T`: the position of x, and T."""
    table = signature.table
    row = table.rows[table.rows[signature.row][5]]
    if row[0] != r.PREDICATE:
        return None
    return row[1], generics.instantiate(ch, table, row[2], generics.closure(signature))


def rest_parameter(ch: Checker, signature: Shape) -> Type | None:
    table = signature.table
    row = table.rows[signature.row]
    if not row[1][1] & r.VARIADIC:
        return None
    return generics.instantiate(ch, table, table.rows[row[4]][-1], generics.closure(signature))


def parameter(ch: Checker, signature: Shape, position: int) -> Type:
    table = signature.table
    row = table.rows[signature.row]
    parameters = table.rows[row[4]][2:]
    if position >= len(parameters) - 1 and (rest := rest_parameter(ch, signature)):
        return members.indexed(ch, generics.apparent(ch, rest), Literal(position - len(parameters) + 1))
    if position >= len(parameters):
        return ANY
    return generics.instantiate(ch, table, parameters[position], generics.closure(signature))


class Call:
    """A CALL or a NEW row."""

    def __init__(self, ch: Checker, table: Table, row: Row) -> None:
        self._ch, self._table = ch, table
        self._callee = table.rows[row[2]]
        self._written = table.rows[row[3]][2:]
        self._arguments: Sequence[int] = row[4:]

    def choose(self, overloads: Sequence[Shape]) -> Shape:
        if len(overloads) > 1:
            overloads = [each for each in overloads if self._has_arity(each)] or overloads
        if len(overloads) > 1:
            return next((each for each in overloads[:-1] if self._accepts(each)), overloads[-1])
        return overloads[0]

    def _has_arity(self, signature: Shape) -> bool:
        rows = signature.table.rows
        _, (_, flags, required), _, own, parameters, *_ = rows[signature.row]
        most = len(self._arguments) if flags & r.VARIADIC else len(rows[parameters]) - 2
        return bool(required <= len(self._arguments) <= most and len(self._written) <= len(rows[own]) - 2)

    def _accepts(self, signature: Shape) -> bool:
        ch, table = self._ch, self._table
        for position, argument in enumerate(self._arguments):
            if table.rows[argument][0] == r.SPREAD:
                break
            given, wanted = ch.type_at(table, argument), parameter(ch, signature, position)
            # A literal's members may be callbacks, whose types wait for this very choice.
            depth = 1 if table.rows[argument][0] == r.OBJECT else 2 if table.rows[argument][0] == r.ARRAY else 0
            if given is not UNDEFINED and not relations.is_assignable(ch, given, wanted, depth):
                return False
            if _is_guard(ch, wanted) and not _is_guard(ch, given):
                return False
        return True

    def bindings(self, signature: Shape | None, owner: Table, parameters: int, before: int | None = None) -> Bindings:
        """What type parameters stand for here. With `before`, that argument and later callbacks have no say."""
        ch, table = self._ch, self._table
        if not parameters:
            return {}
        if self._written or signature is None:
            return generics.with_defaults(ch, owner, parameters, [ch.type_at(table, row) for row in self._written])
        keys = generics.keys_of(owner, parameters)
        found = inference.Inference(ch, keys)
        if self._callee[0] == r.GET and (this := signature.table.rows[signature.row][7]):
            wanted = generics.instantiate(ch, signature.table, this, generics.closure(signature))
            found.match(wanted, ch.type_at(table, self._callee[2]))
        is_callback = [table.rows[argument][0] == r.FUNCTION for argument in self._arguments]
        for position in sorted(range(len(is_callback)), key=is_callback.__getitem__):
            if before is None or position < before or (position > before and not is_callback[position]):
                wanted = parameter(ch, signature, position)
                if found.is_open(wanted):
                    found.match(wanted, ch.type_at(table, self._arguments[position]))
        return generics.with_defaults(ch, owner, parameters, [found.get(key) for key in keys])

    def own_bindings(self, signature: Shape, before: int | None = None) -> Bindings:
        return self.bindings(signature, signature.table, signature.table.rows[signature.row][3], before)

    def returned(self, overloads: Sequence[Shape]) -> Type:
        if not overloads:
            return ANY
        signature = self.choose(overloads)
        type = result(self._ch, signature)
        if isinstance(type, Primitive) or not (bindings := self.own_bindings(signature)):
            return type
        type = generics.substitute(self._ch, type, bindings)
        return ANY if is_oversized((type,)) else type


def _is_guard(ch: Checker, type: Type) -> bool:
    return isinstance(type, Shape) and any(predicate(ch, signature) for signature in signatures(ch, type))


def _constructors(ch: Checker, type: Type) -> tuple[Shape, ...]:
    return signatures(ch, members.property_type(ch, type, r.CONSTRUCTOR) or ANY)


@evaluates(r.CALL)
def _call(ch: Checker, table: Table, index: int, row: Row) -> Type:
    call, callee = Call(ch, table, row), table.rows[row[2]]
    type = generics.apparent(ch, ch.type_at(table, row[2]))
    if type is ANY and callee[0] == r.GET and callee[1] in ("bind", "call", "apply"):
        function = ch.type_at(table, callee[2])
        overloads = signatures(ch, function)
        return ANY if not overloads else function if callee[1] == "bind" else result(ch, overloads[-1])
    return union(call.returned(signatures(ch, part)) for part in alternatives(type))


@evaluates(r.NEW)
def _new(ch: Checker, table: Table, index: int, row: Row) -> Type:
    call = Call(ch, table, row)
    return union(
        _constructed(ch, call, part) for part in alternatives(generics.apparent(ch, ch.type_at(table, row[2])))
    )


def _constructed(ch: Checker, call: Call, type: Type) -> Type:
    found = hierarchy.class_of(type)
    if found is None:
        overloads = _constructors(ch, type)
        return (
            call.returned(overloads)
            if overloads and not isinstance(type, Intersection)
            else hierarchy.made_by(ch, type)
        )
    table = found[0].table
    own = table.rows[found[0].row][3]
    overloads = _constructors(ch, type) if own else ()
    bindings = call.bindings(call.choose(overloads) if overloads else None, table, own)
    return hierarchy.made_by(ch, type, list(bindings.values()))


@evaluates(r.ARGUMENT)
def _argument(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return expected_argument(ch, table, table.rows[row[2]], row[1])


def expected_argument(ch: Checker, table: Table, written: Row, position: int) -> Type:
    call, expected = Call(ch, table, written), []
    for part in alternatives(generics.apparent(ch, ch.type_at(table, written[2]))):
        if overloads := (signatures if written[0] == r.CALL else _constructors)(ch, part):
            signature = call.choose(overloads)
            bindings = call.own_bindings(signature, position)
            if written[0] == r.NEW and (found := hierarchy.class_of(part)):
                bindings = call.bindings(signature, found[0].table, found[0].table.rows[found[0].row][3], position)
            expected.append(generics.substitute(ch, parameter(ch, signature, position), bindings))
    return union(expected) if expected else ANY


@evaluates(r.ATTRIBUTES)
def _attributes(ch: Checker, table: Table, index: int, row: Row) -> Type:
    component = ch.type_at(table, row[2])
    for signature in signatures(ch, component) or _constructors(ch, component):
        return parameter(ch, signature, 0)
    made = hierarchy.made_by(ch, component)
    return (members.property_type(ch, made, "props") or ANY) if isinstance(made, Instance) else ANY


@evaluates(r.PARAMETER, r.RESULT)
def _part_of_signature(ch: Checker, table: Table, index: int, row: Row) -> Type:
    expected = alternatives(generics.apparent(ch, ch.type_at(table, row[2])))
    found = [overloads[0] for part in expected if (overloads := signatures(ch, part))]
    if not found:
        return ANY
    return union(result(ch, each) if row[0] == r.RESULT else parameter(ch, each, row[1]) for each in found)
