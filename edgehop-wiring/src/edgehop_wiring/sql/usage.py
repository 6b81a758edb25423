"""What a piece of SQL reads, writes and calls. It knows no schema, so a column lists the tables that may have it."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final

import sqlglot
from sqlglot import exp

from edgehop_wiring.sql.records import Name, Use
from edgehop_wiring.sql.statements import statements
from edgehop_wiring.sql.tokens import UnreadableSqlError, Word, keyword_at, listed, name_at, words_of

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)  # it warns of each statement that it does not know

_WRITING: Final = (exp.Update, exp.Delete, exp.Merge, exp.Insert)
_SCOPES: Final = (exp.Select, *_WRITING)
_BEFORE_TABLE: Final = ("FROM", "JOIN", "INTO", "UPDATE", "USING", "TABLE", "MERGE", "TRUNCATE")
_BEFORE_ROUTINE: Final = ("EXEC", "EXECUTE", "CALL", "PERFORM")
_NEVER_BEFORE_CALL: Final = ("INTO", "TABLE", "PROCEDURE", "FUNCTION", "VIEW", "REFERENCES", "INSERT", "WITH")


def uses_in(text: str, dialect: str, first_line: int = 1) -> list[Use]:
    try:
        words = words_of(text, dialect, first_line)
    except UnreadableSqlError:
        return []
    found = list(_calls(words))
    for statement in statements(words):
        tree = _parsed(text[statement[0].start : statement[-1].end], dialect)
        if tree is None or (keyword_at(statement, 1) == "TOP" and not isinstance(tree, exp.Query)):
            found += _by_position(statement)
        else:
            found += _Statement(tree, statement[0].line).uses()
        found += _filled(statement)
    return list(dict.fromkeys(found))


def _parsed(statement: str, dialect: str) -> exp.Expr | None:
    try:
        tree = sqlglot.parse_one(statement, dialect)
    except Exception:  # its builders of functions raise anything on odd arguments, and it recurses on brackets
        return None
    return None if isinstance(tree, exp.Command) else tree


def _filled(statement: Sequence[Word]) -> Iterator[Use]:
    """`INTO t (a, b)` writes them, also after SELECT or OUTPUT. There it may be a variable instead."""
    for position, word in enumerate(statement):
        if word.keyword == "INTO":
            name, end = name_at(statement, position + 1)
            if name and keyword_at(statement, end) == "(":
                yield Use((name,), word.line, is_write=True, is_guess=True)
                columns = [item[0] for item in listed(statement[end + 1 :]) if len(item) == 1]
                yield from (Use((name,), column.line, column.text, is_write=True) for column in columns)


def _calls(words: Sequence[Word]) -> Iterator[Use]:
    """`EXEC p`, `EXEC @status = p`, and any name before a bracket, which counts if a routine has it."""
    for position, word in enumerate(words):
        before = keyword_at(words, position - 1)
        if word.keyword in _BEFORE_ROUTINE:
            skipped = {"@": 2, "FUNCTION": 1, "PROCEDURE": 1}.get(keyword_at(words, position + 1), 0)
            if keyword_at(words, position + 1) == "@" and keyword_at(words, position + 2) != "=":
                continue
            if name := name_at(words, position + 1 + skipped)[0]:
                yield Use((name,), word.line, is_call=True)
        elif word.is_name and before not in (".", *_NEVER_BEFORE_CALL):
            name, end = name_at(words, position)
            if name and keyword_at(words, end) == "(":
                yield Use((name,), word.line, is_call=True, is_guess=True)


def _by_position(statement: Sequence[Word]) -> Iterator[Use]:
    """For a statement that the parser does not take: the tables by the words before them, and any of their columns."""
    tables: list[Name] = []
    for position, word in enumerate(statement):
        is_clause = word.keyword == "UPDATE" and keyword_at(statement, position - 1) in ("KEY", "DO", "FOR", "THEN")
        if word.keyword in _BEFORE_TABLE and not is_clause and (name := name_at(statement, position + 1)[0]):
            yield Use((name,), word.line, is_write=not tables and statement[0].keyword not in ("SELECT", "WITH"))
            tables.append(name)
    is_assigning = False
    for position, word in enumerate(statement):
        is_assigning = word.keyword == "SET" or (is_assigning and word.keyword not in ("WHERE", "FROM"))
        if tables and word.is_name:
            is_write = is_assigning and keyword_at(statement, position + 1) == "="
            yield Use(tuple(tables), word.line, word.text, is_write)
        elif word.keyword == "*" and keyword_at(statement, position - 1) in ("SELECT", "DISTINCT", ".", ","):
            yield from (Use((name,), word.line, "*") for name in _starred(statement, position, tables))


def _starred(statement: Sequence[Word], star: int, tables: Sequence[Name]) -> Sequence[Name]:
    """The tables of `*`, or the one that `alias.*` means."""
    if keyword_at(statement, star - 1) != ".":
        return tables
    texts = [word.text.lower() for word in statement if word.keyword != "AS"]
    alias, pairs = statement[star - 2].text.lower(), set(pairwise(texts))
    return [table for table in tables if table.name.lower() == alias or (table.name.lower(), alias) in pairs]


class _Statement:
    def __init__(self, tree: exp.Expr, first_line: int) -> None:
        self._tree, self._first_line = tree, first_line
        self._derived = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
        # Each scope's sources, by the name that they go by. None is one that is no table, such as a subquery.
        self._sources: dict[int, dict[str, Name | None]] = {}
        for source in tree.find_all(exp.Table, exp.Subquery, exp.Lateral, exp.Unnest):
            if isinstance(source, exp.Table) or source.alias:
                known = self._sources.setdefault(id(source.find_ancestor(*_SCOPES)), {})
                if source.alias or source.name.lower() not in known:  # in `UPDATE u … FROM Users u`, the alias stands
                    known[source.alias_or_name.lower()] = self._name(source)

    def uses(self) -> Iterator[Use]:
        for table in self._tree.find_all(exp.Table):
            if name := self._source(table, table.alias_or_name):
                yield from self._of_table(table, name)
        for column in self._tree.find_all(exp.Column):
            names = tuple(filter(None, [self._source(column, column.table)])) if column.table else self._around(column)
            if names and column.name:
                yield Use(names, self._line(column), column.name, _is_assigned(column))
        for star in self._tree.find_all(exp.Star):
            if isinstance(star.parent, exp.Select) and not isinstance(star.parent.parent, exp.Exists):
                tables = filter(None, self._sources.get(id(star.parent), {}).values())
                yield from (Use((name,), self._line(star), "*") for name in tables)

    def _of_table(self, table: exp.Table, name: Name) -> Iterator[Use]:
        holder = table.parent if isinstance(table.parent, exp.Schema) else table
        statement = holder.parent
        is_write = isinstance(statement, (*_WRITING, exp.TruncateTable)) and holder.arg_key in (
            "this",
            "expressions",
            "tables",
        )
        if isinstance(statement, exp.Delete) and statement.args.get("tables"):  # `DELETE a FROM A a JOIN B b`
            is_write = holder.arg_key == "tables"
        is_filled = isinstance(statement, exp.Into)  # `SELECT … INTO` a table, or a variable
        yield Use((name,), self._line(table), is_write=is_write or is_filled, is_guess=is_filled)
        if isinstance(statement, exp.Insert) and is_write:
            columns = holder.expressions if isinstance(holder, exp.Schema) else []
            yield from (Use((name,), self._line(column), column.name, is_write=True) for column in columns)
            if not columns:
                yield Use((name,), self._line(table), "*", is_write=True)

    def _name(self, source: exp.Expr) -> Name | None:
        identifier = source.this if isinstance(source, exp.Table) else None
        if not isinstance(identifier, exp.Identifier) or identifier.args.get("temporary"):
            return None
        name, around = identifier.name.lower(), source.find_ancestor(exp.CTE)
        # In `WITH t AS (SELECT … FROM t)` it is the table, unless a UNION makes the query recursive.
        is_hidden_table = around and around.alias.lower() == name and not isinstance(around.this, exp.Union)
        if name in self._derived and not (source.text("db") or is_hidden_table):
            return None
        return Name.of(source.text("db"), identifier.name)

    def _scopes(self, inner: exp.Expr) -> Iterator[dict[str, Name | None]]:
        scope = inner.find_ancestor(*_SCOPES)
        yield self._sources.get(id(scope), {})
        while scope and (scope := scope.find_ancestor(*_SCOPES)):
            yield self._sources.get(id(scope), {})

    def _source(self, inner: exp.Expr, alias: str) -> Name | None:
        return next((known[alias.lower()] for known in self._scopes(inner) if alias.lower() in known), None)

    def _around(self, column: exp.Column) -> tuple[Name, ...]:
        """From the inside out, as far as the first source whose columns are not known."""
        names: list[Name] = []
        for known in self._scopes(column):
            names += filter(None, known.values())
            if None in known.values():
                break
        return tuple(dict.fromkeys(names))

    def _line(self, syntax: exp.Expr) -> int:
        written = syntax.this if isinstance(syntax, exp.Table | exp.Column) else syntax
        return self._first_line + int(written.meta.get("line", 1)) - 1


def _is_assigned(column: exp.Column) -> bool:
    holder = column.parent
    if isinstance(holder, exp.Tuple):  # MERGE's `INSERT (a, b)`
        return isinstance(holder.parent, exp.Insert) and holder.arg_key == "this"
    is_left = isinstance(holder, exp.EQ) and column.arg_key == "this" and holder.arg_key == "expressions"
    return is_left and holder is not None and isinstance(holder.parent, exp.Update | exp.OnConflict)
