"""A table of routes, and how sure its choice for a URL is."""

from collections.abc import Sequence
from typing import NamedTuple

from edgehop.surfaces.http.routing import ANY_VERB, Fit, Match, Route, Router, Wanted
from edgehop.surfaces.http.templates import parse_template
from edgehop.surfaces.http.urls import HOLE, Url

MAX_SEGMENTS = 64  # of a request's path


class Choice(NamedTuple):
    matches: Sequence[Match] = ()
    rule: str = "route"
    certain: bool = True

    @property
    def is_sure(self) -> bool:
        return bool(self.matches) and self.certain

    @property
    def is_anchored(self) -> bool:
        """Whether the routes share literal text with the URL, or both are the root."""
        return any(Fit.LITERAL in match.fits or not match.fits for match in self.matches)


class Table:
    def __init__(self) -> None:
        self._rooted = Router()
        self._under_unknown_base = Router()

    def add(self, template: str, route: Route) -> None:
        segments = parse_template(template.removeprefix("{}/"))
        if segments is None:
            return
        if not template.startswith("{}/"):
            self._rooted.add(segments, route)
        elif segments and isinstance(segments[0][0], str):
            self._under_unknown_base.add(segments, route)

    def choose(self, wanted: Wanted, url: Url) -> Choice:
        if says_nothing(url) or len(url.segments) > MAX_SEGMENTS:
            return Choice()
        choice = self._choose_by_path(wanted, url)
        handlers = {(route.verb, route.endpoint.node) for route, _ in choice.matches}
        several_verbs = wanted.verb == ANY_VERB and len(handlers) > 1
        return choice._replace(certain=False) if url.foreign or several_verbs else choice

    def _choose_by_path(self, wanted: Wanted, url: Url) -> Choice:
        matches = self._rooted.match(wanted, url.segments)
        if matches and (Fit.LITERAL in matches[0].fits or not url.segments):
            return Choice(matches)
        # What is left shares no literal text with the URL, and would take most others as well.
        fallback = Choice(matches, certain=url.start != "hole" and not _is_catch_all(matches))
        for skipped in range(len(url.segments)):
            if tails := self._under_unknown_base.match(wanted, url.segments[skipped:]):
                return Choice(tails, "route-suffix", _is_one_route(tails))
        if url.start != "root" and (tails := self._rooted.match_tail(wanted, url.segments)):
            has_rivals = _anchored(self._rooted.match(wanted, url.segments, guess=True))
            return Choice(tails, "route-suffix", url.start == "hole" and _is_one_route(tails) and not has_rivals)
        if matches:
            return fallback
        if guesses := _anchored(self._rooted.match(wanted, url.segments, guess=True)):
            # With two segments guessed, as in `/api/{}/{}/status`, some route fits by chance.
            is_sure = _is_one_route(guesses) and guesses[0].fits.count(Fit.GUESS) <= 1
            return Choice(guesses, "route-wildcard", is_sure)
        # A gateway or a development proxy may strip the first segment.
        return Choice(_anchored(self._rooted.match(wanted, url.segments[1:])), "route-prefix", certain=False)


def says_nothing(url: Url) -> bool:
    return all(value.text == HOLE for value in url.segments) and bool(url.segments or url.start == "hole")


def _anchored(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if Fit.LITERAL in match.fits]


def _is_catch_all(matches: Sequence[Match]) -> bool:
    return any(match.fits[0] >= Fit.CONSTRAINED_CATCH_ALL for match in matches)


def _is_one_route(matches: Sequence[Match]) -> bool:
    return len({(route.endpoint.node, route.endpoint.line) for route, _ in matches}) == 1
