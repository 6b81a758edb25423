"""The graphs of a run of commits, for stepping through them.

They are made by one incremental update a commit, from the newest backwards, starting from a copy of a branch's cache.
That work has its own lock, cache and archive, and so holds up no query and no index.
"""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from hashlib import sha1
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from edgehop.errors import StoreError, TargetError
from edgehop.indexing.cache import Cache
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.report import IndexOptions, Progress, silent
from edgehop.model import Branch, Problem
from edgehop.plugins import Plugins
from edgehop.sources.commits import Commit
from edgehop.workspace import freshness
from edgehop.workspace.revisions import ARCHIVED
from edgehop.workspace.timeline.archive import Archive
from edgehop.workspace.timeline.memory import MemoryGraph, MemoryStore
from edgehop.workspace.worktree import Worktree

_FORMAT: Final = 2


class Timeline:
    """The last commits of a branch, by their first parents. `Repository.timeline` makes one."""

    def __init__(self, worktree: Worktree, plugins: Plugins, pattern: Branch, commits: Sequence[Commit] = ()) -> None:
        self.commits = list(commits)  # the oldest first
        self._worktree, self._plugins = worktree, plugins
        self._donor = worktree.cache_stem(pattern.name).with_suffix(".db")
        # All bear one name, so that what queries keep for each branch does not grow with the commits.
        self._pattern = replace(freshness.as_committed(plugins, pattern, ARCHIVED, ""), keep_going=True)
        self._stamp = f"{_FORMAT} {self._recipe(self._pattern).fingerprint()}"
        self._folder = worktree.cache_folder / "history"
        self._archive = Archive(self._folder / "archive.db")

    @staticmethod
    def branch_of(commit: str) -> str:
        """What to give as a query's branch, to have it read the prepared graph of a commit (by its full id)."""
        return commit + ARCHIVED

    def prepared(self) -> list[Commit]:
        """The last of the commits whose graphs, and whose parents' graphs, are ready."""
        held = self._archive.keys()
        for position in reversed(range(len(self.commits))):
            commit = self.commits[position]
            if any(self._key(each) not in held for each in (commit.id, *commit.parents[:1])):
                return self.commits[position + 1 :]
        return list(self.commits)

    def prepare(self, *, jobs: int | None = None, progress: Progress | None = None) -> None:
        """Make the graphs that are missing, the newest first. What is done by then outlasts an interruption."""
        from filelock import FileLock

        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "lock"):
                work = self._folder / "work"
                shutil.rmtree(work, ignore_errors=True)  # of a process that was killed
                try:
                    self._prepare(work / "cache", jobs, progress or silent)
                finally:
                    shutil.rmtree(work, ignore_errors=True)
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(f"{self._folder} cannot be written ({error}); free space, or set EDGEHOP_HOME") from error

    def _graph(self, commit: str) -> MemoryGraph | None:
        return self._archive.graph(self._key(commit))

    def _prepare(self, stem: Path, jobs: int | None, progress: Progress) -> None:
        ids = dict.fromkeys(each for commit in reversed(self.commits) for each in (commit.id, *commit.parents[:1]))
        keys = list(map(self._key, ids))
        self._archive.begin(keys)
        if self._archive.keys().issuperset(keys):
            return
        stem.parent.mkdir()
        if self._donor.exists():
            with suppress(sqlite3.Error), closing((donor := Cache(self._donor)).db):
                donor.copy_to(stem.with_suffix(".db"))
        store = MemoryStore()
        for done, (commit, key) in enumerate(zip(ids, keys, strict=True)):
            progress("commits", done, len(keys))
            held = self._archive.keys()  # anew, since older graphs make room for newer ones
            if key not in held:
                graph = self._advance(store, stem, commit, jobs)
                self._archive.add(key, MemoryGraph(replace(graph.branch, state=key), graph.pieces), keys[:done])
        progress("commits", len(keys), len(keys))

    def _advance(self, store: MemoryStore, stem: Path, commit: str, jobs: int | None) -> MemoryGraph:
        from edgehop.indexing.text_index import opened
        from edgehop.indexing.update import update

        branch = replace(self._pattern, commit=commit)
        source, _ = self._worktree.source(branch)
        with closing(source):
            try:
                update(store, stem, source, self._recipe(branch), IndexOptions(allow_empty=True, jobs=jobs))
            except TargetError as error:  # the solution or project is younger than this commit
                return MemoryGraph(replace(branch, problems=(Problem(branch.target, str(error), skipped=True),)), {})
        assert store.graph
        with opened(stem, store.graph.branch) as index:
            return store.graph.with_projects(index.projects() if index else {})

    def _recipe(self, branch: Branch) -> Recipe:
        return Recipe.of(branch, self._worktree.target_file(branch), self._plugins)

    def _key(self, commit: str) -> str:
        """A graph that another recipe or another version made is not found, and in time is dropped."""
        return sha1(f"{commit} {self._stamp}".encode(), usedforsecurity=False).hexdigest()
