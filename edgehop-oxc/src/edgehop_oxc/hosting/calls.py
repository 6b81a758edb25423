"""Calls, `new`s, assignments to properties and elements of markup, each as core's `Invoke`.

| Written | Name | Receiver | Arguments |
| --- | --- | --- | --- |
| `get(a)`, imported from "m" | `get` | the module "m" | a |
| `client(a)`, where a call made `client` | `default` | `client` | a |
| `a.b = c` | `b=` | a | c |
| `<Link to={c} />` | `<Link>` | its module, if it is a package's | a record of the attributes and `children` |
| that element's attribute | `to=` | the element | c |
"""

from __future__ import annotations

from typing import NamedTuple

from edgehop import BoundType, External, terms
from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls, hierarchy, symbols, targets
from edgehop_oxc.checker.types import STRING, ArrayOf, Literal, Ref, Table, is_unknown
from edgehop_oxc.hosting import library
from edgehop_oxc.hosting.declarations import Program, Translation, bound_type, member_symbol, written_type
from edgehop_oxc.hosting.imports import Foreign, foreign

_SPREAD_ARGUMENTS = 3  # that `...rest` is taken to pass on


class Callee(NamedTuple):
    name: str
    key: str | None = None  # of the repository's function
    imported: Foreign | None = None
    is_made: bool = False  # it is the result of another call


def callee_of(program: Program, table: Table, call: r.Row) -> Callee:
    """Enough to tell whether any framework wants the call."""
    ch, index = program.checker, call[2]
    row = table.rows[index]
    if call[0] == r.NEW:
        found = targets.member(ch, ch.type_at(table, index), r.CONSTRUCTOR)
        key = found[0].id if found else None
    else:
        key = next((target.id for target in targets.named(ch, table, index) if target.is_method), None)
    imported = None if key else foreign(ch, table, index)
    if imported:
        return Callee(imported.name, None, imported)
    if key is None and call[0] == r.CALL and _is_made(program, table, index):
        return Callee("default", is_made=True)
    if row[0] == r.BASE:
        return Callee("super", key)
    return Callee(row[1] if row[0] in (r.GET, r.SYMBOL, r.GLOBAL) else "", key)


def _is_made(program: Program, table: Table, callee: int) -> bool:
    ch = program.checker
    if table.rows[callee][0] not in (r.SYMBOL, r.GET, r.GLOBAL) or not is_unknown(ch.type_at(table, callee)):
        return False
    declared = ((owner, owner.rows[index]) for owner, index in symbols.declarations(ch, table, callee))
    return any(
        row[0] == r.VARIABLE and (owner.rows[row[3]][0] == r.CALL or (row[2] and row[1][2] == r.FIELD))
        for owner, row in declared
    )


def describe_call(program: Program, translation: Translation, table: Table, index: int, site: terms.Invoke) -> None:
    """Fill in the site of a CALL or a NEW."""
    ch, row = program.checker, table.rows[index]
    callee, written = callee_of(program, table, row), table.rows[row[2]]
    site.name, site.is_new = callee.name, row[0] == r.NEW
    site.arguments = [each for argument in row[4:] for each in _arguments(translation, table, argument)]
    unknown = BoundType(External("any", "unknown"))
    site.type_arguments = [written_type(program, table, each) or unknown for each in table.rows[row[3]][2:]]
    if callee.imported:
        _describe_foreign(callee.imported, site)
    elif callee.is_made:
        site.receiver = translation.term(row[2])
    elif site.is_new:
        constructor = ch.type_at(table, row[2])
        site.type = bound_type(program, hierarchy.made_by(ch, constructor))
        site.callee = next(iter(site.type.declaration.constructors()), None) if site.type else None
        site.name = site.type.name if site.type else site.name
    else:
        holder = ch.type_at(table, written[2] if written[0] == r.GET else 0)
        if written[0] == r.GET:
            site.receiver = translation.term(written[2])
            site.receiver_type = bound_type(program, holder) or _plain_type(holder)
        declared = symbols.with_originals(ch, symbols.declarations(ch, table, row[2])) if callee.key else ()
        if function := next((ref for ref in declared if _node_of(ref) == callee.key), None):
            site.callee = member_symbol(program, holder, callee.name, function)
        else:
            site.function = translation.term(row[2])
        site.result = _result(program, table, index, site)


