"""What the viewer's pickers offer, and the version of the graph, by which it follows edits."""

import os
from contextlib import suppress

from msgspec import Struct

from edgehop import Branch, EdgeType, NotIndexedError, Queries
from edgehop.queries import QueryContext
from edgehop_web.repositories import Repositories


class Workspace(Struct, rename="camel"):
    repo: str
    repos: list[dict[str, str]]
    branch: str
    current_branch: str
    branches: list[str] = []
    version: str = ""
    follows: bool = False  # whether the branch is kept in step with the files on disk
    stale: str | None = None
    edge_types: list[EdgeType] = []


def workspace(repositories: Repositories, queries: Queries) -> Workspace:
    """Brings the graph up to date. A branch with no graph is no error here: the pickers are the way out."""
    repo = queries.repo
    offered = [{"key": repositories.key(each), "name": each.name} for each in repositories.all()]
    found = Workspace(repositories.key(repo), offered, repo.current_branch(queries.branch), repo.current_branch())
    with suppress(NotIndexedError), queries.open() as context:
        branch = context.graph.branch
        found.edge_types = list(context.edge_types.values())
        found.stale = context.view.stale
        found.follows = context.view.is_checked_out
        found.version = f"{branch.state} {branch.commit} {_files_stamp(context) if found.follows else ''}"
    found.branches = [branch.name for branch in repo.store.branches() if not _was_made_in_passing(branch)]
    return found


def _files_stamp(context: QueryContext) -> int:
    """An edit that leaves the graph as it is still changes the source shown, and the uncommitted change."""
    root, stamp = str(context.view.root), 0
    for source_doc in context.source_docs():
        with suppress(OSError):
            status = os.stat(os.path.join(root, source_doc))
            stamp ^= hash((source_doc, status.st_mtime_ns, status.st_size))
    return stamp


def _was_made_in_passing(branch: Branch) -> bool:
    """The graph of a bare commit or of git's index, which a query made to compare with."""
    return branch.origin == "revision" and (branch.commit or branch.name).startswith(branch.name.partition("^")[0])
