"""Infers a generic method's type arguments from its arguments, and checks them against their constraints.

For `Select<T, R>(IEnumerable<T>, Func<T, R>)` given `(List<Order>, o => o.Total)` (specification 12.6.3), the list puts
the lower bound `Order` on `T`. The lambda waits, as its parameter's type mentions `T`. Fixing `T` lets it be bound with
`o` as an `Order`, which puts the lower bound `decimal` on `R`, and that is fixed in the next round.
"""

from __future__ import annotations

from edgehop_roslyn.binding import conversions
from edgehop_roslyn.binding.operands import Function, Operand
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Substitution, Type, mentions, substitute, type_parameter
from edgehop_roslyn.syntax import records

_EXACT, _LOWER, _UPPER = range(3)
_OPPOSITE = {_LOWER: _UPPER, _UPPER: _LOWER}
_SPANS = (known.SPAN, known.READ_ONLY_SPAN)


class Inference:
    __slots__ = ("_bounds", "_fixed", "_functions")

    def __init__(self, parameters: tuple[Type, ...]) -> None:
        self._bounds: dict[Type, list[tuple[int, Type]]] = {parameter: [] for parameter in parameters}  # the unfixed
        self._fixed: dict[Type, Type] = {}
        self._functions: list[tuple[Function, Candidate]] = []

    def add(self, operand: Operand, formal: Type) -> None:
        if isinstance(operand, Type):
            self._bound(operand, formal, _LOWER)
        elif formal.is_open:
            operand.infer(self, formal)

    def add_function(self, function: Function, formal: Type) -> None:
        if signature := delegate_signature(formal):
            self._functions.append((function, signature))
        elif formal in self._bounds and (own := function.type):
            self._bound(own, formal, _LOWER)

    def exact_bound(self, actual: Type, formal: Type) -> None:
        self._bound(actual, formal, _EXACT)

    def lower_bound(self, actual: Type, formal: Type) -> None:
        self._bound(actual, formal, _LOWER)

    def solve(self) -> Substitution | None:
        unfixed = self._bounds
        while unfixed:
            inputs, outputs = self._infer_from_functions()
            bounded = [parameter for parameter, bounds in unfixed.items() if bounds]
            ready = (
                [p for p in bounded if not any(mentions(output, (p,)) for output in outputs)] if outputs else bounded
            )
            ready = ready or [p for p in bounded if any(mentions(given, (p,)) for given in inputs)]
            if not ready:
                return None
            for parameter in ready:
                fixed = _fix(unfixed.pop(parameter))
                if fixed is None:
                    return None
                self._fixed[parameter] = fixed
        return self._fixed

    def _infer_from_functions(self) -> tuple[list[Type], list[Type]]:
        """Infer from each function whose parameter types are known. Returns the inputs and outputs of the others."""
        inputs: list[Type] = []
        outputs: list[Type] = []
        waiting = []
        while self._functions:
            function, signature = self._functions.pop(0)
            if function.needs_inputs() and any(mentions(given, self._bounds) for given in signature.parameter_types):
                waiting.append((function, signature))
                inputs += signature.parameter_types
                outputs.append(signature.type)
            elif mentions(signature.type, self._bounds):
                given = [substitute(parameter, self._fixed) for parameter in signature.parameter_types]
                function.infer_result(self, given, signature.type)
        self._functions = waiting
        return inputs, outputs

    def _bound(self, actual: Type, formal: Type, direction: int) -> None:
        if not formal.is_open or actual is known.VOID:
            return
        if not formal.arguments:
            if formal in self._bounds:
                self._bounds[formal].append((direction, actual))
            return
        is_array = actual.kind == "array"
        if actual.definition is not formal.definition:
            if direction == _LOWER and formal.definition in _SPANS and (is_array or actual.definition is known.SPAN):
                varies = formal.definition is known.READ_ONLY_SPAN and conversions.is_reference_type(
                    actual.arguments[0]
                )
                self._bound(actual.arguments[0], formal.arguments[0], _LOWER if varies else _EXACT)
                return
            if direction == _UPPER and len(found := formal.seen_as(actual.definition)) == 1:
                formal = found[0]
            elif direction == _LOWER and len(found := actual.bare.seen_as(formal.definition.canonical)) == 1:
                actual = actual.seen_as(formal.definition.canonical)[0] if actual.kind != "unknown" else found[0]
            else:
                if actual.definition.ancestry().is_incomplete or formal.kind == "unknown":
                    self._give_up(formal, actual is UNKNOWN)
                return
        parameters = formal.definition.type_parameters
        for position, (ours, theirs) in enumerate(zip(actual.arguments, formal.arguments, strict=False)):
            if theirs.is_open:
                inner = _EXACT
                if formal.definition.is_tuple or formal.definition is known.NULLABLE:
                    inner = direction
                elif direction != _EXACT and parameters and conversions.is_reference_type(ours):
                    variance = "out" if is_array else type_parameter(parameters[position]).variance
                    inner = {"out": direction, "in": _OPPOSITE[direction]}.get(variance, _EXACT)
                self._bound(ours, theirs, inner)

    def _give_up(self, formal: Type, is_anything: bool) -> None:
        """What we cannot see might have told us these. A package's type derives from none of the repository's."""
        if is_anything or not formal.definition.node:
            for parameter, bounds in self._bounds.items():
                if mentions(formal, (parameter,)):
                    bounds.append((_LOWER, UNKNOWN))


def _fix(bounds: list[tuple[int, Type]]) -> Type | None:
    if len(bounds) == 1:
        return bounds[0][1]
    bounds = [bound for bound in dict.fromkeys(bounds) if bound[1] is not UNKNOWN]
    if not bounds:
        return UNKNOWN
    candidates = [candidate for _, candidate in bounds]
    for direction, bound in bounds:
        if direction == _EXACT:
            candidates = [c for c in candidates if conversions.identity(c, bound)]
        elif direction == _LOWER:
            candidates = [c for c in candidates if conversions.implicit(bound, c)]
        else:
            candidates = [c for c in candidates if conversions.implicit(c, bound)]
    return conversions.best_common_type(sorted(candidates, key=lambda candidate: candidate.is_vague))


def satisfies_constraints(parameters: tuple[Type, ...], mapping: Substitution, owner: Type) -> bool:
    for parameter in parameters:
        argument = mapping[parameter]
        special, types = type_parameter(parameter).constraints()
        if argument.kind == "unknown":
            continue
        if "class" in special and not conversions.is_reference_type(argument):
            return False
        is_plain_value = known.is_value_type(argument) and argument.definition is not known.NULLABLE
        if ("struct" in special or "unmanaged" in special) and not is_plain_value:
            return False
        if (
            argument.definition.flags & records.REF
            and "allows" not in special
            and parameter.definition.home is not None
        ):
            return False
        for constraint in types:
            wanted = substitute(constraint, {**owner.mapping, **mapping}).bare
            if argument.definition is known.NULLABLE and wanted.kind == "interface":
                return False
            if not (conversions.identity(argument, wanted) or conversions.reference(argument.bare, wanted)):
                return wanted is UNKNOWN
    return True
