"""The pieces that every answer's text is made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # each would import its query
    from edgehop.queries import Flow, Hit, Lead, Reached, Risk, Site, UnboundSite


_SHOWN_LINES = 5
_SHOWN_ROUTES = 4


def count(number: int, noun: str) -> str:
    """Such as "1 caller" and "2 callers"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def line_numbers(lines: Sequence[int | None]) -> str:
    """Such as "12,40"."""
    return ",".join(str(line) for line in lines[:_SHOWN_LINES] if line) + (",…" if len(lines) > _SHOWN_LINES else "")


def place(source_doc: str | None, lines: Sequence[int | None]) -> str:
    """Such as "src/Cart.cs:12,40"."""
    numbers = line_numbers(lines)
    return f"{source_doc}:{numbers}" if source_doc and numbers else source_doc or ""


def symbol(hit: Hit) -> str:
    """Its short name, and where it is declared."""
    where = place(hit.source_doc, [hit.line])
    return (hit.ref if hit.source_doc in (None, hit.ref) else f"{hit.ref}  {where}") + origin(hit)


def origin(hit: Hit) -> str:
    """Such as " [generated]"; nothing for the repository's own code."""
    return f" [{hit.origin}]" if hit.origin else ""


def code(site: Site) -> list[str]:
    """The source of a site, to stand below the line that places it."""
    if len(site.lines) == 1:
        return [f"  | {text}" for text in site.code]
    return [f"  {number}| {text}" for number, text in zip(site.lines, site.code, strict=False)]


def quoted(hits: Iterable[Reached]) -> Iterator[str]:
    """Each symbol at the site of its edge, over the source there."""
    for hit in hits:
        yield reached(hit)
        yield from code(hit.site)


def quoted_section(title: str, hits: Sequence[Reached], total: int = 0) -> Iterator[str]:
    """The same under a heading."""
    return section(_counted(title, len(hits), total), quoted(hits))


def group_of(hit: Hit) -> str:
    """The heading of the group in which a symbol is listed; empty for the repository's own code."""
    if hit.origin:
        return "Generated or vendored"
    return "Tests" if hit.is_test else ""


def _counted(title: str, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total})" if total > shown else title


def described(hit: Hit) -> str:
    """Its kind, short name and place, and its routes."""
    return f"{hit.kind} {symbol(hit)}" + ("  component" if hit.is_component else "") + routes(hit.routes, "  routes: ")


def routes(templates: Sequence[str], prefix: str = "") -> str:
    """The first few routes after the prefix; nothing if there are none."""
    more = f", and {len(templates) - _SHOWN_ROUTES} more" if len(templates) > _SHOWN_ROUTES else ""
    return prefix + ", ".join(templates[:_SHOWN_ROUTES]) + more if templates else ""


def doubts(site: Site) -> str:
    """Such as " [inferred: route shape]"; nothing for an edge that the language's rules bind."""
    marks = [] if site.trust == "extracted" else [f"{site.trust}: {site.rule}" if site.rule else site.trust]
    if site.condition:
        marks.append(f"if {site.condition}")
    return f" [{', '.join(marks)}]" if marks else ""


def reached(hit: Reached, *, at_site: bool = True) -> str:
    """A symbol and how it was reached, placed where the edge is written or else where it is declared."""
    located = at_site and hit.site.source_doc and hit.site.lines
    text = f"{hit.ref}  {place(hit.site.source_doc, hit.site.lines)}{origin(hit)}" if located else symbol(hit)
    how = [hit.edge_type] if hit.edge_type != "CALLS" else []
    if hit.via:
        how.append(f"via {hit.via}")
    if hit.through:
        how.append(f"through {hit.through}")
    return text + (f"  {' '.join(how)}" if how else "") + doubts(hit.site)


def flow(chain: Flow) -> str:
    """Such as "GET /cart: CartApi.Get -> Cart.Load"."""
    text = f"{chain.entry}: {chain.steps[0].ref}"
    for type_, via, step in zip(chain.edge_types, chain.vias, chain.steps[1:], strict=True):
        label = " ".join(filter(None, [type_ if type_ != "CALLS" else None, via and f"via {via}"]))
        text += f" --{label}--> {step.ref}" if label else f" -> {step.ref}"
    return text


def unbound(site: UnboundSite) -> str:
    """Who makes a call that is not bound, and where."""
    return f"{site.source.ref}  {place(site.source_doc, site.lines)}"


def risk_line(risk: Risk) -> str:
    """What was not looked at has no level, only a floor."""
    if risk.certain is False:
        return f"Risk unknown: at least {risk.level}; {'; '.join(risk.reasons)}."
    return f"Risk {risk.level}: {'; '.join(risk.reasons)}."


def leads(shown: Sequence[Lead], total: int = 0, about: Hit | None = None) -> Iterator[str]:
    """Where else a symbol may be used. A lead names its symbol, unless that is the one asked `about`."""

    def line(lead: Lead) -> str:
        is_of_another = lead.symbol and (about is None or lead.symbol != about.ref)
        reason = f"{lead.symbol}: {lead.reason}" if is_of_another else lead.reason
        return f"{place(lead.source_doc, [lead.line])}  {reason}".lstrip()

    return section("Not certain; leads", map(line, shown), total)


def section(title: str, lines: Iterable[str], total: int = 0) -> Iterator[str]:
    """A heading over indented lines, saying if they are fewer than `total`. Nothing without lines."""
    body = [f"  {line}" for line in lines]
    if body:
        yield f"{_counted(title, len(body), total)}:"
        yield from body
