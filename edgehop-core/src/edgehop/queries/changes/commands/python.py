"""pytest, which runs unittest's tests too, and Django's runner."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.changes.commands.checkout import Checkout, grouped, relative
from edgehop.queries.changes.commands.shell import Command, as_path

_PROJECT_FILES: Final = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "manage.py")
_SIGNS_OF_PYTEST: Final = (*_PROJECT_FILES, "requirements.txt", "requirements-dev.txt", "conftest.py")


def commands(checkout: Checkout, tests: Sequence[Node]) -> Iterator[Command]:
    for folder, own in sorted(grouped(tests, lambda test: checkout.nearest(test, *_PROJECT_FILES) or "").items()):
        names = {(relative(path, folder), name) for test in own for path, name in _collected_as(checkout, test)}
        files = sorted({path for path, _ in names})
        if checkout.has(folder, "manage.py") and not _uses_pytest(checkout, folder):
            modules = [as_path(path.removesuffix(".py").replace("/", ".")) for path in files]
            yield Command(own, folder, ["python", "manage.py", "test"], [modules])
            continue
        ids = sorted(path + name for path, name in names if not name or (path, "") not in names)
        choices = [ids, files, sorted({posixpath.dirname(path) for path in files})]
        # pytest takes a bracket in a path for the start of a test's parameters.
        filters = [[as_path(word) for word in words] for words in choices if "[" not in "".join(words)]
        yield Command(own, folder, ["python", "-m", "pytest"], filters)


def _uses_pytest(checkout: Checkout, project: str) -> bool:
    folders = checkout.folders_with(posixpath.join(project, "manage.py"), "pytest.ini", *_SIGNS_OF_PYTEST)
    return any("pytest" in checkout.text(folder, name) for folder in folders for name in _SIGNS_OF_PYTEST)


def _collected_as(checkout: Checkout, test: Node) -> Iterator[tuple[str, str]]:
    """Files, and what follows each in a node id. pytest refuses to start on an id that it does not collect."""
    classes = checkout.running_classes(test)
    if not classes:
        is_plain = test.kind == "Method" and "__test__" not in checkout.text(checkout.path(test))
        yield checkout.path(test), f"::{test.simple_name}" if is_plain else ""
    for type_ in classes:
        if _is_collected(checkout, type_):
            names = [*checkout.nesting(type_), *([test.simple_name] if test.kind == "Method" else [])]
            for holder in (type_, *_importing(checkout, type_)):
                yield checkout.path(holder), "".join(f"::{name}" for name in names)
        elif len(classes) == 1 or checkout.suite.heirs(type_) == [type_] or type_.is_test:
            yield checkout.path(type_), ""


def _importing(checkout: Checkout, type_: Node) -> list[Node]:
    """The test modules that import a class by its name. pytest collects it in each, with the fixtures there."""
    snapshot = checkout.reading.snapshot
    named = re.compile(rf"^from \S+ import (?:\([^)]*|[^#\n]*)\b{re.escape(type_.simple_name)}\b(?! as )", re.MULTILINE)
    modules = snapshot.neighbours(type_.id, "in", "CONTAINS")
    importers = [importer for module in modules for importer in snapshot.neighbours(module.id, "in", "IMPORTS")]
    return [module for module in importers if module.is_test and named.search(checkout.text(checkout.path(module)))]


def _is_collected(checkout: Checkout, type_: Node) -> bool:
    """Whether it surely is, by pytest's default rules."""
    family = checkout.suite.ancestors(type_)
    members = {member.simple_name for each in family for member in checkout.suite.members(each)}
    if members & {"__init__", "__new__", "__test__"} or type_.is_abstract:
        return False
    is_unittest = any("TestCase" in (each.signature or "").partition("(")[2] for each in family)
    return is_unittest or all(name.startswith("Test") for name in checkout.nesting(type_))
