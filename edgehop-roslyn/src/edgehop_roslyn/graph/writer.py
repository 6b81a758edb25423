"""Writes a file's nodes and edges."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Final

from edgehop import Fragment, Index, Node, Unit
from edgehop_roslyn.binding.file import Part, SourceFile, bind_loose, bind_member, bind_outside_types, bind_type
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.graph import documentation, entry_points, pages
from edgehop_roslyn.graph.dispatch import Dispatch
from edgehop_roslyn.graph.identity import Ids
from edgehop_roslyn.hosting.reporting import Reporter
from edgehop_roslyn.symbols import constants, display
from edgehop_roslyn.symbols.inheritance import implemented_members, inherited_signature
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Member, Type, type_parameter
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import PAGE_ROUTE, FileBody, MemberBody, Place, Variant

LANGUAGE: Final = "csharp"
_TRUST: Final = {
    How.EXTRACTED: ("extracted", None),
    How.SHAPED: ("inferred", "package-shape"),
    How.PRESUMED: ("inferred", "package-extension"),
    How.LIKELIEST: ("inferred", "known-arguments"),
    How.AMBIGUOUS: ("ambiguous", None),
    How.POSSIBLE: ("ambiguous", "unknown-component"),
}
# xUnit, NUnit and MSTest. Attributes derived from theirs keep these endings: SkippableFact, DataTestMethod.
_TEST_ATTRIBUTES: Final = ("Test", "TestCase", "TestCaseSource")
_TEST_ATTRIBUTE_ENDINGS: Final = ("Fact", "Theory", "TestMethod")


def write(unit: Unit, body: FileBody, index: Index, out: Fragment) -> None:
    file = SourceFile(unit, body, index)
    _Writer(file, out).write()
    if records.is_markup(unit.path):
        from edgehop_roslyn.graph import markup

        markup.write(file, body.markup, out)


class _Writer:
    def __init__(self, file: SourceFile, out: Fragment) -> None:
        self._file, self._out, self._line = file, out, file.positions.line
        self._lines: dict[Member, int] = {}  # of the members declared here
        self._dispatch, self._ids = Dispatch(), Ids(file.universe)
        self._frameworks = Reporter(file, out)

    def write(self) -> None:
        is_whole = not self._frameworks.wants_only_facts
        self._namespaces()
        declared: dict[SourceDefinition, None] = {}
        for part in self._file.parts(self._frameworks.names):
            if part.definition not in declared and part.sees(part.body.place.at):
                declared[part.definition] = None
                if is_whole:
                    self._type(part)
                    self._mentions(part, None, part.body.place)
                self._frameworks.type(part)
            if is_whole:
                self._findings(part.variant, part.definition.node or "", part.definition, bind_type(part))
            owner_name = display.type_name(part.definition)
            for member, body in self._file.members(part):
                if member.path == self._file.path and member not in self._lines and part.sees(body.place.at):
                    self._lines[member] = self._line(body.place.at)
                    if is_whole:
                        self._member(member, body, owner_name)
                    if is_whole and body.place.crefs:
                        self._mentions(part, member, body.place)
                    self._frameworks.declaration(part, member, body.place.at)
                if body.code or body.initializer or body.annotations or member.name == records.CONSTRUCTOR:
                    self._code(part, member, body)
        for definition in declared if is_whole else ():
            self._implementations(definition)
        self._assembly()
        self._frameworks.finish()

    def _assembly(self) -> None:
        """An assembly's attributes stand in no type, so a file that has some which name our symbols is a node."""
        path = self._file.path
        key, name = f"assembly:{path}", posixpath.basename(path)
        is_declared = False
        for variant in self._file.variants:
            found = [
                finding
                for imports, attribute in variant.annotations
                for finding in bind_outside_types(self._file, imports, attribute)
                if not isinstance(finding.subject, str)
            ]
            if found and not is_declared:
                is_declared, lines = True, [self._line(finding.at) for finding in found]
                node = Node(
                    f"Namespace:{path}",
                    name,
                    name,
                    "Namespace",
                    flavor="assembly",
                    language=LANGUAGE,
                    source_doc=path,
                    line=min(lines),
                    end_line=max(lines),
                    assembly=self._file.project.assembly,
                )
                self._out.node(node, key)
            self._findings(variant, key, None, found)

    def _namespaces(self) -> None:
        conditions: dict[str, str | None] = {}
        for variant in self._file.variants:
            for name, at in variant.namespaces:
                conditions.setdefault(name, records.condition_at(variant.regions, at))
        for name, condition in conditions.items():
            parent, _, simple_name = name.rpartition(".")
            key = f"Namespace:{name}"
            self._out.node(Node(key, simple_name, simple_name, "Namespace", language=LANGUAGE, condition=condition))
            if parent:
                self._out.edge("CONTAINS", f"Namespace:{parent}", key, condition=condition)

    def _type(self, part: Part) -> None:
        definition, place = part.definition, part.body.place
        key, line, condition = definition.node or "", self._line(place.at), definition.condition
        if part.variant.regions and not condition:
            return  # the real build's declaration stands for this one
        node = Node(
            id=self._ids.of_type(definition),
            name=display.type_name(definition),
            simple_name="" if definition.kind == "extension" else definition.name,
            kind="NamedType",
            flavor=definition.parts.header.flavor,
            language=LANGUAGE,
            source_doc=self._file.path,
            line=line,
            end_line=max(line, self._line(place.end)),
            assembly=self._file.project.assembly,
            is_abstract=definition.kind == "interface" or bool(definition.flags & records.ABSTRACT),
            is_component=pages.is_component(definition),
            routes=pages.routes(definition, self._file.path),
            condition=condition,
            signature=place.signature,
            doc=place.doc,
        )
        if not self._has_code_behind(definition):
            self._out.node(node, key)
        if definition.path == self._file.path:
            self._dispatch.write_supertypes(definition, self._out)
        container = (
            definition.outer.node if definition.outer else definition.namespace and f"Namespace:{definition.namespace}"
        )
        if container:
            self._out.edge("CONTAINS", container, key, condition=condition)
        path = self._file.path
        for header in definition.parts.by_path.get(path, ()):
            self._attributes(definition, definition, header.imports, header.attributes)
            for base in definition.listed_bases(path, header):
                self._edge("IMPLEMENTS" if base.kind == "interface" else "INHERITS", definition, base.definition, line)
                self._uses(definition, _own_arguments(base), line)
        self._constraints(
            definition, definition.type_parameters[len(definition.type_parameters) - definition.arity :], line
        )
        for invoke in definition.members("Invoke") if definition.kind == "delegate" else ():
            self._uses(definition, [invoke.type, *[parameter.type for parameter in invoke.parameters]], line)
        if definition.kind == "extension" and (receiver := definition.receiver()):
            self._uses(definition, [receiver.type], line)

    def _has_code_behind(self, definition: SourceDefinition) -> bool:
        is_elsewhere = definition.path != self._file.path and definition.path not in self._file.universe.generated
        return is_elsewhere and records.is_markup(self._file.path)

    def _mentions(self, part: Part, member: Member | None, place: Place) -> None:
        documented = member or part.definition
        for cref in place.crefs:
            for named in documentation.mentioned(part.binder, member, cref):
                if named is not documented:
                    self._edge("MENTIONS", documented, named, self._line(cref.at))

    def _uses(self, source: Member | Definition, types: Iterable[Type], line: int) -> None:
        """For the types that a declaration names, besides its bases and the signature that REFERENCES is for."""
        for written in types:
            for named in _named_in(written):
                if named is not source:
                    self._edge("USES", source, named, line)

    def _constraints(self, source: Member | Definition, parameters: tuple[Type, ...], line: int) -> None:
        for parameter in parameters:
            self._uses(source, type_parameter(parameter).constraints()[1], line)

    def _attributes(
        self, symbol: Member | Definition, owner: SourceDefinition, imports: int, listed: tuple[ir.Attribute, ...]
    ) -> None:
        scope = owner.scope(self._file.path, imports)
        for written in listed:
            if written.name != PAGE_ROUTE:
                self._out.attribute(symbol.node or "", constants.attribute(scope, written))

    def _member(self, member: Member, body: MemberBody, owner_name: str) -> None:
        place, owner = body.place, member.owner
        line = self._lines[member]
        is_contract = owner.kind == "interface" and not (body.code or member.is_static)
        node = Node(
            id=self._ids.of_member(member),
            name=display.member_name(member, owner_name),
            simple_name=owner.name if member.flavor == "constructor" else member.name,
            kind=display.member_kind(member),
            flavor=member.flavor,
            language=LANGUAGE,
            source_doc=self._file.path,
            line=line,
            end_line=max(line, self._line(place.end)),
            assembly=self._file.project.assembly,
            is_abstract=is_contract or bool(member.flags & records.ABSTRACT),
            is_test=bool(member.header.attributes) and _is_test(member),
            condition=member.condition,
            signature=place.signature,
            doc=place.doc,
        )
        self._out.node(node, member.node)
        self._edge("CONTAINS", owner, member, 0)
        signature = [member.type, *[p.type for p in member.parameters]] if member.is_method else [member.type]
        for written in signature:
            for named in _named_in(written) if written.home is not None else ():
                self._edge("REFERENCES", member, named, line)
        if member.flags & records.OVERRIDE and (overridden := inherited_signature(member)):
            self._edge("OVERRIDES", member, overridden[0], line)
        if member.type_parameters and not (member.flags & records.OVERRIDE or member.interface):
            self._constraints(member, member.type_parameters, line)
        if member.flavor == "indexer":
            self._uses(member, [parameter.type for parameter in member.parameters], line)
        if member.header.attributes and isinstance(owner, SourceDefinition):
            self._attributes(member, owner, member.header.imports, member.header.attributes)
        for reason in entry_points.reasons(member):
            self._out.entry_point(member.node or "", reason)

    def _implementations(self, definition: SourceDefinition) -> None:
        if definition.kind == "interface":
            return
        accounted_for = set()
        for implementation, wanted, contract in implemented_members(definition):
            accounted_for.add(implementation)
            if implementation.node and not wanted.node:
                self._out.entry_point(implementation.node, f"implements {wanted.owner.name}.{wanted.name}")
            is_inherited = implementation.owner is not definition and definition.path == self._file.path
            if implementation.node and wanted.node and (implementation in self._lines or is_inherited):
                self._out.edge(
                    "METHOD_IMPLEMENTS",
                    implementation.node,
                    wanted.node,
                    self._lines.get(implementation, 0),
                    condition=implementation.condition or wanted.condition,
                    receiver=self._dispatch.receiver(wanted, contract),
                )
        if definition.path == self._file.path and (unseen := entry_points.unseen_interface(definition)):
            owners = [base.definition for base in definition.ancestry().chain if base.definition.node]
            for member in (m for owner in owners for name in owner.member_names() for m in owner.members(name)):
                if member.node and member not in accounted_for and entry_points.may_implement(member):
                    self._out.entry_point(member.node, f"may implement a member of {unseen.definition.name}")

    def _edge(self, kind: str, source: Member | Definition, target: Member | Definition, line: int) -> None:
        if source.node and target.node:
            self._out.edge(kind, source.node, target.node, line, condition=source.condition or target.condition)

    def _code(self, part: Part, member: Member, body: MemberBody) -> None:
        try:
            if self._frameworks.wants_only_facts:
                self._frameworks.code_again(part, member, body)
                return
            findings = bind_member(part.binder, member, body)
            self._frameworks.code(part, member, body, findings)
            if body.annotations:
                findings = findings + bind_loose(part.binder, member, body.annotations)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            # Code that does not compile can break a rule's assumptions. The file's other members still count.
            self._out.problem(f"{member.name} at line {self._line(body.place.at)} was bound in part: {error!r}")
            findings = part.binder.found
        self._findings(part.variant, member.node or "", member.owner, findings)

    def _findings(self, variant: Variant, source: str, holder: Definition | None, findings: list[Finding]) -> None:
        condition = None
        # The first site gives an edge its rule, so one that is also called by name is not `implicit`.
        for finding in sorted(findings, key=attrgetter("is_implicit")):
            if variant.regions and not (condition := records.condition_at(variant.regions, finding.at)):
                continue
            subject, how, line = finding.subject, finding.how, self._line(finding.at)
            if type(subject) is str and how is How.OUTSIDE:
                self._out.outside(source, subject, line)
            elif type(subject) is str:
                self._out.unbound(source, subject, line, "CALLS" if how is How.UNBOUND else "USES")
            elif not isinstance(subject, (Member, Definition)) or subject.node is None:
                continue
            elif how is How.RENDERED and holder and holder.node:
                self._out.edge("RENDERS", holder.node, subject.node, line, condition=condition or subject.condition)
            elif how is How.NAME_OF:
                if subject.node != source:
                    self._out.edge("USES", source, subject.node, line, condition=condition or subject.condition)
            elif how in _TRUST:
                trust, rule = _TRUST[how]
                kind, receiver = "USES", None
                if type(subject) is Member:
                    kind = "CALLS" if subject.is_method else "USES"
                    receiver = self._dispatch.receiver_of(subject, finding, holder) if holder else None
                self._out.edge(
                    kind,
                    source,
                    subject.node,
                    line,
                    trust,
                    "implicit" if finding.is_implicit else rule,
                    condition or subject.condition,
                    receiver=receiver,
                    access=finding.access if kind == "USES" else "read",
                )


def _named_in(written: Type) -> Iterator[Definition]:
    definition = written.definition
    if definition.node:
        yield definition
    for argument in _own_arguments(written):
        yield from _named_in(argument)


def _own_arguments(written: Type) -> tuple[Type, ...]:
    outer = written.definition.outer
    return written.arguments[len(outer.type_parameters) :] if outer else written.arguments


def _is_test(member: Member) -> bool:
    names = (attribute.name for attribute in member.header.attributes)
    return member.is_method and any(
        name in _TEST_ATTRIBUTES or name.endswith(_TEST_ATTRIBUTE_ENDINGS) for name in names
    )
