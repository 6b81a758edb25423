"""From a name to its declarations: through scopes, imports, re-exports and the globals of classic scripts."""

from __future__ import annotations

from collections.abc import Iterable

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.checker import members
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import GLOBAL_OBJECT, Literal, Ref, Shape, Table
from edgehop_oxc.project.paths import is_typings
from edgehop_oxc.project.resolution import (
    described_by,
    package_of,
    packages_used,
    project_of,
    projects_used,
    resolve_module,
)

NAMES = frozenset((r.SYMBOL, r.EXTERN, r.GLOBAL, r.IMPORT, r.GET))
TYPES_ONLY = frozenset((r.INTERFACE, r.ALIAS, r.TYPE_PARAMETER))


def declarations(ch: Checker, table: Table, index: int) -> tuple[Ref, ...]:
    """The declarations of a name or a member, in every meaning. Any other row stands for itself."""
    row = table.rows[index]
    op = row[0]
    if op == r.SYMBOL:
        if len(row) == 3:
            return declarations(ch, table, row[2])
        return tuple(ref for child in row[2:] for ref in declarations(ch, table, child))
    if op == r.IMPORT:
        return ch.once(("import", table.path, row[1]), (), imported, table.path, *row[1])
    if op == r.VARIABLE:
        if row[1][2] == r.FORWARD and row[1][0] is None and table.rows[row[3]][0] in NAMES:
            return ch.once(("forward", table, index), (), declarations, table, row[3])
    elif op == r.EXTERN:
        return ch.once(row[1], (), _published, row[1])
    elif op == r.GLOBAL:
        return globals_named(ch, table.path, row[1])
    elif op == r.GET:
        owner = ch.type_at(table, row[2])
        found = members.declarations_of(ch, owner, row[1])
        return globals_named(ch, table.path, row[1]) if not found and owner is GLOBAL_OBJECT else found
    elif op == r.NARROWED:
        return declarations(ch, table, row[2])
    elif op == r.INDEX and (name := constant_key(ch, table, row)):
        return members.declarations_of(ch, ch.type_at(table, row[2]), name)
    return ((table, index),)


def constant_key(ch: Checker, table: Table, access: r.Row) -> str | None:
    """The member that `a[key]` means if key is a constant: the one declared as `[key]`, or the one that it spells."""
    _, written, owner, key = access
    if written is None:
        return None
    declared = [each.rows[at] for each, at in with_originals(ch, declarations(ch, table, key))]
    if not any(row[0] == r.VARIABLE and row[1][2] in (r.CONST, r.FORWARD) for row in declared):
        return None
    if members.slots(ch, ch.type_at(table, owner), written):
        return str(written)
    value = ch.type_at(table, key)
    return value.value if isinstance(value, Literal) and isinstance(value.value, str) else None


def _published(ch: Checker, key: str) -> tuple[Ref, ...]:
    return tuple(ref for table in ch.tables(key) for ref in declarations(ch, table, 1))


def with_originals(ch: Checker, found: tuple[Ref, ...]) -> tuple[Ref, ...]:
    """Adds f's declarations to those of the f in `{ f }` and in `const { f } = module`."""
    position = 0
    while position < len(found):
        table, index = found[position]
        row = table.rows[index]
        if row[0] == r.VARIABLE and row[1][2] in (r.HELD, r.PICKED) and (original := _original(ch, table, row)):
            found += tuple(ref for ref in declarations(ch, table, original) if ref not in found)
        position += 1
    return found


def _original(ch: Checker, table: Table, variable: r.Row) -> int:
    _, (node_id, _, sort), _, value = variable
    if sort == r.HELD:
        while table.rows[value][0] in (r.CAST, r.CONSTANT):
            value = table.rows[value][-1]
        return int(value)
    if table.rows[value][0] == r.DEFAULTED:
        value = table.rows[value][2]
    if node_id or table.rows[value][0] != r.GET:
        return 0
    source = table.rows[value][2]
    if table.rows[source][0] == r.IMPORT:
        return int(value)
    type = ch.type_at(table, source)
    return value if isinstance(type, Shape) and type.table.rows[type.row][0] == r.MODULE else 0


def globals_named(ch: Checker, path: str, name: str) -> tuple[Ref, ...]:
    """A script's globals are those of its own project, and those that the packages that it uses declare as global.

    Typings also serve projects that lack the name.
    """
    tables = ch.tables(keys.global_name(name))
    if not tables:
        return ()
    place = (project_of(ch.index, path), package_of(ch.index, path)) if path and tables[-1].path else None
    return ch.once(("global", place, name), (), _globals, tables, place)


