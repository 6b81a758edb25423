"""Lowers statements."""

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.annotations import lower_annotations
from edgehop_roslyn.syntax.expressions import lower_designation
from edgehop_roslyn.syntax.grammar import Syntax, name_of
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.patterns import lower_pattern
from edgehop_roslyn.syntax.signatures import lower_parameters, lower_type, lower_type_parameters

_MAY_BE_NO_BOOL = (ir.Name, ir.Chain, ir.Call, ir.Await)


def lower_scope(cx: Lowering, nodes: list[Syntax]) -> Code:
    outer_declared, outer_functions = cx.declared, cx.functions
    cx.declared, cx.functions = False, []
    statements = cx.statements(nodes)
    if cx.functions:
        statements = (ir.Functions(tuple(cx.functions)), *statements)
    cx.functions = outer_functions
    return _close_scope(cx, statements, outer_declared)


def _close_scope(cx: Lowering, statements: tuple[Code, ...], outer_declared: bool) -> Code:
    """A scope costs a copy of the variables, so one that declares nothing is left out."""
    code = ir.Block(statements) if cx.declared else ir.Sequence(statements)
    cx.declared = outer_declared
    return code


def scope(cx: Lowering, node: Syntax) -> Code:
    return lower_scope(cx, node.named_children)


def loop(cx: Lowering, node: Syntax) -> Code:
    outer, cx.declared = cx.declared, False
    condition = node.child_by_field_name("condition")
    statements: tuple[Code, ...] = ()
    for part in node.named_children:
        statements += _condition(cx, part) if part == condition else cx.statements([part])
    return _close_scope(cx, statements, outer)


def _condition(cx: Lowering, node: Syntax) -> tuple[Code, ...]:
    return tuple([ir.Condition(code) if type(code) in _MAY_BE_NO_BOOL else code for code in cx.statements([node])])


def using(cx: Lowering, node: Syntax) -> Code:
    outer, cx.declared = cx.declared, False
    resource, *body = node.named_children
    return _close_scope(cx, _disposed(cx, node, cx.statements([resource])) + cx.statements(body), outer)


def _disposed(cx: Lowering, statement: Syntax, resources: tuple[Code, ...]) -> tuple[Code, ...]:
    """The variables or the value of a `using`, each with its disposal."""
    is_async, at = statement.child(0).type == "await", statement.start_byte & cx.mask
    statements: list[Code] = []
    for resource in resources:
        if isinstance(resource, ir.Local):
            statements.append(resource)
            resource = ir.Name(resource.name, at)
        statements.append(ir.Dispose(resource, at, is_async))
    return tuple(statements)


def expression(cx: Lowering, node: Syntax) -> Code:
    return cx.lower(node.child(0))


def local_declaration(cx: Lowering, node: Syntax) -> Code:
    parts = node.named_children
    if node.child(0).type in ("using", "await"):
        return ir.Sequence(_disposed(cx, node, cx.statements(parts[-1:])))
    return _variables(cx, parts[-1], is_constant=len(parts) > 1 and parts[0].text == b"const")


def variable_declaration(cx: Lowering, node: Syntax) -> Code:
    return _variables(cx, node, is_constant=False)


def _variables(cx: Lowering, node: Syntax, is_constant: bool) -> Code:
    first, *declarators = node.named_children
    if first.text == b"await":  # the grammar reads `await task;` as a declaration
        return ir.Await(cx.lower(declarators[0].children[0]), node.start_byte & cx.mask)
    written = lower_type(cx, first)
    cx.declared = True
    out: list[Code] = []
    for declarator in declarators:
        parts = declarator.children
        value = cx.lower(parts[-1]) if len(parts) > 2 else None
        out.append(ir.Local(written, name_of(parts[0]), value, declarator.start_byte & cx.mask, is_constant))
    return out[0] if len(out) == 1 else ir.Sequence(tuple(out))


def caught(cx: Lowering, node: Syntax) -> Code:
    written, *name = node.named_children
    return ir.Declare(lower_type(cx, written), lower_designation(cx, name[0]) if name else None)


def branches(cx: Lowering, node: Syntax) -> Code:
    """An `if`, with all its `else if`s."""
    arms = []
    while node is not None and node.type == "if_statement":
        condition, consequence, *rest = node.named_children
        arms.append(_condition(cx, condition) + cx.statements([consequence]))
        node = rest[-1] if rest else None
    arms.append(() if node is None else cx.statements([node]))
    flat = tuple([statement for arm in arms for statement in arm])
    return ir.Branches(tuple(arms)) if _sets_variable(flat) else ir.Sequence(flat)


def _sets_variable(statements: tuple[Code, ...]) -> bool:
    for code in statements:
        if type(code) is ir.Branches or (type(code) is ir.Assign and type(code.target) is ir.Name):
            return True
        if type(code) is ir.Block and _sets_variable(code.statements):
            return True
        if type(code) is ir.Chain and type(first := code.steps[0]) is ir.Call and first.name == "Append":
            return True
    return False


def returned(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    value = cx.lower(parts[1]) if len(parts) > 2 else None
    cx.returns_value = value is not None
    return ir.NOTHING if value is None else ir.Return(value, node.start_byte & cx.mask)


def expression_body(cx: Lowering, node: Syntax) -> Code:
    return ir.Return(cx.lower(node.children[-1]), node.start_byte & cx.mask)


def yielded(cx: Lowering, node: Syntax) -> Code:
    _, keyword, value, *_ = node.children
    return ir.Yield(cx.lower(value), node.start_byte & cx.mask) if keyword.type == "return" else ir.NOTHING


def throw(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return ir.Throw(cx.lower(parts[1])) if len(parts) > 2 else ir.NOTHING


def foreach(cx: Lowering, node: Syntax) -> Code:
    field = node.child_by_field_name
    left = field("left")
    if left.type in ("declaration_expression", "tuple_expression"):
        target = cx.lower(left)
    else:
        target = ir.Declare(lower_type(cx, field("type")), lower_designation(cx, left))
    is_async, at = node.child(0).type == "await", node.start_byte & cx.mask
    return ir.ForEach(target, cx.lower(field("right")), cx.lower(field("body")), at, is_async)


def switch(cx: Lowering, node: Syntax) -> Code:
    sections = []
    for section in node.child_by_field_name("body").named_children:
        parts = section.named_children
        pattern = lower_pattern(cx, parts.pop(0)) if section.child(0).type == "case" else None
        guard = cx.lower(parts.pop(0).children[-1]) if parts and parts[0].type == "when_clause" else None
        sections.append(ir.Section(pattern, guard, cx.statements(parts)))
    return ir.Cases(cx.lower(node.child_by_field_name("value")), tuple(sections))


def goto(cx: Lowering, node: Syntax) -> Code:
    _, keyword, value, *_ = node.children
    return cx.lower(value) if keyword.type == "case" else ir.NOTHING


def ignored(cx: Lowering, node: Syntax) -> Code:
    return ir.NOTHING


def local_function(cx: Lowering, node: Syntax) -> Code:
    field, parts = node.child_by_field_name, node.named_children
    clauses = [part for part in parts if part.type == "type_parameter_constraints_clause"]
    header = ir.FunctionHeader(
        name=name_of(field("name")),
        type=lower_type(cx, field("type")),
        parameters=lower_parameters(cx, field("parameters")),
        type_parameters=lower_type_parameters(cx, field("type_parameters"), clauses),
        is_async=any(part.type == "modifier" and part.text == b"async" for part in parts),
    )
    cx.declared = True
    cx.functions.append(header)
    cx.annotations += lower_annotations(cx, parts)
    outer, body = cx.returns_value, field("body")
    code = ir.NOTHING if body is None else cx.lower(body)
    cx.returns_value = outer
    return ir.Function(header.name, code, node.start_byte & cx.mask, (node.end_byte - 1) & cx.mask)
