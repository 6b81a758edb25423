"""Names, operators, literals and calls."""

import re

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import flow, functions, jsdoc, kinds, modules, razor, vue_options
from edgehop_oxc.lowering.parsing import first_part, parts, text, unwrap
from edgehop_oxc.lowering.state import EXPRESSIONS, Lowering, lowers_expression, within

_LONGEST_STRING = 300  # a longer one is neither a key nor a URL
_LONG_CHAIN = 400  # bytes
_REFERENCES = frozenset(("identifier", "member_expression", "subscript_expression"))
_FUNCTION_METHODS = frozenset(("call", "apply", "bind"))
_EQUALITY = {"===": True, "==": True, "!==": False, "!=": False}
_COMPARISONS = frozenset(("<", ">", "<=", ">="))

_URL_MARKS = re.compile(r"/(\^[][\\/+*]+|[][\\/?&+*]+\$)/g?")


def reference(cx: Lowering, node: Node | None, role: int | None) -> int:
    """Lower an expression. If it is a name or a member, its site gets the role; None leaves the site to the caller."""
    if node is None:
        return 0
    kind = node.type
    if kind == "identifier":
        return variable(cx, node, role)
    if kind == "member_expression":
        return _member(cx, node, role)
    if kind == "subscript_expression":
        return _subscript(cx, node, role)
    return EXPRESSIONS.get(kind, within)(cx, node, 0)


def variable(cx: Lowering, node: Node, role: int | None) -> int:
    spelling = text(node)
    name = cx.values.get(spelling)
    if name is None:
        if cx.implicit:
            return get(cx, cx.implicit, spelling, node.start_byte, role)
        row = cx.module_object.row if spelling == "exports" else cx.intern((r.GLOBAL, spelling))
    else:
        row = name.row
    if role is None:
        return row
    if name is None or name.is_linked:
        cx.sites.append((role, cx.owner, row, node.start_byte))
    return cx.narrowed.get(row, row)


def _member(cx: Lowering, node: Node, role: int | None) -> int:
    children = node.children
    receiver, key = children[0], children[-1]
    name = text(key)
    owner = reference(cx, receiver, r.PASSED if name in _FUNCTION_METHODS else r.READ)
    if name == "exports" and cx.rows[owner] == (r.GLOBAL, "module"):
        return cx.module_object.row
    return get(cx, owner, name, key.start_byte, role)


def get(cx: Lowering, owner: int, name: str, offset: int, role: int | None) -> int:
    row = path = cx.intern((r.GET, name, owner))
    if role is not None:
        cx.sites.append((role, cx.owner, row, offset))
    if owner in cx.origins:
        path = cx.origins[row] = cx.intern((r.GET, name, cx.origins[owner]))
    return cx.narrowed.get(path, row) if role is not None else row


def _subscript(cx: Lowering, node: Node, role: int | None) -> int:
    owner = reference(cx, node.child_by_field_name("object"), r.READ)
    key = node.child_by_field_name("index")
    if key and key.type == "string":
        return get(cx, owner, text(key)[1:-1], key.start_byte + 1, role)
    index = reference(cx, key, r.READ)
    name = cx.names.get(index)
    if key is None or name is None or not name.is_linked:
        row = cx.intern((r.INDEX, None, owner, index))
        if key and key.type != "number":
            cx.site(r.COMPUTED_KEY, row, key)
        return row
    row = cx.intern((r.INDEX, f"[{name.text}]", owner, index))
    cx.site(r.COMPUTED_KEY, row, key)
    if role is not None:
        cx.sites.append((role, cx.owner, row, key.start_byte))
    return row


def name_offset(callee: Node) -> int:
    """Where the last name of `a`, `a.b` or `a["b"]` starts."""
    kind = callee.type
    if kind == "subscript_expression":
        return (callee.child_by_field_name("index") or callee).start_byte + 1
    return (callee.children[-1] if kind == "member_expression" else callee).start_byte


@lowers_expression("identifier")
def _identifier(cx: Lowering, node: Node, expected: int) -> int:
    return variable(cx, node, r.PASSED)


@lowers_expression("member_expression")
def _member_value(cx: Lowering, node: Node, expected: int) -> int:
    return _member(cx, node, r.PASSED)


@lowers_expression("subscript_expression")
def _subscript_value(cx: Lowering, node: Node, expected: int) -> int:
    return _subscript(cx, node, r.PASSED)


@lowers_expression("this")
def _this(cx: Lowering, node: Node, expected: int) -> int:
    return cx.narrowed.get(cx.receiver.row, cx.receiver.row)


@lowers_expression("super")
def _super(cx: Lowering, node: Node, expected: int) -> int:
    return cx.receiver.base


@lowers_expression("string")
def _string(cx: Lowering, node: Node, expected: int) -> int:
    content = text(node)[1:-1]
    cx.strings[node.start_byte] = content
    if cx.is_razor:
        content = razor.MASKED.sub("{{}}", content)
    return cx.primitive("string") if len(content) > _LONGEST_STRING else cx.intern((r.LITERAL, content))


