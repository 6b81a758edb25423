"""The engine's symbols and types as frameworks see them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import edgehop
from edgehop import BoundDeclaration, BoundParameter, BoundType, External, terms
from edgehop_polyglot.engine import ir, shapes, values
from edgehop_polyglot.engine.ir import Expr, Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, Engine
from edgehop_polyglot.engine.values import Foreign, Module, Static, Super, Type, Union, Value, Variable
from edgehop_polyglot.hosting.translation import Translator

_DEEPEST_ARGUMENT = 4
_MODIFIERS = {ir.IS_STATIC: "static", ir.IS_ABSTRACT: "abstract", ir.IS_OVERRIDE: "override"}


class Host:
    """Makes views and terms while one file is bound. Nothing that it remembers outlives that."""

    def __init__(self, program: Engine, file: ir.Declare) -> None:
        self.program, self.file = program, file
        self._views: dict[tuple[str, str], Declaration] = {}
        self._translations: dict[int, Translator] = {}
        self._described: dict[tuple[str, str], Described] = {}

    def declaration(self, symbol: Symbol) -> Declaration:
        if symbol.flags & ir.IS_PROTOTYPE:
            symbol = next(iter(self.program.language.definitions(self.program, symbol)), symbol)
        if (symbol.key, symbol.name) not in self._views:
            self._views[symbol.key, symbol.name] = Declaration(self, symbol)
        return self._views[symbol.key, symbol.name]

    def find(self, address: str) -> Declaration | None:
        path, _, key = address.rpartition("\n")
        written = self.declarations_in(path).get(key)
        return self.declaration(written[-1].symbol) if written else None

    def type(self, value: Value, depth: int = 0) -> BoundType | None:
        """For a type as a value, the type itself."""
        if isinstance(value, Super):
            value = value.type
        if isinstance(value, Static):
            value = value.argument(0)
        if isinstance(value, values.External):
            return BoundType(self._describe(Foreign(value.name), "module"))
        if isinstance(value, Module):
            return BoundType(self._module(value))
        if not isinstance(value, Type) or isinstance(value, Union) or value.name == ir.NULL:
            return None
        if isinstance(value, Variable):
            return BoundType(External(value.name, "type parameter"))
        given = value.arguments if depth < _DEEPEST_ARGUMENT else ()
        arguments = [self.type(argument, depth + 1) or BoundType(External("?", "unknown")) for argument in given]
        declaration = self.declaration(value.symbol) if value.symbol else self._describe(value, "unknown")
        return BoundType(declaration, tuple(arguments))

    def _describe(self, type: Type, kind: str) -> Described:
        if type.arguments:
            return Described(self, type, kind)
        if (type.key, kind) not in self._described:
            self._described[type.key, kind] = Described(self, type, kind)
        return self._described[type.key, kind]

    def _module(self, module: Module) -> BoundDeclaration:
        path = module.key.partition("|")[2]
        if path and "#" not in path and not path.endswith("/"):
            return self.declaration(
                Symbol(ir.MODULE, path.rpartition("/")[2], module.key, path, module.key, module.scope)
            )
        return External(module.scope.removeprefix(ir.ROOT))

    @cached_property
    def _own_declarations(self) -> dict[str, list[ir.Declare]]:
        return _by_key(self.file)

    def top_level(self) -> list[Declaration]:
        """The declarations of the file at hand."""
        found = []
        for first, *_ in self._own_declarations.values():
            is_node = first.symbol.kind in (ir.TYPE, ir.FUNCTION, ir.FIELD) and not first.symbol.flags & ir.IS_HIDDEN
            if is_node and self.declaration(first.symbol).owner is None:
                found.append(self.declaration(first.symbol))
                found[-1].line = first.heading.line
        return found

    def declarations_in(self, path: str) -> dict[str, list[ir.Declare]]:
        """By key, all but those within functions."""
        if path == self.file.symbol.path:
            return self._own_declarations
        return self.program.index.cached(("declarations", path), self._load, path)

    def _load(self, path: str) -> dict[str, list[ir.Declare]]:
        body: ir.Body | None = self.program.index.body(path, "")
        return _by_key(body.file) if body else {}

    def translation(self, written: ir.Declare) -> Translator:
        if id(written) not in self._translations:
            decorators = [annotation.decorator for annotation in written.annotations]
            translator = self._translations[id(written)] = Translator(self, written, [*decorators, written.body])
            for annotation in written.annotations:
                if annotation.decorator:
                    translator.attribute(annotation)
            translator.result(written.body)
        return self._translations[id(written)]

    def value(self, written: ir.Declare, expr: Expr) -> edgehop.Value:
        """Of an expression in a declaration's annotations."""
        return _Holder(Translator(self, written, [expr]).term(expr)).value()


