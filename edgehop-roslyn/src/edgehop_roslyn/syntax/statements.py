"""Lowers statements. Those not listed here mean only what their parts do."""

from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.annotations import lower_annotations
from edgehop_roslyn.syntax.expressions import lower_designation
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import HANDLERS, Lowering, Syntax, lower_children, lowers, name_of
from edgehop_roslyn.syntax.patterns import lower_pattern
from edgehop_roslyn.syntax.signatures import lower_parameters, lower_type, lower_type_parameters

_MAY_BE_NO_BOOL = (ir.NAME, ir.CHAIN, ir.CALL, ir.AWAIT)


def lower_scope(cx: Lowering, nodes: list[Syntax]) -> Code:
    """Statements in a scope of their own, which is left out if they declare nothing."""
    outer = cx.declared, cx.functions
    cx.declared, cx.functions = False, []
    statements = cx.statements(nodes)
    if cx.functions:
        statements = ((ir.FUNCTIONS, tuple(cx.functions)), *statements)
    code = (ir.BLOCK if cx.declared else ir.SEQUENCE, statements)
    cx.declared, cx.functions = outer
    return code


@lowers("block", "fixed_statement", "catch_clause")
def _scope(cx: Lowering, node: Syntax) -> Code:
    return lower_scope(cx, node.named_children)


@lowers("for_statement", "while_statement", "do_statement")
def _loop(cx: Lowering, node: Syntax) -> Code:
    outer, cx.declared = cx.declared, False
    condition = node.child_by_field_name("condition")
    statements: tuple[Code, ...] = ()
    for part in node.named_children:
        statements += _condition(cx, part) if part == condition else cx.statements([part])
    code = (ir.BLOCK if cx.declared else ir.SEQUENCE, statements)
    cx.declared = outer
    return code


def _condition(cx: Lowering, node: Syntax) -> tuple[Code, ...]:
    return tuple([(ir.CONDITION, code) if code[0] in _MAY_BE_NO_BOOL else code for code in cx.statements([node])])


@lowers("using_statement")
def _using(cx: Lowering, node: Syntax) -> Code:
    outer, cx.declared = cx.declared, False
    resource, *body = node.named_children
    statements = _disposed(cx, node, cx.statements([resource])) + cx.statements(body)
    code = (ir.BLOCK if cx.declared else ir.SEQUENCE, statements)
    cx.declared = outer
    return code


def _disposed(cx: Lowering, using: Syntax, resources: tuple[Code, ...]) -> tuple[Code, ...]:
    """The variables or the value of a `using`, each with its disposal."""
    is_async, at = using.child(0).type == "await", using.start_byte & cx.mask
    statements: list[Code] = []
    for resource in resources:
        if resource[0] == ir.LOCAL:
            statements.append(resource)
            resource = (ir.NAME, resource[2], at, ())
        statements.append((ir.DISPOSE, resource, is_async, at))
    return tuple(statements)


@lowers("expression_statement")
def _expression(cx: Lowering, node: Syntax) -> Code:
    value = node.child(0)
    return HANDLERS.get(value.kind_id, lower_children)(cx, value)


@lowers("local_declaration_statement")
def _local_declaration(cx: Lowering, node: Syntax) -> Code:
    parts = node.named_children
    if node.child(0).type in ("using", "await"):
        return ir.SEQUENCE, _disposed(cx, node, cx.statements(parts[-1:]))
    return _variables(cx, parts[-1], is_constant=len(parts) > 1 and parts[0].text == b"const")


@lowers("variable_declaration")
def _variable_declaration(cx: Lowering, node: Syntax) -> Code:
    return _variables(cx, node, is_constant=False)


def _variables(cx: Lowering, node: Syntax, is_constant: bool) -> Code:
    first, *declarators = node.named_children
    if first.text == b"await":  # the grammar reads `await task;` as a declaration
        return ir.AWAIT, cx.lower(declarators[0].children[0]), node.start_byte & cx.mask
    written = lower_type(cx, first)
    cx.declared = True
    out: list[Code] = []
    for declarator in declarators:
        parts = declarator.children
        value = cx.lower(parts[-1]) if len(parts) > 2 else None
        out.append((ir.LOCAL, written, name_of(parts[0]), value, is_constant, declarator.start_byte & cx.mask))
    return out[0] if len(out) == 1 else (ir.SEQUENCE, tuple(out))


@lowers("catch_declaration")
def _caught(cx: Lowering, node: Syntax) -> Code:
    written, *name = node.named_children
    return ir.DECLARE, lower_type(cx, written), lower_designation(cx, name[0]) if name else None


