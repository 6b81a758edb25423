"""The top layer of the evaluator: it works out the value of each lowered expression, in the order that they run.

    shape = Circle() if round else Square()
    if isinstance(shape, Circle):
        shape.radius()
    shape.area()

`locals` holds each variable's value as of the expression at hand. An arm of a conditional runs on a copy, narrowed by
its condition, so `radius` is `Circle`'s. The copies are joined afterwards, and `area` is called on `Circle | Square`.
A loop's body runs once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.calls import IMPLICIT, PendingCall
from edgehop_polyglot.engine.ir import Arguments, Expr, Mode, Symbol, TypeName
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, AS_VALUE
from edgehop_polyglot.engine.operators import OperatorEvaluator
from edgehop_polyglot.engine.overloads import FUNCTION_TYPES
from edgehop_polyglot.engine.values import (
    Closure,
    External,
    Foreign,
    Functions,
    Implied,
    Module,
    Static,
    Super,
    Target,
    Type,
    Value,
    Variable,
    as_type,
    join,
    loosened,
    loosened_value,
)


class Evaluator(OperatorEvaluator):
    def enter(self, symbol: Symbol) -> None:
        """Take the point of view of a declaration's body."""
        self.owner = symbol.key
        self.is_static = bool(symbol.flags & ir.IS_STATIC) or symbol.kind == ir.TYPE
        if symbol.receiver:
            self.receivers = (self.types.resolve(self.frame, symbol.receiver), *self.receivers)
        elif self.language.calls_go_to_self:
            self.receivers = (self._own(),)

    def mention(self, keys: Sequence[str], line: int) -> None:
        """These types are named here."""

    def convert(self, value: Value, wanted: Type | None) -> None:
        """A value is taken for one of a written type."""

    def evaluate(self, expr: Expr) -> Value:
        return None if expr is None else HANDLERS[type(expr)](self, expr)

    def written(self, ref: TypeName | None, line: int) -> Type | None:
        type, keys = self.types.explain(self.frame, ref)
        if keys and line:
            self.mention(keys, line)
        return type

    def declare(self, expr: ir.Declare) -> Value:
        return None

    def import_(self, expr: ir.Import) -> Value:
        return None

    def _name(self, expr: ir.Name) -> Value:
        if expr.name in self.locals:
            return self.locals[expr.name]
        value = self.name(expr.name, expr.line)
        if isinstance(value, Functions):
            self._hand_on(value, expr.line)
        return value

    def _hand_on(self, functions: Functions, line: int) -> None:
        """A function that is used as a value will be called by whoever gets it."""
        symbols = [member.symbol for member in functions.candidates]
        expected = self._expected
        if len(symbols) > 1 and expected and expected.name in FUNCTION_TYPES:
            count = len(expected.arguments) - 1
            on_type = isinstance(functions.receiver, Static)
            takes = {s: count - (on_type and not s.flags & ir.IS_STATIC and s.name != ir.CONSTRUCTOR) for s in symbols}
            symbols = [symbol for symbol in symbols if len(symbol.parameters) == takes[symbol]] or symbols
        if line:
            self.reach("CALLS", symbols, line, loosened_on_type(functions.receiver))

    def prepare(self, name: str, line: int, arguments: Arguments, types: Sequence[TypeName | None] = ()) -> PendingCall:
        call = PendingCall(name, line, arguments.labels, types)
        call.written = arguments.values
        for ref in types:
            self.written(ref, line)
        for position, argument in enumerate(arguments.values):
            if placeholder := _placeholder(argument):
                call.pending[position] = argument
            call.values.append(placeholder or self.evaluate(argument))
        return call

    def deferred(self, expr: Expr, expected: Type | None) -> Value:
        outer, self._expected = self._expected, expected
        value = self.evaluate(expr)
        self._expected = outer
        return value

    def _call_name(self, expr: ir.CallName) -> Value:
        call = self.prepare(expr.name, expr.line, expr.arguments, expr.type_arguments)
        self.note_call(expr.name)
        value = self.call_name(call)
        if call.pending:
            self.finish(call)
        return value

    def _store(self, expr: ir.Store) -> Value:
        target = expr.target
        if isinstance(target, ir.Chain) and target.steps and isinstance(last := target.steps[-1], ir.Member):
            self.note_call(f"{last.name}=")
        held = self._chain(target, expr.mode) if isinstance(target, ir.Chain) else self.head(target, expr.mode)
        return self.evaluate(expr.value) if expr.value else held

    def head(self, expr: Expr, mode: Mode = "read") -> Value:
        """What a chain starts at. A function that is named there is not handed on."""
        return self.name(expr.name, expr.line, mode) if isinstance(expr, ir.Name) else self.evaluate(expr)

    def _chain(self, expr: ir.Chain, mode: Mode = "read") -> Value:
        """The mode is that of the last step."""
        value = self.head(expr.head)
        last = expr.steps[-1] if expr.steps else None
        for step in expr.steps:
            value = self.step(value, step, mode if step is last else "read")
        if isinstance(value, Functions) and isinstance(last, ir.Member | ir.Refer):
            self._hand_on(value, last.line)
        return value

    def step(self, value: Value, step: ir.Step, mode: Mode) -> Value:
        if isinstance(step, ir.Member):
            return self.member(value, step.name, step.line, AS_VALUE, mode)
        if isinstance(step, ir.Invoke):
            call = self.prepare(step.name, step.line, step.arguments, step.type_arguments)
            self.note_call_on(value, step.name)
            result = self.invoke(value, call)
        elif isinstance(step, ir.Apply):
            call = self.prepare("", step.line, step.arguments)
            result = self.apply(value, call)
        elif isinstance(step, ir.Protocol):
            return self._protocol(value, step, mode)
        elif isinstance(step, ir.Item):
            return self._item(value, step.place, step.line)
        else:
            return self.member(value, step.name, step.line, AS_CALLEE)
        if call.pending:
            self.finish(call)
        return result

    def _base_constructors(self, expr: ir.BaseConstructors) -> Value:
        own = self.types.enclosing(self.frame)
        for base in self.members.bases(own) if own else ():
            if base.symbol and base.name not in expr.written and not base.symbol.flags & ir.IS_INTERFACE:
                found = self.members.find(base, ir.CONSTRUCTOR, AS_CALLEE)
                chosen = self.overloads.choose(found, [], None, True)
                self.reach("CALLS", [member.symbol for member in chosen], expr.line, rule=IMPLICIT)
        return None

    def _own(self) -> Type | None:
        own = self.types.enclosing(self.frame)
        return Static(own) if own and self.is_static and self.language.static_self else own

    def _this(self, expr: ir.This) -> Value:
        return self.receivers[0] if self.receivers else self._own()

    def _super(self, expr: ir.Super) -> Value:
        own = self._own()
        return Super(own) if own else None

    def _static(self, expr: ir.Static) -> Value:
        type = self.written(expr.type, expr.line)
        if expr.type and (type is None or isinstance(type, Foreign)) and not expr.type.arguments:
            found = self.scopes.qualified(self.frame, expr.type.path, AS_TYPE)
            if isinstance(found, Module | External):
                return found
        return Static(type, is_named=not isinstance(type, Variable))

    def _initialize(self, expr: ir.Initialize) -> Value:
        own = self.types.enclosing(self.frame)
        found = self.members.find(own, expr.type.path[0], AS_VALUE) if own and expr.type else []
        if not found or found[0].symbol.kind != ir.FIELD:
            return self._new(expr)
        self.value_of(found, expr.line, None, "write")  # it may be a pointer, so no constructor is claimed
        return self._effects(ir.Effects(expr.arguments.values))

    def _implied(self, expr: ir.Implied) -> Value:
        return Static(self._expected) if self._expected else None

    def _special(self, expr: ir.Special) -> Value:
        return self.language.evaluate(self.program, self.frame, expr)

    def _new(self, expr: ir.New | ir.Initialize) -> Value:
        type = self.written(expr.type, expr.line)
        if not expr.line:
            return type
        call = self.prepare("", expr.line, expr.arguments)
        value = self.construct(type, call)
        self.finish(call)
        return value

    def _typed(self, expr: ir.Typed) -> Value:
        type = self.written(expr.type, expr.line)
        if expr.operand is not None:
            self.convert(self.deferred(expr.operand, self.overloads.as_function(type) or type), type)
        return type

    def _record(self, expr: ir.Record) -> Value:
        type = self.written(expr.type, expr.line)
        self.note_call(type.name if type else "")
        for field in expr.fields:
            if field.name:
                self._set_field(type, field)
            self.evaluate(field.value)
        return type

    def _set_field(self, type: Type | None, field: ir.FieldValue) -> None:
        if type and (found := self.members.find(type, field.name, AS_VALUE)):
            self.reach("USES", [m.symbol for m in found if m.symbol.kind == ir.FIELD], field.line, mode="write")
        elif type and type.symbol and self.members.is_open(type):
            self.name(field.name, field.line)  # the key of a map
        elif type is None or type.symbol:
            self.miss(field.name, field.line, "USES")

    def _literal(self, expr: ir.Literal) -> Value:
        return Type(expr.type_name)

    def _decorated(self, expr: ir.Decorated) -> Value:
        self._effects(ir.Effects(expr.decorators))
        self.locals[expr.name] = None
        return self.evaluate(expr.function)

    def _text(self, expr: ir.Text) -> Value:
        return Type(self.language.string)

    def _lambda(self, expr: ir.Lambda) -> Value:
        parameters = expr.parameters
        outer = self.locals, self.results, self.receivers, self._expected
        expected = self._expected if self._expected and self._expected.name in FUNCTION_TYPES else None
        given = expected.arguments[:-1] if expected else ()
        if expected and expected.name == ir.RECEIVER_FUNCTION_TYPE:
            still_in_view = () if self.language.calls_go_to_self else self.receivers
            self.receivers, given = (expected.argument(0), *still_in_view), given[1:]
        if expr.has_implicit_parameters and expected:
            parameters = parameters[: len(given)]
        elif len(given) == 1 and len(parameters) > 1 and given[0] and given[0].name == ir.TUPLE:
            given = given[0].arguments
        self.locals, self.results, self._expected = dict(self.locals), [], None
        types: list[Type | None] = []
        for parameter, offered in zip_longest(parameters, given[: len(parameters)]):
            types.append(self.written(parameter.type, expr.first_line) if parameter.type else offered)
            self.locals[parameter.name] = types[-1]
        last = self.evaluate(expr.body)
        returned = self.written(expr.result, expr.first_line) if expr.result else as_type(join([*self.results, last]))
        self.locals, self.results, self.receivers, self._expected = outer
        return Closure((*types, returned))

    def _let(self, expr: ir.Let) -> Value:
        if expr.type is None:
            self.locals[expr.name] = self._given(expr.name, self.evaluate(expr.value))
            return None
        type = self.written(expr.type, expr.line)
        if expr.value:
            value = self.deferred(expr.value, self.overloads.as_function(type) or type)
            self.convert(value, type)
            is_same = type and expr.line and isinstance(value, Type) and value.identity == type.identity
            if is_same and type and isinstance(value, Type) and not all(type.arguments or [None]):
                type = loosened(value) if value.arguments else value  # it may know the type arguments
        self.locals[expr.name] = type
        return None

    def _given(self, name: str, value: Value) -> Value:
        """What a variable with no written type holds. A loop or a closure may bring another assignment round."""
        return loosened_value(value) if self.language.is_dynamic and name in self.reassigned else value

    def _assign(self, expr: ir.Assign) -> Value:
        value = self.evaluate(expr.value)
        if expr.declared and not (isinstance(value, Type) and value.symbol):
            value = self.types.resolve(self.frame, expr.declared)
        self.locals[expr.name] = self._given(expr.name, value)
        return value

    def _overwrite(self, expr: ir.Overwrite) -> Value:
        known = as_type(self.name(expr.name, expr.line, "write"))
        self.deferred(expr.value, self.overloads.as_function(known) or known)
        return known

    def _return(self, expr: ir.Return) -> Value:
        value = self.evaluate(expr.value)
        if expr.leaves:
            self.results.append(value)
        return None

    def _test(self, expr: ir.Test) -> Value:
        self.written(expr.type, expr.line)
        self.evaluate(expr.operand)
        return Type(self.language.boolean)

    def _branches(self, expr: ir.Branches) -> Value:
        values: list[Value] = []
        outcomes: list[dict[str, Value]] = []
        for arm in expr.arms:
            condition, body = arm.condition, arm.body
            self.evaluate(condition)
            otherwise = self.locals
            self.locals = dict(otherwise)
            narrowed = dict(self._narrowings(condition, True))
            self.locals.update(narrowed)
            values.append(self.evaluate(body))
            if not _leaves(body):
                self.locals.update(
                    {name: otherwise[name] for name, value in narrowed.items() if self.locals[name] is value}
                )
                outcomes.append(self.locals)
            self.locals = otherwise
            self.locals.update(list(self._narrowings(condition, False)))
        if expr.arms[-1].condition is None and outcomes:  # there is an `else`, so one of the bodies has run
            self.locals = outcomes.pop()
        for outcome in outcomes:
            for name, value in outcome.items():
                if self.locals.setdefault(name, value) is not value:
                    self.locals[name] = join([self.locals[name], value])
        return self.language.either(values)

    def _effects(self, expr: ir.Effects) -> Value:
        for item in expr.items:
            self.evaluate(item)
        return None

    def _sequence(self, expr: ir.Sequence | ir.Block) -> Value:
        value = None
        for item in expr.items:
            value = self.evaluate(item)
        return value

    def _block(self, expr: ir.Block) -> Value:
        outer, self.locals = self.locals, dict(self.locals)
        value = self._sequence(expr)
        self.locals = outer
        return value


