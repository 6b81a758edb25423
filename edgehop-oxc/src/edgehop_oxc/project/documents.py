"""Reads JSON as configs write it, whatever shape it turns out to have."""

import re
from itertools import accumulate
from typing import Any, Final

import msgspec

from edgehop import Problem, SourceTree

_DEEPEST: Final = 1_000
_BRACKET: Final = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|([][{}])')  # outside strings


class Documents:
    """Reads each file once, and keeps a list of those that are broken."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree = tree
        self.problems: list[Problem] = []
        self._read: dict[str, dict[str, Any]] = {}

    def read(self, path: str) -> dict[str, Any]:
        """A JSON object, with comments and trailing commas allowed; empty if there is none."""
        if path not in self._read:
            try:
                # As the item of a list, a document may also be missing, or be all comments.
                written = self.tree.read(path) or self.tree.restored.text(path) or ""
                found = _decode(f"[{written}\n]")
                self._read[path] = table(found[0] if found else None)
            except (ValueError, RecursionError):
                self._read[path] = {}
                self.problems.append(Problem(path, "is not valid JSON, so imports that rely on it stay unbound"))
        return self._read[path]


def _decode(text: str) -> Any:
    """Nearly all are plain JSON, which the lenient parser reads hundreds of times more slowly."""
    try:
        return plain_json(text)
    except msgspec.DecodeError:
        import json5

        return json5.loads(text)


def plain_json(text: str) -> Any:
    """Under Python 3.11 on Windows, the decoder would overflow the C stack before it met the recursion limit."""
    if text.count("[") + text.count("{") > _DEEPEST:
        steps = (1 if mark in "[{" else -1 for mark in _BRACKET.findall(text) if mark)
        if max(accumulate(steps), default=0) > _DEEPEST:
            raise RecursionError
    return msgspec.json.decode(text)


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings(value: Any) -> list[str]:
    """Every string in a value, however nested."""
    if isinstance(value, str):
        return [value]
    return [text for item in items(value) or table(value).values() for text in strings(item)]
