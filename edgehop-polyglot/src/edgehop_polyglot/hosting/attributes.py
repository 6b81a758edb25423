"""The constant arguments of annotations, as `edgehop.Attribute` keeps them."""

from edgehop import Attribute, Text
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.expressions import Evaluator
from edgehop_polyglot.engine.ir import Expr
from edgehop_polyglot.engine.values import External, Static, Type
from edgehop_polyglot.hosting.constants import Constant, of_literal
from edgehop_polyglot.hosting.views import Host


def attribute(host: Host, written: ir.Declare, annotation: ir.Annotation) -> Attribute:
    arguments = ir.arguments_of(annotation.decorator) if annotation.decorator else annotation.arguments
    constants = [(label, _constant(host, written, expr)) for label, expr in arguments.labelled()]
    positional = tuple([constant for label, constant in constants if not label])
    return Attribute(annotation.name, positional, {label: constant for label, constant in constants if label})


def _constant(host: Host, written: ir.Declare, expr: Expr) -> Constant:
    match expr:
        case ir.Literal():
            return of_literal(expr.spelling)
        case ir.Text():
            return expr.text
        case ir.Operator(kind=ir.ARRAY | ir.TUPLE):
            return [_constant(host, written, item) for item in expr.operands]
        case ir.Operator(kind=ir.ADD | ir.CONCAT):
            return _followed(host, written, expr)
        case ir.Typed(type=ir.TypeName(arguments=(ir.TypeName() as named,))):  # `Cart.class`
            return named.name.removeprefix(ir.BUILT_IN)
        case ir.Chain(head=ir.Implied(), steps=[ir.Member(name)]):
            return name
        case ir.Name(name) | ir.Chain(steps=[*_, ir.Member(name)]):
            return _named(host, written, expr, name)
        case ir.Static(type=ir.TypeName() as named):
            return named.name
    return None


def _named(host: Host, written: ir.Declare, expr: Expr, name: str) -> Constant:
    """A type or an enum's member is its name, and a constant its value."""
    value = Evaluator(host.program, host.program.scopes.frame(written.frame)).evaluate(expr)
    if isinstance(value, Static | External) or (isinstance(value, Type) and value.symbol):
        return name
    return _followed(host, written, expr) if isinstance(value, Type) else None


def _followed(host: Host, written: ir.Declare, expr: Expr) -> Constant:
    match host.value(written, expr).options():
        case [Text() as text] if all(isinstance(piece, str) for piece in text.pieces()):
            spelling = text.text() or ""
            return of_literal(spelling) if text.type else spelling
    return None
