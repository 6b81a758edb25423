"""Rust's types, statements and expressions, lowered."""

import re
from typing import ClassVar

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
    sequence,
)
from edgehop_polyglot.engine.syntax import children, field, first, kind, last, parts

_MARKER_TRAITS = ("Send", "Sync", "Sized", "Clone", "Copy", "Debug", "Unpin")
_DEEPEST_MACRO = 8


class RustExpressionLowerer(Lowerer):
    language = "rust"
    tag = "rust"
    transparent = (
        "parenthesized_expression expression_statement reference_expression else_clause unsafe_block async_block"
    )
    blocks = "block while_expression"
    ignored = "line_comment block_comment attribute_item inner_attribute_item label lifetime visibility_modifier"
    literals: ClassVar = {"boolean_literal": "bool"}
    defines_operators = True
    _macro_depth = 0
    _folder = ""  # where the files of the module at hand are

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "type_identifier" | "identifier" | "primitive_type" | "crate" | "super" | "self":
                return ir.named(self.text(node))
            case "scoped_type_identifier" | "scoped_identifier":
                outer, name = self.type_of(field(node, "path")), self.text(field(node, "name"))
                if outer:
                    return TypeName((*outer.path, name))
                return None if field(node, "path") else ir.named(name)
            case "generic_type" | "generic_type_with_turbofish":
                generic = self.type_of(field(node, "type"))
                return generic and TypeName(generic.path, self._type_arguments(node))
            case "reference_type" | "pointer_type" | "type_binding" | "higher_ranked_trait_bound":
                return self.type_of(field(node, "type"))
            case "dynamic_type" | "abstract_type" | "qualified_type":
                return self.type_of(field(node, "trait") or field(node, "alias"))
            case "bracketed_type" | "bounded_type":
                types = [type for type in self.types_of(parts(node)) if type]
                return next((type for type in types if type.name not in _MARKER_TRAITS), None)
            case "array_type":
                return ir.built_in(ir.ARRAY, self.type_of(field(node, "element")))
            case "tuple_type":
                return ir.built_in(ir.TUPLE, *self.types_of(parts(node)))
            case "function_type":
                taken = self.types_of(parts(field(node, "parameters")))
                return ir.function_type(taken, self.type_of(field(node, "return_type")))
        return None

    def _type_arguments(self, node: Node | None) -> tuple[TypeName | None, ...]:
        return self.types_of([part for part in parts(field(node, "type_arguments")) if part.type != "lifetime"])

    def _parameters(self, written: list[Node]) -> tuple[list[Parameter], Expr]:
        """Parameters, and the statements that take apart those that are patterns."""
        parameters, patterns = [], []
        for place, node in enumerate(written):
            pattern = field(node, "pattern") if node.type == "parameter" else node
            name = self.text(pattern) if kind(pattern) == "identifier" else f"${place}"
            parameters.append(Parameter(name, self.type_of(field(node, "type")) if node.type == "parameter" else None))
            if kind(pattern) != "identifier":
                patterns.append(self._match(pattern, ir.Name(name, 0)))
        return parameters, effects(*patterns)

    # Patterns and statements.

    def _match(self, pattern: Node | None, value: Expr) -> Expr:
        match kind(pattern):
            case "identifier" if not self.text(pattern)[:1].isupper():
                return self.let(self.text(pattern), value)
            case "ref_pattern" | "mut_pattern" | "reference_pattern":
                return self._match(last(pattern), value)
            case "or_pattern" | "captured_pattern":
                kept, whole = self.keep(value)
                return effects(kept, *[self._match(option, whole) for option in parts(pattern)])
            case "tuple_pattern" if pattern:
                items = [item for item in pattern.children if item.is_named or item.type == "_"]
                return self.unpack(items, value, self._match)
            case "slice_pattern":
                kept, each = self.keep(self.protocol(value, ir.INDEX, None))
                return effects(kept, *[self._match(item, each) for item in parts(pattern)])
            case "tuple_struct_pattern" if pattern:
                variant, *items = [item for item in pattern.children if item.is_named or item.type == "_"]
                if (name := self.text(variant)) in ("Some", "Ok", "Err"):
                    return self._match(
                        last(pattern) if items else None, self.step(value, ir.Item(int(name == "Err"), 0))
                    )
                return effects(value, self.unpack(items, self.lower(variant), self._match))
            case "struct_pattern":
                kept, whole = self.keep(value)
                lowered = [kept, self.typed(field(pattern, "type"))]
                for item in children(pattern, "field_pattern"):
                    part, inner = self.member(whole, field(item, "name")), field(item, "pattern")
                    lowered.append(
                        self._match(inner, part) if inner else self.let(self.text(field(item, "name")), part)
                    )
                return effects(*lowered)
        return effects(value, self.lower(pattern))

    def on_let_declaration(self, node: Node) -> Expr:
        pattern, written, value = field(node, "pattern"), field(node, "type"), self.lower_field(node, "value")
        if written and self.type_of(written):
            value = self.typed(written, value)
        return effects(self.lower_field(node, "alternative"), self._match(pattern, value))

    on_let_condition = on_let_declaration

    def on_if_expression(self, node: Node) -> Expr:
        taken = block(self.lower_field(node, "condition"), self.lower_field(node, "consequence"))
        return ir.Operator(ir.EITHER, [taken, self.lower_field(node, "alternative")])

    def on_match_expression(self, node: Node) -> Expr:
        kept, subject = self.keep(self.lower_field(node, "value"))
        arms = []
        for arm in children(field(node, "body"), "match_arm"):
            pattern = field(arm, "pattern")
            guard = field(pattern, "condition")
            matched = self._match(first(pattern), subject) if first(pattern) != guard else None
            arms.append(block(matched, self.lower(guard), self.lower_field(arm, "value")))
        return sequence(kept, ir.Operator(ir.EITHER, arms))

    def on_for_expression(self, node: Node) -> Expr:
        each = self._match(field(node, "pattern"), self.protocol(self.lower_field(node, "value"), ir.EACH, node))
        return block(each, self.lower_field(node, "body"))

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        return self.name(node)

    def on_self(self, node: Node) -> Expr:
        return ir.This()

    def on_scoped_identifier(self, node: Node) -> Expr:
        path = field(node, "path")
        return self.member(ir.Static(self.type_of(path), self.line(path)), field(node, "name"))

    def on_field_expression(self, node: Node) -> Expr:
        value, name = self.lower_field(node, "value"), field(node, "field")
        if kind(name) == "integer_literal" and re.fullmatch(r"\d\d?", self.text(name)):
            return self.step(value, ir.Item(int(self.text(name)), self.line(name)))
        return self.member(value, name)

    def on_try_expression(self, node: Node) -> Expr:
        return self.step(self.lower(first(node)), ir.Item(0, 0))

    def on_return_expression(self, node: Node) -> Expr:
        return ir.Return(self.lower(first(node)), leaves=False)  # a closure's type is that of its last expression

    def on_integer_literal(self, node: Node) -> Expr:
        return ir.Typed(None, 0, ir.Literal("integer", self.text(node)))  # its type is decided by its use

    def on_await_expression(self, node: Node) -> Expr:
        return self.protocol(self.lower(first(node)), ir.AWAIT, node)

    def on_unary_expression(self, node: Node) -> Expr:
        return self.unary(kind(node.child(0)), node, self.lower(last(node)))

    def on_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def on_assignment_expression(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator")) or "="
        return effects(self.store(self.lower_field(node, "left"), sign, self.lower_field(node, "right"), node))

    on_compound_assignment_expr = on_assignment_expression

    def on_string_literal(self, node: Node) -> Expr:
        return self.string(node)

    on_raw_string_literal = on_string_literal

    def on_macro_definition(self, node: Node) -> Expr:
        return self._unread(self.text(node), self.line(node))

    def _unread(self, tokens: str, line: int) -> Expr:
        """Own up to the calls in tokens that do not parse."""
        self.note_strings(tokens, line)
        calls = re.finditer(r"\b([a-z_]\w*)\(", tokens[:10_000])
        return effects(*[self.invoke(None, call[1], line + tokens.count("\n", 0, call.start())) for call in calls])

    def on_index_expression(self, node: Node) -> Expr:
        value, index = self.lower(first(node)), last(node)
        if kind(index) == "range_expression":
            return sequence(self.lower(index), value)
        return self.protocol(value, ir.INDEX, node, self.lower(index))

    def on_call_expression(self, node: Node) -> Expr:
        function, listed = field(node, "function"), field(node, "arguments")
        is_generic = kind(function) == "generic_function"
        callee = self.lower(field(function, "function") if is_generic else function)
        return self.call(
            callee, self.line(listed), self.arguments(listed), self._type_arguments(function) if is_generic else ()
        )

    def on_struct_expression(self, node: Node) -> Expr:
        entries = []
        for item in parts(field(node, "body")):
            name = None if item.type == "base_field_initializer" else field(item, "field") or first(item)
            entries.append(ir.FieldValue(self.text(name), self.line(name), self.lower(last(item))))
        return ir.Record(self.type_of(field(node, "name")), self.line(node), entries)

    def on_closure_expression(self, node: Node) -> Expr:
        listed = field(node, "parameters")
        parameters, patterns = self._parameters(
            [p for p in (listed.children if listed else ()) if p.is_named or p.type == "_"]
        )
        result = self.type_of(field(node, "return_type"))
        return self.closure(node, parameters, lambda: sequence(patterns, self.lower_field(node, "body")), result)

    def on_type_cast_expression(self, node: Node) -> Expr:
        return self.typed(field(node, "type"), self.lower_field(node, "value"))

    def on_tuple_expression(self, node: Node) -> Expr:
        return ir.Operator(ir.TUPLE, self.lower_all(parts(node)))

    def on_array_expression(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    def on_macro_invocation(self, node: Node) -> Expr:
        """A macro's tokens are read as arguments or as statements, if they parse as either."""
        tokens = last(node)
        text, line = self.text(tokens)[1:-1], self.line(tokens)
        if not re.search(r"[(.{]|::|\b[A-Z]", text):
            self.note_strings(text, line)
            return None
        macro = self.text(field(node, "macro"))
        for before, after in (("[", "]"), ("{", "}")) if self._macro_depth < _DEEPEST_MACRO else ():
            with self.fragment(f"const _: () = {before}{text}{after};", line) as root:
                if not root.has_error:
                    self._macro_depth += 1
                    value = field(first(root), "value")
                    lowered = self.lower(value) if self.in_code or before == "[" or not value else self.search(value)
                    self._macro_depth -= 1
                    if macro == "format" and isinstance(lowered, ir.Operator):
                        return ir.Typed(None, 0, _formatted(lowered.operands))
                    return lowered if macro == "vec" else effects(lowered)
        return self._unread(text, line)


def _formatted(arguments: list[Expr]) -> Expr:
    """`format!("{}/{id}", root)` as a concatenation."""
    if not arguments or not isinstance(template := arguments[0], ir.Text):
        return effects(*arguments)
    remaining = arguments[1:]
    pieces: list[Expr] = []
    for place, part in enumerate(re.split(r"\{(\w*)(?::[^{}]*)?\}", template.text)):
        if place % 2 == 0:
            pieces.append(ir.Text(part))
        elif part:
            pieces.append(ir.Name(part, 0))
        else:
            pieces.append(remaining.pop(0) if remaining else None)
    return sequence(*remaining, ir.Operator(ir.CONCAT, pieces))
