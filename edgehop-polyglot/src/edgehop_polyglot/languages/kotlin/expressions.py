"""Kotlin's types, statements and expressions, lowered."""

import re
from typing import ClassVar

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    concatenation,
    effects,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts

WHOLE_NUMBER = "literal"  # the type of `1`, which fits every kind of integer
TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_KEYWORDS = {"true": "Boolean", "false": "Boolean", "null": ir.NULL}
_SIMPLE_TEMPLATE = re.compile(r"(?<!\\)\$([^\W\d]\w*)")


class KotlinExpressionLowerer(Lowerer):
    language = "kotlin"
    tag = "kotlin"
    overloads = True
    infers_results = True
    misreads_postfix = True
    defines_operators = True
    operators: ClassVar = {"in": ir.COMPARE, "!in": ir.COMPARE}
    transparent = (
        "annotated_lambda function_body spread_expression annotated_expression labeled_expression property_delegate"
    )
    blocks = "block"
    ignored = "line_comment block_comment package_header modifiers label annotation file_annotation user_type"
    literals: ClassVar = {"character_literal": "Char"}
    _is_companion = False

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "user_type":
                path = tuple([self.text(name) for name in children(node, "identifier")])
                return TypeName(path, self.types_of(parts(child(node, "type_arguments")))) if path else None
            case "type_projection" if child(node, "variance_modifier"):
                return ir.named(ir.BOUND, self._type_in(node))
            case "nullable_type" | "parenthesized_type" | "non_nullable_type" | "type_projection" | "parameter":
                return self._type_in(node)
            case "function_type":
                *receiver, result = self.types_of(children(node, *TYPES)) or [None]
                taken = self.types_of(parts(child(node, "function_type_parameters")))
                return ir.built_in(
                    ir.RECEIVER_FUNCTION_TYPE if receiver else ir.FUNCTION_TYPE, *receiver, *taken, result
                )
        return None

    def _type_in(self, node: Node | None) -> TypeName | None:
        return self.type_of(child(node, *TYPES))

    # Statements.

    def _local(self, declared: Node | None, value: Expr) -> Expr:
        if kind(declared) == "multi_variable_declaration":
            return self.unpack(parts(declared), value, self._local)
        return self.let(self.text(child(declared, "identifier")), value, self._type_in(declared), self.line(declared))

    def on_for_statement(self, node: Node) -> Expr:
        inner = [part for part in parts(node) if part.type not in ("label", "annotation")]
        if len(inner) < 2:
            return None
        return block(
            self._local(inner[0], self.protocol(self.lower(inner[1]), ir.EACH, node)), *self.lower_all(inner[2:])
        )

    def on_catch_block(self, node: Node) -> Expr:
        return block(self._local(node, None), self.lower(child(node, "block")))

    def on_if_expression(self, node: Node) -> Expr:
        condition, taken, *otherwise = [*self.lower_all(parts(node)), None, None][: max(len(parts(node)), 2)]
        return ir.Branches([ir.Arm(condition, taken), *[ir.Arm(None, body) for body in otherwise[:1]]])

    def on_when_expression(self, node: Node) -> Expr:
        written = child(node, "when_subject")
        declared, value = child(written, "variable_declaration"), self.lower(last(written))
        subject = ir.Name(self.text(child(declared, "identifier") or last(written))[:80], 0)
        arms = []
        for entry in children(node, "when_entry"):
            tests = [
                ir.Test(self._type_in(test), self.line(test), subject)
                if child(test, "is") and test.type == "type_test"
                else self.lower(test)
                for test in fields(entry, "condition")
            ]
            arms.append(ir.Arm(tests[0] if len(tests) == 1 else effects(*tests), self.lower(last(entry))))
        return block(self._local(declared, value) if declared else value, ir.Branches(arms) if arms else None)

    def on_return_expression(self, node: Node) -> Expr:
        value = last(node)
        if value == field(node, "label") or node.type == "throw_expression":
            return ir.Return(self.lower(value) if node.type == "throw_expression" else None)
        return ir.Return(self.lower(value)) if field(node, "label") else self.returns(self.lower(value))

    on_throw_expression = on_return_expression

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        return ir.Literal(_KEYWORDS[name], name) if (name := self.text(node)) in _KEYWORDS else self.name(node)

    def on_this_expression(self, node: Node) -> Expr:
        label = self.text(first(node))
        if label[:1].isupper():
            return ir.Typed(ir.named(label), 0)
        if label and label == self.here.symbol.name:
            return ir.Typed(self.here.symbol.receiver, 0)
        return None if label else ir.This()

    def on_super_expression(self, node: Node) -> Expr:
        return ir.Static(self.type_of(first(node)), self.line(node)) if kind(first(node)) in TYPES else ir.Super()

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return ir.Chain(self.lower(first(node)))

    def on_navigation_expression(self, node: Node) -> Expr:
        target, name = self.lower(first(node)), last(node)
        if child(node, "::"):
            if self.text(name) == "class":
                return ir.Typed(ir.built_in("KClass", ir.named(self.text(last(first(node)) or first(node)))), 0, target)
            return self.step(target, ir.Refer(self.text(name), self.line(name)))
        return self.member(target, name)

    def on_call_expression(self, node: Node) -> Expr:
        trailing = children(node, "annotated_lambda")
        inner = first(node)
        if (
            inner
            and inner.type == "call_expression"
            and not child(node, "value_arguments")
            and not child(inner, "annotated_lambda")
        ):
            node = inner
        callee = self.lower(first(node))
        arguments = self.arguments(child(node, "value_arguments"), trailing)
        return self.call(callee, self.line(node), arguments, self.types_of(parts(child(node, "type_arguments"))))

    def argument(self, node: Node) -> tuple[str, Expr]:
        label, value = self.text(first(node)) if child(node, "=") else "", last(node)
        return label or (ir.SPREAD if child(node, "*") or kind(value) == "spread_expression" else ""), self.lower(value)

    def on_infix_expression(self, node: Node) -> Expr:
        if len(operands := parts(node)) != 3:
            return self.search(node)
        left = self.lower(operands[0])
        left = ir.Chain(left) if isinstance(left, ir.Operator) else left
        return self.invoke(left, self.text(operands[1]), self.line(operands[1]), Arguments([self.lower(operands[2])]))

    def on_index_expression(self, node: Node) -> Expr:
        return self.protocol(self.lower(first(node)), ir.INDEX, node, *self.lower_all(parts(node)[1:]))

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.lower_field(node, "argument")
        sign = kind(field(node, "operator"))
        if sign == "!":
            return self.operator(sign, operand)
        if sign in ("++", "--"):
            return self.unary(sign, node, written_to(operand, "both"))
        return operand if sign == "!!" else self.unary(sign, node, operand)

    def on_assignment(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator"))
        return effects(self.store(self.lower_field(node, "left"), sign, self.lower_field(node, "right"), node))

    def on_in_expression(self, node: Node) -> Expr:
        left, *others = self.lower_all(parts(node)) or [None]
        return self.operator(kind(child(node, "in", "!in", "..", "..<")), left, *others, line=self.line(node))

    on_range_expression = on_in_expression

    def on_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def on_is_expression(self, node: Node) -> Expr:
        test = ir.Test(self.type_of(field(node, "right")), self.line(node), self.lower_field(node, "left"))
        return test if child(node, "is") else self.operator("!", test)

    def on_as_expression(self, node: Node) -> Expr:
        return self.typed(field(node, "right"), self.lower_field(node, "left"))

    def on_lambda_literal(self, node: Node) -> Expr:
        listed = child(node, "lambda_parameters")
        parameters, patterns = [] if listed else [Parameter("it")], []
        for place, declared in enumerate(parts(listed)):
            parameters.append(
                Parameter(self.text(child(declared, "identifier")) or f"${place}", self._type_in(declared))
            )
            if declared.type == "multi_variable_declaration":
                patterns.append(self._local(declared, ir.Name(f"${place}", 0)))
        statements = parts(node)[bool(listed) :]
        return self.closure(
            node, parameters, lambda: sequence(*patterns, *self.lower_all(statements)), implicit=not listed
        )

    def on_collection_literal(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    def on_string_literal(self, node: Node) -> Expr:
        """The grammar leaves `$name` as text."""
        pieces: list[Expr] = []
        text = ""
        for piece in [*node.named_children, None]:
            if piece and piece.type != "interpolation":
                text += self.text(piece)
                continue
            for place, part in enumerate(_SIMPLE_TEMPLATE.split(text)):
                if place % 2:
                    pieces.append(ir.This() if part == "this" else ir.Name(part, self.line(node)))
                elif part:
                    pieces.append(self.text_literal(node, part))
            pieces += [self.sequence(piece)] if piece else []
            text = ""
        return concatenation(pieces)

    on_multiline_string_literal = on_string_literal

    def on_number_literal(self, node: Node) -> Expr:
        return ir.Literal("Long" if self.text(node).endswith("L") else WHOLE_NUMBER, self.text(node))

    def on_float_literal(self, node: Node) -> Expr:
        return ir.Literal("Float" if self.text(node)[-1:] in "fF" else "Double", self.text(node))
