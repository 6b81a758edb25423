"""Hundreds of functions of one name, indexed so that a call or an override need not try each.

    void visit(Order order)    void visit(Refund refund)    void visit(String text)        visit(rushOrder)

A parameter whose type the repository declares takes only a value that has that type among its ancestors. So the call is
tried against the first, and against the last, whose type is not ours.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.values import Member, Type, Variable

MANY: Final = 16  # more than these are indexed


class Crowd(list[Member]):
    """Many functions of the repository, which files share. It is never changed."""

    def __init__(self, members: Iterable[Member]) -> None:
        super().__init__(members)
        self.key = object()  # stands for it where a list cannot


def gathered(members: list[Member]) -> list[Member]:
    """For a list that is going to be shared."""
    if len(members) > MANY and all(member.symbol.kind == ir.FUNCTION and member.symbol.key for member in members):
        return Crowd(members)
    return members


def functions_among(members: Sequence[Member]) -> list[Member]:
    if isinstance(members, Crowd):
        return members
    return [member for member in members if member.symbol.kind == ir.FUNCTION]


def is_declared(type: object) -> bool:
    """Whether it is just a type of the repository's."""
    return type.__class__ is Type and isinstance(type, Type) and type.symbol is not None


class ByParameter:
    """Functions, by the type that each wants in one place."""

    def __init__(self, members: Sequence[Member], wanted: Iterable[Type | None]) -> None:
        self._members = members
        self._places: dict[str, list[int]] = {}
        self._others: list[int] = []
        self.example: Type | None = None  # of the types that are indexed
        for place, type in enumerate(wanted):
            if type and is_declared(type):
                self._places.setdefault(type.identity, []).append(place)
                self.example = type
            else:
                self._others.append(place)

    def taking(self, ancestors: Iterable[Type]) -> list[Member]:
        """Those, in their order, that may take a value with these ancestors."""
        places = {place for ancestor in ancestors for place in self._places.get(ancestor.identity, ())}
        return [self._members[place] for place in sorted(places.union(self._others))]


class BySignature:
    """Functions, by the types of all their parameters."""

    def __init__(self, members: Sequence[Member], parameters: Iterable[Sequence[Type | None]]) -> None:
        self._members = members
        self._places: dict[tuple[str, ...] | None, list[int]] = {}
        for place, types in enumerate(parameters):
            self._places.setdefault(_outline(types), []).append(place)

    def like(self, parameters: Sequence[Type | None]) -> Sequence[Member]:
        """Those, in their order, that may have the same parameters."""
        outline = _outline(parameters)
        if outline is None:
            return self._members
        return [self._members[place] for place in sorted(self._places.get(outline, []) + self._places.get(None, []))]


def _outline(parameters: Sequence[Type | None]) -> tuple[str, ...] | None:
    """None if a type is not known, and so may be any."""
    if None in parameters:
        return None
    return tuple(["" if isinstance(type, Variable) else type.identity for type in parameters if type])
