"""Blocks, their scopes, and control flow."""

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import assignments, expressions, flow, jsdoc, kinds, modules, variables
from edgehop_oxc.lowering.parsing import first_part, text
from edgehop_oxc.lowering.state import TYPE, VALUE, Lowering, lowers_statement

_MEANINGS = {
    **dict.fromkeys(kinds.FUNCTION_DECLARATIONS, VALUE),
    **dict.fromkeys((*kinds.CLASS_DECLARATIONS, "enum_declaration"), VALUE | TYPE),
    **dict.fromkeys(("internal_module", "module"), VALUE | TYPE),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), TYPE),
}
_NESTING = frozenset(
    (
        *("statement_block", "if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement"),
        *("do_statement", "try_statement", "catch_clause", "finally_clause", "labeled_statement", "with_statement"),
        *("switch_statement", "switch_body", "switch_case", "switch_default"),
    )
)
_ASSERTIONS = ("assert", "invariant")


def declared_names(node: Node) -> list[str]:
    """The names that a declaration brings into scope."""
    if node.type in kinds.VARIABLE_DECLARATIONS:
        patterns = (declarator.child_by_field_name("name") for declarator in variables.declarators(node))
        return [text(name) for pattern in patterns for name in variables.names_in(pattern)]
    if node.type in ("ambient_declaration", "expression_statement"):
        return declared_names(inner) if (inner := first_part(node)) else []
    name = node.child_by_field_name("name") if node.type != "import_alias" else first_part(node)
    is_declaration = node.type in _MEANINGS or node.type == "import_alias"
    return [text(name).partition(".")[0]] if is_declaration and name and name.type != "string" else []


def hoist(cx: Lowering, statements: list[Node]) -> None:
    """Declare a block's names before any of its code is lowered, since that may mention them early."""
    for node in statements:
        kind = node.type
        if kind in kinds.VARIABLE_DECLARATIONS:
            if kind != "variable_declaration" or cx.scope is cx.function.scope:
                variables.hoist_declaration(cx, node)
        elif kind in _MEANINGS:
            is_function = _MEANINGS[kind] == VALUE
            for spelling in declared_names(node):
                name = cx.declare(spelling, VALUE | TYPE if cx.is_javascript else _MEANINGS[kind], linked=True)
                name.is_container = is_function or cx.is_javascript
        elif kind in ("import_statement", "import_alias"):
            modules.declare_imports(cx, node)
        elif kind in ("export_statement", "ambient_declaration", "ERROR"):
            cx.is_module = cx.is_module or (kind == "export_statement" and cx.scope is cx.file_scope)
            hoist(cx, node.named_children)
        elif kind == "expression_statement" and cx.at_top and (inner := first_part(node)):
            hoist(cx, [inner])  # the grammar takes a namespace for an expression
        elif kind == "comment" and cx.has_jsdoc:
            jsdoc.hoist(cx, node)


def _hoist_nested_vars(cx: Lowering, statements: list[Node]) -> None:
    for node in statements:
        if node.type in _NESTING:
            inner = node.named_children
            for child in inner:
                if child.type == "variable_declaration":
                    variables.hoist_declaration(cx, child)
            _hoist_nested_vars(cx, inner)


def function_body(cx: Lowering, statements: list[Node]) -> None:
    """Lower the statements of a function, a namespace or a file, in the scope that is open."""
    cx.function.scope = cx.scope
    hoist(cx, statements)
    if cx.has_var:
        at_top, cx.at_top = cx.at_top, False
        _hoist_nested_vars(cx, statements)
        cx.at_top = at_top
    _run(cx, statements)


def _run(cx: Lowering, statements: list[Node]) -> bool:
    exits = False
    for node in statements:
        cx.statement_start = node.start_byte
        exits = cx.statement(node) or exits
    return exits


def _nested(cx: Lowering, node: Node | None) -> bool:
    at_top, cx.at_top = cx.at_top, False
    exits = cx.statement(node)
    cx.at_top = at_top
    return exits


@lowers_statement("statement_block")
def _block(cx: Lowering, node: Node) -> bool:
    scope, at_top, statements = cx.open_scope(), cx.at_top, node.named_children
    cx.at_top = False
    hoist(cx, statements)
    exits = _run(cx, statements)
    cx.close_scope(scope)
    cx.at_top = at_top
    return exits


@lowers_statement("comment")
def _comment(cx: Lowering, node: Node) -> None:
    if cx.has_jsdoc:
        jsdoc.declare_types(cx, node)


@lowers_statement("expression_statement")
def _expression(cx: Lowering, node: Node) -> None:
    inner = first_part(node)
    if inner and inner.type == "internal_module":
        cx.statement(inner)
        return
    if cx.has_jsdoc and inner and inner.type == "member_expression":
        assignments.declare_documented(cx, inner)
    index = cx.expression(inner)
    row = cx.rows[index]
    if row[0] == r.CALL and len(row) > 4 and cx.name_of(row[2]).startswith(_ASSERTIONS):
        cx.narrowed = flow.assume(cx, flow.assume(cx, cx.narrowed, row[4], True), index, True)


