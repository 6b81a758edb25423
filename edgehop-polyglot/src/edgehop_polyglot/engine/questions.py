"""Answers questions that lead to further questions, however long the way and even if it comes back to its start.

    def f1(): return f2()
    def f2(): return f3()
    …
    def f3000(): return Cart()

What `f1` returns takes 3,000 questions, each within the last. When they are `_DEEPEST` deep, the newest is set aside
and the stack unwound. That one is answered first, from an empty stack, and the earlier one is then asked anew. So the
answers are those of an endless stack.

Every question on a cycle gets its default, so the answers are the same wherever the cycle is entered.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from edgehop import Index

T = TypeVar("T")

_DEEPEST = 16


class _Question(NamedTuple):
    key: Hashable
    default: object
    compute: Callable[..., object]
    arguments: tuple[object, ...]


class _Cycle(Exception):
    def __init__(self, head: Hashable) -> None:
        self.head = head


class _TooDeep(Exception):
    def __init__(self, question: _Question, waiting: frozenset[Hashable]) -> None:
        self.question = question
        self.waiting = waiting  # the questions that led to it


class Questions:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._running: set[Hashable] = set()
        self._waiting: set[Hashable] = set()  # those that led to the questions that were set aside
        self._cycle_heads: dict[Hashable, Hashable] = {}
        self._leads_back: dict[Hashable, Hashable] = {}  # from a question that was set aside to one that waits for it

    def ask(self, key: Hashable, default: T, compute: Callable[..., T], *arguments: object) -> T:
        """`Index.cached(key, compute, *arguments)`."""
        while True:
            try:
                answer: T = self._index.cached(key, self._guarded, key, default, compute, arguments)
                return answer
            except _TooDeep as deep:
                if self._running or self._waiting:
                    raise
                try:
                    self._answer_first(deep)
                finally:
                    self._waiting.clear()

    def _answer_first(self, deep: _TooDeep) -> None:
        set_aside = [deep]
        while set_aside:
            question = set_aside[-1].question
            self._waiting |= set_aside[-1].waiting
            try:
                self._index.cached(("set aside", question.key), self._attempt, question)
            except _TooDeep as deeper:
                set_aside.append(deeper.with_traceback(None))
            else:
                self._waiting -= set_aside.pop().waiting

    def _attempt(self, question: _Question) -> None:
        try:
            self._index.cached(question.key, self._guarded, *question)
        except _Cycle as cycle:
            self._leads_back[question.key] = cycle.head

    def _guarded(self, key: Hashable, default: T, compute: Callable[..., T], arguments: tuple[object, ...]) -> T:
        if key in self._leads_back:
            self._index.cached(("set aside", key), tuple)  # counts as asking for all that it asked for
            raise _Cycle(self._leads_back.pop(key))
        if key in self._cycle_heads:
            self._index.cached(self._cycle_heads[key], tuple)  # counts as asking for all that closed the cycle
            return default
        if key in self._running or key in self._waiting:
            raise _Cycle(key)
        if len(self._running) >= _DEEPEST:
            raise _TooDeep(_Question(key, default, compute, arguments), frozenset(self._running))
        self._running.add(key)
        try:
            return compute(*arguments)
        except _Cycle as cycle:
            if cycle.head == key:
                return default
            self._cycle_heads[key] = cycle.head
            raise
        finally:
            self._running.remove(key)
