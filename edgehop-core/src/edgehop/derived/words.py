"""The words of prose and of identifiers."""

import re
from functools import lru_cache
from typing import Final

_RUN: Final = re.compile(r"[^\W\d_]+|\d+")
_HUMP: Final = re.compile(r"[A-Z]+(?![^A-Z])|[A-Z]?[^A-Z]+")


@lru_cache(maxsize=1 << 15)
def words(text: str) -> tuple[str, ...]:
    """In lower case: `getHTTPStatus` gives get, http, status."""
    return tuple(word.lower() for run in _RUN.findall(text) for word in _HUMP.findall(run))
