"""Code that runs when a module is loaded, and the tests that load it."""

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.suites.fixtures import is_conftest
from edgehop.queries.suites.suite import Suite, folder_of, is_below

_SCRIPTS: Final = ("javascript", "typescript")
_LOADED_BY_IMPORT: Final = (*_SCRIPTS, "python", "go")
# The files and settings by which Jest, Vitest and Playwright name modules to load before every test.
_CONFIG: Final = re.compile(r"(?:^|/)(?:vitest|vite|jest|playwright)[\w.-]*\.config\.\w+$")
_JSON_CONFIGS: Final = ("package.json", "jest.config.json")
_SETUP_SETTING: Final = re.compile(
    r"""(?:setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown)["']?\s*:\s*(\[[^\]]*|.*)"""
)


class Loading:
    """Gives the tests of each module once."""

    def __init__(self, reading: Reading, suite: Suite) -> None:
        self._reading, self._suite = reading, suite
        self._loaded: set[Node] = set()
        self._configured: set[str | None] = set()

    def tests_running(self, node: Node) -> Iterator[Node]:
        """The tests that cannot start without running the node."""
        yield from self._configured_to_load(node)
        if not self._runs_on_loading(node):
            return
        pending = [module for module in self._suite.declared_in(node.source_doc) if module.kind == "Namespace"]
        for module in pending:
            if module not in self._loaded:
                self._loaded.add(module)
                pending += self._loaded_after(module)
                yield from tests_of_module(self._suite, module)
                yield from self._configured_to_load(module)

    def _runs_on_loading(self, node: Node) -> bool:
        if node.language not in _LOADED_BY_IMPORT or not node.source_doc:
            return False
        if node.kind == "Namespace" or (node.language, node.simple_name) == ("go", "init"):
            return True
        if node.language == "python":  # a class's body is run too
            has_initialiser = node.kind in ("Field", "NamedType")
        else:
            has_initialiser = node.kind == "Field" and self._suite.owner(node) is None
        return has_initialiser and bool(self._reading.snapshot.neighbours(node.id, "out", "CALLS"))

    def _loaded_after(self, module: Node) -> list[Node]:
        """The modules that cannot be loaded without this one."""
        snapshot = self._reading.snapshot
        modules = snapshot.neighbours(module.id, "in", "IMPORTS")
        if module.language == "go":  # a package is loaded whole, but its importers leave out its tests
            for package in snapshot.neighbours(module.id, "in", "CONTAINS"):
                modules += [file for file in self._suite.members(package) if file.is_test or not module.is_test]
                modules += [] if module.is_test else snapshot.neighbours(package.id, "in", "IMPORTS")
        elif _is_package(module):
            inner = (node for node in snapshot.all_nodes() if node.kind == "Namespace" and node.language == "python")
            modules += [node for node in inner if is_below(node, folder_of(module))]
        return [each for each in modules if each.kind == "Namespace" and each.source_doc]

    def _configured_to_load(self, node: Node) -> Iterator[Node]:
        """The tests under a configuration that names the node's file as one to set up with."""
        if node.language not in _SCRIPTS or node.is_test or node.source_doc in self._configured:
            return
        self._configured.add(node.source_doc)
        reading, folder = self._reading, node.source_doc or ""
        stem = posixpath.splitext(posixpath.basename(folder))[0]
        named = re.compile(rf"""["'/]{re.escape(stem)}(?:\.\w+)?["']""")
        configs = [
            *reading.cached("test configs", lambda: sorted(filter(_CONFIG.search, reading.snapshot.source_docs())))
        ]
        while folder:
            folder = posixpath.dirname(folder)
            configs += [posixpath.join(folder, name) for name in _JSON_CONFIGS]
        for config in configs:
            text = "\n".join(reading.source_lines(config))
            is_implied = stem == "setupTests" and '"react-scripts"' in text
            if is_implied or any(map(named.search, _SETUP_SETTING.findall(text))):
                yield from self._suite.below(posixpath.dirname(config), node)


def tests_of_module(suite: Suite, node: Node) -> list[Node]:
    """The tests that the node's file speaks for. In Python, two names of files speak for all that is below them."""
    if is_conftest(node) or _is_package(node):
        return suite.below(folder_of(node), node)
    return suite.in_file(node.source_doc)


def _is_package(node: Node) -> bool:
    return f"/{node.source_doc}".endswith("/__init__.py")
