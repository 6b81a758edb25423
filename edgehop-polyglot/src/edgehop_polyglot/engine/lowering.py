"""The half of a lowerer that builds expressions. A language adds an `on_<node type>` method for each that matters."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Annotation, Arguments, Expr, TypeName
from edgehop_polyglot.engine.syntax import Source, field, first, grammar, parts

Handler = Callable[..., Expr]  # of a lowerer and a node

_STRIDE = 50  # levels of a long chain that are lowered at a time
_DEEPEST_SYNTAX = 750  # each level takes a few frames of the stack
_LONGEST_TEXT = 5000  # an SQL statement can be long
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_BRACKETED = (ir.CONCAT, ir.ARRAY, ir.TUPLE, ir.MAP)
_OPERATORS = {
    **dict.fromkeys(("==", "!=", "===", "!==", "<", ">", "<=", ">=", "||"), ir.COMPARE),
    **dict.fromkeys(("&&", "and"), ir.AND),
    **dict.fromkeys(("!", "not"), ir.NOT),
    **dict.fromkeys(("??", "?:", "or"), ir.EITHER),
    "+": ir.ADD,
    "+=": ir.ADD,
}


class Parameter(NamedTuple):
    """As it is written. `ir.Parameter` is what callers see of it."""

    name: str
    type: TypeName | None = None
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
        self._depth = 0
        self._lowered_early: dict[int, Expr] = {}  # by the id of the node
        self.too_deep: list[Node] = []  # these were left unread
        self.strings: dict[tuple[int, str], None] = {}  # the line and text of each literal, in order
        # Of the function at hand, for its sketches.
        self.variables: dict[str, list[Expr]] = {}
        self.results: list[Expr] = []

    def lower(self, node: Node | None) -> Expr:
        if node is None:
            return None
        depth = self._depth
        if depth >= _STRIDE:
            return self._lower_deep(node)
        self._depth = depth + 1
        handler = self._handlers.get(node.kind_id)
        expr = handler(self, node) if handler else self.search(node)
        self._depth = depth
        return expr

    def _lower_deep(self, node: Node) -> Expr:
        """`a + b + …` and `a.b().c()…` nest to the left. They are lowered from the inside out, which needs no stack."""
        if node.id in self._lowered_early:
            return self._lowered_early.pop(node.id)
        if self._depth > _DEEPEST_SYNTAX:
            self.too_deep.append(node)
            return None
        self._depth += 1
        if self._depth % _STRIDE == 1:
            spine, inner = [], first(node)
            while inner and inner.start_byte == node.start_byte and inner.id not in self._lowered_early:
                spine.append(inner)
                inner = first(inner)
            for inner in reversed(spine[_STRIDE::_STRIDE]):
                self._lowered_early[inner.id] = self.lower(inner)
        handler = self._handlers.get(node.kind_id)
        expr = handler(self, node) if handler else self.search(node)
        self._depth -= 1
        return expr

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

    def type_of(self, node: Node | None) -> TypeName | None:
        """The type that a node spells."""
        raise NotImplementedError

    def types_of(self, nodes: Iterable[Node]) -> tuple[TypeName | None, ...]:
        return tuple([self.type_of(node) for node in nodes])

    def name(self, node: Node) -> Expr:
        return ir.Name(self.text(node), node.start_point[0] + self._first_line)

    def typed(self, type_node: Node | None, operand: Expr = None) -> Expr:
        return ir.Typed(self.type_of(type_node), self.line(type_node), operand)

    def text_literal(self, node: Node, text: str) -> Expr:
        self.strings[self.line(node), text] = None
        return ir.Text(text[:_LONGEST_TEXT])

    def string(self, node: Node) -> Expr:
        """A string literal, with whatever is interpolated."""
        pieces: list[Expr] = []
        whole = ""
        for piece in node.named_children:
            piece_type = piece.type
            if piece_type in self.string_contents:
                text = self.text(piece)
                whole += text
                if pieces and isinstance(before := pieces[-1], ir.Text):
                    before.text = (before.text + text)[:_LONGEST_TEXT]
                else:
                    pieces.append(ir.Text(text[:_LONGEST_TEXT]))
            elif piece_type not in self.string_marks:
                whole += "{}"
                pieces.append(self.lower(piece))
        if whole:
            self.strings[self.line(node), whole] = None
        return concatenation(pieces)

    def note_strings(self, tokens: str, line: int) -> None:
        """The string literals of code that is not parsed."""
        position = 0
        for quoted in _QUOTED.finditer(tokens):
            line += tokens.count("\n", position, quoted.start())
            position = quoted.start()
            self.strings[line, quoted[1]] = None

    def mapping(self, pairs: Iterable[tuple[Expr, Expr]]) -> Expr:
        return ir.Operator(ir.MAP, [operand for pair in pairs for operand in pair])

    def annotation(self, node: Node, type: TypeName | None, arguments: Arguments) -> Annotation:
        return Annotation(type.name if type else "", self.line(node), arguments, type)

    def step(self, target: Expr, step: ir.Step) -> Expr:
        if isinstance(target, ir.Chain):
            target.steps.append(step)
            return target
        if self.misreads_postfix and not (isinstance(target, ir.Operator) and target.kind in _BRACKETED):
            return _on_last_operand(target, lambda operand: self.step(operand, step)) or ir.Chain(target, [step])
        return ir.Chain(target, [step])

    def member(self, target: Expr, name: Node | None) -> Expr:
        return self.step(target, ir.Member(self.text(name), self.line(name)))

    def protocol(self, target: Expr, protocol: str, at: Node | None, *operands: Expr) -> Expr:
        return self.step(target, ir.Protocol(protocol, self.line(at), list(operands)))

    def call(self, callee: Expr, line: int, arguments: Arguments, types: tuple[TypeName | None, ...] = ()) -> Expr:
        if isinstance(callee, ir.Name):
            return ir.CallName(callee.name, callee.line, arguments, types)
        if isinstance(callee, ir.Chain) and callee.steps and isinstance(member := callee.steps[-1], ir.Member):
            callee.steps[-1] = ir.Invoke(member.name, member.line, arguments, types)
            return callee
        if self.misreads_postfix and _on_last_operand(callee, lambda last: self.call(last, line, arguments, types)):
            return callee
        return self.step(callee, ir.Apply(line, arguments))

    def invoke(self, target: Expr, name: str, line: int, arguments: Arguments | None = None) -> Expr:
        return self.step(target, ir.Invoke(name, line, arguments or Arguments()))

    def argument(self, node: Node) -> tuple[str, Expr]:
        """An argument's label, or "", and its value."""
        return "", self.lower(node)

    def arguments(self, node: Node | None, trailing: Sequence[Node] = ()) -> Arguments:
        pairs = [self.argument(child) for child in parts(node)]
        if trailing:
            pairs += [(ir.TRAILING, self.lower(child)) for child in trailing]
        return labelled(pairs)

    def binary(self, node: Node) -> Expr:
        sign = field(node, "operator")
        left, right = self.lower_field(node, "left"), self.lower_field(node, "right")
        return self.operator(self.text(sign), left, right, line=self.line(sign))

    def unary(self, sign: str, at: Node, operand: Expr) -> Expr:
        if sign == "-" and isinstance(operand, ir.Literal):
            return ir.Literal(operand.type_name, f"-{operand.spelling}")
        return ir.Operator(ir.UNARY, [ir.Operand(ir.PREFIX + sign, self.line(at), operand)])

    def operator(self, sign: str, left: Expr, *others: Expr, line: int = 0) -> Expr:
        """With a line, the sign may stand for a call."""
        kind = self.operators.get(sign) or _OPERATORS.get(sign, ir.ARITHMETIC)
        if line and self.defines_operators and kind in (ir.ADD, ir.ARITHMETIC, ir.COMPARE):
            others = tuple([ir.Operand(sign, line, other) for other in others])
        if others and isinstance(left, ir.Operator):
            if {left.kind, kind} == {ir.ADD, ir.ARITHMETIC}:
                left.kind = kind = ir.ADD
            if left.kind == kind:
                left.operands += others
                return left
        return ir.Operator(kind, [left, *others])

    def let(self, name: str, value: Expr, type: TypeName | None = None, line: int = 0) -> ir.Let:
        self.variables.setdefault(name, []).append(ir.Typed(type, 0) if type else value)
        return ir.Let(name, type, line, value)

    def assign(self, name: str, value: Expr, declared: TypeName | None = None) -> Expr:
        if declared is None:
            self.variables.setdefault(name, []).append(value)
        return ir.Assign(name, value, declared)

    def store(self, target: Expr, sign: str, value: Expr, at: Node | None = None) -> Expr:
        """An assignment that leaves a variable's type alone."""
        if isinstance(target, ir.Name) and target.name not in self.variables:
            self.note_store(target.name)
        if sign == "=":
            if isinstance(target, ir.Name):
                return ir.Overwrite(target.name, target.line, value)
            return effects(self.write(target, value))
        changed = self.operator(sign, written_to(target, "both"), value, line=self.line(at))
        if isinstance(target, ir.Name) and sign in ("+=", ".="):
            return ir.Overwrite(target.name, 0, changed)
        return effects(changed)

    def write(self, target: Expr, value: Expr) -> Expr:
        """Give a field or an element a value."""
        if isinstance(target, ir.Chain) and target.steps and isinstance(member := target.steps[-1], ir.Member):
            self.note_store(member.name)
        return ir.Store("write", target, value or ir.Effects([]))

    def note_store(self, name: str) -> None:
        """A field of this name may be given a value here."""

    def keep(self, value: Expr) -> tuple[Expr, Expr]:
        """A statement that evaluates a value once, and an expression that recalls it."""
        self._temporaries += 1
        name = f"${self._temporaries}$"
        return self.let(name, value), ir.Name(name, 0)

    def unpack(self, targets: Sequence[Node], value: Expr, bind: Callable[[Node, Expr], Expr]) -> Expr:
        kept, whole = self.keep(value)
        items = [ir.Chain(whole, [ir.Item(place, self.line(node))]) for place, node in enumerate(targets)]
        return effects(kept, *map(bind, targets, items))

    def returns(self, value: Expr) -> Expr:
        self.results.append(value)
        return ir.Return(value)

    def closure(
        self,
        node: Node,
        parameters: Sequence[Parameter],
        body: Callable[[], Expr],
        result: TypeName | None = None,
        implicit: bool = False,
    ) -> ir.Lambda:
        """A lambda or a local function. What it does counts for the member that holds it."""
        outer, self.results = self.results, []
        for parameter in parameters:
            self.variables.setdefault(parameter.name, []).append(None)
        lowered = sequence(*[parameter.default for parameter in parameters], body())
        self.results = outer
        names = [ir.Local(parameter.name, local_type(parameter)) for parameter in parameters]
        return ir.Lambda(names, lowered, self.line(node), self.end_line(node), result, implicit)


