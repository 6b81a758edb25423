"""The leads of a change: what was edited and not followed, and what may use the code on the way to its tests."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.answers import Lead
from edgehop.queries.changes.comparison import Comparison
from edgehop.queries.changes.selection import TEST_DEPTH, Selection
from edgehop.queries.engine.reading import Reading
from edgehop.queries.leads import find_leads
from edgehop.queries.suites import is_test_support

_MAX_EXAMINED: Final = 200  # of the symbols on the way to the tests
_PROSE: Final = re.compile(r"\.(?:md|rst|adoc|png|jpe?g|gif|webp|ico)$|(?:^|/)(?:LICEN[CS]E|NOTICE|AUTHORS)[^/]*$")
_TEST_DATA: Final = re.compile(r"(?:test|spec|fixture|snapshot)[^/]*/", re.IGNORECASE)
_SPECIAL_METHOD: Final = re.compile(r"__(?!init__|new__|post_init__)\w+__|toString|toJSON|valueOf|then")


def of_files(found: Comparison) -> Iterator[Lead]:
    for path in found.unavailable:
        reason = "git lacks its former content, as a partial clone may, so all its symbols count as changed; fetch it."
        yield Lead("unavailable", reason, path)
    for path, line in found.outside.items():
        yield Lead("outside", "An import, or other code outside any symbol, has changed.", path, line)
    for path in found.unread:
        if not _PROSE.search(path) or _TEST_DATA.search(path):
            yield Lead("changed file", "This file has changed, and no symbol was read from it to follow.", path)


def of_routes(before: Reading, after: Reading, found: Comparison) -> Iterator[Lead]:
    """Those that are served no more. Their clients need not be in this repository."""
    served = {(node.assembly, route) for node in after.snapshot.all_nodes() for route in node.routes}
    for node in before.snapshot.all_nodes():
        for route in node.routes:
            if (node.assembly, route) not in served:
                served.add((node.assembly, route))
                place = after.nodes([found.current_id(node.id)]).get(found.current_id(node.id), node)
                reason = f"The route {route} is served no more, and a client that we do not see may request it."
                yield Lead("route", reason, place.source_doc, place.line)


def of_symbols(reading: Reading, nodes: Sequence[Node], *, circumstantial: bool = True) -> list[Lead]:
    """That a runner calls a test or its hooks is no lead here, since that is followed."""
    others = [node for node in nodes if not node.is_test]
    followed = {reading.ref(node) for node in others if is_test_support(reading, node)}
    leads = find_leads(reading, others, circumstantial=circumstantial)
    return [lead for lead in leads if lead.symbol not in followed or lead.kind in ("unbound", "ambiguous")]


def of_selection(reading: Reading, selection: Selection, edited: Sequence[Node], *, is_certain: bool) -> Iterator[Lead]:
    """A use that we missed, of any symbol on the way, may be that of a test which was not selected."""
    if not selection.exhausted:
        yield Lead("depth", f"The search for tests stopped after {TEST_DEPTH} steps; more may lie beyond.")
    examined = set(edited)
    passed = [node for node in selection.passed if node not in examined and not node.is_test]
    # The circumstantial ones are costly to find, and only settle whether the answer is certain.
    yield from of_symbols(reading, passed[:_MAX_EXAMINED], circumstantial=is_certain)
    if len(passed) > _MAX_EXAMINED:
        yield Lead(
            "unchecked", f"It reaches {len(passed)} symbols, and only the nearest {_MAX_EXAMINED} were examined."
        )
    for node in selection.passed:
        if node.kind == "Method" and _SPECIAL_METHOD.fullmatch(node.simple_name):
            reason = "The language calls it without naming it, which may not show."
            yield Lead("circumstantial", reason, node.source_doc, node.line, reading.ref(node))
