"""Names and members, and the sites that they make."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Role, Site
from edgehop_oxc.lowering.parsing import (
    first_part,
    parts,
    text,
)
from edgehop_oxc.lowering.state import (
    DEEPEST,
    Lowering,
)


def reference(cx: Lowering, node: Node | None, role: Role | None) -> int:
    """Lower an expression. If it is a name or a member, its site gets the role; None leaves the site to the caller."""
    if node is None:
        return 0
    kind = node.type
    if kind == "identifier":
        return variable(cx, node, role)
    if kind == "member_expression":
        return member(cx, node, role)
    if kind == "subscript_expression":
        return subscript(cx, node, role)
    return cx.expression(node)


def variable(cx: Lowering, node: Node, role: Role | None) -> int:
    spelling = text(node)
    name = cx.values.get(spelling)
    if name is None:
        if cx.implicit:
            return get(cx, cx.implicit, spelling, node.start_byte, role)
        row = cx.module_object.row if spelling == "exports" else cx.intern(r.Global(spelling))
    else:
        row = name.row
    if role is None:
        return row
    if name is None or name.is_linked:
        cx.sites.append(Site(role, cx.owner, row, node.start_byte))
    return cx.narrowed.get(row, row)


def member(cx: Lowering, node: Node, role: Role | None) -> int:
    children = node.children
    receiver, key = children[0], children[-1]
    name = text(key)
    if cx.depth > DEEPEST:
        return cx.give_up(node)
    cx.depth += 1
    owner = reference(cx, receiver, "passed" if name in _FUNCTION_METHODS else "read")
    cx.depth -= 1
    if name == "exports" and cx.rows[owner] == r.Global("module"):
        return cx.module_object.row
    return get(cx, owner, name, key.start_byte, role)


def get(cx: Lowering, owner: int, name: str, offset: int, role: Role | None) -> int:
    row = path = cx.intern(r.Get(name, owner))
    if role is not None:
        cx.sites.append(Site(role, cx.owner, row, offset))
    if owner in cx.origins:
        path = cx.origins[row] = cx.intern(r.Get(name, cx.origins[owner]))
    return cx.narrowed.get(path, row) if role is not None else row


def private_name(cx: Lowering, name: Node) -> None:
    """It may be the instance's or the class's, whichever of the two `this` is."""
    base = cx.rows[cx.this.base]
    owners = [cx.this.row]
    if isinstance(base, r.Super):
        owners = [base.declaration, cx.intern(r.InstanceOf(base.declaration))]
    get(cx, cx.either(owners), text(name), name.start_byte, "read")


def subscript(cx: Lowering, node: Node, role: Role | None) -> int:
    owner = reference(cx, node.child_by_field_name("object"), "read")
    key = node.child_by_field_name("index")
    if key and key.type == "string":
        return get(cx, owner, text(key)[1:-1], key.start_byte + 1, role)
    index = reference(cx, key, "read")
    name = cx.names.get(index)
    if key is None or name is None or not name.is_linked:
        row = cx.intern(r.Index(owner, index))
        if key and key.type != "number":
            cx.site("computed key", row, key)
        return row
    row = cx.intern(r.Index(owner, index, f"[{name.text}]"))
    cx.site("computed key", row, key)
    if role is not None:
        cx.sites.append(Site(role, cx.owner, row, key.start_byte))
    return row


def name_offset(callee: Node) -> int:
    """Where the last name of `a`, `a.b` or `a["b"]` starts."""
    kind = callee.type
    if kind == "subscript_expression":
        return (callee.child_by_field_name("index") or callee).start_byte + 1
    return (callee.children[-1] if kind == "member_expression" else callee).start_byte


def type_arguments(cx: Lowering, node: Node, role: Role = "body type") -> tuple[int, ...]:
    written = node.child_by_field_name("type_arguments")
    return tuple(cx.type(argument, role) for argument in parts(written)) if written else ()


_FUNCTION_METHODS = frozenset(("call", "apply", "bind"))


def computed_key(cx: Lowering, key: Node, node_id: str | None) -> None:
    if key.type == "computed_property_name":
        outer, cx.owner = cx.owner, node_id or cx.owner
        reference(cx, first_part(key), "read")
        cx.owner = outer
