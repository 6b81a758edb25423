"""Finds the statements among procedural code, which no parser takes in every dialect. T-SQL needs no semicolons.

IF EXISTS (SELECT 1 FROM A) BEGIN UPDATE A SET n = 1 EXEC Log END
           ---------------        ------------------
"""

from collections.abc import Iterator, Sequence
from typing import Final

from edgehop_wiring.sql.tokens import Word, keyword_at

_STARTS: Final = frozenset(["SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "REPLACE", "WITH"])
_ENDS: Final = frozenset(
    """; BEGIN DECLARE IF WHILE RETURN EXEC EXECUTE CALL PRINT THROW RAISERROR RAISE COMMIT ROLLBACK OPEN CLOSE
    DEALLOCATE CREATE ALTER DROP GRANT LOOP BREAK GOTO WAITFOR OPTION PERFORM""".split()  # noqa: SIM905
)
_CONTINUES_AFTER: Final = frozenset(["UNION", "ALL", "EXCEPT", "INTERSECT", "THEN", "DO", "FOR", "KEY", "OR"])
# What follows one of these is a name or a function, as in `SELECT open` and MySQL's `= IF(…)`.
_BEFORE_OPERAND: Final = frozenset(
    ". , = < > <= >= <> + - * / SELECT DISTINCT FROM JOIN WHERE AND NOT ON AS SET HAVING".split()  # noqa: SIM905
) | {"ORDER BY", "GROUP BY"}
_NO_STATEMENT_AFTER: Final = frozenset(["AFTER", "BEFORE", "OF", "FOR", "OR", ",", "GRANT"])  # a trigger's events
_ACTIONS: Final = frozenset(["CASCADE", "SET", "NO", "RESTRICT"])  # `ON DELETE CASCADE`


def statements(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Each query, and each statement that changes rows."""
    position = 0
    while position < len(words):
        is_event = words[position].keyword != "SELECT" and keyword_at(words, position - 1) in _NO_STATEMENT_AFTER
        if _starts(words, position) and not is_event and keyword_at(words, position + 1) not in _ACTIONS:
            end = end_of(words, position)
            yield words[position:end]
            position = end
        else:
            position += 1


def end_of(words: Sequence[Word], start: int) -> int:
    """The position after the statement."""
    verb, depth, cases = words[start].keyword, 0, 0
    awaited = {"WITH": _STARTS, "INSERT": {"SELECT", "WITH", "SET"}, "UPDATE": {"SET"}}.get(verb, set())
    for position in range(start + 1, len(words)):
        keyword = words[position].keyword
        depth += (keyword == "(") - (keyword == ")")
        if depth < 0 or keyword == ";":
            return position
        cases += keyword == "CASE"
        if cases:
            cases -= keyword == "END"
        elif depth or keyword_at(words, position - 1) in _CONTINUES_AFTER:
            continue
        elif keyword in awaited:
            return end_of(words, position)
        elif keyword == "VALUES":
            awaited = set()
        elif keyword == "SET":
            if keyword_at(words, position - 1) != "UPDATE":
                return position
        elif keyword in ("END", "ELSE") or _starts(words, position) or _ends(words, position):
            return position
    return len(words)


def _starts(words: Sequence[Word], position: int) -> bool:
    keyword, following = words[position].keyword, keyword_at(words, position + 1)
    if keyword == "WITH":  # and not a hint or an option
        third, fourth = keyword_at(words, position + 2), keyword_at(words, position + 3)
        is_named_query = third == "(" or (third == "AS" and fourth in ("(", "MATERIALIZED", "NOT"))
        return following == "RECURSIVE" or (following != "(" and is_named_query)
    return keyword in _STARTS and (keyword == "SELECT" or following != "(")  # `REPLACE(…)` is a function


def _ends(words: Sequence[Word], position: int) -> bool:
    return words[position].keyword in _ENDS and keyword_at(words, position - 1) not in _BEFORE_OPERAND
