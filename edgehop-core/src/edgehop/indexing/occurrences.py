"""Asks the extractors where exactly a name is bound."""

import sqlite3
from collections.abc import Container, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from edgehop.errors import EdgeHopError
from edgehop.extractor import Occurrence, Unit
from edgehop.indexing.blobs import CacheDamagedError, from_blob
from edgehop.indexing.cache import Cache
from edgehop.indexing.naming import Names
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.steps import Steps, blame, tuned_interpreter
from edgehop.model import Branch
from edgehop.sources.ledger import Ledger
from edgehop.sources.source import Source
from edgehop.text import decode, without_conflicts

Found = tuple[str, str, Occurrence]  # the file, the node's id, and the place


@contextmanager
def matching_cache(stem: Path, branch: Branch) -> Iterator[Cache]:
    """The cache that the branch's graph was made from."""
    cache = Cache(stem.with_suffix(".db"))
    try:
        with closing(cache.db), tuned_interpreter():
            if cache.note("state") != branch.state:
                raise CacheDamagedError
            yield cache
    except (CacheDamagedError, sqlite3.DatabaseError) as error:
        raise EdgeHopError("the cache does not match the graph; run: edgehop index") from error


def occurrences_in(
    cache: Cache, recipe: Recipe, source: Source, name: str, paths: Container[str] | None = None
) -> tuple[list[Found], list[str]]:
    """Where the name is bound in these files, or in all; and the files that hold it but cannot say."""
    ledger, names = Ledger(source, {}, {}), Names(cache.db)
    found: set[Found] = set()
    silent = set()
    with closing(Steps(recipe.extractors, recipe.frameworks, cache.path)) as steps:
        for owner in cache.owners("path != ''"):
            if paths is not None and owner.path not in paths:
                continue
            data, digest = ledger.read(owner.path)
            if digest != owner.digest:
                raise EdgeHopError(f"{owner.path} has changed since it was indexed; try again")
            if data is None or name not in (text := decode(data)):
                continue
            unit, index = Unit(owner.path, owner.context, from_blob(owner.options)), steps.index(owner.plugin)
            with blame("extractor", owner.plugin, owner.path):
                ask = recipe.extractors[owner.plugin].occurrences
                places = None if owner.skipped else ask(unit, without_conflicts(text), index, name)
                found.update((owner.path, id, place) for place in places or () if (id := names[place.key]))
            if places is None:
                silent.add(owner.path)
    return sorted(found), sorted(silent)
