"""The text of the jobs that start from a symbol or look for one."""

from collections.abc import Iterator
from itertools import groupby

from edgehop import Registration
from edgehop.queries import Context, Hit, Impact, Matches, Reached
from edgehop_tools.text.parts import (
    count,
    described,
    doubts,
    flow,
    group_of,
    leads,
    line_numbers,
    origin,
    place,
    quoted,
    quoted_section,
    reached,
    risk_line,
    routes,
    section,
    symbol,
)


def context(answer: Context) -> Iterator[str]:
    if answer.symbol is None:
        return
    own, total = answer.symbol, answer.totals.get
    yield from _heading(answer, own)
    yield from section("Parts", (f"{place(part.source_doc, [part.line])}-{part.end_line}" for part in answer.parts))
    yield from section("Bases", (reached(hit, at_site=False) for hit in answer.bases), total("bases", 0))
    yield from section("Derived", (reached(hit, at_site=False) for hit in answer.derived), total("derived", 0))
    yield from section("Registered", map(_registration, answer.registrations), total("registrations", 0))
    members = (hit.ref if hit.source_doc == own.source_doc else symbol(hit) for hit in answer.members)
    yield from section("Members", members, total("members", 0))
    yield from quoted_section("Called or used by", answer.callers, total("callers", 0))
    yield from section("Calls", map(_callee, answer.callees), total("callees", 0))
    if uses := [hit.ref + doubts(hit.site) for hit in answer.uses]:
        unlisted = total("uses", len(uses)) - len(uses)
        yield f"Uses: {', '.join(uses)}" + (f", and {unlisted} more" if unlisted else "")
    yield from section("Reached from", map(flow, answer.flows))
    yield from section("Ambiguous", map(reached, answer.ambiguous), total("ambiguous", 0))
    yield from section("See also", map(reached, answer.see_also), total("seeAlso", 0))
    yield from leads(answer.leads, answer.total_leads, answer.symbol)
    yield from section(
        "Source of the first part" if answer.parts else "Source", _numbered(answer.source, answer.source_line or 1)
    )


def _heading(answer: Context, own: Hit) -> Iterator[str]:
    extent = f"-{answer.end_line}" if own.line and answer.end_line not in (None, own.line) else ""
    condition = f"  [if {answer.condition}]" if answer.condition else ""
    yield (
        f"{answer.flavor or own.kind} {own.ref}  {place(own.source_doc, [own.line])}{extent}".rstrip()
        + origin(own)
        + condition
    )
    yield from (" ".join(text.split()) for text in (answer.signature, answer.doc) if text)
    if own.routes:
        yield f"Routes: {routes(own.routes)}"
    if answer.community:
        yield f"Community: {answer.community.id} ({answer.community.label})"


def _registration(each: Registration) -> str:
    served = each.implementation or "a factory or a value"
    if each.service != each.implementation:
        served += f" as {each.service}"
    key = None if each.key is None else f'key "{each.key}"'
    return "  ".join(filter(None, [served, each.lifetime, key, place(each.source_doc, [each.line])]))


def _callee(hit: Reached) -> str:
    at = f"line {line_numbers(hit.site.lines)}  " if hit.site.lines else ""
    return at + reached(hit, at_site=False)


def impact(answer: Impact) -> Iterator[str]:
    if answer.symbol is None:
        return
    yield f"{symbol(answer.symbol)}: {count(answer.total, 'symbol')} {answer.direction.replace('both', 'both ways')}"
    if answer.risk:
        yield risk_line(answer.risk)
    for (group, depth, way), hits in groupby(answer.affected, key=lambda h: (group_of(h), h.depth, h.direction)):
        title = f"{group}, depth {depth}" if group else f"Depth {depth}"
        if answer.direction == "both":
            title += f", {way}"
        if depth == 1 and way == "upstream":  # the lines that a change must mend
            yield from section(title, quoted(hits))
        else:
            yield from section(title, (reached(hit, at_site=way == "upstream") for hit in hits))
    total = answer.totals.get
    yield from section("Routes", (f"{each.route}  {each.symbol.ref}" for each in answer.routes), total("routes", 0))
    yield from section("Pages", (f"{routes(page.routes)}  {page.ref}" for page in answer.pages), total("pages", 0))
    yield from section("Tests", (test.ref for test in answer.tests), total("tests", 0))
    yield from section("Ambiguous", map(reached, answer.ambiguous))
    yield from section("Docs to update", map(reached, answer.documents), total("documents", 0))
    yield from section("See also", map(reached, answer.see_also), total("seeAlso", 0))
    yield from leads(answer.leads, answer.total_leads, answer.symbol)


def matches(answer: Matches) -> Iterator[str]:
    for hit in () if answer.trace else answer.hits:
        yield described(hit) + (f"  {hit.summary}" if hit.summary and not hit.literal else "")
        if hit.literal:
            yield f"  {line_numbers(hit.literal.lines)}| {' '.join(hit.literal.code)}"
    if not answer.total and not answer.trace:
        yield "No matches among names, paths, routes, doc comments and strings. For other code, use a text search."
    calls = (
        f"{call.source} --{call.edge_type}--> {call.target}  line {line_numbers(call.site.lines)}{doubts(call.site)}"
        for call in answer.calls
    )
    yield from section("Calls among them", calls)
    for excerpt in answer.source:
        rest = [f"… {count(excerpt.omitted, 'more line')}"] if excerpt.omitted else []
        title = f"{excerpt.ref}  {excerpt.source_doc}"
        yield from section(title, [*_numbered(excerpt.lines, excerpt.line), *rest])


def _numbered(lines: list[str], first: int) -> list[str]:
    return [f"{number} {line}".rstrip() for number, line in enumerate(lines, first)]
