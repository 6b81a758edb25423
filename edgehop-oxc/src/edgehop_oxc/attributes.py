"""A node's decorators, with their constant arguments."""

from edgehop import Attribute, Fragment
from edgehop_oxc import rows as r
from edgehop_oxc.body import Body
from edgehop_oxc.checker import symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Table

Constant = str | int | float | bool | list["Constant"] | None

_DEPTH = 8  # of constants that name others


def report(ch: Checker, table: Table, body: Body, out: Fragment) -> None:
    """An object at the end, as in `@Column("text", { unique: true })`, gives the named arguments."""
    rows = table.rows
    for node_id, index, _ in body.decorators:
        if rows[index][0] != r.CALL or rows[rows[index][2]][0] not in (r.SYMBOL, r.GLOBAL, r.GET):
            continue
        _, _, callee, _, *arguments = rows[index]
        named = {}
        if arguments and rows[arguments[-1]][0] == r.OBJECT:
            _, names, _, *values = rows[arguments.pop()]
            named = {name: _constant(ch, table, value) for name, value in zip(names, values, strict=True) if name}
        out.attribute(node_id, Attribute(rows[callee][1], tuple(_constant(ch, table, at) for at in arguments), named))


def _constant(ch: Checker, table: Table, index: int, depth: int = 0) -> Constant:
    row = table.rows[index]
    if depth > _DEPTH:
        return None
    if row[0] == r.LITERAL:
        value: str | int = row[1]
        return value
    if row[0] == r.SCALAR:
        return _scalar(row[1])
    if row[0] == r.ARRAY:
        return [_constant(ch, table, item, depth + 1) for item in row[2:]]
    if row[0] == r.CONCAT:
        parts = [_constant(ch, table, part, depth + 1) for part in row[2:]]
        return "".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else None
    if row[0] in (r.CONSTANT, r.CAST) or (row[0] == r.VARIABLE and row[1][2] in (r.CONST, r.HELD)):
        return _constant(ch, table, row[-1], depth + 1)
    if row[0] not in symbols.NAMES:
        return None
    if any(target.is_type or target.is_enum_member for target in targets.named(ch, table, index)):
        return str(row[1])
    return next((_constant(ch, *ref, depth + 1) for ref in symbols.declarations(ch, table, index)), None)


def _scalar(text: str) -> Constant:
    if text in ("true", "false"):
        return text == "true"
    try:
        number = float(int(text, 0)) if text[:2].lower() in ("0x", "0o", "0b") else float(text)
    except (ValueError, OverflowError):
        return None
    if abs(number) > 2**53:
        return None
    return int(number) if number.is_integer() else number
