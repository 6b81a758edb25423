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

from collections.abc import Callable, Sequence
from functools import partial

from edgehop import BoundType, External, terms
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Expr, Symbol
from edgehop_polyglot.engine.language import AS_VALUE
from edgehop_polyglot.engine.values import Type
from edgehop_polyglot.hosting import texts
from edgehop_polyglot.hosting.calls import CallTranslator
from edgehop_polyglot.hosting.constants import of_literal


class Translator(CallTranslator):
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

    @property
    def _innermost(self) -> terms.Code:
        return self._lambdas[-1] if self._lambdas else self.code

    def _opaque(self, expr: Expr) -> terms.Term:
        return terms.Opaque(self._type_of(expr))

    def _nothing(self, expr: Expr) -> terms.Term:
        return terms.NULL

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
