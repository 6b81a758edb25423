"""MSBuild's first pass over a project: properties and imports, in order. Item groups are set aside for the second."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from edgehop_roslyn.projects import sdk
from edgehop_roslyn.projects.conditions import holds
from edgehop_roslyn.projects.files import Files, ProjectError, has_wildcard
from edgehop_roslyn.projects.properties import Properties

MAX_IMPORT_DEPTH = 100


class ItemGroup(NamedTuple):
    element: Element
    file: str
    is_chosen: bool  # it stands in a `<Choose>`


class PackageImports(NamedTuple):
    """The MSBuild files of packages, which come before and after the project's own text."""

    props: Sequence[Element] = ()
    targets: Sequence[Element] = ()


def split(text: str) -> list[str]:
    return [part for written in text.split(";") if (part := written.strip())]


class Evaluation:
    """A missing import is passed over, as most come from packages or Visual Studio. A broken one is noted."""

    def __init__(
        self, files: Files, path: str, root: Element, fixed: Mapping[str, str], packages: PackageImports
    ) -> None:
        self.files, self.path, self._packages = files, path, packages
        self.properties = Properties(files, path, fixed)
        self.item_groups: list[ItemGroup] = []
        self.broken_imports: dict[str, str] = {}
        self._imported = {path}
        self._depth = 0
        self._has_sdk_targets = False

        sdks = split(root.get("Sdk", "")) + [element.get("Name", "") for element in root.findall("Sdk")]
        if sdks:
            self._begin_sdk(sdks)
        elif not any("Sdk" in element.attrib for element in root.findall("Import")):
            self._import_directory_file("Props")
        self._walk(root)
        self._end_sdk()

    @property
    def is_sdk_style(self) -> bool:
        return bool(self.properties["UsingMicrosoftNETSdk"])

    def _begin_sdk(self, names: list[str]) -> None:
        is_first = not self.is_sdk_style
        for name in names:
            for flag in sdk.flags(name):
                self.properties[flag] = "true"
        if is_first:
            self._import_directory_file("Props")
            self._import(self.files.above(self.properties.folder, "Directory.Packages.props"))
            for root in (*self._packages.props, sdk.PROPS):
                self._walk(root)

    def _end_sdk(self) -> None:
        if not self._has_sdk_targets:
            self._has_sdk_targets = True
            if self.is_sdk_style:
                for root in (sdk.TARGETS, *self._packages.targets):
                    self._walk(root)
            self._import_directory_file("Targets")

    def _import_directory_file(self, kind: str) -> None:
        folder = self.properties.folder
        if self.properties[f"ImportDirectoryBuild{kind}"].lower() == "false":
            return
        if named := self.properties[f"DirectoryBuild{kind}Path"]:
            self._import(self.files.find(folder, named))
        else:
            self._import(self.files.above(folder, f"Directory.Build.{kind.lower()}"))

    def _walk(self, parent: Element, is_chosen: bool = False) -> None:
        properties = self.properties
        # `Exists` starts here for imports and property groups, and at the project for all else.
        here = posixpath.dirname(properties.this_file)
        for element in parent:
            if element.tag == "ItemGroup":
                self.item_groups.append(ItemGroup(element, properties.this_file, is_chosen))
            elif element.tag == "PropertyGroup" and self._holds(element, here):
                for child in element:
                    if self._holds(child, properties.folder):
                        properties[child.tag] = properties.expand(child.text or "").strip()
            elif element.tag == "Choose":
                chosen = next((branch for branch in element if self._holds(branch, properties.folder)), None)
                if chosen is not None:
                    self._walk(chosen, True)
            elif element.tag == "ImportGroup" and self._holds(element, here):
                self._walk(element)
            elif element.tag == "Import" and self._holds(element, here):
                self._follow(element)

    def _holds(self, element: Element, folder: str) -> bool:
        condition = element.get("Condition")
        return not condition or holds(condition, self.properties.expand, lambda path: self.files.exists(folder, path))

    def _follow(self, element: Element) -> None:
        written = self.properties.expand(element.get("Project", ""))
        if name := element.get("Sdk"):
            if written.lower() == "sdk.props":
                self._begin_sdk([name])
            elif written.lower() == "sdk.targets":
                self._end_sdk()
            return
        folder = posixpath.dirname(self.properties.this_file)
        for pattern in split(written):
            paths = self.files.glob(folder, pattern) if has_wildcard(pattern) else [self.files.find(folder, pattern)]
            for path in paths:
                self._import(path)

    def _import(self, path: str | None) -> None:
        if path is None or path in self._imported:
            return
        self._imported.add(path)
        if self._depth >= MAX_IMPORT_DEPTH:
            raise ProjectError(f"its imports nest more than {MAX_IMPORT_DEPTH} deep")
        try:
            root = self.files.document(path)
        except ProjectError as error:
            self.broken_imports[path] = str(error)
            return
        importer = self.properties.this_file
        self.properties.enter(path)
        self._depth += 1
        self._walk(root)
        self._depth -= 1
        self.properties.enter(importer)
