"""Object and array literals, and JSX."""

import re

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import expressions, functions, modules, variables, vue_options
from edgehop_oxc.lowering.parsing import first_part, property_name, text, unwrap
from edgehop_oxc.lowering.state import Lowering, Receiver, lowers_expression

_INTRINSIC_TAG = re.compile(r"[a-z][^.]*$|.*[-:]")
_PLAIN_VALUES = frozenset(("string", "number", "true", "false", "null"))


@lowers_expression("array")
def _array(cx: Lowering, node: Node, expected: int) -> int:
    each = expected and cx.intern((r.ELEMENT, None, expected))
    elements = [cx.expression(element, each) for element in node.named_children if not element.is_extra]
    return cx.intern((r.ARRAY, None, *elements))


@lowers_expression("object")
def _object(cx: Lowering, node: Node, expected: int) -> int:
    is_named, row = cx.held == node.id, cx.reserve()
    receiver = Receiver(cx.add((r.RECEIVER, None, expected, row)) if expected else row)
    if is_named and cx.held_as and not expected:
        receiver = Receiver(cx.held_as.row, cx.held_as)
    instance, section = cx.option_literals.get(node.id, (0, None))
    if instance:
        receiver = Receiver(instance)
        if section is None:
            cx.rows[instance] = (r.VUE_INSTANCE, None, row)
    is_exports = is_named and cx.held_as is cx.module_object
    names: list[str | None] = []
    values: list[int] = []
    accessors: dict[str, str] = {}
    for entry in node.named_children:
        kind = entry.type
        if kind == "pair":
            names.append(name := property_name(key := entry.children[0]))
            slot = _slot(cx, expected, name, key, row)
            values.append(_pair(cx, entry, name, slot, receiver, is_named=is_named, is_export=is_exports))
        elif kind == "shorthand_property_identifier":
            names.append(name := text(entry))
            values.append(_shorthand(cx, entry, name, expected, row))
        elif kind == "method_definition" and (named := entry.child_by_field_name("name")):
            key = named
            name, cx.statement_start = property_name(key), entry.start_byte
            slot = _slot(cx, expected, name, key, row)
            method = functions.method(cx, entry, key, accessors, receiver, expected=slot)
            _conform(cx, method, slot, key)
            if instance and section in (None, "watch") and (node_id := cx.rows[method][1][0]):
                cx.hooks.append((node_id, "is an option of a Vue component"))
            if name not in accessors or functions.accessor_kind(entry) == "get":
                names.append(name)
                values.append(vue_options.as_computed(cx, name, method) if section == "computed" else method)
        elif kind == "spread_element":
            names.append(None)
            values.append(expressions.reference(cx, first_part(entry), r.READ))
        else:
            cx.statement(entry)
        if is_exports and values and cx.rows[values[-1]][0] == r.VARIABLE:
            modules.demote_mention(cx, cx.rows[values[-1]][3])
    cx.rows[row] = (r.OBJECT, tuple(names), cx.generics, *values)
    return row


def _pair(
    cx: Lowering, pair: Node, name: str, slot: int, receiver: Receiver, *, is_named: bool, is_export: bool
) -> int:
    key, value = pair.children[0], pair.children[-1]
    if value.type in _PLAIN_VALUES and name[:1] != "[" and not cx.every_name:
        return cx.expression(value)
    inner = unwrap(value)
    cx.statement_start = pair.start_byte
    node_id = variables.declare_holder(cx, pair, key, name, inner, is_export=is_export) if is_named else None
    computed_key(cx, key, node_id)
    row = variables.held_value(cx, value, name, node_id, slot, binds=is_named, receiver=receiver)
    if node_id:
        sort = r.CONST if node_id.startswith("Field:") else r.FIELD
        row = cx.add((r.VARIABLE, (cx.linked(node_id), name, sort), 0, row))
        _conform(cx, row, slot, key)
    elif inner.type == "identifier":
        row = cx.add((r.VARIABLE, (None, name, r.HELD), 0, row))
    return row


def computed_key(cx: Lowering, key: Node, node_id: str | None) -> None:
    if key.type == "computed_property_name":
        outer, cx.owner = cx.owner, node_id or cx.owner
        expressions.reference(cx, first_part(key), r.READ)
        cx.owner = outer


