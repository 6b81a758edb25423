"""Rust's declarations, lowered. References are dropped, and `dyn Trait` and `impl Trait` are the trait."""

import posixpath
import re

from msgspec import Struct
from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import UNLISTED, Family
from edgehop_polyglot.engine.ir import Annotation, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    effects,
    labelled,
    sequence,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, parts
from edgehop_polyglot.languages.rust.expressions import (
    RustExpressionLowerer,
)

# How an import's target begins when it is not a name: `<mark>:<place>`.
FILE_AT, SCOPE, PARENT_OF, CRATE_OF = "<file>", "<scope>", "<parent>", "<crate>"
_ROOT_FILE = re.compile(r"(?:^|/)(?:mod|lib|main|build|(?:tests|examples|benches|bin)/[^/]*)\.rs$")
_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest|bench|test_case)\b|#\[cfg\(test\)")


def stem(path: str) -> str:
    return path.removesuffix(".rs").removesuffix("/mod")


class Parent(Struct, array_like=True):
    """A module that declares a file with `mod`."""

    scope: str
    path: str


PARENTS = Family("parent", Parent)  # by the stem of the file


class RustLowerer(RustExpressionLowerer):
    def lower_file(self, root: Node) -> Expr:
        self._folder = posixpath.dirname(self.path) if _ROOT_FILE.search(self.path) else stem(self.path)
        self._name_relatives(root, f"{PARENT_OF}:{self.path}")
        return self.search(root)

    def _name_relatives(self, node: Node, parent: str) -> None:
        self.imports(node, "self", f"{SCOPE}:{self.here.symbol.scope}")
        self.imports(node, "super", parent)
        self.imports(node, "crate", f"{CRATE_OF}:{self.path}")

    def _bounds(self, node: Node) -> tuple[TypeName | None, ...]:
        return tuple(filter(None, self.types_of(parts(field(node, "bounds")))))

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        listed = children(field(node, "type_parameters"), "type_parameter")
        bounds = {self.text(field(parameter, "name")): self._bounds(parameter) for parameter in listed}
        for predicate in parts(child(node, "where_clause")):
            if (name := self.text(field(predicate, "left"))) in bounds:
                bounds[name] += self._bounds(predicate)
        return tuple([ir.TypeParameter(name, each) for name, each in bounds.items()])

    def _attribute_items(self, node: Node) -> list[Node]:
        items, before = [], node.prev_named_sibling
        while before and (before.type == "attribute_item" or before.is_extra):
            items += [] if before.is_extra else [before]
            before = before.prev_named_sibling
        return items[::-1]

    def _attributes(self, node: Node) -> str:
        return "".join([self.compact(item) for item in self._attribute_items(node)])

    def annotations_of(self, node: Node) -> list[Annotation]:
        annotations = []
        for attribute in map(first, self._attribute_items(node)):
            name = self.text(first(attribute)).rpartition("::")[2]
            if name != "doc":
                self.note_strings(self.text(attribute), self.line(attribute))
                arguments = labelled(self._attribute_arguments(attribute))
                annotations.append(Annotation(name, self.line(attribute), arguments))
        return annotations

    def _attribute_arguments(self, attribute: Node | None) -> list[tuple[str, Expr]]:
        """They are mere tokens. Literals, paths and `label = …` are understood."""
        if value := field(attribute, "value"):
            return [("", self.lower(value))]
        listed = field(attribute, "arguments")
        groups: list[list[Node]] = [[]]
        for token in listed.children[1:-1] if listed else ():
            if token.type == ",":
                groups.append([])
            else:
                groups[-1].append(token)
        pairs: list[tuple[str, Expr]] = []
        for tokens in filter(None, groups):
            label = self.text(tokens[0]) if len(tokens) > 2 and tokens[1].type == "=" else ""
            spelling = "".join([self.text(token) for token in (tokens[2:] if label else tokens)])
            if tokens[-1].type.endswith("string_literal"):
                pairs.append((label, self.lower(tokens[-1])))
            else:
                is_plain = re.fullmatch(r"-?[\w:.]+", spelling)
                pairs.append((label, ir.Literal("token", spelling.rpartition("::")[2]) if is_plain else None))
        return pairs

    def on_use_declaration(self, node: Node) -> Expr:
        return self._use(field(node, "argument"), ())

    def _use(self, node: Node | None, prefix: tuple[str, ...]) -> Expr:
        if node is None:
            return None
        if node.type == "use_list":
            return effects(*[self._use(item, prefix) for item in parts(node)])
        written = (
            first(node)
            if node.type == "use_wildcard"
            else node
            if "identifier" in node.type
            else field(node, "path") or node
        )
        names = [name for name in self.compact(written).split("::") if name and name.isidentifier()]
        path = (*prefix, *(names[names == ["self"] and bool(prefix) :]))
        if node.type == "scoped_use_list":
            return self._use(field(node, "list"), path if field(node, "path") else prefix)
        name = ir.WILDCARD if node.type == "use_wildcard" else self.text(field(node, "alias"))
        return self.imports(node, name or path[-1], *path) if path else None

    def on_extern_crate_declaration(self, node: Node) -> Expr:
        return self.imports(node, self.text(field(node, "alias")), self.text(field(node, "name")))

    def on_mod_item(self, node: Node) -> Expr:
        name, body, attributes = field(node, "name"), field(node, "body"), self._attributes(node)
        outer, folder = self.here.symbol.scope, self._folder
        inner = posixpath.join(folder, self.text(name).removeprefix("r#"))
        if body is None:
            if moved := re.search(r'#\[path="([^"]+)"', attributes):
                inner = stem(posixpath.normpath(posixpath.join(posixpath.dirname(self.path), moved[1])))
            PARENTS.put(self.entries, inner, Parent(outer, self.path))
            return self.imports(node, self.text(name), f"{FILE_AT}:{inner}")
        flags = ir.IS_TEST if _TEST.search(attributes) else 0
        self.begin(ir.MODULE, node, name, "module", body=body, flags=flags).sees_outer = False
        self._name_relatives(node, f"{SCOPE}:{outer}")
        self._folder = inner
        lowered = self.lower(body)
        self._folder = folder
        return self.end(lowered)

    def on_struct_item(self, node: Node) -> Expr:
        flavor, body = node.type.removesuffix("_item"), field(node, "body")
        self.begin(
            ir.TYPE,
            node,
            field(node, "name"),
            flavor,
            body=body,
            flags=ir.IS_INTERFACE if flavor == "trait" else 0,
            bases=self._bounds(node),
            type_parameters=self._type_parameters(node),
        )
        if kind(body) != "ordered_field_declaration_list":
            return self.end(self.lower(body))
        numbered = enumerate(fields(body, "type"))
        return self.end(
            effects(*[self.variable(t, None, "field", self.type_of(t), called=str(n)) for n, t in numbered])
        )

    on_enum_item = on_union_item = on_trait_item = on_struct_item

    def on_field_declaration(self, node: Node) -> Expr:
        return self.variable(node, field(node, "name"), "field", self.type_of(field(node, "type")))

    def on_enum_variant(self, node: Node) -> Expr:
        """A variant with a payload is a function from it; one with named fields gives them as its parameters."""
        own, body = ir.named(self.here.symbol.name), field(node, "body")
        payload = self.types_of(fields(body, "type"))
        named = [
            ir.Parameter(self.text(field(f, "name")), self.type_of(field(f, "type")), ir.REQUIRED)
            for f in children(body, "field_declaration")
        ]
        type = ir.function_type(payload, own) if payload else own
        return self.variable(node, field(node, "name"), "enum member", type, parameters=tuple(named))

    def on_const_item(self, node: Node) -> Expr:
        flavor = "constant" if node.type == "const_item" else "variable"
        return self.variable(node, field(node, "name"), flavor, self.type_of(field(node, "type")), field(node, "value"))

    on_static_item = on_const_item

    def on_type_item(self, node: Node) -> Expr:
        aliased, variables = self.type_of(field(node, "type")), self._type_parameters(node)
        self.begin(
            ir.TYPE, node, field(node, "name"), "alias", flags=ir.IS_ALIAS, type=aliased, type_parameters=variables
        )
        return self.end()

    def on_associated_type(self, node: Node) -> Expr:
        self.begin(ir.TYPE, node, field(node, "name"), "alias", flags=ir.IS_TYPE_VARIABLE, bases=self._bounds(node))
        return self.end()

    def on_impl_item(self, node: Node) -> Expr:
        written, trait = field(node, "type"), field(node, "trait")
        target, is_reference = self.type_of(written), kind(written) == "reference_type"
        called = "&" * is_reference + target.name if target and not target.is_built_in else self.compact(written)
        called += f".<{self.compact(trait)}>" if trait else ""
        bases = (self.type_of(trait),) if trait else ()
        symbol = self.extension(node, target, called, bases=bases, type_parameters=self._type_parameters(node)).symbol
        is_blanket = target and (is_reference or target.path[0] in [p.name for p in symbol.type_parameters])
        for base in filter(None, bases) if is_blanket else ():
            UNLISTED.put(self.entries, base.name, True)
        if not is_reference:  # those only forward to the type's own
            self.register_extension(symbol)
        return self.end(self.lower_field(node, "body"))

    def on_function_item(self, node: Node) -> Expr:
        body, listed = field(node, "body"), parts(field(node, "parameters"))
        written = [p for p in listed if p.type == "parameter" and kind(field(p, "pattern")) != "self"]
        has_self = any(p.type == "self_parameter" or kind(field(p, "pattern")) == "self" for p in listed)
        owner = self.here.symbol
        flags = ir.IS_STATIC if self.in_type and not has_self else 0
        flags |= ir.IS_VIRTUAL if owner.kind == ir.EXTENSION and owner.bases else 0
        flags |= ir.IS_ABSTRACT if body is None and self.in_type else 0
        flags |= ir.IS_TEST if not has_self and _TEST.search(self._attributes(node).replace("#[cfg(test)]", "")) else 0
        parameters, patterns = self._parameters(written)
        prologue = self.begin_function(
            node,
            field(node, "name"),
            "method" if self.in_type else "function",
            parameters,
            body=body,
            flags=flags,
            type=self.type_of(field(node, "return_type")),
            type_parameters=self._type_parameters(node),
        )
        return self.end(sequence(prologue, patterns, self.lower(body)))

    on_function_signature_item = on_function_item
