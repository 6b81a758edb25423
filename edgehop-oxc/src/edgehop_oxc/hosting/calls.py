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
from edgehop_oxc.checker import signatures, symbols, targets
from edgehop_oxc.checker.types import STRING, ArrayOf, Literal, Table, Type, is_unknown
from edgehop_oxc.hosting import library
from edgehop_oxc.hosting.declarations import UNKNOWN, Program, bound_type, member_symbol, written_type
from edgehop_oxc.hosting.imports import Foreign, foreign

_SPREAD_ARGUMENTS = 3  # that `...rest` is taken to pass on


class Callee(NamedTuple):
    name: str
    key: str | None = None  # of the repository's function
    imported: Foreign | None = None
    is_made: bool = False  # it is the result of another call


def callee_of(program: Program, table: Table, call: r.Invocation) -> Callee:
    """Enough to tell whether any framework wants the call."""
    ch, row = program.checker, table.rows[call.callee]
    name = row.name if isinstance(row, (r.Symbol, r.Get, r.Global)) else ""
    if key := _function_of(program, table, call):
        return Callee(name, key)
    if imported := foreign(ch, table, call.callee):
        return Callee(imported.name, None, imported)
    if name and isinstance(call, r.Call) and _is_made(program, table, call.callee):
        return Callee("default", is_made=True)
    return Callee(name)


def _function_of(program: Program, table: Table, call: r.Invocation) -> str | None:
    ch, script = program.checker, program.script_at(table)
    if type(call) is r.New:
        found = targets.member(ch, ch.type_at(table, call.callee), r.CONSTRUCTOR)
    elif script and call.callee in script.functions:
        return script.functions[call.callee]
    else:
        found = targets.named(ch, table, call.callee)
    return next((target.id for target in found if target.is_method), None)


def _is_made(program: Program, table: Table, callee: int) -> bool:
    """Whether it is a variable of no known type that holds a call's result, or a field of a package's type."""
    ch = program.checker
    for ref in symbols.declarations(ch, table, callee):
        row = ref.row
        if isinstance(row, r.Variable) and (
            isinstance(ref.table.rows[row.value], r.Call) or (row.annotation and row.sort == "field")
        ):
            return is_unknown(ch.type_at(table, callee))
    return False


def describe(program: Program, table: Table, index: int, site: terms.Invoke) -> None:
    """Fill in the site of a row that is like a call."""
    row, term = table.rows[index], program.translation(table).term
    if isinstance(row, r.Invocation):
        _describe_call(program, table, index, site)
    elif isinstance(row, r.Store):
        site.name, site.receiver, site.arguments = f"{row.name}=", term(row.owner), [term(row.value)]
        site.receiver_type = bound_type(program, program.checker.type_at(table, row.owner))
    elif isinstance(row, r.Markup):
        site.name, imported = element_name(program, table, row)
        if imported and imported.owner:
            site.receiver = terms.Named(BoundType(External(imported.owner)))
        elif row.component:
            site.receiver = term(row.component)
        children = terms.Listed([*map(term, row.children)])
        site.arguments = [terms.Fields([("children", children), (None, term(row.attributes))])]


def element_name(program: Program, table: Table, row: r.Markup) -> tuple[str, Foreign | None]:
    imported = foreign(program.checker, table, row.component) if row.component else None
    return f"<{imported.name if imported else row.tag}>", imported


