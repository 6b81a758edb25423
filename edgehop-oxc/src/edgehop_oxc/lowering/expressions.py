"""Names, operators, literals and calls."""

from __future__ import annotations

import re

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Role, Site
from edgehop_oxc.lowering import flow, functions, imports, jsdoc, kinds, razor, references, stores, vue_options
from edgehop_oxc.lowering.parsing import (
    first_part,
    parts,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    ExpressionRule,
    Lowering,
)

_LONGEST_STRING = 8000  # a longer one is no key, URL or query
_LONG_CHAIN = 400  # bytes
_REFERENCES = frozenset(("identifier", "member_expression", "subscript_expression"))
_EQUALITY = {"===": True, "==": True, "!==": False, "!=": False}
_COMPARISONS = frozenset(("<", ">", "<=", ">="))

_URL_MARKS = re.compile(r"/(\^[][\\/+*]+|[][\\/?&+*]+\$)/g?")


def _identifier(cx: Lowering, node: Node, expected: int) -> int:
    return references.variable(cx, node, "passed")


def _member_value(cx: Lowering, node: Node, expected: int) -> int:
    return references.member(cx, node, "passed")


def _subscript_value(cx: Lowering, node: Node, expected: int) -> int:
    return references.subscript(cx, node, "passed")


def _this(cx: Lowering, node: Node, expected: int) -> int:
    return cx.narrowed.get(cx.this.row, cx.this.row)


def _super(cx: Lowering, node: Node, expected: int) -> int:
    return cx.this.base


def _string(cx: Lowering, node: Node, expected: int) -> int:
    content = text(node)[1:-1]
    cx.strings[node.start_byte] = content
    if cx.is_razor:
        content = razor.MASKED.sub("{{}}", content)
    return cx.primitive("string") if len(content) > _LONGEST_STRING else cx.intern(r.Literal(content))


def _template(cx: Lowering, node: Node, expected: int) -> int:
    pieces, is_tagged = [], (node.parent or node).type == "call_expression"
    for piece in node.named_children:
        if piece.type == "template_substitution":
            pieces.append(references.reference(cx, first_part(piece), "read"))
            if not is_tagged:
                cx.imply("toString", pieces[-1], piece)
        else:
            content = cx.strings[piece.start_byte] = text(piece)
            pieces.append(0 if len(content) > _LONGEST_STRING else cx.intern(r.Literal(content)))
    if len(pieces) == 1 and isinstance(cx.rows[pieces[0]], r.Literal):
        return pieces[0]
    return cx.intern(r.Concat(tuple(pieces), is_template=True))


def _number(cx: Lowering, node: Node, expected: int) -> int:
    digits = node.text or b""
    return cx.intern(r.Literal(int(digits)) if len(digits) < 3 and digits.isdigit() else r.Scalar(text(node)))


def _boolean(cx: Lowering, node: Node, expected: int) -> int:
    return cx.intern(r.Scalar(node.type))


def _nothing(cx: Lowering, node: Node, expected: int) -> int:
    return cx.primitive("undefined")


def _regex(cx: Lowering, node: Node, expected: int) -> int:
    trimming = _URL_MARKS.fullmatch(text(node))
    return cx.intern(r.Regex(cx.intern(r.Global("RegExp")), trimming=trimming[1] if trimming else None))


def _meta_property(cx: Lowering, node: Node, expected: int) -> int:
    return cx.intern(r.Global("import.meta")) if node.children[0].type == "import" else 0


def _opaque(cx: Lowering, node: Node, expected: int) -> int:
    return 0


def _transparent(cx: Lowering, node: Node, expected: int) -> int:
    tags = jsdoc.tags_before(cx, node.start_byte) if cx.has_jsdoc else None
    asserted = tags.type("type") if tags else 0
    value = cx.expression(first_part(node), asserted or (tags and tags.type("satisfies")) or expected)
    if node.type == "instantiation_expression":
        references.type_arguments(cx, node)
    return cx.add(r.Cast(asserted, value)) if asserted else value


def _assertion(cx: Lowering, node: Node, expected: int) -> int:
    value, *written = parts(node)
    if node.type == "type_assertion" and written:
        value, written = written[0], parts(value)
    if not written or written[0].text == b"const":
        return cx.add(r.AsConst(cx.expression(value, expected)))
    asserted = cx.type(written[0], "body type")
    row = cx.expression(value, asserted)
    return row if node.type == "satisfies_expression" else cx.add(r.Cast(asserted, row))


def _sequence(cx: Lowering, node: Node, expected: int) -> int:
    return [0, *(cx.expression(part) for part in parts(node))][-1]


def _await(cx: Lowering, node: Node, expected: int) -> int:
    value = cx.expression(first_part(node))
    cx.imply("then", value, node)
    return cx.intern(r.Await(value))


