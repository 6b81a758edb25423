"""A script's body, with the ways into it that frameworks need. Each is built when it is first used."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.body import Body, Declared, Lines, Role, Script
from edgehop_oxc.checker.types import Table

CALL_LIKE: frozenset[Role] = frozenset(("invoked", "constructed", "stored", "shown"))

# A first sieve for every row of a script, since `isinstance` is slow to say no of a record.
_DECLARING = frozenset((r.Variable, r.Function, r.Class, r.Interface, r.Enum))


class Place(NamedTuple):
    """Where a call, an assignment or an element is written."""

    owner: str
    offset: int
    ordinal: int  # among those in its owner that have the same callee


class BoundScript:
    def __init__(self, path: str, script: Script, lines: Lines) -> None:
        self.table, self.script, self.lines = Table(path, script.rows, is_body=True), script, lines
        self.functions: dict[int, str | None] = {}  # the one that a callee names, where binding has found out

    @cached_property
    def nodes(self) -> dict[str, Declared]:
        return {node.id: node for node in self.script.nodes}

    @cached_property
    def declarations(self) -> dict[str, int]:
        """The row of each node: what a variable holds before the variable, and the last of several overloads."""
        variables, others = dict[str, int](), dict[str, int]()
        for index, row in enumerate(self.table.rows):
            if type(row) in _DECLARING and isinstance(row, r.Declaration) and row.node:
                (variables if isinstance(row, r.Variable) else others)[row.node] = index
        return variables | others

    @cached_property
    def formals(self) -> dict[int, tuple[int, int]]:
        """For each parameter, its function and its position."""
        functions = ((index, row) for index, row in enumerate(self.table.rows) if type(row) is r.Function)
        return {each: (index, at) for index, row in functions if row.has_body for at, each in enumerate(row.parameters)}

    @cached_property
    def places(self) -> dict[int, Place]:
        """By row, each after those inside it."""
        found, counts = {}, Counter[tuple[str, int]]()
        for site in self.script.sites:
            if site.role in CALL_LIKE:
                row = self.table.rows[site.row]
                alike = site.owner, row.callee if isinstance(row, r.Invocation) else 0
                counts[alike] += 1
                found[site.row] = Place(site.owner, site.offset, counts[alike])
        return found

    @cached_property
    def by_owner(self) -> dict[str, list[int]]:
        """The rows of the places in each node."""
        found: dict[str, list[int]] = {}
        for index, place in self.places.items():
            found.setdefault(place.owner, []).append(index)
        return found

    @cached_property
    def parents(self) -> dict[int, int]:
        """The call that a lambda is an argument of, and the element that another is a child of."""
        rows, found = self.table.rows, {}
        for index in self.places:
            row = rows[index]
            if isinstance(row, r.Invocation):
                found.update({each: index for each in row.arguments if isinstance(rows[each], r.Function)})
            elif isinstance(row, r.Markup):
                found.update({each: index for each in row.children if isinstance(rows[each], r.Markup)})
        return found

    @cached_property
    def stores(self) -> dict[int, list[r.Store]]:
        """For each row, the assignments to its properties."""
        rows, found = self.table.rows, dict[int, list[r.Store]]()
        for index in self.places:
            if isinstance(store := rows[index], r.Store):
                owner = store.owner
                while isinstance(narrowed := rows[owner], r.Narrowed):
                    owner = narrowed.reference
                found.setdefault(owner, []).append(store)
        return found

    @cached_property
    def stored_on_results(self) -> dict[int, list[r.Store]]:
        """The same, for the value that a variable starts with."""
        rows, found = self.table.rows, {}
        for owner, stores in self.stores.items():
            symbol = rows[owner]
            for index in symbol.declarations if isinstance(symbol, r.Symbol) else ():
                if isinstance(variable := rows[index], r.Variable):
                    found[variable.value] = stores
        return found

    def lambda_around(self, place: Place) -> int | None:
        """The innermost. A function's row comes after those of the functions inside it."""
        for index, each in self.script.lambdas.items():
            if each.start <= place.offset < each.end and each.owner == place.owner:
                return index
        return None

    def exports_named(self, name: str) -> list[int]:
        """The rows of `export default value` and `exports.name = value`."""
        variables = ((index, row) for index, row in enumerate(self.table.rows) if type(row) is r.Variable)
        return [index for index, row in variables if row.sort == "forward" and row.name == name and not row.node]


def bound_scripts(path: str, body: Body) -> list[BoundScript]:
    lines = Lines(body.lines)
    return [BoundScript(path, script, lines) for script in body.scripts]
