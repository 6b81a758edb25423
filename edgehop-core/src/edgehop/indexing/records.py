"""Keeps an extractor's summaries in the cache: as plain data, or as the typed records that it declares."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import msgpack

from edgehop.extractor import Extractor
from edgehop.index import Entry
from edgehop.indexing.blobs import to_blob
from edgehop.indexing.cache import Cache
from edgehop.indexing.packing import BadRowError

_encode = msgpack.Encoder().encode


def encode_record(value: Any, record_type: Any) -> bytes:
    """With no type, the value is plain data."""
    try:
        return to_blob(value if record_type is None else _encode(value))
    except (ValueError, TypeError) as error:
        if "deeply" in str(error):
            raise RecursionError from error
        if record_type is None:
            raise BadRowError("its summary holds more than plain data") from error
        raise BadRowError(f"its summary cannot be encoded ({error})") from error


def encode_entries(extractor: Extractor, entries: Mapping[str, Any]) -> dict[str, bytes]:
    return {key: encode_record(value, extractor.entry_type(key)) for key, value in entries.items()}


def restore(stored: Any, record_type: Any) -> Any:
    return stored if record_type is None else _decoder(record_type).decode(stored)


def load_entries(cache: Cache, extractor: Extractor, key: str) -> tuple[Entry, ...]:
    entries = cache.entries(extractor.name, key)
    if not entries or key.startswith("\0") or (record_type := extractor.entry_type(key)) is None:
        return entries
    return tuple([Entry(path, context, restore(value, record_type)) for path, context, value in entries])


@cache
def _decoder(record_type: Any) -> msgpack.Decoder[Any]:
    return msgpack.Decoder(record_type)
