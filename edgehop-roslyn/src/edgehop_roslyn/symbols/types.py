"""Types and their members. A type is a definition applied to arguments and is interned, so identity is equality.

Arrays, pointers, type parameters, anonymous types and types that we know only by name have definitions too, which
gives substitution, conversion and inference one shape to handle.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Final, TypeAlias

from edgehop_roslyn import framework
from edgehop_roslyn.syntax import records

METHOD_FLAVORS: Final = frozenset(("method", "constructor", "destructor", "operator", "conversion"))
Substitution: TypeAlias = Mapping["Type", "Type"]
# Where constructed types are interned. Those that involve source die with its index; the rest are in `_FRAMEWORK`.
Home: TypeAlias = dict[tuple["Definition", tuple["Type", ...], tuple[str | None, ...] | None], "Type"]

MANY: Final = 16  # namesakes; more are indexed, and not tried one by one

_FRAMEWORK: Final[Home] = {}
_NO_HEADER: Final = records.MemberHeader("", "")
_MOST_ANCESTORS: Final = 500  # `interface I<T> : I<I<T>>` has no end of them
_DEEPEST: Final = 100  # of type arguments, which each `var b = new { a };` takes one level deeper


class Definition:
    """What a type is before its arguments are given."""

    __slots__ = (
        *("_ancestry", "canonical", "condition", "flags", "home", "instance", "is_tuple", "key", "kind", "name"),
        *("namespace", "node", "outer", "type_parameters"),
    )

    def __init__(
        self,
        name: str,
        kind: str,
        type_parameters: tuple[Type, ...] = (),
        home: Home | None = None,
        canonical: Definition | None = None,
    ) -> None:
        self.name = self.key = name
        # class, struct, interface, enum, delegate, extension, array, pointer, parameter, anonymous or unknown
        self.kind = kind
        self.type_parameters = type_parameters  # those of the outer types first
        self.home = home
        self.canonical = canonical or self  # another spelling of the same type: `object` for `dynamic`
        self.flags = 0
        self.namespace = ""
        self.outer: Definition | None = None
        self.node: str | None = None  # its key in the graph, if the repository declares it
        self.condition: str | None = None
        self.is_tuple = False
        self._ancestry: Ancestry | None = None
        self.instance = Type(self, type_parameters, None, home)

    @property
    def arity(self) -> int:
        return len(self.type_parameters) - (len(self.outer.type_parameters) if self.outer else 0)

    def bases(self) -> tuple[Type, ...]:
        """The base class, if it has one, and then the interfaces."""
        return ()

    def members(self, name: str) -> Sequence[Member]:
        """Those that it declares itself."""
        return ()

    def members_like(self, own: Type, other: Member, other_owner: Type) -> Sequence[Member]:
        """The namesakes of another type's member, less some that cannot have its signature. `own` constructs this."""
        return self.members(other.name)

    def member_names(self) -> Sequence[str]:
        return ()

    def nested(self, name: str, arity: int) -> Definition | None:
        return None

    def inherits_framework_types(self) -> bool:
        """Whether it may have a nested type that the repository does not declare."""
        return True

    def ancestry(self) -> Ancestry:
        if self._ancestry is None:
            self._ancestry = Ancestry.of(self.instance)
        return self._ancestry

    def __repr__(self) -> str:
        return self.key


