"""The nodes of the graph that a name means."""

from __future__ import annotations

from msgspec import Struct

from edgehop_oxc import rows as r
from edgehop_oxc.checker import members, signatures, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Primitive, Ref, Table, Type

_NAMING = frozenset((*symbols.NAMES, r.Narrowed, r.Index))


class Target(Struct, frozen=True, gc=False):
    id: str
    path: str
    declaration: r.Declaration

    def is_named(self, name: str) -> bool:
        return self.id.partition(" @")[0].endswith((f"#{name}", f".{name}"))

    @property
    def sort(self) -> r.Sort | None:
        return self.declaration.sort if type(self.declaration) is r.Variable else None

    @property
    def is_method(self) -> bool:
        return self.id.startswith("Method:")

    @property
    def is_type(self) -> bool:
        return self.id.startswith("NamedType:")

    @property
    def is_value(self) -> bool:
        return type(self.declaration) not in symbols.TYPES_ONLY

    @property
    def is_variable(self) -> bool:
        """Of a module, as against a field."""
        return self.sort in ("const", "let", "picked") or (self.sort == "forward" and self.id.startswith("Field:"))


def targets(ch: Checker, declarations: tuple[Ref, ...], *, through_objects: bool = True) -> list[Target]:
    """The nodes among declarations, and with `through_objects` among all that they are other names for."""
    found: dict[str, Target] = {}
    for ref in symbols.with_originals(ch, declarations) if through_objects else declarations:
        row = ref.table.rows[ref.index]
        if isinstance(row, r.Declaration) and row.node and row.node not in found:
            found[row.node] = Target(row.node, ref.table.path, row)
    return list(found.values())


def named(ch: Checker, table: Table, index: int) -> list[Target]:
    if type(table.rows[index]) not in _NAMING:
        return []
    declarations = symbols.declarations(ch, table, index)
    return targets(ch, declarations) if declarations else []


def member(ch: Checker, type: Type, name: str) -> list[Target]:
    declarations = members.declarations_of(ch, type, name)
    return targets(ch, declarations, through_objects=False) if declarations else []


def by_signature(ch: Checker, type: Type) -> list[Target]:
    """The functions whose own type this is, as for `typeof f`, `App["run"]` or a variable that was given f."""
    if isinstance(type, Primitive):
        return []
    return targets(ch, tuple(Ref(signature.table, signature.index) for signature in signatures.of(ch, type)))
