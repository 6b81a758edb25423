"""What files publish for one another. A key's first word says what type its value has."""

from typing import Final, Generic, TypeVar

from edgehop import Index
from edgehop_polyglot.engine.ir import FrameEntry, Sketch, Symbol

T = TypeVar("T")
Entries = dict[str, object]

_TYPES: dict[str, object] = {}


class Family(Generic[T]):
    """The entries whose keys begin with one word."""

    def __init__(self, word: str, value_type: type[T]) -> None:
        self._prefix = f"{word} "
        assert _TYPES.setdefault(word, value_type) == value_type

    def key(self, name: str) -> str:
        return self._prefix + name

    def put(self, entries: Entries, name: str, value: T) -> None:
        entries[self._prefix + name] = value

    def get(self, index: Index, name: str) -> list[T]:
        """The value of each file that publishes one."""
        return [entry.value for entry in index.get(self._prefix + name)]

    def has(self, index: Index, name: str) -> bool:
        """Whether any file publishes one."""
        return bool(index.get_distinct(self._prefix + name))


class ListFamily(Family[list[T]]):
    def add(self, entries: Entries, name: str, item: T) -> None:
        listed = entries.setdefault(self._prefix + name, [])
        assert isinstance(listed, list)
        listed.append(item)

    def items(self, index: Index, name: str) -> list[T]:
        """Those of all files."""
        return [item for entry in index.get(self._prefix + name) for item in entry.value]


def type_of(key: str) -> object:
    return _TYPES.get(key.partition(" ")[0])


TABLES: Final = Family("table", dict[str, list[Symbol]])  # by scope: all that a type or a file declares
NAMES: Final = ListFamily("name", list[Symbol])  # by scope and name, in the scopes that span files
DECLARERS: Final = ListFamily("declarers", list[str])  # by name: the files' scopes that have it; see `wildcards`
FRAMES: Final = Family("frame", FrameEntry)
SKETCHES: Final = ListFamily("value", list[Sketch])  # by the key of a field or a function
EXTENSIONS: Final = ListFamily("extensions", list[Symbol])  # by the last name of the extended type
PACKAGES: Final = Family("package", bool)  # by scope: something is declared in it
UNLISTED: Final = Family("unlisted", bool)  # by an interface's name: a type takes it on, but lists it as no base