@lowers_expression("template_string")
def _template(cx: Lowering, node: Node, expected: int) -> int:
    pieces, is_tagged = [], (node.parent or node).type == "call_expression"
    for piece in node.named_children:
        if piece.type == "template_substitution":
            pieces.append(reference(cx, first_part(piece), r.READ))
            if not is_tagged:
                cx.imply("toString", pieces[-1], piece)
        else:
            content = cx.strings[piece.start_byte] = text(piece)
            pieces.append(0 if len(content) > _LONGEST_STRING else cx.intern((r.LITERAL, content)))
    if len(pieces) == 1 and cx.rows[pieces[0]][0] == r.LITERAL:
        return pieces[0]
    return cx.intern((r.CONCAT, True, *pieces))


@lowers_expression("number")
def _number(cx: Lowering, node: Node, expected: int) -> int:
    digits = node.text or b""
    return cx.intern((r.LITERAL, int(digits)) if len(digits) < 3 and digits.isdigit() else (r.SCALAR, text(node)))


@lowers_expression("true", "false")
def _boolean(cx: Lowering, node: Node, expected: int) -> int:
    return cx.intern((r.SCALAR, node.type))


@lowers_expression("null", "undefined")
def _nothing(cx: Lowering, node: Node, expected: int) -> int:
    return cx.primitive("undefined")


@lowers_expression("regex")
def _regex(cx: Lowering, node: Node, expected: int) -> int:
    trimming = _URL_MARKS.fullmatch(text(node))
    return cx.intern((r.TYPE_NAME, trimming and trimming[1], cx.intern((r.GLOBAL, "RegExp"))))


@lowers_expression("comment", "meta_property", "import")
def _opaque(cx: Lowering, node: Node, expected: int) -> int:
    return 0


@lowers_expression("parenthesized_expression", "non_null_expression", "instantiation_expression")
def _transparent(cx: Lowering, node: Node, expected: int) -> int:
    tags = jsdoc.tags_before(cx, node.start_byte) if cx.has_jsdoc else None
    asserted = tags.type("type") if tags else 0
    value = cx.expression(first_part(node), asserted or (tags and tags.type("satisfies")) or expected)
    if node.type == "instantiation_expression":
        type_arguments(cx, node)
    return cx.add((r.CAST, None, asserted, value)) if asserted else value


@lowers_expression("as_expression", "satisfies_expression", "type_assertion")
def _assertion(cx: Lowering, node: Node, expected: int) -> int:
    value, *written = parts(node)
    if node.type == "type_assertion" and written:
        value, written = written[0], parts(value)
    if not written or written[0].text == b"const":
        return cx.add((r.CONSTANT, None, cx.expression(value, expected)))
    asserted = cx.type(written[0], r.BODY_TYPE)
    row = cx.expression(value, asserted)
    return row if node.type == "satisfies_expression" else cx.add((r.CAST, None, asserted, row))


@lowers_expression("sequence_expression")
def _sequence(cx: Lowering, node: Node, expected: int) -> int:
    return [0, *(cx.expression(part) for part in parts(node))][-1]


@lowers_expression("await_expression")
def _await(cx: Lowering, node: Node, expected: int) -> int:
    value = cx.expression(first_part(node))
    cx.imply("then", value, node)
    return cx.intern((r.AWAIT, None, value))


@lowers_expression("yield_expression")
def _yield(cx: Lowering, node: Node, expected: int) -> int:
    value = cx.expression(first_part(node))
    delegates = node.child_count > 1 and node.children[1].type == "*"
    if delegates:
        cx.imply(r.ITERATOR, value, node)
    cx.function.yields.append(cx.intern((r.ELEMENT, None, value)) if delegates else value)
    return 0


@lowers_expression("spread_element")
def _spread(cx: Lowering, node: Node, expected: int) -> int:
    iterable = reference(cx, first_part(node), r.READ)
    cx.imply(r.ITERATOR, iterable, node)
    return cx.intern((r.SPREAD, None, iterable))


@lowers_expression("unary_expression", "update_expression")
def _unary(cx: Lowering, node: Node, expected: int) -> int:
    role = r.UPDATED if node.type == "update_expression" else r.READ
    if node.children[0].type == "delete":
        role = r.WRITTEN
    return _apply_unary(cx, node, reference(cx, node.child_by_field_name("argument"), role))


def _apply_unary(cx: Lowering, node: Node, operand: int) -> int:
    operator = node.children[0].type
    if operator == "!":
        return cx.intern((r.NOT, None, operand))
    if operator == "typeof":
        return cx.intern((r.TYPEOF, None, operand))
    return cx.primitive("undefined" if operator == "void" else "number")


@lowers_expression("ternary_expression")
def _ternary(cx: Lowering, node: Node, expected: int) -> int:
    condition = reference(cx, node.child_by_field_name("condition"), r.READ)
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


