"""Answers as replies, which never pass a size that an agent can afford."""

from typing import Final

import msgspec

from edgehop import EdgeHopError
from edgehop.queries import Answer
from edgehop_tools.catalog import Tool
from edgehop_tools.fitting import brief, fitted
from edgehop_tools.terminal import printable
from edgehop_tools.text import lines_of

MAX_REPLY: Final = 23_500  # characters; leaves the protocol's envelope room under 24,000
BRIEF_REPLY: Final = 2000  # characters of text, where the server's format is text and the call gives no limit
_REPLIES_KEPT: Final = 500
_CUT: Final = "\n[Cut here: the reply was too long.]"


class Replies:
    """Keeps the latest. Fitting an answer takes rendering it many times, which costs more than a repeated question."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, str, bool], tuple[Answer, str]] = {}

    def to(self, tool: Tool, arguments: object, answer: Answer, format_: str, *, is_brief: bool) -> str:
        key = tool.name, repr(arguments), format_, is_brief
        earlier, text = self._kept.get(key, (None, ""))
        if earlier != answer:  # which takes no time where the two share their parts
            text = reply(tool, brief(tool, answer, BRIEF_REPLY) if is_brief else answer, format_)
        if len(self._kept) >= _REPLIES_KEPT:
            self._kept.clear()
        self._kept[key] = answer, text
        return text


def reply(tool: Tool, answer: Answer, format_: str) -> str:
    """The answer as text or JSON, shortened if need be."""

    def render(shown: Answer) -> str:
        if format_ == "text":
            return "\n".join(map(printable, lines_of(tool, shown)))
        return msgspec.json.encode(shown).decode("utf-8")

    text = render(fitted(answer, lambda shown: _size(render(shown)) <= MAX_REPLY, "the CLI shows all"))
    if format_ == "json" and _size(text) > MAX_REPLY:
        raise EdgeHopError(f"The answer does not fit in {MAX_REPLY} characters of JSON; ask with format 'text'.")
    return clipped(text)


def clipped(text: str) -> str:
    """The text, or as much of it as fits."""
    while (size := _size(text)) > MAX_REPLY:
        text = text[: len(text) * MAX_REPLY // size - 2 * len(_CUT)] + _CUT
    return text


def _size(value: object) -> int:
    """In characters, as it travels: quoted inside the protocol's JSON."""
    return len(msgspec.json.encode(value).decode("utf-8"))
