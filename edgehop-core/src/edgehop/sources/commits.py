"""Lists commits and what they changed. Every revision given here is a full commit id, and so never an option.

Only git's plumbing is used, which the user's settings for `git log` and `git diff` do not reach.
"""

import subprocess
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct

from edgehop import git

_FORMAT: Final = "--format=%H%x00%P%x00%aN%x00%aI%x00%ct%x00%s"


class Commit(Struct, frozen=True):
    id: str
    parents: tuple[str, ...]  # none for the first commit, and for the oldest of a shallow clone
    author: str
    date: str  # when it was written, in ISO 8601
    subject: str
    committed_at: int


class FileChange(NamedTuple):
    """A path is None on the side where there is no such file."""

    old_path: str | None
    new_path: str | None


def log(top: Path, start: str, *options: str, path: str | None = None) -> Generator[Commit, None, None]:
    """The commits from `start` backwards, as git finds them. Close it to stop git."""
    process = git.start(top, "rev-list", _FORMAT, "--encoding=UTF-8", *options, start, "--", *filter(None, [path]))
    assert process.stdout
    try:
        for line in process.stdout:
            if b"\0" in line:  # and not the heading above it
                id_, parents, author, date, time, subject = line.decode("utf-8", "replace").rstrip().split("\0", 5)
                yield Commit(id_, tuple(parents.split()), author, date, subject, int(time or 0))
        git.finish(process, "rev-list")
    finally:
        if process.returncode is None:
            git.stop(process)


def positions(top: Path, start: str) -> dict[str, int]:
    """Of all the commits before `start`: the newest first, but none before its children, whatever their dates."""
    return {id_: at for at, id_ in enumerate(git.run(top, "rev-list", "--date-order", start, "--").decode().split())}


def changed_files(top: Path, parent: str, commit: str, *, renames: bool = False) -> list[FileChange]:
    detection = "-M" if renames else "--no-renames"
    return _parse(git.run(top, "diff-tree", "-r", "-z", "--name-status", detection, parent, commit, "--")).get("", [])


def files_where_word_came_or_went(top: Path, commits: Sequence[str], word: str) -> dict[str, list[FileChange]]:
    """By commit, in the order given, and merges aside."""
    options = ("--stdin", "-r", "-z", "--name-status", "--no-renames", "--no-textconv", f"-S{word}")
    process = git.start(top, "diff-tree", *options, stdin=subprocess.PIPE)
    return _parse(git.finish(process, "diff-tree", "".join(f"{commit}\n" for commit in commits).encode()))


def is_shallow(top: Path) -> bool:
    return git.attempt(top, "rev-parse", "--is-shallow-repository") == "true"


def _parse(listing: bytes) -> dict[str, list[FileChange]]:
    """A status is a capital and perhaps a score; anything else in its place names the commit that follows."""
    found: dict[str, list[FileChange]] = {}
    commit, fields = "", iter(listing.decode("utf-8", "replace").split("\0")[:-1])
    for status in fields:
        if not status[0].isupper():
            commit = status
            continue
        path = next(fields)
        if status[0] == "R":
            change = FileChange(path, next(fields))
        else:
            change = FileChange(None if status == "A" else path, None if status == "D" else path)
        found.setdefault(commit, []).append(change)
    return found
