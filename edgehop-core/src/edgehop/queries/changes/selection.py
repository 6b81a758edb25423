"""The tests to run after a change. A needless run costs less than a missed one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from msgspec import Struct

from edgehop.model import Node
from edgehop.queries.callers import nearest_first
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Ranges, Walk, implementation_steps, walk
from edgehop.queries.suites import tests_among, tests_loading

TEST_DEPTH: Final = 30  # a test that is far away must still be run
_CLASSES_ARE_VALUES: Final = ("python", "javascript", "typescript", "ruby")


class Selection(Struct):
    tests: list[Node]
    passed: list[Node]  # the starts, and all that was reached from them, nearest first
    exhausted: bool  # whether a greater depth would find no more
    has_ambiguous: bool  # whether an ambiguous edge was left untaken


def select_tests(reading: Reading, starts: Sequence[Node], lines: Mapping[str, Ranges]) -> Selection:
    """The tests that reach the starts, and then those that may."""
    sure = _select(reading, starts, lines, ambiguous=False)
    if not sure.has_ambiguous:
        return sure
    possible = _select(reading, starts, lines, ambiguous=True)
    possible.tests = list(dict.fromkeys([*sure.tests, *possible.tests]))
    if unsure := len(possible.tests) - len(sure.tests):
        reading.note(f"Only ambiguous edges lead to {unsure} of the tests, which come last.")
    return possible


def _select(reading: Reading, starts: Sequence[Node], lines: Mapping[str, Ranges], *, ambiguous: bool) -> Selection:
    passed = dict.fromkeys(starts)
    walks: list[Walk] = []
    pending = list(starts)
    while pending:
        ids = [node.id for node in pending]
        first_steps = [] if walks else implementation_steps(reading, ids)
        types = reading.roles.dependencies
        walks.append(
            walk(reading, ids, "in", types, TEST_DEPTH, ambiguous=ambiguous, lines=lines, first_steps=first_steps)
        )
        steps = nearest_first(reading, walks[-1].steps.values())
        passed.update(dict.fromkeys(reading.nodes(step.id for step in steps).values()))
        pending = [type_ for type_ in _used_through_their_class(reading, list(passed)) if type_ not in passed]
        passed.update(dict.fromkeys(pending))
    loaded = [*passed, *(module for each in walks for module in _decorating_modules(reading, each))]
    tests = dict.fromkeys([*tests_among(reading, list(passed)), *tests_loading(reading, loaded)])
    return Selection(
        list(tests), list(passed), all(each.exhausted for each in walks), any(each.ambiguous for each in walks)
    )


def _used_through_their_class(reading: Reading, nodes: Sequence[Node]) -> list[Node]:
    """The classes of constructors and special methods. Whoever is handed such a class can run those unseen."""
    members = [
        node.id
        for node in nodes
        if node.language in _CLASSES_ARE_VALUES and (node.flavor == "constructor" or node.simple_name.endswith("__"))
    ]
    return [owner for owner in reading.snapshot.owners(members).values() if owner.kind == "NamedType"]


def _decorating_modules(reading: Reading, found: Walk) -> Iterator[Node]:
    """Where a decorator, which runs as its module loads, uses what was reached."""
    for step in found.arrivals:
        user = reading.snapshot.node(step.id)
        if step.edge and step.edge.lines and step.edge.lines[0] < (user.line or 0):
            yield from modules_of(reading, [user])


def modules_of(reading: Reading, nodes: Sequence[Node]) -> list[Node]:
    """Those of their files, in the languages that have modules."""
    paths = {node.source_doc for node in nodes if node.source_doc and node.language in _CLASSES_ARE_VALUES}
    return [node for node in reading.graph.declared_in(paths) if node.kind == "Namespace"] if paths else []
