"""What the queries search for signs of a use that no edge shows: string literals, and code that did not parse."""

import re
from collections.abc import Callable, Iterator
from typing import Final

from edgehop import lazy_pattern
from edgehop_roslyn.syntax.grammar import Syntax
from edgehop_roslyn.syntax.preprocessor import literal_spans

_HOLE: Final = lazy_pattern(rb"\{\{|\}\}|\{[^{}]*+\}")
_QUOTED: Final = lazy_pattern(rb'"[^"]*+"')
_WORD: Final = lazy_pattern(rb"[A-Za-z_\x80-\xff]")


def string_literals(blanked: bytes, line_of: Callable[[int], int]) -> list[tuple[int, str]]:
    """The first line and the text, as written, of each that could hold a name."""
    found = []
    for start, end in literal_spans(blanked):
        text = blanked[start:end]
        if text.startswith(b"'") or not _WORD.search(text):
            continue
        if text.startswith((b"$", b"@$")):
            text = _HOLE.sub(_without_code, text)
        found.append((line_of(start), text.lstrip(b"$@").strip(b'"').decode("utf-8", "replace")))
    return found


def _without_code(hole: re.Match[bytes]) -> bytes:
    """The code in a hole is bound, so only its own literals and its line ends stay."""
    return b" ".join([b"", *_QUOTED.findall(hole[0]), b"\n" * hole[0].count(b"\n")])


def unparsed_spans(root: Syntax, written: bytes, repaired: bytes) -> Iterator[tuple[int, int]]:
    """The first and last offsets of what was blanked to get a parse, and of each statement that is still broken."""
    at = 0
    for line in written.split(b"\n"):
        if repaired[at : at + len(line)] != line:
            yield at, at + len(line) - 1
        at += len(line) + 1
    pending = [(root, root)]
    while pending:
        node, statement = pending.pop()
        if node.type.endswith(("_statement", "_declaration")):
            statement = node
        broken = [child for child in node.children if child.has_error]
        if node.is_error or (node.has_error and not broken):
            # What lies among the members of a type, or at the top of a file, spoils only itself.
            is_apart = node.parent is None or node.parent.type in ("declaration_list", "compilation_unit")
            spoiled = node if is_apart else statement
            yield spoiled.start_byte, max(spoiled.start_byte, spoiled.end_byte - 1)
        else:
            pending += [(child, statement) for child in broken]
