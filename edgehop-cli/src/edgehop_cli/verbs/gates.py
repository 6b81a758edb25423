"""For CI: the answers that can fail a job, and their text as Markdown for a pull request."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final, NamedTuple

if TYPE_CHECKING:  # each would import its query
    from edgehop.queries import Changes, Cycles, Unused


FAILED: Final = 3  # the exit code, which no error has
_RISKS: Final = ("low", "medium", "high")


class Gate(NamedTuple):
    choices: tuple[str, ...]  # of `--fail-on`
    fails: Callable[[Any, str], bool]


def _is_too_risky(answer: Changes, level: str) -> bool:
    if level == "uncertain":
        return not answer.certain
    return answer.risk is not None and _RISKS.index(answer.risk.level) >= _RISKS.index(level)


def _has_unused(answer: Unused, which: str) -> bool:
    return bool(answer.totals["certain"] or (which == "any" and any(answer.totals.values())))


def _has_cycles(answer: Cycles, _: str) -> bool:
    return bool(answer.total)


GATES: Final[Mapping[str, Gate]] = {
    "detect_changes": Gate((*_RISKS, "uncertain"), _is_too_risky),
    "unused": Gate(("certain", "any"), _has_unused),
    "cycles": Gate(("any",), _has_cycles),
}


def markdown(verb: str, lines: Iterable[str]) -> Iterator[str]:
    """Headings stand over indented lines. All that may hold a repository's text is code, so that it stays text."""
    yield f"### EdgeHop: {verb}"
    for line in lines:
        if line.startswith(" "):
            yield f"- {_code(line.strip())}"
        else:
            is_plain = re.fullmatch(r"[A-Za-z0-9 ,;:()]*\.?", line)
            text = line if is_plain else _code(line)
            yield from ("", f"**{text}**" if line.endswith(":") else text)


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}"
