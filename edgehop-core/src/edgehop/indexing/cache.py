"""A branch's cached work. It is derived data: whatever is wrong with it, it can be deleted."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from msgspec import DecodeError, Raw, msgpack

from edgehop.fragment import Fact
from edgehop.index import Entry, distinct_key, item_key
from edgehop.indexing.blobs import from_blob, holders, key_hash, to_blob
from edgehop.indexing.packing import Contribution, Contributions, Packed, ReferenceRow
from edgehop.model import Node

_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA wal_autocheckpoint = 0;
BEGIN;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value BLOB);
-- An owner is a unit, an extractor's plan or a framework (no path), or a surface (no path, and the context "surface").
CREATE TABLE IF NOT EXISTS owners (
    id INTEGER PRIMARY KEY AUTOINCREMENT, plugin TEXT, path TEXT, context TEXT, options BLOB,
    digest TEXT, unbound INTEGER DEFAULT 0, skipped INTEGER DEFAULT 0, parse_problem TEXT, bind_problem TEXT);
CREATE INDEX IF NOT EXISTS owners_by_path ON owners (path);
CREATE TABLE IF NOT EXISTS bodies (owner INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE IF NOT EXISTS entries (owner INTEGER, hash INTEGER, key TEXT, value BLOB);
CREATE INDEX IF NOT EXISTS entries_by_hash ON entries (hash);
CREATE INDEX IF NOT EXISTS entries_by_owner ON entries (owner);
CREATE TABLE IF NOT EXISTS lookups (owner INTEGER PRIMARY KEY, keys BLOB);
CREATE TABLE IF NOT EXISTS bundles (plugin TEXT, name BLOB, keys BLOB, UNIQUE (plugin, name));
CREATE TABLE IF NOT EXISTS contributions (owner INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS targets (owner INTEGER PRIMARY KEY, keys BLOB);
CREATE TABLE IF NOT EXISTS facts (owner INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS declared (owner INTEGER PRIMARY KEY, keys BLOB);
CREATE TABLE IF NOT EXISTS referring (owner INTEGER PRIMARY KEY, data BLOB);
-- The text index: a unit's words and where they stand, and the words of each file that is no unit's.
CREATE TABLE IF NOT EXISTS words (owner INTEGER PRIMARY KEY, keys BLOB);
CREATE TABLE IF NOT EXISTS passages (owner INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS unread (path TEXT PRIMARY KEY, digest TEXT, is_planned_from INTEGER, keys BLOB);
-- Which owners have a contribution for a key.
CREATE TABLE IF NOT EXISTS contributors (hash INTEGER, owner INTEGER, PRIMARY KEY (hash, owner)) WITHOUT ROWID;
-- Thousands of owners may declare one namespace. A copy of just that contribution spares loading their fragments.
CREATE TABLE IF NOT EXISTS shares (key BLOB, owner INTEGER, data BLOB, PRIMARY KEY (key, owner)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS names (
    hash INTEGER, base_hash INTEGER, key TEXT, base TEXT, assembly TEXT, path TEXT, line INTEGER, suffix TEXT);
CREATE INDEX IF NOT EXISTS names_by_hash ON names (hash);
CREATE INDEX IF NOT EXISTS names_by_base ON names (base_hash);
COMMIT;
"""
SURFACE = "surface"
_PAGES_KIB = 6_000  # enough for the indexes by hash, which are written all over


class Owner(NamedTuple):
    id: int
    plugin: str
    path: str
    context: str
    options: bytes | None
    digest: str | None
    unbound: bool  # waits to be bound, which outlives a crash
    skipped: bool
    parse_problem: str | None
    bind_problem: str | None