def _describe_call(program: Program, table: Table, index: int, site: terms.Invoke) -> None:
    ch, row, term = program.checker, table.at(index, r.Invocation), program.translation(table).term
    callee, written = callee_of(program, table, row), table.rows[row.callee]
    site.name, site.is_new = callee.name, isinstance(row, r.New)
    site.arguments = [each for argument in row.arguments for each in _arguments(program, table, argument)]
    site.type_arguments = [written_type(program, table, each) or UNKNOWN for each in row.type_arguments]
    if callee.imported:
        _describe_foreign(callee.imported, site)
    elif callee.is_made:
        site.receiver = term(row.callee)
    elif site.is_new:
        site.type = bound_type(program, ch.made_by(ch.type_at(table, row.callee)))
        if site.type:
            site.name, site.callee = site.type.name, next(iter(site.type.declaration.constructors()), None)
    else:
        holder = ch.type_at(table, written.owner if isinstance(written, r.Get) else 0)
        if isinstance(written, r.Get):
            site.receiver, site.receiver_type = term(written.owner), bound_type(program, holder) or _plain_type(holder)
        for ref in symbols.with_originals(ch, symbols.declarations(ch, table, row.callee)) if callee.key else ():
            if isinstance(declared := ref.row, r.Declaration) and declared.node == callee.key:
                site.callee = member_symbol(program, holder, callee.name, ref)
                site.result = _decorated(program, table, index, site)
                return
        site.function = term(row.callee)
        if isinstance(written, r.Get):
            site.result = _method_result(program, table, row, written, site)


def _plain_type(type: Type) -> BoundType | None:
    """Of a value that is known to be no library's object."""
    if isinstance(type, ArrayOf):
        return BoundType(External("Array", "class"))
    return BoundType(External("String", "class")) if type is STRING or isinstance(type, Literal) else None


def _describe_foreign(imported: Foreign, site: terms.Invoke) -> None:
    if site.is_new:
        site.type = BoundType(External(f"{imported.owner}.{imported.name}".lstrip("."), "class"))
    elif imported.owner:
        site.receiver = terms.Named(BoundType(External(imported.owner)))
    site.result = library.function_result(imported.dotted, site.arguments)


def _arguments(program: Program, table: Table, argument: int) -> list[terms.Term]:
    row, term = table.rows[argument], program.translation(table).term
    if not isinstance(row, r.Spread):
        return [term(argument)]
    spread = term(row.iterable)
    spread = spread.make() if isinstance(spread, terms.Deferred) else spread
    return list(spread.items) if isinstance(spread, terms.Listed) else [terms.Opaque()] * _SPREAD_ARGUMENTS


def _decorated(program: Program, table: Table, index: int, site: terms.Invoke) -> terms.Term | None:
    """`guard(handler)` stands for the handler, and not for the function that all its uses return."""
    ch, given = program.checker, table.at(index, r.Invocation).arguments
    takes_function = len(given) == len(site.arguments) == 1 and signatures.of(ch, ch.type_at(table, given[0]))
    return site.arguments[0] if takes_function and signatures.of(ch, ch.type_at(table, index)) else None


def _method_result(
    program: Program, table: Table, call: r.Invocation, method: r.Get, site: terms.Invoke
) -> terms.Term | None:
    ch, term = program.checker, program.translation(table).term
    receiver, subject = term(method.owner), table.rows[method.owner]
    if method.name in ("replace", "replaceAll") and len(call.arguments) == len(site.arguments) == 2:
        pattern, filling = (table.rows[each] for each in call.arguments)
        if isinstance(pattern, r.Regex) and pattern.trimming and filling == r.Literal(""):
            return library.trimmed(receiver, pattern.trimming)
        sought = ch.type_at(table, call.arguments[0])
        is_sure = isinstance(sought, Literal) and library.is_placeholder(str(sought.value))
        return terms.Replace(receiver, *site.arguments) if is_sure or isinstance(pattern, r.Concat) else None
    if method.name == "then" and isinstance(subject, r.DynamicImport) and site.arguments:
        return terms.Invoke("", arguments=[receiver], function=site.arguments[0])
    if method.name in ("slice", "substring", "substr") and [table.rows[at] for at in call.arguments] == [r.Literal(1)]:
        return library.without_first(receiver)
    if method.name == "join" and isinstance(subject, r.Array) and site.arguments:
        return terms.Join([each for item in subject.elements for each in (site.arguments[0], term(item))][1:])
    if method.name == "concat" and not isinstance(ch.type_at(table, method.owner), ArrayOf):
        return terms.Join([receiver, *site.arguments])
    return library.method_result(method.name, receiver)
