"""Symbols for what the repository declares."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from edgehop import Entry
from edgehop_roslyn.symbols import known, synthesized
from edgehop_roslyn.symbols.inheritance import inherited_signature
from edgehop_roslyn.symbols.members import Member, Parameter
from edgehop_roslyn.symbols.metadata import MetadataDefinition
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.types import (
    Ancestry,
    Definition,
    Type,
    TypeParameter,
    is_interface,
    substitute,
    type_parameter,
)
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import MemberHeader, TypeHeader

if TYPE_CHECKING:
    from edgehop_roslyn.symbols.universe import Universe

Constraints: TypeAlias = tuple[tuple[str, ...], tuple[Type, ...]]

_KINDS: Final = {"record": "class", "record struct": "struct"}
_IMPLIED_BASES: Final = {"struct": known.VALUE_TYPE, "enum": known.ENUM, "delegate": known.DELEGATE}


class Parts:
    """The headers of one type in one project, by path. Those in `#if` branches not taken count only when alone."""

    __slots__ = ("context", "flags", "header", "headers", "lists_bases", "path")

    def __init__(self, context: str, header: TypeHeader, path: str) -> None:
        self.context, self.header, self.path, self.flags = context, header, path, header.flags
        self.headers = [(path, header)]
        self.lists_bases = bool(header.bases)

    def add(self, header: TypeHeader, path: str) -> None:
        self.lists_bases |= bool(header.bases)
        if self.header.condition and not header.condition:
            self.header, self.path, self.flags, self.headers = header, path, header.flags, [(path, header)]
        elif self.header.condition or not header.condition:
            self.flags |= header.flags
            self.headers.append((path, header))


class SourceTypeParameter(TypeParameter):
    __slots__ = ("_index", "_resolve")

    def __init__(
        self, universe: Universe, written: Sequence[Any], resolve: Callable[[], Constraints], special: tuple[str, ...]
    ) -> None:
        super().__init__(written[0], written[1], special, universe.home)
        self._index, self._resolve = universe.index, resolve

    def constraints(self) -> Constraints:
        return self._index.cached((self, "constraints"), self._resolve)

    def bases(self) -> tuple[Type, ...]:
        special, types = self.constraints()
        return *types, known.VALUE_TYPE if "struct" in special or "unmanaged" in special else known.OBJECT

    def ancestry(self) -> Ancestry:
        return self._index.cached(self, Ancestry.of, self.instance)


class SourceDefinition(Definition):
    __slots__ = ("_index", "_resolving_bases", "_shards", "context", "parts", "path", "universe")

    def __init__(self, universe: Universe, parts: Parts) -> None:
        header = parts.header
        self.universe, self._index = universe, universe.index
        self.parts, self.context, self.path = parts, parts.context, parts.path
        outer = universe.find(parts.context, header.outer_name, header.container) if header.outer_name else None
        own = tuple(self._type_parameter(position) for position in range(len(header.type_parameters)))
        kind = _KINDS.get(header.flavor, header.flavor)
        super().__init__(header.name, kind, (outer.type_parameters if outer else ()) + own, universe.home)
        self.key, self.outer, self.flags, self.condition = header.key, outer, parts.flags, header.condition
        self.namespace = outer.namespace if outer else header.container
        if outer and not self.flags & records.ACCESS:
            self.flags |= records.PUBLIC if outer.kind == "interface" or kind == "extension" else records.PRIVATE
        # Keyed by file and not by project, so that a file linked into several is in the graph once.
        self.node = f"{records.digest(parts.path):x}:{header.key}" if parts.path else None
        if not parts.path:  # a framework's shape
            self.flags |= records.PACKAGE
        self._shards = [records.members_key(header.key, shard) for shard in range(records.MEMBER_SHARDS)]
        self._resolving_bases = False

    def scope(self, path: str, imports: int, type_parameters: tuple[Type, ...] = ()) -> Scope:
        """The scope inside one of its parts."""
        return Scope(self.universe.imports(path, self.context, imports), self, type_parameters)

    def attributes(self) -> list[records.AttributeSyntax]:
        return [records.AttributeSyntax._make(found) for _, part in self.parts.headers for found in part.attributes]

    def _type_parameter(self, position: int) -> Type:
        parts = [(path, header, header.type_parameters[position]) for path, header in self.parts.headers]
        path, header, written = next((part for part in parts if part[2][2] or part[2][3]), parts[0])

        def resolve() -> Constraints:
            return written[2], self.scope(path, header.imports).resolve_all(written[3])

        return SourceTypeParameter(self.universe, written, resolve, written[2]).instance

    def bases(self) -> tuple[Type, ...]:
        if self._resolving_bases:  # a name in the list is sought among the nested types of the bases
            return ()
        return self._index.cached((self, "bases"), self._resolve_bases)

    def _resolve_bases(self) -> tuple[Type, ...]:
        self._resolving_bases = True
        try:
            listed = [base for path, part in self.parts.headers for base in self.listed_bases(path, part)]
        finally:
            self._resolving_bases = False
        classes = [base for base in listed if not is_interface(base)] if self.kind == "class" else []
        base = min(classes, key=lambda t: t.kind == "unknown", default=_IMPLIED_BASES.get(self.kind, known.OBJECT))
        return base, *dict.fromkeys(t for t in listed if t is not base and t.kind in ("interface", "unknown"))

    def inherits_framework_types(self) -> bool:
        if self.kind != "class" or not self.parts.lists_bases:
            return False
        return self._index.cached((self, "nests"), self._has_framework_base_with_nested_types)

    def _has_framework_base_with_nested_types(self) -> bool:
        classes: list[Definition] = [
            self
        ]  # not `ancestry`, which needs the interfaces' lists, and one may be under way
        for current in classes:
            classes += [base.definition for base in current.bases()[:1] if base.definition not in classes]
        return any(isinstance(base, MetadataDefinition) and base.record.nested for base in classes)

    def listed_bases(self, path: str, header: TypeHeader) -> tuple[Type, ...]:
        if not header.bases or self.kind == "enum":
            return ()
        outside = Scope(self.universe.imports(path, self.context, header.imports), self.outer, self.type_parameters)
        return tuple(t for t in outside.resolve_all(header.bases) if t.definition is not self and t.kind != "parameter")

    def receiver(self) -> Parameter | None:
        """The parameter of an extension block."""
        return self._index.cached((self, "receiver"), self._resolve_receiver)

    def _resolve_receiver(self) -> Parameter | None:
        header = self.parts.header
        return header.receiver and resolve_parameter(self.scope(self.path, header.imports), header.receiver)

    def ancestry(self) -> Ancestry:
        return self._index.cached(self, Ancestry.of, self.instance)

    def nested(self, name: str, arity: int) -> Definition | None:
        for parts in self.universe.namesakes(name).source.get(self.key, ()):
            if parts.context == self.context and len(parts.header.type_parameters) == arity and parts.header.outer_name:
                return self.universe.definition(parts)
        return None

    def member_names(self) -> Sequence[str]:
        entries = [entry for key in self._shards for entry in self._index.get(key) if entry.context == self.context]
        return sorted({name for entry in entries for name in entry.value})

    def members(self, name: str) -> Sequence[Member]:
        entries = self._index.get(self._shards[len(name) % records.MEMBER_SHARDS])
        if name in synthesized.NAMES and self.parts.header.flavor.startswith("record"):
            return self._index.cached((name, self), self._resolve_record_members, name, entries)
        for entry in entries:
            if name in entry[2]:
                return self._index.cached((name, self), self._resolve_members, name, entries)
        return ()

    def _resolve_record_members(self, name: str, entries: Sequence[Entry]) -> Sequence[Member]:
        declared = self._resolve_members(name, entries)
        is_sealed = any(flags & records.SEALED for flags in self._inherited_flags(name))
        return declared if is_sealed else synthesized.with_synthesized(self, name, declared)

    def _resolve_members(self, name: str, entries: Sequence[Entry]) -> Sequence[Member]:
        declared = [
            (path, MemberHeader._make(header))
            for path, context, value in entries
            if context == self.context
            for header in value.get(name, ())
        ]
        if len(declared) == 1 and not declared[0][1].flags & records.PRIMARY:
            return [self._member(*declared[0])]
        # Of several declarations of one member, the first in this order is the symbol.
        declared.sort(key=lambda d: (d[1].condition is not None, d[1].flags & (records.PRIMARY | records.IMPLEMENTED)))
        members: dict[Any, Member] = {}
        built = {header.tag for _, header in declared if not header.condition}
        for path, header in declared:
            if header.condition and header.tag in built:
                continue
            member = self._member(path, header)
            own = path, header.tag, header.flags & records.PRIMARY
            members.setdefault(_shape(member) if header.flags & records.PARTIAL else own, member)
        is_positional = name != records.CONSTRUCTOR and any(header.flags & records.PRIMARY for _, header in declared)
        if is_positional and (len(members) > 1 or self._inherits(name)):
            return [member for member in members.values() if not member.flags & records.PRIMARY]
        return list(members.values())

    def _inherits(self, name: str) -> bool:
        """Whether a record's parameter finds its property in a base, and so declares none."""
        flags = next(self._inherited_flags(name), 0)
        return bool(flags & (records.ACCESS ^ records.PRIVATE)) and not flags & records.ABSTRACT

    def _inherited_flags(self, name: str) -> Iterator[int]:
        """Those of the bases' members, read from their headers, since resolving them could lead back here."""
        for base in self.ancestry().chain[1:]:
            if isinstance(owner := base.definition, SourceDefinition):
                for _, context, headers in self._index.get(owner._shards[len(name) % records.MEMBER_SHARDS]):
                    if context == owner.context:
                        yield from (MemberHeader._make(header).flags for header in headers.get(name, ()))

    def _member(self, path: str, header: MemberHeader) -> Member:
        member = resolve_member(self.universe, self, header, lambda: self.scope(path, header.imports))
        if not member.flags & records.ACCESS:
            member.flags |= records.PUBLIC if self.kind in ("interface", "enum") else records.PRIVATE
        member.path, member.condition = path, header.condition or self.condition
        member.flags |= self.flags & records.PACKAGE
        if self.node and self.kind != "delegate":
            member.node = f"{records.digest(path):x}:{self.key}.{header.name}:{header.tag:x}"
        for name, arguments, _ in header.attributes:
            if name == "OverloadResolutionPriority" and arguments and arguments[0][0] == ir.INTEGER:
                member.priority = arguments[0][1]
        return member


