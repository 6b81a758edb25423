"""From a name to its declarations: through scopes, imports, re-exports and the globals of classic scripts.

For `import { run } from "./index"`, the Symbol leads to an Import, and that to the entry of the module index.ts. If its
own exports lack `run`, the modules that its `export *` reach are asked, but only those that are known to export the
name.
"""

from __future__ import annotations

from collections.abc import Iterable

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import GLOBAL_OBJECT, Literal, Ref, Table, is_written_as
from edgehop_oxc.project.paths import is_in_package, is_typings
from edgehop_oxc.project.resolution import (
    auto_imports,
    described_by,
    package_of,
    packages_used,
    project_of,
    projects_used,
    resolve_module,
)

NAMES = (r.Symbol, r.Get, r.Global, r.Import, r.Extern)
TYPES_ONLY = (r.Interface, r.Alias, r.TypeParameter)
_NO_PLACES: dict[str | None, list[int]] = {}


def declarations(ch: Checker, table: Table, index: int) -> tuple[Ref, ...]:
    """The declarations of a name or a member, in every meaning. Any other row stands for itself."""
    row = table.rows[index]
    while True:
        if type(row) is r.Symbol:
            if len(row.declarations) != 1:
                return tuple([ref for child in row.declarations for ref in declarations(ch, table, child)])
            index = row.declarations[0]
        elif type(row) is r.Narrowed:
            index = row.reference
        else:
            break
        row = table.rows[index]
    if type(row) is r.Variable:
        if row.sort == "forward" and row.node is None and isinstance(table.rows[row.value], NAMES):
            return ch.once(("forward", table, index), (), declarations, table, row.value)
    elif type(row) is r.Get:
        owner = ch.type_at(table, row.owner)
        found = ch.declarations_of(owner, row.name)
        return globals_named(ch, table.path, row.name) if not found and owner is GLOBAL_OBJECT else found
    elif type(row) is r.Import:
        return ch.once((table.path, row), (), imported, table.path, row.specifier, row.name)
    elif type(row) is r.Extern:
        return ch.once(row.key, (), _published, row.key)
    elif type(row) is r.Global:
        return globals_named(ch, table.path, row.name)
    elif type(row) is r.Index and (name := constant_key(ch, table, row)):
        return ch.declarations_of(ch.type_at(table, row.owner), name)
    return (Ref(table, index),)


def constant_key(ch: Checker, table: Table, access: r.Index) -> str | None:
    """The member that `a[key]` means if key is a constant: the one declared as `[key]`, or the one that it spells."""
    if access.written is None:
        return None
    declared = [ref.row for ref in with_originals(ch, declarations(ch, table, access.key))]
    if not any(isinstance(row, r.Variable) and row.sort in ("const", "forward") for row in declared):
        return None
    if ch.slots(ch.type_at(table, access.owner), access.written):
        return access.written
    value = ch.type_at(table, access.key)
    return value.value if isinstance(value, Literal) and isinstance(value.value, str) else None


def _published(ch: Checker, key: str) -> tuple[Ref, ...]:
    return tuple(ref for table in ch.tables(key) for ref in declarations(ch, table, 1))


def own_member(ch: Checker, table: Table, members: int, name: str) -> tuple[Ref, ...]:
    """Look a name up in a row of Members."""
    row = table.rows[members]
    if isinstance(row, r.Members):
        return (Ref(table, row.symbols[name]),) if name in row.symbols else ()
    assert isinstance(row, (r.ExternMembers, r.ExternObject))
    return tuple([Ref(found, 1) for found in ch.tables(keys.member(row.key, name))])


def own_names(ch: Checker, table: Table, members: int) -> list[str]:
    row = table.rows[members]
    if isinstance(row, r.Members):
        return list(row.symbols)
    assert isinstance(row, (r.ExternMembers, r.ExternObject))
    return [name for found in ch.tables(row.key) for name in found.at(1, r.MemberNames).names]


def with_originals(ch: Checker, found: tuple[Ref, ...]) -> tuple[Ref, ...]:
    """Adds f's declarations to those of the f in `{ f }` and in `const { f } = module`."""
    position = 0
    while position < len(found):
        ref = found[position]
        table, row = ref.table, ref.table.rows[ref.index]
        if type(row) is r.Variable and row.sort in ("held", "picked") and (original := _original(ch, table, row)):
            found += tuple([each for each in declarations(ch, table, original) if each not in found])
        position += 1
    return found


def _original(ch: Checker, table: Table, variable: r.Variable) -> int:
    value = variable.value
    if variable.sort == "held":
        while isinstance(row := table.rows[value], (r.Cast, r.AsConst)):
            value = row.value
        return value
    if isinstance(row := table.rows[value], r.Defaulted):
        value = row.value
    access = table.rows[value]
    if variable.node or not isinstance(access, r.Get):
        return 0
    if isinstance(table.rows[access.owner], r.Import) or is_written_as(ch.type_at(table, access.owner), r.Module):
        return value
    return 0


def globals_named(ch: Checker, path: str, name: str) -> tuple[Ref, ...]:
    """A script's globals are those of its own project, and those that the packages that it uses declare as global.

    Typings also serve projects that lack the name.
    """
    tables = ch.tables(keys.global_name(name))
    if not tables:
        return _auto_imported(ch, path, name) if path else ()
    place = (project_of(ch.index, path), package_of(ch.index, path)) if path and tables[-1].path else None
    return ch.once(("global", place, name), (), _globals, tables, place)


