"""Classes, interfaces, enums and type aliases."""

from __future__ import annotations

from msgspec.structs import replace
from tree_sitter import Node

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Role
from edgehop_oxc.lowering import angular, functions, holders, jsdoc, kinds, references, scopes, type_syntax
from edgehop_oxc.lowering.parsing import (
    parts,
    property_name,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    TYPE,
    VALUE,
    ExpressionRule,
    Lowering,
    Name,
    StatementRule,
    This,
)

_METHODS = frozenset(("method_definition", "method_signature", "abstract_method_signature"))
_FIELDS = frozenset(("public_field_definition", "field_definition"))


class _Declaring:
    """Enters the node of a named type, with a scope for its type parameters."""

    def __init__(self, cx: Lowering, node_id: str, name: str | None) -> None:
        self._cx, self._id, self._name = cx, node_id, name

    def __enter__(self) -> None:
        cx = self._cx
        self._outer = cx.owner, cx.prefix, cx.generics, cx.this, cx.narrowed, cx.at_top
        self._scope = cx.open_scope()
        cx.owner, cx.narrowed, cx.at_top = self._id, {}, False
        if self._name:
            cx.prefix += f"{self._name}."

    def __exit__(self, *failure: object) -> None:
        cx = self._cx
        cx.close_scope(self._scope)
        cx.owner, cx.prefix, cx.generics, cx.this, cx.narrowed, cx.at_top = self._outer


def _declare(cx: Lowering, node: Node, flavor: str, meanings: int) -> tuple[Name, str]:
    key = node.child_by_field_name("name") or node
    spelling = text(key)
    name = cx.scope.get(spelling) or cx.declare(spelling, meanings, linked=True)
    return name, cx.declare_node("NamedType", flavor, key, node, spelling)


def class_declaration(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "class", VALUE | TYPE)
    cx.nodes.declared[node_id].is_abstract = node.type == "abstract_class_declaration"
    with _Declaring(cx, node_id, name.text):
        name.declarations.append(_class(cx, node, node_id, node_id))


def _class_expression(cx: Lowering, node: Node, expected: int) -> int:
    key, node_id, spelling = node.child_by_field_name("name"), None, None
    if cx.held == node.id:
        node_id = cx.owner
    elif key:
        node_id = cx.declare_node("NamedType", "class", key, node, spelling := text(key))
    with _Declaring(cx, node_id or cx.owner, spelling):
        own_name = key and cx.declare(text(key), VALUE | TYPE, linked=True)
        row = _class(cx, node, node_id, node_id or f"{cx.owner}.class")
        if own_name:
            own_name.declarations.append(row)
    return row


def _class(cx: Lowering, node: Node, node_id: str | None, identity: str) -> int:
    row, tags = cx.reserve(), jsdoc.tags_before(cx, cx.statement_start) if cx.has_jsdoc else None
    parent = node.parent
    for holder in (parent, node) if parent and parent.type == "export_statement" else (node,):
        for decorator in holder.children_by_field_name("decorator"):
            cx.decorate(decorator)
            angular.describe_class(cx, decorator, row)
    generics = cx.generics
    own_generics = functions.type_parameters(cx, node, "signature type", tags)
    base, interfaces = _heritage(cx, node, node_id, tags)
    this = scopes.declare_this(cx, row)

    instance, static = Name("", this), Name("", row)
    instance.is_container = static.is_container = cx.is_javascript
    declarable = (instance, static) if cx.is_javascript else (None, None)
    sides = (
        _Side(instance, This(this, declarable[0], cx.intern(r.Super(row, is_static=False)))),
        _Side(static, This(row, declarable[1], cx.intern(r.Super(row, is_static=True)))),
    )
    _class_body(cx, node.child_by_field_name("body") or node, sides)

    tables = []
    for side in sides:
        tables.append(cx.members({name: member.row for name, member in (side.name.members or {}).items()}))
        if node_id:
            cx.published[tables[-1]] = keys.class_members(identity, static=side.name is static)
    members, statics = tables
    cx.rows[row] = r.Class(
        cx.linked(node_id), identity, generics, own_generics, members, statics, tuple(base), tuple(interfaces)
    )
    cx.site("derived", row, node.child_by_field_name("name") or node)
    return row


def _heritage(cx: Lowering, node: Node, node_id: str | None, tags: jsdoc.Tags | None) -> tuple[list[int], list[int]]:
    """The base class followed by its type arguments, and the interfaces."""
    base: list[int] = []
    interfaces: list[int] = []
    for clause in (part for child in node.children if child.type == "class_heritage" for part in parts(child)):
        if clause.type == "implements_clause":
            role: Role = "implemented" if node_id else "spelled"
            interfaces += [type_syntax.supertype(cx, written, role) for written in parts(clause)]
        else:
            value = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
            base = [references.reference(cx, value and unwrap(value), "extended" if node_id else "spelled")]
            if arguments := references.type_arguments(cx, clause, "signature type"):
                base += arguments
            elif tags and isinstance(documented := cx.rows[tags.type("extends")], r.TypeName):
                base += documented.arguments
    return base, interfaces


class _Side:
    """The instance members of a class, or its static ones."""

    def __init__(self, name: Name, receiver: This) -> None:
        self.name, self.receiver = name, receiver
        self.siblings: dict[str, str] = {}


