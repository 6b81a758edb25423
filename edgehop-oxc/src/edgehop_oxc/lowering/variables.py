"""Variable declarations and the patterns that take values apart."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import assignments, expressions, flow, functions, jsdoc, kinds, literals, modules
from edgehop_oxc.lowering.parsing import first_part, property_name, text, unwrap
from edgehop_oxc.lowering.state import TYPE, VALUE, Lowering, Name, Receiver, lowers_statement

_NAMES = frozenset(("identifier", "shorthand_property_identifier_pattern"))

# Takes a name in a pattern, the whole element that it is in, its value, and its default if it has one.
Binder = Callable[[Node, Node, int, Node | None], None]


def declarators(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type == "variable_declarator"]


def _sides(declarator: Node) -> tuple[Node, Node | None]:
    children = declarator.children
    return children[0], children[-1] if len(children) > 2 and children[-1].type != "type_annotation" else None


def hoist_declaration(cx: Lowering, node: Node) -> None:
    for pattern, value in map(_sides, declarators(node)):
        inner = value and unwrap(value)
        is_import = cx.is_javascript and cx.has_require and _is_required(inner)
        if pattern.type == "identifier":
            holds_code = holder_kind(inner) is not None
            meanings = VALUE | TYPE if is_import or (holds_code and cx.is_javascript) else VALUE
            name = cx.declare(text(pattern), meanings, linked=cx.at_top or holds_code or is_import)
            name.is_container = holds_code or (cx.is_javascript and (inner is None or inner.type == "object"))
        else:
            from_module = is_import or (inner is not None and _may_be_module(cx, inner))
            for identifier in names_in(pattern):
                cx.declare(text(identifier), VALUE | TYPE if is_import else VALUE, linked=cx.at_top or from_module)


def _may_be_module(cx: Lowering, value: Node) -> bool:
    name = cx.values.get(text(value)) if value.type == "identifier" else None
    return name.is_linked if name else value.type == "await_expression"


def names_in(pattern: Node | None) -> Iterator[Node]:
    if pattern is None:
        return
    kind = pattern.type
    if kind in _NAMES:
        yield pattern
    elif kind == "pair_pattern":
        yield from names_in(pattern.child_by_field_name("value"))
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        yield from names_in(pattern.child_by_field_name("left"))
    elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
        for element in pattern.named_children:
            yield from names_in(element)


def _is_required(value: Node | None) -> bool:
    while value and value.type == "member_expression":
        value = value.child_by_field_name("object")
    callee = value.child_by_field_name("function") if value and value.type == "call_expression" else None
    return callee is not None and callee.type == "identifier" and callee.text == b"require"


def holder_kind(value: Node | None) -> str | None:
    """The kind of node that naming this value makes."""
    kind = value.type if value else None
    return "Method" if kind in kinds.FUNCTION_VALUES else "NamedType" if kind == "class" else None


def wraps_function(value: Node) -> bool:
    """Whether it is a call that is given a function written in place, as in `guard(handler(async () => {}))`."""
    arguments = value.child_by_field_name("arguments") if value.type == "call_expression" else None
    given = map(unwrap, arguments.named_children) if arguments else ()
    return any(each.type in kinds.FUNCTION_VALUES or wraps_function(each) for each in given)


def declare_holder(
    cx: Lowering, holder: Node, key: Node, name: str, value: Node | None, *, is_export: bool = False
) -> str | None:
    """Declare the node of `name = value` if the value is a function or a class, or an export that wraps a function."""
    if is_export and value and wraps_function(value):
        return cx.declare_node("Field", "constant", key, holder, name)
    kind = holder_kind(value)
    return kind and cx.declare_node(kind, "function" if kind == "Method" else "class", key, holder, name)


def held_value(
    cx: Lowering,
    value: Node,
    name: str,
    node_id: str | None,
    expected: int,
    *,
    binds: bool = True,
    receiver: Receiver | None = None,
    held_as: Name | None = None,
) -> int:
    """Lower the value that a declaration names. With `binds`, the functions in an object literal are nodes too."""
    outer = cx.owner, cx.prefix, cx.held_receiver
    inner = unwrap(value)
    cx.held = inner.id if (binds if inner.type == "object" else node_id) else 0
    cx.held_as, cx.held_receiver = held_as, (inner.id, receiver)
    if node_id or inner.type == "object":
        cx.owner, cx.prefix = node_id or cx.owner, f"{cx.prefix}{name}."
    row = cx.expression(value, expected)
    cx.owner, cx.prefix, cx.held_receiver = outer
    return row


@lowers_statement(*kinds.VARIABLE_DECLARATIONS)
def _declaration(cx: Lowering, node: Node) -> None:
    keyword = node.children[0].type
    disposal = _disposal(cx, node)
    sort, start = r.LET if keyword in ("let", "var") else r.CONST, cx.statement_start
    for declarator in declarators(node):
        pattern, value = _sides(declarator)
        cx.statement_start = start
        if pattern.type == "identifier":
            _variable(cx, declarator, pattern, value, sort, keyword)
            if disposal:
                cx.imply(disposal, cx.values[text(pattern)].row, pattern)
        else:
            annotation = cx.type(declarator.child_by_field_name("type"), r.BODY_TYPE)
            row = cx.expression(value, annotation)
            is_import = _is_required(value and unwrap(value))
            declare_pattern(cx, pattern, annotation or row, as_nodes=cx.at_top and not is_import)
        start = declarator.end_byte + 1


def _disposal(cx: Lowering, declaration: Node) -> str | None:
    """The member that `using` calls. Parsing may have masked the keywords, so this reads the file's own text."""
    source, start = cx.script.source, declaration.start_byte
    if not source.startswith((b"using", b"await"), start):
        return None
    is_async = source.startswith(b"await", start) or source.endswith(b"await ", 0, start)
    return "[Symbol.asyncDispose]" if is_async else "[Symbol.dispose]"


