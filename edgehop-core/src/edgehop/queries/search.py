"""Finding symbols without their exact name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Final

from edgehop.errors import EdgeHopError
from edgehop.model import TRUSTS, Node
from edgehop.queries.answers import Hit, Page, Site
from edgehop.queries.arguments import About, Cursor, Tests
from edgehop.queries.engine.bm25 import TextIndex, words
from edgehop.queries.engine.literals import literals_like
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.excerpts import Call, Excerpt, calls_among, excerpts
from edgehop.queries.symbols import Kind
from edgehop.spelling import spelling_of

# People who search by meaning mostly want the code that does something.
_KIND_PRIOR: Final = {"Method": 1.0, "NamedType": 1.0, "Namespace": 0.5}
_OTHER_KIND_PRIOR: Final = 0.7
_CONSTRUCTOR_PRIOR: Final = 0.6  # it only repeats its type's words
_TEST_PRIOR: Final = 0.6
_REPEAT_PRIOR: Final = 0.85
_VARIED_DEPTH: Final = 500
_EXACT_NAME_PRIOR: Final = 3.0
_FUSION_CONSTANT: Final = 20  # of reciprocal rank fusion; the lower, the more the first ranks count
_RANKER_DEPTH: Final = 100  # how many of a ranker's best are fused in
_LONGEST_QUESTION: Final = 1000
_CHANCE_LITERALS: Final = 3  # so many literals that share only a word or two follow as many symbols
_LONGEST_SUMMARY: Final = 140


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
    wanted = _filter(reading, kind, language, path, trust, community, keeps_tests=tests)
    literals = {}
    if found := reading.traced(query):
        ranked_by = ["trace"]
    elif len(query) > _LONGEST_QUESTION:
        raise EdgeHopError(f"The query is longer than {_LONGEST_QUESTION} characters; keep its main words.")
    else:
        ranked, ranked_by = _ranked(reading, query, wanted)
        literals = {each.node: each for each in literals_like(reading, query) if not wanted or wanted(each.node)}
        telling = [node for node, each in literals.items() if each.is_telling]
        chance = [node for node in literals if node not in telling]
        few = _CHANCE_LITERALS
        found = list(dict.fromkeys([*telling, *ranked[:few], *chance[:few], *ranked[few:], *chance[few:]]))
        foreign = reading.foreign_files()
        found.sort(key=lambda node: node.source_doc in foreign and node not in telling)
    shown, paging = reading.page(found, limit, cursor)
    answer = Matches([Match(*reading.hit_fields(node), summary=_summary(node)) for node in shown], ranked_by, **paging)
    for hit, node in zip(answer.hits, shown, strict=True):
        if literal := literals.get(node):
            hit.literal = reading.quoted(Site("extracted", literal.source_doc, (literal.line,)))
    if source:
        answer.source, answer.calls = excerpts(reading, shown), calls_among(reading, shown)
    return answer


def _ranked(reading: Reading, query: str, wanted: Callable[[Node], bool] | None) -> tuple[list[Node], list[str]]:
    """The symbols that the words describe, the best first, and the names of the rankers."""
    nodes = reading.snapshot.all_nodes()
    matched = _scores(reading, query)
    scores = {number: score for number, score in matched.items() if not wanted or wanted(nodes[number])}
    if matched and not scores:
        reading.note(f"The filters leave out the {plural(len(matched), 'symbol')} with these words.")
    rankings = {"bm25": _varied(scores, nodes)}
    for name in reading.repo.plugins.rankers:
        try:
            closeness = _closeness(reading, name, query)
        except EdgeHopError as error:
            reading.note(f"Ranked without '{name}': {error}")
        else:
            ranking = _best_first({n: score for n, score in closeness.items() if not wanted or wanted(nodes[n])})
            rankings[name] = ranking[:_RANKER_DEPTH]
    return [nodes[number] for number in _fused(list(rankings.values()))], list(rankings)


def _scores(reading: Reading, question: str) -> dict[int, float]:
    """BM25, weighed by what kind of symbol each is."""
    nodes, asked = reading.snapshot.all_nodes(), words(question)
    wants_tests = not {"test", "tests"}.isdisjoint(asked)
    priors = reading.cached(
        ("priors", wants_tests), lambda: _priors(nodes, set() if wants_tests else _test_files(reading))
    )
    names = reading.cached("name words", lambda: [words(node.simple_name) for node in nodes])
    return {
        number: score * priors[number] * (_EXACT_NAME_PRIOR if names[number] == asked else 1)
        for number, score in reading.cached("text index", lambda: TextIndex(nodes)).scores(question).items()
    }


def _priors(nodes: Sequence[Node], test_files: set[str | None]) -> list[float]:
    return [
        (_CONSTRUCTOR_PRIOR if node.flavor == "constructor" else _KIND_PRIOR.get(node.kind, _OTHER_KIND_PRIOR))
        * (_TEST_PRIOR if node.source_doc in test_files else 1)
        for node in nodes
    ]


def _varied(scores: dict[int, float], nodes: Sequence[Node]) -> list[int]:
    """Best first, but with each repeat of a name lowered, so that overloads and implementations do not fill a page."""
    ranking = _best_first(scores)
    repeats: Counter[tuple[str, str]] = Counter()
    lowered = {}
    for number in ranking[:_VARIED_DEPTH]:
        name = nodes[number].simple_name.lower(), nodes[number].kind
        lowered[number] = scores[number] * _REPEAT_PRIOR ** min(repeats[name], 3)
        repeats[name] += 1
    return _best_first(lowered) + ranking[_VARIED_DEPTH:]


def _filter(
    reading: Reading,
    kind: str | None,
    language: str | None,
    path: str | None,
    trust: str | None,
    community: str | None,
    *,
    keeps_tests: bool,
) -> Callable[[Node], bool] | None:
    tests: list[Callable[[Node], bool]] = []
    if not keeps_tests:
        test_files = _test_files(reading)
        tests.append(lambda node: node.source_doc not in test_files)
    if kind:
        tests.append(lambda node: node.kind == kind)
    if language:
        known = sorted({node.language.lower() for node in reading.snapshot.all_nodes() if node.language})
        if language.lower() not in known:
            raise EdgeHopError(f"This graph holds no language '{language}'; it holds: {', '.join(known) or 'none'}.")
        tests.append(lambda node: (node.language or "").lower() == language.lower())
    if path:
        files = _files_like(reading, path)
        tests.append(lambda node: node.source_doc in files)
    if trust:
        ends = reading.cached(("ends of", trust), lambda: _ends_of_edges(reading, trust))
        tests.append(lambda node: node.id in ends)
    if community:
        members = set(reading.communities().named(community).members)
        tests.append(lambda node: node.id in members)
    return (lambda node: all(test(node) for test in tests)) if tests else None


def _files_like(reading: Reading, pattern: str) -> set[str]:
    from fnmatch import fnmatchcase

    pattern = pattern.replace("\\", "/").removeprefix("./").lower()
    return {
        path
        for path in reading.snapshot.source_docs()
        if pattern in path.lower() or fnmatchcase(path.lower(), pattern.replace("**/", "*"))
    }


def _ends_of_edges(reading: Reading, trust: str) -> set[str]:
    edges = (edge for edge in reading.graph.all_edges() if edge.trust == trust and edge.type != "CONTAINS")
    return {end for edge in edges for end in (edge.source, edge.target)}


def _test_files(reading: Reading) -> set[str | None]:
    return reading.cached("test files", lambda: {n.source_doc for n in reading.snapshot.all_nodes() if n.is_test})


def _closeness(reading: Reading, ranker: str, question: str) -> dict[int, float]:
    """A plugin's scores for the types, methods and documented members outside tests."""

    def describe() -> dict[int, str]:
        test_files = _test_files(reading)
        return {
            number: _as_prose(node)
            for number, node in enumerate(reading.snapshot.all_nodes())
            if (node.doc or node.kind in ("NamedType", "Method"))
            and node.flavor != "constructor"
            and node.source_doc not in test_files
        }

    texts = reading.cached("prose", describe)
    return dict(zip(texts, reading.repo.plugins.rankers[ranker](list(texts.values()), question), strict=True))


def _as_prose(node: Node) -> str:
    names = spelling_of(node).segments[-1 if node.kind == "NamedType" else -2 :]
    return ": ".join(
        [*(" ".join(w for w in words(name) if w != "async") for name in names), *filter(None, [_summary(node)])]
    )


def _summary(node: Node) -> str | None:
    sentence = " ".join((node.doc or "").split()).partition(". ")[0]
    return sentence[: _LONGEST_SUMMARY - 1] + "…" if len(sentence) > _LONGEST_SUMMARY else sentence or None


def _best_first(scores: dict[int, float]) -> list[int]:
    """Ties go by number, and so by id, which keeps pages stable."""
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)


def _fused(rankings: Sequence[list[int]]) -> list[int]:
    if len(rankings) == 1:
        return rankings[0]
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, number in enumerate(ranking):
            scores[number] += 1 / (_FUSION_CONSTANT + rank)
    return _best_first(scores)
