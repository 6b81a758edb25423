"""The commits that changed a symbol, and what usually changes with it."""

from typing import Annotated

from edgehop.queries.answers import Answer, Data, Hit
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading


class SymbolCommit(Data):
    """A commit in which the symbol was "added", "edited" or "deleted"."""

    commit: str
    date: str
    author: str
    subject: str
    change: str
    source_doc: str  # where the symbol was then
    was: str | None = None  # its former name, if this commit renamed it
    is_merge: bool = False


class Companion(Data):
    """A symbol, or else a file, that changed in several of the same commits."""

    source_doc: str
    commits: int
    symbol: Hit | None = None


class History(Answer):
    symbol: Hit | None = None
    commits: list[SymbolCommit] = []  # the newest first
    truncated: bool = False  # whether there are older ones
    uncommitted: str | None = None  # what the working tree does to it
    changes_with: list[Companion] = []
    commits_counted: int = 0  # for `changes_with`: those listed, less merges and sweeping ones


def history(
    reading: Reading,
    symbol: Annotated[str, About(is_subject=True)],
    limit: Annotated[int, About(between=(1, 1000), clamp=True)] = 20,
) -> History:
    """The commits that changed a symbol, and what usually changes with it."""
    from edgehop.queries.history.report import report

    return report(reading, symbol, limit)
