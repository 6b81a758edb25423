"""Runs questions off the event loop, on repositories that stay open and so stay warm."""

import os
from asyncio import CancelledError
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, Final, TypeVar

from anyio import from_thread, to_thread

from edgehop import Queries, Repository

T = TypeVar("T")
Notify = Callable[[float, float | None, str], Coroutine[Any, Any, None]]

_SECONDS_BETWEEN_NOTICES: Final = 0.25


class Workers:
    """The repositories of one server."""

    def __init__(self) -> None:
        self._open: dict[tuple[Path, Path, bool], Repository] = {}
        self._lock = Lock()

    async def run(
        self,
        job: Callable[[Queries], T],
        find: Callable[[], Repository],
        branch: str | None = None,
        notify: Notify | None = None,
    ) -> T:
        """Run the job in a thread. If the request is cancelled, an index under way is still finished for the next."""

        def work() -> T:
            repo, progress = self._kept_open(find()), self._progress(notify)
            return job(Queries(repo, branch or None, build=True, progress=progress, shared=True))

        return await to_thread.run_sync(work, abandon_on_cancel=True)

    def close(self) -> None:
        """Stop the work that is under way, and the watching."""
        with self._lock:
            for repo in self._open.values():
                repo.close()

    def _kept_open(self, located: Repository) -> Repository:
        is_checkout = os.path.exists(located.path / ".git")  # an agent may run `git init` while we serve
        with self._lock:
            repo = self._open.setdefault((located.path, located.cache_folder, is_checkout), located)
        repo.stay_warm()
        return repo

    def _progress(self, notify: Notify | None) -> Callable[[str, int, int], None]:
        sent, last_sent_at = 0, -_SECONDS_BETWEEN_NOTICES

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal sent, last_sent_at
            if notify and monotonic() - last_sent_at >= _SECONDS_BETWEEN_NOTICES:
                # The protocol wants a number that only grows, and each stage counts from nothing.
                sent, last_sent_at = sent + 1, monotonic()
                with suppress(Exception, CancelledError):  # the request may be gone
                    from_thread.run(notify, sent, None, f"Indexing: {stage} {done}/{total}")

        return progress
