"""Finds the metadata in a portable executable (ECMA-335 II.24 and II.25)."""

import struct
from typing import Final, NamedTuple

# What reading out of bounds, or reading nonsense, raises.
DAMAGE: Final = (struct.error, LookupError, ValueError)

_MAX_NAME_BYTES: Final = 4096
_PE_OFFSET_AT: Final = 0x3C
_DIRECTORIES_AT: Final = {0x10B: 96, 0x20B: 112}  # in the optional header, by its magic number
_CLI_DIRECTORY: Final = 14
_SECTION: Final = struct.Struct("<12xIII16x")


class AssemblyError(Exception):
    """Why a file's signatures cannot be read. The message completes "it is …"."""


class Heaps(NamedTuple):
    tables: bytes
    strings: bytes
    blobs: bytes

    def string(self, offset: int) -> str:
        end = self.strings.index(0, offset, offset + _MAX_NAME_BYTES)
        return self.strings[offset:end].decode("utf-8", "replace")


def read_heaps(data: bytes) -> Heaps:
    """A damaged file may also raise `struct.error`, `LookupError` or `ValueError`."""
    root = _metadata_offset(data)
    signature, version_length = struct.unpack_from("<4s8xI", data, root)
    if signature != b"BSJB":
        raise AssemblyError("damaged")
    at = root + 16 + version_length
    (count,) = struct.unpack_from("<2xH", data, at)
    at += 4
    places: dict[bytes, slice] = {}
    for _ in range(count):
        offset, size = struct.unpack_from("<II", data, at)
        name = data[at + 8 : data.index(0, at + 8, at + 40)]
        at += 8 + (len(name) // 4 + 1) * 4
        if root + offset + size > len(data):
            raise AssemblyError("damaged")
        places[name] = slice(root + offset, root + offset + size)
    return Heaps(data[places.get(b"#~") or places[b"#-"]], data[places[b"#Strings"]], data[places[b"#Blob"]])


def _metadata_offset(data: bytes) -> int:
    if data.startswith((b"\x7fELF", b"\xcf\xfa\xed\xfe")):
        raise AssemblyError("native")
    (header,) = struct.unpack_from("<I", data, _PE_OFFSET_AT)
    signature, section_count, optional_size, magic = struct.unpack_from("<4s2xH12xH2xH", data, header)
    if not data.startswith(b"MZ") or signature != b"PE\0\0":
        raise AssemblyError("damaged")
    optional = header + 24
    sections = [_SECTION.unpack_from(data, optional + optional_size + _SECTION.size * n) for n in range(section_count)]

    def offset_of(address: int) -> int:
        for start, size, offset in sections:
            if start <= address < start + size:
                return int(address - start + offset)
        raise AssemblyError("damaged")

    (cli_header,) = struct.unpack_from("<I", data, optional + _DIRECTORIES_AT[magic] + 8 * _CLI_DIRECTORY)
    if not cli_header:
        raise AssemblyError("native")
    (metadata,) = struct.unpack_from("<8xI", data, offset_of(cli_header))
    return offset_of(metadata)
