"""Literals, operators and casts."""

from operator import add, and_, lshift, mul, or_, rshift, sub

from edgehop_roslyn.binding import calls, operands, overloads, protocols
from edgehop_roslyn.binding.binder import Binder, binds, position
from edgehop_roslyn.binding.conversions import WIDER
from edgehop_roslyn.binding.operands import Choice, Constant, Operand
from edgehop_roslyn.binding.overloads import Arguments, Match
from edgehop_roslyn.binding.protocols import awaited_type
from edgehop_roslyn.binding.user_conversions import cast_operator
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


@binds(ir.STRING)
def _string(binder: Binder, code: Code) -> Operand:
    return STRING


@binds(ir.INTEGER)
def _integer(binder: Binder, code: Code) -> Operand:
    return Constant(code[1]) if code[2] == "int" else KEYWORDS[code[2]]


@binds(ir.LITERAL)
def _literal(binder: Binder, code: Code) -> Operand:
    return KEYWORDS.get(code[1]) or construct(known.READ_ONLY_SPAN, (KEYWORDS["byte"],))


@binds(ir.NULL)
def _null(binder: Binder, code: Code) -> Operand:
    return operands.NULL


@binds(ir.DEFAULT)
def _default(binder: Binder, code: Code) -> Operand:
    return operands.ANYTHING


@binds(ir.INTERPOLATED)
def _interpolated(binder: Binder, code: Code) -> Operand:
    binder.run(tuple([part for part in code[1] if not isinstance(part, str)]))
    return operands.INTERPOLATED


@binds(ir.THROW)
def _throw(binder: Binder, code: Code) -> Operand:
    binder.convert(code[1], metadata.named("System.Exception"))
    return operands.ANYTHING


@binds(ir.TYPE_OPERATOR)
def _type_operator(binder: Binder, code: Code) -> Operand:
    named = binder.scope.resolve(code[2])
    if code[1] == "sizeof":
        return operands.SOME_CONSTANT if named in _BUILT_IN else INT
    return named if code[1] == "default" else metadata.named("System.Type")


@binds(ir.AWAIT)
def _await(binder: Binder, code: Code) -> Operand:
    return awaited_type(binder, binder.value(code[1]), code[2])


@binds(ir.RANGE)
def _range(binder: Binder, code: Code) -> Operand:
    binder.run(code[1])
    return known.RANGE


@binds(ir.CAST)
def _cast(binder: Binder, code: Code) -> Operand:
    _, written, value, at = code
    target, operand = binder.scope.resolve(written), binder.bind(value)
    operands.settle(operand, target)
    binder.is_shaped = False
    source = operand.type if isinstance(operand, (Type, Constant)) else None
    if at and source and (operator := cast_operator(source, target)):
        binder.imply(operator, at)
    return target


def condition(binder: Binder, code: Code) -> None:
    tested = binder.value(code)
    if tested is not BOOL:
        protocols.test(binder, tested, position(code))


@binds(ir.CONDITIONAL)
def _conditional(binder: Binder, code: Code) -> Operand:
    branches = []
    for test, value in code[1]:
        if test:
            condition(binder, test)
        branches.append(binder.bind(value))
    return choice(branches)


def choice(branches: list[Operand]) -> Operand:
    is_uniform = branches and isinstance(branches[0], Type) and branches.count(branches[0]) == len(branches)
    return branches[0] if is_uniform else Choice(branches)


@binds(ir.COALESCE)
def _coalesce(binder: Binder, code: Code) -> Operand:
    result = binder.value(code[1][0])
    for part in code[1][1:]:
        is_shaped, fallback, value = binder.is_shaped, binder.bind(part), underlying(result)
        if result is UNKNOWN:
            result = fallback.type or UNKNOWN
        elif fallback is not operands.NULL and operands.converts(fallback, value):
            result, binder.is_shaped = value, is_shaped
        elif not operands.converts(fallback, result):
            result = fallback.type or UNKNOWN
        operands.settle(fallback, result)
        binder.note_conversion(fallback, result, position(part) or position(code[1][0]))
    return result


