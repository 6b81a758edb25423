"""The file of the table: a map from strings to MessagePack values, compressed in buckets that open on demand."""

import zlib
from collections.abc import Mapping

from msgspec import Raw, msgpack

_BUCKETS = 1024
_PRIMER_BYTES = 32_768  # zlib's window
_BUCKET = msgpack.Decoder(dict[str, Raw])


def _bucket_of(key: str) -> int:
    return zlib.crc32(key.encode("utf-8", "replace")) % _BUCKETS


class Table:
    def __init__(self, data: bytes) -> None:
        self._primer, self._compressed = msgpack.decode(data, type=tuple[bytes, list[memoryview]])

    def get(self, key: str) -> Raw | None:
        """The value, still encoded. Its bucket is not kept: few of a bucket's values are ever wanted."""
        encoded = zlib.decompressobj(zdict=self._primer).decompress(self._compressed[_bucket_of(key)])
        value = _BUCKET.decode(encoded).get(key)
        return None if value is None else value.copy()


def pack(values: Mapping[str, object]) -> bytes:
    """The bytes of a table. The same values give the same bytes."""
    buckets: list[dict[str, object]] = [{} for _ in range(_BUCKETS)]
    for key in sorted(values):
        buckets[_bucket_of(key)][key] = values[key]
    encoded = [msgpack.encode(bucket) for bucket in buckets]
    # A bucket is too small to compress well alone, so all start from a sample of the whole.
    primer = b"".join(bucket[-512:] for bucket in encoded)[:_PRIMER_BYTES]
    compressed = []
    for bucket in encoded:
        compressor = zlib.compressobj(9, zdict=primer)
        compressed.append(compressor.compress(bucket) + compressor.flush())
    return msgpack.encode((primer, compressed))
