"""A lock on a file, which the system releases if its holder dies."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path


def acquire(path: Path, patience: float) -> Callable[[], None]:
    """Gives the way to release it, or raises `TimeoutError`. Negative patience never runs out."""
    if release := _acquire_if_free(path):
        return release
    from filelock import FileLock

    lock = FileLock(path, timeout=patience, poll_interval=0.02)
    lock.acquire()
    return lock.release


def _acquire_if_free(path: Path) -> Callable[[], None] | None:
    """The very lock that filelock takes on Unix. Importing that would add a twentieth to a small update."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError), ExitStack() as stack:
            file = stack.enter_context(path.open("ab"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            stack.callback(fcntl.flock, file, fcntl.LOCK_UN)
            if os.fstat(file.fileno()).st_nlink:  # some versions of filelock delete the file as they release it
                return stack.pop_all().close
    return None
