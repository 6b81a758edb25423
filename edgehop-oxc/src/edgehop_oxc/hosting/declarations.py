"""Declarations and types, as frameworks see them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Final, Protocol

from edgehop import BoundDeclaration, BoundParameter, BoundProject, BoundType, External, Symbol, terms
from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import NUMBER, Instance, Ref, Table, Type, TypeVariable
from edgehop_oxc.hosting.imports import foreign
from edgehop_oxc.hosting.script import BoundScript

UNKNOWN: Final = BoundType(External("any", "unknown"))
_KINDS: dict[type[r.Row], str] = {r.Class: "class", r.Interface: "interface", r.Enum: "enum", r.Function: "method"}
_DEPTH = 3  # of type arguments
_ANCESTORS = 32


class Translation(Protocol):
    """Turns the rows of one table into terms."""

    def term(self, index: int) -> terms.Term: ...
    def invoke(self, index: int) -> terms.Invoke: ...
    def code(self, function: int) -> terms.Code: ...
    def held(self, variable: int) -> terms.Term: ...


class Program(Protocol):
    """All the scripts, as one file's frameworks may look into them."""

    checker: Checker

    def script_of(self, path: str, node_id: str) -> BoundScript | None: ...
    def script_at(self, table: Table) -> BoundScript | None: ...
    def translation(self, table: Table) -> Translation: ...
    def wanted(self, script: BoundScript, owner: str) -> list[terms.Invoke]: ...
    def project(self, path: str) -> BoundProject: ...


class Declaration(Symbol):
    """What its entry does not say is read from the body of its file, which ties the reader to that whole file."""

    def __init__(self, program: Program, ref: Ref, owner: Declaration | None = None) -> None:
        self._program, self._ref, self._owner = program, ref, owner
        row = self._row = ref.table.at(ref.index, r.Declaration)
        self.key, self.path = row.node, ref.table.path or None
        identity = row.identity if isinstance(row, r.Structure) else row.node or ""
        if not identity and isinstance(row, r.Variable):
            identity = row.name
        self._qualified_name = identity.rpartition("#")[-1].partition(" @")[0]
        self.name = self._qualified_name.rpartition(".")[-1]
        self.kind = _KINDS.get(type(row), "field")
        if identity.startswith("Property:"):
            self.kind = "property"
        elif identity.startswith("Method:") and not isinstance(row, r.Structure):
            self.kind = "constructor" if self.name == "constructor" else "method"

    @cached_property
    def _script(self) -> BoundScript | None:
        return self._program.script_of(self.path, self.key) if self.path and self.key else None

    @cached_property
    def _written(self) -> Ref:
        """Its row in the body."""
        script = self._script
        return (
            Ref(script.table, script.declarations[self.key])
            if script and self.key in script.declarations
            else self._ref
        )

    @property
    def qualified_name(self) -> str:
        return self._qualified_name

    @property
    def address(self) -> str:
        return f"{self.path}\n{self.key}"

    @property
    def project(self) -> BoundProject | None:
        return self._program.project(self.path) if self.path else None

    @property
    def modifiers(self) -> Collection[str]:
        """Any member may be overridden, but one that is not protected seldom is, and asking has its cost."""
        node = self._script.nodes.get(self.key or "") if self._script else None
        words = node.signature.split() if node else []
        words = words[: next((at for at, word in enumerate(words) if not word.isalpha()), len(words))]
        found = {word for word in words if word in ("static", "abstract", "override")}
        if "protected" in words:
            found.add("virtual")
        elif "private" not in words:
            found.add("public")
        return found

    @property
    def owner(self) -> BoundDeclaration | None:
        if self._owner or not self._program.script_at(self._ref.table):
            return self._owner
        script = self._script
        node = script.nodes.get(self.key or "") if script else None
        if script and node and node.container.startswith("NamedType:") and node.container in script.declarations:
            return Declaration(self._program, Ref(script.table, script.declarations[node.container]))
        return None

    @property
    def type(self) -> BoundType | None:
        table, row = self._ref.table, self._row
        if isinstance(row, r.Variable) and not row.annotation and isinstance(held := table.rows[row.value], r.Variable):
            row = held  # a parameter property
        return written_type(self._program, table, row.annotation) if isinstance(row, (r.Function, r.Variable)) else None

    @property
    def parameters(self) -> Sequence[BoundParameter]:
        table = self._ref.table
        row = table.rows[self._row.value] if isinstance(self._row, r.Variable) else self._row
        listed = [table.at(each, r.Variable) for each in row.parameters] if isinstance(row, r.Function) else []
        return [BoundParameter(each.name, written_type(self._program, table, each.annotation)) for each in listed]

    @property
    def type_parameters(self) -> Sequence[BoundType]:
        own = self._row.own_generics if isinstance(self._row, (r.Structure, r.Function)) else ()
        return [_type_parameter(key) for key in generics.keys_of(self._ref.table, own)]

    @cached_property
    def bases(self) -> Sequence[BoundType]:
        program, ch, table, row = self._program, self._program.checker, self._ref.table, self._row
        found = []
        if isinstance(row, r.Interface):
            found = [written_type(program, table, each) for each in row.bases]
        elif isinstance(row, r.Class):
            if row.heritage:
                base, *arguments = [ch.type_at(table, each) for each in row.heritage]
                found.append(
                    bound_type(program, ch.made_by(base, arguments)) or written_type(program, table, row.heritage[0])
                )
            found += [written_type(program, table, each) for each in row.implemented]
        return [each for each in found if each]

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        ch, table, row = self._program.checker, self._ref.table, self._row
        listings = [row.members] if isinstance(row, (r.Structure, r.Enum)) else []
        listings += [row.statics] if isinstance(row, r.Class) else []
        wanted = r.CONSTRUCTOR if name == "constructor" else name
        found: dict[str, BoundDeclaration] = {}
        for listing in listings:
            names = [wanted] if wanted else symbols.own_names(ch, table, listing)
            for symbol in (symbol for each in names for symbol in symbols.own_member(ch, table, listing, each)):
                for ref in symbols.declarations(ch, symbol.table, symbol.index):
                    if isinstance(ref.row, (r.Variable, r.Function)):
                        member = Declaration(self._program, ref, self)
                        found[member.key or member.name] = member
        return list(found.values())

    def constructors(self) -> Sequence[BoundDeclaration]:
        """A class that has none takes its base's."""
        return self.as_type().members("constructor")[:1]

    def overridden(self) -> Sequence[BoundDeclaration]:
        owner = self.owner if self.kind != "constructor" else None
        return [each for base in owner.ancestors()[1:] for each in base.declaration.members(self.name)] if owner else ()

    def written_attributes(self) -> Sequence[terms.Invoke]:
        bound = self._script
        if bound is None:
            return ()
        calls = (each.row for each in bound.script.decorators if each.node == self.key and each.row in bound.places)
        return [self._program.translation(bound.table).invoke(row) for row in calls]

    def code(self) -> terms.Code | None:
        written = self._written
        has_code = self.path and isinstance(written.row, r.Function)
        return self._program.translation(written.table).code(written.index) if has_code else None

    def held(self) -> Sequence[terms.Term]:
        """A class's field also holds whatever the class assigns to it."""
        if not self.path:
            return ()
        written = self._written
        translation = self._program.translation(written.table)
        if isinstance(written.row, r.Function):  # a getter
            return translation.code(written.index).results
        if not isinstance(written.row, r.Variable):
            return [terms.Named(self.as_type())]
        owner = self.owner
        stored = owner._stored(self.name) if isinstance(owner, Declaration) and owner.kind == "class" else []
        return stored if stored and self.key is None else [translation.held(written.index), *stored]

    def _stored(self, name: str) -> list[terms.Term]:
        """The values of each `this.name = value` in a class."""
        table, own = self._written.table, r.InstanceOf(self._written.index)
        found = []
        for owner, stores in self._script.stores.items() if self._script else ():
            if isinstance(this := table.rows[owner], r.TypeParameter) and table.rows[this.constraint] == own:
                found += [self._program.translation(table).term(each.value) for each in stores if each.name == name]
        return found


