"""Vitest, Jest, Playwright, Mocha and Node's own runner. Their tests are chosen by file."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

import msgspec
from msgspec import Struct

from edgehop.model import Node
from edgehop.queries.changes.commands.checkout import Checkout, grouped, relative
from edgehop.queries.changes.commands.shell import Command, as_path


class _Runner(Struct, frozen=True):
    name: str  # of its program, and the start of its configuration file's name
    packages: tuple[str, ...]  # which a test imports, or a project depends on
    program: tuple[str, ...]
    before_files: tuple[str, ...] = ()


_PLAYWRIGHT: Final = _Runner("playwright", ("@playwright/test",), ("npx", "playwright", "test"))
_VITEST: Final = _Runner("vitest", ("vitest",), ("npx", "vitest", "run"))
_JEST: Final = _Runner("jest", ("jest", "@jest/globals"), ("npx", "jest"), ("--runTestsByPath",))
_REACT_SCRIPTS: Final = _Runner(
    "react-scripts", ("react-scripts",), ("npx", "react-scripts", "test", "--watchAll=false"), ("--runTestsByPath",)
)
_MOCHA: Final = _Runner("mocha", ("mocha",), ("npx", "mocha"))
_NODE: Final = _Runner("node --test", ("node:test",), ("node", "--test"))
_RUNNERS: Final = (_VITEST, _REACT_SCRIPTS, _JEST, _MOCHA, _NODE, _PLAYWRIGHT)
_CONFIG_SUFFIXES: Final = ("ts", "js", "mts", "mjs", "cts", "cjs", "json")
# What a package's own `test` script may give its runner, and the tests cannot do without.
_NEEDED_OPTIONS: Final = re.compile(
    r"\s(?:--config|-c|--require|-r|--import|--loader|--experimental-\S+)\b|^\w+=|^cross-env"
)
_PATTERN_MARKS: Final = re.compile(r"[][(){}*+?^$|\\]")


class _Package(Struct, rename="camel"):
    scripts: dict[str, str] = {}
    dependencies: dict[str, object] = {}
    dev_dependencies: dict[str, object] = {}


def commands(checkout: Checkout, tests: Sequence[Node]) -> Iterator[Command]:
    for (runner, folder), own in grouped(tests, lambda test: _runner_of(checkout, checkout.path(test))).items():
        script = _package(checkout, folder).scripts.get("test", "")
        if runner is None:
            if script and "no test specified" not in script:
                yield Command(own, folder, ["npm", "test"], [])
            continue
        program = list(runner.program)
        if runner.name in script and _NEEDED_OPTIONS.search(script) and not re.search(r"[&|;]|--watch", script):
            program = ["npm", "test", "--", *(["--run"] if runner is _VITEST else [])]
        files = sorted({as_path(relative(checkout.path(test), folder)) for test in own})
        if runner is _PLAYWRIGHT:  # it takes regular expressions
            files = [_PATTERN_MARKS.sub(".", path) for path in files]
        yield Command(own, folder, program, [[*runner.before_files, *files]])


def _runner_of(checkout: Checkout, path: str) -> tuple[_Runner | None, str]:
    """With the folder to run it in. What the file imports decides, and failing that, the packages around it."""
    text = checkout.text(path)
    imported = [
        runner
        for runner in _RUNNERS
        if any(re.search(rf"""(?:from|require\()\s*["']{name}["']""", text) for name in runner.packages)
    ]
    if not imported and re.search(r"\(\s*\{[^}]*\bpage\b[^}]*\}\s*\)\s*=>", text):  # through a module of fixtures
        imported = [_PLAYWRIGHT] if checkout.folders_with(path, *_configs(_PLAYWRIGHT)) else []
    packages = checkout.folders_with(path, "package.json")
    for runner in imported or _declared(checkout, path, packages):
        folders = checkout.folders_with(path, *_configs(runner))
        folders += [folder for folder in packages if _is_declared(runner, _package(checkout, folder))]
        return runner, max(folders, key=len) if folders else next(iter(packages), "")
    return None, next(iter(packages), "")


def _declared(checkout: Checkout, path: str, packages: Sequence[str]) -> Iterator[_Runner]:
    """Of the nearest package first: the runner of its `test` script, and then any that it has."""
    for folder in packages:
        package = _package(checkout, folder)
        yield from (runner for runner in _RUNNERS if runner.name in package.scripts.get("test", ""))
        yield from (runner for runner in _RUNNERS if _is_declared(runner, package))
    yield from (runner for runner in _RUNNERS if checkout.folders_with(path, *_configs(runner)))


def _is_declared(runner: _Runner, package: _Package) -> bool:
    names = package.dependencies.keys() | package.dev_dependencies.keys()
    return bool(names & {*runner.packages}) or runner.name in package.scripts.get("test", "")


def _configs(runner: _Runner) -> list[str]:
    names = ("vitest", "vite") if runner is _VITEST else (runner.name,)
    return [f"{name}.config.{suffix}" for name in names for suffix in _CONFIG_SUFFIXES]


def _package(checkout: Checkout, folder: str) -> _Package:
    try:
        return msgspec.json.decode(checkout.text(folder, "package.json"), type=_Package)
    except msgspec.DecodeError:
        return _Package()
