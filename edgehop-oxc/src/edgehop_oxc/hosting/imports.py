"""Tells which export of which package, or which global, a name stands for."""

from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.checker import members, symbols
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Table
from edgehop_oxc.project.paths import is_typings

_STEPS = 24  # through aliases and re-exports
_ALIASES = (r.CONST, r.FORWARD, r.PICKED, r.HELD)
_ENVIRONMENT = ("process",)  # what it holds is a setting, and no part of a library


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
    def owner(self) -> str:
        return Foreign(self.package, self.names[:-1]).dotted


def foreign(ch: Checker, table: Table, index: int) -> Foreign | None:
    """None if it is the repository's, or is worked out at run time."""
    names: tuple[str, ...] = ()
    for _ in range(_STEPS):
        row = table.rows[index]
        if row[0] == r.GET:
            names, index = (row[1], *names), row[2]
        elif row[0] in (r.SYMBOL, r.NARROWED, r.TYPE_NAME, r.DYNAMIC_IMPORT, r.AWAIT) and len(row) > 2:
            index = row[2]
        elif row[0] == r.CAST or (row[0] == r.VARIABLE and row[1][2] in _ALIASES and row[3]):
            index = row[3]
        elif row[0] == r.VARIABLE and row[1][2] == r.CONST and not row[3]:  # `declare const $: any`
            return Foreign("", (row[1][1], *names))
        elif row[0] == r.EXTERN and (tables := ch.tables(row[1])):
            table, index = tables[0], 1
        elif row[0] == r.GLOBAL:
            return _global(ch, table, (row[1], *names))
        elif row[0] == r.IMPORT:
            specifier, name = row[1]
            names = names if name in (r.WHOLE_MODULE, r.REQUIRED) else (name, *names)
            module = symbols.module_of(ch, table.path, specifier, name)
            if module is None or not module[0].path or is_typings(symbols.implementation(ch, module)[0].path):
                return Foreign(specifier.removeprefix("node:"), names[1:] if names[:1] == ("default",) else names)
            found = members.entry(ch, module[0], module[0].rows[module[1]][2], names[0]) if names else ()
            if not found:
                return None
            (table, index), names = found[0], names[1:]
        else:
            return None
    return None


def _global(ch: Checker, table: Table, names: tuple[str, ...]) -> Foreign | None:
    if names[0] in r.GLOBAL_OBJECTS and len(names) > 1:
        names = names[1:]
    if names[0] in _ENVIRONMENT:
        return None
    for owner, index in symbols.globals_named(ch, table.path, names[0]):
        # Giving members to `$` does not make it ours.
        if owner.path and not is_typings(owner.path) and owner.rows[index][0] not in (r.NAMESPACE, r.INTERFACE):
            return None
    return Foreign("", names)
