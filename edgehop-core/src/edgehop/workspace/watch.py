"""Waits for changes to a checkout."""

import os
import sys
from collections.abc import Generator, Iterator
from contextlib import closing

import watchfiles

from edgehop.errors import EdgeHopError
from edgehop.sources.disk import DiskSource
from edgehop.sources.selection import IGNORE_FILE
from edgehop.text import legible
from edgehop.workspace.places import data_home
from edgehop.workspace.worktree import Worktree

Burst = set[tuple[watchfiles.Change, str]]

_IDLE_MS = 500
# Linux spends one of a limited number of watches on each folder, so there we choose them. Elsewhere one covers a tree.
_BY_FOLDER = sys.platform == "linux"


def changes(worktree: Worktree, debounce_ms: int) -> Iterator[None]:
    """An event only says "look again": what changed is always found by stat and hash."""
    while os.path.isdir(worktree.path):
        folders, has_stood = _folders(worktree), False
        try:
            with closing(_bursts(worktree, folders, debounce_ms)) as bursts:
                for burst in bursts:
                    has_stood = True
                    if _is_outdated(worktree, folders, burst):
                        break
                    yield
        except (OSError, RuntimeError) as error:  # one that stood ends at an event whose path is not UTF-8
            if not has_stood and _folders(worktree) == folders:
                advice = "set WATCHFILES_FORCE_POLLING=1, or leave out --watch: queries take in edits anyway"
                raise EdgeHopError(f"{worktree.path} cannot be watched ({error}); {advice}") from error
    raise EdgeHopError(f"{worktree.path} is gone; watch it again once it is back")


def _is_outdated(worktree: Worktree, folders: set[str], burst: Burst) -> bool:
    for change, path in burst:
        is_replaced = change != watchfiles.Change.modified and path in folders  # a watch ends with its folder
        if is_replaced or os.path.basename(path) == IGNORE_FILE:
            return True
    # Choosing the folders takes a walk, which most edits can do without.
    may_differ = not burst or any(os.path.isdir(path) or path.endswith(".gitignore") for _, path in burst)
    return may_differ and _folders(worktree) != folders


def _folders(worktree: Worktree) -> set[str]:
    folders = {worktree.path}
    if _BY_FOLDER:
        own_data = data_home()
        with closing(DiskSource(worktree.path, worktree.checkout)) as source:
            folders |= {folder for folder in source.folders() if not folder.is_relative_to(own_data)}
    if worktree.checkout and (_BY_FOLDER or not worktree.checkout.private.is_relative_to(worktree.path)):
        folders.add(worktree.checkout.private)
    return {path for path in map(str, folders) if path == legible(path) and os.access(path, os.R_OK)}


def _bursts(worktree: Worktree, folders: set[str], debounce_ms: int) -> Generator[Burst]:
    """The first is empty, and comes once the watcher stands, so that no change falls between two updates."""
    with closing(DiskSource(worktree.path, worktree.checkout)) as source:
        selection, top = source.selection, source.full("")
    head = str(worktree.checkout.private / "HEAD") if worktree.checkout else None
    own_data = os.path.join(data_home(), "")

    def matters(_: watchfiles.Change, path: str) -> bool:
        if path == head:
            return True
        if not path.startswith(str(worktree.path)) or path.startswith(own_data):
            return False
        relative = os.path.relpath(path, worktree.path).replace(os.sep, "/")
        return ".git" not in relative.split("/") and bool(selection.select([f"{top}/{relative}".lstrip("/")], top))

    events = watchfiles.watch(
        *folders,
        watch_filter=matters,
        step=max(debounce_ms, 1),  # watchfiles' step is the quiet time; its debounce is the longest wait
        debounce=max(debounce_ms * 4, 1_600),
        rust_timeout=_IDLE_MS,
        yield_on_timeout=True,
        recursive=not _BY_FOLDER,
        ignore_permission_denied=not _BY_FOLDER,  # it hides every failure to watch, such as a lack of watches
    )
    with closing(events):
        next(events, None)
        yield set()
        yield from filter(None, events)
