"""The patterns that take values apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import references
from edgehop_oxc.lowering.parsing import (
    first_part,
    property_name,
    text,
)
from edgehop_oxc.lowering.state import (
    Lowering,
)

_NAMES = frozenset(("identifier", "shorthand_property_identifier_pattern"))


# Takes a name in a pattern, the whole element that it is in, its value, and its default if it has one.
Binder = Callable[[Node, Node, int, Node | None], None]


def names_in(pattern: Node | None) -> Iterator[Node]:
    if pattern is None:
        return
    kind = pattern.type
    if kind in _NAMES:
        yield pattern
    elif kind == "pair_pattern":
        yield from names_in(pattern.child_by_field_name("value"))
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        yield from names_in(pattern.child_by_field_name("left"))
    elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
        for element in pattern.named_children:
            yield from names_in(element)


def declare_pattern(cx: Lowering, pattern: Node, value: int, *, as_nodes: bool = False) -> None:
    """Give each name in a pattern, all of them in scope already, its part of a value."""

    def declare(key: Node, element: Node, part: int, default: Node | None) -> None:
        spelling = text(key)
        cx.statement_start = element.start_byte
        node_id = cx.declare_node("Field", "variable", key, element, spelling) if as_nodes else None
        if node_id and cx.every_name and key.type != "identifier":
            cx.sites[-1].role = "shorthand declared"
        if default:
            outer, cx.owner = cx.owner, node_id or cx.owner
            fallback = cx.expression(default, part)
            cx.owner = outer
            part = cx.add(r.Defaulted(part, fallback))
        name = cx.values.get(spelling) or cx.declare(spelling)
        sort: r.Sort = "const" if key is pattern else "picked"
        name.declarations.append(cx.add(r.Variable(cx.linked(node_id), spelling, sort, 0, part)))

    destructure(cx, pattern, pattern, value, declare)


def destructure(
    cx: Lowering, pattern: Node | None, element: Node, value: int, bind: Binder, default: Node | None = None
) -> None:
    if pattern is None:
        return
    kind = pattern.type
    if kind in ("assignment_pattern", "object_assignment_pattern"):
        left, right = pattern.child_by_field_name("left"), pattern.child_by_field_name("right")
        destructure(cx, left, element, value, bind, right)
    elif kind == "rest_pattern":
        destructure(cx, first_part(pattern), element, value, bind)
    elif kind == "object_pattern":
        cx.expression(default, value)
        for entry in pattern.named_children:
            _destructure_property(cx, entry, value, bind)
    elif kind == "array_pattern":
        cx.expression(default, value)
        cx.imply(r.ITERATOR, value, pattern)
        position = 0
        for entry in pattern.children:
            if entry.type == ",":
                position += 1
            elif entry.is_named and not entry.is_extra:
                item = cx.intern(r.Index(value, cx.intern(r.Literal(position))))
                destructure(cx, entry, entry, value if entry.type == "rest_pattern" else item, bind)
    else:
        bind(pattern, element, value, default)


def _destructure_property(cx: Lowering, entry: Node, value: int, bind: Binder) -> None:
    kind = entry.type
    if kind == "rest_pattern":
        destructure(cx, entry, entry, value, bind)
    elif kind == "pair_pattern" and (key := entry.child_by_field_name("key")):
        references.computed_key(cx, key, None)
        part = references.get(cx, value, property_name(key), key.start_byte + (key.type == "string"), "read")
        destructure(cx, entry.child_by_field_name("value"), entry, part, bind)
    elif kind in ("shorthand_property_identifier_pattern", "object_assignment_pattern"):
        key = entry.child_by_field_name("left") or entry
        part = references.get(cx, value, text(key), key.start_byte, "shorthand key" if cx.every_name else "read")
        destructure(cx, entry, entry, part, bind)
