"""The half of a translator that makes terms of names, members and calls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from edgehop import BoundDeclaration, BoundType, External, terms
from edgehop_polyglot.engine import ir, values
from edgehop_polyglot.engine.ir import Arguments, Expr, Symbol
from edgehop_polyglot.engine.language import Engine
from edgehop_polyglot.engine.values import Functions, Module, Static, Value
from edgehop_polyglot.hosting import texts
from edgehop_polyglot.hosting.tracing import Meaning, Tracer

BLOCK = "block"  # names the argument that is a block or a trailing lambda
DECORATED = "decorated"  # and the function or class that a decorator is applied to
_ITERATIONS = (ir.EACH, ir.ASYNC_EACH)


class Views(Protocol):
    program: Engine

    def declaration(self, symbol: Symbol) -> BoundDeclaration: ...
    def type(self, value: Value) -> BoundType | None: ...


class CallTranslator:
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
        raise NotImplementedError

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

    def _type_of(self, part: Expr | ir.Step) -> BoundType | None:
        return self._views.type(self._tracer.meaning(part).value)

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
