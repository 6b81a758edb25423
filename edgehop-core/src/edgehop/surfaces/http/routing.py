"""Choosing among routes as ASP.NET does, for URLs of which some pieces are unknown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from edgehop import Fact
from edgehop.surfaces.http.constraints import Verdict, judge
from edgehop.surfaces.http.templates import Parameter, Segment
from edgehop.surfaces.http.urls import HOLE, Value

ANY_VERB = "*"
_TEXTUAL = (None, "string", "type")
MAX_GUESSES = 256  # an unknown piece that could stand for more of the routes' texts than this says nothing


class Fit(IntEnum):
    """How a segment of a route takes a segment of a URL, best first."""

    LITERAL = 1
    CONSTRAINED = 2
    PARAMETER = 3
    UNLIKELY = 4
    CONSTRAINED_CATCH_ALL = 5
    CATCH_ALL = 6
    GUESS = 7  # an unknown piece of the URL would have to spell the route's literal text


class Route(NamedTuple):
    verb: str
    shown: str  # as in a node's `routes`
    endpoint: Fact
    application: str = ""
    versions: tuple[str, ...] = ()  # empty for any
    is_mapped: bool = False


class Match(NamedTuple):
    route: Route
    fits: tuple[Fit, ...]


class Wanted(NamedTuple):
    """What a request asks of a route, besides its path."""

    verb: str
    admits: Callable[[Route], bool]


class _Node:
    __slots__ = ("literals", "patterns", "routes")

    def __init__(self) -> None:
        self.literals: dict[str, _Node] = {}
        self.patterns: dict[Segment, _Node] = {}
        self.routes: list[Route] = []


class Router:
    """A trie of routes."""

    def __init__(self) -> None:
        self._root = _Node()
        self._after_literal: dict[str, list[tuple[int, _Node]]] = defaultdict(list)  # with the parameters before

    def add(self, segments: Iterable[Segment], route: Route) -> None:
        node, parameters = self._root, 0
        for segment in segments:
            text = segment[0]
            if len(segment) > 1 or isinstance(text, Parameter):
                node = node.patterns.setdefault(segment, _Node())
                parameters += 1
                continue
            if text not in node.literals:
                node.literals[text] = _Node()
                self._after_literal[text].append((parameters, node.literals[text]))
            node = node.literals[text]
        node.routes.append(route)

    def match(self, wanted: Wanted, values: tuple[Value, ...], *, guess: bool = False) -> list[Match]:
        """The routes that take the whole path, and that no other route beats."""
        return _best(wanted, _walk([(self._root, ())], values, guess))

    def match_tail(self, wanted: Wanted, values: tuple[Value, ...]) -> list[Match]:
        """Likewise, among the routes that end in the path."""
        starts = self._after_literal.get(_literal_text(values, 0), ()) if values else ()
        if len(starts) > MAX_GUESSES:
            return []
        # What comes before the path is a base address, which seldom holds a parameter.
        for fewest in sorted({parameters for parameters, _ in starts}):
            nodes = (node for parameters, node in starts if parameters == fewest)
            if matches := _best(wanted, _walk([(node, (Fit.LITERAL,)) for node in nodes], values, guess=False)):
                return matches
        return []


def _best(wanted: Wanted, matches: Iterable[Match]) -> list[Match]:
    verb = wanted.verb

    def rank(match: Match) -> tuple[int, tuple[Fit, ...], bool]:
        return match.fits.count(Fit.GUESS), match.fits, verb not in (match.route.verb, ANY_VERB)

    allowed = [match for match in matches if verb == match.route.verb or ANY_VERB in (verb, match.route.verb)]
    allowed = [match for match in allowed if wanted.admits(match.route)]
    best = min(map(rank, allowed), default=None)
    return [match for match in allowed if rank(match) == best]


def _walk(pending: list[tuple[_Node, tuple[Fit, ...]]], values: tuple[Value, ...], guess: bool) -> Iterator[Match]:
    while pending:
        node, fits = pending.pop()
        value = values[len(fits)] if len(fits) < len(values) else None
        if value is None:
            yield from (Match(route, fits) for route in node.routes)
        elif child := node.literals.get(_literal_text(values, len(fits))):
            pending.append((child, (*fits, Fit.LITERAL)))
        elif guess and HOLE in value.text and len(node.literals) <= MAX_GUESSES:
            pending += [(child, (*fits, Fit.GUESS)) for text, child in node.literals.items() if _may_spell(value, text)]
        for segment, child in node.patterns.items():
            fit = _fit(segment, values[len(fits) :])
            if fit in (Fit.CATCH_ALL, Fit.CONSTRAINED_CATCH_ALL):
                yield from (Match(route, (*fits, fit)) for route in child.routes)
            elif fit is not None and (guess or fit != Fit.GUESS):
                pending.append((child, (*fits, fit)))


def _literal_text(values: tuple[Value, ...], position: int) -> str:
    # What is appended to the last segment, as in "/items" + rest, is taken for a query string.
    text = values[position].text
    return text.removesuffix(HOLE) if position == len(values) - 1 else text


def _may_spell(value: Value, literal: str) -> bool:
    if value.type not in _TEXTUAL:
        return value.type == "int" and literal.isdigit()
    first, *_, last = value.text.split(HOLE)
    return literal.startswith(first) and literal.endswith(last)


def _fit(segment: Segment, rest: tuple[Value, ...]) -> Fit | None:
    """How a segment with parameters takes what is left of a path."""
    parameter, value = segment[0], rest[0] if rest else None
    if len(segment) > 1 or isinstance(parameter, str):
        return _fit_complex(segment, value) if value else None
    if parameter.catch_all:
        whole = rest[0] if len(rest) == 1 else Value("/".join(piece.text for piece in rest))
        if not all(judge(constraint, whole) for constraint in parameter.constraints):
            return None
        return Fit.CONSTRAINED_CATCH_ALL if parameter.constraints else Fit.CATCH_ALL
    if value is None:
        return (Fit.CONSTRAINED if parameter.constraints else Fit.PARAMETER) if parameter.optional else None
    verdicts = [judge(constraint, value) for constraint in parameter.constraints]
    # A constraint that we cannot decide gives no precedence, so that the route ties with an unconstrained one.
    return _FITS[min(verdicts, default=Verdict.MAYBE)]


_FITS = {Verdict.NO: None, Verdict.UNLIKELY: Fit.UNLIKELY, Verdict.MAYBE: Fit.PARAMETER, Verdict.YES: Fit.CONSTRAINED}


def _fit_complex(segment: Segment, value: Value) -> Fit | None:
    if value.text == HOLE:
        return Fit.GUESS if value.type in _TEXTUAL else None
    last = segment[-1]
    without_optional = isinstance(last, Parameter) and last.optional and len(segment) > 2
    if _takes(segment, value.text) or (without_optional and _takes(segment[:-2], value.text)):
        return Fit.CONSTRAINED
    return None


def _takes(parts: Segment, text: str) -> bool:
    """Match from the right, as ASP.NET does: each parameter gets as little as it can, but not nothing."""

    def accepts(parameter: Parameter, piece: str) -> bool:
        return bool(piece) and all(judge(constraint, Value(piece)) for constraint in parameter.constraints)

    waiting: Parameter | None = None
    for part in reversed(parts):
        if isinstance(part, Parameter):
            waiting = part
        elif waiting is None:
            if not text.endswith(part):
                return False
            text = text.removesuffix(part)
        else:
            start = text.rfind(part, 0, -1)
            if start < 0 or not accepts(waiting, text[start + len(part) :]):
                return False
            text, waiting = text[:start], None
    return not text if waiting is None else accepts(waiting, text)
