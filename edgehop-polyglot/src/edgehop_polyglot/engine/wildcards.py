"""Tells which of a module's many wildcard imports can bring a name, without asking each.

    from .carts import *
    from .orders import *
    …

Every file publishes the names that it declares. Asking who declares `Cart` costs one lookup, and a new name in one of
the modules then concerns only the files that use it.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_polyglot.engine import entries, ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_TYPE
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import External, Module


class Wildcards:
    def __init__(self, program: Program, scope: str, wildcards: Sequence[Symbol]) -> None:
        self._program, self._wildcards = program, wildcards
        self._leading_to: dict[str, list[int]] = {}  # the places of those that reach each module's scope
        self._opaque: list[int] = []  # those that reach a type or a package as well
        for place, wildcard in enumerate(wildcards):
            reached = self._reached(wildcard, scope)
            if reached is None:
                self._opaque.append(place)
            for each in reached or ():
                self._leading_to.setdefault(each, []).append(place)

    def bringing(self, name: str) -> list[Symbol]:
        """Those, in their order, that may."""
        scopes = entries.DECLARERS.items(self._program.index, name)
        places = {place for scope in scopes for place in self._leading_to.get(scope, ())}
        return [self._wildcards[place] for place in sorted(places.union(self._opaque))]

    def _reached(self, start: Symbol, importer: str) -> set[str] | None:
        scopes, pending = self._program.scopes, [start]
        reached = {importer}
        for wildcard in pending:
            source = scopes.imported(wildcard, AS_TYPE)
            if source is None or isinstance(source, External):
                continue
            if not isinstance(source, Module) or source.scope.startswith(ir.ROOT):
                return None
            if source.scope not in reached:
                reached.add(source.scope)
                pending += scopes.declared(source.scope, ir.WILDCARD)
        return reached - {importer}
