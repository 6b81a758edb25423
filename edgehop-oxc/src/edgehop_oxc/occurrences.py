"""Every place where a name is written and means a node, for renaming."""

import re

from edgehop import Index, Occurrence
from edgehop_oxc import rows as r
from edgehop_oxc.body import Lines
from edgehop_oxc.checker import members, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Ref, Table
from edgehop_oxc.summary import lower

_TYPE_ROLES = frozenset((r.BODY_TYPE, r.SIGNATURE_TYPE, r.IMPLEMENTED))
_ANY_MEANING = frozenset((r.SPELLED, r.EXPORTED, r.EXTENDED))
_NAMELESS = frozenset((r.IMPORTED, r.SUBCLASSED, r.CONFORMED, r.FILLED, r.IMPLIED, r.COMPUTED_KEY, r.STORED, r.SHOWN))


def occurrences(path: str, text: str, index: Index, name: str) -> list[Occurrence]:
    source = text.encode(errors="replace")
    lines, checker = Lines(Lines.pack(source)), Checker(index)
    spelling = re.compile(re.escape(name.encode()) + rb"(?![\w$\x80-\xff])")
    found: set[Occurrence] = set()
    for script in lower(path, source, every_name=True)[0]:
        table = Table(path, script.rows, is_body=True)
        for role, owner, row, offset in script.sites:
            if role in _NAMELESS or not spelling.match(source, offset):
                continue
            line = lines.at(offset)
            column = len(source[lines.starts[line - 1] : offset].decode(errors="replace")) + 1
            prefix = f"{name}: " if role in (r.SHORTHAND_VALUE, r.SHORTHAND_DECLARED) else ""
            suffix = f": {name}" if role == r.SHORTHAND_KEY else ""
            if role in (r.DECLARED, r.SHORTHAND_DECLARED):
                found.add(Occurrence(line, column, owner, "declaration", prefix))
                continue
            for target in _meant(checker, table, role, row):
                if target.is_named(name):  # an alias keeps its own name
                    found.add(Occurrence(line, column, target.id, "reference", prefix, suffix))
        table.release()
    declared = {(each.line, each.column, each.key) for each in found if each.role == "declaration"}
    return sorted(
        each for each in found if each.role == "declaration" or (each.line, each.column, each.key) not in declared
    )


def _meant(checker: Checker, table: Table, role: int, row: int) -> list[targets.Target]:
    if role in (r.INVOKED, r.CONSTRUCTED):
        row = table.rows[row][2]
    if table.rows[row][0] == r.INDEX:  # what is written there is the key's own name
        return []
    declarations = symbols.declarations(checker, table, row)
    mirrored = tuple(ref for declaration in declarations for ref in _mirrored(checker, *declaration))
    found = targets.targets(checker, declarations + mirrored, through_objects=False)
    if role in _TYPE_ROLES:
        return [target for target in found if target.is_type or target.is_enum_member]
    return [target for target in found if target.is_value or role in _ANY_MEANING]


def _mirrored(checker: Checker, table: Table, index: int) -> tuple[Ref, ...]:
    """In `{ save: App["save"] }`, the property must keep the name of App's, or an App would no longer fit the type."""
    row = table.rows[index]
    if row[0] != r.VARIABLE or row[1][2] not in (r.FIELD, r.OPTIONAL):
        return ()
    annotation, name = table.rows[row[2]], row[1][1]
    if annotation[0] != r.INDEX or table.rows[annotation[3]] != (r.LITERAL, name):
        return ()
    return members.declarations_of(checker, checker.type_at(table, annotation[2]), name)
