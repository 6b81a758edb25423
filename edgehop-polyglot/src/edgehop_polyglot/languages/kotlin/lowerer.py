"""Kotlin's declarations, lowered. A companion's members count as static members of its class."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import UNLISTED
from edgehop_polyglot.engine.ir import Annotation, Expr
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
    sequence,
)
from edgehop_polyglot.engine.syntax import blank, child, children, field, first, kind, last, parts
from edgehop_polyglot.languages import jvm
from edgehop_polyglot.languages.kotlin.expressions import (
    TYPES,
    KotlinExpressionLowerer,
)

EXPECT, ACTUAL = ir.FIRST_FREE_FLAG, ir.FIRST_FREE_FLAG << 1
_FLAGS = {"abstract": ir.IS_ABSTRACT, "private": ir.IS_PRIVATE, "expect": EXPECT, "actual": ACTUAL}
_FLAGS |= {"override": ir.IS_OVERRIDE, "operator": ir.IS_IMPLICIT}
_VARIANCES: dict[str, ir.Variance] = {"in": "in", "out": "out"}
_CONSTRUCTOR_BELOW = re.compile(
    rb"(\bclass \w+(?:<[^<>\n]*>)?)((?:\n[ \t]*//.*)*\n[ \t]*)((?:@?\w+ ){0,4}constructor\()"
)
_CLOSING_BRACE = re.compile(rb"(?<=[^\s{;]) (?=\})")
_LONE_ANNOTATION = re.compile(rb"^[ \t]*@(?!Test\b|\w*Mapping\b)[\w:.]+(?:\(.*\))?[ \t]*$", re.MULTILINE)


class KotlinLowerer(KotlinExpressionLowerer):
    def repairs(self, source: bytes) -> Iterator[bytes]:
        """The grammar wants a constructor on its class's line, and a line to end before a closing brace."""
        yield (source := _CONSTRUCTOR_BELOW.sub(rb"\1 \3\2", source))
        yield (source := _CLOSING_BRACE.sub(b";", source))
        yield _LONE_ANNOTATION.sub(blank, source)

    def package_scope(self, root: Node) -> str:
        return ir.ROOT + self.compact(first(child(root, "package_header")))

    def lower_file(self, root: Node) -> Expr:
        self.file.symbol.scope = self.package_scope(root)
        self.file.searched = (self.file.symbol.key, self.file.symbol.scope)
        return self.search(root)

    def _around(self, node: Node, middle: Node | None) -> tuple[Node | None, Node | None]:
        """The types written before and after part of a declaration: its receiver and its result."""
        types, start = children(node, *TYPES), middle.start_byte if middle else 0
        return next((t for t in types if t.start_byte < start), None), next(
            (t for t in types if t.start_byte > start), None
        )

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        parameters = []
        for written in parts(child(node, "type_parameters")):
            mark = self.text(child(child(written, "type_parameter_modifiers"), "variance_modifier"))
            name, bounds = self.text(child(written, "identifier")), self.types_of(children(written, *TYPES))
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
                default, written = self._value_in(part), child(part, *TYPES)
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
            distinct=True,  # overloads may differ in type arguments or bounds alone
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
