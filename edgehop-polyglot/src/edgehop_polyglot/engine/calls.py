"""The second layer of the evaluator: it makes calls.

    <R> List<R> map(Function<T, R> f)        carts.map(cart -> cart.owner())

A call is made in three steps. The arguments that need no context are evaluated, and a lambda stands as a placeholder.
The callee is chosen by those. Then each lambda is evaluated with the types that the callee gives its parameters, and
what it returns binds the type variables that are left: `R` is `User`, so the result is a `List<User>`.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_polyglot.engine import crowds, ir, shapes
from edgehop_polyglot.engine.access import Access, bounded, options_of
from edgehop_polyglot.engine.ir import Expr, Symbol, TypeName
from edgehop_polyglot.engine.language import AS_CALLEE
from edgehop_polyglot.engine.overloads import FUNCTION_TYPES
from edgehop_polyglot.engine.values import (
    NO_BINDINGS,
    Bindings,
    Closure,
    External,
    Foreign,
    Functions,
    Member,
    Module,
    Rival,
    Static,
    Super,
    Target,
    Type,
    Union,
    Value,
    Variable,
    as_type,
    join,
    substitute,
    type_of_receiver,
)

IMPLICIT = "implicit"  # the rule of a call that the language makes unnamed


class PendingCall:
    """A call whose arguments are evaluated once each: lambdas last, when the callee has said what they take."""

    __slots__ = ("labels", "line", "name", "pending", "rule", "type_arguments", "values", "written")

    def __init__(
        self, name: str, line: int, labels: tuple[str, ...] | None, type_arguments: Sequence[TypeName | None]
    ) -> None:
        self.name, self.line, self.labels, self.type_arguments = name, line, labels, type_arguments
        self.written: Sequence[Expr] = ()
        self.values: list[Value] = []
        self.rule: str | None = None
        self.pending: dict[int, Expr] = {}


class Caller(Access):
    def leave(self, name: str, call: PendingCall) -> None:
        """A call is made into a package. `name` is dotted in full."""

    def note_call(self, name: str) -> None:
        """Something of this name is called, whatever it is."""

    def note_call_on(self, receiver: Value, name: str) -> None:
        """A member of this name is called."""

    def deferred(self, expr: Expr, expected: Type | None) -> Value:
        """Evaluate an argument that waited for the type of its parameter."""
        raise NotImplementedError

    def call_name(self, call: PendingCall) -> Value:
        name = call.name
        is_labelled = self.language.labels_select and set(call.labels or ()) - {"", ir.TRAILING}
        if name in self.locals and not self.language.methods_apart and not is_labelled:
            held = self.locals[name]
            if not self.language.lowerer.overloads or not isinstance(held, Type) or self.overloads.as_function(held):
                return self.apply(held, call)
        for receiver in self.receivers:
            if receiver and (callee := self._method(receiver, call)):
                return self._enter(callee, call)
        found = self.scopes.lookup(self.frame, name, AS_CALLEE)
        if isinstance(found, list) and found[0].symbol.kind == ir.FUNCTION:
            is_member = self.language.implicit_members and found[0].symbol.key and self._is_member(found[0].symbol)
            own = self.types.enclosing(self.frame) if is_member else None
            if chosen := self._choose(found, call, own):
                return self._enter(Functions(tuple(chosen), own), call)
            found = [member for member in found if member.symbol.kind == ir.TYPE] or self._outer_function(call)
            if isinstance(found, list) and found and found[0].symbol.kind == ir.FUNCTION:
                return self._enter(Functions(tuple(found)), call)
        if found:
            return self.apply(self.value_of(found, call.line), call)
        own = self.types.enclosing(self.frame) if self.language.extension_functions else None
        if own and (callee := self._method(own, call)):
            return self._enter(callee, call)
        if self.language.undeclared_is_external(name, AS_CALLEE) or shapes.named(self.program.index, name):
            return self.apply(External(name), call)
        self.miss(name, call.line)
        return None

    def _is_member(self, function: Symbol) -> bool:
        return self.types.owning_frame(self.scopes.frame(function.frame)) is not None

    def _outer_function(self, call: PendingCall) -> list[Member]:
        """Where no member fits a call, a function of the file may."""
        frame = self.frame
        while frame.outer:
            frame = frame.outer
        found = self.language.extension_functions and self.scopes.lookup(frame, call.name, AS_CALLEE)
        functions = [m for m in found if m.symbol.kind == ir.FUNCTION] if isinstance(found, list) else []
        return self._choose(functions, call, None) if functions else []

    def invoke(self, receiver: Value | Rival, call: PendingCall) -> Value:
        name = call.name
        if isinstance(receiver, External):
            receiver = self._as_known_type(receiver, name)
        if isinstance(receiver, Module | External):
            found = self.scopes.within(receiver, name, AS_CALLEE, self.frame.path)
            return self.apply(self.value_of(found, call.line), call)
        if receiver is None or isinstance(receiver, Functions):
            self.miss(name, call.line)
            return None
        if options := options_of(receiver):
            results = [self.invoke(option, call) for option in self._each(options, name, AS_CALLEE)]
            if not results:
                self.miss(name, call.line)
            return join(results)
        for layer in self._layers(receiver):
            if callee := self._method(layer, call):
                return self._enter(callee, call)
            held = [member for member in self._find(layer, name, AS_CALLEE) if member.symbol.kind != ir.FUNCTION]
            if held:
                return self.apply(self.value_of(held, call.line, layer), call)
        return self._unmatched(layer, call)

    def _unmatched(self, receiver: Target, call: PendingCall) -> Value:
        """A call that nothing in the repository answers on this type."""
        type = type_of_receiver(receiver)
        owner = type.argument(0) if isinstance(type, Static) else type
        if owner and not owner.symbol and self.language.may_extend_unseen:
            self.miss(call.name, call.line)
        if isinstance(owner, Foreign) and owner.name not in self.language.top_types:
            return self._call_foreign(f"{owner.qualified}.{call.name}", call)
        if self._may_be_ours(owner) and call.name != ir.CONSTRUCTOR and not isinstance(receiver, Super):
            self.miss(call.name, call.line)
        return None

    def _call_foreign(self, name: str, call: PendingCall) -> Value:
        described = shapes.named(self.program.index, name)
        result: Value = None
        if any(symbol.kind == ir.TYPE for symbol in described):
            result = self.construct(Foreign(name), call)
        elif described:
            found = [Member(symbol, NO_BINDINGS) for symbol in described]
            result = self.apply(self.value_of(found, 0), call) if described[0].kind == ir.FUNCTION else None
        self.finish(call)
        self.leave(name, call)
        return result or self.language.foreign_result(name, call.values)

    def _method(self, receiver: Target, call: PendingCall) -> Functions | None:
        type = type_of_receiver(receiver)
        found = crowds.functions_among(self._find(receiver, call.name, AS_CALLEE))
        chosen = found and self._choose(found, call, type)
        if (not chosen or not chosen[0].symbol.key) and self.language.extension_functions:
            extensions = self._extensions(type, call.name, ir.FUNCTION)
            chosen = self.overloads.choose_extension(extensions, type, call.values, call.labels) or chosen
        return Functions(tuple(chosen), receiver) if chosen else None

    def call_implicitly(
        self, receiver: Value | Rival, name: str, line: int, values: Sequence[Value] = ()
    ) -> list[Value]:
        """The results of a member that the language calls unnamed: none unless the repository declares it."""
        if not isinstance(receiver, Type | Rival) or (type := type_of_receiver(receiver)).is_pointer:
            return []
        if isinstance(receiver, Union):
            options = self._each(options_of(receiver), name, AS_CALLEE)
            return [result for option in options for result in self.call_implicitly(option, name, line, values)]
        if not (type.symbol or isinstance(type, Variable) or self.language.extension_functions):
            return []
        call = PendingCall(name, line, None, ())
        call.values, call.rule = list(values), IMPLICIT
        callee = self._method(receiver, call)
        return [self._enter(callee, call)] if callee and callee.candidates[0].symbol.key else []

    def call_free_operator(self, name: str, line: int, operands: list[Value]) -> list[Value]:
        """An operator that is declared as a function of all its operands, beside or within their types."""
        types = [operand for operand in operands if isinstance(operand, Type) and operand.symbol]
        if not types or None in operands or any(type.is_pointer for type in types):
            return []
        found = self.scopes.lookup(self.frame, name, AS_CALLEE)
        candidates = [*(found if isinstance(found, list) else ()), *self.members.find(types[0], name, AS_CALLEE)]
        takers = {
            member.symbol: member
            for member in candidates
            if {type.identity for type in self.members.parameters(member) if type} & {type.identity for type in types}
        }
        chosen = self.overloads.choose(list(takers.values()), operands, [""] * len(operands), True)
        call = PendingCall(name, line, None, ())
        call.values, call.rule = operands, IMPLICIT
        return [self._enter(Functions(tuple(chosen)), call)] if chosen else []

    def _choose(self, found: Sequence[Member], call: PendingCall, receiver: Type | None) -> list[Member]:
        functions = crowds.functions_among(found)
        if not functions[0].symbol.key:
            fitting = (m for m in functions if len(self.types.signature(m.symbol).parameters) == len(call.values))
            return [next(fitting, functions[0])]
        if not self.language.lowerer.overloads:
            return self.language.without_overloads(self.program, functions, call.values)
        if len(functions) == 1 and not call.values and not functions[0].symbol.parameters:
            return functions
        owner = receiver.argument(0) if isinstance(receiver, Static) else receiver
        is_open = call.name != ir.CONSTRUCTOR and owner is not None and self.members.is_open(owner)
        is_open |= self.language.extension_functions or len(functions) < len(found)
        return self.overloads.choose(functions, call.values, call.labels, is_open)

    def apply(self, callee: Value, call: PendingCall) -> Value:
        """Call a value."""
        if isinstance(callee, Functions):
            if chosen := self._choose(callee.candidates, call, callee.receiver and type_of_receiver(callee.receiver)):
                return self._enter(Functions(tuple(chosen), callee.receiver), call)
        elif isinstance(callee, External):
            if self.language.labels_select and callee.name[:1].isupper():
                return self.construct(Foreign(callee.name), call)
            return self._call_foreign(callee.name, call)
        elif isinstance(callee, Static):
            return self.construct(callee.argument(0), call)
        elif isinstance(callee, Type):
            if function := self.overloads.as_function(callee):
                return function.argument(-1)
            for name in self.language.protocols.get(ir.CALLED, ()):
                if found := self.members.find(callee, name, AS_CALLEE):
                    call.rule = IMPLICIT
                    return self.apply(self.value_of(found, call.line, callee), call)
        if call.name and call.name not in self.locals:
            self.miss(call.name, call.line)
        return None

    def construct(self, type: Type | None, call: PendingCall) -> Value:
        if type is None:
            return None
        self.note_call(type.name)
        if not isinstance(type, Union):
            return self._construct(type, call)
        for option in self._each(options_of(type), ir.CONSTRUCTOR, AS_CALLEE):
            self._construct(option, call)
        return type

    def _construct(self, target: Type | Rival, call: PendingCall) -> Value:
        type = type_of_receiver(target)
        if call.type_arguments and not type.arguments:
            type = type.but(tuple([self.types.resolve(self.frame, t) for t in call.type_arguments]))
        generic = (
            self.types.generic(type) if type.symbol and type.symbol.type_parameters and not type.arguments else type
        )
        found = crowds.functions_among(self.members.find(generic, ir.CONSTRUCTOR, AS_CALLEE))
        if not found:
            return type
        name, call.name = call.name, ir.CONSTRUCTOR
        chosen = (
            self._choose(found, call, type)
            if type.symbol
            else self.overloads.choose(found, call.values, call.labels, True)
        )
        if not chosen:
            if type.symbol and not self.members.is_open(type):
                self.miss(name or type.name, call.line)
            return type
        self.reach("CALLS", [member.symbol for member in chosen], call.line, target, rule=call.rule)
        if generic is type:
            if call.pending:
                self._bind_arguments(chosen[0], call, set())
            return type
        free = set(self.types.variables(type))
        return bounded(substitute(generic, dict.fromkeys(free) | self._bind_arguments(chosen[0], call, free)))

    def _enter(self, callee: Functions, call: PendingCall) -> Value:
        chosen = callee.candidates
        if call.line and chosen[0].symbol.key:
            self.reach("CALLS", [member.symbol for member in chosen], call.line, callee.receiver, rule=call.rule)
        receiver = callee.receiver and type_of_receiver(callee.receiver)
        if len(chosen) == 1:
            return self._result(chosen[0], call, receiver)
        return join([self._result(member, call, receiver) for member in chosen])

    def _result(self, member: Member, call: PendingCall, receiver: Type | None) -> Value:
        symbol, bindings = member
        result = self.types.value(symbol)
        if not call.pending and not (isinstance(result, Type) and (result.arguments or isinstance(result, Variable))):
            return result
        free = self.types.free_variables(symbol).difference(bindings)
        if receiver:
            own = receiver.argument(0) if isinstance(receiver, Static) else receiver
            bindings = {**bindings, ir.SELF_TYPE: own}
            if isinstance(receiver, Static) and own and not own.arguments:  # `Vec::new()`: the arguments may tell
                free |= {name for name, type in bindings.items() if type is None}
        inferred = self._bind_arguments(
            Member(symbol, {n: t for n, t in bindings.items() if n not in free}), call, free
        )
        if symbol.receiver:
            pattern = self.types.resolve(self.scopes.frame(symbol.frame), symbol.receiver)
            self.overloads.infer(pattern, receiver, free, inferred)
        unknown = {name: self.types.erased(symbol, name) for name in free if inferred.get(name) is None}
        return bounded(substitute(result, {**bindings, **inferred, **unknown})) if isinstance(result, Type) else result

    def _bind_arguments(self, member: Member, call: PendingCall, free: set[str]) -> Bindings:
        """Evaluate the lambdas of a call, and learn the free type variables from all its arguments."""
        symbol = member.symbol
        inferred: Bindings = {}
        names = [parameter.name for parameter in symbol.type_parameters] or sorted(free)
        for name, written in zip(names, call.type_arguments, strict=False):
            inferred[name] = self.types.resolve(self.frame, written)
        parameters = self.types.signature(symbol).parameters
        places = self.overloads.places(symbol, len(call.values), call.labels) if symbol.frame else None
        patterns = [parameters[place] for place in places] if places else parameters
        if free:
            for position, (pattern, value) in enumerate(zip(patterns, call.values, strict=False)):
                if position not in call.pending:
                    self.overloads.infer(pattern, as_type(value), free, inferred)
        for position in [position for position in call.pending if position < len(patterns)]:
            pattern = patterns[position]
            function = self.overloads.as_function(pattern) or pattern
            expected = substitute(function, {**dict.fromkeys(free), **member.bindings, **inferred})
            value = call.values[position] = self.deferred(call.pending.pop(position), expected)
            if function and isinstance(value, Closure) and function.name in FUNCTION_TYPES:
                self.overloads.infer(function.argument(-1), value.argument(-1), free, inferred)
        return inferred

    def finish(self, call: PendingCall) -> None:
        """Evaluate the arguments that no callee has spoken for."""
        for position in list(call.pending):
            call.values[position] = self.deferred(call.pending.pop(position), None)
