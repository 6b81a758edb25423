"""Type annotations."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import expressions, functions, jsdoc, literals, modules
from edgehop_oxc.lowering.parsing import first_part, parts, property_name, text
from edgehop_oxc.lowering.state import TYPE, Lowering, Name, Receiver, lowers_type

_PRIMITIVES = {"void": "undefined", "null": "undefined", "true": "boolean", "false": "boolean", "bigint": "number"}
_KEYED_BY_NAME = (b"Pick", b"Omit")
_TYPES_THEMSELVES = (r.TYPE_PARAMETER, r.FUNCTION, r.TYPE_LITERAL)  # the last two stand in for a comment's syntax


def type_parameters(cx: Lowering, node: Node, role: int, tags: jsdoc.Tags | None = None) -> int:
    """Bring a declaration's type parameters into scope, and give their LIST."""
    written = node.child_by_field_name("type_parameters")
    if written is None:
        return tags.templates() if tags and tags.comment else 0
    declared = [(p, declare_parameter(cx, text(p.child_by_field_name("name") or p))) for p in parts(written)]
    for parameter, row in declared:
        bounds = (cx.type(parameter.child_by_field_name(field), role) for field in ("constraint", "value"))
        cx.rows[row] = (*cx.rows[row][:2], *bounds)
    return cx.listing([row for _, row in declared])


def declare_parameter(cx: Lowering, spelling: str) -> int:
    row = cx.add((r.TYPE_PARAMETER, (None, f"{spelling} of {cx.owner}"), 0, 0))
    cx.declare(spelling, TYPE).declarations.append(row)
    cx.generics = cx.listing([*cx.rows[cx.generics][2:], row])
    return row


def declare_this(cx: Lowering, declaration: int) -> int:
    """Within a class or an interface, `this` is a type parameter that each receiver fills in."""
    row = cx.add((r.TYPE_PARAMETER, (None, r.THIS), cx.add((r.INSTANCE, None, declaration)), 0))
    cx.declare(r.THIS, TYPE).declarations.append(row)
    cx.generics = cx.listing([*(p for p in cx.rows[cx.generics][2:] if cx.rows[p][1][1] != r.THIS), row])
    return row


def supertype(cx: Lowering, node: Node, role: int) -> int:
    """A type in an `extends` or `implements` clause."""
    return _named(cx, node, role, r.SIGNATURE_TYPE)


@lowers_type("call_expression")
def _module_type(cx: Lowering, node: Node, role: int) -> int:
    """`import("m")` is the class that the module is."""
    return cx.intern((r.TYPE_NAME, None, modules.import_call(cx, node, dynamic=False)))


@lowers_type("type_identifier", "identifier", "nested_type_identifier", "generic_type", "member_expression")
def _type_name(cx: Lowering, node: Node, role: int) -> int:
    return _named(cx, node, role, role)


def _named(cx: Lowering, node: Node, role: int, argument_role: int) -> int:
    if node.type != "generic_type":
        name = _qualified_name(cx, node, role)
        return name if cx.rows[name][0] in _TYPES_THEMSELVES else cx.intern((r.TYPE_NAME, None, name))
    generic = node.child_by_field_name("name") or node
    name, written = _qualified_name(cx, generic, role), parts(node.child_by_field_name("type_arguments") or generic)
    arguments = [cx.type(argument, argument_role) for argument in written]
    if generic.text in _KEYED_BY_NAME and len(written) == 2:
        _spell_keys(cx, arguments[0], written[1])
    return cx.intern((r.TYPE_NAME, None, name, *arguments))


def _qualified_name(cx: Lowering, node: Node, role: int) -> int:
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        spelling = text(node)
        name: Name | None = cx.types.get(spelling)
        if name is None and spelling.startswith("____"):
            return modules.masked_import(cx, node)
        if name and not name.is_linked and name.declarations:
            return name.declarations[0]
        is_merged = name is not None and cx.global_scope.get(spelling) is name  # with what other files declare
        row = name.row if name and not is_merged else cx.intern((r.GLOBAL, spelling))
    elif kind == "call_expression":
        return modules.import_call(cx, node, dynamic=False)
    elif kind in ("nested_type_identifier", "nested_identifier", "member_expression"):
        qualifier, *_, node = parts(node)
        is_plain = role in (r.BODY_TYPE, r.SIGNATURE_TYPE)
        row = cx.intern((r.GET, text(node), _qualified_name(cx, qualifier, role if is_plain else r.SPELLED)))
    else:
        return 0
    cx.sites.append((role, cx.owner, row, node.start_byte))
    return row


