"""Cuts out of a file's rows the entries that other files may look up.

An entry holds one name's declarations and all that their types depend on, down to the next published name. So it
changes only when that name's type may have.
"""

from typing import Any

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.lowering.state import Lowering
from edgehop_oxc.rows import Row


def publish(cx: Lowering, path: str) -> list[tuple[str, Any]]:
    """The entries of a script that has been lowered whole. A key may come twice."""
    label, roots = cx.script.label, list(cx.roots)
    cx.published |= {name.row: keys.symbol(label, text) for text, name in cx.file_scope.items()}
    entries: list[tuple[str, Any]] = [(keys.declares_globals(path), None)] if cx.declares_globals else []
    for text, name in (cx.global_object.members or {}).items():
        if name.declarations:
            roots.append((keys.global_name(text), name.row))
    if not cx.is_module:
        roots += [(keys.global_name(text), name.row) for text, name in cx.file_scope.items()]
    if label == path or cx.script.is_component:
        roots.append((keys.module(path), _module(cx, label, entries)))

    cutter = _Cutter(cx.rows, cx.published)
    entries += [(key, cutter.cut(row, key)) for key, row in roots]
    while cutter.wanted:
        row = cutter.wanted.pop()
        key, (op, positions, *children) = cx.published[row], cx.rows[row]
        if op == r.MEMBERS:
            entries.append((key, tuple(positions)))
            entries += [(keys.member(key, name), cutter.cut(children[at], "")) for name, at in positions.items()]
        else:
            entries.append((key, cutter.cut(row, key)))
    return entries


def _module(cx: Lowering, label: str, entries: list[tuple[str, Any]]) -> int:
    exports = {text: name.row for text, name in (cx.module_object.members or {}).items()} | cx.exports
    if cx.is_typings and cx.is_module:  # typings export all that they declare
        exports = {text: name.row for text, name in cx.file_scope.items() if not _is_import(cx, name.row)} | exports
    if cx.script.is_component:
        component = cx.add((r.VARIABLE, (cx.outline.module_id, "default", r.CONST), 0, exports.get("default", 0)))
        exports["default"] = component
    entries += [(keys.exporters(name), None) for name in exports]
    table, assigned = cx.members(exports), 0
    cx.published[table] = keys.exports(label)
    if cx.module_object.declarations:
        assigned = cx.add((r.SYMBOL, "exports", *cx.module_object.declarations))
        cx.published[assigned] = keys.symbol(label, "module.exports")
    return cx.add((r.MODULE, (cx.linked(cx.outline.module_id),), table, assigned, *cx.export_sources))


def _is_import(cx: Lowering, symbol: int) -> bool:
    return any(cx.rows[declaration][0] == r.IMPORT for declaration in cx.rows[symbol][2:])


def _for_types(row: Row) -> Row:
    """Less the values that no type depends on, so that editing them changes no entry."""
    if row[0] == r.MARKUP:
        return (r.PRIMITIVE, "object")
    if row[0] == r.FUNCTION and row[5]:
        return (*row[:6], 0, *row[7:])
    if row[0] == r.VARIABLE and row[2] and row[1][2] == r.FORMAL:
        return (*row[:3], 0)
    return row


class _Cutter:
    def __init__(self, rows: list[Row], published: dict[int, str]) -> None:
        self.wanted: list[int] = []  # published rows that some entry refers to
        self._rows, self._published = rows, published
        self._asked: set[int] = set()

    def cut(self, root: int, key: str) -> tuple[Row, ...]:
        """The rows that a root depends on, renumbered so that it is row 1."""
        rows, published = self._rows, self._published
        order, numbers, table = [root], {0: 0, root: 1}, [rows[0]]
        for index in order:
            row = _for_types(rows[index])
            if index in published and published[index] != key and not self._is_import(row):
                table.append((r.EXTERN_MEMBERS if row[0] == r.MEMBERS else r.EXTERN, published[index]))
                if index not in self._asked:
                    self._asked.add(index)
                    self.wanted.append(index)
            elif len(row) == 2:
                table.append(row)
            else:
                renumbered = [row[0], row[1]]
                for child in row[2:]:
                    number = numbers.get(child)
                    if number is None:
                        number = numbers[child] = len(numbers)
                        order.append(child)
                    renumbered.append(number)
                table.append(tuple(renumbered))
        return tuple(table)

    def _is_import(self, row: Row) -> bool:
        """An imported name is cheaper to copy than to look up."""
        return len(row) == 3 and row[0] == r.SYMBOL and self._rows[row[2]][0] == r.IMPORT