def resolve_parameter(scope: Scope, written: Sequence[Any]) -> Parameter:
    name, syntax, modifiers, default, attributes = written
    if not (modifiers or attributes):
        return Parameter(name, scope.resolve(syntax), "", default is not None)
    passing = "in" if "readonly" in modifiers else next((m for m in modifiers if m in ("ref", "out", "in")), "")
    is_optional = default is not None or any(attribute[0] == "Optional" for attribute in attributes)
    return Parameter(name, scope.resolve(syntax), passing, is_optional, "params" in modifiers)


def resolve_member(universe: Universe, owner: Definition, header: MemberHeader, around: Callable[[], Scope]) -> Member:
    """A member or a local function. `around` gives the scope in which it is declared, each time that one is needed."""
    inherits = bool(header.flags & records.OVERRIDE or header.interface)

    def declare(position: int, written: Sequence[Any]) -> Type:
        def resolve() -> Constraints:
            if inherits and (origin := inherited_signature(member)):
                special, types = type_parameter(origin[0].type_parameters[position]).constraints()
                return special, tuple(substitute(constraint, origin[1]) for constraint in types)
            return written[2], around().with_type_parameters(own).resolve_all(written[3])

        # Where constraints are inherited, `T?` means `Nullable<T>` unless the declaration says otherwise.
        is_nullable = inherits and not written[2] and _is_nullable_in((header.type, header.parameters), written[0])
        return SourceTypeParameter(universe, written, resolve, ("struct",) if is_nullable else written[2]).instance

    own = tuple(starmap(declare, enumerate(header.type_parameters))) if header.type_parameters else ()
    scope = around().with_type_parameters(own)
    parameters = (
        tuple([resolve_parameter(scope, written) for written in header.parameters]) if header.parameters else ()
    )
    if header.flavor == "enum member":
        result = owner.instance
    else:
        result = known.VOID if header.flavor in ("constructor", "destructor") else scope.resolve(header.type)
    member = Member(header.name, header.flavor, header.flags, owner, result, parameters, own)
    member.header = header
    if header.interface:
        member.interface = scope.resolve(header.interface)
    return member


def _is_nullable_in(written: Any, name: str) -> bool:
    if not isinstance(written, tuple):
        return False
    return written == (ir.NULLABLE_TYPE, (ir.NAME, name, 0, ())) or any(_is_nullable_in(part, name) for part in written)


def _shape(member: Member) -> tuple[object, ...]:
    """What the two halves of a partial member share, though they may name their type parameters differently."""
    own = list(member.type_parameters)

    def outline(written: Type) -> object:
        bare = written.bare
        return own.index(bare) if bare in own else (bare.definition.name, *map(outline, bare.arguments))

    return len(own), *((bool(parameter.passing), outline(parameter.type)) for parameter in member.parameters)
