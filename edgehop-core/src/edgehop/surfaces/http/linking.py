"""From the facts of HTTP to routes and edges."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from edgehop import Fact, Fragment
from edgehop import facts as records
from edgehop.surfaces.http.applications import Scope
from edgehop.surfaces.http.edges import write_edge
from edgehop.surfaces.http.names import Names
from edgehop.surfaces.http.served import Served
from edgehop.surfaces.http.tables import Choice, says_nothing
from edgehop.surfaces.http.tag_helpers import link_tag_helpers
from edgehop.surfaces.http.urls import Url, parse_url

_SENT = ("http.request", "http.navigation")
_NO_PAGE = re.compile(r"#|\?|$|(?!https?:)[a-z][\w+.-]*:", re.IGNORECASE)  # the same page, `mailto:` and its like
_FILE = re.compile(r"\.[a-z0-9]{2,5}$")
_PARAMETER = re.compile(r"\{[^{}]*\}")


class Attempt(NamedTuple):
    """One of the URLs of a site, and where it leads."""

    name: str
    url: Url
    choice: Choice


def link(facts: Sequence[Fact], out: Fragment) -> None:
    by_kind = defaultdict(list)
    for fact in records.completed([fact for fact in facts if fact.kind not in _SENT]):
        by_kind[fact.kind].append(fact)
    served = Served(by_kind, out)
    requests = [fact for fact in facts if fact.kind == "http.request"]
    _write("HTTP_CALLS", requests, _Requests(served, by_kind["http.base"]).attempts, out)
    navigations = [fact for fact in facts if fact.kind == "http.navigation"]
    _write("NAVIGATES", navigations, lambda fact: _navigate(served, fact), out)
    Names(served, by_kind).link(by_kind["http.link"], out)
    link_tag_helpers(by_kind, out)


def _write(edge_type: str, facts: Sequence[Fact], attempts: Callable[[Fact], Iterable[Attempt]], out: Fragment) -> None:
    found = {id(fact): list(attempts(fact)) for fact in facts}
    linked, unmatched = set(), []
    for fact in records.completed(facts, lambda fact: _destination(found[id(fact)])):
        for name, url, choice in found[id(fact)]:
            for route, _ in choice.matches:
                write_edge(edge_type, fact, route, choice.rule, choice.certain, out)
            if choice.is_sure:
                linked.add((fact.node, fact.line))
            else:
                unmatched.append((fact, name, url))
    for fact, name, url in unmatched:
        # No condition is evaluated, so a linked site has URLs that never occur. One that is not known may be any.
        if (fact.node, fact.line) not in linked or says_nothing(url):
            out.unbound(fact.node, name, fact.line, edge_type, source_doc=fact.path)


def _destination(attempts: Sequence[Attempt]) -> records.Destination | None:
    """The routes that take each unknown piece of the URL for a parameter's value; or, if none fits, the URL."""
    sure = [choice for _, _, choice in attempts if choice.certain and choice.rule != "route-wildcard"]
    if reached := frozenset((route.endpoint.node, route.shown) for choice in sure for route, _ in choice.matches):
        return records.Destination(reached, is_certain=True)
    if any(choice.matches for _, _, choice in attempts):
        return None
    # Of somebody else's server we have no routes, so callers that only fill in segments are taken to go to one.
    return records.Destination(frozenset(len(url.segments) if url.foreign else url.shown for _, url, _ in attempts))


class _Requests:
    def __init__(self, served: Served, bases: Iterable[Fact]) -> None:
        self._served, self._choose = served, cache(self._choice)
        self._bases: dict[str | None, list[records.HttpBase]] = defaultdict(list)
        for base in (fact.read(records.HttpBase) for fact in bases):
            self._bases[base.client].append(base)

    def attempts(self, fact: Fact) -> Iterator[Attempt]:
        request = fact.read(records.HttpRequest)
        verb, bases = request.verb.upper(), self._bases[request.client]
        for url in dict.fromkeys([_under(base, request.url) for base in bases if base.url] or [parse_url(request.url)]):
            for version in dict.fromkeys([base.version for base in bases if base.version] or [""]):
                yield Attempt(f"{verb} {url.shown}", url, self._choose(verb, url, version, fact.path))

    def _choice(self, verb: str, url: Url, version: str, path: str) -> Choice:
        applications = self._served.applications
        # A browser sends a bare path to its page's server. A C# client has a base address, which is seldom its own.
        if url.host or url.start == "hole" or path.endswith(".cs"):
            preferred = [applications.references(applications.home(path))]
        else:
            preferred = applications.nearest_first(path)
        choice = self._served.endpoints(verb, url, preferred, version)
        may_be_page = verb == "GET" or (verb == "POST" and path.endswith(".razor"))  # Blazor's forms post to pages
        if may_be_page and not (choice.is_sure and choice.is_anchored) and url.start != "hole":
            page = self._served.pages(url, preferred)
            is_served = all(route.endpoint.details.get("is_served") for route, _ in page.matches)
            if is_served and page.is_sure and page.is_anchored and page.rule == "route":
                return page
        return choice


def _under(base: records.HttpBase, url: str) -> Url:
    if not base.is_prefix:
        return parse_url(url, base.url)
    folder = base.url.rstrip("/")
    return parse_url(folder + url) if url.startswith("/") else parse_url(url, folder + "/")


def _merit(choice: Choice, preferred: Sequence[Scope]) -> tuple[bool, bool, int, bool]:
    """Between a page and an endpoint that take one URL. The nearer application wins."""
    applications = {route.application for route, _ in choice.matches}
    distance = next((rank for rank, scope in enumerate(preferred) if applications <= scope), len(preferred))
    return choice.is_anchored, choice.certain, -distance, choice.rule == "route"


def _navigate(served: Served, fact: Fact) -> Iterator[Attempt]:
    navigation = fact.read(records.Navigation)
    if _NO_PAGE.match(navigation.url):
        return
    preferred = served.applications.nearest_first(fact.path)
    templates = served.page_templates.get(navigation.relative_to or "")
    if navigation.is_routed and not templates and (url := parse_url(navigation.url)).start == "relative":
        choice = served.pages(url._replace(start="hole"), preferred)  # it may continue any route
        yield Attempt("{}" + url.shown, url, choice._replace(certain=False))
        return
    for template in templates or [""]:
        url = parse_url(navigation.url, _PARAMETER.sub("{}", template).rstrip("/") + "/")
        if url.foreign and not served.applications.at(url.host):
            continue
        pages, endpoints = served.pages(url, preferred), served.endpoints("GET", url, preferred)
        if navigation.is_routed:
            pages, endpoints = pages._replace(certain=pages.certain and pages.rule != "route-wildcard"), Choice()
        # No gateway stands between a page and its links.
        found = [each for each in (pages, endpoints) if each.matches and each.rule != "route-prefix"]
        if _FILE.search(url.shown.lower()) and not any(each.is_anchored and each.is_sure for each in found):
            continue  # a static file
        choice = max(found, key=lambda each: _merit(each, preferred), default=Choice())
        if choice is pages and endpoints.is_sure:  # a page's own handler runs too
            shown = {route.endpoint.details.get("values", {}).get("page") for route, _ in pages.matches} - {None}
            own = [m for m in endpoints.matches if m.route.endpoint.details.get("values", {}).get("page") in shown]
            choice = pages._replace(matches=[*pages.matches, *own])
        yield Attempt(url.shown, url, choice)