def _variable(cx: Lowering, declarator: Node, key: Node, value: Node | None, sort: str, keyword: str) -> None:
    spelling, inner = text(key), value and unwrap(value)
    name = cx.values.get(spelling) or cx.declare(spelling)
    node_id = declare_holder(cx, declarator, key, spelling, inner)
    if cx.has_require and _is_required(inner):
        sort = r.FORWARD
        cx.spelled(name.row, key)
    elif node_id is None and cx.at_top:
        node_id = cx.declare_node("Field", "constant" if keyword == "const" else "variable", key, declarator, spelling)
    written = declarator.child_by_field_name("type") if declarator.child_count != 3 or value is None else None
    annotation = annotation_of(cx, written, node_id)
    if value is None or inner is None or (sort == r.LET and value.type in ("null", "undefined")):
        row = 0
        if not annotation and not cx.is_ambient and name.values is None:
            name.values = []
    else:
        receiver = functions.constructor_receiver(cx, name) if inner.type == "function_expression" else None
        row = held_value(
            cx, value, spelling, node_id, annotation, receiver=receiver, held_as=name if cx.is_javascript else None
        )
        if sort == r.FORWARD:
            modules.demote_mention(cx, row)
        elif inner.type == "member_expression":
            cx.saved.add(len(cx.sites) - 1)
        if not annotation and cx.rows[row] == (r.ARRAY, None):
            name.values = [row]
        if cx.is_javascript and not name.members:
            name.alias = assignments.aliased_by(cx, inner)
    name.declarations.append(cx.add((r.VARIABLE, (cx.linked(node_id), spelling, sort), annotation, row)))
    if row and cx.rows[annotation][0] == r.UNION:
        flow.assign(cx, name.row, row)


def annotation_of(cx: Lowering, written: Node | None, node_id: str | None) -> int:
    """The declared type of the variable or field that is being declared."""
    if written is None:
        return jsdoc.tags_before(cx, cx.statement_start).type("type") if cx.has_jsdoc else 0
    outer = cx.owner, cx.prefix, cx.statement_start
    if node_id:
        cx.owner, cx.prefix = node_id, f"{cx.prefix}{cx.outline.nodes[node_id].name}."
    row = cx.type(written, r.SIGNATURE_TYPE if node_id else r.BODY_TYPE)
    cx.owner, cx.prefix, cx.statement_start = outer
    return row or cx.primitive("any")


def declare_pattern(cx: Lowering, pattern: Node, value: int, *, as_nodes: bool = False) -> None:
    """Give each name in a pattern, all of them in scope already, its part of a value."""

    def declare(key: Node, element: Node, part: int, default: Node | None) -> None:
        spelling = text(key)
        cx.statement_start = element.start_byte
        node_id = cx.declare_node("Field", "variable", key, element, spelling) if as_nodes else None
        if node_id and cx.every_name and key.type != "identifier":
            cx.sites[-1] = (r.SHORTHAND_DECLARED, *cx.sites[-1][1:])
        if default:
            outer, cx.owner = cx.owner, node_id or cx.owner
            fallback = cx.expression(default, part)
            cx.owner = outer
            part = cx.add((r.DEFAULTED, None, part, fallback))
        name = cx.values.get(spelling) or cx.declare(spelling)
        sort = r.CONST if key is pattern else r.PICKED
        name.declarations.append(cx.add((r.VARIABLE, (cx.linked(node_id), spelling, sort), 0, part)))

    destructure(cx, pattern, pattern, value, declare)


def destructure(
    cx: Lowering, pattern: Node | None, element: Node, value: int, bind: Binder, default: Node | None = None
) -> None:
    if pattern is None:
        return
    kind = pattern.type
    if kind in ("assignment_pattern", "object_assignment_pattern"):
        left, right = pattern.child_by_field_name("left"), pattern.child_by_field_name("right")
        destructure(cx, left, element, value, bind, right)
    elif kind == "rest_pattern":
        destructure(cx, first_part(pattern), element, value, bind)
    elif kind == "object_pattern":
        cx.expression(default, value)
        for entry in pattern.named_children:
            _destructure_property(cx, entry, value, bind)
    elif kind == "array_pattern":
        cx.expression(default, value)
        cx.imply(r.ITERATOR, value, pattern)
        position = 0
        for entry in pattern.children:
            if entry.type == ",":
                position += 1
            elif entry.is_named and not entry.is_extra:
                item = cx.intern((r.INDEX, None, value, cx.intern((r.LITERAL, position))))
                destructure(cx, entry, entry, value if entry.type == "rest_pattern" else item, bind)
    else:
        bind(pattern, element, value, default)


def _destructure_property(cx: Lowering, entry: Node, value: int, bind: Binder) -> None:
    kind = entry.type
    if kind == "rest_pattern":
        destructure(cx, entry, entry, value, bind)
    elif kind == "pair_pattern" and (key := entry.child_by_field_name("key")):
        literals.computed_key(cx, key, None)
        part = expressions.get(cx, value, property_name(key), key.start_byte + (key.type == "string"), r.READ)
        destructure(cx, entry.child_by_field_name("value"), entry, part, bind)
    elif kind in ("shorthand_property_identifier_pattern", "object_assignment_pattern"):
        key = entry.child_by_field_name("left") or entry
        part = expressions.get(cx, value, text(key), key.start_byte, r.SHORTHAND_KEY if cx.every_name else r.READ)
        destructure(cx, entry, entry, part, bind)
