"""Decides what an explicit index or an automatic refresh is to build, and has it built."""

import os
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from edgehop import git
from edgehop.errors import EdgeHopError, TargetError
from edgehop.git import DETACHED_DIGITS
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.report import IndexOptions, IndexReport
from edgehop.model import Branch
from edgehop.plugins import Plugins, listed_extractors
from edgehop.sources import restored
from edgehop.sources.source import Source
from edgehop.store import Store
from edgehop.workspace.worktree import Worktree

DETACHED_KEPT = 5


class Writer:
    """Its caller holds the lock."""

    def __init__(self, worktree: Worktree, store: Store, plugins: Plugins) -> None:
        self._worktree, self._store, self._plugins = worktree, store, plugins

    def stored(self, name: str) -> Branch | None:
        return self._store.record_of(name)

    def build(self, branch: Branch, options: IndexOptions) -> IndexReport:
        stem, is_first = self._worktree.cache_stem(branch.name), self.stored(branch.name) is None
        source, target_file = self._worktree.source(branch)
        with closing(source):
            source.anticipate("")  # git lists while the pipeline is imported
            from edgehop.derived import upkeep
            from edgehop.indexing.update import update

            recipe = Recipe.of(branch, target_file, self._plugins)
            self._require_target(branch, source, target_file)
            report = update(self._store, stem, source, recipe, options)
            if not options.dry_run and branch.origin == "worktree":
                notes = self._note_types()
                upkeep.after_write(stem, self._store, source, report.branch, report.changes, notes, is_first=is_first)
        report.notices += source.notices
        if not options.dry_run and _is_commit(branch):
            self._drop_old_commits()
        return report

    def derive(self, branch: Branch) -> None:
        """Do now what an update leaves to the next question. This alone needs no lock."""
        from edgehop.derived import upkeep

        stem = self._worktree.cache_stem(branch.name)
        with closing(self._worktree.source(branch)[0]) as source:
            upkeep.at_leisure(stem, self._store, source, branch.name, self._note_types())

    def index(self, branch: Branch, options: IndexOptions) -> IndexReport:
        """An explicit index, which alone may change how a branch is made."""
        notices = []
        if options.full and not options.dry_run and self._store.discard_if_damaged():
            notices.append("The damaged store was set aside, and a new one made.")
        stored = self.stored(branch.name)
        if stored and stored.origin == "import" and not options.full:
            raise EdgeHopError(f"branch '{branch.name}' holds an imported graph; to replace it, add --full")
        if stored and stored.origin != "import" and stored.target != branch.target:
            verb = "would replace" if options.dry_run else "replaces"
            notices.append(f"The graph of '{branch.target}' {verb} that of '{stored.target}' on this branch.")
        if branch.origin == "stamp":
            notices.append(f"The current files are stamped as branch '{branch.name}', which will not be refreshed.")
        report = self.build(branch, options)
        if not options.dry_run and (dropped := self._drop_deleted_branches()):
            notices.append(f"Dropped the graphs of branches that git no longer has: {', '.join(dropped)}.")
        report.notices += notices
        return report

    def drop(self, name: str) -> None:
        self._store.drop(name)
        stem = self._worktree.cache_stem(name)
        for path in stem.parent.glob(f"{stem.name}.*"):
            with suppress(OSError):
                path.unlink()

    def _note_types(self) -> frozenset[str]:
        return frozenset(name for name, each in self._plugins.declared_edge_types.items() if each.role == "note")

    def _drop_deleted_branches(self) -> list[str]:
        """Imports and stamps never were git's, and a branch with no commit may yet become so."""
        own = self._worktree.own_branch()
        others = [
            branch.name
            for branch in self._store.branches()
            if branch.origin in ("worktree", "revision") and branch.commit and branch.name != own
            if not _is_commit(branch)
        ]
        if not others or not self._worktree.checkout:
            return []
        try:
            listed = git.run(self._worktree.path, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        except EdgeHopError:
            return []  # a git that cannot answer is no sign that they are gone
        deleted = sorted(set(others) - set(listed.decode("utf-8", "replace").split("\n")))
        for name in deleted:
            self.drop(name)
        if deleted:
            self._store.reclaim_space()
        return deleted

    def _drop_old_commits(self) -> None:
        commits = filter(_is_commit, self._store.branches())
        for branch in sorted(commits, key=lambda branch: branch.indexed_at)[:-DETACHED_KEPT]:
            if branch.name != self._worktree.own_branch():
                self.drop(branch.name)

    def _require_target(self, branch: Branch, source: Source, target_file: str | None) -> None:
        path = self._worktree.path / branch.target
        if branch.origin != "revision":
            if not os.path.exists(path):
                raise TargetError(f"{path} is gone; name a new target: edgehop index TARGET")
            if not os.access(path, os.R_OK if target_file else os.R_OK | os.X_OK):
                raise TargetError(f"{path} cannot be read; check its permissions")
        elif not (
            source.find_full(branch.target) if target_file else not source.prefix or source.list_full(source.prefix)
        ):
            raise TargetError(f"'{branch.target}' does not exist in '{branch.name}'; name a target that does")


def _is_commit(branch: Branch) -> bool:
    """Whether it is the graph of a bare commit, which can be made again. An import may bear any name and commit."""
    if branch.origin not in ("worktree", "revision"):
        return False
    return bool(branch.commit) and branch.name.removesuffix("^0") == (branch.commit or "")[:DETACHED_DIGITS]


def requested_branch(
    worktree: Worktree,
    plugins: Plugins,
    target: Path,
    name: str,
    *,
    strict: bool = False,
    no_worktree: bool = False,
    keep_going: bool = False,
) -> Branch:
    """The record of what `index` was asked for. `strict`: the name was given outright, so a slip is likely."""
    plugins.require_all()
    if not name.strip() or not name.isprintable():
        raise EdgeHopError(f"{name!r} cannot be a branch's name; give one of printable characters")
    extractors = plugins.chosen_extractors()
    commit = (
        None
        if name == worktree.own_branch() or no_worktree or not worktree.checkout
        else worktree.checkout.branch_commit(name)
    )
    suffixes = sorted({suffix for each in extractors for suffix in plugins.extractors[each].target_suffixes})
    is_folder = os.path.isdir(target) or (not os.path.exists(target) and target.suffix.lower() not in suffixes)
    if not commit and not os.path.exists(target):
        raise TargetError(f"{target} does not exist; name a folder, a solution or a project")
    if not is_folder and target.suffix.lower() not in suffixes:
        raise TargetError(f"{target} is no target; name a folder{''.join(f', a {each}' for each in suffixes)}")
    branch = Branch(
        name,
        target=worktree.target_of(target, is_folder),
        commit=worktree.head_commit(),
        extractors=extractors,
        settings=plugins.chosen_settings() | ({restored.SETTING: "off"} if restored.is_turned_off() else {}),
        keep_going=keep_going,
        all_extractors=not listed_extractors(),
    )
    if name == worktree.own_branch():
        return branch
    if commit:
        return replace(branch, origin="revision", commit=commit)
    if strict and worktree.checkout and not is_folder and not no_worktree:
        raise EdgeHopError(
            f"there is no local git branch '{name}'; to give the current files that name, add --no-worktree"
        )
    return replace(branch, origin="stamp")
