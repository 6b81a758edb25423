"""The types from outside the repository: the framework's, those of restored packages, and our shapes of packages.

A type must be one object for all projects, as values pass between them. So one `Catalog` holds the assemblies of the
whole repository, and the versions of an assembly are one library whose newest version speaks first. What differs by
project is what its names can reach, which is its `Libraries`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Final, NamedTuple

from edgehop import Index, RestoredFiles
from edgehop_roslyn import framework
from edgehop_roslyn.packages.image import DAMAGE, AssemblyError
from edgehop_roslyn.packages.listing import Listed, Listing
from edgehop_roslyn.settings import PACKAGES_KEY, ProjectSettings
from edgehop_roslyn.symbols import metadata
from edgehop_roslyn.symbols.types import Definition, Type
from edgehop_roslyn.syntax import records

if TYPE_CHECKING:
    from edgehop_roslyn.packages.assembly import Assembly
    from edgehop_roslyn.packages.members import Members

_GLOBAL: Final = "global"
_CATALOGS_KEPT: Final = 4
_catalogs: Final[dict[str, Catalog]] = {}  # by digest, so that a server reads a package once for all its updates


class _Copy(NamedTuple):
    """A type in one version of an assembly."""

    assembly: Assembly
    row: int


class RestoredDefinition(metadata.MetadataDefinition):
    __slots__ = ("_catalog", "_copies", "_library", "_listed", "_nested")

    def __init__(self, catalog: Catalog, library: str, copies: Sequence[_Copy], outer: Definition | None) -> None:
        self._catalog, self._library, self._copies = catalog, library, copies
        self._listed: list[Members] | None = None
        self._nested: dict[tuple[str, int], Definition | None] = {}
        super().__init__(copies[0].assembly.type(copies[0].row), outer)

    def resolve(self, key: str) -> Definition:
        return self._catalog.resolve(key, self._library)

    def bases(self) -> tuple[Type, ...]:
        """An interface that no assembly shows is internal to one, and no source can name it."""
        listed = super().bases()
        return listed[:1] + tuple([base for base in listed[1:] if base.kind != "unknown"])

    def member_names(self) -> Sequence[str]:
        return list(dict.fromkeys(name for members in self._versions() for name in members.names()))

    def member_records(self, name: str) -> Iterable[framework.Member]:
        overloads: dict[object, framework.Member] = {}
        for members in self._versions():
            for record in members.named(name):
                signature = len(record.type_parameters), *((p.type, p.ref) for p in record.parameters)
                overloads.setdefault((signature, record.kind == "conversion" and record.type), record)
        return overloads.values()

    def nested(self, name: str, arity: int) -> Definition | None:
        if (name, arity) not in self.record.nested:
            return None
        if (name, arity) not in self._nested:
            try:
                rows = [(copy.assembly, copy.assembly.nested(copy.row).get((name, arity))) for copy in self._copies]
                copies = [_Copy(assembly, row) for assembly, row in rows if row]
                self._nested[name, arity] = RestoredDefinition(self._catalog, self._library, copies, self)
            except DAMAGE:
                self._nested[name, arity] = None
        return self._nested[name, arity]

    def _versions(self) -> list[Members]:
        if self._listed is None:
            try:
                self._listed = [assembly.members(row, assembly.type(row)) for assembly, row in self._copies]
            except DAMAGE:
                self._listed = []
        return self._listed


class Catalog:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.files = RestoredFiles()
        self._assemblies: dict[int, Assembly | None] = {}
        self._declared: dict[tuple[str, str, str, int], Definition] = {}
        self._resolved: dict[tuple[str, str], Definition] = {}
        self._views: dict[object, Libraries] = {}

    @staticmethod
    def of(index: Index) -> Catalog:
        listing: Listing = next((entry.value for entry in index.get(PACKAGES_KEY)), Listing())
        catalog = _catalogs.pop(listing.digest, None) or Catalog(listing)
        _catalogs[listing.digest], catalog.files = catalog, index.restored
        if len(_catalogs) > _CATALOGS_KEPT:
            del _catalogs[next(iter(_catalogs))]
        return catalog

    def seen_by(self, project: ProjectSettings) -> Libraries:
        """A project that is not restored sees all, since the others' packages have taken the place of our shapes."""
        aliases = project.assemblies
        if aliases is None:
            aliases = {assembly.name: (_GLOBAL,) for assembly in self.listing.assemblies}
        key = tuple(aliases.items())
        if key not in self._views:
            self._views[key] = Libraries(self, aliases)
        return self._views[key]

    def containers(self, name: str) -> Iterable[tuple[str, int]]:
        """The namespace and arity of each type with a simple name. `extern alias A` makes `N` the namespace `A.N`."""
        shipped, restored = framework.types_named(name), self.listing.types.get(name)
        if not restored:
            return shipped
        found = [(listed.namespace, listed.arity) for listed in restored]
        found += [(_dotted(alias, namespace), arity) for alias in self.listing.aliases for namespace, arity in found]
        return dict.fromkeys([*shipped, *found])

    def replaces(self, namespace: str) -> bool:
        """Whether a restored assembly has types in a namespace, so that our shapes in it are not wanted."""
        return namespace in self.listing.namespaces

    def library(self, assembly: int) -> str:
        return self.listing.assemblies[assembly].name

    def declared(self, library: str, namespace: str, name: str, arity: int) -> Definition:
        """A type that the listing has. If it is damaged, it is known by its name alone."""
        key = library, namespace, name, arity
        if key not in self._declared:
            listed = [each for each in self.listed(namespace, name, arity) if self.library(each.assembly) == library]
            copies = [_Copy(assembly, each.row) for each in listed if (assembly := self._open(each.assembly))]
            try:
                self._declared[key] = RestoredDefinition(self, library, copies, None)
            except DAMAGE:
                self._declared[key] = metadata.unknown_definition(name)
        return self._declared[key]

    def listed(self, namespace: str, name: str, arity: int) -> list[Listed]:
        return [
            each for each in self.listing.types.get(name, ()) if each.namespace == namespace and each.arity == arity
        ]

    def resolve(self, key: str, asker: str) -> Definition:
        """The type that a library's signature names: the framework's, else its own, else another library's."""
        if (key, asker) not in self._resolved:
            self._resolved[key, asker] = self._resolve(key, asker)
        return self._resolved[key, asker]

    def _resolve(self, key: str, asker: str) -> Definition:
        shipped = metadata.definition(key)
        if shipped.kind != "unknown" and not shipped.flags & records.PACKAGE:
            return shipped
        outer, _, own = key.rpartition("+" if "+" in key else ".")
        name, _, digits = own.partition("`")
        arity = int(digits) if digits.isdecimal() else 0
        if "+" in key:
            return self.resolve(outer, asker).nested(name, arity) or shipped
        libraries = [self.library(each.assembly) for each in self.listed(outer, name, arity)]
        if not libraries:
            return shipped
        return self.declared(asker if asker in libraries else libraries[0], outer, name, arity)

    def _open(self, number: int) -> Assembly | None:
        if number not in self._assemblies:
            from edgehop_roslyn.packages.assembly import Assembly

            try:
                self._assemblies[number] = Assembly(self.files.read(self.listing.assemblies[number].path) or b"")
            except AssemblyError:  # it has changed since the plan was made, which the next update will see
                self._assemblies[number] = None
                _catalogs.pop(self.listing.digest, None)
        return self._assemblies[number]


