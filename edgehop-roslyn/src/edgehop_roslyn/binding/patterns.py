"""Patterns, and the expressions and the statement that match them (specification 11).

Matching `Order { Total: > 0 } and var order` against an `object` narrows that to `Order`, reads `Total`, and so
declares `order` as an `Order`.
"""

from edgehop_roslyn.binding import names, protocols
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.member_access import member_of
from edgehop_roslyn.binding.operators import choice
from edgehop_roslyn.binding.values import Bound, Value, derived, settle
from edgehop_roslyn.binding.variables import declare
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import UNKNOWN, Namespace, Type
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code, Pattern


def match(binder: Binder, pattern: Pattern | None, value: Value) -> Value:
    """Bind a pattern against a value, and return the value as the pattern narrows it."""
    match pattern:
        case ir.ConstantPattern():
            return _constant(binder, pattern.value, value)
        case ir.ObjectPattern():
            return _object(binder, pattern, value)
        case ir.AndPattern():
            for part in pattern.patterns:
                value = match(binder, part, value)
        case ir.OrPattern():
            for part in pattern.patterns:
                match(binder, part, value)
        case ir.ListPattern():
            _list(binder, pattern, value)
        case ir.SlicePattern():
            match(binder, pattern.pattern, value)
    return value


def _constant(binder: Binder, code: Code, value: Value) -> Value:
    if isinstance(code, ir.Name) and isinstance(binder.scope.meaning(code.name, len(code.type_arguments)), Type):
        return binder.scope.resolve(code)  # a property of the same name is no constant
    found = names.meaning(binder, code)
    if isinstance(found, names.TypeName):
        return found.named
    if isinstance(found, Namespace):
        return UNKNOWN
    settle(found, value)
    return value


def _object(binder: Binder, pattern: ir.ObjectPattern, value: Value) -> Value:
    if pattern.type:
        value = binder.scope.resolve(pattern.type)
    elif pattern.properties is not None:
        value = _without_null(value)
    if pattern.positional:
        parts = protocols.deconstructed(binder, value, len(pattern.positional), pattern.at)
        for inner, part in zip(pattern.positional, parts, strict=True):
            match(binder, inner, part)
    for subpattern in pattern.properties or ():
        given = value
        for step in subpattern.path:
            member = member_of(binder, _without_null(given), step)
            given = derived(member.type or UNKNOWN, member)
        match(binder, subpattern.pattern, given)
    declare(binder, pattern.designation, value, pattern.at)
    return value


def _list(binder: Binder, pattern: ir.ListPattern, value: Value) -> None:
    collection = _without_null(value)
    element = protocols.iterated(binder, collection, 0)
    protocols.count(binder, collection, pattern.at)
    for part in pattern.patterns:
        if not isinstance(part, ir.SlicePattern):
            protocols.index(binder, collection, pattern.at, is_slice=False)
            match(binder, part, element)
        elif part.pattern:
            protocols.index(binder, collection, pattern.at, is_slice=True)
            match(binder, part, value)
    declare(binder, pattern.designation, value)


def _without_null(value: Value) -> Value:
    return derived(known.underlying(value.type), value)


def is_match(binder: Binder, code: ir.Is) -> Bound:
    match(binder, code.pattern, binder.value(code.value))
    return known.BOOL


def switch_expression(binder: Binder, code: ir.Switch) -> Bound:
    value = binder.value(code.value)
    outer, results = binder.locals, []
    for arm in code.arms:
        binder.locals = outer.copy()
        match(binder, arm.pattern, value)
        if arm.guard:
            binder.value(arm.guard)
        results.append(binder.bind(arm.value))
    binder.locals = outer
    return choice(results)


def switch_statement(binder: Binder, code: ir.Cases) -> Bound:
    value = binder.value(code.value)
    outer, binder.locals = binder.locals, binder.locals.copy()
    for section in code.sections:
        match(binder, section.pattern, value)
        if section.guard:
            binder.value(section.guard)
        binder.run(section.statements)
    binder.locals = outer
    return known.VOID
