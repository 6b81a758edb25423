"""Small file operations that must survive a crash, or Windows' limit on the length of a path."""

import os
from pathlib import Path

_LONGEST_PLAIN_PATH = 247  # the limit is 259 characters, less room for a short name in a folder
_EXTENDED, _EXTENDED_SHARE = "\\\\?\\", "\\\\?\\UNC\\"


def long_path(path: str | Path) -> str:
    """The spelling that Windows takes at any length. Unless told otherwise, it says that a long path does not exist."""
    path = os.fspath(path)
    if os.name != "nt" or len(path) <= _LONGEST_PLAIN_PATH or path.startswith(_EXTENDED):
        return path
    path = os.path.abspath(path)  # in that spelling, slashes and `..` are not understood
    if path.startswith("\\\\"):
        return _EXTENDED_SHARE + path.lstrip("\\")
    return _EXTENDED + path


def real_path(path: str | Path) -> Path:
    """With links followed, and spelled plainly, so that it can be compared with others."""
    return Path(os.path.realpath(long_path(path)).replace(_EXTENDED_SHARE, "\\\\").removeprefix(_EXTENDED))


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
