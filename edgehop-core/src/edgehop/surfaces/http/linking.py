"""From the facts of HTTP to routes and edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from edgehop import Endpoint, Fact, Fragment
from edgehop import facts as records
from edgehop.surfaces.http.conventions import conventional_templates, spellings, transformed_values
from edgehop.surfaces.http.routing import ANY_VERB, Fit, Match, Route, Router
from edgehop.surfaces.http.templates import parse_template
from edgehop.surfaces.http.urls import HOLE, Url, parse_url

MAX_PREFIXES = 64  # of one group: mounts that nest could multiply without end
MAX_SEGMENTS = 64  # of a request's path


class Choice(NamedTuple):
    matches: Sequence[Match] = ()
    rule: str = "route"
    certain: bool = True


def link(facts: Sequence[Fact], out: Fragment) -> None:
    by_kind = defaultdict(list)
    for fact in records.completed([fact for fact in facts if fact.kind != "http.request"]):
        by_kind[fact.kind].append(fact)
    routes, groups = Routes(), Groups(by_kind["http.mount"])
    for endpoint in by_kind["http.endpoint"]:
        for prefix in groups.prefixes(endpoint.details.get("group")):
            transformed = endpoint.details.get("tokens", ()) if by_kind["http.transformer"] else ()
            routes.register(endpoint, _join(prefix, endpoint.details["template"]), transformed, out)
    conventions = defaultdict(list)
    for convention in by_kind["http.convention"]:
        conventions[convention.details["app"]].append(convention.details)
    for action in by_kind["http.action"]:
        for pattern in conventions[action.details["app"]]:
            for template in conventional_templates(pattern, action.details):
                routes.register(action, template, transformed_values(pattern, action.details), out)
    bases = defaultdict(list)
    for base in by_kind["http.base"]:
        bases[base.details["client"]].append(base.details["url"])
    choose = cache(routes.choose)

    def choices(request: Fact) -> Iterator[tuple[str, Url, Choice]]:
        verb = request.details["verb"].upper()
        for address in dict.fromkeys(bases.get(request.details.get("client")) or [None]):
            url = parse_url(request.details["url"], address)
            yield verb, url, choose(verb, url)

    def destination(request: Fact) -> records.Destination | None:
        """The routes that take each unknown piece of the URL for a parameter's value; or, if none fits, the URL."""
        found = list(choices(request))
        sure = [choice for _, _, choice in found if choice.certain and choice.rule != "route-wildcard"]
        if reached := frozenset((route.endpoint.node, route.shown) for choice in sure for route, _ in choice.matches):
            return records.Destination(reached, is_certain=True)
        if any(choice.matches for _, _, choice in found):
            return None
        # Of somebody else's server we have no routes, so callers that only fill in segments are taken to go to one.
        return records.Destination(frozenset(len(url.segments) if url.foreign else url.shown for _, url, _ in found))

    for request in records.completed([fact for fact in facts if fact.kind == "http.request"], destination):
        for verb, url, choice in choices(request):
            _write_edges(request, choice, out)
            if not choice.matches or not choice.certain:
                out.unbound(request.node, f"{verb} {url.shown}", request.line, "HTTP_CALLS", source_doc=request.path)


def _write_edges(request: Fact, choice: Choice, out: Fragment) -> None:
    for route, _ in choice.matches:
        lines = route.endpoint.details.get("lines")
        out.edge(
            "HTTP_CALLS",
            request.node,
            route.endpoint.node,
            request.line,
            "inferred" if choice.certain else "ambiguous",
            f"{choice.rule} {route.shown}",
            request.details.get("condition") or route.endpoint.details.get("condition"),
            source_doc=request.path,
            target_lines=(lines[0], lines[1]) if lines else None,
            route=route.shown,
        )


def _join(prefix: str, template: str) -> str:
    return f"{prefix}/{template.removeprefix('~').strip('/')}".strip("/")


