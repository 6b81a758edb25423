"""Finding symbols without their exact name."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Annotated, Final

from edgehop.errors import EdgeHopError
from edgehop.model import TRUSTS
from edgehop.queries.answers import Hit, Page, Site
from edgehop.queries.arguments import About, Cursor, Tests
from edgehop.queries.engine.literals import Literal, literals_like
from edgehop.queries.engine.ranking import Filter, Ranker, summary_of
from edgehop.queries.engine.reading import Reading
from edgehop.queries.excerpts import Call, Excerpt, calls_among, excerpts
from edgehop.queries.symbols import Kind, named_exactly

_LONGEST_QUESTION: Final = 1000
_CHANCE_LITERALS: Final = 3  # so many literals that share only a word or two follow as many symbols


class Match(Hit, kw_only=True):
    summary: str | None = None
    literal: Site | None = None  # where it holds a string like the query


class Matches(Page):
    paged = "hits"

    hits: list[Match]
    ranked_by: list[str]
    source: list[Excerpt] = []
    calls: list[Call] = []  # among the hits


def query(
    reading: Reading,
    query: Annotated[str, About("Words, a message or a stack trace", is_subject=True)],
    kind: Kind = None,
    language: str | None = None,
    path: Annotated[str | None, About("Part of a path, or a glob")] = None,
    trust: Annotated[str | None, About("Only with such an edge", choices=TRUSTS)] = None,
    community: Annotated[str | None, About("Its id, or part of its label")] = None,
    limit: Annotated[int, About(between=(1, 99), clamp=True)] = 10,
    cursor: Cursor = None,
    source: Annotated[bool, About("Add their code and the calls among them")] = False,
    tests: Tests = True,
) -> Matches:
    """Find code by what it does or the message it gives: ranks names, paths, routes, docs and string literals.
    With `source`, the one call for "how does this work"."""
    ranker, offset = Ranker(reading), reading.offset(cursor)
    wanted = ranker.filter(Filter(kind, language, path, trust, community, tests))
    literals: list[Literal] = []
    if traced := reading.traced(query):
        shown, total, ranked_by = traced[offset : offset + limit], len(traced), ["trace"]
    elif len(query) > _LONGEST_QUESTION:
        raise EdgeHopError(f"The query is longer than {_LONGEST_QUESTION} characters; keep its main words.")
    else:
        ranked, ranked_by = ranker.ranked(query, wanted)
        literals = [each for each in literals_like(reading, query) if not wanted or wanted(ranker.number_of(each.node))]
        named = [
            each for each in map(ranker.number_of, named_exactly(reading, query.strip())) if not wanted or wanted(each)
        ]
        numbers, total = _in_order(reading, ranker, named, ranked, literals)
        shown = ranker.nodes(islice(numbers, offset, offset + limit))
    reading.snapshot.read_named(node.simple_name for node in shown)
    hits = [Match(*reading.hit_fields(node), summary=summary_of(node)) for node in shown]
    answer = Matches(hits, ranked_by, **reading.paging(offset, len(shown), total))
    literal_in = {each.node: each for each in literals}
    for hit, node in zip(answer.hits, shown, strict=True):
        if literal := literal_in.get(node):
            hit.literal = reading.quoted(Site("extracted", literal.source_doc, (literal.line,)))
    if source:
        answer.source, answer.calls = excerpts(reading, shown), calls_among(reading, shown)
    return answer


def _in_order(
    reading: Reading, ranker: Ranker, named: Sequence[int], ranked: Sequence[int], literals: Sequence[Literal]
) -> tuple[Iterable[int], int]:
    """The numbers of all the matches, found as they are asked for; and how many they are."""
    telling = list(dict.fromkeys([*named, *(ranker.number_of(each.node) for each in literals if each.is_telling)]))
    chance = [ranker.number_of(each.node) for each in literals if not each.is_telling]
    few = _CHANCE_LITERALS
    first = list(dict.fromkeys([*telling, *ranked[:few], *chance[:few]]))
    placed = set(first)
    with_words = placed.union(ranked)
    last = [number for number in chance[few:] if number not in with_words]

    def others(*, foreign: bool) -> Iterable[int]:
        for number in chain(first[len(telling) :], (each for each in ranked if each not in placed), last):
            if bool(reading.origins.of(ranker.source_doc_of(number))) == foreign:
                yield number

    return chain(telling, others(foreign=False), others(foreign=True)), len(with_words) + len(last)
