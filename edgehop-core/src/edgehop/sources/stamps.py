"""Tells from a file's status that it has not changed."""

import os
import time

from edgehop.files import long_path

# A file can change twice within one tick of its clock, and FAT's ticks are this long.
SETTLING_NS = 2_000_000_000
_MISSING = 0


def stamp_of(path: str) -> int | None:
    """A value that changes when the file does; None while it is too new for that to be promised."""
    try:
        status = os.stat(long_path(path))
    except (OSError, ValueError):
        return _MISSING
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    settled = time.time_ns() - SETTLING_NS
    if modified > settled or changed > settled:
        return None
    return hash((modified, changed, status.st_size, status.st_ino))
