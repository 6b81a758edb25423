"""Assignments. In JavaScript many of them declare something: a property, a method, an export or a global."""

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import expressions, flow, jsdoc, modules, variables
from edgehop_oxc.lowering.parsing import property_name, text, unwrap
from edgehop_oxc.lowering.state import Lowering, Name, Receiver, lowers_expression

_ACCESSES = ("member_expression", "subscript_expression")
_LOOK_BACK = 200  # sites


@lowers_expression("assignment_expression", "augmented_assignment_expression")
def _assignment(cx: Lowering, node: Node, expected: int) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return 0
    operator = node.child_by_field_name("operator")
    if operator and operator.type not in ("||=", "??="):
        target = expressions.reference(cx, left, r.UPDATED)
        value = expressions.reference(cx, right, r.READ)
        if operator.type == "+=" and cx.origins.get(target, target) in cx.names:
            flow.assign(cx, target, cx.intern((r.CONCAT, False, target, value)))
        return target
    if left.type in ("object_pattern", "array_pattern"):
        value = cx.expression(right)
        variables.destructure(cx, left, left, value, lambda *element: _assign_element(cx, *element))
        return value
    if left.type in _ACCESSES and (key := _key_of(left)):
        return _assign_property(cx, node, left, key, right)
    target = expressions.reference(cx, left, r.UPDATED if operator else r.WRITTEN)
    target = cx.origins.get(target, target)
    name = cx.names.get(target)
    value = variables.held_value(
        cx, right, text(left) if name else "", None, 0 if name and name.values is not None else target
    )
    if cx.rows[target][0] == r.GLOBAL and cx.is_javascript and cx.at_top:
        _declare(cx, cx.member_of(cx.global_object, text(left)), None, r.ASSIGNED, 0, value)
    elif name and name.values is not None and cx.is_javascript and not name.members:
        name.alias = aliased_by(cx, right)
    flow.assign(cx, target, value)
    return value


def _assign_element(cx: Lowering, target: Node, element: Node, value: int, default: Node | None) -> None:
    cx.expression(default)
    if target.type == "shorthand_property_identifier_pattern":
        row = expressions.variable(cx, target, r.SHORTHAND_VALUE if cx.every_name else r.WRITTEN)
    else:
        row = expressions.reference(cx, target, r.WRITTEN)
    flow.assign(cx, row, value)


def _assign_property(cx: Lowering, node: Node, left: Node, key: Node, right: Node) -> int:
    is_plain = node.type == "assignment_expression"
    target = expressions.reference(cx, left, r.WRITTEN if is_plain else r.UPDATED)
    inner, spelling = unwrap(right), property_name(key)
    owner = left.child_by_field_name("object")
    holds_code = variables.holder_kind(inner) is not None
    container = _container(cx, owner, holds_code or inner.type == "object")
    member = cx.module_object if target == cx.module_object.row else container and cx.member_of(container, spelling)

    if holds_code and member and container and not container.is_container:
        _spare_original(cx, target, is_first=not member.declarations)

    is_export = cx.module_object in (member, container)
    is_wrapped = is_export and variables.wraps_function(inner)
    prefix = cx.prefix
    if holds_code or is_wrapped or inner.type == "object":
        cx.prefix = _prefix(cx, owner)
    node_id = variables.declare_holder(cx, node, key, spelling, inner, is_export=is_export) if is_plain else None
    annotation = jsdoc.tags_before(cx, node.start_byte).type("type") if cx.has_jsdoc else 0
    receiver = _receiver(cx, container, member) if inner.type == "function_expression" else None
    expected = annotation or (0 if member and container and container.is_container else cx.origins.get(target, target))
    value = variables.held_value(cx, right, spelling, node_id, expected, receiver=receiver, held_as=member)
    cx.prefix = prefix
    if is_export:
        modules.demote_mention(cx, value)
    elif cx.rows[access := cx.origins.get(target, target)][0] == r.GET:
        cx.site(r.STORED, cx.add((r.STORE, spelling, cx.rows[access][2], value)), key)

    if member is None:
        flow.assign(cx, target, value)
        return value
    cx.is_module = cx.is_module or is_export
    member.is_container = True
    may_alias = cx.is_javascript and not member.members and member is not cx.module_object
    if may_alias and (named := aliased_by(cx, inner)) is not member:
        member.alias = named
    _declare(cx, member, node_id, r.FORWARD if is_export else r.ASSIGNED, annotation, _fresh_value(cx, value, target))
    return target if member is cx.module_object or inner.type in ("object", "binary_expression") else value


def declare_documented(cx: Lowering, access: Node) -> None:
    """`/** @type {T} */ this.a;` declares a."""
    container, key = _container(cx, access.child_by_field_name("object"), False), _key_of(access)
    if container and key and (annotation := jsdoc.tags_before(cx, access.start_byte).type("type")):
        _declare(cx, cx.member_of(container, text(key)), None, r.ASSIGNED, annotation, 0)


def _spare_original(cx: Lowering, target: int, *, is_first: bool) -> None:
    """In `const old = a.f; a.f = function () {}`, the first mention is not of the new function."""
    for at in range(len(cx.sites) - 1, max(len(cx.sites) - _LOOK_BACK, -1), -1):
        role, owner, row, offset = cx.sites[at]
        if (role, owner, row) == (r.PASSED, cx.owner, target) and (is_first or at in cx.saved):
            cx.sites[at] = (r.READ, owner, row, offset)


def _receiver(cx: Lowering, container: Name | None, member: Name | None) -> Receiver | None:
    """The `this` of `a.b = function () {}` is a, and that of `a.B = function () {}` is a new B."""
    if container is None or member is None:
        return None
    is_constructor = member.text[:1].isupper() or member is cx.module_object
    holder = cx.member_of(member, "prototype") if is_constructor else container
    return cx.receiver if holder is cx.receiver.name else Receiver(holder.row, holder)


def _fresh_value(cx: Lowering, value: int, target: int) -> int:
    """The `{}` of `a.b = a.b || {}`."""
    row = cx.rows[value]
    return int(row[-1]) if row[0] in (r.OR, r.EITHER) and row[2] == target else value


def _declare(cx: Lowering, member: Name, node_id: str | None, sort: str, annotation: int, value: int) -> None:
    member.declarations.append(cx.add((r.VARIABLE, (cx.linked(node_id), member.text, sort), annotation, value)))


def _key_of(access: Node) -> Node | None:
    key = access.child_by_field_name("property") or access.child_by_field_name("index")
    return key if key and (access.type == "member_expression" or key.type == "string") else None


def _prefix(cx: Lowering, owner: Node | None) -> str:
    """What precedes `b` in the id of `a.b = function () {}`."""
    path: list[str] = []
    while owner and (owner := unwrap(owner)).type in _ACCESSES and (key := _key_of(owner)):
        path.append(property_name(key))
        owner = owner.child_by_field_name("object")
    root = text(owner) if owner and owner.type == "identifier" else ""
    if root and root not in r.GLOBAL_OBJECTS:
        path.append(root)
    return cx.prefix + "".join(f"{part}." for part in reversed(path) if part != "prototype")


def _container(cx: Lowering, node: Node | None, holds_code: bool) -> Name | None:
    """The object on which assigning to a property of `node` declares it."""
    name = named_object(cx, node)
    if name is cx.global_object:
        return None if cx.is_module and cx.is_test else name  # a test's stub is not what other files call
    if name and (name.is_container or (cx.is_javascript and (holds_code or name is cx.receiver.name))):
        return name
    return None


def named_object(cx: Lowering, node: Node | None) -> Name | None:
    """The symbol that a path such as `App.Util`, `window.App` or `this` names, as far as syntax can tell."""
    if node is None:
        return None
    node = unwrap(node)
    name: Name | None = None
    if node.type == "this":
        name = cx.receiver.name or (cx.global_object if cx.at_top and not cx.is_module else None)
    elif node.type == "identifier":
        spelling = text(node)
        name = cx.values.get(spelling)
        if name is None and spelling in r.GLOBAL_OBJECTS:
            name = cx.global_object
        elif name is None and cx.is_javascript and spelling == "exports":
            name = cx.module_object
        elif name is None and cx.is_javascript and not (cx.is_module and cx.is_test) and spelling != "module":
            name = cx.member_of(cx.global_object, spelling)
    elif node.type in _ACCESSES and (key := _key_of(node)):
        if node.text == b"module.exports":
            return cx.module_object
        owner = named_object(cx, node.child_by_field_name("object"))
        if owner and (cx.is_javascript or owner is cx.global_object):
            name = cx.member_of(owner, property_name(key))
    return (name.alias or name) if name else None


def aliased_by(cx: Lowering, value: Node | None) -> Name | None:
    """The object that a value is, as in `var app = window.App = {}`, `App || {}` or `Cart.prototype`."""
    if value is None:
        return None
    value = unwrap(value)
    if value.type in ("assignment_expression", "binary_expression"):
        operator = value.child_by_field_name("operator")
        return aliased_by(cx, value.child_by_field_name("left")) if not operator or operator.type == "||" else None
    if value.type == "member_expression":
        spelling = text(value)
        if not spelling.endswith((".prototype", "module.exports")) and spelling.split(".")[0] not in r.GLOBAL_OBJECTS:
            return None
    return named_object(cx, value)
