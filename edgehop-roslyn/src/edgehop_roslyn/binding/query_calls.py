"""Translates a query expression to calls (specification 12.20.3), to find those that are the repository's.

    from a in first from b in second where b > 0 select a + b

stands for `first.SelectMany(a => second, (a, b) => new { a, b }).Where(…).Select(…)`. The clauses are bound already,
so each lambda is stood in for by its number of parameters and the type of its result.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from edgehop_roslyn.binding import calls, conversions
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.conversions import MAYBE, NO
from edgehop_roslyn.binding.inference import Inference
from edgehop_roslyn.binding.operands import Function, Operand
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.symbols import metadata
from edgehop_roslyn.symbols.lookup import Candidate, delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code

_RANGE_VARIABLES: Final = metadata.anonymous(()).instance  # the object that carries several to the next clause


class Clause:
    def __init__(
        self,
        keyword: str,
        variable: str | None,
        has_into: bool,
        at: int,
        descending: tuple[bool, ...],
        values: tuple[Code, ...],
    ) -> None:
        self.keyword, self.variable, self.has_into = keyword, variable, has_into
        self.at, self.descending, self.values = at, descending, values
        self.types: list[Type] = []  # of its values
        self.cast: Type | None = None  # the type that is written for its variable


class _Call(NamedTuple):
    name: str
    at: int
    arguments: Arguments


class _Selector(Function):
    __slots__ = ("_arity", "_result")

    def __init__(self, result: Type, arity: int = 1) -> None:
        self._result, self._arity = result, arity

    def fits(self, signature: Candidate) -> bool:
        return len(signature.parameters) == self._arity

    def converts(self, target: Type) -> int:
        if signature := delegate_signature(target):
            return conversions.implicit(self._result, signature.type)
        return MAYBE if target.kind == "unknown" else NO

    def result(self, parameters: list[Type]) -> Type:
        return self._result

    def infer(self, inference: Inference, formal: Type) -> None:
        inference.add_function(self, formal)


def record_calls(binder: Binder, clauses: list[Clause]) -> None:
    if not (clauses and clauses[0].types):
        return
    source = clauses[0].types[0]
    translated = list(_translate(clauses))
    if source.definition.home is None and not any(binder.lookup.has_own_extension(call.name) for call in translated):
        return
    for name, at, arguments in translated:
        found = source is not UNKNOWN and calls.implied_call(binder, source, name, at, arguments)
        if not found:
            return
        source = found.type


def _translate(clauses: list[Clause]) -> Iterator[_Call]:
    first, *rest = clauses
    if first.cast:
        yield _Call("Cast", first.at, Arguments([], (first.cast,)))
    variable, previous = first.variable, "into"  # the variable is None once there are several
    for clause, following in zip(rest, [*rest[1:], None], strict=False):
        if clause.keyword == "into":
            variable = clause.variable
        else:
            selected = following.types[0] if following and following.keyword == "select" else _RANGE_VARIABLES
            for name, operands in _calls_of(clause, selected, variable, previous):
                yield _Call(name, clause.at, Arguments(operands))
            if clause.keyword in ("from", "join", "let"):
                variable = None
        previous = clause.keyword


def _calls_of(
    clause: Clause, selected: Type, variable: str | None, previous: str
) -> Iterator[tuple[str, list[Operand]]]:
    """A `select` that follows `from` or `join` is folded into that, which then gives what is `selected`."""
    selectors: list[Operand] = [_Selector(result) for result in clause.types]
    value = clause.values[0]
    is_identity = value[0] == ir.NAME and value[1] == variable
    match clause.keyword:
        case "from":
            yield "SelectMany", [*selectors, _Selector(selected, 2)]
        case "join":
            yield "GroupJoin" if clause.has_into else "Join", [clause.types[0], *selectors[1:], _Selector(selected, 2)]
        case "let":
            yield "Select", [_Selector(_RANGE_VARIABLES)]
        case "where":
            yield "Where", selectors
        case "orderby":
            for number, (key, descends) in enumerate(zip(selectors, clause.descending, strict=False)):
                name = "ThenBy" if number else "OrderBy"
                yield name + "Descending" * descends, [key]
        case "group":
            yield "GroupBy", selectors[1:] if is_identity else selectors[::-1]
        case "select" if previous not in ("from", "join") and (previous == "into" or not is_identity):
            yield "Select", selectors
