"""Tells which paths may no longer mean what they did.

A watch is on a file, not on its path. A path keeps its meaning only while every folder above it, and the target of
every link on the way, keeps its own, so all of these are watched, from the top down and before anything is read. A file
has a watch of its own because its folder hears nothing of a write through another hard link.
"""

import os
import stat
from collections import defaultdict
from typing import Final, NamedTuple

from edgehop.sources.inotify import Inotify

_SHARE_OF_WATCHES: Final = 4  # the user's editor needs some too
_MOST_LINKS: Final = 40  # in one path, as for the kernel


class Entry(NamedTuple):
    """A name that came or went."""

    folder: str
    name: str
    is_folder: bool


class Changes(NamedTuple):
    lost: set[str]  # paths that were changed, replaced, made or removed. They are no longer watched.
    entries: set[Entry]  # of the folders that are


class Watcher:
    """For one thread at a time. Paths are absolute, and are told apart by their spelling."""

    def __init__(self) -> None:
        self._inotify = Inotify()
        self._budget = self._inotify.user_limit // _SHARE_OF_WATCHES
        self._watches: dict[str, int | None] = {}  # None: it is missing, or a link, and so has none of its own
        self._paths: dict[int, set[str]] = {}
        self._children: dict[str, dict[str, set[str]]] = {}  # by folder, and by name in lower case
        self._links: dict[str, set[str]] = defaultdict(set)  # by their target
        self._seen_devices: dict[int, bool] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._watches

    def watch(self, path: str, links: int = 0) -> bool:
        """Whether `changes` will tell of any change to a path from now on. It need not exist."""
        if path in self._watches:
            return True
        folder, name = os.path.split(path)
        if folder != path:
            if not self.watch(folder, links):
                return False
            # Some file systems ignore case.
            self._children.setdefault(folder, {}).setdefault(name.lower(), set()).add(path)
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                target = os.path.join(folder, os.readlink(path))
                if links == _MOST_LINKS or not self.watch(target, links + 1):
                    return False
                self._links[target].add(path)
            return self._add(path, status)
        except (FileNotFoundError, NotADirectoryError):
            self._watches[path] = None
            return True
        except (OSError, ValueError):
            return False

    def changes(self) -> Changes:
        """All since the last call, or `EventsLostError`."""
        found = Changes(set(), set())
        for event in self._inotify.events():
            for path in list(self._paths.get(event.watch, ())):
                if not event.entry:
                    self._forget(path, found.lost)
                    continue
                found.entries.add(Entry(path, event.entry, event.is_folder))
                for child in self._children.get(path, {}).pop(event.entry.lower(), ()):
                    self._forget(child, found.lost)
        return found

    def close(self) -> None:
        self._inotify.close()

    def _add(self, path: str, status: os.stat_result) -> bool:
        if stat.S_ISLNK(status.st_mode):
            status = os.stat(path)
        is_folder = stat.S_ISDIR(status.st_mode)
        if not is_folder and not stat.S_ISREG(status.st_mode):  # such as /dev/null, which is never read
            self._watches[path] = None
            return True
        if status.st_dev not in self._seen_devices:
            self._seen_devices[status.st_dev] = self._inotify.sees(path)
        if not self._seen_devices[status.st_dev] or len(self._paths) >= self._budget:
            return False
        watch = self._watches[path] = self._inotify.add(path, is_folder=is_folder)
        self._paths.setdefault(watch, set()).add(path)
        return True

    def _forget(self, path: str, lost: set[str]) -> None:
        pending = [path]
        while pending:
            path = pending.pop()
            if path not in self._watches:
                continue
            lost.add(path)
            pending += self._links.pop(path, ())
            pending += [child for children in self._children.pop(path, {}).values() for child in children]
            if (watch := self._watches.pop(path)) is not None:
                self._paths[watch].remove(path)
                if not self._paths[watch]:
                    del self._paths[watch]
                    self._inotify.remove(watch)