class Declaration(edgehop.Symbol):
    """One of the repository's."""

    def __init__(self, host: Host, symbol: Symbol) -> None:
        self._host, self._program, self.symbol = host, host.program, symbol
        self.key = None if symbol.flags & ir.IS_HIDDEN else symbol.key
        self.path, self.kind, self.name = symbol.path, _kind(symbol), symbol.name
        self.at_hand: ir.Declare | None = None  # while the binder is within it
        if symbol.name == ir.CONSTRUCTOR and self.owner:
            self.name = self.owner.name

    @property
    def address(self) -> str:
        return f"{self.path}\n{self.symbol.key}"

    @cached_property
    def qualified_name(self) -> str:
        if self.owner:
            return f"{self.owner.qualified_name}.{self.name}"
        package = self._program.language.package_of(self._program, self.symbol)
        return package if self.kind == "module" else shapes.dotted(package, self.name)

    @cached_property
    def modifiers(self) -> Collection[str]:
        symbol, owner = self.symbol, self._program.types.owner(self.symbol)
        words = [word for flag, word in _MODIFIERS.items() if symbol.flags & flag]
        if not symbol.flags & ir.IS_PRIVATE:
            words.append("public")
        is_fixed = symbol.kind == ir.TYPE or symbol.name == ir.CONSTRUCTOR
        if (
            owner
            and not is_fixed
            and (symbol.kind == ir.FUNCTION or symbol.flags & ir.IS_PROPERTY or self._program.language.is_dynamic)
        ):
            words += ["virtual"] if self._program.language.dispatches(symbol, owner) else []
        return words

    @cached_property
    def owner(self) -> BoundDeclaration | None:
        owner = self._program.types.owner(self.symbol) if self.symbol.kind != ir.MODULE else None
        bound = self._host.type(owner) if owner and owner.key != self.symbol.key else None
        return bound.declaration if bound else None

    @property
    def type(self) -> BoundType | None:
        is_typed = self.symbol.kind in (ir.FIELD, ir.FUNCTION)
        return self._host.type(self._program.types.value(self.symbol)) if is_typed else None

    @cached_property
    def parameters(self) -> Sequence[BoundParameter]:
        types = self._program.types.signature(self.symbol).parameters
        return [BoundParameter(p.label, self._host.type(t)) for p, t in zip(self.symbol.parameters, types, strict=True)]

    @property
    def type_parameters(self) -> Sequence[BoundType]:
        return [BoundType(External(parameter.name, "type parameter")) for parameter in self.symbol.type_parameters]

    @property
    def _as_type(self) -> Type | None:
        is_type = self.symbol.kind == ir.TYPE and not self.symbol.flags & (ir.IS_ALIAS | ir.IS_TYPE_VARIABLE)
        return self._program.types.generic(Type(self.symbol.name, self.symbol)) if is_type else None

    @cached_property
    def bases(self) -> Sequence[BoundType]:
        own = self._as_type
        return list(filter(None, map(self._host.type, self._program.members.bases(own) if own else ())))

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        own, scopes = self._as_type, self._program.scopes
        if name is not None and own:
            symbols = [member.symbol for member in self._program.members.own(own, name)]
        elif name is not None:
            symbols = list(scopes.declared(self.symbol.scope, name))
        elif self.symbol.scope.startswith(ir.ROOT):  # it can be opened anywhere, and only this file's part is listed
            symbols = [each.symbol for each in self._siblings() if each.symbol.frame == self.symbol.key]
        else:
            parts = [self.symbol, *(self._program.members.extensions(own) if own else ())]
            symbols = [symbol for part in parts for listed in scopes.table(part.scope).values() for symbol in listed]
        return [self._host.declaration(symbol) for symbol in symbols if symbol.key]

    def constructors(self) -> Sequence[BoundDeclaration]:
        own = self._as_type
        found = self._program.members.find(own, ir.CONSTRUCTOR, AS_CALLEE) if own else []
        return [self._host.declaration(member.symbol) for member in found if member.symbol.key]

    def overridden(self) -> Sequence[BoundDeclaration]:
        owner = self._program.types.owner(self.symbol) if self.symbol.kind != ir.TYPE else None
        nearest = self._program.language.overridden(self._program, self.symbol, owner) if owner else []
        found = [base for base, _ in nearest]
        for ancestor in self._program.members.ancestors(owner)[1:] if owner and found else ():
            found += [base for base, _ in self._program.members.overridden(ancestor, self.symbol)]
        return list(dict.fromkeys(self._host.declaration(base) for base in found if base.key != self.symbol.key))

    def _siblings(self) -> Iterator[ir.Declare]:
        for written in self._host.declarations_in(self.symbol.path).values():
            yield from written

    def _written(self) -> list[ir.Declare]:
        listed = self._host.declarations_in(self.symbol.path).get(self.symbol.key, [])
        return listed or ([self.at_hand] if self.at_hand else [])

    def written_attributes(self) -> Sequence[terms.Invoke]:
        attributes = []
        for written in [self.at_hand] if self.at_hand else self._written():
            for annotation in written.annotations:
                if not annotation.parameter:
                    code = [annotation.decorator, *annotation.arguments.values]
                    attributes.append(Translator(self._host, written, code).attribute(annotation))
        return attributes

    def code(self) -> terms.Code | None:
        written = self._written() if self.symbol.kind != ir.FIELD else []
        return self._host.translation(written[-1]).code if written else None

    def held(self) -> Sequence[terms.Term]:
        """Its initial value, and what the code of its type, or of its module, stores in it within the same file."""
        if self.symbol.kind != ir.FIELD:
            return ()
        held = [term for written in self._written() for term in self._host.translation(written).code.results]
        owner = self._program.types.owner(self.symbol)
        for written in self._siblings():
            if self.name not in written.stored and written.symbol.name != ir.CONSTRUCTOR:
                continue
            if owner and written.symbol.kind == ir.FUNCTION:
                is_near = (other := self._program.types.owner(written.symbol)) and other.identity == owner.identity
            else:
                is_near = not owner and (written.symbol.kind == ir.MODULE or written.symbol.name == "init")
            if is_near:
                held += self._host.translation(written).stores.get(self.symbol.key, ())
        return held or self._promoted()

    def _promoted(self) -> list[terms.Term]:
        """A constructor's parameter may declare the field, as in Kotlin and PHP."""
        return [
            terms.Formal(constructor, position, parameter.name, parameter.type)
            for constructor in (self.owner.constructors() if self.owner else ())
            for position, parameter in enumerate(constructor.parameters)
            if parameter.name == self.name
        ]


