"""The members of a type: which declarations a name reaches, and what type it has there.

Both come from the type's *slots*. For `class Crate extends Box<Toy> {}`, `get` has one slot: the declaration in Box,
with the bindings `{T: Toy}`. On `Pick<Crate, "get">` the slot is the mapped type's value, and its origin is that first
slot.
"""

from __future__ import annotations

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, symbols
from edgehop_oxc.checker.context import Checker, Slot
from edgehop_oxc.checker.types import (
    ANY,
    GLOBAL_OBJECT,
    NEVER,
    NUMBER,
    PACKAGE,
    STRING,
    Anonymous,
    ArrayOf,
    Bindings,
    Instance,
    Intersection,
    Literal,
    Pending,
    Primitive,
    Ref,
    Type,
    TypeVariable,
    Union,
    alternatives,
    intersection,
    union,
    widened,
)


def declarations_of(ch: Checker, type: Type, name: str) -> tuple[Ref, ...]:
    if isinstance(type, Primitive) and type is not GLOBAL_OBJECT:
        return ()
    return ch.once(("declarations", type, name), (), _declarations_of, type, name)


def _declarations_of(ch: Checker, type: Type, name: str) -> tuple[Ref, ...]:
    return tuple(dict.fromkeys(_declared(ch, slots(ch, type, name))))


def _declared(ch: Checker, found: tuple[Slot, ...]) -> list[Ref]:
    declared: list[Ref] = []
    for ref, _, origin in found:
        declared += symbols.declarations(ch, ref.table, ref.index) if origin is None else _declared(ch, origin)
    return declared


def property_type(ch: Checker, type: Type, name: str) -> Type | None:
    """None if the type is not known to have the member."""
    if type is ANY or type is PACKAGE:
        return None
    return ch.once(("property", type, name), None, _property_type, type, name)


def _property_type(ch: Checker, type: Type, name: str) -> Type | None:
    apparent = generics.apparent(ch, type)
    if isinstance(apparent, Union):
        types = [each for part in apparent.parts if (each := property_type(ch, part, name)) is not None]
        return union(types) if types else None
    found = slots(ch, apparent, name)
    if not found and name not in r.SIGNATURES and not isinstance(apparent, ArrayOf):
        found = slots(ch, apparent, r.INDEX_SIGNATURE)
    if not found:
        return None
    return intersection(
        generics.substitute(ch, ch.type_at(ref.table, ref.index), {r.THIS: type} | bindings)
        for ref, bindings, _ in found
    )


def slots(ch: Checker, type: Type, name: str) -> tuple[Slot, ...]:
    if isinstance(type, Anonymous):
        return _anonymous_slots(ch, type, name)
    if isinstance(type, Instance):
        return ch.once(("slots", type, name), (), _instance_slots, type, name)
    if isinstance(type, Union):
        return tuple(slot for part in type.parts for slot in slots(ch, part, name))
    if isinstance(type, Intersection):
        return ch.once(("slots", type, name), (), _intersection_slots, type, name)
    if isinstance(type, (TypeVariable, Pending)):
        return slots(ch, generics.apparent(ch, type), name)
    if isinstance(type, ArrayOf):
        return slots(ch, hierarchy.built_in(ch, "Array", type.element), name)
    if type is GLOBAL_OBJECT:
        return slots(ch, hierarchy.built_in(ch, "Window"), name)
    return slots(ch, hierarchy.built_in(ch, "String"), name) if widened(type) is STRING else ()


def _is_assigned(type: Type) -> bool:
    """Whether it holds the properties that are assigned to some object, which yield to those that it declares."""
    return isinstance(type, Anonymous) and isinstance(row := type.row, r.Namespace) and row.is_assigned


def _intersection_slots(ch: Checker, type: Intersection, name: str) -> tuple[Slot, ...]:
    declared = tuple(slot for part in type.parts if not _is_assigned(part) for slot in slots(ch, part, name))
    assigned = tuple(slot for part in type.parts if _is_assigned(part) for slot in slots(ch, part, name))
    added = tuple(slot for slot in assigned if _only_adds(slot))
    return assigned if not declared or (assigned != added and _only_inherits(ch, type, name)) else declared + added


def _only_inherits(ch: Checker, type: Intersection, name: str) -> bool:
    """Whether it is a class with no static member of its own by that name, so that `A.name = value` overrides."""
    found = hierarchy.class_of(type)
    return found is not None and not symbols.own_member(ch, found.type.table, found.row.statics, name)


def _only_adds(slot: Slot) -> bool:
    """Whether a member is never assigned itself, but only given members of its own."""
    table = slot.ref.table
    return all(isinstance(table.rows[each], r.Namespace) for each in table.at(slot.ref.index, r.Symbol).declarations)


def _instance_slots(ch: Checker, type: Instance, name: str) -> tuple[Slot, ...]:
    own: list[Slot] = []
    for ref in type.declarations:
        if isinstance(row := ref.row, r.Structure):
            listed = symbols.own_member(ch, ref.table, row.members, name)
            own += [Slot(each, hierarchy.bindings_of(type, ref.table, row)) for each in listed]
    if own and not all(map(_is_only_assigned, own)):
        return tuple(own)
    merged = (Anonymous(ref.table, ref.index) for ref in type.declarations if isinstance(ref.row, r.Namespace))
    patched = slots(ch, property_type(ch, intersection(merged), "prototype") or ANY, name)
    if not all(map(_is_only_assigned, patched)):  # a method on the prototype overrides
        return patched
    for base in hierarchy.bases(ch, type):
        if inherited := slots(ch, base, name):
            return inherited
    return tuple(own) or patched


def _is_only_assigned(slot: Slot) -> bool:
    """`this.x = value` declares x only if no base class does, or if a comment gives its type."""
    symbol = slot.ref.row
    if not isinstance(symbol, r.Symbol):
        return False
    for index in symbol.declarations:
        row = slot.ref.table.rows[index]
        is_plain = isinstance(row, r.Variable) and row.sort == "assigned" and not row.node and not row.annotation
        if not is_plain and not isinstance(row, r.Namespace):
            return False
    return True


def _anonymous_slots(ch: Checker, type: Anonymous, name: str) -> tuple[Slot, ...]:
    table, row = type.table, type.row
    if isinstance(row, r.Object):
        may_have = None in row.names or name in row.names
        return ch.once(("slots", type, name), (), _object_slots, type, row, name) if may_have else ()
    if isinstance(row, r.ExternObject):
        return tuple([_object_slot(ref, {}) for ref in symbols.own_member(ch, table, type.index, name)])
    if isinstance(row, r.Mapped):
        return ch.once(("slots", type, name), (), _mapped_slots, type, row, name)
    if isinstance(row, r.Module):
        return tuple(Slot(ref, {}) for ref in symbols.exported(ch, table, name))
    if isinstance(row, r.Function):
        return ()
    found = symbols.own_member(ch, table, _listing(row), name)
    if not found and isinstance(row, r.Class):
        return ch.once(("slots", type, name), (), _inherited_statics, type, name)
    return tuple([Slot(ref, generics.closure(type)) for ref in found])


def _listing(row: r.Row) -> int:
    """The Members that a row has as a value."""
    if isinstance(row, r.Class):
        return row.statics
    assert isinstance(row, (r.TypeLiteral, r.Enum, r.Namespace))
    return row.members


def _inherited_statics(ch: Checker, type: Anonymous, name: str) -> tuple[Slot, ...]:
    return slots(ch, hierarchy.base_class(ch, type), name)


def _object_slots(ch: Checker, type: Anonymous, row: r.Object, name: str) -> tuple[Slot, ...]:
    """The last key or spread that has the name wins."""
    table, bindings = type.table, generics.closure(type)
    for position in reversed(range(len(row.names))) if None in row.names else [row.names.index(name)]:
        key, value = row.names[position], row.values[position]
        if key == name:
            return (_object_slot(Ref(table, value), bindings),)
        if key is None and (found := slots(ch, generics.instantiate(ch, table, value, bindings), name)):
            return found
    return ()


def _object_slot(value: Ref, bindings: Bindings) -> Slot:
    is_declaration = isinstance(value.row, (r.Variable, r.Function))
    return Slot(value, bindings, None if is_declaration else ())


