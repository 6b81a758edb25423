"""Puts a node-link file into a branch: all of it, or nothing."""

import os
import time
import uuid
from pathlib import Path

from msgspec import Struct

from edgehop.errors import EdgeHopError
from edgehop.interchange.reader import read_node_link_file
from edgehop.model import Branch
from edgehop.store import ChangeSet
from edgehop.workspace.repository import Repository


class ImportReport(Struct, frozen=True, rename="camel"):
    branch: str
    nodes: int
    edges: int
    replaced: bool


def import_graph(repo: Repository, file: str | os.PathLike[str], branch: str, *, replace: bool = False) -> ImportReport:
    """Make a node-link file the graph of `branch`. An indexed branch gives way only with `replace`."""
    if not branch.strip():
        raise EdgeHopError("the branch name is empty; give one with --branch")
    try:
        graph = read_node_link_file(Path(file))
    except EdgeHopError as error:
        raise EdgeHopError(f"{file}: {error}. Nothing was imported.") from None
    with repo.write_lock():
        with repo.store.read(branch) as present:
            if present and present.branch.origin != "import" and not replace:
                raise EdgeHopError(f"branch '{branch}' holds an indexed graph; choose another, or pass --replace")
            old_ids = [node.id for node in present.all_nodes()] if present else []
        if old_ids and not graph.nodes and not replace:
            raise EdgeHopError(f"{file} has no nodes and would empty branch '{branch}'; pass --replace to allow that")
        record = Branch(branch, origin="import", state=uuid.uuid4().hex, indexed_at=time.time(), extra=graph.extra)
        repo.store.apply(record, ChangeSet(nodes=graph.nodes, edges=graph.edges, deleted_nodes=old_ids))
    return ImportReport(branch, len(graph.nodes), len(graph.edges), replaced=present is not None)