@lowers_expression("binary_expression")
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
    values = [reference(cx, operand, r.READ) for operand in operands]
    if operator == "+":
        if any(operand.type == "string" for operand in operands):
            for operand, value in zip(operands, values, strict=True):
                if operand.type != "string":
                    cx.imply("toString", value, operand)
        return cx.intern((r.CONCAT, False, *values))
    if operator in _EQUALITY:
        equals = cx.intern((r.EQUALS, None, *values[-2:]))
        return equals if _EQUALITY[operator] else cx.intern((r.NOT, None, equals))
    if operator == "instanceof":
        cx.imply("[Symbol.hasInstance]", values[-1], node)
    if operator in ("instanceof", "in"):
        return cx.intern((r.HAS if operator == "in" else r.INSTANCEOF, None, *values[-2:]))
    return cx.primitive("boolean" if operator in _COMPARISONS else "number")


def _logical(cx: Lowering, operator: str, operands: list[Node], expected: int) -> int:
    before, values = cx.narrowed, list[int]()
    for operand in operands:
        if values and operator != "??":
            cx.narrowed = flow.assume(cx, cx.narrowed, values[-1], operator == "&&")
        is_test = operator == "&&" and operand is not operands[-1]
        values.append(reference(cx, operand, r.READ) if is_test else cx.expression(operand, expected))
    cx.narrowed = before
    if operator == "??":
        return cx.intern((r.EITHER, True, *values))
    return cx.intern((r.AND if operator == "&&" else r.OR, None, *values))


@lowers_expression("call_expression")
def _call(cx: Lowering, node: Node, expected: int) -> int:
    if cx.lowered_ahead and node.id in cx.lowered_ahead:
        return cx.lowered_ahead.pop(node.id)
    callee = node.children[0]
    kind = callee.type
    if kind == "member_expression" and callee.end_byte - callee.start_byte > _LONG_CHAIN:
        _lower_chain(cx, callee)
    if kind == "await_expression":  # the grammar reads `await f<T>()` as `(await f)<T>()`
        promise = _invoke(cx, node, first_part(callee), r.CALL)
        cx.imply("then", promise, node)
        return cx.intern((r.AWAIT, None, promise))
    if kind == "unary_expression":
        return _apply_unary(cx, callee, _invoke(cx, node, callee.child_by_field_name("argument"), r.CALL))
    is_import = kind == "import" or (kind == "identifier" and cx.has_require and callee.text == b"require")
    if is_import and (imported := modules.import_call(cx, node, dynamic=kind == "import")):
        if "require" in cx.values and kind != "import":  # made by `createRequire`
            _invoke(cx, node, callee, r.CALL)
        return imported
    return _invoke(cx, node, callee, r.NEW if kind == "super" else r.CALL)


def _lower_chain(cx: Lowering, link: Node) -> None:
    """Lower the calls in `a.b().c().d` from the first on, so that the length of a chain costs no stack."""
    calls = []
    while link.type in ("member_expression", "call_expression") and link.id not in cx.lowered_ahead:
        if link.type == "call_expression":
            calls.append(link)
        link = link.children[0]
    for call in reversed(calls):
        cx.lowered_ahead[call.id] = _call(cx, call, 0)


@lowers_expression("new_expression")
def _new(cx: Lowering, node: Node, expected: int) -> int:
    return _invoke(cx, node, node.child_by_field_name("constructor"), r.NEW)


@lowers_expression("decorator")
def _decorator(cx: Lowering, node: Node, expected: int) -> int:
    applied = first_part(node)
    if applied and applied.type in _REFERENCES:
        return _invoke(cx, node, applied, r.CALL)
    return cx.expression(applied)


def _invoke(cx: Lowering, node: Node, callee: Node | None, op: int) -> int:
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
        base = cx.rows[cx.receiver.base]
        target = cx.intern((r.BASE, True, base[2])) if base[0] == r.BASE else 0
    elif kind in _REFERENCES:
        target = reference(cx, named, None)
    else:
        target = cx.expression(callee)
    call, owner, name = cx.reserve(), cx.owner, cx.name_of(target)
    written = type_arguments(cx, node) if len(children) > 2 else 0
    if name in vue_options.FACTORIES and arguments:
        vue_options.note_options(cx, first_part(arguments))
    values = _arguments(cx, arguments, call)
    cx.rows[call] = (op, None, target, written, *values)
    cx.sites.append((r.INVOKED if op == r.CALL else r.CONSTRUCTED, owner, call, name_offset(named)))
    if name == "push" and kind == "member_expression":
        flow.push(cx, call)
    return call


def _asserted_types(cx: Lowering, callee: Node) -> None:
    """Make sites of the types in `(f as T)()`, which is still a call of f."""
    while callee.type not in _REFERENCES and (inner := parts(callee)):
        for written in inner[1:]:
            cx.type(written, r.BODY_TYPE)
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
            values.append(EXPRESSIONS[kind](cx, argument, cx.add((r.ARGUMENT, len(values), call))))
        elif kind != "comment":
            values.append(EXPRESSIONS.get(kind, within)(cx, argument, 0))
    return values


def type_arguments(cx: Lowering, node: Node, role: int = r.BODY_TYPE) -> int:
    written = node.child_by_field_name("type_arguments")
    return cx.listing([cx.type(argument, role) for argument in parts(written)]) if written else 0
