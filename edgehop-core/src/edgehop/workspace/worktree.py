"""One checkout's paths and branches: all that is known of a repository without opening its store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from edgehop.errors import EdgeHopError, StoreError, TargetError
from edgehop.git import Checkout
from edgehop.model import Branch
from edgehop.sources import restored
from edgehop.sources.disk import DiskSource
from edgehop.sources.revision import STAGED, RevisionSource
from edgehop.sources.source import Source
from edgehop.store import StoreAddress
from edgehop.text import legible
from edgehop.workspace import places
from edgehop.workspace.lock import acquire

if TYPE_CHECKING:
    from edgehop.sources.watched import DiskMemory

DEFAULT_BRANCH = "main"


class BusyError(EdgeHopError):
    """Another writer holds the lock."""


class Worktree:
    """A git checkout, or a folder outside git."""

    def __init__(self, folder: Path) -> None:
        self.checkout = Checkout.around(folder)
        self.path = self.checkout.top if self.checkout else folder
        self.home = self.checkout.home if self.checkout else folder
        data, slug = places.data_home(), places.repository_slug(self.home)
        self.cache_folder = data / "cache" / slug
        self._lock_path = data / "locks" / f"{slug}.lock"
        self.journal_path = data / "journals" / f"{slug}.journal"
        identity = f"{self.home.name}@{places.machine()}:{self.home.as_posix()}"
        self.address = StoreAddress(legible(identity), data / "stores" / slug)
        self.memory: DiskMemory | None = None  # while the files are watched
        self.found_fresh: object = None  # which graph the last check confirmed, at which version of those files

    def files_version(self) -> int | None:
        """It stays the same only while every file that was looked at does. None unless they are watched."""
        memory = self.memory
        return memory.catch_up() if memory else None

    def own_branch(self) -> str:
        """The branch that the files on disk belong to."""
        return (self.checkout and self.checkout.branch()) or DEFAULT_BRANCH

    def head_commit(self) -> str | None:
        return self.checkout.head_commit() if self.checkout else None

    def commit_of(self, revision: str) -> str | None:
        """The commit that a local branch of that name, or else any revision, means."""
        return self.checkout and (self.checkout.branch_commit(revision) or self.checkout.commit(revision))

    def register(self) -> None:
        # A linked worktree may be short-lived, so the main one stands for all.
        with suppress(OSError):  # the graph is written; only finding it by name is at stake
            places.register(self.home, self.home if os.path.exists(self.home / ".git") else self.path)

    def cache_stem(self, branch: str) -> Path:
        return places.branch_stem(self.cache_folder, branch)

    def root(self, branch: Branch) -> Path:
        """What the branch's `sourceDoc`s are relative to."""
        return self.path / _split(branch.target)[0]

    def target_file(self, branch: Branch) -> str | None:
        return _split(branch.target)[1]

    def source(self, branch: Branch) -> tuple[Source, str | None]:
        """The branch's files, and the name of its target file, if it has one."""
        folder, file = _split(branch.target)
        source: Source
        if branch.origin == "revision":
            source = RevisionSource(self.path, folder, branch.commit or STAGED)
        elif (memory := self.memory) and memory.catch_up() is not None:
            source = memory.source(self.path / folder, self.checkout)
        else:
            source = DiskSource(self.path / folder, self.checkout)
        if restored.is_turned_off() or branch.settings.get(restored.SETTING) == "off":
            source.restored = restored.RestoredDisk()
        else:
            source.restored = restored.RestoredDisk(str(self.path / folder), str(places.data_home() / "packages"))
        return source, file

    def target_of(self, path: Path, is_folder: bool) -> str:
        """A path as `Branch.target` spells it."""
        if not path.is_relative_to(self.path):
            raise TargetError(f"{path} is outside the repository {self.path}; name a target inside it")
        relative = path.relative_to(self.path).as_posix()
        return f"{relative}/" if is_folder and relative != "." else relative

    @contextmanager
    def lock(self, patience: float) -> Iterator[None]:
        """The one writer's lock, which the system releases if its holder dies. Negative patience never runs out."""
        try:
            self._lock_path.parent.mkdir(parents=True, exist_ok=True)
            (self.cache_folder / "branches").mkdir(parents=True, exist_ok=True)
            release = acquire(self._lock_path, patience)
        except TimeoutError as error:
            raise BusyError("another EdgeHop process is updating this repository") from error
        except OSError as error:
            cause = f"the data folder {places.data_home()} cannot be written ({error.strerror})"
            raise StoreError(f"{cause}; make it writable, or set EDGEHOP_HOME") from error
        try:
            yield
        finally:
            release()


def _split(target: str) -> tuple[str, str | None]:
    """A target's folder ("" for the top) and file."""
    if target == "." or target.endswith("/"):
        return "/".join(PurePosixPath(target).parts), None
    folder, _, file = target.rpartition("/")
    return folder, file
