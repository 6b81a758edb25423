"""SQL text that is handed to a driver. Their methods have the same few names, and the text itself shows what it is."""

from typing import Final

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_wiring.sql.frameworks import OTHER_LANGUAGES, sql_text

_WITH_CONTEXT: Final = ("Query", "QueryRow", "Exec", "QueryContext", "QueryRowContext", "ExecContext", "PrepareContext")
_SENDERS: Final = (
    *("execute", "executemany", "query", "raw", "prepare", "$queryRaw", "$executeRaw", "$queryRawUnsafe"),
    *("prepareStatement", "executeQuery", "executeUpdate", "queryForObject", "queryForList", "createNativeQuery"),
    *_WITH_CONTEXT,
)


class Drivers(Framework):
    language = OTHER_LANGUAGES
    calls = (CallPattern("*", _SENDERS), CallPattern("sqlalchemy", "text"))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:  # the repository's own, which is followed into if it is a wrapper
            return
        for sql in call.arguments[: 2 if call.name in _WITH_CONTEXT else 1]:
            if sql_text.is_text(sql):
                sql_text.report(call, sql, out)
