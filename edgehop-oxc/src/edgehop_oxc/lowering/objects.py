"""The objects that JavaScript's assignments give members to, as far as syntax can tell."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import kinds
from edgehop_oxc.lowering.parsing import (
    property_name,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    Lowering,
    Name,
    This,
)


def key_of(access: Node) -> Node | None:
    key = access.child_by_field_name("property") or access.child_by_field_name("index")
    return key if key and (access.type == "member_expression" or key.type == "string") else None


def named_object(cx: Lowering, node: Node | None) -> Name | None:
    """The symbol that a path such as `App.Util`, `window.App` or `this` names, as far as syntax can tell."""
    if node is None:
        return None
    node = unwrap(node)
    name: Name | None = None
    if node.type == "this":
        name = cx.this.name or (cx.global_object if cx.at_top and not cx.is_module else None)
    elif node.type == "identifier":
        spelling = text(node)
        name = cx.values.get(spelling)
        if name is None and spelling in r.GLOBAL_OBJECTS:
            name = cx.global_object
        elif name is None and cx.is_javascript and spelling == "exports":
            name = cx.module_object
        elif name is None and cx.is_javascript and not (cx.is_module and cx.is_test) and spelling != "module":
            name = cx.member_of(cx.global_object, spelling)
    elif node.type in kinds.ACCESSES and (key := key_of(node)):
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


def constructor_receiver(cx: Lowering, name: Name) -> This | None:
    """In JavaScript, the `this` of a function that may be used with `new`."""
    if not cx.is_javascript or not name.text[:1].isupper():
        return None
    prototype = cx.member_of(name, "prototype")
    return This(prototype.row, prototype)
