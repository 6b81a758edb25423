"""The text that describes a declaration to people: its signature and its documentation."""

from edgehop import lazy_pattern

_LONGEST = 400
_REFERENCE = lazy_pattern(r"""<\w++\s++(?:cref|name|langword|href)\s*=\s*["'](?:\w:)?([^"']*+)["']\s*+/>""")
_TAG = lazy_pattern(r"<[^<>]*+>")
_ENTITIES = (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&amp;", "&"))


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


def signature(data: bytes, start: int, end: int) -> str:
    text = one_line(data[start : min(end, start + 8 * _LONGEST)].decode("utf-8", "replace"))
    return text.replace("( ", "(").rstrip(" ;=")


def documentation(trivia: bytes) -> str | None:
    """The summary in the `///` lines among the blanks and comments before a declaration."""
    if b"///" not in trivia:
        return None
    _, opened, summary = trivia.partition(b"<summary>")
    if opened:
        text = summary.partition(b"</summary>")[0].replace(b"///", b" ").decode("utf-8", "replace")
    elif b"<" in trivia:
        return None
    else:
        lines = [line.strip() for line in trivia.decode("utf-8", "replace").split("\n")]
        text = " ".join([line[3:] for line in lines if line[:3] == "///"])
    if "<" in text:
        text = _TAG.sub("", _REFERENCE.sub(r"\1", text))
    if "&" in text:
        for entity, character in _ENTITIES:
            text = text.replace(entity, character)
    return one_line(text) or None
