"""What the index holds under one project, one simple name or one type, before any of it is a symbol."""

from typing import Final

from edgehop import Index
from edgehop_roslyn.settings import GENERATED_KEY, ProjectSettings, package_names_key, project_key
from edgehop_roslyn.symbols.libraries import Catalog
from edgehop_roslyn.syntax import records
from edgehop_roslyn.syntax.records import TypeHeader

PACKAGE_RANK: Final = 10_001  # that of a package's shape among its namesakes; see `imports`


class Parts:
    """The headers of one type in one project, by path. Those in `#if` branches not taken count only when alone."""

    __slots__ = ("by_path", "context", "flags", "header", "headers", "lists_bases", "path")

    def __init__(self, context: str, header: TypeHeader, path: str) -> None:
        self.context, self.header, self.path, self.flags = context, header, path, header.flags
        self.headers, self.by_path = [(path, header)], {path: [header]}
        self.lists_bases = bool(header.bases)

    def add(self, header: TypeHeader, path: str) -> None:
        self.lists_bases |= bool(header.bases)
        if self.header.condition and not header.condition:
            self.header, self.path, self.flags, self.headers = header, path, header.flags, [(path, header)]
            self.by_path = {path: [header]}
        elif self.header.condition or not header.condition:
            self.flags |= header.flags
            self.headers.append((path, header))
            self.by_path.setdefault(path, []).append(header)
            if records.is_markup(self.path):  # the code behind it is where people look for the class
                self.header, self.path = header, path


class Project:
    __slots__ = ("assembly", "context", "is_test", "libraries", "packages", "settings", "visible")

    def __init__(self, index: Index, context: str) -> None:
        entries = index.get(project_key(context))
        self.context = context
        self.settings: ProjectSettings = entries[0].value if entries else ProjectSettings()
        self.libraries = Catalog.of(index).seen_by(self.settings)
        index.get(GENERATED_KEY)  # which the universe holds for all files
        self.packages = index.names(package_names_key(context))
        self.assembly = self.settings.assembly
        self.is_test = self.settings.is_test or "Test" in (self.assembly or "")
        # Itself and the projects that it references, each with its distance.
        self.visible = {seen: rank for rank, seen in enumerate([context, *self.settings.references])}
        self.visible |= {entry.context: PACKAGE_RANK for entry in index.get(records.SHAPES_KEY)}


class Namesakes:
    """Everything with one simple name, by the namespace or the type that holds it."""

    __slots__ = ("containers", "framework", "has_nested", "namespaces", "source")

    def __init__(self, index: Index, catalog: Catalog, name: str) -> None:
        self.source: dict[str, list[Parts]] = {}
        self.namespaces: dict[str, set[str]] = {}  # the projects that declare it, by parent
        self.framework: dict[str, list[int]] = {}  # the arities of those from outside the repository
        merged: dict[tuple[str, str], Parts] = {}
        for entry in index.get(records.names_key(name)):
            path, context = entry.path, entry.context
            headers: list[TypeHeader] = entry.value
            for header in headers:
                if not path and catalog.replaces(header.container):
                    continue  # a framework's shape of a package that is restored
                parts = merged.get((context, header.key))
                if parts is None:
                    parts = merged[context, header.key] = Parts(context, header, path)
                    self.source.setdefault(header.container, []).append(parts)
                else:
                    parts.add(header, path)
        for entry in index.get_distinct(records.namespaces_key(name)):
            for parent in entry.value:
                self.namespaces.setdefault(parent, set()).add(entry.context)
        for namespace, arity in catalog.containers(name):
            self.framework.setdefault(namespace, []).append(arity)
        self.has_nested = any(parts.header.outer_name for parts in merged.values())
        self.containers = {*self.source, *self.framework, *self.namespaces}
