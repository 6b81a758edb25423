"""The half of a lowerer that declares symbols, and turns a whole file into its summary."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypedDict, Unpack

from msgspec.structs import replace
from tree_sitter import Node

from edgehop import Summary, Unit
from edgehop_polyglot.engine import entries, ir, shapes
from edgehop_polyglot.engine.ir import Annotation, Expr, Symbol, TypeName
from edgehop_polyglot.engine.lowering import ExpressionLowerer, Parameter, effects, local_type, sequence
from edgehop_polyglot.engine.sketch import Sketcher
from edgehop_polyglot.engine.syntax import errors

_NODE_KINDS = {ir.MODULE: "Namespace", ir.TYPE: "NamedType", ir.FUNCTION: "Method", ir.FIELD: "Field"}


_MOST_SKETCHES = 12


class Details(TypedDict, total=False):
    """What may be said of a declaration, beside its kind, name and flavor."""

    body: Node | None  # its signature ends where this begins
    called: str | None  # in place of the text of its name
    looked_up_as: str | None
    suffix: str  # ends its id
    home: str | None  # the scope that it is published in: by default its parent's, and empty for none
    scope: str | None
    distinct: bool  # declarations that come to one id are one symbol, unless this has the later ones numbered
    # These are as in `Symbol`.
    flags: int
    type: TypeName | None
    parameters: tuple[ir.Parameter, ...]
    type_parameters: tuple[ir.TypeParameter, ...]
    bases: tuple[TypeName | None, ...]
    receiver: TypeName | None
    target: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Container:
    """A declaration that is being lowered."""

    symbol: Symbol
    parent: Container | None
    qualified: str  # its name within the file
    home: str  # the scope that it is published in; empty for none
    searched: tuple[str, ...]  # the scopes that it brings into view, nearest first
    heading: ir.Heading
    has_frame: bool = False
    sees_outer: bool = True
    annotations: Sequence[Annotation] = ()
    reassigned: tuple[str, ...] = ()
    stored: tuple[str, ...] = ()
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
    files_are_modules: ClassVar[bool] = False  # and there are no other modules for a wildcard to import
    infers_results: ClassVar[bool] = False
    is_shape = False

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(text, self.language)
        self.path = unit.path
        self.options: str = unit.options or ""
        self.entries: entries.Entries = {}
        self._sketches: dict[str, list[ir.Sketch]] = {}
        self._published: dict[str, dict[str, list[Symbol]]] = {}
        self._frames: list[Container] = []
        self._fields: dict[str, Symbol] = {}
        self._uses: dict[str, int] = {}
        key = self.file_key(unit.path)
        symbol = Symbol(ir.MODULE, unit.path.rpartition("/")[2], key, unit.path, key, scope=key)
        self.file = self.here = Container(symbol, None, "", "", (key,), ir.Heading(symbol.name, "module"))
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
        self.file.heading.end_line = self.end_line(root)
        lowered = self.lower_file(root)
        self.file.reassigned = self._reassigned()
        body = self._declaration(self.file, lowered)
        for scope, names in self._published.items():
            if scope.startswith(ir.ROOT):
                entries.PACKAGES.put(self.entries, scope, True)
                for name, symbols in names.items():
                    entries.NAMES.put(self.entries, f"{scope} {name}", symbols)
            else:
                entries.TABLES.put(self.entries, scope, names)
        for name in self._published.get(self.file.symbol.scope, ()) if self.files_are_modules else ():
            entries.DECLARERS.add(self.entries, name, self.file.symbol.scope)
        for key, sketches in self._sketches.items():
            entries.SKETCHES.put(self.entries, key, sketches)
        for container in self._frames:
            symbol, parent = container.symbol, container.parent
            owner = symbol if symbol.kind in (ir.TYPE, ir.EXTENSION) else None
            outer = parent.frame if parent and container.sees_outer else None
            frame = ir.FrameEntry(outer, container.searched, owner, symbol.type_parameters)
            entries.FRAMES.put(self.entries, symbol.key, frame)
        broken = (errors(root) if root.has_error else []) + self.too_deep
        problem = f"syntax not understood at line {self.line(broken[0])}" if broken else None
        unparsed = [(self.line(node), self.end_line(node)) for node in broken]
        return Summary(self.entries, ir.Body(self.language, body), problem, sorted(self.strings), unparsed)

    def declarations(self) -> Summary:
        """For another language's sake: what the file publishes, without its code."""
        return Summary(
            self.summarize().entries, ir.Body(self.language, self._declaration(self.file, None)), literals=[]
        )

    def describe(self, module: str, is_always_imported: bool) -> entries.Entries:
        """The entries for a file of shapes. See `shapes.py`."""
        self.is_shape = True
        self.lower_file(self.parse())
        described: entries.Entries = {shapes.PRESENT.key(""): True, shapes.PRESENT.key(module): True}
        dotted: dict[str, str] = {}  # by scope
        for container in self._frames:
            symbol, parent = container.symbol, container.parent
            if parent is None:
                name = module or _package_name(symbol.scope)
            else:
                outer = dotted.get(container.home) or dotted[parent.symbol.scope] or _package_name(container.home)
                name = shapes.dotted(
                    outer, symbol.type.name if symbol.kind == ir.EXTENSION and symbol.type else symbol.name
                )
            dotted[symbol.scope] = name
            variables = (*symbol.type_parameters, ir.TypeParameter(ir.SELF_TYPE))
            frame = ir.FrameEntry(parent.frame if parent else None, container.searched, None, variables, name)
            entries.FRAMES.put(described, symbol.key, frame)
        for scope, names in self._published.items():
            package = dotted.get(scope) or _package_name(scope)
            imports = {name: symbols for name, symbols in names.items() if symbols[0].kind == ir.IMPORTED}
            if imports and not scope.startswith(ir.ROOT):
                entries.TABLES.put(described, scope, imports)
            for symbol in (symbol for name in names if name not in imports for symbol in names[name]):
                name = shapes.dotted(package, symbol.name)
                shape = replace(
                    symbol, key="", scope=name, frame=symbol.key if symbol.kind == ir.TYPE else symbol.frame
                )
                shapes.SHAPES.add(described, name, shape)
                if is_always_imported and package and scope == self.file.symbol.scope:
                    shapes.SHAPES.add(described, symbol.name, shape)
        return described

    def note_store(self, name: str) -> None:
        if name not in self.here.stored:
            self.here.stored += (name,)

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

    def nested(self, name: str) -> Container | None:
        """The type of this name that the declaration at hand has held so far."""
        inner = (each for each in self._frames if each.parent is self.here and each.symbol.kind == ir.TYPE)
        return next((each for each in inner if each.symbol.name == name), None)

    def publish(self, scope: str, symbol: Symbol) -> None:
        self._published.setdefault(scope, {}).setdefault(symbol.name, []).append(symbol)

    def begin(self, kind: int, node: Node, name: Node | None, flavor: str, **details: Unpack[Details]) -> Container:
        """Open a declaration."""
        called, suffix, flags = details.get("called"), details.get("suffix", ""), details.get("flags", 0)
        parent = self.here
        self._give_frame(parent)
        simple_name = self.text(name) if called is None else called
        qualified = f"{parent.qualified}.{simple_name}{suffix}" if parent.qualified else simple_name + suffix
        node_kind = "Property" if flags & ir.IS_PROPERTY else _NODE_KINDS.get(kind, "Extension")
        if details.get("distinct"):
            count = self._uses[qualified] = self._uses.get(qualified, 0) + 1
            qualified += f" @{count}" if count > 1 else ""
        key = f"{node_kind}:{self.tag}|{self.path}#{qualified}"
        if kind == ir.EXTENSION:  # no node, so each may have a frame of its own
            count = self._uses[key] = self._uses.get(key, 0) + 1
            key += f" {count}"
        symbol = Symbol(
            kind,
            details.get("looked_up_as") or simple_name,
            key,
            self.path,
            parent.frame,
            details.get("scope") or key,
            flags,
            details.get("type"),
            details.get("parameters", ()),
            details.get("type_parameters", ()),
            details.get("bases", ()),
            details.get("receiver"),
            details.get("target", ()),
        )
        searched = () if kind in (ir.TYPE, ir.EXTENSION) else (symbol.scope,)
        home = details.get("home")
        home = parent.symbol.scope if home is None else home
        heading = ir.Heading(simple_name, flavor, self.line(name or node), self.end_line(node))
        self.here = container = Container(symbol, parent, qualified, home, searched, heading)
        if kind != ir.EXTENSION:
            heading.signature = self.heading(node, name, details.get("body"))
            heading.doc = self.comment_above(node, self.comment_marks)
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

    def end(self, body: Expr = None) -> ir.Declare:
        container = self.here
        self.here = container.parent or container
        if container.outer_function:
            if self.infers_results and container.symbol.type is None:
                self.sketch(container.symbol, self.results, container.frame)
            container.reassigned = self._reassigned()
            self.variables, self.results = container.outer_function
        return self._declaration(container, body)

    def begin_function(
        self,
        node: Node,
        name: Node | None,
        flavor: str,
        parameters: Sequence[Parameter],
        /,
        kind: int = ir.FUNCTION,
        **details: Unpack[Details],
    ) -> Expr:
        """Open a function, and give the statements that declare its parameters."""
        if self.overloads:
            details.setdefault("suffix", f"({','.join([parameter.spelling for parameter in parameters])})")
        if flavor == "constructor":
            details["looked_up_as"] = ir.CONSTRUCTOR
        details["parameters"] = _signature(parameters)
        self.begin(kind, node, name, flavor, **details)
        for parameter in parameters:
            if parameter.annotations:
                on_it = [replace(each, parameter=parameter.name or "_") for each in parameter.annotations]
                self.here.annotations = [*self.here.annotations, *on_it]
        return effects(*[self._parameter(parameter, position) for position, parameter in enumerate(parameters)])

    def _parameter(self, parameter: Parameter, position: int) -> Expr:
        if not parameter.name:
            return parameter.default
        if parameter.default and not parameter.type:
            self.variables.setdefault(parameter.name, []).append(None)  # callers give others
        declared = self.let(parameter.name, parameter.default, local_type(parameter))
        declared.position = position
        return declared

    def function(
        self, node: Node, name: Node | None, flavor: str, parameters: Sequence[Parameter], /, **details: Unpack[Details]
    ) -> Expr:
        prologue = self.begin_function(node, name, flavor, parameters, **details)
        return self.end(sequence(prologue, self.lower(details.get("body"))))

    def variable(
        self,
        node: Node,
        name: Node | None,
        flavor: str,
        type: TypeName | None,
        value: Node | Callable[[], Expr] | None = None,
        /,
        **details: Unpack[Details],
    ) -> ir.Declare:
        """A field, a property, a constant or a variable outside any function."""
        details.setdefault("body", value if isinstance(value, Node) else None)
        details["type"] = type
        symbol = self.begin(ir.FIELD, node, name, flavor, **details).symbol
        self._fields[symbol.key] = symbol
        lowered = value() if callable(value) else self.lower(value)
        if lowered is not None and type is None:
            self.sketch(symbol, [lowered], self.here.frame)
        return self.end(lowered)

    def member_key(self, node_kind: str, owner: Container, name: str) -> str:
        return f"{node_kind}:{self.tag}|{self.path}#{owner.qualified}{'.' if owner.qualified else ''}{name}"

    def has_declared(self, scope: str, name: str) -> bool:
        return name in self._published.get(scope, ())

    def attribute(
        self, owner: Container, node: Node, name: str, type: TypeName | None, value: Expr, flags: int = 0
    ) -> Expr:
        """A field that a method brings into being by assigning to it. The value stays the method's own code."""
        here, declaration = self.here, None
        key = self.member_key("Field", owner, name)
        if key not in self._fields:
            self.here = owner
            self._fields[key] = self.begin(ir.FIELD, node, None, "field", called=name, flags=flags).symbol
            self.here.heading.signature = self.here.heading.doc = None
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
        result: TypeName | None,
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
        for value in values[:_MOST_SKETCHES]:
            if reduced := Sketcher(self.variables, symbol.name).sketch(value):
                known, sketch = self._sketches.setdefault(symbol.key, []), ir.Sketch(frame, reduced)
                if len(known) < _MOST_SKETCHES and sketch not in known:
                    known.append(sketch)

    def extension(self, node: Node, target: TypeName | None, called: str, /, **details: Unpack[Details]) -> Container:
        """Open a block of members for a type that is declared elsewhere."""
        details.update({"called": called, "home": "", "type": target})
        return self.begin(ir.EXTENSION, node, None, "", **details)

    def register_extension(self, symbol: Symbol) -> None:
        """Let the extended type find these members."""
        if symbol.type:
            entries.EXTENSIONS.add(self.entries, symbol.type.name, symbol)

    def imports(self, node: Node, name: str, *target: str, home: str | None = None, flags: int = 0) -> Expr:
        """Bind `name` (empty: nothing) to `target`: a module as `Language.module` takes it, then names within it."""
        self._give_frame(self.here)
        symbol = Symbol(ir.IMPORTED, name, "", self.path, self.here.frame, flags=flags, target=target)
        if name:
            self.publish(home or self.here.symbol.scope, symbol)
        return ir.Import(symbol, self.line(node))

    def _give_frame(self, container: Container) -> None:
        if not container.has_frame:
            container.has_frame = True
            self._frames.append(container)

    def _declaration(self, container: Container, body: Expr) -> ir.Declare:
        annotations = [annotation for annotation in container.annotations if annotation.name or annotation.decorator]
        return ir.Declare(
            container.symbol,
            container.heading,
            container.frame,
            body,
            annotations,
            container.reassigned,
            container.stored,
        )


def _signature(parameters: Sequence[Parameter]) -> tuple[ir.Parameter, ...]:
    return tuple([ir.Parameter(p.name if p.label is None else p.label, p.type, p.mode) for p in parameters])


def _package_name(scope: str) -> str:
    return scope.removeprefix(ir.ROOT) if scope.startswith(ir.ROOT) else ""
