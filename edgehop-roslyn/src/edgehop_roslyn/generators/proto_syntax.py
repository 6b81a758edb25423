"""Reads a `.proto` file as a tree of statements. That is all the grammar that its declarations need."""

import re
from dataclasses import dataclass, field
from typing import Final

_MAX_DEPTH: Final = 32
_TOKEN: Final = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w.]+|\S""", re.DOTALL
)


@dataclass
class Statement:
    """The words up to a semicolon or a block, less the options in square brackets."""

    words: list[str] = field(default_factory=list)
    line: int = 0
    end_line: int = 0
    body: list["Statement"] | None = None

    @property
    def keyword(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def name(self) -> str:
        return self.words[1] if len(self.words) > 1 else ""

    def children(self, *keywords: str) -> list["Statement"]:
        return [child for child in self.body or () if child.keyword in keywords]


def parse(text: str) -> tuple[Statement, bool]:
    """The file, and whether its braces match."""
    blocks, current = [Statement(body=[])], Statement()
    line, position, brackets, is_balanced = 1, 0, 0, True
    for match in _TOKEN.finditer(text):
        line, position, token = line + text.count("\n", position, match.start()), match.start(), match[0]
        if token in "[]" or brackets or match["comment"]:
            brackets = max(brackets + (token == "[") - (token == "]"), 0)
        elif token == "}":
            is_balanced &= len(blocks) > 1
            (blocks.pop() if len(blocks) > 1 else current).end_line = line
            current = Statement()
        elif token in ";{":
            siblings = blocks[-1].body
            if siblings is not None and len(blocks) < _MAX_DEPTH:
                siblings.append(current)
            if token == "{":
                current.body = []
                blocks.append(current)
            current = Statement()
        else:
            current.words.append(token)
            current.line = current.end_line = current.line or line
    return blocks[0], is_balanced and len(blocks) == 1
