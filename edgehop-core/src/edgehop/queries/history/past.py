"""The versions of a checkout's files."""

from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Final

from edgehop.errors import EdgeHopError
from edgehop.extractor import Extractor
from edgehop.queries.history.outlines import Outline
from edgehop.sources import commits
from edgehop.sources.commits import Commit, FileChange
from edgehop.sources.differences import changed_paths
from edgehop.sources.revision import ObjectReader
from edgehop.sources.source import UnreadableError
from edgehop.text import decode

WORKING_TREE: Final = ""  # in place of a commit's id

_OUTLINES_KEPT: Final = 256
_READ_AHEAD: Final = 50  # commits


class Past:
    """Paths are from the checkout's top."""

    def __init__(self, top: Path, extractors: Iterable[Extractor]) -> None:
        self.top, self._extractors = top, list(extractors)
        self._objects = ObjectReader(top)
        self._latest: dict[tuple[str, str], Commit] = {}
        self.outline = lru_cache(_OUTLINES_KEPT)(self._outline)

    def file(self, commit: str, path: str | None) -> Outline | None:
        """None if there is no such file, or it cannot be read."""
        if path is None or "\n" in path:
            return None
        try:
            data = (self.top / path).read_bytes() if commit == WORKING_TREE else self._objects.read(f"{commit}:{path}")
        except (OSError, UnreadableError):
            return None
        return self.outline(path, decode(data))

    def is_source(self, path: str | None) -> bool:
        return path is not None and any(path.lower().endswith(each.suffixes) for each in self._extractors)

    def latest_change(self, commit: str, path: str) -> Commit | None:
        """The commit that gave a file the content which it has at another.

        Git follows one line of parents until a merge that differs from them all, so up to there, each commit that it
        lists is the answer for the parent of the one before.
        """
        if (commit, path) not in self._latest:
            at = commit
            with closing(commits.log(self.top, commit, f"--max-count={_READ_AHEAD}", path=path)) as found:
                for each in found:
                    self._latest[at, path] = each
                    if len(each.parents) != 1:
                        break
                    at = each.parents[0]
        return self._latest.get((commit, path))

    def changed_files(self, parent: str, commit: str) -> list[FileChange]:
        """With the files that moved paired up, where git can tell."""
        if commit == WORKING_TREE:
            paths = sorted(changed_paths(self.top, parent, staged=False))
            return [FileChange(path, path if (self.top / path).exists() else None) for path in paths]
        try:
            return commits.changed_files(self.top, parent, commit, renames=True)
        except EdgeHopError:  # a partial clone lacks the content to compare
            return commits.changed_files(self.top, parent, commit)

    def close(self) -> None:
        self._objects.close()

    def _outline(self, path: str, text: str) -> Outline:
        return Outline(path, text, self._extractors)
