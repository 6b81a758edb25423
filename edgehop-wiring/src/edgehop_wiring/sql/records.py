"""What passes between the steps."""

import re
from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct

from edgehop import FactRecord, Node

_DEFAULT_SCHEMAS: Final = ("dbo", "public", "main")
ROUTINES: Final = ("procedure", "function", "trigger")
UNKNOWN: Final = "edgehop_unknown"  # stands in SQL for a piece that is put in at run time


class Name(Struct, frozen=True, array_like=True):
    """Of a table, a view or a routine. The schema is empty if it is the default one, or not known."""

    schema: str
    name: str

    @staticmethod
    def of(*parts: str) -> "Name":
        schema = parts[-2] if len(parts) > 1 else ""
        return Name("" if schema.lower() in _DEFAULT_SCHEMAS or UNKNOWN in schema else schema, parts[-1])

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name

    def key(self, column: str = "") -> str:
        """Of its node, or of its column's."""
        return f"sql|{self}|{column}".lower()


class Change(Struct, frozen=True, array_like=True):
    """One thing that a script does to the schema. A new table is a "create", and then an "add" for each column."""

    action: Literal["create", "drop", "rename", "add", "drop column", "rename column"]
    name: Name
    flavor: str = "table"
    column: str = ""
    former: str = ""  # the name that a table or a column had
    position: int = 0  # among its script's changes


class Use(Struct, frozen=True, array_like=True):
    """A name in a statement. A column is that of the first of the `names` that has it; "*" is all of them."""

    names: tuple[Name, ...]
    line: int
    column: str = ""
    is_write: bool = False
    is_call: bool = False
    is_guess: bool = False  # it counts only if the schema has it: a name before a bracket may be a built-in function


class Declared(FactRecord, frozen=True, tag="sql.declared"):
    """A table, a view or a routine, as the scripts leave it."""

    name: Name
    flavor: str
    columns: Sequence[str] = ()


class Statement(FactRecord, frozen=True, tag="sql.statement"):
    uses: Sequence[Use]


class Entity(FactRecord, frozen=True, tag="sql.entity"):
    """What is said, in one place, of how a class maps to a table."""

    entity: str  # the key of its node
    tables: Sequence[Name] = ()  # the likeliest first
    is_explicit: bool = False  # then it overrules the conventions
    columns: dict[str, str] = {}  # noqa: RUF012 - by the key of each member; "" if it is not mapped
    holder: str | None = None  # the member that stands for the table's rows, such as a DbSet
    is_model: bool = True  # it makes the table where no script does
    alias: str = ""  # a name by which code reaches it, where code has no type for it


class Access(FactRecord, frozen=True, tag="sql.access"):
    """Code reads or writes the rows of an entity, named by its key or its alias."""

    entity: str
    is_write: bool = False


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def node_of(name: Name, flavor: str, column: str = "", place: tuple[str, int, int] | None = None) -> Node:
    kind = "Field" if column else "NamedType"
    if flavor in ROUTINES:
        kind = "Method"
    full = f"{name}.{column}" if column else str(name)
    path, line, end_line = place or (None, None, None)
    simple_name, own_flavor = (column, "column") if column else (name.name, flavor)
    return Node(f"{kind}:sql|#{full}", full, simple_name, kind, own_flavor, "sql", path, line, end_line, "database")
