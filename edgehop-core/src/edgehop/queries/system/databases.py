"""Which databases there are, and which applications use each.

Each sign of a database (a connection, a `DbContext`, a table) is first one application's own. Two signs mean one
database only if they share a resource's name, one application's connection string, or a `DbContext` that is never given
different connections. The names of tables join nothing: many services have their own `users`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from edgehop.model import Edge, Node
from edgehop.queries.engine.hierarchy import Hierarchy
from edgehop.queries.engine.reading import Reading
from edgehop.queries.leads.reach import family_of
from edgehop.queries.system.parts import Part, Parts
from edgehop.queries.system.shapes import TrafficSite
from edgehop.queries.system.usage import Usage

_WITHOUT_TABLES: Final = ("Redis", "MongoDB", "CosmosDB", "Elasticsearch")
_UNKNOWN_ENGINE: Final = "SQL"


@dataclass(eq=False)
class Database:
    marks: set[Hashable]  # what it is known by
    names: set[tuple[int, str]] = field(default_factory=set)  # the lowest is the best
    engines: set[str] = field(default_factory=set)
    tables: set[str] = field(default_factory=set)
    users: dict[Part, list[TrafficSite]] = field(default_factory=lambda: defaultdict(list))

    @property
    def engine(self) -> str:
        return " or ".join(sorted(self.engines - {_UNKNOWN_ENGINE})) or _UNKNOWN_ENGINE

    @property
    def name(self) -> str:
        if self.names:
            return min(self.names)[1]
        return "Database" if self.engine == _UNKNOWN_ENGINE else self.engine

    @property
    def has_tables(self) -> bool:
        return self.engines.isdisjoint(_WITHOUT_TABLES)


@dataclass
class _Connection:
    """From a row of the type `CONNECTS`, named like "PostgreSQL/resource/orders"."""

    application: Part
    site: TrafficSite
    engine: str
    name: str
    mark: Hashable | None
    context: str | None


class Databases:
    def __init__(self, reading: Reading, parts: Parts, usage: Usage, edges: Sequence[Edge]) -> None:
        self._reading, self._parts, self._usage, self._node = reading, parts, usage, reading.snapshot.node
        self.found: list[Database] = []
        self._contexts = self._db_contexts()
        self._to_contexts = [edge for edge in edges if edge.target in self._contexts and edge.type != "CONTAINS"]
        to_sql = [edge for edge in edges if self._node(edge.target).language == "sql" and edge.trust != "ambiguous"]
        connections = list(self._connections())
        self._add_contexts(connections, to_sql)
        for each in sorted(connections, key=lambda each: each.mark is None):
            if each.context is None:
                self._add_connection(each)
        self._add_tables(to_sql)

    def _db_contexts(self) -> set[str]:
        """Those that no other derives from."""
        types = Hierarchy(self._reading.snapshot)
        roots = [
            node.id
            for node in map(self._node, self._parts.of)
            if node.kind == "NamedType" and any(_is_db_context(base.name) for base in node.bases)
        ]
        family = {id_ for root in roots for id_ in types.subtypes(root) if id_ in self._parts.of}
        return {id_ for id_ in family if family.isdisjoint(set(types.subtypes(id_)) - {id_})}

    def _connections(self) -> Iterator[_Connection]:
        rows = self._reading.graph.unbound(type="CONNECTS")
        resources = {row.name.partition("@")[0].partition("/resource/")[2].lower() for row in rows} - {""}
        for row in sorted(rows, key=lambda row: (row.source, row.name)):
            connection, _, context_name = row.name.partition("@")
            engine, _, name = connection.replace("/resource/", "/setting/").partition("/setting/")
            for application in self._usage.runners(row.source):
                mark: Hashable = (application, name.lower()) if name else None
                if name.lower() in resources:
                    mark = name.lower()
                context = self._configured(row.source, context_name, application)
                for line in row.lines:
                    site = TrafficSite(row.source, row.source_doc, line, f"connects to {name or engine}")
                    yield _Connection(application, site, engine, name, mark, context)

    def _configured(self, member: str, name: str, application: Part) -> str | None:
        """The context in `AddDbContext<T>(…)`, or the one whose `OnConfiguring` this is."""
        if (owner := self._usage.owner.get(member)) in self._contexts:
            return owner
        named = [id_ for id_ in sorted(self._contexts) if self._node(id_).simple_name == name]
        return next((id_ for id_ in named if application in self._usage.runners(id_)), None)

    def _add_contexts(self, connections: Sequence[_Connection], to_sql: Sequence[Edge]) -> None:
        for context in map(self._node, sorted(self._contexts)):
            own = [each for each in connections if each.context == context.id]
            names = {frozenset(c.name.lower() for c in own if c.name and c.application is e.application) for e in own}
            is_shared = len(names - {frozenset()}) <= 1
            sets = self._usage.members[context.id]
            for application in self._usage.runners(context.id):
                given = [each for each in own if each.application is application]
                marks = {("context", context.id, None if is_shared else application), *(each.mark for each in given)}
                database = self._database(marks - {None})
                database.names.add((1, context.simple_name))
                database.tables.update(edge.target for edge in to_sql if edge.source in sets and edge.type == "MAPS_TO")
                for connection in given:
                    _note(database, connection)
                if not given:
                    database.users[application] += self._uses_of(context, application)

    def _uses_of(self, context: Node, application: Part) -> list[TrafficSite]:
        uses = [e for e in self._to_contexts if e.target == context.id and application in self._usage.runners(e.source)]
        written = [edge for edge in uses if not self._reading.origins.of(edge.source_doc)]
        sites = [site for edge in written for site in _sites(edge, context.simple_name)]
        return sites or [TrafficSite(context.id, context.source_doc, context.line, context.simple_name)]

    def _add_connection(self, connection: _Connection) -> None:
        application, has_tables = connection.application, connection.engine not in _WITHOUT_TABLES
        alike = [
            each
            for each in self.found
            if application in each.users
            and each.has_tables == has_tables
            and (connection.engine in (*each.engines, _UNKNOWN_ENGINE) or each.engine == _UNKNOWN_ENGINE)
        ]
        if connection.mark is None and len(alike) == 1:
            _note(alike[0], connection)
        else:
            _note(self._database({connection.mark or (application, connection.engine, None)}), connection)

    def _add_tables(self, to_sql: Sequence[Edge]) -> None:
        for edge in to_sql:
            target = self._node(edge.target)
            if edge.source not in self._parts.of or (target.flavor == "column" and edge.type == "MAPS_TO"):
                continue
            table = self._node(self._usage.owner[target.id]) if target.flavor == "column" else target
            for application in self._usage.runners(edge.source):
                if self._only_knows_the_model(application, edge):
                    continue
                self._add_table(application, table, _sites(edge, table.name, self._node(edge.source), table.id))
        for table in self._reading.snapshot.all_nodes():
            if table.language == "sql" and table.flavor == "table" and table.source_doc:
                part = self._parts.around(table.source_doc)
                if part and part.is_application and part.folder:
                    site = TrafficSite(table.id, table.source_doc, table.line, f"declares {table.name}", table.id)
                    self._add_table(part, table, [site])

    def _only_knows_the_model(self, application: Part, edge: Edge) -> bool:
        """A client may share the entities' classes, and have no database."""
        source = self._node(edge.source)
        if edge.type != "MAPS_TO" or self._parts.of[source.id] is application or family_of(source) == "python":
            return False
        return not any(application in each.users and each.has_tables for each in self.found)

    def _add_table(self, application: Part, table: Node, sites: list[TrafficSite]) -> None:
        own = [each for each in self.found if application in each.users and each.has_tables]
        meant = [each for each in own if table.id in each.tables] or own or [self._database({(application,)})]
        if len(meant) == 1:  # otherwise its lines are there already, and which of them this is behind is not known
            meant[0].users[application] += sites
            if table.kind == "NamedType":
                meant[0].tables.add(table.id)

    def _database(self, marks: set[Hashable]) -> Database:
        """The one that has any of these marks, made of several if need be."""
        merged = Database(set(marks))
        for other in [each for each in self.found if not each.marks.isdisjoint(marks)]:
            self.found.remove(other)
            merged.marks |= other.marks
            merged.names |= other.names
            merged.engines |= other.engines
            merged.tables |= other.tables
            for user, sites in other.users.items():
                merged.users[user] += sites
        self.found.append(merged)
        return merged


def _is_db_context(base: str) -> bool:
    """Of a package: EF's own, or such as `IdentityDbContext`."""
    return base.endswith("DbContext") and not base.startswith("NamedType:")


def _note(database: Database, connection: _Connection) -> None:
    database.engines.add(connection.engine)
    database.users[connection.application].append(connection.site)
    if isinstance(connection.mark, str):
        database.names.add((0, connection.name))
    elif connection.name and not connection.name.lower().startswith("default"):
        database.names.add((2, connection.name))


def _sites(edge: Edge, label: str, source: Node | None = None, target: str | None = None) -> list[TrafficSite]:
    """With `source`, an edge without lines stands at that declaration."""
    target = target or edge.target
    if not edge.lines and source:
        return [TrafficSite(edge.source, source.source_doc, source.line, f"maps to {label}", target)]
    verb = {"MAPS_TO": "maps to", "CALLS": "calls"}.get(edge.type, "reads" if source else "uses")
    return [
        TrafficSite(
            edge.source, edge.source_doc, line, f"{'writes' if line in edge.write_lines else verb} {label}", target
        )
        for line in edge.lines
    ]
