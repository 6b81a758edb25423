"""Puts symbols in order for a question in words. They go by their numbers in the search index until they are shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Final, NamedTuple

from edgehop.derived import search_index
from edgehop.derived.search_index import Traits, hash_of_words
from edgehop.derived.words import words
from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.engine.bm25 import Scorer
from edgehop.queries.engine.reading import Reading, plural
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
_RANKINGS_KEPT: Final = 8  # for their further pages
_LONGEST_SUMMARY: Final = 140

Wanted = Callable[[int], bool]


class Filter(NamedTuple):
    kind: str | None
    language: str | None
    path: str | None
    trust: str | None
    community: str | None
    keeps_tests: bool


class Ranker:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        stem = reading.snapshot.cache_stem
        self._index = reading.cached("search index", lambda: search_index.of_graph(stem, reading.graph))

    def number_of(self, node: Node) -> int:
        number = self._index.number_of(node.id)
        assert number is not None
        return number

    def source_doc_of(self, number: int) -> str | None:
        return self._index.traits_of(number).source_doc

    def nodes(self, numbers: Iterable[int]) -> list[Node]:
        return list(self._reading.nodes(map(self._index.id_of, numbers)).values())

    def ranked(self, question: str, wanted: Wanted | None) -> tuple[list[int], list[str]]:
        """The symbols that the words describe, the best first, and the names of the rankers."""
        reading = self._reading
        if wanted:
            matched = self._scores(question)
            by_words = self._varied({number: score for number, score in matched.items() if wanted(number)})
            if matched and not by_words:
                reading.note(f"The filters leave out the {plural(len(matched), 'symbol')} with these words.")
        else:
            by_words = reading.snapshot.recent(
                "rankings", _RANKINGS_KEPT, question, lambda: self._varied(self._scores(question))
            )
        rankings = {"bm25": by_words}
        for name in reading.repo.plugins.rankers:
            try:
                closeness = self._closeness(name, question)
            except EdgeHopError as error:
                reading.note(f"Ranked without '{name}': {error}")
            else:
                ranking = self._best_first({n: score for n, score in closeness.items() if not wanted or wanted(n)})
                rankings[name] = ranking[:_RANKER_DEPTH]
        return self._fused(list(rankings.values())), list(rankings)

    def filter(self, by: Filter) -> Wanted | None:
        """None if it would keep all."""
        reading, index = self._reading, self._index
        tests: list[Wanted] = []
        if by.kind or by.language or by.path or not by.keeps_tests:
            kept = self._traits_kept(by)
            tests.append(lambda number: index.traits_of(number) in kept)
        if trust := by.trust:
            tests.append(reading.cached(("ends of", trust), lambda: self._ends_of_edges(trust)).__contains__)
        if by.community:
            tests.append(self._numbers_of(reading.communities().named(by.community).members).__contains__)
        return (lambda number: all(test(number) for test in tests)) if tests else None

    def _traits_kept(self, by: Filter) -> set[Traits]:
        kept = self._traits()
        if by.language:
            known = sorted({each.language.lower() for each in kept if each.language})
            if by.language.lower() not in known:
                raise EdgeHopError(
                    f"This graph holds no language '{by.language}'; it holds: {', '.join(known) or 'none'}."
                )
            kept = [each for each in kept if (each.language or "").lower() == by.language.lower()]
        if by.kind:
            kept = [each for each in kept if each.kind == by.kind]
        if by.path:
            files = _files_like({each.source_doc for each in kept if each.source_doc}, by.path)
            kept = [each for each in kept if each.source_doc in files]
        test_files = set() if by.keeps_tests else self._test_files()
        return {each for each in kept if each.source_doc not in test_files}

    def _ends_of_edges(self, trust: str) -> set[int]:
        edges = (edge for edge in self._reading.graph.all_edges() if edge.trust == trust and edge.type != "CONTAINS")
        return self._numbers_of({end for edge in edges for end in (edge.source, edge.target)})

    def _numbers_of(self, ids: Iterable[str]) -> set[int]:
        return {number for number in map(self._index.number_of, sorted(ids)) if number is not None}

    def _traits(self) -> list[Traits]:
        return self._reading.cached("traits", self._index.traits_in_use)

    def _test_files(self) -> set[str | None]:
        return self._reading.cached("test files", lambda: {each.source_doc for each in self._traits() if each.is_test})

    def _scores(self, question: str) -> dict[int, float]:
        """BM25, weighed by what kind of symbol each is."""
        reading, index, asked = self._reading, self._index, words(question)
        wants_tests = not {"test", "tests"}.isdisjoint(asked)
        priors = reading.cached(
            ("priors", wants_tests), lambda: _priors(index.traits, set() if wants_tests else self._test_files())
        )
        traits, names, name = index.trait_numbers, index.name_hashes, hash_of_words(asked)
        numbers, scores = reading.cached("scorer", lambda: Scorer(index)).scores(question)
        return {
            number: score * priors[traits[number]] * (_EXACT_NAME_PRIOR if names[number] == name else 1)
            for number, score in zip(numbers, scores, strict=True)
        }

    def _varied(self, scores: Mapping[int, float]) -> list[int]:
        """Best first, but with each repeat of a name lowered, so that overloads and the like do not fill a page."""
        ranking = self._best_first(scores)
        repeats: Counter[int] = Counter()
        lowered = {}
        for number in ranking[:_VARIED_DEPTH]:
            name = self._index.namesake_hashes[number]
            lowered[number] = scores[number] * _REPEAT_PRIOR ** min(repeats[name], 3)
            repeats[name] += 1
        return self._best_first(lowered) + ranking[_VARIED_DEPTH:]

    def _closeness(self, ranker: str, question: str) -> dict[int, float]:
        """A plugin's scores for the types, methods and documented members outside tests."""

        def describe() -> dict[int, str]:
            test_files = self._test_files()
            return {
                self.number_of(node): _as_prose(node)
                for node in self._reading.snapshot.all_nodes()
                if (node.doc or node.kind in ("NamedType", "Method"))
                and node.flavor != "constructor"
                and node.source_doc not in test_files
            }

        texts = self._reading.cached("prose", describe)
        scores = self._reading.repo.plugins.rankers[ranker](list(texts.values()), question)
        return dict(zip(texts, scores, strict=True))

    def _best_first(self, scores: Mapping[int, float]) -> list[int]:
        """Ties go by id, which keeps pages stable."""
        return sorted(self._index.by_id(scores), key=scores.__getitem__, reverse=True)

    def _fused(self, rankings: Sequence[list[int]]) -> list[int]:
        if len(rankings) == 1:
            return rankings[0]
        scores: dict[int, float] = defaultdict(float)
        for ranking in rankings:
            for rank, number in enumerate(ranking):
                scores[number] += 1 / (_FUSION_CONSTANT + rank)
        return self._best_first(scores)


def _priors(traits: Sequence[Traits], test_files: set[str | None]) -> list[float]:
    return [
        (_CONSTRUCTOR_PRIOR if each.is_constructor else _KIND_PRIOR.get(each.kind, _OTHER_KIND_PRIOR))
        * (_TEST_PRIOR if each.source_doc in test_files else 1)
        for each in traits
    ]


def _files_like(paths: Iterable[str], pattern: str) -> set[str]:
    pattern = pattern.replace("\\", "/").removeprefix("./").lower()
    return {path for path in paths if pattern in path.lower() or fnmatchcase(path.lower(), pattern.replace("**/", "*"))}


def _as_prose(node: Node) -> str:
    names = spelling_of(node).segments[-1 if node.kind == "NamedType" else -2 :]
    return ": ".join(
        [*(" ".join(w for w in words(name) if w != "async") for name in names), *filter(None, [summary_of(node)])]
    )


def summary_of(node: Node) -> str | None:
    sentence = " ".join((node.doc or "").split()).partition(". ")[0]
    return sentence[: _LONGEST_SUMMARY - 1] + "…" if len(sentence) > _LONGEST_SUMMARY else sentence or None
