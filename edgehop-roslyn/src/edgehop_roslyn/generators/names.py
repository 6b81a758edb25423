"""Spelling for generated C#."""

import re


def identifier(text: str) -> str:
    """What no name may hold becomes an underscore."""
    return re.sub(r"\W|^(?=\d)|^$", "_", text)


class Lines:
    """C# text whose parts go on chosen lines, which may not go back."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._line = 1

    def add(self, line: int, code: str) -> None:
        self._parts += ["\n" * (line - self._line), code, " "]
        self._line = max(line, self._line)

    def text(self) -> str:
        return "".join(self._parts)
