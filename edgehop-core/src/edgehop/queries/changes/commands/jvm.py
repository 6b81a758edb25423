"""Maven's Surefire and Failsafe, and Gradle."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from edgehop.model import Node
from edgehop.queries.changes.commands.checkout import Checkout, grouped, relative
from edgehop.queries.changes.commands.shell import Command, as_path

_GRADLE_BUILDS: Final = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS: Final = ("settings.gradle", "settings.gradle.kts")
_SOURCE_SET: Final = re.compile(r"(?:^|/)src/(\w+)/")
# Where the task is not named as its source set is: Android and Kotlin Multiplatform.
_TASKS: Final = {"androidTest": "connectedAndroidTest", "commonTest": "allTests", "main": "test"}


class _Run(NamedTuple):
    """A test, and a class that it runs in."""

    test: Node
    type: Node
    outermost: str  # the name of the class, or of that around it
    method: str | None  # where a filter can name it


def commands(checkout: Checkout, tests: Sequence[Node]) -> Iterator[Command]:
    runs = []
    for test in tests:
        for type_ in checkout.running_classes(test):
            outermost, *inner = checkout.nesting(type_)
            is_plain = test.kind == "Method" and not inner and test.simple_name.isidentifier()
            runs.append(_Run(test, type_, outermost, test.simple_name if is_plain else None))
    for module, own in grouped(runs, lambda run: checkout.nearest(run.type, "pom.xml", *_GRADLE_BUILDS)).items():
        if module is None:
            continue
        if checkout.has(module, "pom.xml"):
            yield _maven(checkout, module, own)
        else:
            for task, of_task in grouped(own, lambda run: _task(checkout, module, run.type)).items():  # noqa: B023
                yield _gradle(checkout, module, task, of_task)


def _maven(checkout: Checkout, module: str, runs: Sequence[_Run]) -> Command:
    root = module
    for folder in checkout.folders_with(module, "pom.xml"):
        if re.search(
            rf"<module>\s*(?:\./)?{re.escape(relative(root, folder))}/?\s*<", checkout.text(folder, "pom.xml")
        ):
            root = folder
    program = [_wrapper(checkout, root, "mvnw", "mvnw.cmd") or "mvn", "test"]
    if root != module:  # the modules that it needs are built too, and have none of these tests
        program += ["-pl", as_path(relative(module, root)), "-am"]
        program += ["-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"]
    narrow, wide = [], []
    for name, own in sorted(grouped(runs, lambda run: run.outermost).items()):
        methods = {run.method or "" for run in own}
        wide.append(f"{name}*" if "" in methods else name)  # the star takes in nested classes
        narrow.append(wide[-1] if "" in methods else f"{name}#{'+'.join(sorted(methods))}")
    return Command([run.test for run in runs], root, program, [[f"-Dtest={','.join(each)}"] for each in (narrow, wide)])


def _task(checkout: Checkout, module: str, type_: Node) -> str:
    source_set = _SOURCE_SET.search(relative(checkout.path(type_), module))
    name = source_set[1] if source_set else "test"
    if name == "test" and any(
        re.search(r"^android\s*\{", checkout.text(module, each), re.M) for each in _GRADLE_BUILDS
    ):
        return "testDebugUnitTest"
    return _TASKS.get(name, name)


def _gradle(checkout: Checkout, module: str, task: str, runs: Sequence[_Run]) -> Command:
    root = next(iter(checkout.folders_with(f"{module}/build".lstrip("/"), *_GRADLE_SETTINGS)), module)
    program = [_wrapper(checkout, root, "gradlew", "gradlew.bat") or "gradle"]
    # By its folder, since the settings may give a project any name. A bare task would run in every subproject too.
    program += [f":{task}"] if root == module else ["-p", as_path(relative(module, root)), task]
    narrow = {f"{run.outermost}.{run.method}" if run.method else f"{run.outermost}*" for run in runs}
    wide = {f"{run.outermost}*" for run in runs}
    # A pattern that starts with a capital is matched against the class's simple name, and any other with its package.
    filters = [
        [word for name in sorted(names) for word in ("--tests", name if name[0].isupper() else f"*{name}")]
        for names in (narrow, wide)
    ]
    takes_filters = task not in ("connectedAndroidTest", "allTests")
    return Command([run.test for run in runs], root, program, filters if takes_filters else [])


def _wrapper(checkout: Checkout, folder: str, posix: str, windows: str) -> str | None:
    name = windows if os.name == "nt" else posix
    if not os.access(checkout.reading.repo.path / folder / name, os.X_OK):
        return None
    return name if os.name == "nt" else f"./{name}"
