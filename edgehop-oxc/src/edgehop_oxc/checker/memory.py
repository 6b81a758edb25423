"""The `Checker` itself: what it remembers, and how it meets cycles and long chains.

**Cycles.** In `const a = b.x, b = { ...a }`, the type of a needs itself, and is given `any` the second time. What comes
of that depends on where the cycle was entered. So such results, and all that is made of them, are kept for this file
alone: the order of files then cannot show in the graph.

**Chains.** If f1 returns `f2()`, and so on to f3000, the stack would not last. At a depth of `_DEPTH`, say at f50, the
work is abandoned and f50 becomes a *goal*. That leads to the goal f100, and so on. The goals are then met from the last
to the first, and each finds the next one's result remembered.

**Trust.** A result that needed a package's shape is remembered as `Assumed`, and passes that on to whatever uses it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Final, TypeVar, TypeVarTuple, cast

from edgehop import Index
from edgehop_oxc import keys
from edgehop_oxc.checker import conditionals, members, signatures
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.evaluation import CHEAP, RULES
from edgehop_oxc.checker.types import ANY, Assumed, Table, Type, TypeVariable, components

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_DEPTH: Final = 200  # of results that wait for others
_GOALS: Final = 1000  # that wait at once; beyond them, a type is unknown
_CYCLIC: Final = object()
_NO_KEYS: Final[frozenset[str]] = frozenset()


class _TooDeepError(Exception):
    def __init__(self, goal: Callable[[], object]) -> None:
        self.goal = goal
        # Each frees a result that was under way. Until then it stays marked, so that a long cycle still finds it.
        self.releases: list[Callable[[], object]] = []


class FileChecker:
    slots = members.slots
    declarations_of = members.declarations_of
    made_by = signatures.made_by
    resume = conditionals.resume

    def __init__(self, index: Index) -> None:
        self.index = index
        self._unsettled: dict[Hashable, object] = {}  # being computed, or computed through a cycle
        self._cycles = 0
        self._assumptions = 0  # how many assumed results were accepted
        self._depth = 0
        self._waiting: list[_TooDeepError] = []
        self._canonical: dict[Type, Type] = index.shared.setdefault(FileChecker.canonical, {})
        self._mentions: dict[Type, frozenset[str]] = index.shared.setdefault(FileChecker.mentions, {})

    def canonical(self, type: Type) -> Type:
        return self._canonical.setdefault(type, type)

    def mentions(self, type: Type) -> frozenset[str]:
        found = self._mentions.get(type)
        if found is None:
            if isinstance(type, TypeVariable):
                found = frozenset((type.key,))
            else:
                found = _NO_KEYS.union(*map(self.mentions, components(type))) or _NO_KEYS
            self._mentions[type] = found
        return found

    def tables(self, key: str) -> tuple[Table, ...]:
        entries = self.index.get(key)
        if not entries:
            return ()
        tables: tuple[Table, ...] | None = self.index.shared.get(key)
        if tables is None:
            tables = self.index.shared[key] = tuple(
                Table(entry.path, rows, is_shape=not entry.path and keys.is_of_package(key))
                for entry in entries
                for rows in entry.value
            )
        return tables

    def installed(self, importer: str, specifier: str) -> Table | None:
        return None

    def assume(self, value: T) -> T:
        self._assumptions += 1
        return value

    def accept(self, result: T | Assumed[T]) -> T:
        return self.assume(result.value) if isinstance(result, Assumed) else result

    def weigh(self, compute: Callable[[*Arguments], T], *args: *Arguments) -> T | Assumed[T]:
        before = self._assumptions
        value = compute(*args)
        if self._assumptions == before:
            return value
        self._assumptions = before
        return Assumed(value)

    def type_at(self, table: Table, index: int) -> Type:
        known = table.known
        if known is None:
            row = table.rows[index]
            kind = type(row)
            if kind in CHEAP:
                return RULES[kind](self, table, index, row)
            return self.once((table, index), ANY, RULES[kind], table, index, row)
        found = known[index]
        if found is None:
            depth, row, assumptions = self._depth, table.rows[index], self._assumptions
            if depth >= _DEPTH and len(self._waiting) < _GOALS:
                raise _TooDeepError(partial(self.type_at, table, index))
            if depth >= _DEPTH:
                return ANY
            known[index], self._depth = ANY, depth + 1
            try:
                found = RULES[type(row)](self, table, index, row)
            except _TooDeepError as error:
                error.releases.append(partial(known.__setitem__, index, None))
                return self._unwound(error, depth, partial(self.type_at, table, index))
            known[index], self._depth = found if self._assumptions == assumptions else Assumed(found), depth
            return found
        return self.assume(found.value) if type(found) is Assumed else found

    def once(self, key: Hashable, circular: T, compute: Callable[[Checker, *Arguments], T], *args: *Arguments) -> T:
        depth = self._depth
        try:
            value = self.index.cached(key, self._attempt, key, circular, compute, args)
            if value is _CYCLIC:
                self._cycles += 1
                if key not in self._unsettled:
                    self._attempt(key, circular, compute, args, is_cyclic=True)
                value = self._unsettled[key]
        except _TooDeepError as error:
            return self._unwound(error, depth, partial(self.once, key, circular, compute, *args))
        if type(value) is Assumed:
            value = self.assume(value.value)
        return value  # type: ignore[return-value]  # one memory holds results of every type

    def _attempt(
        self,
        key: Hashable,
        circular: T,
        compute: Callable[[Checker, *Arguments], T],
        args: tuple[*Arguments],
        is_cyclic: bool = False,
    ) -> object:
        unsettled, cycles, assumptions, depth = self._unsettled, self._cycles, self._assumptions, self._depth
        if key in unsettled:
            return _CYCLIC
        if depth >= _DEPTH and len(self._waiting) < _GOALS:
            raise _TooDeepError(partial(self.once, key, circular, compute, *args))
        unsettled[key] = circular
        if depth >= _DEPTH:
            return _CYCLIC
        self._depth = depth + 1
        try:
            value: object = compute(self, *args)
        except _TooDeepError as error:
            error.releases.append(partial(unsettled.pop, key))
            raise
        self._depth = depth
        if self._assumptions != assumptions:
            value = Assumed(value)
        if self._cycles == cycles and not is_cyclic:
            del unsettled[key]
            return value
        unsettled[key] = value
        return _CYCLIC

    def _unwound(self, error: _TooDeepError, depth: int, again: Callable[[], T]) -> T:
        """At the bottom of the stack, meet the goals, and then the question that led to them."""
        if depth:
            raise error
        waiting, assumptions = self._waiting, self._assumptions
        waiting.append(error)
        while True:
            self._depth, self._assumptions = 1, assumptions
            try:
                result = waiting[-1].goal() if waiting else again()
            except _TooDeepError as deeper:
                waiting.append(deeper.with_traceback(None))
                continue
            if not waiting:
                self._depth = 0
                return cast(T, result)
            for release in waiting.pop().releases:
                release()
