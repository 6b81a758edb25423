"""What a file's summary keeps for its own binding. Offsets count bytes."""

from array import array
from bisect import bisect_right
from itertools import accumulate
from typing import Literal, TypeAlias

from msgspec import Struct

from edgehop_oxc import rows as r

Role: TypeAlias = Literal[
    "invoked",  # the row is the Call
    "constructed",  # the row is the New
    "rendered",
    "passed",  # as a value: a function named here may be called
    "read",
    "written",
    "updated",  # `a += 1`, `a++`
    "filled",  # the row is a Key
    "implied",  # the language calls a member without naming it; the row is a Get
    "computed key",  # the row is an Index
    "body type",
    "signature type",
    "extended",
    "implemented",
    "imported",
    "derived",  # the row is a Class or an Interface
    "conformed",  # the owner is a method of an object literal; the row is a Get on the type that this must have
    # Only for frameworks:
    "stored",  # the row is a Store
    "shown",  # the row is Markup
    # Only for renaming:
    "spelled",  # any other mention
    "exported",  # a name in an export, which has every meaning
    "shorthand key",  # `{ a }`, as the property
    "shorthand value",  # `{ a }`, as the variable
    "declared",  # the owner is declared here
    "shorthand declared",  # the same, by `const { a } = b`
]


class Site(Struct, gc=False, array_like=True):
    """Where a row is written."""

    role: Role
    owner: str  # the id of the node that it is in
    row: int
    offset: int


class Declared(Struct, gc=False, array_like=True):
    """A node."""

    id: str
    name: str
    flavor: str
    container: str
    offset: int
    end: int
    signature: str
    doc: str | None
    is_abstract: bool = False
    has_markup: bool = False


class Lambda(Struct, gc=False, array_like=True):
    """A function that is no node."""

    owner: str
    start: int
    end: int


class Decorator(Struct, gc=False, array_like=True):
    node: str
    row: int


class Conversion(Struct, frozen=True, gc=False, array_like=True):
    """A value is given where some type is expected."""

    value: int
    expected: int


class Script(Struct, array_like=True):
    """A module, a `<script>` element, a component, or a file of markup."""

    label: str  # the path, with `#0`, `#1` for inline scripts
    start: int
    end: int
    is_component: bool
    is_page: bool  # it is the markup of a page, which has a node only if a framework wants some element
    nodes: list[Declared]
    rows: list[r.Stored]
    sites: list[Site]
    lambdas: dict[int, Lambda]  # by row
    decorators: list[Decorator]
    globals: list[tuple[str, int]]  # the names that it gives to every script, with their rows
    conversions: list[Conversion]
    hooks: dict[str, str]  # the nodes that a framework calls, and why

    @property
    def id(self) -> str:
        return f"Namespace:js|{self.label}"

    def is_template(self, path: str) -> bool:
        """Whether it is a file of markup, which is bound only if a component names it."""
        return self.is_component and self.label == path


class Body(Struct, array_like=True):
    lines: bytes  # as `Lines` packs them
    scripts: list[Script]


class Lines:
    """From byte offsets to lines."""

    def __init__(self, packed: bytes) -> None:
        self.starts = array("I", packed)

    @staticmethod
    def pack(source: bytes) -> bytes:
        return array("I", accumulate(map(len, source.splitlines(keepends=True)), initial=0)).tobytes()

    def at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)