@lowers("if_statement")
def _if(cx: Lowering, node: Syntax) -> Code:
    arms = []
    while node is not None and node.type == "if_statement":
        condition, consequence, *rest = node.named_children
        arms.append(_condition(cx, condition) + cx.statements([consequence]))
        node = rest[-1] if rest else None
    arms.append(() if node is None else cx.statements([node]))
    flat = tuple([statement for arm in arms for statement in arm])
    return (ir.BRANCHES, tuple(arms)) if _sets_variable(flat) else (ir.SEQUENCE, flat)


def _sets_variable(statements: tuple[Code, ...]) -> bool:
    for code in statements:
        form = code[0]
        if (form == ir.ASSIGN and code[1][0] == ir.NAME) or form == ir.BRANCHES:
            return True
        if form == ir.BLOCK and _sets_variable(code[1]):
            return True
        if form == ir.CHAIN and code[2][0][0] == ir.CALL and code[2][0][1] == "Append":
            return True
    return False


@lowers("return_statement")
def _return(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    value = cx.lower(parts[1]) if len(parts) > 2 else None
    cx.returns_value = value is not None
    return ir.NOTHING if value is None else (ir.RETURN, value, node.start_byte & cx.mask)


@lowers("arrow_expression_clause")
def _expression_body(cx: Lowering, node: Syntax) -> Code:
    return ir.RETURN, cx.lower(node.children[-1]), node.start_byte & cx.mask


@lowers("yield_statement")
def _yield(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return (ir.YIELD, cx.lower(parts[2]), node.start_byte & cx.mask) if len(parts) > 3 else ir.NOTHING


@lowers("throw_statement")
def _throw(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return (ir.THROW, cx.lower(parts[1])) if len(parts) > 2 else ir.NOTHING


@lowers("foreach_statement")
def _foreach(cx: Lowering, node: Syntax) -> Code:
    field = node.child_by_field_name
    left = field("left")
    if left.type in ("declaration_expression", "tuple_expression"):
        target = cx.lower(left)
    else:
        target = (ir.DECLARE, lower_type(cx, field("type")), lower_designation(cx, left))
    is_async, at = node.child(0).type == "await", node.start_byte & cx.mask
    return ir.FOREACH, target, cx.lower(field("right")), is_async, cx.lower(field("body")), at


@lowers("switch_statement")
def _switch(cx: Lowering, node: Syntax) -> Code:
    sections = []
    for section in node.child_by_field_name("body").named_children:
        parts = section.named_children
        pattern = lower_pattern(cx, parts.pop(0)) if section.child(0).type == "case" else None
        guard = cx.lower(parts.pop(0).children[-1]) if parts and parts[0].type == "when_clause" else None
        sections.append((pattern, guard, cx.statements(parts)))
    return ir.CASES, cx.lower(node.child_by_field_name("value")), tuple(sections)


@lowers("labeled_statement")
def _labeled(cx: Lowering, node: Syntax) -> Code:
    return cx.lower(node.children[-1])


@lowers("goto_statement")
def _goto(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return cx.lower(parts[2]) if parts[1].type == "case" else ir.NOTHING


@lowers("attribute_list", "modifier")
def _ignored(cx: Lowering, node: Syntax) -> Code:
    return ir.NOTHING


@lowers("local_function_statement")
def _local_function(cx: Lowering, node: Syntax) -> Code:
    field, parts = node.child_by_field_name, node.named_children
    name = name_of(field("name"))
    clauses = [part for part in parts if part.type == "type_parameter_constraints_clause"]
    header = records.MemberHeader(
        name=name,
        tag=0,
        flavor="method",
        flags=records.ASYNC if any(part.type == "modifier" and part.text == b"async" for part in parts) else 0,
        type=lower_type(cx, field("type")),
        parameters=lower_parameters(cx, field("parameters")),
        type_parameters=lower_type_parameters(cx, field("type_parameters"), clauses),
        interface=None,
        attributes=(),
        value=None,
        imports=0,
        condition=None,
    )
    cx.declared = True
    cx.functions.append(tuple(header))
    cx.annotations += lower_annotations(cx, parts)
    outer, body = cx.returns_value, field("body")
    code = ir.NOTHING if body is None else cx.lower(body)
    cx.returns_value = outer
    return ir.FUNCTION, name, code, node.start_byte & cx.mask, (node.end_byte - 1) & cx.mask
