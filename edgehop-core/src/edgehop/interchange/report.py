"""Writes the architecture report in Markdown: the overview, the routes, and a section for each community."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from edgehop.interchange.diagrams import mermaid_text, one_line
from edgehop.queries import Answer, CommunityDetail, CommunityLink, Flow, Hit, Overview, architecture
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.routes import routes

_LISTED: Final = 10
_IN_THE_DIAGRAM: Final = 15
_LINKS_DRAWN: Final = 2  # of each community
_ROUTES: Final = 200


def report(reading: Reading) -> str:
    overview = architecture.overview(reading, _LISTED)
    details = [architecture.community(reading, each.id, _LISTED) for each in reading.communities().communities]
    blocks = [
        *_introduction(reading, overview),
        *_map(details),
        *_landmarks(overview, reading.roles.crossing),
        *_routes(reading),
        *_section("## Communities", [block for detail in details for block in _community(detail)]),
    ]
    return "\n\n".join(blocks) + "\n"


def _introduction(reading: Reading, overview: Overview) -> Iterator[str]:
    stamp = reading.stamp(Answer())
    scope = f", indexed from {_code(stamp.target)}," if stamp.target else ""
    languages = ", ".join(f"{_code(name)} {count:,}" for name, count in overview.languages.items())
    yield f"# Architecture of {_code(reading.repo.name)}"
    yield (
        f"Branch {_code(stamp.branch)}{scope} has {overview.total_nodes:,} symbols and {overview.total_edges:,} edges."
        + (f" Files by language: {languages}." if languages else "")
    )
    yield "A community is a group of files that lean on each other more than on the rest: a guide to reading the code."
    yield from (f"> {_code(note)}" for note in [stamp.stale, *stamp.incomplete] if note)


def _map(details: Sequence[CommunityDetail]) -> Iterator[str]:
    drawn = details[:_IN_THE_DIAGRAM]
    handles = {detail.community.id: f"c{number}" for number, detail in enumerate(drawn)}
    lines = [f"  {handles[each.community.id]}[{mermaid_text(each.community.label)}]" for each in drawn]
    for detail in drawn:
        links = [link for link in detail.depends_on if link.id in handles][:_LINKS_DRAWN]
        lines += [f"  {handles[detail.community.id]} -->|{link.edges}| {handles[link.id]}" for link in links]
    if drawn:
        yield "## Map"
        yield f"Showing {len(drawn)} of {len(details)} communities, the largest, each with its heaviest dependencies."
        yield "\n".join(["```mermaid", "flowchart LR", *lines, "```"])


def _landmarks(overview: Overview, crossing: frozenset[str]) -> Iterator[str]:
    hubs = [(_name(hub.symbol), _place(hub.symbol), hub.degree) for hub in overview.hubs]
    yield from _section("## Hubs", _table(("Symbol", "Declared at", "Edges"), hubs))
    bridges = [(_name(each.symbol), _place(each.symbol), each.communities) for each in overview.bridges]
    yield from _section("## Bridges", _table(("Symbol", "Declared at", "Other communities it touches"), bridges))
    surprises = [(_name(each.source), _code(each.edge_type), _name(each.target)) for each in overview.surprises]
    yield from _section("## Rare links between communities", _table(("From", "Edge", "To"), surprises))
    flows = _bullets(_flow(each, crossing) for each in overview.flows)
    yield from _section("## Execution flows", [*flows, *_tally(len(overview.flows), overview.total_flows, "flows")])


def _flow(flow: Flow, crossing: frozenset[str]) -> str:
    arrows = [f" → *{type_}* → " if type_ in crossing else " → " for type_ in flow.edge_types]
    steps = "".join(_name(step) + arrow for step, arrow in zip(flow.steps, [*arrows, ""], strict=True))
    return f"{_code(flow.entry)}: {steps}"


def _routes(reading: Reading) -> list[str]:
    found = routes(reading, limit=_ROUTES)
    rows = [(_code(each.route), _name(each.symbol), ", ".join(map(_name, each.callers))) for each in found.routes]
    table = _table(("Route", "Handler", "Requested by"), rows)
    return _section("## Routes", [*table, *_tally(len(rows), found.total, "routes")])


def _community(detail: CommunityDetail) -> Iterator[str]:
    def linked(links: Sequence[CommunityLink]) -> list[str]:
        return [f"{_code(link.label)} ({link.edges})" for link in links]

    summary = detail.community
    lists = {
        "Key symbols": ([_name(hub.symbol) for hub in detail.key_symbols], len(detail.key_symbols)),
        "Depends on": (linked(detail.depends_on[:_LISTED]), len(detail.depends_on)),
        "Used by": (linked(detail.used_by[:_LISTED]), len(detail.used_by)),
        "Files": ([_code(file) for file in detail.files], detail.total),
    }
    yield f"### {_code(summary.label)}"
    yield f"{plural(summary.symbols, 'symbol')} in {plural(summary.files, 'file')}. Id: {_code(summary.id)}."
    yield from _bullets(
        f"**{title}:** {', '.join(items)}" + (f" (showing {len(items)} of {total})" if len(items) < total else "")
        for title, (items, total) in lists.items()
        if items
    )


def _section(heading: str, blocks: list[str]) -> list[str]:
    return [heading, *blocks] if blocks else []


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in (headings, ["---"] * len(headings), *rows)]
    return ["\n".join(f"| {' | '.join(row)} |" for row in cells)] if rows else []


def _bullets(items: Iterable[str]) -> list[str]:
    text = "\n".join(f"- {item}" for item in items)
    return [text] if text else []


def _tally(shown: int, total: int, noun: str) -> list[str]:
    return [f"Showing {shown} of {total} {noun}."] if shown < total else []


def _name(hit: Hit) -> str:
    return _code(hit.ref)


def _place(hit: Hit) -> str:
    return _code(f"{hit.source_doc}:{hit.line}" if hit.line else hit.source_doc) if hit.source_doc else ""


def _code(text: str) -> str:
    """A code span, in which nothing is read as Markdown or HTML."""
    text = one_line(text) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
