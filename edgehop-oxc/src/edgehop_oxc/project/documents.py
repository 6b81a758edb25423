"""Reads JSON as configs write it, whatever shape it turns out to have."""

from typing import Any

import msgspec

from edgehop import Problem, SourceTree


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
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        import json5

        return json5.loads(text)


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings(value: Any) -> list[str]:
    """Every string in a value, however nested."""
    if isinstance(value, str):
        return [value]
    return [text for item in items(value) or table(value).values() for text in strings(item)]
