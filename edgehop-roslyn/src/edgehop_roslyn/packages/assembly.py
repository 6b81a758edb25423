"""The types that an assembly shows to other code. A type is named by its row."""

from collections.abc import Iterator
from functools import cached_property
from typing import Final

from edgehop_roslyn import framework
from edgehop_roslyn.framework import TypeRef
from edgehop_roslyn.packages.blobs import Arities
from edgehop_roslyn.packages.image import DAMAGE, AssemblyError
from edgehop_roslyn.packages.members import Members
from edgehop_roslyn.packages.module import OWNER, TARGET, Module, key_of
from edgehop_roslyn.packages.tables import CODED

_VISIBILITY, _PUBLIC, _NESTED_PUBLIC, _NESTED_PROTECTED, _NESTED_PROTECTED_INTERNAL = 7, 1, 2, 4, 7
_VISIBLE_IF_NESTED: Final = (_NESTED_PUBLIC, _NESTED_PROTECTED, _NESTED_PROTECTED_INTERNAL)
_INTERFACE, _ABSTRACT, _SEALED = 0x20, 0x80, 0x100
_MODIFIERS: Final = {_ABSTRACT: framework.ABSTRACT, _SEALED: framework.SEALED, _ABSTRACT | _SEALED: framework.STATIC}
_KINDS_BY_BASE: Final[dict[str | None, str]] = {
    "System.Enum": "enum",
    "System.ValueType": "struct",
    "System.MulticastDelegate": "delegate",
}


class Assembly:
    """Opening one checks its headers and the bounds of its tables. Damage further in raises one of `DAMAGE` later."""

    def __init__(self, data: bytes) -> None:
        try:
            self._module = Module(data)
            self._tables = self._module.tables
            identity = self._tables.assemblies[1]
            self.name = self._module.string(identity.name)
            self.version = (identity.major, identity.minor, identity.build, identity.revision)
        except DAMAGE as error:
            raise AssemblyError("damaged") from error
        if self._module.first_methods != sorted(self._module.first_methods):
            raise AssemblyError("damaged")

    def top_level(self) -> Iterator[int]:
        for row, declared in enumerate(self._tables.types, 1):
            if declared.flags & _VISIBILITY != _PUBLIC or not self.name_and_arity(row)[0].isidentifier():
                continue
            if "TypeIdentifierAttribute" not in self._module.attributes(
                "TypeDef", row
            ):  # an embedded copy of a COM type
                yield row

    def nested(self, outer: int) -> dict[tuple[str, int], int]:
        """By name and arity."""
        rows = [self._tables.nesting[each].owner for each in self._tables.search("NestedClass", TARGET, outer)]
        visible = {self.name_and_arity(row): row for row in rows if self._is_visible(row)}
        return {(name, arity): row for (name, arity), row in visible.items() if name.isidentifier()}

    def key(self, row: int) -> str:
        return self._module.key(CODED["TypeDefOrRef"].join("TypeDef", row))

    def name_and_arity(self, row: int) -> tuple[str, int]:
        """A nested type repeats the type parameters of those around it, which do not count."""
        module = self._module
        arity = len(module.generic_rows("TypeDef", row))
        if arity and (outer := module.outer(row)):
            arity = max(arity - len(module.generic_rows("TypeDef", outer)), 0)
        return module.string(self._tables.types[row].name).removesuffix(f"`{arity}"), arity

    def has_extensions(self, row: int) -> bool:
        return bool(self._tables.types[row].flags & _SEALED) and "ExtensionAttribute" in self._module.attributes(
            "TypeDef", row
        )

    def type(self, row: int) -> framework.Type:
        module, declared = self._module, self._tables.types[row]
        key, attributes = self.key(row), module.attributes("TypeDef", row)
        generic_rows = module.generic_rows("TypeDef", row)
        arities = Arities(len(generic_rows))
        base = attributes.name_tuples(module.type(declared.base, arities)) if declared.base else None
        flags = _MODIFIERS.get(declared.flags & (_ABSTRACT | _SEALED), 0)
        if declared.flags & _VISIBILITY not in (_PUBLIC, _NESTED_PUBLIC):
            flags |= framework.PROTECTED
        if "IsByRefLikeAttribute" in attributes:
            flags |= framework.REF_LIKE
        kind = "class" if key == "System.Enum" else _KINDS_BY_BASE.get(key_of(base), "class")
        return framework.Type(
            key,
            key.partition("+")[0].rpartition(".")[0],
            *self.name_and_arity(row),
            kind="interface" if declared.flags & _INTERFACE else kind,
            flags=flags,
            type_parameters=tuple([module.type_parameter(each, arities) for each in generic_rows]),
            base=base,
            interfaces=tuple(self._interfaces(row, arities)),
            nested=tuple(self.nested(row)),
            cascading=tuple([blob.string() or "" for blob in attributes.arguments("CascadingTypeParameterAttribute")]),
            package=None,
        )

    def members(self, row: int, owner: framework.Type) -> Members:
        return Members(self._module, row, owner)

    def _interfaces(self, row: int, arities: Arities) -> Iterator[TypeRef]:
        for each in self._tables.search("InterfaceImpl", OWNER, row):
            interface = self._module.type(self._tables.interfaces[each].target, arities)
            if key_of(interface) not in self._hidden_interfaces:
                yield self._module.attributes("InterfaceImpl", each).name_tuples(interface)

    @cached_property
    def _hidden_interfaces(self) -> set[str]:
        rows = [row for row, declared in enumerate(self._tables.types, 1) if declared.flags & _INTERFACE]
        return {self.key(row) for row in rows if not self._is_visible(row)}

    def _is_visible(self, row: int) -> bool:
        return self._tables.types[row].flags & _VISIBILITY in (_PUBLIC, *_VISIBLE_IF_NESTED)
