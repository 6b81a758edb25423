"""What the disk and a git revision have in common."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from edgehop import git
from edgehop.errors import EdgeHopError
from edgehop.sources.exports import OWN_EXPORT, is_export
from edgehop.sources.restored import RestoredDisk
from edgehop.sources.selection import IGNORE_FILE, Selection
from edgehop.sources.stamps import stamp_of
from edgehop.text import MAX_FILE_BYTES, decode

TOO_LARGE = f"it is larger than {MAX_FILE_BYTES // 2**20} MiB"


class UnreadableError(Exception):
    """A file cannot be indexed; the message says why."""


class UnavailableError(UnreadableError):
    """The cause may pass while the file stays the same: another program's lock, say."""


def too_large(head: bytes) -> UnreadableError:
    """For a file of which only the start is read."""
    return UnreadableError(OWN_EXPORT if is_export(head) else TOO_LARGE)


class Source(ABC):
    """Files by their path from the indexed root. Subclasses see *full* paths, which start at the repository's top."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix  # the root's full path
        self.unlisted: dict[str, str] = {}  # the folders that a listing could not enter, and why
        self.restored = RestoredDisk()
        self.notices: list[str] = []  # what whoever indexes should know of how the files were found
        self.overlay: Mapping[str, bytes | None] = {}  # edits that are being tried out; None deletes a file

    def full(self, path: str) -> str:
        if not self.prefix or not path:
            return self.prefix or path
        joined = f"{self.prefix}/{path}"
        return _normal(joined) if path.startswith("..") else joined

    def relative(self, full: str) -> str:
        if not self.prefix:
            return full
        if full.startswith(self.prefix + "/"):
            return full[len(self.prefix) + 1 :]
        return _normal(posixpath.relpath(f"/{full}", f"/{self.prefix}"))

    def join(self, folder: str, relative: str) -> str | None:
        relative = relative.replace("\\", "/")
        if relative.startswith("/") or relative[1:2] == ":" or "\0" in relative:
            return None
        full = _normal(posixpath.join(self.full(folder), relative))
        return None if full == ".." or full.startswith("../") else self.relative(full)

    @cached_property
    def selection(self) -> Selection:
        files = []
        for folder in self.ignore_folders():
            try:
                files.append((folder, decode(self.read_full(folder + IGNORE_FILE))))
            except UnreadableError:
                continue
        return Selection(files)

    def ignore_folders(self) -> list[str]:
        """Where an ignore file counts: the repository's top, and the root."""
        return ["", f"{self.prefix}/"] if self.prefix else [""]

    def under(self, folder: str) -> list[str]:
        chosen = self.selection.select(self.list_full(self.full(folder)), self.prefix)
        paths = sorted(map(self.relative, chosen)) if self.prefix else chosen
        if self.overlay:
            added = (path for path in self.overlay if _is_below(self.full(path), self.full(folder)))
            return sorted(path for path in {*paths, *added} if self.overlay.get(path, b"") is not None)
        return paths

    def ignores_case(self) -> bool:
        """Whether paths that differ in letter case alone are one."""
        return False

    def anticipate(self, folder: str) -> None:  # noqa: B027 (few sources can use the hint)
        """A hint that `under` will soon be asked for this folder."""

    def stamp_on_disk(self, path: str) -> int | None:
        """That of an absolute path, such as a restored file's."""
        return stamp_of(path)

    def read(self, path: str) -> bytes:
        data = self.overlay[path] if path in self.overlay else self.read_full(self.full(path))
        if data is None:
            raise UnreadableError("it is deleted")
        if is_export(data):
            raise UnreadableError(OWN_EXPORT)
        if self.selection.is_minified(self.full(path), data):
            raise UnreadableError(f"it looks minified; to index it, add a '!' line for it to {IGNORE_FILE}")
        return data

    def text(self, path: str) -> str | None:
        """None if it cannot be read, or the path is not a plain one inside the repository."""
        if self.join("", path) == path:
            with suppress(UnreadableError, EdgeHopError):
                return decode(self.read(path))
        return None

    @abstractmethod
    def list_full(self, folder: str) -> list[str]:
        """The files below a folder that git tracks or would track."""

    @abstractmethod
    def read_full(self, full: str) -> bytes:
        """The content, or `UnreadableError`."""

    @abstractmethod
    def stamp(self, path: str) -> int | str | None:
        """A cheap value that changes whenever the outcome of `read` does; None when that cannot be promised."""

    @abstractmethod
    def find_full(self, full: str) -> str | None:
        """The file that a path means, case aside."""

    @abstractmethod
    def close(self) -> None:
        """Release what was opened."""


def git_ignores_case(top: Path) -> bool:
    return (git.attempt(top, "config", "--bool", "core.ignoreCase") or "").strip() == "true"


def _is_below(full: str, folder: str) -> bool:
    return not folder or full.startswith(f"{folder}/")


def _normal(path: str) -> str:
    normal = posixpath.normpath(path)
    return "" if normal == "." else normal
