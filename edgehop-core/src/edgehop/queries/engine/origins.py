"""Which files the repository's own people did not write: generated and vendored code."""

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from edgehop.patterns import lazy_pattern

_BY_PATH: Final = {
    "generated": lazy_pattern(
        r"(^|/)(_*generated_*|alembic/versions)/"
        # Only a numbered file is a migration: the folder may also hold the code that runs them.
        r"|(^|/)(migrations?|db/migrate)/(.*/)?(v?\d[^/]*|[^/]*modelsnapshot\.cs)$"
        r"|\.(g|g\.i|designer|generated|gen|pb|pb\.gw)\.\w+$|_(pb2|pb2_grpc|pb|generated)\.\w+$",
        re.IGNORECASE,
    ),
    "vendored": lazy_pattern(
        r"(^|/)(wwwroot/libs?|vendor|vendored|third[_-]?party|node_modules|bower_components|Pods)/|\.min\.js$"
    ),
}
_ATTRIBUTE: Final = lazy_pattern(r"([-!]?)linguist-(generated|vendored)(?:=(\w+))?")


class _Rule(NamedTuple):
    """What a line of `.gitattributes` says."""

    applies: Callable[[str], bool]  # to a path from its folder
    origin: str
    is_set: bool


class KnownOrigins:
    def __init__(self) -> None:
        self.of_files: dict[str, str | None] = {}
        self.rules: dict[str, list[tuple[str, _Rule]]] = {}  # that hold in each folder, with the folders they are from


class Origins:
    """Goes by a file's path, unless `linguist-generated` or `linguist-vendored` in a `.gitattributes` overrules it."""

    def __init__(self, read: Callable[[str], str], known: KnownOrigins) -> None:
        self._read, self._known, self._rules = read, known.of_files, known.rules

    def of(self, path: str | None) -> str | None:
        """ "generated", "vendored", or None for the repository's own code."""
        if path is None:
            return None
        if path not in self._known:
            marks = {origin: bool(pattern.search(path)) for origin, pattern in _BY_PATH.items()}
            for folder, rule in self._rules_in(path[: path.rfind("/") + 1]):
                if rule.applies(path.removeprefix(folder)):
                    marks[rule.origin] = rule.is_set
            self._known[path] = next((origin for origin, is_set in marks.items() if is_set), None)
        return self._known[path]

    def _rules_in(self, folder: str) -> list[tuple[str, _Rule]]:
        """A folder has a closing slash, or is empty. As in git, a deeper file and a later line win: they come last."""
        if folder not in self._rules:
            above = self._rules_in(folder[: folder.rfind("/", 0, -1) + 1]) if folder else []
            lines = self._read(f"{folder}.gitattributes").splitlines()
            own = [(folder, rule) for line in lines if "linguist-" in line for rule in _rules_of(line)]
            self._rules[folder] = above + own
        return self._rules[folder]


def _rules_of(line: str) -> list[_Rule]:
    from pathspec import GitIgnoreSpec

    pattern, *attributes = line.split()
    try:
        applies = GitIgnoreSpec.from_lines([pattern]).match_file
    except ValueError:
        return []  # git passes over it too
    found = filter(None, map(_ATTRIBUTE.fullmatch, attributes))
    return [_Rule(applies, match[2], not match[1] and match[3] != "false") for match in found]
