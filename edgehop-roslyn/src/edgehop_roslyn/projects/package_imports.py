"""The MSBuild files that packages add to a project. They are evaluated for their global usings alone."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Final
from xml.etree.ElementTree import Element

from edgehop import RestoredFiles
from edgehop_roslyn.projects.evaluation import PackageImports
from edgehop_roslyn.projects.files import ProjectError, parse_xml

_MAX_DEPTH: Final = 4
_OWN_FOLDER: Final = "$(MSBuildThisFileDirectory)"


class PackageFiles:
    """Parses each file once for all projects."""

    def __init__(self, disk: RestoredFiles) -> None:
        self._disk = disk
        self._documents: dict[str, Element] = {}

    def with_usings(self, paths: Sequence[str]) -> PackageImports | None:
        """The files of the packages that add a using; None if there is none."""
        documents = {path: self._document(path, 0) for path in paths}
        folders = {posixpath.dirname(path) for path, root in documents.items() if root.find(".//Using") is not None}

        def ending_in(suffix: str) -> list[Element]:
            return [r for path, r in documents.items() if path.endswith(suffix) and posixpath.dirname(path) in folders]

        return PackageImports(ending_in(".props"), ending_in(".targets")) if folders else None

    def _document(self, path: str, depth: int) -> Element:
        if path not in self._documents:
            root = self._documents[path] = Element("Project")
            text = self._disk.text(path) or ""
            try:
                parts = parse_xml(text) if any(word in text for word in ("Using", "<Import")) else Element("Project")
            except ProjectError:
                return root
            root.extend(list(self._inlined(parts, posixpath.dirname(path), depth)))
        return self._documents[path]

    def _inlined(self, parts: Element, folder: str, depth: int) -> Iterator[Element]:
        """The evaluator follows no import out of the repository, so each becomes a group that holds what it names."""
        for part in parts:
            if part.tag in ("PropertyGroup", "ItemGroup", "Choose"):
                yield part
            elif part.tag == "Import" and depth < _MAX_DEPTH:
                named = part.get("Project", "").removeprefix(_OWN_FOLDER).replace("\\", "/").lstrip("/")
                if "$" not in named:
                    group = Element("ImportGroup", Condition=part.get("Condition", ""))
                    group.extend(list(self._document(posixpath.normpath(f"{folder}/{named}"), depth + 1)))
                    yield group
