"""Spreads steps over processes.

These are plain child processes on pipes. Unlike multiprocessing's, they never run the caller's main module again,
never inherit an MCP server's input, and end as soon as their parent does, however it ends.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from edgehop.errors import PluginError
from edgehop.git import NO_WINDOW
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.steps import Steps, Task, tuned_interpreter

_BATCH = 12
_TASKS_A_WORKER = 40  # fewer do not repay starting a process
_MOST_WORKERS = 16  # each holds its own copy of the symbols
# A process is replaced once it holds this many objects, about 300 MB; but not so soon that it would thrash.
_MOST_OBJECTS = 3_200_000
_LEAST_UNITS = 200
_START = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); from {0} import serve; serve()"


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


class Pool:
    """Runs steps here, or in up to `jobs` workers when there is enough to do."""

    def __init__(self, recipe: Recipe, cache_path: Path, jobs: int) -> None:
        self._recipe, self._cache_path, self._jobs = recipe, cache_path, jobs
        self._here = Steps(recipe.extractors, recipe.frameworks, cache_path)
        self._workers: list[_Worker] = []

    def run(self, step: str, tasks: Sequence[Task], prepare: Callable[[Task], Task | None]) -> Iterator[Any]:
        """The step's results, in any order. `prepare` completes each task just before its turn, or drops it."""
        self._grow(min(self._jobs, len(tasks) // _TASKS_A_WORKER))
        if not self._workers:
            for task in filter(None, map(prepare, tasks)):
                yield self._here.run(step, task)
            return
        # Neighbours need the same symbols, so each worker takes a run of them before it helps another.
        count = len(self._workers)
        shares = [deque(tasks[len(tasks) * i // count : len(tasks) * (i + 1) // count]) for i in range(count)]
        inboxes: list[queue.SimpleQueue[list[Task] | None]] = [queue.SimpleQueue() for _ in shares]
        replies: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()

        def hand_out(number: int) -> bool:
            share = shares[number] or max(shares, key=len)
            take = share.popleft if share is shares[number] else share.pop
            batch = [take() for _ in range(min(_BATCH, len(share) // 4 + 1, len(share)))]
            if batch:
                inboxes[number].put(list(filter(None, map(prepare, batch))))
            return bool(batch)

        for number, worker in enumerate(self._workers):
            threading.Thread(target=_relay, args=(worker, step, inboxes[number], number, replies), daemon=True).start()
        try:
            awaited = sum(hand_out(number) for _ in range(2) for number in range(count))  # one in hand, one waiting
            while awaited:
                number, reply = replies.get()
                if isinstance(reply, BaseException):
                    raise reply
                awaited += hand_out(number) - 1
                yield from reply
        finally:
            for inbox in inboxes:
                inbox.put(None)

    def close(self) -> None:
        self._here.close()
        for worker in self._workers:
            worker.close()
        self._workers.clear()

    def _grow(self, wanted: int) -> None:
        if wanted < 2 or wanted <= len(self._workers) or not sys.executable:
            return
        setup = self._setup()
        while setup and len(self._workers) < wanted:
            self._workers.append(_Worker(pickle.dumps(sys.path) + setup))

    def _setup(self) -> bytes | None:
        """None if another process could not rebuild the extractors."""
        extractors, frameworks = self._recipe.extractors, self._recipe.frameworks
        if any(type(each).__module__ == "__main__" for each in chain(extractors.values(), *frameworks.values())):
            return None
        try:
            return pickle.dumps((extractors, frameworks, self._cache_path)) + pickle.dumps(
                (_MOST_OBJECTS, _LEAST_UNITS)
            )
        except (pickle.PicklingError, AttributeError, TypeError):
            return None


class _Worker:
    """One process after another. To end one that is full of symbols is far quicker than to have it free them."""

    def __init__(self, setup: bytes) -> None:
        self._setup = setup
        self._process: subprocess.Popen[bytes] | None = self._start()
        self._is_closed = False
        self._lock = threading.Lock()  # the pool may be closed while a relay is asking

    def ask(self, step: str, batch: list[Task]) -> Any:
        """The results, or what was raised."""
        with self._lock:
            if self._is_closed:
                raise EOFError
            process = self._process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        process.stdin.write(pickle.dumps((step, batch)))
        process.stdin.flush()
        reply, is_full = pickle.load(process.stdout)
        if is_full:
            self._stop()
        return reply

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-P", "-c", _START.format(__name__)]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=NO_WINDOW)
        assert process.stdin
        process.stdin.write(self._setup)
        process.stdin.flush()
        return process

    def _stop(self) -> None:
        with self._lock:
            if self._process:
                with suppress(OSError), self._process as process:
                    process.kill()  # it only reads
            self._process = None


def _relay(
    worker: _Worker,
    step: str,
    inbox: "queue.SimpleQueue[list[Task] | None]",
    number: int,
    replies: "queue.SimpleQueue[tuple[int, Any]]",
) -> None:
    while (batch := inbox.get()) is not None:
        try:
            replies.put((number, worker.ask(step, batch)))
        except Exception:
            names = ", ".join(sorted({f"'{task.extractor}'" for task in batch}))
            paths = ", ".join(task.unit.path for task in batch)
            replies.put((number, PluginError(f"extractor {names} crashed on one of {paths}; try --jobs 1")))
            return


def serve() -> None:
    """A worker's life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a plugin's prints must not reach the pipe
    steps = Steps(*pickle.load(requests))
    most_objects, least_units = pickle.load(requests)
    units = 0
    with tuned_interpreter(), suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            step, batch = pickle.load(requests)
            reply: object
            try:
                reply = [steps.run(step, task) for task in batch]
            except Exception as error:
                error.add_note("".join(traceback.format_exception(error)))  # a pickle loses the traceback
                reply = error
            units += len(batch) if step == "bind" else 0
            is_full = units >= least_units and sys.getallocatedblocks() > most_objects
            replies.write(pickle.dumps((reply, is_full)))
            replies.flush()
    os._exit(0)
