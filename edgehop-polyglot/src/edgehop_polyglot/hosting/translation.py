"""Turns a declaration's lowered code into core's terms, which say where each value comes from.

    def load(id):
        url = BASE
        if id:
            url += "/" + id
        return requests.get(url)

The translator walks the code in order, and keeps a term for each variable. After the `if`, `url` is
`Either([Read(BASE), Join([Read(BASE), "/", Formal(id)])])`. Names are not bound here: a `Tracer` has done that.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from edgehop import BoundDeclaration, BoundType, External, terms
from edgehop_polyglot.engine import ir, values
from edgehop_polyglot.engine.ir import Arguments, Expr, Symbol
from edgehop_polyglot.engine.language import AS_VALUE, Engine
from edgehop_polyglot.engine.values import Functions, Module, Static, Type, Value
from edgehop_polyglot.hosting import texts
from edgehop_polyglot.hosting.constants import of_literal
from edgehop_polyglot.hosting.tracing import Meaning, Tracer

BLOCK = "block"  # names the argument that is a block or a trailing lambda
DECORATED = "decorated"  # and the function or class that a decorator is applied to
_ITERATIONS = (ir.EACH, ir.ASYNC_EACH)


class Views(Protocol):
    program: Engine

    def declaration(self, symbol: Symbol) -> BoundDeclaration: ...
    def type(self, value: Value) -> BoundType | None: ...


class Translator:
    def __init__(self, views: Views, declaration: ir.Declare, code: Sequence[Expr]) -> None:
        """`code` is all that it will be asked to translate."""
        self._views, self._program = views, views.program
        self._symbol = declaration.symbol
        self._owner = views.declaration(declaration.symbol)
        self._tracer = Tracer(views.program, declaration, code)
        self._variables: dict[str, terms.Term] = {}
        self._declared: set[str] = set()  # the variables of the innermost block
        self._lambdas: list[terms.Code] = []  # those around the expression at hand
        self._calls_by_name: Counter[str] = Counter()
        self.code = terms.Code(self._owner)
        self.stores: dict[str, list[terms.Term]] = {}  # what is written to each field, by its key

    def term(self, expr: Expr) -> terms.Term:
        return terms.Opaque() if expr is None else HANDLERS[type(expr)](self, expr)

    def result(self, body: Expr) -> None:
        """The last expression of a body is a result, where the language lets it have a value."""
        if body is not None:
            self._innermost.results.append(self.term(body))

    def attribute(self, annotation: ir.Annotation) -> terms.Invoke:
        if annotation.decorator:
            is_type = self._symbol.kind == ir.TYPE
            own = terms.Named(self._owner.as_type()) if is_type else terms.Read(self._owner.name, None, self._owner)
            return self._decorator(annotation.decorator, own, annotation.line)
        type = self._views.type(self._tracer.written(annotation.type, 0))
        type = type or BoundType(External(annotation.name, "unknown"))
        call = terms.Invoke(annotation.name, line=annotation.line, type=type, is_new=True)
        self._give_arguments(call, annotation.arguments, None)
        call.assigned = call.named
        return call

    def _decorator(self, expr: Expr, decorated: terms.Term, line: int) -> terms.Invoke:
        call = self.term(expr)
        if not isinstance(call, terms.Invoke):  # it has no arguments but what it decorates
            meaning = self._tracer.meaning(expr)
            if isinstance(meaning.value, values.External):
                call = self._foreign_call(meaning.value.name, line)
            elif isinstance(call, terms.Read):
                call = terms.Invoke(call.name, call.receiver, callee=call.member, line=line)
            else:
                call = terms.Invoke(call.type.name if isinstance(call, terms.Named) else "", line=line)
            self._add(call)
        call.named[DECORATED] = decorated
        return call

    @property
    def _innermost(self) -> terms.Code:
        return self._lambdas[-1] if self._lambdas else self.code

    def _type_of(self, part: Expr | ir.Step) -> BoundType | None:
        return self._views.type(self._tracer.meaning(part).value)

    def _opaque(self, expr: Expr) -> terms.Term:
        return terms.Opaque(self._type_of(expr))

    def _nothing(self, expr: Expr) -> terms.Term:
        return terms.NULL

    # Names and members.

    def _name(self, expr: ir.Name) -> terms.Term:
        if expr.name in self._variables:
            return self._variables[expr.name]
        return self._read(expr.name, None, self._tracer.meaning(expr))

    def _read(self, name: str, receiver: terms.Term | None, meaning: Meaning) -> terms.Term:
        symbol, value = meaning.symbol, meaning.value
        if (symbol is None or symbol.kind != ir.FIELD) and isinstance(value, Functions):
            symbol = value.candidates[0].symbol if len(value.candidates) == 1 else None
        type = self._views.type(value)
        if type and isinstance(value, Static | Module | values.External) and (not symbol or symbol.kind != ir.FIELD):
            return terms.Named(type)
        member = self._views.declaration(symbol) if symbol and symbol.key else None
        if receiver is None and member and member.owner and "static" not in member.modifiers:
            receiver = terms.THIS
        return terms.Read(name, receiver, member, type)

    def _this(self, expr: ir.This | ir.Super) -> terms.Term:
        is_type = isinstance(self._tracer.meaning(expr).value, Static) and self._symbol.kind == ir.TYPE
        return terms.Named(self._owner.as_type()) if is_type else terms.THIS

    def _static(self, expr: ir.Static | ir.Implied) -> terms.Term:
        type = self._type_of(expr)
        return terms.Named(type) if type else terms.Opaque()

    def _special(self, expr: ir.Special) -> terms.Term:
        frame = self._tracer.frame
        if provider := self._program.language.provider(self._program, frame, expr):
            return terms.Invoke(expr.name, callee=self._views.declaration(provider), type=self._type_of(expr))
        return self._read(expr.name, None, self._tracer.meaning(expr))

    def _chain(self, expr: ir.Chain, steps: Sequence[ir.Step] | None = None) -> terms.Term:
        term = self.term(expr.head)
        before: Expr | ir.Step = expr.head
        for step in expr.steps if steps is None else steps:
            term = self._step(term, before, step)
            before = step
        return term

    def _step(self, term: terms.Term, before: Expr | ir.Step, step: ir.Step) -> terms.Term:
        meaning = self._tracer.meaning(step)
        match step:
            case ir.Member() | ir.Refer():
                return self._read(step.name, term, meaning)
            case ir.Invoke():
                call = terms.Invoke(step.name, term, line=step.line, receiver_type=self._type_of(before))
                self._call(call, step.arguments, meaning, step.type_arguments)
                if call.callee is None and call.result is None:
                    call.result = self._built_in_result(call, term)
                return call
            case ir.Apply():
                name = before.name if isinstance(before, ir.Special) else ""
                return self._call(terms.Invoke(name, line=step.line, function=term), step.arguments, meaning)
            case ir.Item():
                if isinstance(term, terms.Listed) and step.place < len(term.items):
                    return term.items[step.place]
                # `client, err := dial()`, `dial()?`: the first part is the one that the call is for.
                is_first = step.place == 0 and isinstance(term, terms.Invoke) and not self._program.language.is_dynamic
                return term if is_first else terms.Element(term, self._type_of(step))
            case ir.Protocol():
                operands = [self.term(operand) for operand in step.operands]
                if step.name == ir.INDEX and operands:
                    call = terms.Invoke("[]", term, operands, line=step.line, receiver_type=self._type_of(before))
                    call.type, call.result = self._type_of(step), self._built_in_result(call, term)
                    return self._add(call)
                return terms.Element(term, self._type_of(step)) if step.name in _ITERATIONS else term

    def _built_in_result(self, call: terms.Invoke, subject: terms.Term) -> terms.Term | None:
        if isinstance(subject, terms.Named):
            return texts.of_function(f"{subject.type.declaration.qualified_name}.{call.name}", call.arguments)
        if call.name == "[]" and call.arguments:
            key = call.arguments[0]
            return (
                terms.Read(key.text, subject)
                if isinstance(key, terms.Constant) and not key.type
                else terms.Element(subject, call.type)
            )
        language = self._program.language
        if call.receiver_type is None or call.receiver_type.name in (language.string, "String", "Symbol"):
            return texts.of_method(call, subject, language.formats_with_braces)
        return None

    # Calls.

    def _call_name(self, expr: ir.CallName) -> terms.Term:
        meaning = self._tracer.meaning(expr)
        call = terms.Invoke(expr.name, line=expr.line, function=self._variables.get(expr.name))
        if call.function is None and not meaning.foreign:
            call.receiver_type = self._views.type(meaning.implicit_receiver)
        self._call(call, expr.arguments, meaning, expr.type_arguments)
        if call.callee and call.callee.owner and not call.is_new and "static" not in call.callee.modifiers:
            call.receiver = terms.THIS
        elif call.callee is None and call.result is None:
            call.result = texts.of_function(expr.name, call.arguments)
        return call

    def _new(self, expr: ir.New | ir.Initialize) -> terms.Term:
        meaning = self._tracer.meaning(expr)
        call = self._call(terms.Invoke(expr.type.name if expr.type else "", line=expr.line), expr.arguments, meaning)
        if isinstance(expr, ir.Initialize) and meaning.symbol and meaning.symbol.kind == ir.FIELD:
            self.stores.setdefault(meaning.symbol.key, []).extend(call.arguments[:1])
        elif isinstance(expr, ir.Initialize):
            self.code.chained = self.code.chained or call
        return call

    def _foreign_call(self, dotted: str, line: int) -> terms.Invoke:
        owner, _, name = dotted.rpartition(".")
        package = BoundType(External(owner)) if owner else None
        return terms.Invoke(name, package and terms.Named(package), line=line, receiver_type=package)

    def _call(
        self, call: terms.Invoke, arguments: Arguments, meaning: Meaning, types: Sequence[ir.TypeName | None] = ()
    ) -> terms.Invoke:
        """Complete a call of which the spelling is known."""
        callee = meaning.symbol if meaning.symbol and meaning.symbol.kind == ir.FUNCTION else None
        call.type = self._views.type(meaning.value)
        made = self._views.type(meaning.made)
        if meaning.foreign and (call.receiver is None or isinstance(call.receiver, terms.Named)):
            foreign = self._foreign_call(meaning.foreign, call.line)
            call.name, call.receiver, call.function = foreign.name, foreign.receiver, None
            call.receiver_type = call.receiver_type or foreign.receiver_type
            if self._program.language.constructs_by_calling and call.name[:1].isupper():
                made = made or BoundType(External(meaning.foreign, "unknown"))
        if callee:
            call.callee = self._views.declaration(callee)
            call.name = call.name or call.callee.name
        if made:
            call.name, call.type, call.is_new, call.function = made.name, call.type or made, True, None
        elif call.name == ir.CONSTRUCTOR:  # of a base, or another of the type's own
            call.name = call.callee.name if call.callee else call.name
            self.code.chained = self.code.chained or call
        call.type_arguments = [bound for ref in types if (bound := self._views.type(self._tracer.written(ref, 0)))]
        self._give_arguments(call, arguments, callee)
        if made and not callee:
            call.assigned = dict(call.named)
        if meaning.foreign:
            call.result = texts.of_function(meaning.foreign, call.arguments)
        return self._add(call)

    def _give_arguments(self, call: terms.Invoke, arguments: Arguments, callee: Symbol | None) -> None:
        places = self._program.overloads.places(callee, len(arguments.values), arguments.labels) if callee else None
        placed: dict[int, tuple[terms.Term, BoundType | None]] = {}
        for position, (label, expr) in enumerate(arguments.labelled()):
            term = self.term(expr)
            if isinstance(term, terms.Code):
                term.passed_to = call
            if label and label != ir.SPREAD:
                call.named[BLOCK if label == ir.TRAILING else label] = term
            if places and places[position] not in placed:
                placed[places[position]] = term, self._type_of(expr)
            elif label in ("", ir.SPREAD, ir.TRAILING) or self._program.language.labels_select:
                placed[max(placed, default=-1) + 1] = term, self._type_of(expr)
        ordered = [placed.get(place, (terms.NULL, None)) for place in range(max(placed, default=-1) + 1)]
        call.arguments, call.argument_types = [term for term, _ in ordered], [type for _, type in ordered]

    def _add(self, call: terms.Invoke) -> terms.Invoke:
        self._calls_by_name[call.name] += 1
        call.identity = f"{self._symbol.key} {call.name} {self._calls_by_name[call.name]}"
        call.inside = self._lambdas[-1] if self._lambdas else None
        for code in (self.code, *self._lambdas):
            code.calls.append(call)
        return call

    # Values.

    def _typed(self, expr: ir.Typed) -> terms.Term:
        if expr.operand is None and expr.type and expr.type.name == f"{ir.BUILT_IN}Class":
            named = self._views.type(self._tracer.written(expr.type.arguments[0], 0))
            return terms.Named(named) if named else terms.Opaque()
        return self.term(expr.operand) if expr.operand else self._opaque(expr)

    def _record(self, expr: ir.Record) -> terms.Term:
        given = [(field.name, self.term(field.value)) for field in expr.fields]
        named = {name: term for name, term in given if name}
        positional = [term for name, term in given if not name]
        type = self._type_of(expr)
        if type is None or not expr.line:
            return terms.Fields(list(named.items())) if named else terms.Listed(positional)
        call = terms.Invoke(type.name, None, positional, named, line=expr.line, type=type, is_new=True, assigned=named)
        return self._add(call)

    def _text(self, expr: ir.Text) -> terms.Term:
        return terms.Constant(expr.text)

    def _literal(self, expr: ir.Literal) -> terms.Term:
        if expr.type_name == ir.NULL:
            return terms.NULL
        if expr.type_name == "Symbol":
            return terms.Constant(expr.spelling)
        constant = of_literal(expr.spelling)
        return terms.Constant(
            str(constant).lower() if isinstance(constant, bool) else str(constant), self._type_of(expr)
        )

    def _operator(self, expr: ir.Operator) -> terms.Term:
        operands = [self.term(operand) for operand in expr.operands]
        match expr.kind:
            case ir.ARRAY | ir.TUPLE:
                return terms.Listed(operands)
            case ir.MAP:
                keys = [key.text if isinstance(key, terms.Constant) else None for key in operands[::2]]
                return terms.Fields(list(zip(keys, operands[1::2], strict=True)))
            case ir.EITHER:
                return terms.Either(operands)
            case ir.FORMAT:
                template, given = operands
                return terms.Format(template, texts.PRINTF, given.items if isinstance(given, terms.Listed) else [given])
            case ir.ADD if any(self._is_list(operand) for operand in expr.operands):
                return terms.Either(operands)  # has the items of all
            case ir.ADD | ir.CONCAT:
                value = self._tracer.meaning(expr).value
                is_number = any(isinstance(operand, terms.Constant) and operand.type for operand in operands)
                is_text = value.name == self._program.language.string if isinstance(value, Type) else not is_number
                return terms.Join(operands) if is_text else self._opaque(expr)
        return self._opaque(expr)

    def _is_list(self, expr: Expr) -> bool:
        value = self._tracer.meaning(expr).value
        return isinstance(value, Type) and value.name == ir.ARRAY

    def _operand(self, expr: ir.Operand) -> terms.Term:
        return self.term(expr.value)

    def _lambda(self, expr: ir.Lambda) -> terms.Term:
        code = terms.Code(self._owner, lines=(expr.first_line, expr.last_line))
        closure = self._tracer.meaning(expr).value

        def run() -> terms.Term:
            for position, parameter in enumerate(expr.parameters):
                type = self._views.type(closure.argument(position)) if isinstance(closure, Type) else None
                code.parameters.append(terms.Formal(code, position, parameter.name, type))
                self._declare(parameter.name, code.parameters[-1])
            self.result(expr.body)
            return code

        self._lambdas.append(code)
        self._perhaps([run], is_exhaustive=False)
        return self._lambdas.pop()

    def _decorated(self, expr: ir.Decorated) -> terms.Term:
        function = self.term(expr.function)
        for decorator in expr.decorators:
            self._decorator(decorator, function, expr.function.first_line)
        return function

    # Variables and statements.

    def _declare(self, name: str, term: terms.Term) -> None:
        self._variables[name] = term
        self._declared.add(name)

    def _let(self, expr: ir.Let) -> terms.Term:
        term = self.term(expr.value) if expr.value else None
        type = self._views.type(self._tracer.written(expr.type, 0))
        if expr.position is not None and not isinstance(expr.value, ir.Special):
            term = terms.Formal(self._owner, expr.position, expr.name, type, term)
        self._declare(expr.name, term or (terms.NULL if expr.line else terms.Opaque(type)))
        return terms.NULL

    def _assign(self, expr: ir.Assign) -> terms.Term:
        term = self._variables[expr.name] = self.term(expr.value)
        return term

    def _overwrite(self, expr: ir.Overwrite) -> terms.Term:
        term = self.term(expr.value)
        if expr.name in self._variables:
            self._variables[expr.name] = term
        elif field := self._tracer.meaning(expr).symbol or self._field_named(expr.name):
            self.stores.setdefault(field.key, []).append(term)
        return term

    def _field_named(self, name: str) -> Symbol | None:
        found = self._program.scopes.lookup(self._tracer.frame, name, AS_VALUE)
        return found[0].symbol if isinstance(found, list) else None

    def _store(self, expr: ir.Store) -> terms.Term:
        target = expr.target
        last = target.steps[-1] if isinstance(target, ir.Chain) and target.steps else None
        if not (expr.value and isinstance(target, ir.Chain) and isinstance(last, ir.Member)):
            held = self.term(target)
            return self.term(expr.value) if expr.value else held
        holder, term = self._chain(target, target.steps[:-1]), self.term(expr.value)
        if field := self._tracer.meaning(last).symbol:
            self.stores.setdefault(field.key, []).append(term)
        if isinstance(holder, terms.Invoke):
            holder.assigned[last.name] = term
        before = target.steps[-2] if len(target.steps) > 1 else target.head
        self._add(terms.Invoke(f"{last.name}=", holder, [term], line=last.line, receiver_type=self._type_of(before)))
        return term

    def _return(self, expr: ir.Return) -> terms.Term:
        self.result(expr.value)
        return terms.NULL

    def _test(self, expr: ir.Test) -> terms.Term:
        self.term(expr.operand)
        return self._opaque(expr)

    def _branches(self, expr: ir.Branches) -> terms.Term:
        for arm in expr.arms:
            self.term(arm.condition)
        arms = [partial(self.term, arm.body) for arm in expr.arms]
        return self._perhaps(arms, is_exhaustive=expr.arms[-1].condition is None)

    def _effects(self, expr: ir.Effects) -> terms.Term:
        self._sequence(expr)
        return terms.NULL

    def _sequence(self, expr: ir.Sequence | ir.Block | ir.Effects) -> terms.Term:
        return [terms.NULL, *map(self.term, expr.items)][-1]

    def _block(self, expr: ir.Block) -> terms.Term:
        """Many languages' conditionals and loops are lowered to mere blocks."""
        return self._perhaps([partial(self._sequence, expr)], is_exhaustive=False)

    def _perhaps(self, arms: Sequence[Callable[[], terms.Term]], is_exhaustive: bool) -> terms.Term:
        """Run each arm from the same start. Afterwards, a variable has the value that any of them leaves in it."""
        before, declared = self._variables, self._declared
        outcomes = [] if is_exhaustive else [before]
        results = []
        for arm in arms:
            self._variables, self._declared = dict(before), set()
            results.append(arm())
            hidden = {name: before[name] for name in self._declared if name in before}
            outcomes.append({n: term for n, term in self._variables.items() if n not in self._declared} | hidden)
        self._variables, self._declared = {}, declared
        for name in dict.fromkeys(name for outcome in outcomes for name in outcome):
            options = list(dict.fromkeys(outcome[name] for outcome in outcomes if name in outcome))
            self._variables[name] = options[0] if len(options) == 1 else terms.Either(options)
        return results[0] if len(results) == 1 else terms.Either(results)


