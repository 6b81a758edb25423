"""What one script does to the schema. Only the names matter, so a dialect's many options are passed over unread."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from edgehop_wiring.sql.records import Change, Name
from edgehop_wiring.sql.statements import end_of
from edgehop_wiring.sql.tokens import UnreadableSqlError, Word, dialect_of, keyword_at, listed, name_at, words_of

_FLAVORS: Final = {"TABLE": "table", "VIEW": "view", "PROC": "procedure"} | {
    word.upper(): word for word in ("procedure", "function", "trigger")
}
_NO_COLUMN: Final = frozenset(
    """CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK INDEX KEY FULLTEXT SPATIAL EXCLUDE LIKE PERIOD DEFAULT
    PARTITION""".split()  # noqa: SIM905
)
_NOT_OF_THE_SCHEMA: Final = ("TEMP", "TEMPORARY", "TYPE", "INDEX", "SCHEMA", "POLICY", ";", "(")
_MOST_MODIFIERS: Final = 14  # as in `CREATE OR REPLACE ALGORITHM = MERGE DEFINER = a@b VIEW`
_BATCH_END: Final = re.compile(
    r"--.*|/\*(?s:.*?)\*/|(?P<end>^[ \t]*GO(?:[ \t]+\d+)?[ \t;]*(?:--.*)?$)", re.IGNORECASE | re.MULTILINE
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
        flavor, position = _flavor_after(words, start)
        name, end = name_at(words, position)
        if not (flavor and name):
            return start
        line = words[end - 1].line
        if verb == "DROP":
            self._add(Change("drop", name, flavor), line)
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
        if body and body[0].keyword in ("OWNER", "RENAME", "SET", "ENABLE", "DISABLE"):  # an ALTER that defines nothing
            return end
        code = [Text(text[body[0].start : body[-1].end], body[0].line)] if body else []
        code += [
            Text(word.text, word.line)
            for at, word in enumerate(body)
            if word.is_string and keyword_at(body, at - 1) == "AS"
        ]
        self._add(change, words[start - 1].line, words[end - 1].line + words[end - 1].text.count("\n"), code)
        return end

    def _columns(self, table: Name, items: Sequence[Sequence[Word]]) -> None:
        for first, *rest in filter(None, items):
            if first.is_name and first.keyword.partition(" ")[0] not in _NO_COLUMN:
                self._add(Change("add", table, column=first.text), first.line, (rest or [first])[-1].line)

    def _alterations(self, table: Name, words: Sequence[Word]) -> None:
        action = ""
        for item in listed(words):
            if item[0].keyword in ("ADD", "DROP", "RENAME", "CHANGE", "ALTER", "MODIFY", "WITH"):
                action, item = item[0].keyword, item[1:]  # T-SQL's `ADD a INT, b INT` says it once
            rest = [word for word in item if word.keyword not in ("COLUMN", "IF", "NOT", "EXISTS")]
            if not rest or rest[0].keyword.partition(" ")[0] in _NO_COLUMN:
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
    reach = _MOST_MODIFIERS if words[start].keyword == "CREATE" else 2
    for position in range(start + 1, start + 1 + reach):
        keyword = keyword_at(words, position)
        if keyword in _NOT_OF_THE_SCHEMA or keyword in ("COLUMN", "CONSTRAINT"):
            break
        if keyword in _FLAVORS:
            position += 1
            while keyword_at(words, position) in ("IF", "NOT", "EXISTS", "ONLY"):
                position += 1
            return _FLAVORS[keyword], position
    return None, start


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
