"""All the source symbols behind one index, loaded by name as they are asked for."""

from __future__ import annotations

from edgehop import Index
from edgehop_roslyn.settings import GENERATED_KEY
from edgehop_roslyn.symbols.imports import ImportScope, Usings
from edgehop_roslyn.symbols.libraries import Catalog
from edgehop_roslyn.symbols.namesakes import Namesakes, Parts, Project
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Home
from edgehop_roslyn.symbols.usings import resolve_usings
from edgehop_roslyn.syntax import records
from edgehop_roslyn.syntax.records import Imports


class Universe:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.home: Home = {}
        self.catalog = Catalog.of(index)  # every file depends on it, through its `Project`
        self.generated = frozenset(path for entry in index.get(GENERATED_KEY) for path in entry.value)  # and on these

    @staticmethod
    def of(index: Index) -> Universe:
        universe: Universe | None = index.shared.get(Universe)
        if universe is None:
            universe = index.shared[Universe] = Universe(index)
        return universe

    def project(self, context: str) -> Project:
        return self.index.cached((Project, context), Project, self.index, context)

    def namesakes(self, name: str) -> Namesakes:
        return self.index.cached(name, Namesakes, self.index, self.catalog, name)

    def definition(self, parts: Parts) -> SourceDefinition:
        return self.index.cached(parts, SourceDefinition, self, parts)

    def find(self, context: str, name: str, key: str) -> SourceDefinition | None:
        """The type that a project declares under a key."""
        container = key[: max(key.rfind("+"), 0) or max(key.rfind("."), 0)]
        for parts in self.namesakes(name).source.get(container, ()):
            if parts.context == context and parts.header.key == key:
                return self.definition(parts)
        return None

    def has_extension(self, name: str) -> bool:
        return bool(self.index.get(records.extensions_key(name)))

    def converting_types(self) -> frozenset[str]:
        """The keys of those that declare an implicit conversion."""
        return self.index.cached((Universe, "converting"), self._converting_types)

    def _converting_types(self) -> frozenset[str]:
        return frozenset(key for entry in self.index.get(records.CONVERSIONS_KEY) for key in entry.value)

    def shares_internals(self, context: str, viewer: Project) -> bool:
        if context == viewer.context or viewer.is_test:  # builds grant tests access in ways that we cannot all see
            return True
        return viewer.assembly in self.index.cached(("friends", context), self._friends, context)

    def _friends(self, context: str) -> set[str]:
        declared = (name for entry in self.index.get(records.globals_key(context)) for name in entry.value.friends)
        return {*self.project(context).settings.friends, *declared}

    def imports(self, path: str, context: str, number: int) -> ImportScope:
        """One of a file's scopes of `using` directives."""
        return self.index.cached((path, context, number), self._imports, path, context, number)

    def _imports(self, path: str, context: str, number: int | None) -> ImportScope:
        listed = next(entry.value for entry in self.index.get(records.imports_key(path)) if entry.context == context)
        lineage: list[Imports] = []
        while number is not None:
            lineage.append(listed[number])
            number = lineage[-1].parent
        scope = ImportScope(self, self.project(context), path, ())
        shared: Usings | None = self.index.cached((Usings, context), self._global_usings, context)
        for imports in reversed(lineage):
            scope, shared = scope.inside(resolve_usings(scope, imports.namespace, imports.usings, shared)), None
        return scope

    def _global_usings(self, context: str) -> Usings:
        project = self.project(context)
        generated = [records.Using(*using) for using in project.settings.usings]
        written = [using for entry in self.index.get(records.globals_key(context)) for using in entry.value.usings]
        return resolve_usings(ImportScope(self, project, "", ()), "", [*generated, *written], None)
