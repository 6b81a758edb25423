"""Lowers expressions."""

import re
from typing import Any

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.annotations import lower_annotations
from edgehop_roslyn.syntax.ir import Code, Designation
from edgehop_roslyn.syntax.lowering import HANDLERS, Lowering, Syntax, kind, lower_children, lowers, name_of
from edgehop_roslyn.syntax.signatures import (
    ATTRIBUTE_LIST,
    GENERIC_NAME,
    IDENTIFIER,
    lower_parameters,
    lower_type,
    simple_name,
)

_MEMBER_ACCESS = kind("member_access_expression")
_INVOCATION = kind("invocation_expression")
_ELEMENT_ACCESS = kind("element_access_expression")
_CONDITIONAL_ACCESS = kind("conditional_access_expression")
_MEMBER_BINDING = kind("member_binding_expression")
_ELEMENT_BINDING = kind("element_binding_expression")
_DOTTED = {_MEMBER_ACCESS, _MEMBER_BINDING, kind("qualified_name")}
_POSTFIX = kind("postfix_unary_expression")
_BINARY = kind("binary_expression")
_BLOCK = kind("block")
_ARROW = kind("->", named=False)
_PLAIN_ARGUMENTS = re.compile(r'\((?:"([ !#-\[\]-~]{0,200}+)")?\)')  # none, or one string that needs no decoding
_STATEMENT_EXPRESSIONS = {ir.CALL, ir.NEW, ir.ASSIGN, ir.AWAIT, ir.THROW}


@lowers("identifier")
def _identifier(cx: Lowering, node: Syntax) -> Code:
    start = node.start_byte
    text = cx.text[start : node.end_byte]
    return ir.NAME, text if text.isascii() and text[:1] != "@" else name_of(node), start & cx.mask, ()


@lowers("generic_name")
def _generic_name(cx: Lowering, node: Syntax) -> Code:
    return (ir.NAME, *simple_name(cx, node))


@lowers("predefined_type", "alias_qualified_name", "array_type", "nullable_type", "tuple_type")
def _type(cx: Lowering, node: Syntax) -> Code:
    return ir.TYPE, lower_type(cx, node)


@lowers("this", "base", named=False)
def _self(cx: Lowering, node: Syntax) -> Code:
    return (ir.THIS,) if node.type == "this" else (ir.BASE,)


@lowers("member_access_expression", "invocation_expression", "element_access_expression")
@lowers("conditional_access_expression", "qualified_name")
def _chain(cx: Lowering, node: Syntax) -> Code:
    steps: list[Code] = []
    head = _unwind(cx, node, steps)
    if head is None:
        raise ValueError("a chain without a head")
    if not steps:
        return head
    steps.reverse()
    if head[0] == ir.IS and steps[0][0] == ir.MEMBER:
        # The grammar may end a pattern early, and read `a is not B.C` as `(a is not B).C`.
        return ir.IS, head[1], _continued(head[2], tuple(steps))
    return ir.CHAIN, head, tuple(steps)


def _continued(pattern: Code, steps: tuple[Code, ...]) -> Code:
    if pattern[0] in (ir.OR_PATTERN, ir.AND_PATTERN):
        return pattern[0], (*pattern[1][:-1], _continued(pattern[1][-1], steps))
    return (ir.CONSTANT_PATTERN, (ir.CHAIN, pattern[1], steps)) if pattern[0] == ir.CONSTANT_PATTERN else pattern


def _unwind(cx: Lowering, node: Syntax, steps: list[Code]) -> Code | None:
    """Collect a chain's steps, the last first, and return its head. What follows a `?` has none."""
    arguments = None  # of the invocation whose function is `node`
    while True:
        found = node.kind_id
        if found in _DOTTED:
            parts = node.children
            name = simple_name(cx, parts[-1])
            steps.append((ir.MEMBER, *name) if arguments is None else (ir.CALL, *name, arguments))
            if found == _MEMBER_BINDING:
                return None
            if parts[1].kind_id == _ARROW:
                steps.append((ir.DEREFERENCE,))
            node, arguments = parts[0], None
            continue
        if arguments is not None:
            if found in (IDENTIFIER, GENERIC_NAME):
                name = simple_name(cx, node)
                if name[0] in ir.RESERVED_CALLS:
                    return ir.RESERVED_CALLS[name[0]], arguments
                is_nameof = name[0] == "nameof" and len(arguments) == 1
                return (ir.NAMEOF, arguments[0]) if is_nameof else (ir.CALL, *name, arguments)
            steps.append((ir.INVOKE, node.end_byte & cx.mask, arguments))
            arguments = None
        if found == IDENTIFIER:
            return _identifier(cx, node)
        if found == _INVOCATION:
            parts = node.children
            node, arguments = parts[0], lower_arguments(cx, parts[-1])
        elif found == _ELEMENT_ACCESS:
            parts = node.children
            steps.append(_index(cx, parts[-1]))
            node = parts[0]
        elif found == _ELEMENT_BINDING:
            steps.append(_index(cx, node))
            return None
        elif found == _CONDITIONAL_ACCESS:
            parts = node.children
            _unwind(cx, parts[-1], steps)
            steps.append((ir.MAYBE,))
            node = parts[0]
        elif found == _POSTFIX and node.children[-1].type == "!":
            node = node.children[0]
        else:
            return cx.lower(node)


