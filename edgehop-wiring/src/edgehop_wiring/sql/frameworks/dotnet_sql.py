"""SQL text and stored procedures in Dapper, ADO.NET and EF Core."""

from typing import Final

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_wiring.sql.frameworks import sql_text

_READS: Final = ("", "First", "FirstOrDefault", "Single", "SingleOrDefault", "Multiple", "Unbuffered")
_DAPPER: Final = [
    name + suffix
    for name in (*(f"Query{read}" for read in _READS), "Execute", "ExecuteScalar", "ExecuteReader")
    for suffix in ("", "Async")
]
_EF_CORE: Final = [
    name + manner + suffix
    for name in ("FromSql", "ExecuteSql", "SqlQuery")
    for manner in ("", "Raw", "Interpolated")
    for suffix in ("", "Async")
]
_PROVIDERS: Final = ("Sql", "Npgsql", "MySql", "Sqlite", "SQLite", "Oracle", "OleDb", "Odbc")
_CONNECTIONS: Final = ["IDbConnection", "DbConnection", *(provider + "Connection" for provider in _PROVIDERS)]
_COMMANDS: Final = [provider + "Command" for provider in _PROVIDERS]


class DotnetSql(Framework):
    language = "csharp"
    calls = (
        CallPattern((*_CONNECTIONS, "?"), _DAPPER),
        CallPattern("*", (*_EF_CORE, *_COMMANDS)),
        CallPattern(("IDbCommand", "DbCommand", *_COMMANDS, "?"), "CommandText="),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:  # the repository's own, which is followed into if it is a wrapper
            return
        sql = call.argument(0, "sql", "cmdText", "commandText")
        # On a value of no known type, only the text itself shows that this is Dapper's `Execute` and not another's.
        is_sure = call.name not in _DAPPER or call.is_on(*_CONNECTIONS) or bool(call.argument(None, "commandType"))
        if call.name == "CommandText=":
            is_sure = call.is_on("IDbCommand", "DbCommand", *_COMMANDS)
        commands = [made for made in sql.known_calls() if made.name == "CommandDefinition"]
        for text in [command.argument(0, "commandText") for command in commands] or [sql]:
            if is_sure or sql_text.is_text(text):
                sql_text.report(call, text, out, may_be_routine=is_sure and call.name not in _EF_CORE)
