"""Runs an extractor's steps on batches of units, in whichever process."""

import gc
import itertools
import sqlite3
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from edgehop.edge_types import declared
from edgehop.errors import FrameworkError, PluginError
from edgehop.extractor import Extractor, Unit
from edgehop.fragment import Fragment
from edgehop.frameworks.contract import Offered, load
from edgehop.index import Index
from edgehop.indexing.blobs import CacheDamagedError, from_blob, pack_keys
from edgehop.indexing.cache import Cache
from edgehop.indexing.frameworks import IN_USE, load_wrappers, signs_in
from edgehop.indexing.packing import BadRowError, Contributions, EdgeRow, Packed, pack
from edgehop.indexing.records import encode_entries, encode_record, load_entries, restore
from edgehop.indexing.text_index import UnitText, unit_text
from edgehop.indexing.versions import version_of
from edgehop.plugins import describe
from edgehop.sources.restored import Answer, RecordingFiles, RestoredDisk, RestoredLedger
from edgehop.text import decode, without_conflicts

RECURSION_LIMIT = 6_000  # what the smallest C stack among the platforms can bear
_MOST_BODIES = 16  # of other units, kept for `Index.body`
TOO_DEEP = "it is nested too deeply"
_UPDATES_BETWEEN_COLLECTIONS = 20
_updates = itertools.count(1)


class Task(NamedTuple):
    owner: int
    extractor: str
    unit: Unit
    data: bytes = b""
    round: int = 0  # of binding; the wrappers that are known differ from one to the next
    callers: frozenset[str] | None = None  # `Bound.callers`, if it is bound again only because of wrappers


class Summarized(NamedTuple):
    owner: int
    entries: dict[str, bytes]
    body: bytes | None  # None: skipped
    problem: str | None
    text: UnitText | None = None