def _globals(ch: Checker, tables: tuple[Table, ...], place: tuple[str | None, str | None] | None) -> tuple[Ref, ...]:
    """With no place, all that any project declares."""

    def declared(chosen: Iterable[Table]) -> list[Ref]:
        return [ref for table in chosen for ref in declarations(ch, table, 1)]

    built_in = declared(table for table in tables if not table.path)
    written = [table for table in tables if table.path]
    visible = _visible(ch, written, *place) if place else written
    typings = [table for table in written if is_typings(table.path) and table not in visible]
    if built_in:  # only an interface can add to these
        return (*built_in, *(ref for ref in declared(visible + typings) if ref[0].rows[ref[1]][0] == r.INTERFACE))
    return tuple(declared(visible or typings))


def _visible(ch: Checker, tables: list[Table], project: str | None, package: str | None) -> list[Table]:
    index = ch.index
    own = [table for table in tables if project_of(index, table.path) == project]
    others = [table for table in tables if table not in own and index.get(keys.declares_globals(table.path))]
    if not others:
        return own
    projects, packages = projects_used(index, project), () if package is None else packages_used(index, package)
    return [t for t in others if project_of(index, t.path) in projects or package_of(index, t.path) in packages] + own


def built_in(ch: Checker, name: str) -> tuple[Ref, ...]:
    return globals_named(ch, "", name)


def module_of(ch: Checker, importer: str, specifier: str, name: str = r.WHOLE_MODULE) -> Ref | None:
    """The MODULE that an IMPORT means. The empty specifier means the importer itself."""
    path = resolve_module(ch.index, importer, specifier, required=name == r.REQUIRED) if specifier else importer
    tables = ch.tables(keys.ambient_module(specifier)) if path is None or is_typings(path) else ()
    tables = tables or (ch.tables(keys.module(path)) if path else ())
    return (tables[-1], 1) if tables else None


def implementation(ch: Checker, module: Ref) -> Ref:
    """The JavaScript module that typings describe, since that is what runs. Any other module is its own."""
    path = described_by(ch.index, module[0].path) if is_typings(module[0].path) else None
    tables = ch.tables(keys.module(path)) if path else ()
    return (tables[-1], 1) if tables else module


def imported(ch: Checker, importer: str, specifier: str, name: str) -> tuple[Ref, ...]:
    module = module_of(ch, importer, specifier, name)
    if module is None:
        return ()
    found = () if name in (r.WHOLE_MODULE, r.REQUIRED) else exported(ch, module, name)
    for shape in ch.tables(keys.ambient_module(specifier)) if module[0].is_shape else ():  # each may describe a part
        found = found or exported(ch, (shape, 1), name)
    if found or name not in (r.WHOLE_MODULE, r.REQUIRED, "default"):
        return found
    for table, index in (implementation(ch, module), module):
        if assigned := table.rows[index][3]:
            return (*declarations(ch, table, assigned), module)
    return (module,)


def exported(ch: Checker, module: Ref, name: str) -> tuple[Ref, ...]:
    return ch.once(("export", module, name), (), _exported, module, name)


def _exported(ch: Checker, module: Ref, name: str) -> tuple[Ref, ...]:
    if (running := implementation(ch, module)) != module and (own := exported(ch, running, name)):
        return own
    table, index = module
    _, _, exports, assigned, *sources = table.rows[index]
    found = tuple(ref for symbol in members.entry(ch, table, exports, name) for ref in declarations(ch, *symbol))
    if not found and sources and name != "default":
        # Asking who exports the name costs one lookup, where asking each `export *` source would cost many.
        exporters = {entry.path for entry in ch.index.get(keys.exporters(name))}
        reached = (source for source in re_exported(ch, module) if source[0].path in exporters)
        found = next(filter(None, (exported(ch, source, name) for source in reached)), ())
    elif not found and assigned:
        found = members.declarations_of(ch, ch.type_at(table, assigned), name)
    return found + _augmentations(ch, module, name) if _is_extensible(found) else found


def _is_extensible(found: tuple[Ref, ...]) -> bool:
    return any(table.rows[index][0] in (r.INTERFACE, r.CLASS) for table, index in found)


def _augmentations(ch: Checker, module: Ref, name: str) -> tuple[Ref, ...]:
    found: list[Ref] = []
    for table in ch.tables(keys.augmentations(name)):
        _, _, target, symbol = table.rows[1]
        if module_of(ch, table.path, table.rows[target][1][0]) == module:
            found += declarations(ch, table, symbol)
    return tuple(found)


def re_exported(ch: Checker, module: Ref) -> tuple[Ref, ...]:
    """Every module that `export *` reaches from this one, the nearest first."""
    return ch.once(("stars", module), (), _re_exported, module)


def _re_exported(ch: Checker, module: Ref) -> tuple[Ref, ...]:
    reached, seen = [module], {module}
    for table, index in reached:
        for source in table.rows[index][4:]:
            found = module_of(ch, table.path, table.rows[source][1][0])
            if found and found not in seen:
                seen.add(found)
                reached.append(found)
    return tuple(reached[1:])
