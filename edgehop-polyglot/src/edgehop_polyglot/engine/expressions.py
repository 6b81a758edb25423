"""Works out the value of each lowered expression, in the order that they run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.access import IMPLICIT, Access, Site
from edgehop_polyglot.engine.ir import Expr, Mode, Symbol, TypeRef
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, AS_VALUE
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
    Text,
    Type,
    Union,
    Value,
    Variable,
    as_type,
    join,
    join_types,
    loosened,
    loosened_value,
)

if TYPE_CHECKING:
    from edgehop_polyglot.engine.program import Program
    from edgehop_polyglot.engine.scopes import Frame

UNKNOWN_TEXT = "{}"
_MEMBERSHIP = ("in", "not in", "!in")  # these ask their right operand
_SYNCHRONOUS = {ir.ASYNC_EACH: ir.EACH, ir.ASYNC_ENTER: ir.ENTER}
_LONGEST_TEXT = 500


class Evaluator(Access):
    def __init__(self, program: Program, frame: Frame) -> None:
        super().__init__(program, frame)
        self.owner = ""  # the key of the declaration whose code this is
        self.is_static = False
        self.reassigned: Sequence[str] = ()  # its variables that are given more than one value
        self.results: list[Value] = []
        self._expected: Type | None = None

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
        return None if expr is None else _OPERATIONS[expr[0]](self, expr)

    def written(self, ref: TypeRef, line: int) -> Type | None:
        type, keys = self.types.explain(self.frame, ref)
        if keys and line:
            self.mention(keys, line)
        return type

    def declare(self, expr: Expr) -> Value:
        return None

    def import_(self, expr: Expr) -> Value:
        return None

    def _name(self, expr: Expr) -> Value:
        if expr[1] in self.locals:
            return self.locals[expr[1]]
        value = self.name(expr[1], expr[2])
        if isinstance(value, Functions):
            self._hand_on(value, expr[2])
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

    def site(self, name: str, line: int, arguments: Sequence[Expr], labels: Any, type_arguments: Any = ()) -> Site:
        site = Site(name, line, labels, type_arguments)
        for ref in type_arguments:
            self.written(ref, line)
        for position, argument in enumerate(arguments):
            value: Value = None
            if argument is None:
                pass
            elif argument[0] == ir.LAMBDA:
                site.pending[position] = argument
                value = Closure(() if argument[6] else (None,) * (len(argument[1]) + 1), (argument[3], argument[4]))
            elif argument[0] == ir.CHAIN and argument[-1] and argument[-1][0] == ir.REFER and len(argument) > 2:
                site.pending[position] = argument
                value = Closure((), (line, line))
            elif argument[0] == ir.CHAIN and argument[1] == (ir.IMPLIED,):
                site.pending[position] = argument
                value = Implied(argument[2][1])
            else:
                value = _OPERATIONS[argument[0]](self, argument)
            site.values.append(value)
        return site

    def deferred(self, expr: Expr, expected: Type | None) -> Value:
        outer, self._expected = (self._expected, self.is_doubtful), expected
        self.is_doubtful = False
        value = self.evaluate(expr)
        self._expected, self.is_doubtful = outer
        return value

    def _call_name(self, expr: Expr) -> Value:
        site = self.site(*expr[1:])
        value = self.call_name(site)
        if site.pending:
            self.finish(site)
        return value

    def _store(self, expr: Expr) -> Value:
        _, mode, target = expr
        if target[0] == ir.NAME:
            return self.name(target[1], target[2], mode)
        return self._chain(target, mode) if target[0] == ir.CHAIN else self.evaluate(target)

    def _chain(self, expr: Expr, mode: Mode = "read") -> Value:
        """The mode is that of the last step."""
        head = expr[1]
        value = self.name(head[1], head[2]) if head and head[0] == ir.NAME else self.evaluate(head)
        for step in expr[2:]:
            operation = step[0]
            if operation == ir.MEMBER:
                value = self.member(value, step[1], step[2], AS_VALUE, mode if step is expr[-1] else "read")
            elif operation in (ir.INVOKE, ir.APPLY):
                site = self.site(*step[1:]) if operation == ir.INVOKE else self.site("", *step[1:])
                value = self.invoke(value, site) if operation == ir.INVOKE else self.apply(value, site)
                if site.pending:
                    self.finish(site)
            elif operation == ir.PROTOCOL:
                value = self._protocol(value, step, mode if step is expr[-1] else "read")
            elif operation == ir.ITEM:
                value = self._item(value, step[1], step[2])
            else:
                value = self.member(value, step[1], step[2], AS_CALLEE)
        if isinstance(value, Functions) and len(expr) > 2 and expr[-1][0] in (ir.MEMBER, ir.REFER):
            self._hand_on(value, expr[-1][2])
        return value

    def _protocol(self, value: Value, step: Expr, mode: Mode) -> Value:
        _, protocol, line, operands = step
        values = [self.evaluate(operand) for operand in operands]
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

    def _base_constructors(self, expr: Expr) -> Value:
        _, line, named = expr
        own = self.types.enclosing(self.frame)
        for base in self.members.bases(own) if own else ():
            if base.symbol and base.name not in named and not base.symbol.flags & ir.IS_INTERFACE:
                found = self.members.find(base, ir.CONSTRUCTOR, AS_CALLEE)
                chosen = self.overloads.choose(found, [], None, True)
                self.reach("CALLS", [member.symbol for member in chosen], line, rule=IMPLICIT)
        return None

    def _own(self) -> Type | None:
        own = self.types.enclosing(self.frame)
        return Static(own) if own and self.is_static and self.language.static_self else own

    def _self(self, expr: Expr) -> Value:
        return self.receivers[0] if self.receivers else self._own()

    def _super(self, expr: Expr) -> Value:
        own = self._own()
        return Super(own) if own else None

    def _static(self, expr: Expr) -> Value:
        _, ref, line = expr
        type = self.written(ref, line)
        if ref and (type is None or isinstance(type, Foreign)) and not ref[1]:
            found = self.scopes.qualified(self.frame, ref[0], AS_TYPE)
            if isinstance(found, Module | External):
                return found
        return Static(type, is_named=not isinstance(type, Variable))

    def _initialize(self, expr: Expr) -> Value:
        _, ref, line, arguments, _ = expr
        own = self.types.enclosing(self.frame)
        found = self.members.find(own, ref[0][0], AS_VALUE) if own and ref else []
        if not found or found[0].symbol.kind != ir.FIELD:
            return self._new(expr)
        self.value_of(found, line, None, "write")  # it may be a pointer, so no constructor is claimed
        return self._effects([ir.EFFECTS, *arguments])

    def _implied(self, expr: Expr) -> Value:
        return Static(self._expected) if self._expected else None

    def _special(self, expr: Expr) -> Value:
        return self.language.evaluate(self.program, self.frame, expr)

    def _new(self, expr: Expr) -> Value:
        _, ref, line, arguments, labels = expr
        type = self.written(ref, line)
        if not line:
            return type
        site = self.site("", line, arguments, labels)
        value = self.construct(type, site)
        self.finish(site)
        return value

    def _typed(self, expr: Expr) -> Value:
        type = self.written(expr[1], expr[2])
        if expr[3] is not None:
            self.convert(self.deferred(expr[3], self.overloads.as_function(type) or type), type)
        return type

    def _record(self, expr: Expr) -> Value:
        _, ref, line, entries = expr
        type = self.written(ref, line)
        for name, name_line, value in entries:
            if name and type and (found := self.members.find(type, name, AS_VALUE)):
                fields = [member.symbol for member in found if member.symbol.kind == ir.FIELD]
                self.reach("USES", fields, name_line, mode="write")
            elif name and type and type.symbol and self.members.is_open(type):
                self.name(name, name_line)  # the key of a map
            elif name and (type is None or type.symbol):
                self.miss(name, name_line, "USES")
            self.evaluate(value)
        return type

    def _literal(self, expr: Expr) -> Value:
        return self.types.resolve(self.frame, ir.built_in(expr[1]))

    def _operand(self, expr: Expr) -> Value:
        return self.evaluate(expr[3])

    def _defined_operators(self, operands: Sequence[Expr], values: list[Value]) -> list[Value]:
        """Call the operators that types define. What remains is the last result, and the operands after it."""
        remaining = values[:1]
        for operand, value in zip(operands[1:], values[1:], strict=True):
            results: list[Value] = []
            if operand and operand[0] == ir.OPERAND and len(remaining) == 1:
                results = self._call_operator(operand[1], operand[2], [remaining[0], value])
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

    def _text(self, expr: Expr) -> Value:
        return Text(self.language.string, expr[1])

    def _operator(self, expr: Expr) -> Value:
        kind, language = expr[1], self.language
        if kind == ir.AND:
            return self._conjunction(expr)
        values = [self.evaluate(operand) for operand in expr[2:]]
        if kind == ir.UNARY:
            results = self._call_operator(expr[2][1], expr[2][2], values) if expr[2] else []
            return join(results) if results else values[0]
        if kind == ir.MAP:
            return Type(language.map_type)
        if language.implicit_calls and len(values) > 1 and kind in (ir.ADD, ir.ARITHMETIC, ir.COMPARE):
            values = self._defined_operators(expr[2:], values)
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
            return Type(ir.ARRAY, None, (join_types(types), *[type for type in types[:8] if isinstance(type, Text)]))
        if kind == ir.CONCAT or (kind == ir.ADD and any(type and type.name == language.string for type in types)):
            text = "".join([type.text if isinstance(type, Text) else UNKNOWN_TEXT for type in types[:_LONGEST_TEXT]])
            return Text(language.string, text[:_LONGEST_TEXT])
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

    def _conjunction(self, expr: Expr) -> Value:
        unnarrowed: dict[str, Value] = {}
        for operand in expr[2:]:
            self.evaluate(operand)
            for name, type in self._narrowings(operand, True):
                unnarrowed.setdefault(name, self.locals[name])
                self.locals[name] = type
        self.locals.update(unnarrowed)
        return None if self.language.types_are_values else Type(self.language.boolean)

    def _lambda(self, expr: Expr) -> Value:
        _, parameters, body, first_line, last_line, result, implicit = expr
        outer = self.locals, self.results, self.receivers, self._expected
        expected = self._expected if self._expected and self._expected.name in FUNCTION_TYPES else None
        given = expected.arguments[:-1] if expected else ()
        if expected and expected.name == ir.RECEIVER_FUNCTION_TYPE:
            still_in_view = () if self.language.calls_go_to_self else self.receivers
            self.receivers, given = (expected.argument(0), *still_in_view), given[1:]
        if implicit and expected:
            parameters = parameters[: len(given)]
        elif len(given) == 1 and len(parameters) > 1 and given[0] and given[0].name == ir.TUPLE:
            given = given[0].arguments
        self.locals, self.results, self._expected = dict(self.locals), [], None
        types: list[Type | None] = []
        for place, (name, ref) in enumerate(parameters):
            types.append(self.written(ref, first_line) if ref else given[place] if place < len(given) else None)
            self.locals[name] = types[-1]
        last = self.evaluate(body)
        returned = self.written(result, first_line) if result else as_type(join([*self.results, last]))
        self.locals, self.results, self.receivers, self._expected = outer
        return Closure((*types, returned), (first_line, last_line))

    def _let(self, expr: Expr) -> Value:
        _, name, ref, line, initial = expr
        if ref is None:
            self.locals[name] = self._given(name, self.evaluate(initial))
            return None
        type = self.written(ref, line)
        value = self.deferred(initial, self.overloads.as_function(type) or type) if initial else None
        self.convert(value, type)
        if (
            type
            and line
            and isinstance(value, Type)
            and value.identity == type.identity
            and not all(type.arguments or [None])
        ):
            type = loosened(value) if value.arguments else value  # it may know more: a string's text, or type arguments
        self.locals[name] = self._kept(name, type)
        return None

    def _given(self, name: str, value: Value) -> Value:
        """What a variable with no written type holds. A loop or a closure may bring another assignment round."""
        return self._kept(
            name, loosened_value(value) if self.language.is_dynamic and name in self.reassigned else value
        )

    def _kept(self, name: str, value: Value) -> Value:
        return value.kept_in(f"{self.owner} {name}") if isinstance(value, Foreign) and value.made_with else value

    def _assign(self, expr: Expr) -> Value:
        _, name, assigned, declared = expr
        value = self.evaluate(assigned)
        if declared and not (isinstance(value, Type) and value.symbol):
            value = self.types.resolve(self.frame, declared)
        self.locals[name] = self._given(name, value)
        return value

    def _retext(self, expr: Expr) -> Value:
        _, name, line, assigned = expr
        known = as_type(self.name(name, line, "write"))
        value = self.deferred(assigned, self.overloads.as_function(known) or known)
        if known and known.name == self.language.string and name in self.locals:
            self.locals[name] = value if isinstance(value, Text) else Type(known.name)
        return known

    def _return(self, expr: Expr) -> Value:
        self.results.append(self.evaluate(expr[1]))
        return None

    def _test(self, expr: Expr) -> Value:
        self.written(expr[1], expr[2])
        self.evaluate(expr[3])
        return Type(self.language.boolean)

    def _narrowings(self, condition: Expr, outcome: bool) -> Iterator[tuple[str, Type | None]]:
        """What the outcome of a condition says about the types of local variables."""
        if condition is None:
            return
        if condition[0] == ir.OPERATOR and condition[1] == ir.NOT:
            yield from self._narrowings(condition[2], not outcome)
        elif condition[0] == ir.OPERATOR and condition[1] == (ir.AND if outcome else ir.EITHER):
            for operand in condition[2:]:
                yield from self._narrowings(operand, outcome)
        elif condition[0] == ir.TEST and condition[3] and condition[3][0] == ir.NAME and condition[3][1] in self.locals:
            name = condition[3][1]
            tested, known = self.types.resolve(self.frame, condition[1]), as_type(self.locals[name])
            if tested is None:
                return
            options = known.arguments if isinstance(known, Union) else (known,)
            wanted = [t.identity for t in (tested.arguments if isinstance(tested, Union) else (tested,)) if t]
            passing = [o for o in options if o and any(self.members.seen_as(o, identity) for identity in wanted)]
            if outcome:
                yield name, join_types(passing) or tested
            elif isinstance(known, Union):
                yield name, join_types(option for option in options if option not in passing)

    def _branches(self, expr: Expr) -> Value:
        values: list[Value] = []
        outcomes: list[dict[str, Value]] = []
        for condition, body in expr[1:]:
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
        if expr[-1][0] is None and outcomes:  # there is an `else`, so one of the bodies has run
            self.locals = outcomes.pop()
        for outcome in outcomes:
            for name, value in outcome.items():
                if self.locals.setdefault(name, value) is not value:
                    self.locals[name] = join([self.locals[name], value])
        return self.language.either(values)

    def _effects(self, expr: Expr) -> Value:
        for inner in expr[1:]:
            if inner is not None:
                _OPERATIONS[inner[0]](self, inner)
        return None

    def _sequence(self, expr: Expr) -> Value:
        value = None
        for inner in expr[1:]:
            value = None if inner is None else _OPERATIONS[inner[0]](self, inner)
        return value

    def _block(self, expr: Expr) -> Value:
        outer, self.locals = self.locals, dict(self.locals)
        value = self._sequence(expr)
        self.locals = outer
        return value


def loosened_on_type(receiver: Type | Super | None) -> Type | Super | None:
    """A method that is taken from a type, as in `Base::run`, is called on any object of that type."""
    return receiver.argument(0) if isinstance(receiver, Static) else receiver


def _leaves(body: Expr) -> bool:
    """Whether a body ends by returning or throwing."""
    while body is not None and body[0] in (ir.SEQUENCE, ir.EFFECTS, ir.BLOCK):
        body = body[-1]
    return body is not None and body[0] == ir.RETURN


_OPERATIONS: dict[int, Callable[[Evaluator, Expr], Value]] = {
    ir.NAME: Evaluator._name,
    ir.CALL_NAME: Evaluator._call_name,
    ir.CHAIN: Evaluator._chain,
    ir.SELF: Evaluator._self,
    ir.SUPER: Evaluator._super,
    ir.STATIC: Evaluator._static,
    ir.NEW: Evaluator._new,
    ir.TYPED: Evaluator._typed,
    ir.RECORD: Evaluator._record,
    ir.TEXT: Evaluator._text,
    ir.OPERATOR: Evaluator._operator,
    ir.LAMBDA: Evaluator._lambda,
    ir.LET: Evaluator._let,
    ir.ASSIGN: Evaluator._assign,
    ir.RETEXT: Evaluator._retext,
    ir.INITIALIZE: Evaluator._initialize,
    ir.RETURN: Evaluator._return,
    ir.TEST: Evaluator._test,
    ir.BRANCHES: Evaluator._branches,
    ir.EFFECTS: Evaluator._effects,
    ir.SEQUENCE: Evaluator._sequence,
    ir.BLOCK: Evaluator._block,
    ir.DECLARE: lambda evaluator, expr: evaluator.declare(expr),
    ir.IMPORT: lambda evaluator, expr: evaluator.import_(expr),
    ir.IMPLIED: Evaluator._implied,
    ir.SPECIAL: Evaluator._special,
    ir.LITERAL: Evaluator._literal,
    ir.OPERAND: Evaluator._operand,
    ir.STORE: Evaluator._store,
    ir.BASE_CONSTRUCTORS: Evaluator._base_constructors,
}
