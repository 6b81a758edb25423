"""The extractor of `.sql` files."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, Any, Final

from edgehop import Extractor, Fragment, Index, Node, Plan, SourceTree, Summary, Unit, lazy_pattern
from edgehop_wiring.sql.records import Change, Declared, node_of
from edgehop_wiring.sql.schema import is_migration, things_named

if TYPE_CHECKING:
    from edgehop_wiring.sql.definitions import Script, Text

_UNDOING_FILE: Final = lazy_pattern(
    r"(?:^|[/.])(?:down|undo|revert|rollback)(?:\.sql$|/)|(?:^|/)U\d[^/]*__", re.IGNORECASE
)
# Only among migrations, since `Order_Rollback.sql` may be a procedure.
_UNDOING_MIGRATION: Final = lazy_pattern(r"[_-](?:down|undo|revert|rollback)(?:\.sql$|/)", re.IGNORECASE)
_UNDOING_PART: Final = lazy_pattern(r"^--\s*(?:\+goose|\+migrate|migrate:)\s*down\b", re.IGNORECASE | re.MULTILINE)
# A dump's rows, which are most of its bulk and define nothing.
_ROWS: Final = lazy_pattern(
    r"^(?:INSERT\b[^\n]*\bVALUES\s*\([^\n]*\)(?:,\n\s*\([^\n]*\))*;?$|COPY\b[^\n]*FROM stdin;\n(?:[^\n]*\n)*?\\\.$)",
    re.IGNORECASE | re.MULTILINE,
)
_DUMP_SIZE: Final = 100_000
_MOST_CHARACTERS: Final = 2_000_000


class SqlScripts(Extractor):
    name = "sql"
    suffixes = (".sql", ".pgsql", ".ddl")
    libraries = ("sqlglot",)

    def plan(self, tree: SourceTree) -> Plan:
        return Plan([unit for unit in super().plan(tree).units if not _undoes(unit.path)])

    def body_type(self) -> type[Script]:
        from edgehop_wiring.sql.definitions import Script

        return Script

    def entry_type(self, key: str) -> Any:
        return list[Change]

    def summarize(self, unit: Unit, text: str) -> Summary:
        from edgehop_wiring.sql.definitions import Reader

        text = _UNDOING_PART.split(text)[0]
        if len(text) > _DUMP_SIZE:
            text = _ROWS.sub(lambda rows: "\n" * rows[0].count("\n"), text)
        reader = Reader(text[:_MOST_CHARACTERS])
        entries: dict[str, list[Change]] = {}
        for definition in reader.script.definitions:
            entries.setdefault(definition.change.name.name.lower(), []).append(definition.change)
        if is_migration(unit.path):  # it ran once, so what it does with the rows depends on nothing now
            reader.script.code, reader.strings = [], []
        problem = f"it has a syntax error near line {reader.bad_lines[0][0]}" if reader.bad_lines else None
        if len(text) > _MOST_CHARACTERS:
            problem = f"only its first {_MOST_CHARACTERS:,} characters were read"
        return Summary(entries, reader.script, problem, literals=reader.strings, unparsed=reader.bad_lines)

    def bind(self, unit: Unit, body: Script, index: Index, out: Fragment) -> None:
        def place(position: int) -> tuple[str, int, int]:
            return unit.path, body.definitions[position].line, body.definitions[position].end_line

        for name in dict.fromkeys(definition.change.name.name.lower() for definition in body.definitions):
            for thing in things_named(index, name):
                key = thing.name.key()
                if thing.home.path == unit.path:
                    definition = body.definitions[thing.home.position]
                    out.node(node_of(thing.name, thing.flavor, place=place(thing.home.position)), key)
                    out.report(key, definition.line, thing.declared())
                    _bind_code(key, unit, body.dialect, definition.code, index, out)
                    if thing.flavor == "trigger":
                        out.entry_point(key, "is run by the database")
                for column, home in thing.columns.values():
                    if home.path == unit.path:
                        out.node(node_of(thing.name, "table", column, place(home.position)), thing.name.key(column))
                        out.edge("CONTAINS", key, thing.name.key(column))
        if body.code:
            key, end = f"Namespace:sql|{unit.path}", body.code[-1].line + body.code[-1].sql.count("\n")
            if _bind_code(key, unit, body.dialect, body.code, index, out):
                out.node(
                    Node(key, unit.path, posixpath.basename(unit.path), "Namespace", "script", "sql", unit.path, 1, end)
                )


def _undoes(path: str) -> bool:
    return bool(_UNDOING_FILE.search(path) or (is_migration(path) and _UNDOING_MIGRATION.search(path)))


def _bind_code(key: str, unit: Unit, dialect: str, code: list[Text], index: Index, out: Fragment) -> bool:
    """Whether it names any table or routine."""
    if not code:
        return False
    from edgehop_wiring.sql import binding, usage

    def catalog(name: str) -> list[Declared]:
        return [thing.declared() for thing in things_named(index, name)]

    uses = [use for text in code for use in usage.uses_in(text.sql, dialect, text.line)]
    binding.bind(uses, binding.Origin(key, unit.path), catalog, out)
    return not all(use.is_guess for use in uses)
