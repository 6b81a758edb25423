"""Writes a file's nodes, and turns its sites into edges."""

import typing
from collections.abc import Callable, Iterable, Sequence
from posixpath import basename
from typing import Any, NamedTuple

from edgehop import Fragment, Index, Node, Receiver
from edgehop_oxc import attributes, dispatch, entry_points, keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Body, Declared, Lines
from edgehop_oxc.checker import calls, generics, hierarchy, members, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.targets import Target
from edgehop_oxc.checker.types import (
    ANY,
    GLOBAL_OBJECT,
    OBJECT,
    PACKAGE,
    ArrayOf,
    Instance,
    Intersection,
    Literal,
    Primitive,
    Shape,
    Table,
    Type,
    alternatives,
)
from edgehop_oxc.hosting.host import Host
from edgehop_oxc.hosting.script import BoundScript
from edgehop_oxc.project.paths import is_among_tests, is_named_as_test
from edgehop_oxc.project.resolution import is_missing

_TEST_FUNCTIONS = frozenset(("describe", "it", "test", "suite"))
_ACCESS: dict[int, typing.Literal["read", "write", "both"]] = {r.WRITTEN: "write", r.FILLED: "write", r.UPDATED: "both"}
_FALLBACKS = {r.ASYNC_ITERATOR: r.ITERATOR, "[Symbol.asyncDispose]": "[Symbol.dispose]"}
_COMPUTED_KEYS = 200  # members that one `a[key]` may mean
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")


class Link(NamedTuple):
    """An edge from whichever node a site is in. The target of an unbound one is its name."""

    type: str
    target: str
    trust: str = "extracted"
    rule: str | None = None
    receiver: Receiver | None = None
    is_bound: bool = True


def bind(path: str, summary: Any, index: Index, out: Fragment) -> None:
    lines, checker = Lines(summary[0]), Checker(index)
    scripts = [BoundScript(Table(path, body.rows, is_body=True), body, lines) for body in map(Body._make, summary[1])]
    host = Host(checker, path, scripts, out)
    for script in scripts:
        table, body = script.table, script.body
        if body.is_page or (body.is_template(path) and not index.get(keys.template_owner(path))):
            if host.report(script):
                _write_nodes(path, body._replace(is_component=False, is_page=True), lines, out)
            continue
        _write_nodes(path, body, lines, out)
        _Binder(checker, table, out).bind(body, lines)
        attributes.report(checker, table, body, out)
        entry_points.report(checker, table, body, out)
        host.report(script)
    host.release()


def _write_nodes(path: str, body: Body, lines: Lines, out: Fragment) -> None:
    language = "typescript" if path.lower().endswith(_TYPESCRIPT) else "javascript"
    name, (start, end) = basename(body.label), body.extent
    flavor = "module" if body.label == path else "component" if body.is_component else "script"
    if body.is_template(path) or body.is_page:
        flavor = "page" if body.is_page else "template"
    first, last = lines.at(start), lines.at(max(start, end - 1))
    module = Node(
        body.id,
        name,
        name,
        "Namespace",
        flavor,
        language,
        path,
        first,
        last,
        is_component=body.is_component,
        is_test=_is_test(path, body),
    )
    out.node(module)
    nodes = list(map(Declared._make, body.nodes))
    rendering = {node.container for node in nodes if node.has_markup and node.name == "render"}
    for node in nodes:
        shows_markup = node.has_markup and (node.name[:1].isupper() or node.name == "default") and node.name[1:2] != "_"
        line = lines.at(node.offset)
        out.node(
            Node(
                id=node.id,
                name=node.name,
                simple_name=node.name,
                kind=node.id.partition(":")[0],
                flavor=node.flavor,
                language=language,
                source_doc=path,
                line=line,
                end_line=max(line, lines.at(node.end - 1)),
                is_abstract=node.is_abstract,
                is_component=shows_markup or (node.flavor == "class" and node.id in rendering),
                signature=node.signature,
                doc=node.doc,
            )
        )
        out.edge("CONTAINS", node.container, node.id, line)


def _is_test(path: str, body: Body) -> bool:
    """Test cases are anonymous callbacks, so it is their file that counts as the test."""
    if is_named_as_test(path):
        return True
    return is_among_tests(path) and any(
        row[0] in (r.GLOBAL, r.SYMBOL) and row[1] in _TEST_FUNCTIONS for row in body.rows
    )


