"""Declarations and types, as frameworks see them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Protocol

from edgehop import BoundDeclaration, BoundParameter, BoundProject, BoundType, External, Symbol, terms
from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, hierarchy, members, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import NUMBER, Instance, Ref, Table, Type, Variable
from edgehop_oxc.hosting.imports import foreign
from edgehop_oxc.hosting.script import BoundScript

_KINDS = {r.CLASS: "class", r.INTERFACE: "interface", r.ENUM: "enum", r.MODULE: "module"}
_DEPTH = 3  # of type arguments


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
        row = ref[0].rows[ref[1]]
        self.key, self.path = row[1][0], ref[0].path or None
        identity = self.key or (row[1][1] if row[0] in (r.CLASS, r.INTERFACE, r.VARIABLE) else "")
        self._qualified_name = identity.rpartition("#")[2].partition(" @")[0]
        self.name = self._qualified_name.rpartition(".")[2]
        self.kind = _KINDS.get(row[0], "field")
        if row[0] == r.FUNCTION or identity.startswith("Method:"):
            self.kind = "constructor" if self.name == "constructor" else "method"
        if identity.startswith("Property:"):
            self.kind = "property"

    @cached_property
    def _script(self) -> BoundScript | None:
        return self._program.script_of(self.path, self.key) if self.path and self.key else None

    @cached_property
    def _written(self) -> Ref:
        """Its row in the body."""
        script = self._script
        return (
            (script.table, script.declarations[self.key]) if script and self.key in script.declarations else self._ref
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
        words = (node.signature or "").partition(node.name)[0].split() if node else []
        found = {word for word in words if word in ("static", "abstract", "override")}
        if "protected" in words:
            found.add("virtual")
        elif "private" not in words:
            found.add("public")
        return found

    @property
    def owner(self) -> BoundDeclaration | None:
        if self._owner or not self._program.script_at(self._ref[0]):
            return self._owner
        script = self._script
        node = script.nodes.get(self.key or "") if script else None
        if script and node and node.container.startswith("NamedType:") and node.container in script.declarations:
            return Declaration(self._program, (script.table, script.declarations[node.container]))
        return None

    @property
    def type(self) -> BoundType | None:
        table, index = self._ref
        row = table.rows[index]
        if row[0] == r.VARIABLE and table.rows[row[3]][:1] == (r.VARIABLE,) and not row[2]:  # a parameter property
            row = table.rows[row[3]]
        return written_type(
            self._program, table, row[5] if row[0] == r.FUNCTION else row[2] if row[0] == r.VARIABLE else 0
        )

    @property
    def parameters(self) -> Sequence[BoundParameter]:
        table, index = self._ref
        row = table.rows[index]
        row = table.rows[row[3]] if row[0] == r.VARIABLE else row
        listed = [table.rows[each] for each in table.rows[row[4]][2:]] if row[0] == r.FUNCTION else []
        return [BoundParameter(each[1][1], written_type(self._program, table, each[2])) for each in listed]

    @property
    def type_parameters(self) -> Sequence[BoundType]:
        table, index = self._ref
        row = table.rows[index]
        own = generics.keys_of(table, row[3]) if row[0] in (r.CLASS, r.INTERFACE, r.FUNCTION) else []
        return [BoundType(External(key.partition(" ")[0], "type parameter")) for key in own]

    @cached_property
    def bases(self) -> Sequence[BoundType]:
        table, index = self._ref
        row = table.rows[index]
        if row[0] not in (r.CLASS, r.INTERFACE):
            return ()
        program, written = self._program, table.rows[row[4]][2:]
        found = []
        if row[0] == r.CLASS and written:
            made = hierarchy.made_by(
                program.checker,
                program.checker.type_at(table, written[0]),
                [program.checker.type_at(table, each) for each in written[1:]],
            )
            found.append(bound_type(program, made) or written_type(program, table, written[0]))
        interfaces = table.rows[row[7]][2:] if row[0] == r.CLASS else written
        found += [written_type(program, table, each) for each in interfaces]
        return [each for each in found if each]

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        ch, (table, index) = self._program.checker, self._ref
        row = table.rows[index]
        sides = {r.CLASS: (5, -1), r.INTERFACE: (5,), r.ENUM: (2,)}.get(row[0], ())
        found: dict[str, BoundDeclaration] = {}
        for listing in (row[side] for side in sides):
            names = (
                [r.CONSTRUCTOR if name == "constructor" else name] if name else members.entry_names(ch, table, listing)
            )
            for symbol in (symbol for each in names for symbol in members.entry(ch, table, listing, each)):
                for ref in symbols.declarations(ch, *symbol):
                    if ref[0].rows[ref[1]][0] in (r.VARIABLE, r.FUNCTION):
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
        script = self._script
        if script is None:
            return ()
        calls = (row for node_id, row, _ in script.body.decorators if node_id == self.key and row in script.places)
        return [self._program.translation(script.table).invoke(row) for row in calls]

    def code(self) -> terms.Code | None:
        table, index = self._written
        has_code = self.path and table.rows[index][0] == r.FUNCTION
        return self._program.translation(table).code(index) if has_code else None

    def held(self) -> Sequence[terms.Term]:
        """A class's field also holds whatever the class assigns to it."""
        table, index = self._written
        if not self.path:
            return ()
        translation, op = self._program.translation(table), table.rows[index][0]
        if op == r.FUNCTION:  # a getter
            return translation.code(index).results
        if op != r.VARIABLE:
            return [terms.Named(self.as_type())]
        owner = self.owner
        stored = owner._stored(self.name) if isinstance(owner, Declaration) and owner.kind == "class" else []
        return stored if stored and self.key is None else [translation.held(index), *stored]

    def _stored(self, name: str) -> list[terms.Term]:
        """The values of each `this.name = value` in a class."""
        script, (table, index) = self._script, self._written
        if script is None:
            return []
        found = []
        for owner, stores in script.stores.items():
            row = table.rows[owner]
            if row[0] == r.TYPE_PARAMETER and table.rows[row[2]][2] == index:
                found += [self._program.translation(table).term(value) for each, value in stores if each == name]
        return found


