"""The metadata tables (ECMA-335 II.22 and II.24.2.6). Rows count from 1, and are decoded as they are asked for."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from typing import Final, Generic, NamedTuple, TypeVar

from edgehop_roslyn.packages.image import AssemblyError

Row = TypeVar("Row")

# The columns of each table, in the tables' order. A column is a struct code, a heap, a table or a coded index.
_COLUMNS: Final = {
    "Module": "H string guid guid guid",
    "TypeRef": "ResolutionScope string string",
    "TypeDef": "I string string TypeDefOrRef Field Method",
    "FieldPtr": "Field",
    "Field": "H string blob",
    "MethodPtr": "Method",
    "Method": "I H H string blob Param",
    "ParamPtr": "Param",
    "Param": "H H string",
    "InterfaceImpl": "TypeDef TypeDefOrRef",
    "MemberRef": "MemberRefParent string blob",
    "Constant": "H HasConstant blob",
    "CustomAttribute": "HasCustomAttribute CustomAttributeType blob",
    "FieldMarshal": "HasFieldMarshal blob",
    "DeclSecurity": "H HasDeclSecurity blob",
    "ClassLayout": "H I TypeDef",
    "FieldLayout": "I Field",
    "StandAloneSig": "blob",
    "EventMap": "TypeDef Event",
    "EventPtr": "Event",
    "Event": "H string TypeDefOrRef",
    "PropertyMap": "TypeDef Property",
    "PropertyPtr": "Property",
    "Property": "H string blob",
    "MethodSemantics": "H Method HasSemantics",
    "MethodImpl": "TypeDef MethodDefOrRef MethodDefOrRef",
    "ModuleRef": "string",
    "TypeSpec": "blob",
    "ImplMap": "H MemberForwarded string ModuleRef",
    "FieldRva": "I Field",
    "EncLog": "I I",
    "EncMap": "I",
    "Assembly": "I H H H H I blob string string",
    "AssemblyProcessor": "I",
    "AssemblyOs": "I I I",
    "AssemblyRef": "H H H H I blob string string blob",
    "AssemblyRefProcessor": "I AssemblyRef",
    "AssemblyRefOs": "I I I AssemblyRef",
    "File": "I string blob",
    "ExportedType": "I I string string Implementation",
    "ManifestResource": "I I string Implementation",
    "NestedClass": "TypeDef TypeDef",
    "GenericParam": "H H TypeOrMethodDef string",
    "MethodSpec": "MethodDefOrRef blob",
    "GenericParamConstraint": "GenericParam TypeDefOrRef",
}
_HEAP_IS_WIDE: Final = {"string": 1, "guid": 2, "blob": 4}
_HAS_EXTRA_DATA: Final = 0x40


class Coded:
    """An index into one of several tables, whose low bits say which."""

    def __init__(self, tables: str) -> None:
        self.tables = tables.split()
        self.bits = (len(self.tables) - 1).bit_length()
        self._tags = {table: tag for tag, table in enumerate(self.tables)}

    def split(self, index: int) -> tuple[str, int]:
        return self.tables[index & ((1 << self.bits) - 1)], index >> self.bits

    def join(self, table: str, row: int) -> int:
        return row << self.bits | self._tags[table]


CODED: Final = {
    "TypeDefOrRef": Coded("TypeDef TypeRef TypeSpec"),
    "HasConstant": Coded("Field Param Property"),
    "HasCustomAttribute": Coded(
        "Method Field TypeRef TypeDef Param InterfaceImpl MemberRef Module DeclSecurity Property Event StandAloneSig "
        "ModuleRef TypeSpec Assembly AssemblyRef File ExportedType ManifestResource GenericParam "
        "GenericParamConstraint MethodSpec"
    ),
    "HasFieldMarshal": Coded("Field Param"),
    "HasDeclSecurity": Coded("TypeDef Method Assembly"),
    "MemberRefParent": Coded("TypeDef TypeRef ModuleRef Method TypeSpec"),
    "HasSemantics": Coded("Event Property"),
    "MethodDefOrRef": Coded("Method MemberRef"),
    "MemberForwarded": Coded("Field Method"),
    "Implementation": Coded("File AssemblyRef ExportedType"),
    "CustomAttributeType": Coded("- - Method MemberRef -"),
    "ResolutionScope": Coded("Module ModuleRef AssemblyRef TypeRef"),
    "TypeOrMethodDef": Coded("TypeDef Method"),
}


class TypeRefRow(NamedTuple):
    scope: int
    name: int
    namespace: int


class TypeDefRow(NamedTuple):
    flags: int
    name: int
    namespace: int
    base: int
    first_field: int
    first_method: int


class MemberRow(NamedTuple):
    """A field, a property or an event."""

    flags: int
    name: int
    type: int  # a signature; for an event, a coded index


class MethodRow(NamedTuple):
    address: int
    implementation_flags: int
    flags: int
    name: int
    signature: int
    first_parameter: int


class ParamRow(NamedTuple):
    flags: int
    sequence: int  # 0 is the result
    name: int


class LinkRow(NamedTuple):
    """Of a table with two columns, such as a type and one of its interfaces."""

    owner: int
    target: int


class MemberRefRow(NamedTuple):
    parent: int
    name: int
    signature: int


class AttributeRow(NamedTuple):
    parent: int
    constructor: int
    value: int


class SemanticsRow(NamedTuple):
    role: int
    method: int
    owner: int


class GenericParamRow(NamedTuple):
    number: int
    flags: int
    owner: int
    name: int


class AssemblyRow(NamedTuple):
    hash_algorithm: int
    major: int
    minor: int
    build: int
    revision: int
    flags: int
    public_key: int
    name: int
    culture: int


class Table(Generic[Row]):
    def __init__(self, data: memoryview, codes: str, make: Callable[..., Row]) -> None:
        self._data, self._codes, self._make = data, codes, make
        self._layout = struct.Struct(f"<{codes}")
        self.count = len(data) // self._layout.size

    def __getitem__(self, row: int) -> Row:
        if not 0 < row <= self.count:
            raise IndexError(row)
        return self._make(*self._layout.unpack_from(self._data, (row - 1) * self._layout.size))

    def __iter__(self) -> Iterator[Row]:
        return (self._make(*values) for values in self._layout.iter_unpack(self._data))

    def column(self, position: int) -> list[int]:
        return [values[position] for values in self._layout.iter_unpack(self._data)]


class Search:
    """Finds the rows that have a value in a column. Some tables need not be sorted, so it sorts them itself."""

    def __init__(self, column: list[int]) -> None:
        self._order = sorted(range(len(column)), key=column.__getitem__)
        self._values = sorted(column)

    def rows(self, value: int) -> list[int]:
        found = self._order[bisect_left(self._values, value) : bisect_right(self._values, value)]
        return [position + 1 for position in found]


class Tables:
    def __init__(self, stream: bytes) -> None:
        heap_sizes, present = struct.unpack_from("<6xBxQ", stream)
        counts = iter(struct.unpack_from(f"<{present.bit_count()}I", stream, 24))
        self._counts = {name: next(counts) if present >> number & 1 else 0 for number, name in enumerate(_COLUMNS)}
        self._heap_sizes = heap_sizes
        if any(count for name, count in self._counts.items() if name.endswith("Ptr")):
            raise AssemblyError("laid out for edit-and-continue")
        at = 24 + 4 * present.bit_count() + 4 * bool(heap_sizes & _HAS_EXTRA_DATA)
        self._parts: dict[str, tuple[memoryview, str]] = {}
        for name, columns in _COLUMNS.items():
            codes = "".join(map(self._code, columns.split()))
            end = at + struct.calcsize(f"<{codes}") * self._counts[name]
            if end > len(stream):
                raise AssemblyError("damaged")
            self._parts[name], at = (memoryview(stream)[at:end], codes), end
        self._searches: dict[tuple[str, int], Search] = {}

        self.type_refs, self.types = self._table("TypeRef", TypeRefRow), self._table("TypeDef", TypeDefRow)
        self.fields, self.methods = self._table("Field", MemberRow), self._table("Method", MethodRow)
        self.properties, self.events = self._table("Property", MemberRow), self._table("Event", MemberRow)
        self.property_map, self.event_map = self._table("PropertyMap", LinkRow), self._table("EventMap", LinkRow)
        self.parameters, self.interfaces = self._table("Param", ParamRow), self._table("InterfaceImpl", LinkRow)
        self.member_refs = self._table("MemberRef", MemberRefRow)
        self.attributes = self._table("CustomAttribute", AttributeRow)
        self.semantics = self._table("MethodSemantics", SemanticsRow)
        self.type_specs, self.assemblies = self._table("TypeSpec", int), self._table("Assembly", AssemblyRow)
        self.nesting = self._table("NestedClass", LinkRow)  # the nested type, then the outer one
        self.generic_parameters = self._table("GenericParam", GenericParamRow)
        self.constraints = self._table("GenericParamConstraint", LinkRow)

    def search(self, table: str, position: int, value: int) -> list[int]:
        """The rows of a table that have a value in the column at a position."""
        search = self._searches.get((table, position))
        if search is None:
            search = self._searches[table, position] = Search(self._table(table, int).column(position))
        return search.rows(value)

    def _table(self, name: str, make: Callable[..., Row]) -> Table[Row]:
        return Table(*self._parts[name], make)

    def _code(self, column: str) -> str:
        if column in _HEAP_IS_WIDE:
            is_wide = bool(self._heap_sizes & _HEAP_IS_WIDE[column])
        elif coded := CODED.get(column):
            is_wide = max(self._counts.get(table, 0) for table in coded.tables) >= 1 << (16 - coded.bits)
        elif column in self._counts:
            is_wide = self._counts[column] >= 1 << 16
        else:
            return column
        return "I" if is_wide else "H"
