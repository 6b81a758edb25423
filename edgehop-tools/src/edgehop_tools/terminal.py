"""All that the command line writes. Text from a repository passes through here, so that it stays text."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any, Final

import msgspec

from edgehop import lazy_pattern
from edgehop import printable as printable

if TYPE_CHECKING:
    from rich.progress import Progress

_UNSAFE_IN_JSON: Final = lazy_pattern(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # JSON escapes the others itself
_STYLES: Final = (
    (r"^\S.*:$", "bold"),
    (r"(?<=  )\S+\.\w+:\d+[\d,]*", "cyan"),
    (r"\b[A-Z]+(?:_[A-Z]+)+\b|\bvia\b", "magenta"),
    (r"\[(?:inferred|ambiguous|legacy)[^\]]*\]|^(?:Note|Stale|More):", "yellow"),
)
_QUIET_SECONDS: Final = 0.3  # work that ends sooner shows no progress bar


def use_utf8() -> None:
    """Write UTF-8 whatever the locale, and never fail on a character."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(*lines: str) -> None:
    """Write lines of the result to stdout, in colour if that is a terminal."""
    if not sys.stdout.isatty():
        sys.stdout.write("".join(printable(line) + "\n" for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        text = Text(printable(line))
        for pattern, style in _STYLES:
            text.highlight_regex(pattern, style)
        console.print(text)


def note(*lines: str) -> None:
    """Write lines about the run, such as warnings, to stderr."""
    sys.stderr.write("".join(printable(line) + "\n" for line in lines))


def say_json(value: Any) -> None:
    """Write a value, and nothing else, to stdout."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode("utf-8")
    sys.stdout.write(_UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n")


def table(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Rows as lines, with their columns aligned."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """A callback (stage, done, total) that draws a bar on stderr once work proves slow; None without a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    started = monotonic()
    bar: Progress | None = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if monotonic() - started < _QUIET_SECONDS:
                return
            bar = stack.enter_context(_progress_bar())
            bar.add_task(stage)
        bar.update(bar.task_ids[0], description=printable(stage), completed=done, total=total or None)

    with ExitStack() as stack:
        yield report


def _progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
