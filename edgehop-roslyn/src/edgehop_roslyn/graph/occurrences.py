"""Finds each place where a name is written and means one of the repository's symbols."""

from collections.abc import Iterator

from edgehop import Index, Occurrence, Unit
from edgehop_roslyn.binding.file import SourceFile, bind_loose, bind_member, bind_outside_types
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.symbols.types import Definition, Member
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.records import FileBody

_CERTAIN = (How.EXTRACTED, How.SHAPED, How.PRESUMED, How.NAMED, How.RENDERED)


def find(unit: Unit, source: bytes, body: FileBody, index: Index, name: str) -> list[Occurrence]:
    """`body` is that of `source`, summarised with its mentions."""
    file, spelled = SourceFile(unit, body, index), name.encode()
    found = set()
    for symbol, at, role in _mentions(file):
        if isinstance(symbol, Member) and symbol.flavor in ("constructor", "destructor"):
            symbol = symbol.owner
        at += source.startswith(b"@", at)
        following = source[at + len(spelled) : at + len(spelled) + 1]
        is_written = source.startswith(spelled, at) and not (following.isalnum() or following == b"_")
        if is_written and _goes_by(symbol, name, unit) and (column := file.positions.column(at, source)):
            found.add(Occurrence(file.positions.line(at), column, symbol.node or "", role))
    declared = {(occurrence.line, occurrence.column) for occurrence in found if occurrence.role == "declaration"}
    return sorted(o for o in found if o.role == "declaration" or (o.line, o.column) not in declared)


def _goes_by(symbol: Member | Definition, name: str, unit: Unit) -> bool:
    if isinstance(symbol, Member) and symbol.flavor == "property" and unit.path.lower().endswith(".razor"):
        return symbol.name.lower() == name.lower()  # a tag sets a parameter in any letter case
    return symbol.name in (name, name + "Attribute")


def _mentions(file: SourceFile) -> Iterator[tuple[Member | Definition, int, str]]:
    """Each symbol that is named, with the offset and the role of the name."""
    found: list[Finding] = []
    for part in file.parts():
        yield part.definition, part.body.place.at, "declaration"
        found += bind_loose(part.binder, None, part.body.mentions + part.body.annotations)
        for member, body in file.members(part):
            yield member, body.place.at, "declaration"
            found += bind_loose(part.binder, member, body.mentions + body.annotations)
            found += bind_member(part.binder, member, body)
    for variant in file.variants:
        for imports, written in variant.mentions:
            found += bind_outside_types(file, imports, ir.TypeExpression(written))
        for imports, attribute in variant.annotations:
            found += bind_outside_types(file, imports, attribute)
    for finding in found:
        if finding.how in _CERTAIN and not finding.is_implicit and isinstance(finding.subject, (Member, Definition)):
            yield finding.subject, finding.at, "reference"
