"""Gives a symbol another name wherever the binders found it."""

from typing import Annotated, Final

from edgehop.errors import EdgeHopError
from edgehop.queries.answers import Assessed, Data, Hit, Lead
from edgehop.queries.arguments import About, Symbol
from edgehop.queries.engine.reading import Reading

_MAX_TEXT_MATCHES: Final = 50


class Edit(Data, order=True):
    """Line and column count from 1, in characters."""

    source_doc: str
    line: int
    column: int
    old: str
    new: str
    role: str  # "declaration", "reference" or "interop"


class Move(Data):
    source: str
    target: str


class TextMatch(Data):
    """The old name, where nothing binds it."""

    source_doc: str
    line: int
    column: int
    text: str
    unbound: bool = False  # it is a call that could not be bound, and so may mean this symbol


class Renaming(Assessed):
    new_name: str
    applied: bool
    edits: list[Edit]
    symbol: Hit | None = None
    plan: str | None = None  # stands for these edits to these very files
    total_edits: int = 0
    total_files: int = 0
    total_text_matches: int = 0
    related: list[Hit] = []  # the symbols that must bear the same name
    moves: list[Move] = []
    conflicts: list[str] = []
    text_matches: list[TextMatch] = []


def rename(
    reading: Reading,
    symbol: Symbol,
    new_name: str,
    apply: Annotated[bool, About("Write the edits", writes=True)] = False,
    plan: Annotated[str | None, About("From the preview; refuses if files changed since")] = None,
    force: Annotated[bool, About("Apply despite leads")] = False,
) -> Renaming:
    """Preview, or apply, a rename at every bound place: overrides, implementations, constructors, Razor, imports and
    interop strings. It refuses if any name would change its meaning. All files change or none."""
    from edgehop.queries.leads import assess
    from edgehop.queries.renaming import cautions, conflicts, files, mentions, planning

    new_name = new_name.strip()
    node = reading.require(symbol) if apply else reading.find(symbol)
    if node is None:
        return Renaming(new_name, False, [])
    sources = files.Sources(reading)
    planned = planning.plan(reading, sources, node, new_name)
    matches = mentions.text_matches(reading, sources, planned)
    findings = conflicts.find(reading, sources, planned)
    leads = [*findings.leads, *cautions.leads(reading, sources, planned)]
    subject, *related = reading.hits(planned.nodes.values())
    answer = Renaming(
        new_name,
        apply,
        planned.edits,
        subject,
        plan=sources.fingerprint(planned.edits),
        total_edits=len(planned.edits),
        total_files=len({edit.source_doc for edit in planned.edits}),
        total_text_matches=len(matches),
        related=related,
        moves=planned.moves,
        conflicts=findings.conflicts,
        text_matches=matches[:_MAX_TEXT_MATCHES],
    )
    assess(reading, answer, leads)
    if apply:
        if answer.conflicts:
            raise EdgeHopError(f"Nothing was renamed. {answer.conflicts[0]}")
        if leads and not force:
            raise EdgeHopError(_refusal(leads))
        if plan not in (None, answer.plan):
            raise EdgeHopError("Nothing was renamed: the files have changed since that preview. Preview it again.")
        sources.write(f"The rename of {subject.ref} to {new_name}", planned.edits, planned.moves)
    return answer


def _refusal(leads: list[Lead]) -> str:
    first = leads[0]
    place = ":".join(str(part) for part in (first.source_doc, first.line) if part)
    others = f" The preview lists {len(leads) - 1} more." if len(leads) > 1 else ""
    return f"Nothing was renamed. {place}: {first.reason}{others} Check that, and repeat with 'force'."
