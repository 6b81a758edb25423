"""Writes a file's nodes and edges."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from edgehop import Fragment, Index, Node, Unit
from edgehop_roslyn.binding.dispatch import Dispatch
from edgehop_roslyn.binding.file import Part, SourceFile, bind_member
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.boundaries import vocabulary
from edgehop_roslyn.boundaries.reporting import Reporter
from edgehop_roslyn.razor import pages
from edgehop_roslyn.symbols import display
from edgehop_roslyn.symbols.inheritance import implemented_members, inherited_signature
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Type
from edgehop_roslyn.syntax import records
from edgehop_roslyn.syntax.records import MemberBody, Place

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


def write(unit: Unit, body: Any, index: Index, out: Fragment) -> None:
    _Writer(SourceFile(unit, body, index), out).write()


class _Writer:
    def __init__(self, file: SourceFile, out: Fragment) -> None:
        self._file, self._out, self._line = file, out, file.positions.line
        self._lines: dict[Member, int] = {}  # of the members declared here
        self._dispatch = Dispatch()
        self._boundaries = Reporter(file, out)

    def write(self) -> None:
        self._namespaces()
        declared: dict[SourceDefinition, None] = {}
        for part in self._file.parts(vocabulary.CROSSINGS):
            if part.definition not in declared and part.sees(part.body.place[0]):
                declared[part.definition] = None
                self._type(part)
                self._boundaries.type(part)
            owner_name = display.type_name(part.definition)
            for member, body in self._file.members(part):
                if member.path == self._file.path and member not in self._lines and part.sees(body.place[0]):
                    self._member(member, body, owner_name)
                    self._boundaries.declaration(part, member, body.place[0])
                if body.code or body.initializer:
                    self._code(part, member, body)
        for definition in declared:
            self._implementations(definition)

    def _namespaces(self) -> None:
        conditions: dict[str, str | None] = {}
        for reading in self._file.readings:
            for name, at in reading.namespaces:
                conditions.setdefault(name, records.condition_at(reading.regions, at))
        for name, condition in conditions.items():
            parent, _, simple_name = name.rpartition(".")
            key = f"Namespace:{name}"
            self._out.node(Node(key, simple_name, simple_name, "Namespace", language=LANGUAGE, condition=condition))
            if parent:
                self._out.edge("CONTAINS", f"Namespace:{parent}", key, condition=condition)

    def _type(self, part: Part) -> None:
        definition, place = part.definition, Place._make(part.body.place)
        key, line, condition = definition.node or "", self._line(place.at), definition.condition
        if part.reading.regions and not condition:
            return  # the real build's declaration stands for this one
        node = Node(
            id=display.type_id(definition),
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
            routes=pages.routes(part.binder, self._file.path),
            condition=condition,
            signature=place.signature,
            doc=place.doc,
        )
        self._out.node(node, key)
        if definition.path == self._file.path:
            self._dispatch.write_supertypes(definition, self._out)
        container = (
            definition.outer.node if definition.outer else definition.namespace and f"Namespace:{definition.namespace}"
        )
        if container:
            self._out.edge("CONTAINS", container, key, condition=condition)
        for path, header in definition.parts.headers:
            for base in definition.listed_bases(path, header) if path == self._file.path else ():
                self._edge("IMPLEMENTS" if base.kind == "interface" else "INHERITS", definition, base.definition, line)

    def _member(self, member: Member, body: MemberBody, owner_name: str) -> None:
        place, owner = Place._make(body.place), member.owner
        line = self._lines[member] = self._line(place.at)
        is_contract = owner.kind == "interface" and not (body.code or member.is_static)
        node = Node(
            id=display.member_id(member),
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

    def _implementations(self, definition: SourceDefinition) -> None:
        if definition.kind == "interface":
            return
        for implementation, wanted, contract in implemented_members(definition):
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

    def _edge(self, kind: str, source: Member | Definition, target: Member | Definition, line: int) -> None:
        if source.node and target.node:
            self._out.edge(kind, source.node, target.node, line, condition=source.condition or target.condition)

    def _code(self, part: Part, member: Member, body: MemberBody) -> None:
        try:
            findings = bind_member(part.binder, member, body)
            self._boundaries.code(part, member, body, findings)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            # Code that does not compile can break a rule's assumptions. The file's other members still count.
            self._out.problem(f"{member.name} at line {self._line(body.place[0])} was bound in part: {error!r}")
            findings = part.binder.found
        self._findings(part, member, findings)

    def _findings(self, part: Part, member: Member, findings: list[Finding]) -> None:
        source, edge, line = member.node or "", self._out.edge, self._line
        condition = None
        for finding in findings:
            subject, at, how = finding.subject, finding.at, finding.how
            if part.reading.regions and not (condition := part.condition(at)):
                continue
            if how is How.UNBOUND:
                self._out.unbound(source, subject, line(at))
            elif how is How.RENDERED:
                edge(
                    "RENDERS", member.owner.node or "", subject.node, line(at), condition=condition or subject.condition
                )
            elif trust := _TRUST.get(how):
                kind = "CALLS" if isinstance(subject, Member) and subject.is_method else "USES"
                receiver = self._dispatch.receiver_of(subject, finding, member.owner) if finding.receiver else None
                edge(
                    kind,
                    source,
                    subject.node,
                    line(at),
                    *trust,
                    condition or subject.condition,
                    receiver=receiver,
                    access=finding.access,
                )


def _named_in(written: Type) -> Iterator[Definition]:
    definition = written.definition
    if definition.node:
        yield definition
    for argument in written.arguments[len(definition.outer.type_parameters) if definition.outer else 0 :]:
        yield from _named_in(argument)


def _is_test(member: Member) -> bool:
    names = (attribute[0] for attribute in member.header.attributes)
    return member.is_method and any(
        name in _TEST_ATTRIBUTES or name.endswith(_TEST_ATTRIBUTE_ENDINGS) for name in names
    )
