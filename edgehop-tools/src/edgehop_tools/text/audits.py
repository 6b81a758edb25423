"""Unused symbols and cycles as text."""

from collections.abc import Iterator

from edgehop.queries import Cycles, Unused
from edgehop_tools.text.parts import count, place, section, symbol

_PARTS_SHOWN = 6


def unused(answer: Unused) -> Iterator[str]:
    certain, doubtful, tested = (answer.totals[name] for name in ("certain", "withLeads", "onlyTests"))
    yield f"{count(certain, 'symbol')} unused for certain, {doubtful} with leads, {tested} used only by tests."
    yield from section("Certain", map(symbol, answer.certain), certain)
    with_leads = (
        f"{symbol(hit)}  {hit.lead.reason} {place(hit.lead.source_doc, [hit.lead.line])}".rstrip()
        for hit in answer.with_leads
    )
    yield from section("With leads", with_leads, doubtful)
    yield from section("Used only by tests", map(symbol, answer.only_tests), tested)


def cycles(answer: Cycles) -> Iterator[str]:
    yield count(answer.total, "cycle") + (
        f", {len(answer.cycles)} shown." if answer.total > len(answer.cycles) else "."
    )
    for cycle in answer.cycles:
        parts = ", ".join(cycle.parts[:_PARTS_SHOWN]) + (", …" if len(cycle.parts) > _PARTS_SHOWN else "")
        steps = (
            f"{step.source} -> {step.target}  {count(step.edges, 'edge')}, as "
            f"{step.user.ref} {step.edge_type} {step.used.ref}  {place(step.site.source_doc, step.site.lines)}"
            for step in cycle.steps
        )
        yield from section(f"{count(len(cycle.parts), cycle.level)} ({parts})", steps)
