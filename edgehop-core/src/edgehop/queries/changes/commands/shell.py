"""Command lines in which no name from the repository can act as syntax."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from edgehop.model import Node

_LONGEST: Final = 2000  # characters: well inside a Windows command line, and an agent's budget
_BARE: Final = re.compile(r"[\w./:=+-]+")
# What double quotes keep as text in sh, cmd and PowerShell alike. PowerShell takes curly quotes for straight ones.
_QUOTABLE: Final = re.compile(r"""[^"$`\\!%\u201c-\u201e]*\$?""")


class Command(Struct):
    """A way to run some tests."""

    tests: Sequence[Node]
    folder: str  # where it is run, from the checkout's top
    program: list[str]
    filters: list[list[str]]  # further arguments, from the narrowest choice to the widest

    def line(self) -> str | None:
        """With the first filter that can be written and is not too long, or else with none."""
        for words in (*self.filters, []):
            quoted = [_quoted(word) for word in (as_path(self.folder), *self.program, *words)]
            folder, *command = [word for word in quoted if word] or [""]
            line = " ".join(command)
            if all(quoted) and (len(line) <= _LONGEST or not words):
                if not self.folder:
                    return line
                return f"pushd {folder} && {line} & popd" if os.name == "nt" else f"(cd {folder} && {line})"
        return None


def as_path(path: str) -> str:
    """So that a program takes it for no option and no file of arguments."""
    return f"./{path}" if path.startswith(("-", "@", "+", "=")) else path or "."


def _quoted(word: str) -> str | None:
    if not word.isprintable():
        return None
    if _BARE.fullmatch(word):
        return word
    if _QUOTABLE.fullmatch(word):
        return f'"{word}"'
    return None if os.name == "nt" else shlex.quote(word)  # Windows' shells share no quoting that keeps all as text
