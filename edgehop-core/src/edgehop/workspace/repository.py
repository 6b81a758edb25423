"""The way in for scripts and front ends."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from hashlib import sha1
from pathlib import Path
from threading import Lock
from time import monotonic_ns
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from edgehop import git
from edgehop.errors import EdgeHopError, NotIndexedError
from edgehop.indexing.report import IndexOptions, IndexReport, Progress, silent
from edgehop.model import Branch
from edgehop.plugins import Plugins
from edgehop.sources.revision import STAGED, joint_revision
from edgehop.sources.stamps import SETTLING_NS
from edgehop.store import Store, StoreAddress
from edgehop.workspace import freshness, places
from edgehop.workspace.revisions import ARCHIVED, Revisions
from edgehop.workspace.view import View
from edgehop.workspace.worktree import DEFAULT_BRANCH, Worktree
from edgehop.workspace.writer import Writer, requested_branch

if TYPE_CHECKING:
    from edgehop.sources.commits import Commit
    from edgehop.workspace.background import Background
    from edgehop.workspace.timeline import Timeline

PathLike = str | os.PathLike[str]
_FOREVER = -1.0


class _Prepared(NamedTuple):
    """The graph that is to answer."""

    name: str
    stale: str | None = None
    files_version: int | None = None


class Repository:
    """A git checkout, or a folder outside git, and its graphs. Threads may share one."""

    def __init__(self, path: PathLike, plugins: Plugins | None = None) -> None:
        """The checkout around a path; outside git, that very folder (or the folder of that file)."""
        place = Path(path).expanduser().resolve()
        self._worktree = Worktree(place.parent if os.path.isfile(place) else place)
        self._address = self._worktree.address
        self._store: Store | None = None
        self._opening = Lock()
        self.plugins = plugins or Plugins.load()
        self.path = self._worktree.path
        self.name = self._worktree.home.name
        self.cache_folder = self._worktree.cache_folder
        self._notices: list[str] = []
        self._background: Background[_Prepared] | None = None

    @classmethod
    def locate(cls, where: PathLike | None = None) -> "Repository":
        """The repository that has this name, or holds this path. By default, the one that the environment means."""
        where = where or os.environ.get("EDGEHOP_REPO") or os.environ.get("CLAUDE_PROJECT_DIR") or "."
        may_be_name = isinstance(where, str) and Path(where).name == where
        named = [path for path in places.registered() if path.name == where] if may_be_name else []
        if len(named) == 1:
            return cls(named[0])
        if named:
            raise EdgeHopError(f"'{where}' names several repositories; give its path: {', '.join(map(str, named))}")
        if not os.path.exists(os.path.expanduser(where)):
            return cls._in_shared_store(str(where))
        found = cls(where)
        if found._worktree.checkout:
            return found
        return cls(next(filter(places.is_registered, (found.path, *found.path.parents)), found.path))

    @classmethod
    def known(cls) -> list["Repository"]:
        """The repositories that were indexed on this machine."""
        return [cls(path) for path in places.registered()]

    @property
    def store(self) -> Store:
        with self._opening:
            if self._store is None:
                self._store = self.plugins.open_store(self._address)
            return self._store

    def take_notices(self) -> list[str]:
        """What was done on the way that the user must hear of, such as finishing an interrupted rename."""
        notices, self._notices = self._notices, []
        return notices

    @property
    def has_worktrees(self) -> bool:
        """Whether this is one of several checkouts of its repository."""
        checkout = self._worktree.checkout
        return self._is_local and checkout is not None and checkout.has_siblings()

    def stay_warm(self) -> None:
        """For a process that will ask many questions, until `close`.

        The files are then watched rather than listed for each question, where that can be relied on. An update that
        takes longer than EDGEHOP_WAIT goes on in the background: its question gets the last graph, marked stale, or
        if there is none, an error that tells the progress.
        """
        from edgehop.sources.watched import DiskMemory
        from edgehop.workspace.background import Background, chosen_patience

        with self._opening:
            if self._background is None and self._is_local:
                self._background = Background(chosen_patience())
                self._worktree.memory = DiskMemory()

    def close(self) -> None:
        for notice in self.take_notices():  # no answer carried it
            import logging

            logging.getLogger("edgehop").warning(notice)
        with self._opening:
            store, self._store = self._store, None
            background, self._background = self._background, None
            memory, self._worktree.memory = self._worktree.memory, None
        if background:
            background.stop()
        if memory:
            memory.close()
        if store:
            store.close()

    def __enter__(self) -> "Repository":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def current_branch(self, explicit: str | None = None) -> str:
        """The branch that a query means, read anew on every call."""
        chosen = explicit or os.environ.get("EDGEHOP_BRANCH", "").strip()
        if chosen or self._is_local:
            return chosen or self._worktree.own_branch()
        return getattr(self._latest(), "name", DEFAULT_BRANCH)

    def git(self, *args: str) -> bytes:
        """Git's output in the checkout."""
        if not self._worktree.checkout or not self._is_local:
            raise EdgeHopError(f"{self.name} is no git checkout on this machine, and this needs one")
        return git.run(self.path, *args)

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """Held by whoever writes to the store. A repository that then has a graph enters the registry."""
        if not self._is_local:
            raise EdgeHopError(f"the graph of {self._address.repo} is written by that checkout alone")
        with self._worktree.lock(_FOREVER):
            self._settle_journal()
            yield
            if self.store.branches():
                self._worktree.register()

    def index(
        self,
        target: PathLike | None = None,
        *,
        branch: str | None = None,
        full: bool = False,
        dry_run: bool = False,
        allow_empty: bool = False,
        keep_going: bool = False,
        no_worktree: bool = False,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Make a branch's graph match a target: a folder, solution or project, and by default the repository."""
        wanted = requested_branch(
            self._worktree,
            self.plugins,
            self._resolve(target),
            self.current_branch(branch),
            strict=bool(branch),
            no_worktree=no_worktree,
            keep_going=keep_going,
        )
        with self.write_lock():
            started = monotonic_ns()
            report = self._writer().index(wanted, IndexOptions(full, dry_run, allow_empty, jobs, progress or silent))
            if monotonic_ns() - started > SETTLING_NS and not dry_run:
                freshness.settle(self._worktree, self.plugins, report.branch)
            return report

    def refresh(self, target: PathLike | None = None) -> None:
        """Update the checked-out branch as a query would, but wait for other writers, and raise if it fails.

        `target` is indexed if the repository has no graph yet. It is meant to run in the background, so it also brings
        the communities up to date.
        """
        with self.write_lock():
            name, writer = self._worktree.own_branch(), self._writer()
            stored = writer.stored(name)
            if stored and stored.origin == "import":
                return
            report = writer.build(self._like(stored or self._latest(), name, target), IndexOptions())
        writer.derive(report.branch)

    def prune(self, branch: str) -> None:
        """Delete a branch's graph and its cache."""
        with self.write_lock():
            self._writer().drop(branch)
            self.store.reclaim_space()

    def pending_files(self, branch: Branch) -> list[str]:
        """The files on disk that differ from what the branch's graph was made from."""
        self._await_journal()
        on_disk = branch.origin == "stamp" or (branch.origin != "import" and branch.name == self._worktree.own_branch())
        if not on_disk or not self._is_local:
            return []
        return freshness.pending_files(self._worktree, self.plugins, replace(branch, origin="worktree"))

    def is_up_to_date(self) -> bool:
        """Whether the checked-out branch has a graph that a query would not have to update. It indexes nothing."""
        worktree, name = self._worktree, self.current_branch()
        if not self._is_local or name != worktree.own_branch() or worktree.journal_path.exists():
            return False
        stored = self._writer().stored(name)
        if stored is None or stored.origin != "worktree":
            return False
        return freshness.is_fresh(
            worktree, self.plugins, freshness.as_checked_out(worktree, self.plugins, stored, name)
        )

    def watch(self, debounce_ms: int) -> Iterator[None]:
        """Yields once the watch is set up, and then after each burst of changes to the files or the branch."""
        from edgehop.workspace.watch import changes

        return changes(self._worktree, debounce_ms)

    @contextmanager
    def view(
        self, branch: str | None = None, *, refresh: bool = True, build: bool = False, progress: Progress | None = None
    ) -> Iterator[View]:
        """The graph of a branch or any git revision, brought up to date. `build` makes a first index if need be.

        The checked-out branch is read as it is on disk, and all else as git has it.
        """
        name = self.current_branch(branch)
        self._await_journal()
        if self._is_local and name.endswith(ARCHIVED):
            name = name.removesuffix(ARCHIVED)
            if archived := self._timeline()._graph(name):  # if it was dropped, it is made as any commit's is
                with closing(View(archived, None, self._worktree, self.plugins, has_files=True)) as view:
                    view.name = name[: git.DETACHED_DIGITS]
                    view._archived_projects = archived.projects()
                    yield view
                return
        if refresh and (version := self._worktree.files_version()) is not None:
            with self.store.read(name) as graph:
                if graph and self._is_proven_fresh(graph.branch, version):
                    with closing(View(graph, None, self._worktree, self.plugins, has_files=True)) as view:
                        view._files_version = version
                        yield view
                    return
        prepared = self._prepare_in_time(name, refresh, build, progress or silent)
        with self._open(prepared.name, prepared.stale) as view:
            view._files_version = prepared.files_version
            if prepared.name != name and self._worktree.checkout and self._worktree.checkout.branch_commit(name):
                view.name = name
            yield view

    @contextmanager
    def view_revision(self, revision: str, *, progress: Progress | None = None) -> Iterator[View]:
        """The graph of a commit, or of git's index (":staged"), made as that of the current branch is."""
        self.git("rev-parse", "--git-dir")
        assert self._worktree.checkout
        if revision == STAGED:
            opening = self._view_built(STAGED, None, progress)
        elif commit := self._worktree.checkout.commit(revision):
            opening = self._open(self._revisions(progress or silent).graph_of(commit, self._required_pattern()), None)
        else:
            raise EdgeHopError(f"git knows no commit '{revision}'; give a branch, a tag or a commit")
        with opening as view:
            yield view

    def timeline(self, revision: str | None = None, count: int = 50) -> "Timeline":
        """The last commits of a revision, by default of the current branch, whose graphs can then be prepared."""
        from edgehop.sources import commits

        self.git("rev-parse", "--git-dir")
        name = self.current_branch(revision)
        tip = self._worktree.commit_of(name.removesuffix(ARCHIVED))
        if tip is None:
            raise EdgeHopError(f"git knows no commit '{name}'; give a branch, a tag or a commit")
        return self._timeline([*commits.log(self.path, tip, "--first-parent", f"--max-count={count:d}")][::-1])

    def checkouts(self) -> list[str]:
        """Where the git checkouts are: "" if this is one, or else the paths of those in this folder."""
        if self._worktree.checkout:
            return [""]
        found = [
            each.parent.relative_to(self.path) for depth in ("*", "*/*") for each in self.path.glob(f"{depth}/.git")
        ]
        return sorted(path.as_posix() for path in found if path.parent not in found)

    def view_revisions(self, revisions: Mapping[str, str]) -> AbstractContextManager[View]:
        """As `view_revision`, with a full commit id or ":staged" for each of the `checkouts`."""
        if "" in revisions:
            return self.view_revision(revisions[""])
        commit = joint_revision(revisions)
        return self._view_built(
            sha1(commit.encode(), usedforsecurity=False).hexdigest()[: git.DETACHED_DIGITS], commit, None
        )

    @contextmanager
    def _view_built(self, name: str, commit: str | None, progress: Progress | None) -> Iterator[View]:
        wanted = replace(self._required_pattern(), name=name, origin="revision", commit=commit)
        with self.write_lock():
            self._writer().build(wanted, IndexOptions(allow_empty=True, progress=progress or silent))
        with self._open(name, None) as view:
            yield view

    @property
    def _is_local(self) -> bool:
        return self._address is self._worktree.address

    @classmethod
    def _in_shared_store(cls, name: str) -> "Repository":
        """Another checkout's graph, to read only."""
        found = cls(".")
        with found:
            matches = [repo for repo in found.store.repositories() if name in (repo, repo.partition("@")[0])]
        if len(matches) != 1:
            choices = ", ".join(matches or (path.name for path in places.registered())) or "none is indexed yet"
            raise EdgeHopError(f"'{name}' is no folder, nor the name of just one repository; use one of: {choices}")
        found._address = StoreAddress(matches[0], found._address.stem)
        found.name = matches[0].partition("@")[0]
        found.cache_folder = found.cache_folder.with_name(places.slug(found.name, matches[0]))
        return found

    def _await_journal(self) -> None:
        """Nothing is read from files that a rename has changed only in part."""
        if self._worktree.journal_path.exists():
            with self._worktree.lock(_FOREVER):
                self._settle_journal()

    def _settle_journal(self) -> None:
        if self._worktree.journal_path.exists():
            from edgehop.workspace.journal import Journal

            self._notices += filter(None, [Journal(self._worktree.journal_path).settle()])

    def _writer(self) -> Writer:
        return Writer(self._worktree, self.store, self.plugins)

    def _latest(self) -> Branch | None:
        indexed = (branch for branch in self.store.branches() if branch.origin != "import")
        return max(indexed, key=lambda branch: (branch.origin == "worktree", branch.indexed_at), default=None)

    def _pattern(self) -> Branch | None:
        """The branch whose target, extractors and settings the graphs of commits take."""
        current = self._writer().stored(self.current_branch())
        return current if current and current.origin != "import" else self._latest()

    def _required_pattern(self) -> Branch:
        if pattern := self._pattern():
            return pattern
        raise self._not_indexed(self.current_branch())

    def _timeline(self, commits: "Sequence[Commit]" = ()) -> "Timeline":
        from edgehop.workspace.timeline import Timeline

        return Timeline(self._worktree, self.plugins, self._required_pattern(), commits)

    def _revisions(self, progress: Progress) -> Revisions:
        return Revisions(self._worktree, self.plugins, self._writer(), self.write_lock, progress)

    def _fresh_moment(self, branch: str | None) -> tuple[str, int] | None:
        """The state of the graph that `view` would give and the version of its files, if that takes no check."""
        worktree = self._worktree
        version = worktree.files_version()
        if version is None or worktree.journal_path.exists():
            return None
        stored = self.store.record_of(self.current_branch(branch))
        return (stored.state, version) if stored and self._is_proven_fresh(stored, version) else None

    def _is_proven_fresh(self, stored: Branch, version: int) -> bool:
        worktree = self._worktree
        if stored.origin != "worktree" or stored.name != worktree.own_branch():
            return False
        wanted = freshness.as_checked_out(worktree, self.plugins, stored, stored.name)
        return freshness.is_proven_fresh(worktree, wanted, version)

    def _prepare_in_time(self, name: str, refresh: bool, build: bool, progress: Progress) -> _Prepared:
        background = self._background
        if background is None or not refresh:
            return self._prepare(name, refresh, build, progress)
        from edgehop.workspace.background import UnfinishedError

        try:
            return background.run(name, self.name, lambda report: self._prepare(name, True, build, report), progress)
        except UnfinishedError as error:
            stored = self._writer().stored(name)
            # The graph of a branch that was left may hold edits that git never had.
            if stored is None or (stored.origin == "worktree" and name != self._worktree.own_branch()):
                raise
            return _Prepared(name, f"an update is under way ({error.progress}); ask again shortly")

    def _prepare(self, name: str, refresh: bool, build: bool, progress: Progress) -> _Prepared:
        if not self._is_local:
            return _Prepared(name, "it was made by another checkout, which alone can refresh it")
        if name != self._worktree.own_branch():
            return _Prepared(*self._as_git_has_it(name, refresh, build, progress))
        if not refresh:
            return _Prepared(name)
        version = self._worktree.files_version()
        stale = self._bring_up_to_date(name, build, progress)
        return _Prepared(name, stale, None if stale else version)

    def _as_git_has_it(self, name: str, refresh: bool, build: bool, progress: Progress) -> tuple[str, str | None]:
        """For what is not checked out: the name of the graph to read, and why that may be stale."""
        revisions, stored = self._revisions(progress), self._writer().stored(name)
        if stored and revisions.is_own_graph(stored):
            return name, revisions.refresh(stored) if refresh else None
        pattern = stored or self._pattern()
        if pattern is None and build and not places.is_too_broad(self.path):
            pattern = self._like(None, self._worktree.own_branch(), None)
        if pattern and (commit := self._worktree.commit_of(name)):
            return revisions.graph_of(commit, pattern, refresh=refresh), None
        return name, None

    def _bring_up_to_date(self, name: str, build: bool, progress: Progress) -> str | None:
        worktree, writer = self._worktree, self._writer()
        stored = writer.stored(name)
        if stored and stored.origin == "import":
            return None
        if stored:
            return freshness.refresh(worktree, self.plugins, writer, stored, progress)
        pattern = self._latest()  # a branch that is new to an indexed repository is made as the others were
        if pattern or (build and not places.is_too_broad(self.path)):
            with self.write_lock():
                if writer.stored(name) is None:
                    writer.build(self._like(pattern, name, None), IndexOptions(progress=progress))
        return None

    def _like(self, pattern: Branch | None, name: str, target: PathLike | None) -> Branch:
        """The checked-out branch, made as the pattern was; without one, as a plain `index` would make it."""
        if pattern:
            return freshness.as_checked_out(self._worktree, self.plugins, pattern, name)
        return requested_branch(self._worktree, self.plugins, self._resolve(target), name)

    def _resolve(self, target: PathLike | None) -> Path:
        return Path(target).expanduser().resolve() if target else self.path

    @contextmanager
    def _open(self, name: str, stale: str | None) -> Iterator[View]:
        with self.store.read(name) as graph:
            if graph is not None:
                with closing(View(graph, stale, self._worktree, self.plugins, has_files=self._is_local)) as view:
                    yield view
                return
        raise self._not_indexed(name)

    def _not_indexed(self, name: str) -> NotIndexedError:
        if others := [branch.name for branch in self.store.branches()]:
            return NotIndexedError(
                f"branch '{name}' of {self.name} is not indexed (these are: {', '.join(others)}); "
                f"run: edgehop index --branch {name}"
            )
        if places.is_too_broad(self.path):
            return NotIndexedError(
                f"{self.path} is not indexed, and is too broad to index unasked; name a repository, "
                "or run there: edgehop index"
            )
        return NotIndexedError(f"{self.path} is not indexed; run there: edgehop index")
