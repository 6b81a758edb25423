"""Functions, methods and signatures."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering import assignments, jsdoc, kinds, literals, statements, type_syntax, variables
from edgehop_oxc.lowering.parsing import first_part, parts, property_name, text
from edgehop_oxc.lowering.state import Function, Lowering, Name, Receiver, lowers_expression, lowers_statement

_TYPE_BODIES = ("interface_body", "object_type")
_PARAMETER_MODIFIERS = frozenset(("accessibility_modifier", "readonly", "override_modifier"))


@dataclass(slots=True)
class ParameterProperty:
    """A constructor's parameter that declares a field too."""

    parameter: Node
    key: Node
    type_sites: list[tuple[int, str, int, int]]
    name: Name | None = None


def constructor_receiver(cx: Lowering, name: Name) -> Receiver | None:
    """In JavaScript, the `this` of a function that may be used with `new`."""
    if not cx.is_javascript or not name.text[:1].isupper():
        return None
    prototype = cx.member_of(name, "prototype")
    return Receiver(prototype.row, prototype)


@lowers_statement(*kinds.FUNCTION_DECLARATIONS)
def _declaration(cx: Lowering, node: Node) -> None:
    key = node.child_by_field_name("name")
    if key is None:
        return
    spelling = text(key)
    name = cx.scope.get(spelling) or cx.declare(spelling, linked=True)
    previous = cx.rows[name.declarations[-1]] if name.declarations else None
    is_overload = previous is not None and previous[0] == r.FUNCTION and not previous[1][1] & r.HAS_BODY
    node_id = _fold(cx, previous[1][0], key, node) if previous and is_overload else None
    node_id = node_id or cx.declare_node("Method", "function", key, node, spelling)
    name.declarations.append(_as_node(cx, node, node_id, spelling, constructor_receiver(cx, name) or Receiver()))


def _fold(cx: Lowering, node_id: str | None, key: Node, node: Node) -> str | None:
    """Overloads share a node, which is at the implementation; a getter and its setter share one at the first."""
    declared = cx.outline.nodes.get(node_id or "")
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
    receiver: Receiver,
    expected: int = 0,
    decorators: list[Node] | None = None,
    fields: list[ParameterProperty] | None = None,
) -> int:
    outer = cx.owner, cx.prefix
    cx.owner, cx.prefix, start = node_id, f"{cx.prefix}{name}.", cx.statement_start
    for decorator in decorators or ():
        cx.decorate(decorator)
    cx.statement_start = start
    row = function(cx, node, r.SIGNATURE_TYPE, node_id=node_id, receiver=receiver, expected=expected, fields=fields)
    cx.owner, cx.prefix = outer
    return row


def accessor_kind(node: Node) -> str | None:
    return next((child.type for child in node.children if child.type in ("get", "set")), None)


