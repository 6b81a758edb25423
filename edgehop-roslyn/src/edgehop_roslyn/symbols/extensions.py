"""Finds the extension members that are in scope (specification 12.8.10.3). Files with like imports share them."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from edgehop_roslyn.symbols import crowds
from edgehop_roslyn.symbols.imports import Declarations, ImportScope
from edgehop_roslyn.symbols.namesakes import Project
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Candidate, Definition, Member
from edgehop_roslyn.syntax import records


class Tier(NamedTuple):
    """Those of one name that one level of scope brings. Each has its receiver for its first parameter."""

    shared: list[Candidate]
    restricted: list[Candidate]  # to their own class, or to their file


class _Declarer(NamedTuple):
    """A type of the repository's, or of a package's shape, that declares extension members."""

    context: str
    name: str
    key: str


class _Extenders:
    """The types that declare an extension member of one name, as one project sees them."""

    def __init__(self, universe: Declarations, project: Project, name: str) -> None:
        self._universe, self._project, self._name = universe, project, name
        entries = universe.index.get(records.extensions_key(name))
        declarers = {
            _Declarer(entry.context, owner, key)
            for entry in entries
            if entry.context in project.visible
            for owner, key in entry.value
        }
        self._source: dict[str, list[_Declarer]] = {}  # by namespace
        for declarer in sorted(declarers):
            self._source.setdefault(declarer.key.rpartition(".")[0], []).append(declarer)
        self._shipped = project.libraries.extenders(name)
        self._source_keys = {declarer.key for declarer in declarers}
        self.namespaces = frozenset(self._source).union(each.namespace for each in self._shipped)
        self.classes = frozenset(key.partition("+")[0] for key in self._source_keys).union(
            each.key for each in self._shipped
        )

    def tier(self, namespaces: frozenset[str], classes: frozenset[str]) -> Tier:
        """`classes` are those that `using static` names."""
        tier = Tier([], [])
        for owner in self._owners(namespaces, classes):
            for member in owner.members(self._name):
                if not (member.flags & records.EXTENSION or owner.kind == "extension"):
                    continue
                if not member.node:
                    tier.shared.append(_shipped(member))
                elif member.flags & (records.PUBLIC | records.INTERNAL) and not owner.flags & records.FILE:
                    tier.shared.append(_classic(member))
                else:
                    tier.restricted.append(_classic(member))
        self._weaken_remote(tier.shared)
        is_ours = bool(tier.shared and tier.shared[0].member.node)  # the repository's come first
        return tier._replace(shared=crowds.gathered(tier.shared, self._universe.index)) if is_ours else tier

    def _owners(self, namespaces: frozenset[str], classes: frozenset[str]) -> list[Definition]:
        owners = [
            self._universe.find(*declarer)
            for namespace in sorted(self._source if classes else namespaces)
            for declarer in self._source.get(namespace, ())
            if namespace in namespaces or declarer.key.partition("+")[0] in classes
        ]
        owners += [
            definition()
            for namespace, key, definition in self._shipped
            if (namespace in namespaces or key in classes)
            and not (key in self._source_keys and definition().flags & records.PACKAGE)
        ]
        return [owner for owner in owners if owner]

    def _weaken_remote(self, candidates: list[Candidate]) -> None:
        """Another project's internal class gives way if it is not shared with us, or if we have one of its name."""
        project = self._project
        owners = [
            (found, owner)
            for found in candidates
            if found.member.node and isinstance(owner := found.member.owner, SourceDefinition)
        ]
        own = {owner.key for _, owner in owners if owner.context == project.context}
        for candidate, owner in owners:
            if owner.context == project.context:
                continue
            if not owner.flags & candidate.member.flags & records.PUBLIC:
                candidate.is_weak |= not self._universe.shares_internals(owner.context, project)
            if not owner.flags & records.PUBLIC:
                candidate.is_weak |= owner.key in own


def tiers(scope: ImportScope, name: str) -> list[Tier]:
    """One for each level of scope that may have any, the nearest first."""
    universe, project = scope.universe, scope.project
    if not (universe.has_extension(name) or project.libraries.extenders(name)):
        return []
    extenders = universe.index.cached((_Extenders, project, name), _Extenders, universe, project, name)
    found = []
    for level in scope.levels:
        namespaces = extenders.namespaces & level.namespaces
        if level.namespace in extenders.namespaces:
            namespaces |= {level.namespace}
        classes = extenders.classes.intersection([imported.definition.key for imported in level.statics])
        if namespaces or classes:
            found.append(universe.index.cached((extenders, namespaces, classes), extenders.tier, namespaces, classes))
    return found


@cache
def _shipped(extension: Member) -> Candidate:
    return Candidate(extension, extension.owner.instance)


def _classic(member: Member) -> Candidate:
    owner = member.owner
    candidate = Candidate(member, owner.instance, member.condition is not None or owner.condition is not None)
    if isinstance(owner, SourceDefinition) and owner.kind == "extension" and (receiver := owner.receiver()):
        candidate.parameters = (receiver, *candidate.parameters)
        candidate.parameter_types = [receiver.type, *candidate.parameter_types]
        candidate.type_parameters = owner.type_parameters + candidate.type_parameters
    return candidate
