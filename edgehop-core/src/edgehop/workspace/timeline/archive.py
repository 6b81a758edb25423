"""The graphs of many commits in one bounded file.

As git keeps a tree, a commit's graph is a list of pieces, one a source file, each named by its content. So a commit
costs only the pieces that it changed, and any commit can be read or dropped without the others. It is derived data:
whatever is wrong with it, it can be deleted.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from hashlib import sha1
from pathlib import Path
from typing import Final

from msgspec import DecodeError, Struct, msgpack

from edgehop.errors import EdgeHopError
from edgehop.indexing import cache as caches
from edgehop.model import Branch
from edgehop.workspace.timeline.memory import MemoryGraph, Piece

LIMIT_SETTING: Final = "EDGEHOP_HISTORY_MB"
_DEFAULT_MEGABYTES: Final = 100
_GRAPHS_IN_MEMORY: Final = 3
_SCHEMA: Final = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS pieces (digest INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS graphs (key TEXT PRIMARY KEY, wanted_at REAL, manifest BLOB);
"""
_DAMAGE: Final = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

_last_read: dict[int, Piece] = {}  # by digest; the next commit shares nearly all of them


class _Manifest(Struct, array_like=True):
    branch: Branch
    digests: list[int]


class ArchiveFullError(EdgeHopError):
    """The graphs that are wanted do not all fit."""


class Archive:
    """Any number of processes read it; only the holder of the timeline's lock writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._digests: dict[str, tuple[Piece, int]] = {}  # of the graph last added, by file

    def keys(self) -> set[str]:
        """Of the graphs that it holds."""
        with suppress(sqlite3.DatabaseError), _reading(self.path) as db:
            return {key for (key,) in db.execute("SELECT key FROM graphs")}
        return set()

    def graph(self, key: str) -> MemoryGraph | None:
        with suppress(sqlite3.DatabaseError, LookupError, zlib.error, DecodeError):
            return _graph(self.path, key)
        return None

    def begin(self, wanted: Collection[str]) -> None:
        """Make the file if need be, and put these graphs last in line to be dropped."""
        try:
            with closing(sqlite3.connect(self.path)) as db:
                is_whole = db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith(_DAMAGE):
                raise
            is_whole = False
        if not is_whole:
            caches.remove(self.path)
        with self._writing() as db:
            db.executemany("UPDATE graphs SET wanted_at = ? WHERE key = ?", [(time.time(), key) for key in wanted])
            _make_room(db, ())  # the limit may have been lowered

    def add(self, key: str, graph: MemoryGraph, kept: Collection[str]) -> None:
        """Any other graph than those to be `kept` may have to make room for it."""
        digests = {}
        with self._writing() as db:
            for path, piece in graph.pieces.items():
                known, digest = self._digests.get(path, (None, 0))
                if known is not piece:
                    data = msgpack.encode(piece)
                    digest = int.from_bytes(sha1(data, usedforsecurity=False).digest()[:8], signed=True)
                    db.execute("INSERT OR IGNORE INTO pieces VALUES (?, ?)", (digest, zlib.compress(data)))
                digests[path] = piece, digest
            manifest = _Manifest(graph.branch, [digest for _, (_, digest) in sorted(digests.items())])
            db.execute("REPLACE INTO graphs VALUES (?, ?, ?)", (key, time.time(), msgpack.encode(manifest)))
            if not _make_room(db, {key, *kept}):
                raise ArchiveFullError(
                    f"older commits do not fit in the {_limit() / 2**20:g} MB kept for history; raise {LIMIT_SETTING}"
                )
        self._digests = digests

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=30)) as db:
            db.executescript(_SCHEMA)
            with db:
                yield db


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.exists():
        raise sqlite3.OperationalError("there is no archive")  # connecting would make one
    with closing(sqlite3.connect(path, timeout=30)) as db:
        db.execute("BEGIN")
        yield db


@lru_cache(_GRAPHS_IN_MEMORY)
def _graph(path: Path, key: str) -> MemoryGraph:
    """Raises where there is none, which is then not remembered."""
    shared, pieces = dict(_last_read), {}
    with _reading(path) as db:
        rows = db.execute("SELECT manifest FROM graphs WHERE key = ?", (key,)).fetchall()
        manifest = msgpack.decode(rows[0][0], type=_Manifest)
        for digest in manifest.digests:
            if digest in shared:
                pieces[digest] = shared[digest]
            else:
                rows = db.execute("SELECT data FROM pieces WHERE digest = ?", (digest,)).fetchall()
                pieces[digest] = msgpack.decode(zlib.decompress(rows[0][0]), type=Piece)
    _last_read.clear()
    _last_read.update(pieces)
    return MemoryGraph(manifest.branch, {piece.path: piece for piece in pieces.values()})


def _make_room(db: sqlite3.Connection, kept: Collection[str]) -> bool:
    """Drop graphs, those longest unwanted first, until the file is within its limit. False if that is not enough."""
    spare = [key for (key,) in db.execute("SELECT key FROM graphs ORDER BY wanted_at") if key not in kept]
    while _size(db) > _limit():
        if not spare:
            return False
        count = len(spare) // 4 + 1  # finding the pieces that are still used reads every manifest
        db.executemany("DELETE FROM graphs WHERE key = ?", [(key,) for key in spare[:count]])
        del spare[:count]
        unused = {digest for (digest,) in db.execute("SELECT digest FROM pieces")}
        for (manifest,) in db.execute("SELECT manifest FROM graphs"):
            unused.difference_update(msgpack.decode(manifest, type=_Manifest).digests)
        db.executemany("DELETE FROM pieces WHERE digest = ?", [(digest,) for digest in unused])
    return True


def _size(db: sqlite3.Connection) -> int:
    pragmas = ("page_count", "freelist_count", "page_size")
    pages, free, page_size = (int(db.execute(f"PRAGMA {name}").fetchone()[0]) for name in pragmas)
    return (pages - free) * page_size


def _limit() -> float:
    """In bytes."""
    written = os.environ.get(LIMIT_SETTING, "").strip() or str(_DEFAULT_MEGABYTES)
    with suppress(ValueError):
        if float(written) > 0:
            return float(written) * 2**20
    raise EdgeHopError(f"{LIMIT_SETTING} must be a number of megabytes above 0, not '{written}'")
