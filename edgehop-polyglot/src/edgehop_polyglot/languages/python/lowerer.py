"""Python's syntax, lowered."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from tree_sitter import Node

from edgehop import Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Container, Lowerer
from edgehop_polyglot.engine.ir import Annotation, Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    effects,
    maybe,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts, summary

ELLIPSIS = "..."
FIXTURE = ir.FIRST_FREE_FLAG
_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
_PROPERTIES = frozenset(("property", "cached_property", "abstractproperty", "setter", "getter", "deleter"))
_UNPACKING = re.compile(rb"((?:,|=|return|yield|in) )\*(?=[(\[{])")
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_GENERIC_ALIAS = re.compile(
    r"(?:\w+\.)?(?:Union|Optional|Callable|Annotated|[Ll]ist|[Dd]ict|[Tt]uple|[Tt]ype|Iterable)\["
)


class PythonLowerer(Lowerer):
    language = "python"
    tag = "py"
    comment_marks = ()
    infers_results = True
    defines_operators = True
    string_marks = ("string_start", "string_end")
    transparent = "parenthesized_expression"
    ignored = "nonlocal_statement future_import_statement pass_statement"
    literals: ClassVar = {"integer": "int", "float": "float", "true": "bool", "false": "bool", "none": ir.NULL}

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(unit, text)
        self._in_test_file = bool(_TEST_FILE.search(self.path))
        self._annotated: dict[str, TypeName | None] = {}  # the variables of the function at hand
        self._instance: tuple[str, Container] | None = None  # what a method calls `self`, and its class
        self._globals: set[tuple[Container, str]] = set()  # the names that a function says are its module's
        self._methods: dict[Container, set[str]] = {}

    def repairs(self, source: bytes) -> Iterator[bytes]:
        """The grammar cannot unpack a bracketed expression into a bare tuple."""
        yield _UNPACKING.sub(rb"\1 ", source)

    def lower_file(self, root: Node) -> Expr:
        self.file.heading.doc = self._docstring(root)
        self.file.symbol.flags = ir.IS_TEST if self._in_test_file else 0
        return self.search(root)

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "type" | "parenthesized_expression" | "expression_statement" | "module":
                return self.type_of(first(node))
            case "identifier" | "attribute" | "member_type":
                path = tuple(self.compact(node).split("."))
                return TypeName(path[-1:] if path[-1] == ir.SELF_TYPE else path)
            case "generic_type" | "subscript":
                generic = self.type_of(first(node))
                listed = fields(node, "subscript") or parts(last(node))
                is_literal = generic and generic.name == "Literal"
                return generic and TypeName(generic.path, () if is_literal else self.types_of(listed))
            case "union_type" | "binary_operator":
                options = [
                    o
                    for t in self.types_of(parts(node))
                    for o in (t.arguments if t and t.path == (ir.UNION,) else (t,))
                ]
                return ir.named(ir.UNION, *options)
            case "list":
                return ir.built_in(ir.TUPLE, *self.types_of(parts(node)))
            case "string":
                with self.fragment(self.text(child(node, "string_content")).strip(), 1) as root:
                    return self.type_of(root)
            case "none":
                return ir.built_in(ir.NULL)
            case "ellipsis":
                return ir.built_in(ELLIPSIS)
        return None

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
        self.here.annotations = self._annotations(decorators)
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

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters = []
        for written in parts(node):
            name = field(written, "name") or (first(written) if written.type == "typed_parameter" else written)
            type, default = self.type_of(field(written, "type")), self.lower_field(written, "value")
            if kind(name) == "identifier":
                parameters.append(Parameter(self.text(name), type, ir.OPTIONAL if default else ir.REQUIRED, default))
            elif kind(name) == "list_splat_pattern":
                parameters.append(Parameter(self.text(first(name)), type, ir.VARIADIC))
            elif kind(name) == "dictionary_splat_pattern":
                parameters.append(Parameter(self.text(first(name)), ir.built_in("dict", None, type), ir.OPTIONAL))
        return parameters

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

    def _bind(self, target: Node | None, value: Expr, type: TypeName | None = None) -> Expr:
        if target is None:
            return value
        if target.type == "identifier":
            if (self.here, self.text(target)) in self._globals:
                return sequence(written_to(self.name(target)), self.assign(self.text(target), value))
            return self.assign(self.text(target), value, self._annotated.get(self.text(target)))
        if target.type in _TARGET_LISTS:
            return self.unpack(parts(target), value, self._bind)
        if target.type in ("as_pattern_target", "parenthesized_expression", "list_splat_pattern"):
            return self._bind(first(target), effects(value) if target.type == "list_splat_pattern" else value)
        name, declaration = field(target, "attribute"), None
        if name and self._instance:
            own, owner = self._instance
            if self.text(field(target, "object")) == own and self.text(name) not in self._methods[owner]:
                declaration = self.attribute(owner, name, self.text(name), type, value)
        return sequence(declaration, ir.Store("write", self.lower(target), value or ir.Effects([])))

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

    # Statements.

    def on_if_statement(self, node: Node) -> Expr:
        arms = [node, *fields(node, "alternative")]
        bodies = [field(arm, "consequence") or field(arm, "body") for arm in arms]
        pairs = zip(arms, bodies, strict=True)
        return ir.Branches([ir.Arm(self.lower_field(arm, "condition"), self.lower(body)) for arm, body in pairs])

    def on_for_statement(self, node: Node) -> Expr:
        protocol = ir.ASYNC_EACH if kind(node.child(0)) == "async" else ir.EACH
        each = self._bind(field(node, "left"), self.protocol(self.lower_field(node, "right"), protocol, node))
        return effects(each, maybe(self.lower_field(node, "body")), self.lower_field(node, "alternative"))

    on_for_in_clause = on_for_statement

    def on_with_statement(self, node: Node) -> Expr:
        protocol = ir.ASYNC_ENTER if kind(node.child(0)) == "async" else ir.ENTER
        lowered = []
        for item in parts(child(node, "with_clause")):
            value = field(item, "value")
            manager = first(value) if kind(value) == "as_pattern" else value
            lowered.append(self._bind(field(value, "alias"), self.protocol(self.lower(manager), protocol, item)))
        return effects(*lowered, self.lower_field(node, "body"))

    def on_except_clause(self, node: Node) -> Expr:
        caught = field(node, "value")
        if kind(caught) != "as_pattern":
            return maybe(self.search(node))
        error = ir.Typed(self._tested(first(caught)), self.line(caught))
        return maybe(effects(self._bind(field(caught, "alias"), error), self.lower(child(node, "block"))))

    def on_case_clause(self, node: Node) -> Expr:
        return maybe(self.search(node))

    def on_dotted_name(self, node: Node) -> Expr:
        """In a pattern: a lone name captures, unless it names a class."""
        names = parts(node)
        if len(names) == 1 and kind(node.parent) != "class_pattern":
            return self.assign(self.text(node), None)
        return (
            ir.Chain(self.name(names[0]), [*[ir.Member(self.text(n), self.line(n)) for n in names[1:]]])
            if names
            else None
        )

    def on_keyword_pattern(self, node: Node) -> Expr:
        return effects(self.member(None, first(node)), *self.lower_all(parts(node)[1:]))

    def on_assert_statement(self, node: Node) -> Expr:
        condition, *message = self.lower_all(parts(node)) or [None]
        return ir.Branches([ir.Arm(ir.Operator(ir.NOT, [condition]), ir.Return(effects(*message)))])

    def on_return_statement(self, node: Node) -> Expr:
        return self.returns(self.lower(first(node)))

    def on_raise_statement(self, node: Node) -> Expr:
        return ir.Return(self.search(node))

    def on_continue_statement(self, node: Node) -> Expr:
        return ir.Return(None)

    def on_yield(self, node: Node) -> Expr:
        value = self.lower(first(node))
        is_whole = self.here.symbol.flags & FIXTURE or child(node, "from")
        self.results.append(value if is_whole else ir.Operator(ir.ARRAY, [value]))
        return ir.Return(value, leaves=False) if self.here.symbol.flags & FIXTURE else effects(value)

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        return self.name(node)

    def on_attribute(self, node: Node) -> Expr:
        return self.member(self._operand(field(node, "object")), field(node, "attribute"))

    def _operand(self, node: Node | None) -> Expr:
        """In a bare tuple, the grammar reads `*a.b()` as `(*a).b()`."""
        return self.lower(first(node) if node and node.type == "list_splat" else node)

    def on_subscript(self, node: Node) -> Expr:
        value, indices = self._operand(field(node, "value")), fields(node, "subscript")
        if not indices or indices[0].type != "slice":
            return self.protocol(value, ir.INDEX, node, *self.lower_all(indices))
        kept, whole = self.keep(value)
        return sequence(kept, self.protocol(whole, ir.INDEX, node, *self.lower_all(indices)), whole)

    def on_await(self, node: Node) -> Expr:
        return self.protocol(self.lower(first(node)), ir.AWAIT, node)

    def on_unary_operator(self, node: Node) -> Expr:
        return self.unary(kind(field(node, "operator")), node, self.lower_field(node, "argument"))

    def on_comparison_operator(self, node: Node) -> Expr:
        left, *others = self.lower_all(parts(node)) or [None]
        signs = node.children_by_field_name("operators")
        operands = [ir.Operand(sign.type, self.line(sign), other) for sign, other in zip(signs, others, strict=False)]
        return ir.Operator(ir.COMPARE, [left, *operands, *others[len(signs) :]])

    def on_call(self, node: Node) -> Expr:
        function, listed = field(node, "function"), field(node, "arguments")
        callee = self._operand(function)
        named = callee.steps[-1] if isinstance(callee, ir.Chain) and callee.steps else callee
        name = named.name if isinstance(named, ir.Name | ir.Member) else ""
        if name == "super":
            return ir.Super()
        if name in ("isinstance", "cast") and len(pair := parts(listed)) == 2:
            if name == "isinstance":
                return ir.Test(self._tested(pair[1]), self.line(node), self.lower(pair[0]))
            if self.text(function) in ("cast", "t.cast", "typing.cast"):
                return self.typed(pair[0], self.lower(pair[1]))
        if name == "__init__" and isinstance(named, ir.Member):
            named.name = ir.CONSTRUCTOR
        arguments = (
            Arguments([self.lower(listed)]) if kind(listed) == "generator_expression" else self.arguments(listed)
        )
        return self.call(callee, self.line(listed), arguments)

    def _tested(self, node: Node | None) -> TypeName | None:
        return ir.named(ir.UNION, *self.types_of(parts(node))) if kind(node) == "tuple" else self.type_of(node)

    def argument(self, node: Node) -> tuple[str, Expr]:
        if node.type == "keyword_argument":
            return self.text(field(node, "name")), self.lower_field(node, "value")
        return "", self.lower(node)

    def on_keyword_argument(self, node: Node) -> Expr:
        return self.lower_field(node, "value")

    def on_lambda(self, node: Node) -> Expr:
        return self.closure(node, self._parameters(field(node, "parameters")), lambda: self.lower_field(node, "body"))

    def on_string(self, node: Node) -> Expr:
        return self.string(node)

    def on_interpolation(self, node: Node) -> Expr:
        return self.lower_field(node, "expression")

    def on_concatenated_string(self, node: Node) -> Expr:
        return ir.Operator(ir.CONCAT, self.lower_all(parts(node)))

    def on_binary_operator(self, node: Node) -> Expr:
        if kind(field(node, "operator")) == "%" and kind(field(node, "left")) == "string":
            return ir.Operator(ir.FORMAT, [self.lower_field(node, "left"), self.lower_field(node, "right")])
        return self.binary(node)

    def on_boolean_operator(self, node: Node) -> Expr:
        return self.binary(node)

    def on_not_operator(self, node: Node) -> Expr:
        return self.operator("not", self.lower_field(node, "argument"))

    def on_conditional_expression(self, node: Node) -> Expr:
        lowered = self.lower_all(parts(node))
        return (
            ir.Branches([ir.Arm(lowered[1] or effects(), lowered[0]), ir.Arm(None, lowered[2])])
            if len(lowered) == 3
            else None
        )

    def on_tuple(self, node: Node) -> Expr:
        return ir.Operator(ir.TUPLE, self.lower_all(parts(node)))

    def on_list(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    def on_dictionary(self, node: Node) -> Expr:
        return self.mapping(
            (self.lower_field(item, "key"), self.lower(field(item, "value") or item)) for item in parts(node)
        )

    def on_list_comprehension(self, node: Node) -> Expr:
        body, *clauses = parts(node) or [node]
        loops = effects(*self.lower_all(clauses))
        return ir.Block([loops, ir.Operator(ir.ARRAY, [self.lower(body) if clauses else None])])

    on_expression_list = on_tuple
    on_set = on_list
    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension


def _is_variable(argument: TypeName | None, markers: Mapping[str, TypeName | None]) -> bool:
    """Whether a base's type argument is a type variable: `Generic` lists them, and otherwise the name must tell."""
    assert argument
    listed = [variable for marker in markers.values() if marker for variable in marker.arguments]
    return argument in listed if listed else bool(re.fullmatch(r"_?(?:[A-Z]{1,2}|T_\w+|\w+T)", argument.path[0]))
