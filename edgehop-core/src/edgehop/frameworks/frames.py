"""The calls that were entered on the way to a term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from edgehop.frameworks import terms
from edgehop.frameworks.declarations import BoundDeclaration, BoundType

if TYPE_CHECKING:
    from edgehop.frameworks.values import Value


class Frame(Struct, eq=False):
    """One run of a function, or one reading of a field."""

    function: BoundDeclaration | terms.Code
    this: Callable[[], Value]
    site: terms.Invoke | None = None  # gives its parameters their values
    caller: Frame | None = None  # in which the site's arguments are evaluated
    closure: Frame | None = None  # in which a lambda was made
    types: Mapping[str, BoundType] = {}  # what type parameters stand for
    line: int = 0  # of the call that is reported on, in the first frame

    def outwards(self) -> Iterator[Frame]:
        """Itself and its callers."""
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller
