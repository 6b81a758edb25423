"""Java's syntax, lowered."""

from typing import ClassVar

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Annotation, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts
from edgehop_polyglot.languages import jvm
from edgehop_polyglot.languages.java import lombok, words

_FLAGS = {"static": ir.IS_STATIC, "abstract": ir.IS_ABSTRACT, "private": ir.IS_PRIVATE}
_TYPE_FLAVORS = {"annotation_type_declaration": "annotation"}


class JavaLowerer(Lowerer):
    language = "java"
    tag = "java"
    overloads = True
    word_at = words.word_at
    _has_lombok = False
    transparent = "parenthesized_expression expression_statement"
    string_contents = ("string_fragment", "multiline_string_fragment", "escape_sequence")
    _switched: Expr = None  # the subject of the `switch` at hand
    blocks = "block for_statement try_with_resources_statement catch_clause constructor_body switch_rule"
    ignored = (
        "line_comment block_comment package_declaration module_declaration break_statement continue_statement modifiers"
    )
    literals: ClassVar = {"true": "boolean", "false": "boolean", "character_literal": "char", "null_literal": ir.NULL}

    def lower_file(self, root: Node) -> Expr:
        self.file.symbol.scope = ir.ROOT + self.compact(last(child(root, "package_declaration")))
        self.file.searched = (self.file.symbol.key, self.file.symbol.scope)
        self._has_lombok = b"lombok." in self._bytes
        return self.search(root)

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "type_identifier" | "identifier":
                name = self.text(node)
                return None if name == "var" or (name == "val" and self._has_lombok) else ir.named(name)
            case "integral_type" | "floating_point_type" | "boolean_type" | "void_type":
                return ir.built_in(self.text(node))
            case "generic_type":
                generic = self.type_of(first(node))
                return generic and TypeName(generic.path, self.types_of(parts(last(node))))
            case "scoped_type_identifier" | "field_access" | "scoped_identifier":
                outer = self.type_of(first(node))
                return outer and TypeName((*outer.path, self.text(last(node))), ())
            case "array_type":
                return self._dimensioned(self.type_of(field(node, "element")), node)
            case "wildcard":
                return ir.named(ir.BOUND, self.type_of(last(node)))
            case "annotated_type":
                return self.type_of(last(node))
        return None

    def _dimensioned(self, type: TypeName | None, node: Node | None) -> TypeName | None:
        for dimensions in fields(node, "dimensions"):
            for _ in range(1 if dimensions.type == "dimensions_expr" else min(self.text(dimensions).count("["), 9)):
                type = ir.built_in(ir.ARRAY, type)
        return type

    def _declared_type(self, declaration: Node, declarator: Node) -> TypeName | None:
        return self._dimensioned(self.type_of(field(declaration, "type")), declarator)

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        listed = parts(field(node, "type_parameters"))
        return tuple(
            [
                ir.TypeParameter(self.text(child(p, "type_identifier")), self.types_of(parts(child(p, "type_bound"))))
                for p in listed
            ]
        )

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters = []
        for written in parts(node):
            if written.type == "formal_parameter":
                type = self._dimensioned(self.type_of(field(written, "type")), written)
                name, annotations = self.text(field(written, "name")), self.annotations_of(written)
                parameters.append(Parameter(name, type, spelling=_spelling(type), annotations=annotations))
            elif written.type == "spread_parameter":
                type = next(filter(None, self.types_of(parts(written))), None)
                name = self.text(field(last(written), "name"))
                parameters.append(
                    Parameter(
                        name,
                        type,
                        ir.VARIADIC,
                        spelling=f"{_spelling(type)}...",
                        annotations=self.annotations_of(written),
                    )
                )
            elif written.type == "identifier":
                parameters.append(Parameter(self.text(written)))
        return parameters

    def _modifiers(self, node: Node) -> list[Node]:
        modifiers = node.child(0)
        return modifiers.children if modifiers and modifiers.type == "modifiers" else []

    def _flags(self, node: Node) -> int:
        flags = 0
        for modifier in self._modifiers(node):
            flags |= _FLAGS.get(modifier.type, 0)
            if modifier.is_named and (name := self.text(field(modifier, "name")).rpartition(".")[2]):
                flags |= ir.IS_TEST if name in jvm.TESTS else 0
                flags |= ir.IS_OVERRIDE if name == "Override" else 0
        return flags

    def annotations_of(self, node: Node) -> list[Annotation]:
        return [
            self.annotation(
                modifier, self.type_of(field(modifier, "name")), self.arguments(field(modifier, "arguments"))
            )
            for modifier in self._modifiers(node)
            if modifier.type.endswith("annotation")
        ]

    def on_annotation(self, node: Node) -> Expr:
        """One within another, or on a local variable."""
        return ir.New(self.type_of(field(node, "name")), self.line(node), self.arguments(field(node, "arguments")))

    on_marker_annotation = on_annotation

    def argument(self, node: Node) -> tuple[str, Expr]:
        if node.type != "element_value_pair":
            return "", self.lower(node)
        return self.text(field(node, "key")), self.lower_field(node, "value")

    # Declarations.

    def on_import_declaration(self, node: Node) -> Expr:
        is_wildcard = bool(child(node, "asterisk"))
        target = jvm.split_import(self.compact(first(node)), is_wildcard)
        return self.imports(node, ir.WILDCARD if is_wildcard else target[-1], *target, home=self.file.symbol.key)

    def on_class_declaration(self, node: Node) -> Expr:
        flavor = _TYPE_FLAVORS.get(node.type, node.type.partition("_")[0])
        name, body = field(node, "name"), field(node, "body")
        flags = self._flags(node)
        listed = parts(first(child(node, "super_interfaces", "extends_interfaces")))
        bases = self.types_of([*parts(field(node, "superclass")), *listed])
        symbol = self.begin(
            ir.TYPE,
            node,
            name,
            flavor,
            body=body,
            flags=flags & ~ir.IS_PRIVATE | (ir.IS_INTERFACE if flavor in ("interface", "annotation") else 0),
            bases=(*bases, ir.built_in("Enum")) if flavor == "enum" else bases,
            type_parameters=self._type_parameters(node),
        ).symbol
        own = ir.named(symbol.name)
        if flavor == "enum":
            self.implicit("values", ir.built_in(ir.ARRAY, own), flags=ir.IS_STATIC)
            self.implicit("valueOf", own, [Parameter("name", ir.built_in("String"))], flags=ir.IS_STATIC)
        elif flavor == "interface":
            self._describe_function(body)
        components = self._components(node) if flavor == "record" else None
        is_default = flavor == "class" and bases and not child(body, "constructor_declaration")
        constructed = ir.BaseConstructors(self.line(name), ()) if is_default else None
        members = self.lower(body)
        if self._has_lombok:
            lombok.Generator(self, node, self._declared_type).generate()
        return self.end(effects(components, constructed, members))

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration
    on_annotation_type_declaration = on_class_declaration

    def _describe_function(self, body: Node | None) -> None:
        """A lambda may stand for an interface that has one abstract method."""
        abstract = [method for method in children(body, "method_declaration") if not field(method, "body")]
        if len(abstract) == 1:
            taken = [parameter.type for parameter in self._parameters(field(abstract[0], "parameters"))]
            self.implicit(ir.CALLED, ir.function_type(taken, self.type_of(field(abstract[0], "type"))), kind=ir.FIELD)

    def _components(self, record: Node) -> Expr:
        written, body = field(record, "parameters"), field(record, "body")
        components = self._parameters(written)
        methods = [m for m in children(body, "method_declaration") if not parts(field(m, "parameters"))]
        accessors = {self.text(field(method, "name")) for method in methods}
        lowered = []
        for node, component in zip(parts(written), components, strict=False):
            lowered.append(self.variable(node, field(node, "name"), "field", component.type, called=component.name))
            if component.name not in accessors:
                self.implicit(component.name, component.type, key=lowered[-1].symbol.key)
        constructors = [self._parameters(field(c, "parameters")) for c in children(body, "constructor_declaration")]
        is_written = [c.type for c in components] in [[p.type for p in parameters] for parameters in constructors]
        if not is_written and not child(body, "compact_constructor_declaration"):
            self.implicit(ir.CONSTRUCTOR, None, components)
        return effects(*lowered)

    def on_method_declaration(self, node: Node) -> Expr:
        flags = self._flags(node)
        body = field(node, "body")
        is_compact = node.type == "compact_constructor_declaration"
        if body is None and self.here.symbol.flags & ir.IS_INTERFACE:
            flags |= ir.IS_ABSTRACT
        if flags & ir.IS_TEST:
            self.here.symbol.flags |= ir.IS_TEST
        prologue = self.begin_function(
            node,
            field(node, "name"),
            "constructor" if "constructor" in node.type else "method",
            self._parameters(field(node.parent.parent if is_compact and node.parent else node, "parameters")),
            body=body,
            flags=flags,
            type=self.type_of(field(node, "type")),
            type_parameters=self._type_parameters(node),
            distinct=True,  # overloads may differ in a type parameter's bound alone
        )
        is_implicit = node.type == "constructor_declaration" and not child(body, "explicit_constructor_invocation")
        constructed = ir.BaseConstructors(self.here.heading.line, ()) if is_implicit else None
        return self.end(sequence(prologue, constructed, self.lower(body or field(node, "value"))))

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration

    def on_field_declaration(self, node: Node) -> Expr:
        flags, type = self._flags(node), self.type_of(field(node, "type"))
        return effects(
            *[
                self.variable(
                    node, field(d, "name"), "field", self._dimensioned(type, d), field(d, "value"), flags=flags
                )
                for d in fields(node, "declarator")
            ]
        )

    on_constant_declaration = on_field_declaration

    def on_enum_constant(self, node: Node) -> Expr:
        own = ir.named(self.here.symbol.name)
        return self.variable(node, field(node, "name"), "enum member", own, lambda: self._create(node, own, node))

    def _create(self, node: Node, type: TypeName | None, at: Node | None) -> Expr:
        """`new`, and the anonymous class that may follow it."""
        created = ir.New(type, self.line(at), self.arguments(field(node, "arguments")))
        body = child(node, "class_body")
        if body is None or type is None:
            return created
        self.begin(
            ir.TYPE, node, None, "class", body=body, called=f"<{type.name}>", distinct=True, bases=(type,), home=""
        )
        return sequence(created, self.end(self.lower(body)))

    # Statements.

    def on_local_variable_declaration(self, node: Node) -> Expr:
        type = self.type_of(field(node, "type"))
        annotations = self.lower_all(modifier for modifier in self._modifiers(node) if modifier.is_named)
        return effects(*annotations, *[self._local(declarator, type) for declarator in fields(node, "declarator")])

    def _local(self, node: Node, type: TypeName | None, value: Expr = None) -> Expr:
        name = field(node, "name")
        value = value or self.lower_field(node, "value")
        return self.let(self.text(name), value, self._dimensioned(type, node), self.line(name))

    def on_resource(self, node: Node) -> Expr:
        name = field(node, "name")
        if name is None:
            return self.protocol(self.lower(first(node)), ir.ENTER, node)
        return effects(
            self._local(node, self.type_of(field(node, "type"))), self.protocol(self.name(name), ir.ENTER, node)
        )

    def on_catch_formal_parameter(self, node: Node) -> Expr:
        caught = self.types_of(parts(child(node, "catch_type")))
        return self._local(node, caught[0] if len(caught) == 1 else ir.named(ir.UNION, *caught))

    def on_enhanced_for_statement(self, node: Node) -> Expr:
        each = self.protocol(self.lower_field(node, "value"), ir.EACH, node)
        return block(self._local(node, self.type_of(field(node, "type")), each), self.lower_field(node, "body"))

    def on_type_pattern(self, node: Node) -> Expr:
        return self.let(self.text(last(node)), None, self.type_of(first(node)), self.line(node))

    on_record_pattern_component = on_type_pattern

    def on_switch_expression(self, node: Node) -> Expr:
        outer = self._switched
        kept, self._switched = self.keep(self.lower_field(node, "condition"))
        lowered, self._switched = self.lower_field(node, "body"), outer
        return effects(kept, lowered)

    def on_switch_label(self, node: Node) -> Expr:
        """A name is a member of the subject's enum, or else a constant."""
        members = [self.member(self._switched, label) for label in children(node, "identifier")]
        return effects(*members, self.search(node))

    def on_update_expression(self, node: Node) -> Expr:
        return written_to(self.lower(first(node)), "both")

    def on_labeled_statement(self, node: Node) -> Expr:
        return self.lower(last(node))

    def on_return_statement(self, node: Node) -> Expr:
        return ir.Return(self.lower(first(node)))

    def on_explicit_constructor_invocation(self, node: Node) -> Expr:
        receiver = self.lower_field(node, "constructor")
        return self.invoke(receiver, ir.CONSTRUCTOR, self.line(node), self.arguments(field(node, "arguments")))

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        return self.name(node)

    def on_this(self, node: Node) -> Expr:
        return ir.This()

    def on_super(self, node: Node) -> Expr:
        return ir.Super()

    def on_field_access(self, node: Node) -> Expr:
        target, name = field(node, "object"), field(node, "field")
        if kind(name) == "this":
            return ir.Typed(self.type_of(target), 0)
        return self.member(self.lower(target), name)

    def on_method_invocation(self, node: Node) -> Expr:
        target, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        receiver = self.lower(target)
        written = self.types_of(parts(listed)) if (listed := node.child_by_field_name("type_arguments")) else ()
        arguments = self.arguments(node.child_by_field_name("arguments"))
        if target is None:
            return ir.CallName(self.text(name), self.line(name), arguments, written)
        return self.step(receiver, ir.Invoke(self.text(name), self.line(name), arguments, written))

    def on_method_reference(self, node: Node) -> Expr:
        target, name = first(node), node.children[-1]
        is_type = kind(target) in ("generic_type", "type_identifier", "scoped_type_identifier", "array_type")
        receiver = ir.Static(self.type_of(target), self.line(target)) if is_type else self.lower(target)
        return self.step(receiver, ir.Refer(ir.CONSTRUCTOR if name.type == "new" else self.text(name), self.line(name)))

    def on_object_creation_expression(self, node: Node) -> Expr:
        written = field(node, "type")
        outer = self.lower(first(node)) if first(node) != written else None
        return sequence(outer, self._create(node, self.type_of(written), written))

    def on_array_creation_expression(self, node: Node) -> Expr:
        type = self._dimensioned(self.type_of(field(node, "type")), node)
        return ir.Typed(type, self.line(node), self.lower_field(node, "value") or self.search(node))

    def on_array_initializer(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    on_element_value_array_initializer = on_array_initializer

    def on_array_access(self, node: Node) -> Expr:
        return self.protocol(self.lower_field(node, "array"), ir.INDEX, node, self.lower_field(node, "index"))

    def on_class_literal(self, node: Node) -> Expr:
        return ir.Typed(ir.built_in("Class", self.type_of(first(node))), self.line(node))

    def on_cast_expression(self, node: Node) -> Expr:
        return self.typed(field(node, "type"), self.lower_field(node, "value"))

    def on_instanceof_expression(self, node: Node) -> Expr:
        type = self.type_of(field(node, "right"))
        declared = self._local(node, type) if field(node, "name") else self.lower_field(node, "pattern")
        return sequence(declared, ir.Test(type, self.line(node), effects(self.lower_field(node, "left"))))

    def on_assignment_expression(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator"))
        return self.store(self.lower_field(node, "left"), sign, self.lower_field(node, "right"))

    def on_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def on_unary_expression(self, node: Node) -> Expr:
        return self.unary(kind(field(node, "operator")), node, self.lower_field(node, "operand"))

    def on_ternary_expression(self, node: Node) -> Expr:
        options = self.lower_field(node, "consequence"), self.lower_field(node, "alternative")
        return sequence(self.lower_field(node, "condition"), ir.Operator(ir.EITHER, [*options]))

    def on_lambda_expression(self, node: Node) -> Expr:
        written = field(node, "parameters")
        parameters = [Parameter(self.text(written))] if kind(written) == "identifier" else self._parameters(written)
        return self.closure(node, parameters, lambda: self.lower_field(node, "body"))

    def on_string_literal(self, node: Node) -> Expr:
        return self.text_literal(node, self.text(node).strip('"'))

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        return ir.Literal("long" if self.text(node)[-1:] in "lL" else "int", self.text(node))

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        return ir.Literal("float" if self.text(node)[-1:] in "fF" else "double", self.text(node))

    on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal


def _spelling(type: TypeName | None) -> str:
    """A parameter's type in an id: as written, less its type arguments."""
    if type is None:
        return "?"
    name = ".".join(type.path).removeprefix(ir.BUILT_IN)
    return f"{_spelling(type.arguments[0])}[]" if type.path[0] == ir.BUILT_IN + ir.ARRAY else name
