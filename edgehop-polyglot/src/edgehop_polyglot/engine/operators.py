"""The third layer of the evaluator: operators, and the other syntax that may call a member unnamed.

    price + tax * 2

is one flat `Operator` whose later operands carry their signs. It is folded from the left for as long as the value so
far defines the sign (`Money.__add__`, by `Language.implicit_calls`). What remains is the language's own arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.calls import Caller
from edgehop_polyglot.engine.ir import Expr, Mode
from edgehop_polyglot.engine.language import Engine
from edgehop_polyglot.engine.values import (
    Frame,
    Type,
    Union,
    Value,
    as_type,
    join,
    join_types,
)

_MEMBERSHIP = ("in", "not in", "!in")  # these ask their right operand
_SYNCHRONOUS = {ir.ASYNC_EACH: ir.EACH, ir.ASYNC_ENTER: ir.ENTER}


class OperatorEvaluator(Caller):
    def __init__(self, program: Engine, frame: Frame) -> None:
        super().__init__(program, frame)
        self.owner = ""  # the key of the declaration whose code this is
        self.is_static = False
        self.reassigned: Sequence[str] = ()  # its variables that are given more than one value
        self.results: list[Value] = []
        self._expected: Type | None = None

    def evaluate(self, expr: Expr) -> Value:
        raise NotImplementedError

    def _protocol(self, value: Value, step: ir.Protocol, mode: Mode) -> Value:
        protocol, line = step.name, step.line
        if protocol == ir.INDEX:
            self.note_call_on(value, "[]")
        values = [self.evaluate(operand) for operand in step.operands]
        if line and isinstance(value, Type):
            if protocol != ir.INDEX or mode != "write":
                self.run_protocol(value, protocol, line, values)
            if protocol == ir.INDEX and mode != "read":
                if ir.SET_INDEX in self.language.implicit_calls:
                    self.run_protocol(value, ir.SET_INDEX, line, [*values, None])
                else:  # one member gives the place to read or write
                    self.run_protocol(value, ir.INDEX, line, values)
        return self.protocol(value, _SYNCHRONOUS.get(protocol, protocol))

    def run_protocol(self, value: Value, protocol: str, line: int, values: Sequence[Value] = ()) -> list[Value]:
        """Make the calls that a piece of syntax stands for."""
        names = self.language.implicit_calls.get(protocol, "").split()
        results = [result for name in names for result in self.call_implicitly(value, name, line, values)]
        for name in self.language.iterator_calls.get(protocol, "").split():
            self.call_implicitly(results[0] if results else value, name, line)
        return results

    def _item(self, value: Value, place: int, line: int) -> Value:
        if not isinstance(value, Type):
            return None
        if isinstance(value, Union):
            return join([self._item(option, place, line) for option in value.arguments])
        if value.symbol is None and value.name in (ir.TUPLE, ir.FUNCTION_TYPE):
            return value.argument(place)
        return self.language.item(self, value, place, line)

    def _operand(self, expr: ir.Operand) -> Value:
        return self.evaluate(expr.value)

    def _defined_operators(self, operands: Sequence[Expr], values: list[Value]) -> list[Value]:
        """Call the operators that types define. What remains is the last result, and the operands after it."""
        remaining = values[:1]
        for operand, value in zip(operands[1:], values[1:], strict=True):
            results: list[Value] = []
            if isinstance(operand, ir.Operand) and len(remaining) == 1:
                results = self._call_operator(operand.sign, operand.line, [remaining[0], value])
            remaining = [join(results)] if results else [*remaining, value]
        return remaining

    def _call_operator(self, sign: str, line: int, operands: list[Value]) -> list[Value]:
        if any(isinstance(operand, Type) and operand.name == ir.NULL for operand in operands):
            return []
        if sign in _MEMBERSHIP:
            operands = operands[::-1]
        for name in self.language.implicit_calls.get(sign, "").split():
            results = self.call_implicitly(operands[0], name, line, operands[1:])
            if not results and self.language.free_operators:
                results = self.call_free_operator(name, line, operands)
            if results:
                return results
        return []

    def _operator(self, expr: ir.Operator) -> Value:
        kind, language = expr.kind, self.language
        if kind == ir.AND:
            return self._conjunction(expr)
        values = [self.evaluate(operand) for operand in expr.operands]
        if kind == ir.UNARY:
            operand = expr.operands[0]
            results = self._call_operator(operand.sign, operand.line, values) if isinstance(operand, ir.Operand) else []
            return join(results) if results else values[0]
        if kind == ir.FORMAT:
            return values[0]
        if kind == ir.MAP:
            return Type(language.map_type)
        if language.implicit_calls and len(values) > 1 and kind in (ir.ADD, ir.ARITHMETIC, ir.COMPARE):
            values = self._defined_operators(expr.operands, values)
            if len(values) == 1 and kind != ir.COMPARE:
                return values[0]
        if kind in (ir.COMPARE, ir.NOT):
            return Type(language.boolean)
        if kind == ir.EITHER:
            return language.either(values)
        types = [as_type(value) for value in values]
        if kind == ir.TUPLE:
            return Type(ir.TUPLE, None, tuple(types))
        if kind == ir.ARRAY:
            return Type(ir.ARRAY, None, (join_types(types),))
        if kind == ir.CONCAT or (kind == ir.ADD and any(type and type.name == language.string for type in types)):
            return Type(language.string)
        return self._number(types)

    def _number(self, operands: list[Type | None]) -> Value:
        """Arithmetic gives the widest of its operands, if they are all simple."""
        conversions = self.language.conversions
        widest = ""
        for type in operands:
            if type is None or type.name not in conversions:
                return None
            if not widest or type.name in conversions[widest].split():
                widest = type.name
        return Type(self.language.promotions.get(widest, widest))

    def _conjunction(self, expr: ir.Operator) -> Value:
        unnarrowed: dict[str, Value] = {}
        for operand in expr.operands:
            self.evaluate(operand)
            for name, type in self._narrowings(operand, True):
                unnarrowed.setdefault(name, self.locals[name])
                self.locals[name] = type
        self.locals.update(unnarrowed)
        return None if self.language.types_are_values else Type(self.language.boolean)

    def _narrowings(self, condition: Expr, outcome: bool) -> Iterator[tuple[str, Type | None]]:
        """What the outcome of a condition says about the types of local variables."""
        if isinstance(condition, ir.Operator) and condition.kind == ir.NOT:
            yield from self._narrowings(condition.operands[0], not outcome)
        elif isinstance(condition, ir.Operator) and condition.kind == (ir.AND if outcome else ir.EITHER):
            for operand in condition.operands:
                yield from self._narrowings(operand, outcome)
        elif isinstance(condition, ir.Test) and isinstance(condition.operand, ir.Name):
            name = condition.operand.name
            tested, known = self.types.resolve(self.frame, condition.type), as_type(self.locals.get(name))
            if tested is None or name not in self.locals:
                return
            options = known.arguments if isinstance(known, Union) else (known,)
            wanted = [t.identity for t in (tested.arguments if isinstance(tested, Union) else (tested,)) if t]
            passing = [o for o in options if o and any(self.members.seen_as(o, identity) for identity in wanted)]
            if outcome:
                yield name, join_types(passing) or tested
            elif isinstance(known, Union):
                yield name, join_types(option for option in options if option not in passing)
