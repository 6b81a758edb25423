"""A user's own SQL, over views of one branch. SQLite's authorizer keeps it read-only."""

import sqlite3
import time
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any, Final

from edgehop import StoreError, lazy_pattern
from edgehop_sqlite.database import primary_code
from edgehop_sqlite.layout import key_range

SCHEMA: Final = """\
SQLite. One SELECT (WITH RECURSIVE works) over five views of the branch:

nodes(id, name, simpleName, kind, flavor, language, sourceDoc, line, endLine, assembly, isAbstract, isComponent,
      isTest, routes, condition, signature, doc)
edges(type, source, target, trust, sourceDoc, lines, rule, condition)
unbound(type, source, name, sourceDoc, lines)
endpoints(source, verb, template, sourceDoc, lines, application, authorization)
attributes(source, name, arguments, named)

`source` and `target` are node ids. `unbound` holds would-be edges whose target is known only by name.
`attributes` also holds annotations and decorators; `name` is the last part, less the suffix Attribute.
Flags are 0 or 1. `routes`, `lines` and `arguments` are JSON arrays, and `named` is a JSON object.

SELECT n.name, count(*) AS callers FROM edges e JOIN nodes n ON n.id = e.target
WHERE e.type = 'CALLS' GROUP BY n.id ORDER BY callers DESC LIMIT 10
"""

_VIEWS = (
    """CREATE TEMP VIEW nodes AS
    SELECT id, name, simple_name AS simpleName, kind, flavor, language, source_doc AS sourceDoc, line,
        end_line AS endLine, assembly, is_abstract AS isAbstract, is_component AS isComponent, is_test AS isTest,
        routes, condition, signature, doc
    FROM symbol WHERE branch = {branch}""",
    """CREATE TEMP VIEW edges AS
    SELECT type, s.id AS source, t.id AS target, trust, (SELECT path FROM file WHERE key = link.file) AS sourceDoc,
        lines, rule, link.condition
    FROM link JOIN symbol s ON s.key = link.source JOIN symbol t ON t.key = link.target
    WHERE s.branch = {branch} AND t.branch = {branch}""",
    """CREATE TEMP VIEW endpoints AS
    SELECT symbol.id AS source, json_extract(value, '$.verb') AS verb, json_extract(value, '$.template') AS template,
        source_doc AS sourceDoc, json_extract(value, '$.lines') AS lines,
        json_extract(value, '$.application') AS application, json_extract(value, '$.authorization') AS authorization
    FROM symbol, json_each(extra, '$.endpoints') WHERE branch = {branch} AND routes != '[]' AND type = 'object'""",
    """CREATE TEMP VIEW attributes AS
    SELECT symbol.id AS source, json_extract(value, '$.name') AS name,
        coalesce(json_extract(value, '$.arguments'), '[]') AS arguments,
        coalesce(json_extract(value, '$.named'), json_object()) AS named
    FROM symbol, json_each(extra, '$.attributes') WHERE branch = {branch} AND type = 'object'""",
    """CREATE TEMP VIEW unbound AS
    SELECT type, id AS source, u.name, (SELECT path FROM file WHERE key = u.file) AS sourceDoc, lines
    FROM unbound_link u JOIN symbol ON symbol.key = u.source WHERE u.source BETWEEN {first} AND {last}
    UNION ALL
    SELECT 'SERVES', source, route, sourceDoc, json_group_array(line) FROM (
        SELECT DISTINCT source, verb || ' ' || template AS route, sourceDoc, value AS line
        FROM endpoints, json_each(lines) ORDER BY source, route, line)
    GROUP BY source, route""",
)
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_MAX_RESULT_BYTES = 32_000_000
_MAX_VALUE_BYTES = 2_000_000
_MAX_COLUMNS = 100  # a row is whole in memory before it can be measured
_STEPS_BETWEEN_CLOCK_CHECKS = 100
_WIDTH = lazy_pattern(r"%%|%[-+ #!,0]*(\d+|\*)?(?:\.(\d+|\*))?")
_TOO_LARGE = (
    f"The result is too large: the limits are {_MAX_VALUE_BYTES // 10**6} MB a value "
    f"and {_MAX_RESULT_BYTES // 10**6} MB in all. Select less."
)


def _authorize(action: int, _: str | None, function: str | None, *where: str | None) -> int:
    # Some builds, Debian's among them, let this function read and set a pointer in the process.
    is_unsafe = action == sqlite3.SQLITE_FUNCTION and function == "fts3_tokenizer"
    return sqlite3.SQLITE_OK if action in _READING and not is_unsafe else sqlite3.SQLITE_DENY


def _printf(plain: sqlite3.Connection, *arguments: Any) -> Any:
    """SQLite's own, which pads to any width in one step that no clock interrupts, so the widths are checked first."""
    widths = [width for pair in _WIDTH.findall(str(arguments[:1])) for width in pair if width]
    numbers = [int(width[:12]) for width in widths if width != "*"]
    if "*" in widths:
        numbers += [plain.execute("SELECT CAST(? AS INTEGER)", [each]).fetchone()[0] or 0 for each in arguments[1:]]
    if any(abs(number) > _MAX_VALUE_BYTES for number in numbers):
        raise OverflowError  # which SQLite reports as a value that is too big
    return plain.execute(f"SELECT printf({', '.join('?' * len(arguments))})", arguments).fetchone()[0]


def _fetch(cursor: sqlite3.Cursor, count: int) -> list[tuple[Any, ...]]:
    rows, size = [], 0
    for row in islice(cursor, count):
        size += sum(len(value) for value in row if isinstance(value, str | bytes))
        if size > _MAX_RESULT_BYTES:
            raise StoreError(_TOO_LARGE)
        rows.append(row)
    return rows


def run(
    connection: sqlite3.Connection, branch: int, query: str, max_rows: int, seconds: float
) -> tuple[list[str], list[list[Any]], bool]:
    first, last = key_range(branch)
    for view in _VIEWS:
        connection.execute(view.format(branch=branch, first=first, last=last))
    connection.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')")  # a first use counts as a write
    deadline = time.monotonic() + seconds
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
    connection.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, _MAX_COLUMNS)
    connection.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_CLOCK_CHECKS)
    connection.set_authorizer(_authorize)
    try:
        with closing(sqlite3.connect(":memory:")) as scratch:
            scratch.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
            for name in ("printf", "format"):
                connection.create_function(name, -1, partial(_printf, scratch), deterministic=True)
            cursor = connection.execute(query)
            rows = _fetch(cursor, max_rows + 1)
    except sqlite3.Error as error:
        code = primary_code(error)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise StoreError(f"The query was stopped after {seconds:g} s. Narrow it.") from error
        if code == sqlite3.SQLITE_TOOBIG:
            raise StoreError(_TOO_LARGE) from error
        if code == sqlite3.SQLITE_AUTH or "cannot modify" in str(error):
            raise StoreError("Queries are read-only: send one SELECT.") from error
        if code == sqlite3.SQLITE_CORRUPT:
            raise
        raise StoreError(f"The query failed: {error}") from error
    if cursor.description is None:
        raise StoreError("The query is empty: send one SELECT.")
    columns = [column[0] for column in cursor.description]
    plain = [[value.hex() if isinstance(value, bytes) else value for value in row] for row in rows[:max_rows]]
    return columns, plain, len(rows) > max_rows
