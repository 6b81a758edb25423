"""A script's body, with the ways into it that frameworks need. Each is built when it is first used."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from edgehop_oxc import rows as r
from edgehop_oxc.body import Body, Declared, Lines
from edgehop_oxc.checker.types import Table

CALL_LIKE = frozenset((r.INVOKED, r.CONSTRUCTED, r.STORED, r.SHOWN))
_DECLARING = {r.FUNCTION: 0, r.CLASS: 0, r.INTERFACE: 0, r.ENUM: 0, r.VARIABLE: 1}  # the lower says more


class Place(NamedTuple):
    """Where a call, an assignment or an element is written."""

    owner: str
    offset: int
    ordinal: int  # among those in its owner that have the same callee


class BoundScript:
    def __init__(self, table: Table, body: Body, lines: Lines) -> None:
        self.table, self.body, self.lines = table, body, lines

    @cached_property
    def nodes(self) -> dict[str, Declared]:
        return {node.id: node for node in map(Declared._make, self.body.nodes)}

    @cached_property
    def declarations(self) -> dict[str, int]:
        """The row of each node. Of overloads, the last is the implementation."""
        rows, found = self.table.rows, dict[str, int]()
        for index, row in enumerate(rows):
            node_id = row[1][0] if row[0] in _DECLARING else None
            if node_id and (node_id not in found or _DECLARING[row[0]] <= _DECLARING[rows[found[node_id]][0]]):
                found[node_id] = index
        return found

    @cached_property
    def formals(self) -> dict[int, tuple[int, int]]:
        """For each parameter, its function and its position."""
        rows = self.table.rows
        functions = ((index, row) for index, row in enumerate(rows) if row[0] == r.FUNCTION and row[1][1] & r.HAS_BODY)
        return {each: (index, position) for index, row in functions for position, each in enumerate(rows[row[4]][2:])}

    @cached_property
    def places(self) -> dict[int, Place]:
        """By row, each after those inside it."""
        rows, found, counts = self.table.rows, {}, Counter[tuple[str, int]]()
        for role, owner, index, offset in self.body.sites:
            if role in CALL_LIKE:
                counts[owner, rows[index][2]] += 1
                found[index] = Place(owner, offset, counts[owner, rows[index][2]])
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
            if row[0] in (r.CALL, r.NEW):
                found.update({each: index for each in row[4:] if rows[each][0] == r.FUNCTION})
            elif row[0] == r.MARKUP:
                found.update({each: index for each in rows[row[4]][2:] if rows[each][0] == r.MARKUP})
        return found

    @cached_property
    def stores(self) -> dict[int, list[tuple[str, int]]]:
        """For each row that has properties assigned to it, their names and values."""
        rows, found = self.table.rows, dict[int, list[tuple[str, int]]]()
        for index in self.places:
            if rows[index][0] == r.STORE:
                _, name, owner, value = rows[index]
                while rows[owner][0] == r.NARROWED:
                    owner = rows[owner][2]
                found.setdefault(owner, []).append((name, value))
        return found

    @cached_property
    def stored_on_results(self) -> dict[int, list[tuple[str, int]]]:
        """The same, for the value that a variable starts with."""
        rows = self.table.rows
        variables = (
            (rows[at], stores)
            for owner, stores in self.stores.items()
            if rows[owner][0] == r.SYMBOL
            for at in rows[owner][2:]
        )
        return {row[3]: stores for row, stores in variables if row[0] == r.VARIABLE}

    def lambda_around(self, place: Place) -> int | None:
        """The innermost."""
        around = [
            (start, index)
            for index, (owner, start, end) in self.body.lambdas.items()
            if owner == place.owner and start <= place.offset < end
        ]
        return max(around)[1] if around else None

    def exports_named(self, name: str) -> list[int]:
        """The rows of `export default value` and `exports.name = value`."""
        return [
            index
            for index, row in enumerate(self.table.rows)
            if row[:2] in ((r.VARIABLE, (None, name, r.FORWARD)), (r.VARIABLE, [None, name, r.FORWARD]))
        ]