def loosened_on_type(receiver: Target | None) -> Target | None:
    """A method that is taken from a type, as in `Base::run`, is called on any object of that type."""
    return receiver.argument(0) if isinstance(receiver, Static) else receiver


def _leaves(body: Expr) -> bool:
    """Whether a body ends by returning or throwing."""
    while isinstance(body, ir.Sequence | ir.Effects | ir.Block):
        body = body.items[-1] if body.items else None
    return isinstance(body, ir.Return) and body.leaves


def _placeholder(argument: Expr) -> Value:
    """For an argument that must wait for the type of its parameter, what can be said of it until then."""
    if isinstance(argument, ir.Lambda):
        signature = () if argument.has_implicit_parameters else (None,) * (len(argument.parameters) + 1)
        return Closure(signature)
    if isinstance(argument, ir.Chain) and argument.steps:
        if isinstance(argument.steps[-1], ir.Refer):
            return Closure(())
        if isinstance(argument.head, ir.Implied) and isinstance(member := argument.steps[0], ir.Member | ir.Invoke):
            return Implied(member.name)
    return None


HANDLERS: dict[type, Callable[..., Value]] = {
    ir.Name: Evaluator._name,
    ir.CallName: Evaluator._call_name,
    ir.Chain: Evaluator._chain,
    ir.This: Evaluator._this,
    ir.Super: Evaluator._super,
    ir.Implied: Evaluator._implied,
    ir.Static: Evaluator._static,
    ir.New: Evaluator._new,
    ir.Initialize: Evaluator._initialize,
    ir.BaseConstructors: Evaluator._base_constructors,
    ir.Typed: Evaluator._typed,
    ir.Record: Evaluator._record,
    ir.Text: Evaluator._text,
    ir.Literal: Evaluator._literal,
    ir.Operator: Evaluator._operator,
    ir.Operand: Evaluator._operand,
    ir.Lambda: Evaluator._lambda,
    ir.Decorated: Evaluator._decorated,
    ir.Let: Evaluator._let,
    ir.Assign: Evaluator._assign,
    ir.Overwrite: Evaluator._overwrite,
    ir.Store: Evaluator._store,
    ir.Return: Evaluator._return,
    ir.Test: Evaluator._test,
    ir.Branches: Evaluator._branches,
    ir.Effects: Evaluator._effects,
    ir.Sequence: Evaluator._sequence,
    ir.Block: Evaluator._block,
    ir.Special: Evaluator._special,
    ir.Import: lambda evaluator, expr: evaluator.import_(expr),
    ir.Declare: lambda evaluator, expr: evaluator.declare(expr),
}
