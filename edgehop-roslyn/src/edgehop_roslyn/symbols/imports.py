"""Finds namespaces and types through enclosing namespaces and `using` directives.

In `using System; namespace Shop.Web;` there are three levels, searched from the inside (specification 7.8): `Shop.Web`,
`Shop`, and the file with its `System`. At each, what the namespace itself declares beats an alias, and that an import.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple, Protocol

from edgehop import Index
from edgehop_roslyn.symbols.namesakes import PACKAGE_RANK, Namesakes, Parts, Project
from edgehop_roslyn.symbols.types import Definition, Namespace, Type
from edgehop_roslyn.syntax import records

# A type's rank among its namesakes, the lowest winning. From `_WEAK` on, it is taken only if no scope has another:
# it is internal to a project that may have granted access where we cannot see, or in an `#if` branch not taken.
_FRAMEWORK: Final = 10_000
_WEAK: Final = 20_000
_NO_TYPE: Final[tuple[int, Definition | None]] = (1_000_000, None)


class Usings(NamedTuple):
    """A namespace's body, or a compilation unit, and what it imports."""

    namespace: str
    aliases: dict[str, Type | Namespace]
    namespaces: frozenset[str]
    statics: tuple[Type, ...]


class Declarations(Protocol):
    """The universe, as scopes need it. It builds scopes in turn, to resolve what it declares."""

    index: Index

    def namesakes(self, name: str) -> Namesakes: ...

    def definition(self, parts: Parts) -> Definition: ...

    def find(self, context: str, name: str, key: str) -> Definition | None: ...

    def has_extension(self, name: str) -> bool: ...

    def converting_types(self) -> frozenset[str]: ...

    def shares_internals(self, context: str, viewer: Project) -> bool: ...


class ImportScope:
    __slots__ = ("levels", "path", "project", "universe")

    def __init__(self, universe: Declarations, project: Project, path: str, levels: tuple[Usings, ...]) -> None:
        self.universe, self.project, self.path = universe, project, path
        self.levels = levels  # the innermost first

    def inside(self, level: Usings) -> ImportScope:
        return ImportScope(self.universe, self.project, self.path, (level, *self.levels))

    def find(self, name: str, arity: int, namesakes: Namesakes) -> Definition | Type | Namespace | None:
        """What a simple name means outside any type. An alias gives its target, already constructed."""
        containers = namesakes.containers
        may_be_namespace = not arity and bool(namesakes.namespaces or name in self.project.libraries.namespace_names)
        weak = _NO_TYPE
        for namespace, aliases, namespaces, statics in self.levels:
            if may_be_namespace and self._is_namespace(namesakes, namespace, name):
                return Namespace(f"{namespace}.{name}" if namespace else name)
            best = self._best(namesakes, (namespace,), name, arity) if namespace in containers else _NO_TYPE
            if best[0] < _WEAK:
                return best[1]
            if aliases and not arity and name in aliases:
                return aliases[name]
            shared = namespaces and containers & namespaces
            imported = self._best(namesakes, sorted(shared), name, arity) if shared else _NO_TYPE
            if imported[0] < _WEAK:
                return imported[1]
            for owner in statics:
                if nested := owner.definition.nested(name, arity):
                    return nested
            if weak is _NO_TYPE:
                weak = imported if best is _NO_TYPE else best
        return weak[1]

    def is_ambiguous(self, name: str, arity: int) -> bool:
        """Whether two `using`s bring in a type of that name (CS0104). `find` is lenient, and takes the nearer."""
        namesakes = self.universe.namesakes(name)
        for namespace, aliases, namespaces, _ in self.levels:
            if self._best(namesakes, (namespace,), name, arity)[0] < _WEAK or (aliases and name in aliases):
                return False
            ranks = [self._best(namesakes, (each,), name, arity)[0] for each in namesakes.containers & namespaces]
            if bearers := sum(rank < _WEAK for rank in ranks):
                return bearers > 1
        return False

    def find_in(self, namespace: str, name: str, arity: int) -> Definition | None:
        return self._best(self.universe.namesakes(name), (namespace,), name, arity)[1]

    def _is_namespace(self, namesakes: Namesakes, parent: str, name: str) -> bool:
        if parent in namesakes.namespaces and not namesakes.namespaces[parent].isdisjoint(self.project.visible):
            return True
        return self.project.libraries.is_namespace(f"{parent}.{name}" if parent else name)

    def _best(
        self, namesakes: Namesakes, containers: Iterable[str], name: str, arity: int
    ) -> tuple[int, Definition | None]:
        best = _NO_TYPE
        for container in containers:
            for parts in namesakes.source.get(container, ()):
                rank = self.project.visible.get(parts.context)
                if rank is None or len(parts.header.type_parameters) != arity or parts.header.outer_name:
                    continue
                if parts.flags & records.FILE:
                    if parts.path != self.path:
                        continue
                    rank = -1
                is_hidden = not parts.flags & records.PUBLIC
                if parts.header.condition or (
                    is_hidden and not self.universe.shares_internals(parts.context, self.project)
                ):
                    rank += _WEAK + 1
                if rank < best[0]:
                    best = (rank, self.universe.definition(parts))
            is_outside = best[0] > _FRAMEWORK and arity in namesakes.framework.get(container, ())
            if is_outside and (found := self.project.libraries.find(container, name, arity)):
                rank = PACKAGE_RANK if found.flags & records.PACKAGE else _FRAMEWORK
                if rank < best[0]:
                    best = (rank, found)
        return best
