"""How plain data and sets of keys are kept in the cache."""

import marshal
from array import array
from collections.abc import Iterable
from typing import Any
from zlib import crc32

_FEW_KEYS = 12  # up to here, a search of the bytes beats unpacking them


class CacheDamagedError(Exception):
    """The cache does not hold what was written. It is rebuilt."""


def to_blob(value: Any) -> bytes:
    """Plain data as bytes, with a checksum, since marshal trusts its input. ValueError if it is not plain."""
    data = marshal.dumps(value)
    return crc32(data).to_bytes(4) + data


def from_blob(blob: bytes | None) -> Any:
    if not isinstance(blob, bytes) or crc32(data := memoryview(blob)[4:]) != int.from_bytes(blob[:4]) or not data:
        raise CacheDamagedError
    return marshal.loads(data)


def key_hash(key: str) -> int:
    """Collisions only cost work: every use checks the key itself, or redoes something that was already right."""
    return crc32(key.encode("utf-8", "surrogatepass"))


def pack_keys(keys: Iterable[str]) -> bytes:
    """The `key_hash` of each."""
    return array("I", [crc32(key.encode("utf-8", "surrogatepass")) for key in keys]).tobytes()


def holders(packed_sets: Iterable[tuple[int, bytes]], keys: Iterable[str]) -> set[int]:
    """The owners of the packed sets that may hold one of the keys."""
    hashes = set(map(key_hash, keys))
    if len(hashes) > _FEW_KEYS:
        return {owner for owner, packed in packed_sets if not hashes.isdisjoint(array("I", packed))}
    needles = [array("I", [hashed]).tobytes() for hashed in hashes]
    return {owner for owner, packed in packed_sets if any(map(packed.__contains__, needles))}
