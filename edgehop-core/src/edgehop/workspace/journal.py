"""Changes several of the user's files so that, whatever happens to the process, all of them change or none.

The old and new content of every file is first written to a journal outside the repository. If the process dies, the
next command finds the journal and settles it by what the files hold now:

    A.cs  renamed, and edited since     A.cs  renamed
    B.cs  as it was                     B.cs  as it was, but edited since
    -> B.cs is renamed too              -> A.cs is put back

Only a file that holds just what we found or what we wrote is ever written, so no later edit is lost.
"""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import DecodeError, Struct, msgpack

from edgehop.errors import EdgeHopError
from edgehop.files import long_path

Side = Literal["old", "new"]


class FileChange(Struct, frozen=True):
    """Paths are absolute, and differ if the file moves."""

    old_path: str
    new_path: str
    old: bytes
    new: bytes

    def path(self, side: Side) -> Path:
        return Path(long_path(self.old_path if side == "old" else self.new_path))

    def content(self, side: Side) -> bytes:
        return self.old if side == "old" else self.new


class _Entry(Struct):
    title: str
    changes: list[FileChange]


class Journal:
    """Whoever applies or settles holds the repository's lock."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def is_open(self) -> bool:
        return os.path.exists(self._path)

    def apply(self, title: str, changes: Sequence[FileChange]) -> None:
        """`title` names the change to the user, as in "The rename of A to B"."""
        draft = self._path.with_suffix(".draft")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        _write_durably(draft, msgpack.encode(_Entry(title, list(changes))), "wb")
        os.rename(draft, self._path)
        try:
            _bring_to("new", changes)
        except BaseException:
            _bring_to("old", changes)  # if this fails too, the journal stays for the next command
            self._path.unlink()
            raise
        self._path.unlink()

    def settle(self) -> str | None:
        """Finish or undo an interrupted change, and say which. None if there is none."""
        if not self.is_open():
            return None
        try:
            entry = msgpack.decode(self._path.read_bytes(), type=_Entry)
            side, strays = _choose_side(entry.changes)
            _bring_to(side, entry.changes)
        except (OSError, DecodeError) as error:
            raise EdgeHopError(
                f"an interrupted rename cannot be finished or undone ({error}); "
                f"mend that, or check the files by hand and delete {self._path}"
            ) from error
        self._path.unlink()
        notice = f"{entry.title} was interrupted, and has now been {'finished' if side == 'new' else 'undone'}."
        if strays:
            notice += f" Edited since, and so left with the old name: {', '.join(map(repr, strays))}."
        return notice


def _choose_side(changes: Sequence[FileChange]) -> tuple[Side, list[str]]:
    """The side on which all files can end, and those that edits on both sides keep from it."""
    edited: dict[Side, list[str]] = {"old": [], "new": []}
    has_begun = False
    for change in changes:
        path = _whereabouts(change)
        if path is None:
            continue
        content = path.read_bytes()
        if _is_ours(change, content):
            has_begun |= content != change.old or path != change.path("old")
        elif side := _made_from(change, content):
            edited[side].append(str(path))
    if edited["new"]:
        return "new", edited["old"]
    return "new" if has_begun and not edited["old"] else "old", []


def _made_from(change: FileChange, content: bytes) -> Side | None:
    """Which version an edited file shares more lines with; None if the change no longer bears on it."""
    lines = set(content.splitlines())
    from_old, from_new = (len(lines.intersection(version.splitlines())) for version in (change.old, change.new))
    if from_old == from_new:  # the very lines were edited, so go by their words
        words = set(content.split())
        from_old, from_new = (len(words.intersection(version.split())) for version in (change.old, change.new))
    if from_old == from_new:
        return None
    return "old" if from_old > from_new else "new"


def _is_ours(change: FileChange, content: bytes) -> bool:
    """Whether it is one version, or the start of one written over the other."""
    for written, under in ((change.new, change.old), (change.old, change.new)):
        reach = len(os.path.commonprefix([content, written]))  # noqa: RUF071 - these are no paths
        if content == written or (content[reach:] == under[reach:] and len(content) >= len(under)):
            return True
    return False


def _whereabouts(change: FileChange) -> Path | None:
    """By the folder's listing, since a move may change only the letter case."""
    for path in (change.path("old"), change.path("new")):
        if path.is_file() and (change.old_path == change.new_path or path.name in os.listdir(path.parent)):
            return path
    return None


def _bring_to(side: Side, changes: Sequence[FileChange]) -> None:
    for change in changes:
        path, wanted = _whereabouts(change), change.path(side)
        if path is None:
            continue
        real = path.resolve()
        _draft_of(real).unlink(missing_ok=True)
        content = real.read_bytes()
        if content != change.content(side) and _is_ours(change, content):
            _rewrite(real, change.content(side))
        if str(path) != str(wanted) and (not wanted.exists() or wanted.samefile(path)):
            os.rename(path, wanted)


def _rewrite(path: Path, content: bytes) -> None:
    """By one replacement, which no editor or compiler sees half done; in place, where that would lose something."""
    status, draft = path.stat(), _draft_of(path)
    try:
        with suppress(PermissionError):  # the folder is read-only
            _write_durably(draft, content, "xb")
        made = draft.stat() if draft.exists() else None
        if made and status.st_nlink == 1 and (made.st_uid, made.st_gid) == (status.st_uid, status.st_gid):
            shutil.copystat(path, draft)
            os.utime(draft)
            with suppress(PermissionError):  # Windows replaces no file that another program has open
                os.replace(draft, path)
                return
        _write_durably(path, content, "r+b")
    finally:
        draft.unlink(missing_ok=True)


def _write_durably(path: Path, content: bytes, mode: str) -> None:
    with open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.edgehop")