def _on_last_operand(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """An operator with its last operand changed; None for any other expression."""
    if isinstance(expr, ir.Operand):
        expr.value = change(expr.value)
    elif isinstance(expr, ir.Operator) and expr.operands:
        expr.operands[-1] = change(expr.operands[-1])
    else:
        return None
    return expr


def labelled(pairs: Sequence[tuple[str, Expr]]) -> Arguments:
    if not pairs:
        return Arguments()
    labels, values = zip(*pairs, strict=True)
    return Arguments(list(values), labels if any(labels) else None)


def concatenation(pieces: list[Expr]) -> Expr:
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], ir.Text) else ir.Operator(ir.CONCAT, pieces)


def written_to(target: Expr, mode: ir.Mode = "write") -> Expr:
    return target and ir.Store(mode, target)


def local_type(parameter: Parameter) -> TypeName | None:
    """A parameter's type as its function's body sees it."""
    return ir.built_in(ir.ARRAY, parameter.type) if parameter.mode == ir.VARIADIC else parameter.type


def effects(*exprs: Expr) -> Expr:
    items = _flattened(exprs)
    return ir.Effects(items) if items else None


def _flattened(exprs: Iterable[Expr]) -> list[Expr]:
    items: list[Expr] = []
    for expr in exprs:
        if isinstance(expr, ir.Effects):
            items += expr.items
        elif expr is not None:
            items.append(expr)
    return items


def sequence(*exprs: Expr) -> Expr:
    if not exprs:
        return None
    before = _flattened(exprs[:-1])
    return ir.Sequence([*before, exprs[-1]]) if before else exprs[-1]


def block(*exprs: Expr) -> Expr:
    inner = sequence(*exprs)
    if isinstance(inner, ir.Sequence):
        return ir.Block(inner.items)
    return ir.Block([inner]) if isinstance(inner, ir.Effects | ir.Let) else inner


def some_condition() -> Expr:
    """One that says nothing, so that its arm is no `else`."""
    return ir.Operator(ir.COMPARE)


def maybe(body: Expr) -> Expr:
    """Code that may not run: afterwards a variable holds its old value or its new one."""
    return body and ir.Branches([ir.Arm(some_condition(), body)])


def _constant(expr: Expr) -> Handler:
    return lambda _lowerer, _node: expr


def _literal(type_name: str) -> Handler:
    return lambda lowerer, node: ir.Literal(type_name, lowerer.text(node))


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
