"""Turns rows into terms, and so says where a value comes from.

    const ROOT = "/api";
    function url(id) { const path = ROOT + "/items/"; return path + id; }

The result of `url` is `Join([Join([Read("ROOT"), Constant("/items/")]), Formal(url, 0, "id")])`: a local is replaced by
its value, and a node is left for core to read. Every term is `Deferred`, so a row costs nothing until it is asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from edgehop import BoundType, External, terms
from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls as signatures
from edgehop_oxc.checker import symbols
from edgehop_oxc.checker.types import GLOBAL_OBJECT, Intersection, Ref, Shape, Table, Type, is_unknown
from edgehop_oxc.hosting import calls, library
from edgehop_oxc.hosting.declarations import Declaration, Program, member_symbol, node_symbol, written_type
from edgehop_oxc.hosting.imports import foreign
from edgehop_oxc.project.paths import PAGES

_VALUES = frozenset((r.VARIABLE, r.FUNCTION, r.CLASS))
_CONTAINERS = frozenset((r.MODULE, r.NAMESPACE, r.ENUM))
_ITERATING = ("forEach", "map", "flatMap")
_REST_ITEMS = 3  # that `...rest` is taken to hold


class _Calls(list[terms.Invoke]):
    """Core seldom looks at a function's calls, so they are listed only when it does."""

    def __init__(self, listed: Callable[[], Sequence[terms.Invoke]]) -> None:
        self._listed = cache(listed)

    def __iter__(self) -> Iterator[terms.Invoke]:
        return iter(self._listed())


