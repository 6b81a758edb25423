"""All that is known across files. Whatever it remembers goes through `Index.cached`, so that updates stay exact."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from edgehop import Index
from edgehop_polyglot.engine.language import Language
from edgehop_polyglot.engine.members import Members
from edgehop_polyglot.engine.overloads import Overloads
from edgehop_polyglot.engine.scopes import Scopes
from edgehop_polyglot.engine.types import Types

T = TypeVar("T")


class _Cycle(Exception):
    def __init__(self, head: Hashable) -> None:
        self.head = head


class Program:
    def __init__(self, language: Language, index: Index) -> None:
        self.language = language
        self.index = index
        self.scopes = Scopes(self)
        self.types = Types(self)
        self.members = Members(self)
        self.overloads = Overloads(self)
        self._running: set[Hashable] = set()
        self._cycle_heads: dict[Hashable, Hashable] = {}

    def settled(self, key: Hashable, default: T, compute: Callable[..., T], *args: Any) -> T:
        """`Index.cached` for a question that may lead back to itself.

        Every question on such a cycle gets its default, so the answers are the same wherever the cycle is entered.
        """
        answer: T = self.index.cached(key, self._guarded, key, default, compute, args)
        return answer

    def _guarded(self, key: Hashable, default: T, compute: Callable[..., T], args: tuple[Any, ...]) -> T:
        if key in self._cycle_heads:
            self.index.cached(self._cycle_heads[key], tuple)  # counts as asking for all that closed the cycle
            return default
        if key in self._running:
            raise _Cycle(key)
        self._running.add(key)
        try:
            return compute(*args)
        except _Cycle as cycle:
            if cycle.head == key:
                return default
            self._cycle_heads[key] = cycle.head
            raise
        finally:
            self._running.remove(key)