def _index(cx: Lowering, node: Syntax) -> Code:
    return ir.INDEX, node.start_byte & cx.mask, lower_arguments(cx, node)


def lower_arguments(cx: Lowering, node: Syntax) -> tuple[Code, ...]:
    if plain := _PLAIN_ARGUMENTS.match(cx.text, node.start_byte):
        return () if plain[1] is None else ((ir.STRING, plain[1]),)
    out = []
    for argument in node.named_children:
        parts = argument.children
        last = parts[-1]
        value = HANDLERS.get(last.kind_id, lower_children)(cx, last)
        if len(parts) > 1:
            name = name_of(parts[0]) if parts[1].type == ":" else None
            passing = parts[-2].type if parts[-2].type in ("ref", "out", "in") else ""
            value = (ir.ARGUMENT, value, name, passing, argument.start_byte & cx.mask)
        out.append(value)
    return tuple(out)


@lowers("parenthesized_expression", "checked_expression", "unsafe_expression")
def _parenthesized(cx: Lowering, node: Syntax) -> Code:
    return cx.lower(node.children[-2])


@lowers("ref_expression", "collection_element", "expression_element")
def _wrapper(cx: Lowering, node: Syntax) -> Code:
    return cx.lower(node.children[-1])


@lowers("assignment_expression")
def _assignment(cx: Lowering, node: Syntax) -> Code:
    target, operator, value = node.children
    return ir.ASSIGN, cx.lower(target), operator.type, cx.lower(value), operator.start_byte & cx.mask


@lowers("binary_expression")
def _binary(cx: Lowering, node: Syntax) -> Code:
    left, operator, right = node.children
    if operator.type == "??":
        operands = [left]
        while right.kind_id == _BINARY and right.children[1].type == "??":
            left, _, right = right.children
            operands.append(left)
        return ir.COALESCE, cx.lower_all([*operands, right])
    rest = [(operator.type, operator.start_byte & cx.mask, cx.lower(right))]
    while left.kind_id == _BINARY and (parts := left.children)[1].type != "??":
        left, operator, right = parts
        rest.append((operator.type, operator.start_byte & cx.mask, cx.lower(right)))
    rest.reverse()
    return ir.BINARY, cx.lower(left), tuple(rest)


@lowers("prefix_unary_expression")
def _prefix(cx: Lowering, node: Syntax) -> Code:
    operator, operand = node.children
    value = cx.lower(operand)
    if value[0] == ir.INTEGER and operator.type == "-":
        return ir.INTEGER, -value[1], "int" if value[2] == "int" or (value[1], value[2]) == (2**31, "uint") else "long"
    return ir.UNARY, operator.type, node.start_byte & cx.mask, value


@lowers("postfix_unary_expression")
def _postfix(cx: Lowering, node: Syntax) -> Code:
    operand, operator = node.children
    return (
        cx.lower(operand)
        if operator.type == "!"
        else (ir.UNARY, operator.type, operator.start_byte & cx.mask, cx.lower(operand))
    )


@lowers("conditional_expression")
def _conditional(cx: Lowering, node: Syntax) -> Code:
    arms: list[tuple[Code | None, Code]] = []
    while node.type == "conditional_expression":
        condition, _, value, _, node = node.children
        arms.append((cx.lower(condition), cx.lower(value)))
    return ir.CONDITIONAL, (*arms, (None, cx.lower(node)))


