"""The public and protected members of one type of an assembly, as C# sees them."""

import re
from typing import Final, NamedTuple

from edgehop_roslyn import framework
from edgehop_roslyn.framework import Member, Parameter
from edgehop_roslyn.packages.blobs import Arities, Slot
from edgehop_roslyn.packages.image import DAMAGE
from edgehop_roslyn.packages.module import OWNER, Module
from edgehop_roslyn.packages.tables import LinkRow, ParamRow, Table

_ACCESS, _PROTECTED, _PROTECTED_INTERNAL, _PUBLIC = 7, 4, 5, 6
_VISIBLE: Final = (_PROTECTED, _PROTECTED_INTERNAL, _PUBLIC)
_STATIC, _FINAL, _VIRTUAL, _NEW_SLOT, _ABSTRACT, _SPECIAL_NAME = 0x10, 0x20, 0x40, 0x100, 0x400, 0x800
_LITERAL: Final = 0x40
_IN, _OUT, _OPTIONAL = 0x1, 0x2, 0x10
_GETTER: Final = 2
_CONVERSIONS: Final = ("op_Implicit", "op_Explicit", "op_CheckedExplicit")
_OPERATOR: Final = re.compile(  # C#'s own; F# and Visual Basic have more, which are plain methods to it
    r"op_(Checked)?(Implicit|Explicit|True|False|Unary(Plus|Negation)|LogicalNot|OnesComplement|Equality|Inequality"
    r"|(Less|Greater)Than(OrEqual)?|(Increment|Decrement|Addition|Subtraction|Multiply|Multiplication|Division|Modulus"
    r"|Bitwise(And|Or)|ExclusiveOr|(Left|Right|UnsignedRight)Shift)(Assignment)?)"
)
_CONSTRUCTOR, _INDEXER = ".ctor", "this[]"


class _Place(NamedTuple):
    table: str
    row: int


