"""Declarations of variables, assignments and deconstruction."""

from edgehop_roslyn.binding import calls, operands, operators
from edgehop_roslyn.binding.binder import Binder, Invocation, Local, binds
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.binding.operands import Deferred, Operand, TupleLiteral
from edgehop_roslyn.binding.protocols import deconstructed_types
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code, Designation


class _OutVariable(Deferred):
    """`out var x`, which takes its parameter's type."""

    __slots__ = ("_binder", "_designation")

    def __init__(self, binder: Binder, designation: Designation) -> None:
        self._binder, self._designation = binder, designation

    def settle(self, target: Type | None) -> None:
        declare(self._binder, self._designation, target or UNKNOWN)


def declare(binder: Binder, designation: Designation, value: Type, at: int = 0) -> None:
    if isinstance(designation, str):
        binder.locals[designation] = Local(value, binder.is_shaped)
    elif designation:
        for inner, part in zip(designation, deconstructed_types(binder, value, len(designation), at), strict=True):
            declare(binder, inner, part, at)


def assign(binder: Binder, target: Code, value: Operand, at: int) -> Type:
    """Give a value to a variable, a declaration or a tuple of these. Returns the type that it is given as."""
    if target[0] == ir.TUPLE:
        count = len(target[1])
        if isinstance(value, TupleLiteral) and len(value.elements) == count:
            parts = value.elements
        else:
            operands.settle(value, None)
            parts = list(deconstructed_types(binder, value.type or UNKNOWN, count, at))
        for inner, part in zip(target[1], parts, strict=True):
            assign(binder, inner, part, at)
        return value.type or UNKNOWN
    is_inferred = target[0] == ir.DECLARE and target[1] is None
    given = value.type if is_inferred else binder.bind_target(target, "write").type
    operands.settle(value, given)
    if given and not is_inferred:
        binder.note_conversion(value, given, at)
    if is_inferred:
        declare(binder, target[2], given or UNKNOWN, at)
    return given or UNKNOWN


@binds(ir.DECLARE)
def _declaration(binder: Binder, code: Code) -> Operand:
    if code[1] is None:
        return _OutVariable(binder, code[2])
    declared = binder.scope.resolve(code[1])
    binder.is_shaped = False
    declare(binder, code[2], declared)
    return declared


@binds(ir.LOCAL)
def _local(binder: Binder, code: Code) -> Operand:
    _, written, name, value, is_constant, at = code
    binder.is_shaped = False
    if written is None:
        binder.locals[name] = Local(binder.value(value) if value else UNKNOWN, binder.is_shaped)
    else:
        declared = binder.scope.resolve(written)
        binder.locals[name] = Local(declared)
        if value and is_constant and declared is known.INT:
            given = binder.bind(value)
            operands.settle(given, declared)
            binder.locals[name] = Local(given if isinstance(given, operands.Constant) else operands.SOME_CONSTANT)
        elif value and declared.kind == "pointer":
            pinned = binder.value(value)
            if pinned.definition.node:
                calls.implied_call(binder, pinned, "GetPinnableReference", at)
        elif value:
            binder.convert(value, declared, at)
    return known.VOID


@binds(ir.ASSIGN)
def _assignment(binder: Binder, code: Code) -> Operand:
    _, target, sign, value, at = code
    if target[0] in (ir.TUPLE, ir.DECLARE):
        return assign(binder, target, binder.bind(value), at)
    assigned = binder.bind_target(target, "write" if sign == "=" else "both").type
    match target:
        case (ir.CHAIN, _, (*_, (ir.MEMBER, name, _, _))) if name + "=" in binder.watched:
            setter = Invocation(code, name + "=", at, UNKNOWN, None, UNKNOWN, (), [])
            binder.found.append(Finding(setter, at, How.INVOCATION))
    if assigned is None:  # a discard
        return binder.value(value)
    if sign in ("=", "??=") or assigned.kind == "delegate":
        binder.convert(value, assigned, at)
    else:
        operand = binder.bind(value)
        operands.settle(operand, assigned)
        operators.compound(binder, sign, assigned, operand, at)
    return known.underlying(assigned) if sign == "??=" else assigned
