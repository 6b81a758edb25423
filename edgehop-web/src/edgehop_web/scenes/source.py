"""Source lines for the inspector."""

from typing import Annotated, Final

from edgehop import EdgeHopError
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading
from edgehop_web.scenes.shapes import Shape

Line = Annotated[int, About(between=(1, 2**31), clamp=True)]

_LINES_AROUND: Final = 40
_MOST_LINES: Final = 1000
_LONGEST_LINE: Final = 2000


class Excerpt(Shape):
    path: str
    first_line: int
    lines: list[str]
    total_lines: int


def source(reading: Reading, path: str, first: Line = 1, last: Line = 1) -> Excerpt:
    if reading.graph.branch.origin == "import":
        raise EdgeHopError("An imported graph has no source.")
    if not reading.graph.declared_in([path]) and path not in reading.cached("web sites", lambda: _site_files(reading)):
        raise EdgeHopError("Source is served only for the files of the graph.")
    lines = reading.source_lines(path)
    if not lines:
        raise EdgeHopError("The file cannot be read.")
    start = max(1, min(first, len(lines)) - _LINES_AROUND)
    shown = lines[start - 1 : max(first, last) + _LINES_AROUND][:_MOST_LINES]
    return Excerpt(
        path, start, [line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE) for line in shown], len(lines)
    )


def _site_files(reading: Reading) -> set[str | None]:
    """A file may hold edges and declare nothing, as one part of a partial type can."""
    return {edge.source_doc for edge in reading.graph.all_edges()}
