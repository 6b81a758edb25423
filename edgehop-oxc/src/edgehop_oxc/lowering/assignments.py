"""Assignments. In JavaScript many of them declare something: a property, a method, an export or a global."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import flow, holders, imports, jsdoc, kinds, objects, patterns, references
from edgehop_oxc.lowering.parsing import (
    property_name,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    ExpressionRule,
    Lowering,
    Name,
    This,
)

_LOOK_BACK = 200  # sites


def _assignment(cx: Lowering, node: Node, expected: int) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return 0
    operator = node.child_by_field_name("operator")
    if operator and operator.type not in ("||=", "??="):
        target = references.reference(cx, left, "updated")
        value = references.reference(cx, right, "read")
        if operator.type == "+=" and cx.origins.get(target, target) in cx.names:
            flow.assign(cx, target, cx.intern(r.Concat((target, value))))
        return target
    if left.type in ("object_pattern", "array_pattern"):
        value = cx.expression(right)
        patterns.destructure(cx, left, left, value, lambda *element: _assign_element(cx, *element))
        return value
    if left.type in kinds.ACCESSES and (key := objects.key_of(left)):
        return _assign_property(cx, node, left, key, right)
    target = references.reference(cx, left, "updated" if operator else "written")
    target = cx.origins.get(target, target)
    name = cx.names.get(target)
    value = holders.held_value(
        cx, right, text(left) if name else "", None, 0 if name and name.values is not None else target
    )
    if isinstance(cx.rows[target], r.Global) and cx.is_javascript and cx.at_top:
        _declare(cx, cx.member_of(cx.global_object, text(left)), None, "assigned", 0, value)
    elif name and name.values is not None and cx.is_javascript and not name.members:
        name.alias = objects.aliased_by(cx, right)
    flow.assign(cx, target, value)
    return value


def _assign_element(cx: Lowering, target: Node, element: Node, value: int, default: Node | None) -> None:
    cx.expression(default)
    if target.type == "shorthand_property_identifier_pattern":
        row = references.variable(cx, target, "shorthand value" if cx.every_name else "written")
    else:
        row = references.reference(cx, target, "written")
    flow.assign(cx, row, value)


def _assign_property(cx: Lowering, node: Node, left: Node, key: Node, right: Node) -> int:
    is_plain = node.type == "assignment_expression"
    target = references.reference(cx, left, "written" if is_plain else "updated")
    inner, spelling = unwrap(right), property_name(key)
    owner = left.child_by_field_name("object")
    holds_code = holders.holder_kind(inner) is not None
    container = _container(cx, owner, holds_code or inner.type == "object")
    member = cx.module_object if target == cx.module_object.row else container and cx.member_of(container, spelling)

    if holds_code and member and container and not container.is_container:
        _spare_original(cx, target, is_first=not member.declarations)

    is_export = cx.module_object in (member, container)
    is_wrapped = is_export and holders.wraps_function(inner)
    prefix = cx.prefix
    if holds_code or is_wrapped or inner.type == "object":
        cx.prefix = _prefix(cx, owner)
    node_id = holders.declare_holder(cx, node, key, spelling, inner, is_export=is_export) if is_plain else None
    annotation = jsdoc.tags_before(cx, node.start_byte).type("type") if cx.has_jsdoc else 0
    receiver = _receiver(cx, container, member) if inner.type == "function_expression" else None
    expected = annotation or (0 if member and container and container.is_container else cx.origins.get(target, target))
    value = holders.held_value(cx, right, spelling, node_id, expected, receiver=receiver, held_as=member)
    cx.prefix = prefix
    if is_export:
        imports.demote_mention(cx, value)
    elif isinstance(access := cx.rows[cx.origins.get(target, target)], r.Get):
        cx.site("stored", cx.add(r.Store(spelling, access.owner, value)), key)

    if member is None:
        flow.assign(cx, target, value)
        return value
    cx.is_module = cx.is_module or is_export
    member.is_container = True
    may_alias = cx.is_javascript and not member.members and member is not cx.module_object
    if may_alias and (named := objects.aliased_by(cx, inner)) is not member:
        member.alias = named
    _declare(cx, member, node_id, "forward" if is_export else "assigned", annotation, _fresh_value(cx, value, target))
    return target if member is cx.module_object or inner.type in ("object", "binary_expression") else value


def declare_documented(cx: Lowering, access: Node) -> None:
    """`/** @type {T} */ this.a;` declares a."""
    container, key = _container(cx, access.child_by_field_name("object"), False), objects.key_of(access)
    if container and key and (annotation := jsdoc.tags_before(cx, access.start_byte).type("type")):
        _declare(cx, cx.member_of(container, text(key)), None, "assigned", annotation, 0)


def _spare_original(cx: Lowering, target: int, *, is_first: bool) -> None:
    """In `const old = a.f; a.f = function () {}`, the first mention is not of the new function."""
    for at in range(len(cx.sites) - 1, max(len(cx.sites) - _LOOK_BACK, -1), -1):
        site = cx.sites[at]
        if (site.role, site.owner, site.row) == ("passed", cx.owner, target) and (is_first or at in cx.saved):
            site.role = "read"


def _receiver(cx: Lowering, container: Name | None, member: Name | None) -> This | None:
    """The `this` of `a.b = function () {}` is a, and that of `a.B = function () {}` is a new B."""
    if container is None or member is None:
        return None
    is_constructor = member.text[:1].isupper() or member is cx.module_object
    holder = cx.member_of(member, "prototype") if is_constructor else container
    return cx.this if holder is cx.this.name else This(holder.row, holder)


def _fresh_value(cx: Lowering, value: int, target: int) -> int:
    """The `{}` of `a.b = a.b || {}`."""
    row = cx.rows[value]
    if not isinstance(row, (r.Or, r.Either)):
        return value
    parts = row.operands if isinstance(row, r.Or) else row.alternatives
    return parts[-1] if parts[0] == target else value


def _declare(cx: Lowering, member: Name, node_id: str | None, sort: r.Sort, annotation: int, value: int) -> None:
    member.declarations.append(cx.add(r.Variable(cx.linked(node_id), member.text, sort, annotation, value)))


def _prefix(cx: Lowering, owner: Node | None) -> str:
    """What precedes `b` in the id of `a.b = function () {}`."""
    path: list[str] = []
    while owner and (owner := unwrap(owner)).type in kinds.ACCESSES and (key := objects.key_of(owner)):
        path.append(property_name(key))
        owner = owner.child_by_field_name("object")
    root = text(owner) if owner and owner.type == "identifier" else ""
    if root and root not in r.GLOBAL_OBJECTS:
        path.append(root)
    return cx.prefix + "".join(f"{part}." for part in reversed(path) if part != "prototype")


def _container(cx: Lowering, node: Node | None, holds_code: bool) -> Name | None:
    """The object on which assigning to a property of `node` declares it."""
    name = objects.named_object(cx, node)
    if name is cx.global_object:
        return None if cx.is_module and cx.is_test else name  # a test's stub is not what other files call
    if name and (name.is_container or (cx.is_javascript and (holds_code or name is cx.this.name))):
        return name
    return None


EXPRESSIONS: dict[str, ExpressionRule] = {
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
}
