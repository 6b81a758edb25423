"""Evaluates a declaration's code once more, and remembers what each part of it meant."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.calls import PendingCall
from edgehop_polyglot.engine.expressions import Evaluator
from edgehop_polyglot.engine.ir import Expr, Mode, Symbol
from edgehop_polyglot.engine.language import Engine
from edgehop_polyglot.engine.values import Target, Type, Value


@dataclass(slots=True)
class Meaning:
    """Of an expression or a step."""

    value: Value = None
    symbol: Symbol | None = None  # what it calls or uses, if that is the repository's and has no rival
    foreign: str = ""  # the dotted name of the package's function that it calls
    made: Type | None = None  # what it constructs
    implicit_receiver: Type | None = None  # of a call that names none


class Tracer(Evaluator):
    def __init__(self, program: Engine, declaration: ir.Declare, code: Iterable[Expr]) -> None:
        super().__init__(program, program.scopes.frame(declaration.frame))
        self._meanings: dict[int, Meaning] = {}
        self._current = Meaning()
        self.enter(declaration.symbol)
        for expr in code:
            self.evaluate(expr)

    def meaning(self, part: Expr | ir.Step) -> Meaning:
        return self._meanings.get(id(part)) or Meaning()

    def _begin(self, part: Expr | ir.Step) -> Meaning:
        outer = self._current
        self._current = self._meanings[id(part)] = Meaning()
        return outer

    def _end(self, outer: Meaning, value: Value) -> Value:
        self._current.value, self._current = value, outer
        return value

    def evaluate(self, expr: Expr) -> Value:
        return None if expr is None else self._end(self._begin(expr), super().evaluate(expr))

    def head(self, expr: Expr, mode: Mode = "read") -> Value:
        if not isinstance(expr, ir.Name):
            return self.evaluate(expr)
        return self._end(self._begin(expr), super().head(expr, mode))

    def step(self, value: Value, step: ir.Step, mode: Mode) -> Value:
        return self._end(self._begin(step), super().step(value, step, mode))

    def reach(
        self,
        edge_type: str,
        symbols: Sequence[Symbol],
        line: int,
        receiver: Target | None = None,
        *,
        rule: str | None = None,
        mode: Mode = "read",
    ) -> None:
        keys = {symbol.key for symbol in symbols}
        is_one = len(keys) == 1 or any(symbol.flags & ir.IS_PROTOTYPE for symbol in symbols)
        self._current.symbol = symbols[0] if is_one and symbols[0].key else None

    def leave(self, name: str, call: PendingCall) -> None:
        self._current.foreign = name

    def construct(self, type: Type | None, call: PendingCall) -> Value:
        self._current.made, self._current.symbol = type, None
        return super().construct(type, call)

    def call_name(self, call: PendingCall) -> Value:
        if self.language.implicit_members:
            self._current.implicit_receiver = self.receivers[0] if self.receivers else self.types.enclosing(self.frame)
        return super().call_name(call)
