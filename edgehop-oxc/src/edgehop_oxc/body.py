"""What a file's summary keeps for its own binding."""

from array import array
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from edgehop_oxc.rows import Row


class Declared(NamedTuple):
    """A node. Offsets count bytes."""

    id: str
    name: str
    flavor: str
    container: str
    offset: int
    end: int
    signature: str | None
    doc: str | None
    is_abstract: bool
    has_markup: bool


class Body(NamedTuple):
    """One script. It is stored as a plain tuple."""

    label: str
    extent: tuple[int, int]
    is_component: bool
    nodes: list[Declared]
    rows: list[Row]
    sites: list[tuple[int, str, int, int]]
    lambdas: dict[int, tuple[str, int, int]]  # by row: the node that each is in, and its extent
    decorators: list[tuple[str, int, int]]  # the decorated node, the row and the offset
    globals: list[tuple[str, int]]  # the names that it gives to every script, with their rows
    conversions: list[tuple[int, int]]  # a value, and the type that it is given as
    hooks: list[tuple[str, str]]  # the nodes that a framework calls, and why
    is_page: bool  # it is the markup of a page, which has a node only if a framework wants some element

    @property
    def id(self) -> str:
        return f"Namespace:js|{self.label}"

    def is_template(self, path: str) -> bool:
        """Whether it is a file of markup, which counts only if a component names it."""
        return self.is_component and self.label == path


class Lines:
    """From byte offsets to lines."""

    def __init__(self, packed: bytes) -> None:
        self.starts = array("I", packed)

    @staticmethod
    def pack(source: bytes) -> bytes:
        return array("I", accumulate(map(len, source.splitlines(keepends=True)), initial=0)).tobytes()

    def at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)
