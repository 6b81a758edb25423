"""How to run a set of tests."""

import re
from collections.abc import Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.changes import ToRun
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import walk
from edgehop.spelling import tier_of

_MAX_FILTER_CHARACTERS: Final = 2000  # well inside a Windows command line, and an agent's budget
_MAX_FILES: Final = 100
_HIERARCHY_DEPTH: Final = 50


def to_run(reading: Reading, tests: Sequence[Node]) -> ToRun | None:
    if not tests:
        return None
    files = sorted({test.source_doc for test in tests if tier_of(test.id) and test.source_doc})
    if len(files) > _MAX_FILES:
        reading.note(f"{len(files)} test files are affected, and {_MAX_FILES} are listed; run them all.")
    dotnet = [test for test in tests if not tier_of(test.id)]
    return ToRun(_dotnet_command(reading, dotnet) if dotnet else None, files[:_MAX_FILES])


def _dotnet_command(reading: Reading, tests: Sequence[Node]) -> str:
    """Filters by method; if that is too long, by class; and failing that, not at all."""
    owners = reading.snapshot.owners([test.id for test in tests])
    by_method, by_class = set(), set()
    for test in tests:
        is_class = test.kind == "NamedType"
        owner = test if is_class else owners.get(test.id, test)
        for runner in _running_classes(reading, owner):
            by_class.add(f"{runner}.")
            by_method.add(f"{runner}." if is_class else f"{runner}.{test.simple_name}")
    for names in (by_method, by_class):
        expression = "|".join(f"FullyQualifiedName~{name}" for name in sorted(names))
        if len(expression) <= _MAX_FILTER_CHARACTERS and re.fullmatch(r"[\w.~|]+", expression):
            return f'dotnet test --filter "{expression}"'
    return "dotnet test"


def _running_classes(reading: Reading, owner: Node) -> set[str]:
    """A test runs under the name of its class, and under that of each class that inherits it."""
    heirs = walk(reading, [owner.id], "in", ["INHERITS"], _HIERARCHY_DEPTH, dispatch=False).steps
    classes = [owner, *reading.nodes(heirs).values()]
    return {each.simple_name for each in classes if not each.is_abstract} or {owner.simple_name}