class Module(Symbol):
    """A script, as the caller of the code at its top level; or any other node that has no row."""

    kind = "module"

    def __init__(self, program: Program, path: str, key: str) -> None:
        self._program, self.path, self.key = program, path, key
        self.name = key.rpartition("/")[2].rpartition("|")[2]

    @property
    def project(self) -> BoundProject | None:
        return self._program.project(self.path or "")


def node_symbol(program: Program, script: BoundScript, node_id: str) -> Symbol:
    if node_id not in script.declarations or node_id == script.body.id:
        return Module(program, script.table.path, node_id)
    symbol = Declaration(program, (script.table, script.declarations[node_id]))
    symbol.line = script.lines.at(script.nodes[node_id].offset)
    return symbol


def member_symbol(program: Program, holder: Type, name: str, ref: Ref) -> Declaration:
    """A member, with the class or interface among the holder's that declares it."""
    ch, pending = program.checker, [generics.apparent(program.checker, holder)]
    if found := hierarchy.class_of(pending[0]):
        return Declaration(program, ref, Declaration(program, (found[0].table, found[0].row)))
    for type in pending:
        if isinstance(type, Instance) and len(pending) < 32:
            table, index = type.declarations[0]
            if members.entry(ch, table, table.rows[index][5], name):
                return Declaration(program, ref, Declaration(program, (table, index)))
            pending += hierarchy.bases(ch, type)
    return Declaration(program, ref)


def bound_type(program: Program, type: Type, depth: int = 0) -> BoundType | None:
    if type is NUMBER:
        return BoundType(External("number", "struct"))
    if isinstance(type, Variable) and type.key != r.THIS:
        return BoundType(External(type.key.partition(" ")[0], "type parameter"))
    type = generics.apparent(program.checker, type)
    if not isinstance(type, Instance) or depth > _DEPTH:
        return None
    arguments = [bound_type(program, each, depth + 1) for each in hierarchy.own_arguments(type)]
    unknown = BoundType(External("any", "unknown"))
    return BoundType(Declaration(program, type.declarations[0]), tuple(each or unknown for each in arguments))


def written_type(program: Program, table: Table, index: int) -> BoundType | None:
    """An annotation. A package's type is known by the name that it is imported under."""
    row = table.rows[index]
    if not index:
        return None
    if row[0] == r.UNION:
        return next(filter(None, (written_type(program, table, part) for part in row[2:])), None)
    if found := bound_type(program, program.checker.type_at(table, index)):
        return found
    imported = foreign(program.checker, table, index)
    if imported is None or (not imported.package and symbols.built_in(program.checker, imported.name)):
        return None
    arguments = [written_type(program, table, each) for each in row[3:]] if row[0] == r.TYPE_NAME else []
    unknown = BoundType(External("any", "unknown"))
    name = imported.dotted if imported.names else f"{imported.package}.default"
    return BoundType(External(name, "class"), tuple(each or unknown for each in arguments))
