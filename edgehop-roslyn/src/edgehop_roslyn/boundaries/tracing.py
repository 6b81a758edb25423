"""Follows one member's code from top to bottom, turning its expressions into `values`.

No condition is evaluated, so any branch may be taken. The body of a loop runs once.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from edgehop_roslyn.binding import names
from edgehop_roslyn.binding.binder import Binder, Invocation
from edgehop_roslyn.binding.file import bind_loose, captured_parameters
from edgehop_roslyn.binding.findings import How
from edgehop_roslyn.boundaries.excerpts import arms_of_switch
from edgehop_roslyn.boundaries.values import (
    Argument,
    Call,
    Either,
    Function,
    Items,
    Joined,
    Literal,
    Opaque,
    Read,
    Trace,
    Value,
    type_of,
)
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import Candidate
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.scope import Namespace
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, Designation


class _EveryName:
    def __contains__(self, name: object) -> bool:
        return True


def binder_for(owner: SourceDefinition, path: str, imports: int) -> Binder:
    binder = Binder(owner, owner.scope(path, imports))
    binder.captured = captured_parameters(owner)
    return binder


def trace(binder: Binder, member: Member | None, code: tuple[Code, ...]) -> Trace:
    """Bind and trace code that stands in a member, or else directly in the binder's type."""
    watched, binder.watched = binder.watched, _EveryName()
    try:
        invocations = [found.subject for found in bind_loose(binder, member, code) if found.how is How.INVOCATION]
    finally:
        binder.watched = watched
    binder.found = []
    tracer = _Tracer(binder, member, invocations)
    tracer.walk(code)
    return tracer.trace


