"""The directives in force for a file: those of its imports, then its own."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple, TypedDict

from edgehop_roslyn.razor.scanner import scan
from edgehop_roslyn.razor.syntax import Directive

_NOT_IMPORTED = ("page", "typeparam", "rendermode")
_NOT_IN_NAME = re.compile(r"\W")
_NAMESPACE = re.compile(r"@?[^\W\d]\w*(?:\.@?[^\W\d]\w*)*")


class RazorOptions(TypedDict):
    """The options of a Razor file's unit."""

    path: str  # below its project's folder
    root_namespace: str
    imports: list[tuple[str, str]]  # the path and the text of each file whose directives it takes


class InForce(NamedTuple):
    value: str
    start: int | None  # None: it is written in another file
    folder: str  # of the file that holds it


def identifier(name: str) -> str:
    """What the compiler makes of a file's or a folder's name."""
    name = _NOT_IN_NAME.sub("_", name)
    return name if name[:1].isalpha() or name[:1] == "_" else "_" + name


class Directives:
    def __init__(self, own: list[Directive], options: RazorOptions, is_component: bool) -> None:
        self.path = options["path"]
        self.root_namespace = options["root_namespace"]
        self._found: dict[str, list[InForce]] = {}
        for path, text in options["imports"]:
            for directive in _imported(text, is_component):
                self._add(directive, None, path)
        for directive in own:
            self._add(directive, directive.start, self.path)

    def all(self, name: str) -> list[InForce]:
        return self._found.get(name, [])

    def last(self, name: str) -> InForce | None:
        return next(reversed(self.all(name)), None)

    def declared_namespace(self) -> str | None:
        """That of `@namespace`, with the folders between the file that holds it and this one."""
        declared = self.last("namespace")
        if not declared or not _NAMESPACE.fullmatch(declared.value):
            return None
        return ".".join([declared.value.replace("@", ""), *self.folders(declared.folder)])

    def folders(self, below: str = "") -> list[str]:
        return [identifier(name) for name in posixpath.dirname(self.path)[len(below) :].split("/") if name]

    def _add(self, directive: Directive, start: int | None, path: str) -> None:
        if directive.value or directive.name == "page":
            self._found.setdefault(directive.name, []).append(InForce(directive.value, start, posixpath.dirname(path)))


@lru_cache(maxsize=256)
def _imported(text: str, is_component: bool) -> tuple[Directive, ...]:
    return tuple(found for found in scan(text, is_component).directives if found.name not in _NOT_IMPORTED)
