"""The constant that an annotation's argument stands for, as `edgehop.Attribute` keeps it."""

import math
import re
from typing import TypeAlias

Constant: TypeAlias = "str | int | float | bool | list[Constant] | None"

_WORDS = {"true": True, "false": False, "null": None, "nil": None, "none": None, "nullptr": None}
_INTEGER = re.compile(r"(-?(?:0[xob][\da-f]+|\d+))(?:[ul]*|[iu](?:\d+|size))")
_REAL = re.compile(r"(-?[\d.]+(?:e[-+]?\d+)?)(?:[fdl]|f32|f64)?")
_OCTAL = re.compile(r"-?0[0-7]+")
_WIDEST = 2**63


def of_literal(spelling: str) -> Constant:
    """A number, truth value or character as any of the languages writes it. Other words stand for themselves."""
    word = spelling.lower()
    if word in _WORDS:
        return _WORDS[word]
    if not re.match(r"-?\.?\d", word):
        return spelling.strip("'")
    digits = re.sub(r"[_']", "", word)
    try:
        if whole := _INTEGER.fullmatch(digits):
            number = int(whole[1], 8 if _OCTAL.fullmatch(whole[1]) else 0)
            return number if abs(number) < _WIDEST else None
        if (real := _REAL.fullmatch(digits)) and math.isfinite(float(real[1])):
            return float(real[1])
    except ValueError:
        pass
    return None
