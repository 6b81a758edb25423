"""The first layer of the evaluator: it reaches names and members."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_polyglot.engine import crowds, ir, shapes
from edgehop_polyglot.engine.ir import Mode, Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_EXTENSION, AS_TYPE, AS_VALUE, Engine
from edgehop_polyglot.engine.values import (
    Bindings,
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

_DEEPEST_DEREF = 4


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

    def value_of(self, found: Found, line: int, receiver: Target | None = None, mode: Mode = "read") -> Value:
        if not isinstance(found, list):
            return Static(found) if isinstance(found, Variable) else found
        symbol = found[0].symbol
        if symbol.kind == ir.FUNCTION:
            return Functions(tuple([member for member in found if member.symbol.kind == ir.FUNCTION]), receiver)
        if symbol.kind == ir.MODULE:
            return Module(symbol.scope, symbol.key)
        if symbol.flags & ir.IS_ACCESSOR:
            self._call_accessors(found, line, receiver, mode)
        elif line:
            self.reach("USES", [member.symbol for member in found], line, receiver, mode=mode)
        if symbol.kind == ir.TYPE:
            return Static(self.types.of_found(found, ()), is_named=True)
        receiver = receiver and type_of_receiver(receiver)
        if len(found) > 1:
            found = [member for member in found if member.symbol.type] or found
        values = [self._seen_from(self.types.value(symbol), bindings, receiver) for symbol, bindings in found]
        return values[0] if len(values) == 1 else join(values)

    def _call_accessors(self, found: list[Member], line: int, receiver: Target | None, mode: Mode) -> None:
        getters = [member.symbol for member in found if not member.symbol.flags & ir.IS_SETTER]
        setters = [member.symbol for member in found if member.symbol.flags & ir.IS_SETTER]
        if getters and mode != "write":
            self.reach("CALLS", getters, line, receiver)
        if setters and mode != "read":
            self.reach("CALLS", setters, line, receiver)

    def _seen_from(self, value: Value, bindings: Bindings, receiver: Type | None) -> Value:
        if not isinstance(value, Type) or not (value.arguments or isinstance(value, Variable)):
            return value
        if isinstance(receiver, Static):
            receiver = receiver.argument(0)
        return bounded(substitute(value, {**bindings, ir.SELF_TYPE: receiver} if receiver else bindings))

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
        if kind == ir.FUNCTION:
            return self.overloads.for_receiver(crowds.functions_among(found), receiver)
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
        if options := options_of(receiver):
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


def options_of(receiver: Target) -> list[Type]:
    if isinstance(receiver, Union):
        return [option for option in receiver.arguments if option]
    if isinstance(receiver, Static) and isinstance(inner := receiver.argument(0), Union):
        return [Static(option) for option in inner.arguments]
    return []


def bounded(type: Type | None, budget: int = 200) -> Type | None:
    """A type, unless call after call has made it grow past all use."""
    pending = [type]
    for inner in pending:
        if inner:
            pending += inner.arguments
        if len(pending) > budget:
            return None
    return type
