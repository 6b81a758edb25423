"""Object and array literals, and JSX."""

from __future__ import annotations

import re

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Conversion, Role, Site
from edgehop_oxc.lowering import functions, holders, imports, references, stores, vue_options
from edgehop_oxc.lowering.parsing import (
    first_part,
    property_name,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    ExpressionRule,
    Lowering,
    This,
)

_INTRINSIC_TAG = re.compile(r"[a-z][^.]*$|.*[-:]")
_PLAIN_VALUES = frozenset(("string", "number", "true", "false", "null"))


def _array(cx: Lowering, node: Node, expected: int) -> int:
    each = expected and cx.intern(r.Element(expected))
    elements = [cx.expression(element, each) for element in node.named_children if not element.is_extra]
    return cx.intern(r.Array(tuple(elements)))


def _object(cx: Lowering, node: Node, expected: int) -> int:
    is_named, row = cx.held == node.id, cx.reserve()
    is_store = node.id in cx.store_literals  # whose actions are nodes, though no variable names it
    if is_store:
        expected = cx.store_literals[node.id] or expected
        stores.provide(cx, expected, row)
    receiver = This(cx.add(r.LiteralThis(expected, row)) if expected else row)
    if is_named and cx.held_as and not expected:
        receiver = This(cx.held_as.row, cx.held_as)
    instance, section = cx.option_literals.get(node.id, (0, None))
    if instance:
        receiver = This(instance)
        if section is None:
            cx.rows[instance] = r.VueInstance(row)
    is_exports = is_named and cx.held_as is cx.module_object
    names: list[str | None] = []
    values: list[int] = []
    accessors: dict[str, str] = {}
    for entry in node.named_children:
        kind = entry.type
        if kind == "pair":
            names.append(name := property_name(key := entry.children[0]))
            slot = _slot(cx, expected, name, key, row)
            values.append(_pair(cx, entry, name, slot, receiver, is_named=is_named or is_store, is_export=is_exports))
        elif kind == "shorthand_property_identifier":
            names.append(name := text(entry))
            values.append(_shorthand(cx, entry, name, expected, row))
        elif kind == "method_definition" and (named := entry.child_by_field_name("name")):
            key = named
            name, cx.statement_start = property_name(key), entry.start_byte
            slot = _slot(cx, expected, name, key, row)
            method = functions.method(cx, entry, key, accessors, receiver, expected=slot)
            _conform(cx, method, slot, key)
            if instance and section in (None, "watch") and (node_id := cx.node_of(method)):
                cx.hooks[node_id] = "is an option of a Vue component"
            if name not in accessors or functions.accessor_kind(entry) == "get":
                names.append(name)
                values.append(vue_options.as_computed(cx, name, method) if section == "computed" else method)
        elif kind == "spread_element":
            names.append(None)
            values.append(references.reference(cx, first_part(entry), "read"))
        else:
            cx.statement(entry)
        if is_exports and values and isinstance(exported := cx.rows[values[-1]], r.Variable):
            imports.demote_mention(cx, exported.value)
    cx.rows[row] = r.Object(cx.generics, tuple(names), tuple(values))
    return row


def _pair(cx: Lowering, pair: Node, name: str, slot: int, receiver: This, *, is_named: bool, is_export: bool) -> int:
    key, value = pair.children[0], pair.children[-1]
    if value.type in _PLAIN_VALUES and name[:1] != "[" and not cx.every_name:
        return cx.expression(value)
    inner = unwrap(value)
    cx.statement_start = pair.start_byte
    node_id = holders.declare_holder(cx, pair, key, name, inner, is_export=is_export) if is_named else None
    references.computed_key(cx, key, node_id)
    row = holders.held_value(cx, value, name, node_id, slot, binds=is_named, receiver=receiver)
    if node_id:
        sort: r.Sort = "const" if node_id.startswith("Field:") else "field"
        row = cx.add(r.Variable(cx.linked(node_id), name, sort, 0, row))
        _conform(cx, row, slot, key)
    elif inner.type == "identifier":
        row = cx.add(r.Variable(None, name, "held", 0, row))
    return row


