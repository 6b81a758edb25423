"""SQL text as words. sqlglot's tokenizers know each dialect's quotes, strings and comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from edgehop_wiring.sql.records import Name

if TYPE_CHECKING:
    from sqlglot import Tokenizer

_SIGNS: Final = (  # the first that is found decides
    ("tsql", r"^[ \t]*GO[ \t]*$"),
    ("mysql", r"^[ \t]*DELIMITER\b|\bAUTO_INCREMENT\b|\bENGINE\s*="),
    ("postgres", r"\$\w*\$|\bplpgsql\b"),
    ("mysql", r"`\w+`"),
    ("tsql", r"(?<![\w\])])\[[^\W\d][\w ]*\]|\bEXEC\s|\bDECLARE\s+@|\bTOP(?:\s*\(|\s+\d)"),
    ("tsql", r"\b(?:PROC|PROCEDURE|FUNCTION)\s+[\w.]+(?:[\s(]+@|\s+AS\b)"),
    ("sqlite", r"\bAUTOINCREMENT\b|\bPRAGMA\b|\bOR\s+(?:IGNORE|REPLACE)\s+INTO\b"),
)

# To pass over before the dialect is known. A string ends with its line, so that a stray quote hides little.
COMMENT_OR_STRING: Final = r"--.*|/\*(?s:.*?)(?:\*/|\Z)|'[^'\n]*'"


class Word(NamedTuple):
    text: str  # less its quotes
    keyword: str  # the same in upper case; empty if it was quoted
    line: int
    start: int
    end: int
    is_string: bool = False

    @property
    def is_name(self) -> bool:
        return not self.is_string and (not self.keyword or self.text.replace("$", "_").isidentifier())


class UnreadableSqlError(Exception):
    """A quote or a comment is never closed."""


def dialect_of(text: str) -> str:
    text = re.sub(COMMENT_OR_STRING, " ", text)
    return next((name for name, sign in _SIGNS if re.search(sign, text, re.IGNORECASE | re.MULTILINE)), "postgres")


def words_of(text: str, dialect: str, first_line: int = 1) -> list[Word]:
    from sqlglot.errors import TokenError

    try:
        tokens = _tokenizer(dialect).tokenize(text)
    except TokenError as error:
        raise UnreadableSqlError from error
    words: list[Word] = []
    line, counted = first_line, 0
    for token in tokens:
        line += text.count("\n", counted, token.start)
        counted, kind = token.start, token.token_type.name
        is_string = kind.endswith("STRING")
        keyword = "" if is_string or kind == "IDENTIFIER" else " ".join(token.text.upper().split())
        if words and words[-1].text == words[-1].keyword == "@":  # `@End` is a variable, and no keyword
            words[-1] = Word(f"@{token.text}", "@", line, words[-1].start, token.end + 1)
            continue
        words.append(Word(token.text, keyword, line, token.start, token.end + 1, is_string))
    return words


def keyword_at(words: Sequence[Word], position: int) -> str:
    return words[position].keyword if 0 <= position < len(words) else ""


def name_at(words: Sequence[Word], position: int) -> tuple[Name | None, int]:
    """The dotted name that starts there, and the position after it. A variable or a temporary table has none."""
    parts = []
    while position < len(words) and words[position].is_name:
        parts.append(words[position].text)
        position += 1
        if keyword_at(words, position) != ".":
            break
        while keyword_at(words, position) == ".":  # T-SQL's `database..table`
            position += 1
    return (Name.of(*parts) if parts and not parts[-1].startswith(("#", "@")) else None), position


def listed(words: Iterable[Word]) -> list[list[Word]]:
    """The items between commas, up to the bracket that closes the list."""
    items: list[list[Word]] = [[]]
    depth = 0
    for word in words:
        depth += (word.keyword == "(") - (word.keyword == ")")
        if depth < 0:
            break
        if word.keyword == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(word)
    return [item for item in items if item]


@cache
def _tokenizer(dialect: str) -> Tokenizer:
    from sqlglot import Dialect

    rules = Dialect.get_or_raise(dialect)
    # By default, all that follows a command such as EXEC is swallowed as one string.
    plain: type[Tokenizer] = type("Plain", (rules.tokenizer_class,), {"COMMANDS": set()})
    return plain(dialect=rules)
