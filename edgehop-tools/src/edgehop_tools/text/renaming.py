"""A rename's preview or outcome as text."""

from collections.abc import Iterator
from itertools import groupby

from edgehop.queries import Renaming
from edgehop_tools.text.parts import count, leads, section, symbol


def renaming(answer: Renaming) -> Iterator[str]:
    if answer.symbol is None:
        return
    size = f"{count(answer.total_edits, 'edit')} in {count(answer.total_files, 'file')}"
    yield f"{'Renamed' if answer.applied else 'Would rename'} {answer.symbol.ref} to {answer.new_name}: {size}."
    yield from section("Conflicts, which stop it from being applied", answer.conflicts)
    yield from leads(answer.leads, answer.total_leads, answer.symbol)
    yield from section("With it", map(symbol, answer.related))
    yield from section("Edits, by line:column", _edits(answer))
    yield from section("Files renamed", (f"{move.source} -> {move.target}" for move in answer.moves))
    cut = f", {len(answer.text_matches)} of {answer.total_text_matches}"
    title = "Text only, left as it is" + cut * (answer.total_text_matches > len(answer.text_matches))
    yield from section(title, _text_matches(answer))
    if not answer.applied and not answer.conflicts:
        words = "'apply', 'force'" if answer.leads else "'apply'"
        yield f"Nothing was written. To write it, repeat with {words} and the plan {answer.plan}."


def _edits(answer: Renaming) -> Iterator[str]:
    for path, edits in groupby(answer.edits, key=lambda edit: edit.source_doc):
        places = []
        for edit in edits:
            marks = [edit.role] * (edit.role != "reference") + [edit.new] * (edit.new != answer.new_name)
            places.append(f"{edit.line}:{edit.column}" + (f" ({', '.join(marks)})" if marks else ""))
        yield f"{path}  {', '.join(places)}"


def _text_matches(answer: Renaming) -> Iterator[str]:
    """A line for each file, with the text of its first match."""
    for (path, unbound), group in groupby(answer.text_matches, key=lambda match: (match.source_doc, match.unbound)):
        matches = list(group)
        lines = ",".join(dict.fromkeys(str(match.line) for match in matches))
        yield f"{path}:{lines}  {'[unbound call] ' * unbound}{matches[0].text}"
