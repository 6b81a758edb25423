"""The half of a lowerer that builds expressions. A language adds an `on_<node type>` method for each that matters."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Expr, TypeRef
from edgehop_polyglot.engine.syntax import Source, field, first, grammar, parts

Handler = Callable[[Any, Node], Expr]
Arguments = tuple[list[Expr], tuple[str, ...] | None]  # values, and their labels if any has one
NO_ARGUMENTS: Arguments = [], None

_STRIDE = 50
_LONGEST_TEXT = 200
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_OPERATORS = {
    **dict.fromkeys(("==", "!=", "===", "!==", "<", ">", "<=", ">=", "||"), ir.COMPARE),
    **dict.fromkeys(("&&", "and"), ir.AND),
    **dict.fromkeys(("!", "not"), ir.NOT),
    **dict.fromkeys(("??", "?:", "or"), ir.EITHER),
    "+": ir.ADD,
    "+=": ir.ADD,
}


class Annotation(NamedTuple):
    """An annotation, attribute or decorator."""

    name: str
    line: int
    arguments: list[Expr]
    labels: tuple[str, ...] | None
    type: TypeRef = None  # where it is an instance of one
    parameter: str = ""  # that it is written on, if not on the declaration itself


class Parameter(NamedTuple):
    name: str
    type: TypeRef = None
    mode: int = ir.REQUIRED
    default: Expr = None
    label: str | None = None  # what callers write, if not the name
    spelling: str = ""  # its part in the id of an overload
    annotations: Sequence[Annotation] = ()


class ExpressionLowerer(Source):
    """A node with no handler is searched for what it holds, and has no value."""

    transparent: ClassVar[str] = ""  # node types, separated by spaces, that have the value of their last child
    blocks: ClassVar[str] = ""  # those that have their own variables too
    ignored: ClassVar[str] = ""
    literals: ClassVar[dict[str, str]] = {}  # node type: the name of its type
    operators: ClassVar[dict[str, str]] = {}  # where the language departs from the usual meanings
    string_contents: ClassVar[tuple[str, ...]] = ("string_content", "escape_sequence")  # node types
    string_marks: ClassVar[tuple[str, ...]] = ()  # those of quotes
    defines_operators: ClassVar[bool] = False
    # Some grammars read `!a.b()` as `(!a).b()`.
    misreads_postfix: ClassVar[bool] = False

    def __init__(self, text: str, grammar_name: str) -> None:
        super().__init__(text, grammar_name)
        self._handlers = _handlers(type(self), grammar_name)  # type: ignore[arg-type]  # a class is hashable
        self._temporaries = 0
        self.strings: dict[tuple[int, str], None] = {}  # the line and text of each literal, in order
        # Of the function at hand, for its sketches.
        self.variables: dict[str, list[Expr]] = {}
        self.results: list[Expr] = []

    def lower(self, node: Node | None) -> Expr:
        if node is None:
            return None
        handler = self._handlers.get(node.kind_id)
        return handler(self, node) if handler else self.search(node)

    def expect_long_chains(self) -> None:
        """From now on, lower `a + b + …` and `a.b().c()…` from the inside out, which is slower but needs no stack."""
        lower, done = self.lower, dict[int, Expr]()

        def inside_out(node: Node | None) -> Expr:
            if node and node.id in done:
                expr = done[node.id]
                return list(expr) if isinstance(expr, list) else expr  # its user may add to it
            spine = []
            inner = node
            while (inner := first(inner)) and node and inner.start_byte == node.start_byte and inner.id not in done:
                spine.append(inner)
            for inner in reversed(spine[_STRIDE::_STRIDE]):
                done[inner.id] = lower(inner)
            return lower(node)

        self.lower = inside_out  # type: ignore[method-assign]

    def lower_field(self, node: Node | None, name: str) -> Expr:
        return self.lower(node.child_by_field_name(name)) if node else None

    def lower_all(self, nodes: Iterable[Node]) -> list[Expr]:
        return [self.lower(node) for node in nodes]

    def search(self, node: Node) -> Expr:
        return effects(*[self.lower(child) for child in node.named_children])

    def sequence(self, node: Node | None) -> Expr:
        nodes = parts(node)
        if len(nodes) == 1:
            return self.lower(nodes[0])
        return sequence(*[self.lower(child) for child in nodes])

    def block(self, node: Node | None) -> Expr:
        return block(self.sequence(node))

    def type_of(self, node: Node | None) -> TypeRef:
        """The type that a node spells."""
        raise NotImplementedError

    def types_of(self, nodes: Iterable[Node]) -> tuple[TypeRef, ...]:
        return tuple([self.type_of(node) for node in nodes])

    def name(self, node: Node) -> Expr:
        return ir.NAME, self.text(node), node.start_point[0] + self._first_line

    def typed(self, type_node: Node | None, operand: Expr = None) -> Expr:
        return ir.TYPED, self.type_of(type_node), self.line(type_node), operand

    def text_literal(self, node: Node, text: str) -> Expr:
        self.strings[self.line(node), text] = None
        return ir.TEXT, text[:_LONGEST_TEXT]

    def string(self, node: Node) -> Expr:
        """A string literal, with whatever is interpolated."""
        pieces: list[Expr] = []
        whole = ""
        for piece in node.named_children:
            piece_type = piece.type
            if piece_type in self.string_contents:
                text = self.text(piece)
                whole += text
                if pieces and pieces[-1] and pieces[-1][0] == ir.TEXT:
                    text = pieces.pop()[1] + text
                pieces.append((ir.TEXT, text[:_LONGEST_TEXT]))
            elif piece_type not in self.string_marks:
                whole += "{}"
                pieces.append(self.lower(piece))
        if whole:
            self.strings[self.line(node), whole] = None
        if len(pieces) == 1 and pieces[0] and pieces[0][0] == ir.TEXT:
            return pieces[0]
        return [ir.OPERATOR, ir.CONCAT, *pieces]

    def note_strings(self, tokens: str, line: int) -> None:
        """The string literals of code that is not parsed."""
        position = 0
        for quoted in _QUOTED.finditer(tokens):
            line += tokens.count("\n", position, quoted.start())
            position = quoted.start()
            self.strings[line, quoted[1]] = None

    def mapping(self, pairs: Iterable[tuple[Expr, Expr]]) -> Expr:
        return [ir.OPERATOR, ir.MAP, *[operand for pair in pairs for operand in pair]]

    def annotation(self, node: Node, type: TypeRef, arguments: Arguments) -> Annotation:
        return Annotation(type[0][-1] if type else "", self.line(node), *arguments, type)

    def step(self, target: Expr, step: Expr) -> Expr:
        if target is not None:
            if target[0] == ir.CHAIN:
                target.append(step)
                return target
            if self.misreads_postfix and _ends_in_operand(target):
                target[-1] = self.step(target[-1], step)
                return target
        return [ir.CHAIN, target, step]

    def member(self, target: Expr, name: Node | None) -> Expr:
        return self.step(target, (ir.MEMBER, self.text(name), self.line(name)))

    def protocol(self, target: Expr, protocol: str, at: Node | None, *operands: Expr) -> Expr:
        return self.step(target, (ir.PROTOCOL, protocol, self.line(at), operands))

    def call(self, callee: Expr, line: int, arguments: Arguments, type_arguments: tuple[TypeRef, ...] = ()) -> Expr:
        """A call of a name or a member is one operation, since the arguments may decide what the name means."""
        if callee is not None:
            if callee[0] == ir.NAME:
                return ir.CALL_NAME, callee[1], callee[2], *arguments, type_arguments
            if callee[0] == ir.CHAIN and len(callee) > 2 and callee[-1][0] == ir.MEMBER:
                callee[-1] = (ir.INVOKE, callee[-1][1], callee[-1][2], *arguments, type_arguments)
                return callee
            if self.misreads_postfix and callee[0] in (ir.OPERATOR, ir.OPERAND) and len(callee) > 2:
                callee[-1] = self.call(callee[-1], line, arguments, type_arguments)
                return callee
        return self.step(callee, (ir.APPLY, line, *arguments))

    def invoke(self, target: Expr, name: str, line: int, arguments: Arguments = NO_ARGUMENTS) -> Expr:
        return self.step(target, (ir.INVOKE, name, line, *arguments, ()))

    def argument(self, node: Node) -> tuple[str, Expr]:
        """An argument's label, or "", and its value."""
        return "", self.lower(node)

    def arguments(self, node: Node | None, trailing: Sequence[Node] = ()) -> Arguments:
        pairs = [self.argument(child) for child in parts(node)]
        if trailing:
            pairs += [(ir.TRAILING, self.lower(child)) for child in trailing]
        if not pairs:
            return [], None
        labels, values = zip(*pairs, strict=True)
        return list(values), labels if any(labels) else None

    def binary(self, node: Node) -> Expr:
        sign = field(node, "operator")
        left, right = self.lower_field(node, "left"), self.lower_field(node, "right")
        return self.operator(self.text(sign), left, right, line=self.line(sign))

    def unary(self, sign: str, at: Node, operand: Expr) -> Expr:
        if sign == "-" and operand and operand[0] == ir.LITERAL:
            return ir.literal(operand[1], f"-{operand[2]}")
        return [ir.OPERATOR, ir.UNARY, [ir.OPERAND, ir.PREFIX + sign, self.line(at), operand]]

    def operator(self, sign: str, left: Expr, *others: Expr, line: int = 0) -> Expr:
        """With a line, the sign may stand for a call."""
        kind = self.operators.get(sign) or _OPERATORS.get(sign, ir.ARITHMETIC)
        if line and self.defines_operators and kind in (ir.ADD, ir.ARITHMETIC, ir.COMPARE):
            others = tuple([[ir.OPERAND, sign, line, other] for other in others])
        if others and left is not None and left[0] == ir.OPERATOR:
            if {left[1], kind} == {ir.ADD, ir.ARITHMETIC}:
                left[1] = kind = ir.ADD
            if left[1] == kind:
                left += others
                return left
        return [ir.OPERATOR, kind, left, *others]

    def let(self, name: str, value: Expr, type: TypeRef = None, line: int = 0) -> Expr:
        self.variables.setdefault(name, []).append((ir.TYPED, type, 0, None) if type else value)
        return ir.LET, name, type, line, value

    def assign(self, name: str, value: Expr, declared: TypeRef = None) -> Expr:
        if declared is None:
            self.variables.setdefault(name, []).append(value)
        return ir.ASSIGN, name, value, declared

    def store(self, target: Expr, sign: str, value: Expr, at: Node | None = None) -> Expr:
        """An assignment that leaves a variable's type alone: only a string's text may change."""
        if target is not None and target[0] == ir.NAME and sign == "=":
            return ir.RETEXT, target[1], target[2], value
        stored = written_to(target, "write" if sign == "=" else "both")
        if sign == "=":
            return effects(stored, value)
        changed = self.operator(sign, stored, value, line=self.line(at))
        if target is not None and target[0] == ir.NAME and sign in ("+=", ".="):
            return ir.RETEXT, target[1], 0, changed
        return effects(changed)
        return ir.RETEXT, target[1], target[2], value if sign == "=" else self.operator("+", target, value)

    def keep(self, value: Expr) -> tuple[Expr, Expr]:
        """A statement that evaluates a value once, and an expression that recalls it."""
        self._temporaries += 1
        name = f"${self._temporaries}$"
        return self.let(name, value), (ir.NAME, name, 0)

    def unpack(self, targets: Sequence[Node], value: Expr, bind: Callable[[Node, Expr], Expr]) -> Expr:
        kept, whole = self.keep(value)
        items = [[ir.CHAIN, whole, (ir.ITEM, place, self.line(node))] for place, node in enumerate(targets)]
        return effects(kept, *map(bind, targets, items))

    def returns(self, value: Expr) -> Expr:
        self.results.append(value)
        return ir.RETURN, value

    def closure(
        self,
        node: Node,
        parameters: Sequence[Parameter],
        body: Callable[[], Expr],
        result: TypeRef = None,
        implicit: bool = False,
    ) -> Expr:
        """A lambda or a local function. What it does counts for the member that holds it."""
        outer, self.results = self.results, []
        for parameter in parameters:
            self.variables.setdefault(parameter.name, []).append(None)
        lowered = sequence(*[parameter.default for parameter in parameters], body())
        self.results = outer
        names = tuple([(parameter.name, local_type(parameter)) for parameter in parameters])
        return ir.LAMBDA, names, lowered, self.line(node), self.end_line(node), result, implicit