class _Tracer:
    def __init__(self, binder: Binder, member: Member | None, invocations: list[Invocation]) -> None:
        self._binder = binder
        self._calls = {id(found.step): found for found in invocations}
        self._creations = {id(found.step[4]): found for found in invocations if found.step[4]}
        self.trace = Trace(member)
        self._function: Function = self.trace
        parameters = enumerate(member.parameters if member else ())
        self._variables: dict[str, Value] = {p.name: Argument(i, p.name, p.type) for i, p in parameters}

    def walk(self, parts: Sequence[Any]) -> None:
        """Trace whatever code lies within."""
        for part in parts:
            if type(part) is tuple and part:
                if type(part[0]) is int:
                    self._value(part)
                else:
                    self.walk(part)

    def _value(self, code: Code, target: Type = UNKNOWN) -> Value:
        match code:
            case (ir.STRING, str(text)) | (ir.LITERAL, "char", text):
                return Literal(text)
            case (ir.INTEGER, number, _):
                return Literal(str(number))
            case (ir.NULL,) | (ir.DEFAULT,):
                return Either([])
            case (ir.NAMEOF, (ir.NAME, name, _, _) | (ir.CHAIN, _, (*_, (ir.MEMBER, name, _, _)))):
                return Literal(name)
            case (ir.INTERPOLATED, parts):
                return Joined([Literal(part) if isinstance(part, str) else self._value(part) for part in parts])
            case (ir.BINARY, first, rest):
                operands = [self._value(first), *(self._value(operand) for _, _, operand in rest)]
                is_sum = all(sign == "+" for sign, _, _ in rest) and not _is_number(first, operands[0])
                return Joined(operands) if is_sum else Opaque(type_of(operands[0]))
            case (ir.NAME, _, _, _):
                return self._chain(code, ())
            case (ir.CHAIN, head, steps):
                return self._chain(head, steps)
            case (ir.CALL, name, _, _, _):
                call = self._call(code, Opaque(), is_static=True)
                function = self._variables.get(name)
                return Either(function.results) if isinstance(function, Function) else call
            case (ir.NEW, written, at, arguments, initializer):
                created = self._binder.scope.resolve(written) if written else target
                return self._new(created, at, arguments, initializer)
            case (ir.NEW_ANONYMOUS, members):
                return Call("", 0, Opaque(), properties={name: self._value(value) for name, value in members})
            case (ir.THIS,):
                return Opaque(self._binder.owner.instance)
            case (ir.AWAIT, inner, _) | (ir.CAST, _, inner, _):
                return self._value(inner)
            case (ir.COALESCE, options):
                return Either([self._value(option) for option in options if option[0] != ir.THROW])
            case (ir.CONDITIONAL, arms):
                return self._choice(arms)
            case (ir.SWITCH, subject, arms):
                self._value(subject)
                return self._choice(arms)
            case (ir.COLLECTION, items, _) | (ir.NEW_ARRAY, _, _, _, items, _, _):
                return Items([self._value(item) for item in items])
            case (ir.LAMBDA, parameters, _, body, flags, first, last):
                body = body if flags & ir.HAS_BLOCK else (ir.RETURN, body)
                return self._enter(Function(self.trace.member, first, last), parameters or (), body)
            case (ir.ASSIGN, assigned, sign, value, _):
                return self._assign(assigned, sign, value)
        self._statement(code)
        return Opaque()

    def _statement(self, code: Code) -> None:
        match code:
            case (ir.LOCAL, written, name, value, _, _):
                declared = self._binder.scope.resolve(written)
                self._variables[name] = self._value(value, declared) if value else Either([])
            case (ir.RETURN, value, *_):
                result = self.trace.member.type if self.trace.member and self._function is self.trace else UNKNOWN
                self._function.results.append(self._value(value, result))
            case (ir.FUNCTIONS, headers):
                for header in map(records.MemberHeader._make, headers):
                    self._variables[header.name] = Function(self.trace.member, parameters=header.parameters)
            case (ir.FUNCTION, name, body, first, last) if isinstance(function := self._variables.get(name), Function):
                function.first, function.last = first, last
                self._enter(function, function.parameters, body)
            case (ir.BRANCHES, arms):
                self._branch(arms)
            case (ir.CASES, subject, sections):
                self._value(subject)
                self._branch(arms_of_switch(sections))
            case (ir.DECLARE, written, designation):
                self._declare(designation, self._binder.scope.resolve(written))
            case (ir.OBJECT_PATTERN, written, _, _, designation, _):
                self._declare(designation, self._binder.scope.resolve(written))
            case _:
                self.walk(code[1:])

    def _choice(self, arms: Sequence[tuple[Any, ...]]) -> Value:
        options = []
        for *conditions, result in arms:
            self.walk(conditions)
            if result[0] != ir.THROW:
                options.append(self._value(result))
        return Either(options)

    def _enter(self, function: Function, parameters: Sequence[Any], body: Code) -> Function:
        outer, hidden = self._function, {name: self._variables.get(name) for name, *_ in parameters}
        self._function = function
        for name, written, *_ in parameters:
            self._declare(name, self._binder.scope.resolve(written))
        self._value(body)
        self._function = outer
        for name, value in hidden.items():
            del self._variables[name]
            if value:
                self._variables[name] = value
        return function

    def _declare(self, designation: Designation, declared: Type) -> None:
        if isinstance(designation, str):
            self._variables[designation] = Opaque(declared)
        else:
            for inner in designation or ():
                self._declare(inner, UNKNOWN)

    def _branch(self, arms: Sequence[Sequence[Any]]) -> None:
        before = self._variables
        outcomes: dict[str, dict[Value, None]] = {}
        for arm in arms:
            self._variables = dict(before)
            self.walk(arm)
            for name, value in self._variables.items():
                outcomes.setdefault(name, {})[value] = None
        self._variables = {
            name: Either([*held]) if len(held) > 1 else next(iter(held)) for name, held in outcomes.items()
        }

    def _assign(self, assigned: Code, sign: str, code: Code) -> Value:
        if assigned[0] == ir.CHAIN and assigned[2][-1][0] == ir.MEMBER:
            holder, name = self._chain(assigned[1], assigned[2][:-1]), assigned[2][-1][1]
            value = self._value(code)
            if isinstance(holder, Call):
                holder.properties[name] = value
            self._function.stores.append((name, value))
            return value
        if assigned[0] != ir.NAME:
            self.walk((assigned,))
            return self._value(code)
        name = assigned[1]
        old = self._chain(assigned, ())
        value = self._value(code, type_of(old))
        if sign == "+=" and not _is_number(code, old):
            value = Joined([old, value])
        elif sign == "??=":
            value = Either([old, value]) if name in self._variables else value
        elif sign != "=":
            value = Opaque(type_of(old))
        self._function.stores.append((name, value))
        self._variables[name] = value
        return value

    def _chain(self, head: Code, steps: Sequence[Code]) -> Value:
        current = self._head(head, steps)
        for step in steps:
            if step[0] == ir.CALL:
                is_static = not isinstance(current, Value)
                current = self._call(step, current if isinstance(current, Value) else Opaque(), is_static)
            elif step[0] == ir.MEMBER:
                current = self._member(current, step)
            elif step[0] == ir.INDEX and step[2] and step[2][0][0] == ir.RANGE and isinstance(current, Value):
                self.walk(step[2])
                current = Call("Substring", step[1], current, type=type_of(current))
            elif step[0] != ir.MAYBE:
                self.walk(step[2:])
                current = Opaque()
        if isinstance(current, Call) and _changes_builder(current) and head[0] == ir.NAME:
            self._variables[head[1]] = current
        return current if isinstance(current, Value) else Opaque()

    def _head(self, head: Code, steps: Sequence[Code]) -> Value | Type | Namespace:
        """A value, or the type or namespace that is named."""
        if head[0] == ir.TYPE:
            return self._binder.scope.resolve_namespace_or_type(head[1])
        if head[0] != ir.NAME:
            return self._value(head)
        _, name, at, type_arguments = head
        if name in self._variables:
            return self._variables[name]
        if found := names.members_in_scope(self._binder, name, False):
            return _read(name, found, Opaque())
        if captured := self._binder.captured.get(name):
            return Opaque(captured.operand.type or UNKNOWN)
        return self._binder.scope.simple_name(name, at, type_arguments) if steps else Opaque()

    def _member(self, holder: Value | Type | Namespace, step: Code) -> Value | Type | Namespace:
        _, name, at, type_arguments = step
        found: list[Candidate] = []
        if not isinstance(holder, Namespace):
            holder_type = holder if isinstance(holder, Type) else type_of(holder)
            found = self._binder.lookup.members(holder_type, name) if holder_type.kind != "unknown" else []
        if isinstance(holder, Value):
            return _read(name, found, holder)
        if found:
            return _read(name, found, Opaque())
        return self._binder.scope.qualified_name(holder, name, at, type_arguments)

    def _call(self, step: Code, receiver: Value, is_static: bool) -> Call:
        _, name, at, _, codes = step
        call = Call(name, at, receiver)
        self._fill(call, self._calls.get(id(step)), codes, is_static)
        self.trace.calls.append(call)
        return call

    def _new(self, created: Type, at: int, codes: tuple[Code, ...], initializer: Code | None) -> Call:
        call = Call("", at, Opaque(), type=created, is_new=True)
        self._fill(call, self._creations.get(id(codes)), codes, is_static=True)
        call.name = call.type.definition.name
        for item in initializer[1] if initializer else ():
            if item[0] == ir.SET and item[1][0] == ir.MEMBER:
                call.properties[item[1][1]] = self._value(item[2])
            else:
                self.walk((item,))
        self.trace.calls.append(call)
        return call

    def _fill(self, call: Call, bound: Invocation | None, codes: tuple[Code, ...], is_static: bool) -> None:
        values = [self._value(code[1] if code[0] == ir.ARGUMENT else code) for code in codes]
        call.arguments = values
        if bound is None:
            return
        member = call.member = bound.method
        call.type, call.type_arguments, call.receiver_type = (
            bound.result,
            bound.type_arguments,
            bound.receiver or UNKNOWN,
        )
        call.argument_types = [
            UNKNOWN if isinstance(v, Function) else o.type or UNKNOWN
            for v, o in zip(values, bound.operands, strict=False)
        ]
        call.declared = {call.receiver: call.receiver_type, **dict(zip(values, call.argument_types, strict=False))}
        if member is None:
            return
        labels = [code[2] if code[0] == ir.ARGUMENT else None for code in codes]
        if not member.flags & records.EXTENSION:
            call.arguments = _in_order(member, values, labels)
        elif is_static:
            call.receiver, *call.arguments = _in_order(member, values, labels)
            call.receiver_type, call.argument_types = member.parameters[0].type, call.argument_types[1:]
        else:
            call.arguments = _in_order(member, [call.receiver, *values], [None, *labels])[1:]


