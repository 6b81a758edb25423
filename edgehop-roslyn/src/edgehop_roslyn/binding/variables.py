"""Declarations of variables, assignments and deconstruction (specification 12.21 and 13.6)."""

from edgehop_roslyn.binding import calls, operands, operators
from edgehop_roslyn.binding.binder import Binder, Local
from edgehop_roslyn.binding.findings import Finding, How, Invocation
from edgehop_roslyn.binding.operands import Deferred, TupleLiteral
from edgehop_roslyn.binding.protocols import deconstructed
from edgehop_roslyn.binding.values import Bound, Value, derived, settle, shaped
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code, Designation


class _OutVariable(Deferred):
    """`out var x`, which takes its parameter's type."""

    __slots__ = ("_binder", "_designation", "_has_shaped_target")

    def __init__(self, binder: Binder, designation: Designation) -> None:
        self._binder, self._designation, self._has_shaped_target = binder, designation, False

    def aim(self, is_shaped: bool) -> None:
        self._has_shaped_target = is_shaped

    def settle(self, target: Type | None) -> None:
        declare(self._binder, self._designation, shaped(target or UNKNOWN, self._has_shaped_target))


def declare(binder: Binder, designation: Designation, value: Value, at: int = 0) -> None:
    if isinstance(designation, str):
        binder.locals[designation] = Local(value)
    elif designation and designation.parts:
        parts = deconstructed(binder, value, len(designation.parts), at)
        for inner, part in zip(designation.parts, parts, strict=True):
            declare(binder, inner, part, at)


def assign(binder: Binder, target: Code, given: Bound, at: int) -> Value:
    """Give a value to a variable, a declaration or a tuple of these. Returns the value as it is given."""
    if isinstance(target, ir.Tuple):
        for inner, part in zip(target.values, _parts(binder, given, len(target.values), at), strict=True):
            assign(binder, inner, part, at)
        return derived(given.type or UNKNOWN, given)
    if isinstance(target, ir.Declare) and target.type is None:
        own = given.type
        settle(given, own)
        value = derived(own or UNKNOWN, given)
        declare(binder, target.designation, value, at)
        return value
    variable = binder.bind_target(target, "write")
    if variable.type is None:  # a discard
        settle(given, None)
        return UNKNOWN
    value = derived(variable.type, variable)
    settle(given, value)
    binder.note_conversion(given, value, at)
    return value


def _parts(binder: Binder, whole: Bound, size: int, at: int) -> list[Bound]:
    if isinstance(whole, TupleLiteral) and len(whole.elements) == size:
        return [derived(part, whole) if isinstance(part, Type) else part for part in whole.elements]
    settle(whole, None)
    return list(deconstructed(binder, derived(whole.type or UNKNOWN, whole), size, at))


def declaration(binder: Binder, code: ir.Declare) -> Bound:
    if code.type is None:
        return _OutVariable(binder, code.designation)
    declared = binder.scope.resolve(code.type)
    declare(binder, code.designation, declared)
    return declared


def local(binder: Binder, code: ir.Local) -> Bound:
    if code.type is None:
        binder.locals[code.name] = Local(binder.value(code.value) if code.value else UNKNOWN)
        return known.VOID
    declared = binder.scope.resolve(code.type)
    variable = binder.locals[code.name] = Local(declared)
    if code.value is None:
        return known.VOID
    if code.is_constant and declared is known.INT:
        given = binder.bind(code.value)
        settle(given, declared)
        variable.value = given if isinstance(given, operands.Constant) else operands.SOME_CONSTANT
    elif declared.kind == "pointer":
        pinned = binder.value(code.value)
        if pinned.type.definition.node:
            calls.implied_call(binder, pinned, "GetPinnableReference", code.at)
    else:
        binder.convert(code.value, declared, code.at)
    return known.VOID


def assignment(binder: Binder, code: ir.Assign) -> Bound:
    target, sign = code.target, code.sign
    if type(target) in (ir.Tuple, ir.Declare):
        return assign(binder, target, binder.bind(code.value), code.at)
    variable = binder.bind_target(target, "write" if sign == "=" else "both")
    if type(target) is ir.Chain and (name := ir.last_name(target)) and name + "=" in binder.watched:
        setter = Invocation(code, name + "=", code.at, UNKNOWN, None, UNKNOWN, (), [])
        binder.found.append(Finding(setter, code.at, How.INVOCATION))
    assigned = variable.type
    if assigned is None:  # a discard
        return binder.value(code.value)
    value = derived(assigned, variable)
    if sign in ("=", "??=") or assigned.kind == "delegate":
        binder.convert(code.value, value, code.at)
    else:
        given = binder.bind(code.value)
        settle(given, value)
        operators.compound(binder, code, value, given)
    return derived(known.underlying(assigned), value) if sign == "??=" else value
