"""Blanks comments, directives and the `#if` branches not taken, in place, so that offsets stay true.

The grammar cannot evaluate directives; and with comments gone, each node's children have fixed positions.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from edgehop import lazy_pattern
from edgehop_roslyn.syntax.conditions import conjunction, holds, negation
from edgehop_roslyn.syntax.records import Region

MAX_VARIANTS = 8  # of one file: each takes one more branch of every `#if`

BLANKS = b" " * 10 + b"\n" + b" " * 245  # for `bytes.translate`: keeps only line ends

_STRING = rb"""  "(?!"")(?:[^"\\\n]++|\\.)*+"  |  '(?:[^'\\\n]|\\.){1,9}+'  |  @"(?:[^"]++|"")*+"  """
_CODE = lazy_pattern(rb"""(?: [^/"'\#@$]++ | %b | /(?![/*]) | @(?![$"]) )*+""" % _STRING, re.VERBOSE)
_HOLE = lazy_pattern(rb"""(?: [^"'@${}]++ | %b )*+""" % _STRING, re.VERBOSE)
_LITERAL_START = lazy_pattern(rb"""(?=["'$@]) (?: (%b) | [$@]*+" )""" % _STRING, re.VERBOSE)
_COMMENT = lazy_pattern(rb"(?://[^\n]*+\s*+)++|/\*.*?(?:\*/|\Z)", re.DOTALL)
_OPENING = lazy_pattern(rb'[$@]*+("{3,}+|"?)')
_TEXT = lazy_pattern(rb'(?:[^"\\{\n]++|\\.|\{\{)*+')
_VERBATIM_TEXT = lazy_pattern(rb'(?:[^"{]++|""|\{\{)*+')
_DIRECTIVE = lazy_pattern(rb"#[ \t]*+(\w*+)([^\n]*+)")
_NEXT_DIRECTIVE = lazy_pattern(rb"^[ \t]*+#", re.MULTILINE)
_SOME_CODE = lazy_pattern(rb"^[ \t]*+[^#/\s]", re.MULTILINE)


class Branch:
    """The text between one directive of an `#if` group and the next."""

    __slots__ = ("active", "conditions", "end", "group", "parent", "settled", "start", "tests")

    def __init__(self, start: int, end: int, test: str | None, parent: Branch | None, previous: Branch | None) -> None:
        self.start, self.end, self.parent = start, end, parent
        self.group: int = previous.group if previous else start
        earlier: list[str] = previous.tests[-MAX_VARIANTS:] if previous else []
        self.tests: list[str] = earlier if test is None else [*earlier, test]
        self.conditions = [*map(negation, earlier), *([] if test is None else [test])]
        self.active = False
        self.settled: bool = previous is not None and (previous.settled or previous.active)

    def lineage(self) -> Iterator[Branch]:
        branch: Branch | None = self
        while branch:
            yield branch
            branch = branch.parent


class Blanked(NamedTuple):
    data: bytes
    regions: tuple[Region, ...]  # the branches that no earlier variant took


def variants(data: bytes, defines: Iterable[str]) -> Iterator[Blanked]:
    """The text as the build sees it, and then as it would be with the other branches taken."""
    blanked, branches = _blank(data, set(defines), {})
    yield Blanked(blanked, ())
    waiting = [b for b in branches if not b.active and _SOME_CODE.search(data, b.start, b.end)]
    for _ in range(MAX_VARIANTS - 1):
        if not waiting:
            return
        forced: dict[int, int] = {}
        regions, postponed = [], []
        for branch in waiting:
            lineage = list(branch.lineage())
            if all(forced.get(b.group, b.start) == b.start for b in lineage):
                forced.update((b.group, b.start) for b in lineage)
                conditions = [part for b in reversed(lineage) if not b.active for part in b.conditions]
                regions.append(Region(branch.start, branch.end, conjunction(conditions)))
            else:
                postponed.append(branch)
        yield Blanked(_blank(data, set(defines), forced)[0], tuple(regions))
        waiting = postponed


def without_strings(blanked: bytes) -> bytes:
    """Put a letter and blanks in the place of each literal. The quote of one that is never closed stays."""
    out = bytearray(blanked)
    for start, end in literal_spans(blanked):
        out[start:end] = b"s".ljust(end - start)
    return bytes(out)


def literal_spans(blanked: bytes) -> Iterator[tuple[int, int]]:
    """Where each string or character literal starts and ends."""
    at = 0
    while literal := _LITERAL_START.search(blanked, at):
        start = literal.start()
        at = literal.end() if literal[1] else _skip_string(blanked, start)
        if at > start + 1:
            yield start, min(at, len(blanked))


def _blank(data: bytes, defines: set[str], forced: Mapping[int, int]) -> tuple[bytes, list[Branch]]:
    out = bytearray(data)
    branches: list[Branch] = []
    current: Branch | None = None
    at, size = 0, len(data)
    while True:
        if current is None or current.active:
            at = _end(_CODE, data, at)
        else:
            following = _NEXT_DIRECTIVE.search(data, at)
            start, at = at, following.end() - 1 if following else size
            out[start:at] = data[start:at].translate(BLANKS)
        if at >= size:
            return bytes(out), branches
        trivia = _COMMENT.match(data, at) or _DIRECTIVE.match(data, at)
        if trivia is None:
            at = _skip_string(data, at)
            continue
        start, at = trivia.span()
        out[start:at] = data[start:at].translate(BLANKS)
        if not trivia.lastindex:
            continue
        word, written = trivia.groups()
        rest = " ".join(written.split(b"//")[0].decode("utf-8", "replace").split())
        if word == b"if" or (current and word in (b"elif", b"else")):
            previous = None if word == b"if" else current
            if previous:
                previous.end = start
            parent = previous.parent if previous else current
            current = Branch(at, size, None if word == b"else" else rest, parent, previous)
            if parent is None or parent.active:
                natural = not current.settled and (word == b"else" or holds(rest, defines))
                current.active = forced[current.group] == at if current.group in forced else natural
            branches.append(current)
        elif current and word == b"endif":
            current.end, current = start, current.parent
        elif word in (b"define", b"undef") and (current is None or current.active):
            (defines.add if word == b"define" else defines.discard)(rest)


def _end(pattern: re.Pattern[bytes], data: bytes, at: int) -> int:
    match = pattern.match(data, at)
    return match.end() if match else at


def _skip_string(data: bytes, start: int) -> int:
    """The end of a raw or interpolated string; past a stray quote or sign, if that is all it is."""
    at = _end(_OPENING, data, start)
    opening = data[start:at]
    quotes = opening.lstrip(b"$@")
    if len(quotes) >= 3:
        closing = data.find(quotes, at)
        return closing + len(quotes) if closing >= 0 else at
    if not quotes or b"$" not in opening:
        return max(at, start + 1)
    text = _VERBATIM_TEXT if b"@" in opening else _TEXT
    while data[(at := _end(text, data, at)) : at + 1] == b"{":
        depth, at = 1, at + 1
        while depth and (at := _end(_HOLE, data, at)) < len(data):
            if data[at] in b"{}":
                depth, at = depth + (1 if data[at] == ord("{") else -1), at + 1
            else:
                at = _skip_string(data, at)
    return at + 1
