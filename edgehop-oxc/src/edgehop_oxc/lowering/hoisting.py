"""Declares a block's names before its code is lowered, since that may mention them early."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc.lowering import holders, imports, jsdoc, kinds, patterns
from edgehop_oxc.lowering.parsing import (
    first_part,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    TYPE,
    VALUE,
    Lowering,
)


def declarators(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type == "variable_declarator"]


def sides(declarator: Node) -> tuple[Node, Node | None]:
    children = declarator.children
    return children[0], children[-1] if len(children) > 2 and children[-1].type != "type_annotation" else None


def is_required(value: Node | None) -> bool:
    while value and value.type == "member_expression":
        value = value.child_by_field_name("object")
    callee = value.child_by_field_name("function") if value and value.type == "call_expression" else None
    return callee is not None and callee.type == "identifier" and callee.text == b"require"


def hoist_declaration(cx: Lowering, node: Node) -> None:
    for pattern, value in map(sides, declarators(node)):
        inner = value and unwrap(value)
        is_import = cx.is_javascript and cx.has_require and is_required(inner)
        if pattern.type == "identifier":
            holds_code = holders.holder_kind(inner) is not None
            meanings = VALUE | TYPE if is_import or (holds_code and cx.is_javascript) else VALUE
            name = cx.declare(text(pattern), meanings, linked=cx.at_top or holds_code or is_import)
            name.is_container = holds_code or (cx.is_javascript and (inner is None or inner.type == "object"))
        else:
            from_module = is_import or (inner is not None and _may_be_module(cx, inner))
            for identifier in patterns.names_in(pattern):
                cx.declare(text(identifier), VALUE | TYPE if is_import else VALUE, linked=cx.at_top or from_module)


def _may_be_module(cx: Lowering, value: Node) -> bool:
    name = cx.values.get(text(value)) if value.type == "identifier" else None
    return name.is_linked if name else value.type == "await_expression"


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


def declared_names(node: Node) -> list[str]:
    """The names that a declaration brings into scope."""
    if node.type in kinds.VARIABLE_DECLARATIONS:
        declared = (declarator.child_by_field_name("name") for declarator in declarators(node))
        return [text(name) for pattern in declared for name in patterns.names_in(pattern)]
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
            if kind != "variable_declaration" or cx.scope is cx.returns.scope:
                hoist_declaration(cx, node)
        elif kind in _MEANINGS:
            is_function = _MEANINGS[kind] == VALUE
            for spelling in declared_names(node):
                name = cx.declare(spelling, VALUE | TYPE if cx.is_javascript else _MEANINGS[kind], linked=True)
                name.is_container = is_function or cx.is_javascript
        elif kind in ("import_statement", "import_alias"):
            imports.declare_imports(cx, node)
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
                    hoist_declaration(cx, child)
            _hoist_nested_vars(cx, inner)


def function_body(cx: Lowering, statements: list[Node]) -> None:
    """Lower the statements of a function, a namespace or a file, in the scope that is open."""
    cx.returns.scope = cx.scope
    hoist(cx, statements)
    if cx.has_var:
        at_top, cx.at_top = cx.at_top, False
        _hoist_nested_vars(cx, statements)
        cx.at_top = at_top
    run(cx, statements)


def run(cx: Lowering, statements: list[Node]) -> bool:
    exits = False
    for node in statements:
        cx.statement_start = node.start_byte
        exits = cx.statement(node) or exits
    return exits
