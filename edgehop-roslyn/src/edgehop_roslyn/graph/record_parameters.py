"""A record's positional parameter and the property of its name are one name, wherever either is written.

/// <param name="Size">…</param>
record Box(int Size) : Thing(Size) { public int Size { get; } = Size; }
new Box(Size: 1)
"""

import re
from collections.abc import Iterator

from edgehop_roslyn.binding.file import Part
from edgehop_roslyn.binding.findings import Finding, How, Invocation
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Member
from edgehop_roslyn.symbols.universe import Universe
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import MemberBody

_DOCUMENTED = re.compile(rb"""<param(?:ref)?\s+name\s*=\s*["']([\w\x80-\xff]+)""")


class RecordNames:
    """For the binder, which keeps the calls of these."""

    def __init__(self, universe: Universe) -> None:
        self._universe = universe

    def __contains__(self, name: object) -> bool:
        declared = self._universe.namesakes(str(name)).source.values()
        return any(parts.header.flavor.startswith("record") for each in declared for parts in each)


def property_of(record: Definition, parameter: str) -> Member | None:
    """Its own, or the one that it inherits."""
    if not (isinstance(record, SourceDefinition) and record.parts.header.flavor.startswith("record")):
        return None
    primary = (each for each in record.members(records.CONSTRUCTOR) if each.flags & records.PRIMARY)
    if all(each.name != parameter for constructor in primary for each in constructor.parameters):
        return None
    members = (member for base in record.ancestry().chain for member in base.definition.members(parameter))
    return next((member for member in members if member.flavor in ("property", "field")), None)


def in_header(part: Part, source: bytes) -> Iterator[Finding]:
    """The parameters themselves, and their doc comments."""
    named = [(body.name, body.place.at) for body in part.body.members]
    for match in _DOCUMENTED.finditer(source, *_lines_above(source, part.body.place.at)):
        named.append((match[1].decode("utf-8", "replace"), match.start(1)))
    for name, at in named:
        if member := property_of(part.definition, name):
            yield Finding(member, at, How.NAMED)


def _lines_above(source: bytes, at: int) -> tuple[int, int]:
    """The span of the doc comment and the attributes above a declaration."""
    start = end = source.rfind(b"\n", 0, at) + 1
    while start:
        above = source.rfind(b"\n", 0, start - 1) + 1
        if not source[above:start].lstrip().startswith((b"///", b"[")):
            break
        start = above
    return start, end


def in_code(member: Member, body: MemberBody) -> Iterator[Finding]:
    """The parameters that an initialiser uses, or that are handed to the base."""
    pending: list[ir.Form] = [body.initializer] if body.initializer and not member.is_static else []
    pending += body.code if member.flags & records.PRIMARY else ()
    scopes = [(form, frozenset[str]()) for form in pending]
    while scopes:
        form, hidden = scopes.pop()
        if isinstance(form, ir.Lambda):
            hidden |= {parameter.name for parameter in form.parameters or ()}
        elif isinstance(form, ir.Name) and form.name not in hidden and (found := property_of(member.owner, form.name)):
            yield Finding(found, form.at, How.NAMED)
        scopes += [(inner, hidden) for inner in ir.parts(form) if inner is not getattr(form, "type", None)]


def in_arguments(call: Invocation) -> Iterator[Finding]:
    if call.method and call.method.flags & records.PRIMARY and isinstance(call.step, tuple):
        for argument in call.step:
            if isinstance(argument, ir.Argument) and (found := property_of(call.method.owner, argument.name or "")):
                yield Finding(found, argument.at, How.NAMED)
