"""What may hide behind an answer: calls that were not bound, and edges that were not followed."""

from collections.abc import Collection, Sequence
from typing import Final

from edgehop.model import Unbound
from edgehop.queries.engine.reading import Reading, plural
from edgehop.spelling import TOP_LEVEL_MAIN

MAX_LISTED: Final = 10  # of the ambiguous and of the unbound calls, in one answer
MAX_MENTIONED: Final = 4  # of the unbound calls, where they are an aside
MAIN_NAMES: Final = ("Main", "main", TOP_LEVEL_MAIN)


def note_unbound_from(reading: Reading, ids: Collection[str]) -> None:
    """Own up to the calls that these nodes make and that may lead to a symbol of the graph, or across a tier."""
    rows = [row for row in reading.graph.unbound(sources=ids) if row.type in reading.roles.calls]
    reading.snapshot.read_named(row.name for row in rows)
    if rows := [row for row in rows if row.type in reading.roles.crossing or reading.snapshot.named(row.name)]:
        reading.note(f"{describe_unbound(rows)} could not be followed.")


def note_ambiguous(reading: Reading, count: int) -> None:
    """Own up to the symbols that only an ambiguous edge leads to."""
    if count:
        reading.note(f"Ambiguous edges to {plural(count, 'more symbol')} were not followed; 'ambiguous' follows them.")


def describe_unbound(rows: Sequence[Unbound]) -> str:
    """Such as "3 unbound calls named `Save`"."""
    noun = "unbound use" if any(row.type == "USES" for row in rows) else "unbound call"
    names = sorted({row.name for row in rows})
    listed = ", ".join(f"`{name}`" for name in names[:5]) + (", …" if len(names) > 5 else "")
    return f"{plural(sum(len(row.lines) or 1 for row in rows), noun)} named {listed}"
