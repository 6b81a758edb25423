"""C#'s types and members, as frameworks see them. Other members' code is traced once for all files."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Final

from edgehop import BoundDeclaration, BoundParameter, BoundProject, BoundType, External, Symbol, Unit, terms
from edgehop_roslyn.binding.file import Part, SourceFile, binder_for
from edgehop_roslyn.hosting import attributes, tracing
from edgehop_roslyn.hosting.arguments import give, in_order
from edgehop_roslyn.hosting.tracer import Placing, Trace
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.inheritance import implemented_members, inherited_signature
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Member, Type, is_interface
from edgehop_roslyn.symbols.universe import Universe
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import MemberBody

_MODIFIERS: Final = {
    "public": records.PUBLIC,
    "static": records.STATIC,
    "abstract": records.ABSTRACT,
    "virtual": records.VIRTUAL,
    "override": records.OVERRIDE,
}
_TYPE_KINDS: Final = {
    **{kind: kind for kind in ("interface", "struct", "enum", "delegate", "unknown")},
    "parameter": "type parameter",
}
_MEMBER_KINDS: Final = {"constructor": "constructor", "property": "property", "indexer": "property", "event": "event"}


class Views:
    """One serves all the files behind an index, so it keeps only what no lookup went into."""

    def __init__(self, universe: Universe) -> None:
        self.universe, self.index = universe, universe.index
        self._types: dict[Type, BoundType] = {}

    @staticmethod
    def of(universe: Universe) -> Views:
        if Views not in universe.index.shared:
            universe.index.shared[Views] = Views(universe)
        views: Views = universe.index.shared[Views]
        return views

    def type(self, shown: Type | None) -> BoundType | None:
        return None if shown is None or shown is UNKNOWN else self.any_type(shown)

    def any_type(self, shown: Type) -> BoundType:
        found = self._types.get(shown)
        if found is None:
            arguments = tuple(map(self.any_type, shown.arguments))
            found = self._types[shown] = BoundType(TypeView(self, shown.definition), arguments)
        return found

    def member(self, shown: Member) -> MemberView:
        return MemberView(self, shown)

    def find(self, address: str) -> MemberView | None:
        key, name, type_key, type_name, context = address.split("\n")
        owner = self.universe.find(context, type_name, type_key)
        return next((self.member(each) for each in owner.members(name) if each.node == key), None) if owner else None

    def project(self, context: str) -> BoundProject:
        project = self.universe.project(context)
        hosts = [folder for entry in self.index.get(f"hosts:{context}") for folder in entry.value]
        references = project.settings.references
        return BoundProject(context, project.assembly, references, project.packages, hosts)

    def attributes(
        self, owner: SourceDefinition, path: str, imports: int, written: Sequence[ir.Attribute]
    ) -> list[terms.Invoke]:
        def term_of(code: ir.Code) -> terms.Term:
            """Few attributes matter to any framework, so their arguments are traced only when they are asked for."""
            if isinstance(code, ir.String) and code.text is not None:
                return terms.Constant(code.text)
            return terms.Deferred(lambda: tracing.expression(self, binder_for(owner, path, imports), code))

        return [attributes.trace(self, owner.scope(path, imports), term_of, each) for each in written]

    def trace(self, member: Member) -> Trace | None:
        """None if the member has no code."""
        return self.index.cached((Trace, member), self._trace, member) if member.node else None

    def _trace(self, member: Member) -> Trace | None:
        owner = member.owner
        assert isinstance(owner, SourceDefinition)
        key = records.code_key(owner.key, member.name)
        for entry in self.index.get(key):
            # What a Razor file's code means also rests on its tags, which the entry does not cover.
            guard = key if entry.path.lower().endswith(".cs") else None
            for file, part, found, body in (
                self.bodies(owner, entry.path, guard) if entry.context == owner.context else ()
            ):
                if found is member and (body.code or body.initializer):
                    placing = Placing(file.positions.line)
                    return tracing.trace(self, part.binder, member, tracing.code_of(body), placing)
        return None

    def bodies(
        self, owner: SourceDefinition, path: str, guard: str | None
    ) -> Iterator[tuple[SourceFile, Part, Member, MemberBody]]:
        """The members of a type that a file declares."""
        if (body := self.index.body(path, owner.context, guard)) is None:
            return
        file = SourceFile(Unit(path, owner.context), body, self.index)
        for part in file.parts(only=owner.key):
            yield from ((file, part, member, member_body) for member, member_body in file.members(part))


def _modifiers(flags: int) -> list[str]:
    return [name for name, flag in _MODIFIERS.items() if flags & flag]


class TypeView(Symbol):
    def __init__(self, views: Views, definition: Definition) -> None:
        self._views, self._definition = views, definition
        self.name, self.key, self.kind = definition.name, definition.node, _TYPE_KINDS.get(definition.kind, "class")
        self.path = definition.path if isinstance(definition, SourceDefinition) and self.key else None

    @property
    def qualified_name(self) -> str:
        outer = self.owner.qualified_name if self.owner else self._definition.namespace
        return f"{outer}.{self.name}" if outer else self.name

    @property
    def modifiers(self) -> Collection[str]:
        instance = self._definition.instance
        is_abstract = instance.bare is known.OBJECT or is_interface(instance)
        return _modifiers(self._definition.flags | (records.ABSTRACT if is_abstract else 0))

    @property
    def owner(self) -> BoundDeclaration | None:
        return TypeView(self._views, self._definition.outer) if self._definition.outer else None

    @property
    def project(self) -> BoundProject | None:
        return self._views.project(self._definition.context) if isinstance(self._definition, SourceDefinition) else None

    @property
    def type_parameters(self) -> Sequence[BoundType]:
        return [self._views.any_type(each) for each in self._definition.type_parameters]

    @property
    def outer_arity(self) -> int:
        return len(self._definition.type_parameters) - self._definition.arity

    @property
    def bases(self) -> Sequence[BoundType]:
        return [self._views.any_type(base) for base in self._definition.bases() if base is not known.OBJECT]

    def ancestors(self) -> Sequence[BoundType]:
        return self._views.index.cached((TypeView, self._definition), self._ancestors)

    def _ancestors(self) -> Sequence[BoundType]:
        ancestry = self._definition.ancestry()
        found = dict.fromkeys([*ancestry.chain, *(each for same in ancestry.by_definition.values() for each in same)])
        return [self._views.any_type(each) for each in found if each is not known.OBJECT or len(found) == 1]

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        names = self._definition.member_names() if name is None else [name]
        return [self._views.member(member) for each in names for member in self._definition.members(each)]

    def constructors(self) -> Sequence[BoundDeclaration]:
        """For a class that declares none, that of a base which its implied one calls."""
        if own := self.members(records.CONSTRUCTOR):
            return own
        implied = _implied_constructor(self._definition)
        return [self._views.member(implied)] if implied else []

    def written_attributes(self) -> Sequence[terms.Invoke]:
        owner = self._definition
        if not isinstance(owner, SourceDefinition):
            return ()
        found: list[terms.Invoke] = []
        for number, (path, header) in enumerate(owner.parts.headers):
            if header.attributes:
                written = owner, path, header.imports, header.attributes
                found += self._views.index.cached((terms.Invoke, owner, number), self._views.attributes, *written)
        return found


def _implied_constructor(definition: Definition) -> Member | None:
    """The constructor of a base in the repository that runs when no other is named."""
    for base in definition.ancestry().chain[1:]:
        if base.definition.node and (declared := base.definition.members(records.CONSTRUCTOR)):
            return min((each for each in declared if not each.required), key=lambda m: len(m.parameters), default=None)
    return None


class MemberView(Symbol):
    def __init__(self, views: Views, member: Member) -> None:
        self._views, self._member = views, member
        self.name, self.key, self.path = member.name, member.node, member.path
        self.kind = _MEMBER_KINDS.get(member.flavor) or ("method" if member.is_method else "field")

    @property
    def member(self) -> Member:
        return self._member

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.qualified_name}.{self.name}"

    @property
    def modifiers(self) -> Collection[str]:
        is_contract = self._member.owner.kind == "interface" and not self._member.is_static
        found = _modifiers(self._member.flags | (records.ABSTRACT if is_contract else 0))
        is_stored = self._member.flags & (records.AUTOMATIC | records.SETTABLE | records.PRIMARY)
        return [*found, "computed"] if self.kind == "property" and self.key and not is_stored else found

    @property
    def owner(self) -> BoundDeclaration:
        return self._views.any_type(self._member.owner.instance).declaration

    @property
    def project(self) -> BoundProject | None:
        return self.owner.project

    @property
    def type(self) -> BoundType | None:
        return self._views.type(self._member.type)

    @property
    def parameters(self) -> Sequence[BoundParameter]:
        return [BoundParameter(each.name, self._views.type(each.type)) for each in self._member.parameters]

    @property
    def type_parameters(self) -> Sequence[BoundType]:
        return [self._views.any_type(each) for each in self._member.type_parameters]

    @property
    def address(self) -> str:
        owner = self._member.owner
        assert isinstance(owner, SourceDefinition)
        return "\n".join((self.key or "", self.name, owner.key, owner.name, owner.context))

    def overridden(self) -> Sequence[BoundDeclaration]:
        lineage = [self._member]
        while lineage[-1].flags & records.OVERRIDE or lineage[-1].interface:
            inherited = inherited_signature(lineage[-1])
            if inherited is None or inherited[0] in lineage:
                break
            lineage.append(inherited[0])
        contracts = lineage[1:]
        for owner in dict.fromkeys(each.owner for each in lineage if each.owner.node):
            rows = self._views.index.cached((MemberView, owner), lambda o: list(implemented_members(o)), owner)
            contracts += [wanted for found, wanted, _ in rows if found in lineage]
        return [*(self._views.member(each) for each in dict.fromkeys(contracts)), *self._presumed_contracts()]

    def _presumed_contracts(self) -> list[External]:
        """A public `Handle(Ship)` is taken to implement a member of a package's `IHandler<Ship>` that we cannot see."""
        member = self._member
        taken = {parameter.type for parameter in member.parameters} if member.flags & records.PUBLIC else set()
        unseen = [
            base for base in member.owner.bases() if base.kind == "unknown" or base.definition.flags & records.PACKAGE
        ]
        return [
            External(f"{base.definition.name}.{self.name}", "method") for base in unseen if taken & {*base.arguments}
        ]

    def written_attributes(self) -> Sequence[terms.Invoke]:
        member, owner = self._member, self._member.owner
        if not (isinstance(owner, SourceDefinition) and member.node and member.header.attributes):
            return ()
        written = owner, member.path or "", member.header.imports, member.header.attributes
        return self._views.index.cached((terms.Invoke, member), self._views.attributes, *written)

    def code(self) -> terms.Code | None:
        traced = self._views.trace(self._member)
        code = traced.code if traced else terms.Code(self)
        if self.kind != "constructor" or code.chained or not (implied := _implied_constructor(self._member.owner)):
            return code if traced else None
        chained = terms.Invoke(implied.owner.name, callee=self._views.member(implied), is_new=True)
        chained.type = self._views.type(implied.owner.instance)
        give(self._views, chained, in_order(self._views, implied, ()))
        return terms.Code(self, code.results, code.calls, chained)

    def held(self) -> Sequence[terms.Term]:
        member, owner = self._member, self._member.owner
        if not isinstance(owner, SourceDefinition) or not member.node or member.flavor == "enum member":
            return ()
        return self._views.index.cached((terms.Read, member), self._held, member, owner)

    def _held(self, member: Member, owner: SourceDefinition) -> Sequence[terms.Term]:
        views, flags = self._views, member.flags
        if member.header.value:
            binder = binder_for(owner, member.path or "", member.header.imports)
            return [tracing.expression(views, binder, member.header.value)]
        if flags & records.PRIMARY:
            return self._record_parameter(owner)
        traced = views.trace(member)
        initial = traced.code.results if traced else []
        if member.flavor == "property" and not flags & records.AUTOMATIC:
            return initial
        name = records.STATIC_CONSTRUCTOR if member.is_static else records.CONSTRUCTOR
        stored = self._stored_by(owner.members(name))
        is_fixed = flags & records.READONLY if member.flavor == "field" else not flags & records.SETTABLE
        if is_fixed:
            return stored + [term for term in initial if not stored or _literal_text(term)]
        is_open = flags & records.ACCESS & ~records.PRIVATE and not member.is_static
        if member.type.definition.name not in ("String", "Uri", "HttpMethod") and not known.is_value_type(member.type):
            return [*initial, *self._stored_by(self._assigning(owner)), *([terms.Opaque(self.type)] if is_open else [])]
        if is_open and flags & records.ACCESS == records.PROTECTED:  # only the type and its subclasses set it
            return [*stored, *initial]
        if is_open:  # a setting or a model's property is given its real value elsewhere
            return [terms.Initially(term) for term in stored or initial]
        texts = [(term, _literal_text(term)) for term in initial if not known.is_value_type(member.type)]
        return stored + [term for term, text in texts if "/" in text or (text and member.is_static)]

    def _record_parameter(self, owner: SourceDefinition) -> list[terms.Term]:
        primary = [each for each in owner.members(records.CONSTRUCTOR) if each.flags & records.PRIMARY]
        return [
            terms.Formal(self._views.member(constructor), position, self.name, self.type)
            for constructor in primary
            for position, parameter in enumerate(constructor.parameters)
            if parameter.name == self.name
        ]

    def _stored_by(self, members: Sequence[Member]) -> list[terms.Term]:
        traces = filter(None, map(self._views.trace, members))
        return [term for traced in traces for name, term in traced.stores if name == self.name]

    def _assigning(self, owner: SourceDefinition) -> list[Member]:
        entries = self._views.index.get_for(records.assigners_key(owner.key), self.name)
        names = [name for entry in entries if entry.context == owner.context for name in entry.value.get(self.name, ())]
        return [member for name in dict.fromkeys(names) for member in owner.members(name)]


def _literal_text(term: terms.Term) -> str:
    if isinstance(term, terms.Invoke) and term.result:
        return _literal_text(term.result)
    if isinstance(term, terms.Join):
        return "".join(map(_literal_text, term.parts))
    return term.text if isinstance(term, terms.Constant) else ""
