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
from edgehop_roslyn.binding.operands import Bounds, Function, Operand
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.binding.values import Value, derived
from edgehop_roslyn.symbols import metadata
from edgehop_roslyn.symbols.lookup import delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Type
from edgehop_roslyn.syntax import ir

_RANGE_VARIABLES: Final = metadata.anonymous(()).instance  # the object that carries several to the next clause


class BoundClause(NamedTuple):
    syntax: ir.Clause
    values: list[Value]
    cast: Type | None = None  # the type that is written for its variable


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

    def infer(self, bounds: Bounds, formal: Type) -> None:
        bounds.add_function(self, formal)


def record_calls(binder: Binder, clauses: list[BoundClause]) -> None:
    source = clauses[0].values[0]
    translated = list(_translate(clauses))
    if source.type.definition.home is None and not any(binder.lookup.has_own_extension(c.name) for c in translated):
        return
    for name, at, arguments in translated:
        found = source.type is not UNKNOWN and calls.implied_call(binder, source, name, at, arguments)
        if not found:
            return
        source = derived(found.type, source)


def _translate(clauses: list[BoundClause]) -> Iterator[_Call]:
    first, *rest = clauses
    if first.cast:
        yield _Call("Cast", first.syntax.at, Arguments([], (first.cast,)))
    variable, previous = first.syntax.variable, "into"  # the variable is None once there are several
    for clause, following in zip(rest, [*rest[1:], None], strict=False):
        keyword = clause.syntax.keyword
        if keyword == "into":
            variable = clause.syntax.variable
        else:
            selected = _RANGE_VARIABLES
            if following and following.syntax.keyword == "select":
                selected = following.values[0].type
            for name, operands in _calls_of(clause, selected, variable, previous):
                yield _Call(name, clause.syntax.at, Arguments(operands))
            if keyword in ("from", "join", "let"):
                variable = None
        previous = keyword


def _calls_of(
    bound: BoundClause, selected: Type, variable: str | None, previous: str
) -> Iterator[tuple[str, list[Operand]]]:
    """A `select` that follows `from` or `join` is folded into that, which then gives what is `selected`."""
    clause = bound.syntax
    selectors: list[Operand] = [_Selector(value.type) for value in bound.values]
    is_identity = isinstance(clause.values[0], ir.Name) and clause.values[0].name == variable
    match clause.keyword:
        case "from":
            yield "SelectMany", [*selectors, _Selector(selected, 2)]
        case "join":
            yield "GroupJoin" if clause.into else "Join", [bound.values[0].type, *selectors[1:], _Selector(selected, 2)]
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