def _yield(cx: Lowering, node: Node, expected: int) -> int:
    value = cx.expression(first_part(node))
    delegates = node.child_count > 1 and node.children[1].type == "*"
    if delegates:
        cx.imply(r.ITERATOR, value, node)
    cx.returns.yields.append(cx.intern(r.Element(value)) if delegates else value)
    return 0


def _spread(cx: Lowering, node: Node, expected: int) -> int:
    iterable = references.reference(cx, first_part(node), "read")
    cx.imply(r.ITERATOR, iterable, node)
    return cx.intern(r.Spread(iterable))


def _unary(cx: Lowering, node: Node, expected: int) -> int:
    role: Role = "updated" if node.type == "update_expression" else "read"
    if node.children[0].type == "delete":
        role = "written"
    return _apply_unary(cx, node, references.reference(cx, node.child_by_field_name("argument"), role))


def _apply_unary(cx: Lowering, node: Node, operand: int) -> int:
    operator = node.children[0].type
    if operator == "!":
        return cx.intern(r.Not(operand))
    if operator == "typeof":
        return cx.intern(r.Typeof(operand))
    return cx.primitive("undefined" if operator == "void" else "number")


def _ternary(cx: Lowering, node: Node, expected: int) -> int:
    condition = references.reference(cx, node.child_by_field_name("condition"), "read")
    before, values = cx.narrowed, []
    for branch, holds in (("consequence", True), ("alternative", False)):
        cx.narrowed = flow.assume(cx, before, condition, holds)
        values.append(cx.expression(node.child_by_field_name(branch), expected))
    cx.narrowed = before
    return cx.either(values)


def _operator(node: Node) -> str:
    children = node.children
    operator = children[1] if len(children) == 3 else node.child_by_field_name("operator")
    return operator.type if operator else ""


def _binary(cx: Lowering, node: Node, expected: int) -> int:
    operator = _operator(node)
    left, operands = node.children[0], [node.children[-1]]
    while left.type == "binary_expression" and _operator(left) == operator:  # a long chain stays flat
        operands.append(left.children[-1])
        left = left.children[0]
    operands.append(left)
    operands.reverse()
    if operator in ("&&", "||", "??"):
        return _logical(cx, operator, operands, expected)
    values = [references.reference(cx, operand, "read") for operand in operands]
    if left.type == "private_property_identifier":  # `#size in other` names a member of the class around it
        references.private_name(cx, left)
    if operator == "+":
        if any(operand.type == "string" for operand in operands):
            for operand, value in zip(operands, values, strict=True):
                if operand.type != "string":
                    cx.imply("toString", value, operand)
        return cx.intern(r.Concat(tuple(values)))
    if operator in _EQUALITY:
        equals = cx.intern(r.Comparison("==", *values[-2:]))
        return equals if _EQUALITY[operator] else cx.intern(r.Not(equals))
    if operator == "instanceof":
        cx.imply("[Symbol.hasInstance]", values[-1], node)
    if operator in ("instanceof", "in"):
        return cx.intern(r.Comparison("in" if operator == "in" else "instanceof", *values[-2:]))
    return cx.primitive("boolean" if operator in _COMPARISONS else "number")


def _logical(cx: Lowering, operator: str, operands: list[Node], expected: int) -> int:
    before, values = cx.narrowed, list[int]()
    for operand in operands:
        if values and operator != "??":
            cx.narrowed = flow.assume(cx, cx.narrowed, values[-1], operator == "&&")
        is_test = operator == "&&" and operand is not operands[-1]
        values.append(references.reference(cx, operand, "read") if is_test else cx.expression(operand, expected))
    cx.narrowed = before
    if operator == "??":
        return cx.intern(r.Either(tuple(values), is_ordered=True))
    return cx.intern(r.And(tuple(values)) if operator == "&&" else r.Or(tuple(values)))


def _call(cx: Lowering, node: Node, expected: int) -> int:
    if cx.lowered_ahead and node.id in cx.lowered_ahead:
        return cx.lowered_ahead.pop(node.id)
    callee = node.children[0]
    kind = callee.type
    if kind == "member_expression" and callee.end_byte - callee.start_byte > _LONG_CHAIN:
        _lower_chain(cx, callee)
    if kind == "await_expression":  # the grammar reads `await f<T>()` as `(await f)<T>()`
        promise = _invoke(cx, node, first_part(callee), r.Call)
        cx.imply("then", promise, node)
        return cx.intern(r.Await(promise))
    if kind == "unary_expression":
        return _apply_unary(cx, callee, _invoke(cx, node, callee.child_by_field_name("argument"), r.Call))
    is_import = kind == "import" or (kind == "identifier" and cx.has_require and callee.text == b"require")
    if is_import and (imported := imports.import_call(cx, node, dynamic=kind == "import")):
        if "require" in cx.values and kind != "import":  # made by `createRequire`
            _invoke(cx, node, callee, r.Call)
        return imported
    return _invoke(cx, node, callee, r.New if kind == "super" else r.Call)