def _spell_keys(cx: Lowering, owner: int, node: Node) -> None:
    """The strings in `T["a"]` and `Pick<T, "a" | "b">` name members."""
    if node.type == "string":
        cx.site(r.READ, cx.intern((r.GET, property_name(node), owner)), node)
        cx.strings.pop(node.start_byte, None)  # it is bound, and so no sign of another use
    elif node.type in ("literal_type", "union_type"):
        for part in parts(node):
            _spell_keys(cx, owner, part)


@lowers_type(
    *("type_annotation", "parenthesized_type", "readonly_type", "optional_type", "flow_maybe_type", "literal_type"),
    *("constraint", "default_type", "template_type"),
    *("opting_type_annotation", "omitting_type_annotation", "adding_type_annotation"),
)
def _transparent(cx: Lowering, node: Node, role: int) -> int:
    return cx.type(first_part(node), role)


@lowers_type("predefined_type", "null", "undefined", "true", "false")
def _predefined(cx: Lowering, node: Node, role: int) -> int:
    name = text(node)
    return cx.primitive(_PRIMITIVES.get(name, name))


@lowers_type("string", "number", "unary_expression")
def _literal(cx: Lowering, node: Node, role: int) -> int:
    return cx.primitive("number") if node.type == "unary_expression" else cx.expression(node)


@lowers_type("template_literal_type")
def _template(cx: Lowering, node: Node, role: int) -> int:
    for piece in node.named_children:
        cx.type(piece, role)
    return cx.primitive("string")


@lowers_type("this_type")
def _this(cx: Lowering, node: Node, role: int) -> int:
    name = cx.types.get(r.THIS)
    return name.declarations[0] if name else 0


@lowers_type("union_type", "intersection_type")
def _combination(cx: Lowering, node: Node, role: int) -> int:
    kind, pending, operands = node.type, [node], []
    while pending:
        part = pending.pop()
        if part.type == kind:
            pending += reversed(parts(part))
        else:
            operands.append(cx.type(part, role))
    return cx.intern((r.UNION if kind == "union_type" else r.INTERSECTION, None, *operands))


@lowers_type("array_type", "index_type_query", "rest_type")
def _operator(cx: Lowering, node: Node, role: int) -> int:
    op = {"array_type": r.ARRAY_TYPE, "index_type_query": r.KEYOF, "rest_type": r.SPREAD}[node.type]
    return cx.intern((op, None, cx.type(first_part(node), role)))


@lowers_type("tuple_type")
def _tuple(cx: Lowering, node: Node, role: int) -> int:
    return cx.intern((r.TUPLE, None, *[cx.type(element, role) for element in parts(node)]))


@lowers_type("required_parameter", "optional_parameter")
def _labelled_element(cx: Lowering, node: Node, role: int) -> int:
    element = cx.type(node.child_by_field_name("type"), role)
    return cx.intern((r.SPREAD, None, element)) if node.children[0].type == "rest_pattern" else element


@lowers_type("lookup_type")
def _lookup(cx: Lowering, node: Node, role: int) -> int:
    written = parts(node)
    owner, key = cx.type(written[0], role), cx.type(written[-1], role)
    _spell_keys(cx, owner, written[-1])
    return cx.intern((r.INDEX, None, owner, key))


@lowers_type("type_query")
def _typeof(cx: Lowering, node: Node, role: int) -> int:
    value = first_part(node)
    if value and value.type == "call_expression":
        return modules.import_call(cx, value, dynamic=False)
    if value and value.type == "instantiation_expression":
        expressions.type_arguments(cx, value, role)
        value = first_part(value)
    if value and text(value).startswith("____"):
        return _qualified_name(cx, value, r.READ)
    return expressions.reference(cx, value, r.READ)


@lowers_type("function_type", "constructor_type")
def _function_type(cx: Lowering, node: Node, role: int) -> int:
    signature = functions.function(cx, node, role, receiver=Receiver())
    if node.type == "function_type":
        return signature
    return cx.add((r.TYPE_LITERAL, None, cx.generics, cx.members({r.CONSTRUCTOR: signature})))


@lowers_type("conditional_type")
def _conditional(cx: Lowering, node: Node, role: int) -> int:
    field = node.child_by_field_name
    checked = cx.type(field("left"), role)
    generics, scope, pattern = cx.generics, cx.open_scope(), field("right")
    inferred = cx.listing([declare_parameter(cx, name) for name in dict.fromkeys(_inferred_in(pattern))])
    target = cx.type(pattern, role)
    then = cx.type(field("consequence"), role)
    cx.close_scope(scope)
    cx.generics = generics
    otherwise = cx.type(field("alternative"), role)
    return cx.add((r.CONDITIONAL, None, generics, inferred, checked, target, then, otherwise))


