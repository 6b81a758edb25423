"""Classes and interfaces: their instances, their bases, and the built-in ones that the language gives a meaning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    Anonymous,
    ArrayOf,
    Bindings,
    Instance,
    Intersection,
    Ref,
    Table,
    Type,
    Union,
    conjuncts,
    is_oversized,
    union,
)

_BUILT_IN = "NamedType:js|library.d.ts#"
ARRAY, ITERABLE, THENABLE, THIS_TYPE, FUNCTION = (
    f"{_BUILT_IN}{name}" for name in ("Array", "Iterable", "PromiseLike", "ThisType", "Function")
)
VUE_REF = "NamedType:js|packages.d.ts#vue.Ref"


class ClassValue(NamedTuple):
    """A class as a value."""

    type: Anonymous
    row: r.Class
    namespaces: tuple[Ref, ...]  # that are merged with it


def own_arguments(type: Instance) -> tuple[Type, ...]:
    """Less those for the type parameters of what it is declared in."""
    count = len(type.main.own_generics)
    return type.arguments[-count:] if count else ()


def is_class(type: Type) -> bool:
    return isinstance(type, Instance) and isinstance(type.main, r.Class)


def instance(
    ch: Checker, declarations: Sequence[Ref], arguments: Sequence[Type], outer: Bindings | None = None
) -> Type:
    """An instance with the given type arguments, the missing ones taking their defaults."""
    table = declarations[0].table
    row = table.at(declarations[0].index, r.Structure)
    merged = [Ref(table, each) for each in row.merged] if isinstance(row, r.Class) else []
    bindings = generics.with_defaults(ch, table, row.own_generics, arguments)
    enclosing = [generics.instantiate(ch, table, each, outer or {}) for each in row.generics]
    if row.identity == ARRAY:
        return ArrayOf(next(iter(bindings.values())))
    return Instance(tuple(dict.fromkeys((*declarations, *merged))), (*enclosing, *bindings.values()))


def built_in(ch: Checker, name: str, *arguments: Type) -> Type:
    found = tuple([ref for ref in symbols.built_in(ch, name) if isinstance(ref.row, r.Interface)])
    return Instance(found, arguments) if found else ANY


def bindings_of(type: Instance, table: Table, declaration: r.Structure) -> Bindings:
    if not type.arguments:
        return {}
    keys = generics.keys_of(table, declaration.generics + declaration.own_generics)
    return {key: argument for key, argument in zip(keys, type.arguments, strict=False) if key != r.THIS}


def base_class(ch: Checker, type: Anonymous) -> Type:
    """The value that a class extends."""
    heritage = type.table.at(type.index, r.Class).heritage
    return generics.instantiate(ch, type.table, heritage[0], generics.closure(type)) if heritage else ANY


def bases(ch: Checker, type: Instance) -> tuple[Type, ...]:
    return ch.once(("bases", type), (), _bases, type)


def _bases(ch: Checker, type: Instance) -> tuple[Type, ...]:
    found: list[Type] = []
    for ref in type.declarations:
        table, row = ref.table, ref.row
        if isinstance(row, r.Interface):
            found += [generics.instantiate(ch, table, base, bindings_of(type, table, row)) for base in row.bases]
        elif isinstance(row, r.Class) and row.heritage:
            bindings = bindings_of(type, table, row)
            base, *arguments = [generics.instantiate(ch, table, each, bindings) for each in row.heritage]
            found.append(ch.made_by(base, arguments))
    return () if is_oversized(found) else tuple(found)


def class_of(constructor: Type) -> ClassValue | None:
    parts = [part for part in conjuncts(constructor) if isinstance(part, Anonymous)]
    classes = [(part, row) for part in parts if isinstance(row := part.row, r.Class)]
    if len(classes) != 1:
        return None
    return ClassValue(*classes[0], tuple(Ref(p.table, p.index) for p in parts if isinstance(p.row, r.Namespace)))


def as_base(ch: Checker, type: Type, wanted: str) -> Instance | None:
    """The type as an instance of the class or interface with that identity, if it derives from it."""
    if isinstance(type, Instance):
        return type if type.main.identity == wanted else ch.once(("as", type, wanted), None, _as_base, type, wanted)
    if isinstance(type, ArrayOf):
        return as_base(ch, built_in(ch, "Array", type.element), wanted)
    if isinstance(type, Intersection):
        return next(filter(None, (as_base(ch, part, wanted) for part in type.parts)), None)
    return None


def _as_base(ch: Checker, type: Instance, wanted: str) -> Instance | None:
    return next(filter(None, (as_base(ch, base, wanted) for base in bases(ch, type))), None)


def awaited(ch: Checker, type: Type, depth: int = 0) -> Type:
    if isinstance(type, Union):
        return union(awaited(ch, part, depth) for part in type.parts)
    promise = as_base(ch, type, THENABLE) if depth < 4 else None
    return awaited(ch, promise.arguments[0], depth + 1) if promise else type


def without_subclasses(ch: Checker, type: Type) -> Type:
    """A choice between a class and its subclass has the type of the class."""
    if not isinstance(type, Union):
        return type
    classes = {part.main.identity: part for part in type.parts if isinstance(part, Instance) and is_class(part)}
    if not 1 < len(classes) <= 32:
        return type

    def is_subclass(part: Type) -> bool:
        return isinstance(part, Instance) and any(o != part.main.identity and as_base(ch, part, o) for o in classes)

    return union([part for part in type.parts if not is_subclass(part)] or type.parts)
