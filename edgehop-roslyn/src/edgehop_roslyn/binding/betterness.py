"""Which of two conversions of an argument is the better. Each test gives 1 for the first, -1 for the second, or 0."""

from edgehop_roslyn.binding import conversions, operands
from edgehop_roslyn.binding.conversions import YES
from edgehop_roslyn.binding.operands import Choice, Collection, Function, Operand, TupleLiteral
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Type

_SPANS = (known.SPAN, known.READ_ONLY_SPAN)
_SIGNED = {known.KEYWORDS[name] for name in ("sbyte", "short", "int", "long", "nint")}
_UNSIGNED = {known.KEYWORDS[name] for name in ("byte", "ushort", "uint", "ulong", "nuint")}


def better_for_being_known(operand: Operand, first: Type, second: Type) -> int:
    """A value that we can see into reaches a package's type only by an operator, which a plain conversion beats."""
    own = None if isinstance(operand, Function) else operand.type
    if (
        own is None
        or own.definition.ancestry().is_incomplete
        or (first.kind == "unknown") == (second.kind == "unknown")
    ):
        return 0
    seen = second if first.kind == "unknown" else first
    may_be_its_base = seen.bare is known.OBJECT or (seen.kind == "interface" and not seen.definition.node)
    if may_be_its_base or operands.converts(operand, seen) != YES:
        return 0
    return 1 if seen is first else -1


def is_undecidable(operand: Operand, first: Type, second: Type) -> bool:
    """Whether the choice turns on a type that we cannot see."""
    if isinstance(operand, Function):
        ours, theirs = delegate_signature(first), delegate_signature(second)
        if not (ours and theirs):
            return first.kind == "unknown" or second.kind == "unknown"
        return ours.type.bare is not theirs.type.bare and operand.result(ours.parameter_types) is UNKNOWN
    own = operand.type
    if own is UNKNOWN or own is known.DYNAMIC:
        return True
    if own and own.bare in (first.bare, second.bare):
        return False
    return operands.converts(operand, first) != YES or operands.converts(operand, second) != YES


def better_conversion(operand: Operand, first: Type, second: Type) -> int:
    if first.bare is second.bare:
        return 0
    if isinstance(operand, Collection):
        return _better_collection(operand, first, second)
    if operand is operands.INTERPOLATED and (found := operands.is_handler(first) - operands.is_handler(second)):
        return found
    if isinstance(operand, Function):
        if found := (delegate_signature(first) is not None) - (delegate_signature(second) is not None):
            return found
    elif isinstance(operand, Choice):
        whole = operand.type
        if whole is None:
            return _agreed([better_conversion(branch, first, second) for branch in operand.elements])
        if found := bool(conversions.implicit(whole, first)) - bool(conversions.implicit(whole, second)):
            return found  # converting the whole beats converting each branch
    if found := _is_exact(operand, first) - _is_exact(operand, second):
        return found
    own = None if isinstance(operand, Function) else operand.type
    if own and (found := bool(conversions.to_span(own, first)) - bool(conversions.to_span(own, second))):
        return found
    return _better_target(first, second)


def _agreed(votes: list[int]) -> int:
    return (1 in votes) - (-1 in votes)


def _is_exact(operand: Operand, target: Type) -> bool:
    if isinstance(operand, Function):
        signature = delegate_signature(target)
        if signature is None or signature.type is known.VOID:
            return False
        result = operand.result(signature.parameter_types)
        if result is not None and operand.is_async and result.arguments and signature.type.arguments:
            return result.arguments[0].bare is signature.type.arguments[0].bare
        return result is not None and result.bare is signature.type.bare
    if isinstance(operand, TupleLiteral) and target.definition.is_tuple:
        return all(map(_is_exact, operand.elements, target.arguments))
    own = operand.type
    return own is not None and own.bare is target.bare


def _better_target(first: Type, second: Type) -> int:
    if first.bare is second.bare:
        return 0
    if first.definition in _SPANS and second.definition in _SPANS and first.arguments == second.arguments:
        return 1 if first.definition is known.READ_ONLY_SPAN else -1
    if found := _narrower(first, second):
        return found
    tasks = (known.TASK_OF, known.VALUE_TASK_OF)
    if first.definition in tasks and second.definition in tasks:
        return _better_target(first.arguments[0], second.arguments[0])
    ours, theirs = delegate_signature(first), delegate_signature(second)
    if ours and theirs:
        if known.VOID in (ours.type, theirs.type):
            return (theirs.type is known.VOID) - (ours.type is known.VOID)
        return _better_target(ours.type, theirs.type)
    first, second = known.underlying(first), known.underlying(second)
    return (first in _SIGNED and second in _UNSIGNED) - (second in _SIGNED and first in _UNSIGNED)


def _better_collection(operand: Collection, first: Type, second: Type) -> int:
    ours, theirs = (conversions.element_type(known.underlying(target)) or UNKNOWN for target in (first, second))
    if first.definition not in _SPANS and second.definition not in _SPANS and (found := _narrower(first, second)):
        return found
    if ours.bare is not theirs.bare:
        return _agreed([better_conversion(element, ours, theirs) for element in operand.elements])
    return better_collection_type(first, second)


def better_collection_type(first: Type, second: Type) -> int:
    """Of two collections of the same element."""

    def rank(collection: Type) -> int:
        return 2 if collection.definition is known.READ_ONLY_SPAN else collection.definition is known.SPAN

    difference = rank(first) - rank(second)
    if difference:
        return 1 if difference > 0 else -1
    return _narrower(first, second)


def _narrower(first: Type, second: Type) -> int:
    return (conversions.implicit(first, second) == YES) - (conversions.implicit(second, first) == YES)


def more_specific(first: list[Type] | tuple[Type, ...], second: list[Type] | tuple[Type, ...]) -> int:
    """Of two lists of parameter types as they were declared."""
    votes = []
    for ours, theirs in zip(first, second, strict=False):
        if ours.kind == "parameter" or theirs.kind == "parameter":
            votes.append((theirs.kind == "parameter") - (ours.kind == "parameter"))
        else:
            votes.append(more_specific(ours.arguments, theirs.arguments))
    return _agreed(votes)
