"""Classes, interfaces, enums and type aliases."""

from tree_sitter import Node

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.lowering import angular, expressions, functions, jsdoc, kinds, literals, type_syntax, variables
from edgehop_oxc.lowering.parsing import parts, property_name, text, unwrap
from edgehop_oxc.lowering.state import TYPE, VALUE, Lowering, Name, Receiver, lowers_expression, lowers_statement

_METHODS = frozenset(("method_definition", "method_signature", "abstract_method_signature"))
_FIELDS = frozenset(("public_field_definition", "field_definition"))


class _Declaring:
    """Enters the node of a named type, with a scope for its type parameters."""

    def __init__(self, cx: Lowering, node_id: str, name: str | None) -> None:
        self._cx, self._id, self._name = cx, node_id, name

    def __enter__(self) -> None:
        cx = self._cx
        self._outer = cx.owner, cx.prefix, cx.generics, cx.receiver, cx.narrowed, cx.at_top
        self._scope = cx.open_scope()
        cx.owner, cx.narrowed, cx.at_top = self._id, {}, False
        if self._name:
            cx.prefix += f"{self._name}."

    def __exit__(self, *failure: object) -> None:
        cx = self._cx
        cx.close_scope(self._scope)
        cx.owner, cx.prefix, cx.generics, cx.receiver, cx.narrowed, cx.at_top = self._outer


def _declare(cx: Lowering, node: Node, flavor: str, meanings: int) -> tuple[Name, str]:
    key = node.child_by_field_name("name") or node
    spelling = text(key)
    name = cx.scope.get(spelling) or cx.declare(spelling, meanings, linked=True)
    return name, cx.declare_node("NamedType", flavor, key, node, spelling)


@lowers_statement(*kinds.CLASS_DECLARATIONS)
def class_declaration(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "class", VALUE | TYPE)
    cx.outline.nodes[node_id].is_abstract = node.type == "abstract_class_declaration"
    with _Declaring(cx, node_id, name.text):
        name.declarations.append(_class(cx, node, node_id, node_id))


@lowers_expression("class")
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
    own_generics = type_syntax.type_parameters(cx, node, r.SIGNATURE_TYPE, tags)
    base, interfaces = _heritage(cx, node, node_id, tags)
    this = type_syntax.declare_this(cx, row)

    instance, static = Name("", this), Name("", row)
    instance.is_container = static.is_container = cx.is_javascript
    declarable = (instance, static) if cx.is_javascript else (None, None)
    sides = (
        _Side(instance, Receiver(this, declarable[0], cx.intern((r.BASE, False, row)))),
        _Side(static, Receiver(row, declarable[1], cx.intern((r.BASE, True, row)))),
    )
    _class_body(cx, node.child_by_field_name("body") or node, sides)

    tables = []
    for side in sides:
        tables.append(cx.members({name: member.row for name, member in (side.name.members or {}).items()}))
        if node_id:
            cx.published[tables[-1]] = keys.class_members(identity, static=side.name is static)
    payload = (cx.linked(node_id), identity)
    cx.rows[row] = (
        r.CLASS,
        payload,
        generics,
        own_generics,
        cx.listing(base),
        tables[0],
        0,
        cx.listing(interfaces),
        tables[1],
    )
    cx.site(r.SUBCLASSED, cx.listing([row, *interfaces]), node.child_by_field_name("name") or node)
    return row


def _heritage(cx: Lowering, node: Node, node_id: str | None, tags: "jsdoc.Tags | None") -> tuple[list[int], list[int]]:
    """The base class followed by its type arguments, and the interfaces."""
    base: list[int] = []
    interfaces: list[int] = []
    for clause in (part for child in node.children if child.type == "class_heritage" for part in parts(child)):
        if clause.type == "implements_clause":
            role = r.IMPLEMENTED if node_id else r.SPELLED
            interfaces += [type_syntax.supertype(cx, written, role) for written in parts(clause)]
        else:
            value = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
            base = [expressions.reference(cx, value and unwrap(value), r.EXTENDED if node_id else r.SPELLED)]
            if arguments := expressions.type_arguments(cx, clause, r.SIGNATURE_TYPE):
                base += cx.rows[arguments][2:]
            elif tags and cx.rows[documented := tags.type("extends")][0] == r.TYPE_NAME:
                base += cx.rows[documented][3:]
    return base, interfaces


