"""Finds the repository's operator, if any, by which a value is converted (C# specification 10.5.4 and 10.5.5)."""

from collections.abc import Callable, Iterator

from edgehop_roslyn.binding import conversions, operands
from edgehop_roslyn.binding.conversions import YES, standard
from edgehop_roslyn.binding.operands import Choice, Collection, Constant, Operand, TupleLiteral
from edgehop_roslyn.symbols.known import NULLABLE, underlying
from edgehop_roslyn.symbols.types import UNKNOWN, Member, Type


def implicit_operators(operand: Operand, target: Type, has_operator: Callable[[Type], bool]) -> Iterator[Member]:
    """Those that convert a value, or the branches or elements that it is made of."""
    parts: list[tuple[Operand, Type]] = []
    if isinstance(operand, Collection):
        element = conversions.element_type(underlying(target)) or UNKNOWN
        parts = [(part, element) for part in operand.elements]
    elif isinstance(operand, TupleLiteral):
        parts = list(zip(operand.elements, operand.targets(target), strict=False))
    elif isinstance(operand, Choice):
        parts = [(branch, operand.type or target) for branch in operand.elements]
    for part, wanted in parts:
        yield from implicit_operators(part, wanted, has_operator)
    if isinstance(operand, operands.Function):
        return
    source = operand.type
    if source is target or (source is None and operand is not operands.NULL):
        return
    if (has_operator(target) or (source and has_operator(source))) and (found := _implicit_operator(operand, target)):
        yield found


def _implicit_operator(operand: Operand, target: Type) -> Member | None:
    source = operand.type
    if _converts_unaided(operand, target) or "interface" in (target.kind, source and source.kind):
        return None
    is_lifted = source is not None and source.definition is NULLABLE
    fitting = [
        (accepted, result, member)
        for accepted, result, member in conversions.conversion_operators(source, target)
        if _converts_unaided(operand, accepted)
        or (is_lifted and source and standard(underlying(source), accepted) == YES)
        if standard(result, target) == YES
    ]

    def closeness(operator: tuple[Type, Type, Member]) -> tuple[bool, int, int]:
        """The best takes the source's own type or else the narrowest, and then gives the widest."""
        accepted, result, _ = operator
        wider = sum(standard(accepted, other) == YES for other, _, _ in fitting)
        narrower = sum(standard(other, result) == YES for _, other, _ in fitting)
        return accepted is source, wider, narrower

    if not fitting:
        return None
    _, _, member = max(fitting, key=closeness)
    return member


def _converts_unaided(operand: Operand, target: Type) -> bool:
    if operand is operands.NULL:
        return target.definition is NULLABLE or conversions.is_reference_type(target)
    if isinstance(operand, Constant) and underlying(target) in conversions.WIDER:
        return operand.converts(target) == YES
    return standard(operand.type or UNKNOWN, target) == YES


def cast_operator(source: Type, target: Type) -> Member | None:
    first, second = underlying(source), underlying(target)
    if source is UNKNOWN or not (first.definition.node or second.definition.node):
        return None
    if "interface" in (first.kind, second.kind) or YES in (standard(first, second), standard(second, first)):
        return None
    fitting = [
        ((accepted.bare is source.bare) + (result.bare is target.bare), member)
        for name in ("op_Explicit", "op_Implicit")
        for accepted, result, member in conversions.conversion_operators(source, target, name)
        if standard(first, accepted) == YES and standard(result, target) == YES
    ]
    return max(fitting, key=lambda scored: scored[0])[1] if fitting else None
