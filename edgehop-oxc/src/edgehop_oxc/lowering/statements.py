"""Blocks, their scopes, and control flow."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import assignments, flow, hoisting, jsdoc, patterns, references
from edgehop_oxc.lowering.parsing import (
    first_part,
    text,
)
from edgehop_oxc.lowering.state import (
    Lowering,
    StatementRule,
)

_ASSERTIONS = ("assert", "invariant")


def _nested(cx: Lowering, node: Node | None) -> bool:
    at_top, cx.at_top = cx.at_top, False
    exits = cx.statement(node)
    cx.at_top = at_top
    return exits


def _block(cx: Lowering, node: Node) -> bool:
    scope, at_top, statements = cx.open_scope(), cx.at_top, node.named_children
    cx.at_top = False
    hoisting.hoist(cx, statements)
    exits = hoisting.run(cx, statements)
    cx.close_scope(scope)
    cx.at_top = at_top
    return exits


def _comment(cx: Lowering, node: Node) -> None:
    if cx.has_jsdoc:
        jsdoc.declare_types(cx, node)


def _expression(cx: Lowering, node: Node) -> None:
    inner = first_part(node)
    if inner and inner.type == "internal_module":
        cx.statement(inner)
        return
    if cx.has_jsdoc and inner and inner.type == "member_expression":
        assignments.declare_documented(cx, inner)
    index = cx.expression(inner)
    row = cx.rows[index]
    if isinstance(row, r.Call) and row.arguments and cx.name_of(row.callee).startswith(_ASSERTIONS):
        cx.narrowed = flow.assume(cx, flow.assume(cx, cx.narrowed, row.arguments[0], True), index, True)


def _return(cx: Lowering, node: Node) -> bool:
    if value := first_part(node):
        cx.returns.results.append(cx.expression(value, cx.returns.expected))
    return True


def _jump(cx: Lowering, node: Node) -> bool:
    if node.type == "throw_statement":
        cx.expression(first_part(node))
    return True


def _clause(cx: Lowering, node: Node) -> bool:
    exits = [_nested(cx, child) for child in node.named_children]
    return any(exits) and node.type != "labeled_statement"


def _condition(cx: Lowering, node: Node | None) -> int:
    if node and node.type in ("parenthesized_expression", "expression_statement"):
        node = first_part(node)
    return references.reference(cx, node, "read")


def _if(cx: Lowering, node: Node) -> bool:
    condition = _condition(cx, node.child_by_field_name("condition"))
    before, mark, ends = cx.narrowed, len(cx.assigned), []
    for branch, holds in (("consequence", True), ("alternative", False)):
        cx.narrowed = flow.assume(cx, before, condition, holds)
        if not _nested(cx, node.child_by_field_name(branch)):
            ends.append(cx.narrowed)
    flow.merge(cx, before, mark, ends)
    return not ends


def _switch(cx: Lowering, node: Node) -> None:
    subject = _condition(cx, node.child_by_field_name("value"))
    cases = (node.child_by_field_name("body") or node).named_children
    scope, at_top = cx.open_scope(), cx.at_top
    cx.at_top = False
    for case in cases:
        hoisting.hoist(cx, case.children_by_field_name("body"))
    before, mark = cx.narrowed, len(cx.assigned)
    ends, labels = [before], list[int]()
    for case in cases:
        if case.type not in ("switch_case", "switch_default"):
            cx.statement(case)
            continue
        cx.narrowed = before
        labels.append(references.reference(cx, case.child_by_field_name("value"), "read"))
        if body := case.children_by_field_name("body"):
            if 0 not in labels:
                by_truth = cx.rows[subject] == r.Scalar("true")
                test = r.Or(tuple(labels)) if by_truth else r.Comparison("==", subject, cx.either(labels))
                cx.narrowed = flow.assume(cx, before, cx.intern(test), True)
            labels = [] if hoisting.run(cx, body) else labels[-8:]
            ends.append(cx.narrowed)
    flow.merge(cx, before, mark, ends)
    cx.close_scope(scope)
    cx.at_top = at_top


def _loop(cx: Lowering, node: Node) -> None:
    scope, at_top, field = cx.open_scope(), cx.at_top, node.child_by_field_name
    cx.at_top = False
    if initializer := field("initializer"):
        hoisting.hoist(cx, [initializer])
        cx.statement(initializer)
    before, mark = cx.narrowed, len(cx.assigned)
    condition = _condition(cx, field("condition"))
    if node.type != "do_statement":
        cx.narrowed = flow.assume(cx, cx.narrowed, condition, True)
    cx.statement(field("body"))
    cx.expression(field("increment"))
    flow.merge(cx, before, mark, [before, cx.narrowed])
    cx.close_scope(scope)
    cx.at_top = at_top


def _for_each(cx: Lowering, node: Node) -> None:
    field = node.child_by_field_name
    source, operator, pattern = references.reference(cx, field("right"), "read"), field("operator"), field("left")
    each = cx.primitive("string") if operator and operator.type == "in" else cx.intern(r.Element(source))
    is_async = node.children[1].type == "await"
    if operator and operator.type == "of":
        cx.imply(r.ASYNC_ITERATOR if is_async else r.ITERATOR, source, operator)
    if is_async:
        each = cx.intern(r.Await(each))
    scope, before, mark = cx.open_scope(), cx.narrowed, len(cx.assigned)
    if pattern and field("kind"):
        for name in patterns.names_in(pattern):
            cx.declare(text(name))
        patterns.declare_pattern(cx, pattern, each)
    else:
        flow.assign(cx, references.reference(cx, pattern, "written"), each)
    _nested(cx, field("body"))
    flow.merge(cx, before, mark, [before, cx.narrowed])
    cx.close_scope(scope)


def _try(cx: Lowering, node: Node) -> bool:
    before, mark = cx.narrowed, len(cx.assigned)
    ends = [] if cx.statement(node.child_by_field_name("body")) else [cx.narrowed]
    if handler := node.child_by_field_name("handler"):
        flow.merge(cx, before, mark, [before, cx.narrowed])
        scope = cx.open_scope()
        for name in patterns.names_in(handler.child_by_field_name("parameter")):
            cx.declare(text(name))
        if not cx.statement(handler.child_by_field_name("body")):
            ends.append(cx.narrowed)
        cx.close_scope(scope)
    flow.merge(cx, before, mark, ends)
    return cx.statement(node.child_by_field_name("finalizer")) or not ends


STATEMENTS: dict[str, StatementRule] = {
    "statement_block": _block,
    "comment": _comment,
    "expression_statement": _expression,
    "return_statement": _return,
    **dict.fromkeys(("throw_statement", "break_statement", "continue_statement"), _jump),
    **dict.fromkeys(("else_clause", "finally_clause", "labeled_statement", "with_statement"), _clause),
    "if_statement": _if,
    "switch_statement": _switch,
    **dict.fromkeys(("for_statement", "while_statement", "do_statement"), _loop),
    "for_in_statement": _for_each,
    "try_statement": _try,
}