def method(
    cx: Lowering,
    node: Node,
    key: Node,
    siblings: dict[str, str],
    receiver: Receiver,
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
        cx.outline.nodes[node_id].is_abstract = is_abstract
    if accessor or node.type != "method_definition":
        siblings[name] = node_id
    else:
        siblings.pop(name, None)
    literals.computed_key(cx, key, node_id)
    row = _as_node(cx, node, node_id, name, receiver, expected, decorators, fields)
    if accessor is None:
        return row
    value = cx.intern((r.RESULT, None, row) if accessor == "get" else (r.PARAMETER, 0, row))
    return cx.add((r.VARIABLE, (cx.linked(node_id), name, r.FIELD), 0, value))


@lowers_expression(*kinds.FUNCTION_VALUES)
def _value(cx: Lowering, node: Node, expected: int) -> int:
    node_id = cx.owner if cx.held == node.id and cx.owner.startswith("Method:") else None
    role = r.SIGNATURE_TYPE if node_id else r.BODY_TYPE
    if node.type == "arrow_function":
        return function(cx, node, role, node_id=node_id, expected=expected)
    receiver = (cx.held_receiver[1] if cx.held_receiver[0] == node.id else None) or Receiver()
    key, scope = node.child_by_field_name("name"), cx.open_scope()
    own_name = key and cx.declare(text(key), linked=node_id is not None)
    if key and node_id and text(key) == cx.outline.nodes[node_id].name:
        cx.spelled_declaration(node_id, key)
    row = function(cx, node, role, node_id=node_id, receiver=receiver, expected=expected)
    if own_name:
        own_name.declarations.append(row)
    cx.close_scope(scope)
    return row


def invoke_at_once(cx: Lowering, node: Node, arguments: list[Node]) -> int:
    """`(function (app) { ... })(window.App)`: the parameters are the arguments."""
    values = [cx.expression(argument) for argument in arguments]
    aliases = [assignments.aliased_by(cx, argument) if cx.is_javascript else None for argument in arguments]
    key, scope = node.child_by_field_name("name"), cx.open_scope()
    if key:
        cx.declare(text(key))
    receiver = None if node.type == "arrow_function" else Receiver()
    row = function(cx, node, r.BODY_TYPE, receiver=receiver, arguments=list(zip(values, aliases, strict=True)))
    cx.close_scope(scope)
    return cx.add((r.RESULT, None, row))


def function(
    cx: Lowering,
    node: Node,
    role: int,
    *,
    node_id: str | None = None,
    receiver: Receiver | None = None,
    expected: int = 0,
    arguments: list[tuple[int, Name | None]] | None = None,
    fields: list[ParameterProperty] | None = None,
) -> int:
    """Lower anything with parameters. No receiver: it keeps the outer `this`. Parameter properties go to `fields`."""
    tags = jsdoc.tags_before(cx, cx.statement_start if node_id else _documented_at(node)) if cx.has_jsdoc else None
    pieces = {child.type: child for child in node.children}
    outer = cx.function, cx.receiver, cx.generics, cx.narrowed, cx.at_top
    generics, scope, mark = cx.generics, cx.open_scope(), len(cx.assigned)
    cx.at_top = False
    if receiver is not None:
        cx.receiver, cx.narrowed = receiver, {}
    elif cx.narrowed:  # by the time that it runs, a property or a reassigned variable may have changed
        cx.narrowed = {ref: row for ref, row in cx.narrowed.items() if _is_lasting(cx, ref, row)}

    own_generics = type_syntax.type_parameters(cx, node, role, tags) if tags or "type_parameters" in pieces else 0
    expected = expected or (tags.type("type") if tags else 0)
    signature = _Parameters(cx, role, tags, expected, arguments or [], fields)
    if tags and receiver is not None and (this := tags.type("this")):
        cx.receiver, signature.this = Receiver(this), this
    signature.lower(pieces.get("formal_parameters") or node.child_by_field_name("parameter"))
    written = pieces.get("type_annotation") or node.child_by_field_name("type" if "new" in pieces else "return_type")
    names = signature.names
    annotation = _return_type(cx, written, role, names) if written else tags.result(names) if tags else 0

    body, flags, result = node.child_by_field_name("body"), signature.flags, 0
    if body:
        flags |= r.HAS_BODY | (r.ASYNC if "async" in pieces else 0) | (r.GENERATOR if "*" in pieces else 0)
        values = _body(cx, body, flags, annotation or (expected and cx.intern((r.RESULT, None, expected))))
        flags |= r.IMMEDIATE if arguments is not None else 0
        result = cx.either(values) if values else cx.primitive("undefined")
    parameters = cx.listing(signature.rows)

    cx.close_scope(scope)
    del cx.assigned[mark:]
    cx.function, cx.receiver, cx.generics, cx.narrowed, cx.at_top = outer
    payload = (cx.linked(node_id), flags, signature.required)
    row = cx.add((r.FUNCTION, payload, generics, own_generics, parameters, annotation, result, signature.this))
    if body and not node_id:
        cx.lambdas[row] = (cx.owner, node.start_byte, node.end_byte)
    return row


def _documented_at(node: Node) -> int:
    """The comment of a `return` or a property describes the function that is its value."""
    holder = node.parent
    return (holder if holder and holder.type in ("return_statement", "pair") else node).start_byte


def _body(cx: Lowering, body: Node, flags: int, promised: int) -> list[int]:
    """Lower a function's body, and give all that it returns or yields."""
    cx.function = Function(cx.intern((r.AWAIT, None, promised)) if promised and flags & r.ASYNC else promised)
    if body.type == "statement_block":
        statements.function_body(cx, body.named_children)
    else:
        cx.function.results.append(cx.expression(body, cx.function.expected))
    return cx.function.yields if flags & r.GENERATOR else cx.function.results


def _is_lasting(cx: Lowering, reference: int, row: int) -> bool:
    narrowing = cx.rows[row]
    name = cx.names.get(reference)
    return (
        name is not None and name.values is None and (narrowing[0] != r.NARROWED or narrowing[1][0] != r.WAS_ASSIGNED)
    )


def _return_type(cx: Lowering, written: Node, role: int, parameters: list[str]) -> int:
    inner: Node | None = written
    while inner and inner.type in ("type_predicate_annotation", "asserts_annotation", "asserts"):
        inner = first_part(inner)
    if inner is None or inner.type != "type_predicate":
        return cx.type(inner, role) or cx.primitive("any")
    subject = text(inner.child_by_field_name("name") or inner)
    position = parameters.index(subject) if subject in parameters else -1
    return cx.intern((r.PREDICATE, position, cx.type(inner.child_by_field_name("type"), role)))


class _Parameters:
    def __init__(
        self,
        cx: Lowering,
        role: int,
        tags: jsdoc.Tags | None,
        expected: int,
        arguments: list[tuple[int, Name | None]],
        fields: list[ParameterProperty] | None,
    ) -> None:
        self.rows: list[int] = []
        self.names: list[str] = []
        self.flags = self.required = self.this = 0
        self._cx, self._role, self._tags = cx, role, tags
        self._expected, self._arguments, self._fields = expected, arguments, fields

    def lower(self, written: Node | None) -> None:
        if written is None:
            return
        for parameter in parts(written) if written.type == "formal_parameters" else (written,):
            kind = parameter.type
            if kind in ("required_parameter", "optional_parameter"):
                field = parameter.child_by_field_name
                if self._cx.script.source.startswith(b"@", parameter.start_byte):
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
            self.flags |= r.VARIADIC
            pattern = first_part(pattern) or pattern
        spelling = text(pattern) if pattern.type == "identifier" else ""
        if written:
            annotation = cx.type(written, self._role) or cx.primitive("any")
        else:
            annotation = self._tags.parameter(spelling, position) if self._tags else 0
        if kind == "this":
            cx.receiver, self.this = Receiver(annotation), annotation
            return
        is_optional = parameter.type == "optional_parameter" or (self._tags and spelling in self._tags.optional())
        if not self.flags and default is None and not is_optional:
            self.required = position + 1
        field = None
        if self._fields is not None and spelling and any(c.type in _PARAMETER_MODIFIERS for c in parameter.children):
            field = ParameterProperty(parameter, pattern, cx.sites[first_site:])
            self._fields.append(field)

        value, alias = self._arguments[position] if position < len(self._arguments) else (0, None)
        fallback = cx.expression(default, annotation) if default else 0
        if self._expected and not annotation and not self.flags:
            value = cx.intern((r.PARAMETER, position, self._expected))
        value = cx.add((r.DEFAULTED, None, value, fallback)) if value and fallback else value or fallback
        row = cx.add((r.VARIABLE, (None, spelling, r.FORMAL), annotation, value))
        self.rows.append(row)
        self.names.append(spelling)
        if spelling:
            name = cx.declare(spelling)
            name.declarations.append(row)
            name.alias = alias
            if field:
                field.name, name.is_linked = name, cx.every_name
        else:
            for identifier in variables.names_in(pattern):
                cx.declare(text(identifier))
            variables.declare_pattern(cx, pattern, row)
