"""The source of symbols, and the calls among them."""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from edgehop.model import Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Data, Site
from edgehop.queries.engine.reading import Reading, site_of
from edgehop.queries.engine.traversal import walk

_BUDGET: Final = 5000  # characters of source in one answer
_MAX_EXCERPTS: Final = 5
_MAX_ATTRIBUTE_LINES: Final = 60
_BRACKETED: Final = lazy_pattern(r"\s*\[")
_DECORATOR: Final = lazy_pattern(r"\s*(#\[|@[\w.:]+\s*(\(|@|$))")
_STRING: Final = lazy_pattern(r'"(?:\\.|[^"\\])*"' r"|'(?:\\.|[^'\\])*'")


class Excerpt(Data):
    """A symbol's source, or the start of it."""

    ref: str
    source_doc: str | None
    line: int  # of the first of `lines`
    lines: list[str]
    omitted: int = 0  # how many more lines it has


class Call(Data):
    """An edge between two symbols of an answer, by their refs."""

    source: str
    target: str
    edge_type: str
    site: Site


def main_part(node: Node) -> Node:
    """The node, placed at the main one of its declarations."""
    if len(node.parts) < 2:
        return node
    main = node.parts[0]
    return replace(node, source_doc=main.source_doc, line=main.line, end_line=main.end_line)


def source_of(reading: Reading, node: Node) -> tuple[int, list[str]]:
    """A symbol's first line, which is that of its first attribute or decorator, and its lines from there."""
    lines, named_at = reading.source_lines(node.source_doc), node.line or 1
    first = named_at
    if node.source_doc and named_at <= len(lines):
        ends = (each.end_line or each.line or 0 for each in reading.snapshot.declared_in(node.source_doc))
        floor = max(named_at - _MAX_ATTRIBUTE_LINES, 0, *(end for end in ends if end < named_at))
        opener = _BRACKETED if node.language in ("csharp", "razor") else _DECORATOR
        unopened = 0  # brackets that were closed below this line
        for number in range(named_at - 1, floor, -1):
            code = _STRING.sub("", lines[number - 1]).partition("//")[0].strip()
            unopened += sum(map(code.count, ")]}")) - sum(map(code.count, "([{"))
            if unopened == 0 and opener.match(code):
                first = number
            elif unopened < 0 or (unopened == 0 and code):
                break
    return first, lines[first - 1 : node.end_line or named_at]


def excerpts(reading: Reading, nodes: Sequence[Node]) -> list[Excerpt]:
    """The source of the first few, within the budget. What a short one leaves goes to the longer."""
    chosen = [
        node for node in map(main_part, nodes) if node.kind != "Namespace" and reading.source_lines(node.source_doc)
    ]
    chosen = chosen[:_MAX_EXCERPTS]
    holders = {owner.id for owner in reading.snapshot.owners([node.id for node in chosen]).values()}
    # A type would only repeat its member, which says more.
    sources = {node: source_of(reading, node) for node in chosen if node.id not in holders}
    left, shown = _BUDGET, {}
    for done, node in enumerate(sorted(sources, key=lambda node: sum(map(len, sources[node][1])))):
        first, lines = sources[node]
        kept = _within(lines, left // (len(sources) - done))
        left -= sum(map(len, kept))
        shown[node] = Excerpt(reading.ref(node), node.source_doc, first, kept, len(lines) - len(kept))
    return [shown[node] for node in sources]


def _within(lines: list[str], size: int) -> list[str]:
    for count, line in enumerate(lines):
        size -= len(line)
        if size < 0:
            return lines[:count]
    return lines


def calls_among(reading: Reading, nodes: Sequence[Node]) -> list[Call]:
    """The calls that these symbols make on each other. A type stands for its members."""
    standing_for = {
        member.id: node for node in nodes for member in reading.snapshot.neighbours(node.id, "out", "CONTAINS")
    } | {node.id: node for node in nodes}
    calls = {}
    for step in walk(reading, standing_for, "out", reading.roles.calls, 1).arrivals:
        assert step.edge and step.previous
        if step.id in standing_for and standing_for[step.id] != standing_for[step.previous.id]:
            source, target = (reading.ref(reading.snapshot.node(id_)) for id_ in (step.previous.id, step.id))
            calls[source, target] = Call(source, target, step.edge.type, site_of(step.edge))
    return list(calls.values())
