"""The old name as mere text: in comments, strings, documents, and code that could not be bound."""

import re
from contextlib import suppress

from edgehop.errors import EdgeHopError
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.renaming import TextMatch
from edgehop.queries.renaming.files import Sources
from edgehop.queries.renaming.planning import Plan

_SHOWN_AROUND = 50


def text_matches(reading: Reading, sources: Sources, plan: Plan) -> list[TextMatch]:
    """Unbound calls first, and generated files last."""
    known = plan.bound | {(edit.source_doc, edit.line, edit.column) for edit in plan.edits}
    unbound = {(row.source_doc, line) for row in reading.graph.unbound(names=[plan.old]) for line in row.lines}
    word = re.compile(rf"(?<![\w$]){re.escape(plan.old)}(?![\w$])")
    matches = []
    for path in sorted(reading.snapshot.source_docs() | _other_files(reading, plan.old)):
        if plan.old not in (reading.view.text(path) or ""):
            continue
        for number, line in enumerate(sources.lines(path), 1):
            for match in word.finditer(line):
                if (path, number, match.start() + 1) not in known:
                    text = line[max(0, match.start() - _SHOWN_AROUND) : match.end() + _SHOWN_AROUND].strip()
                    is_call = (path, number) in unbound and line[match.end() :].lstrip().startswith(("(", "<", "?."))
                    matches.append(TextMatch(path, number, match.start() + 1, text, is_call))
    if calls := sum(match.unbound for match in matches):
        reading.note(f"{plural(calls, 'unbound call')} named `{plan.old}` may mean this symbol; check by hand.")
    return sorted(matches, key=lambda match: (not match.unbound, bool(reading.origins.of(match.source_doc))))


def _other_files(reading: Reading, name: str) -> set[str]:
    with suppress(EdgeHopError):  # no git, or no match
        found = reading.repo.git("-C", str(reading.view.root), "grep", "-lzIF", "--untracked", "--no-color", "-e", name)
        return set(found.decode("utf-8", "replace").split("\0")[:-1])
    return set()