class Extender(NamedTuple):
    """A class that declares an extension method."""

    namespace: str
    key: str
    definition: Callable[[], Definition]


class Libraries:
    """What one project's names can reach. `aliases` has those of each of its assemblies, as a rule just `global`."""

    def __init__(self, catalog: Catalog, aliases: Mapping[str, Sequence[str]]) -> None:
        self._catalog, self._aliases = catalog, aliases
        self._found: dict[tuple[str, str, int], Definition | None] = {}
        self._extenders: dict[str, list[Extender]] = {}

    def find(self, container: str, name: str, arity: int) -> Definition | None:
        key = container, name, arity
        if key not in self._found:
            self._found[key] = self._find(container, name, arity)
        return self._found[key]

    def is_namespace(self, name: str) -> bool:
        return name in self._namespaces

    @cached_property
    def namespace_names(self) -> frozenset[str]:
        """The last part of each namespace."""
        return frozenset(name.rpartition(".")[-1] for name in self._namespaces)

    def extenders(self, name: str) -> Sequence[Extender]:
        """The classes with an extension method of this name."""
        if name not in self._extenders:
            catalog = self._catalog
            shipped = [
                Extender(space, key, partial(metadata.definition, key)) for space, key in framework.extensions(name)
            ]
            restored = {
                (catalog.library(e.assembly), e.namespace, e.name): None
                for e in catalog.listing.extensions.get(name, ())
            }
            self._extenders[name] = [each for each in shipped if not self._is_replaced(each.namespace, each.key)] + [
                Extender(container, _dotted(namespace, owner), partial(catalog.declared, library, namespace, owner, 0))
                for library, namespace, owner in restored
                for container in self._containers(library, namespace)
            ]
        return self._extenders[name]

    def _find(self, container: str, name: str, arity: int) -> Definition | None:
        key = _dotted(container, f"{name}`{arity}" if arity else name)
        is_shipped = (container, arity) in framework.types_named(name) and not self._is_replaced(container, key)
        if is_shipped:
            return metadata.definition(key)
        for listed in self._catalog.listing.types.get(name, ()):
            library = self._catalog.library(listed.assembly)
            if listed.arity == arity and container in self._containers(library, listed.namespace):
                return self._catalog.declared(library, listed.namespace, name, arity)
        return None

    def _is_replaced(self, namespace: str, key: str) -> bool:
        return self._catalog.replaces(namespace) and bool(metadata.definition(key).flags & records.PACKAGE)

    def _containers(self, library: str, namespace: str) -> list[str]:
        """How this project spells a library's namespace."""
        return [
            namespace if alias == _GLOBAL else _dotted(alias, namespace) for alias in self._aliases.get(library, ())
        ]

    @cached_property
    def _namespaces(self) -> frozenset[str]:
        """With every prefix. A shape's first part does not count, as the project may lack that package."""
        found = {name for name in framework.namespaces() if name.partition(".")[0] in ("System", "Microsoft")}
        for namespace, assemblies in self._catalog.listing.namespaces.items():
            for library in set(map(self._catalog.library, assemblies)):
                for name in self._containers(library, namespace):
                    while name and name not in found:
                        found.add(name)
                        name = name.rpartition(".")[0]
        return frozenset(found)


def _dotted(first: str, second: str) -> str:
    return f"{first}.{second}" if first and second else first or second
