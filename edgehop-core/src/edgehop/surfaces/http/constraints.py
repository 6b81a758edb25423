"""Whether a piece of a URL satisfies one of ASP.NET's route constraints."""

import re
from enum import IntEnum

from edgehop.surfaces.http.templates import Constraint
from edgehop.surfaces.http.urls import HOLE, Value


class Verdict(IntEnum):
    NO = 0
    UNLIKELY = 1
    MAYBE = 2
    YES = 3


_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_NUMBER = re.compile(r"[+-]?[0-9.,]+(?:e[+-]?[0-9]+)?")
_BITS = {"int": 32, "long": 64}
_FORMS = {
    "decimal": _NUMBER,
    "double": _NUMBER,
    "float": _NUMBER,
    "bool": re.compile(r"true|false"),
    "guid": re.compile(r"[{(]?[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}[)}]?"),
    "datetime": re.compile(r"[0-9]{1,4}[-. ][0-9a-z]+[-. ][0-9].*"),
    "alpha": re.compile(r"[a-z]+"),
    "file": re.compile(r".*\.[^./]+\.*"),
    "nonfile": re.compile(r"(?:.*/)?[^./]*\.*"),
    "required": re.compile(r".+"),
}
# The constraints that hold for every value of a type.
_SATISFIED_BY = {
    "int": {"int", "long", "decimal", "double", "float"},
    "bool": {"bool"},
    "guid": {"guid"},
    "string": set(),
}
_OF_A_TYPE = {"datetime"}.union(*_SATISFIED_BY.values())


def judge(constraint: Constraint, value: Value) -> Verdict:
    """A custom constraint is always MAYBE. So is `regex`: a repository's expression could run for ever."""
    if HOLE in value.text:
        return _judge_unknown(constraint.name, value)
    if constraint.name == "apiversion" and constraint.argument:  # the versions that the action declares
        return Verdict.MAYBE if plain_version(value.text) in constraint.argument.split(",") else Verdict.NO
    form = _FORMS.get(constraint.name)
    holds = bool(form.fullmatch(value.text)) if form else _within_bounds(constraint, value.text)
    return Verdict.MAYBE if holds is None else Verdict.YES if holds else Verdict.NO


def plain_version(version: str) -> str:
    """One spelling for an API version: `1.0-Beta` is `1-beta`."""
    number, dash, status = version.lower().partition("-")
    return number.removesuffix(".0") + dash + status


def _judge_unknown(name: str, value: Value) -> Verdict:
    if name not in _OF_A_TYPE:
        return Verdict.MAYBE
    if value.text != HOLE or value.type == "string":
        return Verdict.UNLIKELY
    if value.type not in _SATISFIED_BY:
        return Verdict.MAYBE
    return Verdict.YES if name in _SATISFIED_BY[value.type] else Verdict.NO


def _within_bounds(constraint: Constraint, text: str) -> bool | None:
    if bits := _BITS.get(constraint.name):
        return bool(_INTEGER.fullmatch(text)) and -(1 << bits - 1) <= int(text) < 1 << bits - 1
    arguments = [argument.strip() for argument in constraint.argument.split(",")]
    if not all(map(_INTEGER.fullmatch, arguments)):
        return None
    low, high = int(arguments[0]), int(arguments[-1])
    if constraint.name in ("length", "minlength", "maxlength"):
        size = len(text)
    elif constraint.name not in ("range", "min", "max"):
        return None
    elif _INTEGER.fullmatch(text):
        size = int(text)
    else:
        return False
    return (constraint.name.startswith("max") or size >= low) and (constraint.name.startswith("min") or size <= high)
