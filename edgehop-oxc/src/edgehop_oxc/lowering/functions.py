"""Functions, methods and signatures."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Lambda, Role, Site
from edgehop_oxc.lowering import hoisting, jsdoc, kinds, objects, patterns, references, scopes
from edgehop_oxc.lowering.parsing import (
    first_part,
    parts,
    property_name,
    text,
)
from edgehop_oxc.lowering.state import (
    ExpressionRule,
    Lowering,
    Name,
    Returns,
    StatementRule,
    This,
)

_TYPE_BODIES = ("interface_body", "object_type")
_PARAMETER_MODIFIERS = frozenset(("accessibility_modifier", "readonly", "override_modifier"))


@dataclass(slots=True)
class ParameterProperty:
    """A constructor's parameter that declares a field too."""

    parameter: Node
    key: Node
    type_sites: list[Site]
    name: Name | None = None


def _declaration(cx: Lowering, node: Node) -> None:
    key = node.child_by_field_name("name")
    if key is None:
        return
    spelling = text(key)
    name = cx.scope.get(spelling) or cx.declare(spelling, linked=True)
    previous = cx.rows[name.declarations[-1]] if name.declarations else None
    is_overload = isinstance(previous, r.Function) and not previous.has_body
    node_id = _fold(cx, previous.node, key, node) if isinstance(previous, r.Function) and is_overload else None
    node_id = node_id or cx.declare_node("Method", "function", key, node, spelling)
    name.declarations.append(_as_node(cx, node, node_id, spelling, objects.constructor_receiver(cx, name) or This()))


def _fold(cx: Lowering, node_id: str | None, key: Node, node: Node) -> str | None:
    """Overloads share a node, which is at the implementation; a getter and its setter share one at the first."""
    declared = cx.nodes.declared.get(node_id or "")
    if declared and node_id:
        cx.spelled_declaration(node_id, key)
        if node_id.startswith("Property:"):
            declared.end = node.end_byte
        elif node.child_by_field_name("body"):
            declared.offset, declared.end = key.start_byte, node.end_byte
    return node_id


def _as_node(
    cx: Lowering,
    node: Node,
    node_id: str,
    name: str,
    receiver: This,
    expected: int = 0,
    decorators: list[Node] | None = None,
    fields: list[ParameterProperty] | None = None,
) -> int:
    outer = cx.owner, cx.prefix
    cx.owner, cx.prefix, start = node_id, f"{cx.prefix}{name}.", cx.statement_start
    for decorator in decorators or ():
        cx.decorate(decorator)
    cx.statement_start = start
    row = function(cx, node, "signature type", node_id=node_id, receiver=receiver, expected=expected, fields=fields)
    cx.owner, cx.prefix = outer
    return row


def accessor_kind(node: Node) -> str | None:
    return next((child.type for child in node.children if child.type in ("get", "set")), None)


def method(
    cx: Lowering,
    node: Node,
    key: Node,
    siblings: dict[str, str],
    receiver: This,
    *,
    expected: int = 0,
    decorators: list[Node] | None = None,
    fields: list[ParameterProperty] | None = None,
) -> int:
    """Lower a method or an accessor. `siblings` has the nodes of those before it that may share one with it."""
    name, accessor = property_name(key), accessor_kind(node)
    node_id = _fold(cx, siblings.get(name), key, node)
    if node_id is None:
        flavor = "property" if accessor else "constructor" if fields is not None else "method"
        node_id = cx.declare_node("Property" if accessor else "Method", flavor, key, node, name)
        is_abstract = node.type == "abstract_method_signature" or (node.parent or node).type in _TYPE_BODIES
        cx.nodes.declared[node_id].is_abstract = is_abstract
    if accessor or node.type != "method_definition":
        siblings[name] = node_id
    else:
        siblings.pop(name, None)
    references.computed_key(cx, key, node_id)
    row = _as_node(cx, node, node_id, name, receiver, expected, decorators, fields)
    if accessor is None:
        return row
    value = cx.intern(r.Result(row) if accessor == "get" else r.Parameter(row, 0))
    return cx.add(r.Variable(cx.linked(node_id), name, "field", 0, value))


def _value(cx: Lowering, node: Node, expected: int) -> int:
    node_id = cx.owner if cx.held == node.id and cx.owner.startswith("Method:") else None
    role: Role = "signature type" if node_id else "body type"
    if node.type == "arrow_function":
        return function(cx, node, role, node_id=node_id, expected=expected)
    receiver = (cx.held_receiver[1] if cx.held_receiver[0] == node.id else None) or This()
    key, scope = node.child_by_field_name("name"), cx.open_scope()
    own_name = key and cx.declare(text(key), linked=node_id is not None)
    if key and node_id and text(key) == cx.nodes.declared[node_id].name:
        cx.spelled_declaration(node_id, key)
    row = function(cx, node, role, node_id=node_id, receiver=receiver, expected=expected)
    if own_name:
        own_name.declarations.append(row)
    cx.close_scope(scope)
    return row