@binds(ir.UNARY)
def _unary(binder: Binder, code: Code) -> Operand:
    _, sign, at, value = code
    if sign in ("++", "--"):
        operand = binder.bind_target(value, "both").type or UNKNOWN
        if operand.definition.node and calls.implied_call(binder, operand, operators.IN_PLACE[sign], at):
            return operand
    else:
        operand = binder.value(value)
    plain = underlying(operand)
    if sign == "^":
        return known.INDEX
    if sign == "&":
        return metadata.pointer_to(operand)
    if sign == "*":
        return operand.arguments[0] if operand.kind == "pointer" and operand.arguments else UNKNOWN
    if plain in _BUILT_IN:
        values: list[Operand] = [plain, INT] if sign == "-" else [plain]  # no unsigned type is negated
        promoted = plain if sign in ("++", "--") or plain not in WIDER else _promoted(values)
        return promoted if plain is operand else known.nullable(promoted)
    if found := _user_defined(binder, operators.UNARY.get(sign, ""), [plain], at):
        return found.type if plain is operand else known.nullable(found.type)
    if sign != "!":
        return operand
    binder.note_conversion(operand, BOOL, at)
    return BOOL


@binds(ir.BINARY)
def _binary(binder: Binder, code: Code) -> Operand:
    left = binder.bind(code[1])
    for sign, at, part in code[2]:
        right = binder.bind(part)
        first, second = left.type, right.type
        operands.settle(left, second)
        operands.settle(right, first)
        if sign in ("&&", "||"):
            is_ours = first is not None and first is second and first.definition.node
            found = _user_defined(binder, operators.BINARY[sign[0]], [left, right], at) if is_ours else None
            if found and first:
                protocols.ask(binder, first, "op_False" if sign == "&&" else "op_True", at)
            elif not (left is BOOL and right is BOOL):
                binder.note_conversion(left, BOOL, at)
                binder.note_conversion(right, BOOL, at)
            left = found.type if found else BOOL
        elif left is operands.NULL or right is operands.NULL:
            if sign in _COMPARISONS and (tested := first or second) and tested.definition.node:
                _user_defined(binder, operators.BINARY[sign], [left, right], at)
            left = BOOL if sign != "+" else first or second or UNKNOWN
        else:
            left = _binary_result(binder, sign, at, left, right)
    return left


def compound(binder: Binder, sign: str, assigned: Type, operand: Operand, at: int) -> None:
    """`a += b` calls the type's own `operator +=`, or else means `a = a + b`."""
    if assigned.home is None and (operand.type or UNKNOWN).home is None:
        return
    if not calls.implied_call(binder, assigned, operators.COMPOUND[sign], at, Arguments([operand])):
        binder.note_conversion(_binary_result(binder, sign[:-1], at, assigned, operand), assigned, at)


def _binary_result(binder: Binder, sign: str, at: int, left: Operand, right: Operand) -> Operand:
    declared = (left.type or right.type or UNKNOWN, right.type or left.type or UNKNOWN)
    first, second = underlying(declared[0]), underlying(declared[1])
    is_lifted = first is not declared[0] or second is not declared[1]
    plain: list[Operand] = [
        left if isinstance(left, Constant) else first,
        right if isinstance(right, Constant) else second,
    ]
    if first not in _BUILT_IN or second not in _BUILT_IN:
        is_ours = first.definition.node or second.definition.node
        if (is_ours or sign not in _COMPARISONS) and (
            found := _user_defined(binder, operators.BINARY[sign], plain, at)
        ):
            return known.nullable(found.type) if is_lifted and sign not in _COMPARISONS else found.type
        if first in _BUILT_IN or second in _BUILT_IN:  # the built-in operator, which the other operand converts for
            built_in, other = (first, second) if first in _BUILT_IN else (second, first)
            binder.note_conversion(other, built_in, at)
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


def _user_defined(binder: Binder, name: str, values: list[Operand], at: int) -> Match | None:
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
    binder.imply(matches[0].candidate.member, at)
    calls.note_conversions(binder, matches, values, at)
    return matches[0]
