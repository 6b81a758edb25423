"""What a type has: its bases, its extensions and its members."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_polyglot.engine import crowds, entries, ir, shapes
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, Engine
from edgehop_polyglot.engine.library import ANY
from edgehop_polyglot.engine.values import (
    NO_BINDINGS,
    Bindings,
    Found,
    Frame,
    Member,
    Module,
    Static,
    Type,
    Union,
    Variable,
    fingerprint,
    substitute,
)


class MemberFinder:
    def __init__(self, program: Engine) -> None:
        self._program = program
        self._language = program.language
        self._index = program.index
        self._scopes = program.scopes
        self._types = program.types

    def extensions(self, type: Type) -> list[Symbol]:
        """The blocks, anywhere, that add members or bases to a type."""
        if not self._language.extensible:
            return []
        return self._program.questions.ask(("extensions", type.identity), [], self._extensions, type)

    def _extensions(self, type: Type) -> list[Symbol]:
        return [
            symbol
            for symbol in entries.EXTENSIONS.items(self._index, type.name)
            if (extended := self._types.resolve(self._types.heading(symbol), symbol.type))
            and extended.identity == type.identity
            and self._language.extends(self._program, symbol, type)
        ]

    def written_bases(self, symbol: Symbol) -> list[Type]:
        heading = self._types.heading(symbol) if symbol.key else self._scopes.frame(symbol.frame)
        bases = [self._types.resolve(heading, base) for base in symbol.bases]
        return [base for base in bases if base and not isinstance(base, Variable | Union | Static)]

    def bases(self, type: Type) -> list[Type]:
        """The direct bases, with the arguments that this use of the type gives them."""
        generic: list[Type] = self._program.questions.ask(("bases", type.key), [], self._bases, type)
        bindings = self._types.bindings(type)
        return [substitute(base, bindings) or base for base in generic] if bindings else generic

    def _bases(self, type: Type) -> list[Type]:
        if type.symbol:
            bases = [
                base for part in self._language.parts(self._program, type.symbol) for base in self.written_bases(part)
            ]
        elif described := shapes.of_type(self._index, type):
            bases = self.written_bases(described)
        else:
            shape = self._language.library.shapes.get(type.name)
            bases = list(shape.bases) if shape else []
        return bases + [base for extension in self.extensions(type) for base in self.written_bases(extension)]

    def breadth_first(self, type: Type) -> list[Type]:
        order, seen = [type], {type.identity}
        for ancestor in order:
            for base in self.bases(ancestor):
                if base.identity not in seen:
                    seen.add(base.identity)
                    order.append(base)
        return order

    def classes_first(self, type: Type) -> list[Type]:
        """The order of languages where a superclass's method wins over an interface's."""
        order = self.breadth_first(type)
        return order[:1] + sorted(
            order[1:], key=lambda base: not base.symbol or bool(base.symbol.flags & ir.IS_INTERFACE)
        )

    def ancestors(self, type: Type) -> list[Type]:
        """The type and all its bases in search order, in terms of its own parameters."""
        return self._index.cached(("ancestors", type.key), self._ancestors, type)

    def _ancestors(self, type: Type) -> list[Type]:
        return self._language.ancestors(self._program, self._types.generic(type))

    def seen_as(self, type: Type, identity: str) -> Type | None:
        """A type as one of its ancestors."""
        if type.identity == identity:
            return type
        if isinstance(type, Variable):
            return next(filter(None, (self.seen_as(bound, identity) for bound in self._types.bounds(type))), None)
        for ancestor in self.ancestors(type):
            if ancestor.identity == identity:
                return substitute(ancestor, self._types.bindings(type))
        return None

    def is_open(self, type: Type) -> bool:
        """Whether it may have members that we cannot see."""
        return not all(ancestor.symbol for ancestor in self.ancestors(type))

    def own(self, type: Type, name: str) -> list[Member]:
        """The members of this name that a type declares or is extended with."""
        bindings = self._types.bindings(type) or NO_BINDINGS
        if type.symbol:
            symbols = self._scopes.declared(type.symbol.scope, name)
        elif described := shapes.of_type(self._index, type):
            symbols = shapes.named(self._index, f"{described.scope}.{name}")
        else:
            symbols = self._language.library.members(type.name, name)
        found = [Member(symbol, bindings) for symbol in symbols if symbol.kind != ir.IMPORTED]
        for extension in self.extensions(type):
            if added := self._scopes.declared(extension.scope, name):
                renamed = dict(bindings)
                if extension.type_parameters:
                    pattern = self._types.resolve(self._types.heading(extension), extension.type)
                    for written, actual in zip(pattern.arguments if pattern else (), type.arguments, strict=False):
                        if isinstance(written, Variable):
                            renamed[written.name] = actual
                found += [Member(symbol, renamed) for symbol in added]
        return found

    def find(self, type: Type, name: str, use: int, static: bool = False, skip: int = 0) -> list[Member]:
        """The members that a name may mean on a type, past its first `skip` ancestors."""
        if isinstance(type, Variable):
            return next(filter(None, (self.find(b, name, use, static, skip) for b in self._types.bounds(type))), [])
        found = self._index.cached((type.key, name, use, static, skip), self._find, type, name, use, static, skip)
        if found and (type.arguments or found[0].bindings) and (bindings := self._types.bindings(type)):
            return [Member(symbol, _composed(inner, bindings)) for symbol, inner in found]
        return found

    def _find(self, type: Type, name: str, use: int, static: bool, skip: int) -> list[Member]:
        found: list[Member] = []
        ancestors = self.ancestors(type)[skip:]
        if name == ir.CONSTRUCTOR and not self._language.inherits_constructors:
            ancestors = ancestors[:1]
        for ancestor in ancestors:
            members = self.own(ancestor, name)
            if not members:
                continue
            suited = self._language.choose_members(self._scopes.suited([m.symbol for m in members], use), static)
            kept = set(suited)
            members = [member for member in members if member.symbol in kept]
            if found:
                members = [m for m in members if m.symbol.key and m.symbol.kind == ir.FUNCTION]
                members = self._not_overridden(members, found)
            found += self._one_of_each(members, type) if len(members) > 1 else members
            if found and not (self._language.inherited_overloads and use == AS_CALLEE):
                break
        return crowds.gathered(found) or [
            Member(s, NO_BINDINGS) for s in self._scopes.suited(self._language.library.members(ANY, name), use)
        ]

    def _not_overridden(self, members: list[Member], nearer: list[Member]) -> list[Member]:
        table = self._by_signature(nearer) if len(nearer) > crowds.MANY else None
        kept = []
        for member in members:
            rivals = table.like(self.parameters(member)) if table else nearer
            if not any(self.same_parameters(member, rival) for rival in rivals):
                kept.append(member)
        return kept

    def _by_signature(self, members: list[Member]) -> crowds.BySignature | None:
        return crowds.BySignature(members, map(self.parameters, members)) if self._language.lowerer.overloads else None

    def _own_like(self, type: Type, ancestor: Type, member: Member) -> Sequence[Member]:
        """The namesakes of a type's member in one of its ancestors, less some that cannot have its parameters."""
        name = member.symbol.name
        if ancestor.symbol and len(self._scopes.declared(ancestor.symbol.scope, name)) > crowds.MANY:
            key = "signatures", type.key, ancestor.identity, name
            if table := self._index.cached(key, lambda: self._by_signature(self.own(ancestor, name))):
                return table.like(self.parameters(member))
        return self.own(ancestor, name)

    def _one_of_each(self, members: list[Member], receiver: Type) -> list[Member]:
        """Of a requirement and its default, a call on an interface means the first, and on a type the second."""
        wanted = bool(receiver.symbol and receiver.symbol.flags & ir.IS_INTERFACE)
        preferred = [member for member in members if bool(member.symbol.flags & ir.IS_ABSTRACT) == wanted]
        if len(preferred) == len(members) or not self._language.extensible:
            return members
        return [m for m in members if m in preferred or not any(self.same_parameters(m, p) for p in preferred)]

    def _may_have(self, type: Type, name: str) -> bool:
        """A quick way to pass over the many names that are not members."""
        names = self._index.cached(("names", type.key), self._names, type)
        return names is None or name in names

    def _names(self, type: Type) -> set[str] | None:
        names: set[str] = set()
        for ancestor in (*self.ancestors(type), Type(ANY)):
            if ancestor.identity.startswith(ir.ROOT) or shapes.of_type(self._index, ancestor):
                return None
            shape = self._language.library.shapes.get(ancestor.name)
            names.update(self._scopes.table(ancestor.identity) if ancestor.symbol else shape.members if shape else ())
            names.update(
                name for extension in self.extensions(ancestor) for name in self._scopes.table(extension.scope)
            )
        return names

    def same_parameters(self, one: Member, other: Member) -> bool:
        """Whether one overrides the other, given that their names agree."""
        if not self._language.lowerer.overloads:
            return True
        mine, theirs = one.symbol.parameters, other.symbol.parameters
        if len(mine) != len(theirs) or not (one.symbol.key and other.symbol.key):
            return False
        if self._language.labels_select and [p.label for p in mine] != [p.label for p in theirs]:
            return False
        return all(
            a is None
            or b is None
            or fingerprint(a, a.name == ir.ARRAY) == fingerprint(b, b.name == ir.ARRAY)
            or (isinstance(a, Variable) and isinstance(b, Variable))
            for a, b in zip(self.parameters(one), self.parameters(other), strict=True)
        )

    def parameters(self, member: Member) -> list[Type | None]:
        return [substitute(type, member.bindings) for type in self._types.signature(member.symbol).parameters]

    def from_within(self, frame: Frame, name: str, use: int) -> Found:
        """A member that the body of a type names with no receiver."""
        assert frame.owner
        if name == ir.SELF_TYPE:
            return Variable(name, frame)
        type = self._types.enclosing(frame)
        if type is None:  # what is extended may be a namespace
            path = frame.owner.type and frame.owner.type.path
            extended = path and self._scopes.qualified(self._types.heading(frame.owner), path, AS_TYPE)
            return self._scopes.within(extended, name, use, frame.path) if isinstance(extended, Module) else None
        if frame.owner.kind == ir.EXTENSION:
            for argument in type.arguments:
                if isinstance(argument, Variable) and argument.name == name:
                    return argument
        found = self.find(type, name, use) if isinstance(type, Variable) or self._may_have(type, name) else []
        if not found and frame.owner.kind == ir.EXTENSION and type.symbol:
            outer = self._scopes.frame(type.symbol.frame)
            if outer.owner and outer.owner is not frame.owner:  # the types around the extended one are in view too
                return self.from_within(outer, name, use)
        return found or None

    def overridden(self, type: Type, member: Symbol) -> list[tuple[Symbol, Type]]:
        """The members of bases that a member stands in for, each with its type: the nearest on each line of descent."""
        own = Member(member, NO_BINDINGS)
        found: list[tuple[Symbol, Type]] = []
        passed: set[str] = set()
        for ancestor in self.ancestors(type)[1:]:
            if ancestor.identity in passed:
                continue
            for base in self._own_like(type, ancestor, own):
                symbol = base.symbol
                if (
                    symbol.key
                    and symbol.kind == member.kind
                    and self._language.dispatches(symbol, ancestor)
                    and self.same_parameters(own, base)
                ):
                    found.append((symbol, ancestor))
                    passed.update(further.identity for further in self.ancestors(ancestor))
        return found


def _composed(inner: Bindings, outer: Bindings) -> Bindings:
    return {name: substitute(type, outer) for name, type in inner.items()} if inner else inner
