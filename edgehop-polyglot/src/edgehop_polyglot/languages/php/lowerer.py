"""PHP's syntax, lowered. Its names can be resolved from the file alone, so every type is written in full."""

import re
from typing import ClassVar

from tree_sitter import Node

from edgehop import Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Annotation, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    effects,
    maybe,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts

_UNTOLD = frozenset(("mixed", "object", "callable", "iterable", "void", "never", "resource"))
_SIMPLE = frozenset(("int", "float", "string", "bool", "true", "false", "null", "array"))
_COLLECTION = re.compile(r"([\w\\]+)\[\]|(?:array|list|iterable|non-empty-\w+)<(?:[\w-]+, ?)?([\w\\]+)>")
_TAG = re.compile(r"@(var|param|return)[ \t]+((?:[^\s<]|<[^>\n]*>)+)(?:[ \t]+(?:\.\.\.)?(\$\w+))?")
# A shape may say that a function gives an object of the class that it is given.
_TEMPLATES = {"T": ir.named("T"), "class-string<T>": ir.named(ir.CLASS_OF, ir.named("T"))}
_FLAGS = {"static_modifier": ir.IS_STATIC, "abstract_modifier": ir.IS_ABSTRACT}


class PhpLowerer(Lowerer):
    language = "php"
    tag = "php"
    infers_results = True
    transparent = "parenthesized_expression expression_statement clone_expression error_suppression_expression"
    ignored = "attribute_list text_interpolation"
    literals: ClassVar = {"null": ir.NULL, "integer": "int", "float": "float", "boolean": "bool"}
    operators: ClassVar = {".": ir.CONCAT, ".=": ir.CONCAT}
    string_contents = ("string_content", "nowdoc_string", "escape_sequence")

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(unit, text)
        self._namespace: tuple[str, ...] = ()
        self._aliases: dict[str, tuple[str, ...]] = {}
        self._function_aliases: dict[str, tuple[str, ...]] = {}

    @property
    def _home(self) -> str:
        return ir.ROOT + ".".join(self._namespace)

    def _full_name(self, written: str) -> tuple[str, ...]:
        head, *rest = written.split("\\")
        if not head:
            return tuple(rest)
        return *(self._namespace if head == "namespace" else self._aliases.get(head) or (*self._namespace, head)), *rest

    def _named(self, written: str) -> TypeName | None:
        if written in ("self", "static", "$this"):
            return ir.named(ir.SELF_TYPE)
        if written in _SIMPLE:
            return ir.built_in(written)
        if written in _UNTOLD or not re.fullmatch(r"[\w\\]+", written):
            return None
        return TypeName(("", *self._full_name(written)))

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "name" | "qualified_name" | "relative_name" | "named_type" | "primitive_type" | "relative_scope":
                return self._named(self.compact(node))
            case "optional_type" | "intersection_type":
                return self.type_of(first(node))
            case "union_type":
                return ir.named(ir.UNION, *self.types_of(parts(node)))
        return None

    def _documented(self, node: Node) -> dict[str, TypeName | None]:
        """The types in the doc comment before a declaration, by variable or by tag."""
        comment = node.prev_sibling
        tags = _TAG.findall(self.text(comment)) if kind(comment) == "comment" else []
        return {variable if tag == "param" else tag: self._documented_type(written) for tag, written, variable in tags}

    def _documented_type(self, written: str) -> TypeName | None:
        options: list[TypeName | None] = []
        for option in written.lstrip("?").split("|"):
            if collection := _COLLECTION.fullmatch(option):
                options.append(ir.built_in(ir.ARRAY, self._named(collection[1] or collection[2])))
            elif self.is_shape and option in _TEMPLATES:
                options.append(_TEMPLATES[option])
            elif not re.fullmatch(r"T|T[A-Z]\w*", option):  # a template's parameter
                options.append(self._named(option.partition("<")[0]))
        return options[0] if len(options) == 1 else ir.named(ir.UNION, *options)

    def _typed(self, written: Node | None, documented: TypeName | None) -> TypeName | None:
        type = self.type_of(written)
        return documented or type if type in (None, ir.built_in("array")) else type

    # Declarations.

    def on_namespace_definition(self, node: Node) -> Expr:
        self._namespace = tuple([self.text(name) for name in parts(field(node, "name"))])
        self._aliases, self._function_aliases = {}, {}
        return self.lower_field(node, "body")

    def on_namespace_use_declaration(self, node: Node) -> Expr:
        prefix, imports = self.compact(child(node, "namespace_name")), []
        for clause in children(field(node, "body") or node, "namespace_use_clause"):
            path = tuple(filter(None, f"{prefix}\\{self.compact(first(clause))}".split("\\")))
            if path:
                is_function = self.text(field(clause, "type") or field(node, "type")) == "function"
                (self._function_aliases if is_function else self._aliases)[
                    self.text(field(clause, "alias")) or path[-1]
                ] = path
                imports.append(self.imports(clause, "", ".".join(path[:-1]), path[-1]))
        return effects(*imports)

    def annotations_of(self, node: Node) -> list[Annotation]:
        return [
            self.annotation(written, self.type_of(first(written)), self.arguments(field(written, "parameters")))
            for group in parts(field(node, "attributes"))
            for written in parts(group)
        ]

    def _flags(self, node: Node) -> int:
        is_private = self.text(child(node, "visibility_modifier")) == "private"
        return sum({_FLAGS.get(part.type, 0) for part in parts(node)}) | (ir.IS_PRIVATE if is_private else 0)

    def on_class_declaration(self, node: Node) -> Expr:
        name, body, flavor = field(node, "name"), field(node, "body"), node.type.removesuffix("_declaration")
        traits = [trait for use in children(body, "use_declaration") for trait in parts(use)]
        listed = [*traits, *parts(child(node, "base_clause")), *parts(child(node, "class_interface_clause"))]
        bases = tuple(filter(None, self.types_of(listed)))
        flags = self._flags(node) | (ir.IS_INTERFACE if flavor == "interface" else 0)
        if name:
            flags |= ir.IS_TEST if self.text(name).endswith("Test") and bases else 0
            namespace = (".".join(self._namespace),)
            self.begin(
                ir.TYPE, node, name, flavor, body=body, home=self._home, flags=flags, bases=bases, target=namespace
            )
        else:
            called = f"<{bases[0].name if bases else 'class'}>"
            self.begin(ir.TYPE, node, None, "class", body=body, called=called, distinct=True, home="", bases=bases)
        return self.end(self.lower(body))

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration

    def on_method_declaration(self, node: Node) -> Expr:
        name, body, flags = field(node, "name"), field(node, "body"), self._flags(node)
        documented = self._documented(node)
        is_marked = re.search(r"\bTest\b", self.text(field(node, "attributes")))
        if self.here.symbol.flags & ir.IS_TEST and (is_marked or self.text(name).startswith("test")):
            flags |= ir.IS_TEST
        promoted = [
            self.variable(written, field(written, "name"), "field", self.type_of(field(written, "type")))
            for written in children(field(node, "parameters"), "property_promotion_parameter")
        ]
        is_method = node.type == "method_declaration"
        function = self.function(
            node,
            name,
            "constructor" if self.text(name) == "__construct" else "method" if is_method else "function",
            self._parameters(node, documented),
            body=body,
            home=None if is_method else self._home,
            target=(".".join(self._namespace),),
            type_parameters=(ir.TypeParameter("T"),) if self.is_shape else (),
            flags=flags | (0 if body else ir.IS_ABSTRACT),
            type=self._typed(field(node, "return_type"), documented.get("return")),
        )
        return effects(*promoted, function)

    on_function_definition = on_method_declaration

    def _parameters(self, node: Node, documented: dict[str, TypeName | None]) -> list[Parameter]:
        return [
            Parameter(
                name := self.text(field(written, "name")).lstrip("&"),
                self._typed(field(written, "type"), documented.get(name)),
                ir.VARIADIC if written.type == "variadic_parameter" else ir.OPTIONAL,
                self.lower_field(written, "default_value"),
                annotations=self.annotations_of(written),
            )
            for written in parts(field(node, "parameters"))
        ]

    def on_property_declaration(self, node: Node) -> Expr:
        type = self._typed(field(node, "type"), self._documented(node).get("var"))
        elements = children(node, "property_element")
        return effects(
            *[self.variable(node, field(e, "name"), "field", type, field(e, "default_value")) for e in elements]
        )

    def on_const_declaration(self, node: Node) -> Expr:
        home = None if self.in_type else self._home
        return effects(
            *[
                self.variable(node, first(e), "constant", None, last(e), home=home)
                for e in children(node, "const_element")
            ]
        )

    def on_enum_case(self, node: Node) -> Expr:
        return self.variable(node, field(node, "name"), "enum member", ir.named(ir.SELF_TYPE))

    # Statements.

    def on_assignment_expression(self, node: Node) -> Expr:
        return self._bind(field(node, "left"), self.lower_field(node, "right"))

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator"))
        return self.store(self.lower_field(node, "left"), sign, self.lower_field(node, "right"))

    def on_update_expression(self, node: Node) -> Expr:
        return written_to(self.lower_field(node, "argument"), "both")

    def _bind(self, target: Node | None, value: Expr) -> Expr:
        if kind(target) == "variable_name":
            return self.assign(self.text(target), value)
        if kind(target) in ("list_literal", "by_ref"):
            return self.unpack(parts(target), value, self._bind)
        if self.text(field(target, "object")) == "$this" and (owner := self.enclosing_type()):
            self.enrich(owner, "$" + self.text(field(target, "name")), value)
        return self.write(self.lower(target), value)

    def on_if_statement(self, node: Node) -> Expr:
        arms = [node, *fields(node, "alternative")]
        return ir.Branches([ir.Arm(self.lower_field(arm, "condition"), self.lower_field(arm, "body")) for arm in arms])

    def on_case_statement(self, node: Node) -> Expr:
        return maybe(self.search(node))

    on_default_statement = on_while_statement = on_case_statement

    def on_foreach_statement(self, node: Node) -> Expr:
        subject, target, *rest = [*parts(node), node, node][: max(len(parts(node)), 2)]
        if target == node:
            return self.search(node)
        key = self._bind(first(target), None) if target.type == "pair" else None
        each = self._bind(
            last(target) if target.type == "pair" else target, self.protocol(self.lower(subject), ir.EACH, node)
        )
        return effects(key, each, maybe(effects(*self.lower_all(rest))))

    def on_catch_clause(self, node: Node) -> Expr:
        caught = ir.Typed(ir.named(ir.UNION, *self.types_of(parts(field(node, "type")))), self.line(node))
        return maybe(effects(self._bind(field(node, "name"), caught), self.lower_field(node, "body")))

    def on_return_statement(self, node: Node) -> Expr:
        return self.returns(self.lower(first(node)))

    def on_throw_expression(self, node: Node) -> Expr:
        return ir.Return(self.search(node))

    on_continue_statement = on_throw_expression

    # Expressions.

    def on_variable_name(self, node: Node) -> Expr:
        return ir.This() if self.text(node) == "$this" else self.name(node)

    def _scope(self, node: Node | None) -> Expr:
        if self.text(node) == "parent":
            return ir.Super()
        type = self.type_of(node)
        return ir.Static(type, self.line(node)) if type else self.lower(node)

    def on_member_access_expression(self, node: Node) -> Expr:
        target, name = self.lower_field(node, "object"), field(node, "name")
        if kind(name) != "name":
            return effects(target, self.lower(name))
        return self.step(target, ir.Member(f"${self.text(name)}", self.line(name)))

    def on_scoped_property_access_expression(self, node: Node) -> Expr:
        if self.text(last(node)) == "class" and (type := self.type_of(first(node))):
            return ir.Static(type, self.line(node))
        return self.member(self._scope(first(node)), last(node))

    def on_member_call_expression(self, node: Node) -> Expr:
        scope, name = field(node, "scope"), field(node, "name")
        target = self._scope(scope) if scope else self.lower_field(node, "object")
        arguments = self.arguments(field(node, "arguments"))
        if kind(name) != "name":
            return effects(target, self.lower(name), *arguments.values)
        called = self.text(name)
        return self.invoke(target, ir.CONSTRUCTOR if called == "__construct" else called, self.line(name), arguments)

    on_nullsafe_member_access_expression = on_member_access_expression
    on_class_constant_access_expression = on_scoped_property_access_expression
    on_nullsafe_member_call_expression = on_scoped_call_expression = on_member_call_expression

    def on_function_call_expression(self, node: Node) -> Expr:
        function = field(node, "function")
        written, callee = self.compact(function) if "name" in kind(function) else "$", self.lower(function)
        if not written.startswith("$"):
            path = self._function_aliases.get(written) or ("\\" in written and self._full_name(written))
            callee = (
                ir.Special(path[-1], (ir.ROOT + ".".join(path[:-1]),))
                if path
                else ir.Special(written, (self._home, ir.ROOT))
            )
        return self.step(callee, ir.Apply(self.line(function), self.arguments(field(node, "arguments"))))

    def on_object_creation_expression(self, node: Node) -> Expr:
        written = first(node)
        if written and written.type == "anonymous_class":
            base = self.type_of(first(child(written, "base_clause")))
            created = ir.New(base, self.line(node), self.arguments(child(written, "arguments")))
            return sequence(created, self.on_class_declaration(written))
        return ir.New(self.type_of(written), self.line(written), self.arguments(child(node, "arguments")))

    def argument(self, node: Node) -> tuple[str, Expr]:
        return self.text(field(node, "name")), self.lower(last(node))

    def on_subscript_expression(self, node: Node) -> Expr:
        return self.protocol(self.lower(first(node)), ir.INDEX, node, *self.lower_all(parts(node)[1:]))

    def on_string(self, node: Node) -> Expr:
        return self.string(field(node, "value") or node)

    on_encapsed_string = on_heredoc = on_nowdoc = on_string

    def on_array_creation_expression(self, node: Node) -> Expr:
        items = [self.lower_all(parts(item)) or [None] for item in parts(node)]
        if all(len(item) == 1 for item in items):
            return ir.Operator(ir.ARRAY, [*[item[0] for item in items]])
        return self.mapping((item[0] if len(item) > 1 else None, item[-1]) for item in items)

    def on_binary_expression(self, node: Node) -> Expr:
        if kind(field(node, "operator")) == "instanceof":
            return ir.Test(self.type_of(field(node, "right")), self.line(node), self.lower_field(node, "left"))
        return self.binary(node)

    def on_unary_op_expression(self, node: Node) -> Expr:
        sign, operand = self.text(node.child(0)), self.lower(last(node))
        return self.unary(sign, node, operand) if sign == "-" else self.operator(sign, operand)

    def on_conditional_expression(self, node: Node) -> Expr:
        condition, taken, otherwise = (self.lower_field(node, name) for name in ("condition", "body", "alternative"))
        if not field(node, "body"):
            return ir.Operator(ir.EITHER, [condition, otherwise])
        return ir.Branches([ir.Arm(condition, taken), ir.Arm(None, otherwise)])

    def on_anonymous_function(self, node: Node) -> Expr:
        result = self.type_of(field(node, "return_type"))
        return self.closure(node, self._parameters(node, {}), lambda: self.lower_field(node, "body"), result)

    on_arrow_function = on_anonymous_function