HANDLERS: dict[type, Callable[..., terms.Term]] = {
    ir.Name: Translator._name,
    ir.CallName: Translator._call_name,
    ir.Chain: Translator._chain,
    ir.This: Translator._this,
    ir.Super: Translator._this,
    ir.Implied: Translator._static,
    ir.Static: Translator._static,
    ir.New: Translator._new,
    ir.Initialize: Translator._new,
    ir.BaseConstructors: Translator._nothing,
    ir.Typed: Translator._typed,
    ir.Record: Translator._record,
    ir.Text: Translator._text,
    ir.Literal: Translator._literal,
    ir.Operator: Translator._operator,
    ir.Operand: Translator._operand,
    ir.Lambda: Translator._lambda,
    ir.Decorated: Translator._decorated,
    ir.Let: Translator._let,
    ir.Assign: Translator._assign,
    ir.Overwrite: Translator._overwrite,
    ir.Store: Translator._store,
    ir.Return: Translator._return,
    ir.Test: Translator._test,
    ir.Branches: Translator._branches,
    ir.Effects: Translator._effects,
    ir.Sequence: Translator._sequence,
    ir.Block: Translator._block,
    ir.Special: Translator._special,
    ir.Import: Translator._nothing,
    ir.Declare: Translator._opaque,
}