@lowers_type("infer_type")
def _infer(cx: Lowering, node: Node, role: int) -> int:
    name, *bound = parts(node)
    for written in bound:
        cx.type(written, role)
    return _qualified_name(cx, name, role)


def _inferred_in(node: Node | None) -> Iterator[str]:
    if node and b"infer" in (node.text or b""):
        if node.type == "infer_type":
            yield text(first_part(node) or node)
        for child in node.named_children:
            yield from _inferred_in(child)


@lowers_type("object_type")
def _object_type(cx: Lowering, node: Node, role: int) -> int:
    first = first_part(node)
    clause = first_part(first) if first and first.type == "index_signature" else None
    if first is None or clause is None or clause.type != "mapped_type_clause":
        return cx.add((r.TYPE_LITERAL, None, cx.generics, type_members(cx, node, role)))
    source = cx.type(clause.child_by_field_name("type"), role)
    generics, scope = cx.generics, cx.open_scope()
    key = declare_parameter(cx, text(clause.child_by_field_name("name") or clause))
    renamed, value = (
        cx.type(clause.child_by_field_name("alias"), role),
        cx.type(first.child_by_field_name("type"), role),
    )
    cx.close_scope(scope)
    cx.generics = generics
    return cx.add((r.MAPPED, None, generics, key, source, renamed, value))


def type_members(cx: Lowering, body: Node, role: int) -> int:
    """The MEMBERS of an interface or a type literal."""
    members: dict[str, list[int]] = {}
    siblings: dict[str, str] = {}
    for member in body.named_children:
        kind, key = member.type, member.child_by_field_name("name")
        cx.statement_start = member.start_byte
        if kind == "property_signature" and key:
            name, row = property_name(key), _property(cx, member, key, role)
        elif kind == "method_signature" and key:
            name = property_name(key)
            if body.type == "interface_body" or functions.accessor_kind(member):
                row = functions.method(cx, member, key, siblings, Receiver())
            elif role == r.SIGNATURE_TYPE:
                mark = len(cx.sites)
                row = functions.method(cx, member, key, siblings, Receiver())
                _share_sites(cx, mark, siblings[name])
            else:
                row = functions.function(cx, member, role, receiver=Receiver())
        elif kind in ("call_signature", "construct_signature"):
            name = r.CALL_SIGNATURE if kind == "call_signature" else r.CONSTRUCTOR
            row = functions.function(cx, member, role, receiver=Receiver())
        elif kind == "index_signature":
            name, row = r.INDEX_SIGNATURE, index_signature(cx, member, role)
        else:
            continue
        members.setdefault(name, []).append(row)
    return cx.members({n: rows[0] if len(rows) == 1 else cx.add((r.SYMBOL, n, *rows)) for n, rows in members.items()})


def _property(cx: Lowering, member: Node, key: Node, role: int) -> int:
    """It is a node where its type is part of a declaration, and not of a cast or a local in some body."""
    name, node_id, outer, mark = property_name(key), None, (cx.owner, cx.prefix), len(cx.sites)
    if role == r.SIGNATURE_TYPE:
        node_id = cx.declare_node("Field", "property", key, member, name)
        cx.outline.nodes[node_id].is_abstract = True
        cx.owner, cx.prefix = node_id, f"{cx.prefix}{name}."
    literals.computed_key(cx, key, None)
    annotation = cx.type(member.child_by_field_name("type"), role)
    cx.owner, cx.prefix = outer
    if node_id:
        _share_sites(cx, mark, node_id)
    sort = r.OPTIONAL if cx.script.source.startswith(b"?", key.end_byte) else r.FIELD
    row = cx.intern((r.VARIABLE, (cx.linked(node_id), name, sort), annotation, 0))
    cx.spelled(row, key)
    return row


def _share_sites(cx: Lowering, mark: int, member: str) -> None:
    """A type's definition names all that its members do."""
    named = (site for site in cx.sites[mark:] if site[1] == member and site[0] < r.SPELLED)
    cx.sites += [(role, cx.owner, row, offset) for role, _, row, offset in named]


def index_signature(cx: Lowering, node: Node, role: int) -> int:
    cx.type(node.child_by_field_name("index_type"), role)
    return cx.type(node.child_by_field_name("type"), role)