class Type:
    __slots__ = (
        *("_ancestry", "_mapping", "arguments", "bare", "definition", "depth", "home", "is_open", "is_vague", "kind"),
        *("names", "public_members", "signature", "text", "type"),
    )
    is_shaped: Final = False  # as a value; see `binding.values`

    def __init__(
        self,
        definition: Definition,
        arguments: tuple[Type, ...],
        names: tuple[str | None, ...] | None,
        home: Home | None,
    ) -> None:
        self.definition, self.arguments, self.home = definition, arguments, home
        self.names = names  # of a tuple's elements
        self.kind = definition.kind
        self.type = self  # a type stands for any value of it, wherever an operand is expected
        self.is_open = self.kind == "parameter"
        self.is_vague = self.kind == "unknown"  # it is, or is made of, a type that we cannot see into
        self.text: str | None = None  # kept for `display.qualified`
        self.public_members: dict[tuple[Type, str, bool | None], list[Candidate]] | None = None  # for `Lookup`
        self.signature: Candidate | None = None  # kept for `delegate_signature`
        self._ancestry: Ancestry | None = None
        self._mapping: Substitution | None = None
        is_bare = names is None and definition.canonical is definition
        self.depth = 0  # how far its arguments nest
        for argument in arguments:
            self.depth = max(self.depth, argument.depth + 1)
            self.is_open |= argument.is_open
            self.is_vague |= argument.is_vague
            is_bare &= argument.bare is argument
        # Without what identity conversions ignore.
        self.bare: Type = self if is_bare else construct(definition.canonical, tuple(a.bare for a in arguments))

    @property
    def mapping(self) -> Substitution:
        """From the definition's type parameters to this type's arguments."""
        if self._mapping is None:
            pairs = zip(self.definition.type_parameters, self.arguments, strict=False)
            self._mapping = {parameter: argument for parameter, argument in pairs if parameter is not argument}
        return self._mapping

    def ancestry(self) -> Ancestry:
        general = self.definition.ancestry()  # asked for each time, so that it is recorded
        if self._ancestry is None:
            self._ancestry = general if self is self.definition.instance else general.substituted(self)
        return self._ancestry

    def seen_as(self, definition: Definition) -> Sequence[Type]:
        """Itself, or those of its ancestors, that have this definition."""
        if self.definition is definition:
            return (self,)
        general = self.definition.ancestry().by_definition.get(definition, ())
        return [substitute(t, self.mapping) for t in general] if general and self.arguments else general

    def __repr__(self) -> str:
        return f"{self.definition}{list(self.arguments) or ''}"


class Ancestry:
    """A type and all that it derives from."""

    __slots__ = ("by_definition", "chain", "is_incomplete")

    def __init__(self, chain: list[Type], by_definition: dict[Definition, list[Type]], is_incomplete: bool) -> None:
        self.chain = chain  # where its members are looked for, in order
        self.by_definition = by_definition
        self.is_incomplete = is_incomplete  # an ancestor is unknown, and may have ancestors of its own

    @staticmethod
    def of(start: Type) -> Ancestry:
        found, by_definition = [start], {start.definition.canonical: [start]}
        searched: set[Type] = set()  # a class's interfaces add nothing to its members
        for current in found:
            for written in current.definition.bases():
                base = substitute(written, current.mapping)
                if current.kind == "parameter" or (
                    current.kind == "interface" and (current is start or current.bare in searched)
                ):
                    searched.add(base.bare)
                known = by_definition.setdefault(base.definition.canonical, [])
                repeats = known and (base.kind != "interface" or any(base.bare is other.bare for other in known))
                if not repeats and len(found) < _MOST_ANCESTORS:
                    known.append(base)
                    found.append(base)
        chain = [t for t in found if t is start or not is_interface(t) or t.bare in searched]
        chain.sort(key=lambda t: t.definition.key == "System.Object")
        return Ancestry(chain, by_definition, any(t.kind == "unknown" for t in found))

    def substituted(self, start: Type) -> Ancestry:
        mapping = start.mapping
        by_definition = {key: [substitute(t, mapping) for t in types] for key, types in self.by_definition.items()}
        chain = [start, *(substitute(t, mapping) for t in self.chain[1:])]
        return Ancestry(chain, by_definition, self.is_incomplete)


class TypeParameter(Definition):
    __slots__ = ("special", "variance")

    def __init__(self, name: str, variance: str = "", special: tuple[str, ...] = (), home: Home | None = None) -> None:
        super().__init__(name, "parameter", (), home)
        self.variance, self.special = variance, special

    def constraints(self) -> tuple[tuple[str, ...], tuple[Type, ...]]:
        """The keywords and the types after `where`, written or inherited."""
        return self.special, ()


