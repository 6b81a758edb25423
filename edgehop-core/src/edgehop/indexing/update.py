"""One update of one branch, from its source to the store. The caller holds the repository's lock."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from edgehop.derived import changelog, upkeep
from edgehop.errors import EdgeHopError, StoreError
from edgehop.indexing import cache as caches
from edgehop.indexing.blobs import CacheDamagedError
from edgehop.indexing.cache import Cache
from edgehop.indexing.extraction import Extraction
from edgehop.indexing.link import link_all, link_changes
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.reconcile import reconcile, stored_rows
from edgehop.indexing.report import IndexOptions, IndexReport
from edgehop.indexing.snapshot import Snapshot
from edgehop.indexing.steps import suspend_collection, tuned_interpreter
from edgehop.indexing.versions import CACHE_FORMAT
from edgehop.indexing.workers import Pool, usable_cores
from edgehop.model import Branch
from edgehop.sources.source import Source
from edgehop.store import ChangeSet, Graph, Store

# These say nothing of the cache's health, so it must not be thrown away for them.
_PASSING_FAULTS = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")


def update(store: Store, stem: Path, source: Source, recipe: Recipe, options: IndexOptions) -> IndexReport:
    """`stem` is the path of the branch's cache files, less their suffixes."""
    path = stem.with_suffix(".db")
    try:
        if options.full:
            caches.remove(path)
        elif not path.exists():
            _borrow_from_sibling(path)
        try:
            return _attempt(store, stem, source, recipe, options)
        except (CacheDamagedError, sqlite3.DatabaseError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_PASSING_FAULTS):
                raise
        caches.remove(path)  # only now, since the error's traceback may have held the file open
        return _attempt(store, stem, source, recipe, options)
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(
            f"the cache in {path.parent} cannot be written ({error}); free space, or set EDGEHOP_HOME"
        ) from error


def _borrow_from_sibling(path: Path) -> None:
    """Branches differ little, so a new one starts from the work of the one last updated."""
    siblings = sorted(path.parent.glob("*.db"), key=os.path.getmtime)
    if not siblings:
        return
    draft = path.with_suffix(".copy")
    caches.remove(draft)
    caches.remove(path)
    with suppress(sqlite3.Error):
        donor = Cache(siblings[-1])
        with closing(donor.db):
            donor.copy_to(draft)
        draft.replace(path)
        upkeep.borrow(siblings[-1].with_suffix(""), path.with_suffix(""))
        if not path.with_suffix(".seen").exists():
            Snapshot.load(siblings[-1].with_suffix(".seen")).save(path.with_suffix(".seen"))


def _attempt(store: Store, stem: Path, source: Source, recipe: Recipe, options: IndexOptions) -> IndexReport:
    name, seen_path = recipe.branch.name, stem.with_suffix(".seen")
    ledger = (Snapshot() if options.full else Snapshot.load(seen_path)).ledger(source)
    with store.read(name) as graph:
        stored = graph.branch if graph else None
    cache = Cache(stem.with_suffix(".db"))
    pool = Pool(recipe, cache.path, options.jobs or usable_cores())
    with closing(cache.db), closing(pool), tuned_interpreter():
        cache.prepare()
        if cache.note("format") not in (None, CACHE_FORMAT):
            raise CacheDamagedError
        cache.set_note("format", CACHE_FORMAT)
        extraction = Extraction(cache, ledger, recipe, pool, options.progress)
        # A new branch's cache is a sibling's, and so its rows are those of that sibling but for what has changed.
        state = cache.note("state")
        base = stored or next((each for each in store.branches() if state and each.state == state), None)
        extraction.run(linked=base is not None and base.state == state)

        options.progress("linking", 0, 1)
        suspend_collection()
        with cache.settling():
            replaced = extraction.replaced
            wanted, ids = (link_all(cache), None) if replaced is None else link_changes(cache, replaced)
        original = base.name if base and not stored and ids is not None else None
        with store.read(original or name) as graph:
            changes = reconcile(stored_rows(graph, ids), wanted, recipe.edge_types)
            if stored and graph and not wanted.nodes and not options.allow_empty:
                _refuse_emptying(graph, changes)
        made = replace(recipe.branch, problems=extraction.problems(), restored=extraction.restored())
        branch = _record(stored, made, changes)
        if not options.dry_run:
            if branch is not stored:
                options.progress("writing", 0, 1)
                changelog.record(stem, store, original or name, branch.state, changes)
                if original:
                    store.apply_to_copy(original, branch, changes)
                else:
                    store.apply(branch, changes)
            # A crash just here leaves the cache without a state, and the next update compares everything.
            cache.set_note("state", branch.state)
            cache.db.commit()
            Snapshot(branch.state, recipe.fingerprint(), ledger.seen, ledger.stamps).save(seen_path)
    report = IndexReport(branch, changes, extraction.files, extraction.parsed, extraction.bound)
    if original:
        report.notices.append(f"The graph starts as a copy of that of '{original}'; only what differs is counted.")
    return report


def _refuse_emptying(graph: Graph, changes: ChangeSet) -> None:
    if changes.deleted_nodes and len(changes.deleted_nodes) == sum(graph.counts()[0].values()):
        raise EdgeHopError(
            f"nothing was found to index, and branch '{graph.branch.name}' holds {len(changes.deleted_nodes)} nodes; "
            "to empty it, run: edgehop index --allow-empty"
        )


def _record(stored: Branch | None, made: Branch, changes: ChangeSet) -> Branch:
    """The branch's new record: the stored one itself, if nothing differs."""
    if stored and changes == ChangeSet() and replace(made, state=stored.state, indexed_at=stored.indexed_at) == stored:
        return stored
    return replace(made, state=os.urandom(8).hex(), indexed_at=time.time())
