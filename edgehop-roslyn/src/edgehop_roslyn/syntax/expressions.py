"""Lowers operators, the creation of objects, lambdas and queries."""

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.annotations import lower_annotations
from edgehop_roslyn.syntax.chains import ELEMENT_BINDING, lower_arguments, lower_index
from edgehop_roslyn.syntax.grammar import Syntax, kind, name_of
from edgehop_roslyn.syntax.ir import Code, Designation
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.signatures import ATTRIBUTE_LIST, IDENTIFIER, lower_parameters, lower_type, simple_name

_BINARY = kind("binary_expression")
_BLOCK = kind("block")


def type_expression(cx: Lowering, node: Syntax) -> Code:
    return ir.TypeExpression(lower_type(cx, node))


def this(cx: Lowering, node: Syntax) -> Code:
    return ir.This()


def base(cx: Lowering, node: Syntax) -> Code:
    return ir.Base()


def parenthesized(cx: Lowering, node: Syntax) -> Code:
    return cx.lower(node.children[-2])


def last_part(cx: Lowering, node: Syntax) -> Code:
    return cx.lower(node.children[-1])


def assignment(cx: Lowering, node: Syntax) -> Code:
    target, operator, value = node.children
    assigned = cx.lower(target)
    match assigned:
        case ir.Name(name) | ir.Chain(ir.This(), (ir.MemberAccess(name),)):
            cx.assigned.append(name)
    return ir.Assign(assigned, operator.type, cx.lower(value), operator.start_byte & cx.mask)


def binary(cx: Lowering, node: Syntax) -> Code:
    left, operator, right = node.children
    if operator.type == "??":
        operands = [left]
        while right.kind_id == _BINARY and right.children[1].type == "??":
            left, _, right = right.children
            operands.append(left)
        return ir.Coalesce(cx.lower_all([*operands, right]))
    rest = [ir.Operation(operator.type, operator.start_byte & cx.mask, cx.lower(right))]
    while left.kind_id == _BINARY and (parts := left.children)[1].type != "??":
        left, operator, right = parts
        rest.append(ir.Operation(operator.type, operator.start_byte & cx.mask, cx.lower(right)))
    rest.reverse()
    return ir.Binary(cx.lower(left), tuple(rest))


def prefix(cx: Lowering, node: Syntax) -> Code:
    operator, operand = node.children
    value = cx.lower(operand)
    if isinstance(value, ir.Integer) and operator.type == "-":
        is_int = value.keyword == "int" or value == ir.Integer(2**31, "uint")
        return ir.Integer(max(-value.value, -(2**63)), "int" if is_int else "long")
    return ir.Unary(operator.type, node.start_byte & cx.mask, value)


def postfix(cx: Lowering, node: Syntax) -> Code:
    operand, operator = node.children
    if operator.type == "!":
        return cx.lower(operand)
    return ir.Unary(operator.type, operator.start_byte & cx.mask, cx.lower(operand))


def conditional(cx: Lowering, node: Syntax) -> Code:
    conditions, values = [], []
    while node.type == "conditional_expression":
        condition, _, value, _, node = node.children
        conditions.append(cx.lower(condition))
        values.append(cx.lower(value))
    return ir.Conditional(tuple(conditions), (*values, cx.lower(node)))


def cast(cx: Lowering, node: Syntax) -> Code:
    _, written, *_, operand = node.children
    value = cx.lower(operand)
    is_name = written.type in ("identifier", "qualified_name")
    if is_name and operand.type == "prefix_unary_expression" and (sign := operand.child(0).type) in "+-&*^":
        # The grammar reads `(a) - b` as a cast; the language does not.
        right = value.operand if isinstance(value, ir.Unary) else value
        return ir.Binary(cx.lower(written), (ir.Operation(sign, 0, right),))
    return ir.Cast(lower_type(cx, written), value, node.start_byte & cx.mask)


