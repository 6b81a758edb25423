"""Reads restored files, and records what was seen of them.

A question to the disk is a *probe*: a letter for its kind, then a path. Its answer is kept as a digest with the path's
stamp, so that asking again costs one `stat`.
"""

import os
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha1
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from edgehop.errors import EdgeHopError
from edgehop.files import long_path, real_path, write_atomically
from edgehop.restored import MAX_RESTORED_BYTES, RestoredFiles
from edgehop.sources.stamps import stamp_of

SETTING = "EDGEHOP_PACKAGES"
_CONTENT, _NAMES, _REAL_PATH, _SWITCH = "c", "n", "r", "s"
_ABSENT = "absent"
_TORN = "changed while it was being read"


def is_turned_off() -> bool:
    value = os.environ.get(SETTING, "").strip().lower()
    if value not in ("", "on", "off"):
        raise EdgeHopError(f"{SETTING} is '{value}'; use one of: on, off")
    return value == "off"


class RestoredDisk(NamedTuple):
    """Where restored files are. It is plain data, since workers read them too."""

    root: str = ""  # empty: they are ignored
    derived_folder: str = ""  # empty: nothing is cached

    def read(self, path: str) -> bytes | None:
        with suppress(OSError, ValueError):
            status = os.stat(self.full(path))
            if stat.S_ISREG(status.st_mode) and status.st_size <= MAX_RESTORED_BYTES:
                return Path(self.full(path)).read_bytes()
        return None

    def names(self, folder: str) -> list[str]:
        with suppress(OSError, ValueError), os.scandir(self.full(folder)) as entries:
            return sorted(entry.name + "/" * entry.is_dir() for entry in entries if entry.name.isprintable())
        return []

    def real_path(self, path: str) -> str | None:
        if not os.path.exists(self.full(path)):
            return None
        real, root = real_path(self.full(path)), real_path(self.root)
        return (real.relative_to(root) if real.is_relative_to(root) else real).as_posix()

    def full(self, path: str) -> str:
        """Empty, which names no file, for a network share: indexing uses no network."""
        if not self.root or path.replace("\\", "/").startswith("//"):
            return ""
        return long_path(os.path.join(self.root, path))


class Answer(Struct, frozen=True, gc=False, array_like=True):
    digest: str
    stamp: int | None


class RestoredLedger:
    """Answers each probe once, and from `earlier` if its stamp is the same."""

    def __init__(
        self, disk: RestoredDisk, earlier: Mapping[str, Answer], stamp_of: Callable[[str], int | None] = stamp_of
    ) -> None:
        self.disk, self._earlier, self._stamp_of = disk, earlier, stamp_of
        self.seen: dict[str, Answer] = {}

    def digest(self, probe: str) -> str:
        if probe not in self.seen:
            kind, path = probe[0], probe[1:]
            # First, so that a later write shows next time.
            stamp = None if kind == _SWITCH else self._stamp_of(self.disk.full(path))
            earlier = self._earlier.get(probe)
            if earlier and stamp is not None and stamp == earlier.stamp:
                self.seen[probe] = earlier
            elif kind == _CONTENT and stamp and os.path.isabs(path) and self.disk.derived_folder:
                self.seen[probe] = Answer(self._shared_digest(path, stamp), stamp)
            else:
                self.seen[probe] = Answer(_digest(self._ask(kind, path)), stamp)
        return self.seen[probe].digest

    def read(self, path: str) -> bytes | None:
        stamp, data = self._stamp_of(self.disk.full(path)), self.disk.read(path)
        self.note(_CONTENT + path, Answer(_digest(data), stamp))
        return data

    def note(self, probe: str, answer: Answer) -> None:
        """Take in an answer. If it is not the one given before, the next update is to look again."""
        if self.seen.setdefault(probe, answer).digest != answer.digest:
            self.seen[probe] = Answer(_TORN, None)

    def changed(self, past: Mapping[str, Answer]) -> list[str]:
        """The probes whose answers are no longer these."""
        return [
            probe for probe, answer in past.items() if self.digest(probe) != answer.digest or answer.digest == _TORN
        ]

    def changed_files(self, past: Mapping[str, Answer]) -> list[str]:
        return [probe[1:] for probe in self.changed(past) if probe[0] == _CONTENT]

    def _shared_digest(self, path: str, stamp: int) -> str:
        """Repositories share a package folder, so its files are hashed once for all."""
        kept = Path(self.disk.derived_folder, f"{_digest(ascii((path, stamp)).encode())}.digest")
        if known := _load(kept, ""):
            return known.decode()
        digest = _digest(self.disk.read(path))
        if digest != _ABSENT:
            _save(kept, "", digest.encode())
        return digest

    def _ask(self, kind: str, path: str) -> bytes | None:
        if kind == _CONTENT:
            return self.disk.read(path)
        if kind == _NAMES:
            return ascii(self.disk.names(path)).encode()
        if kind == _REAL_PATH:
            return ascii(self.disk.real_path(path)).encode()
        return b"on" if self.disk.root else None


class RecordingFiles(RestoredFiles):
    """Tells `record` of each probe. `version` is that of the extractor's code, which derived data depends on."""

    def __init__(self, ledger: RestoredLedger, record: Callable[[str], object], version: str) -> None:
        self._ledger, self._record, self._version = ledger, record, version

    def is_enabled(self) -> bool:
        return self._probe(_SWITCH) != _ABSENT

    def read(self, path: str) -> bytes | None:
        data = self._ledger.read(path)
        self._probe(_CONTENT + path)
        return data

    def digest(self, path: str) -> str | None:
        digest = self._probe(_CONTENT + path)
        return None if digest == _ABSENT else digest

    def names(self, folder: str) -> Sequence[str]:
        self._probe(_NAMES + folder)
        return self._ledger.disk.names(folder)

    def real_path(self, path: str) -> str | None:
        self._probe(_REAL_PATH + path)
        return self._ledger.disk.real_path(path)

    def derived(self, path: str, kind: str, compute: Callable[[bytes], bytes]) -> bytes | None:
        digest, folder = self.digest(path), self._ledger.disk.derived_folder
        if digest is None or not folder:
            return super().derived(path, kind, compute)
        kept = Path(folder, f"{digest}.{kind}")
        if (known := _load(kept, self._version)) is not None:
            return known
        computed = super().derived(path, kind, compute)
        if computed is not None and self.digest(path) != _TORN:
            _save(kept, self._version, computed)
        return computed

    def _probe(self, probe: str) -> str:
        digest = self._ledger.digest(probe)
        self._record(probe)
        return digest


def _save(path: Path, version: str, value: bytes) -> None:
    with suppress(OSError):  # without it the next index only takes longer
        write_atomically(path, _digest(version.encode() + value).encode() + b"\n" + value)


def _load(path: Path, version: str) -> bytes | None:
    """None unless it was saved whole, and by this version."""
    with suppress(OSError):
        checksum, _, value = path.read_bytes().partition(b"\n")
        if checksum == _digest(version.encode() + value).encode():
            return value
    return None


def _digest(data: bytes | None) -> str:
    return _ABSENT if data is None else sha1(data, usedforsecurity=False).hexdigest()
