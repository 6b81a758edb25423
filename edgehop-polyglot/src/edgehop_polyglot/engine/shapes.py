"""A framework's shapes: declarations of a package's types and functions, in the language's own syntax.

    # module flask
    class Blueprint:
        def copy(self) -> Blueprint: ...

publishes the symbols `flask.Blueprint` and `flask.Blueprint.copy`. They have no keys, so they give types and no edges.
They are in no scope either: they are asked for only once a name has turned out not to be the repository's.
"""

import re
from collections.abc import Iterator

from edgehop import Index
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import Family, ListFamily
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.values import Foreign, Type

SHAPES = ListFamily("shape", list[Symbol])  # by dotted name
PRESENT = Family(
    "shapes", bool
)  # by module; and by "", which spares most repositories a lookup for each name from outside

_MODULE = re.compile(r"^[ \t]*(?:#|//) module (\S+)[ \t]*$", re.MULTILINE)


def modules(text: str) -> Iterator[tuple[str, str]]:
    """A comment such as `// module net/http` begins each file of a text, and names it."""
    before, *rest = _MODULE.split(text)
    if before.strip():
        yield "", before
    yield from zip(rest[::2], rest[1::2], strict=True)


def dotted(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


def look_for_any(index: Index) -> None:
    """Once for each file, so that the file is bound again if the first shapes appear."""
    index.shared[PRESENT] = has_module(index, "")


def named(index: Index, name: str) -> list[Symbol]:
    return SHAPES.items(index, name) if index.shared[PRESENT] else []


def has_module(index: Index, name: str) -> bool:
    return bool(index.get(PRESENT.key(name)))


def of_type(index: Index, type: Type) -> Symbol | None:
    """Its `scope` is its dotted name."""
    if isinstance(type, Foreign):
        for symbol in named(index, type.qualified):
            if symbol.kind == ir.TYPE:
                return symbol
    return None
