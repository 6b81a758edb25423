"""The text that the parser is given, and the way back from it to the comments that were taken out."""

import re
from bisect import bisect_right
from itertools import accumulate

from edgehop_roslyn.syntax.positions import PackedPositions, Positions

_PLAIN_USING = re.compile(rb"using ([\w.]++);")


class ParsedText:
    """One variant of a file, line for line with its source."""

    __slots__ = ("_code", "_source", "_starts", "data", "usings")

    def __init__(self, source: bytes, blanked: bytes, *, compact: bool) -> None:
        """Indentation and blanked comments cost the parser a sixth of its time. `compact` drops them, and so moves
        every offset; lines stay."""
        self._source = source.split(b"\n")
        self._code = list(map(bytes.strip, blanked.split(b"\n"))) if compact else blanked.split(b"\n")
        self.usings = self._take_usings() if compact else []  # namespaces that the file imports, and `data` does not
        self.data = b"\n".join(self._code) if compact else blanked
        self._starts = list(accumulate([len(line) + 1 for line in self._code], initial=0))

    def _take_usings(self) -> list[str]:
        """The plain directives that open a file are a tenth of its tokens, and need no parser."""
        found = []
        for number, line in enumerate(self._code):
            if plain := _PLAIN_USING.fullmatch(line):
                found.append(plain[1].decode())
                self._code[number] = b""
            elif line:
                break
        return found

    def positions(self) -> PackedPositions:
        return Positions.pack_lines(self._starts)

    def line_after(self, at: int, lines: int) -> int:
        """The offset of the line that many below the one at an offset."""
        return self._starts[bisect_right(self._starts, at) - 1 + lines]

    def trivia(self, at: int) -> tuple[int, bytes]:
        """The offset and the source of the lines without code that come right before the code at an offset."""
        first = last = bisect_right(self._starts, at) - 1
        if at > self._starts[last] and not self.data[self._starts[last] : at].isspace():
            return at, b""
        while first and not self._code[first - 1].strip():
            first -= 1
        return self._starts[first], b"\n".join(self._source[first:last])
