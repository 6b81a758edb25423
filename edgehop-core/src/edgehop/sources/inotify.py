"""Linux's reports of changes to files, read without a thread.

The kernel queues an event before the call that caused it returns. Whoever has emptied the queue has therefore heard of
every earlier change. Libraries that watch hand events over from a thread, some time later, and cannot promise that.
"""

import ctypes
import os
import select
import struct
from collections.abc import Iterator
from typing import Final, NamedTuple

# From <sys/inotify.h>.
_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x4, 0x8, 0x40, 0x80, 0x100, 0x200
_DELETE_SELF, _MOVE_SELF, _OVERFLOW, _IS_FOLDER = 0x400, 0x800, 0x4000, 0x40000000
_OF_ENTRIES: Final = _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE
_OF_ITSELF: Final = _ATTRIB | _DELETE_SELF | _MOVE_SELF
_OF_CONTENT: Final = _MODIFY | _CLOSE_WRITE  # a write through a memory map shows only as the file is closed
_HEADER: Final = struct.Struct("iIII")
# Those that no other machine or host can change behind the kernel's back, as it can NFS, SMB, FUSE, 9p and virtiofs.
_LOCAL_FILE_SYSTEMS: Final = {
    0xEF53: "ext2, ext3 and ext4",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0xF2F52010: "f2fs",
    0x2FC12FC1: "zfs",
    0xCA451A4E: "bcachefs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
    0x73717368: "squashfs",
    0xE0F5E1E2: "erofs",
}


class Event(NamedTuple):
    watch: int
    entry: str  # the name that came or went in a watched folder; empty if what is watched has changed itself
    is_folder: bool


class EventsLostError(Exception):
    """Anything may have changed."""


class Inotify:
    """Raises `OSError` where the system has no instance to give."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        with open("/proc/sys/fs/inotify/max_user_watches", "rb") as limit:
            self.user_limit = int(limit.read())
        descriptor = _checked(self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC))
        self._queue = open(descriptor, "rb", buffering=0)  # noqa: SIM115 (until `close`)
        self._mounts = open("/proc/self/mounts", "rb", buffering=0)  # noqa: SIM115
        self._remounted = select.poll()
        self._remounted.register(self._mounts, select.POLLPRI)

    def sees(self, path: str) -> bool:
        """Whether all changes on a path's file system are reported."""
        status = (ctypes.c_long * 32)()  # a `struct statfs`, which starts with the type
        return self._libc.statfs(os.fsencode(path), status) == 0 and status[0] & 0xFFFFFFFF in _LOCAL_FILE_SYSTEMS

    def add(self, path: str, *, is_folder: bool) -> int:
        """The number of the watch, which is the same for all paths of one file."""
        mask = _OF_ITSELF | (_OF_ENTRIES if is_folder else _OF_CONTENT)
        return _checked(self._libc.inotify_add_watch(self._queue.fileno(), os.fsencode(path), mask))

    def remove(self, watch: int) -> None:
        self._libc.inotify_rm_watch(self._queue.fileno(), watch)  # it fails if the file is gone, and the watch with it

    def events(self) -> Iterator[Event]:
        """All that are queued."""
        if self._remounted.poll(0):  # a mount hides files without an event
            raise EventsLostError
        while data := self._queue.read(1 << 16):
            offset = 0
            while offset < len(data):
                watch, mask, _, length = _HEADER.unpack_from(data, offset)
                offset += _HEADER.size + length
                if mask & _OVERFLOW:
                    raise EventsLostError
                if mask & _OF_ENTRIES or not length:  # otherwise it is of a file in a folder, which has its own watch
                    name = os.fsdecode(data[offset - length : offset].rstrip(b"\0"))
                    yield Event(watch, name, bool(mask & _IS_FOLDER))

    def close(self) -> None:
        self._queue.close()
        self._mounts.close()


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
