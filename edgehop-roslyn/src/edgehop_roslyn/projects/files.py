"""The source tree as MSBuild sees it: absolute paths, wildcards, any letter case, and XML."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from edgehop import SourceTree

# A source tree has no place on a disk, so this stands for its root wherever MSBuild would give an absolute path.
ROOT = "/[root]"
_DRIVE = re.compile(r"[A-Za-z]:")


class ProjectError(Exception):
    """Why a solution, project or import won't load."""


def absolute(path: str) -> str:
    return f"{ROOT}/{path}" if path else ROOT


def is_rooted(path: str) -> bool:
    return path.startswith(("/", "\\")) or _DRIVE.match(path) is not None


def on_disk(folder: str, written: str) -> str:
    """A path for `RestoredFiles`, which may be absolute or lead out of the repository."""
    written = written.strip().replace("\\", "/")
    if written.startswith(ROOT):
        return posixpath.normpath(written[len(ROOT) :].lstrip("/"))
    return written if is_rooted(written) else posixpath.normpath(posixpath.join(folder, written))


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def parse_xml(text: str) -> Element:
    """The root element. A default namespace is ignored, and a file that declares entities is refused."""

    def refuse_entity(*_: object) -> NoReturn:
        raise ProjectError("it declares XML entities, which are not expanded")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text.lstrip("\ufeff \t\n"), True)
    except (expat.ExpatError, ValueError) as error:
        raise ProjectError(f"it is not valid XML ({error})") from None
    return builder.close()


class Files:
    """Looks up and parses each file once for all projects."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree = tree
        self._documents: dict[str, Element | str] = {}
        self._above: dict[tuple[str, str], str | None] = {}
        self._listed = set(tree.files)
        self._listed_outside: set[str] = set()
        self._folders: dict[str, str] | None = None

    def locate(self, folder: str, written: str) -> str | None:
        """The tree's path for one written in a project, whether or not it exists; None outside the repository."""
        written = written.strip().replace("\\", "/")
        if written.startswith(ROOT):
            return self.tree.join("", written[len(ROOT) :].lstrip("/") or ".")
        return None if is_rooted(written) else self.tree.join(folder, written or ".")

    def find(self, folder: str, written: str) -> str | None:
        """The existing file that a written path means."""
        path = self.locate(folder, written)
        if not path:
            return None
        return path if path in self._listed else self.tree.find(path)

    def exists(self, folder: str, written: str) -> bool:
        path = self.locate(folder, written) if written.strip() else None
        return path is not None and bool(self.find(folder, written) or self.under(path))

    def listed(self, path: str) -> str | None:
        """The real spelling of a file that exists and is not ignored."""
        if path in self._listed:
            return path
        found = self.find("", path)
        if found and found.startswith("../") and (folder := posixpath.dirname(found)) not in self._listed_outside:
            self._listed_outside.add(folder)
            self._listed.update(self.tree.under(folder))
        return found if found in self._listed else None

    def above(self, folder: str, name: str) -> str | None:
        """The nearest file of that name in the folder or one above it."""
        if (folder, name) not in self._above:
            found = self.find(folder, name)
            if found is None and (parent := self.tree.join(folder, "..")) not in (None, folder):
                found = self.above(parent or "", name)
            self._above[folder, name] = found
        return self._above[folder, name]

    def under(self, folder: str) -> Sequence[str]:
        if found := self.tree.under(folder):
            return found
        spelt = self._folder_spellings().get(folder.lower())
        return self.tree.under(spelt) if spelt else ()

    def glob(self, folder: str, pattern: str) -> list[str]:
        """The files that a pattern with wildcards matches."""
        base, rest = self._split(folder, pattern)
        if base is None:
            return []
        matches = _wildcards(rest).fullmatch
        return [path for path in self.under(base) if matches(below(base, path))]

    def matcher(self, folder: str, patterns: Sequence[str]) -> "PathMatcher":
        exact, wild = set(), []
        for pattern in patterns:
            if not has_wildcard(pattern):
                exact.add((self.locate(folder, pattern) or pattern).lower())
                continue
            base, rest = self._split(folder, pattern)
            if base is not None:
                wild.append((base, _wildcards(rest)))
        return PathMatcher(exact, wild)

    def document(self, path: str) -> Element:
        """The `<Project>` element of a project or an import."""
        if path not in self._documents:
            try:
                self._documents[path] = self._parse_project(path)
            except ProjectError as error:
                self._documents[path] = str(error)
        known = self._documents[path]
        if isinstance(known, str):
            raise ProjectError(known)
        return known

    def text(self, path: str) -> str:
        text = self.tree.read(path)
        if text is None:
            raise ProjectError("it is missing, unreadable or too large")
        return text

    def _parse_project(self, path: str) -> Element:
        root = parse_xml(self.text(path))
        if root.tag != "Project":
            raise ProjectError("its root element is not <Project>")
        return root

    def _split(self, folder: str, pattern: str) -> tuple[str | None, str]:
        """A pattern's fixed folder, and what is left to match below it."""
        pattern = pattern.replace("\\", "/")
        cut = pattern.replace("?", "*").partition("*")[0].rfind("/") + 1
        return self.locate(folder, pattern[:cut]) if cut else folder, pattern[cut:]

    def _folder_spellings(self) -> dict[str, str]:
        if self._folders is None:
            self._folders = {}
            for path in self.tree.files:
                while (path := path.rpartition("/")[0]) and path.lower() not in self._folders:
                    self._folders[path.lower()] = path
        return self._folders


class PathMatcher:
    """The paths that an `Exclude` or a `Remove` names."""

    def __init__(self, exact: set[str], wild: list[tuple[str, re.Pattern[str]]]) -> None:
        self._exact, self._wild = exact, wild

    def __call__(self, path: str) -> bool:
        for base, rest in self._wild:
            if (inner := below(base, path)) and rest.fullmatch(inner):
                return True
        return path.lower() in self._exact


def below(folder: str, path: str) -> str:
    """The part of a path below a folder; empty if it is elsewhere."""
    prefix = folder + "/" if folder else ""
    if path[: len(prefix)].lower() == prefix.lower():
        return "" if path.startswith("../", len(prefix)) else path[len(prefix) :]
    if folder.endswith(".."):  # the folders between it and the root have no known names: only wildcards match them
        return "*/" * (prefix.count("../") - path.count("../")) + path.replace("../", "")
    return ""


@lru_cache(maxsize=1024)
def _wildcards(pattern: str) -> re.Pattern[str]:
    """All but the last `**`, and all but a name's last `*`, match atomically, so no pattern backtracks far."""
    names = [name for name in pattern.split("/") if name not in ("", ".")]
    if names and names[-1] == "**":
        names.append("*")
    runs: list[str] = [""]
    for position, name in enumerate(names, 1):
        if name == "**":
            runs.append("")
        else:
            pieces = [re.escape(piece).replace(r"\?", "[^/]") for piece in name.replace("*.*", "*").split("*")]
            runs[-1] += _spanning(pieces, "[^/]") + ("/" if position < len(names) else "")
    return re.compile(_spanning(runs, "(?:[^/]*+/)"), re.IGNORECASE)


def _spanning(pieces: list[str], gap: str) -> str:
    if len(pieces) == 1:
        return pieces[0]
    return pieces[0] + "".join(f"(?>{gap}*?{piece})" for piece in pieces[1:-1]) + f"{gap}*{pieces[-1]}"
