"""The text of the jobs that look at a whole graph."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import msgspec

from edgehop.queries import (
    Communities,
    CommunityDetail,
    CommunityLink,
    CommunitySummary,
    Flows,
    Overview,
    Packages,
    Repositories,
    Routes,
    Rows,
)
from edgehop_tools.text.parts import count, doubts, flow, place, section, symbol, unbound


def routes(answer: Routes) -> Iterator[str]:
    knows_authorization = any(each.authorization for each in answer.routes)
    for each in answer.routes:
        page = "page " if each.route.startswith("/") else ""
        where = place(each.symbol.source_doc, [each.line or each.symbol.line])
        demands = f"  [{each.authorization or 'unknown'}]" if knows_authorization and not page else ""
        yield f"{page}{each.route}  {each.symbol.ref}  {where}{demands}"
        for caller in each.callers:
            is_plain = caller.site.trust == "inferred" and caller.site.rule in (
                f"route {each.route}",
                f"name {each.route}",
            )
            yield f"  <- {caller.ref}  {place(caller.site.source_doc, caller.site.lines)}" + (
                "" if is_plain else doubts(caller.site)
            )
    if not answer.total:
        yield "No routes."
    yield from section("Requests that match no route", (f"{site.name}  {unbound(site)}" for site in answer.unmatched))
    ambiguous = (f"{site.name}  {unbound(site)}" for site in answer.ambiguous)
    yield from section("Requests whose route is ambiguous", ambiguous)
    unknown = (f"{site.name}  {unbound(site)}" for site in answer.unknown_client)
    yield from section("Sent through a client that we do not know", unknown)
    if coverage := answer.coverage:
        unmatched = f"{coverage.unmatched} unmatched"
        if coverage.ambiguous:
            unmatched += f" ({coverage.ambiguous} ambiguous)"
        yield (
            f"{count(coverage.seen, 'request')} seen: {coverage.linked} linked, {unmatched}, "
            f"{coverage.unknown_client} through an unknown client."
        )


def packages(answer: Packages) -> Iterator[str]:
    for manifest, declared in groupby(answer.packages, key=lambda each: each.manifest):
        yield f"{manifest}:"
        unseen = []
        for each in declared:
            counts = {"import": each.imports, "call": each.calls}
            if uses := [count(number, noun) for noun, number in counts.items() if number]:
                yield f"  {each.package}  {', '.join(uses)}"
                yield from (f"    {place(site.source_doc, site.lines)}" for site in each.sites)
            else:
                unseen.append(each.package)
        if unseen:
            yield f"  No use seen: {', '.join(unseen)}"
    if not answer.total:
        yield "No such package in a .csproj, package.json, pyproject.toml, requirements.txt or go.mod."


def overview(answer: Overview) -> Iterator[str]:
    languages = ", ".join(f"{language} {files}" for language, files in answer.languages.items())
    yield f"{count(answer.total_nodes, 'symbol')}, {count(answer.total_edges, 'edge')}; files: {languages or 'none'}"
    yield from section("Applications", _applications(answer))
    yield from section("Communities", map(_community, answer.communities), answer.total_communities)
    yield from section("Hubs, by edges", (f"{hub.degree}  {symbol(hub.symbol)}" for hub in answer.hubs))
    bridges = (f"{bridge.communities}  {symbol(bridge.symbol)}" for bridge in answer.bridges)
    yield from section("Bridges, by other communities touched", bridges)
    surprises = (
        f"{each.source.ref} --{each.edge_type}--> {each.target.ref}  {place(each.site.source_doc, each.site.lines)}"
        f"  ({' to '.join(each.communities)})"
        for each in answer.surprises
    )
    yield from section("Surprising links", surprises)
    yield from section("Flows", map(flow, answer.flows), answer.total_flows)


def _applications(answer: Overview) -> Iterator[str]:
    for each in answer.applications:
        sends = [f"{means} to {', '.join(receivers)}" for means, receivers in each.sends.items()]
        if each.unfollowed:
            sends.append(f"{count(each.unfollowed, 'send')} not followed")
        yield f"{each.name} ({each.kind})  {'; '.join(sends)}".rstrip()


def communities(answer: Communities) -> Iterator[str]:
    yield from map(_community, answer.communities)


def community(answer: CommunityDetail) -> Iterator[str]:
    yield _community(answer.community)
    yield from section("Key symbols, by edges", (f"{hub.degree}  {symbol(hub.symbol)}" for hub in answer.key_symbols))
    yield from section("Depends on", _links(answer.depends_on))
    yield from section("Used by", _links(answer.used_by))
    yield from section("Files", answer.files)


def _community(summary: CommunitySummary) -> str:
    return f"{summary.id}  {summary.label}  ({count(summary.files, 'file')})"


def _links(links: Iterable[CommunityLink]) -> Iterator[str]:
    return (f"{link.id}  {link.label}  ({count(link.edges, 'edge')})" for link in links)


def flows(answer: Flows) -> Iterator[str]:
    yield from map(flow, answer.flows)
    if not answer.total:
        yield "No route, page, message handler or program start calls anything."


def rows(answer: Rows) -> Iterator[str]:
    yield "\t".join(answer.columns)
    for row in answer.rows:
        yield "\t".join(cell if isinstance(cell, str) else msgspec.json.encode(cell).decode("utf-8") for cell in row)


def repositories(answer: Repositories) -> Iterator[str]:
    for repo in answer.repos:
        yield f"{repo.name}  {repo.path}  branches: {', '.join(repo.branches) or 'none'}" + "  (current)" * repo.current
    if not answer.repos:
        yield "No repository is indexed yet; run 'edgehop index' in one."
