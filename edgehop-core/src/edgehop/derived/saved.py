"""Records in the cache. One that is missing, damaged or of another format is simply not there."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Final, TypeVar
from zlib import crc32

from msgspec import DecodeError, msgpack

from edgehop.files import write_atomically

T = TypeVar("T")

_FORMAT: Final = crc32(f"1 {sys.byteorder}".encode())  # raise it when any record, or the way to derive one, changes
_CHECKSUM_BYTES: Final = 4


def save(path: Path, record: object) -> None:
    with suppress(OSError, UnicodeError):  # without it the next question only takes longer
        data = msgpack.encode(record)
        write_atomically(path, crc32(data, _FORMAT).to_bytes(_CHECKSUM_BYTES) + data)


def load(path: Path, type_: type[T]) -> T | None:
    with suppress(OSError, DecodeError):
        data = memoryview(path.read_bytes())
        if int.from_bytes(data[:_CHECKSUM_BYTES]) == crc32(data[_CHECKSUM_BYTES:], _FORMAT):
            return msgpack.decode(data[_CHECKSUM_BYTES:], type=type_)
    return None
