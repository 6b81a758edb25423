"""Runs through one lowered file, and writes its nodes and edges."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop import BoundFile, Fragment, Frameworks, Index, Node, terms
from edgehop_polyglot.engine import dispatch, entry_points, ir, shapes
from edgehop_polyglot.engine.analysis import Analysis
from edgehop_polyglot.engine.calls import PendingCall
from edgehop_polyglot.engine.expressions import Evaluator
from edgehop_polyglot.engine.ir import Annotation, Mode, Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_EXTENSION, AS_TYPE, AS_VALUE, Engine, Language
from edgehop_polyglot.engine.requests import is_like_request
from edgehop_polyglot.engine.values import Foreign, Found, Module, Rival, Target, Type, Value
from edgehop_polyglot.hosting.attributes import attribute
from edgehop_polyglot.hosting.views import Host


def bind(language: Language, body: ir.Body, index: Index, out: Fragment) -> None:
    Binder(analysis_of(language, index), body, out).declare(body.file)


def analysis_of(language: Language, index: Index) -> Engine:
    program: Engine | None = index.shared.get(Analysis)
    if program is None:
        program = index.shared[Analysis] = Analysis(language, index)
    shapes.look_for_any(index)
    return program


class Binder(Evaluator):
    def __init__(self, program: Engine, body: ir.Body, out: Fragment) -> None:
        self.file = body.file.symbol
        super().__init__(program, program.scopes.frame(self.file.key))
        self.out = out
        self.line = 0  # of the declaration at hand
        self._dialect = body.language
        self._container = ""
        self._declared: set[str] = set()
        self._host = Host(program, body.file)
        self._frameworks = Frameworks(program.index, out, self._host.find) or None
        self._unwanted: set[tuple[str, str]] = set()  # the names of calls, each with the key of a receiver's type
        self._has_wanted_call = False  # whether a framework may want one in the declaration at hand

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
        receiver: Target | None = None,
        *,
        rule: str | None = None,
        mode: Mode = "read",
    ) -> None:
        if not line:
            return
        keys = self.keys(symbols)
        trust = "ambiguous" if len(keys) > 1 or isinstance(receiver, Rival) else "extracted"
        narrowed = (
            dispatch.receiver_of(self.program, self.frame, symbols[0], receiver)
            if receiver and len(keys) == 1
            else None
        )
        for key in keys:
            if edge_type == "CALLS" and key.startswith("Method:"):
                self.out.edge("CALLS", self.owner, key, line, trust, rule, receiver=narrowed)
                if self._frameworks is not None:
                    self._note_callee(self._frameworks, key, symbols[0], receiver)
            elif key != self.owner:  # an accessor that nobody wrote stands for its field
                is_setter = symbols[0].flags & ir.IS_SETTER or symbols[0].name.endswith("=")
                access: Mode = "write" if is_setter else mode
                self.out.edge("USES", self.owner, key, line, trust, receiver=narrowed, access=access)

    def mention(self, keys: Sequence[str], line: int, edge_type: str = "USES") -> None:
        for key in keys:
            if key != self.owner:
                self.out.edge(edge_type, self.owner, key, line)

    def miss(self, name: str, line: int, edge_type: str = "CALLS") -> None:
        if line and name:
            self.out.unbound(self.owner, name, line, edge_type)

    def leave(self, name: str, call: PendingCall) -> None:
        self.note_call(name.rpartition(".")[2])
        if self.language.may_be_missing(self.program, self.file.path, name):
            self.miss(name.rpartition(".")[2], call.line)
        elif is_like_request(call.name, call.written):
            self.miss(name, call.line)  # in full, so that it is no lead for the repository's own `get`
        for value in call.values:
            if isinstance(value, Type) and value.symbol:
                self.language.handed_out(self.program, value, name, True, self.out)

    def convert(self, value: Value, wanted: Type | None) -> None:
        if isinstance(wanted, Foreign) and isinstance(value, Type) and value.symbol:
            self.language.handed_out(self.program, value, wanted.qualified, False, self.out)

    def note_call(self, name: str) -> None:
        if self._frameworks is not None and name in self._frameworks.names:
            self._has_wanted_call = True

    def note_call_on(self, receiver: Value, name: str) -> None:
        frameworks = self._frameworks
        if frameworks is not None and name in frameworks.names and not self._has_wanted_call:
            is_object = receiver is None or type(receiver) is Type
            key = name, receiver.key if isinstance(receiver, Type) else ""
            if not (is_object and key in self._unwanted):
                self._has_wanted_call = self._may_want(frameworks, receiver, name)
            if is_object and not self._has_wanted_call:
                self._unwanted.add(key)

    def _may_want(self, frameworks: Frameworks, receiver: Value, name: str) -> bool:
        """Terms cost more than binding, and `get` and `[]` are everywhere. So rule out what the type can rule out."""
        type = self._host.type(receiver)
        is_standard = isinstance(receiver, Type) and receiver.name in self.language.library.shapes
        is_vague = type is None or (isinstance(receiver, Foreign) and not is_standard)
        if is_vague and name != "[]":
            return True  # the call that made the receiver may tell
        site = terms.Invoke(name, terms.Opaque(type), receiver_type=type)
        return frameworks.wants_call(self._host.declaration(self.file), site)

    def _note_callee(self, frameworks: Frameworks, key: str, callee: Symbol, receiver: Target | None) -> None:
        is_renamed = receiver is None and callee.name in frameworks.names  # by an import, perhaps
        if frameworks.is_wrapper(key) or is_renamed or _takes(callee, frameworks.taken):
            self._has_wanted_call = True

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
        return sorted({self.language.file_key(member.symbol.path) for member in found}), found

    def declare(self, expr: ir.Declare) -> Value:
        symbol = expr.symbol
        outer = self.frame, self.owner, self._container, self.locals, self.receivers, self.is_static, self.results
        outer_owner, container = self.owner, self._container
        outer_reassigned, self.reassigned = self.reassigned, expr.reassigned
        outer_has_wanted_call, self._has_wanted_call = self._has_wanted_call, False
        self.frame, self.line, self.results = self.scopes.frame(expr.frame), expr.heading.line, []
        self.locals = dict(self.locals) if self.language.sees_outer_variables(symbol) else {}
        if symbol.kind == ir.TYPE:
            self.receivers = ()
        self.enter(symbol)
        is_node = symbol.kind != ir.EXTENSION and not symbol.flags & ir.IS_HIDDEN
        if symbol.kind == ir.EXTENSION:
            self._extend(symbol)
        if is_node:
            self._describe(symbol, expr.heading, container)
        else:
            self.owner = outer_owner
        for annotation in expr.annotations:
            self._use(annotation)
            if is_node and annotation.name and not annotation.parameter:
                self.out.attribute(self.owner, attribute(self._host, expr, annotation))
        self.language.declared(self.program, symbol, self.line, self.out)
        self.evaluate(expr.body)
        self.leave_declaration(expr)
        if self._frameworks is not None and is_node:
            self._show(self._frameworks, expr)
        self.reassigned, self._has_wanted_call = outer_reassigned, outer_has_wanted_call
        self.frame, self.owner, self._container, self.locals, self.receivers, self.is_static, self.results = outer
        return self.types.of_symbol(symbol) if symbol.kind == ir.TYPE else None

    def leave_declaration(self, expr: ir.Declare) -> None:
        """Its body is bound, and its variables are still in view."""

    def _show(self, frameworks: Frameworks, expr: ir.Declare) -> None:
        """Tell the frameworks of a declaration and its calls."""
        symbol = expr.symbol
        is_wanted = symbol.kind == ir.TYPE or expr.annotations or _takes(symbol, frameworks.taken)
        is_wanted_file = symbol is self.file and frameworks.wants_file(symbol.path)
        if not (is_wanted or is_wanted_file or self._has_wanted_call):
            return
        view = self._host.declaration(symbol)
        view.line, view.at_hand = expr.heading.line, expr
        if is_wanted:
            frameworks.declaration(view)
        if self._has_wanted_call:
            frameworks.calls(view, self._host.translation(expr).code.calls)
        if is_wanted_file:
            declarations = self._host.top_level()
            frameworks.file(BoundFile(symbol.path, symbol.key, declarations, {d.name: d for d in declarations}))
        view.at_hand = None

    def _use(self, annotation: Annotation) -> None:
        """What an annotation names is used by the declaration that carries it."""
        self.evaluate(annotation.decorator)
        type = self.written(annotation.type, annotation.line)
        call = self.prepare("", annotation.line, annotation.arguments)
        if type and type.symbol:
            self.construct(type, call)
        if type and type.symbol and type.symbol.flags & ir.IS_INTERFACE:  # Java's elements are methods
            for label, _ in annotation.arguments.labelled():
                elements = self.members.find(type, label or "value", AS_CALLEE)
                self.reach("USES", [element.symbol for element in elements], annotation.line)
        self.finish(call)

    def _extend(self, extension: Symbol) -> None:
        extended = self.types.enclosing(self.frame)
        if extended and extended.symbol:
            self._container = extended.symbol.key
            self._list_bases(extended.symbol, self.members.written_bases(extension))
            dispatch.report_extension(self.program, extension, extended, self.line, self.out)

    def _describe(self, symbol: Symbol, heading: ir.Heading, container: str) -> None:
        self._container = symbol.key
        own = self.types.owner(symbol)
        is_member = symbol.kind == ir.FUNCTION or symbol.flags & ir.IS_PROPERTY
        overrides = bool(is_member) and self._list_overridden(symbol, own)
        is_announced = symbol.flags & ir.IS_PROTOTYPE and self.language.definitions(self.program, symbol)
        if is_announced:  # its defaults and attributes count for its definition
            self.owner = next(iter(self.keys([symbol])), symbol.key)
        if reason := entry_points.reason(self.program, symbol, own, overrides):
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
            dispatch.report_type(self.program, symbol, self.line, self.out)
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
        overridden = self.language.overridden(self.program, symbol, own)
        for base, owner in overridden:
            is_inherited = owner and owner.symbol and not owner.symbol.flags & ir.IS_INTERFACE
            edge_type = "OVERRIDES" if is_inherited else "METHOD_IMPLEMENTS"
            receiver = None if is_inherited else dispatch.implemented(self.program, owner)
            for source in self.keys([symbol]):
                for target in self.keys([base]):
                    self.out.edge(edge_type, source, target, self.line, receiver=receiver)
        return bool(overridden)


def _takes(function: Symbol, type_names: frozenset[str]) -> bool:
    return bool(type_names) and any(p.type and p.type.name in type_names for p in function.parameters)
