"""Finds what type parameters stand for, by matching the types that mention them against actual ones.

Matching `Map<K, V[]>` against `Map<string, Toy[]>` goes down both at once, and finds K = string and V = Toy. The first
evidence for a parameter stands. A callback's own parameters, and `any`, are only hints, which later evidence replaces.
"""

from __future__ import annotations

from collections.abc import Iterable

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, members, signatures
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    NEVER,
    UNDEFINED,
    Anonymous,
    ArrayOf,
    Instance,
    Intersection,
    Literal,
    Primitive,
    Type,
    TypeVariable,
    Union,
    alternatives,
    is_unknown,
    union,
)

_DEPTH = 3  # of members within members
_MEMBERS = 24  # of a pattern
_VALUES = 200  # of an object that is used as a table


class Inference:
    def __init__(self, ch: Checker, keys: Iterable[str]) -> None:
        self._ch = ch
        self._open = set(keys)
        self._found: dict[str, Type] = {}
        self._hinted: dict[str, Type] = {}  # by weaker evidence, such as a callback's parameter
        self._matches = 0

    def get(self, key: str) -> Type | None:
        return self._found.get(key) or self._hinted.get(key)

    def is_open(self, pattern: Type) -> bool:
        """Whether it mentions a parameter that has nothing yet."""
        return not self._open.isdisjoint(self._ch.mentions(pattern))

    def match(self, pattern: Type, actual: Type, depth: int = 0, *, weak: bool = False) -> None:
        """The first evidence for a parameter stands."""
        if actual is NEVER or actual is UNDEFINED or not self.is_open(pattern):
            return
        if isinstance(pattern, TypeVariable):
            if weak or is_unknown(actual):
                self._hinted.setdefault(pattern.key, actual)
            else:
                self._found[pattern.key] = actual
                self._open.remove(pattern.key)
            self._matches += 1
        elif isinstance(pattern, Union):
            self._match_union(pattern, actual, depth, weak)
        elif isinstance(pattern, Intersection):
            for part in pattern.parts:
                self.match(part, actual, depth, weak=weak)
        elif not isinstance(actual := generics.apparent(self._ch, actual), (Primitive, Literal)):
            self._match_structure(pattern, actual, depth, weak)

    def _match_union(self, pattern: Union, actual: Type, depth: int, weak: bool) -> None:
        """`T | Promise<T>`: a bare parameter takes only what no other alternative matched."""
        left = []
        for part in alternatives(actual):
            matches = self._matches
            for alternative in pattern.parts:
                if not isinstance(alternative, TypeVariable):
                    self.match(alternative, part, depth, weak=weak)
            if matches == self._matches and part not in pattern.parts:
                left.append(part)
        for alternative in pattern.parts:
            if isinstance(alternative, TypeVariable):
                self.match(alternative, union(left), depth, weak=weak)

    def _match_structure(self, pattern: Type, actual: Type, depth: int, weak: bool) -> None:
        ch = self._ch
        if isinstance(pattern, ArrayOf):
            for item, given in zip(pattern.items, actual.items if isinstance(actual, ArrayOf) else (), strict=False):
                self.match(item, given, depth, weak=weak)
            arrays = [part for part in alternatives(actual) if hierarchy.as_base(ch, part, hierarchy.ARRAY)]
            self.match(pattern.element, signatures.element(ch, union(arrays)) if arrays else NEVER, depth, weak=weak)
        elif isinstance(pattern, Instance) and (same := self._as_instances(pattern, actual)):
            for position, argument in enumerate(pattern.arguments):
                self.match(argument, union(each.arguments[position] for each in same), depth, weak=weak)
        elif depth >= _DEPTH or hierarchy.is_class(pattern):
            return
        elif isinstance(pattern, Anonymous) and isinstance(pattern.row, r.Function):
            for signature in signatures.of(ch, actual)[-1:]:
                self._match_signature(pattern, signature, depth + 1, weak)
        elif isinstance(pattern, Anonymous) and isinstance(pattern.row, r.Mapped):
            self._match_mapped(pattern, actual, depth + 1, weak)
        elif isinstance(pattern, (Anonymous, Instance)):
            for name in members.names(ch, pattern)[:_MEMBERS]:
                self._match_member(pattern, actual, name, depth + 1, weak)

    def _as_instances(self, pattern: Instance, actual: Type) -> list[Instance]:
        found = (hierarchy.as_base(self._ch, part, pattern.main.identity) for part in alternatives(actual))
        return [each for each in found if each and len(each.arguments) == len(pattern.arguments)]

    def _match_signature(self, pattern: Anonymous, actual: Anonymous, depth: int, weak: bool) -> None:
        ch, parameters = self._ch, actual.function.parameters
        for position, parameter in enumerate(parameters):
            if actual.table.at(
                parameter, r.Variable
            ).annotation:  # one with no annotation gets its type from the pattern
                given = signatures.parameter(ch, actual, position)
                self.match(signatures.parameter(ch, pattern, position), given, depth, weak=True)
        if isinstance(rest := signatures.rest_parameter(ch, pattern), TypeVariable):
            given_all = tuple(signatures.parameter(ch, actual, at) for at in range(len(parameters)))
            self.match(rest, ArrayOf(union(given_all), given_all), depth, weak=True)
        if self.is_open(wanted := signatures.result(ch, pattern)):
            self.match(wanted, signatures.result(ch, actual), depth, weak=weak)
        guard, given_guard = signatures.guard(ch, pattern), signatures.guard(ch, actual)
        if guard and given_guard:
            self.match(guard.type, given_guard.type, depth, weak=weak)

    def _match_mapped(self, pattern: Anonymous, actual: Type, depth: int, weak: bool) -> None:
        ch, table, bindings = self._ch, pattern.table, generics.closure(pattern)
        row = table.at(pattern.index, r.Mapped)
        if isinstance(keys := table.rows[row.keys], r.Keyof):
            self.match(generics.instantiate(ch, table, keys.type, bindings), actual, depth, weak=True)
        else:
            self.match(generics.instantiate(ch, table, row.value, bindings), self._values(actual), depth, weak=weak)

    def _values(self, type: Type) -> Type:
        names = members.names(self._ch, type)[:_VALUES]
        return union(members.property_type(self._ch, type, name) or ANY for name in names)

    def _match_member(self, pattern: Type, actual: Type, name: str, depth: int, weak: bool) -> None:
        ch = self._ch
        wanted = members.property_type(ch, pattern, name) or ANY
        if not self.is_open(wanted):
            return
        if name == r.CONSTRUCTOR:
            for signature in signatures.of(ch, wanted)[:1]:
                self.match(signatures.result(ch, signature), ch.made_by(actual), depth, weak=weak)
        elif name == r.INDEX_SIGNATURE:
            self.match(wanted, self._values(actual), depth, weak=weak)
        elif given := (actual if name == r.CALL_SIGNATURE else members.property_type(ch, actual, name)):
            self.match(wanted, given, depth, weak=weak)
