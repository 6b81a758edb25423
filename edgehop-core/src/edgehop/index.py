"""What a binder knows of other files. Every key asked for is recorded, hit or miss, to know whom to rebind."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from edgehop.restored import RestoredFiles

T = TypeVar("T")


class Entry(NamedTuple):
    """A value that a unit published. The plan's own entries have an empty path."""

    path: str
    context: str
    value: Any


class Index:
    """The entries of one extractor's plan and summaries. One index serves many units; treat its values as frozen."""

    __slots__ = ("_asked", "_derived", "_entries", "_load", "_reused", "restored", "shared")

    def __init__(self, load: Callable[[str], tuple[Entry, ...]]) -> None:
        self._load = load
        self._entries: dict[str, tuple[Entry, ...]] = {}
        self._derived: dict[Hashable, tuple[Any, frozenset[str]]] = {}
        self._asked: set[str] = set()
        self._reused: set[frozenset[str]] = set()
        self.restored = RestoredFiles()  # what is read of them is recorded as keys are
        # Free for a binder's own objects, for as long as the entries stand. Nothing here is recorded.
        self.shared: dict[Hashable, Any] = {}

    def get(self, key: str) -> tuple[Entry, ...]:
        """Everything published under the key, by path and context."""
        self._asked.add(key)
        found = self._entries.get(key)
        if found is None:
            found = self._entries[key] = self._load(key)
        return found

    def cached(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T:
        """`compute(*args)`, run once for all units. Each later use counts as asking for all that it asked for.

        The result must not depend on which unit came first, so break cycles the same way from every side.
        """
        known = self._derived.get(key)
        if known is None:
            asked, reused = self._asked, self._reused
            self._asked, self._reused = set(), set()
            try:
                value = compute(*args)
            finally:
                keys = self._take_lookups()
                self._asked, self._reused = asked, reused
                reused.add(keys)
            self._derived[key] = (value, keys)
            return value
        self._reused.add(known[1])
        return known[0]  # type: ignore[no-any-return]

    def _record(self, key: str) -> None:
        self._asked.add(key)

    def _take_lookups(self) -> frozenset[str]:
        """The keys asked for since the last call."""
        asked, reused = self._asked, self._reused
        self._asked, self._reused = set(), set()
        if not asked and len(reused) == 1:
            return reused.pop()
        return frozenset(asked).union(*reused)
