"""Variable declarations and the patterns that take values apart."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import flow, hoisting, holders, imports, kinds, objects, patterns
from edgehop_oxc.lowering.parsing import (
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    Lowering,
    StatementRule,
)


def _declaration(cx: Lowering, node: Node) -> None:
    keyword = node.children[0].type
    disposal = _disposal(cx, node)
    sort: r.Sort = "let" if keyword in ("let", "var") else "const"
    start = cx.statement_start
    for declarator in hoisting.declarators(node):
        pattern, value = hoisting.sides(declarator)
        cx.statement_start = start
        if pattern.type == "identifier":
            _variable(cx, declarator, pattern, value, sort, keyword)
            if disposal:
                cx.imply(disposal, cx.values[text(pattern)].row, pattern)
        else:
            annotation = cx.type(declarator.child_by_field_name("type"), "body type")
            row = cx.expression(value, annotation)
            is_import = hoisting.is_required(value and unwrap(value))
            patterns.declare_pattern(cx, pattern, annotation or row, as_nodes=cx.at_top and not is_import)
        start = declarator.end_byte + 1


def _disposal(cx: Lowering, declaration: Node) -> str | None:
    """The member that `using` calls. Parsing may have masked the keywords, so this reads the file's own text."""
    source, start = cx.code.source, declaration.start_byte
    if not source.startswith((b"using", b"await"), start):
        return None
    is_async = source.startswith(b"await", start) or source.endswith(b"await ", 0, start)
    return "[Symbol.asyncDispose]" if is_async else "[Symbol.dispose]"


def _variable(cx: Lowering, declarator: Node, key: Node, value: Node | None, sort: r.Sort, keyword: str) -> None:
    spelling, inner = text(key), value and unwrap(value)
    name = cx.values.get(spelling) or cx.declare(spelling)
    node_id = holders.declare_holder(cx, declarator, key, spelling, inner)
    if cx.has_require and hoisting.is_required(inner):
        sort = "forward"
        cx.spelled(name.row, key)
    elif node_id is None and cx.at_top:
        node_id = cx.declare_node("Field", "constant" if keyword == "const" else "variable", key, declarator, spelling)
    written = declarator.child_by_field_name("type") if declarator.child_count != 3 or value is None else None
    annotation = holders.annotation_of(cx, written, node_id)
    if value is None or inner is None or (sort == "let" and value.type in ("null", "undefined")):
        row = 0
        if not annotation and not cx.is_ambient and name.values is None:
            name.values = []
    else:
        receiver = objects.constructor_receiver(cx, name) if inner.type == "function_expression" else None
        row = holders.held_value(
            cx, value, spelling, node_id, annotation, receiver=receiver, held_as=name if cx.is_javascript else None
        )
        if sort == "forward":
            imports.demote_mention(cx, row)
        elif inner.type == "member_expression":
            cx.saved.add(len(cx.sites) - 1)
        if not annotation and cx.rows[row] == r.Array(()):
            name.values = [row]
        if cx.is_javascript and not name.members:
            name.alias = objects.aliased_by(cx, inner)
    name.declarations.append(cx.add(r.Variable(cx.linked(node_id), spelling, sort, annotation, row)))
    if row and isinstance(cx.rows[annotation], r.Union):
        flow.assign(cx, name.row, row)


STATEMENTS: dict[str, StatementRule] = {
    **dict.fromkeys(kinds.VARIABLE_DECLARATIONS, _declaration),
}
