"""Derives after a write what would otherwise keep the next question waiting."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final

from edgehop.derived import changelog
from edgehop.model import Branch
from edgehop.sources.source import Source
from edgehop.store import ChangeSet, Store

if TYPE_CHECKING:
    from edgehop.derived.file_graph import FileGraph

_LARGE: Final = 30_000  # symbols. For fewer, the first question that needs it derives it in well under a second.


def after_write(
    stem: Path,
    store: Store,
    source: Source,
    branch: Branch,
    changes: ChangeSet,
    notes: frozenset[str],
    *,
    is_first: bool,
) -> None:
    """Nothing is to be done while the changelog reaches back, which it does not after a first or a great change."""
    if stem.with_suffix(changelog.SUFFIX).exists() or changes == ChangeSet():
        return
    with store.read(branch.name) as graph:
        if graph is None or (size := graph.search("", None, 0)[1]) < _LARGE:
            return
        from edgehop.derived import file_graph, search_index

        is_whole = is_first and size == len(changes.nodes)  # a first graph may also start as another's copy
        nodes = changes.nodes if is_whole else list(graph.all_nodes())
        search_index.build(stem, branch.state, nodes)
        files = file_graph.build(stem, branch.state, nodes, changes.edges if is_whole else graph.all_edges(), notes)
        _group(stem, files, source)


def at_leisure(stem: Path, store: Store, source: Source, branch: str, notes: frozenset[str]) -> None:
    """For an update that nobody waits for: bring the communities up to date, if there are any."""
    from edgehop.derived import clustering, file_graph

    if stem.with_suffix(clustering.SUFFIX).exists():
        with store.read(branch) as graph:
            if graph:
                _group(stem, file_graph.of_graph(stem, graph, notes), source)


def _group(stem: Path, files: "FileGraph", source: Source) -> None:
    from edgehop.derived import clustering
    from edgehop.sources.origins import KnownOrigins, Origins

    origins = Origins(lambda path: source.text(path) or "", KnownOrigins())
    clustering.of_files(stem, files, files.files_where(origins.of))


def borrow(sibling: Path, stem: Path) -> None:
    """For a branch that may start as a copy of its sibling. If it does not, the changelog will not lead to these."""
    import shutil

    from edgehop.derived import clustering, file_graph, search_index

    for suffix in (changelog.SUFFIX, search_index.SUFFIX, file_graph.SUFFIX, clustering.SUFFIX):
        with suppress(OSError):
            shutil.copyfile(sibling.with_suffix(suffix), stem.with_suffix(suffix))
