"""Keeps in the cache which frameworks a repository shows signs of, their shapes, and which members are wrappers."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Final, TypeAlias

from edgehop.frameworks.contract import Offered
from edgehop.index import wrappers_key
from edgehop.indexing.blobs import to_blob
from edgehop.indexing.cache import Cache

IN_USE: Final = "\0frameworks"  # the entry of each framework that runs: its name
CONTEXT: Final = "framework "  # with its name, the context of the owner that publishes this and its shapes
_NOTE: Final = "wrappers"
_SEPARATORS: Final = bytes(byte if chr(byte).isalpha() else 32 for byte in range(256))

Published: TypeAlias = dict[int, tuple[str, list[tuple[str, str]]]]  # by owner: its extractor, and (key, address)es


def signs_in(frameworks: Iterable[Offered], path: str, text: str) -> dict[str, bytes]:
    """Entries that no binder asks for, so that one more file with a sign rebinds nothing."""
    # There are a hundred signs, and a file's distinct words are a fraction of its text.
    words = b" ".join(set(_words(f"{path} {text}"))).decode()
    return {
        _sign_key(framework): to_blob(None)
        for framework in frameworks
        for sign in framework.signs
        if _longest_word(sign) in words and (sign in text or sign in path)
    }


@functools.cache
def _longest_word(sign: str) -> str:
    return max(_words(sign), key=len, default=b"").decode()


def _words(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_SEPARATORS).split()


def in_use(cache: Cache, extractor: str, frameworks: Iterable[Offered]) -> list[Offered]:
    return [each for each in frameworks if not each.signs or cache.has_entry(extractor, _sign_key(each))]


def _sign_key(framework: Offered) -> str:
    return "\0sign " + framework.name


def load_wrappers(cache: Cache, extractor: str) -> Mapping[str, Sequence[str]]:
    """The addresses of the wrappers that a call may run, by the key of what it calls."""
    published: Published = cache.note(_NOTE) or {}
    found: dict[str, list[str]] = {}
    for key, address in sorted({row for name, rows in published.values() if name == extractor for row in rows}):
        found.setdefault(key, []).append(address)
    return found


class Wrappers:
    """What binding has found. The units that call a new or a former wrapper are bound again."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._published: Published = cache.note(_NOTE) or {}
        self._saved: set[tuple[str, str, str]] | None = None  # None: none was replaced since they were saved

    def replace(self, owner: int, extractor: str, rows: Iterable[tuple[str, str]]) -> None:
        listed = sorted(rows)
        if listed == self._published.get(owner, ("", []))[1]:
            return
        if self._saved is None:
            self._saved = self._rows()
        self._published.pop(owner, None)
        if listed:
            self._published[owner] = extractor, listed

    def save(self) -> bool:
        """Whether any changed."""
        if self._saved is None:
            return False
        changed, self._saved = self._rows() ^ self._saved, None
        for extractor in {name for name, _, _ in changed}:
            keys = {wrappers_key(key) for name, key, _ in changed if name == extractor}
            self._cache.mark_dependants(extractor, keys, while_binding=True)
        self._cache.set_note(_NOTE, self._published)
        return bool(changed)

    def _rows(self) -> set[tuple[str, str, str]]:
        return {(name, key, address) for name, rows in self._published.values() for key, address in rows}
