"""Literals, operators and casts.

For `price * 2` (specification 12.4.5), the operators that either operand's type declares are tried as overloads. If
none applies, the built-in one does, and its result is the narrowest arithmetic type to which both operands convert.
A nullable operand *lifts* the operator: it is bound for the underlying type, and its result is nullable again.
"""

from operator import add, and_, lshift, mul, or_, rshift, sub

from edgehop_roslyn.binding import calls, operands, overloads, protocols
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.conversions import WIDER
from edgehop_roslyn.binding.operands import Choice, Constant, Operand
from edgehop_roslyn.binding.overloads import Arguments, Match
from edgehop_roslyn.binding.user_conversions import cast_operator
from edgehop_roslyn.binding.values import Bound, Shaped, Value, any_shaped, derived, operand_of, settle, shaped
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.known import BOOL, INT, KEYWORDS, STRING, underlying
from edgehop_roslyn.symbols.types import UNKNOWN, Type, construct
from edgehop_roslyn.syntax import ir, operators
from edgehop_roslyn.syntax.ir import Code

_COMPARISONS = {"==", "!=", "<", ">", "<=", ">="}
_ARITHMETIC = [
    KEYWORDS[name] for name in ("int", "uint", "nint", "nuint", "long", "ulong", "float", "double", "decimal")
]
_FOLDS = {"+": add, "-": sub, "*": mul, "|": or_, "&": and_, "<<": lshift, ">>": rshift}
_BUILT_IN = {*WIDER, BOOL, STRING, known.OBJECT}


def string(binder: Binder, code: ir.String) -> Bound:
    return STRING


def integer(binder: Binder, code: ir.Integer) -> Bound:
    return Constant(code.value) if code.keyword == "int" else KEYWORDS[code.keyword]


def literal(binder: Binder, code: ir.Literal) -> Bound:
    return KEYWORDS.get(code.keyword) or construct(known.READ_ONLY_SPAN, (KEYWORDS["byte"],))


def null(binder: Binder, code: ir.Null) -> Bound:
    return operands.NULL


def default(binder: Binder, code: ir.Default) -> Bound:
    return operands.ANYTHING


def interpolated(binder: Binder, code: ir.Interpolated) -> Bound:
    binder.run(tuple([part for part in code.parts if not isinstance(part, str)]))
    return operands.INTERPOLATED


def throw(binder: Binder, code: ir.Throw) -> Bound:
    binder.convert(code.value, metadata.named("System.Exception"))
    return operands.ANYTHING


def type_operator(binder: Binder, code: ir.TypeOperator) -> Bound:
    named = binder.scope.resolve(code.type)
    if code.keyword == "sizeof":
        return operands.SOME_CONSTANT if named in _BUILT_IN else INT
    return named if code.keyword == "default" else metadata.named("System.Type")


def awaited(binder: Binder, code: ir.Await) -> Bound:
    return protocols.awaited(binder, binder.value(code.value), code.at)


def range_of(binder: Binder, code: ir.Range) -> Bound:
    binder.run(code.operands)
    return known.RANGE


def cast(binder: Binder, code: ir.Cast) -> Bound:
    target, bound = binder.scope.resolve(code.type), binder.bind(code.value)
    settle(bound, target)
    if code.at and isinstance(bound, (Type, Shaped, Constant)) and (operator := cast_operator(bound.type, target)):
        binder.imply(operator, code.at)
    return target


def condition(binder: Binder, code: ir.Condition) -> Bound:
    _test(binder, code.value)
    return known.VOID


def _test(binder: Binder, code: Code) -> None:
    tested = binder.value(code)
    if tested is not BOOL:
        protocols.test(binder, tested, ir.position(code))


def conditional(binder: Binder, code: ir.Conditional) -> Bound:
    branches = []
    for test, value in zip(code.conditions, code.values, strict=False):
        _test(binder, test)
        branches.append(binder.bind(value))
    return choice([*branches, binder.bind(code.values[-1])])


