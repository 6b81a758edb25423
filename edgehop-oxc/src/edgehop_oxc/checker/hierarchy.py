"""Classes and interfaces: their instances, their bases, and the built-in ones that the language gives a meaning."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls, generics, members, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    STRING,
    ArrayOf,
    Bindings,
    Instance,
    Intersection,
    Ref,
    Shape,
    Table,
    Type,
    Union,
    intersection,
    is_oversized,
    union,
    widened,
)
from edgehop_oxc.rows import Row

_BUILT_IN = "NamedType:js|library.d.ts#"
ARRAY, ITERABLE, THENABLE, THIS_TYPE, FUNCTION = (
    f"{_BUILT_IN}{name}" for name in ("Array", "Iterable", "PromiseLike", "ThisType", "Function")
)


def identity(type: Instance) -> str:
    """The same for a class, whether it is read from its own file's body or from its entry."""
    table, index = type.declarations[0]
    found: str = table.rows[index][1][1]
    return found


def own_arguments(type: Instance) -> tuple[Type, ...]:
    """Less those for the type parameters of what it is declared in."""
    table, index = type.declarations[0]
    count = len(table.rows[table.rows[index][3]]) - 2
    return type.arguments[-count:] if count else ()


def is_class(type: Type) -> bool:
    return isinstance(type, Instance) and type.declarations[0][0].rows[type.declarations[0][1]][0] == r.CLASS


def instance(
    ch: Checker, declarations: Sequence[Ref], arguments: Sequence[Type], outer: Bindings | None = None
) -> Type:
    """An instance with the given type arguments, the missing ones taking their defaults."""
    table, index = declarations[0]
    op, (_, name), in_scope, own, *_ = row = table.rows[index]
    merged = [(table, each) for each in table.rows[row[6]][2:]] if op == r.CLASS else []
    bindings = generics.with_defaults(ch, table, own, arguments)
    enclosing = [generics.instantiate(ch, table, row, outer or {}) for row in table.rows[in_scope][2:]]
    if name == ARRAY:
        return ArrayOf(next(iter(bindings.values())))
    return Instance(tuple(dict.fromkeys((*declarations, *merged))), (*enclosing, *bindings.values()))


def built_in(ch: Checker, name: str, *arguments: Type) -> Type:
    found = tuple(ref for ref in symbols.built_in(ch, name) if ref[0].rows[ref[1]][0] == r.INTERFACE)
    return Instance(found, arguments) if found else ANY


def bindings_of(type: Instance, table: Table, declaration: Row) -> Bindings:
    if not type.arguments:
        return {}
    parameters = table.rows[declaration[2]][2:] + table.rows[declaration[3]][2:]
    keys = (table.rows[row][1][1] for row in parameters)
    return {key: argument for key, argument in zip(keys, type.arguments, strict=False) if key != r.THIS}


def base_class(ch: Checker, type: Shape) -> Type:
    """The value that a class extends."""
    written = type.table.rows[type.table.rows[type.row][4]]
    return generics.instantiate(ch, type.table, written[2], generics.closure(type)) if len(written) > 2 else ANY


def bases(ch: Checker, type: Instance) -> tuple[Type, ...]:
    return ch.once(("bases", type), (), _bases, type)


def _bases(ch: Checker, type: Instance) -> tuple[Type, ...]:
    found: list[Type] = []
    for table, index in type.declarations:
        row = table.rows[index]
        if row[0] != r.NAMESPACE:
            bindings = bindings_of(type, table, row)
            written = [generics.instantiate(ch, table, base, bindings) for base in table.rows[row[4]][2:]]
            found += [made_by(ch, written[0], written[1:])] if row[0] == r.CLASS and written else written
    return () if is_oversized(found) else tuple(found)


def made_by(ch: Checker, constructor: Type, arguments: Sequence[Type] = ()) -> Type:
    """What `new` makes of a value, leaving the constructor's own arguments aside."""
    constructor = generics.apparent(ch, constructor)
    if isinstance(constructor, Union):
        return union(made_by(ch, part, arguments) for part in constructor.parts)
    if found := class_of(constructor):
        shape, merged = found
        return instance(ch, ((shape.table, shape.row), *merged), arguments, generics.closure(shape))
    signatures = calls.signatures(ch, members.property_type(ch, constructor, r.CONSTRUCTOR) or ANY)
    if not signatures:
        return members.property_type(ch, constructor, "prototype") or ANY
    table, first = signatures[0].table, signatures[0]
    bindings = generics.with_defaults(ch, table, table.rows[first.row][3], arguments)
    results = [generics.substitute(ch, calls.result(ch, first), bindings)]
    if isinstance(constructor, Intersection):  # a mixin
        results += [made_by(ch, part) for part in constructor.parts]
    return intersection(results)


def class_of(constructor: Type) -> tuple[Shape, tuple[Ref, ...]] | None:
    """The class that a value is, and the namespaces that are merged with it."""
    parts = constructor.parts if isinstance(constructor, Intersection) else (constructor,)
    shapes = [part for part in parts if isinstance(part, Shape)]
    classes = [shape for shape in shapes if shape.table.rows[shape.row][0] == r.CLASS]
    if len(classes) != 1:
        return None
    return classes[0], tuple((s.table, s.row) for s in shapes if s.table.rows[s.row][0] == r.NAMESPACE)


def as_base(ch: Checker, type: Type, wanted: str) -> Instance | None:
    """The type as an instance of the class or interface with that identity, if it derives from it."""
    if isinstance(type, Instance):
        return type if identity(type) == wanted else ch.once(("as", type, wanted), None, _as_base, type, wanted)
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


def element(ch: Checker, type: Type) -> Type:
    """What iterating over it gives."""
    type = generics.apparent(ch, type)
    if isinstance(type, ArrayOf):
        return type.element
    if isinstance(type, Union):
        return union(element(ch, part) for part in type.parts)
    if iterable := as_base(ch, type, ITERABLE):
        return iterable.arguments[0]
    for name in ("[Symbol.iterator]", "[Symbol.asyncIterator]"):
        for signature in calls.signatures(ch, members.property_type(ch, type, name) or ANY):
            if iterator := as_base(ch, calls.result(ch, signature), ITERABLE):
                return iterator.arguments[0]
    return STRING if widened(type) is STRING else ANY


def without_subclasses(ch: Checker, type: Type) -> Type:
    """A choice between a class and its subclass has the type of the class."""
    if not isinstance(type, Union):
        return type
    classes = {identity(part): part for part in type.parts if isinstance(part, Instance) and is_class(part)}
    if not 1 < len(classes) <= 32:
        return type

    def is_subclass(part: Type) -> bool:
        return isinstance(part, Instance) and any(o != identity(part) and as_base(ch, part, o) for o in classes)

    return union([part for part in type.parts if not is_subclass(part)] or type.parts)
