"""Which files the repository's own people did not write: generated and vendored code."""

from collections.abc import Callable
from typing import Final, NamedTuple

from edgehop.patterns import lazy_pattern

_GENERATED_FOLDER: Final = lazy_pattern(r"(?i)(^|/)(_*generated_*|alembic/versions)/")
_GENERATED_NAME: Final = lazy_pattern(
    r"(?i)(\.(g|g\.i|designer|generated|gen|pb|pb\.gw)|_(pb2|pb2_grpc|pb|generated))\.\w+$"
)
_MIGRATIONS_FOLDER: Final = lazy_pattern(r"(?i)(^|/)(migrations?|db/migrate)/")
# Only a numbered file is a migration: the folder may also hold the code that runs them.
_MIGRATION_NAME: Final = lazy_pattern(r"(?is)v?\d|.*modelsnapshot\.cs$")
_VENDORED_FOLDER: Final = lazy_pattern(
    r"(^|/)(wwwroot/libs?|vendor|vendored|third[_-]?party|node_modules|bower_components|Pods)/"
)
_ATTRIBUTE: Final = lazy_pattern(r"([-!]?)linguist-(generated|vendored)(?:=(\w+))?")


class _Rule(NamedTuple):
    """What a line of `.gitattributes` says."""

    applies: Callable[[str], bool]  # to a path from its folder
    origin: str
    is_set: bool


class _Folder(NamedTuple):
    """What holds for all the files in one."""

    is_generated: bool
    has_migrations: bool
    is_vendored: bool
    rules: list[tuple[str, _Rule]]  # with the folders that they are from


class KnownOrigins:
    def __init__(self) -> None:
        self.of_files: dict[str, str | None] = {}
        self.folders: dict[str, _Folder] = {}


class Origins:
    """Goes by a file's path, unless `linguist-generated` or `linguist-vendored` in a `.gitattributes` overrules it."""

    def __init__(self, read: Callable[[str], str], known: KnownOrigins) -> None:
        self._read, self._known, self._folders = read, known.of_files, known.folders

    def of(self, path: str | None) -> str | None:
        """ "generated", "vendored", or None for the repository's own code."""
        if path is None:
            return None
        if path not in self._known:
            name_start = path.rfind("/") + 1
            folder, name = self._folder(path[:name_start]), path[name_start:]
            is_migration = folder.has_migrations and _MIGRATION_NAME.match(name)
            marks = {
                "generated": folder.is_generated or is_migration or _GENERATED_NAME.search(name),
                "vendored": folder.is_vendored or name.endswith(".min.js"),
            }
            for home, rule in folder.rules:
                if rule.applies(path.removeprefix(home)):
                    marks[rule.origin] = rule.is_set
            self._known[path] = next((origin for origin, is_set in marks.items() if is_set), None)
        return self._known[path]

    def _folder(self, folder: str) -> _Folder:
        """A folder has a closing slash, or is empty. As in git, a deeper file and a later line win: they come last."""
        if folder not in self._folders:
            above = self._folder(folder[: folder.rfind("/", 0, -1) + 1]).rules if folder else []
            lines = self._read(f"{folder}.gitattributes").splitlines()
            own = [(folder, rule) for line in lines if "linguist-" in line for rule in _rules_of(line)]
            self._folders[folder] = _Folder(
                is_generated=bool(_GENERATED_FOLDER.search(folder)),
                has_migrations=bool(_MIGRATIONS_FOLDER.search(folder)),
                is_vendored=bool(_VENDORED_FOLDER.search(folder)),
                rules=above + own,
            )
        return self._folders[folder]


def _rules_of(line: str) -> list[_Rule]:
    from pathspec import GitIgnoreSpec

    pattern, *attributes = line.split()
    try:
        applies = GitIgnoreSpec.from_lines([pattern]).match_file
    except ValueError:
        return []  # git passes over it too
    found = filter(None, map(_ATTRIBUTE.fullmatch, attributes))
    return [_Rule(applies, match[2], not match[1] and match[3] != "false") for match in found]
