"""Reduces the text of one Razor file to a `Summary`."""

from msgspec.structs import replace

from edgehop import Summary, Unit
from edgehop_roslyn.razor.translation import translate
from edgehop_roslyn.syntax import summary


def read(unit: Unit, text: str, *, mentions: bool) -> tuple[bytes, Summary]:
    """The C# that the file stands for, and its summary."""
    translation = translate(text, unit.options)
    found = summary.summarize(unit, translation.source, translation.pieces, mentions=mentions)
    body = replace(found.body, tags=translation.tags)
    literals = sorted({*(found.literals or ()), *translation.words})
    unparsed = [] if translation.problem else found.unparsed  # an open bracket leaves all of the file in doubt
    return translation.source, Summary(found.entries, body, translation.problem or found.problem, literals, unparsed)
