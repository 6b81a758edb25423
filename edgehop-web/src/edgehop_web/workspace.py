"""What the viewer's pickers offer, and the version of the graph, by which it follows edits."""

import os
from contextlib import suppress

from msgspec import Struct

from edgehop import Branch, EdgeHopError, EdgeType, NotIndexedError, Queries, Repository
from edgehop.queries import QueryContext
from edgehop_web.repositories import Repositories

_MOST_OFFERED = 100  # any other can be typed


class Workspace(Struct, rename="camel"):
    repo: str
    repos: list[dict[str, str]]
    branch: str
    current_branch: str
    branches: list[str] = []  # git's, and the graphs that bear other names
    revisions: dict[str, list[str]] = {}  # what else may be compared, by heading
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
    stored = [branch.name for branch in repo.store.branches() if not _was_made_in_passing(branch)]
    references = _references(repo)

    def under(folder: str) -> list[str]:
        return [name.removeprefix(folder) for name in references if name.startswith(folder)]

    found.branches = sorted({*stored, *under("refs/heads/")})
    if references:
        remote = [name for name in under("refs/remotes/") if not name.endswith("/HEAD")]
        tags = under("refs/tags/")
        found.revisions = {"Commits": ["HEAD"], "Tags": tags[:_MOST_OFFERED], "Remote": remote[:_MOST_OFFERED]}
        found.version += f" {hash(tuple(references.items()))}"  # a comparison is out of date once either side moves
    return found


def _references(repo: Repository) -> dict[str, str]:
    """What each of git's names points at, the newest first. None outside git."""
    options = "--sort=-creatordate", "--format=%(refname) %(objectname)"
    try:
        listed = repo.git("for-each-ref", *options, "refs/heads", "refs/remotes", "refs/tags")
    except EdgeHopError:
        return {}
    rows = (row.rpartition(" ") for row in listed.decode("utf-8", "replace").split("\n") if row)
    return {name: target for name, _, target in rows}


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
