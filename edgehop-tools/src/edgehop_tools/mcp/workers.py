"""Runs questions off the event loop, on repositories that stay open and so stay warm."""

import os
from asyncio import CancelledError
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock
from time import monotonic
from typing import Any, Final, TypeVar

from anyio import from_thread, to_thread

from edgehop import Queries, Repository

T = TypeVar("T")
Notify = Callable[[float, float | None, str], Coroutine[Any, Any, None]]

_SECONDS_BETWEEN_NOTICES: Final = 0.25


class _ServerClosed(BaseException):
    """Ends an indexing run that nobody is left to ask about."""


class Workers:
    """The repositories of one server."""

    def __init__(self) -> None:
        self._open: dict[tuple[Path, Path, bool], Repository] = {}
        self._lock = Lock()
        self._closed = Event()

    async def run(
        self,
        job: Callable[[Queries], T],
        find: Callable[[], Repository],
        branch: str | None = None,
        notify: Notify | None = None,
    ) -> T:
        """Run the job in a thread. If the request is cancelled, an index under way is still finished for the next."""

        def work() -> T:
            return job(Queries(self._kept_open(find()), branch or None, build=True, progress=self._progress(notify)))

        return await to_thread.run_sync(work, abandon_on_cancel=True)

    def close(self) -> None:
        """Stop the work that is under way."""
        self._closed.set()

    def _kept_open(self, located: Repository) -> Repository:
        is_checkout = os.path.exists(located.path / ".git")  # an agent may run `git init` while we serve
        with self._lock:
            return self._open.setdefault((located.path, located.cache_folder, is_checkout), located)

    def _progress(self, notify: Notify | None) -> Callable[[str, int, int], None]:
        sent, last_sent_at = 0, -_SECONDS_BETWEEN_NOTICES

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal sent, last_sent_at
            if self._closed.is_set():
                raise _ServerClosed
            if notify and monotonic() - last_sent_at >= _SECONDS_BETWEEN_NOTICES:
                # The protocol wants a number that only grows, and each stage counts from nothing.
                sent, last_sent_at = sent + 1, monotonic()
                with suppress(Exception, CancelledError):  # the request may be gone
                    from_thread.run(notify, sent, None, f"Indexing: {stage} {done}/{total}")

        return progress
