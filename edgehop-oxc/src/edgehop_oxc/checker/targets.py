"""The nodes of the graph that a name means."""

from __future__ import annotations

from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls, evaluation, members, symbols  # noqa: F401 (registers the rules)
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Primitive, Ref, Table, Type

_WITH_NODES = frozenset((r.VARIABLE, r.FUNCTION, r.CLASS, r.INTERFACE, r.ALIAS, r.ENUM))
_VARIABLES = frozenset((r.CONST, r.LET, r.PICKED))


class Target(NamedTuple):
    id: str
    op: int  # of its declaration
    is_variable: bool  # of a module, as against a field
    path: str
    is_computed: bool = False  # reading it calls it
    is_enum_member: bool = False

    def is_named(self, name: str) -> bool:
        return self.id.partition(" @")[0].endswith((f"#{name}", f".{name}"))

    @property
    def is_method(self) -> bool:
        return self.id.startswith("Method:")

    @property
    def is_type(self) -> bool:
        return self.id.startswith("NamedType:")

    @property
    def is_value(self) -> bool:
        return self.op not in symbols.TYPES_ONLY


def targets(ch: Checker, declarations: tuple[Ref, ...], *, through_objects: bool = True) -> list[Target]:
    """The nodes among declarations, and with `through_objects` among all that they are other names for."""
    found: dict[str, Target] = {}
    for table, index in symbols.with_originals(ch, declarations) if through_objects else declarations:
        row = table.rows[index]
        if row[0] in _WITH_NODES and (node_id := row[1][0]):
            sort = row[1][2] if row[0] == r.VARIABLE else None
            is_variable = sort in _VARIABLES or (sort == r.FORWARD and node_id.startswith("Field:"))
            target = Target(node_id, row[0], is_variable, table.path, sort == r.COMPUTED, sort == r.ENUM_MEMBER)
            found.setdefault(node_id, target)
    return list(found.values())


def named(ch: Checker, table: Table, index: int) -> list[Target]:
    if table.rows[index][0] not in symbols.NAMES and table.rows[index][0] not in (r.NARROWED, r.INDEX):
        return []
    declarations = symbols.declarations(ch, table, index)
    return targets(ch, declarations) if declarations else []


def member(ch: Checker, type: Type, name: str) -> list[Target]:
    return targets(ch, members.declarations_of(ch, type, name), through_objects=False)


def by_signature(ch: Checker, type: Type) -> list[Target]:
    """The functions whose own type this is, as for `typeof f`, `App["run"]` or a variable that was given f."""
    if isinstance(type, Primitive):
        return []
    return targets(ch, tuple((signature.table, signature.row) for signature in calls.signatures(ch, type)))
