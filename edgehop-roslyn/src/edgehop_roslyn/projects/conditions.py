"""MSBuild's `Condition` attribute."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from edgehop_roslyn.projects.frameworks import version
from edgehop_roslyn.projects.properties import closing

_TOKEN = re.compile(r"\s*(?:(==|!=|<=|>=|[<>!(),])|([\w.+-]+)|(')|[$@%](?=\())")
_IN_STRING = re.compile(r"'|[$@%]\(")
_NUMBER = re.compile(r"[vV]?\d+(\.\d+)*")
_BOOLEANS = dict.fromkeys(("true", "on", "yes", "!false", "!off", "!no"), "true") | dict.fromkeys(
    ("false", "off", "no", "!true", "!on", "!yes"), "false"
)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Operation(NamedTuple):
    operator: str
    operands: tuple["Tree", ...]


Tree = Operation | str  # a text is not yet expanded
_FALSE = "false"


def holds(condition: str, expand: Callable[[str], str], exists: Callable[[str], bool]) -> bool:
    """A condition that cannot be read is false."""

    def value(tree: Tree) -> str:
        return expand(tree) if isinstance(tree, str) else str(test(tree))

    def test(tree: Tree) -> bool:
        match tree:
            case Operation("or", operands):
                return any(map(test, operands))
            case Operation("and", operands):
                return all(map(test, operands))
            case Operation("!", (operand,)):
                return not test(operand)
            case Operation("exists", (operand,)):
                return exists(value(operand))
            case Operation("hastrailingslash", (operand,)):
                return value(operand).endswith(("/", "\\"))
            case Operation("==" | "!=" as sign, (left, right)):
                return _equal(value(left).lower(), value(right).lower()) is (sign == "==")
            case Operation(sign, (left, right)):
                first, second = value(left), value(right)
                numeric = _NUMBER.fullmatch(first) and _NUMBER.fullmatch(second)
                return bool(numeric and _ORDERINGS[sign](version(first), version(second)))
            case _:
                return _BOOLEANS.get(value(tree).lower()) == "true"

    return not condition.strip() or test(_parse(condition))


def _equal(left: str, right: str) -> bool:
    if left[:1].isdigit() and right[:1].isdigit():
        try:
            return float(left) == float(right)
        except ValueError:
            return left == right
    return _BOOLEANS.get(left, left) == _BOOLEANS.get(right, right)


@lru_cache(maxsize=4096)
def _parse(condition: str) -> Tree:
    try:
        tokens = _tokens(condition.strip())[::-1]
        tree = _junction(tokens, "or")
    except (ValueError, IndexError):
        return _FALSE
    return _FALSE if tokens else tree


def _tokens(text: str) -> list[tuple[str, str]]:
    tokens, at = [], 0
    while at < len(text):
        token = _TOKEN.match(text, at)
        if not token:
            raise ValueError(text)
        at = token.end()
        sign, word, quote = token.groups()
        if sign:
            tokens.append((sign, ""))
        elif word:
            tokens.append((word.lower() if word.lower() in ("and", "or") else "word", word))
        elif quote:
            at = _string_end(text, at)
            tokens.append(("text", text[token.end() : at - 1]))
        else:
            at = _expression_end(text, at)
            tokens.append(("text", text[token.end() - 1 : at]))
    return tokens


def _expression_end(text: str, opening: int) -> int:
    end = closing(text, opening)
    if end < 0:
        raise ValueError(text)
    return end + 1


def _string_end(text: str, at: int) -> int:
    while found := _IN_STRING.search(text, at):
        if found[0] == "'":
            return found.end()
        at = _expression_end(text, found.end() - 1)
    raise ValueError(text)


def _take(tokens: list[tuple[str, str]], *kinds: str) -> str | None:
    return tokens.pop()[0] if tokens and tokens[-1][0] in kinds else None


def _junction(tokens: list[tuple[str, str]], word: str) -> Tree:
    operands: list[Tree] = []
    while not operands or _take(tokens, word):
        operands.append(_junction(tokens, "and") if word == "or" else _comparison(tokens))
    return operands[0] if len(operands) == 1 else Operation(word, tuple(operands))


def _comparison(tokens: list[tuple[str, str]]) -> Tree:
    left = _operand(tokens)
    sign = _take(tokens, "==", "!=", *_ORDERINGS)
    return Operation(sign, (left, _operand(tokens))) if sign else left


def _operand(tokens: list[tuple[str, str]]) -> Tree:
    kind, text = tokens.pop()
    if kind == "!":
        return Operation("!", (_operand(tokens),))
    if kind == "(" or (kind == "word" and _take(tokens, "(")):
        inner = _junction(tokens, "or")
        if not _take(tokens, ")") or text.lower() not in ("", "exists", "hastrailingslash"):
            raise ValueError(text)
        return Operation(text.lower(), (inner,)) if text else inner
    if kind not in ("text", "word"):
        raise ValueError(kind)
    return text
