"""The functions that reach a site through a package: wrapped components, and those in a store or a context."""

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.checker import hierarchy, members, signatures, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.targets import Target
from edgehop_oxc.checker.types import Table, Type

_LOADERS = frozenset(("lazy", "dynamic", "loadable", "defineAsyncComponent"))
_WRAPPERS = frozenset(("memo", "forwardRef", "connect", "compose", "observer", "inject", "styled", "injectIntl", "hot"))
_LAYERS = 8


def wrapped_components(ch: Checker, table: Table, index: int, depth: int = 0) -> list[Target]:
    """What a tag shows, if it names the result of `lazy(() => import("./A"))` or `connect(…)(withTheme(A))`."""
    found: list[Target] = []
    for ref in symbols.with_originals(ch, symbols.declarations(ch, table, index)):
        row = ref.row
        if isinstance(row, r.Variable) and row.sort in ("const", "forward") and depth < _LAYERS:
            value = ref.table.rows[row.value]
            if isinstance(value, r.Cast):
                value = ref.table.rows[value.value]
            if isinstance(value, r.Call):
                found += _within(ch, ref.table, value, depth + 1)
    return found


def _within(ch: Checker, table: Table, call: r.Call, depth: int) -> list[Target]:
    first = call
    while isinstance(curried := table.rows[first.callee], r.Call):
        first = curried
    name = _name(table.rows[first.callee])
    is_wrapper = name in _WRAPPERS or (name.startswith("with") and name[4:5].isupper())
    arguments = first.arguments if name == "styled" else call.arguments
    if not arguments or depth > _LAYERS:
        return []
    if name in _LOADERS:
        return _loaded(ch, table, arguments[0])
    if not is_wrapper:
        return []
    if isinstance(inner := table.rows[arguments[0]], r.Call):
        return _within(ch, table, inner, depth + 1)
    if not _name(table.rows[arguments[0]])[:1].isupper():
        return []
    named = [target for target in targets.named(ch, table, arguments[0]) if target.is_value]
    return named + wrapped_components(ch, table, arguments[0], depth)


def _name(row: r.Row) -> str:
    if isinstance(row, r.Extern):
        return row.key.rpartition("#")[-1]
    return row.name if isinstance(row, (r.Symbol, r.Global, r.Get)) else ""


def _loaded(ch: Checker, table: Table, argument: int) -> list[Target]:
    given = ch.type_at(table, argument)
    for loader in signatures.of(ch, members.property_type(ch, given, "loader") or given):
        loaded = hierarchy.awaited(ch, signatures.result(ch, loader))
        exported = targets.targets(ch, members.declarations_of(ch, loaded, "default"))
        return exported or targets.by_signature(ch, members.property_type(ch, loaded, "default") or loaded)
    return []


def provided_functions(ch: Checker, table: Table, callee: int) -> list[Target]:
    """The functions that stores and providers put in the property that a callee was taken from."""
    providers = ch.tables(keys.PROVIDED)
    access = _access(table, callee) if providers else None
    if access is None:
        return []
    slots = _slots(ch, ch.type_at(table, access.owner), access.name)
    found: dict[str, Target] = {}
    for provider in providers if slots else ():
        given = provider.at(1, r.Cast)
        if slots & _slots(ch, ch.type_at(provider, given.type), access.name):
            declarations = members.declarations_of(ch, ch.type_at(provider, given.value), access.name)
            found |= {target.id: target for target in targets.targets(ch, declarations) if target.is_method}
    return list(found.values())


def _slots(ch: Checker, type: Type, name: str) -> set[str]:
    """A property that is no node, as in `createContext<{ a: () => void }>`, is known by its file."""
    declared = members.declarations_of(ch, type, name)
    return {row.node or ref.table.path for ref in declared if isinstance(row := ref.row, r.Variable)}


def _access(table: Table, index: int) -> r.Get | None:
    """The `a.b` behind `const { b } = a` and `const b = useStore((a) => a.b)`."""
    for _ in range(_LAYERS):
        row = table.rows[index]
        if isinstance(row, r.Get):
            return row
        if isinstance(row, r.Symbol) and len(row.declarations) == 1:
            index = row.declarations[0]
        elif isinstance(row, r.Variable) and row.sort in ("const", "picked"):
            index = row.value
        elif isinstance(row, r.Call) and row.arguments and _name(table.rows[row.callee]).startswith("use"):
            selector = table.rows[row.arguments[-1]]
            index = selector.result if isinstance(selector, r.Function) else 0
    return None
