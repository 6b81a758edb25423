"""The expressions of `#if` and `#elif`."""

from collections.abc import Set

from edgehop import lazy_pattern

_TOKEN = lazy_pattern(r"\w+|&&|\|\||[!=]=|[!()]")
_PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3, "!": 4}
_SIMPLE = lazy_pattern(r"!?\w+")


def holds(condition: str, defines: Set[str]) -> bool:
    """Evaluate by the shunting-yard method. A malformed condition is false."""
    values: list[bool] = []
    pending: list[str] = []

    def reduce(precedence: int) -> None:
        while pending and _PRECEDENCE.get(pending[-1], 0) >= precedence:
            operator, right = pending.pop(), values.pop()
            if operator == "!":
                values.append(not right)
            else:
                left = values.pop()
                results = {"||": left or right, "&&": left and right, "==": left == right, "!=": left != right}
                values.append(results[operator])

    try:
        for token in _TOKEN.findall(condition):
            if token in "(!":
                pending.append(token)
            elif token == ")":
                reduce(1)
                pending.pop()
            elif token in _PRECEDENCE:
                reduce(_PRECEDENCE[token])
                pending.append(token)
            else:
                values.append(token == "true" or token in defines)
        reduce(1)
    except IndexError:
        return False
    return values == [True]


def negation(condition: str) -> str:
    if not _SIMPLE.fullmatch(condition):
        return f"!({condition})"
    return condition[1:] if condition[0] == "!" else "!" + condition


def conjunction(conditions: list[str]) -> str:
    if len(conditions) == 1:
        return conditions[0]
    return " && ".join(f"({part})" if "||" in part and not part.startswith("!(") else part for part in conditions)
