"""Statements: scopes, loops, returns and local functions."""

from edgehop_roslyn.binding import protocols
from edgehop_roslyn.binding.binder import Binder, Local, returned_type
from edgehop_roslyn.binding.user_conversions import cast_operator
from edgehop_roslyn.binding.values import Bound, derived, operand_of
from edgehop_roslyn.binding.variables import assign
from edgehop_roslyn.symbols.known import VOID
from edgehop_roslyn.symbols.source import resolve_member
from edgehop_roslyn.symbols.types import UNKNOWN, type_parameter
from edgehop_roslyn.syntax import ir, records


def sequence(binder: Binder, code: ir.Sequence) -> Bound:
    binder.run(code.statements)
    return UNKNOWN  # it stands for an expression only where the syntax was broken


def misplaced(binder: Binder, code: ir.Argument | ir.Set) -> Bound:
    """For a form that only odd syntax puts where an expression belongs."""
    return UNKNOWN


def branches(binder: Binder, code: ir.Branches) -> Bound:
    for statements in code.arms:
        binder.run(statements)
    return VOID


def block(binder: Binder, code: ir.Block) -> Bound:
    outer, binder.locals = binder.locals, binder.locals.copy()
    binder.run(code.statements)
    binder.locals = outer
    return VOID


def setter(binder: Binder, code: ir.Setter) -> Bound:
    outer = binder.locals, binder.result
    binder.locals, binder.result = {**binder.locals, "value": Local(binder.result or UNKNOWN)}, None
    binder.bind(code.body)
    binder.locals, binder.result = outer
    return VOID


def returned(binder: Binder, code: ir.Return) -> Bound:
    if binder.returned is None:
        binder.convert(code.value, binder.result, code.at)
    else:
        binder.returned.append(operand_of(binder.bind(code.value)))
    return VOID


def yielded(binder: Binder, code: ir.Yield) -> Bound:
    target = binder.result
    if target and target.type.arguments:
        target = derived(target.type.arguments[0], target)
    binder.convert(code.value, target, code.at)
    return VOID


def foreach(binder: Binder, code: ir.ForEach) -> Bound:
    outer, binder.locals = binder.locals, binder.locals.copy()
    element = protocols.iterated(binder, binder.value(code.collection), code.at, code.is_async)
    if not (isinstance(code.target, ir.Declare) and code.target.type):
        assign(binder, code.target, element, code.at)
    elif operator := cast_operator(element.type, binder.value(code.target).type):
        binder.imply(operator, code.at)
    binder.run((code.body,))
    binder.locals = outer
    return VOID


def dispose(binder: Binder, code: ir.Dispose) -> Bound:
    protocols.dispose(binder, binder.value(code.resource), code.at, code.is_async)
    return VOID


def declare_functions(binder: Binder, code: ir.Functions) -> Bound:
    scope = binder.scope
    for written in code.headers:
        header = records.MemberHeader(
            name=written.name,
            flavor="method",
            flags=records.ASYNC if written.is_async else 0,
            type=written.type,
            parameters=written.parameters,
            type_parameters=written.type_parameters,
        )
        member = resolve_member(binder.owner, header, lambda: scope)
        binder.locals[written.name] = Local(UNKNOWN, member)
        for parameter in member.type_parameters:
            type_parameter(parameter).constraints()  # now, as the types that they name are this member's uses
    return VOID


def function(binder: Binder, code: ir.Function) -> Bound:
    local = binder.locals.get(code.name)
    if member := local and local.function:
        outer = binder.locals, binder.scope, binder.result, binder.returned
        binder.locals = binder.locals | {parameter.name: Local(parameter.type) for parameter in member.parameters}
        binder.scope = binder.scope.with_type_parameters(member.type_parameters)
        binder.result, binder.returned = returned_type(member.type, bool(member.flags & records.ASYNC)), None
        binder.bind(code.body)
        binder.locals, binder.scope, binder.result, binder.returned = outer
    return VOID
