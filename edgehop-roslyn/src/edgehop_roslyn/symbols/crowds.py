"""Narrows hundreds of namesakes down to those that an argument could go to, without trying each.

    Ring(Order)    Ring(Refund)    Ring(List<Order>)    Ring(string)        Ring(rushOrder)

A parameter's *anchor* is a class, struct or interface that the repository declares: the parameter's type, or the
innermost such type among its arguments. A value converts to the parameter only if the anchor is among its own
ancestors, or among those of their type arguments. So `rushOrder` is tried against the first, and against the last,
which has no anchor. Wherever an operator or an unseen type could bridge the gap, nothing is ruled out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from edgehop import Index
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import MANY, Candidate, Type, type_parameter
from edgehop_roslyn.syntax import records

_MOST_REACHED: Final = 200  # types, from one argument


class Crowd(list[Candidate]):
    """Many candidates, which files share. It is never changed."""

    def __init__(self, candidates: Iterable[Candidate], index: Index) -> None:
        super().__init__(candidates)
        self.key = object()  # stands for it where a list cannot
        self.has_protected = any(each.member.flags & records.ACCESS == records.PROTECTED for each in self)
        self._index = index
        self._by_staticness: dict[bool, Crowd] = {}

    def with_staticness(self, is_static: bool) -> Crowd:
        if is_static not in self._by_staticness:
            kept = [each for each in self if each.member.is_static == is_static]
            self._by_staticness[is_static] = Crowd(kept, self._index)
        return self._by_staticness[is_static]

    def taking(self, position: int, given: Type) -> list[Candidate]:
        """Those, in their order, whose parameter at a position may take a value."""
        if given.kind == "unknown" or given is known.DYNAMIC:
            return self
        anchors = self._index.cached((self.key, position), _Anchors, self, position)
        if len(anchors.loose) == len(self) or _converts_itself(given):
            return self
        ancestors = known.underlying(given).definition.ancestry().by_definition
        places = {place for each in ancestors for place in anchors.outer.get(each.name, ())}
        if anchors.inner:
            reached = _reached_from(given)
            for name in anchors.inner if reached is None else reached:
                places.update(anchors.inner.get(name, ()))
        return [self[place] for place in sorted(places.union(anchors.loose))]


class _Anchors:
    """The places of a crowd's candidates, by the name of the anchor of one parameter."""

    def __init__(self, candidates: Sequence[Candidate], position: int) -> None:
        self.outer: dict[str, list[int]] = {}  # it is the parameter's type
        self.inner: dict[str, list[int]] = {}
        self.loose: list[int] = []
        for place, candidate in enumerate(candidates):
            fixed = candidate.parameter_types[: len(candidate.parameters) - candidate.member.has_params]
            wanted = known.underlying(fixed[position]) if position < len(fixed) else None
            anchor = _anchor(wanted) if wanted and not _converts_itself(wanted) else None
            if anchor is None:
                self.loose.append(place)
            else:
                table = self.outer if anchor is wanted else self.inner
                table.setdefault(anchor.definition.name, []).append(place)


def _anchor(wanted: Type) -> Type | None:
    definition = wanted.definition
    # A tuple's elements convert one by one, by operators too.
    if wanted.kind in ("unknown", "pointer") or definition.is_tuple or definition.flags & records.PACKAGE:
        return None
    for parameter, argument in zip(definition.type_parameters, wanted.arguments, strict=False):
        if type_parameter(parameter).variance != "in" and (found := _anchor(argument)):
            return None if _converts_itself(found) else found
    return wanted if definition.node else None


def _converts_itself(given: Type) -> bool:
    chain = known.underlying(given).definition.ancestry().chain
    return any(each.definition.members("op_Implicit") for each in chain if each is not known.STRING)


def _reached_from(given: Type) -> set[str] | None:
    """The names of its ancestors, of their type arguments, and so on. None if we cannot see them all."""
    pending, seen = [given], {given}
    for current in pending:
        if current.kind == "unknown" or current is known.DYNAMIC or len(pending) > _MOST_REACHED:
            return None
        if current.definition.flags & records.PACKAGE:
            return None
        ancestors = [each for listed in current.ancestry().by_definition.values() for each in listed]
        for further in (*ancestors, *current.arguments):
            if further not in seen:
                seen.add(further)
                pending.append(further)
    return {each.definition.name for each in pending}


def gathered(candidates: list[Candidate], index: Index) -> list[Candidate]:
    """For a list that is going to be shared."""
    return Crowd(candidates, index) if len(candidates) > MANY else candidates


def preferring_static(candidates: list[Candidate], is_static: bool) -> list[Candidate]:
    """Static methods are reached through a type, and the others through a value; `nameof` and `Color Color` aside."""
    if len(candidates) < 2:
        return candidates
    if isinstance(candidates, Crowd):
        return candidates.with_staticness(is_static) or candidates
    return [each for each in candidates if each.member.is_static == is_static] or candidates
