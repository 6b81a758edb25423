"""Reduces an expression to what decides its type, so that other files can infer one that nobody wrote.

    def open_cart(user):
        cart = Cart(user.id)
        return cart

The sketch of the result is `Cart(?)`. It has no lines and no local variables, so most edits leave it as it is.
"""

from collections.abc import Sequence

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Arguments, Expr

_BUDGET = 60  # expressions in one sketch: variables that feed each other would otherwise multiply
_MOST_OPERANDS = 8
_MOST_ARMS = 9
_MOST_VALUES = 6  # of one variable


class Sketcher:
    def __init__(self, variables: dict[str, list[Expr]], own_name: str) -> None:
        self._variables = variables
        self._own_name = own_name
        self._expanding: set[str] = set()
        self._budget = _BUDGET

    def sketch(self, expr: Expr) -> Expr:
        self._budget -= 1
        if expr is None or self._budget < 0:
            return None
        match expr:
            case ir.Name():
                return self._variable(expr.name) if expr.name in self._variables else ir.Name(expr.name, 0)
            case ir.CallName() if expr.name in self._variables:
                callee = self._variable(expr.name)
                return callee and ir.Chain(callee, [ir.Apply(0, self._arguments(expr.arguments))])
            case ir.CallName() if expr.name != self._own_name:
                return ir.CallName(expr.name, 0, self._arguments(expr.arguments), expr.type_arguments)
            case ir.Chain():
                return self._chain(expr)
            case ir.New():
                return ir.New(expr.type, 0, Arguments())
            case ir.Literal():
                return ir.Typed(ir.built_in(expr.type_name), 0)
            case ir.Typed() | ir.Record():
                return ir.Typed(expr.type, 0)
            case ir.Declare() if expr.symbol.bases:  # an anonymous class
                return ir.Typed(expr.symbol.bases[0], 0)
            case ir.Static():
                return ir.Static(expr.type, 0)
            case ir.This() | ir.Super() | ir.Special():
                return expr
            case ir.Text():
                return ir.Text("")
            case ir.Operand():
                return ir.Operand(expr.sign, 0, self.sketch(expr.value))
            case ir.Operator(kind=ir.MAP):
                return ir.Operator(ir.MAP)
            case ir.Operator(kind=ir.COMPARE | ir.NOT):
                return ir.Operator(ir.COMPARE)
            case ir.Operator():
                return ir.Operator(expr.kind, self._all(expr.operands[:_MOST_OPERANDS]))
            case ir.Sequence() | ir.Block():
                return self.sketch(expr.items[-1])
            case ir.Assign() | ir.Store():
                return self.sketch(expr.value)
            case ir.Branches():
                return ir.Operator(ir.EITHER, self._all([arm.body for arm in expr.arms[:_MOST_ARMS]]))
        return None

    def _all(self, exprs: Sequence[Expr]) -> list[Expr]:
        return [self.sketch(expr) for expr in exprs]

    def _arguments(self, arguments: Arguments) -> Arguments:
        return Arguments(self._all(arguments.values), arguments.labels)

    def _variable(self, name: str) -> Expr:
        if name in self._expanding:
            return None
        self._expanding.add(name)
        values = self._all(self._variables[name][:_MOST_VALUES])
        self._expanding.remove(name)
        return values[0] if len(values) == 1 else ir.Operator(ir.EITHER, values)

    def _chain(self, chain: ir.Chain) -> Expr:
        head = self.sketch(chain.head) if len(chain.steps) < _BUDGET else None
        match head, chain.steps:
            case None, _:
                return None
            case ir.This(), [ir.Member(name) | ir.Invoke(name), *_] if name == self._own_name:
                return None  # a value made from itself says nothing new
        return ir.Chain(head, [self._step(step) for step in chain.steps])

    def _step(self, step: ir.Step) -> ir.Step:
        match step:
            case ir.Member() | ir.Refer() | ir.Protocol():
                return type(step)(step.name, 0)
            case ir.Invoke():
                return ir.Invoke(step.name, 0, self._arguments(step.arguments), step.type_arguments)
            case ir.Apply():
                return ir.Apply(0, self._arguments(step.arguments))
            case ir.Item():
                return ir.Item(step.place)
