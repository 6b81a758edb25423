"""Vue's options object, whose functions and template all see one instance made of its sections."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering.parsing import (
    first_part,
    parts,
    property_name,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    Lowering,
)

FACTORIES = frozenset(("defineComponent", "defineNuxtComponent"))
_SECTIONS = ("methods", "computed", "watch")


def note_default_export(cx: Lowering, value: Node) -> None:
    """What a `.vue` file exports, with a factory around it or not, is what its template sees."""
    if cx.code.is_component:
        cx.component = note_options(cx, first_part(value.children[-1]) if value.type == "call_expression" else value)


def note_options(cx: Lowering, written: Node | None) -> int:
    """Tell the literals of an options object, before they are lowered, what `this` is. Gives the row of that."""
    options = written and unwrap(written)
    if options is None or options.type != "object":
        return 0
    if options.id not in cx.option_literals:
        cx.option_literals[options.id] = (instance := cx.reserve(), None)
        for pair in parts(options):
            if pair.type == "pair" and (section := property_name(pair.children[0])) in _SECTIONS:
                cx.option_literals[pair.children[-1].id] = (instance, section)
    return cx.option_literals[options.id][0]


def as_computed(cx: Lowering, name: str, declaration: int) -> int:
    """A function under `computed` is read as a property, and that calls it."""
    row = cx.rows[declaration]
    if not isinstance(row, r.Function):
        return declaration
    return cx.add(r.Variable(row.node, name, "computed", 0, cx.intern(r.Result(declaration))))