class _Side:
    """The instance members of a class, or its static ones."""

    def __init__(self, name: Name, receiver: Receiver) -> None:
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
        cx.receiver = side.receiver
        if key and kind in _METHODS and key.text == b"constructor":
            _constructor(cx, member, key, sides, decorators)
        elif key and kind in _METHODS:
            row = functions.method(cx, member, key, side.siblings, side.receiver, decorators=decorators)
            cx.member_of(side.name, property_name(key)).declarations.append(row)
        elif key and kind in _FIELDS:
            cx.member_of(side.name, property_name(key)).declarations.append(_field(cx, member, key, decorators))
        elif kind == "index_signature":
            row = type_syntax.index_signature(cx, member, r.SIGNATURE_TYPE)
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
        cx.sites += [(role, node_id, named, at) for role, _, named, at in field.type_sites if role == r.SIGNATURE_TYPE]
        declaration = cx.add((r.VARIABLE, (node_id, field.name.text, r.FIELD), 0, field.name.declarations[0]))
        cx.member_of(instance.name, field.name.text).declarations.append(declaration)
        if cx.every_name:  # the parameter shares the field's name
            field.name.declarations.append(declaration)


def _field(cx: Lowering, node: Node, key: Node, decorators: list[Node]) -> int:
    name, value, start = property_name(key), node.child_by_field_name("value"), cx.statement_start
    node_id = variables.declare_holder(cx, node, key, name, value and unwrap(value))
    node_id = node_id or cx.declare_node("Field", "field", key, node, name)
    declared = cx.outline.nodes[node_id]
    declared.is_abstract = value is None and any(child.type == "abstract" for child in node.children)
    if declared.flavor == "function":
        declared.flavor = "method"
    outer, cx.owner = cx.owner, node_id
    for decorator in decorators:
        cx.decorate(decorator)
    cx.owner, cx.statement_start = outer, start
    literals.computed_key(cx, key, node_id)
    annotation = variables.annotation_of(cx, node.child_by_field_name("type"), node_id)
    row = variables.held_value(cx, value, name, node_id, annotation, binds=False, receiver=cx.receiver) if value else 0
    return cx.add((r.VARIABLE, (cx.linked(node_id), name, r.FIELD), annotation, row))


@lowers_statement("interface_declaration")
def _interface(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "interface", TYPE)
    with _Declaring(cx, node_id, name.text):
        row, generics = cx.reserve(), cx.generics
        own_generics = type_syntax.type_parameters(cx, node, r.SIGNATURE_TYPE)
        clauses = [child for child in node.children if child.type == "extends_type_clause"]
        bases = [type_syntax.supertype(cx, written, r.EXTENDED) for clause in clauses for written in parts(clause)]
        type_syntax.declare_this(cx, row)
        members = type_syntax.type_members(cx, node.child_by_field_name("body") or node, r.SIGNATURE_TYPE)
        cx.rows[row] = (r.INTERFACE, (cx.linked(node_id), node_id), generics, own_generics, cx.listing(bases), members)
        cx.site(r.SUBCLASSED, cx.listing([row]), node)
    name.declarations.append(row)


@lowers_statement("type_alias_declaration")
def _alias(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "type", TYPE)
    with _Declaring(cx, node_id, name.text):
        own_generics = type_syntax.type_parameters(cx, node, r.SIGNATURE_TYPE)
        value = cx.type(node.child_by_field_name("value"), r.SIGNATURE_TYPE)
    name.declarations.append(cx.add((r.ALIAS, (cx.linked(node_id),), own_generics, value)))


@lowers_statement("enum_declaration")
def _enum(cx: Lowering, node: Node) -> None:
    name, node_id = _declare(cx, node, "enum", VALUE | TYPE)
    members: dict[str, int] = {}
    with _Declaring(cx, node_id, name.text):
        for member in parts(node.child_by_field_name("body") or node):
            key = member.child_by_field_name("name") or member
            spelling, cx.statement_start, cx.owner = property_name(key), member.start_byte, node_id
            cx.owner = cx.declare_node("Field", "enum member", key, member, spelling)
            value = cx.expression(member.child_by_field_name("value"))
            if cx.rows[value][0] != r.LITERAL or not isinstance(cx.rows[value][1], str):
                value = cx.intern((r.LITERAL, 1000 + len(members)))  # all that matters is that it is distinct
            members[spelling] = cx.add((r.VARIABLE, (cx.linked(cx.owner), spelling, r.ENUM_MEMBER), 0, value))
            cx.declare(spelling, linked=True).declarations.append(members[spelling])
    name.declarations.append(cx.add((r.ENUM, (cx.linked(node_id),), cx.members(members))))
