"""Finds each place where a name is written and means one of the repository's symbols."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from edgehop import Index, Occurrence, Unit
from edgehop_roslyn.binding.file import SourceFile, bind_loose, bind_member, bind_outside_types
from edgehop_roslyn.binding.findings import Finding, How, Invocation
from edgehop_roslyn.graph import record_parameters
from edgehop_roslyn.symbols.types import Definition, Member
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.grammar import Syntax, parse
from edgehop_roslyn.syntax.inferred_names import inferred_at, pattern_labels
from edgehop_roslyn.syntax.records import FileBody

_CERTAIN = (How.EXTRACTED, How.SHAPED, How.PRESUMED, How.NAMED, How.NAME_OF, How.RENDERED)


def find(unit: Unit, source: bytes, body: FileBody, index: Index, name: str) -> list[Occurrence]:
    """`body` is that of `source`, summarised with its mentions."""
    file, spelled = SourceFile(unit, body, index), name.encode()
    root = parse(source).root_node
    found: dict[Occurrence, int] = {}  # with its offset
    for symbol, at, role in _mentions(file, source, root):
        if isinstance(symbol, Member) and symbol.flavor in ("constructor", "destructor"):
            symbol = symbol.owner
        at += source.startswith(b"@", at)
        following = source[at + len(spelled) : at + len(spelled) + 1]
        is_written = source.startswith(spelled, at) and not (following.isalnum() or following == b"_")
        if is_written and role == "reference" and source[at - 1 : at] != b"." and _is_ambiguous(file, symbol):
            continue
        if is_written and _goes_by(symbol, name, unit) and (column := file.positions.column(at, source)):
            found[Occurrence(file.positions.line(at), column, symbol.node or "", role)] = at
    declared = {(occurrence.line, occurrence.column) for occurrence in found if occurrence.role == "declaration"}
    found = {o: at for o, at in found.items() if o.role == "declaration" or (o.line, o.column) not in declared}
    return sorted(_keeping_inferred_names(file, source, root, name, found))


def _keeping_inferred_names(
    file: SourceFile, source: bytes, root: Syntax, name: str, found: dict[Occurrence, int]
) -> Iterator[Occurrence]:
    """A tuple's element is given its old name only if the file may read it by that."""
    accesses = re.finditer(rb"\.\s*(%b)\b" % re.escape(name.encode()), source)
    may_be_read = not {access.start(1) for access in accesses} <= set(found.values())
    for occurrence, at in found.items():
        inferred = inferred_at(root, at)
        column = inferred and file.positions.column(inferred.at, source)
        if inferred and column and (may_be_read or not inferred.is_in_tuple):
            yield replace(occurrence, insertion=(file.positions.line(inferred.at), column, name + inferred.separator))
        else:
            yield occurrence


def _is_ambiguous(file: SourceFile, symbol: Member | Definition) -> bool:
    """Then the bare name means nothing to the compiler, which is how a rename to it comes to be refused."""
    if not isinstance(symbol, Definition) or symbol.outer:
        return False
    return any(part.binder.scope.imports.is_ambiguous(symbol.name, symbol.arity) for part in file.parts())


def _goes_by(symbol: Member | Definition, name: str, unit: Unit) -> bool:
    if isinstance(symbol, Member) and symbol.flavor == "property" and unit.path.lower().endswith(".razor"):
        return symbol.name.lower() == name.lower()  # a tag sets a parameter in any letter case
    return symbol.name in (name, name + "Attribute")


def _mentions(file: SourceFile, source: bytes, root: Syntax) -> Iterator[tuple[Member | Definition, int, str]]:
    """Each symbol that is named, with the offset and the role of the name."""
    found: list[Finding] = []
    parameters: list[Finding] = []
    for part in file.parts(record_parameters.RecordNames(file.universe)):
        yield part.definition, part.body.place.at, "declaration"
        found += bind_loose(part.binder, None, part.body.mentions + part.body.annotations)
        found += record_parameters.in_header(part, source)
        for member, body in file.members(part):
            yield member, body.place.at, "declaration"
            found += bind_loose(part.binder, member, body.mentions + body.annotations)
            found += bind_member(part.binder, member, body)
            parameters += record_parameters.in_code(member, body)
    for variant in file.variants:
        for imports, written in variant.mentions:
            found += bind_outside_types(file, imports, ir.TypeExpression(written))
        for imports, attribute in variant.annotations:
            found += bind_outside_types(file, imports, attribute)
    types = {finding.at for finding in found if isinstance(finding.subject, Definition)}  # as in `Color Color`
    found += [finding for finding in parameters if finding.at not in types]
    for finding in found:
        if isinstance(finding.subject, Invocation):
            found += record_parameters.in_arguments(finding.subject)
        elif finding.is_implicit and isinstance(finding.subject, Member) and finding.subject.flavor == "property":
            labels = pattern_labels(root, finding.at, finding.subject.name)
            found += [Finding(finding.subject, at, finding.how) for at in labels]
        elif finding.how in _CERTAIN and not finding.is_implicit and isinstance(finding.subject, (Member, Definition)):
            yield finding.subject, finding.at, "reference"
