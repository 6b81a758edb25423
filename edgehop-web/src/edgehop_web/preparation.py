"""Prepares timelines in child processes: in a thread, that work would slow every other answer of the server."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Event, Lock, Thread

from edgehop import EdgeHopError, Repository

_Wanted = tuple[str, int]  # a tip, and a number of commits

_running: dict[Path, tuple[_Wanted, "subprocess.Popen[bytes]"]] = {}  # one at a time for a repository
_lock = Lock()


def keep_preparing(repo: Repository, tip: str, count: int, is_done: Callable[[], bool]) -> str | None:
    """Start on these commits, unless a preparation is under way. If the last one was of these and failed, say why."""
    with _lock:
        failure = None
        if repo.path in _running:
            wanted, process = _running[repo.path]
            if process.poll() is None:
                return None
            del _running[repo.path]
            errors = process.communicate()[1].decode("utf-8", "replace").strip()
            if wanted == (tip, count):
                failure = errors or "the preparation ended without them; if EdgeHop was upgraded, restart the server"
        if is_done():
            return None
        if failure:
            return failure
        command = [sys.executable, "-P", "-m", __name__, str(repo.path), tip, str(count)]
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _running[repo.path] = (tip, count), process
    return None


def _prepare(path: str, tip: str, count: str) -> str | None:
    is_orphan = Event()

    def await_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # the pipe closes when the server ends, however it does
        is_orphan.set()

    def stop_if_orphan(stage: str, done: int, total: int) -> None:
        if is_orphan.is_set():
            raise SystemExit(0)

    Thread(target=await_parent, daemon=True).start()
    try:
        with Repository(path) as repo:
            repo.timeline(tip, int(count)).prepare(jobs=1, progress=stop_if_orphan)
    except EdgeHopError as error:
        return str(error)
    except KeyboardInterrupt:  # meant for the server
        return "it was interrupted"
    return None


if __name__ == "__main__":
    sys.exit(_prepare(*sys.argv[1:]))
