"""Follows one member's code from top to bottom, turning its expressions into terms.

No condition is evaluated, so any branch may be taken. The body of a loop runs once.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop import terms
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.file import bind_loose
from edgehop_roslyn.binding.findings import Invocation
from edgehop_roslyn.hosting import attributes
from edgehop_roslyn.hosting.chains import ChainTracer
from edgehop_roslyn.hosting.protocol import Viewer
from edgehop_roslyn.hosting.tracer import Placing, Trace
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Member, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, Designation


class _EveryName:
    def __contains__(self, name: object) -> bool:
        return True


def trace(viewer: Viewer, binder: Binder, member: Member | None, code: tuple[Code, ...], placing: Placing) -> Trace:
    """Bind and trace code that stands in a member, or else directly in the binder's type."""
    watched, found, binder.watched = binder.watched, binder.found, _EveryName()
    try:
        invocations = [each.subject for each in bind_loose(binder, member, code) if type(each.subject) is Invocation]
        tracer = _Tracer(viewer, binder, member, invocations, placing)
        tracer.walk(code)
    finally:
        binder.watched, binder.found = watched, found
    return tracer.trace


def code_of(body: records.MemberBody) -> tuple[Code, ...]:
    """With the initialiser as a result."""
    return (*body.code, ir.Return(body.initializer)) if body.initializer else body.code


def expression(viewer: Viewer, binder: Binder, code: Code) -> terms.Term:
    """One that stands in a declaration."""
    return trace(viewer, binder, None, (ir.Return(code),), Placing()).code.results[0]