class _Binder:
    def __init__(self, checker: Checker, table: Table, out: Fragment) -> None:
        self._ch, self._table, self._out = checker, table, out
        self._rules: dict[int, Callable[[int], list[Link]]] = {
            r.INVOKED: self._invoked,
            r.CONSTRUCTED: self._constructed,
            r.RENDERED: self._rendered,
            r.PASSED: self._passed,
            r.READ: self._read,
            r.BODY_TYPE: lambda row: self._types("USES", row),
            r.SIGNATURE_TYPE: lambda row: self._types("REFERENCES", row),
            r.EXTENDED: lambda row: self._supertype("INHERITS", row),
            r.IMPLEMENTED: lambda row: self._supertype("IMPLEMENTS", row),
            r.IMPORTED: self._imported,
            r.WRITTEN: self._written,
            r.UPDATED: self._written,
            r.FILLED: self._filled,
            r.IMPLIED: self._implied,
            r.COMPUTED_KEY: self._computed_key,
        }

    def bind(self, body: Body, lines: Lines) -> None:
        ch, rows, out = self._ch, body.rows, self._out
        known: dict[tuple[int, int], list[Link]] = {}
        types = dispatch.Hierarchy(ch, self._table, out)
        for role, owner, row, offset in body.sites:
            if role == r.SUBCLASSED:
                types.declare(rows[row][2], rows[row][3:], lines.at(offset))
                continue
            if role == r.CONFORMED:
                types.conform(owner, row)
                continue
            if role >= r.SPELLED or role in (r.STORED, r.SHOWN):
                continue
            if role in (r.INVOKED, r.CONSTRUCTED):
                types.convert_arguments(row)
                row = rows[row][2]
            links = known.get((role, row))
            if links is None:
                assumptions = ch.assumptions
                try:
                    links = known[role, row] = self._rules[role](row)
                    if links and ch.assumptions != assumptions:
                        links = known[role, row] = self._assumed(row, links)
                except RecursionError:
                    links = known[role, row] = []
                    out.problem(f"the type at line {lines.at(offset)} depends on too long a chain of others")
            for type, target, trust, rule, receiver, is_bound in links:
                if not is_bound:
                    out.unbound(owner, target, lines.at(offset), type)
                elif target != owner or role in (r.INVOKED, r.CONSTRUCTED, r.RENDERED):  # only these are recursion
                    access = _ACCESS.get(role, "read") if type == "USES" else "read"
                    out.edge(type, owner, target, lines.at(offset), trust, rule, receiver=receiver, access=access)
        for value, expected in body.conversions:
            types.convert(value, expected)

    def _assumed(self, row: int, links: list[Link]) -> list[Link]:
        """Mark what rests on a package's shape. A name may be certain though its type is not, as a signal's is."""
        assumptions = self._ch.assumptions
        named = {target.id for target in targets.named(self._ch, self._table, row)}
        certain = named if self._ch.assumptions == assumptions else ()
        return [
            link
            if link.rule or not link.is_bound or link.target in certain
            else link._replace(trust="inferred", rule="package-shape")
            for link in links
        ]

    def _values(self, row: int) -> list[Target]:
        found = targets.named(self._ch, self._table, row)
        return found and [target for target in found if target.op not in symbols.TYPES_ONLY]

    def _links(self, type: str, row: int, found: Iterable[Target]) -> list[Link]:
        """Several scripts may each declare a global. Then this file's own wins, and else any may be meant."""
        found = list(found)
        if not found:
            return []
        if self._may_be_hidden(row):
            return [Link(type, target.id, "ambiguous", "unknown-mixin") for target in found]
        if len(found) > 1 and len({target.path for target in found if target.is_value}) > 1 and self._is_global(row):
            own = [target for target in found if target.path == self._table.path]
            if not own:
                return [Link(type, target.id, "ambiguous", "global-name") for target in found]
            found = own
        if self._table.rows[row][0] == r.GLOBAL and keys.is_selected(self._table.rows[row][1]):
            return [Link(type, target.id, "inferred", "selector") for target in found]
        return [Link(type, target.id, receiver=self._receiver(row, target)) for target in found]

    def _receiver(self, index: int, target: Target) -> Receiver | None:
        return dispatch.receiver(self._ch, self._table, index, target)

    def _may_be_hidden(self, index: int) -> bool:
        """`Object.assign(unknown, { a: f }).a` is f, unless the part that we cannot see has a say."""
        row = self._table.rows[index]
        receiver = self._ch.type_at(self._table, row[2]) if row[0] == r.GET else ANY
        if not isinstance(receiver, Intersection) or ANY not in receiver.parts:
            return False
        declared = (table.rows[at] for table, at in symbols.declarations(self._ch, self._table, index))
        return any(each[0] == r.VARIABLE and each[1][2] == r.HELD for each in declared)

    def _is_global(self, index: int) -> bool:
        rows = self._table.rows
        while rows[index][0] == r.GET:
            index = rows[index][2]
        return bool(rows[index][0] == r.GLOBAL)

    def _read(self, row: int) -> list[Link]:
        found = self._values(row)
        if found and found[0].is_computed:
            return self._links("CALLS", row, found)
        return self._uses(row, found) if found else self._unbound_access(row)

    def _written(self, row: int) -> list[Link]:
        return self._read(row)

    def _unbound_access(self, index: int) -> list[Link]:
        row = self._table.rows[index]
        if row[0] != r.GET or row[1] in ("call", "apply", "bind", "prototype"):
            return []
        owner = generics.apparent(self._ch, self._ch.type_at(self._table, row[2]))
        parts = [
            each for part in alternatives(owner) for each in (part.parts if isinstance(part, Intersection) else (part,))
        ]
        if (ANY in parts or OBJECT in parts) and not members.declarations_of(self._ch, owner, row[1]):
            return [Link("USES", row[1], is_bound=False)]
        return []

    def _filled(self, row: int) -> list[Link]:
        """Of a union, only the alternatives count that the literal's tags allow."""
        ch, table = self._ch, self._table
        _, _, slot, literal = table.rows[row]
        _, name, expected = table.rows[slot]
        fitting = dispatch.fitting(ch, table, ch.type_at(table, expected), literal)
        found = [target for part in fitting for target in targets.member(ch, part, name)]
        return [Link("USES", target.id) for target in dict.fromkeys(found) if not target.is_method]

    def _implied(self, row: int) -> list[Link]:
        ch = self._ch
        _, name, value = self._table.rows[row]
        type = ch.type_at(self._table, value)
        if isinstance(type, (Primitive, Literal, ArrayOf)):
            return []
        if name == "toString" and targets.member(ch, type, "[Symbol.toPrimitive]"):
            name = "[Symbol.toPrimitive]"
        if name in _FALLBACKS and not targets.member(ch, type, name):
            name = _FALLBACKS[name]
        found = targets.member(ch, type, name)
        links = [Link("CALLS", each.id, rule="implicit", receiver=self._receiver(row, each)) for each in found]
        if found and name in (r.ITERATOR, r.ASYNC_ITERATOR):
            for signature in calls.signatures(ch, members.property_type(ch, type, name) or ANY):
                steps = (targets.member(ch, calls.result(ch, signature), step) for step in ("next", "return"))
                links += [Link("CALLS", each.id, rule="implicit") for step in steps for each in step]
        return links

    def _computed_key(self, index: int) -> list[Link]:
        """`a[key]` may be any member that the key's type allows."""
        ch, table = self._ch, self._table
        _, _, owner, key = row = table.rows[index]
        type = ch.type_at(table, owner)
        if isinstance(type, (Primitive, Literal, ArrayOf)) or symbols.constant_key(ch, table, row):
            return []
        allowed = alternatives(generics.apparent(ch, ch.type_at(table, key)))
        names = [str(each.value) for each in allowed if isinstance(each, Literal)]
        return self._any_of(type, names if len(names) == len(allowed) else members.names(ch, type))

    def _any_of(self, type: Type, names: Sequence[str]) -> list[Link]:
        found = (
            target
            for name in names[:_COMPUTED_KEYS]
            if name not in r.SIGNATURES
            for target in targets.member(self._ch, type, name)
        )
        return [Link("USES", target.id, "ambiguous", "computed-key") for target in found]

    def _uses(self, row: int, found: list[Target]) -> list[Link]:
        return self._links("USES", row, [target for target in found if not target.is_method]) if found else []

    def _passed(self, row: int) -> list[Link]:
        found = self._values(row)
        if not found:
            return self._unbound_access(row)
        links = self._links("CALLS", row, (target for target in found if target.is_method)) + self._uses(row, found)
        if found[0].op == r.ENUM:  # as in `Object.values(Stage)`
            enum = self._ch.type_at(self._table, row)
            links += self._any_of(enum, members.names(self._ch, enum))
        return links

    def _invoked(self, row: int) -> list[Link]:
        found = self._values(row)
        if not found:
            return self._indirect("CALLS", row)
        called = [target for target in found if target.is_method or target.is_variable]
        links = self._links("USES", row, (target for target in found if target not in called))
        return links + (self._links("CALLS", row, called) or self._indirect("CALLS", row))

    def _constructed(self, row: int) -> list[Link]:
        type, links = self._ch.type_at(self._table, row), self._uses(row, self._values(row))
        called = [target for target in self._values(row) if target.is_method]
        called += targets.member(self._ch, type, r.CONSTRUCTOR)
        if not called and not hierarchy.class_of(type):
            return links + self._indirect("CALLS", row)
        return links + self._links("CALLS", row, called)

    def _rendered(self, row: int) -> list[Link]:
        return self._links("RENDERS", row, self._values(row)) or self._indirect("RENDERS", row)

    def _indirect(self, type: str, row: int) -> list[Link]:
        """A call through a variable or a property, whose type may still tell which function it holds."""
        ch, table = self._ch, self._table
        if table.rows[row][0] not in (r.SYMBOL, r.GET, r.GLOBAL, r.NARROWED, r.EITHER):
            return []
        declarations = symbols.declarations(ch, table, row)
        if declarations and not declarations[0][0].path:  # built in
            return []
        held = ch.type_at(table, row)
        found = targets.by_signature(ch, held)
        if not found:
            is_foreign = isinstance(held, Instance) and held.declarations[0][0].is_shape  # such as a signal
            return self._unbound(row) if type == "CALLS" and not is_foreign else []
        is_sure = len(found) == 1 and all(_is_typed_slot(owner.rows[index]) for owner, index in declarations)
        is_sure = is_sure and found[0].is_named(str(table.rows[row][1]))
        return [Link(type, target.id, "inferred" if is_sure else "ambiguous", "function-type") for target in found]

    def _unbound(self, index: int) -> list[Link]:
        """Own up to a call, unless it cannot be of anything in the repository by that name."""
        ch, table = self._ch, self._table
        row = table.rows[index]
        if row[0] == r.GET:
            owner = ch.type_at(table, row[2])
            if owner is PACKAGE:
                return []
            receivers = alternatives(generics.apparent(ch, owner))
            is_open = row[1] not in ("call", "apply", "bind") and any(map(_may_be_ours, receivers))
        else:
            is_open = row[0] == r.SYMBOL and ch.type_at(table, index) is not PACKAGE and not self._is_parameter(row)
        return [Link("CALLS", row[1], is_bound=False)] if is_open else []

    def _is_parameter(self, symbol: r.Row) -> bool:
        """Whoever passes a function has the edge to it."""
        declared = (self._table.rows[index] for index in symbol[2:])
        return all(row[0] == r.VARIABLE and row[1][2] == r.FORMAL for row in declared)

    def _types(self, type: str, row: int) -> list[Link]:
        return self._links(
            type, row, (t for t in targets.named(self._ch, self._table, row) if t.is_type or t.is_enum_member)
        )

    def _supertype(self, type: str, row: int) -> list[Link]:
        named = targets.named(self._ch, self._table, row)
        found = sorted((target for target in named if target.is_type), key=lambda target: not target.is_value)
        if not found:
            return self._read(row)
        return [Link(type, found[0].id)]  # merged declarations count once

    def _imported(self, row: int) -> list[Link]:
        module = symbols.module_of(self._ch, self._table.path, *self._table.rows[row][1])
        specifier = self._table.rows[row][1][0]
        if module is None and is_missing(self._ch.index, self._table.path, specifier):
            return [Link("IMPORTS", specifier, is_bound=False)]
        module = module and symbols.implementation(self._ch, module)
        node_id = module and module[0].rows[module[1]][1][0]
        return [Link("IMPORTS", node_id)] if node_id else []


def _is_typed_slot(declaration: r.Row) -> bool:
    if declaration[0] != r.VARIABLE:
        return False
    node_id, _, sort = declaration[1]
    return sort in (r.PICKED, r.OPTIONAL, r.FORWARD) or (sort == r.FIELD and bool(declaration[2] or node_id))


def _may_be_ours(receiver: Type) -> bool:
    if isinstance(receiver, (Primitive, Literal)):
        return receiver in (ANY, OBJECT, GLOBAL_OBJECT)
    if isinstance(receiver, Instance):
        return bool(receiver.declarations[0][0].path)
    return bool(receiver.table.path) if isinstance(receiver, Shape) else not isinstance(receiver, ArrayOf)