@lowers_statement("return_statement")
def _return(cx: Lowering, node: Node) -> bool:
    if value := first_part(node):
        cx.function.results.append(cx.expression(value, cx.function.expected))
    return True


@lowers_statement("throw_statement", "break_statement", "continue_statement")
def _jump(cx: Lowering, node: Node) -> bool:
    if node.type == "throw_statement":
        cx.expression(first_part(node))
    return True


@lowers_statement("else_clause", "finally_clause", "labeled_statement", "with_statement")
def _clause(cx: Lowering, node: Node) -> bool:
    exits = [_nested(cx, child) for child in node.named_children]
    return any(exits) and node.type != "labeled_statement"


def _condition(cx: Lowering, node: Node | None) -> int:
    if node and node.type in ("parenthesized_expression", "expression_statement"):
        node = first_part(node)
    return expressions.reference(cx, node, r.READ)


@lowers_statement("if_statement")
def _if(cx: Lowering, node: Node) -> bool:
    condition = _condition(cx, node.child_by_field_name("condition"))
    before, mark, ends = cx.narrowed, len(cx.assigned), []
    for branch, holds in (("consequence", True), ("alternative", False)):
        cx.narrowed = flow.assume(cx, before, condition, holds)
        if not _nested(cx, node.child_by_field_name(branch)):
            ends.append(cx.narrowed)
    flow.merge(cx, before, mark, ends)
    return not ends


@lowers_statement("switch_statement")
def _switch(cx: Lowering, node: Node) -> None:
    subject = _condition(cx, node.child_by_field_name("value"))
    cases = (node.child_by_field_name("body") or node).named_children
    scope, at_top = cx.open_scope(), cx.at_top
    cx.at_top = False
    for case in cases:
        hoist(cx, case.children_by_field_name("body"))
    before, mark = cx.narrowed, len(cx.assigned)
    ends, labels = [before], list[int]()
    for case in cases:
        if case.type not in ("switch_case", "switch_default"):
            cx.statement(case)
            continue
        cx.narrowed = before
        labels.append(expressions.reference(cx, case.child_by_field_name("value"), r.READ))
        if body := case.children_by_field_name("body"):
            if 0 not in labels:
                by_truth = cx.rows[subject] == (r.SCALAR, "true")
                test = (r.OR, None, *labels) if by_truth else (r.EQUALS, None, subject, cx.either(labels))
                cx.narrowed = flow.assume(cx, before, cx.intern(test), True)
            labels = [] if _run(cx, body) else labels[-8:]
            ends.append(cx.narrowed)
    flow.merge(cx, before, mark, ends)
    cx.close_scope(scope)
    cx.at_top = at_top


@lowers_statement("for_statement", "while_statement", "do_statement")
def _loop(cx: Lowering, node: Node) -> None:
    scope, at_top, field = cx.open_scope(), cx.at_top, node.child_by_field_name
    cx.at_top = False
    if initializer := field("initializer"):
        hoist(cx, [initializer])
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


@lowers_statement("for_in_statement")
def _for_each(cx: Lowering, node: Node) -> None:
    field = node.child_by_field_name
    source, operator, pattern = expressions.reference(cx, field("right"), r.READ), field("operator"), field("left")
    each = cx.primitive("string") if operator and operator.type == "in" else cx.intern((r.ELEMENT, None, source))
    is_async = node.children[1].type == "await"
    if operator and operator.type == "of":
        cx.imply(r.ASYNC_ITERATOR if is_async else r.ITERATOR, source, operator)
    if is_async:
        each = cx.intern((r.AWAIT, None, each))
    scope, before, mark = cx.open_scope(), cx.narrowed, len(cx.assigned)
    if pattern and field("kind"):
        for name in variables.names_in(pattern):
            cx.declare(text(name))
        variables.declare_pattern(cx, pattern, each)
    else:
        flow.assign(cx, expressions.reference(cx, pattern, r.WRITTEN), each)
    _nested(cx, field("body"))
    flow.merge(cx, before, mark, [before, cx.narrowed])
    cx.close_scope(scope)


@lowers_statement("try_statement")
def _try(cx: Lowering, node: Node) -> bool:
    before, mark = cx.narrowed, len(cx.assigned)
    ends = [] if cx.statement(node.child_by_field_name("body")) else [cx.narrowed]
    if handler := node.child_by_field_name("handler"):
        flow.merge(cx, before, mark, [before, cx.narrowed])
        scope = cx.open_scope()
        for name in variables.names_in(handler.child_by_field_name("parameter")):
            cx.declare(text(name))
        if not cx.statement(handler.child_by_field_name("body")):
            ends.append(cx.narrowed)
        cx.close_scope(scope)
    flow.merge(cx, before, mark, ends)
    return cx.statement(node.child_by_field_name("finalizer")) or not ends
