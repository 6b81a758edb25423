"""The schema that all the scripts leave, one name at a time.

    migrations/001.sql   CREATE TABLE Pet (Id, Nick)
    migrations/002.sql   ALTER TABLE Pet RENAME COLUMN Nick TO Name
    migrations/010.sql   ALTER TABLE Pet ADD Age

give one table, at home in 001.sql, with the columns Id, Name and Age. Migrations run in the order of their paths. Any
other script describes the schema as it is now, and so comes last.
"""

import re
from typing import Final, NamedTuple

from edgehop import Index, lazy_pattern
from edgehop_wiring.sql.records import Change, Declared, Name

_MIGRATION: Final = lazy_pattern(r"migrat|changelog|upgrade|(?:^|/)(?:v?\d[^/]*|deploy/.*)$", re.IGNORECASE)


class Home(NamedTuple):
    """The change that made something."""

    path: str
    position: int


class _Moment(NamedTuple):
    is_current: bool
    path: list[str]
    position: int


class Thing(NamedTuple):
    """A table, a view or a routine."""

    name: Name
    flavor: str
    home: Home
    columns: dict[str, tuple[str, Home]]  # by their names in lower case

    def declared(self) -> Declared:
        return Declared(self.name, self.flavor, [name for name, _ in self.columns.values()])


def is_migration(path: str) -> bool:
    return bool(_MIGRATION.search(path))


def things_named(index: Index, name: str) -> list[Thing]:
    """Those of any schema."""
    return index.cached((things_named, name.lower()), _replay, index, name, None)


def _replay(index: Index, name: str, until: _Moment | None) -> list[Thing]:
    history = [
        (_moment(entry.path, change), Home(entry.path, change.position), change)
        for entry in index.get(name.lower())
        for change in entry.value
    ]
    things: dict[str, Thing] = {}
    for moment, home, change in sorted(history):
        if until and moment >= until:
            break
        schema = change.name.schema.lower()
        thing = things.get(schema)
        if change.action == "create":
            # Made twice, as for two dialects, it has the columns of both; but the present overrules the migrations.
            is_rival = thing and is_migration(thing.home.path) != moment.is_current
            things[schema] = Thing(change.name, change.flavor, home, thing.columns if thing and is_rival else {})
        elif change.action == "rename":
            for former in index.cached((_replay, home), _replay, index, change.former, moment):
                if former.name.schema.lower() == schema:
                    columns = {key: (column, home) for key, (column, _) in former.columns.items()}
                    things[schema] = Thing(change.name, former.flavor, home, columns)
        elif thing and change.action == "drop":
            if not moment.is_current or thing.home.path == home.path:  # another script only resets the database
                del things[schema]
        elif thing:
            _alter(thing, change, home)
    return list(things.values())


def _alter(table: Thing, change: Change, home: Home) -> None:
    if change.action != "add":
        table.columns.pop((change.former or change.column).lower(), None)
    if change.action != "drop column":
        table.columns[change.column.lower()] = change.column, home


def _moment(path: str, change: Change) -> _Moment:
    by_number = [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path)]
    return _Moment(not is_migration(path), [*by_number, path], change.position)
