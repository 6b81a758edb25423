"""The half of an evaluator that reaches names and members, and makes calls."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_polyglot.engine import ir, shapes
from edgehop_polyglot.engine.ir import Expr, Mode, Symbol, TypeName
from edgehop_polyglot.engine.language import AS_CALLEE, AS_EXTENSION, AS_TYPE, AS_VALUE, Engine
from edgehop_polyglot.engine.overloads import FUNCTION_TYPES
from edgehop_polyglot.engine.values import (
    NO_BINDINGS,
    Bindings,
    Closure,
    External,
    Foreign,
    Found,
    Frame,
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
_DEEPEST_DEREF = 4


class PendingCall:
    """A call whose arguments are evaluated once each: lambdas last, when the callee has said what they take."""

    __slots__ = ("labels", "line", "name", "pending", "rule", "type_arguments", "values")

    def __init__(
        self, name: str, line: int, labels: tuple[str, ...] | None, type_arguments: Sequence[TypeName | None]
    ) -> None:
        self.name, self.line, self.labels, self.type_arguments = name, line, labels, type_arguments
        self.values: list[Value] = []
        self.rule: str | None = None
        self.pending: dict[int, Expr] = {}


class Access:
    """It reports what it binds through `reach` and `miss`, which do nothing when a type is merely being inferred."""

    def __init__(self, program: Engine, frame: Frame) -> None:
        self.program = program
        self.language = program.language
        self.scopes, self.types, self.members = program.scopes, program.types, program.members
        self.overloads = program.overloads
        self.frame = frame
        self.locals: dict[str, Value] = {}
        self.receivers: tuple[Type | None, ...] = ()  # implicit ones that are nearer than the enclosing type

    def reach(
        self,
        edge_type: str,
        symbols: Sequence[Symbol],
        line: int,
        receiver: Target | None = None,
        *,
        rule: str | None = None,
        mode: Mode = "read",
    ) -> None:
        """One of these symbols is used here."""

    def miss(self, name: str, line: int, edge_type: str = "CALLS") -> None:
        """A name is used here that may be a symbol of the repository."""

    def leave(self, name: str, call: PendingCall) -> None:
        """A call is made into a package. `name` is dotted in full."""

    def note_call(self, name: str) -> None:
        """Something of this name is called, whatever it is."""

    def deferred(self, expr: Expr, expected: Type | None) -> Value:
        """Evaluate an argument that waited for the type of its parameter."""
        raise NotImplementedError

    def value_of(self, found: Found, line: int, receiver: Target | None = None, mode: Mode = "read") -> Value:
        if not isinstance(found, list):
            return Static(found) if isinstance(found, Variable) else found
        symbol = found[0].symbol
        if symbol.kind == ir.FUNCTION:
            return Functions(tuple([member for member in found if member.symbol.kind == ir.FUNCTION]), receiver)
        if symbol.kind == ir.MODULE:
            return Module(symbol.scope, symbol.key)
        if line:
            self.reach("USES", [member.symbol for member in found], line, receiver, mode=mode)
        if symbol.kind == ir.TYPE:
            return Static(self.types.of_found(found, ()), is_named=True)
        receiver = receiver and type_of_receiver(receiver)
        if len(found) > 1:
            found = [member for member in found if member.symbol.type] or found
        values = [self._seen_from(self.types.value(symbol), bindings, receiver) for symbol, bindings in found]
        return values[0] if len(values) == 1 else join(values)

    def _seen_from(self, value: Value, bindings: Bindings, receiver: Type | None) -> Value:
        if not isinstance(value, Type) or not (value.arguments or isinstance(value, Variable)):
            return value
        if isinstance(receiver, Static):
            receiver = receiver.argument(0)
        return _bounded(substitute(value, {**bindings, ir.SELF_TYPE: receiver} if receiver else bindings))

    def name(self, name: str, line: int, mode: Mode = "read") -> Value:
        if name in self.locals:
            return self.locals[name]
        for receiver in self.receivers:
            if receiver and (
                found := self._find(receiver, name, AS_VALUE) or self._extensions(receiver, name, ir.FIELD)
            ):
                return self.value_of(found, line, receiver, mode)
        if meant := self.scopes.lookup(self.frame, name, AS_VALUE):
            is_property = isinstance(meant, list) and meant[0].symbol.flags & ir.IS_PROPERTY
            return self.value_of(meant, line, self.types.enclosing(self.frame) if is_property else None, mode)
        own = self.types.enclosing(self.frame) if self.language.extension_functions else None
        if own and (found := self._extensions(own, name, ir.FIELD)):
            return self.value_of(found, line, own, mode)
        if self.language.undeclared_is_external(name, AS_VALUE):
            return External(name)
        if not name.startswith("$"):
            self.miss(name, line, "USES")
        return None

    def _find(self, receiver: Target, name: str, use: int) -> list[Member]:
        skip = isinstance(receiver, Super)
        type = receiver if isinstance(receiver, Type) else receiver.type
        if not isinstance(type, Static):
            return self.members.find(type, name, use, False, skip)
        inner = type.argument(0)
        return self.members.find(inner, name, use, True, skip) if inner else []

    def _layers(self, receiver: Target) -> list[Target]:
        """A receiver, then what it points to, as long as the language looks through it unasked."""
        layers = [receiver]
        while self.language.derefs_implicitly and len(layers) <= _DEEPEST_DEREF:
            last = layers[-1]
            inner = as_type(self.protocol(last.type if isinstance(last, Rival) else last, ir.DEREF))
            if inner is None:
                break
            layers.append(Rival(inner) if isinstance(receiver, Rival) else inner)
        return layers

    def _extensions(self, receiver: Type, name: str, kind: int) -> list[Member]:
        """The extension functions or properties in view that take this receiver most exactly."""
        found = self.language.extension_functions and self.scopes.lookup(self.frame, name, AS_EXTENSION)
        if not isinstance(found, list):
            return []
        return self.overloads.for_receiver([member for member in found if member.symbol.kind == kind], receiver)

    def member(self, receiver: Value | Rival, name: str, line: int, use: int = AS_VALUE, mode: Mode = "read") -> Value:
        edge_type = "CALLS" if use == AS_CALLEE else "USES"
        if isinstance(receiver, External):
            receiver = self._as_known_type(receiver, name)
        if isinstance(receiver, Module | External):
            return self.value_of(self.scopes.within(receiver, name, use, self.frame.path), line, None, mode)
        if isinstance(receiver, Functions):
            return None
        if receiver is None:
            self.miss(name, line, edge_type)
            return None
        if options := _options(receiver):
            values = [self.member(option, name, line, use, mode) for option in self._each(options, name, use)]
            if not values:
                self.miss(name, line, edge_type)
            return join(values)
        for layer in self._layers(receiver):
            if found := self._find(layer, name, use):
                return self.value_of(found, line, layer, mode)
        if not isinstance(receiver, Super) and (found := self._extensions(type_of_receiver(receiver), name, ir.FIELD)):
            return self.value_of(found, line, receiver, mode)
        if isinstance(layer, Type) and self._may_be_ours(layer.argument(0) if isinstance(layer, Static) else layer):
            self.miss(name, line, edge_type)
        return None

    def _may_be_ours(self, type: Type | None) -> bool:
        """Whether a value of this type may be an object of the repository's."""
        return not type or bool(type.symbol) or isinstance(type, Variable) or type.name in self.language.top_types

    def _as_known_type(self, receiver: External, name: str) -> Value:
        """A name from outside is a type if we know this member of it, from the library, an extension or a shape."""
        for symbol in shapes.named(self.program.index, receiver.name):
            if symbol.kind == ir.FIELD:
                return self.types.value(symbol)
            if symbol.kind == ir.TYPE:
                type = Foreign(receiver.name)
                found = self._find(Static(type), name, AS_CALLEE) or self._find(Static(type), name, AS_VALUE)
                if found and found[0].symbol.kind != ir.TYPE:
                    return Static(type)
        if self.language.extensible or self.language.library.members(receiver.name.rpartition(".")[2], name):
            type = Foreign(receiver.name)
            if any(member.symbol.kind != ir.TYPE for member in self.members.own(type, name)):
                return Static(type)
        return receiver

    def _each(self, options: Sequence[Type], name: str, use: int) -> list[Type | Rival]:
        """The options of a union that have a member."""
        having = [(option, found[0].symbol.key) for option in options if (found := self._find(option, name, use))]
        disagree = len({key for _, key in having if key}) > 1
        return [Rival(option) if disagree else option for option, _ in having]

    def protocol(self, value: Value, protocol: str) -> Value:
        """What iterating over a value gives, or indexing it, and so on."""
        if not isinstance(value, Type):
            return None
        if isinstance(value, Static):
            return value if protocol == ir.INDEX else None  # a generic type, given its arguments
        if isinstance(value, Union):
            return join([self.protocol(option, protocol) for option in value.arguments])
        for name in self.language.protocols.get(protocol, ()):
            for use in (AS_CALLEE, AS_TYPE):
                for symbol, bindings in self.members.find(value, name, use)[:1]:
                    held = self.types.of_symbol(symbol) if symbol.kind == ir.TYPE else self.types.value(symbol)
                    result = self._seen_from(held, bindings, value)
                    return self._described(as_type(result), protocol) if name in self.language.iterators else result
        described = self._described(value, protocol)
        if described is None and protocol != ir.DEREF and self.language.derefs_implicitly:
            inner = self._described(value, ir.DEREF)
            return self.protocol(inner, protocol) if inner else None
        return described or (value if protocol in self.language.passes_through else None)

    def _described(self, type: Type | None, protocol: str) -> Value:
        for symbol, bindings in self.members.find(type, protocol, AS_VALUE) if type else ():
            return self._seen_from(self.types.value(symbol), bindings, type)
        return None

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
        if options := _options(receiver):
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
        found = [member for member in self._find(receiver, call.name, AS_CALLEE) if member.symbol.kind == ir.FUNCTION]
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
            options = self._each(_options(receiver), name, AS_CALLEE)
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
        functions = [member for member in found if member.symbol.kind == ir.FUNCTION]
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
        for option in self._each(_options(type), ir.CONSTRUCTOR, AS_CALLEE):
            self._construct(option, call)
        return type

    def _construct(self, target: Type | Rival, call: PendingCall) -> Value:
        type = type_of_receiver(target)
        if call.type_arguments and not type.arguments:
            type = type.but(tuple([self.types.resolve(self.frame, t) for t in call.type_arguments]))
        generic = (
            self.types.generic(type) if type.symbol and type.symbol.type_parameters and not type.arguments else type
        )
        found = [m for m in self.members.find(generic, ir.CONSTRUCTOR, AS_CALLEE) if m.symbol.kind == ir.FUNCTION]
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
        return _bounded(substitute(generic, dict.fromkeys(free) | self._bind_arguments(chosen[0], call, free)))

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
        return _bounded(substitute(result, {**bindings, **inferred, **unknown})) if isinstance(result, Type) else result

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


def _options(receiver: Target) -> list[Type]:
    if isinstance(receiver, Union):
        return [option for option in receiver.arguments if option]
    if isinstance(receiver, Static) and isinstance(inner := receiver.argument(0), Union):
        return [Static(option) for option in inner.arguments]
    return []


def _bounded(type: Type | None, budget: int = 200) -> Type | None:
    """A type, unless call after call has made it grow past all use."""
    pending = [type]
    for inner in pending:
        if inner:
            pending += inner.arguments
        if len(pending) > budget:
            return None
    return type