def _mapped_slots(ch: Checker, type: Anonymous, row: r.Mapped, name: str) -> tuple[Slot, ...]:
    table, bindings = type.table, generics.closure(type)
    key: Type = STRING if name == r.INDEX_SIGNATURE else Literal(name)
    model = keys = table.rows[row.keys]
    if isinstance(keys, r.TypeParameter):  # `K extends keyof T`, as in Pick
        model = table.rows[keys.constraint]
    origin: tuple[Slot, ...] = ()
    if isinstance(model, r.Keyof):
        origin = slots(ch, generics.instantiate(ch, table, model.type, bindings), name)
    if isinstance(keys, r.Keyof):
        is_key = bool(origin)
    else:
        allowed = generics.apparent(ch, generics.instantiate(ch, table, row.keys, bindings))
        is_open = not all(isinstance(part, Literal) for part in alternatives(allowed))
        is_key = is_open if name == r.INDEX_SIGNATURE else key in alternatives(allowed)
    bindings = bindings | {table.at(row.parameter, r.TypeParameter).key: key}
    if not is_key or (row.renamed and generics.instantiate(ch, table, row.renamed, bindings) is NEVER):
        return ()
    return (Slot(Ref(table, row.value), bindings, origin),)


def names(ch: Checker, type: Type) -> tuple[str, ...]:
    """The names of a type's members."""
    return () if isinstance(type, (Primitive, Literal)) else ch.once(("names", type), (), _names, type)


def _names(ch: Checker, type: Type) -> tuple[str, ...]:
    found: list[str] = []
    if isinstance(type, (TypeVariable, Pending)):
        return names(ch, generics.apparent(ch, type))
    if isinstance(type, Union):
        others = [set(names(ch, part)) for part in type.parts[1:]]
        found = [name for name in names(ch, type.parts[0]) if all(name in other for other in others)]
    elif isinstance(type, Intersection):
        found = [name for part in type.parts for name in names(ch, part)]
    elif isinstance(type, Instance):
        for ref in type.declarations:
            if isinstance(row := ref.row, r.Structure):
                found += symbols.own_names(ch, ref.table, row.members)
        found += [name for base in hierarchy.bases(ch, type) for name in names(ch, base)]
    elif isinstance(type, Anonymous):
        found = _anonymous_names(ch, type)
    return tuple(dict.fromkeys(found))


def _anonymous_names(ch: Checker, type: Anonymous) -> list[str]:
    table, row, bindings = type.table, type.row, generics.closure(type)
    if isinstance(row, r.Object):
        spread = (value for name, value in zip(row.names, row.values, strict=True) if name is None)
        spread_names = (name for at in spread for name in names(ch, generics.instantiate(ch, table, at, bindings)))
        return [*filter(None, row.names), *spread_names]
    if isinstance(row, r.ExternObject):
        return symbols.own_names(ch, table, type.index)
    if isinstance(row, r.Mapped):
        allowed = alternatives(generics.instantiate(ch, table, row.keys, bindings))
        spelled = (str(key.value) if isinstance(key, Literal) else r.INDEX_SIGNATURE for key in allowed)
        return [name for name in spelled if slots(ch, type, name)]
    if isinstance(row, r.Module):
        modules = (table, *symbols.re_exported(ch, table))
        return [name for each in modules for name in symbols.own_names(ch, each, each.at(1, r.Module).exports)]
    return [] if isinstance(row, r.Function) else symbols.own_names(ch, table, _listing(row))


def key_type(ch: Checker, type: Type) -> Type:
    """`keyof T`."""
    if isinstance(type, (TypeVariable, Pending)):
        return Pending((type,), "keyof")
    if isinstance(type, (ArrayOf, Primitive)):
        return NUMBER if isinstance(type, ArrayOf) else STRING
    return union(
        STRING if name == r.INDEX_SIGNATURE else Literal(name) for name in names(ch, type) if name not in r.SIGNATURES
    )


def indexed(ch: Checker, type: Type, key: Type) -> Type:
    """`T[K]`."""
    if isinstance(type, (TypeVariable, Pending)) or isinstance(key, (TypeVariable, Pending)):
        return Pending((type, key), "index")
    if isinstance(type, Union):
        return union(indexed(ch, part, key) for part in type.parts)
    if isinstance(key, Union):
        return union(indexed(ch, type, part) for part in key.parts)
    if isinstance(key, Literal) and isinstance(key.value, str):
        return property_type(ch, type, key.value) or ANY
    if isinstance(type, Intersection) and any(isinstance(part, ArrayOf) for part in type.parts):
        return intersection(indexed(ch, part, key) for part in type.parts)
    if isinstance(type, ArrayOf):
        position = key.value if isinstance(key, Literal) else -1
        return type.items[position] if isinstance(position, int) and 0 <= position < len(type.items) else type.element
    return property_type(ch, type, str(key.value) if isinstance(key, Literal) else r.INDEX_SIGNATURE) or ANY
