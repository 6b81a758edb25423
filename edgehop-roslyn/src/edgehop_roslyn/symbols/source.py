"""Symbols for what the repository declares."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import Final, Protocol, TypeAlias

from edgehop import Entry
from edgehop_roslyn.symbols import known, mvvm, synthesized
from edgehop_roslyn.symbols.imports import Declarations, ImportScope
from edgehop_roslyn.symbols.inheritance import inherited_signature, signature_key
from edgehop_roslyn.symbols.metadata import MetadataDefinition
from edgehop_roslyn.symbols.namesakes import Parts
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.types import (
    MANY,
    Ancestry,
    Definition,
    Home,
    Member,
    Parameter,
    Type,
    TypeParameter,
    is_interface,
    substitute,
    type_parameter,
)
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import MemberHeader, TypeHeader

Constraints: TypeAlias = tuple[tuple[str, ...], tuple[Type, ...]]

_KINDS: Final = {"record": "class", "record struct": "struct"}
_IMPLIED_BASES: Final = {"struct": known.VALUE_TYPE, "enum": known.ENUM, "delegate": known.DELEGATE}


class Sources(Declarations, Protocol):
    """The universe, as the symbols in it need it."""

    home: Home
    generated: frozenset[str]  # the paths of the sources that a build left

    def definition(self, parts: Parts) -> SourceDefinition: ...

    def find(self, context: str, name: str, key: str) -> SourceDefinition | None: ...

    def imports(self, path: str, context: str, number: int) -> ImportScope: ...


class SourceTypeParameter(TypeParameter):
    __slots__ = ("_index", "_resolve")

    def __init__(
        self, universe: Sources, written: ir.TypeParameter, resolve: Callable[[], Constraints], special: tuple[str, ...]
    ) -> None:
        super().__init__(written.name, written.variance, special, universe.home)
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

    def __init__(self, universe: Sources, parts: Parts) -> None:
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

    def attributes(self) -> list[ir.Attribute]:
        return [found for _, part in self.parts.headers for found in part.attributes]

    def _type_parameter(self, position: int) -> Type:
        parts = [(path, header, header.type_parameters[position]) for path, header in self.parts.headers]
        constrained = [(path, header, each) for path, header, each in parts if each.special or each.constraints]
        path, header, written = (constrained or parts)[0]

        def resolve() -> Constraints:
            return written.special, self.scope(path, header.imports).resolve_all(written.constraints)

        return SourceTypeParameter(self.universe, written, resolve, written.special).instance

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
        return resolve_parameter(self.scope(self.path, header.imports), header.receiver) if header.receiver else None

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
        entries = self._entries_with(name)
        if name in synthesized.NAMES and self.parts.header.flavor.startswith("record"):
            return self._index.cached((name, self), self._resolve_record_members, name, entries)
        for entry in entries:
            if name in entry.value:
                return self._index.cached((name, self), self._resolve_members, name, entries)
        if self.flags & records.PARTIAL and name[:1].isupper() and self._index.cached((self, mvvm), self._uses_mvvm):
            return self._index.cached((name, self), self._resolve_mvvm_members, name)
        return ()

    def members_like(self, own: Type, other: Member, other_owner: Type) -> Sequence[Member]:
        members = self.members(other.name)
        if len(members) <= MANY:
            return members
        table = self._index.cached((own, other.name, signature_key), _by_signature, members, own)
        return table.get(signature_key(other, other_owner), ())

    def members_tagged(self, name: str, tag: int) -> Sequence[Member]:
        """Those of a name whose header has this tag."""
        return self._index.cached((self, name, _by_tag), _by_tag, self.members(name)).get(tag, ())

    def _entries_with(self, name: str) -> Sequence[Entry]:
        """Read no other name in them."""
        shard = self._shards[len(name) % records.MEMBER_SHARDS]
        entries = self._index.get_for(shard, name)
        if len(entries) <= MANY:
            return entries
        return self._index.cached((shard, _by_name), _by_name, entries).get(name, ())

    def _uses_mvvm(self) -> bool:
        return mvvm.is_used(
            [self.universe.imports(path, self.context, part.imports) for path, part in self.parts.headers]
        )

    def _resolve_mvvm_members(self, name: str) -> Sequence[Member]:
        return mvvm.generated(self, name, self.universe.imports(self.path, self.context, self.parts.header.imports))

    def _resolve_record_members(self, name: str, entries: Sequence[Entry]) -> Sequence[Member]:
        declared = self._resolve_members(name, entries)
        is_sealed = any(flags & records.SEALED for flags in self._inherited_flags(name))
        return declared if is_sealed else synthesized.with_synthesized(self, name, declared)

    def _resolve_members(self, name: str, entries: Sequence[Entry]) -> Sequence[Member]:
        declared: list[tuple[str, MemberHeader]] = [
            (path, header)
            for path, context, value in entries
            if context == self.context
            for header in value.get(name, ())
        ]
        if len(declared) == 1 and not declared[0][1].flags & records.PRIMARY:
            return [self._member(*declared[0])]
        if marked := [each for each in declared if records.is_markup(each[0])]:
            # What XAML declares gives way to what is written in C#, but not to its own copy that a build left.
            written = [each for each in declared if each not in marked and each[0] not in self.universe.generated]
            declared = written or marked[:1]
        # Of several declarations of one member, the first in this order is the symbol.
        declared.sort(key=lambda d: (d[1].condition is not None, d[1].flags & (records.PRIMARY | records.IMPLEMENTED)))
        declared.sort(key=lambda d: d[0] in self.universe.generated)
        members: dict[object, Member] = {}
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
                for _, context, headers in owner._entries_with(name):
                    if context == owner.context:
                        yield from (header.flags for header in headers.get(name, ()))

    def _member(self, path: str, header: MemberHeader) -> Member:
        member = resolve_member(self, header, lambda: self.scope(path, header.imports))
        if not member.flags & records.ACCESS:
            member.flags |= records.PUBLIC if self.kind in ("interface", "enum") else records.PRIVATE
        member.path, member.condition = path, header.condition or self.condition
        member.flags |= self.flags & records.PACKAGE
        if self.node and self.kind != "delegate":
            member.node = f"{records.digest(path):x}:{self.key}.{header.name}:{header.tag:x}"
        for written in header.attributes:
            match written:
                case ir.Attribute("OverloadResolutionPriority", _, (ir.Integer(priority), *_)):
                    member.priority = priority
        return member


def _by_name(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    table: dict[str, list[Entry]] = {}
    for entry in entries:
        for name in entry.value:
            table.setdefault(name, []).append(entry)
    return table


def _by_signature(members: Sequence[Member], owner: Type) -> dict[tuple[object, ...], list[Member]]:
    table: dict[tuple[object, ...], list[Member]] = {}
    for member in members:
        table.setdefault(signature_key(member, owner), []).append(member)
    return table


def _by_tag(members: Sequence[Member]) -> dict[int, list[Member]]:
    table: dict[int, list[Member]] = {}
    for member in members:
        if member.node:
            table.setdefault(member.header.tag, []).append(member)
    return table


def resolve_parameter(scope: Scope, written: ir.Parameter) -> Parameter:
    name, modifiers, is_optional = written.name, written.modifiers, written.default is not None
    if not (modifiers or written.attributes):
        return Parameter(name, scope.resolve(written.type), "", is_optional)
    passing = "in" if "readonly" in modifiers else next((m for m in modifiers if m in ("ref", "out", "in")), "")
    is_optional |= any(attribute.name == "Optional" for attribute in written.attributes)
    return Parameter(name, scope.resolve(written.type), passing, is_optional, "params" in modifiers)


def resolve_member(owner: SourceDefinition, header: MemberHeader, around: Callable[[], Scope]) -> Member:
    """A member or a local function. `around` gives the scope in which it is declared, each time that one is needed."""
    inherits = bool(header.flags & records.OVERRIDE or header.interface)

    def declare(position: int, written: ir.TypeParameter) -> Type:
        def resolve() -> Constraints:
            if inherits and (origin := inherited_signature(member)):
                special, types = type_parameter(origin[0].type_parameters[position]).constraints()
                return special, tuple(substitute(constraint, origin[1]) for constraint in types)
            return written.special, around().with_type_parameters(own).resolve_all(written.constraints)

        # Where constraints are inherited, `T?` means `Nullable<T>` unless the declaration says otherwise.
        is_nullable = inherits and not written.special and _is_nullable_in(header, written.name)
        return SourceTypeParameter(
            owner.universe, written, resolve, ("struct",) if is_nullable else written.special
        ).instance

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


def _is_nullable_in(record: ir.Record, name: str) -> bool:
    wanted = ir.NullableType(ir.Name(name))
    return any(part == wanted or _is_nullable_in(part, name) for part in ir.parts(record))


def _shape(member: Member) -> tuple[object, ...]:
    """What the two halves of a partial member share, though they may name their type parameters differently."""
    own = list(member.type_parameters)

    def skeleton(written: Type) -> object:
        bare = written.bare
        return own.index(bare) if bare in own else (bare.definition.name, *map(skeleton, bare.arguments))

    return len(own), *((bool(parameter.passing), skeleton(parameter.type)) for parameter in member.parameters)
