"""Finding symbols by a piece of their name."""

from typing import Annotated

from edgehop.model import KINDS
from edgehop.queries.answers import Hit, Page
from edgehop.queries.arguments import About, Cursor
from edgehop.queries.engine.reading import Reading

Kind = Annotated[str | None, About(choices=KINDS)]


class Symbols(Page):
    paged = "hits"

    hits: list[Hit]


def find_symbol(
    reading: Reading,
    query: Annotated[str, About("Part of a name")],
    kind: Kind = None,
    limit: Annotated[int, About(between=(1, 99), clamp=True)] = 25,
    cursor: Cursor = None,
) -> Symbols:
    """Find symbols whose name contains the text, in any case and with no wildcards. Exact names come first."""
    reading.asked_about(query.strip())
    offset = reading.offset(cursor)
    nodes, total = reading.graph.search(query.strip(), kind, limit, offset)
    if not total and any(mark in query for mark in "*?%"):
        reading.note("There are no wildcards: the text is matched literally, anywhere in a name.")
    return Symbols(reading.hits(nodes), **reading.paging(offset, len(nodes), total))