class Members:
    """Lists the names at once, and reads the signatures of one name at a time."""

    def __init__(self, module: Module, type_row: int, owner: framework.Type) -> None:
        self._module, self._tables, self._owner = module, module.tables, owner
        self._arities = Arities(len(owner.type_parameters))
        self._places: dict[str, list[_Place]] = {}
        self._list(type_row)

    def names(self) -> list[str]:
        return list(self._places)

    def extension_names(self) -> list[str]:
        return [
            name
            for name, places in self._places.items()
            if any("ExtensionAttribute" in self._module.attributes(*place) for place in places)
        ]

    def named(self, name: str) -> list[Member]:
        """If one of them is damaged there are none, lest a call bind to the wrong overload."""
        readers = {"Method": self._method, "Field": self._field, "Property": self._property, "Event": self._event}
        try:
            found = [readers[table](name, row) for table, row in self._places.get(name, ())]
        except DAMAGE:
            return []
        if name == _CONSTRUCTOR and self._owner.kind in ("struct", "enum") and all(each.parameters for each in found):
            found.append(Member(name, "constructor", 0, "System.Void"))
        return found

    def _list(self, type_row: int) -> None:
        module, tables = self._module, self._tables
        own = tables.types[type_row]
        following = tables.types[type_row + 1] if type_row < tables.types.count else None
        defaults = module.attributes("TypeDef", type_row).arguments("DefaultMemberAttribute")
        indexers = [blob.string() for blob in defaults]
        accessors = set()
        for table, rows, lists in (
            ("Property", tables.properties, tables.property_map),
            ("Event", tables.events, tables.event_map),
        ):
            for row in self._mapped(table, lists, type_row, rows.count):
                methods = [accessor.method for accessor in module.accessors(table, row)]
                accessors.update(methods)
                name = module.string(rows[row].name)
                if name in indexers and table == "Property" and len(self._slots(rows[row].type)) > 1:
                    name = _INDEXER
                if any(tables.methods[method].flags & _ACCESS in _VISIBLE for method in methods):
                    self._places.setdefault(name, []).append(_Place(table, row))
        for row in range(own.first_field, following.first_field if following else tables.fields.count + 1):
            field = tables.fields[row]
            if field.flags & _ACCESS in _VISIBLE and (name := module.string(field.name)) != "value__":
                self._places.setdefault(name, []).append(_Place("Field", row))
        for row in range(own.first_method, following.first_method if following else tables.methods.count + 1):
            method = tables.methods[row]
            if method.flags & _ACCESS in _VISIBLE and row not in accessors:
                name = module.string(method.name)
                is_destructor = name == "Finalize" and method.flags & _VIRTUAL and method.flags & _ACCESS != _PUBLIC
                if name != ".cctor" and not is_destructor:
                    self._places.setdefault(name, []).append(_Place("Method", row))
        if self._owner.kind in ("struct", "enum"):
            self._places.setdefault(_CONSTRUCTOR, [])

    def _mapped(self, table: str, lists: Table[LinkRow], type_row: int, count: int) -> range:
        """The rows of a type's properties or events."""
        for row in self._tables.search(f"{table}Map", OWNER, type_row):
            return range(lists[row].target, min(lists[row + 1].target, count + 1) if row < lists.count else count + 1)
        return range(0)

    def _slots(self, signature: int) -> list[Slot]:
        return self._module.signature(signature, self._arities).method()

    def _method(self, name: str, row: int) -> Member:
        module, method = self._module, self._tables.methods[row]
        generic_rows = module.generic_rows("Method", row)
        arities = Arities(self._arities.of_type, len(generic_rows))
        result, *slots = module.signature(method.signature, arities).method()
        attributes, rows = module.attributes("Method", row), self._parameter_rows(row)
        flags, kind = self._method_flags(row), "method"
        if name == _CONSTRUCTOR:
            kind = "constructor"
        elif method.flags & _SPECIAL_NAME and _OPERATOR.fullmatch(name) and not generic_rows:
            kind = "conversion" if name in _CONVERSIONS else "operator"
        elif method.flags & _STATIC and slots and "ExtensionAttribute" in attributes:
            flags |= framework.EXTENSION
        return Member(
            name,
            kind,
            flags,
            module.attributes("Param", rows.get(0, 0)).name_tuples(result.type),
            self._parameters(slots, rows),
            tuple([module.type_parameter(each, arities) for each in generic_rows]),
            sum(blob.integer() for blob in attributes.arguments("OverloadResolutionPriorityAttribute")),
        )

    def _method_flags(self, row: int) -> int:
        written = self._tables.methods[row].flags
        flags = _common_flags(written)
        if not written & _VIRTUAL:
            return flags
        # An override with a more derived result takes a new slot.
        takes_slot = written & _NEW_SLOT and "PreserveBaseOverridesAttribute" not in self._module.attributes(
            "Method", row
        )
        if not takes_slot and self._owner.base is not None:
            flags |= framework.OVERRIDE | (framework.SEALED if written & _FINAL else 0)
        elif not written & (_FINAL | _ABSTRACT):
            flags |= framework.VIRTUAL
        return flags | (framework.ABSTRACT if written & _ABSTRACT else 0)

    def _parameter_rows(self, method_row: int) -> dict[int, int]:
        """By position; that of the result is 0."""
        methods, parameters = self._tables.methods, self._tables.parameters
        end = methods[method_row + 1].first_parameter if method_row < methods.count else parameters.count + 1
        return {parameters[row].sequence: row for row in range(methods[method_row].first_parameter, end)}

    def _parameters(self, slots: list[Slot], rows: dict[int, int]) -> tuple[Parameter, ...]:
        return tuple([self._parameter(slot, rows.get(position, 0)) for position, slot in enumerate(slots, 1)])

    def _parameter(self, slot: Slot, row: int) -> Parameter:
        parameter = self._tables.parameters[row] if row else ParamRow(0, 0, 0)
        attributes = self._module.attributes("Param", row)
        if not slot.is_by_ref:
            passing = ""
        elif parameter.flags & (_IN | _OUT) == _OUT:
            passing = "out"
        elif "IsReadOnlyAttribute" in attributes or "RequiresLocationAttribute" in attributes:
            passing = "in"
        else:
            passing = "ref"
        return Parameter(
            self._module.string(parameter.name) or "value",
            attributes.name_tuples(slot.type),
            passing,
            bool(parameter.flags & _OPTIONAL),
            "ParamArrayAttribute" in attributes or "ParamCollectionAttribute" in attributes,
        )

    def _field(self, name: str, row: int) -> Member:
        field, attributes = self._tables.fields[row], self._module.attributes("Field", row)
        flags = _common_flags(field.flags)
        if field.flags & _LITERAL or "DecimalConstantAttribute" in attributes:
            flags |= framework.CONST
        return Member(
            name, "field", flags, attributes.name_tuples(self._module.signature(field.type, self._arities).field())
        )

    def _property(self, name: str, row: int) -> Member:
        attributes = self._module.attributes("Property", row)
        result, *slots = self._slots(self._tables.properties[row].type)
        flags = self._accessor_flags("Property", row)
        for blob in attributes.arguments("ParameterAttribute"):
            flags |= framework.PARAMETER
            if b"CaptureUnmatchedValues\x01" in blob.rest():
                flags |= framework.CAPTURES_UNMATCHED
        if "CascadingParameterAttribute" in attributes:
            flags |= framework.CASCADING_PARAMETER
        accessor = min(self._module.accessors("Property", row), key=lambda each: each.role != _GETTER)
        return Member(
            name,
            "indexer" if name == _INDEXER else "property",
            flags,
            attributes.name_tuples(result.type),
            self._parameters(slots, self._parameter_rows(accessor.method)) if slots else (),
            priority=sum(blob.integer() for blob in attributes.arguments("OverloadResolutionPriorityAttribute")),
        )

    def _event(self, name: str, row: int) -> Member:
        handler = self._module.type(self._tables.events[row].type, self._arities)
        flags = self._accessor_flags("Event", row)
        return Member(name, "event", flags, self._module.attributes("Event", row).name_tuples(handler))

    def _accessor_flags(self, table: str, row: int) -> int:
        """A property or an event is as accessible as its most accessible accessor."""
        flags, is_public = 0, False
        for accessor in self._module.accessors(table, row):
            own = self._method_flags(accessor.method)
            flags, is_public = flags | own, is_public or not own & framework.PROTECTED
        return flags & ~framework.PROTECTED if is_public else flags


def _common_flags(written: int) -> int:
    flags = framework.STATIC if written & _STATIC else 0
    return flags if written & _ACCESS == _PUBLIC else flags | framework.PROTECTED
