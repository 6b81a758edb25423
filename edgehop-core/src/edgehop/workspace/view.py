"""A branch as a query sees it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from edgehop.errors import EdgeHopError
from edgehop.extractor import Occurrence, Project
from edgehop.indexing.recipe import Recipe
from edgehop.plugins import Plugins
from edgehop.sources.exports import OWN_EXPORT
from edgehop.sources.source import Source, UnreadableError
from edgehop.store import Graph
from edgehop.workspace.worktree import Worktree

if TYPE_CHECKING:
    from edgehop.indexing.rehearsal import Scene
    from edgehop.indexing.text_index import TextIndex
    from edgehop.workspace.journal import FileChange

_PATIENCE = 30.0


class View:
    """A graph, and the files that it was made from. `stale` is why the one may be behind the other, or None."""

    def __init__(
        self, graph: Graph, stale: str | None, worktree: Worktree, plugins: Plugins, *, has_files: bool
    ) -> None:
        self.graph, self.stale = graph, stale
        self.name = graph.branch.name  # or that of the git branch for which a commit's graph stands
        self._worktree, self._plugins = worktree, plugins
        self._has_files = has_files and graph.branch.origin != "import"  # an import chooses its own paths
        self._files_version: int | None = None  # that which the graph is known to be up to date with
        self._archived_projects: dict[str, list[Project]] | None = None  # of a timeline's graph, which has no cache
        self._opened = ExitStack()

    @property
    def root(self) -> Path:
        """What `sourceDoc` is relative to."""
        return self._worktree.root(self.graph.branch)

    @property
    def is_checked_out(self) -> bool:
        """Whether this is the graph that follows the files on disk."""
        branch = self.graph.branch
        return self._has_files and branch.origin == "worktree" and branch.name == self._worktree.own_branch()

    def text(self, source_doc: str) -> str | None:
        """A file's text, from git's objects if the branch is not the one on disk."""
        return self._source.text(source_doc) if self._has_files else None

    def _is_export(self, path: str) -> bool:
        try:
            self._source.read(path)
        except UnreadableError as error:
            return str(error) == OWN_EXPORT
        return False

    def blob_id(self, source_doc: str) -> str | None:
        """Equal for two commits that hold the same file, which spares reading it. None unless the graph is of one."""
        if self._has_files and self.graph.branch.origin == "revision":
            return str(self._source.stamp(source_doc))
        return None

    def occurrences(self, name: str) -> tuple[list[tuple[str, str, Occurrence]], list[str]]:
        """Where a name is bound, as (file, node id, place); and the files that hold it but cannot say."""
        from edgehop.indexing.occurrences import matching_cache, occurrences_in

        if not self._has_files:
            raise EdgeHopError(f"branch '{self.graph.branch.name}' was not made from files here; index it first")
        branch = self.graph.branch
        with self._worktree.lock(_PATIENCE), matching_cache(self._worktree.cache_stem(branch.name), branch) as cache:
            return occurrences_in(cache, Recipe.of(branch, None, self._plugins), self._source, name)

    def rehearse(self, edits: Mapping[str, bytes | None], names: Collection[str]) -> "tuple[Scene, Scene]":
        """What the edits can reach of the graph, and where the names are bound: before the edits, and after."""
        from edgehop.indexing.rehearsal import rehearse

        branch = self.graph.branch
        recipe = Recipe.of(branch, self._worktree.target_file(branch), self._plugins)
        with self._worktree.lock(_PATIENCE):
            return rehearse(self._worktree.cache_stem(branch.name), recipe, self.graph, self._source, edits, names)

    def change_files(self, title: str, changes: "Sequence[FileChange]") -> None:
        """Write all of the changes or none, even if the process dies. Hold the repository's write lock."""
        from edgehop.workspace.journal import Journal

        Journal(self._worktree.journal_path).apply(title, changes)

    def unread_files(self) -> dict[str, int]:
        """How many files might name a symbol and are read by no extractor, by suffix, the commonest first."""
        kinds = self._text_index.unread_kinds() if self._text_index else {}
        return dict(sorted(kinds.items(), key=lambda pair: (-pair[1], pair[0])))

    def _layout(self) -> tuple[list[str], dict[str, list[Project]]]:
        """The paths of the files, and each extractor's projects; nothing where the graph is all that is at hand."""
        if self._archived_projects is not None:
            return self._source.under(""), self._archived_projects
        if self._text_index:
            return self._text_index.paths(), self._text_index.projects()
        return [], {}

    def close(self) -> None:
        self._opened.close()
        if "_source" in self.__dict__:
            self._source.close()

    @cached_property
    def _text_index(self) -> "TextIndex | None":
        from edgehop.indexing.text_index import opened

        if not self._has_files:
            return None
        branch = self.graph.branch
        return self._opened.enter_context(opened(self._worktree.cache_stem(branch.name), branch))

    @cached_property
    def _source(self) -> Source:
        from msgspec.structs import replace

        branch = self.graph.branch
        if branch.origin == "worktree" and branch.commit and not self.is_checked_out:
            branch = replace(branch, origin="revision")
        return self._worktree.source(branch)[0]
