"""The text of the answers about revisions."""

from collections.abc import Iterator

from edgehop.queries import Diff, History, Hit, SymbolCommit
from edgehop_tools.text.parts import count, described, section, symbol

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_DIGITS = 12
_LONGEST_SUBJECT = 100


def diff(answer: Diff) -> Iterator[str]:
    yield (
        f"From {answer.base} to {answer.head}: symbols +{answer.symbols_added} -{answer.symbols_removed} "
        f"~{answer.symbols_edited}, edges +{answer.edges_added} -{answer.edges_removed}"
    )
    for route in answer.routes:
        detail = f"  ({route.detail})" if route.detail else ""
        yield f"{_SIGNS[route.change]} Route {route.route}  {symbol(route.symbol)}{detail}"
    yield from _more(len(answer.routes), answer.routes_changed, "routes")
    for hit in answer.edited:
        yield f"~ {hit.kind} {symbol(hit)}" + (f"  (was {hit.was})" if hit.was else "")
    yield from _more(len(answer.edited), answer.symbols_edited, "edited symbols")
    for each in answer.changes:
        if each.target:
            yield f"{_SIGNS[each.change]} {each.symbol.ref} --{each.edge_type}--> {each.target.ref}"
        else:
            yield f"{_SIGNS[each.change]} {each.symbol.kind} {symbol(each.symbol)}"


def _more(shown: int, total: int, noun: str) -> Iterator[str]:
    if 0 < shown < total:
        yield f"  ({shown} of {total} {noun} shown)"


def history(answer: History) -> Iterator[str]:
    assert answer.symbol
    yield described(answer.symbol)
    if answer.uncommitted:
        yield f"Not committed: {answer.uncommitted} in the working tree."
    yield from section("Commits, the newest first", (_commit(each, answer.symbol) for each in answer.commits))
    if answer.truncated:
        yield "There are older commits; a greater limit shows them."
    yield from section(
        f"Usually changes with (in how many of {count(answer.commits_counted, 'commit')})",
        (f"{each.commits}  {symbol(each.symbol) if each.symbol else each.source_doc}" for each in answer.changes_with),
    )


def _commit(commit: SymbolCommit, subject: Hit) -> str:
    remarks = [] if commit.change == "edited" else [commit.change]
    if commit.is_merge:
        remarks.append("merge")
    if commit.was:
        remarks.append(f"renamed from {commit.was}")
    if commit.source_doc != subject.source_doc:
        remarks.append(f"in {commit.source_doc}")
    line = f"{commit.commit[:_DIGITS]}  {commit.date[:10]}  {commit.author}  {commit.subject[:_LONGEST_SUBJECT]}"
    return f"{line}  [{', '.join(remarks)}]" if remarks else line
