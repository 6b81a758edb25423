"""What types and members alike need of a module's metadata: names, attributes, type parameters and type references."""

from bisect import bisect_right
from functools import cached_property
from typing import Final

from edgehop_roslyn.framework import Constructed, TypeParameter, TypeRef
from edgehop_roslyn.packages.blobs import Arities, Blob, Signature, with_tuples
from edgehop_roslyn.packages.image import read_heaps
from edgehop_roslyn.packages.tables import CODED, AttributeRow, GenericParamRow, SemanticsRow, Tables

_MAX_NESTING: Final = 32
_VARIANCES: Final = {1: "out", 2: "in"}
_IS_CLASS, _IS_STRUCT, _HAS_CONSTRUCTOR = 0x4, 0x8, 0x10
_ATTRIBUTE_PARENT: Final = AttributeRow._fields.index("parent")
_GENERIC_OWNER: Final = GenericParamRow._fields.index("owner")
_SEMANTICS_OWNER: Final = SemanticsRow._fields.index("owner")
OWNER, TARGET = 0, 1  # the columns of a `LinkRow`


class Attributes:
    """Those of one row, by their classes' simple names."""

    def __init__(self, heap: bytes, values: dict[str, list[int]]) -> None:
        self._heap, self._values = heap, values

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def arguments(self, name: str) -> list[Blob]:
        """Of each attribute with this name."""
        blobs = [Blob(self._heap, offset) for offset in self._values.get(name, ())]
        for blob in blobs:
            blob.take(2)  # the prolog
        return blobs

    def name_tuples(self, written: TypeRef) -> TypeRef:
        if isinstance(written, (str, int)):
            return written
        lists = self.arguments("TupleElementNamesAttribute")
        return with_tuples(written, (blob.string() for blob in lists for _ in range(blob.integer())))


class Module:
    def __init__(self, data: bytes) -> None:
        self._heaps = read_heaps(data)
        self.string = self._heaps.string
        self.tables = Tables(self._heaps.tables)
        self._keys: dict[int, str] = {}
        self._attribute_names: dict[int, str] = {}

    def signature(self, offset: int, arities: Arities) -> Signature:
        return Signature(Blob(self._heaps.blobs, offset), self.key, arities)

    def type(self, index: int, arities: Arities) -> TypeRef:
        """That of a coded index."""
        table, row = CODED["TypeDefOrRef"].split(index)
        return self.signature(self.tables.type_specs[row], arities).type() if table == "TypeSpec" else self.key(index)

    def key(self, index: int, depth: int = 0) -> str:
        """A type is known by its name, whichever assembly has it, so forwarders and facades need no following."""
        if index not in self._keys:
            if depth > _MAX_NESTING:
                raise ValueError("types nest too deeply")
            coded = CODED["TypeDefOrRef"]
            table, row = coded.split(index)
            if table == "TypeDef":
                name, namespace = self.tables.types[row].name, self.tables.types[row].namespace
                outer = self.outer(row)
            elif table == "TypeRef":
                scope, name, namespace = self.tables.type_refs[row]
                scope_table, outer = CODED["ResolutionScope"].split(scope)
                outer *= scope_table == "TypeRef"
            else:
                raise ValueError("a signature names another")
            own = f"{self.string(namespace)}.{self.string(name)}".removeprefix(".")
            self._keys[index] = f"{self.key(coded.join(table, outer), depth + 1)}+{own}" if outer else own
        return self._keys[index]

    def outer(self, type_row: int) -> int:
        """0 for a type that is not nested."""
        return next((self.tables.nesting[row].target for row in self.tables.search("NestedClass", OWNER, type_row)), 0)

    def accessors(self, table: str, row: int) -> list[SemanticsRow]:
        rows = self.tables.search("MethodSemantics", _SEMANTICS_OWNER, CODED["HasSemantics"].join(table, row))
        return [self.tables.semantics[each] for each in rows]

    def attributes(self, table: str, row: int) -> Attributes:
        values: dict[str, list[int]] = {}
        for each in self.tables.search(
            "CustomAttribute", _ATTRIBUTE_PARENT, CODED["HasCustomAttribute"].join(table, row)
        ):
            attribute = self.tables.attributes[each]
            values.setdefault(self._attribute_name(attribute.constructor), []).append(attribute.value)
        return Attributes(self._heaps.blobs, values)

    def generic_rows(self, table: str, row: int) -> list[int]:
        return self.tables.search("GenericParam", _GENERIC_OWNER, CODED["TypeOrMethodDef"].join(table, row))

    def type_parameter(self, row: int, arities: Arities) -> TypeParameter:
        parameter = self.tables.generic_parameters[row]
        is_struct = bool(parameter.flags & _IS_STRUCT)
        constraints = []
        for each in self.tables.search("GenericParamConstraint", OWNER, row):
            constraint = self.type(self.tables.constraints[each].target, arities)
            if constraint != "System.Object" and not (is_struct and constraint == "System.ValueType"):
                constraints.append(self.attributes("GenericParamConstraint", each).name_tuples(constraint))
        special = {
            "class": bool(parameter.flags & _IS_CLASS),
            "struct": is_struct,
            "unmanaged": is_struct and "IsUnmanagedAttribute" in self.attributes("GenericParam", row),
            "new": bool(parameter.flags & _HAS_CONSTRUCTOR) and not is_struct,
        }
        words = tuple([word for word, holds in special.items() if holds])
        return TypeParameter(
            self.string(parameter.name), _VARIANCES.get(parameter.flags & 3, ""), tuple(constraints), words
        )

    def _attribute_name(self, constructor: int) -> str:
        if constructor not in self._attribute_names:
            table, row = CODED["CustomAttributeType"].split(constructor)
            if table == "Method":
                table, row = "TypeDef", bisect_right(self.first_methods, row)
            else:
                table, row = CODED["MemberRefParent"].split(self.tables.member_refs[row].parent)
            name = ""  # a generic attribute, which is none that we look for
            if table != "TypeSpec":
                name = self.key(CODED["TypeDefOrRef"].join(table, row)).rpartition(".")[-1]
            self._attribute_names[constructor] = name
        return self._attribute_names[constructor]

    @cached_property
    def first_methods(self) -> list[int]:
        return [row.first_method for row in self.tables.types]


def key_of(written: TypeRef | None) -> str | None:
    if isinstance(written, Constructed):
        return written.key
    return written if isinstance(written, str) else None
