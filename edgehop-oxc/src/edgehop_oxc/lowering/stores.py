"""The objects that a Zustand store or a React context hands out. Their users know them only by a type."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.lowering import kinds
from edgehop_oxc.lowering.parsing import first_part, parts, unwrap
from edgehop_oxc.lowering.state import Lowering

CONTEXT_TAGS = (".Provider", "Context")
_FACTORIES = frozenset(("create", "createStore", "createWithEqualityFn"))


def note_store(cx: Lowering, callee: int, type_arguments: tuple[int, ...], arguments: Node) -> None:
    """Find the literal in `create<State>()(persist((set) => ({ … })))` before it is lowered."""
    if isinstance(curried := cx.rows[callee], r.Call):
        callee, type_arguments = curried.callee, curried.type_arguments
    if cx.name_of(callee) not in _FACTORIES:
        return
    given = first_part(arguments)
    while given and given.type == "call_expression":  # middleware
        given = first_part(given.children[-1])
    body = given.child_by_field_name("body") if given and given.type in kinds.FUNCTION_VALUES else None
    if body and body.type == "statement_block":
        body = next((first_part(each) for each in parts(body) if each.type == "return_statement"), None)
    if body:
        cx.store_literals[unwrap(body).id] = next(iter(type_arguments), 0)


def provide(cx: Lowering, expected: int, value: int) -> None:
    if expected and value and not cx.is_test:
        cx.roots.append((keys.PROVIDED, cx.add(r.Cast(expected, value))))