class Module(Symbol):
    """A script, as the caller of the code at its top level; or any other node that has no row."""

    kind = "module"

    def __init__(self, program: Program, path: str, key: str) -> None:
        self._program, self.path, self.key = program, path, key
        self.name = key.rpartition("/")[-1].rpartition("|")[-1]

    @property
    def project(self) -> BoundProject | None:
        return self._program.project(self.path or "")


def node_symbol(program: Program, bound: BoundScript, node_id: str) -> Symbol:
    if node_id not in bound.nodes or node_id not in bound.declarations:
        return Module(program, bound.table.path, node_id)
    symbol = Declaration(program, Ref(bound.table, bound.declarations[node_id]))
    symbol.line = bound.lines.at(bound.nodes[node_id].offset)
    return symbol


def member_symbol(program: Program, holder: Type, name: str, ref: Ref) -> Declaration:
    """A member, with the class or interface among the holder's that declares it."""
    ch, pending = program.checker, [generics.apparent(program.checker, holder)]
    if found := hierarchy.class_of(pending[0]):
        return Declaration(program, ref, Declaration(program, Ref(found.type.table, found.type.index)))
    for type in pending:
        if isinstance(type, Instance) and len(pending) < _ANCESTORS:
            if symbols.own_member(ch, type.table, type.main.members, name):
                return Declaration(program, ref, Declaration(program, type.declarations[0]))
            pending += hierarchy.bases(ch, type)
    return Declaration(program, ref)


def _type_parameter(key: str) -> BoundType:
    return BoundType(External(key.partition(" ")[0], "type parameter"))


def bound_type(program: Program, type: Type, depth: int = 0) -> BoundType | None:
    if type is NUMBER:
        return BoundType(External("number", "struct"))
    if isinstance(type, TypeVariable) and type.key != r.THIS:
        return _type_parameter(type.key)
    type = generics.apparent(program.checker, type)
    if not isinstance(type, Instance) or depth > _DEPTH:
        return None
    arguments = (bound_type(program, each, depth + 1) or UNKNOWN for each in hierarchy.own_arguments(type))
    return BoundType(Declaration(program, type.declarations[0]), tuple(arguments))


def written_type(program: Program, table: Table, index: int) -> BoundType | None:
    """An annotation. A package's type is known by the name that it is imported under."""
    row = table.rows[index]
    if not index:
        return None
    if isinstance(row, r.Union):
        return next(filter(None, (written_type(program, table, part) for part in row.parts)), None)
    if found := bound_type(program, program.checker.type_at(table, index)):
        return found
    imported = foreign(program.checker, table, index)
    if imported is None or (not imported.package and symbols.built_in(program.checker, imported.name)):
        return None
    written = row.arguments if isinstance(row, r.TypeName) else ()
    name = imported.dotted if imported.names else f"{imported.package}.default"
    return BoundType(External(name, "class"), tuple(written_type(program, table, each) or UNKNOWN for each in written))