def _class_body(cx: Lowering, body: Node, sides: tuple[_Side, _Side]) -> None:
    decorators: list[Node] = []
    for member in body.named_children:
        kind = member.type
        if kind == "decorator":
            decorators.append(member)
            continue
        if kind == "comment":
            continue
        cx.statement_start = (decorators[0] if decorators else member).start_byte
        decorators += member.children_by_field_name("decorator")
        key = member.child_by_field_name("name") or member.child_by_field_name("property")
        side = sides[any(child.type.startswith("static") for child in member.children)]
        cx.this = side.receiver
        if key and kind in _METHODS and key.text == b"constructor":
            _constructor(cx, member, key, sides, decorators)
        elif key and kind in _METHODS:
            row = functions.method(cx, member, key, side.siblings, side.receiver, decorators=decorators)
            cx.member_of(side.name, property_name(key)).declarations.append(row)
        elif key and kind in _FIELDS:
            cx.member_of(side.name, property_name(key)).declarations.append(_field(cx, member, key, decorators))
        elif kind == "index_signature":
            row = type_syntax.index_signature(cx, member, "signature type")
            cx.member_of(side.name, r.INDEX_SIGNATURE).declarations.append(row)
        else:
            cx.expression(member)
        decorators = []


def _constructor(cx: Lowering, node: Node, key: Node, sides: tuple[_Side, _Side], decorators: list[Node]) -> None:
    instance, static = sides
    fields: list[functions.ParameterProperty] = []
    row = functions.method(cx, node, key, instance.siblings, instance.receiver, decorators=decorators, fields=fields)
    cx.member_of(static.name, r.CONSTRUCTOR).declarations.append(row)
    for field in fields:
        if field.name is None:
            continue
        cx.statement_start = field.parameter.start_byte
        node_id = cx.declare_node("Field", "field", field.key, field.parameter, field.name.text)
        cx.sites += [replace(site, owner=node_id) for site in field.type_sites if site.role == "signature type"]
        declaration = cx.add(r.Variable(node_id, field.name.text, "field", 0, field.name.declarations[0]))
        cx.member_of(instance.name, field.name.text).declarations.append(declaration)
        if cx.every_name:  # the parameter shares the field's name
            field.name.declarations.append(declaration)


def _field(cx: Lowering, node: Node, key: Node, decorators: list[Node]) -> int:
    name, value, start = property_name(key), node.child_by_field_name("value"), cx.statement_start
    node_id = holders.declare_holder(cx, node, key, name, value and unwrap(value))
    node_id = node_id or cx.declare_node("Field", "field", key, node, name)
    declared = cx.nodes.declared[node_id]
    declared.is_abstract = value is None and any(child.type == "abstract" for child in node.children)
    if declared.flavor == "function":
        declared.flavor = "method"
    outer, cx.owner = cx.owner, node_id
    for decorator in decorators:
        cx.decorate(decorator)
    cx.owner, cx.statement_start = outer, start
    references.computed_key(cx, key, node_id)
    annotation = holders.annotation_of(cx, node.child_by_field_name("type"), node_id)
    row = holders.held_value(cx, value, name, node_id, annotation, binds=False, receiver=cx.this) if value else 0
    return cx.add(r.Variable(cx.linked(node_id), name, "field", annotation, row))


def _interface(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "interface", TYPE)
    with _Declaring(cx, node_id, name.text):
        row, generics = cx.reserve(), cx.generics
        own_generics = functions.type_parameters(cx, node, "signature type")
        clauses = [child for child in node.children if child.type == "extends_type_clause"]
        bases = [type_syntax.supertype(cx, written, "extended") for clause in clauses for written in parts(clause)]
        scopes.declare_this(cx, row)
        members = type_syntax.type_members(cx, node.child_by_field_name("body") or node, "signature type")
        cx.rows[row] = r.Interface(cx.linked(node_id), node_id, generics, own_generics, members, tuple(bases))
        cx.site("derived", row, node)
    name.declarations.append(row)


def _alias(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "type", TYPE)
    with _Declaring(cx, node_id, name.text):
        own_generics = functions.type_parameters(cx, node, "signature type")
        value = cx.type(node.child_by_field_name("value"), "signature type")
    name.declarations.append(cx.add(r.Alias(cx.linked(node_id), own_generics, value)))


def _enum(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "enum", VALUE | TYPE)
    members: dict[str, int] = {}
    with _Declaring(cx, node_id, name.text):
        for member in parts(node.child_by_field_name("body") or node):
            key = member.child_by_field_name("name") or member
            spelling, cx.statement_start, cx.owner = property_name(key), member.start_byte, node_id
            cx.owner = cx.declare_node("Field", "enum member", key, member, spelling)
            value = cx.expression(member.child_by_field_name("value"))
            if not (isinstance(given := cx.rows[value], r.Literal) and isinstance(given.value, str)):
                value = cx.intern(r.Literal(1000 + len(members)))  # all that matters is that it is distinct
            members[spelling] = cx.add(r.Variable(cx.linked(cx.owner), spelling, "enum member", 0, value))
            cx.declare(spelling, linked=True).declarations.append(members[spelling])
    name.declarations.append(cx.add(r.Enum(cx.linked(node_id), cx.members(members))))


STATEMENTS: dict[str, StatementRule] = {
    **dict.fromkeys(kinds.CLASS_DECLARATIONS, class_declaration),
    "interface_declaration": _interface,
    "type_alias_declaration": _alias,
    "enum_declaration": _enum,
}


EXPRESSIONS: dict[str, ExpressionRule] = {
    "class": _class_expression,
}
