"""Asks the extractors where exactly a name is bound."""

import sqlite3
from contextlib import closing
from pathlib import Path

from edgehop.errors import EdgeHopError
from edgehop.extractor import Occurrence, Unit
from edgehop.indexing.blobs import CacheDamagedError, from_blob
from edgehop.indexing.cache import Cache
from edgehop.indexing.naming import Names
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.steps import Steps, blame, tuned_interpreter
from edgehop.model import Branch
from edgehop.plugins import Plugins
from edgehop.sources.ledger import Ledger
from edgehop.sources.source import Source
from edgehop.text import decode, without_conflicts


def find_occurrences(
    stem: Path, branch: Branch, source: Source, plugins: Plugins, name: str
) -> tuple[list[tuple[str, str, Occurrence]], list[str]]:
    extractors = Recipe.of(branch, None, plugins).extractors
    cache, ledger = Cache(stem.with_suffix(".db")), Ledger(source, {}, {})
    found: set[tuple[str, str, Occurrence]] = set()
    silent = set()
    try:
        with closing(cache.db), closing(Steps(extractors, cache.path)) as steps, tuned_interpreter():
            if cache.note("state") != branch.state:
                raise CacheDamagedError
            names = Names(cache.db)
            for owner in cache.owners("path != ''"):
                data, digest = ledger.read(owner.path)
                if digest != owner.digest:
                    raise EdgeHopError(f"{owner.path} has changed since it was indexed; try again")
                if data is None or name not in (text := decode(data)):
                    continue
                unit, index = Unit(owner.path, owner.context, from_blob(owner.options)), steps.index(owner.plugin)
                with blame("extractor", owner.plugin, owner.path):
                    ask = extractors[owner.plugin].occurrences
                    places = None if owner.skipped else ask(unit, without_conflicts(text), index, name)
                    found.update((owner.path, id, place) for place in places or () if (id := names[place.key]))
                if places is None:
                    silent.add(owner.path)
    except (CacheDamagedError, sqlite3.DatabaseError) as error:
        raise EdgeHopError("the cache does not match the graph; run: edgehop index") from error
    return sorted(found), sorted(silent)