def _shorthand(cx: Lowering, node: Node, name: str, expected: int, literal: int) -> int:
    slot = _slot(cx, expected, name, node, literal, "shorthand key")
    value = references.variable(cx, node, "shorthand value" if cx.every_name else "passed")
    if slot:
        cx.conversions.append(Conversion(value, slot))
    return cx.intern(r.Variable(None, name, "held", 0, value))


def _slot(cx: Lowering, expected: int, name: str, key: Node, literal: int = 0, role: Role = "spelled") -> int:
    """The row of the property that a key fills in the expected type."""
    slot = expected and cx.intern(r.Get(name, expected))
    if slot:
        cx.spelled(slot, key, role)
    if slot and expected != cx.module_object.row:  # whose keys declare the exports
        cx.site("filled", cx.intern(r.Key(name, expected, literal)), key)
    return slot


def _conform(cx: Lowering, declaration: int, slot: int, key: Node) -> None:
    node_id = cx.node_of(declaration)
    if slot and node_id and node_id.startswith("Method:"):
        cx.sites.append(Site("conformed", node_id, slot, key.start_byte))


def _element(cx: Lowering, node: Node, expected: int) -> int:
    opening, *content = node.named_children
    component, attributes = _tag(cx, opening)
    children, first = [], None
    for child in content:
        kind = child.type
        if kind == "jsx_closing_element":
            if cx.every_name and component:
                references.reference(cx, child.child_by_field_name("name"), "spelled")
        elif kind != "jsx_text":
            children.append(_attribute_value(cx, child, component if kind == "jsx_expression" else 0, "children"))
            first = first or child
        elif component and first is None and text(child).strip():
            first = child
    if component and first:
        cx.site("filled", cx.intern(r.Key("children", cx.intern(r.Attributes(component)))), first)
    return _markup(cx, opening, component, attributes, children)


def _empty_element(cx: Lowering, node: Node, expected: int) -> int:
    return _markup(cx, node, *_tag(cx, node), [])


def _markup(cx: Lowering, tag: Node, component: int, attributes: int, children: list[int]) -> int:
    name = tag.child_by_field_name("name")
    row = cx.add(r.Markup(text(name) if name else "", component, attributes, tuple(children)))
    cx.site("shown", row, tag)
    return row


def _tag(cx: Lowering, node: Node) -> tuple[int, int]:
    """Lower an opening tag. Gives the row of its component, if it names one, and an OBJECT of its attributes."""
    if declared := cx.nodes.declared.get(cx.owner):
        declared.has_markup = True
    name, component = node.child_by_field_name("name"), 0
    if name and not _INTRINSIC_TAG.match(text(name)):
        component = references.reference(cx, name, None)
        cx.sites.append(Site("rendered", cx.owner, component, references.name_offset(name)))
        references.type_arguments(cx, node)
    names: list[str | None] = []
    values: list[int] = []
    for attribute in node.named_children:
        kind = attribute.type
        if kind == "jsx_attribute":
            key, *value = attribute.named_children
            if component:
                _slot(cx, cx.intern(r.Attributes(component)), text(key), key)
            names.append(text(key))
            values.append(
                _attribute_value(cx, value[-1], component, text(key)) if value else cx.intern(r.Scalar("true"))
            )
        elif kind == "jsx_expression" and (spread := first_part(attribute)):
            names.append(None)
            values.append(
                references.reference(cx, first_part(spread) if spread.type == "spread_element" else spread, "read")
            )
    if name and component and "value" in names and text(name).endswith(stores.CONTEXT_TAGS):
        stores.provide(cx, cx.intern(r.Get("value", cx.intern(r.Attributes(component)))), values[names.index("value")])
    return component, cx.intern(r.Object(cx.generics, tuple(names), tuple(values)))


def _attribute_value(cx: Lowering, node: Node, component: int, name: str) -> int:
    value = first_part(node) if node.type == "jsx_expression" else node
    return cx.expression(value, component and cx.intern(r.Get(name, cx.intern(r.Attributes(component)))))


EXPRESSIONS: dict[str, ExpressionRule] = {
    "array": _array,
    "object": _object,
    "jsx_element": _element,
    "jsx_self_closing_element": _empty_element,
}
