"""The changes in a working tree as text."""

from collections.abc import Iterator

from edgehop.queries import Broken, Changes
from edgehop_tools.text.parts import described, doubts, leads, place, reached, risk_line, section, symbol


def changes(answer: Changes) -> Iterator[str]:
    since = f"since {answer.base}" if answer.base else "before the first commit"
    if answer.risk:
        yield f"Changes {since}. {risk_line(answer.risk)}"
    else:
        yield f"No symbol has changed {since}."
    lists = {
        "changed": ("Changed", [symbol(hit) + (f"  was {hit.was}" if hit.was else "") for hit in answer.changed]),
        "added": ("Added", [symbol(hit) for hit in answer.added]),
        "deleted": ("Deleted", [symbol(hit) for hit in answer.deleted]),
        "broken": ("No longer arriving", [_broken(hit) for hit in answer.broken]),
        "otherFiles": ("Changed outside any symbol", answer.other_files),
        "affected": ("Affected", [reached(hit) for hit in answer.affected]),
        "routes": ("Routes", [f"{route.route}  {route.symbol.ref}" for route in answer.routes]),
        "pages": ("Pages", [described(hit) for hit in answer.pages]),
        "tests": ("Tests", [hit.ref for hit in answer.tests]),
        "documents": ("Docs to update", [reached(hit) for hit in answer.documents]),
    }
    for name, (title, lines) in lists.items():
        yield from section(title, lines, answer.totals.get(name, 0))
        for hit in answer.deleted if name == "deleted" else ():
            yield from section(f"Former callers of {hit.ref}", map(symbol, hit.former_callers))
    yield from leads(answer.leads, answer.total_leads)
    if answer.run:
        yield from section("Run", answer.run.commands)
        yield from section("Run too, with their own runner", answer.run.without_command)


def _broken(hit: Broken) -> str:
    where = place(hit.site.source_doc, hit.site.lines or [hit.line])
    return f"{hit.ref}  {where}  {hit.edge_type}, formerly to {hit.former_target.ref}{doubts(hit.site)}"