class Described(External):
    """A package's type or module, with the bases that shapes give it."""

    def __init__(self, host: Host, type: Type, kind: str) -> None:
        shape = shapes.of_type(host.program.index, type)
        name = type.qualified if isinstance(type, Foreign) else type.name
        super().__init__(shape.scope if shape else name, kind)
        self._host, self._type = host, type

    @property
    def bases(self) -> Sequence[BoundType]:
        return list(filter(None, map(self._host.type, self._host.program.members.bases(self._type))))


class _Holder(edgehop.Symbol):
    name, kind = "", "field"

    def __init__(self, term: terms.Term) -> None:
        self._term = term

    def held(self) -> Sequence[terms.Term]:
        return [self._term]


def _kind(symbol: Symbol) -> str:
    if symbol.kind == ir.FUNCTION:
        return "constructor" if symbol.name == ir.CONSTRUCTOR else "method"
    if symbol.kind == ir.FIELD:
        return "property" if symbol.flags & ir.IS_PROPERTY else "field"
    if symbol.kind == ir.TYPE:
        return "interface" if symbol.flags & ir.IS_INTERFACE else "class"
    return "module"


def _by_key(file: ir.Declare) -> dict[str, list[ir.Declare]]:
    found: dict[str, list[ir.Declare]] = {}
    pending: list[Expr] = [file]
    while pending:
        match pending.pop():
            case ir.Declare() as written:
                found.setdefault(written.symbol.key, []).append(written)
                pending += [] if written.symbol.kind == ir.FUNCTION else [written.body]
            case ir.Effects(items) | ir.Sequence(items) | ir.Block(items):
                pending += reversed(items)
            case ir.Branches(arms):
                pending += [arm.body for arm in reversed(arms)]
    return found
