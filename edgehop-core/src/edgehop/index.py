"""What a binder knows of other files. Every key asked for is recorded, hit or miss, to know whom to rebind.

A result that rests on very many keys, such as the list of all that a barrel exports, would burden each of its users
with them all. So they become a *bundle*, which is stored once, and its users record just the bundle's own key.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from hashlib import sha1
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from edgehop.restored import RestoredFiles

if TYPE_CHECKING:
    from edgehop.frameworks.matching import Roster

T = TypeVar("T")

Keys: TypeAlias = tuple[str, ...]  # sorted; a set would take four times the memory

_MOST_LOOSE_KEYS = 200


class Entry(NamedTuple):
    """A value that a unit published. The plan's own entries have an empty path."""

    path: str
    context: str
    value: Any


def body_key(path: str) -> str:
    return "\0body " + path


def item_key(key: str, name: str) -> str:
    return f"{key}\0{name}"


def distinct_key(key: str) -> str:
    return "\0distinct " + key


def wrappers_key(key: str) -> str:
    return "\0wrappers " + key


class Index:
    """The entries of one extractor's plan and summaries. One index serves many units; treat its values as frozen."""

    __slots__ = (
        "_asked",
        "_bundles",
        "_derived",
        "_entries",
        "_key_sets",
        "_load",
        "_load_body",
        "_numbers",
        "_reused",
        "_roster",
        "_wrappers",
        "restored",
        "shared",
    )

    def __init__(self, load: Callable[[str], tuple[Entry, ...]]) -> None:
        self._load = load
        self._entries: dict[str, tuple[Entry, ...]] = {}
        self._derived: dict[Hashable, tuple[Any, int]] = {}  # each with the number of its key set
        self._asked: set[str] = set()
        self._reused: set[int] = set()  # numbers of key sets
        self._key_sets: list[Keys] = []
        self._numbers: dict[Keys, int] = {}
        self._bundles: dict[str, Keys] = {}  # those that core has yet to take
        self._load_body: Callable[[str, str], Any] = lambda path, context: None
        self._roster: Roster | None = None
        self._wrappers: Mapping[str, Sequence[str]] = {}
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

    def get_for(self, key: str, name: str) -> tuple[Entry, ...]:
        """As `get`, where the values are dicts with string keys and only their item `name` is going to be read.

        A change to any other item then does not bind this unit again.
        """
        self._asked.add(item_key(key, name))
        found = self._entries.get(key)
        if found is None:
            found = self._entries[key] = self._load(key)
        return found

    def get_distinct(self, key: str) -> tuple[Entry, ...]:
        """As `get`, where no path is going to be read, and it does not matter how often a value comes in a context.

        One more file that says the same, such as that a namespace exists, then does not bind this unit again.
        """
        self._asked.add(distinct_key(key))
        found = self._entries.get(key)
        if found is None:
            found = self._entries[key] = self._load(key)
        return found

    def names(self, key: str) -> Collection[str]:
        """The names of the items under a key whose values are dicts. Testing for one counts as `get_for`."""
        return _Names(self, key)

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
                number = self._take_key_set()
                self._asked, self._reused = asked, reused
                reused.add(number)
            self._derived[key] = (value, number)
            return value
        self._reused.add(known[1])
        return known[0]  # type: ignore[no-any-return]

    def body(self, path: str, context: str, guard: str | None = None) -> Any:
        """The body of another unit's summary, or None. Use none of its positions.

        Any edit of that file binds this unit again. To narrow that, name a `guard`: an entry that changes whenever the
        part that is read does, such as a digest of one member's text.
        """
        self._asked.add(guard or body_key(path))
        return self._load_body(path, context)

    def _wrappers_of(self, key: str) -> Sequence[str]:
        self._asked.add(wrappers_key(key))
        return self._wrappers.get(key, ())

    def _record(self, key: str) -> None:
        self._asked.add(key)

    def _take_key_set(self) -> int:
        """The number of the keys asked for since the last call."""
        if not self._asked and len(self._reused) == 1:
            return self._reused.pop()
        keys = tuple(sorted(self._take_lookups()))
        if len(keys) > _MOST_LOOSE_KEYS:
            keys = self._bundled(keys)
        number = self._numbers.setdefault(keys, len(self._key_sets))
        if number == len(self._key_sets):
            self._key_sets.append(keys)
        return number

    def _bundled(self, keys: Keys) -> Keys:
        listed = "\n".join(keys).encode("utf-8", "surrogatepass")
        name = "\0bundle " + sha1(listed, usedforsecurity=False).hexdigest()
        self._bundles[name] = keys
        return (name,)

    def _take_bundles(self) -> dict[str, Keys]:
        """Those made since the last call."""
        bundles, self._bundles = self._bundles, {}
        return bundles

    def _take_lookups(self) -> set[str]:
        """The keys asked for since the last call."""
        asked, reused = self._asked, self._reused
        self._asked, self._reused = set(), set()
        asked.update(*map(self._key_sets.__getitem__, reused))
        return asked


class _Names:
    def __init__(self, index: Index, key: str) -> None:
        self._index, self._key = index, key

    def __contains__(self, name: object) -> bool:
        return any(name in entry.value for entry in self._index.get_for(self._key, str(name)))

    def __iter__(self) -> Iterator[str]:
        return (name for entry in self._index.get(self._key) for name in entry.value)

    def __len__(self) -> int:
        return sum(len(entry.value) for entry in self._index.get(self._key))