def _in_order(member: Member, values: list[Value], labels: list[str | None]) -> list[Value]:
    """A value for each parameter."""
    named = dict(zip(labels, values, strict=True))
    ordered: list[Value] = []
    for position, parameter in enumerate(member.parameters):
        if parameter.name in named:
            ordered.append(named[parameter.name])
        elif parameter.is_params:
            rest = values[position:]
            ordered.append(rest[0] if len(rest) == 1 and isinstance(rest[0], Items) else Items(rest))
        elif position < len(values) and labels[position] is None:
            ordered.append(values[position])
        else:
            default = member.header.parameters[position][3] if member.node else None
            is_text = default and default[0] == '"'
            ordered.append(Literal(default[1:-1]) if default and is_text else Opaque(parameter.type))
    return ordered


def _changes_builder(call: Call) -> bool:
    """A StringBuilder holds the outcome of its calls, where a string stays as it was."""
    is_builder = call.receiver_type.definition.name == "StringBuilder"
    return call.name.startswith("Append") or (is_builder and call.name == "Replace")


def _read(name: str, found: list[Candidate], holder: Value) -> Read:
    return Read(name, found[0].member, holder, found[0].type) if len(found) == 1 else Read(name, None, holder, UNKNOWN)


def _is_number(code: Code, value: Value) -> bool:
    return code[0] == ir.INTEGER or (known.is_value_type(type_of(value)) and type_of(value) is not known.CHAR)
