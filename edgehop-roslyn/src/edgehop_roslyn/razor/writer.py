"""Generated C#, and the way from each piece of it back to the Razor file."""

import re
from bisect import bisect_right
from itertools import accumulate

_NAME = re.compile(r"\w+")


class Writer:
    """`pieces` are what `Positions.pack_pieces` takes.

    What `write` adds counts for the piece before it. Where that could name a symbol, `move_to` comes first, so that
    no occurrence is found in it.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.source = bytearray()
        self.pieces: list[tuple[int, int, int]] = []
        self._line_starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def line(self, start: int) -> int:
        return bisect_right(self._line_starts, start)

    def write(self, generated: str) -> None:
        self.source += generated.encode("utf-8", "replace")

    def copy(self, start: int, end: int, stand_in: str | None = None) -> None:
        """Write a span of the file, or in its place a text of the same length and lines."""
        source, pieces = self.source, self.pieces
        line = bisect_right(self._line_starts, start)
        size = len(source)
        pieces.append((size, line, start - self._line_starts[line - 1] + 1))
        source += (self.text[start:end] if stand_in is None else stand_in).encode("utf-8", "replace")
        while size := source.find(b"\n", size) + 1:
            line += 1
            pieces.append((size, line, 1))

    def mark(self, start: int) -> int:
        """Repeat a name of the markup in a comment, and give its offset there."""
        self.source += b"/*"
        at, name = len(self.source), _NAME.match(self.text, start)
        self.copy(start, name.end() if name else start)
        self.source += b"*/"
        return at

    def move_to(self, start: int) -> None:
        """Begin text that no author wrote, and that counts for the line of a place in the file."""
        self.pieces.append((len(self.source), bisect_right(self._line_starts, start), 0))
