"""Tells a name that is written as a reference from the same word in prose or in a comment."""

import re
from typing import Final

from edgehop.patterns import lazy_pattern

_PLAIN_WORD: Final = lazy_pattern(r"""["'(]?[^\W\d_]+(?:['\u2019-][^\W\d_]+)?["')]?[.,:;!?\u2026]*["']?,?""")
_PLACEHOLDER: Final = lazy_pattern(r"""["'(]?(?:\$?\{[^{}]*\}|%\w)["')]?[.,:;!?]*""")
_QUERY: Final = lazy_pattern(
    r"\b(?:SELECT|FROM|WHERE|JOIN|VALUES|SET|AND|AS|BY)\b"
    r"|(?i:\bselect\b.+\bfrom\b|\binsert into\b|\bupdate \S+ set\b|\b(?:order|group) by\b|\w (?:asc|desc)\s*(?:,|$))"
)
# Each alternative starts with a plain character, which lets the search skip all others.
_COMMENT: Final = lazy_pattern(
    r"<!--.*?(?:-->|\Z)|\n[ \t]*/\*.*?(?:\*/|\Z)"
    r"|/(?<!\S/)/[^\n]*|#(?<!\S#)(?=[\s#]|$)[^\n]*"
    r"|\n[ \t]*(?:#(?![!\[]|define)|;|--\s)[^\n]*",  # elsewhere in a line, these may be part of a command
    re.DOTALL | re.MULTILINE,
)
_WORD_BREAK: Final = lazy_pattern(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[^\W_]_+[^\W_]")


def is_coined(name: str) -> bool:
    """Whether it is made of several words, such as `SweepNightly`, and so is no word of any language."""
    return bool(_WORD_BREAK.search(name))


def without_comments(text: str) -> str:
    """Less what is a comment in the common formats, every line staying where it was."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), f"\n{text}")[1:]


def is_prose(line: str, start: int, end: int) -> bool:
    """Whether the name at that place is a word among words, as in "Could not Save the file"."""
    before, after = line[max(start - 200, 0) : start], line[end : end + 200]
    if (
        re.search(r"\w(?:\.|::|->)$", before)
        or re.match(r"\(|\.\w", after)
        or _QUERY.search(before + line[start:end] + after)
    ):
        return False
    # The stretch around it: within the same quotes, or between the same tags.
    before, after = re.split(r'["<>]', before)[-1], re.split(r'["<>]', after)[0]
    if before.count("{") > before.count("}") and re.search(r"\{\{|\{\w+\s", before):
        return False  # a template's expression, or a markup extension such as {Binding Total}
    others = (before + "\0" + after).split()
    neighbours = [word for word in others if "\0" not in word]
    plain = [word for word in neighbours if _PLAIN_WORD.fullmatch(word) and not is_coined(word)]
    is_list = all(word.endswith(",") for word in others[:-1])
    is_setting = len(others) == 2 and others[0].endswith(":")
    if is_list or is_setting or not plain or (len(others) == 2 and "\0:" in others[0]):
        return False
    return 2 * (len(plain) + sum(bool(_PLACEHOLDER.fullmatch(word)) for word in neighbours)) > len(neighbours)
