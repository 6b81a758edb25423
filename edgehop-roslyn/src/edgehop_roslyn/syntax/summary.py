"""Reduces the text of one C# file to a `Summary`."""

from collections.abc import Iterable

from edgehop import Summary, Unit
from edgehop_roslyn.syntax import leads, past_models, preprocessor, recovery
from edgehop_roslyn.syntax.declarations import DeclarationReader
from edgehop_roslyn.syntax.grammar import Syntax, parse
from edgehop_roslyn.syntax.lowering import MAX_DEPTH
from edgehop_roslyn.syntax.positions import Positions
from edgehop_roslyn.syntax.publication import Publication
from edgehop_roslyn.syntax.records import FileBody, data_contexts_key
from edgehop_roslyn.syntax.text import ParsedText

_BODIES = ("block", "arrow_expression_clause", "global_statement", "variable_declarator")


def summarize(
    unit: Unit, source: bytes, pieces: Iterable[tuple[int, int, int]] | None = None, *, mentions: bool = False
) -> Summary:
    """Summarise UTF-8 text. Generated text comes with `pieces` that place it; see `Positions.pack_pieces`.

    With `mentions`, the body also holds the names that stand outside code, for a search for occurrences.
    """
    publication = Publication(unit.path, unit.context)
    (blanked, _), *others = preprocessor.variants(source, (unit.options or {}).get("defines", ()))
    if others or mentions or pieces is not None:
        text = ParsedText(source, blanked, compact=False)
    else:
        text = ParsedText(source, past_models.without_repeats(unit.path, blanked), compact=True)
    root = parse(text.data).root_node
    problem = None
    positions = text.positions() if pieces is None else Positions.pack_pieces(pieces)
    strings = leads.string_literals(text.data, Positions(positions).line)
    unparsed: list[tuple[int, int]] = []
    if root.has_error:
        problem = f"syntax error at line {Positions(positions).line(_path_to_error(root)[-1].start_byte)}"
        repaired, root = _repaired(source, blanked)
        text = ParsedText(source, repaired, compact=False)
        positions = text.positions() if pieces is None else positions
        line = Positions(positions).line
        spans = [(line(first), line(last)) for first, last in leads.unparsed_spans(root, blanked, repaired)]
        unparsed = sorted({(min(span), max(span)) for span in spans})
    reader = DeclarationReader(publication, text, (), mentions)
    variants = [reader.read(root)]
    if skipped := reader.skipped():
        line = Positions(positions).line
        unparsed = sorted({*unparsed, *((line(first), line(last)) for first, last in skipped)})
        problem = problem or f"its code at line {line(skipped[0][0])} nests more than {MAX_DEPTH} deep"
    for blanked, regions in others:
        text = ParsedText(source, blanked, compact=False)
        variants.append(DeclarationReader(publication, text, regions, mentions).read(parse(blanked).root_node))
        strings = sorted({*strings, *leads.string_literals(blanked, Positions(positions).line)})
    entries = publication.entries()
    if b"DataContext" in text.data or b"BindingContext" in text.data or b"ItemsSource" in text.data:
        entries[data_contexts_key(unit.context)] = True
    return Summary(entries, FileBody(variants, positions), problem, strings, unparsed)


def _repaired(source: bytes, blanked: bytes) -> tuple[bytes, Syntax]:
    """The parser recovers well inside a body, but a stray bracket or half a declaration can swallow what follows."""
    blanked = recovery.without_unbalanced(source, blanked)
    root = parse(blanked).root_node
    path = _path_to_error(root)
    if root.has_error and not any(node.type in _BODIES for node in path):
        line_start = source.rfind(b"\n", 0, path[-1].start_byte) + 1
        for at in (max(line_start - 1, 0), path[-1].start_byte):  # it may be the line before that is unfinished
            shortened = recovery.without_line(source, blanked, at)
            if not (retried := parse(shortened).root_node).has_error:
                return shortened, retried
    return blanked, root


def _path_to_error(root: Syntax) -> list[Syntax]:
    path = [root]
    while broken := next((child for child in path[-1].children if child.has_error), None):
        path.append(broken)
    return path
