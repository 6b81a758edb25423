"""From the names in SQL to edges."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from edgehop import Fragment
from edgehop_wiring.sql.records import ROUTINES, UNKNOWN, Declared, Name, Use

Catalog = Callable[[str], Sequence[Declared]]  # all that bears a name, in any schema


class Origin(NamedTuple):
    """Where the SQL is written."""

    key: str
    path: str
    trust: str = "extracted"
    rule: str | None = None
    line: int | None = None  # for SQL inside code, that of the call


def meant_by(name: Name, catalog: Catalog) -> list[Declared]:
    """That of its own schema. A name with none may be of any, since the search path is not known."""
    bearers = catalog(name.name)
    own = [each for each in bearers if each.name.schema.lower() == name.schema.lower()]
    return own or [each for each in bearers if not (name.schema and each.name.schema)]


def bind(uses: Iterable[Use], origin: Origin, catalog: Catalog, out: Fragment) -> None:
    for use in uses:
        line, edge_type = origin.line or use.line, "CALLS" if use.is_call else "USES"
        targets, rivals = _targets(use, catalog)
        trust = "ambiguous" if rivals > 1 else origin.trust
        for key in targets:
            access: Literal["read", "write"] = "write" if use.is_write else "read"
            out.edge(edge_type, origin.key, key, line, trust, origin.rule, source_doc=origin.path, access=access)
        if not (targets or use.column or use.is_guess):
            out.unbound(origin.key, use.names[0].name.replace(UNKNOWN, "{}"), line, edge_type, source_doc=origin.path)


def _targets(use: Use, catalog: Catalog) -> tuple[list[str], int]:
    """The keys of what a name means, and the number of things that they belong to."""
    for name in use.names:
        found = [each for each in meant_by(name, catalog) if (each.flavor in ROUTINES) == use.is_call]
        if not use.column:
            return [each.name.key() for each in found], len(found)
        wanted = use.column.lower()
        keys = [each.name.key(column) for each in found for column in each.columns if wanted in ("*", column.lower())]
        if keys:
            return keys, len(found)
    return [], 0
