"""Carries trust along with a value.

A type is *shaped* when we know it only through our own sketch of a package. In

    var order = db.Orders.First(o => o.IsOpen);
    order.Close();

`First` is sketched, so `o`, `order` and whatever is reached through them are `Shaped`, and the edges to `IsOpen` and
`Close` are inferred. A type that is written in the code, as in a cast or a declaration, is trusted again.
"""

from collections.abc import Iterable
from typing import Final, TypeAlias, final

from edgehop_roslyn.binding.operands import Deferred, Operand
from edgehop_roslyn.symbols.types import Type


@final
class Shaped:
    """A value whose type rests on a package's shape. Any other value is its bare `Type`."""

    __slots__ = ("type",)
    is_shaped: Final = True

    def __init__(self, type: Type) -> None:
        self.type = type


Value: TypeAlias = Type | Shaped
Bound: TypeAlias = Value | Deferred  # what binding an expression gives


def shaped(own: Type, is_shaped: bool) -> Value:
    return Shaped(own) if is_shaped else own


def derived(own: Type, source: Bound) -> Value:
    """A value that is trusted as far as the one that it comes from."""
    return Shaped(own) if source.is_shaped else own


def operand_of(bound: Bound) -> Operand:
    """Conversions and overloads go by types alone."""
    return bound.type if type(bound) is Shaped else bound


def any_shaped(parts: Iterable[Bound]) -> bool:
    return any(part.is_shaped for part in parts)


def settle(bound: Bound, target: Value | None) -> None:
    """Give an expression its target, if it waits for one."""
    if isinstance(bound, Deferred) and not bound.is_complete:
        bound.aim(target is not None and target.is_shaped)
        bound.settle(target and target.type)
