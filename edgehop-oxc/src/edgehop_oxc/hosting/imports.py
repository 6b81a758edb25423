"""Tells which export of which package, or which global, a name stands for."""

from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.checker import symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Table
from edgehop_oxc.project.paths import is_typings

_STEPS = 24  # through aliases and re-exports
_FOLLOWED = frozenset((*symbols.NAMES, r.Variable, r.Cast, r.Await, r.Narrowed, r.TypeName, r.DynamicImport))
_ALIASES = ("const", "forward", "picked", "held")


class Foreign(NamedTuple):
    """`axios.defaults` is `Foreign("axios", ("defaults",))`, and `window.fetch` is `Foreign("", ("fetch",))`."""

    package: str
    names: tuple[str, ...]

    @property
    def dotted(self) -> str:
        return ".".join(filter(None, (self.package, *self.names)))

    @property
    def name(self) -> str:
        """A module that is called or constructed stands for its default export."""
        return self.names[-1] if self.names else "default"

    @property
    def is_setting(self) -> bool:
        """Whether it is a variable of the environment, as `process.env.HOST` is, and so no part of a library."""
        return "env" in self.names[:-1]

    @property
    def owner(self) -> str:
        return Foreign(self.package, self.names[:-1]).dotted


def foreign(ch: Checker, table: Table, index: int) -> Foreign | None:
    """None if it is the repository's, or is worked out at run time."""
    names: tuple[str, ...] = ()
    for _ in range(_STEPS):
        row = table.rows[index]
        if type(row) is r.Get:
            names, index = (row.name, *names), row.owner
        elif type(row) not in _FOLLOWED:
            return None
        elif same := _aliased(row):
            index = same
        elif type(row) is r.Variable:  # `declare const $: any`
            return Foreign("", (row.name, *names)) if row.sort == "const" else None
        elif isinstance(row, r.Extern) and (tables := ch.tables(row.key)):
            table, index = tables[0], 1
        elif isinstance(row, r.Global):
            return _global(ch, table, (row.name, *names))
        elif isinstance(row, r.Import):
            names = names if row.name in (r.WHOLE_MODULE, r.REQUIRED) else (row.name, *names)
            module = symbols.module_of(ch, table.path, row.specifier, row.name)
            if module is None or not module.path or is_typings(symbols.implementation(ch, module).path):
                return Foreign(row.specifier.removeprefix("node:"), names[1:] if names[:1] == ("default",) else names)
            found = symbols.own_member(ch, module, module.at(1, r.Module).exports, names[0]) if names else ()
            if not found:
                return None
            table, index, names = found[0].table, found[0].index, names[1:]
        else:
            return None
    return None


def _aliased(row: r.Row) -> int:
    """The row that this one is only another way to write."""
    if type(row) is r.Symbol:
        return row.declarations[0] if row.declarations else 0
    if type(row) is r.Variable:
        return row.value if row.sort in _ALIASES else 0
    match row:
        case r.Cast(value=same) | r.Await(value=same) | r.Narrowed(reference=same):
            return same
        case r.TypeName(name=same) | r.DynamicImport(module=same):
            return same
    return 0


def _global(ch: Checker, table: Table, names: tuple[str, ...]) -> Foreign | None:
    if names[0] in r.GLOBAL_OBJECTS and len(names) > 1:
        names = names[1:]
    for ref in symbols.globals_named(ch, table.path, names[0]):
        # Giving members to `$` does not make it ours.
        if ref.table.path and not is_typings(ref.table.path) and not isinstance(ref.row, (r.Namespace, r.Interface)):
            return None
    return Foreign("", names)
