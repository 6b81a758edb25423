"""Finding symbols by a piece of their name."""

from typing import Annotated, Final

from edgehop.model import KINDS, Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Hit, Page
from edgehop.queries.arguments import About, Cursor, Tests
from edgehop.queries.engine import names
from edgehop.queries.engine.reading import Reading

_SORTED: Final = 1000  # so many of the matches are put in our order; the rest keep the store's
_ALL: Final = 10**9
_NAME: Final = lazy_pattern(r"[^\s(]+(\(.*\))?(@\S+)?")
_MARK: Final = lazy_pattern(r"[.(#:@_]|[a-z][A-Z]")

Kind = Annotated[str | None, About(choices=KINDS)]


class Symbols(Page):
    paged = "hits"

    hits: list[Hit]


def named_exactly(reading: Reading, text: str) -> list[Node]:
    """What the text means as a short name, such as `Cart.add` or `addItem()`. A plain word is no such name."""
    if not _NAME.fullmatch(text) or not _MARK.search(text):
        return []
    return sorted(names.resolve(reading.snapshot, text, reading.view.root), key=reading.standing)


def find_symbol(
    reading: Reading,
    query: Annotated[str, About("Part of a name", is_subject=True)],
    kind: Kind = None,
    limit: Annotated[int, About(between=(1, 99), clamp=True)] = 25,
    cursor: Cursor = None,
    tests: Tests = True,
) -> Symbols:
    """Find symbols whose name contains the text, in any case and with no wildcards. Exact names come first."""
    reading.asked_about(query.strip())
    offset = reading.offset(cursor)
    nodes, total = reading.graph.search(query.strip(), kind, max(_SORTED, offset + limit) if tests else _ALL)
    if not tests:
        nodes = [node for node in nodes if not node.is_test]
        total = len(nodes)
    name = query.strip()
    meant = [node for node in named_exactly(reading, name) if kind in (None, node.kind) and (tests or not node.is_test)]
    total += sum(name.lower() not in node.name.lower() for node in meant)
    others = [node for node in nodes if node not in meant] if meant else nodes

    def rank(node: Node) -> tuple[bool, tuple[bool, bool]]:
        return node.simple_name.lower() != name.lower(), reading.standing(node)

    nodes = [*meant, *sorted(others[:_SORTED], key=rank), *others[_SORTED:]]
    nodes = nodes[offset : offset + limit]
    if not total and any(mark in query for mark in "*?%"):
        reading.note("There are no wildcards: the text is matched literally, anywhere in a name.")
    return Symbols(reading.hits(nodes), **reading.paging(offset, len(nodes), total))
