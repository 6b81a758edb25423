"""How to run a set of tests: a command for each test project, in the words of its runner."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.changes import ToRun
from edgehop.queries.changes.commands import dotnet, jvm, native, python, scripts
from edgehop.queries.changes.commands.checkout import Checkout
from edgehop.queries.changes.commands.shell import Command
from edgehop.queries.engine.reading import Reading
from edgehop.spelling import tier_of

_MAX_FILES: Final = 100
_RUNNERS: Final[dict[str | None, Callable[[Checkout, Sequence[Node]], Iterable[Command]]]] = {
    "csharp": dotnet.commands,
    "python": python.commands,
    "go": native.go_commands,
    "rust": native.cargo_commands,
    "java": jvm.commands,
    "kotlin": jvm.commands,
    "javascript": scripts.commands,
    "typescript": scripts.commands,
}


def to_run(reading: Reading, tests: Sequence[Node]) -> ToRun | None:
    if not tests:
        return None
    files = sorted({test.source_doc for test in tests if tier_of(test.id) and test.source_doc})
    if len(files) > _MAX_FILES:
        reading.note(f"{len(files)} test files are affected, and {_MAX_FILES} are listed.")
    by_runner = defaultdict(list)
    for test in tests:
        by_runner[_RUNNERS.get(test.language)].append(test)
    checkout = Checkout(reading)
    lines, covered = {}, set[Node]()
    for runner, own in by_runner.items():
        for command in runner(checkout, own) if runner else ():
            if line := command.line():
                lines[line] = runner
                covered.update(command.tests)
    left_out = {test.source_doc for test in tests if test not in covered}
    return ToRun(
        " && ".join(line for line, runner in lines.items() if runner is dotnet.commands) or None,
        files[:_MAX_FILES],
        commands=list(lines),
        without_command=sorted(filter(None, left_out))[:_MAX_FILES],
    )
