"""Swift's declarations, lowered. An optional is what it wraps."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Annotation, Expr
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
    labelled,
    sequence,
)
from edgehop_polyglot.engine.syntax import blank, child, children, field, first, kind, last, parts
from edgehop_polyglot.languages.swift.expressions import SwiftExpressionLowerer

_FLAGS = {"static": ir.IS_STATIC, "class": ir.IS_STATIC, "private": ir.IS_PRIVATE, "fileprivate": ir.IS_PRIVATE}
_FLAGS |= {"override": ir.IS_OVERRIDE}
_UNKNOWN_SYNTAX = re.compile(
    rb"^[ \t]*#(?:if|else|endif|error|warning).*|\bnonisolated\(unsafe\)|\bsending\b(?= [\w(@])", re.MULTILINE
)
_DELEGATES = re.compile(r"\b(?:super|self)\s*\.\s*init\b")
_EMPTY_TUPLE = re.compile(rb"(?:(?<=\()|(?<=: ))\(\)(?=[,)])")


class SwiftLowerer(SwiftExpressionLowerer):
    def repairs(self, source: bytes) -> Iterator[bytes]:
        yield _EMPTY_TUPLE.sub(b"[]", _UNKNOWN_SYNTAX.sub(blank, source))

    def lower_file(self, root: Node) -> Expr:
        self.file.symbol.scope = ir.ROOT + self.options
        self.file.searched = (self.file.symbol.key, self.file.symbol.scope)
        return self.search(root)

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        listed = children(child(node, "type_parameters"), "type_parameter")
        bounds = {self.text(first(parameter)): self.types_of(parts(parameter)[1:]) for parameter in listed}
        for constraint in map(first, children(child(node, "type_constraints"), "type_constraint")):
            if (name := self.text(first(constraint))) in bounds:
                bounds[name] += (self.type_of(last(constraint)),)
        return tuple([ir.TypeParameter(name, each) for name, each in bounds.items()])

    def _flags(self, node: Node) -> int:
        words = [self.text(modifier) for modifier in parts(child(node, "modifiers"))]
        flags = sum({_FLAGS.get(word, 0) for word in words}) | (
            ir.IS_STATIC if child(node, "class") and self.in_type and "func" in node.type else 0
        )
        return flags | (ir.IS_TEST if any(word.partition("(")[0] in ("@Test", "@Suite") for word in words) else 0)

    def annotations_of(self, node: Node) -> list[Annotation]:
        return [self._attribute(written) for written in children(child(node, "modifiers"), "attribute")]

    def _attribute(self, node: Node) -> Annotation:
        pairs, label = [], ""
        for part in parts(node)[1:]:
            if kind(part.next_sibling) == ":":
                label = self.text(part)
            else:
                pairs.append((label, self.lower(part)))
                label = ""
        return self.annotation(node, self.type_of(first(node)), labelled(pairs))

    def on_import_declaration(self, node: Node) -> Expr:
        return self.imports(node, ir.WILDCARD, self.text(first(child(node, "identifier"))), home=self.file.symbol.key)

    def on_class_declaration(self, node: Node) -> Expr:
        name, body, flavor = field(node, "name"), field(node, "body"), self.text(field(node, "declaration_kind"))
        bases = tuple(filter(None, [self.type_of(last(base)) for base in children(node, "inheritance_specifier")]))
        if flavor == "extension":
            target = self.type_of(name)
            self.register_extension(self.extension(node, target, self.compact(name), bases=bases).symbol)
        else:
            flags = self._flags(node) | (ir.IS_INTERFACE if flavor == "protocol" else 0)
            flags |= ir.IS_TEST if any(base.name.endswith("TestCase") for base in bases) else 0
            variables = self._type_parameters(node)
            self.begin(ir.TYPE, node, name, flavor, body=body, flags=flags, bases=bases, type_parameters=variables)
        if flavor == "struct" and not child(body, "init_declaration"):
            self._memberwise_initializer(body)
        return self.end(self.lower(body))

    on_protocol_declaration = on_class_declaration

    def _memberwise_initializer(self, body: Node | None) -> None:
        stored = [p for p in children(body, "property_declaration") if not field(p, "computed_value")]
        parameters = [
            Parameter(self.text(field(p, "name")), self.type_of(child(p, "type_annotation")), ir.OPTIONAL)
            for p in stored
            if not self._flags(p) & ir.IS_STATIC
        ]
        self.implicit(ir.CONSTRUCTOR, None, parameters)

    def on_typealias_declaration(self, node: Node) -> Expr:
        aliased, variables = self.type_of(self._after(node, "=")), self._type_parameters(node)
        self.begin(
            ir.TYPE, node, field(node, "name"), "alias", flags=ir.IS_ALIAS, type=aliased, type_parameters=variables
        )
        return self.end()

    def on_associatedtype_declaration(self, node: Node) -> Expr:
        bounds = (self.type_of(self._after(node, ":")),)
        self.begin(ir.TYPE, node, field(node, "name"), "alias", flags=ir.IS_TYPE_VARIABLE, bases=bounds)
        return self.end()

    def on_enum_entry(self, node: Node) -> Expr:
        own, lowered = ir.named(ir.SELF_TYPE), []
        for name in children(node, "simple_identifier"):
            payload = name.next_named_sibling if kind(name.next_named_sibling) == "enum_type_parameters" else None
            taken = self.types_of([part for part in parts(payload) if part.type.endswith("type")])
            lowered.append(self.variable(node, name, "enum member", ir.function_type(taken, own) if payload else own))
        return effects(*lowered)

    def _parameters(self, node: Node) -> list[Parameter]:
        parameters: list[Parameter] = []
        is_unnamed = node.type == "subscript_declaration" or (
            node.type.endswith("function_declaration") and kind(field(node, "name")) != "simple_identifier"
        )
        for place, part in enumerate(node.children):
            if part.type == "parameter":
                names, written = (
                    [self.text(name) for name in children(part, "simple_identifier")] or [""],
                    self._after(part, ":"),
                )
                mode = ir.VARIADIC if child(part, "...") else ir.REQUIRED
                spelling = f"{names[0]}:{self.compact(written)}"
                # Only a subscript's or an operator's parameter has no label unless it is given one.
                label = "" if is_unnamed and len(names) == 1 else names[0].strip("_")
                before = part.prev_named_sibling
                annotations = [self._attribute(before)] if before and before.type == "attribute" else []
                parameters.append(Parameter(names[-1], self.type_of(written), mode, None, label, spelling, annotations))
            elif parameters and part.is_named and node.field_name_for_child(place) == "default_value":
                parameters[-1] = parameters[-1]._replace(mode=ir.OPTIONAL, default=self.lower(part))
        return parameters

    def on_function_declaration(self, node: Node) -> Expr:
        name = field(node, "name") if "function" in node.type else child(node, "init", "deinit", "subscript")
        body, parameters = field(node, "body") or child(node, "computed_property"), self._parameters(node)
        flags = self._flags(node) | (ir.IS_ABSTRACT if self.here.symbol.flags & ir.IS_INTERFACE else 0)
        if self.here.symbol.flags & ir.IS_TEST and self.text(name).startswith("test") and not parameters:
            flags |= ir.IS_TEST
        prologue = self.begin_function(
            node,
            name,
            "constructor" if node.type == "init_declaration" else "method" if self.in_type else "function",
            parameters,
            body=body,
            distinct=True,
            flags=flags,
            type=self.type_of(self._after(node, "->")),
            type_parameters=self._type_parameters(node),
        )
        is_implicit = node.type == "init_declaration" and body and not _DELEGATES.search(self.text(body))
        constructed = ir.BaseConstructors(self.here.heading.line, ()) if is_implicit else None
        return self.end(sequence(prologue, constructed, self.lower(body)))

    on_protocol_function_declaration = on_init_declaration = on_function_declaration
    on_deinit_declaration = on_subscript_declaration = on_function_declaration

    def on_property_declaration(self, node: Node) -> Expr:
        bindings: list[list[Node]] = []
        for part in parts(node):
            if part.type == "pattern":
                bindings.append([])
            if bindings:
                bindings[-1].append(part)
        return effects(*[self._property(node, *binding) for binding in bindings])

    on_protocol_property_declaration = on_property_declaration

    def _property(self, node: Node, pattern: Node, *rest: Node) -> Expr:
        type = self.type_of(next((part for part in rest if part.type == "type_annotation"), None))
        code = [part for part in rest if part.type != "type_annotation"]

        def value() -> Expr:
            lowered = sequence(*self.lower_all(reversed(code)))
            return ir.Typed(type, 0, lowered) if type and lowered else lowered

        name = field(pattern, "bound_identifier")
        if self.in_code or name is None:
            return (
                self.let(self.text(name), value(), type, self.line(name))
                if name
                else self._match(pattern, value(), True)
            )
        flags = self._flags(node) | ir.IS_PROPERTY | (ir.IS_ABSTRACT if self.here.symbol.flags & ir.IS_INTERFACE else 0)
        return self.variable(node, name, "property", type, value, body=code[0] if code else None, flags=flags)

    def on_computed_setter(self, node: Node) -> Expr:
        names = [self.text(name) for name in children(node, "simple_identifier")] or ["newValue", "oldValue"]
        return block(
            *[self.let(name, None, self.here.symbol.type) for name in names], self.lower(child(node, "statements"))
        )

    on_willset_clause = on_didset_clause = on_computed_setter
