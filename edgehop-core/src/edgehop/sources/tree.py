"""The source tree that an extractor plans from."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from edgehop.source_tree import SourceTree
from edgehop.sources.ledger import Ledger, Observations
from edgehop.sources.restored import RecordingFiles
from edgehop.text import decode


class RecordingTree(SourceTree):
    """Notes in `seen` all that the plan depends on."""

    def __init__(self, ledger: Ledger, target: str | None, keep_going: bool, version: str = "") -> None:
        self.target, self.keep_going = target, keep_going
        self.seen = Observations()
        self.restored = RecordingFiles(ledger.restored, self._record, version)
        self._ledger = ledger

    def under(self, folder: str) -> Sequence[str]:
        listed = folder if _is_outside(folder) else ""
        self.seen.listings[listed] = self._ledger.listing_digest(listed)
        files = self._ledger.under(listed)
        if folder == listed:
            return files
        spellings = self._folder_spellings.get(folder.lower(), ())
        if len(spellings) > 1 and self._ignores_case():
            return [path for spelling in spellings for path in _below(files, spelling)]
        return _below(files, folder)

    def read(self, path: str) -> str | None:
        if self.join("", path) != path:
            return None
        data, self.seen.files[path] = self._ledger.read(path)
        return None if data is None else decode(data)

    def join(self, folder: str, relative: str) -> str | None:
        return self._ledger.source.join(folder, relative)

    def find(self, path: str) -> str | None:
        if not _is_outside(path):
            return self._spellings.get(path) or self._spellings.get(path.lower())
        found = self.seen.searches[path] = self._ledger.search(path) if self.join("", path) == path else None
        return found

    def _record(self, probe: str) -> None:
        self.seen.restored[probe] = self._ledger.restored.seen[probe]

    def _ignores_case(self) -> bool:
        self.seen.ignores_case = self._ledger.ignores_case()
        return self.seen.ignores_case

    @cached_property
    def _folder_spellings(self) -> dict[str, list[str]]:
        """Git keeps each file under the spelling that it was added with, so one folder can have several."""
        folders = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        spellings: dict[str, list[str]] = {}
        for folder in sorted(folders):
            spellings.setdefault(folder.lower(), []).append(folder)
        return spellings

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {path.lower(): path for path in reversed(self.files)} | {path: path for path in self.files}


def _below(files: list[str], folder: str) -> list[str]:
    return files[bisect_left(files, f"{folder}/") : bisect_left(files, f"{folder}0")]  # "0" follows "/"


def _is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")