def invoke_at_once(cx: Lowering, node: Node, arguments: list[Node]) -> int:
    """`(function (app) { ... })(window.App)`: the parameters are the arguments."""
    values = [cx.expression(argument) for argument in arguments]
    aliases = [objects.aliased_by(cx, argument) if cx.is_javascript else None for argument in arguments]
    key, scope = node.child_by_field_name("name"), cx.open_scope()
    if key:
        cx.declare(text(key))
    receiver = None if node.type == "arrow_function" else This()
    row = function(cx, node, "body type", receiver=receiver, arguments=list(zip(values, aliases, strict=True)))
    cx.close_scope(scope)
    return cx.add(r.Result(row))


def function(
    cx: Lowering,
    node: Node,
    role: Role,
    *,
    node_id: str | None = None,
    receiver: This | None = None,
    expected: int = 0,
    arguments: list[tuple[int, Name | None]] | None = None,
    fields: list[ParameterProperty] | None = None,
) -> int:
    """Lower anything with parameters. No receiver: it keeps the outer `this`. Parameter properties go to `fields`."""
    tags = jsdoc.tags_before(cx, cx.statement_start if node_id else _documented_at(node)) if cx.has_jsdoc else None
    pieces = {child.type: child for child in node.children}
    outer = cx.returns, cx.this, cx.generics, cx.narrowed, cx.at_top
    generics, scope, mark = cx.generics, cx.open_scope(), len(cx.assigned)
    cx.at_top = False
    if receiver is not None:
        cx.this, cx.narrowed = receiver, {}
    elif cx.narrowed:  # by the time that it runs, a property or a reassigned variable may have changed
        cx.narrowed = {ref: row for ref, row in cx.narrowed.items() if _is_lasting(cx, ref, row)}

    own_generics = type_parameters(cx, node, role, tags) if tags or "type_parameters" in pieces else ()
    expected = expected or (tags.type("type") if tags else 0)
    signature = _Parameters(cx, role, tags, expected, arguments or [], fields)
    if tags and receiver is not None and (this := tags.type("this")):
        cx.this, signature.this = This(this), this
    signature.lower(pieces.get("formal_parameters") or node.child_by_field_name("parameter"))
    written = pieces.get("type_annotation") or node.child_by_field_name("type" if "new" in pieces else "return_type")
    names = signature.names
    annotation = _return_type(cx, written, role, names) if written else tags.result(names) if tags else 0

    body, result = node.child_by_field_name("body"), 0
    is_async, is_generator = bool(body and "async" in pieces), bool(body and "*" in pieces)
    if body:
        promised = annotation or (expected and cx.intern(r.Result(expected)))
        returns = cx.returns = Returns(cx.intern(r.Await(promised)) if promised and is_async else promised)
        if body.type == "statement_block":
            hoisting.function_body(cx, body.named_children)
        else:
            returns.results.append(cx.expression(body, returns.expected))
        values = returns.yields if is_generator else returns.results
        result = cx.either(values) if values else cx.primitive("undefined")

    cx.close_scope(scope)
    del cx.assigned[mark:]
    cx.returns, cx.this, cx.generics, cx.narrowed, cx.at_top = outer
    row = cx.add(
        r.Function(
            cx.linked(node_id),
            generics,
            own_generics,
            tuple(signature.rows),
            annotation,
            result,
            signature.this,
            signature.required,
            is_variadic=signature.is_variadic,
            has_body=body is not None,
            is_async=is_async,
            is_generator=is_generator,
            is_immediate=arguments is not None,
        )
    )
    if body and not node_id:
        cx.lambdas[row] = Lambda(cx.owner, node.start_byte, node.end_byte)
    return row


def _documented_at(node: Node) -> int:
    """The comment of a `return` or a property describes the function that is its value."""
    holder = node.parent
    return (holder if holder and holder.type in ("return_statement", "pair") else node).start_byte


def _is_lasting(cx: Lowering, reference: int, row: int) -> bool:
    narrowing = cx.rows[row]
    name = cx.names.get(reference)
    was_assigned = isinstance(narrowing, r.Narrowed) and narrowing.test == "assignment"
    return name is not None and name.values is None and not was_assigned