def _node_of(ref: Ref) -> str | None:
    row = ref[0].rows[ref[1]]
    return row[1][0] if row[0] in (r.FUNCTION, r.VARIABLE) else None


def _plain_type(type: object) -> BoundType | None:
    """Of a value that is known to be no library's object."""
    return (
        BoundType(External("Array", "class"))
        if isinstance(type, ArrayOf)
        else BoundType(External("String", "class"))
        if type is STRING or isinstance(type, Literal)
        else None
    )


def _describe_foreign(imported: Foreign, site: terms.Invoke) -> None:
    if site.is_new:
        site.type = BoundType(External(f"{imported.owner}.{imported.name}".lstrip("."), "class"))
    elif imported.owner:
        site.receiver = terms.Named(BoundType(External(imported.owner)))
    if not imported.package:
        site.result = library.function_result(imported.dotted, site.arguments)


def _arguments(translation: Translation, table: Table, argument: int) -> list[terms.Term]:
    row = table.rows[argument]
    if row[0] != r.SPREAD:
        return [translation.term(argument)]
    spread = translation.term(row[2])
    spread = spread.make() if isinstance(spread, terms.Deferred) else spread
    return list(spread.items) if isinstance(spread, terms.Listed) else [terms.Opaque()] * _SPREAD_ARGUMENTS


def _result(program: Program, table: Table, index: int, site: terms.Invoke) -> terms.Term | None:
    ch, row = program.checker, table.rows[index]
    given = [table.rows[each] for each in row[4:]]
    if site.callee:
        # `guard(handler)` stands for the handler, and not for the function that all its uses return.
        is_decorated = len(given) == 1 and calls.signatures(ch, ch.type_at(table, row[4]))
        return site.arguments[0] if is_decorated and calls.signatures(ch, ch.type_at(table, index)) else None
    if site.receiver is None:
        return None
    if site.name in ("replace", "replaceAll") and len(given) == 2:
        pattern, filling = given
        if pattern[0] == r.TYPE_NAME and pattern[1] and filling == (r.LITERAL, ""):
            return library.trimmed(site.receiver, pattern[1])
        sought = ch.type_at(table, row[4])
        is_sure = isinstance(sought, Literal) and library.is_placeholder(str(sought.value))
        return terms.Replace(site.receiver, *site.arguments) if is_sure or pattern[0] == r.CONCAT else None
    subject = table.rows[table.rows[row[2]][2]]
    if site.name == "join" and subject[0] == r.ARRAY and site.arguments:
        items = [program.translation(table).term(item) for item in subject[2:]]
        return terms.Join([each for item in items for each in (site.arguments[0], item)][1:])
    if site.name == "concat" and not isinstance(ch.type_at(table, table.rows[row[2]][2]), ArrayOf):
        return terms.Join([site.receiver, *site.arguments])
    return library.method_result(site.name, site.receiver, site.arguments)


def describe_store(program: Program, translation: Translation, table: Table, index: int, site: terms.Invoke) -> None:
    _, name, owner, value = table.rows[index]
    site.name, site.receiver, site.arguments = f"{name}=", translation.term(owner), [translation.term(value)]
    site.receiver_type = bound_type(program, program.checker.type_at(table, owner))


def element_name(program: Program, table: Table, row: r.Row) -> tuple[str, Foreign | None]:
    imported = foreign(program.checker, table, row[2]) if row[2] else None
    return f"<{imported.name if imported else row[1]}>", imported


def describe_element(program: Program, translation: Translation, table: Table, index: int, site: terms.Invoke) -> None:
    _, _, component, attributes, children = row = table.rows[index]
    site.name, imported = element_name(program, table, row)
    if imported and imported.owner:
        site.receiver = terms.Named(BoundType(External(imported.owner)))
    elif component:
        site.receiver = translation.term(component)
    site.arguments = [terms.Fields([("children", translation.term(children)), (None, translation.term(attributes))])]
