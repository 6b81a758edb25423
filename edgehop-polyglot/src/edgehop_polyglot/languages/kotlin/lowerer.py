"""Kotlin's syntax, lowered. A companion's members count as static members of its class."""

import re
from collections.abc import Iterator
from typing import ClassVar

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.entries import UNLISTED
from edgehop_polyglot.engine.ir import Annotation, Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    concatenation,
    effects,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import blank, child, children, field, fields, first, kind, last, parts
from edgehop_polyglot.languages import jvm

EXPECT, ACTUAL = ir.FIRST_FREE_FLAG, ir.FIRST_FREE_FLAG << 1
WHOLE_NUMBER = "literal"  # the type of `1`, which fits every kind of integer
_FLAGS = {"abstract": ir.IS_ABSTRACT, "private": ir.IS_PRIVATE, "expect": EXPECT, "actual": ACTUAL}
_FLAGS |= {"override": ir.IS_OVERRIDE, "operator": ir.IS_IMPLICIT}
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_VARIANCES: dict[str, ir.Variance] = {"in": "in", "out": "out"}
_KEYWORDS = {"true": "Boolean", "false": "Boolean", "null": ir.NULL}
_CONSTRUCTOR_BELOW = re.compile(
    rb"(\bclass \w+(?:<[^<>\n]*>)?)((?:\n[ \t]*//.*)*\n[ \t]*)((?:@?\w+ ){0,4}constructor\()"
)
_SIMPLE_TEMPLATE = re.compile(r"(?<!\\)\$([^\W\d]\w*)")
_CLOSING_BRACE = re.compile(rb"(?<=[^\s{;]) (?=\})")
_LONE_ANNOTATION = re.compile(rb"^[ \t]*@(?!Test\b|\w*Mapping\b)[\w:.]+(?:\(.*\))?[ \t]*$", re.MULTILINE)


class KotlinLowerer(Lowerer):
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

    def repairs(self, source: bytes) -> Iterator[bytes]:
        """The grammar wants a constructor on its class's line, and a line to end before a closing brace."""
        yield (source := _CONSTRUCTOR_BELOW.sub(rb"\1 \3\2", source))
        yield (source := _CLOSING_BRACE.sub(b";", source))
        yield _LONE_ANNOTATION.sub(blank, source)

    def lower_file(self, root: Node) -> Expr:
        self.file.symbol.scope = ir.ROOT + self.compact(first(child(root, "package_header")))
        self.file.searched = (self.file.symbol.key, self.file.symbol.scope)
        return self.search(root)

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
                *receiver, result = self.types_of(children(node, *_TYPES)) or [None]
                taken = self.types_of(parts(child(node, "function_type_parameters")))
                return ir.built_in(
                    ir.RECEIVER_FUNCTION_TYPE if receiver else ir.FUNCTION_TYPE, *receiver, *taken, result
                )
        return None

    def _type_in(self, node: Node | None) -> TypeName | None:
        return self.type_of(child(node, *_TYPES))

    def _around(self, node: Node, middle: Node | None) -> tuple[Node | None, Node | None]:
        """The types written before and after part of a declaration: its receiver and its result."""
        types, start = children(node, *_TYPES), middle.start_byte if middle else 0
        return next((t for t in types if t.start_byte < start), None), next(
            (t for t in types if t.start_byte > start), None
        )

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        parameters = []
        for written in parts(child(node, "type_parameters")):
            mark = self.text(child(child(written, "type_parameter_modifiers"), "variance_modifier"))
            name, bounds = self.text(child(written, "identifier")), self.types_of(children(written, *_TYPES))
            parameters.append(ir.TypeParameter(name, bounds, _VARIANCES.get(mark, "none")))
        return tuple(parameters)

    def _value_in(self, node: Node | None) -> Node | None:
        """What follows `=`."""
        sign = child(node, "=")
        return next((part for part in parts(node) if sign and part.start_byte > sign.start_byte), None)

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters: list[Parameter] = []
        mode = ir.REQUIRED
        annotations: list[Annotation] = []
        for part in parts(node):
            if part.type == "parameter_modifiers":
                mode = ir.VARIADIC if "vararg" in self.text(part) else mode
                annotations = self._annotations_in(part)
            elif part.type in ("parameter", "class_parameter"):
                default, written = self._value_in(part), child(part, *_TYPES)
                mode = (
                    ir.VARIADIC if "vararg" in self.text(child(part, "modifiers")) else ir.OPTIONAL if default else mode
                )
                spelling = self.compact(written) + "..." * (mode == ir.VARIADIC)
                name = self.text(child(part, "identifier"))
                annotations += self.annotations_of(part)
                type = self.type_of(written)
                parameters.append(Parameter(name, type, mode, self.lower(default), None, spelling, annotations))
                mode, annotations = ir.REQUIRED, []
            elif parameters:
                parameters[-1] = parameters[-1]._replace(
                    mode=parameters[-1].mode or ir.OPTIONAL, default=self.lower(part)
                )
        return parameters

    def _flags(self, node: Node) -> int:
        flags = ir.IS_STATIC if self._is_companion and self.in_type else 0
        for modifier in parts(child(node, "modifiers")):
            flags |= _FLAGS.get(self.text(modifier), 0)
            if modifier.type == "annotation":
                named = self._type_in(child(modifier, "constructor_invocation") or modifier)
                flags |= ir.IS_TEST if named and named.name in jvm.TESTS else 0
        return flags

    def annotations_of(self, node: Node) -> list[Annotation]:
        return self._annotations_in(child(node, "modifiers"))

    def _annotations_in(self, modifiers: Node | None) -> list[Annotation]:
        annotations = []
        for written in children(modifiers, "annotation"):
            call = child(written, "constructor_invocation")
            arguments = self.arguments(child(call, "value_arguments"))
            annotations.append(self.annotation(written, self._type_in(call or written), arguments))
        return annotations

    # Declarations.

    def on_import(self, node: Node) -> Expr:
        is_wildcard, alias = bool(child(node, "*")), self.text(child(node, "identifier"))
        target = jvm.split_import(self.compact(first(node)).replace(".Companion.", "."), is_wildcard)
        return self.imports(
            node, ir.WILDCARD if is_wildcard else alias or target[-1], *target, home=self.file.symbol.key
        )

    def on_class_declaration(self, node: Node) -> Expr:
        name, body = field(node, "name"), child(node, "class_body", "enum_class_body")
        flags = self._flags(node)
        flavor = "enum" if kind(body) == "enum_class_body" else kind(child(node, "class", "interface", "object"))
        listed = [first(specifier) for specifier in parts(child(node, "delegation_specifiers"))]
        bases = tuple(filter(None, [self.type_of(base) or self._type_in(base) for base in listed]))
        self.begin(
            ir.TYPE,
            node,
            name,
            flavor,
            body=body,
            called=None if name else f"<{bases[0].name if bases else 'object'}>",
            distinct=not name,
            home=None if name else "",
            flags=flags | (ir.IS_INTERFACE if flavor == "interface" else 0),
            bases=bases,
            type_parameters=self._type_parameters(node),
        )
        for base in listed:
            if kind(base) == "explicit_delegation" and (delegated := self._type_in(base)):
                UNLISTED.put(self.entries, delegated.name, True)
        if flavor == "enum":
            self.implicit("values", ir.built_in(ir.ARRAY, ir.named(self.text(name))))
        was_companion, self._is_companion = self._is_companion, False
        lowered = effects(self._primary_constructor(node, listed), self.lower(body))
        self._is_companion = was_companion
        return self.end(lowered)

    on_object_declaration = on_object_literal = on_class_declaration

    def _primary_constructor(self, node: Node, bases: list[Node | None]) -> Expr:
        """It holds the call of the superclass's. Its parameters are properties, or in view of the initialisers."""
        written = child(node, "primary_constructor")
        listed = child(written, "class_parameters")
        parameters = self._parameters(listed)
        lowered: list[Expr] = []
        for part, parameter in zip(children(listed, "class_parameter"), parameters, strict=False):
            if child(part, "val", "var"):
                flags = ir.IS_PROPERTY | self._flags(part) & ir.IS_OVERRIDE
                lowered.append(self.variable(part, child(part, "identifier"), "property", parameter.type, flags=flags))
                if "data" in self.text(child(node, "modifiers")).split():
                    key = self.member_key("Property", self.here, parameter.name)
                    self.implicit(f"component{len(lowered)}", parameter.type, key=key)
            else:
                lowered.append(self.let(parameter.name, None, parameter.type))
        called = self.here.symbol.name
        prologue = written and self.begin_function(written, None, "constructor", parameters, called=called)
        calls = effects(prologue, *[self.lower(base) for base in bases])
        return effects(self.end(calls) if written else calls, *lowered)

    def on_constructor_invocation(self, node: Node) -> Expr:
        return ir.Initialize(self._type_in(node), self.line(node), self.arguments(child(node, "value_arguments")))

    def on_companion_object(self, node: Node) -> Expr:
        self._is_companion = True
        lowered = self.lower(child(node, "class_body"))
        self._is_companion = False
        self.implicit(
            self.text(field(node, "name")) or "Companion",
            ir.named(ir.CLASS_OF, ir.named(self.here.symbol.name)),
            kind=ir.FIELD,
        )
        return lowered

    def on_secondary_constructor(self, node: Node) -> Expr:
        body, delegation = child(node, "block"), child(node, "constructor_delegation_call")
        parameters = self._parameters(child(node, "function_value_parameters"))
        prologue = self.begin_function(
            node,
            child(node, "constructor"),
            "constructor",
            parameters,
            body=delegation or body,
            called=self.here.symbol.name,
        )
        receiver = ir.This() if child(delegation, "this") else ir.Super()
        arguments = self.arguments(child(delegation, "value_arguments"))
        call = delegation and self.invoke(receiver, ir.CONSTRUCTOR, self.line(delegation), arguments)
        return self.end(effects(prologue, call or ir.BaseConstructors(self.here.heading.line, ()), self.lower(body)))

    def on_enum_entry(self, node: Node) -> Expr:
        own = ir.named(self.here.symbol.name)
        created = ir.New(own, self.line(node), self.arguments(child(node, "value_arguments")))

        def value() -> Expr:
            if not (body := child(node, "class_body")):
                return created
            self.begin(
                ir.TYPE, node, None, "class", body=body, called=f"<{own and own.path[0]}>", home="", bases=(own,)
            )
            return effects(created, self.end(self.lower(body)))

        return self.variable(node, child(node, "identifier"), "enum member", own, value)

    def on_type_alias(self, node: Node) -> Expr:
        flags, variables = self._flags(node) | ir.IS_ALIAS, self._type_parameters(node)
        self.begin(
            ir.TYPE,
            node,
            field(node, "type"),
            "alias",
            flags=flags,
            type=self._type_in(node),
            type_parameters=variables,
        )
        return self.end()

    def on_function_declaration(self, node: Node) -> Expr:
        name, listed, body = field(node, "name"), child(node, "function_value_parameters"), child(node, "function_body")
        parameters = self._parameters(listed)
        receiver, result = self._around(node, listed)
        if node.type == "anonymous_function":
            return self.closure(node, parameters, lambda: self.lower(body), self.type_of(result))
        if self.in_code and not receiver:
            closure = self.closure(node, parameters, lambda: self.lower(body), self.type_of(result))
            return effects(self.let(self.text(name), None), self.let(self.text(name), closure))
        flags = self._flags(node)
        flags |= ir.IS_ABSTRACT if body is None and self.here.symbol.flags & ir.IS_INTERFACE else 0
        self.here.symbol.flags |= flags & ir.IS_TEST
        spellings = [f"this {self.compact(receiver)}"] * bool(receiver) + [p.spelling for p in parameters]
        prologue = self.begin_function(
            node,
            name,
            "method" if self.in_type else "function",
            parameters,
            body=body,
            suffix=f"({','.join(spellings)})",
            flags=flags,
            type=self.type_of(result),
            receiver=self.type_of(receiver),
            type_parameters=self._type_parameters(node),
        )
        lowered = self.lower(body)
        if child(body, "="):
            self.results.append(lowered)
        return self.end(sequence(prologue, lowered))

    on_anonymous_function = on_function_declaration

    def on_property_declaration(self, node: Node) -> Expr:
        declared = child(node, "variable_declaration", "multi_variable_declaration")
        if self.in_code or kind(declared) != "variable_declaration":
            return self._local(declared, self._initial(node))
        receiver = self._around(node, declared)[0]
        return self.variable(
            node,
            child(declared, "identifier"),
            "property",
            self._type_in(declared),
            lambda: sequence(
                self.lower(child(node, "setter")), self._initial(node), *self.lower_all(children(node, "getter"))
            ),
            body=self._value_in(node) or child(node, "getter", "property_delegate"),
            suffix=f"(this {self.compact(receiver)})" if receiver else "",
            flags=self._flags(node) | ir.IS_PROPERTY,
            receiver=self.type_of(receiver),
        )

    def _initial(self, node: Node) -> Expr:
        delegate = first(child(node, "property_delegate"))
        if self.text(first(delegate)) == "lazy" and isinstance(closure := self.lower(last(delegate)), ir.Lambda):
            return closure.body
        if delegate:
            kept, held = self.keep(self.lower(delegate))
            reads = self.protocol(held, ir.DELEGATE, delegate, None, None)
            writes = self.protocol(held, ir.DELEGATE, delegate, None, None, None) if child(node, "var") else None
            return effects(kept, reads, writes)
        return self.lower(self._value_in(node))

    def on_getter(self, node: Node) -> Expr:
        name = self.text(child(node, "identifier"))
        return block(
            self.let(name, None, self.here.symbol.type) if name else None, self.lower(child(node, "function_body"))
        )

    on_setter = on_getter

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
        return ir.Static(self.type_of(first(node)), self.line(node)) if kind(first(node)) in _TYPES else ir.Super()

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
