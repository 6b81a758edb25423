"""Runs through one lowered file, and writes its nodes and edges."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop import Attribute, Fragment, Index, Node
from edgehop_polyglot.engine import dispatch, entry_points, ir
from edgehop_polyglot.engine.constants import Constant, of_literal
from edgehop_polyglot.engine.expressions import Evaluator
from edgehop_polyglot.engine.ir import Annotation, Expr, Mode, Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_EXTENSION, AS_TYPE, AS_VALUE, Language
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.scopes import Found
from edgehop_polyglot.engine.values import Call, External, Foreign, Module, Static, Super, Text, Type, Value


def bind(language: Language, body: ir.Body, index: Index, out: Fragment) -> None:
    program = index.shared.get(Program)
    if program is None:
        program = index.shared[Program] = Program(language, index)
    Binder(program, body.file.symbol, body.language, out).declare(body.file)


class Binder(Evaluator):
    def __init__(self, program: Program, file: Symbol, dialect: str, out: Fragment) -> None:
        super().__init__(program, program.scopes.frame(file.key))
        self.file = file
        self.out = out
        self.line = 0  # of the declaration at hand
        self.annotations: list[dict[str, Call]] = []  # of the declarations around it, outermost first
        self._dialect = dialect
        self._container = ""
        self.constants: dict[tuple[str, str], Constant] = {}  # the named arguments of the annotations at hand
        self._declared: set[str] = set()

    def keys(self, symbols: Sequence[Symbol]) -> list[str]:
        """The nodes that stand for these symbols. Of rivals, one in this very file wins."""
        if len(symbols) == 1 and not symbols[0].flags & (ir.IS_PROTOTYPE | ir.IS_HIDDEN):
            return [symbols[0].key] if symbols[0].key else []
        nodes: dict[str, Symbol] = {}
        for symbol in symbols:
            bodies = self.language.definitions(self.program, symbol) if symbol.flags & ir.IS_PROTOTYPE else ()
            for node in [body for body in bodies if body.path == self.file.path] or bodies or (symbol,):
                if node.key and not node.flags & ir.IS_HIDDEN:
                    nodes[node.key] = node
        if len(nodes) > 1 and symbols[0].kind == ir.TYPE and len({node.scope for node in nodes.values()}) == 1:
            return [min(nodes, key=lambda key: nodes[key].path != self.file.path)]  # one type, opened again
        return list(nodes)

    def reach(
        self,
        edge_type: str,
        symbols: Sequence[Symbol],
        line: int,
        receiver: Type | Super | None = None,
        *,
        rule: str | None = None,
        mode: Mode = "read",
    ) -> None:
        if not line:
            return
        keys = self.keys(symbols)
        trust = "ambiguous" if len(keys) > 1 or self.is_doubtful else "extracted"
        narrowed = (
            dispatch.receiver_of(self.program, self.frame, symbols[0], receiver)
            if receiver and len(keys) == 1
            else None
        )
        for key in keys:
            if edge_type == "CALLS" and key.startswith("Method:"):
                self.out.edge("CALLS", self.owner, key, line, trust, rule, receiver=narrowed)
            elif key != self.owner:  # an accessor that nobody wrote stands for its field
                access: Mode = "write" if symbols[0].name.endswith("=") else mode
                self.out.edge("USES", self.owner, key, line, trust, receiver=narrowed, access=access)

    def mention(self, keys: Sequence[str], line: int, edge_type: str = "USES") -> None:
        for key in keys:
            if key != self.owner:
                self.out.edge(edge_type, self.owner, key, line)

    def miss(self, name: str, line: int, edge_type: str = "CALLS") -> None:
        if line and name:
            self.out.unbound(self.owner, name, line, edge_type)

    def leave(self, name: str, receiver: Foreign | None, call: Call) -> None:
        self.language.foreign_call(self, name, receiver, call)

    def convert(self, value: Value, wanted: Type | None) -> None:
        if isinstance(wanted, Foreign) and isinstance(value, Type) and value.symbol:
            self.language.converted(self, value, wanted)

    def import_(self, expr: ir.Import) -> Value:
        symbol, line = expr.symbol, expr.line
        self.locals.pop(symbol.name, None)
        keys, found = self._imported_files(symbol)
        if not isinstance(found, list | Module) and self.language.is_own_import(self.program, symbol, found):
            self.out.unbound(self.file.key, self.language.spell_import(symbol), line, "IMPORTS")
        for key in keys:
            if key and key != self.file.key:
                self.out.edge("IMPORTS", self.file.key, key, line)
        return None

    def _imported_files(self, symbol: Symbol) -> tuple[list[str], Found]:
        """The last module on an import's way (where modules are not files, the file of what it names), and its end."""
        found = self.language.module(self.program, symbol)
        module = found.key if isinstance(found, Module) else ""
        for name in symbol.target[1:]:
            container = found
            for use in (AS_TYPE, AS_CALLEE, AS_VALUE, AS_EXTENSION):
                found = self.scopes.within(container, name, use, symbol.path)
                if isinstance(found, list | Module):
                    break
            if isinstance(found, Module):
                module = found.key
        if module or not isinstance(found, list):
            return [module], found
        return sorted({self.language.lowerer.file_key(member.symbol.path) for member in found}), found

    def declare(self, expr: ir.Declare) -> Value:
        symbol = expr.symbol
        outer_reassigned, self.reassigned = self.reassigned, expr.reassigned
        outer = self.frame, self.owner, self._container, self.locals, self.receivers, self.is_static, self.results
        container = self._container
        self.frame, self.line, self.results = self.scopes.frame(expr.frame), expr.heading.line, []
        self.locals = dict(self.locals) if self.language.sees_outer_variables(symbol) else {}
        if symbol.kind == ir.TYPE:
            self.receivers = ()
        self.enter(symbol)
        if symbol.kind == ir.EXTENSION:
            self._extend(symbol)
            self.owner = outer[1]
        elif symbol.flags & ir.IS_HIDDEN:
            self.owner = outer[1]
        else:
            self._describe(symbol, expr.heading, container)
        self.constants = {}
        written = {annotation.name: self._annotate(symbol, annotation) for annotation in expr.annotations}
        self.annotations.append(written)
        self.language.declared(self, symbol, written)
        self.evaluate(expr.body)
        self.annotations.pop()
        self.reassigned = outer_reassigned
        self.frame, self.owner, self._container, self.locals, self.receivers, self.is_static, self.results = outer
        return self.types.of_symbol(symbol) if symbol.kind == ir.TYPE else None

    def _annotate(self, symbol: Symbol, annotation: Annotation) -> Call:
        """What an annotation names is used by the declaration that carries it."""
        type = self.written(annotation.type, annotation.line)
        site = self.site("", annotation.line, annotation.arguments)
        self.evaluate(annotation.decorator)
        arguments = ir.arguments_of(annotation.decorator) if annotation.decorator else annotation.arguments
        labels = arguments.labels or [""] * len(arguments.values)
        if type and type.symbol:
            self.construct(type, site)
            for label in labels if type.symbol.flags & ir.IS_INTERFACE else ():  # Java's elements are methods
                elements = self.members.find(type, label or "value", AS_CALLEE)
                self.reach("USES", [element.symbol for element in elements], annotation.line)
        self.finish(site)
        if annotation.name and not annotation.parameter and not symbol.flags & ir.IS_HIDDEN:
            constants = list(zip(labels, map(self._constant, arguments.values), strict=True))
            constants = [pair for pair in constants if pair[0] != ir.TRAILING]
            positional = tuple([constant for label, constant in constants if not label])
            named = {label: constant for label, constant in constants if label}
            self.constants |= {(annotation.name, label): constant for label, constant in named.items()}
            self.out.attribute(self.owner, Attribute(annotation.name, positional, named))
        return site.call

    def _constant(self, expr: Expr) -> Constant:
        if expr is None:
            return None
        if isinstance(expr, ir.Literal):
            return of_literal(expr.spelling)
        if isinstance(expr, ir.Text):
            return expr.text
        if isinstance(expr, ir.Operator) and expr.kind in (ir.ARRAY, ir.TUPLE):
            return [self._constant(item) for item in expr.operands]
        if isinstance(expr, ir.Typed) and expr.type and expr.type.arguments and (named := expr.type.arguments[0]):
            return named.name.removeprefix(ir.BUILT_IN)  # `Foo.class`
        value = Evaluator(self.program, self.frame).evaluate(expr)
        if isinstance(value, Text):
            return None if "{}" in value.text else value.text
        last = expr.steps[-1] if isinstance(expr, ir.Chain) and expr.steps else expr
        if isinstance(value, Static) and (type := value.argument(0)):
            return type.name
        if isinstance(value, External):
            return value.name.rpartition(".")[2]
        is_implied = isinstance(expr, ir.Chain) and isinstance(expr.head, ir.Implied)
        if isinstance(last, ir.Name | ir.Member) and (is_implied or (isinstance(value, Type) and value.symbol)):
            return last.name
        return None

    def _extend(self, extension: Symbol) -> None:
        extended = self.types.enclosing(self.frame)
        if extended and extended.symbol:
            self._container = extended.symbol.key
            self._list_bases(extended.symbol, self.members.written_bases(extension))
            dispatch.report_extension(self, extension, extended)

    def _describe(self, symbol: Symbol, heading: ir.Heading, container: str) -> None:
        self._container = symbol.key
        own = self.types.enclosing(self.scopes.frame(symbol.frame))
        is_member = symbol.kind == ir.FUNCTION or symbol.flags & ir.IS_PROPERTY
        overrides = bool(is_member) and self._list_overridden(symbol, own)
        is_announced = symbol.flags & ir.IS_PROTOTYPE and self.language.definitions(self.program, symbol)
        if is_announced:  # its defaults and attributes count for its definition
            self.owner = next(iter(self.keys([symbol])), symbol.key)
        if reason := entry_points.reason(self, symbol, own, overrides):
            self.out.entry_point(self.owner, reason)
        if is_announced:
            return
        if symbol.key not in self._declared:
            self._declared.add(symbol.key)
            self.out.node(self._node(symbol, heading))
            if symbol.kind == ir.FIELD and own and own.symbol and container.startswith("Method:"):
                container = own.symbol.key
            if container:
                self.out.edge("CONTAINS", container, symbol.key)
        if symbol.kind == ir.TYPE and not symbol.flags & ir.IS_ALIAS:
            self._list_bases(symbol, self.members.written_bases(symbol))
            dispatch.report_type(self, symbol)
        frame = self.scopes.frame(symbol.frame)
        for ref in (symbol.type, symbol.receiver, *[parameter.type for parameter in symbol.parameters]):
            if ref:
                self.mention(self.types.explain(frame, ref)[1], self.line, "REFERENCES")

    def _node(self, symbol: Symbol, heading: ir.Heading) -> Node:
        name = heading.name
        is_file = symbol.key == self.file.key
        return Node(
            id=symbol.key,
            name=name if is_file else symbol.key[symbol.key.index("|") + len(symbol.path) + 2 :],
            simple_name=name,
            kind=symbol.key.partition(":")[0],
            flavor=heading.flavor,
            language=self._dialect,
            source_doc=symbol.path,
            line=heading.line,
            end_line=heading.end_line,
            is_abstract=bool(symbol.flags & (ir.IS_ABSTRACT | ir.IS_INTERFACE)),
            is_test=bool(symbol.flags & ir.IS_TEST),
            signature=heading.signature,
            doc=heading.doc,
        )

    def _list_bases(self, symbol: Symbol, bases: list[Type]) -> None:
        for base in bases:
            if base.symbol and base.symbol.key != symbol.key:
                implements = base.symbol.flags & ir.IS_INTERFACE and not symbol.flags & ir.IS_INTERFACE
                self.out.edge("IMPLEMENTS" if implements else "INHERITS", symbol.key, base.symbol.key, self.line)

    def _list_overridden(self, symbol: Symbol, own: Type | None) -> bool:
        overridden = self.language.overridden(self, symbol, own)
        for base, owner in overridden:
            is_inherited = owner and owner.symbol and not owner.symbol.flags & ir.IS_INTERFACE
            edge_type = "OVERRIDES" if is_inherited else "METHOD_IMPLEMENTS"
            receiver = None if is_inherited else dispatch.implemented(self.program, owner)
            for source in self.keys([symbol]):
                for target in self.keys([base]):
                    self.out.edge(edge_type, source, target, self.line, receiver=receiver)
        return bool(overridden)
