"""Joins entities, and the SQL that is written in code, to the schema."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from edgehop import Fact, Fragment, Surface
from edgehop_wiring.sql import binding
from edgehop_wiring.sql.records import ROUTINES, Access, Declared, Entity, Statement, node_of


class PersistenceSurface(Surface):
    name = "persistence"
    fact_kinds = ("sql.declared", "sql.entity", "sql.statement", "sql.access")

    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        by_kind: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            by_kind[fact.kind].append(fact)
        database = _Database([fact.read(Declared) for fact in by_kind["sql.declared"]], out)
        said: dict[str, list[tuple[Fact, Entity]]] = defaultdict(list)
        for fact in by_kind["sql.entity"]:
            entity = fact.read(Entity)
            said[entity.entity].append((fact, entity))
        tables: dict[str, Declared] = {}
        for parts in said.values():
            if table := database.map_entity(parts):
                tables |= {name: table for _, entity in parts for name in (entity.entity, entity.alias)}
        for fact in by_kind["sql.statement"]:
            origin = binding.Origin(fact.node, fact.path, "inferred", "sql-text", fact.line)
            binding.bind(fact.read(Statement).uses, origin, database.named, out)
        for fact in by_kind["sql.access"]:
            access = fact.read(Access)
            if table := tables.get(access.entity):
                how: Literal["read", "write"] = "write" if access.is_write else "read"
                out.edge(
                    "USES", fact.node, table.name.key(), fact.line, "inferred", "orm", source_doc=fact.path, access=how
                )


class _Database:
    """What the scripts declare, and then the tables that only a model does."""

    def __init__(self, declared: Sequence[Declared], out: Fragment) -> None:
        self._out = out
        self._by_name: dict[str, list[Declared]] = defaultdict(list)
        self._from_models: set[str] = set()
        for each in declared:
            self._by_name[_plain(each.name.name)].append(each)

    def named(self, name: str) -> list[Declared]:
        """A model's table may be spelt another way in the database, by a convention that we do not run."""
        alike = self._by_name.get(_plain(name), [])
        return [
            each for each in alike if each.name.name.lower() == name.lower() or each.name.key() in self._from_models
        ]

    def map_entity(self, parts: Sequence[tuple[Fact, Entity]]) -> Declared | None:
        parts = sorted(parts, key=lambda part: not part[1].is_explicit)
        naming = next((part for part in parts if part[1].tables), None)
        if naming is None:
            return None
        fact, entity = naming
        columns: dict[str, tuple[str, Fact]] = {}
        for part_fact, part in reversed(parts):
            columns |= {member: (column, part_fact) for member, column in part.columns.items()}
        table = self._table(entity)
        if table is None and any(part.is_model for _, part in parts):
            table = self._make_table(entity)
        if table is None:
            return None
        self._map(entity.entity, table.name.key(), fact)
        for part_fact, part in parts:
            if part.holder:
                self._map(part.holder, table.name.key(), part_fact)
        for member, (column, part_fact) in columns.items():
            if name := column and self._column(table, column):
                self._map(member, table.name.key(name), part_fact)
        return table

    def _table(self, entity: Entity) -> Declared | None:
        """Underscores aside, since `OrderItems` is often `order_items` by a convention."""
        for name in entity.tables:
            found = binding.meant_by(name, lambda wanted: self._by_name.get(_plain(wanted), []))
            if tables := [each for each in found if each.flavor not in ROUTINES]:
                return tables[0]
        return None

    def _make_table(self, entity: Entity) -> Declared:
        table = Declared(entity.tables[0], "table", [])
        self._by_name[_plain(table.name.name)].append(table)
        self._from_models.add(table.name.key())
        self._out.node(node_of(table.name, "table"), table.name.key())
        return table

    def _column(self, table: Declared, wanted: str) -> str | None:
        found = next((column for column in table.columns if _plain(column) == _plain(wanted)), None)
        if found or table.name.key() not in self._from_models:
            return found
        assert isinstance(table.columns, list)
        table.columns.append(wanted)
        self._out.node(node_of(table.name, "table", wanted), table.name.key(wanted))
        self._out.edge("CONTAINS", table.name.key(), table.name.key(wanted))
        return wanted

    def _map(self, source: str, target: str, fact: Fact) -> None:
        line = fact.line if source == fact.node else 0
        self._out.edge("MAPS_TO", source, target, line, "inferred", "orm", source_doc=fact.path if line else None)


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
