"""Updates that go on when the question that started them can wait no longer."""

import math
import os
from collections.abc import Callable
from threading import Event, Lock, Thread
from time import monotonic
from typing import Final, Generic, TypeVar

from edgehop.errors import EdgeHopError, StoreError
from edgehop.indexing.report import Progress

T = TypeVar("T")

SETTING: Final = "EDGEHOP_WAIT"
_DEFAULT_SECONDS: Final = 25.0  # most clients give up on a call after 60 seconds, and some after 30
_SECONDS_BETWEEN_REPORTS: Final = 0.1


class UnfinishedError(StoreError):
    """The update goes on."""

    def __init__(self, subject: str, progress: str) -> None:
        super().__init__(
            f"{subject} is still being indexed ({progress}), so nothing was looked up or changed. "
            "The indexing goes on: ask again shortly."
        )
        self.progress = progress


class _Stopped(BaseException):
    """Ends an update that nobody is left to ask about."""


def chosen_patience() -> float:
    written = os.environ.get(SETTING, "").strip()
    try:
        seconds = float(written or _DEFAULT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise EdgeHopError(f"{SETTING} is '{written}'; use a number of seconds above 0, such as 25")
    return seconds


class _Update(Generic[T]):
    result: T

    def __init__(self, job: Callable[[Progress], T], stopped: Event) -> None:
        self.ended = Event()
        self.error: BaseException | None = None
        self.step: tuple[str, int, int] | None = None
        self.was_heard = False  # whether any question learnt how it ended
        self._started, self._stopped = monotonic(), stopped
        Thread(target=self._run, args=[job], daemon=True).start()  # an update can bear being cut off anywhere

    def progress_so_far(self) -> str:
        elapsed = f"after {monotonic() - self._started:.0f} s"
        if self.step is None:
            return f"reading its projects, or waiting for another EdgeHop process, {elapsed}"
        stage, done, total = self.step
        return f"{stage} {done:,} of {total:,} files, {elapsed}" if total > 1 else f"{stage}, {elapsed}"

    def _run(self, job: Callable[[Progress], T]) -> None:
        try:
            self.result = job(self._note)
        except BaseException as error:
            self.error = error
        finally:
            self.ended.set()

    def _note(self, stage: str, done: int, total: int) -> None:
        if self._stopped.is_set():
            raise _Stopped
        self.step = stage, done, total


class Background(Generic[T]):
    """Runs one update of each branch at a time."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._latest: dict[str, _Update[T]] = {}
        self._lock = Lock()
        self._stopped = Event()

    def run(self, branch: str, subject: str, job: Callable[[Progress], T], progress: Progress) -> T:
        """The result of a run of the job that began after this call did, or `UnfinishedError`."""
        deadline = monotonic() + self._patience
        if earlier := self._latest.get(branch):  # it may have looked at the files before the edit that is asked about
            self._await(earlier, subject, deadline, progress)
            if not earlier.was_heard:  # or a slow failure would be started again and again, and never told
                self._result_of(earlier)
        with self._lock:
            if self._latest.get(branch) is earlier:
                self._latest[branch] = _Update(job, self._stopped)
            update = self._latest[branch]
        self._await(update, subject, deadline, progress)
        return self._result_of(update)

    def stop(self) -> None:
        self._stopped.set()

    def _await(self, update: _Update[T], subject: str, deadline: float, progress: Progress) -> None:
        while not update.ended.is_set():
            if monotonic() >= deadline:
                raise UnfinishedError(subject, update.progress_so_far())
            update.ended.wait(min(_SECONDS_BETWEEN_REPORTS, deadline - monotonic()))
            if update.step:
                progress(*update.step)

    def _result_of(self, update: _Update[T]) -> T:
        update.was_heard = True
        if isinstance(update.error, _Stopped):
            raise EdgeHopError("the repository was closed while it was being indexed")
        if update.error:
            raise update.error
        return update.result
