"""A source tree held in a dictionary."""

import posixpath
from bisect import bisect_left

import msgspec

from edgehop import SourceTree


def settings_of(planned, project):
    """As plain data."""
    return msgspec.json.decode(msgspec.json.encode(planned.entries[f"project:{project}"]))


class MemoryTree(SourceTree):
    """`files` are by their path in the repository; `root` is the indexed folder in it."""

    def __init__(self, files, target=None, *, root="", keep_going=False):
        self.target, self.keep_going, self._root = target, keep_going, root
        self._texts, self._paths = files, sorted(files)
        self._spellings = {path.lower(): path for path in files}

    def under(self, folder):
        prefix = self._in_repository(folder) + "/"
        paths = self._paths
        if prefix != "./":
            paths = paths[bisect_left(paths, prefix) : bisect_left(paths, prefix[:-1] + "0")]
        return sorted(map(self._from_root, paths)) if self._root else paths

    def read(self, path):
        return self._texts.get(self._in_repository(path))

    def join(self, folder, relative):
        path = self._in_repository(posixpath.join(folder, relative.replace("\\", "/")))
        return None if path.startswith("/") or path.partition("/")[0] == ".." else self._from_root(path)

    def find(self, path):
        found = self._spellings.get(self._in_repository(path).lower())
        return found and self._from_root(found)

    def _in_repository(self, path):
        return posixpath.normpath(posixpath.join(self._root, path))

    def _from_root(self, path):
        relative = posixpath.relpath("/" + path, "/" + self._root) if self._root else path
        return "" if relative == "." else relative