def _auto_imported(ch: Checker, path: str, name: str) -> tuple[Ref, ...]:
    files = auto_imports(ch.index, path, name)
    if files is None:
        return ()
    for file in files:
        for module in ch.tables(keys.module(file)):
            return exported(ch, module, "default" if keys.is_selected(name) else name)
    shapes = (shape for package in ("vue", "pinia") for shape in ch.tables(keys.ambient_module(package)))
    return tuple(ref for shape in shapes if shape.is_shape for ref in exported(ch, shape, name))


def _globals(ch: Checker, tables: tuple[Table, ...], place: tuple[str | None, str | None] | None) -> tuple[Ref, ...]:
    """With no place, all that any project declares."""

    def declared(chosen: Iterable[Table]) -> list[Ref]:
        return [ref for table in chosen for ref in declarations(ch, table, 1)]

    built_in = declared(table for table in tables if not table.path)
    written = [table for table in tables if table.path]
    visible = _visible(ch, written, *place) if place else written
    typings = [table for table in written if is_typings(table.path) and table not in visible]
    if built_in:  # only an interface can add to these
        return (*built_in, *(ref for ref in declared(visible + typings) if isinstance(ref.row, r.Interface)))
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


def module_of(ch: Checker, importer: str, specifier: str, name: str = r.WHOLE_MODULE) -> Table | None:
    """The entry of the module that an import means. The empty specifier means the importer itself."""
    if specifier and is_in_package(importer) and (found := ch.installed(importer, specifier)):
        return found
    path = resolve_module(ch.index, importer, specifier, required=name == r.REQUIRED) if specifier else importer
    tables = ch.tables(keys.ambient_module(specifier)) if path is None or is_typings(path) else ()
    tables = tables or (ch.tables(keys.module(path)) if path else ())
    if path is None and (not tables or tables[-1].is_shape) and (found := ch.installed(importer, specifier)):
        return found
    return tables[-1] if tables else None


def implementation(ch: Checker, module: Table) -> Table:
    """The JavaScript module that typings describe, since that is what runs. Any other module is its own."""
    path = described_by(ch.index, module.path) if is_typings(module.path) else None
    tables = ch.tables(keys.module(path)) if path else ()
    return tables[-1] if tables else module


def imported(ch: Checker, importer: str, specifier: str, name: str) -> tuple[Ref, ...]:
    module = module_of(ch, importer, specifier, name)
    if module is None:
        return _auto_imported(ch, importer, name) if specifier == "#imports" else ()
    found: tuple[Ref, ...] = ()
    if module.is_shape or is_in_package(module.path):  # a shape is plainer than the real types, and so comes first
        for shape in reversed(ch.tables(keys.ambient_module(specifier))):  # each may describe a part
            found = found or (exported(ch, shape, name) if shape.is_shape else ())
    if not found and name not in (r.WHOLE_MODULE, r.REQUIRED):
        found = exported(ch, module, name)
    if found or name not in (r.WHOLE_MODULE, r.REQUIRED, "default"):
        return found
    for table in (implementation(ch, module), module):
        if assigned := table.at(1, r.Module).assigned:
            return (*declarations(ch, table, assigned), Ref(module, 1))
    return (Ref(module, 1),)


def exported(ch: Checker, module: Table, name: str) -> tuple[Ref, ...]:
    return ch.once(("export", module, name), (), _exported, module, name)


def _exported(ch: Checker, module: Table, name: str) -> tuple[Ref, ...]:
    if (running := implementation(ch, module)) is not module and (own := exported(ch, running, name)):
        return own
    row = module.at(1, r.Module)
    listed = own_member(ch, module, row.exports, name)
    found = tuple(ref for symbol in listed for ref in declarations(ch, symbol.table, symbol.index))
    if not found and row.sources and name != "default":
        # Asking who exports the name costs one lookup, where asking each `export *` source would cost many.
        sources = re_exported(ch, module)
        places = ch.once(("star places", module), _NO_PLACES, _places_of_sources, module)
        exporters = {None, *(entry.path for entry in ch.index.get(keys.exporters(name)))}
        reached = sorted(place for path in exporters for place in places.get(path, ()))
        found = next(filter(None, (exported(ch, sources[place], name) for place in reached)), ())
    elif not found and row.assigned:
        found = ch.declarations_of(ch.type_at(module, row.assigned), name)
    is_extensible = any(isinstance(ref.row, r.Structure) for ref in found)
    return found + _augmentations(ch, module, name) if is_extensible else found


def _augmentations(ch: Checker, module: Table, name: str) -> tuple[Ref, ...]:
    found: list[Ref] = []
    for table in ch.tables(keys.augmentations(name)):
        added = table.at(1, r.Augmentation)
        if module_of(ch, table.path, added.specifier) is module:
            found += declarations(ch, table, added.symbol)
    return tuple(found)


def re_exported(ch: Checker, module: Table) -> tuple[Table, ...]:
    """Every module that `export *` reaches from this one, the nearest first."""
    return ch.once(("stars", module), (), _re_exported, module)


def _places_of_sources(ch: Checker, module: Table) -> dict[str | None, list[int]]:
    """Among `re_exported`, by path. Those of packages, which publish no names, are under None."""
    places: dict[str | None, list[int]] = {}
    for place, source in enumerate(re_exported(ch, module)):
        places.setdefault(None if is_in_package(source.path) else source.path, []).append(place)
    return places


def _re_exported(ch: Checker, module: Table) -> tuple[Table, ...]:
    reached, seen = [module], {module}
    for table in reached:
        for specifier in table.at(1, r.Module).sources:
            found = module_of(ch, table.path, specifier)
            if found and found not in seen:
                seen.add(found)
                reached.append(found)
    return tuple(reached[1:])
