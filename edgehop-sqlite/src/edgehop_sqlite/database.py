"""The file: opening it safely, and saying what is wrong with it.

Every use has a connection of its own. That costs a fraction of a millisecond, and in return threads share nothing
and a long-lived server follows a file that was deleted or rebuilt under it.
"""

import itertools
import os
import sqlite3
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec

from edgehop import StoreError
from edgehop_sqlite.layout import APPLICATION_ID, FORMAT_VERSION, INDEXES, TABLES

BUSY_SECONDS = 30.0
_WRITE_CACHE_KIB = 32_000
_SETTLING_NS = 2_000_000_000  # a file can change twice within one tick of its clock, and FAT's ticks are this long
_FROZEN = "mode=ro&immutable=1"
_LOG_SUFFIXES = ("-wal", "-shm")
_MAKE_WRITABLE = "Make it and its folder writable, or set EDGEHOP_HOME"


class DamagedError(StoreError):
    """The file is ours, and cannot be read."""


class Database:
    def __init__(self, path: Path, *, chosen_by_user: bool) -> None:
        self.path = path.absolute()
        self._chosen_by_user = chosen_by_user

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection | None]:
        """A snapshot of the store, or None if nothing was ever written."""
        with self.explaining_errors():
            if not self.path.exists():
                yield None
                return
            with closing(self._begin_reading()) as connection:
                yield connection if self._has_layout(connection) else None

    def stamp(self) -> tuple[int, ...] | None:
        """A value that changes with every commit; None while that cannot be promised."""
        try:
            # A commit leaves the log only by way of the file, so the log is looked at first.
            with suppress(FileNotFoundError):
                if os.stat(f"{self.path}-wal").st_size:
                    return None
            status = os.lstat(self.path)
        except OSError:
            return None
        if stat.S_ISLNK(status.st_mode):  # its log lies elsewhere
            return None
        if max(status.st_mtime_ns, status.st_ctime_ns) > time.time_ns() - _SETTLING_NS:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def _begin_reading(self) -> sqlite3.Connection:
        """Reading makes log files, for which a read-only folder or a full disk has no room."""
        if self._is_read_only() and not self._beside("-wal").exists():  # so nobody is writing
            return self._begin(_FROZEN)
        try:
            return self._begin("mode=rw")
        except sqlite3.OperationalError as error:
            if primary_code(error) not in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN):
                raise
        log = self._beside("-wal")
        has_commits = log.exists() and log.stat().st_size > 0
        return self._begin("mode=ro&readonly_shm=1" if has_commits else _FROZEN)  # the log's index is then in memory

    def _begin(self, options: str) -> sqlite3.Connection:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(closing(self._connect(options)))
            connection.execute("BEGIN")
            connection.execute("PRAGMA user_version")  # the first read opens the log
            on_failure.pop_all()
        return connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, committed unless the block raises. Indexes may be missing while the tables start empty."""
        with self.explaining_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._is_read_only():
                raise StoreError(f"The store {self.path} is read-only. {_MAKE_WRITABLE}.")
            with closing(self._connect("mode=rwc")) as connection:
                connection.execute("BEGIN")
                self._has_layout(connection)  # refuses another's file before its journal mode is touched
                connection.execute("COMMIT")
                _use_write_ahead_log(connection)
                connection.execute("PRAGMA synchronous = NORMAL")
                connection.execute(f"PRAGMA cache_size = -{_WRITE_CACHE_KIB}")
                connection.execute("PRAGMA temp_store = MEMORY")
                connection.execute("BEGIN IMMEDIATE")
                is_new = not self._has_layout(connection)
                if is_new:
                    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                    for table in TABLES:
                        connection.execute(table)
                yield connection
                if is_new:  # sorting once is faster than keeping an index in order
                    for index in INDEXES:
                        connection.execute(index)
                connection.execute("COMMIT")

    def vacuum(self) -> None:
        """It needs room for a copy of what remains. Without that, later writes use the free pages."""
        with self.reading() as connection:  # refuses another's file
            if connection is None or not connection.execute("PRAGMA freelist_count").fetchone()[0]:
                return
        with suppress(sqlite3.OperationalError), closing(self._connect("mode=rw")) as connection:
            connection.execute("VACUUM")

    def set_aside_if_damaged(self) -> bool:
        try:
            with self.reading() as connection:
                if connection is None or connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",):
                    return False
        except DamagedError:
            pass
        names = (f".damaged-{number}" for number in itertools.count(1))
        aside = next(name for name in names if not self._beside(name).exists())
        with self.explaining_errors():
            for suffix in (*_LOG_SUFFIXES, ""):
                if self._beside(suffix).exists():
                    self._beside(suffix).rename(self._beside(aside + suffix))
        return True

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from error
        except UnicodeEncodeError as error:
            raise StoreError(f"The store cannot take {error.object[:200]!a}: it is not valid Unicode.") from error
        except msgspec.DecodeError as error:
            raise self._damaged(error) from error
        except OSError as error:
            raise StoreError(f"Cannot use the store {self.path}: {error.strerror}. Check EDGEHOP_HOME.") from error

    def _explain(self, error: sqlite3.Error) -> StoreError:
        match primary_code(error):
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
                return StoreError(f"The store {self.path} is busy: another process is writing to it. Try again.")
            case sqlite3.SQLITE_NOTADB if self._chosen_by_user:
                return self._foreign()
            case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
                return self._damaged(error)
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                way_out = "Check that its disk has free space"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                way_out = _MAKE_WRITABLE
            case _:
                way_out = "If it happens again, run `edgehop index --full`"
        return StoreError(f"Cannot use the store {self.path}: {error}. {way_out}.")

    def _damaged(self, cause: Exception) -> StoreError:
        return DamagedError(f"The store {self.path} is damaged ({cause}). Rebuild it with `edgehop index --full`.")

    def _foreign(self) -> StoreError:
        return StoreError(
            f"{self.path} is not a store of this EdgeHop, and was left alone. "
            "Move it, or set EDGEHOP_SQLITE_PATH to another file."
        )

    def _has_layout(self, connection: sqlite3.Connection) -> bool:
        """Whether the tables exist yet. Raises if the file is not ours to use."""
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            if application or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise self._foreign()
            return False
        if version != FORMAT_VERSION:
            raise StoreError(
                f"The store {self.path} has format {version}, and this EdgeHop reads format {FORMAT_VERSION}. "
                "Upgrade EdgeHop, or set EDGEHOP_SQLITE_PATH to another file."
            )
        return True

    def _connect(self, options: str) -> sqlite3.Connection:
        uri = self.path.as_uri()
        if not uri.startswith("file:///"):  # SQLite takes a Windows share's host only as part of the path
            uri = uri.replace("file://", "file:////", 1)
        return sqlite3.connect(
            f"{uri}?{options}", uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )

    def _is_read_only(self) -> bool:
        return any(path.exists() and not os.access(path, os.W_OK) for path in (self.path, self.path.parent))

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)


def primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # When two processes create the file at once, this is refused at once, whatever the busy timeout.
    deadline = time.monotonic() + BUSY_SECONDS
    connection.execute("PRAGMA page_size = 8192")
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
