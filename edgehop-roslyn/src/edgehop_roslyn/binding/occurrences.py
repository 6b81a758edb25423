"""Finds each place where a name is written and means one of the repository's symbols."""

from collections.abc import Iterator
from typing import Any

from edgehop import Index, Occurrence, Unit
from edgehop_roslyn.binding.file import SourceFile, bind_assembly, bind_loose, bind_member
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.scope import Scope

_CERTAIN = (How.EXTRACTED, How.SHAPED, How.PRESUMED, How.NAMED, How.RENDERED)


def find(unit: Unit, source: bytes, body: Any, index: Index, name: str) -> list[Occurrence]:
    """`body` is that of `source`, summarised with its mentions."""
    file, spelled = SourceFile(unit, body, index), name.encode()
    found = set()
    for symbol, at, role in _sites(file):
        if isinstance(symbol, Member) and symbol.flavor in ("constructor", "destructor"):
            symbol = symbol.owner
        at += source.startswith(b"@", at)
        following = source[at + len(spelled) : at + len(spelled) + 1]
        is_written = source.startswith(spelled, at) and not (following.isalnum() or following == b"_")
        if is_written and _goes_by(symbol, name, unit) and (column := file.positions.column(at, source)):
            found.add(Occurrence(file.positions.line(at), column, symbol.node, role))
    declared = {(occurrence.line, occurrence.column) for occurrence in found if occurrence.role == "declaration"}
    return sorted(o for o in found if o.role == "declaration" or (o.line, o.column) not in declared)


def _goes_by(symbol: Any, name: str, unit: Unit) -> bool:
    if isinstance(symbol, Member) and symbol.flavor == "property" and unit.path.lower().endswith(".razor"):
        return symbol.name.lower() == name.lower()  # a tag sets a parameter in any letter case
    return symbol.name in (name, name + "Attribute")


def _sites(file: SourceFile) -> Iterator[tuple[Any, int, str]]:
    def references(findings: list[Finding]) -> Iterator[tuple[Any, int, str]]:
        return ((f.subject, f.at, "reference") for f in findings if f.how in _CERTAIN and not f.is_implicit)

    for part in file.parts():
        yield part.definition, part.body.place[0], "declaration"
        yield from references(bind_loose(part.binder, None, part.body.mentions + part.body.annotations))
        for member, body in file.members(part):
            yield member, body.place[0], "declaration"
            yield from references(bind_loose(part.binder, member, body.mentions + body.annotations))
            yield from references(bind_member(part.binder, member, body))
    mentioned: list[tuple[Any, int, str]] = []
    for reading in file.readings:
        for imports, code in reading.mentions:
            scope = Scope(file.universe.imports(file.path, file.context, imports))
            scope.on_mention = lambda symbol, at: mentioned.append((symbol, at, "reference"))
            scope.resolve(code[1])
        yield from references(bind_assembly(file, reading))
    yield from mentioned
