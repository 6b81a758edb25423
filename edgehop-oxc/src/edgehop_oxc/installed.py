"""A second checker, which also sees the typings in `node_modules`.

It is asked only about what the first one left open. So a package's types, which may be more than we can work out, never
take away an edge, and frameworks see the same calls with and without them.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar, TypeVarTuple

import msgspec

from edgehop import Index
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.memory import FileChecker
from edgehop_oxc.checker.types import Table
from edgehop_oxc.project.installed import typings_of
from edgehop_oxc.summary import typings_entries

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_LARGEST = 8 * 2**20  # bytes of one file of typings
_FILE_OF_KEY = re.compile(r"(?:^\w+:|\|)([^|#]*node_modules/[^|#]*?\.d\.[cm]?ts)(?:$|[#/])")


class PackageChecker(FileChecker):
    def once(self, key: Hashable, circular: T, compute: Callable[[Checker, *Arguments], T], *args: *Arguments) -> T:
        is_marked = isinstance(key, tuple) and key[0] is PackageChecker  # it is asked again after a long chain
        return super().once(key if is_marked else (PackageChecker, key), circular, compute, *args)

    def tables(self, key: str) -> tuple[Table, ...]:
        found = _FILE_OF_KEY.search(key) if "node_modules/" in key else None
        return self._in_file(found[1], key) if found else super().tables(key)

    def installed(self, importer: str, specifier: str) -> Table | None:
        path = typings_of(self.index, importer, specifier)
        if path is None:
            return None
        tables = self._in_file(path, keys.ambient_module(specifier)) or self._in_file(path, keys.module(path))
        return tables[-1] if tables else None

    def _in_file(self, path: str, key: str) -> tuple[Table, ...]:
        return self.index.cached(("typings entry", path, key), _tables, self.index, path, key)


def _tables(index: Index, path: str, key: str) -> tuple[Table, ...]:
    packed = index.cached(("typings", path), _entries, index, path).get(key)
    entry = msgspec.msgpack.decode(packed, type=r.Entry) if packed else []
    return tuple(Table(path, rows) for rows in entry)


def _entries(index: Index, path: str) -> dict[str, msgspec.Raw]:
    """Each is decoded when it is first needed. They hold the file's path, so that is part of what is cached."""
    kind = "typings-" + hashlib.sha256(path.encode(errors="replace")).hexdigest()[:16]
    packed = index.restored.derived(path, kind, partial(_pack, path))
    return msgspec.msgpack.decode(packed, type=dict[str, msgspec.Raw]) if packed else {}


def _pack(path: str, content: bytes) -> bytes:
    return msgspec.msgpack.encode(typings_entries(path, content) if len(content) <= _LARGEST else {})