def choice(branches: list[Bound]) -> Bound:
    options, is_shaped = list(map(operand_of, branches)), any_shaped(branches)
    if options and isinstance(options[0], Type) and options.count(options[0]) == len(options):
        return shaped(options[0], is_shaped)
    return Choice(options, is_shaped)


def coalesce(binder: Binder, code: ir.Coalesce) -> Bound:
    first, *others = code.operands
    result = binder.value(first)
    for other in others:
        fallback = binder.bind(other)
        result = _coalesced(result, fallback)
        settle(fallback, result)
        binder.note_conversion(fallback, result, ir.position(other) or ir.position(first))
    return result


def _coalesced(left: Value, right: Bound) -> Value:
    """Specification 12.15."""
    fallback, value = operand_of(right), underlying(left.type)
    if left.type is not UNKNOWN:
        if fallback is not operands.NULL and operands.converts(fallback, value):
            return derived(value, left)
        if operands.converts(fallback, left.type):
            return left
    return derived(fallback.type or UNKNOWN, right)


def unary(binder: Binder, code: ir.Unary) -> Bound:
    if code.sign not in ("++", "--"):
        value = binder.value(code.operand)
        return derived(_unary_result(binder, code, value), value)
    target = binder.bind_target(code.operand, "both")
    value = derived(target.type or UNKNOWN, target)
    if value.type.definition.node and calls.implied_call(binder, value, operators.IN_PLACE[code.sign], code.at):
        return value
    return derived(_unary_result(binder, code, value), value)


def _unary_result(binder: Binder, code: ir.Unary, value: Value) -> Type:
    sign, operand = code.sign, value.type
    plain = underlying(operand)
    if sign == "^":
        return known.INDEX
    if sign == "&":
        return metadata.pointer_to(operand)
    if sign == "*":
        return known.referent(operand)
    if plain in _BUILT_IN:
        values: list[Operand] = [plain, INT] if sign == "-" else [plain]  # no unsigned type is negated
        promoted = plain if sign in ("++", "--") or plain not in WIDER else _promoted(values)
        return promoted if plain is operand else known.nullable(promoted)
    if found := _user_defined(binder, operators.UNARY.get(sign, ""), [plain], code.at, value.is_shaped):
        return found.type if plain is operand else known.nullable(found.type)
    if sign != "!":
        return operand
    binder.note_conversion(value, BOOL, code.at)
    return BOOL


def binary(binder: Binder, code: ir.Binary) -> Bound:
    left = binder.bind(code.first)
    for operation in code.rest:
        right = binder.bind(operation.operand)
        is_shaped = left.is_shaped or right.is_shaped
        first, second = operand_of(left), operand_of(right)
        first_type, second_type = first.type, second.type
        operands.settle(first, second_type)
        operands.settle(second, first_type)
        if operation.sign in ("&&", "||"):
            left = _logical_result(binder, operation, first, second, is_shaped)
        elif first is operands.NULL or second is operands.NULL:
            tested = first_type or second_type or UNKNOWN
            if operation.sign in _COMPARISONS and tested.definition.node:
                _user_defined(binder, operators.BINARY[operation.sign], [first, second], operation.at, is_shaped)
            left = tested if operation.sign == "+" else BOOL
        else:
            left = _binary_result(binder, operation.sign, operation.at, first, second, is_shaped)
        if is_shaped and isinstance(left, Type):
            left = Shaped(left)
    return left


def _logical_result(binder: Binder, operation: ir.Operation, left: Operand, right: Operand, is_shaped: bool) -> Type:
    """`a && b` on a type of the repository's means `false(a) ? a : a & b` (specification 12.14.3)."""
    if left is BOOL and right is BOOL:
        return BOOL
    sign, at, own = operation.sign, operation.at, left.type
    if own and own is right.type and own.definition.node:
        found = _user_defined(binder, operators.BINARY[sign[0]], [left, right], at, is_shaped)
        if found:
            protocols.ask(binder, shaped(own, is_shaped), "op_False" if sign == "&&" else "op_True", at)
            return found.type
    for operand in (left, right):
        binder.note_conversion(operand, shaped(BOOL, is_shaped), at)
    return BOOL


