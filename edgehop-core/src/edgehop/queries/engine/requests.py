"""How many of a repository's requests are linked, and where the others are.

A client that no framework knows leaves only a call that is unbound, or bound to a package. One that is named like a
request and is given something like a URL is counted, so that its silence is not taken for "nothing requests this".
"""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from edgehop.model import CALLS_OUTSIDE, Unbound
from edgehop.patterns import lazy_pattern
from edgehop.queries.engine.reading import Reading

Site = tuple[str | None, int]  # a file and a line

_SENDING: Final = lazy_pattern(
    r"\$?(?:(?P<verb>get|post|put|patch|delete)|request|fetch|ajax|send|urlopen)(?:_?(?:as|from)?json|string|for(?:object|entity))?(?:async)?",
    re.IGNORECASE,
)
_URL_ARGUMENT: Final = (
    r"""(?:<[^()]*>)?\(\s*(?:["'](?P<verb>GET|POST|PUT|PATCH|DELETE)["'],\s*)?(?P<base>[\w.]+\s*\+\s*)?"""
    r"""[$@f]*["'`](?P<url>(?:https?:/|\$?\{[^{}]*\}|(?:api|v\d)\b)?/[\w{$][^"'`\s]*)"""
)
_PLACEHOLDER: Final = lazy_pattern(r"\$?\{[^{}]*\}?")
_REQUESTS: Final = frozenset(["HTTP_CALLS"])


class RequestSites(NamedTuple):
    """Each site is in one of the first three."""

    linked: set[Site]
    unmatched: set[Site]  # or matched only by ambiguous edges
    of_unknown_clients: list[Unbound]  # each named as an unmatched request is
    ambiguous: set[Site]  # with an ambiguous edge


def request_sites(reading: Reading) -> RequestSites:
    return reading.cached("request sites", lambda: _request_sites(reading))


def _request_sites(reading: Reading) -> RequestSites:
    linked: set[Site] = set()
    ambiguous: set[Site] = set()
    senders = set()
    for edge in reading.graph.all_edges(_REQUESTS):
        senders.add(edge.source)
        for trust, lines in [(each.trust, each.lines) for each in edge.requests] or [(edge.trust, edge.lines)]:
            (ambiguous if trust == "ambiguous" else linked).update((edge.source_doc, line) for line in lines)
    seen = set(ambiguous)
    for row in reading.graph.unbound(type="HTTP_CALLS"):
        senders.add(row.source)
        seen.update((row.source_doc, line) for line in row.lines)
    others = [row for row in _like_requests(reading) if row.source not in senders]
    # A wrapper's requests start at its callers, and a router's `get` serves.
    callers = reading.snapshot.edges({row.source for row in others}, "in", reading.roles.calls)
    nodes = reading.nodes(row.source for row in others)
    unknown = [
        row
        for row in others
        if not nodes[row.source].routes and senders.isdisjoint(edge.source for edge in callers[row.source])
    ]
    return RequestSites(linked, seen - linked, unknown, ambiguous)


def _like_requests(reading: Reading) -> Iterator[Unbound]:
    for row in (*reading.graph.unbound(type="CALLS"), *reading.graph.unbound(type=CALLS_OUTSIDE)):
        name = row.name.rpartition(".")[2]
        if not (sending := _SENDING.fullmatch(name)):
            continue
        lines, call = reading.source_lines(row.source_doc), re.compile(re.escape(name) + _URL_ARGUMENT)
        for line in row.lines:
            if found := call.search(" ".join(lines[line - 1 : line + 1])):
                url = _PLACEHOLDER.sub("{}", found["url"]).partition("?")[0]
                if found["base"]:
                    url = "{}" + url
                verb = sending["verb"] or found["verb"] or "*"
                yield Unbound("HTTP_CALLS", row.source, f"{verb.upper()} {url}", row.source_doc, (line,))


def may_request(row: Unbound, route: str) -> bool:
    """Whether a request that is not linked could mean a route: its verb fits, and its last word is the route's."""
    verb, _, url = row.name.partition(" ")
    route_verb, _, template = route.partition(" ")
    if verb != route_verb and "*" not in (verb, route_verb):
        return False
    if not url.strip("/{}"):
        return True
    words, own = _words(url), _words(template)
    return "://" not in url and bool(words) and words[-1:] == own[-1:]


def _words(path: str) -> list[str]:
    return [each for each in path.lower().partition("?")[0].split("/") if re.fullmatch(r"[a-z][\w.-]*", each)]
