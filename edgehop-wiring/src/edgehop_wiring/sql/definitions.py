"""What one script does to the schema. Only the names matter, so a dialect's many options are passed over unread."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from edgehop_wiring.sql.records import Change, Name
from edgehop_wiring.sql.statements import end_of
from edgehop_wiring.sql.tokens import (
    COMMENT_OR_STRING,
    UnreadableSqlError,
    Word,
    dialect_of,
    keyword_at,
    listed,
    name_at,
    words_of,
)

_FLAVORS: Final = {"TABLE": "table", "VIEW": "view", "PROC": "procedure"} | {
    word.upper(): word for word in ("procedure", "function", "trigger")
}
_NO_COLUMN: Final = frozenset(
    "CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK FULLTEXT SPATIAL EXCLUDE LIKE DEFAULT".split()  # noqa: SIM905
)
_SELDOM_COLUMN: Final = ("KEY", "INDEX", "PERIOD", "PARTITION")  # PostgreSQL and SQLite do not reserve them
_NOT_OF_THE_SCHEMA: Final = frozenset(
    "TEMP TEMPORARY TYPE INDEX SCHEMA POLICY COLUMN CONSTRAINT ON FOR AS DROP ; (".split()  # noqa: SIM905
)
_BEFORE_PRIVILEGE: Final = ("GRANT", "REVOKE", "DENY", ",")  # `GRANT CREATE TABLE TO …` makes none
_MOST_MODIFIERS: Final = 14  # as in `CREATE OR REPLACE ALGORITHM = MERGE DEFINER = a@b VIEW`
_BATCH_END: Final = re.compile(
    rf"{COMMENT_OR_STRING}|(?P<end>^[ \t]*GO(?:[ \t]+\d+)?[ \t;]*(?:--.*)?$)", re.IGNORECASE | re.MULTILINE
)
_DELIMITER: Final = re.compile(r"^[ \t]*DELIMITER[ \t]+(\S+)[ \t]*$", re.IGNORECASE | re.MULTILINE)


class Text(Struct, frozen=True, array_like=True):
    sql: str
    line: int


class Definition(Struct, frozen=True, array_like=True):
    change: Change
    line: int
    end_line: int
    code: list[Text]  # of a view or a routine. Most are replaced later, so it is parsed only if it stands.


class Script(Struct, array_like=True):
    dialect: str
    definitions: list[Definition]
    code: list[Text]  # the batches that define nothing


class Reader:
    """`bad_lines` are the first and last of each part that could not be read."""

    def __init__(self, text: str) -> None:
        self.script = Script(dialect_of(text), [], [])
        self.bad_lines: list[tuple[int, int]] = []
        self.strings: list[tuple[int, str]] = []
        for delimiter in {*_DELIMITER.findall(text)} - {";"}:
            text = _DELIMITER.sub("", text).replace(delimiter, ";")
        line = 1
        for batch in _BATCH_END.sub(lambda found: "\0" if found["end"] else found[0], text).split("\0"):
            self._batch(batch, line)
            line += batch.count("\n")

    def _batch(self, text: str, line: int) -> None:
        try:
            words = words_of(text, self.script.dialect, line)
        except UnreadableSqlError:
            if ";\n" in text:
                self._pieces(text, line)  # so that what lies around the fault is kept
            else:
                self._fault(line, text)
            return
        if sum((word.keyword == "(") - (word.keyword == ")") for word in words):
            self._fault(line, text)
        self.strings += [(word.line, word.text) for word in words if word.is_string]
        count, position = len(self.script.definitions), 0
        while position < len(words):
            position = max(position + 1, self._statement(text, words, position))
        if words and len(self.script.definitions) == count:
            self.script.code.append(Text(text, line))

    def _pieces(self, text: str, line: int) -> None:
        for piece in text.split(";\n"):
            self._batch(piece, line)
            line += piece.count("\n") + 1

    def _fault(self, line: int, text: str) -> None:
        blank = text[: len(text) - len(text.lstrip())].count("\n")
        self.bad_lines.append((line + blank, line + text.count("\n")))

    def _statement(self, text: str, words: Sequence[Word], start: int) -> int:
        """Reads the definition that starts there, if one does, and returns the position after what it read."""
        verb = words[start].keyword
        if verb == "SP_RENAME":
            self._sp_rename(words[start : end_of(words, start)])
        if verb == "RENAME" and keyword_at(words, start + 1) == "TABLE":
            for pair in listed(words[start + 2 : end_of(words, start)]):
                if old := name_at(pair, 0)[0]:
                    self._rename(old, pair[-1].text, pair[0].line)
        flavor, position = _flavor_after(words, start)
        name, end = name_at(words, position)
        if not (flavor and name):
            return start
        line = words[end - 1].line
        if verb == "DROP":
            while name:
                self._add(Change("drop", name, flavor), line)
                name, end = name_at(words, end + 1) if keyword_at(words, end) == "," else (None, end)
        elif verb == "ALTER" and flavor != "table" and not _has_body(words, end):
            return end  # it changes only the owner or an option
        elif flavor != "table":
            return self._routine(text, words, Change("create", name, flavor), end)
        elif verb == "CREATE":
            items = listed(islice(words, end + 1, None)) if keyword_at(words, end) == "(" else []
            self._add(Change("create", name), line, items[-1][-1].line if items else line)
            self._columns(name, items)
        else:
            self._alterations(name, words[end : _end_of_alteration(words, end)])
        return end

    def _routine(self, text: str, words: Sequence[Word], change: Change, start: int) -> int:
        end = _end_of_routine(words, start, runs_on=self.script.dialect == "tsql" and change.flavor != "view")
        body = words[start:end]
        code = [Text(text[body[0].start : body[-1].end], body[0].line)] if body else []
        if self.script.dialect != "tsql" and change.flavor != "view":  # PostgreSQL's body is a string
            code += [Text(word.text, word.line) for word in _after("AS", body)[:1] if word.is_string]
        if change.flavor == "trigger" and (on := _after("ON", body)) and (length := name_at(on, 0)[1]):
            code.append(Text(f"SELECT 1 FROM {text[on[0].start : on[length - 1].end]}", on[0].line))  # its table
        self._add(change, words[start - 1].line, words[end - 1].line + words[end - 1].text.count("\n"), code)
        return end

    def _columns(self, table: Name, items: Sequence[Sequence[Word]]) -> None:
        for item in items:
            if self._is_column(item):
                self._add(Change("add", table, column=item[0].text), item[0].line, item[-1].line)

    def _is_column(self, item: Sequence[Word]) -> bool:
        """And not a constraint or an index: `key varchar(9)`, but not `KEY by_name (name)`."""
        if item[0].keyword not in _SELDOM_COLUMN:
            return item[0].is_name and item[0].keyword.partition(" ")[0] not in _NO_COLUMN
        if keyword_at(item, 1) in ("(", "FOR") or (
            self.script.dialect in ("mysql", "tsql") and item[0].keyword != "PERIOD"
        ):
            return False
        return not (keyword_at(item, 2) == "(" and any(word.is_name for word in item[3:4]))

    def _alterations(self, table: Name, words: Sequence[Word]) -> None:
        action = ""
        for item in listed(words):
            if item[0].keyword in ("ADD", "DROP", "RENAME", "CHANGE", "ALTER", "MODIFY", "WITH"):
                action, item = item[0].keyword, item[1:]  # T-SQL's `ADD a INT, b INT` says it once
            rest = [word for word in item if word.keyword not in ("COLUMN", "IF", "NOT", "EXISTS")]
            is_of_an_index = keyword_at(item, 0) in _SELDOM_COLUMN and action != "ADD" and len(rest) > 1
            if not rest or rest[0].keyword.partition(" ")[0] in _NO_COLUMN or is_of_an_index:
                action = "" if action == "DROP" else action
            elif action == "ADD":
                self._columns(table, listed(rest[1:]) if rest[0].keyword == "(" else [rest])
            elif action == "DROP":
                self._add(Change("drop column", table, column=rest[0].text), rest[0].line)
            elif action == "RENAME" and rest[0].keyword in ("TO", "AS"):
                self._rename(table, rest[-1].text, rest[0].line)
            elif action in ("RENAME", "CHANGE") and len(rest) > 1:
                new = rest[-1] if action == "RENAME" else rest[1]
                self._add(Change("rename column", table, column=new.text, former=rest[0].text), new.line)

    def _sp_rename(self, words: Sequence[Word]) -> None:
        old, new, sort = [*(re.sub(r"[\[\]]", "", word.text) for word in words if word.is_string), "", "", ""][:3]
        parts = old.split(".")
        if new and sort.upper() == "COLUMN" and len(parts) > 1:
            self._add(Change("rename column", Name.of(*parts[:-1]), column=new, former=parts[-1]), words[0].line)
        elif new and sort.upper() in ("", "OBJECT"):
            self._rename(Name.of(*parts), new, words[0].line)

    def _rename(self, old: Name, new: str, line: int) -> None:
        self._add(Change("rename", Name(old.schema, new), former=old.name), line)
        self._add(Change("drop", old), line)

    def _add(self, change: Change, line: int, end_line: int = 0, code: Sequence[Text] = ()) -> None:
        definitions = self.script.definitions
        definitions.append(Definition(replace(change, position=len(definitions)), line, end_line or line, list(code)))


def _flavor_after(words: Sequence[Word], start: int) -> tuple[str | None, int]:
    """What a CREATE, an ALTER or a DROP is of, and where its name starts."""
    if words[start].keyword not in ("CREATE", "ALTER", "DROP"):
        return None, start
    if keyword_at(words, start - 1) in _BEFORE_PRIVILEGE or keyword_at(words, start - 2) == "PUBLICATION":
        return None, start
    reach = _MOST_MODIFIERS if words[start].keyword == "CREATE" else 2
    for position in range(start + 1, start + 1 + reach):
        keyword = keyword_at(words, position)
        if keyword in _NOT_OF_THE_SCHEMA:
            break
        if keyword in _FLAVORS:
            position += 1
            while keyword_at(words, position) in ("IF", "NOT", "EXISTS", "ONLY"):
                position += 1
            return _FLAVORS[keyword], position
    return None, start


def _after(keyword: str, words: Sequence[Word]) -> Sequence[Word]:
    return next((words[at + 1 :] for at, word in enumerate(words) if word.keyword == keyword), ())


def _has_body(words: Sequence[Word], start: int) -> bool:
    keywords = (words[position].keyword for position in range(start, len(words)))
    return next((keyword for keyword in keywords if keyword in ("AS", ";")), None) == "AS"


def _end_of_alteration(words: Sequence[Word], start: int) -> int:
    for position in range(start + 1, len(words)):
        is_next = words[position].keyword in (";", "END", "IF", "EXEC", "UPDATE", "INSERT", "PRINT")
        if (is_next and keyword_at(words, position - 1) not in ("COLUMN", "ADD", "DROP", "ON")) or _flavor_after(
            words, position
        )[0]:
            return position
    return len(words)


def _end_of_routine(words: Sequence[Word], start: int, *, runs_on: bool) -> int:
    """T-SQL's runs to the end of its batch; the others end at a semicolon outside all blocks."""
    depth = 0
    for position in range(start, len(words)):
        keyword = words[position].keyword
        if keyword == "CREATE" and _flavor_after(words, position)[0] not in (None, "table"):
            return position
        if keyword == "BEGIN" or (keyword == "CASE" and keyword_at(words, position - 1) != "END"):
            depth += 1
        elif keyword == "END" and keyword_at(words, position + 1) not in ("IF", "LOOP", "WHILE", "REPEAT"):
            depth -= 1
        elif keyword == ";" and depth <= 0 and not runs_on:
            return position
    return len(words)