class Groups:
    """The prefixes under which each group of routes is mounted."""

    def __init__(self, mounts: Iterable[Fact]) -> None:
        self._mounts: dict[str, list[Fact]] = defaultdict(list)
        for mount in mounts:
            self._mounts[mount.details["group"]].append(mount)
        self._prefixes: dict[str, list[str]] = {}

    def prefixes(self, group: str | None) -> list[str]:
        if group is None or group not in self._mounts:
            return [""]
        if group not in self._prefixes:
            self._prefixes[group] = []  # a group that is mounted within itself gains nothing by it
            mounts = self._mounts[group]
            mounts = [mount for mount in mounts if not mount.details.get("fallback")] or mounts
            found = dict.fromkeys(
                _join(outer, mount.details["prefix"])
                for mount in mounts
                for outer in self.prefixes(mount.details.get("parent"))
            )
            self._prefixes[group] = list(found)[:MAX_PREFIXES] or [""]
        return self._prefixes[group]


class Routes:
    """All that the repository serves."""

    def __init__(self) -> None:
        self._rooted = Router()
        self._under_unknown_base = Router()

    def register(self, endpoint: Fact, template: str, transformed: Iterable[str], out: Fragment) -> None:
        """A route that is too little known to match anything is still shown, since it makes an entry point."""
        verb = endpoint.details["verb"].upper()
        route = f"{verb} {template}" if template.startswith("{}") else f"{verb} /{template}"
        if versions := endpoint.details.get("versions"):
            template = template.replace(":apiVersion}", f":apiVersion({','.join(versions)})}}")
        for spelling in sorted(spellings(template, transformed)):
            self._add(spelling, Route(verb, route, endpoint))
        details = endpoint.details
        lines = details.get("lines")
        served = Endpoint(
            verb,
            route.partition(" ")[-1],
            (lines[0], lines[1]) if lines else None,
            details.get("application"),
            details.get("authorization"),
        )
        out.endpoint(endpoint.node, served)
        if registrar := details.get("registrar"):
            out.route(registrar, route)

    def _add(self, template: str, route: Route) -> None:
        segments = parse_template(template.removeprefix("{}/"))
        if segments is None:
            return
        if not template.startswith("{}/"):
            self._rooted.add(segments, route)
        elif segments and isinstance(segments[0][0], str):
            self._under_unknown_base.add(segments, route)

    def choose(self, verb: str, url: Url) -> Choice:
        says_nothing = all(value.text == HOLE for value in url.segments) and (url.segments or url.start == "hole")
        if says_nothing or len(url.segments) > MAX_SEGMENTS:
            return Choice()
        choice = self._choose_by_path(verb, url)
        several_verbs = verb == ANY_VERB and len({(route.verb, route.endpoint.node) for route, _ in choice.matches}) > 1
        return choice._replace(certain=False) if url.foreign or several_verbs else choice

    def _choose_by_path(self, verb: str, url: Url) -> Choice:
        matches = self._rooted.match(verb, url.segments)
        if matches and (Fit.LITERAL in matches[0].fits or not url.segments):
            return Choice(matches)
        # What is left shares no literal text with the URL, and would take most others as well.
        fallback = Choice(matches, certain=url.start != "hole" and not _is_catch_all(matches))
        for skipped in range(len(url.segments)):
            if tails := self._under_unknown_base.match(verb, url.segments[skipped:]):
                return Choice(tails, "route-suffix", _is_one_route(tails))
        if url.start != "root" and (tails := self._rooted.match_tail(verb, url.segments)):
            return Choice(tails, "route-suffix", url.start == "hole" and _is_one_route(tails))
        if matches:
            return fallback
        if guesses := _anchored(self._rooted.match(verb, url.segments, guess=True)):
            return Choice(guesses, "route-wildcard", _is_one_route(guesses))
        # A gateway or a development proxy may strip the first segment.
        return Choice(_anchored(self._rooted.match(verb, url.segments[1:])), "route-prefix", certain=False)


def _anchored(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if Fit.LITERAL in match.fits]


def _is_catch_all(matches: Sequence[Match]) -> bool:
    return any(match.fits[0] >= Fit.CONSTRAINED_CATCH_ALL for match in matches)


def _is_one_route(matches: Sequence[Match]) -> bool:
    return len({(route.endpoint.node, route.endpoint.line) for route, _ in matches}) == 1