def _return_type(cx: Lowering, written: Node, role: Role, parameters: list[str]) -> int:
    inner: Node | None = written
    while inner and inner.type in ("type_predicate_annotation", "asserts_annotation", "asserts"):
        inner = first_part(inner)
    if inner is None or inner.type != "type_predicate":
        return cx.type(inner, role) or cx.primitive("any")
    subject = text(inner.child_by_field_name("name") or inner)
    position = parameters.index(subject) if subject in parameters else -1
    return cx.intern(r.Predicate(position, cx.type(inner.child_by_field_name("type"), role)))


class _Parameters:
    def __init__(
        self,
        cx: Lowering,
        role: Role,
        tags: jsdoc.Tags | None,
        expected: int,
        arguments: list[tuple[int, Name | None]],
        fields: list[ParameterProperty] | None,
    ) -> None:
        self.rows: list[int] = []
        self.names: list[str] = []
        self.required = self.this = 0
        self.is_variadic = False
        self._cx, self._role, self._tags = cx, role, tags
        self._expected, self._arguments, self._fields = expected, arguments, fields

    def lower(self, written: Node | None) -> None:
        if written is None:
            return
        for parameter in parts(written) if written.type == "formal_parameters" else (written,):
            kind = parameter.type
            if kind in ("required_parameter", "optional_parameter"):
                field = parameter.child_by_field_name
                if self._cx.code.source.startswith(b"@", parameter.start_byte):
                    for decorator in parameter.children_by_field_name("decorator"):
                        self._cx.expression(decorator)
                if pattern := field("pattern"):
                    self._add(parameter, pattern, field("type"), field("value"))
            elif kind == "assignment_pattern" and (pattern := parameter.child_by_field_name("left")):
                self._add(parameter, pattern, None, parameter.child_by_field_name("right"))
            else:
                self._add(parameter, parameter, None, None)

    def _add(self, parameter: Node, pattern: Node, written: Node | None, default: Node | None) -> None:
        cx, position, kind = self._cx, len(self.rows), pattern.type
        first_site = len(cx.sites)
        if kind == "rest_pattern":
            self.is_variadic = True
            pattern = first_part(pattern) or pattern
        spelling = text(pattern) if pattern.type == "identifier" else ""
        if written:
            annotation = cx.type(written, self._role) or cx.primitive("any")
        else:
            annotation = self._tags.parameter(spelling, position) if self._tags else 0
        if kind == "this":
            cx.this, self.this = This(annotation), annotation
            return
        is_optional = parameter.type == "optional_parameter" or (self._tags and spelling in self._tags.optional())
        if not self.is_variadic and default is None and not is_optional:
            self.required = position + 1
        field = None
        if self._fields is not None and spelling and any(c.type in _PARAMETER_MODIFIERS for c in parameter.children):
            field = ParameterProperty(parameter, pattern, cx.sites[first_site:])
            self._fields.append(field)

        value, alias = self._arguments[position] if position < len(self._arguments) else (0, None)
        fallback = cx.expression(default, annotation) if default else 0
        if self._expected and not annotation and not self.is_variadic:
            value = cx.intern(r.Parameter(self._expected, position))
        value = cx.add(r.Defaulted(value, fallback)) if value and fallback else value or fallback
        row = cx.add(r.Variable(None, spelling, "parameter", annotation, value))
        self.rows.append(row)
        self.names.append(spelling)
        if spelling:
            name = cx.declare(spelling)
            name.declarations.append(row)
            name.alias = alias
            if field:
                field.name, name.is_linked = name, cx.every_name
        else:
            for identifier in patterns.names_in(pattern):
                cx.declare(text(identifier))
            patterns.declare_pattern(cx, pattern, row)


STATEMENTS: dict[str, StatementRule] = {
    **dict.fromkeys(kinds.FUNCTION_DECLARATIONS, _declaration),
}


EXPRESSIONS: dict[str, ExpressionRule] = {
    **dict.fromkeys(kinds.FUNCTION_VALUES, _value),
}


def type_parameters(cx: Lowering, node: Node, role: Role, tags: jsdoc.Tags | None = None) -> tuple[int, ...]:
    """Bring a declaration's type parameters into scope, and give their rows."""
    written = node.child_by_field_name("type_parameters")
    if written is None:
        return tags.templates() if tags and tags.comment else ()
    declared = [(p, scopes.declare_parameter(cx, text(p.child_by_field_name("name") or p))) for p in parts(written)]
    for parameter, row in declared:
        bounds = (cx.type(parameter.child_by_field_name(field), role) for field in ("constraint", "value"))
        scopes.bound(cx, row, *bounds)
    return tuple(row for _, row in declared)