def _shorthand(cx: Lowering, node: Node, name: str, expected: int, literal: int) -> int:
    slot = _slot(cx, expected, name, node, literal, r.SHORTHAND_KEY)
    value = expressions.variable(cx, node, r.SHORTHAND_VALUE if cx.every_name else r.PASSED)
    if slot:
        cx.conversions.append((value, slot))
    return cx.intern((r.VARIABLE, (None, name, r.HELD), 0, value))


def _slot(cx: Lowering, expected: int, name: str, key: Node, literal: int = 0, role: int = r.SPELLED) -> int:
    """The row of the property that a key fills in the expected type."""
    slot = expected and cx.intern((r.GET, name, expected))
    if slot:
        cx.spelled(slot, key, role)
        cx.site(r.FILLED, cx.listing([slot, literal]), key)
    return slot


def _conform(cx: Lowering, declaration: int, slot: int, key: Node) -> None:
    node_id = cx.rows[declaration][1][0]
    if slot and node_id and node_id.startswith("Method:"):
        cx.sites.append((r.CONFORMED, node_id, slot, key.start_byte))


@lowers_expression("jsx_element")
def _element(cx: Lowering, node: Node, expected: int) -> int:
    opening, *content = node.named_children
    component, attributes = _tag(cx, opening)
    children, first = [], None
    for child in content:
        kind = child.type
        if kind == "jsx_closing_element":
            if cx.every_name and component:
                expressions.reference(cx, child.child_by_field_name("name"), r.SPELLED)
        elif kind != "jsx_text":
            children.append(_attribute_value(cx, child, component if kind == "jsx_expression" else 0, "children"))
            first = first or child
        elif component and first is None and text(child).strip():
            first = child
    if component and first:
        slot = cx.intern((r.GET, "children", cx.intern((r.ATTRIBUTES, None, component))))
        cx.site(r.FILLED, cx.listing([slot, 0]), first)
    return _markup(cx, opening, component, attributes, children)


@lowers_expression("jsx_self_closing_element")
def _empty_element(cx: Lowering, node: Node, expected: int) -> int:
    return _markup(cx, node, *_tag(cx, node), [])


def _markup(cx: Lowering, tag: Node, component: int, attributes: int, children: list[int]) -> int:
    name = tag.child_by_field_name("name")
    row = cx.add((r.MARKUP, text(name) if name else "", component, attributes, cx.listing(children)))
    cx.site(r.SHOWN, row, tag)
    return row


def _tag(cx: Lowering, node: Node) -> tuple[int, int]:
    """Lower an opening tag. Gives the row of its component, if it names one, and an OBJECT of its attributes."""
    if declared := cx.outline.nodes.get(cx.owner):
        declared.has_markup = True
    name, component = node.child_by_field_name("name"), 0
    if name and not _INTRINSIC_TAG.match(text(name)):
        component = expressions.reference(cx, name, None)
        cx.sites.append((r.RENDERED, cx.owner, component, expressions.name_offset(name)))
        expressions.type_arguments(cx, node)
    names: list[str | None] = []
    values: list[int] = []
    for attribute in node.named_children:
        kind = attribute.type
        if kind == "jsx_attribute":
            key, *value = attribute.named_children
            if component:
                _slot(cx, cx.intern((r.ATTRIBUTES, None, component)), text(key), key)
            names.append(text(key))
            values.append(
                _attribute_value(cx, value[-1], component, text(key)) if value else cx.intern((r.SCALAR, "true"))
            )
        elif kind == "jsx_expression" and (spread := first_part(attribute)):
            names.append(None)
            values.append(
                expressions.reference(cx, first_part(spread) if spread.type == "spread_element" else spread, r.READ)
            )
    return component, cx.intern((r.OBJECT, tuple(names), cx.generics, *values))


def _attribute_value(cx: Lowering, node: Node, component: int, name: str) -> int:
    value = first_part(node) if node.type == "jsx_expression" else node
    return cx.expression(value, component and cx.intern((r.GET, name, cx.intern((r.ATTRIBUTES, None, component)))))
