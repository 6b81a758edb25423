"""Answers as replies, which never pass a size that an agent can afford."""

from collections.abc import Callable
from typing import Final

import msgspec

from edgehop import EdgeHopError
from edgehop.queries import Answer, Page
from edgehop_tools.catalog import Tool
from edgehop_tools.terminal import printable
from edgehop_tools.text import lines_of

MAX_REPLY: Final = 23_500  # characters; leaves the protocol's envelope room under 24,000
_CUT: Final = "\n[Cut here: the reply was too long.]"


def reply(tool: Tool, answer: Answer, format_: str) -> str:
    """The answer as text or JSON, shortened if need be."""
    if format_ == "text":
        return clipped(_fitted(answer, lambda shown: "\n".join(map(printable, lines_of(tool, shown)))))
    text = _fitted(answer, lambda shown: msgspec.json.encode(shown).decode("utf-8"))
    if _size(text) > MAX_REPLY:
        raise EdgeHopError(f"The answer does not fit in {MAX_REPLY} characters of JSON; ask with format 'text'.")
    return text


def clipped(text: str) -> str:
    """The text, or as much of it as fits."""
    while (size := _size(text)) > MAX_REPLY:
        text = text[: len(text) * MAX_REPLY // size - 2 * len(_CUT)] + _CUT
    return text


def _size(value: object) -> int:
    """In characters, as it travels: quoted inside the protocol's JSON."""
    return len(msgspec.json.encode(value).decode("utf-8"))


def _fitted(answer: Answer, render: Callable[[Answer], str]) -> str:
    """Shortens the largest list, again and again, until the rendering fits or no list can give more."""
    kept: dict[str, int] = {}
    shown = answer
    while (size := _size(text := render(shown))) > MAX_REPLY:
        lists = {
            name: value
            for name in shown.__struct_fields__
            if isinstance(value := getattr(shown, name), list) and len(value) > 1 and name != "incomplete"
        }
        if not lists:
            break
        largest = max(lists, key=lambda name: _size(lists[name]))
        kept[largest] = max(1, int(len(lists[largest]) * 0.95 * MAX_REPLY / size))
        shown = _shortened(answer, kept)
    return text


def _shortened(answer: Answer, kept: dict[str, int]) -> Answer:
    shown = msgspec.structs.replace(answer, incomplete=list(answer.incomplete))
    for name, count in kept.items():
        whole = getattr(answer, name)
        setattr(shown, name, whole[:count])
        if isinstance(shown, Page) and name == shown.paged:
            shown.end_at(count)
        else:
            shown.incomplete.append(f"To fit the reply, '{name}' shows {count} of {len(whole)}; the CLI shows all.")
    return shown
