"""A project's properties, and the expansion of `$(...)`."""

import posixpath
import re
import warnings
from collections.abc import Mapping

from edgehop_roslyn.projects.files import Files, absolute
from edgehop_roslyn.projects.functions import METHODS, STATICS, Function, Value, check_length, file_functions

QUOTES = "'\"`"
_HEAD = re.compile(r"\s*(?:\[(?:\w+\.)*(\w+)\]::)?([\w-]+)\s*")
_STEP = re.compile(r"\.\s*(\w+)\s*|\[(\d{1,9})\]")
_NESTING = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|[(),]""")


def closing(text: str, opening: int) -> int:
    """Where the parenthesis at `opening` closes; -1 if it never does."""
    depth = 0
    for token in _NESTING.finditer(text, opening):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0:
            return token.start()
    return -1


class Properties:
    """Names ignore case. An unknown property or function is empty; the environment is never read."""

    def __init__(self, files: Files, project: str, fixed: Mapping[str, str]) -> None:
        self.folder, name = posixpath.split(project)
        self._values = {key.lower(): value for key, value in fixed.items()}
        self._values |= {
            "msbuildprojectdirectory": absolute(self.folder),
            "msbuildprojectextension": posixpath.splitext(name)[1],
            "msbuildprojectfile": name,
            "msbuildprojectfullpath": absolute(project),
            "msbuildprojectname": posixpath.splitext(name)[0],
        }
        self._fixed = frozenset(self._values)
        self._statics = STATICS | file_functions(files, self.folder, lambda: posixpath.dirname(self.this_file))
        self.this_file = ""
        self.enter(project)

    def __getitem__(self, name: str) -> str:
        return self._values.get(name.lower(), "")

    def __setitem__(self, name: str, value: str) -> None:
        if name.lower() not in self._fixed:
            self._values[name.lower()] = value

    def enter(self, path: str) -> None:
        """Make a file the one that `$(MSBuildThisFile...)` describes."""
        if path != self.this_file:
            self.this_file = path
            folder, name = posixpath.split(path)
            self._values["msbuildthisfile"] = name
            self._values["msbuildthisfiledirectory"] = absolute(folder) + "/"
            self._values["msbuildthisfilefullpath"] = absolute(path)
            self._values["msbuildthisfilename"] = posixpath.splitext(name)[0]

    def expand(self, text: str) -> str:
        pieces, done, length = [], 0, 0
        while (start := text.find("$(", done)) >= 0 and (end := closing(text, start + 1)) >= 0:
            value = self._evaluate(text[start + 2 : end])
            pieces += [text[done:start], value]
            done, length = end + 1, length + len(value)
            check_length(length)
        return "".join(pieces) + text[done:]

    def _evaluate(self, expression: str) -> str:
        """`Name` or `[Class]::Member(...)`, then any number of `.Member(...)` and `[index]`."""
        head = _HEAD.match(expression)
        if not head:
            return ""
        owner, name = head.groups()
        value: Value
        if owner:
            arguments, at = self._arguments(expression, head.end())
            value = _call(self._statics.get(f"{owner}::{name}".lower()), arguments)
        else:
            value, at = self[name], head.end()
        while step := _STEP.match(expression, at):
            arguments, at = self._arguments(expression, step.end())
            method, index = step.groups()
            if method:
                value = _call(METHODS.get(method.lower()), [_text(value), *arguments])
            else:
                value = _element(value, int(index))
        return _text(value)

    def _arguments(self, expression: str, at: int) -> tuple[list[str], int]:
        if not expression.startswith("(", at):
            return [], at
        written, depth, start = [], 0, at + 1
        for token in _NESTING.finditer(expression, at):
            depth += (token[0] == "(") - (token[0] == ")")
            if depth == 0 or (depth == 1 and token[0] == ","):
                written.append(expression[start : token.start()].strip())
                start = token.end()
            if depth == 0:
                break
        if written == [""]:
            return [], start
        return [self.expand(text[1:-1] if text and text[0] in QUOTES else text) for text in written], start


def _call(function: Function | None, arguments: list[str]) -> Value:
    try:
        with warnings.catch_warnings(action="ignore"):  # `re` warns of some patterns that .NET takes
            return function(*arguments) if function else ""
    except (TypeError, ValueError, IndexError, OverflowError, re.error):
        return ""


def _element(value: Value, index: int) -> str:
    return value[index] if isinstance(value, (str, list)) and index < len(value) else ""


def _text(value: Value) -> str:
    return ";".join(value) if isinstance(value, list) else str(value)
