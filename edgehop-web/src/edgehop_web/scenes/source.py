"""Source lines for the inspector."""

from typing import Annotated, Final

from edgehop import EdgeHopError
from edgehop.queries import About, QueryContext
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


def source(context: QueryContext, path: str, first: Line = 1, last: Line = 1) -> Excerpt:
    if context.graph.branch.origin == "import":
        raise EdgeHopError("An imported graph has no source.")
    if not context.graph.declared_in([path]) and path not in context.cached("web sites", lambda: _site_files(context)):
        raise EdgeHopError("Source is served only for the files of the graph.")
    lines = context.source_lines(path)
    if not lines:
        raise EdgeHopError("The file cannot be read, or holds settings and is never shown.")
    start = max(1, min(first, len(lines)) - _LINES_AROUND)
    shown = lines[start - 1 : max(first, last) + _LINES_AROUND][:_MOST_LINES]
    return Excerpt(
        path, start, [line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE) for line in shown], len(lines)
    )


def _site_files(context: QueryContext) -> set[str | None]:
    """A file may hold edges and declare nothing, as one part of a partial type can."""
    return {edge.source_doc for edge in context.graph.all_edges()}
