"""Which files differ from a commit.

`git diff` and `git status` would say, but they run the repository's clean filters, may rewrite its index, and pass over
files that are marked `skip-worktree` or `assume-unchanged`. So git only lists what it has recorded, and we compare.
"""

import hashlib
import os
import stat
from pathlib import Path
from typing import Final, NamedTuple

from edgehop import git
from edgehop.errors import EdgeHopError
from edgehop.files import long_path
from edgehop.patterns import lazy_pattern
from edgehop.text import MAX_FILE_BYTES

_SUBMODULE: Final = "160000"
_SHA1_DIGITS: Final = 40
_SECOND_NS: Final = 1_000_000_000
_INDEX_ROW: Final = lazy_pattern(
    r"(?P<tag>\S) (?P<mode>\d+) (?P<object>\w+) \d\t(?P<path>[^\0]+)\0"
    r"  ctime: (?P<changed>\d+):\d+\n  mtime: (?P<modified>\d+):\d+\n(?:  .*\n)*?  size: (?P<size>\d+).*\n"
)


class _Entry(NamedTuple):
    mode: str
    object: str


class _Staged(NamedTuple):
    """An entry of git's index, with what git last saw of its file."""

    entry: _Entry
    status: tuple[int, int, int]
    may_be_absent: bool  # as outside a sparse checkout


def changed_paths(top: Path, commit: str | None, *, staged: bool) -> set[str]:
    """The files, from the checkout's top, in which the disk or git's index departs from the commit."""
    committed, index = _committed(top, commit) if commit else {}, _index(top)
    untracked = set() if staged else set(_rows(top, "ls-files", "-zo", "--exclude-standard"))
    index_written = _index_time(top)
    changed = untracked - committed.keys()
    for path in committed.keys() | index.keys():
        old, new = committed.get(path), index.get(path)
        if new and new.entry.mode == _SUBMODULE:
            changed |= _in_submodule(top, path, old, new.entry, staged)
        elif staged:
            if old != (new and new.entry):
                changed.add(path)
        elif _differs_on_disk(os.path.join(top, path), old, new, index_written):
            changed.add(path)
    return changed


def _rows(top: Path, *arguments: str) -> list[str]:
    return os.fsdecode(git.run(top, *arguments)).split("\0")[:-1]


def _committed(top: Path, commit: str) -> dict[str, _Entry]:
    entries = {}
    for row in _rows(top, "ls-tree", "-rz", commit):
        header, _, path = row.partition("\t")
        mode, _, name = header.split()
        entries[path] = _Entry(mode, name)
    return entries


def _index(top: Path) -> dict[str, _Staged]:
    listing = os.fsdecode(git.run(top, "ls-files", "-zst", "--debug"))
    rows = list(_INDEX_ROW.finditer(listing))
    if len(rows) != listing.count("\0"):
        raise EdgeHopError("git lists its index in a form that is not known; please report your `git --version`")
    return {
        row["path"]: _Staged(
            _Entry(row["mode"], row["object"]),
            (int(row["changed"]), int(row["modified"]), int(row["size"])),
            may_be_absent=row["tag"] == "S",
        )
        for row in rows
    }


def _index_time(top: Path) -> int:
    path = top / os.fsdecode(git.run(top, "rev-parse", "--git-path", "index").rstrip(b"\r\n"))
    return path.stat().st_mtime_ns // _SECOND_NS if path.exists() else 0


def _in_submodule(top: Path, path: str, old: _Entry | None, new: _Entry, staged: bool) -> set[str]:
    """Its files; or its folder, where they cannot be compared."""
    if not (top / path / ".git").exists() or (staged and old == new):
        return set() if old == new else {path}
    try:
        if staged:
            before, after = _committed(top / path, old.object) if old else {}, _committed(top / path, new.object)
            inner = {name for name, _ in before.items() ^ after.items()}
        else:
            inner = changed_paths(top / path, old.object if old else None, staged=False)
    except EdgeHopError:
        return {path}
    return {f"{path}/{name}" for name in inner}


def _differs_on_disk(path: str, old: _Entry | None, new: _Staged | None, index_written: int) -> bool:
    path = long_path(path)
    try:
        status = os.lstat(path)
        seen = status.st_ctime_ns // _SECOND_NS, status.st_mtime_ns // _SECOND_NS, status.st_size
        # A file that was written in the same second as the index may have been written again unnoticed.
        if new and seen == new.status and max(seen[:2]) < index_written:
            return old != new.entry
        return old is None or not _holds(path, status, old.object)
    except (FileNotFoundError, NotADirectoryError):
        return old != (new.entry if new and new.may_be_absent else None)
    except OSError:
        return True


def _holds(path: str, status: os.stat_result, blob: str) -> bool:
    """Whether a file's content is that blob, line ends aside."""
    algorithm = hashlib.sha1 if len(blob) == _SHA1_DIGITS else hashlib.sha256

    def start(size: int) -> "hashlib._Hash":
        return algorithm(b"blob %d\0" % size, usedforsecurity=False)

    if stat.S_ISLNK(status.st_mode):
        data = os.fsencode(os.readlink(path))
    elif not stat.S_ISREG(status.st_mode):
        return False
    elif status.st_size > MAX_FILE_BYTES:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, lambda: start(status.st_size)).hexdigest() == blob
    else:
        data = Path(path).read_bytes()
    for content in (data, data.replace(b"\r\n", b"\n")):
        digest = start(len(content))
        digest.update(content)
        if digest.hexdigest() == blob:
            return True
    return False
