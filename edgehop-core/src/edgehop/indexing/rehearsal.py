"""Binds a source as some edits would leave it, in a copy of the cache. Neither the files nor the graph change."""

import sqlite3
from collections.abc import Collection, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from edgehop.errors import StoreError
from edgehop.indexing import cache as caches
from edgehop.indexing.cache import Cache
from edgehop.indexing.extraction import Extraction
from edgehop.indexing.link import Rows, link_all, link_changes
from edgehop.indexing.occurrences import Found, matching_cache, occurrences_in
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.reconcile import stored_rows
from edgehop.indexing.report import silent
from edgehop.indexing.snapshot import Snapshot
from edgehop.indexing.workers import Pool, usable_cores
from edgehop.model import Problem
from edgehop.sources.ledger import Ledger
from edgehop.sources.source import Source
from edgehop.store import Graph


class Scene(NamedTuple):
    """The part of a graph that the edits can reach."""

    rows: Rows
    problems: tuple[Problem, ...]
    occurrences: list[Found]  # of the names that were asked for


def rehearse(
    stem: Path, recipe: Recipe, graph: Graph, source: Source, edits: Mapping[str, bytes | None], names: Collection[str]
) -> tuple[Scene, Scene]:
    """The scenes before and after. An edit gives a file's new content, or None to delete it."""
    path = stem.with_suffix(".rehearsal")
    with matching_cache(stem, graph.branch) as cache:
        try:
            caches.remove(path)
            cache.copy_to(path)
            source.overlay = edits
            after, ids, rebound = _edited_scene(path, recipe, _ledger(stem, source), names)
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(f"the edits cannot be tried out in {path.parent} ({error}); free space") from error
        finally:
            source.overlay = {}
            caches.remove(path)
        paths = None if rebound is None else {*rebound, *edits}
        found = [each for name in names for each in occurrences_in(cache, recipe, source, name, paths)[0]]
    return Scene(stored_rows(graph, ids), graph.branch.problems, found), after


def _ledger(stem: Path, source: Source) -> Ledger:
    snapshot = Snapshot.load(stem.with_suffix(".seen"))
    for path in source.overlay:
        snapshot.stamps.pop(path, None)
    return snapshot.ledger(source)


def _edited_scene(
    path: Path, recipe: Recipe, ledger: Ledger, names: Collection[str]
) -> tuple[Scene, set[str] | None, set[str] | None]:
    """With the former ids that its rows stand in for, and the files that were bound again; None for all."""
    cache = Cache(path)
    with closing(cache.db), closing(Pool(recipe, path, usable_cores())) as pool:
        cache.prepare(durable=False)
        extraction = Extraction(cache, ledger, recipe, pool, silent)
        extraction.run(linked=True)
        if extraction.replaced is None:
            rows, ids, rebound = link_all(cache), None, None
        else:
            rows, ids = link_changes(cache, extraction.replaced)
            rebound = {owner.path for owner in cache.owners() if owner.id in extraction.redone}
        cache.db.commit()
        found = [each for name in names for each in occurrences_in(cache, recipe, ledger.source, name, rebound)[0]]
        return Scene(rows, extraction.problems(), found), ids, rebound
