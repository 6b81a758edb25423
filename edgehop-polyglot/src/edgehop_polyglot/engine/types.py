"""From a type as written to what it means, and the types of declarations."""

from __future__ import annotations

from functools import cache

from edgehop_polyglot.engine import entries, ir, shapes
from edgehop_polyglot.engine.ir import Symbol, TypeName
from edgehop_polyglot.engine.language import AS_TYPE, Engine
from edgehop_polyglot.engine.values import (
    NO_BINDINGS,
    Bindings,
    External,
    Found,
    Frame,
    Signature,
    Static,
    Type,
    Union,
    Value,
    Variable,
    as_type,
    join,
    join_types,
    loosened,
    loosened_value,
    substitute,
)

_NOTHING: tuple[None, tuple[str, ...]] = None, ()


class TypeResolver:
    def __init__(self, program: Engine) -> None:
        self._program = program
        self._index = program.index
        self._library = program.language.library

    def resolve(self, frame: Frame, ref: TypeName | None) -> Type | None:
        return self.explain(frame, ref)[0]

    def explain(self, frame: Frame, ref: TypeName | None) -> tuple[Type | None, tuple[str, ...]]:
        """A type, and the keys of the declarations that its spelling names."""
        if ref is None:
            return _NOTHING
        if not ref.arguments and ref.is_built_in:
            return _simple(ref.name)
        return self._index.cached((frame, ref), self._explain, frame, ref)

    def _explain(self, frame: Frame, ref: TypeName) -> tuple[Type | None, tuple[str, ...]]:
        path = ref.path
        explained = [self.explain(frame, argument) for argument in ref.arguments]
        arguments = tuple([type for type, _ in explained])
        keys = tuple([key for _, named in explained for key in named])
        if path[0] == ir.UNION:
            return join_types(arguments), keys
        if path[0] == ir.POINTER:
            target = arguments[0]
            return target.but(target.arguments, is_pointer=True) if target and target.symbol else target, keys
        if path[0] == ir.BOUND:
            return loosened(arguments[0]), keys
        if path[0] == ir.CLASS_OF:
            return Static(arguments[0]), keys
        if path[0].startswith(ir.BUILT_IN):
            return Type(path[0][1:], None, arguments), keys
        found = self._program.scopes.qualified(frame, path, AS_TYPE)
        if isinstance(found, list) and len({member.symbol.scope for member in found}) == 1:
            symbol = min((member.symbol for member in found), key=lambda symbol: symbol.path != frame.path)
            keys += () if symbol.flags & ir.IS_HIDDEN else (symbol.key,)
        return self.of_found(found, arguments), keys

    def of_found(self, found: Found, arguments: tuple[Type | None, ...]) -> Type | None:
        if isinstance(found, External):
            return self._program.language.foreign_type(found.name, arguments)
        if isinstance(found, list):
            types = [substitute(self.of_symbol(symbol, arguments), bindings) for symbol, bindings in found]
            return types[0] if len(types) == 1 else join_types(types)
        return found if isinstance(found, Variable) else None

    def of_symbol(self, symbol: Symbol, arguments: tuple[Type | None, ...] = ()) -> Type | None:
        """The type that a declaration introduces, aliases seen through."""
        if symbol.kind == ir.FIELD:
            held = self.value(symbol)
            return held.argument(0) if isinstance(held, Static) else None
        if symbol.kind != ir.TYPE:
            return None
        if symbol.flags & ir.IS_TYPE_VARIABLE:
            return Variable(symbol.name, self._program.scopes.frame(symbol.frame), symbol.bases)
        if symbol.flags & ir.IS_ALIAS:
            aliased = self._program.questions.ask(("alias", symbol), None, self.declared, symbol)
            if aliased and arguments and not symbol.type_parameters and not isinstance(aliased, Variable | Union):
                return Type(aliased.name, aliased.symbol, aliased.arguments or arguments)
            return substitute(aliased, _paired([parameter.name for parameter in symbol.type_parameters], arguments))
        return Type(symbol.name, symbol, arguments)

    def declared(self, symbol: Symbol) -> Type | None:
        return self.resolve(self._program.scopes.frame(symbol.frame), symbol.type)

    def is_top(self, type: Type) -> bool:
        """Whether it takes any value."""
        return not type.symbol and type.name in self._program.language.top_types

    def variables(self, type: Type) -> list[str]:
        if symbol := type.symbol or shapes.of_type(self._index, type):
            return [parameter.name for parameter in symbol.type_parameters]
        shape = self._library.shapes.get(type.name)
        return list(shape.variables) if shape else []

    def bindings(self, type: Type) -> Bindings:
        """What a type's parameters stand for in this use of it."""
        if type.symbol and not type.symbol.type_parameters:
            return NO_BINDINGS
        return _paired(self.variables(type), type.arguments)

    def generic(self, type: Type) -> Type:
        """A type as its own body sees it."""
        if type.symbol is None:
            return type.but(tuple([Variable(name) for name in self.variables(type)]))
        frame = self._program.scopes.frame(type.symbol.key)
        return Type(
            type.name, type.symbol, tuple([Variable(p.name, frame, p.bounds) for p in type.symbol.type_parameters])
        )

    def owning_frame(self, frame: Frame | None) -> Frame | None:
        """The body of the nearest type or extension."""
        while frame and not frame.owner:
            frame = frame.outer
        return frame

    def enclosing(self, frame: Frame | None) -> Type | None:
        """The type of `self`."""
        frame = self.owning_frame(frame)
        return self._program.questions.ask(("self", frame), None, self._owner, frame) if frame else None

    def owner(self, member: Symbol) -> Type | None:
        """The type that a symbol is declared in."""
        return self.enclosing(self._program.scopes.frame(member.frame)) if member.frame else None

    def _owner(self, frame: Frame) -> Type | None:
        assert frame.owner
        if frame.owner.kind == ir.TYPE:
            return self.generic(Type(frame.owner.name, frame.owner))
        extended = self.resolve(self.heading(frame.owner), frame.owner.type)
        if extended is None or extended.arguments or isinstance(extended, Variable):
            return extended
        return self.generic(extended)

    def heading(self, symbol: Symbol) -> Frame:
        """Where a type's bases are looked up: its parameters are in view, and its members are not."""
        return self._index.cached(("heading", symbol.key), self._heading, symbol)

    def _heading(self, symbol: Symbol) -> Frame:
        own = self._program.scopes.frame(symbol.key)
        if own.outer and not own.type_parameters:
            return own.outer
        return Frame(own.path, own.outer, (), None, own.type_parameters)

    def bounds(self, variable: Variable) -> list[Type]:
        """What a type parameter is known to be. A bound that is another parameter is followed one step."""
        if variable.frame is None:
            return []
        if variable.name == ir.SELF_TYPE:
            direct = [self.enclosing(variable.frame)]
        else:
            direct = [self.resolve(variable.frame, bound) for bound in variable.bounds]
        for bound in list(direct):
            if isinstance(bound, Variable) and bound.frame:
                direct += [self.resolve(bound.frame, further) for further in bound.bounds]
        return [bound for bound in direct if bound and not isinstance(bound, Variable | Union)]

    def signature(self, symbol: Symbol) -> Signature:
        """As it is written: a result that must be inferred is None here."""
        return self._library.signatures.get(symbol) or self._index.cached(symbol, self._signature, symbol)

    def _signature(self, symbol: Symbol) -> Signature:
        frame = self._program.scopes.frame(symbol.frame)
        parameters = tuple([self.resolve(frame, parameter.type) for parameter in symbol.parameters])
        return Signature(parameters, self.resolve(frame, symbol.type))

    def free_variables(self, function: Symbol) -> set[str]:
        """The type variables that a call of a function may have to work out."""
        free = {parameter.name for parameter in function.type_parameters}
        if not function.key or self._program.language.types_are_values:  # these go undeclared
            signature = self.signature(function)
            pending = [*signature.parameters, signature.result]
            for type in pending:
                if isinstance(type, Variable) and type.name != ir.SELF_TYPE:
                    free.add(type.name)
                pending += type.arguments if type else ()
        return free

    def erased(self, function: Symbol, variable: str) -> Type | None:
        """All that is known of a function's type variable when its call does not tell."""
        for parameter in function.type_parameters:
            if parameter.name == variable and parameter.bounds:
                bound = self.resolve(self._program.scopes.frame(function.frame), parameter.bounds[0])
                return Type(bound.name, bound.symbol) if bound and not isinstance(bound, Variable) else None
        return None

    def value(self, symbol: Symbol) -> Value:
        """What a field holds or a function returns."""
        if symbol.type and symbol.kind == ir.FUNCTION:
            return self._index.cached(symbol, self._signature, symbol).result
        if symbol.type or not symbol.key:
            return self.signature(symbol).result
        return self._program.questions.ask(
            ("value", symbol.key, symbol.flags & ir.IS_STATIC), None, self._infer, symbol
        )

    def _infer(self, symbol: Symbol) -> Value:
        values = []
        for sketch in entries.SKETCHES.items(self._index, symbol.key):
            given = self._program.evaluate(sketch, symbol)
            is_example = self._program.language.is_dynamic and not isinstance(sketch.value, ir.Typed)
            values.append(loosened_value(given) if is_example else given)
        value = values[0] if len(values) == 1 else join(values)
        type = as_type(value)
        return None if type and type.name == ir.NULL else value


@cache
def _simple(name: str) -> tuple[Type, tuple[str, ...]]:
    return Type(name.removeprefix(ir.BUILT_IN)), ()


def _paired(names: list[str], arguments: tuple[Type | None, ...]) -> Bindings:
    return {name: arguments[place] if place < len(arguments) else None for place, name in enumerate(names)}