def _lower_chain(cx: Lowering, link: Node) -> None:
    """Lower the calls in `a.b().c().d` from the first on, so that the length of a chain costs no stack."""
    calls = []
    while link.type in ("member_expression", "call_expression") and link.id not in cx.lowered_ahead:
        if link.type == "call_expression":
            calls.append(link)
        link = link.children[0]
    for call in reversed(calls):
        cx.lowered_ahead[call.id] = _call(cx, call, 0)


def _new(cx: Lowering, node: Node, expected: int) -> int:
    return _invoke(cx, node, node.child_by_field_name("constructor"), r.New)


def _decorator(cx: Lowering, node: Node, expected: int) -> int:
    applied = first_part(node)
    if applied and applied.type in _REFERENCES:
        return _invoke(cx, node, applied, r.Call)
    return cx.expression(applied)


def _invoke(cx: Lowering, node: Node, callee: Node | None, form: type[r.Call | r.New]) -> int:
    if callee is None:
        return 0
    named, kind, children = callee, callee.type, node.children
    if kind not in _REFERENCES:
        kind = (named := unwrap(callee)).type
        if kind in _REFERENCES:
            _asserted_types(cx, callee)
    arguments = children[-1] if children[-1].type in ("arguments", "template_string") else None
    if kind in kinds.FUNCTION_VALUES and arguments:
        return functions.invoke_at_once(cx, named, parts(arguments))
    if kind == "super":
        base = cx.rows[cx.this.base]
        target = cx.intern(r.Super(base.declaration, is_static=True)) if isinstance(base, r.Super) else 0
    elif kind in _REFERENCES:
        target = references.reference(cx, named, None)
    else:
        target = cx.expression(callee)
    call, owner, name = cx.reserve(), cx.owner, cx.name_of(target)
    written = references.type_arguments(cx, node) if len(children) > 2 else ()
    if name in vue_options.FACTORIES and arguments:
        vue_options.note_options(cx, first_part(arguments))
    if cx.has_store and arguments:
        stores.note_store(cx, target, written, arguments)
    values = _arguments(cx, arguments, call)
    if name == "defineExpose" and values:
        cx.exposed = values[0]
    cx.rows[call] = form(target, written, tuple(values))
    cx.sites.append(Site("invoked" if form is r.Call else "constructed", owner, call, references.name_offset(named)))
    if name == "push" and kind == "member_expression" and isinstance(method := cx.rows[target], r.Get):
        flow.push(cx, method.owner, values)
    return call


def _asserted_types(cx: Lowering, callee: Node) -> None:
    """Make sites of the types in `(f as T)()`, which is still a call of f."""
    while callee.type not in _REFERENCES and (inner := parts(callee)):
        for written in inner[1:]:
            cx.type(written, "body type")
        callee = inner[-1] if callee.type == "type_assertion" else inner[0]


def _arguments(cx: Lowering, arguments: Node | None, call: int) -> list[int]:
    if arguments is None or arguments.child_count == 2:
        return []
    if arguments.type == "template_string":
        return [0, cx.expression(arguments)]
    values: list[int] = []
    for argument in arguments.named_children:
        kind = argument.type
        if kind in kinds.CONTEXTUAL:
            values.append(cx.expression(argument, cx.add(r.Argument(call, len(values)))))
        elif kind != "comment":
            values.append(cx.expression(argument))
    return values


EXPRESSIONS: dict[str, ExpressionRule] = {
    "identifier": _identifier,
    "member_expression": _member_value,
    "subscript_expression": _subscript_value,
    "this": _this,
    "super": _super,
    "string": _string,
    "template_string": _template,
    "number": _number,
    **dict.fromkeys(("true", "false"), _boolean),
    **dict.fromkeys(("null", "undefined"), _nothing),
    "regex": _regex,
    "meta_property": _meta_property,
    **dict.fromkeys(("comment", "import"), _opaque),
    **dict.fromkeys(("parenthesized_expression", "non_null_expression", "instantiation_expression"), _transparent),
    **dict.fromkeys(("as_expression", "satisfies_expression", "type_assertion"), _assertion),
    "sequence_expression": _sequence,
    "await_expression": _await,
    "yield_expression": _yield,
    "spread_element": _spread,
    **dict.fromkeys(("unary_expression", "update_expression"), _unary),
    "ternary_expression": _ternary,
    "binary_expression": _binary,
    "call_expression": _call,
    "new_expression": _new,
    "decorator": _decorator,
}
