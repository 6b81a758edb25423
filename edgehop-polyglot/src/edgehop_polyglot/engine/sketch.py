"""Reduces an expression to what decides its value, so that other files can infer a type that nobody wrote."""

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Expr

_BUDGET = 60  # expressions in one sketch: variables that feed each other would otherwise multiply
_LONGEST_TEXT = 200


class Sketcher:
    """A sketch has no lines and no local variables: each is replaced by what it was given."""

    def __init__(self, variables: dict[str, list[Expr]], own_name: str) -> None:
        self._variables = variables
        self._own_name = own_name
        self._expanding: set[str] = set()
        self._budget = _BUDGET

    def sketch(self, expr: Expr) -> Expr:
        self._budget -= 1
        if expr is None or self._budget < 0:
            return None
        match expr[0]:
            case ir.NAME:
                return self._variable(expr[1]) if expr[1] in self._variables else (ir.NAME, expr[1], 0)
            case ir.CALL_NAME if expr[1] in self._variables:
                callee = self._variable(expr[1])
                return callee and (ir.CHAIN, callee, (ir.APPLY, 0, self._all(expr[3]), expr[4]))
            case ir.CALL_NAME if expr[1] != self._own_name:
                return ir.CALL_NAME, expr[1], 0, self._all(expr[3]), expr[4], expr[5]
            case ir.CHAIN:
                return self._chain(expr)
            case ir.NEW:
                return ir.NEW, expr[1], 0, (), None
            case ir.LITERAL:
                return ir.TYPED, ir.built_in(expr[1]), 0, None
            case ir.OPERAND:
                return ir.OPERAND, expr[1], 0, self.sketch(expr[3])
            case ir.OPERATOR if expr[1] == ir.MAP:
                return ir.OPERATOR, ir.MAP
            case ir.TYPED | ir.RECORD:
                return ir.TYPED, expr[1], 0, None
            case ir.DECLARE if bases := ir.Symbol(*expr[1]).bases:  # an anonymous class
                return ir.TYPED, bases[0], 0, None
            case ir.STATIC:
                return ir.STATIC, expr[1], 0
            case ir.TEXT:
                return ir.TEXT, expr[1][:_LONGEST_TEXT]
            case ir.SELF | ir.SUPER | ir.SPECIAL:
                return expr
            case ir.OPERATOR if expr[1] in (ir.COMPARE, ir.NOT):
                return ir.OPERATOR, ir.COMPARE
            case ir.OPERATOR:
                return ir.OPERATOR, expr[1], *self._all(expr[2:10])
            case ir.SEQUENCE | ir.BLOCK:
                return self.sketch(expr[-1])
            case ir.ASSIGN:
                return self.sketch(expr[2])
            case ir.BRANCHES:
                return ir.OPERATOR, ir.EITHER, *self._all([body for _, body in expr[1:10]])
        return None

    def _all(self, exprs: list[Expr]) -> tuple[Expr, ...]:
        return tuple([self.sketch(expr) for expr in exprs])

    def _variable(self, name: str) -> Expr:
        if name in self._expanding:
            return None
        self._expanding.add(name)
        values = self._all(self._variables[name][:6])
        self._expanding.remove(name)
        return values[0] if len(values) == 1 else (ir.OPERATOR, ir.EITHER, *values)

    def _chain(self, chain: Expr) -> Expr:
        head = self.sketch(chain[1]) if len(chain) < _BUDGET else None
        if head is None or (head[0] == ir.SELF and len(chain) > 2 and chain[2][1] == self._own_name):
            return None  # a value made from itself says nothing new
        steps: list[Expr] = []
        for step in chain[2:]:
            match step[0]:
                case ir.MEMBER | ir.REFER:
                    steps.append((step[0], step[1], 0))
                case ir.INVOKE:
                    steps.append((ir.INVOKE, step[1], 0, self._all(step[3]), step[4], step[5]))
                case ir.APPLY:
                    steps.append((ir.APPLY, 0, self._all(step[2]), step[3]))
                case ir.PROTOCOL:
                    steps.append((ir.PROTOCOL, step[1], 0, ()))
                case ir.ITEM:
                    steps.append((ir.ITEM, step[1], 0))
        return ir.CHAIN, head, *steps
