"""Works out the constant arguments of attributes, following named constants into other files (specification 12.23)."""

from collections.abc import Callable
from operator import add, and_, lshift, mul, or_, rshift, sub, xor
from typing import Final, TypeAlias

from edgehop import Attribute
from edgehop_roslyn.symbols import display
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Member, Namespace, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code

# An enum's member or a type is its name. None is `null`, or what we cannot work out.
Constant: TypeAlias = "str | int | float | bool | list[Constant] | None"

_MOST_STEPS: Final = 200  # constants that one value is followed through; broken code has circles of them
_LONGEST_TEXT: Final = 4000
_ARITHMETIC: Final[dict[str, Callable[[int, int], int]]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "|": or_,
    "&": and_,
    "^": xor,
    "<<": lambda left, right: lshift(left, right % 64),
    ">>": lambda left, right: rshift(left, right % 64),
    "/": lambda left, right: int(left / right) if right else 0,
}
_LIMITS: Final = {
    ("Int32", "MaxValue"): 2**31 - 1,
    ("Int32", "MinValue"): -(2**31),
    ("Int64", "MaxValue"): 2**63 - 1,
    ("Int64", "MinValue"): -(2**63),
}


def attribute(scope: Scope, written: ir.Attribute) -> Attribute:
    positional, named = [], {}
    for argument in written.arguments:
        if isinstance(argument, ir.Argument) and argument.name:
            named[argument.name] = constant(scope, argument.value)
        else:
            positional.append(constant(scope, argument))
    return Attribute(written.name, tuple(positional), named)


def constant(scope: Scope, code: Code) -> Constant:
    return _Folder().fold(scope, code)


class _Folder:
    def __init__(self) -> None:
        self._steps = 0

    def fold(self, scope: Scope, code: Code) -> Constant:
        match code:
            case ir.String(text) | ir.Literal("char", text):
                return text
            case ir.Integer():
                return code.value
            case ir.Literal("bool", text):
                return text == "true"
            case ir.Literal("float" | "double" | "decimal", digits):
                return float(digits.rstrip("fFdDmM").replace("_", ""))
            case ir.NameOf(value):
                return ir.last_name(value)
            case ir.TypeOperator("typeof", written):
                return display.minimal(written)
            case ir.Cast(_, value):
                return self.fold(scope, value)
            case ir.Unary("-", _, value):
                number = self.fold(scope, value)
                return -number if isinstance(number, (int, float)) else None
            case ir.Collection(items) | ir.NewArray(elements=items):
                return [self.fold(scope, item) for item in items]
            case ir.Interpolated(parts):
                result: Constant = ""
                for part in parts:
                    result = _apply("+", result, part if isinstance(part, str) else self.fold(scope, part))
                return result
            case ir.Binary(first, rest):
                result = self.fold(scope, first)
                for operation in rest:
                    result = _apply(operation.sign, result, self.fold(scope, operation.operand))
                return result
        found = _meaning(scope, code)
        return self._value_of(found) if isinstance(found, Member) else None

    def _value_of(self, member: Member) -> Constant:
        owner = member.owner
        if owner.kind == "enum":
            return member.name
        if not isinstance(owner, SourceDefinition):
            return _LIMITS.get((owner.name, member.name))
        self._steps += 1
        if not (member.flags & records.CONST and member.path and member.header.value) or self._steps > _MOST_STEPS:
            return None
        return self.fold(owner.scope(member.path, member.header.imports), member.header.value)


def _apply(sign: str, left: Constant, right: Constant) -> Constant:
    if isinstance(left, str) and isinstance(right, str) and len(left) + len(right) <= _LONGEST_TEXT:
        return {"+": left + right, "|": f"{left} | {right}"}.get(sign)  # the latter joins an enum's flags
    if type(left) is int and type(right) is int and sign in _ARITHMETIC:
        result = _ARITHMETIC[sign](left, right)
        return result if abs(result) < 2**63 else None
    return None


def _meaning(scope: Scope, code: Code) -> Member | Type | Namespace | None:
    """What a name, or a dotted name, means."""
    match code:
        case ir.Name():
            return _constant_in_scope(scope, code.name) or scope.resolve_namespace_or_type(code)
        case ir.Chain(ir.Name() | ir.TypeExpression() as head, steps):
            written = head.type if isinstance(head, ir.TypeExpression) else head
            found: Member | Type | Namespace = scope.resolve_namespace_or_type(written)
            for step in steps:
                if not isinstance(step, ir.MemberAccess) or isinstance(found, Member):
                    return None
                member = _constant_of(found.definition, step.name) if isinstance(found, Type) else None
                found = member or scope.qualified_name(found, step.name, step.at, step.type_arguments)
            return found
    return None


def _constant_in_scope(scope: Scope, name: str) -> Member | None:
    owners = []
    owner = scope.owner
    while owner:
        owners.append(owner)
        owner = owner.outer
    owners += [imported.definition for level in scope.imports.levels for imported in level.statics]
    return next(filter(None, (_constant_of(owner, name) for owner in owners)), None)


def _constant_of(owner: Definition, name: str) -> Member | None:
    members = (member for base in owner.ancestry().chain for member in base.definition.members(name))
    return next((member for member in members if member.flags & records.CONST), None)