def remove(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


class Cache:
    """One connection. Only the holder of the repository's lock writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.db = sqlite3.connect(path, timeout=30)

    def prepare(self, *, durable: bool = True) -> None:
        self.db.execute(f"PRAGMA synchronous = {'NORMAL' if durable else 'OFF'}")
        self.db.executescript(_SCHEMA)
        self.db.execute(f"PRAGMA cache_size = -{_PAGES_KIB}")  # any sooner, it would count pages of the default size

    @contextmanager
    def settling(self) -> Iterator[None]:
        """Meanwhile, another thread moves what is committed out of the log, which is mostly waiting for the disk."""

        def checkpoint() -> None:
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.path)) as db:
                db.execute("PRAGMA wal_checkpoint(PASSIVE)")

        thread = Thread(target=checkpoint)
        thread.start()
        try:
            yield
        finally:
            thread.join()

    def note(self, name: str) -> Any:
        row = self.db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return from_blob(row[0]) if row else None

    def set_note(self, name: str, value: Any) -> None:
        self.db.execute("REPLACE INTO notes VALUES (?, ?)", (name, to_blob(value)))

    def owners(self, condition: str = "1") -> list[Owner]:
        return list(map(Owner._make, self.db.execute(f"SELECT * FROM owners WHERE {condition} ORDER BY id")))

    def unbound_within(self, size: int) -> set[int]:
        """The ids of the units that wait to be bound, and whose bodies are no larger."""
        rows = "SELECT id FROM owners CROSS JOIN bodies ON id = owner WHERE unbound AND length(body) <= ?"
        return {owner for (owner,) in self.db.execute(rows, (size,))}

    def add_owner(self, plugin: str, path: str, context: str) -> int:
        insert = "INSERT INTO owners (plugin, path, context) VALUES (?, ?, ?)"
        return self.db.execute(insert, (plugin, path, context)).lastrowid or 0

    def update_owner(self, owner: int, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.db.execute(f"UPDATE owners SET {assignments} WHERE id = ?", (*columns.values(), owner))

    def remove_owner(self, owner: int) -> None:
        self.db.execute("DELETE FROM owners WHERE id = ?", (owner,))
        for table in ("bodies", "entries", "lookups", "words", "passages", *Packed._fields):
            self.db.execute(f"DELETE FROM {table} WHERE owner = ?", (owner,))

    def blob(self, table: str, owner: int) -> bytes | None:
        row = self.db.execute(f"SELECT * FROM {table} WHERE owner = ?", (owner,)).fetchone()
        return row[1] if row else None

    def set_blob(self, table: str, owner: int, blob: bytes | None) -> None:
        if blob is None:
            self.db.execute(f"DELETE FROM {table} WHERE owner = ?", (owner,))
        else:
            self.db.execute(f"REPLACE INTO {table} VALUES (?, ?)", (owner, blob))

    def packed(self, owner: int) -> Packed:
        return Packed._make(self.blob(table, owner) for table in Packed._fields)

    def set_packed(self, owner: int, packed: Packed) -> None:
        for table, blob in zip(packed._fields, packed, strict=True):
            self.set_blob(table, owner, blob)

    def entries(self, plugin: str, key: str) -> tuple[Entry, ...]:
        rows = self.db.execute(
            "SELECT path, context, value FROM entries CROSS JOIN owners ON id = owner"
            " WHERE hash = ? AND key = ? AND plugin = ?",
            (key_hash(key), _storable(key), plugin),
        ).fetchall()
        if not rows:
            return ()
        rows.sort()
        return tuple([Entry(path, context, from_blob(value)) for path, context, value in rows])

    def has_entry(self, plugin: str, key: str) -> bool:
        rows = "SELECT 1 FROM entries CROSS JOIN owners ON id = owner WHERE hash = ? AND key = ? AND plugin = ?"
        return self.db.execute(rows, (key_hash(key), _storable(key), plugin)).fetchone() is not None

    def body(self, plugin: str, path: str, context: str) -> bytes | None:
        rows = "SELECT body FROM owners CROSS JOIN bodies ON id = owner WHERE path = ? AND context = ? AND plugin = ?"
        row = self.db.execute(rows, (path, context, plugin)).fetchone()
        return row[0] if row else None

    def set_entries(self, owner: int, entries: dict[str, bytes]) -> None:
        self.db.execute("DELETE FROM entries WHERE owner = ?", (owner,))
        rows = [(owner, key_hash(key), _storable(key), value) for key, value in entries.items()]
        self.db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)

    def replace_entries(self, owner: int, entries: dict[str, bytes]) -> set[str]:
        """Returns the keys whose values changed, with the `item_key`s and `distinct_key`s that did."""
        old = {_restored(key): value for key, value in self.db.execute(_ENTRIES_OF, (owner,))}
        changed = old.keys() ^ entries.keys()
        # Equal values need not marshal alike.
        changed.update(key for key in old.keys() & entries.keys() if not _same(old[key], entries[key]))
        if changed:
            self.set_entries(owner, entries)
        for key in list(changed):
            changed.update(item_key(key, name) for name, _ in _items(old.get(key)) ^ _items(entries.get(key)))
            if not all(self._is_said_by_another(owner, key, each[key]) for each in (old, entries) if key in each):
                changed.add(distinct_key(key))
        return changed

    def _is_said_by_another(self, owner: int, key: str, value: bytes) -> bool:
        """In the owner's context."""
        rows = (
            "SELECT 1 FROM owners AS own CROSS JOIN entries CROSS JOIN owners AS other ON other.id = owner"
            " WHERE own.id = ? AND hash = ? AND key = ? AND value = ?"
            " AND other.id != own.id AND other.plugin = own.plugin AND other.context = own.context"
        )
        return self.db.execute(rows, (owner, key_hash(key), _storable(key), value)).fetchone() is not None

    def plugins_with_lookups(self) -> set[str]:
        rows = "SELECT DISTINCT plugin FROM owners WHERE id IN (SELECT owner FROM lookups)"
        return {plugin for (plugin,) in self.db.execute(rows)}

    def remove_bundles(self, plugin: str) -> None:
        self.db.execute("DELETE FROM bundles WHERE plugin = ?", (plugin,))

    def add_bundles(self, plugin: str, bundles: Mapping[str, bytes]) -> None:
        rows = [(plugin, _storable(name), keys) for name, keys in bundles.items()]
        self.db.executemany("INSERT OR IGNORE INTO bundles VALUES (?, ?, ?)", rows)

    def mark_dependants(self, plugin: str, keys: Collection[str], *, while_binding: bool = False) -> None:
        """Have every unit that looked up one of the keys bound again, be it in a bundle."""
        reached = self._bundles_with(plugin, keys)
        if not while_binding:  # those still wanted will be made anew, but not by a binder that has made them already
            self.db.executemany("DELETE FROM bundles WHERE rowid = ?", [(row,) for row in reached])
        keys = {*keys, *reached.values()}
        bound = "SELECT id, keys FROM owners CROSS JOIN lookups ON id = owner WHERE plugin = ? AND NOT unbound"
        stale = holders(self.db.execute(bound, (plugin,)), keys)
        self.db.executemany("UPDATE owners SET unbound = 1 WHERE id = ?", [(owner,) for owner in stale])

    def _bundles_with(self, plugin: str, keys: Collection[str]) -> dict[int, str]:
        """The name, by row, of each that holds one of the keys, or another such bundle."""
        rows = self.db.execute("SELECT rowid, name, keys FROM bundles WHERE plugin = ?", (plugin,)).fetchall()
        names, unreached = {row: name for row, name, _ in rows}, {row: packed for row, _, packed in rows}
        reached: dict[int, str] = {}
        while found := holders(unreached.items(), keys):
            keys = [reached.setdefault(row, _restored(names[row])) for row in found]
            unreached = {row: packed for row, packed in unreached.items() if row not in found}
        return reached

    def contributions(self, owner: int) -> Contributions:
        blob = self.blob("contributions", owner)
        return {key: Contribution._make(rows) for key, rows in from_blob(blob).items()} if blob else {}

    def pointing_at(self, keys: Collection[str]) -> set[int]:
        """The owners that may have an edge to one of the keys."""
        return holders(self.db.execute("SELECT owner, keys FROM targets"), keys)

    def declaring(self, simple_names: Collection[str]) -> set[int]:
        """The owners that may declare a node of one of the names, which are in lower case."""
        return holders(self.db.execute("SELECT owner, keys FROM declared"), simple_names)

    def facts(self, kinds: Collection[str]) -> list[Fact]:
        """Those of these kinds, by path and line."""
        # A kind stands in a blob as it is spelt, so most blobs need not be unpacked.
        test = " OR ".join(["instr(data, ?)"] * len(kinds)) or "0"
        found = (Fact(*row) for row in self._rows_of("facts", test, list(map(_storable, kinds))))
        return sorted((fact for fact in found if fact.kind in kinds), key=lambda fact: (fact.path, fact.line))

    def references(self) -> list[ReferenceRow]:
        return list(map(ReferenceRow._make, self._rows_of("referring")))

    def _rows_of(self, table: str, test: str = "1", values: Sequence[bytes] = ()) -> Iterator[tuple[Any, ...]]:
        rows = f"SELECT data FROM {table} CROSS JOIN owners ON id = owner WHERE {test} ORDER BY path, plugin, context"
        for (blob,) in self.db.execute(rows, values).fetchall():
            yield from from_blob(blob)

    def contributors(self, key: str) -> list[int]:
        return [
            owner for (owner,) in self.db.execute("SELECT owner FROM contributors WHERE hash = ?", (key_hash(key),))
        ]

    def forget_contributors(self, rows: Iterable[tuple[int, int]]) -> None:
        self.db.executemany("DELETE FROM contributors WHERE hash = ? AND owner = ?", rows)

    def add_contributors(self, rows: Iterable[tuple[int, int]]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO contributors VALUES (?, ?)", sorted(rows))

    def shares(self, key: str) -> dict[Owner, Contribution]:
        """What the owners that declare a namespace say of it. Linking keeps this up to date."""
        rows = self.db.execute(
            "SELECT data, owners.* FROM shares CROSS JOIN owners ON id = owner WHERE key = ?", (_storable(key),)
        )
        return {Owner._make(owner): Contribution._make(from_blob(data)) for data, *owner in rows}

    def sharers(self, key: str) -> set[int]:
        return {owner for (owner,) in self.db.execute("SELECT owner FROM shares WHERE key = ?", (_storable(key),))}

    def replace_shares(self, owner: int, old: Contributions, new: Contributions) -> None:
        gone = [(_storable(key), owner) for key in _shared(old)]
        self.db.executemany("DELETE FROM shares WHERE key = ? AND owner = ?", gone)
        rows = [(_storable(key), owner, to_blob(tuple(new[key]))) for key in _shared(new)]
        self.db.executemany("INSERT INTO shares VALUES (?, ?, ?)", rows)

    def copy_to(self, path: Path) -> None:
        copy = sqlite3.connect(path)
        try:
            self.db.backup(copy)
        finally:
            copy.close()


_ENTRIES_OF = "SELECT key, value FROM entries WHERE owner = ?"


def _shared(contributions: Contributions) -> list[str]:
    """The keys of the namespaces that an owner declares, and that belong to no one file."""
    namespaces = [key for key in contributions if key.startswith("Namespace:")]
    return [
        key
        for key in namespaces
        if any(Node(*fields).source_doc is None for _, fields in contributions[key].declarations)
    ]


def _same(old: bytes, new: bytes) -> bool:
    # By repr, as equality overlooks the order of a dict and tells no 1 from True.
    return old == new or repr(from_blob(old)) == repr(from_blob(new))


def _items(blob: bytes | None) -> set[tuple[str, str | bytes]]:
    """Those of an entry that is a dict, whether plain data or an encoded record, in a form that compares."""
    value = from_blob(blob) if blob else None
    if isinstance(value, dict):
        return {(name, repr(item)) for name, item in value.items()}
    if isinstance(value, bytes):
        with suppress(DecodeError, ValueError):
            return {(name, bytes(item)) for name, item in msgpack.decode(value, type=dict[str, Raw]).items()}
    return set()


def _storable(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass")


def _restored(key: bytes) -> str:
    return key.decode("utf-8", "surrogatepass")