class Bound(NamedTuple):
    owner: int
    packed: Packed
    lookups: bytes
    problem: str | None
    restored: dict[str, Answer]  # the probes that this process first made for it
    wrappers: set[tuple[str, str]]
    bundles: dict[str, bytes]  # of lookups; those that this process first made for it
    callers: frozenset[str] | None  # `Hosting.callers`; None if a wrapper can change more than the unit's facts


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Binders recurse deeply, and make millions of small objects that seldom form cycles."""
    thresholds = gc.get_threshold()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))  # never lowered: other threads may be deep
    gc.set_threshold(2_000_000, 20, 1_000)
    try:
        yield
    finally:
        if next(_updates) % _UPDATES_BETWEEN_COLLECTIONS == 0:
            gc.collect()  # what is aged below never prompts a full collection, so a server would keep its garbage
        elif not gc.get_freeze_count():  # age all that is young at a stroke, or it would be traversed at once
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)


def suspend_collection() -> None:
    """Until `tuned_interpreter` ends. For work that makes many objects and no cycles."""
    gc.set_threshold(0)


@contextmanager
def blame(role: str, name: str, path: str = "") -> Iterator[None]:
    """Name the plugin in whatever it raises."""
    place = f" on {path}" if path else ""
    try:
        yield
    except (RecursionError, CacheDamagedError, sqlite3.Error, MemoryError):
        raise
    except FrameworkError as error:
        with blame("framework", str(error), path):
            raise error.__cause__ or error from None
    except Exception as error:
        cause = str(error) if isinstance(error, BadRowError) else describe(error)
        raise PluginError(f"{role} '{name}' failed{place}: {cause}; the stored graph is unchanged") from error


def _callers_of(callees: Container[str], contributions: Contributions) -> set[str]:
    return {key for key, said in contributions.items() for row in said.edges if EdgeRow._make(row).target in callees}


class Steps:
    """Holds the indexes while a process binds."""

    def __init__(
        self, extractors: Mapping[str, Extractor], frameworks: Mapping[str, Sequence[Offered]], cache_path: Path
    ) -> None:
        self._extractors, self._frameworks, self._cache_path = extractors, frameworks, cache_path
        self._round = 0
        self._has_run = False
        self._cache: Cache | None = None
        self._indexes: dict[str, Index] = {}
        self._restored = RestoredLedger(RestoredDisk(), {})
        self._edge_types = {
            name: declared(chain(extractor.edge_types, *(each.edge_types for each in frameworks[name])))
            for name, extractor in extractors.items()
        }

    def run(self, step: str, task: Task) -> Any:
        if self._has_run:
            gc.collect(0)  # the last unit's garbage is still in the processor's cache, which halves the cost
        self._has_run = True
        return getattr(self, step)(task)

    def summarize(self, task: Task) -> Summarized:
        extractor, text = self._extractors[task.extractor], decode(task.data)
        settled = without_conflicts(text)
        try:
            with blame("extractor", task.extractor, task.unit.path):
                summary = extractor.summarize(task.unit, settled)
                entries = encode_entries(extractor, summary.entries)
                body = encode_record(summary.body, extractor.body_type())
        except RecursionError:
            return Summarized(task.owner, {}, None, TOO_DEEP, unit_text(task.unit.path, text, None))
        entries |= signs_in(self._frameworks[task.extractor], task.unit.path, settled)
        conflict = "it has merge conflicts; our side of each was indexed" if settled != text else None
        with blame("extractor", task.extractor, task.unit.path):
            searchable = unit_text(task.unit.path, text, None if conflict else summary)
        return Summarized(task.owner, entries, body, conflict or summary.problem, searchable)

    def bind(self, task: Task) -> Bound:
        extractor, index = self._extractors[task.extractor], self.index(task.extractor)
        if task.round != self._round:
            self._begin_round(task.round)
        self._host_frameworks(task.extractor, index)
        cache = self._open()
        body = from_blob(cache.blob("bodies", task.owner))
        out, known = Fragment(task.unit.path), len(self._restored.seen)
        hosting = out._hosting
        if task.callers is not None:
            hosting.only = task.callers | _callers_of(index._wrappers, cache.contributions(task.owner))
        with blame("extractor", task.extractor, task.unit.path):
            try:
                extractor.bind(task.unit, restore(body, extractor.body_type()), index, out)
            except RecursionError:
                out.problem(TOO_DEEP)
                del self._indexes[task.extractor]  # what the binder shares may be half made
            packed = pack(out, self._edge_types[task.extractor])
        problem = "; ".join(dict.fromkeys(out._problems)) or None
        lookups = pack_keys(index._take_lookups())
        probes = self._restored.seen.items()
        restored = dict(islice(reversed(probes), len(probes) - known))
        bundles = {name: pack_keys(keys) for name, keys in index._take_bundles().items()}
        if hosting.is_partial:
            if problem or hosting.has_wrapped_rows:
                whole = self.bind(task._replace(callers=None))
                return whole._replace(restored=restored | whole.restored, bundles=bundles | whole.bundles)
            packed = cache.packed(task.owner)._replace(facts=packed.facts)
            lookups += cache.blob("lookups", task.owner) or b""
        callers = None if problem or hosting.has_wrapped_rows else frozenset(hosting.callers)
        return Bound(task.owner, packed, lookups, problem, restored, out._wrappers, bundles, callers)

    def index(self, extractor: str) -> Index:
        if extractor not in self._indexes:
            plugin = self._extractors[extractor]
            index = self._indexes[extractor] = Index(partial(load_entries, self._open(), plugin))
            index.restored = RecordingFiles(self._restored, partial(self._record, extractor), version_of(plugin))
            index._load_body = lru_cache(_MOST_BODIES)(partial(self._body, plugin))
            index._wrappers = load_wrappers(self._open(), extractor)
        return self._indexes[extractor]

    def _record(self, extractor: str, probe: str) -> None:
        """Not the index's own method, as a binder may keep the restored files for longer than the index should live."""
        self._indexes[extractor]._record(probe)

    def _body(self, extractor: Extractor, path: str, context: str) -> Any:
        blob = self._open().body(extractor.name, path, context)
        return restore(from_blob(blob), extractor.body_type()) if blob else None

    def _begin_round(self, number: int) -> None:
        """Entries stand from round to round, and so does all that was derived from them."""
        self._round, cache = number, self._open()
        cache.db.commit()
        cache.db.execute("BEGIN")
        for extractor, index in self._indexes.items():
            index._wrappers = load_wrappers(cache, extractor)

    def _host_frameworks(self, extractor: str, index: Index) -> None:
        if not self._frameworks[extractor]:
            return
        in_use = index.get(IN_USE)  # for each unit, so that it is recorded
        if index._roster is None:
            from edgehop.frameworks.matching import Roster

            names, loaded = {entry.value for entry in in_use}, []
            for offered in self._frameworks[extractor]:
                with blame("framework", offered.name):
                    loaded += [load(offered)] if offered.name in names else []
            index._roster = Roster(loaded, self._edge_types[extractor])

    def close(self) -> None:
        self._indexes.clear()
        if self._cache:
            self._cache.db.close()
            self._cache = None

    def _open(self) -> Cache:
        if self._cache is None:
            self._cache = Cache(self._cache_path)
            self._cache.db.execute("BEGIN")  # one snapshot spares a lock for every lookup
            self._restored = RestoredLedger(RestoredDisk(*self._cache.note("restored disk")), {})
        return self._cache
