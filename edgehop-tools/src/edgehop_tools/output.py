"""Writes an export to a file or to stdout."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from edgehop import EdgeHopError
from edgehop_tools import terminal


def write_output(pieces: Iterable[str], output: str | None) -> None:
    """The same bytes on every system. A file that cannot be written whole stays as it was."""
    if output in (None, "-"):
        if sys.stdout.isatty():
            terminal.say(*"".join(pieces).splitlines())
        else:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(piece.encode("utf-8") for piece in pieces)
        return
    try:
        _write_file(pieces, Path(str(output)))
    except OSError as error:
        raise EdgeHopError(f"Cannot write {output}: {error.strerror}.") from error


def _write_file(pieces: Iterable[str], path: Path) -> None:
    is_replaceable = path.is_file() or not path.exists()  # unlike a device or a pipe
    if is_replaceable:
        path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp") if is_replaceable else path
    try:
        with draft.open("w", encoding="utf-8", newline="") as stream:
            if is_replaceable and path.exists():
                shutil.copymode(path, draft)  # before the content, which may be private
            stream.writelines(pieces)
        if is_replaceable:
            draft.replace(path)
    finally:
        if is_replaceable:
            draft.unlink(missing_ok=True)
