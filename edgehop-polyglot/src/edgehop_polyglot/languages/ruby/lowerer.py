"""Ruby's syntax, lowered."""

import posixpath
import re
from typing import ClassVar

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.entries import ListFamily
from edgehop_polyglot.engine.ir import Arguments, Expr, TypeName
from edgehop_polyglot.engine.lowering import (
    Parameter,
    effects,
    labelled,
    maybe,
    sequence,
    some_condition,
    written_to,
)
from edgehop_polyglot.engine.syntax import children, field, fields, first, kind, last, parts

_TEST_FILE = re.compile(r"(?:^|/)(?:(?:test|spec)_[^/]*|[^/]*_(?:test|spec))\.rb$")
_ACCESSORS = {"attr_reader": ("",), "attr": ("",), "attr_writer": ("=",), "attr_accessor": ("", "=")}
_CLASS_METHOD = " (class)"  # ends the id of a singleton method
_TAKES_ANOTHER_SELF = ("instance_eval", "instance_exec", "class_eval", "module_eval", "class_exec", "define_method")


REQUIRES = ListFamily("requires", list[str])  # by path


class RubyLowerer(Lowerer):
    language = "ruby"
    tag = "ruby"
    comment_marks = ("#",)
    infers_results = True
    transparent = "parenthesized_statements body_statement block_body then else begin interpolation"
    defines_operators = True
    string_contents = ("string_content", "heredoc_content", "escape_sequence")
    string_marks = ("heredoc_end",)
    literals: ClassVar = {"integer": "Integer", "float": "Float", "nil": ir.NULL, "true": "bool", "false": "bool"}
    operators: ClassVar = {"||": ir.EITHER}
    _is_singleton = False  # within `class << self`
    _block_depth = 0

    def lower_file(self, root: Node) -> Expr:
        self.file.symbol.scope = ir.ROOT
        self.file.symbol.flags = ir.IS_TEST if _TEST_FILE.search(self.path) else 0
        self.file.searched = (self.file.symbol.key, ir.ROOT)
        return self.search(root)

    def type_of(self, node: Node | None) -> TypeName | None:
        if kind(node) == "constant":
            return ir.named(self.text(node))
        if kind(node) != "scope_resolution":
            return None
        outer = self.type_of(field(node, "scope")) if field(node, "scope") else ir.named("")
        return outer and TypeName((*outer.path, self.text(field(node, "name"))), ())

    # Declarations.

    def on_class(self, node: Node) -> Expr:
        written, body = field(node, "name"), field(node, "body")
        named = self.type_of(written)
        if named is None:
            return None
        home = self._home_of(named.path)
        names = [name for name in named.path if name]
        for place, name in enumerate(names, 1):  # `class A::B` takes A for granted
            flags = ir.IS_HIDDEN if place < len(names) else ir.IS_INTERFACE if node.type == "module" else 0
            scope = ir.subscope(home, name)
            symbol = self.begin(
                ir.TYPE, node, written, node.type, called=name, home=home, scope=scope, flags=flags
            ).symbol
            home = scope
        self.here.heading.signature = self.text(node)[:300].partition("\n")[0].partition(";")[0]
        superclass = first(field(node, "superclass"))
        symbol.bases = tuple(filter(None, [self.type_of(superclass)]))
        outer, self._is_singleton, self._block_depth = (self._is_singleton, self._block_depth), False, 0
        lowered = self.lower(body)
        self._is_singleton, self._block_depth = outer
        for _ in names:
            lowered = self.end(lowered)
        return lowered

    on_module = on_class

    def _home_of(self, path: tuple[str, ...]) -> str:
        """Where a class's first name is: at the root, around an enclosing namesake, or here."""
        owner = self.enclosing_type()
        home = owner.symbol.scope if owner and path[0] else ir.ROOT
        around = home.removeprefix(ir.ROOT).split(".")
        return ir.ROOT + ".".join(around[: around.index(path[0])]) if path[1:] and path[0] in around else home

    def on_singleton_class(self, node: Node) -> Expr:
        if kind(field(node, "value")) != "self":
            return None
        self._is_singleton = True
        lowered = self.lower_field(node, "body")
        self._is_singleton = False
        return lowered

    def on_method(self, node: Node) -> Expr:
        name, target = field(node, "name"), field(node, "object")
        is_static = self._is_singleton or self.text(target) in ("self", self.here.symbol.name)
        flags = (
            ir.IS_STATIC if is_static else ir.IS_VIRTUAL if self.here.heading.flavor == "module" and self.in_type else 0
        )
        if self.file.symbol.flags & ir.IS_TEST and self.text(name).startswith("test"):
            flags |= ir.IS_TEST
        is_stray = target and not is_static  # a method of one object
        prologue = self.begin_function(
            node,
            name,
            "constructor" if self.text(name) == "initialize" else "method" if self.in_type else "function",
            self._parameters(field(node, "parameters")),
            body=field(node, "body"),
            suffix=_CLASS_METHOD if is_static else "",
            home="" if is_stray else self.file.symbol.key if self.here is self.file and self._block_depth else None,
            flags=flags,
            type=self._shown_type(field(node, "body")) if self.is_shape else None,
        )
        self.here.heading.signature = (self.here.heading.signature or "").partition(" #")[0]
        self.results.append(body := self.lower_field(node, "body"))
        return self.end(sequence(prologue, body))

    on_singleton_method = on_method

    def _shown_type(self, node: Node | None) -> TypeName | None:
        """Ruby writes no types, so a shape's body shows its result: `new`, `self.class`, `Cart.new` or `[new]`."""
        match kind(node):
            case "body_statement":
                return self._shown_type(last(node))
            case "array":
                return ir.built_in(ir.ARRAY, self._shown_type(first(node)))
            case "call" if self.text(field(node, "method")) == "new" and field(node, "receiver"):
                return self.type_of(field(node, "receiver"))
            case "call" if self.text(node) == "self.class":
                return ir.named(ir.CLASS_OF, ir.named(ir.SELF_TYPE))
        return ir.named(ir.SELF_TYPE) if self.text(node) == "new" else None

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters = []
        for written in parts(node):
            if written.type == "destructured_parameter":
                parameters += self._parameters(written)
            else:
                name = self.text(field(written, "name") or written)
                parameters.append(Parameter(name, default=self.lower_field(written, "value")))
        return parameters

    def on_alias(self, node: Node) -> Expr:
        self._alias(field(node, "name"), field(node, "alias"))
        return None

    def _alias(self, new: Node | None, old: Node | None) -> None:
        if self.in_type:
            suffix = _CLASS_METHOD if self._is_singleton else ""
            key = self.member_key("Method", self.here, self.text(old).strip(":\"'") + suffix)
            self.implicit(self.text(new).strip(":\"'"), None, key=key, flags=ir.IS_STATIC if self._is_singleton else 0)

    def _directive(self, node: Node, name: str, arguments: list[Node]) -> Expr:
        """The calls that shape a file or a class. None if this is not one."""
        if name in ("require", "require_relative", "autoload") and arguments and arguments[-1].type == "string":
            feature = self.text(arguments[-1])[1:-1].removesuffix(".rb")
            if name == "require_relative":
                feature = "./" + posixpath.normpath(posixpath.join(posixpath.dirname(self.path), feature))
            REQUIRES.add(self.entries, self.path, feature)
            return self.imports(node, "", feature)
        if not self.in_type or self._block_depth:
            return None
        lowered: list[Expr] = []
        if name in ("include", "prepend", "extend"):
            for mixin in filter(None, self.types_of(arguments)):
                is_nested = self.has_declared(self.here.symbol.scope, mixin.path[0])
                self.here.symbol.bases += (TypeName((self.here.symbol.name, *mixin.path)) if is_nested else mixin,)
        elif name in _ACCESSORS:
            for symbol in (argument for argument in arguments if argument.type == "simple_symbol"):
                called, flags = self.text(symbol)[1:], ir.IS_STATIC if self._is_singleton else 0
                lowered.append(self.attribute(self.here, symbol, f"@{called}", None, None))
                for suffix in _ACCESSORS[name]:
                    self.implicit(
                        called + suffix, None, key=self.member_key("Field", self.here, f"@{called}"), flags=flags
                    )
        elif name == "alias_method" and len(arguments) == 2:
            self._alias(*arguments)
        else:
            return None
        return ir.Effects(lowered)

    # Assignments and statements.

    def on_assignment(self, node: Node) -> Expr:
        left, right = field(node, "left"), field(node, "right")
        if kind(left) == "constant" and not self.in_code:
            return self.variable(node, left, "constant", None, right, flags=ir.IS_STATIC)
        return self._bind(left, self.lower(right))

    def on_operator_assignment(self, node: Node) -> Expr:
        left, value = field(node, "left"), self.lower_field(node, "right")
        sign = self.text(field(node, "operator"))
        if kind(left) in ("call", "element_reference"):
            return effects(self.lower(left), self._bind(left, value))
        if sign != "||=":
            changed = self.operator(sign, written_to(self.lower(left), "both"), value, line=self.line(node))
            return effects(changed)
        if kind(left) == "instance_variable":
            return sequence(self.lower(left), self._bind(left, value))
        is_known = self.text(left) in self.variables
        return self._bind(left, ir.Operator(ir.EITHER, [self.lower(left), value]) if is_known else value)

    def _bind(self, target: Node | None, value: Expr) -> Expr:
        match kind(target):
            case "identifier":
                return self.assign(self.text(target), value)
            case "left_assignment_list" | "destructured_left_assignment":
                return self.unpack(parts(target), value, self._bind)
            case "rest_assignment":
                return self._bind(first(target), effects(value))
            case "instance_variable" if target and (owner := self.enclosing_type()):
                flags = self.here.symbol.flags & ir.IS_STATIC
                return sequence(
                    self.attribute(owner, target, self.text(target), None, value, flags=flags),
                    self.write(self.lower(target), value),
                )
            case "element_reference":
                kept, given = self.keep(value)
                indices = [*self.lower_all(parts(target)[1:]), given]
                stored = self.invoke(self.lower_field(target, "object"), "[]=", self.line(target), Arguments(indices))
                return sequence(kept, stored, given)
            case "call":
                name = self.text(field(target, "method")) + "="
                return effects(
                    self.invoke(self.lower_field(target, "receiver"), name, self.line(target), Arguments([value]))
                )
        return sequence(self.lower(target), value)

    def on_if(self, node: Node) -> Expr:
        arms, arm = [], node
        while True:
            condition = self.lower_field(arm, "condition") or some_condition()
            arms.append(ir.Arm(condition, self.lower(field(arm, "consequence") or field(arm, "body"))))
            following = field(arm, "alternative")
            if following is None or following.type != "elsif":
                return ir.Branches([*arms, *([ir.Arm(None, self.lower(following))] if following else [])])
            arm = following

    on_unless = on_if_modifier = on_unless_modifier = on_conditional = on_while = on_until = on_if

    def on_case(self, node: Node) -> Expr:
        subject = self.lower_field(node, "value")
        arms = [
            ir.Arm(effects(*self.lower_all(fields(arm, "pattern")), some_condition()), self.lower_field(arm, "body"))
            for arm in children(node, "when")
        ]
        return (
            sequence(subject, ir.Branches([*arms, *[ir.Arm(None, self.lower(arm)) for arm in children(node, "else")]]))
            if arms
            else subject
        )

    def on_rescue(self, node: Node) -> Expr:
        caught = self.types_of(parts(field(node, "exceptions")))
        error = self._bind(first(field(node, "variable")), ir.Typed(ir.named(ir.UNION, *caught), self.line(node)))
        return maybe(effects(error, self.lower_field(node, "body")))

    def on_for(self, node: Node) -> Expr:
        each = self.protocol(self.lower(first(field(node, "value"))), ir.EACH, node)
        return effects(self._bind(field(node, "pattern"), each), self.lower_field(node, "body"))

    def on_return(self, node: Node) -> Expr:
        values = self.lower_all(parts(first(node)))
        return self.returns(values[0] if len(values) == 1 else ir.Operator(ir.TUPLE, values) if values else None)

    # Expressions.

    def on_identifier(self, node: Node) -> Expr:
        return self.name(node) if self.text(node) in self.variables else self._send(None, node, Arguments())

    def on_constant(self, node: Node) -> Expr:
        return self.name(node)

    def on_scope_resolution(self, node: Node) -> Expr:
        scope = field(node, "scope")
        return self.member(self.lower(scope) if scope else ir.Static(ir.named(""), 0), field(node, "name"))

    def on_self(self, node: Node) -> Expr:
        return ir.This()

    def on_instance_variable(self, node: Node) -> Expr:
        return self.member(ir.This(), node)

    def on_super(self, node: Node) -> Expr:
        return self._send(None, node, Arguments())

    def on_call(self, node: Node) -> Expr:
        receiver, method, listed = field(node, "receiver"), field(node, "method"), field(node, "arguments")
        if receiver is None and (directive := self._directive(node, self.text(method), parts(listed))):
            return directive
        pairs = [self.argument(argument) for argument in parts(listed)]
        if block := field(node, "block"):
            is_foreign = self.text(method) in _TAKES_ANOTHER_SELF or self.text(receiver) in (
                "Class",
                "Module",
                "Struct",
            )
            closure = self.on_block(block)
            if is_foreign:
                closure = ir.Typed(ir.built_in(ir.RECEIVER_FUNCTION_TYPE, None, None), 0, closure)
            pairs.append((ir.TRAILING, closure))
        return self._send(receiver, method, labelled(pairs))

    def argument(self, node: Node) -> tuple[str, Expr]:
        key = field(node, "key")
        if kind(key) in ("hash_key_symbol", "simple_symbol"):
            return self.text(key).lstrip(":"), self.lower_field(node, "value")
        if kind(first(node)) == "simple_symbol" and node.type == "block_argument":  # `&:name`
            return "", effects(self.invoke(None, self.text(first(node))[1:], self.line(node)))
        return "", self.lower(node)

    def _send(self, receiver: Node | None, method: Node | None, arguments: Arguments) -> Expr:
        name, line = self.text(method) or "call", self.line(method or receiver)
        if kind(method) == "super":
            return self.invoke(ir.Super(), self.here.symbol.name, line, arguments)
        if name == "new":
            return self.step(self.lower(receiver) if receiver else ir.This(), ir.Apply(line, arguments))
        if receiver:
            return self.invoke(self.lower(receiver), name, line, arguments)
        if name == "raise":
            return ir.Return(effects(*arguments.values))
        call = ir.CallName(name, line, arguments, ())
        return self.invoke(ir.This(), name, line, arguments) if name in self.variables else call

    def on_block(self, node: Node) -> Expr:
        self._block_depth += 1
        outer = dict(self.variables)
        closure = self.closure(
            node, self._parameters(field(node, "parameters")), lambda: self.lower_field(node, "body")
        )
        self.variables = outer
        self._block_depth -= 1
        return closure

    on_do_block = on_lambda = on_block

    def on_element_reference(self, node: Node) -> Expr:
        indices = self.lower_all(parts(node)[1:])
        return self.invoke(self.lower_field(node, "object"), "[]", self.line(last(node)), Arguments(indices))

    def on_binary(self, node: Node) -> Expr:
        return self.binary(node)

    def on_array(self, node: Node) -> Expr:
        return ir.Operator(ir.ARRAY, self.lower_all(parts(node)))

    def on_right_assignment_list(self, node: Node) -> Expr:
        return ir.Operator(ir.TUPLE, self.lower_all(parts(node)))

    def on_string(self, node: Node) -> Expr:
        return self.string(node)

    on_bare_string = on_bare_symbol = on_delimited_symbol = on_heredoc_body = on_string
    on_string_array = on_symbol_array = on_array

    def on_simple_symbol(self, node: Node) -> Expr:
        name = self.text(node).lstrip(":")
        if node.type == "simple_symbol":  # it may name a method, as a string may
            self.strings[self.line(node), name] = None
        return ir.Literal("Symbol", name)

    on_hash_key_symbol = on_simple_symbol

    def on_unary(self, node: Node) -> Expr:
        sign, operand = kind(field(node, "operator")), self.lower_field(node, "operand")
        return self.unary(sign, node, operand) if sign in ("+", "-") else effects(operand)

    def on_hash(self, node: Node) -> Expr:
        pairs = [node] if node.type == "pair" else parts(node)
        return self.mapping(
            (self.lower_field(p, "key"), self.lower(field(p, "value") if p.type == "pair" else p)) for p in pairs
        )

    on_pair = on_hash
