"""Every place where a name is written and means a node, for renaming."""

import re

from edgehop import Index, Occurrence
from edgehop_oxc import rows as r
from edgehop_oxc.body import Lines, Role, Site
from edgehop_oxc.checker import members, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.memory import FileChecker
from edgehop_oxc.checker.types import Ref, Table
from edgehop_oxc.installed import PackageChecker
from edgehop_oxc.project.installed import module_folders
from edgehop_oxc.project.paths import is_in_package
from edgehop_oxc.summary import lower

_TYPE_ROLES: tuple[Role, ...] = ("body type", "signature type", "implemented")
_ANY_MEANING: tuple[Role, ...] = ("spelled", "exported", "extended")
_NAMELESS: tuple[Role, ...] = (
    "imported",
    "derived",
    "conformed",
    "filled",
    "implied",
    "computed key",
    "stored",
    "shown",
)


def occurrences(path: str, text: str, index: Index, name: str) -> list[Occurrence]:
    source = text.encode(errors="replace")
    lines, checker = Lines(Lines.pack(source)), FileChecker(index)
    spelling = re.compile(re.escape(name.encode()) + rb"(?![\w$\x80-\xff])")
    typed_checker = PackageChecker(index) if module_folders(index, path) else None
    found: set[Occurrence] = set()
    for script in lower(path, source, every_name=True)[0]:
        table, typed_table = (Table(path, script.rows, is_body=True) for _ in range(2))
        sites = [site for site in script.sites if site.role not in _NAMELESS and spelling.match(source, site.offset)]
        twins = _twins(checker, table, sites)
        for site in sites:
            line = lines.at(site.offset)
            column = len(source[lines.starts[line - 1] : site.offset].decode(errors="replace")) + 1
            prefix = f"{name}: " if site.role in ("shorthand value", "shorthand declared") else ""
            suffix = f": {name}" if site.role == "shorthand key" else ""
            if site.role in ("declared", "shorthand declared"):
                found.add(Occurrence(line, column, site.owner, "declaration", prefix))
                continue
            meant = _meant(checker, table, site)
            meant += [target for ref in _declarations(checker, table, site) for target in twins.get(ref, ())]
            if not meant and typed_checker:
                meant = [each for each in _meant(typed_checker, typed_table, site) if not is_in_package(each.path)]
            for target in meant:
                if target.is_named(name):  # an alias keeps its own name
                    found.add(Occurrence(line, column, target.id, "reference", prefix, suffix))
        table.release()
        typed_table.release()
    declared = {(each.line, each.column, each.key) for each in found if each.role == "declaration"}
    return sorted(
        each for each in found if each.role == "declaration" or (each.line, each.column, each.key) not in declared
    )


def _twins(checker: Checker, table: Table, sites: list[Site]) -> dict[Ref, list[targets.Target]]:
    """In `(a as Box | { size: 1 }).size`, the property that is no node must keep the name of Box's."""
    twins: dict[Ref, list[targets.Target]] = {}
    for site in sites:
        for ref in _declarations(checker, table, site):
            row = ref.row
            if (
                ref.table is table
                and isinstance(row, r.Variable)
                and row.sort in ("field", "optional")
                and not row.node
            ):
                twins.setdefault(ref, []).extend(_meant(checker, table, site))
    return twins


def _declarations(checker: Checker, table: Table, site: Site) -> tuple[Ref, ...]:
    index = table.at(site.row, r.Invocation).callee if site.role in ("invoked", "constructed") else site.row
    if isinstance(table.rows[index], r.Index):  # what is written there is the key's own name
        return ()
    return symbols.declarations(checker, table, index)


def _meant(checker: Checker, table: Table, site: Site) -> list[targets.Target]:
    declarations = _declarations(checker, table, site)
    mirrored = tuple(ref for declaration in declarations for ref in _mirrored(checker, declaration))
    found = targets.targets(checker, declarations + mirrored, through_objects=False)
    if site.role in _TYPE_ROLES:
        return [target for target in found if target.is_type or target.sort == "enum member"]
    return [target for target in found if target.is_value or site.role in _ANY_MEANING]


def _mirrored(checker: Checker, declaration: Ref) -> tuple[Ref, ...]:
    """In `{ save: App["save"] }`, the property must keep the name of App's, or an App would no longer fit the type."""
    table, row = declaration.table, declaration.row
    if not isinstance(row, r.Variable) or row.sort not in ("field", "optional"):
        return ()
    annotation = table.rows[row.annotation]
    if not isinstance(annotation, r.Index) or table.rows[annotation.key] != r.Literal(row.name):
        return ()
    return members.declarations_of(checker, checker.type_at(table, annotation.owner), row.name)
