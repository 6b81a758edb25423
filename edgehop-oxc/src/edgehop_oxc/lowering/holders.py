"""A declaration that names a function, a class or an object *holds* it, and is the node of that."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc.lowering import jsdoc, kinds
from edgehop_oxc.lowering.parsing import (
    unwrap,
)
from edgehop_oxc.lowering.state import (
    Lowering,
    Name,
    This,
)


def holder_kind(value: Node | None) -> str | None:
    """The kind of node that naming this value makes."""
    kind = value.type if value else None
    return "Method" if kind in kinds.FUNCTION_VALUES else "NamedType" if kind == "class" else None


def wraps_function(value: Node) -> bool:
    """Whether it is a call that is given a function written in place, as in `guard(handler(async () => {}))`."""
    arguments = value.child_by_field_name("arguments") if value.type == "call_expression" else None
    given = map(unwrap, arguments.named_children) if arguments else ()
    return any(each.type in kinds.FUNCTION_VALUES or wraps_function(each) for each in given)


def declare_holder(
    cx: Lowering, holder: Node, key: Node, name: str, value: Node | None, *, is_export: bool = False
) -> str | None:
    """Declare the node of `name = value` if the value is a function or a class, or an export that wraps a function."""
    if is_export and value and wraps_function(value):
        return cx.declare_node("Field", "constant", key, holder, name)
    kind = holder_kind(value)
    return kind and cx.declare_node(kind, "function" if kind == "Method" else "class", key, holder, name)


def held_value(
    cx: Lowering,
    value: Node,
    name: str,
    node_id: str | None,
    expected: int,
    *,
    binds: bool = True,
    receiver: This | None = None,
    held_as: Name | None = None,
) -> int:
    """Lower the value that a declaration names. With `binds`, the functions in an object literal are nodes too."""
    outer = cx.owner, cx.prefix, cx.held_receiver
    inner = unwrap(value)
    cx.held = inner.id if (binds if inner.type == "object" else node_id) else 0
    cx.held_as, cx.held_receiver = held_as, (inner.id, receiver)
    if node_id or inner.type == "object":
        cx.owner, cx.prefix = node_id or cx.owner, f"{cx.prefix}{name}."
    row = cx.expression(value, expected)
    cx.owner, cx.prefix, cx.held_receiver = outer
    return row


def annotation_of(cx: Lowering, written: Node | None, node_id: str | None) -> int:
    """The declared type of the variable or field that is being declared."""
    if written is None:
        return jsdoc.tags_before(cx, cx.statement_start).type("type") if cx.has_jsdoc else 0
    outer = cx.owner, cx.prefix, cx.statement_start
    if node_id:
        cx.owner, cx.prefix = node_id, f"{cx.prefix}{cx.nodes.declared[node_id].name}."
    row = cx.type(written, "signature type" if node_id else "body type")
    cx.owner, cx.prefix, cx.statement_start = outer
    return row or cx.primitive("any")
