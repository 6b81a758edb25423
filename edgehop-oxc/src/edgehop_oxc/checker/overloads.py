"""Finds among hundreds of overloads those that a literal argument leaves, without trying each.

    function get(name: "cart"): Cart;
    function get(name: "order"): Order;
    function get(name: string): unknown;

`get("order")` is tried against the second, and against the last, which names no literals.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from edgehop_oxc.checker import signatures
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Anonymous, Assumed, Intersection, Literal, Type, alternatives

MANY: Final = 16  # more than these are indexed


class _ByLiteral(NamedTuple):
    overloads: tuple[Anonymous, ...]
    places: dict[Type, list[int]]  # of those whose parameter takes only literals, by each of these
    others: list[int]


def are_many(callee: Type) -> bool:
    return isinstance(callee, Intersection) and len(callee.parts) > MANY


def taking(ch: Checker, callee: Type, position: int, given: Literal) -> list[Anonymous]:
    """The overloads, in their order, that may take a literal at a position."""
    table = ch.once((_ByLiteral, callee, position), _ByLiteral((), {}, []), _by_literal, callee, position)
    return [table.overloads[place] for place in sorted(table.places.get(given, []) + table.others)]


def _by_literal(ch: Checker, callee: Type, position: int) -> _ByLiteral:
    table = _ByLiteral(signatures.of(ch, callee), {}, [])
    for place, overload in enumerate(table.overloads):
        wanted = ch.weigh(signatures.parameter, ch, overload, position)
        parts = () if isinstance(wanted, Assumed) else alternatives(wanted)
        if parts and all(isinstance(part, Literal) for part in parts):
            for part in parts:
                table.places.setdefault(part, []).append(place)
        else:
            table.others.append(place)
    return table
