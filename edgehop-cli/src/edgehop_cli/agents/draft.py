"""Edits to a repository's files, kept in memory until all are known to work. An empty text stands for no file."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from edgehop import EdgeHopError
from edgehop_tools.output import write_output


@dataclass
class _File:
    before: str
    after: str
    mark: str
    line_end: str


class Draft:
    """Several clients may share a file, so each edit starts from the result of the last."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._files: dict[str, _File] = {}

    def text(self, path: str) -> str:
        """A file as it will be."""
        return self._open(path).after

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        file = self._open(path)
        try:
            file.after = change(file.after)
        except ValueError as error:
            raise self._unreadable(path, error) from error

    def changed(self) -> list[str]:
        return [path for path, file in self._files.items() if file.after != file.before]

    def difference(self, path: str) -> Iterator[str]:
        # No context lines: the neighbouring entries often hold other servers' tokens.
        file, name = self._files[path], str(self.root / path)
        return unified_diff(file.before.splitlines(), file.after.splitlines(), name, name, n=0, lineterm="")

    def write(self, path: str) -> None:
        file, place = self._files[path], self.root / path
        if file.after or place.is_symlink():
            place.parent.mkdir(parents=True, exist_ok=True)
            text = file.after or ("{}\n" if place.suffix == ".json" else "")
            write_output([file.mark, text.replace("\n", file.line_end)], str(place))
            return
        place.unlink()
        with suppress(OSError):  # stops at the first folder that holds something else
            for folder in Path(path).parents[:-1]:
                (self.root / folder).rmdir()

    def _open(self, path: str) -> _File:
        if path not in self._files:
            place = self.root / path
            data = place.read_bytes() if place.exists() else b""
            try:
                text = data.decode("utf-8-sig").replace("\r\n", "\n")
            except ValueError as error:
                raise self._unreadable(path, error) from error
            mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) else ""
            self._files[path] = _File(text, text, mark, "\r\n" if b"\r\n" in data else "\n")
        return self._files[path]

    def _unreadable(self, path: str, error: ValueError) -> EdgeHopError:
        return EdgeHopError(f"Cannot read {self.root / path} ({error}), so nothing was changed. Repair it first.")
