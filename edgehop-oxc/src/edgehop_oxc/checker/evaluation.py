"""The types of names, expressions and annotations: one rule for each kind of row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls, conditionals, generics, hierarchy, members, narrowing, signatures, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.overloads import MANY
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
    Anonymous,
    ArrayOf,
    Literal,
    Ref,
    Table,
    Type,
    TypeVariable,
    alternatives,
    components,
    intersection,
    is_written_as,
    union,
    widened,
)
from edgehop_oxc.project.resolution import is_installed

_VUE_SECTIONS = ("methods", "computed", "data", "setup", "mixins", "extends")
_TUPLE_LIMIT = 16
_ARRAY_LIMIT = 200  # elements that have a say in an array's type
_EXACT_SORTS = frozenset(("const", "forward", "picked", "held", "enum member"))  # of those that keep a literal's type


def _always(type: Type) -> Callable[[Checker, Table, int, r.Row], Type]:
    return lambda ch, table, index, row: type


def _primitive(ch: Checker, table: Table, index: int, row: r.Primitive) -> Type:
    return PRIMITIVES.get(row.name, ANY)


def _scalar(ch: Checker, table: Table, index: int, row: r.Scalar) -> Type:
    return BOOLEAN if row.text in ("true", "false") else NUMBER


def _literal(ch: Checker, table: Table, index: int, row: r.Literal) -> Type:
    return Literal(row.value)


def _concat(ch: Checker, table: Table, index: int, row: r.Concat) -> Type:
    """A sum may be a number, but then no member of it is ours either."""
    parts = (table.rows[part] for part in row.parts)
    is_text = row.is_template or any(isinstance(part, r.Literal) and isinstance(part.value, str) for part in parts)
    return STRING if is_text else ANY


def _symbol(ch: Checker, table: Table, index: int, row: r.Symbol) -> Type:
    if len(row.declarations) == 1:
        return ch.type_at(table, row.declarations[0])
    return value_type(ch, symbols.declarations(ch, table, index))


def _extern(ch: Checker, table: Table, index: int, row: r.Extern) -> Type:
    return value_type(ch, symbols.declarations(ch, table, index))


def _import(ch: Checker, table: Table, index: int, row: r.Import) -> Type:
    found = symbols.declarations(ch, table, index)
    return PACKAGE if not found and is_installed(ch.index, table.path, row.specifier) else value_type(ch, found)


def _global(ch: Checker, table: Table, index: int, row: r.Global) -> Type:
    if row.name in r.GLOBAL_OBJECTS:
        return GLOBAL_OBJECT
    found = symbols.globals_named(ch, table.path, row.name)
    return value_type(ch, found) if found else PACKAGE


def value_type(ch: Checker, declarations: Sequence[Ref]) -> Type:
    """The type of a symbol with these declarations."""
    if len(declarations) == 1:
        return ch.type_at(declarations[0].table, declarations[0].index)
    if len(declarations) > MANY:  # every file that imports it is given the same tuple
        return ch.once((_merged_type, id(declarations)), (ANY, declarations), _merged_type, declarations)[0]
    return _merged_type(ch, declarations)[0]


def _merged_type(ch: Checker, declarations: Sequence[Ref]) -> tuple[Type, Sequence[Ref]]:
    """With the declarations, so that their identity lasts as long as the result."""
    overloads: list[Ref] = []
    implementations: list[Ref] = []
    declared: list[Ref] = []
    assigned: list[Ref] = []
    merged: list[Ref] = []
    for ref in declarations:
        row = ref.row
        if isinstance(row, r.Function):
            (implementations if row.has_body else overloads).append(ref)
        elif isinstance(row, r.Variable):
            (assigned if row.sort in ("assigned", "forward") and not row.annotation else declared).append(ref)
        elif not isinstance(row, symbols.TYPES_ONLY):
            merged.append(ref)
    overloads, declared = overloads or implementations[-1:], declared[:1]
    types = [ch.type_at(ref.table, ref.index) for ref in (*overloads, *declared, *merged)]
    if assigned and not overloads and all(type is ANY or type is UNDEFINED for type in types[: len(declared)]):
        types[: len(declared)] = [widened(union(ch.type_at(ref.table, ref.index) for ref in assigned[:8]))]
    return intersection(type for type in types if type is not UNDEFINED), declarations


def _variable(ch: Checker, table: Table, index: int, row: r.Variable) -> Type:
    type = ch.type_at(table, row.annotation or row.value)
    if table.is_shape:
        type = ch.assume(type)
    if row.annotation or row.sort in _EXACT_SORTS:
        return type
    return type if isinstance(table.rows[row.value], (r.AsConst, r.Cast, r.Parameter, r.Defaulted)) else widened(type)


def _anonymous(ch: Checker, table: Table, index: int, row: generics.Generic) -> Type:
    return Anonymous(table, index, generics.in_scope(ch, table, row.generics) if row.generics else ())


def _container(ch: Checker, table: Table, index: int, row: r.Row) -> Type:
    return Anonymous(table, index)


def _type_parameter(ch: Checker, table: Table, index: int, row: r.TypeParameter) -> Type:
    return TypeVariable(table, index, row.key)


def _instance(ch: Checker, table: Table, index: int, row: r.InstanceOf) -> Type:
    own = generics.in_scope(ch, table, table.at(row.declaration, r.Structure).own_generics)
    return hierarchy.instance(ch, (Ref(table, row.declaration),), own)


def _super(ch: Checker, table: Table, index: int, row: r.Super) -> Type:
    heritage = table.at(row.declaration, r.Class).heritage
    if not heritage:
        return ANY
    base, *arguments = [ch.type_at(table, each) for each in heritage]
    return base if row.is_static else ch.made_by(base, arguments)


def _get(ch: Checker, table: Table, index: int, row: r.Get) -> Type:
    owner = ch.type_at(table, row.owner)
    if owner is PACKAGE:
        return PACKAGE
    found = members.property_type(ch, owner, row.name)
    if found is None and owner is GLOBAL_OBJECT:
        return value_type(ch, symbols.globals_named(ch, table.path, row.name))
    if found is None and isinstance(owner, Anonymous) and owner.table.is_shape and is_written_as(owner, r.Module):
        return PACKAGE  # a part that the shape leaves out
    if row.name == "prototype" and hierarchy.class_of(owner):
        return ch.made_by(owner)
    return found or ANY


def _index(ch: Checker, table: Table, index: int, row: r.Index) -> Type:
    owner = ch.type_at(table, row.owner)
    if owner is ANY:
        return ANY
    name = symbols.constant_key(ch, table, row)
    return members.indexed(ch, owner, Literal(name) if name else ch.type_at(table, row.key))


def _array(ch: Checker, table: Table, index: int, row: r.Array) -> Type:
    elements = row.elements[:_ARRAY_LIMIT]
    types = [ch.type_at(table, element) for element in elements]
    fixed = next((at for at, each in enumerate(elements) if isinstance(table.rows[each], r.Spread)), len(types))
    items = tuple(types[:fixed]) if fixed <= _TUPLE_LIMIT else ()
    return ArrayOf(hierarchy.without_subclasses(ch, union(types)), items)


def _array_type(ch: Checker, table: Table, index: int, row: r.ArrayType) -> Type:
    return ArrayOf(ch.type_at(table, row.element))


def _element(ch: Checker, table: Table, index: int, row: r.Spread | r.Element) -> Type:
    iterable = ch.type_at(table, row.iterable)
    if isinstance(row, r.Spread) and isinstance(iterable, TypeVariable):
        return members.indexed(ch, iterable, NUMBER)
    return signatures.element(ch, iterable)


def _await(ch: Checker, table: Table, index: int, row: r.Await) -> Type:
    return hierarchy.awaited(ch, ch.type_at(table, row.value))


def _dynamic_import(ch: Checker, table: Table, index: int, row: r.DynamicImport) -> Type:
    return hierarchy.built_in(ch, "Promise", ch.type_at(table, row.module))


def _either(ch: Checker, table: Table, index: int, row: r.Either | r.Or) -> Type:
    parts = row.alternatives if isinstance(row, r.Either) else row.operands
    return hierarchy.without_subclasses(ch, union([ch.type_at(table, part) for part in parts]))


def _and(ch: Checker, table: Table, index: int, row: r.And) -> Type:
    return ch.type_at(table, row.operands[-1])


def _as_const(ch: Checker, table: Table, index: int, row: r.AsConst) -> Type:
    return ch.type_at(table, row.value)


def _cast(ch: Checker, table: Table, index: int, row: r.Cast) -> Type:
    return ch.type_at(table, row.type)


def _defaulted(ch: Checker, table: Table, index: int, row: r.Defaulted) -> Type:
    type = ch.type_at(table, row.value)
    return widened(ch.type_at(table, row.default)) if type is ANY else type


def _literal_this(ch: Checker, table: Table, index: int, row: r.LiteralThis) -> Type:
    expected, literal = ch.type_at(table, row.expected), ch.type_at(table, row.literal)
    if marker := hierarchy.as_base(ch, expected, hierarchy.THIS_TYPE):
        declared = marker.arguments[0]
        return intersection((declared, literal)) if ANY in components(declared) else declared
    names = members.names(ch, expected)
    return expected if names and r.INDEX_SIGNATURE not in names else literal


def _vue_instance(ch: Checker, table: Table, index: int, row: r.VueInstance) -> Type:
    parts, pending = [], [ch.type_at(table, row.options)]
    for options in pending:
        sections = {name: members.property_type(ch, options, name) or ANY for name in _VUE_SECTIONS}
        parts += [sections["methods"], sections["computed"]]
        for name in ("data", "setup"):
            parts += [signatures.result(ch, each) for each in signatures.of(ch, sections[name])]
        mixins = (*alternatives(signatures.element(ch, sections["mixins"])), sections["extends"])
        pending += [each for each in mixins if isinstance(each, Anonymous) and each not in pending]
    return intersection(part for part in parts if isinstance(part, Anonymous))


def _union(ch: Checker, table: Table, index: int, row: r.Union) -> Type:
    return union([ch.type_at(table, part) for part in row.parts])


def _intersection(ch: Checker, table: Table, index: int, row: r.Intersection) -> Type:
    return generics.intersect([ch.type_at(table, part) for part in row.parts])


def _keyof(ch: Checker, table: Table, index: int, row: r.Keyof) -> Type:
    return members.key_type(ch, ch.type_at(table, row.type))


def _conditional(ch: Checker, table: Table, index: int, row: r.Conditional) -> Type:
    return conditionals.conditional(ch, Ref(table, index), generics.in_scope(ch, table, row.generics))


def _type_name(ch: Checker, table: Table, index: int, row: r.TypeName) -> Type:
    found = symbols.with_originals(ch, symbols.declarations(ch, table, row.name))
    if not found:
        return ANY
    arguments = tuple([ch.type_at(table, argument) for argument in row.arguments])
    return ch.once(("named", found, arguments), ANY, _named, found, arguments)


def _named(ch: Checker, declarations: tuple[Ref, ...], arguments: tuple[Type, ...]) -> Type:
    by_kind: dict[type[r.Row], list[Ref]] = {}
    for ref in map(_held_class, declarations):
        by_kind.setdefault(type(ref.row), []).append(ref)
    if structures := by_kind.get(r.Class, [])[:1] + by_kind.get(r.Interface, []):
        return hierarchy.instance(ch, structures + by_kind.get(r.Namespace, []), arguments)
    for ref in by_kind.get(r.Alias, ()):
        table, alias = ref.table, ref.table.at(ref.index, r.Alias)
        bindings = generics.with_defaults(ch, table, alias.own_generics, arguments)
        meant = generics.instantiate(ch, table, alias.type, bindings)
        # Any other type of a shape counts when it is used.
        is_assumed = table.is_shape and isinstance(table.rows[alias.type], r.TypeParameter)
        return ch.assume(meant) if is_assumed else meant
    for ref in by_kind.get(r.Enum, ()):
        return ch.once(("enum", ref), ANY, _any_member, ref)
    is_enum_member = any(isinstance(row := ref.row, r.Variable) and row.sort == "enum member" for ref in declarations)
    if is_enum_member or r.Module in by_kind:  # the latter is `import("m")`
        return value_type(ch, declarations)
    return ch.made_by(value_type(ch, declarations)) if r.Namespace in by_kind else ANY


def _any_member(ch: Checker, enum: Ref) -> Type:
    table, listing = enum.table, enum.table.at(enum.index, r.Enum).members
    names = symbols.own_names(ch, table, listing)
    listed = (ref for name in names for ref in symbols.own_member(ch, table, listing, name))
    return union(ch.type_at(ref.table, ref.index) for ref in listed)


def _held_class(declaration: Ref) -> Ref:
    """The class, for `const A = class {}`."""
    table, row = declaration.table, declaration.row
    holds_class = isinstance(row, r.Variable) and isinstance(table.rows[row.value], r.Class)
    return Ref(table, row.value) if isinstance(row, r.Variable) and holds_class else declaration


# Each rule takes the kind of row that it is listed under, which no annotation of a dict can say.
Rule = Callable[[Checker, Table, int, Any], Type]

# These cannot lead back to their own row, and are not worth remembering.
CHEAP: Final[dict[type[r.Row], Rule]] = {
    **dict.fromkeys((r.Nothing, r.Interface, r.Alias, r.Store, r.Key), _always(ANY)),
    **dict.fromkeys((r.Members, r.ExternMembers, r.MemberNames, r.Augmentation), _always(ANY)),
    **dict.fromkeys((r.Not, r.Comparison, r.Predicate), _always(BOOLEAN)),
    **dict.fromkeys((r.Function, r.Object, r.TypeLiteral, r.Mapped, r.Class), _anonymous),
    **dict.fromkeys((r.Enum, r.Namespace, r.Module, r.ExternObject), _container),
    r.And: _and,
    r.AsConst: _as_const,
    r.Concat: _concat,
    r.Literal: _literal,
    r.Markup: _always(OBJECT),
    r.Primitive: _primitive,
    r.Scalar: _scalar,
    r.TypeParameter: _type_parameter,
    r.Typeof: _always(STRING),
}
RULES: Final[dict[type[r.Row], Rule]] = {
    **CHEAP,
    r.Argument: calls.argument_type,
    r.Array: _array,
    r.ArrayType: _array_type,
    r.Attributes: calls.attributes_type,
    r.Await: _await,
    r.Call: calls.call_type,
    r.Cast: _cast,
    r.Conditional: _conditional,
    r.Defaulted: _defaulted,
    r.DynamicImport: _dynamic_import,
    r.Either: _either,
    r.Element: _element,
    r.Extern: _extern,
    r.Get: _get,
    r.Global: _global,
    r.Import: _import,
    r.Index: _index,
    r.InstanceOf: _instance,
    r.Intersection: _intersection,
    r.Keyof: _keyof,
    r.LiteralThis: _literal_this,
    r.Narrowed: narrowing.narrowed_type,
    r.New: calls.new_type,
    r.Or: _either,
    r.Parameter: calls.part_of_signature,
    r.Regex: _type_name,
    r.Result: calls.part_of_signature,
    r.Spread: _element,
    r.Super: _super,
    r.Symbol: _symbol,
    r.TypeName: _type_name,
    r.Union: _union,
    r.Variable: _variable,
    r.VueInstance: _vue_instance,
}