def compound(binder: Binder, code: ir.Assign, target: Value, given: Bound) -> None:
    """`a += b` calls the type's own `operator +=`, or else means `a = a + b`."""
    operand = operand_of(given)
    if target.type.home is None and (operand.type or UNKNOWN).home is None:
        return
    if not calls.implied_call(binder, target, operators.COMPOUND[code.sign], code.at, Arguments([operand])):
        result = _binary_result(binder, code.sign[:-1], code.at, target.type, operand, any_shaped((target, given)))
        binder.note_conversion(result, target, code.at)


def _binary_result(binder: Binder, sign: str, at: int, left: Operand, right: Operand, is_shaped: bool) -> Operand:
    declared = (left.type or right.type or UNKNOWN, right.type or left.type or UNKNOWN)
    first, second = underlying(declared[0]), underlying(declared[1])
    is_lifted = first is not declared[0] or second is not declared[1]
    plain: list[Operand] = [
        left if isinstance(left, Constant) else first,
        right if isinstance(right, Constant) else second,
    ]
    if first not in _BUILT_IN or second not in _BUILT_IN:
        matters = first.definition.node or second.definition.node or sign not in _COMPARISONS
        if matters and (found := _user_defined(binder, operators.BINARY[sign], plain, at, is_shaped)):
            return known.nullable(found.type) if is_lifted and sign not in _COMPARISONS else found.type
        if first in _BUILT_IN or second in _BUILT_IN:  # the built-in operator, which the other operand converts for
            built_in, other = (first, second) if first in _BUILT_IN else (second, first)
            binder.note_conversion(shaped(other, is_shaped), built_in, at)
    if sign in _COMPARISONS:
        return BOOL
    if isinstance(left, Constant) and isinstance(right, Constant):
        return _folded(sign, left.value, right.value)
    if sign == "+" and STRING in (first, second):
        return STRING
    if first in WIDER and second in WIDER:
        result = _promoted(plain[:1] if sign in ("<<", ">>", ">>>") else plain)
    elif first.kind == "enum" and first is second and sign == "-":
        result = INT
    elif first.kind in ("enum", "delegate", "pointer") or first is BOOL:
        result = first
    else:
        result = second if second.kind == "enum" else UNKNOWN
    return known.nullable(result) if is_lifted else result


def _folded(sign: str, left: int | None, right: int | None) -> Constant:
    if left is None or right is None or sign not in _FOLDS or (sign in ("<<", ">>") and not 0 <= right < 31):
        return operands.SOME_CONSTANT
    value = _FOLDS[sign](left, right)
    return Constant(value) if abs(value) < 2**31 else operands.SOME_CONSTANT


def _promoted(values: list[Operand]) -> Type:
    return next((t for t in _ARITHMETIC if all(operands.converts(value, t) for value in values)), UNKNOWN)


def _user_defined(binder: Binder, name: str, values: list[Operand], at: int, is_shaped: bool) -> Match | None:
    owners = dict.fromkeys(value.type for value in values)
    if UNKNOWN in owners:
        return None
    declared = {
        candidate.member: candidate
        for owner in owners
        if owner and owner not in _BUILT_IN and owner.kind not in ("enum", "unknown")
        for candidate in binder.lookup.members(owner, name)
    }
    matches = overloads.resolve(list(declared.values()), Arguments(values)) if declared else []
    if len(matches) != 1:
        return None
    operator = matches[0].candidate.member
    binder.imply(operator, at, shaped(operator.owner.instance, is_shaped))
    calls.note_conversions(binder, matches, values, at, is_shaped)
    return matches[0]