class Namespace:
    """A dotted name that is no type we know: a namespace, or something of a package's."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


class Parameter:
    __slots__ = ("is_optional", "is_params", "name", "passing", "type")

    def __init__(self, name: str, type: Type, passing: str = "", is_optional: bool = False, is_params: bool = False):
        self.name, self.type, self.is_optional, self.is_params = name, type, is_optional, is_params
        self.passing = passing  # "", "ref", "out" or "in"


class Member:
    __slots__ = (
        *("condition", "flags", "flavor", "has_params", "header", "interface", "is_method", "name", "node", "owner"),
        *("is_static", "made_from", "parameters", "path", "priority", "record", "required", "type", "type_parameters"),
    )

    def __init__(
        self,
        name: str,
        flavor: str,
        flags: int,
        owner: Definition,
        type: Type,
        parameters: tuple[Parameter, ...] = (),
        type_parameters: tuple[Type, ...] = (),
    ) -> None:
        self.name, self.flavor, self.flags, self.owner = name, flavor, flags, owner
        self.type = type  # of its value or result
        self.parameters, self.type_parameters = parameters, type_parameters
        self.is_method = flavor in METHOD_FLAVORS
        self.is_static = bool(flags & records.STATIC)
        self.has_params = bool(parameters) and parameters[-1].is_params
        self.required = sum([not (p.is_optional or p.is_params) for p in parameters]) if parameters else 0
        self.priority = 0  # [OverloadResolutionPriority]
        self.interface: Type | None = None  # of an explicit implementation
        self.header = _NO_HEADER  # of one that the repository declares
        self.made_from: Member | None = None  # of one that a generator writes: a use of it is a use of that
        self.record: framework.Member | None = None  # of one from a library
        self.node: str | None = None  # its key in the graph
        self.path: str | None = None
        self.condition: str | None = None

    def __repr__(self) -> str:
        return f"{self.owner}.{self.name}{[p.type for p in self.parameters] if self.is_method else ''}"


class Candidate:
    """A member as seen through a constructed type."""

    __slots__ = ("is_weak", "member", "origin", "owner", "parameter_types", "parameters", "type", "type_parameters")

    def __init__(self, member: Member, owner: Type, is_weak: bool = False) -> None:
        self.member, self.owner = member, owner
        self.origin = owner  # where it was first declared, if it is an override
        self.is_weak = is_weak  # taken only when nothing else applies: perhaps internal, or under another `#if`
        self.parameters, self.type_parameters = member.parameters, member.type_parameters
        if owner.arguments:
            mapping = owner.mapping
            self.type = substitute(member.type, mapping)
            self.parameter_types = [substitute(parameter.type, mapping) for parameter in member.parameters]
        else:
            self.type = member.type
            self.parameter_types = [parameter.type for parameter in member.parameters]

    def __repr__(self) -> str:
        return repr(self.member)


def type_parameter(parameter: Type) -> TypeParameter:
    assert isinstance(parameter.definition, TypeParameter)
    return parameter.definition


def is_interface(candidate: Type) -> bool:
    """For a type known only by name, we go by the convention."""
    if candidate.kind != "unknown":
        return candidate.kind == "interface"
    name = candidate.definition.name
    return name[:1] == "I" and name[1:2].isupper() and not name.startswith(("IO", "IP", "ID3", "IL"))


def construct(definition: Definition, arguments: tuple[Type, ...], names: tuple[str | None, ...] | None = None) -> Type:
    if names is None and arguments == definition.type_parameters:
        return definition.instance
    home = definition.home
    if home is None:
        for argument in arguments:
            if argument.home is not None:
                home = argument.home
                break
    table = _FRAMEWORK if home is None else home
    key = (definition, arguments, names)
    found = table.get(key)
    if found is None:
        if any(argument.depth >= _DEEPEST for argument in arguments):
            return construct(definition, (UNKNOWN,) * len(arguments), names)
        found = table[key] = Type(definition, arguments, names, home)
    return found


def substitute(written: Type, mapping: Substitution) -> Type:
    if not written.is_open or not mapping:
        return written
    if not written.arguments:
        return mapping.get(written, written)
    arguments = [substitute(a, mapping) if a.arguments else mapping.get(a, a) for a in written.arguments]
    return construct(written.definition, tuple(arguments), written.names)


def mentions(written: Type, parameters: Container[Type]) -> bool:
    """Whether one of the type parameters occurs in a type."""
    if not written.is_open:
        return False
    return any(mentions(a, parameters) for a in written.arguments) if written.arguments else written in parameters


# The type of an expression that we could not bind.
UNKNOWN: Final = Definition("?", "unknown").instance
