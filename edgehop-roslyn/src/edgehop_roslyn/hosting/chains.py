"""Traces names, member accesses, calls and creations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from edgehop import terms
from edgehop_roslyn.binding import names
from edgehop_roslyn.binding.findings import Invocation
from edgehop_roslyn.hosting import library
from edgehop_roslyn.hosting.arguments import Argument, give, in_order, labelled
from edgehop_roslyn.hosting.tracer import Tracer
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Namespace, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code

Meaning: TypeAlias = terms.Term | Type | Namespace


class ChainTracer(Tracer):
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
        if self._member and self._member.node:
            call.identity = f"{self._member.node}#{len(self.trace.code.calls)}"
        self._of_type(call, result)
        self.trace.code.calls.append(call)


def _unknown(name: str) -> Type:
    return metadata.unknown_definition(name).instance
