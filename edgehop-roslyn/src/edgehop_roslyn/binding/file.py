"""Walks one file's declarations, pairing each with its symbol and binding its code."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from edgehop import Index, Unit
from edgehop_roslyn.binding import creation, patterns, queries, statements  # noqa: F401  (they register handlers)
from edgehop_roslyn.binding.binder import Binder, Local
from edgehop_roslyn.binding.findings import Finding
from edgehop_roslyn.razor import tags  # noqa: F401  (it registers a handler)
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.source import Parts, SourceDefinition
from edgehop_roslyn.symbols.universe import Universe
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.positions import Positions
from edgehop_roslyn.syntax.records import FileBody, MemberBody, Reading, TypeBody


class Part(NamedTuple):
    """One part of a type, as one reading of the file has it."""

    definition: SourceDefinition
    body: TypeBody
    binder: Binder
    reading: Reading

    def sees(self, at: int) -> bool:
        """Whether the place is this reading's to report."""
        return not self.reading.regions or self.condition(at) is not None

    def condition(self, at: int) -> str | None:
        return records.condition_at(self.reading.regions, at)


class SourceFile:
    def __init__(self, unit: Unit, body: Any, index: Index) -> None:
        lowered = FileBody._make(body)
        self.path, self.context = unit.path, unit.context
        self.universe = Universe.of(index)
        self.project = self.universe.project(unit.context)
        self.positions = Positions(lowered.positions)
        self._tags = lowered.tags
        self.readings = [Reading._make(reading) for reading in lowered.readings]

    def parts(self, watched: Container[str] = (), only: str | None = None) -> Iterator[Part]:
        """Each type's part, or `only` those of one. Calls of a `watched` name are found as `Invocation`s."""
        for reading in self.readings:
            for body in map(TypeBody._make, reading.types):
                if only in (None, body.key) and (definition := self.universe.find(self.context, body.name, body.key)):
                    binder = Binder(definition, definition.scope(self.path, body.imports), watched)
                    binder.captured, binder.tags = captured_parameters(definition), self._tags
                    yield Part(definition, body, binder, reading)

    def members(self, part: Part) -> Iterator[tuple[Member, MemberBody]]:
        for body in map(MemberBody._make, part.body.members):
            candidates = part.definition.members(body.name)
            if len(candidates) > 1:
                same = [member for member in candidates if member.node and member.header.tag == body.tag]
                partial = [member for member in candidates if member.flags & records.PARTIAL]
                candidates = [member for member in same if member.path == self.path] or same or partial
            if candidates:
                yield candidates[0], body


def captured_parameters(definition: SourceDefinition) -> dict[str, Local]:
    """The parameters that all of a type's members see: its primary constructor's, or an extension block's."""
    if definition.kind == "extension":
        receiver = definition.receiver()
        return {receiver.name: Local(receiver.type)} if receiver else {}
    primary = [member for member in definition.members(records.CONSTRUCTOR) if member.flags & records.PRIMARY]
    return {parameter.name: Local(parameter.type) for member in primary for parameter in member.parameters}


def bind_member(binder: Binder, member: Member, body: MemberBody) -> list[Finding]:
    binder.begin(member)
    if binder.owner.kind == "extension":
        binder.locals |= binder.captured
    if member.name == records.CONSTRUCTOR and _calls_base_unnamed(member, body):
        creation.imply_construction(binder, binder.owner.bases()[0], body.place[0])
    binder.run(body.code)
    if body.initializer:
        if not member.is_static:  # in an initialiser, it is the parameters that hide the members
            binder.locals = dict(binder.captured)
        binder.convert(body.initializer, member.type, body.place[0])
    return binder.found


def _calls_base_unnamed(constructor: Member, body: MemberBody) -> bool:
    return constructor.owner.kind == "class" and not (body.code and body.code[0][0] == ir.CONSTRUCT)


def bind_type(part: Part) -> list[Finding]:
    """Its attributes; and the constructor that a class without one is given, which calls its base's."""
    binder, definition = part.binder, part.definition
    found = bind_loose(binder, None, part.body.annotations)
    is_first_part = definition.path == binder.scope.imports.path
    if definition.kind == "class" and is_first_part and not definition.members(records.CONSTRUCTOR):
        binder.is_shaped = False
        creation.imply_construction(binder, definition.bases()[0], part.body.place[0])
    return found


def bind_assembly(file: SourceFile, reading: Reading) -> list[Finding]:
    """The attributes of the assembly or the module, bound as if in an empty type outside all namespaces."""
    found: list[Finding] = []
    for imports, code in reading.annotations:
        header = records.TypeHeader("<assembly>", "", None, "<assembly>", "class", 0, (), (), (), None, imports, None)
        holder = SourceDefinition(file.universe, Parts(file.context, header, file.path))
        found += bind_loose(Binder(holder, holder.scope(file.path, imports)), None, (code,))
    return found


def bind_loose(binder: Binder, member: Member | None, code: tuple[Code, ...]) -> list[Finding]:
    """Bind code that is no body, such as attributes, as if it stood in the member or the type."""
    binder.begin(member)
    binder.run(code)
    return binder.found
