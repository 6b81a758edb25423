"""Walks one file's declarations, pairing each with its symbol and binding its code."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from edgehop import Index, Unit
from edgehop_roslyn.binding import creation
from edgehop_roslyn.binding.binder import Binder, Local
from edgehop_roslyn.binding.findings import Finding
from edgehop_roslyn.binding.handlers import HANDLERS
from edgehop_roslyn.symbols.namesakes import Parts
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Member
from edgehop_roslyn.symbols.universe import Universe
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.positions import Positions
from edgehop_roslyn.syntax.records import FileBody, MemberBody, TypeBody, Variant


class Part(NamedTuple):
    """One part of a type, as one variant of the file has it."""

    definition: SourceDefinition
    body: TypeBody
    binder: Binder
    variant: Variant

    def sees(self, at: int) -> bool:
        """Whether the place is this variant's to report."""
        return not self.variant.regions or self.condition(at) is not None

    def condition(self, at: int) -> str | None:
        return records.condition_at(self.variant.regions, at)


class SourceFile:
    def __init__(self, unit: Unit, body: FileBody, index: Index) -> None:
        self.path, self.context = unit.path, unit.context
        self.universe = Universe.of(index)
        self.project = self.universe.project(unit.context)
        self.positions = Positions(body.positions)
        self.variants, self._tags = body.variants, body.tags

    def parts(self, watched: Container[str] = (), only: str | None = None) -> Iterator[Part]:
        """Each type's part, or `only` those of one. Calls of a `watched` name are found as `Invocation`s."""
        for variant in self.variants:
            for body in variant.types:
                if only in (None, body.key) and (definition := self.universe.find(self.context, body.name, body.key)):
                    binder = binder_for(definition, self.path, body.imports)
                    binder.watched, binder.tags = watched, self._tags
                    yield Part(definition, body, binder, variant)

    def members(self, part: Part) -> Iterator[tuple[Member, MemberBody]]:
        for body in part.body.members:
            candidates = part.definition.members(body.name)
            if len(candidates) > 1:
                same = part.definition.members_tagged(body.name, body.tag)
                same = [member for member in same if member.path == self.path] or same
                candidates = same or [member for member in candidates if member.flags & records.PARTIAL]
            if candidates:
                yield candidates[0], body


def binder_for(owner: SourceDefinition, path: str, imports: int) -> Binder:
    """One for the code in a part of a type."""
    binder = Binder(HANDLERS, owner, owner.scope(path, imports))
    binder.captured = _captured_parameters(owner)
    return binder


def _captured_parameters(definition: SourceDefinition) -> dict[str, Local]:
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
        creation.imply_construction(binder, binder.owner.bases()[0], body.place.at)
    binder.run(body.code)
    if body.initializer:
        if not member.is_static:  # in an initialiser, it is the parameters that hide the members
            binder.locals = dict(binder.captured)
        binder.convert(body.initializer, member.type, body.place.at)
    return binder.found


def _calls_base_unnamed(constructor: Member, body: MemberBody) -> bool:
    return constructor.owner.kind == "class" and not (body.code and isinstance(body.code[0], ir.Construct))


def bind_type(part: Part) -> list[Finding]:
    """Its attributes; and the constructor that a class without one is given, which calls its base's."""
    binder, definition = part.binder, part.definition
    found = bind_loose(binder, None, part.body.annotations)
    is_first_part = definition.path == binder.scope.imports.path
    if definition.kind == "class" and is_first_part and not definition.members(records.CONSTRUCTOR):
        creation.imply_construction(binder, definition.bases()[0], part.body.place.at)
    return found


def bind_outside_types(file: SourceFile, imports: int, code: Code) -> list[Finding]:
    """Bind an assembly's attribute or a directive's target, as if it stood in an empty type."""
    header = records.TypeHeader("<file>", "", "<file>", "class", imports)
    holder = SourceDefinition(file.universe, Parts(file.context, header, file.path))
    return bind_loose(Binder(HANDLERS, holder, holder.scope(file.path, imports)), None, (code,))


def bind_loose(binder: Binder, member: Member | None, code: tuple[Code, ...]) -> list[Finding]:
    """Bind code that is no body, such as attributes, as if it stood in the member or the type."""
    binder.begin(member)
    binder.run(code)
    return binder.found
