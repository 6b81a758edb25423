"""The types, declarators and expressions of C and C++. Pointers and arrays are what they point to."""

import re
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Annotation, Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, first, kind, last, parts

RECORDS = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_SIMPLE_TYPES = {"float": "double", "double": "double", "bool": "bool", "void": "void", "char": "char"}


class Declarator(NamedTuple):
    name: Node | None
    function: Node | None  # the declarator with the parameters, of a function or a pointer to one
    is_function: bool
    marks: str  # `*` and `&`, as they apply to the base type
    value: Node | None
    is_array: bool


def declarator(node: Node | None) -> Declarator:
    function, is_function, marks, value, is_array = None, False, "", None, False
    while node and node.type.endswith("declarator"):
        if node.type == "init_declarator":
            value = field(node, "value")
        elif "function" in node.type:
            function, is_function = node, True
        elif mark := "&" if "reference" in node.type else "*" if "pointer" in node.type or "array" in node.type else "":
            marks += "" if function else mark
            is_function, is_array = False, is_array or "array" in node.type
        node = field(node, "declarator") or (last(node) if "reference" in node.type or "parenth" in node.type else None)
    return Declarator(node, function, is_function, marks, value, is_array)


class CExpressionLowerer(Lowerer):
    overloads = True
    transparent = "parenthesized_expression expression_statement comma_expression"
    defines_operators = True
    string_contents = ("string_content", "raw_string_content", "escape_sequence")
    string_marks = ("raw_string_delimiter",)
    blocks = "compound_statement for_statement catch_clause"
    ignored = "preproc_call friend_declaration attribute_specifier attribute_declaration static_assert_declaration"
    literals: ClassVar = {
        "char_literal": "char",
        "true": "bool",
        "false": "bool",
        "null": ir.NULL,
    }

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "type_identifier" | "namespace_identifier" | "identifier" | "field_identifier":
                return ir.named(self.text(node))
            case "primitive_type" | "sized_type_specifier":
                return ir.built_in(_SIMPLE_TYPES.get(self.text(node), "int"))
            case "type_descriptor":
                return self.declared_type(self.type_of(field(node, "type")), declarator(field(node, "declarator")))
            case "template_type" | "template_function":
                generic = self.type_of(field(node, "name"))
                return generic and TypeName(generic.path, self.types_of(parts(field(node, "arguments"))))
            case "qualified_identifier":
                outer = self.type_of(field(node, "scope")) if field(node, "scope") else ir.named("")
                inner = self.type_of(field(node, "name"))
                return outer and inner and TypeName((*outer.path, *inner.path), inner.arguments)
            case "dependent_type":
                return self.type_of(first(node))
            case record if record in RECORDS:
                return self.type_of(field(node, "name"))
        return None

    def declared_type(self, base: TypeName | None, declared: Declarator) -> TypeName | None:
        if "*" in declared.marks and base == ir.built_in("char"):
            base = ir.built_in("chars")
        if declared.function and not declared.is_function:
            return ir.function_type([parameter.type for parameter in self.parameters(declared.function)], base)
        # Indexing must tell an array of containers from one of them.
        if declared.is_array and base and base.arguments:
            return ir.built_in(ir.ARRAY, base)
        is_class = self.language == "cpp" and base and not base.is_built_in
        return ir.named(ir.POINTER, base) if is_class and "*" in declared.marks else base

    def parameters(self, function: Node | None) -> list[Parameter]:
        """A parameter's label is its type with no qualifiers, by which a prototype finds its definition."""
        parameters = []
        listed = field(function, "parameters")
        for written in listed.children if listed else ():
            if written.type in ("...", "variadic_parameter", "variadic_parameter_declaration"):
                parameters.append(Parameter("", None, ir.VARIADIC, label="...", spelling="..."))
            elif written.type.endswith("parameter_declaration"):
                base, declared = field(written, "type"), declarator(field(written, "declarator"))
                spelling = self.compact(base) + declared.marks + ("()" if declared.function else "")
                if declared.marks and child(written, "type_qualifier"):
                    spelling = f"const {spelling}"
                if spelling != "void":
                    default, name = field(written, "default_value"), self.text(declared.name)
                    mode = ir.OPTIONAL if default else ir.REQUIRED
                    type = self.declared_type(self.type_of(base), declared)
                    label = re.sub(r"\w+::|struct ", "", spelling)
                    parameters.append(Parameter(name, type, mode, self.lower(default), label, spelling))
        return parameters

    def local(self, base: Node | None, written: Node | None, value: Expr = None) -> Expr:
        declared = declarator(written)
        type, line = self.declared_type(self.type_of(base), declared), self.line(declared.name)
        if kind(written) == "structured_binding_declarator" or (declared.name is None and written):
            names = re.findall(r"\w+", self.text(written).partition("]")[0])
            return effects(value, self.lower(declared.value), *[self.let(name, None) for name in names])
        constructs = self.language == "cpp" and not declared.marks and type and not type.is_built_in
        if declared.is_function:  # `T x(a, b);` parses as a prototype
            if self.language == "c":
                return None
            given = [
                self.name(part) if self.text(part).isidentifier() else None
                for part in parts(field(declared.function, "parameters"))
            ]
            value = ir.New(type, line, Arguments(given))
        elif constructs and not value and kind(declared.value) in ("", "argument_list", "initializer_list"):
            value = ir.New(type, line, self.arguments(declared.value))
        return self.let(self.text(declared.name), value or self.initializer(type, declared.value), type, line)

    def initializer(self, type: TypeName | None, node: Node | None) -> Expr:
        """The value that a variable starts with: `{.size = 1}` names fields of its type."""
        if kind(node) != "initializer_list":
            return self.lower(node)
        entries = []
        for item in parts(node):
            name = first(child(item, "field_designator")) if item.type == "initializer_pair" else None
            value = field(item, "value") if name else item
            entries.append(
                ir.FieldValue(self.text(name), self.line(name), self.initializer(None if name else type, value))
            )
        record = ir.Record(type, 0, entries)
        return record if type else effects(record)

    def on_initializer_list(self, node: Node) -> Expr:
        return self.initializer(None, node)

    def on_initializer_pair(self, node: Node) -> Expr:
        return effects(self.member(None, first(child(node, "field_designator"))), self.search(node))

    def annotations_of(self, node: Node) -> list[Annotation]:
        """`[[name(…)]]` and `__attribute__((name(…)))`, before or after the declarator."""
        annotations = []
        for holder in (node, field(node, "declarator")):
            for group in children(holder, "attribute_declaration", "attribute_specifier"):
                for item in children(group, "attribute") or parts(first(group)):
                    name = self.text(field(item, "name") or field(item, "function") or item).strip("_")
                    annotations.append(Annotation(name, self.line(item), self.arguments(child(item, "argument_list"))))
        return annotations

    def on_for_range_loop(self, node: Node) -> Expr:
        each = self.protocol(self.lower_field(node, "right"), ir.EACH, node)
        return block(self.local(field(node, "type"), field(node, "declarator"), each), self.lower_field(node, "body"))

    def on_parameter_declaration(self, node: Node) -> Expr:
        name = declarator(field(node, "declarator")).name
        return self.let(self.text(name), None, self.type_of(field(node, "type")), self.line(node))

    def on_identifier(self, node: Node) -> Expr:
        return self.name(node)

    def on_this(self, node: Node) -> Expr:
        return ir.This()

    def on_number_literal(self, node: Node) -> Expr:
        return ir.Literal("double" if "." in self.text(node) else "int", self.text(node))

    def on_string_literal(self, node: Node) -> Expr:
        return self.string(node)

    on_raw_string_literal = on_string_literal

    def on_concatenated_string(self, node: Node) -> Expr:
        return ir.Operator(ir.CONCAT, self.lower_all(parts(node)))

    def on_assignment_expression(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator"))
        return self.store(self.lower_field(node, "left"), sign, self.lower_field(node, "right"), node)

    def on_return_statement(self, node: Node) -> Expr:
        return ir.Return(self.lower(first(node)), leaves=False)

    def on_update_expression(self, node: Node) -> Expr:
        return self.unary(kind(field(node, "operator")), node, written_to(self.lower_field(node, "argument"), "both"))

    def on_unary_expression(self, node: Node) -> Expr:
        sign, operand = kind(field(node, "operator")), self.lower_field(node, "argument")
        if sign == "!":
            return self.operator(sign, operand)
        # Pointers are dropped, so `*p` cannot be told from a call of `operator*`.
        return operand if sign in "&*" else self.unary(sign, node, operand)

    on_pointer_expression = on_unary_expression

    def on_sizeof_expression(self, node: Node) -> Expr:
        return ir.Typed(ir.built_in("int"), 0, self.search(node))

    def on_type_descriptor(self, node: Node) -> Expr:
        return self.typed(node)

    def on_qualified_identifier(self, node: Node) -> Expr:
        type = self.type_of(node)
        if type is None:
            return None
        return self.step(ir.Static(TypeName(type.path[:-1]), self.line(node)), ir.Member(type.name, self.line(node)))

    def on_template_function(self, node: Node) -> Expr:
        return self.lower_field(node, "name")

    def on_field_expression(self, node: Node) -> Expr:
        target, name = self.lower_field(node, "argument"), field(node, "field")
        if self.language == "cpp" and kind(field(node, "operator")) == "->" and target != ir.This():
            target = self.protocol(target, ir.DEREF, node)
        if kind(name) == "qualified_identifier":
            return sequence(target, self.lower(name))
        return self.member(target, field(name, "name") or name)

    def on_subscript_expression(self, node: Node) -> Expr:
        return self.protocol(self.lower_field(node, "argument"), ir.INDEX, node, self.lower(last(node)))

    def on_call_expression(self, node: Node) -> Expr:
        function, listed = field(node, "function"), field(node, "arguments")
        named = self.type_of(function) if kind(function) in ("template_function", "qualified_identifier") else None
        if named and named.path[0] in _CASTS and named.arguments:
            return ir.Typed(named.arguments[0], self.line(node), self.lower(listed))
        return self.call(
            self.lower(function), self.line(listed), self.arguments(listed), named.arguments if named else ()
        )

    def on_new_expression(self, node: Node) -> Expr:
        created = ir.New(self.type_of(field(node, "type")), self.line(node), self.arguments(field(node, "arguments")))
        return sequence(self.lower_field(node, "placement"), self.lower_field(node, "declarator"), created)

    def on_compound_literal_expression(self, node: Node) -> Expr:
        return ir.New(self.type_of(field(node, "type")), self.line(node), self.arguments(field(node, "value")))

    def on_cast_expression(self, node: Node) -> Expr:
        return self.typed(field(node, "type"), self.lower_field(node, "value"))

    def on_conditional_expression(self, node: Node) -> Expr:
        options = self.lower_field(node, "consequence"), self.lower_field(node, "alternative")
        return sequence(self.lower_field(node, "condition"), ir.Operator(ir.EITHER, [*options]))

    def on_binary_expression(self, node: Node) -> Expr:
        left, right = field(node, "left"), field(node, "right")
        if any(kind(operand) == "this" or kind(field(operand, "operator")) == "&" for operand in (left, right)):
            return self.operator(self.text(field(node, "operator")), self.lower(left), self.lower(right))  # pointers
        return self.binary(node)

    def on_lambda_expression(self, node: Node) -> Expr:
        return self.closure(node, self.parameters(field(node, "declarator")), lambda: self.lower_field(node, "body"))