def as_type(cx: Lowering, node: Syntax) -> Code:
    value, _, written = node.children
    return ir.Cast(lower_type(cx, written), cx.lower(value))


def awaited(cx: Lowering, node: Syntax) -> Code:
    return ir.Await(cx.lower(node.children[-1]), node.start_byte & cx.mask)


def spread(cx: Lowering, node: Syntax) -> Code:
    return ir.Spread(cx.lower(node.children[-1]), node.start_byte & cx.mask)


def throw(cx: Lowering, node: Syntax) -> Code:
    return ir.Throw(cx.lower(node.children[-1]))


def type_operator(cx: Lowering, node: Syntax) -> Code:
    keyword, *bracketed = node.children
    return ir.TypeOperator(keyword.type, lower_type(cx, bracketed[1])) if bracketed else ir.Default()


def range_of(cx: Lowering, node: Syntax) -> Code:
    return ir.Range(cx.lower_all([part for part in node.children if part.type != ".."]))


def tuple_of(cx: Lowering, node: Syntax) -> Code:
    items = lower_arguments(cx, node)
    names = [item.name if isinstance(item, ir.Argument) else ir.last_name(item) for item in items]
    return ir.Tuple(tuple(map(ir.value_of, items)), tuple(names))


def declaration(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return ir.Declare(lower_type(cx, parts[0]), lower_designation(cx, parts[-1]))


def lower_designation(cx: Lowering, node: Syntax) -> Designation:
    cx.declared = True
    if node.type not in ("parenthesized_variable_designation", "tuple_pattern"):
        return None if node.text == b"_" else name_of(node)
    if not cx.enter(node):
        return None
    variables = ir.Variables(tuple([lower_designation(cx, part) for part in node.named_children]))
    cx.leave()
    return variables


def new(cx: Lowering, node: Syntax) -> Code:
    written = braces = None
    arguments: tuple[Code, ...] = ()
    for part in node.named_children:
        if part.type == "argument_list":
            arguments = lower_arguments(cx, part)
        elif part.type == "initializer_expression":
            braces = initializer(cx, part)
        else:
            written = lower_type(cx, part)
    return ir.New(written, node.start_byte & cx.mask, arguments, braces)


def initializer(cx: Lowering, node: Syntax) -> ir.Initializer:
    parts = [part for part in node.children[1:-1] if part.type != ","]
    items = [_initializer_item(cx, part) for part in parts]
    return ir.Initializer(tuple(items), tuple([part.start_byte & cx.mask for part in parts]))


def _initializer_item(cx: Lowering, node: Syntax) -> Code:
    if node.type == "assignment_expression":
        target, _, value = node.children
        if target.kind_id == IDENTIFIER:
            return ir.Set(ir.MemberAccess(*simple_name(cx, target)), cx.lower(value))
        if target.kind_id == ELEMENT_BINDING:
            return ir.Set(lower_index(cx, target), cx.lower(value))
    return cx.lower(node)


def copy_with(cx: Lowering, node: Syntax) -> Code:
    value, keyword, *rest = node.children
    assignments = [part.children for part in rest if part.type == "with_initializer"]
    items = [ir.Set(ir.MemberAccess(*simple_name(cx, parts[0])), cx.lower(parts[-1])) for parts in assignments]
    braces = ir.Initializer(tuple(items), tuple([item.target.at for item in items]))
    return ir.With(cx.lower(value), braces, keyword.start_byte & cx.mask)


def new_array(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    elements = initializer(cx, parts[-1]).items if parts[-1].type == "initializer_expression" else ()
    written = inner = node.child_by_field_name("type")
    sizes = []
    while inner is not None and inner.type == "array_type":
        sizes += inner.named_children[-1].named_children
        inner = inner.named_children[0]
    rank = 1 + sum(part.type == "," for part in parts)
    at, is_stackalloc = node.start_byte & cx.mask, parts[0].type == "stackalloc"
    return ir.NewArray(lower_type(cx, written), at, rank, cx.lower_all(sizes), elements, is_stackalloc)


def new_anonymous(cx: Lowering, node: Syntax) -> Code:
    _, _, *parts = node.children  # after `new {`
    names, values = [], []
    for index, part in enumerate(parts[:-1]):
        if part.type not in (",", "=") and parts[index + 1].type != "=":
            value = cx.lower(part)
            name = name_of(parts[index - 2]) if parts[index - 1].type == "=" else ir.last_name(value)
            names.append(name or "")
            values.append(value)
    return ir.NewAnonymous(tuple(names), tuple(values))


def collection(cx: Lowering, node: Syntax) -> Code:
    return ir.Collection(cx.lower_all(node.named_children), node.start_byte & cx.mask)


def function(cx: Lowering, node: Syntax) -> Code:
    """A lambda, or an anonymous method."""
    *head, written_body = node.children
    listed = node.child_by_field_name("parameters")
    parameters: tuple[ir.Parameter, ...] | None = None
    if listed is not None:
        is_bare = listed.type == "implicit_parameter"
        parameters = (ir.Parameter(name_of(listed)),) if is_bare else lower_parameters(cx, listed)
    if head[0].kind_id == ATTRIBUTE_LIST or any(p.default or p.attributes for p in parameters or ()):
        cx.annotations += lower_annotations(cx, head)
    attributes = tuple(lower_annotations(cx, [part for part in head if part.kind_id == ATTRIBUTE_LIST]))
    modifiers = head[:-2] if node.type == "lambda_expression" else head[:-1]

    outer, cx.returns_value = cx.returns_value, None
    body = cx.lower(written_body)
    has_block = written_body.kind_id == _BLOCK
    if not has_block:
        fits_value, fits_void = True, _is_statement(body)
    elif cx.returns_value is None:
        fits_value, fits_void = _never_ends(written_body), True
    else:
        fits_value, fits_void = cx.returns_value, not cx.returns_value
    cx.returns_value = outer

    first, last = node.start_byte & cx.mask, (node.end_byte - 1) & cx.mask
    is_async = any(part.text == b"async" for part in modifiers)
    result = lower_type(cx, node.child_by_field_name("type"))
    return ir.Lambda(parameters, body, first, last, fits_value, fits_void, has_block, is_async, result, attributes)


def _never_ends(block: Syntax) -> bool:
    for last in block.named_children[-1:]:
        return bool(last.type == "throw_statement" or last.text.startswith((b"while (true)", b"for (;;)")))
    return False


def _is_statement(code: Code) -> bool:
    if isinstance(code, ir.Chain):
        return isinstance(code.steps[-1], (ir.Call, ir.Invoke))
    if isinstance(code, ir.Unary):
        return code.sign in ("++", "--")
    return isinstance(code, (ir.Call, ir.New, ir.Assign, ir.Await, ir.Throw))


def query(cx: Lowering, node: Syntax) -> Code:
    return ir.Query(tuple([_clause(cx, clause) for clause in node.named_children]))


def _clause(cx: Lowering, node: Syntax) -> ir.Clause:
    if node.kind_id == IDENTIFIER:
        return ir.Clause("into", name_of(node))
    keyword, parts = node.children[0].type, node.named_children
    variable = written = into = None
    if keyword in ("from", "join", "let"):
        declared = node.child_by_field_name("type")
        written, parts = lower_type(cx, declared), parts[declared is not None :]
        variable = name_of(parts.pop(0))
    if parts and parts[-1].type == "join_into_clause":
        into = name_of(parts.pop().children[-1])
    values = cx.lower_all(parts) or (ir.This(),)  # the grammar does not count `this` as a named node
    descending = [key.next_sibling is not None and key.next_sibling.type == "descending" for key in parts]
    return ir.Clause(keyword, variable, node.start_byte & cx.mask, values, written, into, tuple(descending))
