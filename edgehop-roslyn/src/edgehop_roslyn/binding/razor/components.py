"""Which component a tag means, and what parameters that component takes."""

from __future__ import annotations

from typing import Final, NamedTuple

from edgehop import Index
from edgehop_roslyn import framework
from edgehop_roslyn.symbols import metadata
from edgehop_roslyn.symbols.imports import ImportScope
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Member, Type, substitute
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code

COMPONENT: Final = metadata.definition("Microsoft.AspNetCore.Components.IComponent")


class ComponentParameter(NamedTuple):
    member: Member
    type: Type  # in terms of the component's own type parameters


class Component:
    """Looks its parameters up as they are asked for. Their names ignore case."""

    def __init__(self, index: Index, definition: Definition) -> None:
        self.definition = definition
        self.type_parameters = {parameter.definition.name: parameter for parameter in definition.type_parameters}
        self._index = index
        self._chain = definition.ancestry().chain
        self.has_unknown_base = any(base.kind == "unknown" for base in self._chain)
        self._spellings: dict[str, dict[str, None]] = {}
        for base in self._chain:
            for name in base.definition.member_names():
                self._spellings.setdefault(name.lower(), {})[name] = None
        # The type parameters that it hands down to the components inside its tag.
        self.cascading = [name for base in self._chain for name in _cascading(base.definition)]

    def parameter(self, name: str) -> ComponentParameter | None:
        spellings = self._spellings.get(name.lower())
        return self._index.cached((self, name), self._find, name, spellings) if spellings else None

    def _find(self, written: str, spellings: dict[str, None]) -> ComponentParameter | None:
        for name in sorted(spellings, key=lambda name: name != written):
            declared = [(m, base) for base in self._chain for m in base.definition.members(name) if not m.interface]
            for member, _ in declared:
                if _is_parameter(member):
                    nearest, base = declared[0]
                    return ComponentParameter(nearest, substitute(nearest.type, base.mapping))
                if not member.flags & records.OVERRIDE:
                    break
        return None


def components_named(imports: ImportScope, tag: str) -> list[Component]:
    """A tag sees the namespaces around its file and those of `@using`, but no alias and no global using."""
    universe = imports.universe
    qualifier, _, name = tag.rpartition(".")
    usings = imports.levels[0]
    namespaces = {qualifier} if qualifier else {level.namespace for level in imports.levels} | usings.namespaces
    namesakes = universe.namesakes(name)
    visible = imports.project.visible
    declared = [
        parts
        for container, listed in namesakes.source.items()
        if container in namespaces or (not qualifier and container.rpartition(".")[0] in namespaces)
        for parts in listed
        if parts.context in visible and (container in namespaces or parts.header.outer_name)
    ]
    declared.sort(key=lambda parts: (parts.header.condition is not None, visible[parts.context]))
    definitions: list[Definition] = [universe.definition(parts) for parts in declared]
    definitions += [
        found
        for namespace, arities in namesakes.framework.items()
        if namespace in namespaces
        for arity in arities
        if (found := imports.project.libraries.find(namespace, name, arity))
    ]
    index = universe.index
    return [index.cached((Component, d), Component, index, d) for d in definitions if _is_component(d)]


def _is_component(definition: Definition) -> bool:
    if definition.kind != "class" or definition.flags & records.ABSTRACT or not definition.flags & records.PUBLIC:
        return False
    ancestry = definition.ancestry()
    return COMPONENT in ancestry.by_definition or any(base.kind == "unknown" for base in ancestry.chain)


def _is_parameter(member: Member) -> bool:
    if member.flavor != "property" or member.is_static or not member.flags & records.PUBLIC:
        return False
    if member.record:
        return bool(member.record.flags & framework.PARAMETER)
    return any(written.name == "Parameter" for written in member.header.attributes)


def _cascading(definition: Definition) -> list[str]:
    if isinstance(definition, metadata.MetadataDefinition):
        return list(definition.record.cascading)
    attributes = definition.attributes() if isinstance(definition, SourceDefinition) else []
    return [_constant(a.arguments[0]) for a in attributes if a.name == "CascadingTypeParameter" and a.arguments]


def _constant(code: Code) -> str:
    """The value of `"T"` or `nameof(T)`."""
    if isinstance(code, ir.NameOf):
        return ir.last_name(code.value) or ""
    return (code.text or "") if isinstance(code, ir.String) else ""
