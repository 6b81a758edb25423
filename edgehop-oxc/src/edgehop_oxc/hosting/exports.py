"""What a script offers by name: its exports, and under "globalThis" the globals that it declares."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from edgehop import BoundDeclaration, Symbol, terms
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.checker import evaluation, hierarchy, members, signatures, symbols, targets
from edgehop_oxc.checker.types import ANY, Anonymous, ArrayOf, Instance, Ref, Type, alternatives
from edgehop_oxc.hosting.declarations import Program
from edgehop_oxc.hosting.script import BoundScript


class Offered(Symbol):
    """A name for a value. If calling that runs a node, it is a "method", and has that node's key."""

    def __init__(
        self, program: Program, name: str, declarations: tuple[Ref, ...], type: Type, above: tuple[Type, ...] = ()
    ) -> None:
        self._program, self._declarations, self._type, self._above = program, declarations, type, above
        ch = program.checker
        named = targets.targets(ch, declarations)
        running = [target for target in named if target.is_method] or targets.by_signature(ch, type)
        if hierarchy.class_of(type):
            running = targets.member(ch, type, r.CONSTRUCTOR)
        elif not running and (type is ANY or signatures.of(ch, type)):  # `export const save = debounce(...)`
            running = [target for target in named if target.is_variable]
        self.name, self.kind = name, "method" if running else "field"
        for target in (running or named)[:1]:
            self.key, self.path = target.id, target.path

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        """Those of its value. An object that holds itself has none the second time."""
        ch, found = self._program.checker, []
        for part in filter(_is_ours, alternatives(self._type)) if self._type not in self._above else ():
            for each in members.names(ch, part):
                if name in (None, each) and each.replace("$", "_").isidentifier() and each != "prototype":
                    declared, held = members.declarations_of(ch, part, each), members.property_type(ch, part, each)
                    found.append(Offered(self._program, each, declared, held or ANY, (*self._above, self._type)))
        return found

    def held(self) -> Sequence[terms.Term]:
        return [self._program.translation(ref.table).term(ref.index) for ref in self._declarations]


class _Globals(Symbol):
    name, kind = "globalThis", "module"

    def __init__(self, program: Program, script: BoundScript) -> None:
        self._program, self._script = program, script

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        ch, table = self._program.checker, self._script.table
        return [
            Offered(self._program, each, symbols.declarations(ch, table, row), ch.type_at(table, row))
            for each, row in self._script.script.globals
            if name in (None, each)
        ]


class Exports(Mapping[str, BoundDeclaration]):
    """Nothing is looked up until a framework asks."""

    def __init__(self, program: Program, script: BoundScript) -> None:
        self._program, self._script = program, script

    @cached_property
    def _found(self) -> dict[str, BoundDeclaration]:
        program, script, ch = self._program, self._script, self._program.checker
        found: dict[str, BoundDeclaration] = {"globalThis": _Globals(program, script)} if script.script.globals else {}
        for table in ch.tables(keys.module(script.table.path)):
            for name in members.names(ch, Anonymous(table, 1)):
                declarations = symbols.exported(ch, table, name)
                found[name] = Offered(program, name, declarations, evaluation.value_type(ch, declarations))
                if (node := script.nodes.get(found[name].key or "")) is not None:
                    found[name].line = script.lines.at(node.offset)
        return found

    def __getitem__(self, name: str) -> BoundDeclaration:
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


def _is_ours(type: Type) -> bool:
    return bool(type.table.path) if isinstance(type, Instance) else not isinstance(type, ArrayOf)
