"""Cuts out of a script's rows the entries that other files may look up.

An entry holds one name's declarations and all that their types depend on, down to the next published name:

    export const cart = makeCart(TAX);

gives `cart` the rows of its Variable and of the Call, with an Extern each for `makeCart` and `TAX`, which become
entries in turn. So it changes only when that name's type may have. Likewise each member of a class, an
interface, an enum or an object is an entry of its own, so that a new one concerns only the files that ask for it.
"""

from collections.abc import Iterator
from functools import cache
from typing import get_args, get_type_hints

from msgspec.structs import astuple, replace

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.lowering.state import Lowering

Cut = list[r.Stored]  # empty where the key itself says all
_STAND_INS: dict[type[r.Row], type[r.ExternMembers | r.ExternObject | r.Extern]] = {
    r.Members: r.ExternMembers,
    r.Object: r.ExternObject,
}


def publish(cx: Lowering, path: str) -> list[tuple[str, Cut]]:
    """The entries of a script that has been lowered whole. A key may come twice."""
    label, roots = cx.code.label, list(cx.roots)
    cx.published |= {name.row: keys.symbol(label, text) for text, name in cx.file_scope.items()}
    for text, name in cx.file_scope.items() if not cx.is_typings else ():
        listings = (each for declaration in name.declarations for each in _listings(cx.rows, declaration))
        cx.published |= {listing: keys.members_of(label, text, number) for number, listing in enumerate(listings)}
    entries: list[tuple[str, Cut]] = [(keys.declares_globals(path), [])] if cx.declares_globals else []
    for text, name in (cx.global_object.members or {}).items():
        if name.declarations:
            roots.append((keys.global_name(text), name.row))
    if not cx.is_module:
        roots += [(keys.global_name(text), name.row) for text, name in cx.file_scope.items()]
    if label == path or cx.code.is_component:
        roots.append((keys.module(path), _module(cx, label, entries)))

    cutter = _Cutter(cx.rows, cx.published)
    entries += [(key, cutter.cut(index, key)) for key, index in roots]
    while cutter.wanted:
        index = cutter.wanted.pop()
        key, row = cx.published[index], cx.rows[index]
        if isinstance(row, (r.Members, r.Object)):
            listed = (
                row.symbols if isinstance(row, r.Members) else dict(zip(map(str, row.names), row.values, strict=True))
            )
            entries.append((key, [r.NOTHING, r.MemberNames(tuple(listed))]))
            entries += [(keys.member(key, name), cutter.cut(symbol, "")) for name, symbol in listed.items()]
        else:
            entries.append((key, cutter.cut(index, key)))
    return entries


def _listings(rows: list[r.Stored], index: int) -> Iterator[int]:
    """The rows that list the members of a declaration, or of the type or the value that it gives a name."""
    match row := rows[index]:
        case r.Interface() | r.Enum() | r.Namespace() | r.TypeLiteral():
            yield row.members
        case r.Alias(type=inner) | r.AsConst(value=inner):
            yield from _listings(rows, inner)
        case r.Variable() if row.node:
            yield from _listings(rows, row.annotation or row.value)
        case r.Union() | r.Intersection():
            for part in row.parts:
                yield from _listings(rows, part)
        case r.Object() if not row.generics and None not in row.names and len(set(row.names)) == len(row.names):
            yield index


def _module(cx: Lowering, label: str, entries: list[tuple[str, Cut]]) -> int:
    exports = {text: name.row for text, name in (cx.module_object.members or {}).items()} | cx.exports
    if cx.is_typings and cx.is_module:  # typings export all that they declare
        exports = {
            text: name.row for text, name in cx.file_scope.items() if not _is_import(cx, name.declarations)
        } | exports
    if cx.code.is_component:
        value = exports.get("default", 0)
        if cx.exposed:  # for `InstanceType<typeof Component>`
            constructor = cx.add(r.Function(None, (), (), (), cx.exposed))
            value = cx.add(r.TypeLiteral((), cx.members({r.CONSTRUCTOR: constructor})))
        exports["default"] = cx.add(r.Variable(cx.nodes.module_id, "default", "const", 0, value))
    entries += [(keys.exporters(name), []) for name in exports]
    members, assigned = cx.members(exports), 0
    cx.published[members] = keys.exports(label)
    if cx.module_object.declarations:
        assigned = cx.add(r.Symbol("exports", tuple(cx.module_object.declarations)))
        cx.published[assigned] = keys.symbol(label, "module.exports")
    return cx.add(r.Module(cx.linked(cx.nodes.module_id), members, assigned, tuple(cx.export_sources)))


def _is_import(cx: Lowering, declarations: list[int]) -> bool:
    return any(isinstance(cx.rows[each], r.Import) for each in declarations)


def _for_types(row: r.Stored) -> r.Stored:
    """Less the values that no type depends on, so that editing them changes no entry."""
    if type(row) is r.Variable:
        return replace(row, value=0) if row.value and row.annotation and row.sort == "parameter" else row
    if type(row) is r.Function:
        return replace(row, result=0) if row.annotation else row
    return r.Primitive("object") if type(row) is r.Markup else row


@cache
def _child_fields(kind: type[r.Row]) -> list[int]:
    """The positions of the fields that hold children."""
    hints = get_type_hints(kind, include_extras=True)
    marks = (get_args(each)[1:] for each in (r.Child, r.Children, r.ChildrenByName))
    wanted = set(marks)
    return [at for at, name in enumerate(kind.__struct_fields__) if get_args(hints[name])[1:] in wanted]


class _Numbers(dict[int, int]):
    """Gives each row that is asked for the next place in a new table."""

    def __init__(self, root: int) -> None:
        super().__init__({0: 0, root: 1})
        self.order = [root]

    def __missing__(self, index: int) -> int:
        self.order.append(index)
        number = self[index] = len(self.order)
        return number


class _Cutter:
    def __init__(self, rows: list[r.Stored], published: dict[int, str]) -> None:
        self.wanted: list[int] = []  # published rows that some entry refers to
        self._rows, self._published = rows, published
        self._asked: set[int] = set()

    def cut(self, root: int, key: str) -> Cut:
        """The rows that a root depends on, renumbered so that it is row 1."""
        published, numbers = self._published, _Numbers(root)
        table: Cut = [r.NOTHING]
        for index in numbers.order:
            row = self._rows[index]
            if index in published and published[index] != key and not self._is_import(row):
                table.append(_STAND_INS.get(type(row), r.Extern)(published[index]))
                if index not in self._asked:
                    self._asked.add(index)
                    self.wanted.append(index)
            else:
                table.append(_renumbered(_for_types(row), numbers))
        return table

    def _is_import(self, row: r.Row) -> bool:
        """An imported name is cheaper to copy than to look up."""
        is_single = isinstance(row, r.Symbol) and len(row.declarations) == 1
        return is_single and isinstance(row, r.Symbol) and isinstance(self._rows[row.declarations[0]], r.Import)


def _renumbered(row: r.Stored, numbers: _Numbers) -> r.Stored:
    kind: type[r.Stored] = type(row)
    positions = _child_fields(kind)
    if not positions:
        return row
    fields = list(astuple(row))
    for position in positions:
        held = fields[position]
        if not held:
            continue
        if isinstance(held, int):
            fields[position] = numbers[held]
        elif isinstance(held, tuple):
            fields[position] = tuple(map(numbers.__getitem__, held))
        else:
            fields[position] = {name: numbers[child] for name, child in held.items()}
    return kind(*fields)
