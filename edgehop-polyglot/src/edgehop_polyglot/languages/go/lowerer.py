"""Go's syntax, lowered. Pointers are dropped: they make no difference to what a selector finds."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import ClassVar, Unpack

from tree_sitter import Node

from edgehop import Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Container, Details, Lowerer
from edgehop_polyglot.engine.entries import UNLISTED, Family, ListFamily
from edgehop_polyglot.engine.ir import Annotation, Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    block,
    effects,
    sequence,
    written_to,
)
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, parts
from edgehop_polyglot.languages.go import words

CHANNEL = "chan"
_TEST = re.compile(r"(?:Test|Benchmark|Fuzz|Example)(?![a-z])")
_DECORATED_NAME = re.compile(r"^go-|[-.]go$|\.v\d+$")
_TAG = re.compile(r'([\w-]+):"((?:[^"\\]|\\.)*)"')
_ALIASES = {"byte": "uint8", "rune": "int32"}


FOLDERS = Family("folder", str)  # the name of the package that others can import from each


def package_scope(folder: str, name: str) -> str:
    return f"{ir.ROOT}{folder} {name}"


# A type that satisfies an interface has all its methods. Their names, in order, are a path that leads to it.
INTERFACES = ListFamily("interfaces", list[ir.Symbol])  # by such a path
METHOD_PATHS = Family("methods", bool)  # by the start of one: it goes on
EMBEDDERS = ListFamily("embedders", list[ir.Symbol])  # interfaces with no methods of their own, by their bases' names
_LONGEST_PATH = 3


def in_path_order(names: Iterable[str]) -> list[str]:
    """The longest first, as they are the rarest."""
    return sorted(set(names), key=lambda name: (-len(name), name))


class GoLowerer(Lowerer):
    language = "go"
    tag = "go"
    word_at = words.word_at
    transparent = "parenthesized_expression expression_statement literal_element"
    blocks = (
        "block if_statement for_statement expression_switch_statement expression_case default_case communication_case"
    )
    ignored = "package_clause"
    literals: ClassVar = {
        "int_literal": "int",
        "nil": ir.NULL,
        "true": "bool",
        "false": "bool",
        "float_literal": "float64",
    }

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(unit, text)
        self._unnamed: Counter[Container] = Counter()

    def lower_file(self, root: Node) -> Expr:
        folder, name = posixpath.dirname(self.path), self.text(first(child(root, "package_clause")))
        is_test = self.path.endswith("_test.go")
        self.file.symbol.scope = package_scope(folder, name)
        self.file.symbol.flags = ir.IS_TEST if is_test else 0
        self.file.searched = (self.file.symbol.key, self.file.symbol.scope)
        if name != "main" and not is_test:
            FOLDERS.put(self.entries, folder, name)
        return self.search(root)

    def type_of(self, node: Node | None) -> TypeName | None:
        match kind(node):
            case "type_identifier" | "identifier":
                return ir.named(_ALIASES.get(name := self.text(node), name))
            case "pointer_type" | "parenthesized_type" | "type_elem" | "type_constraint" | "unary_expression":
                return self.type_of(first(node))
            case "qualified_type" | "selector_expression":
                return TypeName(tuple([self.text(part) for part in parts(node)]))
            case "generic_type":
                generic = self.type_of(field(node, "type"))
                return generic and TypeName(generic.path, self.types_of(parts(field(node, "type_arguments"))))
            case "slice_type" | "array_type" | "implicit_length_array_type":
                return ir.built_in(ir.ARRAY, self.type_of(field(node, "element")))
            case "map_type":
                return ir.built_in(ir.MAP, *self.types_of(parts(node)))
            case "channel_type":
                return ir.built_in(CHANNEL, self.type_of(field(node, "value")))
            case "function_type":
                return ir.function_type(
                    [p.type for p in self._parameters(field(node, "parameters"))], self._result(node)
                )
            case "struct_type" | "interface_type" if node:
                return self._unnamed_type(node)
        return None

    def _unnamed_type(self, node: Node) -> TypeName | None:
        if not parts(child(node, "field_declaration_list") or node):
            return ir.named("any" if node.type == "interface_type" else "struct")
        self._unnamed[self.here] += 1
        name = f"{self.here.qualified}{{{self._unnamed[self.here]}}}"
        self._composite(node, None, node, called=name, home=None if self.in_code else self.file.symbol.key)
        return ir.named(name)

    def _result(self, node: Node | None) -> TypeName | None:
        result = field(node, "result")
        if kind(result) != "parameter_list":
            return self.type_of(result)
        types = [parameter.type for parameter in self._parameters(result)]
        return types[0] if len(types) == 1 else ir.built_in(ir.TUPLE, *types)

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters = []
        for written in parts(node):
            type = self.type_of(field(written, "type"))
            mode = ir.VARIADIC if written.type == "variadic_parameter_declaration" else ir.REQUIRED
            names = [self.text(name) for name in fields(written, "name")]
            parameters += [Parameter(name, type, mode) for name in names or [""]]
        return parameters

    def _type_parameters(self, node: Node) -> tuple[ir.TypeParameter, ...]:
        listed = parts(field(node, "type_parameters"))
        return tuple(
            [
                ir.TypeParameter(self.text(n), (self.type_of(field(p, "type")),))
                for p in listed
                for n in fields(p, "name")
            ]
        )

    def annotations_of(self, node: Node) -> list[Annotation]:
        """A field's tag: `json:"id"` is `json("id")`."""
        tag = field(node, "tag")
        pairs = _TAG.findall(self.text(tag)) if tag else []
        return [Annotation(name, self.line(tag), Arguments([ir.Text(value)])) for name, value in pairs]

    # Declarations.

    def on_import_spec(self, node: Node) -> Expr:
        path = self.text(field(node, "path")).strip('"`')
        name = self.text(field(node, "name")) or _DECORATED_NAME.sub("", re.sub(r"/v\d+$", "", path).rpartition("/")[2])
        return self.imports(node, {".": ir.WILDCARD, "_": ""}.get(name, name), path, home=self.file.symbol.key)

    def _type_scope(self, name: str) -> str | None:
        """A package's files share the scope of each of its types."""
        return None if self.in_code else f"type {self.file.symbol.scope}.{name}"

    def on_type_spec(self, node: Node) -> Expr:
        name, written = field(node, "name"), field(node, "type")
        scope, type_parameters = self._type_scope(self.text(name)), self._type_parameters(node)
        if written and written.type in ("struct_type", "interface_type"):
            return self._composite(node, name, written, scope=scope, type_parameters=type_parameters)
        bases = (self.type_of(written),)
        self.begin(ir.TYPE, node, name, "type", scope=scope, type_parameters=type_parameters, bases=bases)
        return self.end()

    def on_type_alias(self, node: Node) -> Expr:
        aliased = self.type_of(field(node, "type"))
        self.begin(ir.TYPE, node, field(node, "name"), "alias", flags=ir.IS_ALIAS, type=aliased)
        return self.end()

    def _composite(self, node: Node, name: Node | None, written: Node, **details: Unpack[Details]) -> Expr:
        is_interface = written.type == "interface_type"
        hidden = 0 if name else ir.IS_HIDDEN
        flags = hidden | (ir.IS_INTERFACE if is_interface else 0)
        flavor = "interface" if is_interface else "struct"
        body = child(written, "field_declaration_list", "{")
        details.update({"body": body, "flags": flags})
        symbol = self.begin(ir.TYPE, node, name, flavor, **details).symbol
        members, bases, methods = [], [], []
        for member in parts(written if is_interface else body):
            if member.type == "method_elem":
                methods.append(self.text(field(member, "name")))
                members.append(self._function(member, "method", flags=hidden | ir.IS_ABSTRACT))
            elif member.type == "type_elem" and len(parts(member)) == 1:
                bases.append(self.type_of(member))
            elif type := self.type_of(field(member, "type")) if member.type == "field_declaration" else None:
                members += [self.variable(member, n, "field", type, flags=hidden) for n in fields(member, "name")]
                if not field(member, "name"):
                    bases.append(type)
                    UNLISTED.put(self.entries, type.name, True)  # if an interface, calls are passed on to it
                    members.append(self.variable(member, None, "field", type, called=type.name, flags=hidden))
        symbol.bases = tuple(bases)
        if methods and name:
            path = in_path_order(methods)[:_LONGEST_PATH]
            INTERFACES.add(self.entries, " ".join(path), symbol)
            for length in range(1, len(path)):
                METHOD_PATHS.put(self.entries, " ".join(path[:length]), True)
        elif is_interface and name:
            for base in filter(None, bases):
                EMBEDDERS.add(self.entries, base.name, symbol)
        return self.end(effects(*members))

    def on_function_declaration(self, node: Node) -> Expr:
        name = self.text(field(node, "name"))
        flags = ir.IS_TEST if self.file.symbol.flags & ir.IS_TEST and _TEST.match(name) else 0
        return self._function(node, "function", flags=flags, distinct=name in ("init", "_"))

    def on_method_declaration(self, node: Node) -> Expr:
        receivers = self._parameters(field(node, "receiver"))
        if not receivers or not (type := receivers[0].type):
            return None
        name = type.name
        renamed = tuple([ir.TypeParameter(argument.name) for argument in type.arguments if argument])
        self.extension(node, type, name, scope=self._type_scope(name), type_parameters=renamed)
        is_test = self.file.symbol.flags & ir.IS_TEST and _TEST.match(self.text(field(node, "name")))
        return self.end(self._function(node, "method", receivers[0].name, flags=ir.IS_TEST if is_test else 0))

    def _function(self, node: Node, flavor: str, receiver: str = "", flags: int = 0, distinct: bool = False) -> Expr:
        body = field(node, "body")
        prologue = self.begin_function(
            node,
            field(node, "name"),
            flavor,
            self._parameters(field(node, "parameters")),
            body=body,
            flags=flags,
            distinct=distinct,
            type=self._result(node),
            type_parameters=self._type_parameters(node),
        )
        own = self.let(receiver, ir.This()) if receiver else None
        return self.end(effects(own, prologue, self._named_results(node), self.lower(body)))

    def _named_results(self, node: Node) -> Expr:
        result = field(node, "result")
        named = self._parameters(result) if kind(result) == "parameter_list" else []
        return effects(*[self.let(parameter.name, None, parameter.type) for parameter in named if parameter.name])

    def on_const_declaration(self, node: Node) -> Expr:
        lowered, repeated = [], None
        for spec in children(node, "const_spec"):
            repeated = self.type_of(field(spec, "type")) if field(spec, "value") else repeated
            lowered.append(self._variables(spec, "constant", repeated))
        return effects(*lowered)

    def on_var_spec(self, node: Node) -> Expr:
        return self._variables(node, "variable", self.type_of(field(node, "type")))

    def _variables(self, node: Node, flavor: str, type: TypeName | None) -> Expr:
        names, values = fields(node, "name"), parts(field(node, "value"))
        if self.in_code:
            if type is None:
                return self._define(names, values)
            initial = [*self.lower_all(values), *[None] * len(names)]
            return effects(
                *[self.let(self.text(n), v, type, self.line(n)) for n, v in zip(names, initial, strict=False)]
            )
        lowered: list[Expr] = []
        for place, name in enumerate(names):
            if self.text(name) == "_":
                value = self.lower(values[place]) if place < len(values) else None
                lowered.append(ir.Typed(type, self.line(name), value))
            elif len(values) == 1 and len(names) > 1:
                part = lambda place=place: self.step(self.lower(values[0]), ir.Item(place, 0))  # noqa: E731
                lowered.append(self.variable(node, name, flavor, type, part))
            else:
                lowered.append(self.variable(node, name, flavor, type, values[place] if place < len(values) else None))
        return effects(*lowered)

    # Statements.

    def _local(self, name: Node, value: Expr) -> Expr:
        return self.let(self.text(name), value)

    def _define(self, names: list[Node], values: list[Node]) -> Expr:
        if len(names) > 1 and len(values) == 1 and values[0].type == "call_expression":
            return self.unpack(names, self.lower(values[0]), self._local)
        return effects(*map(self._local, names, [*self.lower_all(values), *[None] * len(names)]))

    def on_short_var_declaration(self, node: Node) -> Expr:
        return self._define(parts(field(node, "left")), parts(field(node, "right")))

    def on_receive_statement(self, node: Node) -> Expr:
        return (
            self._define(parts(field(node, "left")), fields(node, "right")) if child(node, ":=") else self.search(node)
        )

    def on_range_clause(self, node: Node) -> Expr:
        if not child(node, ":="):
            return self.search(node)
        return self.unpack(
            parts(field(node, "left")), self.protocol(self.lower_field(node, "right"), ir.EACH, node), self._local
        )

    def on_assignment_statement(self, node: Node) -> Expr:
        left, right = parts(field(node, "left")), parts(field(node, "right"))
        if len(left) != 1 or len(right) != 1:
            return effects(*[written_to(self.lower(target)) for target in left], *self.lower_all(right))
        return self.store(self.lower(left[0]), self.text(field(node, "operator")), self.lower(right[0]))

    def on_return_statement(self, node: Node) -> Expr:
        values = self.lower_all(parts(first(node)))
        return ir.Return(sequence(*values[1:], *values[:1]))  # the first result is the one that matters

    def on_inc_statement(self, node: Node) -> Expr:
        return written_to(self.lower(first(node)), "both")

    on_dec_statement = on_inc_statement

    def on_type_switch_statement(self, node: Node) -> Expr:
        initializer = self.lower_field(node, "initializer")
        kept, subject = self.keep(self.lower_field(node, "value"))
        alias, cases = self.text(field(node, "alias")), []
        for case in children(node, "type_case", "default_case"):
            types = fields(case, "type")
            named = [self.typed(type) for type in types]
            narrowed = self.let(alias, named.pop() if len(named) == 1 and self.text(types[0]) != "nil" else subject)
            cases.append(block(*named, narrowed, self.lower(child(case, "statement_list"))))
        return block(initializer, kept, *cases)

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        return self.name(node)

    def on_selector_expression(self, node: Node) -> Expr:
        return self.member(self.lower_field(node, "operand"), field(node, "field"))

    def on_call_expression(self, node: Node) -> Expr:
        function, listed = field(node, "function"), field(node, "arguments")
        callee = self.lower(function)
        if isinstance(callee, ir.Name) and callee.name in ("make", "new") and (written := parts(listed)):
            return self.typed(written[0], effects(*self.lower_all(written[1:])))
        type_arguments = self.types_of(parts(field(node, "type_arguments")))
        return self.call(callee, self.line(listed), self.arguments(listed), type_arguments)

    def on_index_expression(self, node: Node) -> Expr:
        return self.protocol(self.lower_field(node, "operand"), ir.INDEX, node, self.lower_field(node, "index"))

    def on_slice_expression(self, node: Node) -> Expr:
        return sequence(*self.lower_all(parts(node)[1:]), self.lower_field(node, "operand"))

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.lower_field(node, "operand")
        sign = kind(field(node, "operator"))
        if sign == "<-":
            return self.protocol(operand, ir.INDEX, node)
        return operand if sign in "&*" else self.unary(sign, node, operand)

    def on_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def on_type_assertion_expression(self, node: Node) -> Expr:
        return self.typed(field(node, "type"), self.lower_field(node, "operand"))

    def on_type_conversion_expression(self, node: Node) -> Expr:
        written, operand = field(node, "type"), self.lower_field(node, "operand")
        if kind(written) != "generic_type" or not (type := self.type_of(written)):
            return self.typed(written, operand)
        line = self.line(node)  # `f[T](x)` is a call as likely as a conversion
        callee = ir.Name(type.path[0], line)
        return self.call(
            ir.Chain(callee, [ir.Member(type.path[1], line)]) if type.path[1:] else callee,
            line,
            Arguments([operand]),
            type.arguments,
        )

    def on_composite_literal(self, node: Node) -> Expr:
        return self._literal(self.type_of(field(node, "type")), field(node, "body"))

    def _literal(self, type: TypeName | None, body: Node | None) -> Expr:
        is_collection = type is not None and type.is_built_in
        element = type.arguments[-1] if type and is_collection and type.arguments else None
        entries, keys = [], []
        for item in parts(body):
            key, value = field(item, "key"), first(field(item, "value") or item)
            is_field = key and not is_collection and kind(first(key)) == "identifier"
            keys.append(None if is_field else self.lower(key))
            lowered = self._literal(element, value) if kind(value) == "literal_value" else self.lower(value)
            entries.append(ir.FieldValue(self.text(key) if is_field else "", self.line(key), lowered))
        values = [entry.value for entry in entries]
        if any(keys) and not any(entry.name for entry in entries):
            return ir.Typed(type, self.line(body), self.mapping(zip(keys, values, strict=True)))
        if is_collection:
            return ir.Typed(type, self.line(body), ir.Operator(ir.ARRAY, values))
        return ir.Record(type, self.line(body), [*entries, *[ir.FieldValue("", 0, key) for key in keys if key]])

    def on_literal_value(self, node: Node) -> Expr:
        return self._literal(None, node)

    def on_func_literal(self, node: Node) -> Expr:
        def body() -> Expr:
            return effects(self._named_results(node), self.lower_field(node, "body"))

        return self.closure(node, self._parameters(field(node, "parameters")), body, self._result(node))

    def on_interpreted_string_literal(self, node: Node) -> Expr:
        return self.text_literal(node, self.text(node)[1:-1])

    on_raw_string_literal = on_interpreted_string_literal