@lowers("cast_expression")
def _cast(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    written, value = lower_type(cx, parts[1]), cx.lower(parts[-1])
    is_name = parts[1].type in ("identifier", "qualified_name")
    if is_name and parts[-1].type == "prefix_unary_expression" and (sign := parts[-1].child(0).type) in "+-&*^":
        # The grammar reads `(a) - b` as a cast; the language does not.
        return ir.BINARY, cx.lower(parts[1]), ((sign, 0, value[3] if value[0] == ir.UNARY else value),)
    return ir.CAST, written, value, node.start_byte & cx.mask


@lowers("as_expression")
def _as(cx: Lowering, node: Syntax) -> Code:
    value, _, written = node.children
    return ir.CAST, lower_type(cx, written), cx.lower(value), 0


@lowers("await_expression", "spread_element")
def _keyword_operator(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return ir.AWAIT if parts[0].type == "await" else ir.SPREAD, cx.lower(parts[-1]), node.start_byte & cx.mask


@lowers("throw_expression")
def _throw(cx: Lowering, node: Syntax) -> Code:
    return ir.THROW, cx.lower(node.children[-1])


@lowers("typeof_expression", "sizeof_expression", "default_expression")
def _type_operator(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return (ir.TYPE_OPERATOR, parts[0].type, lower_type(cx, parts[2])) if len(parts) > 1 else (ir.DEFAULT,)


@lowers("range_expression")
def _range(cx: Lowering, node: Syntax) -> Code:
    return ir.RANGE, cx.lower_all([part for part in node.children if part.type != ".."])


@lowers("tuple_expression")
def _tuple(cx: Lowering, node: Syntax) -> Code:
    items = lower_arguments(cx, node)
    values = tuple(item[1] if item[0] == ir.ARGUMENT else item for item in items)
    return ir.TUPLE, values, tuple(item[2] if item[0] == ir.ARGUMENT else _implied_name(item) for item in items)


def _implied_name(value: Code) -> str | None:
    """The name that a tuple's element or an anonymous type's member takes from its value."""
    last = value[2][-1] if value[0] == ir.CHAIN else value
    return last[1] if last[0] in (ir.NAME, ir.MEMBER) else None


@lowers("declaration_expression")
def _declaration(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    return ir.DECLARE, lower_type(cx, parts[0]), lower_designation(cx, parts[-1])


def lower_designation(cx: Lowering, node: Syntax) -> Designation:
    cx.declared = True
    if node.type in ("parenthesized_variable_designation", "tuple_pattern"):
        return tuple(lower_designation(cx, part) for part in node.named_children)
    return None if node.text == b"_" else name_of(node)


@lowers("object_creation_expression", "implicit_object_creation_expression")
def _new(cx: Lowering, node: Syntax) -> Code:
    written = initializer = None
    arguments: tuple[Code, ...] = ()
    for part in node.named_children:
        if part.type == "argument_list":
            arguments = lower_arguments(cx, part)
        elif part.type == "initializer_expression":
            initializer = _initializer(cx, part)
        else:
            written = lower_type(cx, part)
    return ir.NEW, written, node.start_byte & cx.mask, arguments, initializer


@lowers("initializer_expression")
def _initializer(cx: Lowering, node: Syntax) -> Code:
    items = []
    for part in node.children[1:-1]:
        if part.type == "assignment_expression":
            target, _, value = part.children
            if target.kind_id == IDENTIFIER:
                items.append((ir.SET, (ir.MEMBER, *simple_name(cx, target)), cx.lower(value)))
                continue
            if target.kind_id == _ELEMENT_BINDING:
                items.append((ir.SET, _index(cx, target), cx.lower(value)))
                continue
        if part.type != ",":
            items.append(cx.lower(part))
    offsets = [part.start_byte & cx.mask for part in node.children[1:-1] if part.type != ","]
    return ir.INITIALIZER, tuple(items), offsets


@lowers("with_expression")
def _with(cx: Lowering, node: Syntax) -> Code:
    assignments = [part.children for part in node.children[1:] if part.type == "with_initializer"]
    items = tuple((ir.SET, (ir.MEMBER, *simple_name(cx, parts[0])), cx.lower(parts[-1])) for parts in assignments)
    return (
        ir.WITH,
        cx.lower(node.children[0]),
        (ir.INITIALIZER, items, [0] * len(items)),
        node.children[1].start_byte & cx.mask,
    )


@lowers("array_creation_expression", "implicit_array_creation_expression")
@lowers("stackalloc_expression", "implicit_stackalloc_expression")
def _new_array(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    elements = _initializer(cx, parts[-1])[1] if parts[-1].type == "initializer_expression" else ()
    written = inner = node.child_by_field_name("type")
    sizes = []
    while inner is not None and inner.type == "array_type":
        sizes += inner.named_children[-1].named_children
        inner = inner.named_children[0]
    rank = 1 + sum(part.type == "," for part in parts)
    return (
        ir.NEW_ARRAY,
        lower_type(cx, written),
        rank,
        cx.lower_all(sizes),
        elements,
        parts[0].type == "stackalloc",
        node.start_byte & cx.mask,
    )


@lowers("anonymous_object_creation_expression")
def _new_anonymous(cx: Lowering, node: Syntax) -> Code:
    parts = node.children[2:]
    members = []
    for index, part in enumerate(parts[:-1]):
        if part.type not in (",", "=") and parts[index + 1].type != "=":
            value = cx.lower(part)
            name = name_of(parts[index - 2]) if parts[index - 1].type == "=" else _implied_name(value)
            members.append((name or "", value))
    return ir.NEW_ANONYMOUS, tuple(members)


@lowers("collection_expression")
def _collection(cx: Lowering, node: Syntax) -> Code:
    return ir.COLLECTION, cx.lower_all(node.named_children), node.start_byte & cx.mask


@lowers("lambda_expression", "anonymous_method_expression")
def _lambda(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    listed = node.child_by_field_name("parameters")
    parameters: tuple[Any, ...] | None = None
    if listed is not None:
        is_bare = listed.type == "implicit_parameter"
        parameters = ((name_of(listed), None, (), None, ()),) if is_bare else lower_parameters(cx, listed)
    flags = (
        ir.IS_ASYNC
        if any(part.text == b"async" for part in parts[: -3 if node.type == "lambda_expression" else -2])
        else 0
    )
    if parts[0].kind_id == ATTRIBUTE_LIST or (parameters and any(p[3] or p[4] for p in parameters)):
        cx.annotations += lower_annotations(cx, parts[:-1])
    outer, cx.returns_value = cx.returns_value, None
    body = cx.lower(parts[-1])
    if parts[-1].kind_id == _BLOCK:
        flags |= ir.HAS_BLOCK | _block_fit(parts[-1], cx.returns_value)
    else:
        flags |= ir.FITS_VALUE | (ir.FITS_VOID if _is_statement(body) else 0)
    cx.returns_value = outer
    result = lower_type(cx, node.child_by_field_name("type"))
    return ir.LAMBDA, parameters, result, body, flags, node.start_byte & cx.mask, (node.end_byte - 1) & cx.mask


def _block_fit(block: Syntax, returns_value: bool | None) -> int:
    if returns_value is not None:
        return ir.FITS_VALUE if returns_value else ir.FITS_VOID
    last = block.named_children[-1:]
    never_ends = last and (last[0].type == "throw_statement" or last[0].text.startswith((b"while (true)", b"for (;;)")))
    return ir.FITS_VOID | ir.FITS_VALUE if never_ends else ir.FITS_VOID


def _is_statement(code: Code) -> bool:
    if code[0] == ir.CHAIN:
        return code[2][-1][0] in (ir.CALL, ir.INVOKE)
    return code[0] in _STATEMENT_EXPRESSIONS or (code[0] == ir.UNARY and code[1] in ("++", "--"))


@lowers("query_expression")
def _query(cx: Lowering, node: Syntax) -> Code:
    clauses: list[tuple[Any, ...]] = []
    for clause in node.named_children:
        if clause.kind_id == IDENTIFIER:
            clauses.append(("into", name_of(clause), None, (), None, 0, ()))
            continue
        keyword, parts = clause.children[0].type, clause.named_children
        variable = written = into = None
        if keyword in ("from", "join", "let"):
            declared = clause.child_by_field_name("type")
            written, parts = lower_type(cx, declared), parts[declared is not None :]
            variable = name_of(parts.pop(0))
        if parts and parts[-1].type == "join_into_clause":
            into = name_of(parts.pop().children[-1])
        descending = tuple(bool(key.next_sibling) and key.next_sibling.type == "descending" for key in parts)
        values = cx.lower_all(parts) or ((ir.THIS,),)
        clauses.append((keyword, variable, written, values, into, clause.start_byte & cx.mask, descending))
    return ir.QUERY, tuple(clauses)