def _ends_in_operand(expr: Expr) -> bool:
    if expr[0] == ir.OPERATOR:
        return len(expr) > 2 and expr[1] not in (ir.CONCAT, ir.ARRAY, ir.TUPLE, ir.MAP)
    return bool(expr[0] == ir.OPERAND)


def written_to(target: Expr, access: str = "write") -> Expr:
    return target and (ir.STORE, access, target)


def local_type(parameter: Parameter) -> TypeRef:
    """A parameter's type as its function's body sees it."""
    return ir.built_in(ir.ARRAY, parameter.type) if parameter.mode == ir.VARIADIC else parameter.type


def effects(*exprs: Expr) -> Expr:
    flat: list[Expr] | None = None
    for expr in exprs:
        if expr is None:
            continue
        if expr[0] != ir.EFFECTS:
            if flat is None:
                flat = [ir.EFFECTS]
            flat.append(expr)
        elif flat is None:
            flat = expr
        else:
            flat += expr[1:]
    return flat


def sequence(*exprs: Expr) -> Expr:
    if not exprs:
        return None
    before = effects(*exprs[:-1])
    if before is None:
        return exprs[-1]
    before[0] = ir.SEQUENCE
    before.append(exprs[-1])
    return before


def block(*exprs: Expr) -> Expr:
    inner = sequence(*exprs)
    if inner is None or inner[0] not in (ir.SEQUENCE, ir.EFFECTS, ir.LET):
        return inner
    return [ir.BLOCK, *inner[1:]] if inner[0] == ir.SEQUENCE else [ir.BLOCK, inner]


def maybe(body: Expr) -> Expr:
    """Code that may not run: afterwards a variable holds its old value or its new one."""
    return body and [ir.BRANCHES, ((ir.OPERATOR, ir.COMPARE), body)]


def _constant(expr: Expr) -> Handler:
    return lambda _lowerer, _node: expr


def _literal(type_name: str) -> Handler:
    return lambda lowerer, node: ir.literal(type_name, lowerer.text(node))


@cache
def _handlers(lowerer: type[ExpressionLowerer], grammar_name: str) -> dict[int, Handler]:
    by_type: dict[str, Handler] = {
        **dict.fromkeys(("comment", *lowerer.ignored.split()), _constant(None)),
        **dict.fromkeys(lowerer.transparent.split(), lowerer.sequence),
        **dict.fromkeys(lowerer.blocks.split(), lowerer.block),
        **{node_type: _literal(name) for node_type, name in lowerer.literals.items()},
        **{name[3:]: getattr(lowerer, name) for name in dir(lowerer) if name.startswith("on_")},
    }
    language = grammar(grammar_name)
    kinds = {number: language.node_kind_for_id(number) for number in range(language.node_kind_count)}
    return {number: by_type[name] for number, name in kinds.items() if name in by_type}
