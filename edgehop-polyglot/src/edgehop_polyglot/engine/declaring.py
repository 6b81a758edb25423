"""The half of a lowerer that declares symbols, and turns a whole file into its summary."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.structs import astuple
from tree_sitter import Node

from edgehop import Summary, Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Expr, Symbol, TypeRef
from edgehop_polyglot.engine.lowering import Annotation, ExpressionLowerer, Parameter, effects, local_type, sequence
from edgehop_polyglot.engine.sketch import Sketcher
from edgehop_polyglot.engine.syntax import errors

_NODE_KINDS = {ir.MODULE: "Namespace", ir.TYPE: "NamedType", ir.FUNCTION: "Method", ir.FIELD: "Field"}


@dataclass(slots=True, eq=False)
class Container:
    """A declaration that is being lowered."""

    symbol: Symbol
    parent: Container | None
    qualified: str  # its name within the file
    home: str  # the scope that it is published in; empty for none
    searched: tuple[str, ...]  # the scopes that it brings into view, nearest first
    flavor: str = ""
    simple_name: str = ""
    line: int = 1
    end_line: int = 1
    signature: str | None = None
    doc: str | None = None
    has_frame: bool = False
    sees_outer: bool = True
    annotations: Sequence[Annotation] = ()
    reassigned: tuple[str, ...] = ()  # its local variables that are given more than one value
    outer_function: tuple[dict[str, list[Expr]], list[Expr]] | None = None

    @property
    def frame(self) -> str:
        return self.symbol.key if self.has_frame or self.parent is None else self.parent.frame


class Lowerer(ExpressionLowerer):
    """Lowers one file. Declarations nest: each `begin` is closed by an `end`, which gives the expression."""

    language: str
    tag: ClassVar[str]  # in ids
    comment_marks: ClassVar[tuple[str, ...]] = ("//", "/*", "*")
    overloads: ClassVar[bool] = False  # whether the id of a function lists its parameters
    infers_results: ClassVar[bool] = False

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(text, self.language)
        self.path = unit.path
        self.options = unit.options
        self.entries: dict[str, Any] = {}
        self._published: dict[str, dict[str, list[Symbol]]] = {}
        self._frames: list[Container] = []
        self._fields: dict[str, Symbol] = {}
        self._uses: dict[str, int] = {}
        key = self.file_key(unit.path)
        symbol = Symbol(ir.MODULE, unit.path.rpartition("/")[2], key, unit.path, key, scope=key)
        self.file = self.here = Container(symbol, None, "", "", (key,), "module", symbol.name)
        self._give_frame(self.file)

    @classmethod
    def file_key(cls, path: str) -> str:
        return f"Namespace:{cls.tag}|{path}"

    def lower_file(self, root: Node) -> Expr:
        """A language overrides this to say where the file's names go: `file.symbol.scope` and `file.searched`."""
        return self.search(root)

    def annotations_of(self, node: Node) -> Sequence[Annotation]:
        """Those that are written on a declaration."""
        return ()

    def summarize(self) -> Summary:
        root = self.parse()
        self.file.end_line = self.end_line(root)
        lowered = self.lower_file(root)
        self.file.reassigned = self._reassigned()
        body = self._declaration(self.file, lowered)
        for scope, names in self._published.items():
            if scope.startswith(ir.ROOT):
                self.entries[ir.package_key(scope)] = True
            table = {name: [astuple(symbol) for symbol in symbols] for name, symbols in names.items()}
            if scope.startswith(ir.ROOT):
                self.entries.update({ir.name_key(scope, name): rows for name, rows in table.items()})
            else:
                self.entries[scope] = table
        for container in self._frames:
            symbol, parent = container.symbol, container.parent
            owner = astuple(symbol) if symbol.kind in (ir.TYPE, ir.EXTENSION) else None
            outer = parent.frame if parent and container.sees_outer else None
            self.entries[ir.frame_key(symbol.key)] = outer, container.searched, owner, symbol.type_parameters
        broken = errors(root) if root.has_error else []
        problem = f"syntax not understood at line {self.line(broken[0])}" if broken else None
        unparsed = [(self.line(node), self.end_line(node)) for node in broken]
        return Summary(self.entries, (self.language, body), problem, sorted(self.strings), unparsed)

    def _reassigned(self) -> tuple[str, ...]:
        return tuple([name for name, values in self.variables.items() if len(values) > 1])

    @property
    def in_type(self) -> bool:
        return self.here.symbol.kind in (ir.TYPE, ir.EXTENSION)

    @property
    def in_code(self) -> bool:
        """Whether a variable declared here is a local one."""
        return self.here.symbol.kind in (ir.FUNCTION, ir.FIELD)

    def enclosing_type(self) -> Container | None:
        container: Container | None = self.here
        while container and container.symbol.kind not in (ir.TYPE, ir.EXTENSION):
            container = container.parent
        return container

    def publish(self, scope: str, symbol: Symbol) -> None:
        self._published.setdefault(scope, {}).setdefault(symbol.name, []).append(symbol)

    def begin(
        self,
        kind: int,
        node: Node,
        name: Node | None,
        flavor: str,
        *,
        body: Node | None = None,
        called: str | None = None,
        looked_up_as: str | None = None,
        suffix: str = "",
        home: str | None = None,
        scope: str | None = None,
        distinct: bool = False,
        **traits: Any,
    ) -> Container:
        """Open a declaration; `traits` are fields of its `Symbol`.

        Declarations that come to the same id are one symbol, unless `distinct` has the later ones numbered.
        """
        parent = self.here
        self._give_frame(parent)
        simple_name = self.text(name) if called is None else called
        qualified = f"{parent.qualified}.{simple_name}{suffix}" if parent.qualified else simple_name + suffix
        node_kind = "Property" if traits.get("flags", 0) & ir.IS_PROPERTY else _NODE_KINDS.get(kind, "Extension")
        if distinct:
            count = self._uses[qualified] = self._uses.get(qualified, 0) + 1
            qualified += f" @{count}" if count > 1 else ""
        key = f"{node_kind}:{self.tag}|{self.path}#{qualified}"
        if kind == ir.EXTENSION:  # no node, so each may have a frame of its own
            count = self._uses[key] = self._uses.get(key, 0) + 1
            key += f" {count}"
        symbol = Symbol(kind, looked_up_as or simple_name, key, self.path, parent.frame, scope or key, **traits)
        searched = () if kind in (ir.TYPE, ir.EXTENSION) else (symbol.scope,)
        home = parent.symbol.scope if home is None else home
        self.here = container = Container(symbol, parent, qualified, home, searched, flavor, simple_name)
        container.line, container.end_line = self.line(name or node), self.end_line(node)
        if kind != ir.EXTENSION:
            container.signature = self.heading(node, name, body)
            container.doc = self.comment_above(node, self.comment_marks)
        if kind != ir.EXTENSION and (name or kind == ir.FUNCTION):
            container.annotations = self.annotations_of(node)
        if symbol.type_parameters or kind in (ir.TYPE, ir.EXTENSION):
            self._give_frame(container)
            if kind == ir.FUNCTION or symbol.flags & ir.IS_ALIAS:
                symbol.frame = key
        if kind in (ir.FUNCTION, ir.TYPE) or symbol.flags & ir.IS_PROPERTY:
            container.outer_function = self.variables, self.results
            self.variables, self.results = {}, []
        if home:
            self.publish(home, symbol)
        return container

    def end(self, body: Expr = None) -> Expr:
        container = self.here
        self.here = container.parent or container
        if container.outer_function:
            if self.infers_results and container.symbol.type is None:
                self.sketch(container.symbol, self.results, container.frame)
            container.reassigned = self._reassigned()
            self.variables, self.results = container.outer_function
        return self._declaration(container, body)

    def begin_function(
        self, node: Node, name: Node | None, flavor: str, parameters: Sequence[Parameter], **details: Any
    ) -> Expr:
        """Open a function, and give the statements that declare its parameters."""
        if self.overloads:
            details.setdefault("suffix", f"({','.join([parameter.spelling for parameter in parameters])})")
        if flavor == "constructor":
            details["looked_up_as"] = ir.CONSTRUCTOR
        self.begin(details.pop("kind", ir.FUNCTION), node, name, flavor, parameters=_signature(parameters), **details)
        for parameter in parameters:
            on_it = [annotation._replace(parameter=parameter.name or "_") for annotation in parameter.annotations]
            self.here.annotations = [*self.here.annotations, *on_it]
        return effects(*[self._parameter(parameter) for parameter in parameters])

    def _parameter(self, parameter: Parameter) -> Expr:
        if not parameter.name:
            return parameter.default
        if parameter.default and not parameter.type:
            self.variables.setdefault(parameter.name, []).append(None)  # callers give others
        return self.let(parameter.name, parameter.default, local_type(parameter))

    def function(
        self,
        node: Node,
        name: Node | None,
        flavor: str,
        parameters: Sequence[Parameter],
        body: Node | None,
        **details: Any,
    ) -> Expr:
        prologue = self.begin_function(node, name, flavor, parameters, body=body, **details)
        return self.end(sequence(prologue, self.lower(body)))

    def variable(
        self,
        node: Node,
        name: Node | None,
        flavor: str,
        type: TypeRef,
        value: Node | Callable[[], Expr] | None = None,
        **details: Any,
    ) -> Expr:
        """A field, a property, a constant or a variable outside any function."""
        details.setdefault("body", value if isinstance(value, Node) else None)
        symbol = self.begin(ir.FIELD, node, name, flavor, type=type, **details).symbol
        self._fields[symbol.key] = symbol
        lowered = value() if callable(value) else self.lower(value)
        if lowered is not None and (type is None or lowered[0] in (ir.TEXT, ir.OPERATOR)):
            self.sketch(symbol, [lowered], self.here.frame)
        return self.end(lowered)

    def member_key(self, node_kind: str, owner: Container, name: str) -> str:
        return f"{node_kind}:{self.tag}|{self.path}#{owner.qualified}{'.' if owner.qualified else ''}{name}"

    def has_declared(self, scope: str, name: str) -> bool:
        return name in self._published.get(scope, ())

    def attribute(self, owner: Container, node: Node, name: str, type: TypeRef, value: Expr, flags: int = 0) -> Expr:
        """A field that a method brings into being by assigning to it. The value stays the method's own code."""
        here, declaration = self.here, None
        key = self.member_key("Field", owner, name)
        if key not in self._fields:
            self.here = owner
            self._fields[key] = self.begin(ir.FIELD, node, None, "field", called=name, flags=flags).symbol
            self.here.signature = self.here.doc = None
            declaration, self.here = self.end(), here
        self._fields[key].type = self._fields[key].type or type
        self.enrich(owner, name, value)
        return declaration

    def enrich(self, owner: Container, name: str, value: Expr) -> None:
        """Note a value that a method gives to a field with no written type."""
        symbol = self._fields.get(self.member_key("Field", owner, name))
        if symbol and symbol.type is None:
            self.sketch(symbol, [value], self.here.frame)

    def implicit(
        self,
        name: str,
        result: TypeRef,
        parameters: Sequence[Parameter] = (),
        key: str = "",
        flags: int = 0,
        kind: int = ir.FUNCTION,
    ) -> None:
        """A member that the language supplies. A use of it is a use of the node `key`, if there is one."""
        here = self.here
        symbol = Symbol(kind, name, key or f"{here.symbol.key} {name}", self.path, here.frame, type=result)
        symbol.flags, symbol.parameters = flags if key else flags | ir.IS_HIDDEN, _signature(parameters)
        self.publish(here.symbol.scope, symbol)

    def sketch(self, symbol: Symbol, values: Sequence[Expr], frame: str) -> None:
        """Publish what a field is given or a function returns, apart from the symbol: few files will ask."""
        for value in values[:12]:
            if sketch := Sketcher(self.variables, symbol.name).sketch(value):
                known = self.entries.setdefault(ir.sketch_key(symbol.key), [])
                item = frame, sketch
                if len(known) < 12 and item not in known:
                    known.append(item)

    def extension(self, node: Node, target: TypeRef, called: str, **details: Any) -> Container:
        """Open a block of members for a type that is declared elsewhere."""
        return self.begin(ir.EXTENSION, node, None, "", called=called, home="", type=target, **details)

    def register_extension(self, symbol: Symbol) -> None:
        """Let the extended type find these members."""
        if symbol.type:
            self.entries.setdefault(ir.extensions_key(symbol.type[0][-1]), []).append(astuple(symbol))

    def imports(self, node: Node, name: str, *target: str, home: str | None = None, flags: int = 0) -> Expr:
        """Bind `name` (empty: nothing) to `target`: a module as `Language.module` takes it, then names within it."""
        self._give_frame(self.here)
        symbol = Symbol(ir.IMPORTED, name, "", self.path, self.here.frame, flags=flags, target=target)
        if name:
            self.publish(home or self.here.symbol.scope, symbol)
        return ir.IMPORT, astuple(symbol), self.line(node)

    def _give_frame(self, container: Container) -> None:
        if not container.has_frame:
            container.has_frame = True
            self._frames.append(container)

    def _declaration(self, container: Container, body: Expr) -> Expr:
        c = container
        site = c.simple_name, c.flavor, c.line, c.end_line, c.signature, c.doc
        annotations = tuple([tuple(annotation) for annotation in c.annotations if annotation.name])
        return ir.DECLARE, astuple(c.symbol), site, c.frame, annotations, c.reassigned, body


def _signature(parameters: Sequence[Parameter]) -> tuple[tuple[str, TypeRef, int], ...]:
    return tuple([(p.name if p.label is None else p.label, p.type, p.mode) for p in parameters])
