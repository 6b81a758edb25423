"""Shortens an answer's lists until it fits a size, and has it say what is missing."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from typing import Any, Final

import msgspec

from edgehop import Queries
from edgehop.queries import Answer, Page
from edgehop_tools.catalog import Tool
from edgehop_tools.text import lines_of

_LONGEST_PAGE: Final = 200  # more than a reply holds, for the queries that have no limit of their own
_MAIN_SHARE: Final = 3  # the list that comes in pages keeps so many entries for one of each other list
_KEPT_WHOLE: Final = ("incomplete", "unresolved", "columns")
_ASKED_FOR: Final = ("source", "calls", "trace")  # they have bounds of their own


def takes_budget(tool: Tool, arguments: dict[str, Any]) -> bool:
    """Whether the length of the answer is left to us: there is a `limit`, which the caller did not give."""
    has_limit = any(each.name == "limit" for each in Queries.describe(tool.name)[1])
    is_own_text = not tool.added and tool.name not in ("sql", "cypher")
    return has_limit and is_own_text and arguments.get("limit") is None


def bounded(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with a limit where neither they nor the query have one."""
    is_unlimited = any(each.name == "limit" and each.default is None for each in Queries.describe(tool.name)[1])
    return arguments | {"limit": _LONGEST_PAGE} if is_unlimited and arguments.get("limit") is None else arguments


def brief(tool: Tool, answer: Answer, size: int) -> Answer:
    """The answer with about so many characters of text, besides any source that was asked for."""
    asked_for: dict[str, Any] = {name: [] for name in _ASKED_FOR if isinstance(getattr(answer, name, None), list)}

    def fits(shown: Answer) -> bool:
        return sum(len(line) + 1 for line in lines_of(tool, msgspec.structs.replace(shown, **asked_for))) <= size

    return fitted(answer, fits, "a 'limit' shows more", spared=asked_for)


def fitted(answer: Answer, fits: Callable[[Answer], bool], remedy: str, spared: Collection[str] = ()) -> Answer:
    """The answer with its lists cut to the greatest length that fits, but to no fewer than one entry."""
    if fits(answer):
        return answer
    lists = {
        name: value
        for name in answer.__struct_fields__
        if isinstance(value := getattr(answer, name), list) and name not in (*_KEPT_WHOLE, *spared)
    }
    lengths = range(1, _MAIN_SHARE * max(map(len, lists.values()), default=0) + 1)
    fitting = bisect_left(lengths, True, key=lambda length: not fits(_shortened(answer, lists, length, remedy)))
    return _shortened(answer, lists, max(fitting, 1), remedy)


def _shortened(answer: Answer, lists: dict[str, list[Any]], length: int, remedy: str) -> Answer:
    shown = msgspec.structs.replace(answer)
    wire_names = dict(zip(answer.__struct_fields__, answer.__struct_encode_fields__, strict=True))
    totals, cuts = dict(getattr(answer, "totals", {})), []
    for name, whole in lists.items():
        is_paged = isinstance(answer, Page) and name == answer.paged
        count = length if is_paged else max(1, length // _MAIN_SHARE)
        if count >= len(whole):
            continue
        setattr(shown, name, whole[:count])
        if isinstance(shown, Page) and is_paged:
            shown.end_at(count)
        else:
            total = totals.setdefault(wire_names[name], len(whole))
            cuts.append(f"'{name}' shows {count} of {total}")
    if hasattr(shown, "totals"):
        shown.totals = totals
    if cuts:
        shown.incomplete = [*answer.incomplete, f"To fit the reply, {', '.join(cuts)}; {remedy}."]
    return shown
