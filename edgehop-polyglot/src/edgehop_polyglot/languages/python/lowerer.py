"""Python's declarations, lowered."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Annotation, Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    effects,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts, summary
from edgehop_polyglot.languages.python import words
from edgehop_polyglot.languages.python.expressions import (
    FIXTURE,
    PythonExpressionLowerer,
)

_PROPERTIES = frozenset(("property", "cached_property", "abstractproperty", "setter", "getter", "deleter"))
_UNPACKING = re.compile(rb"((?:,|=|return|yield|in) )\*(?=[(\[{])")
_GENERIC_ALIAS = re.compile(
    r"(?:\w+\.)?(?:Union|Optional|Callable|Annotated|[Ll]ist|[Dd]ict|[Tt]uple|[Tt]ype|Iterable)\["
)


class PythonLowerer(PythonExpressionLowerer):
    files_are_modules = True
    word_at = words.word_at

    def repairs(self, source: bytes) -> Iterator[bytes]:
        """The grammar cannot unpack a bracketed expression into a bare tuple."""
        yield _UNPACKING.sub(rb"\1 ", source)

    def lower_file(self, root: Node) -> Expr:
        self.file.heading.doc = self._docstring(root)
        self.file.symbol.flags = ir.IS_TEST if self._in_test_file else 0
        return self.search(root)

    # Declarations.

    def on_import_statement(self, node: Node) -> Expr:
        imports = []
        for imported in fields(node, "name"):
            alias, module = field(imported, "alias"), self.compact(field(imported, "name") or imported)
            top = module.partition(".")[0]
            if not alias and top != module:
                self.imports(node, top, top, flags=ir.IS_HIDDEN)
            imports.append(self.imports(node, self.text(alias) or (top if top == module else ""), module))
        return effects(*imports)

    def on_import_from_statement(self, node: Node) -> Expr:
        module = self.compact(field(node, "module_name"))
        if child(node, "wildcard_import"):
            return self.imports(node, ir.WILDCARD, module)
        names = [(self.text(field(n, "name") or n), self.text(field(n, "alias"))) for n in fields(node, "name")]
        return effects(*[self.imports(node, alias or name, module, name) for name, alias in names])

    def on_decorated_definition(self, node: Node) -> Expr:
        definition = field(node, "definition")
        decorators = [inner for decorator in children(node, "decorator") if (inner := first(decorator))]
        if definition is None:
            return self.search(node)
        if definition.type == "class_definition":
            return self.on_class_definition(definition, decorators)
        return self.on_function_definition(definition, decorators)

    def _annotations(self, decorators: list[Node]) -> list[Annotation]:
        annotations = []
        for written, decorator in zip(decorators, self.lower_all(decorators), strict=True):
            name = self.text(field(written, "function") or written).rpartition(".")[2]
            name = name if name.isidentifier() else ""
            annotations.append(Annotation(name, self.line(written), Arguments(), decorator=decorator))
        return annotations

    def _metadata(self, type: Node | None) -> Expr:
        """The values that `Annotated` adds to a type."""
        if type is None or "Annotated[" not in self.text(type):
            return None
        listed = fields(type, "subscript") or parts(last(type))
        if type.type in ("generic_type", "subscript") and self.text(first(type)).endswith("Annotated"):
            return effects(*self.lower_all(listed[1:]))
        return effects(*map(self._metadata, parts(type)))

    def on_class_definition(self, node: Node, decorators: list[Node] | None = None) -> Expr:
        name, body = field(node, "name"), field(node, "body")
        listed = parts(field(node, "superclasses"))
        bases = [base for base in self.types_of(listed) if base]
        markers = {base.name: base for base in bases if base.name in ("Generic", "Protocol", "ABC", "object")}
        variables = [
            a.path[0] for base in (*markers.values(), *bases) for a in base.arguments if a and _is_variable(a, markers)
        ]
        flags = ir.IS_INTERFACE if "Protocol" in markers else ir.IS_ABSTRACT if "ABC" in markers else 0
        if self._in_test_file and (self.text(name).startswith("Test") or any("TestCase" in b.name for b in bases)):
            flags |= ir.IS_TEST
        self.begin(
            ir.TYPE,
            node,
            name,
            "protocol" if "Protocol" in markers else "class",
            body=body,
            flags=flags,
            bases=tuple([base for base in bases if base.name not in markers]),
            type_parameters=self._type_parameters(node)
            or tuple([ir.TypeParameter(v) for v in dict.fromkeys(variables)]),
        ).heading.doc = self._docstring(body)
        self.here.annotations = self._annotations(decorators or [])
        definitions = [field(member, "definition") or member for member in parts(body)]
        self._methods[self.here] = {self.text(field(d, "name")) for d in definitions if d.type == "function_definition"}
        heading = [self.lower(base) for base in listed if base.type in ("keyword_argument", "call")]
        return self.end(effects(*heading, self.lower(body)))

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        listed = [first(parameter) for parameter in parts(field(node, "type_parameters"))]
        return tuple([ir.TypeParameter(self.text(first(p) or p), self.types_of(parts(p)[1:])) for p in listed])

    def on_function_definition(self, node: Node, decorators: list[Node] | None = None) -> Expr:
        decorators = decorators or []
        name, body = field(node, "name"), field(node, "body")
        called, result = self.text(name), self.type_of(field(node, "return_type"))
        parameters = self._parameters(field(node, "parameters"))
        outer = self._annotated, self._instance
        self._annotated = {p.name: p.type for p in parameters if p.type and p.mode != ir.VARIADIC}
        if self.in_code:
            closure = self.closure(node, parameters, lambda: effects(self.lower(body)), result)
            self._annotated = outer[0]
            self.variables.setdefault(called, []).append(None)
            return effects(self.assign(called, ir.Decorated(called, self.lower_all(decorators), closure)))
        marks = {self.text(field(d, "function") or d).rpartition(".")[2] for d in decorators}
        flags = self._function_flags(called, marks)
        own = parameters.pop(0).name if self.in_type and parameters and "staticmethod" not in marks else ""
        self._instance = (own, self.here) if own and not flags & ir.IS_STATIC else None
        if flags & (ir.IS_TEST | FIXTURE):
            parameters = [
                p if p.type or p.default else p._replace(default=ir.Special(p.name, (called,))) for p in parameters
            ]
        flavor = "method" if self.in_type else "function"
        flavor = "property" if flags & ir.IS_PROPERTY else "constructor" if own and called == "__init__" else flavor
        annotations = self._annotations(decorators)  # they do not see the parameters
        prologue = self.begin_function(
            node,
            name,
            flavor,
            parameters,
            kind=ir.FIELD if flags & ir.IS_PROPERTY else ir.FUNCTION,
            body=body,
            flags=flags,
            type=result,
            type_parameters=self._type_parameters(node),
            home="" if marks & {"setter", "deleter"} else None,
        )
        self.here.annotations = annotations
        self.here.heading.doc = self._docstring(body)
        receiver = self.let(own, ir.This()) if own else None
        metadata = effects(*[self._metadata(field(p, "type")) for p in parts(field(node, "parameters"))])
        lowered = effects(metadata, receiver, prologue, self.lower(body))
        self._annotated, self._instance = outer
        return self.end(None if "overload" in marks else lowered)

    def _function_flags(self, name: str, marks: set[str]) -> int:
        flags = (
            ir.IS_STATIC if marks & {"staticmethod", "classmethod"} or name in ("__new__", "__init_subclass__") else 0
        )
        flags |= ir.IS_PROPERTY if self.in_type and marks & _PROPERTIES else 0
        flags |= ir.IS_ABSTRACT if "abstractmethod" in marks else 0
        if "fixture" in marks:
            return flags | FIXTURE
        return flags | (ir.IS_TEST if self._in_test_file and name.startswith("test") else 0)

    def _docstring(self, body: Node | None) -> str | None:
        statement = first(body)
        return (
            summary(self.text(child(first(statement), "string_content")))
            if kind(first(statement)) == "string"
            else None
        )

    def on_type_alias_statement(self, node: Node) -> Expr:
        left = first(field(node, "left"))
        return self._alias(node, first(left) or left, field(node, "right"))

    def _alias(self, node: Node, name: Node | None, value: Node | None) -> Expr:
        self.begin(ir.TYPE, node, name, "alias", flags=ir.IS_ALIAS, type=self.type_of(value))
        return self.end(self._metadata(value))

    # Assignments.

    def on_assignment(self, node: Node) -> Expr:
        left, right, annotation = field(node, "left"), field(node, "right"), field(node, "type")
        type = self.type_of(annotation)
        if left is None:
            return None
        if left.type == "identifier":
            if not self.in_code:
                return self._global(node, left, type, right)
            if type:
                self._annotated[self.text(left)] = type
                return self.let(self.text(left), self.lower(right), type, self.line(left))
        return self._bind(left, self.lower(right), type)

    def _global(self, node: Node, name: Node, type: TypeName | None, value: Node | None) -> Expr:
        callee = self.text(field(value, "function")).rpartition(".")[2]
        if callee == "TypeVar":
            named = [a for a in parts(field(value, "arguments")) if self.text(field(a, "name")) == "bound"]
            bounds = tuple([self.type_of(field(argument, "value")) for argument in named])
            self.begin(ir.TYPE, node, name, "alias", flags=ir.IS_TYPE_VARIABLE | ir.IS_HIDDEN, bases=bounds)
            return self.end()
        if (type and type.name == "TypeAlias") or (
            kind(value) == "subscript" and _GENERIC_ALIAS.match(self.text(value))
        ):
            return self._alias(node, name, value)
        type = None if type and type.name in ("Final", "ClassVar") and not type.arguments else type
        if self.text(name) in self._methods.get(self.here, ()):  # `f = staticmethod(f)`
            return self.lower(value)
        return self.variable(
            node,
            name,
            "field" if self.in_type else "variable",
            type,
            lambda: sequence(self._metadata(field(node, "type")), self.lower(value)),
            body=value,
        )

    def on_global_statement(self, node: Node) -> Expr:
        self._globals.update((self.here, self.text(name)) for name in parts(node))
        return None

    def on_delete_statement(self, node: Node) -> Expr:
        lowered = []
        for target in parts(first(node)) if kind(first(node)) == "expression_list" else parts(node):
            if target.type == "subscript":
                indices = self.lower_all(fields(target, "subscript"))
                lowered.append(self.protocol(self.lower_field(target, "value"), ir.DELETE_INDEX, target, *indices))
            else:
                lowered.append(written_to(self.lower(target)))
        return effects(*lowered)

    def on_expression_statement(self, node: Node) -> Expr:
        inner = first(node)
        if inner and inner.type == "string" and node.named_child_count == 1 and not child(inner, "interpolation"):
            return None  # a docstring is prose
        return self.sequence(node)

    def on_augmented_assignment(self, node: Node) -> Expr:
        sign = self.text(field(node, "operator"))
        return self.store(self.lower_field(node, "left"), sign, self.lower_field(node, "right"), node)

    def on_named_expression(self, node: Node) -> Expr:
        return self._bind(field(node, "name"), self.lower_field(node, "value"))


def _is_variable(argument: TypeName | None, markers: Mapping[str, TypeName | None]) -> bool:
    """Whether a base's type argument is a type variable: `Generic` lists them, and otherwise the name must tell."""
    assert argument
    listed = [variable for marker in markers.values() if marker for variable in marker.arguments]
    return argument in listed if listed else bool(re.fullmatch(r"_?(?:[A-Z]{1,2}|T_\w+|\w+T)", argument.path[0]))
