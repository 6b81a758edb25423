"""Swift's types, statements and expressions, lowered."""

import re
from typing import ClassVar

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts

_TYPE_WRAPPERS = ("optional_type", "existential_type", "opaque_type", "type_annotation", "tuple_type_item")


class SwiftExpressionLowerer(Lowerer):
    language = "swift"
    tag = "swift"
    overloads = True
    misreads_postfix = True
    defines_operators = True
    string_contents = ("line_str_text", "multi_line_str_text", "str_escaped_char", "raw_str_part", "raw_str_end_part")
    transparent = (
        "try_expression await_expression statements function_body directly_assignable_expression computed_property"
        " interpolated_expression"
    )
    blocks = "do_statement computed_getter"
    ignored = "multiline_comment directive modifiers attribute statement_label user_type key_path_expression bang"
    literals: ClassVar = {
        "integer_literal": "Int",
        "real_literal": "Double",
        "boolean_literal": "Bool",
        "nil_literal": ir.NULL,
    }

    def text(self, node: Node | None) -> str:
        return super().text(node).strip("`")

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "user_type":
                path = tuple([self.text(name) for name in children(node, "type_identifier")])
                if len(path) > 1 and path[-1] == "Type":
                    return ir.named(ir.CLASS_OF, TypeName(path[:-1]))
                return TypeName(path, self.types_of(parts(child(node, "type_arguments")))) if path else None
            case wrapper if wrapper in _TYPE_WRAPPERS:
                return self.type_of(last(node))
            case "protocol_composition_type":
                return next((t for t in self.types_of(parts(node)) if t and t.path != ("Sendable",)), None)
            case "array_type" | "dictionary_type":
                return ir.built_in("Array" if kind(node) == "array_type" else "Dictionary", *self.types_of(parts(node)))
            case "tuple_type":
                items = self.types_of(parts(node))
                return items[0] if len(items) == 1 else ir.built_in(ir.TUPLE, *items)
            case "function_type":
                return ir.function_type(self.types_of(parts(field(node, "params"))), self.type_of(last(node)))
        return None

    def _after(self, node: Node | None, sign: str) -> Node | None:
        """The type that follows a sign."""
        mark = child(node, sign)
        return next(
            (p for p in parts(node) if mark and p.start_byte > mark.start_byte and p.type.endswith("type")), None
        )

    # Statements.

    def _match(self, pattern: Node, value: Expr, binds: bool = False) -> Expr:
        """Declare a pattern's variables. The payloads of enum cases are not followed."""
        binds = binds or bool(child(pattern, "value_binding_pattern"))
        inner, name = children(pattern, "pattern"), field(pattern, "bound_identifier")
        if cast := self._after(pattern, "as") or self._after(pattern, "is"):
            value = self.typed(cast, value)
        if name or (binds and not inner and not child(pattern, ".") and (name := child(pattern, "simple_identifier"))):
            return self.let(self.text(name), value)
        if child(pattern, ".", "simple_identifier"):
            named = self.member(None, child(pattern, "simple_identifier")) if child(pattern, ".") else None
            return effects(value, named, *[self._match(part, None, binds) for part in inner])
        if len(inner) == 1:
            return self._match(inner[0], value, binds)
        return self.unpack(inner, value, lambda part, item: self._match(part, item, binds))

    def _conditions(self, node: Node) -> list[Expr]:
        """The grammar lays a statement's conditions and bodies out flat."""
        lowered: list[Expr] = []
        name, is_case, type = "", False, None
        for place, part in enumerate(node.children):
            if node.field_name_for_child(place) == "bound_identifier":
                name, type = self.text(part), None
            elif part.type in ("case", "="):
                is_case = part.type == "case"
            elif part.type == "pattern":
                lowered.append(self._match(part, None, True))
            elif part.type == "type_annotation":
                type = self.type_of(part)
            elif part.type == "statements":
                lowered.append(self.block(part))
            elif part.type in (",", "{", "else") and name:  # `if let x`
                lowered.append(None if name == "self" else self.let(name, ir.Name(name, self.line(part))))
                name = ""
            elif part.is_named and not is_case and part.type != "value_binding_pattern":
                value = self.lower(part)
                lowered.append(self.let(name, value, type) if name and name != "self" else value)
                name = ""
        return lowered

    def on_if_statement(self, node: Node) -> Expr:
        return block(*self._conditions(node), None)

    def on_guard_statement(self, node: Node) -> Expr:
        return effects(*self._conditions(node))

    on_while_statement = on_if_statement

    def on_for_statement(self, node: Node) -> Expr:
        item, each = field(node, "item"), self.protocol(self.lower_field(node, "collection"), ir.EACH, node)
        return block(
            self._match(item, each, True) if item else each,
            *self.lower_all(children(node, "where_clause", "statements")),
        )

    def on_switch_pattern(self, node: Node) -> Expr:
        return effects(*[self._match(pattern, None) for pattern in parts(node)])

    def on_switch_entry(self, node: Node) -> Expr:
        return block(self.search(node))

    def on_catch_block(self, node: Node) -> Expr:
        pattern = field(node, "error")
        return block(
            self._match(pattern, None) if pattern else self.let("error", None), self.lower(child(node, "statements"))
        )

    def on_control_transfer_statement(self, node: Node) -> Expr:
        value = self.lower(last(node))
        is_implied = isinstance(value, ir.Chain) and isinstance(value.head, ir.Implied)
        return ir.Return(ir.Typed(self.here.symbol.type, 0, value) if is_implied else value)

    # Expressions.

    def on_simple_identifier(self, node: Node) -> Expr:
        return ir.Static(ir.named(ir.SELF_TYPE), 0) if self.text(node) == ir.SELF_TYPE else self.name(node)

    def on_self_expression(self, node: Node) -> Expr:
        return ir.This()

    def on_super_expression(self, node: Node) -> Expr:
        return ir.Super()

    def on_navigation_expression(self, node: Node) -> Expr:
        written, name = field(node, "target"), field(field(node, "suffix"), "suffix")
        target = (
            ir.Static(self.type_of(written), self.line(written))
            if kind(written).endswith("_type")
            else self.lower(written)
        )
        called = self.text(name)
        if re.fullmatch(r"\d\d?", called):
            return self.step(target, ir.Item(int(called), 0))
        return target if called == "self" else self._select(target, name)

    def _select(self, target: Expr, name: Node | None) -> Expr:
        called = self.text(name)
        return self.step(target, ir.Member(ir.CONSTRUCTOR if called == "init" else called, self.line(name)))

    def on_prefix_expression(self, node: Node) -> Expr:
        sign, target = self.text(field(node, "operation")), field(node, "target")
        if sign == "." and kind(target) == "simple_identifier":
            return self._select(ir.Implied(), target)
        lowered = self.lower(target)
        if sign == ".":
            return _implied(lowered)
        if sign == "-":
            return self.unary(sign, node, lowered)
        return self.operator(sign, lowered) if sign == "!" else lowered

    def on_postfix_expression(self, node: Node) -> Expr:
        return self.lower_field(node, "target")

    def _suffix(self, *suffixes: Node | None) -> Arguments:
        trailing = [closure for suffix in suffixes for closure in children(suffix, "lambda_literal")]
        return self.arguments(child(suffixes[0], "value_arguments"), trailing)

    def on_call_expression(self, node: Node) -> Expr:
        target, suffixes = first(node), [last(node)]
        if (
            kind(target) == "call_expression"
            and not child(suffixes[0], "value_arguments")
            and self.text(target)[-1:] == ")"
        ):
            target, suffixes = first(target), [last(target), *suffixes]
        callee = None if self.text(target) == "defer" else self.lower(target)
        arguments = self._suffix(*suffixes)
        if child(child(suffixes[0], "value_arguments"), "["):
            return self.protocol(callee, ir.INDEX, suffixes[0], *arguments.values)
        return self.call(callee, self.line(suffixes[0]), arguments)

    def on_constructor_expression(self, node: Node) -> Expr:
        return ir.New(self.type_of(first(node)), self.line(node), self._suffix(last(node)))

    def argument(self, node: Node) -> tuple[str, Expr]:
        return self.text(field(node, "name")), self.lower(next(iter(fields(node, "value")), None))

    def on_lambda_literal(self, node: Node) -> Expr:
        signature = field(node, "type")
        listed = parts(child(signature, "lambda_function_type_parameters"))
        parameters = [Parameter(self.text(field(p, "name")), self.type_of(self._after(p, ":"))) for p in listed]
        implicit = [Parameter(f"${place}") for place in range(3)]
        result = self.type_of(self._after(signature, "->"))
        return self.closure(
            node,
            parameters if signature else implicit,
            lambda: self.lower(child(node, "statements")),
            result,
            not signature,
        )

    def on_as_expression(self, node: Node) -> Expr:
        return self.typed(last(node), self.lower_field(node, "expr"))

    def on_tuple_expression(self, node: Node) -> Expr:
        values = self.lower_all(fields(node, "value"))
        return ir.Chain(values[0]) if len(values) == 1 else ir.Operator(ir.TUPLE, values)

    def on_array_literal(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    def on_assignment(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator"))
        return effects(self.store(self.lower_field(node, "target"), sign, self.lower_field(node, "result"), node))

    def on_dictionary_literal(self, node: Node) -> Expr:
        return self.mapping(
            zip(self.lower_all(fields(node, "key")), self.lower_all(fields(node, "value")), strict=False)
        )

    def on_additive_expression(self, node: Node) -> Expr:
        sign = "??" if node.type == "nil_coalescing_expression" else self.text(field(node, "op"))
        return self.operator(
            sign,
            *self.lower_all([part for part in parts(node) if part.type != "custom_operator"]) or [None],
            line=self.line(node),
        )

    on_multiplicative_expression = on_comparison_expression = on_equality_expression = on_additive_expression
    on_conjunction_expression = on_disjunction_expression = on_nil_coalescing_expression = on_additive_expression
    on_range_expression = on_infix_expression = on_bitwise_operation = on_additive_expression

    def on_ternary_expression(self, node: Node) -> Expr:
        condition, *options = self.lower_all(parts(node)) or [None]
        return ir.Operator(ir.EITHER, [effects(condition), *options])

    def on_line_string_literal(self, node: Node) -> Expr:
        return self.string(node)

    on_multi_line_string_literal = on_raw_string_literal = on_line_string_literal


def _implied(expr: Expr) -> Expr:
    """`.a(b).c`, where the grammar has put the dot before the whole."""
    head, steps = (expr.head, expr.steps) if isinstance(expr, ir.Chain) else (expr, [])
    if isinstance(head, ir.Name):
        return ir.Chain(ir.Implied(), [ir.Member(head.name, head.line), *steps])
    if isinstance(head, ir.CallName):
        return ir.Chain(ir.Implied(), [ir.Invoke(head.name, head.line, head.arguments, head.type_arguments), *steps])
    return effects(expr)
