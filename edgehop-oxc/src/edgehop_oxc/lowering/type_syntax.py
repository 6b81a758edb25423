"""Type annotations."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msgspec.structs import replace
from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Role, Site
from edgehop_oxc.lowering import functions, imports, references, scopes
from edgehop_oxc.lowering.parsing import (
    first_part,
    parts,
    property_name,
    text,
)
from edgehop_oxc.lowering.state import (
    Lowering,
    Name,
    This,
    TypeRule,
)

_PRIMITIVES = {"void": "undefined", "null": "undefined", "true": "boolean", "false": "boolean", "bigint": "number"}
_OPERATORS: dict[str, Callable[[int], r.Stored]] = {
    "array_type": r.ArrayType,
    "index_type_query": r.Keyof,
    "rest_type": r.Spread,
}
_KEYED_BY_NAME = (b"Pick", b"Omit")
_NAMING = ("signature type", "body type", "read")
_TYPES_THEMSELVES = (r.TypeParameter, r.Function, r.TypeLiteral)  # the last two stand in for a comment's syntax


def supertype(cx: Lowering, node: Node, role: Role) -> int:
    """A type in an `extends` or `implements` clause."""
    return _named(cx, node, role, "signature type")


def _module_type(cx: Lowering, node: Node, role: Role) -> int:
    """`import("m")` is the class that the module is."""
    return cx.intern(r.TypeName(imports.import_call(cx, node, dynamic=False)))


def _type_name(cx: Lowering, node: Node, role: Role) -> int:
    return _named(cx, node, role, role)


def _named(cx: Lowering, node: Node, role: Role, argument_role: Role) -> int:
    if node.type != "generic_type":
        name = _qualified_name(cx, node, role)
        return name if isinstance(cx.rows[name], _TYPES_THEMSELVES) else cx.intern(r.TypeName(name))
    generic = node.child_by_field_name("name") or node
    name, written = _qualified_name(cx, generic, role), parts(node.child_by_field_name("type_arguments") or generic)
    arguments = [cx.type(argument, argument_role) for argument in written]
    if generic.text in _KEYED_BY_NAME and len(written) == 2:
        _spell_keys(cx, arguments[0], written[1])
    return cx.intern(r.TypeName(name, tuple(arguments)))


def _qualified_name(cx: Lowering, node: Node, role: Role) -> int:
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        spelling = text(node)
        name: Name | None = cx.types.get(spelling)
        if name is None and spelling.startswith("____"):
            return imports.masked_import(cx, node)
        if name and not name.is_linked and name.declarations:
            return name.declarations[0]
        is_merged = name is not None and cx.global_scope.get(spelling) is name  # with what other files declare
        row = name.row if name and not is_merged else cx.intern(r.Global(spelling))
    elif kind == "call_expression":
        return imports.import_call(cx, node, dynamic=False)
    elif kind in ("nested_type_identifier", "nested_identifier", "member_expression"):
        qualifier, *_, node = parts(node)
        is_plain = role in ("body type", "signature type")
        row = cx.intern(r.Get(text(node), _qualified_name(cx, qualifier, role if is_plain else "spelled")))
    else:
        return 0
    cx.sites.append(Site(role, cx.owner, row, node.start_byte))
    return row


def _spell_keys(cx: Lowering, owner: int, node: Node) -> None:
    """The strings in `T["a"]` and `Pick<T, "a" | "b">` name members."""
    if node.type == "string":
        cx.site("read", cx.intern(r.Get(property_name(node), owner)), node)
        cx.strings.pop(node.start_byte, None)  # it is bound, and so no sign of another use
    elif node.type in ("literal_type", "union_type"):
        for part in parts(node):
            _spell_keys(cx, owner, part)


def _transparent(cx: Lowering, node: Node, role: Role) -> int:
    return cx.type(first_part(node), role)


def _predefined(cx: Lowering, node: Node, role: Role) -> int:
    name = text(node)
    return cx.primitive(_PRIMITIVES.get(name, name))


def _literal(cx: Lowering, node: Node, role: Role) -> int:
    return cx.primitive("number") if node.type == "unary_expression" else cx.expression(node)


def _template(cx: Lowering, node: Node, role: Role) -> int:
    for piece in node.named_children:
        cx.type(piece, role)
    return cx.primitive("string")


def _this(cx: Lowering, node: Node, role: Role) -> int:
    name = cx.types.get(r.THIS)
    return name.declarations[0] if name else 0


def _combination(cx: Lowering, node: Node, role: Role) -> int:
    kind, pending, operands = node.type, [node], []
    while pending:
        part = pending.pop()
        if part.type == kind:
            pending += reversed(parts(part))
        else:
            operands.append(cx.type(part, role))
    return cx.intern(r.Union(tuple(operands)) if kind == "union_type" else r.Intersection(tuple(operands)))


def _operator(cx: Lowering, node: Node, role: Role) -> int:
    return cx.intern(_OPERATORS[node.type](cx.type(first_part(node), role)))


def _tuple(cx: Lowering, node: Node, role: Role) -> int:
    return cx.intern(r.Array(tuple([cx.type(element, role) for element in parts(node)])))


def _labelled_element(cx: Lowering, node: Node, role: Role) -> int:
    element = cx.type(node.child_by_field_name("type"), role)
    return cx.intern(r.Spread(element)) if node.children[0].type == "rest_pattern" else element


def _lookup(cx: Lowering, node: Node, role: Role) -> int:
    written = parts(node)
    owner, key = cx.type(written[0], role), cx.type(written[-1], role)
    _spell_keys(cx, owner, written[-1])
    return cx.intern(r.Index(owner, key))


def _typeof(cx: Lowering, node: Node, role: Role) -> int:
    value = first_part(node)
    if value and value.type == "call_expression":
        return imports.import_call(cx, value, dynamic=False)
    if value and value.type == "instantiation_expression":
        references.type_arguments(cx, value, role)
        value = first_part(value)
    if value and text(value).startswith("____"):
        return _qualified_name(cx, value, "read")
    return references.reference(cx, value, "read")


def _function_type(cx: Lowering, node: Node, role: Role) -> int:
    signature = functions.function(cx, node, role, receiver=This())
    if node.type == "function_type":
        return signature
    return cx.add(r.TypeLiteral(cx.generics, cx.members({r.CONSTRUCTOR: signature})))


def _conditional(cx: Lowering, node: Node, role: Role) -> int:
    field = node.child_by_field_name
    checked = cx.type(field("left"), role)
    generics, scope, pattern = cx.generics, cx.open_scope(), field("right")
    inferred = tuple(scopes.declare_parameter(cx, name) for name in dict.fromkeys(_inferred_in(pattern)))
    target = cx.type(pattern, role)
    then = cx.type(field("consequence"), role)
    cx.close_scope(scope)
    cx.generics = generics
    otherwise = cx.type(field("alternative"), role)
    return cx.add(r.Conditional(generics, inferred, checked, target, then, otherwise))


def _infer(cx: Lowering, node: Node, role: Role) -> int:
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


def _object_type(cx: Lowering, node: Node, role: Role) -> int:
    first = first_part(node)
    clause = first_part(first) if first and first.type == "index_signature" else None
    if first is None or clause is None or clause.type != "mapped_type_clause":
        return cx.add(r.TypeLiteral(cx.generics, type_members(cx, node, role)))
    source = cx.type(clause.child_by_field_name("type"), role)
    generics, scope = cx.generics, cx.open_scope()
    key = scopes.declare_parameter(cx, text(clause.child_by_field_name("name") or clause))
    renamed, value = (
        cx.type(clause.child_by_field_name("alias"), role),
        cx.type(first.child_by_field_name("type"), role),
    )
    cx.close_scope(scope)
    cx.generics = generics
    return cx.add(r.Mapped(generics, key, source, renamed, value))


def type_members(cx: Lowering, body: Node, role: Role) -> int:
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
                row = functions.method(cx, member, key, siblings, This())
            elif role == "signature type":
                mark = len(cx.sites)
                row = functions.method(cx, member, key, siblings, This())
                _share_sites(cx, mark, siblings[name])
            else:
                row = functions.function(cx, member, role, receiver=This())
        elif kind in ("call_signature", "construct_signature"):
            name = r.CALL_SIGNATURE if kind == "call_signature" else r.CONSTRUCTOR
            row = functions.function(cx, member, role, receiver=This())
        elif kind == "index_signature":
            name, row = r.INDEX_SIGNATURE, index_signature(cx, member, role)
        else:
            continue
        members.setdefault(name, []).append(row)
    return cx.members(
        {n: rows[0] if len(rows) == 1 else cx.add(r.Symbol(n, tuple(rows))) for n, rows in members.items()}
    )


def _property(cx: Lowering, member: Node, key: Node, role: Role) -> int:
    """It is a node where its type is part of a declaration, and not of a cast or a local in some body."""
    name, node_id, outer, mark = property_name(key), None, (cx.owner, cx.prefix), len(cx.sites)
    if role == "signature type":
        node_id = cx.declare_node("Field", "property", key, member, name)
        cx.nodes.declared[node_id].is_abstract = True
        cx.owner, cx.prefix = node_id, f"{cx.prefix}{name}."
    references.computed_key(cx, key, None)
    annotation = cx.type(member.child_by_field_name("type"), role)
    cx.owner, cx.prefix = outer
    if node_id:
        _share_sites(cx, mark, node_id)
    sort: r.Sort = "optional" if cx.code.source.startswith(b"?", key.end_byte) else "field"
    declared = r.Variable(cx.linked(node_id), name, sort, annotation, 0)
    row = cx.add(declared) if cx.every_name else cx.intern(declared)  # a rename tells equal properties apart
    cx.spelled(row, key)
    return row


def _share_sites(cx: Lowering, mark: int, member: str) -> None:
    """A type's definition names all that its members do."""
    cx.sites += [
        replace(site, owner=cx.owner) for site in cx.sites[mark:] if site.owner == member and site.role in _NAMING
    ]


def index_signature(cx: Lowering, node: Node, role: Role) -> int:
    cx.type(node.child_by_field_name("index_type"), role)
    return cx.type(node.child_by_field_name("type"), role)


TYPES: dict[str, TypeRule] = {
    "call_expression": _module_type,
    **dict.fromkeys(
        ("type_identifier", "identifier", "nested_type_identifier", "generic_type", "member_expression"), _type_name
    ),
    **dict.fromkeys(
        (
            *(
                "type_annotation",
                "parenthesized_type",
                "readonly_type",
                "optional_type",
                "flow_maybe_type",
                "literal_type",
            ),
            *("constraint", "default_type", "template_type"),
            *("opting_type_annotation", "omitting_type_annotation", "adding_type_annotation"),
        ),
        _transparent,
    ),
    **dict.fromkeys(("predefined_type", "null", "undefined", "true", "false"), _predefined),
    **dict.fromkeys(("string", "number", "unary_expression"), _literal),
    "template_literal_type": _template,
    "this_type": _this,
    **dict.fromkeys(("union_type", "intersection_type"), _combination),
    **dict.fromkeys(("array_type", "index_type_query", "rest_type"), _operator),
    "tuple_type": _tuple,
    **dict.fromkeys(("required_parameter", "optional_parameter"), _labelled_element),
    "lookup_type": _lookup,
    "type_query": _typeof,
    **dict.fromkeys(("function_type", "constructor_type"), _function_type),
    "conditional_type": _conditional,
    "infer_type": _infer,
    "object_type": _object_type,
}
