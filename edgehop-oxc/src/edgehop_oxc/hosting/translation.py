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
from edgehop_oxc.checker import signatures, symbols
from edgehop_oxc.checker.types import GLOBAL_OBJECT, Anonymous, Ref, Table, Type, conjuncts, is_unknown
from edgehop_oxc.hosting import calls, library
from edgehop_oxc.hosting.declarations import Declaration, Program, member_symbol, node_symbol, written_type
from edgehop_oxc.hosting.imports import foreign
from edgehop_oxc.hosting.script import BoundScript
from edgehop_oxc.project.paths import PAGES, is_typings

_VALUES = (r.Variable, r.Function, r.Class)
_CONTAINERS = (r.Module, r.Namespace, r.Enum)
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
            if isinstance(self._rows[index], (r.TypeParameter, r.Super)):
                return terms.THIS
            self._terms[index] = terms.Deferred(cache(partial(self._translate, index)))
        return self._terms[index]

    def _translate(self, index: int) -> terms.Term:
        term = self.term
        match row := self._rows[index]:
            case r.Literal():
                is_in_page = self._table.path.lower().endswith(PAGES)
                return library.page_text(str(row.value)) if is_in_page else terms.Constant(str(row.value))
            case r.Scalar():
                return terms.Constant(row.text)
            case r.Invocation() | r.Markup():
                return self.invoke(index)
            case r.Symbol() | r.Get() | r.Global() | r.Import() | r.Extern() | r.Index():
                return self._reference(index)
            case r.Variable() | r.Function() | r.Class():
                return self._declared(Ref(self._table, index))
            case r.Cast(value=same) | r.AsConst(value=same) | r.Await(value=same) | r.LiteralThis(literal=same):
                return term(same)
            case r.And():
                return term(row.operands[-1])
            case r.Narrowed():
                return term(row.against if row.test == "assignment" else row.reference)
            case r.Either():
                return terms.Either([*map(term, row.alternatives)], first=row.is_ordered)
            case r.Or():
                return terms.Either([*map(term, row.operands)], first=True)
            case r.Defaulted():
                return terms.Either([term(row.value), term(row.default)], first=True)
            case r.Concat():
                return terms.Join([*map(term, row.parts)])
            case r.Object():
                return terms.Fields(list(zip(row.names, map(term, row.values), strict=True)))
            case r.ExternObject():
                return self._published_fields(index)
            case r.Array():
                return self._array(row)
            case r.DynamicImport():
                return self._lazy_export(row)
            case r.Element() | r.Spread():
                return terms.Element(term(row.iterable))
            case r.Result() if isinstance(function := self._rows[row.function], r.Function):
                return term(function.result)
            case r.Primitive(name="undefined"):
                return terms.NULL
        return terms.Opaque()

    def _published_fields(self, index: int) -> terms.Term:
        fields: list[tuple[str | None, terms.Term]] = []
        for name in symbols.own_names(self._ch, self._table, index):
            for value in symbols.own_member(self._ch, self._table, index, name):
                fields.append((name, self._program.translation(value.table).term(value.index)))
        return terms.Fields(fields)

    def _array(self, row: r.Array) -> terms.Term:
        """`[a, ...b]` has the items of both, as a choice of lists has."""
        spreads = [each.iterable for at in row.elements if isinstance(each := self._rows[at], r.Spread)]
        own = terms.Listed([self.term(at) for at in row.elements if not isinstance(self._rows[at], r.Spread)])
        return terms.Either([own, *map(self.term, spreads)]) if spreads else own

    def _lazy_export(self, row: r.DynamicImport) -> terms.Term:
        """Whoever is given `import("./a")` takes its default export. `m.name` is bound by the checker."""
        written = self._table.at(row.module, r.Import)
        module = symbols.module_of(self._ch, self._table.path, written.specifier, written.name)
        if module is None or not module.path:
            return terms.Opaque()
        return self._any_of(
            [ref for ref in symbols.exported(self._ch, module, "default") if isinstance(ref.row, _VALUES)]
        )

    def _reference(self, index: int) -> terms.Term:
        ch, table, row = self._ch, self._table, self._rows[index]
        if isinstance(row, r.Symbol) and (
            local := [at for at in row.declarations if isinstance(self._rows[at], _VALUES)]
        ):
            return self._any_of([Ref(table, at) for at in local])
        declared = [ref for ref in symbols.declarations(ch, table, index) if isinstance(ref.row, _VALUES)]
        is_ours = any(ref.table.path for ref in declared)
        if not is_ours and (imported := foreign(ch, table, index)):
            return terms.Opaque() if imported.is_setting else terms.Named(BoundType(External(imported.dotted)))
        if not isinstance(row, (r.Get, r.Index)):
            return self._any_of(declared)
        holder = ch.type_at(table, row.owner)
        name = row.name if isinstance(row, r.Get) else symbols.constant_key(ch, table, row)
        if isinstance(row, r.Index) and isinstance(key := self._rows[row.key], r.Literal) and key.value == 0:
            return terms.Read("0", self.term(row.owner))  # so that `const [value] = useState<T>()` shows its maker
        if name is None:
            return terms.Opaque()
        if holder is GLOBAL_OBJECT:  # typings may declare what a script assigns
            written = [ref for ref in symbols.globals_named(ch, table.path, name) if isinstance(ref.row, _VALUES)]
            declared = [ref for ref in written if ref.table.path and not is_typings(ref.table.path)] or declared
        if is_ours and _is_container(holder):
            return self._any_of(declared)
        if name == "href" and not declared and self._is_url(row.owner):
            return self.term(row.owner)
        if not is_ours:
            return terms.Read(name, self.term(row.owner))
        member = member_symbol(self._program, holder, name, declared[0])
        return terms.Read(name, self.term(row.owner), member, member.type)

    def _is_url(self, index: int) -> bool:
        """Whether it is `new URL(…)`, or a variable that holds one."""
        for ref in symbols.declarations(self._ch, self._table, index):
            rows, row = ref.table.rows, ref.row
            made = rows[row.value] if isinstance(row, r.Variable) else row
            if isinstance(made, r.New) and rows[made.callee] == r.Global("URL"):
                return True
        return False

    def _any_of(self, declarations: list[Ref]) -> terms.Term:
        if len(declarations) == 1:
            return self._declared(declarations[0])
        return terms.Either([*map(self._declared, declarations)]) if declarations else terms.Opaque()

    def _declared(self, ref: Ref) -> terms.Term:
        row = ref.table.at(ref.index, r.Declaration)
        if isinstance(row, r.Class):
            return terms.Named(Declaration(self._program, ref).as_type())
        if row.node:
            return self._node(ref)
        if ref.table is not self._table:
            return self._elsewhere(ref)
        if not isinstance(row, r.Variable):
            return self.code(ref.index)
        return self._formal(ref.index) if row.sort == "parameter" else self.held(ref.index)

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
        ch, table = self._ch, variable.table
        call = table.rows[table.at(variable.index, r.Variable).value]
        if not isinstance(call, r.Call):
            return False
        if not is_unknown(type := ch.type_at(table, variable.index)):
            return bool(signatures.of(ch, type))
        return any(
            isinstance(table.rows[each], r.Call) or signatures.of(ch, ch.type_at(table, each))
            for each in call.arguments
        )

    def _elsewhere(self, ref: Ref) -> terms.Term:
        """A value that another file holds under no node. Only its body knows what calls make."""
        table, row = ref.table, ref.row
        if isinstance(row, r.Variable) and row.sort == "forward" and not self._program.script_at(table):
            script = self._program.script_of(table.path, f"Namespace:js|{table.path}")
            if script and len(written := script.exports_named(row.name)) == 1:
                return self._program.translation(script.table).term(written[0])
        return self._program.translation(table).term(ref.index)

    def held(self, variable: int) -> terms.Term:
        row = self._table.at(variable, r.Variable)
        is_placeholder = row.sort not in ("const", "enum member") and self._rows[row.value] == r.Literal("")
        if row.sort == "field" and (not row.value or is_placeholder):
            return terms.NULL  # core then finds what is assigned to it, or nothing
        declared = written_type(self._program, self._table, row.annotation)
        if not row.value or is_placeholder:
            return terms.Opaque(declared)
        return terms.Typed(self.term(row.value), declared) if declared else self.term(row.value)

    def _formal(self, index: int) -> terms.Term:
        row, script = self._table.at(index, r.Variable), self._script
        declared = written_type(self._program, self._table, row.annotation)
        if script is None or index not in script.formals:
            return terms.Opaque(declared)
        at, position = script.formals[index]
        function = self._table.at(at, r.Function)
        if function.is_immediate and row.value:
            return self.term(row.value)
        call = self._rows[script.parents.get(at, 0)]
        callee = self._rows[call.callee] if isinstance(call, r.Call) else None
        if position == 0 and isinstance(callee, r.Get) and callee.name in _ITERATING:
            return terms.Element(self.term(callee.owner), declared)
        owner = node_symbol(self._program, script, function.node) if function.node else self.code(at)
        if function.is_variadic and position == len(function.parameters) - 1:
            return terms.Listed([terms.Formal(owner, position + each, "") for each in range(_REST_ITEMS)])
        default = given.default if isinstance(given := self._rows[row.value], r.Defaulted) else row.value
        has_default = default and not isinstance(self._rows[default], r.Parameter)
        return terms.Formal(owner, position, row.name, declared, self.term(default) if has_default else None)

    def code(self, function: int) -> terms.Code:
        if function not in self._codes:
            row, script = self._table.at(function, r.Function), self._script
            code = self._codes[function] = terms.Code(None, [self.term(row.result)])
            if script and row.node:
                code.declaration = node_symbol(self._program, script, row.node)
                code.calls = _Calls(partial(self._program.wanted, script, row.node))
                if code.declaration.kind == "constructor":
                    code.chained = self._super_call(script, row.node)
            elif script and function in script.script.lambdas:
                self._describe_lambda(script, function, code)
        return self._codes[function]

    def _super_call(self, script: BoundScript, constructor: str) -> terms.Invoke | None:
        for index in script.by_owner.get(constructor, ()):
            if isinstance(call := self._rows[index], r.New) and isinstance(self._rows[call.callee], r.Super):
                return self.invoke(index)
        return None

    def _describe_lambda(self, script: BoundScript, function: int, code: terms.Code) -> None:
        written = script.script.lambdas[function]

        def inner_calls() -> list[terms.Invoke]:
            nearby = script.by_owner.get(written.owner, ())
            return [self.invoke(at) for at in nearby if written.start <= script.places[at].offset < written.end]

        code.declaration = node_symbol(self._program, script, written.owner)
        code.lines, code.calls = (script.lines.at(written.start), script.lines.at(written.end - 1)), _Calls(inner_calls)
        code.passed_to = self.invoke(script.parents[function]) if function in script.parents else None
        parameters = map(self._formal, self._table.at(function, r.Function).parameters)
        code.parameters = [each for each in parameters if isinstance(each, terms.Formal)]

    def invoke(self, index: int) -> terms.Invoke:
        if index in self._sites:
            return self._sites[index]
        site = self._sites[index] = terms.Invoke("")
        calls.describe(self._program, self._table, index, site)
        script = self._script
        if script and (place := script.places.get(index)):
            site.line, site.identity = script.lines.at(place.offset), f"{place.owner}/{site.name}/{place.ordinal}"
            site.assigned = {each.name: self.term(each.value) for each in script.stored_on_results.get(index, ())}
            site.inside = terms.Deferred(partial(self._around, script, index))
        return site

    def _around(self, script: BoundScript, index: int) -> terms.Term:
        if isinstance(self._rows[index], r.Markup) and index in script.parents:
            return terms.Code(None, passed_to=self.invoke(script.parents[index]))
        function = script.lambda_around(script.places[index])
        return self.code(function) if function else terms.NULL


def _is_container(type: Type) -> bool:
    """Whether its members are variables in their own right, as a module's are."""
    is_named = any(isinstance(part, Anonymous) and isinstance(part.row, _CONTAINERS) for part in conjuncts(type))
    return is_named or type is GLOBAL_OBJECT