class Translator:
    """Serves one table. An entry's has no sites, so nothing in it has a line, an identity or a parameter."""

    def __init__(self, program: Program, table: Table) -> None:
        self._program, self._ch, self._table, self._rows = program, program.checker, table, table.rows
        self._script = program.script_at(table)
        self._terms: dict[int, terms.Term] = {}
        self._sites: dict[int, terms.Invoke] = {}
        self._codes: dict[int, terms.Code] = {}

    def term(self, index: int) -> terms.Term:
        if index not in self._terms:
            row = self._rows[index]
            if row[0] == r.TYPE_PARAMETER or row[0] == r.BASE:
                return terms.THIS
            self._terms[index] = terms.Deferred(cache(partial(self._translate, index)))
        return self._terms[index]

    def _translate(self, index: int) -> terms.Term:
        row = self._rows[index]
        op = row[0]
        if op == r.LITERAL and self._table.path.lower().endswith(PAGES):
            return library.page_text(str(row[1]))
        if op in (r.LITERAL, r.SCALAR):
            return terms.Constant(str(row[1]))
        if op in (r.CALL, r.NEW, r.MARKUP):
            return self.invoke(index)
        if op in symbols.NAMES or op == r.INDEX:
            return self._reference(index)
        if op in _VALUES:
            return self._declared((self._table, index))
        if op in (r.CAST, r.CONSTANT, r.AWAIT, r.AND, r.RECEIVER):
            return self.term(row[-1])
        if op == r.NARROWED:
            return self.term(row[3] if row[1][0] == r.WAS_ASSIGNED else row[2])
        if op in (r.EITHER, r.OR, r.DEFAULTED):
            return terms.Either([*map(self.term, row[2:])], first=op != r.EITHER or bool(row[1]))
        if op == r.CONCAT:
            return terms.Join([*map(self.term, row[2:])])
        if op == r.OBJECT:
            return terms.Fields(list(zip(row[1], map(self.term, row[3:]), strict=True)))
        if op in (r.ARRAY, r.LIST):
            return terms.Listed([*map(self.term, row[2:])])
        if op in (r.ELEMENT, r.SPREAD):
            return terms.Element(self.term(row[2]))
        if op == r.RESULT and self._rows[row[2]][0] == r.FUNCTION:
            return self.term(self._rows[row[2]][6])
        return terms.NULL if row == (r.PRIMITIVE, "undefined") else terms.Opaque()

    def _reference(self, index: int) -> terms.Term:
        ch, table, row = self._ch, self._table, self._rows[index]
        if row[0] == r.SYMBOL and (local := [at for at in row[2:] if self._rows[at][0] in _VALUES]):
            return self._any_of([(table, at) for at in local])
        declared = [ref for ref in symbols.declarations(ch, table, index) if ref[0].rows[ref[1]][0] in _VALUES]
        is_ours = any(ref[0].path for ref in declared)
        if not is_ours and (imported := foreign(ch, table, index)):
            return terms.Named(BoundType(External(imported.dotted)))
        if row[0] not in (r.GET, r.INDEX):
            return self._any_of(declared)
        holder, name = ch.type_at(table, row[2]), row[1] if row[0] == r.GET else symbols.constant_key(ch, table, row)
        if name is None:
            return terms.Opaque()
        if is_ours and _is_container(holder):
            return self._any_of(declared)
        if name == "href" and not declared and self._is_url(row[2]):
            return self.term(row[2])
        if not is_ours:
            return terms.Read(name, self.term(row[2]))
        member = member_symbol(self._program, holder, name, declared[0])
        return terms.Read(name, self.term(row[2]), member, member.type)

    def _is_url(self, index: int) -> bool:
        """Whether it is `new URL(…)`, or a variable that holds one."""
        for table, at in symbols.declarations(self._ch, self._table, index):
            row = table.rows[table.rows[at][3]] if table.rows[at][0] == r.VARIABLE else table.rows[at]
            if row[0] == r.NEW and table.rows[row[2]] == (r.GLOBAL, "URL"):
                return True
        return False

    def _any_of(self, declarations: list[Ref]) -> terms.Term:
        if len(declarations) == 1:
            return self._declared(declarations[0])
        return terms.Either([*map(self._declared, declarations)]) if declarations else terms.Opaque()

    def _declared(self, ref: Ref) -> terms.Term:
        table, index = ref
        row = table.rows[index]
        if row[0] == r.CLASS:
            return terms.Named(Declaration(self._program, ref).as_type())
        if row[1][0]:
            return self._node(ref)
        if table is not self._table:
            return self._elsewhere(ref)
        if row[0] == r.FUNCTION:
            return self.code(index)
        return self._formal(index) if row[1][2] == r.FORMAL else self.held(index)

    def _node(self, ref: Ref) -> terms.Term:
        symbol = Declaration(self._program, ref)
        if (symbol.key or "").startswith("Namespace:"):  # a component's file
            symbol.kind = "class"
            return terms.Named(symbol.as_type())
        read = terms.Read(symbol.name, None, symbol, symbol.type if symbol.kind == "field" else None)
        if symbol.kind != "field" or not self._is_wrapped(ref):
            return read
        function = Declaration(self._program, ref)
        function.kind = "method"
        return terms.Either([terms.Read(symbol.name, None, function), read])

    def _is_wrapped(self, variable: Ref) -> bool:
        """Whether it holds a function that a call made, as `const list = guard(() => {})` does."""
        ch, (table, index) = self._ch, variable
        value = table.rows[table.rows[index][3]]
        if value[0] != r.CALL:
            return False
        if not is_unknown(type := ch.type_at(table, index)):
            return bool(signatures.signatures(ch, type))
        return any(
            table.rows[each][0] == r.CALL or signatures.signatures(ch, ch.type_at(table, each)) for each in value[4:]
        )

    def _elsewhere(self, ref: Ref) -> terms.Term:
        """A value that another file holds under no node. Only its body knows what calls make."""
        table, index = ref
        row = table.rows[index]
        is_export = row[0] == r.VARIABLE and row[1][2] == r.FORWARD and not self._program.script_at(table)
        script = self._program.script_of(table.path, f"Namespace:js|{table.path}") if is_export else None
        if script and len(written := script.exports_named(row[1][1])) == 1:
            table, index = script.table, written[0]
        return self._program.translation(table).term(index)

    def held(self, variable: int) -> terms.Term:
        _, (_, _, sort), annotation, value = self._rows[variable]
        is_placeholder = sort not in (r.CONST, r.ENUM_MEMBER) and self._rows[value] == (r.LITERAL, "")
        if sort == r.FIELD and (not value or is_placeholder):
            return terms.NULL  # core then finds what is assigned to it, or nothing
        if not value or is_placeholder:
            return terms.Opaque(written_type(self._program, self._table, annotation))
        declared = written_type(self._program, self._table, annotation)
        return terms.Typed(self.term(value), declared) if declared else self.term(value)

    def _formal(self, index: int) -> terms.Term:
        _, (_, name, _), annotation, value = self._rows[index]
        declared, script = written_type(self._program, self._table, annotation), self._script
        if script is None or index not in script.formals:
            return terms.Opaque(declared)
        function, position = script.formals[index]
        _, (node_id, flags, _), _, _, parameters, *_ = self._rows[function]
        if flags & r.IMMEDIATE and value:
            return self.term(value)
        call = self._rows[script.parents.get(function, 0)] if not node_id and position == 0 else self._rows[0]
        if call[0] == r.CALL and (callee := self._rows[call[2]])[0] == r.GET and callee[1] in _ITERATING:
            return terms.Element(self.term(callee[2]), declared)
        default = self._rows[value][3] if self._rows[value][0] == r.DEFAULTED else value
        has_default = default and self._rows[default][0] != r.PARAMETER
        owner = node_symbol(self._program, script, node_id) if node_id else self.code(function)
        if flags & r.VARIADIC and position == len(self._rows[parameters]) - 3:
            return terms.Listed([terms.Formal(owner, position + each, "") for each in range(_REST_ITEMS)])
        return terms.Formal(owner, position, name, declared, self.term(default) if has_default else None)

    def code(self, function: int) -> terms.Code:
        if function in self._codes:
            return self._codes[function]
        _, (node_id, _, _), _, _, parameters, _, result, *_ = self._rows[function]
        code = self._codes[function] = terms.Code(None, [self.term(result)])
        script = self._script
        if script and node_id:
            code.declaration = node_symbol(self._program, script, node_id)
            code.calls = _Calls(partial(self._program.wanted, script, node_id))
            if code.declaration.kind == "constructor":
                written = (at for at in script.by_owner.get(node_id, ()) if self._rows[at][0] == r.NEW)
                code.chained = next(
                    (self.invoke(at) for at in written if self._rows[self._rows[at][2]][0] == r.BASE), None
                )
        elif script and function in script.body.lambdas:
            owner, start, end = script.body.lambdas[function]
            code.declaration = node_symbol(self._program, script, owner)
            code.lines = script.lines.at(start), script.lines.at(end - 1)
            code.calls = _Calls(
                lambda: [
                    self.invoke(at) for at in script.by_owner.get(owner, ()) if start <= script.places[at].offset < end
                ]
            )
            code.passed_to = self.invoke(script.parents[function]) if function in script.parents else None
            code.parameters = [
                each for at in self._rows[parameters][2:] if isinstance(each := self._formal(at), terms.Formal)
            ]
        return code

    def invoke(self, index: int) -> terms.Invoke:
        if index in self._sites:
            return self._sites[index]
        site = self._sites[index] = terms.Invoke("")
        _DESCRIBERS[self._rows[index][0]](self._program, self, self._table, index, site)
        script = self._script
        if script and (place := script.places.get(index)):
            site.line, site.identity = script.lines.at(place.offset), f"{place.owner}/{site.name}/{place.ordinal}"
            site.assigned = {name: self.term(value) for name, value in script.stored_on_results.get(index, ())}
            if self._rows[index][0] == r.MARKUP and index in script.parents:
                site.inside = terms.Code(None, passed_to=self.invoke(script.parents[index]))
            elif function := script.lambda_around(place):
                site.inside = self.code(function)
        return site


_DESCRIBERS = {
    r.CALL: calls.describe_call,
    r.NEW: calls.describe_call,
    r.STORE: calls.describe_store,
    r.MARKUP: calls.describe_element,
}


def _is_container(type: Type) -> bool:
    """Whether its members are variables in their own right, as a module's are."""
    parts = type.parts if isinstance(type, Intersection) else (type,)
    is_named = any(isinstance(part, Shape) and part.table.rows[part.row][0] in _CONTAINERS for part in parts)
    return is_named or type is GLOBAL_OBJECT
