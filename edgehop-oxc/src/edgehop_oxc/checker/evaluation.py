"""The types of names, expressions and annotations."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls, generics, hierarchy, members, narrowing, symbols  # noqa: F401 (registers its rule)
from edgehop_oxc.checker.context import Checker, evaluates
from edgehop_oxc.checker.types import (
    ANY,
    BOOLEAN,
    GLOBAL_OBJECT,
    NUMBER,
    OBJECT,
    PACKAGE,
    PRIMITIVES,
    STRING,
    UNDEFINED,
    ArrayOf,
    Literal,
    Ref,
    Shape,
    Table,
    Type,
    Variable,
    alternatives,
    components,
    intersection,
    union,
    widened,
)
from edgehop_oxc.project.resolution import is_installed
from edgehop_oxc.rows import Row

_VUE_SECTIONS = ("methods", "computed", "data", "setup", "mixins", "extends")
_TUPLE_LIMIT = 16
_ARRAY_LIMIT = 200  # elements that have a say in an array's type


@evaluates(r.NONE, r.LIST, r.STORE, r.INTERFACE, r.ALIAS, cheap=True)
def _no_value(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return ANY


@evaluates(r.PRIMITIVE, cheap=True)
def _primitive(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return PRIMITIVES.get(row[1], ANY)


@evaluates(r.MARKUP, cheap=True)
def _markup(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return OBJECT


@evaluates(r.SCALAR, cheap=True)
def _scalar(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return BOOLEAN if row[1] in ("true", "false") else NUMBER


@evaluates(r.LITERAL, cheap=True)
def _literal(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return Literal(row[1])


@evaluates(r.NOT, r.EQUALS, r.INSTANCEOF, r.HAS, r.PREDICATE, cheap=True)
def _boolean(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return BOOLEAN


@evaluates(r.CONCAT, r.TYPEOF, cheap=True)
def _text(ch: Checker, table: Table, index: int, row: Row) -> Type:
    """A sum may be a number, but then no member of it is ours either."""
    is_text = (
        row[0] == r.TYPEOF
        or row[1]
        or any(isinstance(table.rows[part][1], str) and table.rows[part][0] == r.LITERAL for part in row[2:])
    )
    return STRING if is_text else ANY


@evaluates(r.SYMBOL, r.EXTERN, r.IMPORT, r.GLOBAL)
def _name(ch: Checker, table: Table, index: int, row: Row) -> Type:
    if row[0] == r.SYMBOL and len(row) == 3:
        return ch.type_at(table, row[2])
    if row[0] == r.GLOBAL and row[1] in r.GLOBAL_OBJECTS:
        return GLOBAL_OBJECT
    found = symbols.declarations(ch, table, index)
    if not found and (row[0] == r.GLOBAL or (row[0] == r.IMPORT and is_installed(ch.index, table.path, row[1][0]))):
        return PACKAGE
    return value_type(ch, found)


def value_type(ch: Checker, declarations: Sequence[Ref]) -> Type:
    """The type of a symbol with these declarations."""
    if len(declarations) == 1:
        return ch.type_at(*declarations[0])
    functions: list[Ref] = []
    declared: list[Ref] = []
    assigned: list[Ref] = []
    merged: list[Ref] = []
    for ref in declarations:
        row = ref[0].rows[ref[1]]
        if row[0] == r.FUNCTION:
            functions.append(ref)
        elif row[0] == r.VARIABLE:
            (assigned if row[1][2] in (r.ASSIGNED, r.FORWARD) and not row[2] else declared).append(ref)
        elif row[0] not in symbols.TYPES_ONLY:
            merged.append(ref)
    overloads = [ref for ref in functions if not ref[0].rows[ref[1]][1][1] & r.HAS_BODY] or functions[-1:]
    types = [ch.type_at(*ref) for ref in (*overloads, *declared[:1], *merged)]
    if assigned and not overloads and all(type is ANY or type is UNDEFINED for type in types[: len(declared[:1])]):
        types = [widened(union(ch.type_at(*ref) for ref in assigned[:8])), *types[len(declared[:1]) :]]
    return intersection(type for type in types if type is not UNDEFINED)


@evaluates(r.VARIABLE)
def _variable(ch: Checker, table: Table, index: int, row: Row) -> Type:
    _, (_, _, sort), annotation, value = row
    ch.assumptions += table.is_shape
    type = ch.type_at(table, annotation or value)
    if annotation or sort in (r.CONST, r.FORWARD, r.PICKED, r.HELD, r.ENUM_MEMBER):
        return type
    return type if table.rows[value][0] in (r.CONSTANT, r.CAST, r.PARAMETER, r.DEFAULTED) else widened(type)


@evaluates(r.FUNCTION, r.OBJECT, r.TYPE_LITERAL, r.MAPPED, r.CLASS, cheap=True)
def _shape(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return Shape(table, index, generics.in_scope(ch, table, row[2]))


@evaluates(r.ENUM, r.NAMESPACE, r.MODULE, cheap=True)
def _container(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return Shape(table, index)


@evaluates(r.TYPE_PARAMETER, cheap=True)
def _type_parameter(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return Variable(table, index, row[1][1])


@evaluates(r.INSTANCE)
def _instance(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return hierarchy.instance(ch, ((table, row[2]),), generics.in_scope(ch, table, table.rows[row[2]][3]))


@evaluates(r.BASE)
def _base(ch: Checker, table: Table, index: int, row: Row) -> Type:
    written = [ch.type_at(table, each) for each in table.rows[table.rows[row[2]][4]][2:]]
    return ANY if not written else written[0] if row[1] else hierarchy.made_by(ch, written[0], written[1:])


@evaluates(r.GET)
def _get(ch: Checker, table: Table, index: int, row: Row) -> Type:
    owner = ch.type_at(table, row[2])
    if owner is PACKAGE:
        return PACKAGE
    found = members.property_type(ch, owner, row[1])
    if found is None and owner is GLOBAL_OBJECT:
        return value_type(ch, symbols.globals_named(ch, table.path, row[1]))
    if (
        found is None
        and isinstance(owner, Shape)
        and owner.table.is_shape
        and owner.table.rows[owner.row][0] == r.MODULE
    ):
        return PACKAGE  # a part that `packages.d.ts` leaves out
    if row[1] == "prototype" and hierarchy.class_of(owner):
        return hierarchy.made_by(ch, owner)
    return found or ANY


@evaluates(r.INDEX)
def _index(ch: Checker, table: Table, index: int, row: Row) -> Type:
    owner = ch.type_at(table, row[2])
    if owner is ANY:
        return ANY
    name = symbols.constant_key(ch, table, row)
    return members.indexed(ch, owner, Literal(name) if name else ch.type_at(table, row[3]))


@evaluates(r.ARRAY, r.TUPLE)
def _array(ch: Checker, table: Table, index: int, row: Row) -> Type:
    elements = row[2 : 2 + _ARRAY_LIMIT]
    types = [ch.type_at(table, element) for element in elements]
    fixed = next((at for at, element in enumerate(elements) if table.rows[element][0] == r.SPREAD), len(types))
    return ArrayOf(
        hierarchy.without_subclasses(ch, union(types)), tuple(types[:fixed]) if fixed <= _TUPLE_LIMIT else ()
    )


@evaluates(r.ARRAY_TYPE)
def _array_type(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return ArrayOf(ch.type_at(table, row[2]))


@evaluates(r.SPREAD, r.ELEMENT)
def _element(ch: Checker, table: Table, index: int, row: Row) -> Type:
    iterable = ch.type_at(table, row[2])
    if row[0] == r.SPREAD and isinstance(iterable, Variable):
        return members.indexed(ch, iterable, NUMBER)
    return hierarchy.element(ch, iterable)


@evaluates(r.AWAIT)
def _await(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return hierarchy.awaited(ch, ch.type_at(table, row[2]))


@evaluates(r.DYNAMIC_IMPORT)
def _dynamic_import(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return hierarchy.built_in(ch, "Promise", ch.type_at(table, row[2]))


@evaluates(r.EITHER, r.OR)
def _either(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return hierarchy.without_subclasses(ch, union([ch.type_at(table, part) for part in row[2:]]))


@evaluates(r.AND, r.CONSTANT, cheap=True)
def _last(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return ch.type_at(table, row[-1])


@evaluates(r.CAST)
def _cast(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return ch.type_at(table, row[2])


@evaluates(r.DEFAULTED)
def _defaulted(ch: Checker, table: Table, index: int, row: Row) -> Type:
    type = ch.type_at(table, row[2])
    return widened(ch.type_at(table, row[3])) if type is ANY else type


@evaluates(r.RECEIVER)
def _receiver(ch: Checker, table: Table, index: int, row: Row) -> Type:
    expected, literal = ch.type_at(table, row[2]), ch.type_at(table, row[3])
    if marker := hierarchy.as_base(ch, expected, hierarchy.THIS_TYPE):
        return (
            intersection((marker.arguments[0], literal))
            if ANY in components(marker.arguments[0])
            else marker.arguments[0]
        )
    return expected if members.names(ch, expected) and r.INDEX_SIGNATURE not in members.names(ch, expected) else literal


@evaluates(r.VUE_INSTANCE)
def _vue_instance(ch: Checker, table: Table, index: int, row: Row) -> Type:
    parts, pending = [], [ch.type_at(table, row[2])]
    for options in pending:
        sections = {name: members.property_type(ch, options, name) or ANY for name in _VUE_SECTIONS}
        parts += [sections["methods"], sections["computed"]]
        parts += [calls.result(ch, each) for name in ("data", "setup") for each in calls.signatures(ch, sections[name])]
        mixins = (*alternatives(hierarchy.element(ch, sections["mixins"])), sections["extends"])
        pending += [each for each in mixins if isinstance(each, Shape) and each not in pending]
    return intersection(part for part in parts if isinstance(part, Shape))


@evaluates(r.UNION)
def _union(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return union([ch.type_at(table, part) for part in row[2:]])


@evaluates(r.INTERSECTION)
def _intersection(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return generics.intersect([ch.type_at(table, part) for part in row[2:]])


@evaluates(r.KEYOF)
def _keyof(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return members.key_type(ch, ch.type_at(table, row[2]))


@evaluates(r.CONDITIONAL)
def _conditional(ch: Checker, table: Table, index: int, row: Row) -> Type:
    return generics.conditional(ch, table, index, generics.in_scope(ch, table, row[2]))


@evaluates(r.TYPE_NAME)
def _type_name(ch: Checker, table: Table, index: int, row: Row) -> Type:
    found = symbols.with_originals(ch, symbols.declarations(ch, table, row[2]))
    if not found:
        return ANY
    arguments = tuple([ch.type_at(table, argument) for argument in row[3:]])
    return ch.once(("named", found, arguments), ANY, _named, found, arguments)


def _named(ch: Checker, declarations: tuple[Ref, ...], arguments: tuple[Type, ...]) -> Type:
    by_op: dict[int, list[Ref]] = {}
    for table, index in map(_held_class, declarations):
        by_op.setdefault(table.rows[index][0], []).append((table, index))
    if structures := by_op.get(r.CLASS, [])[:1] + by_op.get(r.INTERFACE, []):
        return hierarchy.instance(ch, structures + by_op.get(r.NAMESPACE, []), arguments)
    for table, index in by_op.get(r.ALIAS, ()):
        _, _, parameters, value = table.rows[index]
        ch.assumptions += table.is_shape and table.rows[value][0] == r.TYPE_PARAMETER  # other types count when used
        return generics.instantiate(ch, table, value, generics.with_defaults(ch, table, parameters, arguments))
    for table, index in by_op.get(r.ENUM, ()):
        return union(ch.type_at(table, member) for member in table.rows[table.rows[index][2]][2:])
    is_enum_member = any(table.rows[index][1][2] == r.ENUM_MEMBER for table, index in by_op.get(r.VARIABLE, ()))
    if is_enum_member or r.MODULE in by_op:  # the latter is `import("m")`
        return value_type(ch, declarations)
    return hierarchy.made_by(ch, value_type(ch, declarations)) if r.NAMESPACE in by_op else ANY


def _held_class(declaration: Ref) -> Ref:
    """The class, for `const A = class {}`."""
    table, index = declaration
    row = table.rows[index]
    return (table, row[3]) if row[0] == r.VARIABLE and table.rows[row[3]][0] == r.CLASS else declaration
