"""A disk that remembers its answers until it is told of a change, for a process that asks again and again.

What cannot be watched is asked anew each time: a file by its stamp, a listing by listing. So the answers are always
those of the plain disk, and only their cost differs.
"""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Final

from msgspec import Struct

from edgehop import git
from edgehop.errors import EdgeHopError
from edgehop.sources.disk import DiskSource
from edgehop.sources.inotify import EventsLostError
from edgehop.sources.layout import SHAPING_NAMES, Layout, layout_of_checkout
from edgehop.sources.selection import IGNORE_FILE
from edgehop.sources.source import UnavailableError
from edgehop.sources.stamps import stamp_of
from edgehop.sources.watcher import Changes, Watcher

_MOST_SURVEYS: Final = 4  # of a layout that keeps changing as we look
_LASTING_ERRORS: Final = (errno.ENOENT, errno.ENOTDIR, errno.EACCES)  # these end only with an event
_versions = count()


class _Listing(Struct):
    layout: Layout
    files: list[str] | None = None


class DiskMemory:
    """Threads share it. An answer is got and kept under one lock, or the news of a change could fall between."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._watcher: Watcher | None = None
        self._version = next(_versions)
        self._stamps: dict[str, int | None] = {}  # of what is watched
        self._polled: dict[str, int | None] = {}  # of what cannot be
        self._listings: dict[tuple[str, str], _Listing] = {}
        self._unwatchable: set[tuple[str, str]] = set()  # listings
        self._start()

    def catch_up(self) -> int | None:
        """Hear of all changes so far. The number stays the same only if every answer given since does too.

        None if nothing is watched.
        """
        with self._lock:
            if self._watcher is None:
                return None
            try:
                self._take_in(self._watcher.changes())
            except EventsLostError:
                self.close()
                self._start()
            for path in [path for path, stamp in self._polled.items() if stamp is None or stamp != stamp_of(path)]:
                del self._polled[path]
                self._lose({path})
                self.doubt()
            return self._version

    def source(self, root: Path, checkout: git.Checkout | None) -> DiskSource:
        """It knows of the changes up to the last `catch_up`."""
        return WatchedSource(root, checkout, self)

    def doubt(self) -> None:
        """An answer was given that may change unheard."""
        self._version = next(_versions)

    def stamp(self, path: str) -> int | None:
        """That of a path on which an answer is about to depend."""
        with self._lock:
            if (stamp := self._stamps.get(path)) is not None:
                return stamp
            if not os.path.isabs(path):
                return stamp_of(path)
            if self._watcher and self._watcher.watch(path):
                stamp = self._stamps[path] = stamp_of(path)
            else:
                stamp = stamp_of(path)
                self._polled.setdefault(path, stamp)
            return stamp

    def listing(
        self, key: tuple[str, str], survey: Callable[[], Layout], list_files: Callable[[], list[str]]
    ) -> list[str]:
        with self._lock:
            if key not in self._listings and key not in self._unwatchable:
                with suppress(OSError, EdgeHopError):  # the listing itself will say what is wrong
                    self._watch_layout(key, survey)
            if (listing := self._listings.get(key)) is not None:
                if listing.files is None:
                    listing.files = list_files()
                return listing.files
        self.doubt()
        return list_files()

    def forget_listing(self, key: tuple[str, str]) -> None:
        with self._lock:
            self._listings.pop(key, None)
            self._unwatchable.add(key)
            self.doubt()

    def close(self) -> None:
        with self._lock:
            if self._watcher:
                self._watcher.close()
            self._watcher = None
            for known in (self._stamps, self._polled, self._listings, self._unwatchable):
                known.clear()
            self.doubt()

    def _start(self) -> None:
        if sys.platform == "linux":
            with suppress(OSError):
                self._watcher = Watcher()

    def _watch_layout(self, key: tuple[str, str], survey: Callable[[], Layout]) -> None:
        """A survey counts only if all that it found was watched before it began."""
        for _ in range(_MOST_SURVEYS):
            layout, watcher = survey(), self._watcher
            layout.rules.update(os.path.join(folder, ".gitignore") for folder in layout.folders)
            if watcher is None:
                return
            new_folders = [path for path in layout.folders if path not in watcher]
            new_rules = [path for path in layout.rules if path not in watcher and path not in self._polled]
            if not all(map(watcher.watch, new_folders)):  # on some file systems, a folder's stamp tells nothing
                self._unwatchable.add(key)
                return
            for path in layout.rules:
                self.stamp(path)
            if not new_folders and not new_rules:
                self._listings[key] = _Listing(layout)
                return

    def _take_in(self, changes: Changes) -> None:
        self._lose(changes.lost)
        for path in changes.lost | {entry.folder for entry in changes.entries}:
            if path in self._stamps:
                del self._stamps[path]
                self.doubt()
        for key, listing in list(self._listings.items()):
            if entries := [entry for entry in changes.entries if entry.folder in listing.layout.folders]:
                listing.files = None
                self.doubt()
                if any(entry.is_folder or entry.name in SHAPING_NAMES for entry in entries):
                    del self._listings[key]

    def _lose(self, paths: set[str]) -> None:
        for key, listing in list(self._listings.items()):
            if not (paths.isdisjoint(listing.layout.folders) and paths.isdisjoint(listing.layout.rules)):
                del self._listings[key]
                self.doubt()


class WatchedSource(DiskSource):
    """Everything that it reads is watched first."""

    def __init__(self, root: Path, checkout: git.Checkout | None, memory: DiskMemory) -> None:
        super().__init__(root, checkout)
        self._memory = memory

    def stamp_on_disk(self, path: str) -> int | None:
        return self._memory.stamp(path)

    def anticipate(self, folder: str) -> None:
        """Git must not list before the folders are watched."""

    def under(self, folder: str) -> list[str]:
        if self.overlay:
            self._memory.doubt()
            return super().under(folder)
        key, list_files = (self._root, folder), super().under
        files = self._memory.listing(key, lambda: self._layout(self.full(folder)), lambda: list_files(folder))
        if self.unlisted or self.notices or self.is_ignored_by_git:  # these are told by listing alone
            self._memory.forget_listing(key)
        return list(files)

    def read_full(self, full: str) -> bytes:
        self._memory.stamp(self._base + full)
        try:
            return super().read_full(full)
        except UnavailableError as error:
            if getattr(error.__cause__, "errno", None) not in _LASTING_ERRORS:
                self._memory.doubt()
            raise

    def names_in(self, folder: str) -> list[str]:
        self._memory.stamp(self._base + folder)
        return super().names_in(folder)

    def has_entry(self, full: str) -> bool:
        self._memory.stamp(self._base + full)
        return super().has_entry(full)

    def _layout(self, folder: str) -> Layout:
        if self._checkout:
            layout = layout_of_checkout(self._checkout, folder, self.selection)
        else:
            layout = Layout({self._base + each[:-1] for each in self.entered_by_walk(folder)}, set())
        layout.rules.update(self._base + each + IGNORE_FILE for each in self.ignore_folders())
        return layout
