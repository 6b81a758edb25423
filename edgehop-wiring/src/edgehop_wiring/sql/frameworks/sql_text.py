"""SQL that is written in code, for the frameworks that send it."""

import re
from typing import Final

from edgehop import BoundCall, Fragment, Text, Value
from edgehop_wiring.sql.records import UNKNOWN, Name, Statement, Use
from edgehop_wiring.sql.tokens import dialect_of

_SQL: Final = re.compile(
    r"\bSELECT\b.+?(?:\bFROM\b|\()|\b(?:INSERT|MERGE|REPLACE)\b.*?\bINTO\b|\bUPDATE\b.+?\bSET\b|\bDELETE\b.*?\bFROM\b"
    r"|^\s*(?:EXEC|EXECUTE|CALL|TRUNCATE)\s",
    re.IGNORECASE | re.DOTALL,
)
_PLACEHOLDER: Final = re.compile(r"\{\d*\}|%(?:\(\w+\))?s\b|\$\d+")
_ROUTINE: Final = re.compile(r'[\w.\[\]"`]+')


def is_text(value: Value) -> bool:
    """To ask of a call with a common name, so that a parameter of any other type makes no wrapper."""
    options = value.options()
    return any(
        isinstance(each, Text) or (each.type and each.type.name.lower() in ("str", "string")) for each in options
    )


def report(call: BoundCall, sql: Value, out: Fragment, *, may_be_routine: bool = False) -> None:
    """With `may_be_routine`, a name alone is that of a stored procedure."""
    for written in sql.texts():
        text = _PLACEHOLDER.sub(UNKNOWN, written).strip()
        uses = []
        if _SQL.search(text):
            from edgehop_wiring.sql.usage import uses_in  # the parser is slow to import

            uses = uses_in(text, dialect_of(text))
        elif may_be_routine and text != UNKNOWN and _ROUTINE.fullmatch(text):
            uses = [Use((Name.of(*re.sub(r'[\[\]"`]', "", text).split(".")),), 1, is_call=True)]
        if uses:
            out.report(call.source, call.line, Statement(uses))
