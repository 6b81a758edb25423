"""Joins, formats and edits texts that have holes."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product
from typing import Final

from edgehop.frameworks.terms import HOLE
from edgehop.frameworks.values import MOST_OPTIONS, Hole, Pieces, Text, Unknown, Value, choice

_LONGEST_TEXT: Final = 20_000  # an SQL statement can be long
_UNKNOWN: Final[Pieces] = (Hole(),)


def joined(parts: Iterable[Value]) -> Value:
    found: list[Pieces] = [()]
    for part in parts:
        endings = _spellings(part)
        longer = []
        for start in found:
            # A query is where most of a URL's alternatives lie, and they would crowd out those of its path.
            is_query = len(endings) > 1 and any(isinstance(piece, str) and "?" in piece for piece in start)
            longer += [_merged(start + ending) for ending in ([_UNKNOWN] if is_query else endings)]
        found = list(dict.fromkeys(longer))[:MOST_OPTIONS]
    return _value(found)


def formatted(template: Value, place: re.Pattern[str], argument: Callable[[str], Value]) -> Value:
    """`argument` is given each place's name or number. Places that have neither are counted."""
    results = []
    for pieces in _spellings(template):
        parts: list[Value] = []
        count = 0
        for piece in pieces:
            end = 0
            for found in place.finditer(piece) if isinstance(piece, str) else ():
                parts += [Text((found.string[end : found.start()],)), argument(found[1] or str(count))]
                end, count = found.end(), count + 1
            parts.append(Text((piece[end:] if isinstance(piece, str) else piece,)))
        results.append(joined(parts))
    return choice(results)


def replaced(subject: Value, old: Value, new: Value) -> Value:
    sought, *others = _spellings(old)
    if others or len(sought) != 1 or not isinstance(sought[0], str):
        return Unknown(None)
    results = []
    for pieces, filling in islice(product(_spellings(subject), _spellings(new)), MOST_OPTIONS):
        changed: list[str | Hole] = []
        for piece in pieces:
            first, *rest = piece.split(sought[0]) if isinstance(piece, str) else (piece,)
            changed += [first, *(part for after in rest for part in (*filling, after))]
        results.append(_merged(changed))
    return _value(results)


def edited(subject: Value, function: Callable[[str], str | None]) -> Value:
    results = []
    for pieces in _spellings(subject):
        holes = (piece for piece in pieces if isinstance(piece, Hole))
        changed = function("".join(piece if isinstance(piece, str) else HOLE for piece in pieces))
        if changed is not None:
            first, *rest = changed.split(HOLE)
            results.append(_merged([first, *(part for after in rest for part in (next(holes, Hole()), after))]))
    return _value(results or [_UNKNOWN])


def _spellings(value: Value) -> list[Pieces]:
    return list(dict.fromkeys(option.pieces() for option in value.options())) or [_UNKNOWN]


def _value(spellings: Sequence[Pieces]) -> Value:
    return choice([Text(pieces) for pieces in spellings])


def _merged(pieces: Iterable[str | Hole]) -> Pieces:
    merged: list[str | Hole] = []
    for piece in pieces:
        if merged and isinstance(piece, str) and isinstance(merged[-1], str):
            merged[-1] += piece
        elif piece != "":
            merged.append(piece)
    length = sum(len(piece) if isinstance(piece, str) else 2 for piece in merged)
    return tuple(merged) if length <= _LONGEST_TEXT else _UNKNOWN
