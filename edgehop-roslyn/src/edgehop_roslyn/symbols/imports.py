"""Finds namespaces, types and extension members through enclosing namespaces and `using` directives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.scope import Namespace, Scope
from edgehop_roslyn.symbols.types import Definition, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import TypeSyntax

if TYPE_CHECKING:
    from edgehop_roslyn.symbols.universe import Namesakes, Project, Universe

# A type's rank among its namesakes, the lowest winning. From `_WEAK` on, it is taken only if no scope has another:
# it is internal to a project that may have granted access where we cannot see, or in an `#if` branch not taken.
_FRAMEWORK: Final = 10_000
PACKAGE_RANK: Final = 10_001
_WEAK: Final = 20_000
_NO_TYPE: Final[tuple[int, Definition | None]] = (1_000_000, None)


class Usings(NamedTuple):
    """A namespace's body, or a compilation unit, and what it imports."""

    namespace: str
    aliases: dict[str, Type | Namespace]
    namespaces: frozenset[str]
    statics: tuple[Type, ...]


class ImportScope:
    __slots__ = ("levels", "path", "project", "universe")

    def __init__(self, universe: Universe, project: Project, path: str, levels: tuple[Usings, ...]) -> None:
        self.universe, self.project, self.path = universe, project, path
        self.levels = levels  # the innermost first

    def enter(self, namespace: str, usings: Sequence[Any], shared: Usings | None = None) -> ImportScope:
        level = self.resolve_usings(namespace, usings, shared)
        return ImportScope(self.universe, self.project, self.path, (level, *self.levels))

    def resolve_usings(self, namespace: str, usings: Sequence[Any], shared: Usings | None) -> Usings:
        """Directives do not see their neighbours, only the scopes around them."""
        bare = Usings(namespace, {}, frozenset(), ())
        if not usings:
            return shared or bare
        shared = shared or bare
        aliases, namespaces, statics = dict(shared.aliases), set(shared.namespaces), list(shared.statics)
        scope = Scope(ImportScope(self.universe, self.project, self.path, (bare, *self.levels)), inherits=False)
        for alias, is_static, written in usings:
            if not (alias or is_static):
                namespaces.add(written if isinstance(written, str) else self._imported_namespace(scope, written))
                continue
            target = _parse_name(written) if isinstance(written, str) and written[:1].isupper() else written
            if alias:
                aliases[alias] = scope.resolve_namespace_or_type(target)
            else:
                statics.append(scope.resolve(target))
        return Usings(namespace, aliases, frozenset(namespaces), tuple(dict.fromkeys(statics)))

    def _imported_namespace(self, scope: Scope, written: TypeSyntax) -> str:
        names = []
        while written and written[0] == ir.QUALIFIED:
            names.append(written[1])
            written = written[4]
        if written and written[0] == ir.NAME:
            first = scope.meaning(written[1]) if self.levels else None
            names.append(first.name if isinstance(first, Namespace) else written[1])
        return ".".join(reversed(names))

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

    def extensions(self, name: str) -> list[list[Member]]:
        """The extension members with a name, in one list for each scope that has any, the nearest first."""
        source = [owner for owner in self.universe.extension_owners(name) if owner[1] in self.project.visible]
        shipped = self.project.libraries.extenders(name)
        tiers = []
        for level in self.levels if source or shipped else ():
            statics = {imported.definition.key for imported in level.statics}
            owners: list[Definition | None] = [
                self.universe.find(context, owner, key)
                for namespace, context, owner, key in source
                if namespace == level.namespace or namespace in level.namespaces or key.partition("+")[0] in statics
            ]
            shadowed = {key for _, _, _, key in source}
            owners += [
                definition()
                for namespace, key, definition in shipped
                if (namespace == level.namespace or namespace in level.namespaces or key in statics)
                and not (key in shadowed and definition().flags & records.PACKAGE)
            ]
            members = [
                member
                for owner in owners
                if owner and not (owner.flags & records.FILE and getattr(owner, "path", None) != self.path)
                for member in owner.members(name)
                if member.flags & records.EXTENSION or owner.kind == "extension"
            ]
            if members:
                tiers.append(members)
        return tiers


def _parse_name(dotted: str) -> TypeSyntax:
    """The syntax of a name that a project file gives as text."""
    written: TypeSyntax = None
    for name in dotted.partition("<")[0].split("."):
        written = (ir.QUALIFIED, name, 0, (), written)
    return written
