"""Patterns, and the expressions and the statement that match them."""

from edgehop_roslyn.binding import names, operands, protocols
from edgehop_roslyn.binding.binder import Binder, binds
from edgehop_roslyn.binding.operands import Operand
from edgehop_roslyn.binding.operators import choice
from edgehop_roslyn.binding.protocols import deconstructed_types, iterated_type
from edgehop_roslyn.binding.variables import declare
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.scope import Namespace
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code


def match(binder: Binder, pattern: Code, value: Type) -> Type:
    """Bind a pattern against a value's type, and return the type that it narrows that to."""
    form = pattern[0]
    if form == ir.CONSTANT_PATTERN:
        return _constant(binder, pattern[1], value)
    if form == ir.OBJECT_PATTERN:
        return _object(binder, pattern, value)
    if form == ir.AND_PATTERN:
        for part in pattern[1]:
            value = match(binder, part, value)
    elif form == ir.OR_PATTERN:
        for part in pattern[1]:
            match(binder, part, value)
    elif form == ir.LIST_PATTERN:
        collection, at = known.underlying(value), pattern[3]
        element = iterated_type(binder, collection, 0)
        protocols.count(binder, collection, at)
        for part in pattern[1]:
            if part[0] != ir.SLICE_PATTERN or part[1] != ir.ANY_PATTERN:
                protocols.index(binder, collection, at, part[0] == ir.SLICE_PATTERN)
            match(binder, part, value if part[0] == ir.SLICE_PATTERN else element)
        declare(binder, pattern[2], value)
    elif form == ir.SLICE_PATTERN:
        match(binder, pattern[1], value)
    return value


def _constant(binder: Binder, code: Code, value: Type) -> Type:
    if code[0] == ir.NAME and isinstance(binder.scope.meaning(code[1], len(code[3])), Type):
        return binder.scope.resolve(code)  # a property of the same name is no constant
    found = names.meaning(binder, code)
    if isinstance(found, names.TypeName):
        return found.named
    if isinstance(found, Namespace):
        return UNKNOWN
    operands.settle(found, value)
    return value


def _object(binder: Binder, pattern: Code, value: Type) -> Type:
    _, written, positional, properties, designation, at = pattern
    if written:
        value, binder.is_shaped = binder.scope.resolve(written), False
    elif properties is not None:
        value = known.underlying(value)
    if positional:
        for part, given in zip(positional, deconstructed_types(binder, value, len(positional), at), strict=True):
            match(binder, part, given)
    is_shaped = binder.is_shaped
    for path, part in properties or ():
        given = value
        for step in path:
            if step[0] == ir.MEMBER:
                given = names.member_of(binder, known.underlying(given), step).type or UNKNOWN
        match(binder, part, given)
        binder.is_shaped = is_shaped
    declare(binder, designation, value, at)
    return value


@binds(ir.IS)
def _is(binder: Binder, code: Code) -> Operand:
    match(binder, code[2], binder.value(code[1]))
    return known.BOOL


@binds(ir.SWITCH)
def _switch_expression(binder: Binder, code: Code) -> Operand:
    value, is_shaped = binder.value(code[1]), binder.is_shaped
    outer, results = binder.locals, []
    for pattern, guard, result in code[2]:
        binder.locals, binder.is_shaped = outer.copy(), is_shaped
        match(binder, pattern, value)
        if guard:
            binder.value(guard)
        results.append(binder.bind(result))
    binder.locals = outer
    return choice(results)


@binds(ir.CASES)
def _switch_statement(binder: Binder, code: Code) -> Operand:
    value, is_shaped = binder.value(code[1]), binder.is_shaped
    outer, binder.locals = binder.locals, binder.locals.copy()
    for pattern, guard, statements in code[2]:
        binder.is_shaped = is_shaped
        if pattern:
            match(binder, pattern, value)
        if guard:
            binder.value(guard)
        binder.run(statements)
    binder.locals = outer
    return known.VOID
