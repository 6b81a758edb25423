"""Statements: scopes, loops, returns and local functions."""

from edgehop_roslyn.binding import protocols
from edgehop_roslyn.binding.binder import Binder, Local, binds, returned_type
from edgehop_roslyn.binding.operands import Operand
from edgehop_roslyn.binding.operators import condition
from edgehop_roslyn.binding.protocols import iterated_type
from edgehop_roslyn.binding.user_conversions import cast_operator
from edgehop_roslyn.binding.variables import assign
from edgehop_roslyn.symbols.known import VOID
from edgehop_roslyn.symbols.source import resolve_member
from edgehop_roslyn.symbols.types import UNKNOWN, type_parameter
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code


@binds(ir.SEQUENCE)
def _sequence(binder: Binder, code: Code) -> Operand:
    binder.run(code[1])
    return UNKNOWN  # it stands for an expression only where the syntax was broken


@binds(ir.BRANCHES)
def _branches(binder: Binder, code: Code) -> Operand:
    for statements in code[1]:
        binder.run(statements)
    return VOID


@binds(ir.BLOCK)
def _block(binder: Binder, code: Code) -> Operand:
    outer, binder.locals = binder.locals, binder.locals.copy()
    binder.run(code[1])
    binder.locals = outer
    return VOID


@binds(ir.SETTER)
def _setter(binder: Binder, code: Code) -> Operand:
    outer = binder.locals, binder.result
    binder.locals, binder.result = {**binder.locals, "value": Local(binder.result or UNKNOWN)}, None
    binder.bind(code[1])
    binder.locals, binder.result = outer
    return VOID


@binds(ir.RETURN)
def _return(binder: Binder, code: Code) -> Operand:
    if binder.returned is None:
        binder.convert(code[1], binder.result, code[2] if len(code) > 2 else 0)
    else:
        binder.returned.append(binder.bind(code[1]))
    return VOID


@binds(ir.YIELD)
def _yield(binder: Binder, code: Code) -> Operand:
    result = binder.result
    binder.convert(code[1], result.arguments[0] if result and result.arguments else result, code[2])
    return VOID


@binds(ir.FOREACH)
def _foreach(binder: Binder, code: Code) -> Operand:
    _, target, collection, is_async, body, at = code
    outer, binder.locals = binder.locals, binder.locals.copy()
    element = iterated_type(binder, binder.value(collection), at, is_async)
    if target[0] == ir.DECLARE and target[1]:
        if operator := cast_operator(element, binder.value(target)):
            binder.imply(operator, at)
    else:
        assign(binder, target, element, at)
    binder.run((body,))
    binder.locals = outer
    return VOID


@binds(ir.DISPOSE)
def _dispose(binder: Binder, code: Code) -> Operand:
    _, resource, is_async, at = code
    protocols.dispose(binder, binder.value(resource), at, is_async)
    return VOID


@binds(ir.CONDITION)
def _condition(binder: Binder, code: Code) -> Operand:
    condition(binder, code[1])
    return VOID


@binds(ir.FUNCTIONS)
def _declare_functions(binder: Binder, code: Code) -> Operand:
    scope = binder.scope
    for header in map(records.MemberHeader._make, code[1]):
        local = binder.locals[header.name] = Local(UNKNOWN)
        local.function = resolve_member(binder.owner.universe, binder.owner, header, lambda: scope)
        for parameter in local.function.type_parameters:
            type_parameter(parameter).constraints()  # now, as the types that they name are this member's uses
    return VOID


@binds(ir.FUNCTION)
def _function(binder: Binder, code: Code) -> Operand:
    local = binder.locals.get(code[1])
    function = local and local.function
    if function:
        outer = binder.locals, binder.scope, binder.result, binder.returned
        binder.locals = binder.locals | {parameter.name: Local(parameter.type) for parameter in function.parameters}
        binder.scope = binder.scope.with_type_parameters(function.type_parameters)
        binder.result, binder.returned = returned_type(function.type, bool(function.flags & records.ASYNC)), None
        binder.bind(code[2])
        binder.locals, binder.scope, binder.result, binder.returned = outer
    return VOID
