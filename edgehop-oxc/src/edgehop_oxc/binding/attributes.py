"""A node's decorators, with their constant arguments."""

from edgehop import Attribute, Fragment
from edgehop_oxc import rows as r
from edgehop_oxc.body import Decorator, Script
from edgehop_oxc.checker import symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Table

Constant = str | int | float | bool | list["Constant"] | None

_DEPTH = 8  # of constants that name others


def name_of(table: Table, decorator: Decorator) -> str | None:
    call = table.rows[decorator.row]
    callee = table.rows[call.callee] if isinstance(call, r.Call) else None
    return callee.name if isinstance(callee, (r.Symbol, r.Global, r.Get)) else None


def report(ch: Checker, table: Table, script: Script, out: Fragment) -> None:
    """An object at the end, as in `@Column("text", { unique: true })`, gives the named arguments."""
    for decorator in script.decorators:
        if name := name_of(table, decorator):
            arguments, named = table.at(decorator.row, r.Call).arguments, {}
            if arguments and isinstance(options := table.rows[arguments[-1]], r.Object):
                pairs = zip(options.names, options.values, strict=True)
                arguments, named = arguments[:-1], {key: _constant(ch, table, value) for key, value in pairs if key}
            out.attribute(decorator.node, Attribute(name, tuple(_constant(ch, table, at) for at in arguments), named))


def _constant(ch: Checker, table: Table, index: int, depth: int = 0) -> Constant:
    row = table.rows[index]
    if depth > _DEPTH:
        return None
    if isinstance(row, r.Literal):
        return row.value
    if isinstance(row, r.Scalar):
        return _scalar(row.text)
    if isinstance(row, r.Array):
        return [_constant(ch, table, item, depth + 1) for item in row.elements]
    if isinstance(row, r.Concat):
        parts = [_constant(ch, table, part, depth + 1) for part in row.parts]
        return "".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else None
    if isinstance(row, (r.AsConst, r.Cast)) or (isinstance(row, r.Variable) and row.sort in ("const", "held")):
        return _constant(ch, table, row.value, depth + 1)
    if not isinstance(row, (r.Symbol, r.Global, r.Get)):
        return None
    if any(target.is_type or target.sort == "enum member" for target in targets.named(ch, table, index)):
        return row.name
    declared = symbols.declarations(ch, table, index)
    return _constant(ch, declared[0].table, declared[0].index, depth + 1) if declared else None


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
