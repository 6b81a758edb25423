"""From offsets in the parsed text to places in the authored file."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import partial

from edgehop_roslyn.syntax.ir import Record


class PackedPositions(Record, frozen=True):
    """Arrays with an item for each piece. A C# file's pieces are its lines, so it needs only their starts."""

    starts: bytes
    lines: bytes = b""
    columns: bytes = b""


class Positions:
    """Pieces of the parsed text, each from one authored line. For a C# file, the pieces are its lines."""

    __slots__ = ("_columns", "_lines", "_starts", "line")

    def __init__(self, packed: PackedPositions) -> None:
        self._starts, self._lines, self._columns = (
            array("I", part) for part in (packed.starts, packed.lines, packed.columns)
        )
        self.line: Callable[[int], int] = self._mapped_line if self._lines else partial(bisect_right, self._starts)

    @staticmethod
    def pack_lines(starts: list[int]) -> PackedPositions:
        return PackedPositions(array("I", starts).tobytes())

    @staticmethod
    def pack_pieces(pieces: Iterable[tuple[int, int, int]]) -> PackedPositions:
        """Pack (byte offset, line, column) triples, by offset. Column 0 marks text that no author wrote."""
        return PackedPositions(*(array("I", part).tobytes() for part in zip((0, 1, 0), *pieces, strict=True)))

    def _mapped_line(self, at: int) -> int:
        return int(self._lines[bisect_right(self._starts, at) - 1])

    def column(self, at: int, data: bytes) -> int | None:
        """The column in characters, or None in generated text."""
        piece = bisect_right(self._starts, at) - 1
        first = self._columns[piece] if self._columns else 1
        return first + len(data[self._starts[piece] : at].decode("utf-8", "replace")) if first else None
