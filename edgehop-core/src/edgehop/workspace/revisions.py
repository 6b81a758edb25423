"""Makes the graphs of what is not checked out, from git's objects.

A branch that was once checked out has a graph of its working tree, uncommitted edits and all. That graph is brought to
the branch's commit before it is read. Any other revision is read through the graph of its commit, of which the writer
keeps only the latest few.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager

from msgspec.structs import replace

from edgehop.errors import EdgeHopError
from edgehop.git import DETACHED_DIGITS
from edgehop.indexing.report import IndexOptions, Progress
from edgehop.model import Branch
from edgehop.plugins import Plugins
from edgehop.workspace import freshness
from edgehop.workspace.worktree import Worktree
from edgehop.workspace.writer import Writer

ARCHIVED = (
    ":history"  # after a commit's id, it names that commit's graph in the timeline; git allows no colon in a name
)


class Revisions:
    def __init__(
        self,
        worktree: Worktree,
        plugins: Plugins,
        writer: Writer,
        write_lock: Callable[[], AbstractContextManager[None]],
        progress: Progress,
    ) -> None:
        self._worktree, self._plugins, self._writer = worktree, plugins, writer
        self._write_lock, self._progress = write_lock, progress

    def is_own_graph(self, stored: Branch) -> bool:
        """Whether the graph stored under a name is the one to read for it, and not some linked worktree's."""
        checkout = self._worktree.checkout
        return stored.origin != "worktree" or not checkout or stored.name not in checkout.checked_out_branches()

    def refresh(self, stored: Branch) -> str | None:
        """Bring the graph of a branch to the commit that git has for it. Returns why it may be behind, if it may."""
        if stored.origin == "import":
            return None
        if stored.origin == "stamp":
            return freshness.lag_of_stamp(self._worktree, self._plugins, stored)
        commit = self._worktree.commit_of(stored.name)
        if commit is None:
            return None
        try:
            self._build(freshness.as_committed(self._plugins, stored, stored.name, commit), stored)
        except EdgeHopError as error:
            return f"it could not be brought to the commit that git has for it: {error}"
        return None

    def graph_of(self, commit: str, pattern: Branch, *, refresh: bool = True) -> str:
        """The name of a commit's graph, which is made as the pattern was."""
        name = commit[:DETACHED_DIGITS]
        stored = self._writer.stored(name)
        # A working tree's graph may differ from its commit; an import or a stamp cannot be made again.
        if name == self._worktree.own_branch() or (stored and stored.origin != "revision"):
            name = f"{name}^0"
            stored = self._writer.stored(name)
        if refresh or stored is None:
            self._build(freshness.as_committed(self._plugins, pattern, name, commit), stored)
        return name

    def _build(self, wanted: Branch, stored: Branch | None) -> None:
        if stored and freshness.is_fresh(self._worktree, self._plugins, replace(wanted, state=stored.state)):
            return
        with self._write_lock():
            latest = self._writer.stored(wanted.name)  # the writer before us may have imported or stamped one
            if latest is None or latest.origin in ("worktree", "revision"):
                self._writer.build(wanted, IndexOptions(allow_empty=True, progress=self._progress))