class _Tracer(ChainTracer):
    def _value(self, code: ir.Form, target: Type = UNKNOWN) -> terms.Term:
        match code:
            case ir.String(str(text)) | ir.Literal("char" | "bool" | "double" | "float", text):
                return terms.Constant(text)
            case ir.Integer(number):
                return self._of_type(terms.Constant(str(number)), known.INT)
            case ir.Null() | ir.Default():
                return terms.NULL
            case ir.NameOf(named) if name := ir.last_name(named):
                return terms.Constant(name)
            case ir.TypeOperator("typeof", written) if shown := self._viewer.type(self._resolve(written)):
                return terms.Named(shown)
            case ir.Interpolated(parts):
                return terms.Join([terms.Constant(p) if isinstance(p, str) else self._value(p) for p in parts])
            case ir.Binary(first, rest):
                operands = [self._value(first), *(self._value(operation.operand) for operation in rest)]
                is_sum = all(operation.sign == "+" for operation in rest) and not self._is_number(operands[0])
                return terms.Join(operands) if is_sum else self._opaque(self._type_of(operands[0]))
            case ir.Name():
                return self._chain(code, ())
            case ir.Chain(head, steps):
                return self._chain(head, steps)
            case ir.Call():
                return self._call(code, None)
            case ir.New(written, at, arguments, initializer):
                return self._new(self._resolve(written) if written else target, at, arguments, initializer)
            case ir.NewAnonymous():
                return terms.Fields(
                    [(name, self._value(value)) for name, value in zip(code.names, code.values, strict=True)]
                )
            case ir.This():
                return terms.THIS
            case ir.Await(inner):
                awaited = self._value(inner)
                results = self._type_of(awaited).arguments
                return self._as(awaited, results[0]) if results else awaited
            case ir.Cast(written, inner):
                return self._as(self._value(inner), self._resolve(written))
            case ir.Coalesce(options):
                return terms.Either([self._value(each) for each in options if type(each) is not ir.Throw], first=True)
            case ir.Conditional(conditions, values):
                guards = [*([condition] for condition in conditions), []]
                return self._choice(guards, values)
            case ir.Switch(subject, arms):
                self._value(subject)
                return self._choice([(arm.pattern, arm.guard) for arm in arms], [arm.value for arm in arms])
            case ir.Collection(items) | ir.NewArray(elements=items):
                return terms.Listed([self._value(item) for item in items])
            case ir.Lambda(parameters, body, start, end):
                function = terms.Code(self._shown, lines=(self._placing.line(start), self._placing.line(end)))
                listed = [each for each in code.attributes if isinstance(each, ir.Attribute)]
                function.attributes = [
                    attributes.trace(self._viewer, self._binder.scope, self._value, each) for each in listed
                ]
                self._enter(function, parameters or (), body if code.has_block else ir.Return(body), target)
                return function
            case ir.Assign(assigned, sign, value):
                return self._assign(assigned, sign, value)
        self._statement(code)
        return terms.Opaque()

    def _statement(self, code: ir.Form) -> None:
        match code:
            case ir.Local(written, name, value):
                declared = self._resolve(written)
                self._variables[name] = self._of_type(self._value(value, declared), declared) if value else terms.NULL
                self._stored.discard(name)
            case ir.Return(value):
                result = self._member.type if self._member and self._function is self.trace.code else UNKNOWN
                self._function.results.append(self._value(value, result))
            case ir.Functions(headers):
                for header in headers:
                    function = self._variables[header.name] = terms.Code(self._shown)
                    function.parameters = self._lambda_formals(function, header.parameters, UNKNOWN)
                    self._given[function] = [[] for _ in header.parameters]
            case ir.Function(name, body, first, last) if isinstance(local := self._variables.get(name), terms.Code):
                local.lines = self._placing.line(first), self._placing.line(last)
                self._enter(local, (), body, UNKNOWN)
            case ir.Construct(keyword, at, arguments):
                owner = self._binder.owner
                created = owner.instance if keyword == "this" else next(iter(owner.bases()), UNKNOWN)
                self.trace.code.chained = self._new(created, at, arguments, None)
            case ir.ForEach(ir.Declare(written, str(name)), collection, body):
                self._variables[name] = self._element(self._value(collection), self._resolve(written))
                self.walk((body,))
            case ir.ForEach():
                self.walk((code.target, code.collection, code.body))
            case ir.Tag((ir.Integer(number), *_) as arguments) if self._binder.tags:
                self._tag(self._binder.tags[number], [self._value(each) for each in arguments])
            case ir.Branches(arms):
                self._branch(arms)
            case ir.Cases(subject, sections):
                self._value(subject)
                cases = [(each.pattern, each.guard, *each.statements) for each in sections if each.statements]
                self._branch(cases if any(each.pattern is None for each in sections) else [*cases, ()])
            case ir.Declare(written, designation) | ir.ObjectPattern(written, designation):
                self._declare(designation, self._resolve(written))
            case _:
                self.walk(ir.parts(code))

    def _tag(self, record: records.TagRecord, arguments: list[terms.Term]) -> None:
        """An element is a call, whose arguments are its tag and its attributes' names. Their values are named ones."""
        if record.names is None:
            return
        call = self._site(ir.ELEMENT, record.at, terms.THIS, self._binder.owner.instance)
        call.arguments = [terms.Constant(record.name), terms.Constant(" ".join(record.names))]
        arguments[0] = terms.Opaque()
        for name, pieces in record.values.items():
            parts = [terms.Constant(piece) if isinstance(piece, str) else arguments[piece] for piece in pieces]
            call.named[name] = parts[0] if len(parts) == 1 else terms.Join(parts)
        self.trace.code.calls.append(call)

    def _resolve(self, written: ir.TypeSyntax) -> Type:
        return self._binder.scope.resolve(written)

    def _is_number(self, term: terms.Term) -> bool:
        declared = self._type_of(term)
        return known.is_value_type(declared) and declared is not known.CHAR

    def _element(self, collection: terms.Term, declared: Type) -> terms.Term:
        arguments = self._type_of(collection).arguments
        if declared is UNKNOWN and len(arguments) == 1:
            declared = arguments[0]
        return self._of_type(terms.Element(collection, self._viewer.type(declared)), declared)

    def _choice(self, guards: Sequence[Sequence[ir.Form | None]], results: Sequence[Code]) -> terms.Term:
        options = []
        for conditions, result in zip(guards, results, strict=True):
            self.walk(conditions)
            if type(result) is not ir.Throw:
                options.append(self._value(result))
        return terms.Either(options)

    def _lambda_formals(
        self, function: terms.Code, parameters: Sequence[ir.Parameter], target: Type
    ) -> list[terms.Formal]:
        signature = delegate_signature(target) if target is not UNKNOWN else None
        expected = signature.parameter_types if signature else ()
        formals = []
        for position, parameter in enumerate(parameters):
            declared = self._resolve(parameter.type)
            if declared is UNKNOWN and position < len(expected):
                declared = expected[position]
            formals.append(terms.Formal(function, position, parameter.name, self._viewer.type(declared)))
            self._of_type(formals[-1], declared)
        return formals

    def _enter(self, function: terms.Code, parameters: Sequence[ir.Parameter], body: Code, target: Type) -> None:
        function.parameters = function.parameters or self._lambda_formals(function, parameters, target)
        outer, first = self._function, len(self.trace.code.calls)
        hidden = {formal.name: self._variables.get(formal.name) for formal in function.parameters}
        self._function = function
        self._variables |= {formal.name: formal for formal in function.parameters}
        for formal, given in zip(function.parameters, self._given.get(function, ()), strict=False):
            self._variables[formal.name] = self._of_type(_any_given(formal, given), self._type_of(formal))
        self._value(body)
        self._function, function.calls = outer, self.trace.code.calls[first:]
        for name, term in hidden.items():
            del self._variables[name]
            if term:
                self._variables[name] = term

    def _declare(self, designation: Designation, declared: Type) -> None:
        if isinstance(designation, str):
            self._variables[designation] = self._opaque(declared)
        else:
            for inner in designation.parts if designation else ():
                self._declare(inner, UNKNOWN)

    def _branch(self, arms: Sequence[Sequence[ir.Form | None]]) -> None:
        before = self._variables
        outcomes: dict[str, dict[terms.Term, None]] = {}
        for arm in arms:
            self._variables = dict(before)
            self.walk(arm)
            for name, term in self._variables.items():
                outcomes.setdefault(name, {})[term] = None
        self._variables = {}
        for name, (first, *others) in outcomes.items():
            merged = terms.Either([first, *others]) if others else first
            self._variables[name] = self._of_type(merged, self._type_of(first))

    def _assign(self, assigned: Code, sign: str, code: Code) -> terms.Term:
        match assigned:
            case ir.Name(name, at):
                old = self._chain(assigned, ())
                is_field = name not in self._variables or name in self._stored
                value = self._variables[name] = self._combined(old, sign, code)
                if is_field:
                    self._stored.add(name)
                    self.trace.stores.append((name, value))
                    self._set(name, at, terms.THIS, value)
                return value
            case ir.Chain(head, (*steps, ir.MemberAccess(name, at) as last)):
                meaning = self._meaning(head, (*steps, last), len(steps))
                holder = self._term(meaning)
                value = self._combined(self._term(self._read(meaning, last)), sign, code)
                if isinstance(holder, terms.Invoke):
                    holder.assigned[name] = value
                elif holder is terms.THIS:
                    self.trace.stores.append((name, value))
                self._set(name, at, holder, value)
                return value
        self.walk((assigned,))
        return self._value(code)

    def _set(self, name: str, at: int, holder: terms.Term, value: terms.Term) -> None:
        setter = self._site(name + "=", at, holder, self._type_of(holder))
        setter.arguments = [value]
        self.trace.code.calls.append(setter)

    def _combined(self, old: terms.Term, sign: str, code: Code) -> terms.Term:
        declared = self._type_of(old)
        value = self._value(code, declared)
        if sign == "+=" and not self._is_number(old):
            value = terms.Join([old, value])
        elif sign == "??=":
            value = terms.Either([old, value], first=True)
        elif sign != "=":
            return self._opaque(declared)
        return self._of_type(value, declared)


def _any_given(formal: terms.Formal, given: list[terms.Term]) -> terms.Term:
    """A local function's parameter is whatever its calls give it, and these may come later."""
    return terms.Deferred(lambda: terms.Either(given) if given else formal)
