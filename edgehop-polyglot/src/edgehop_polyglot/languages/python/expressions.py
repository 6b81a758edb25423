"""Python's types, statements and expressions, lowered."""

import re
from typing import ClassVar

from tree_sitter import Node

from edgehop import Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Container, Lowerer
from edgehop_polyglot.engine.ir import Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    effects,
    maybe,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, field, fields, first, kind, last, parts
from edgehop_polyglot.languages.python import words

ELLIPSIS = "..."
FIXTURE = ir.FIRST_FREE_FLAG
_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class PythonExpressionLowerer(Lowerer):
    language = "python"
    tag = "py"
    comment_marks = ()
    infers_results = True
    defines_operators = True
    string_marks = ("string_start", "string_end")
    transparent = "parenthesized_expression"
    ignored = "nonlocal_statement future_import_statement pass_statement"
    literals: ClassVar = {"integer": "int", "float": "float", "true": "bool", "false": "bool", "none": ir.NULL}

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(unit, text)
        self._in_test_file = bool(_TEST_FILE.search(self.path))
        self._annotated: dict[str, TypeName | None] = {}  # the variables of the function at hand
        self._instance: tuple[str, Container] | None = None  # what a method calls `self`, and its class
        self._globals: set[tuple[Container, str]] = set()  # the names that a function says are its module's
        self._methods: dict[Container, set[str]] = {}

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "type" | "parenthesized_expression" | "expression_statement" | "module":
                return self.type_of(first(node))
            case "identifier" | "attribute" | "member_type":
                path = tuple(self.compact(node).split("."))
                return TypeName(path[-1:] if path[-1] == ir.SELF_TYPE else path)
            case "generic_type" | "subscript":
                generic = self.type_of(first(node))
                listed = fields(node, "subscript") or parts(last(node))
                is_literal = generic and generic.name == "Literal"
                return generic and TypeName(generic.path, () if is_literal else self.types_of(listed))
            case "union_type" | "binary_operator":
                options = [
                    o
                    for t in self.types_of(parts(node))
                    for o in (t.arguments if t and t.path == (ir.UNION,) else (t,))
                ]
                return ir.named(ir.UNION, *options)
            case "list":
                return ir.built_in(ir.TUPLE, *self.types_of(parts(node)))
            case "string":
                with self.fragment(self.text(child(node, "string_content")).strip(), 1) as root:
                    return self.type_of(root)
            case "none":
                return ir.built_in(ir.NULL)
            case "ellipsis":
                return ir.built_in(ELLIPSIS)
        return None

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters = []
        for written in parts(node):
            name = field(written, "name") or (first(written) if written.type == "typed_parameter" else written)
            type, default = self.type_of(field(written, "type")), self.lower_field(written, "value")
            if kind(name) == "identifier":
                parameters.append(Parameter(self.text(name), type, ir.OPTIONAL if default else ir.REQUIRED, default))
            elif kind(name) == "list_splat_pattern":
                parameters.append(Parameter(self.text(first(name)), type, ir.VARIADIC))
            elif kind(name) == "dictionary_splat_pattern":
                parameters.append(Parameter(self.text(first(name)), ir.built_in("dict", None, type), ir.OPTIONAL))
        return parameters

    def _bind(self, target: Node | None, value: Expr, type: TypeName | None = None) -> Expr:
        if target is None:
            return value
        if target.type == "identifier":
            if (self.here, self.text(target)) in self._globals:
                return sequence(written_to(self.name(target)), self.assign(self.text(target), value))
            return self.assign(self.text(target), value, self._annotated.get(self.text(target)))
        if target.type in _TARGET_LISTS:
            return self.unpack(parts(target), value, self._bind)
        if target.type in ("as_pattern_target", "parenthesized_expression", "list_splat_pattern"):
            return self._bind(first(target), effects(value) if target.type == "list_splat_pattern" else value)
        name, declaration = field(target, "attribute"), None
        if name and self._instance:
            own, owner = self._instance
            if self.text(field(target, "object")) == own and self.text(name) not in self._methods[owner]:
                declaration = self.attribute(owner, name, self.text(name), type, value)
        return sequence(declaration, self.write(self.lower(target), value))

    # Statements.

    def on_if_statement(self, node: Node) -> Expr:
        arms = [node, *fields(node, "alternative")]
        bodies = [field(arm, "consequence") or field(arm, "body") for arm in arms]
        pairs = zip(arms, bodies, strict=True)
        return ir.Branches([ir.Arm(self.lower_field(arm, "condition"), self.lower(body)) for arm, body in pairs])

    def on_for_statement(self, node: Node) -> Expr:
        protocol = ir.ASYNC_EACH if kind(node.child(0)) == "async" else ir.EACH
        each = self._bind(field(node, "left"), self.protocol(self.lower_field(node, "right"), protocol, node))
        return effects(each, maybe(self.lower_field(node, "body")), self.lower_field(node, "alternative"))

    on_for_in_clause = on_for_statement

    def on_with_statement(self, node: Node) -> Expr:
        protocol = ir.ASYNC_ENTER if kind(node.child(0)) == "async" else ir.ENTER
        lowered = []
        for item in parts(child(node, "with_clause")):
            value = field(item, "value")
            manager = first(value) if kind(value) == "as_pattern" else value
            lowered.append(self._bind(field(value, "alias"), self.protocol(self.lower(manager), protocol, item)))
        return effects(*lowered, self.lower_field(node, "body"))

    def on_except_clause(self, node: Node) -> Expr:
        caught = field(node, "value")
        if kind(caught) != "as_pattern":
            return maybe(self.search(node))
        error = ir.Typed(self._tested(first(caught)), self.line(caught))
        return maybe(effects(self._bind(field(caught, "alias"), error), self.lower(child(node, "block"))))

    def on_case_clause(self, node: Node) -> Expr:
        return maybe(self.search(node))

    def on_dotted_name(self, node: Node) -> Expr:
        """In a pattern: a lone name captures, unless it names a class."""
        names = parts(node)
        if len(names) == 1 and kind(node.parent) != "class_pattern":
            return self.assign(self.text(node), None)
        return (
            ir.Chain(self.name(names[0]), [*[ir.Member(self.text(n), self.line(n)) for n in names[1:]]])
            if names
            else None
        )

    def on_keyword_pattern(self, node: Node) -> Expr:
        return effects(self.member(None, first(node)), *self.lower_all(parts(node)[1:]))

    def on_assert_statement(self, node: Node) -> Expr:
        condition, *message = self.lower_all(parts(node)) or [None]
        return ir.Branches([ir.Arm(ir.Operator(ir.NOT, [condition]), ir.Return(effects(*message)))])

    def on_return_statement(self, node: Node) -> Expr:
        return self.returns(self.lower(first(node)))

    def on_raise_statement(self, node: Node) -> Expr:
        return ir.Return(self.search(node))

    def on_continue_statement(self, node: Node) -> Expr:
        return ir.Return(None)

    def on_yield(self, node: Node) -> Expr:
        value = self.lower(first(node))
        is_whole = self.here.symbol.flags & FIXTURE or child(node, "from")
        self.results.append(value if is_whole else ir.Operator(ir.ARRAY, [value]))
        return ir.Return(value, leaves=False) if self.here.symbol.flags & FIXTURE else effects(value)

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        owner = None if name in self.variables else self.enclosing_type()
        if owner and self.has_declared(owner.symbol.scope, name) and words.is_class_variable(node):
            return self.member(ir.This(), node)
        return self.name(node)

    def on_attribute(self, node: Node) -> Expr:
        return self.member(self._operand(field(node, "object")), field(node, "attribute"))

    def _operand(self, node: Node | None) -> Expr:
        """In a bare tuple, the grammar reads `*a.b()` as `(*a).b()`."""
        return self.lower(first(node) if node and node.type == "list_splat" else node)

    def on_subscript(self, node: Node) -> Expr:
        value, indices = self._operand(field(node, "value")), fields(node, "subscript")
        if not indices or indices[0].type != "slice":
            return self.protocol(value, ir.INDEX, node, *self.lower_all(indices))
        kept, whole = self.keep(value)
        return sequence(kept, self.protocol(whole, ir.INDEX, node, *self.lower_all(indices)), whole)

    def on_await(self, node: Node) -> Expr:
        return self.protocol(self.lower(first(node)), ir.AWAIT, node)

    def on_unary_operator(self, node: Node) -> Expr:
        return self.unary(kind(field(node, "operator")), node, self.lower_field(node, "argument"))

    def on_comparison_operator(self, node: Node) -> Expr:
        left, *others = self.lower_all(parts(node)) or [None]
        signs = node.children_by_field_name("operators")
        operands = [ir.Operand(sign.type, self.line(sign), other) for sign, other in zip(signs, others, strict=False)]
        return ir.Operator(ir.COMPARE, [left, *operands, *others[len(signs) :]])

    def on_call(self, node: Node) -> Expr:
        function, listed = field(node, "function"), field(node, "arguments")
        callee = self._operand(function)
        named = callee.steps[-1] if isinstance(callee, ir.Chain) and callee.steps else callee
        name = named.name if isinstance(named, ir.Name | ir.Member) else ""
        if name == "super":
            return ir.Super()
        if name in ("isinstance", "cast") and len(pair := parts(listed)) == 2:
            if name == "isinstance" and self.text(pair[1]).partition(".")[0] not in self.variables:
                return ir.Test(self._tested(pair[1]), self.line(node), self.lower(pair[0]))
            if self.text(function) in ("cast", "t.cast", "typing.cast"):
                return self.typed(pair[0], self.lower(pair[1]))
        if name == "__init__" and isinstance(named, ir.Member):
            named.name = ir.CONSTRUCTOR
        arguments = (
            Arguments([self.lower(listed)]) if kind(listed) == "generator_expression" else self.arguments(listed)
        )
        return self.call(callee, self.line(listed), arguments)

    def _tested(self, node: Node | None) -> TypeName | None:
        return ir.named(ir.UNION, *self.types_of(parts(node))) if kind(node) == "tuple" else self.type_of(node)

    def argument(self, node: Node) -> tuple[str, Expr]:
        if node.type == "keyword_argument":
            return self.text(field(node, "name")), self.lower_field(node, "value")
        return "", self.lower(node)

    def on_keyword_argument(self, node: Node) -> Expr:
        return self.lower_field(node, "value")

    def on_lambda(self, node: Node) -> Expr:
        return self.closure(node, self._parameters(field(node, "parameters")), lambda: self.lower_field(node, "body"))

    def on_string(self, node: Node) -> Expr:
        return self.string(node)

    def on_interpolation(self, node: Node) -> Expr:
        return self.lower_field(node, "expression")

    def on_concatenated_string(self, node: Node) -> Expr:
        return ir.Operator(ir.CONCAT, self.lower_all(parts(node)))

    def on_binary_operator(self, node: Node) -> Expr:
        if kind(field(node, "operator")) == "%" and kind(field(node, "left")) == "string":
            return ir.Operator(ir.FORMAT, [self.lower_field(node, "left"), self.lower_field(node, "right")])
        return self.binary(node)

    def on_boolean_operator(self, node: Node) -> Expr:
        return self.binary(node)

    def on_not_operator(self, node: Node) -> Expr:
        return self.operator("not", self.lower_field(node, "argument"))

    def on_conditional_expression(self, node: Node) -> Expr:
        lowered = self.lower_all(parts(node))
        return (
            ir.Branches([ir.Arm(lowered[1] or effects(), lowered[0]), ir.Arm(None, lowered[2])])
            if len(lowered) == 3
            else None
        )

    def on_tuple(self, node: Node) -> Expr:
        return ir.Operator(ir.TUPLE, self.lower_all(parts(node)))

    def on_list(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    def on_dictionary(self, node: Node) -> Expr:
        return self.mapping(
            (self.lower_field(item, "key"), self.lower(field(item, "value") or item)) for item in parts(node)
        )

    def on_list_comprehension(self, node: Node) -> Expr:
        body, *clauses = parts(node) or [node]
        loops = effects(*self.lower_all(clauses))
        return ir.Block([loops, ir.Operator(ir.ARRAY, [self.lower(body) if clauses else None])])

    on_expression_list = on_tuple
    on_set = on_list
    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension
