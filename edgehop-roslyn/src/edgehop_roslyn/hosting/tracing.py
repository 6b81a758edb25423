"""Follows one member's code from top to bottom, turning its expressions into terms.

No condition is evaluated, so any branch may be taken. The body of a loop runs once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from edgehop import terms
from edgehop_roslyn.binding import names
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.file import bind_loose
from edgehop_roslyn.binding.findings import Invocation
from edgehop_roslyn.hosting import library
from edgehop_roslyn.hosting.arguments import Argument, give, in_order
from edgehop_roslyn.hosting.protocol import Viewer
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.lookup import delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Member, Namespace, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, Designation

Meaning: TypeAlias = terms.Term | Type | Namespace


class Trace(NamedTuple):
    code: terms.Code
    stores: list[tuple[str, terms.Term]]  # to the fields and properties of the member's own type


class Placing(NamedTuple):
    """Tells of an offset."""

    line: Callable[[int], int] = lambda at: 0
    condition: Callable[[int], str | None] = lambda at: None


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


def assigns(code: Sequence[Code], name: str) -> bool:
    """Whether some code may assign to a field of its own type."""
    pending: list[ir.Form] = list(code)
    while pending:
        part = pending.pop()
        match part:
            case ir.Assign(ir.Name(found) | ir.Chain(ir.This(), (ir.MemberAccess(found),))) if found == name:
                return True
        pending += ir.parts(part)
    return False


def expression(viewer: Viewer, binder: Binder, code: Code) -> terms.Term:
    """One that stands in a declaration."""
    return trace(viewer, binder, None, (ir.Return(code),), Placing()).code.results[0]


def labelled(code: Code) -> tuple[str | None, Code]:
    return (code.name, code.value) if isinstance(code, ir.Argument) else (None, code)


class _Tracer:
    def __init__(
        self, viewer: Viewer, binder: Binder, member: Member | None, invocations: list[Invocation], placing: Placing
    ) -> None:
        self._viewer, self._binder, self._member, self._placing = viewer, binder, member, placing
        self._calls = {id(found.step): found for found in invocations}
        self._creations = {(found.at, id(found.step)): found for found in invocations if found.is_new}
        self._shown = viewer.member(member) if member else None
        self.trace = Trace(terms.Code(self._shown), [])
        self._function = self.trace.code
        self._types: dict[terms.Term, Type] = {}
        self._variables = self._formals(member) if member else {}
        self._stored: set[str] = set()  # the fields that stand among the variables since they were assigned
        self._given: dict[terms.Code, list[list[terms.Term]]] = {}  # to each parameter of each local function

    def _formals(self, member: Member) -> dict[str, terms.Term]:
        formals: dict[str, terms.Term] = {}
        first = -1 if member.flags & records.EXTENSION else 0
        for position, parameter in enumerate(member.parameters, first):
            declared = self._viewer.type(parameter.type)
            formal = terms.Formal(
                self._viewer.member(member), position if position >= 0 else None, parameter.name, declared
            )
            formals[parameter.name] = self._of_type(formal, parameter.type)
        return formals

    def _of_type(self, term: terms.Term, declared: Type) -> terms.Term:
        if declared is not UNKNOWN and term is not terms.NULL:
            self._types.setdefault(term, declared)
        return term

    def _type_of(self, term: terms.Term) -> Type:
        return self._binder.owner.instance if term is terms.THIS else self._types.get(term, UNKNOWN)

    def _opaque(self, declared: Type) -> terms.Term:
        return self._of_type(terms.Opaque(self._viewer.type(declared)), declared)

    def _as(self, term: terms.Term, declared: Type) -> terms.Term:
        """The same value under another static type."""
        shown = self._viewer.type(declared)
        return self._of_type(terms.Typed(term, shown), declared) if shown and term is not terms.NULL else term

    def walk(self, parts: Sequence[ir.Form | None]) -> None:
        for part in filter(None, parts):
            self._value(part)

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
            case ir.Name(name):
                old = self._chain(assigned, ())
                is_field = name not in self._variables or name in self._stored
                value = self._variables[name] = self._combined(old, sign, code)
                if is_field:
                    self._stored.add(name)
                    self.trace.stores.append((name, value))
                return value
            case ir.Chain(head, (*steps, ir.MemberAccess(name, at) as last)):
                meaning = self._meaning(head, (*steps, last), len(steps))
                holder = self._term(meaning)
                value = self._combined(self._term(self._read(meaning, last)), sign, code)
                if isinstance(holder, terms.Invoke):
                    holder.assigned[name] = value
                elif holder is terms.THIS:
                    self.trace.stores.append((name, value))
                setter = self._site(name + "=", at, holder, self._type_of(holder))
                setter.arguments = [value]
                self.trace.code.calls.append(setter)
                return value
        self.walk((assigned,))
        return self._value(code)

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

    def _chain(self, head: Code, steps: Sequence[ir.Step]) -> terms.Term:
        term = self._term(self._meaning(head, steps, len(steps)))
        match head:
            case ir.Name(name) if isinstance(term, terms.Invoke) and library.is_builder(term):
                if term.name.startswith(("Append", "Replace")):
                    self._variables[name] = term
        return term

    def _meaning(self, head: Code, steps: Sequence[ir.Step], count: int) -> Meaning:
        """Of the head and the first steps of a chain."""
        current = self._head(head, bool(steps))
        for step in steps[:count]:
            match step:
                case ir.Call():
                    current = self._call(step, current)
                case ir.MemberAccess():
                    current = self._read(current, step)
                case ir.Index(_, (ir.Range(bounds),)):
                    self.walk(bounds)
                    current = library.cut(self._term(current))
                case ir.Index(at, arguments):
                    current = self._invoke("[]", at, self._calls.get(id(step)), current, arguments)
                case ir.Invoke() | ir.Dereference():
                    self.walk(ir.parts(step))
                    current = terms.Opaque()
        return current

    def _term(self, meaning: Meaning) -> terms.Term:
        """A dotted name that means nothing to us is taken for a member of a package's type."""
        if isinstance(meaning, Namespace):
            qualifier, _, name = meaning.name.rpartition(".")
            return terms.Read(name, self._term(_unknown(qualifier)) if qualifier else None)
        if isinstance(meaning, Type):
            shown = self._viewer.type(meaning)
            return self._of_type(terms.Named(shown), meaning) if shown else terms.Opaque()
        return meaning

    def _head(self, head: Code, has_steps: bool) -> Meaning:
        match head:
            case ir.TypeExpression(written):
                return self._binder.scope.resolve_namespace_or_type(written)
            case ir.Base():
                return self._as(terms.THIS, next(iter(self._binder.owner.bases()), UNKNOWN))
            case ir.Name(name, at, type_arguments):
                if name in self._variables:
                    return self._variables[name]
                if found := names.members_in_scope(self._binder, name, False):
                    return self._reading(name, found, None if found[0].member.is_static else terms.THIS)
                if name in self._binder.captured:
                    return self._captured(name)
                return self._binder.scope.simple_name(name, at, type_arguments) if has_steps else terms.Read(name)
        return self._value(head)

    def _captured(self, name: str) -> terms.Term:
        for constructor in self._binder.owner.members(records.CONSTRUCTOR):
            if constructor.flags & records.PRIMARY and (formal := self._formals(constructor).get(name)):
                return formal
        return self._opaque(self._binder.captured[name].value.type or UNKNOWN)

    def _read(self, holder: Meaning, step: ir.MemberAccess) -> Meaning:
        name, at, type_arguments = step.name, step.at, step.type_arguments
        if isinstance(holder, terms.Invoke) and name in holder.assigned:
            return holder.assigned[name]
        found: list[Candidate] = []
        if not isinstance(holder, Namespace):
            declared = holder if isinstance(holder, Type) else self._type_of(holder)
            found = self._binder.lookup.members(declared, name) if declared.kind != "unknown" else []
        if isinstance(holder, Type | Namespace) and not found:
            return self._binder.scope.qualified_name(holder, name, at, type_arguments)
        return self._reading(name, found, self._term(holder))

    def _reading(self, name: str, found: list[Candidate], holder: terms.Term | None) -> terms.Term:
        read, declared = terms.Read(name, holder), UNKNOWN
        if len(found) == 1:
            declared = found[0].type
            read.member, read.type = self._viewer.member(found[0].member), self._viewer.type(declared)
        term = library.value_of(read, self._viewer.type(self._type_of(holder)) if holder else None)
        return (
            self._as(term, declared)
            if term is holder and declared is not known.STRING
            else self._of_type(term, declared)
        )

    def _call(self, step: ir.Call, receiver: Meaning | None) -> terms.Invoke:
        name, at, codes = step.name, step.at, step.arguments
        call = self._invoke(name, at, self._calls.get(id(step)), receiver, codes)
        if receiver is None and (function := self._variables.get(name)):
            call.function, call.receiver, call.callee = function, None, None
            expecting = self._given.get(function, []) if isinstance(function, terms.Code) else []
            for given, argument in zip(expecting, call.arguments, strict=False):
                given.append(argument)
        if name == "Add" and isinstance(receiver, terms.Invoke) and isinstance(receiver.result, terms.Listed):
            receiver.result.items = [*receiver.result.items, *call.arguments]
        return call

    def _new(self, created: Type, at: int, codes: tuple[Code, ...], initializer: ir.Initializer | None) -> terms.Invoke:
        bound = self._creations.get((at, id(codes)))
        created = bound.result if bound else created
        call = self._site(created.definition.name, at, None, UNKNOWN)
        call.is_new = True
        self._complete(call, bound, self._arguments(call, bound, codes, 0), created)
        if call.callee is None and not codes and call.type:  # its implied constructor calls its base's
            call.callee = next((each for each in call.type.declaration.constructors() if each.key), None)
        listed: list[terms.Term] = []
        fields: list[tuple[str | None, terms.Term]] = []
        for item in initializer.items if initializer else ():
            match item:
                case ir.Set(ir.MemberAccess(name), value):
                    call.assigned[name] = self._value(value)
                case ir.Set(ir.Index(_, (key,)), value) | ir.Initializer((key, value)):
                    written = self._value(key)
                    name = written.text if isinstance(written, terms.Constant) else f"[{len(fields)}]"
                    fields.append((name, self._value(value)))
                case _:
                    listed.append(self._value(item))
        if (fields or listed) and not created.definition.node:
            call.result = terms.Fields(fields) if fields else terms.Listed(listed)
        return call

    def _site(self, name: str, at: int, receiver: terms.Term | None, declared: Type) -> terms.Invoke:
        call = terms.Invoke(name, receiver, line=self._placing.line(at), condition=self._placing.condition(at))
        call.receiver_type = self._viewer.type(declared)
        call.inside = None if self._function is self.trace.code else self._function
        return call

    def _invoke(
        self, name: str, at: int, bound: Invocation | None, on: Meaning | None, codes: tuple[Code, ...]
    ) -> terms.Invoke:
        method = bound.method if bound else None
        receiver: terms.Term | None
        if on is None:
            receiver = None if method and method.is_static else terms.THIS
            declared = self._binder.owner.instance
        else:
            receiver = self._term(on)
            declared = (bound and bound.receiver) or self._type_of(receiver)
        call = self._site(name, at, receiver, declared)
        is_extension = bool(method and method.flags & records.EXTENSION)
        takes_receiver = is_extension and not (on is None or isinstance(on, Type))
        arguments = self._arguments(call, bound, codes, int(takes_receiver))
        if takes_receiver and receiver:
            arguments.insert(0, Argument(receiver, None, declared))
        self._complete(call, bound, arguments, bound.result if bound else UNKNOWN)
        return call

    def _arguments(
        self, call: terms.Invoke, bound: Invocation | None, codes: tuple[Code, ...], skipped: int
    ) -> list[Argument]:
        targets = bound.match.targets[skipped:] if bound and bound.match else []
        arguments = []
        for position, code in enumerate(codes):
            label, value = labelled(code)
            term = self._value(value, targets[position] if position < len(targets) else UNKNOWN)
            declared = bound.operands[position].type if bound and position < len(bound.operands) else None
            if isinstance(term, terms.Code):
                term.passed_to, declared = call, None
            arguments.append(Argument(term, label, declared))
        return arguments

    def _complete(self, call: terms.Invoke, bound: Invocation | None, arguments: list[Argument], result: Type) -> None:
        viewer, method = self._viewer, bound.method if bound else None
        if method:
            call.callee, arguments = viewer.member(method), in_order(viewer, method, arguments)
        if method and method.flags & records.EXTENSION:
            first, *arguments = arguments
            call.receiver = call.named[first.label or ""] = first.term
            is_known = first.type and first.type.kind != "unknown"
            call.receiver_type = viewer.type(first.type if is_known else method.parameters[0].type)
        give(viewer, call, arguments)
        call.type = viewer.type(result)
        type_arguments = bound.type_arguments if bound else ()
        if bound and bound.match and method and not type_arguments:
            type_arguments = tuple(bound.match.mapping.get(each, UNKNOWN) for each in method.type_parameters)
        shown = [viewer.type(each) for each in type_arguments]
        call.type_arguments = [each for each in shown if each] if all(shown) else ()
        call.result = library.result_of(call, bool(method and method.has_params))
        self._of_type(call, result)
        self.trace.code.calls.append(call)


def _any_given(formal: terms.Formal, given: list[terms.Term]) -> terms.Term:
    """A local function's parameter is whatever its calls give it, and these may come later."""
    return terms.Deferred(lambda: terms.Either(given) if given else formal)


def _unknown(name: str) -> Type:
    return metadata.unknown_definition(name).instance
