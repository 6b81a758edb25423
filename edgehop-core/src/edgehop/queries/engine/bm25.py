"""BM25F over the words of identifiers, paths, routes and doc comments. It is here so that every store ranks alike."""

import math
import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final

from edgehop.model import Node
from edgehop.spelling import spelling_of

# Each field's weight, and how much its length tells against a match in it.
_FIELDS: Final = {
    "name": (3.0, 0.5),
    "owner": (1.5, 0.5),
    "routes": (1.0, 0.75),
    "doc": (1.0, 0.75),
    "path": (0.5, 0.3),
    "signature": (0.3, 0.75),
}
_RARITY_FIELDS: Final = ("name", "doc")  # a word is no less telling for being in the path of a thousand symbols
_COVERAGE_POWER: Final = 0.5  # how much it counts to hold many of the question's words
_SATURATION: Final = 1.2
_PREFIX_WEIGHT: Final = 0.4  # of a word that only begins as the asked one does, or the reverse: auth, authentication
_SHORTEST_PREFIX: Final = 4
_RUN: Final = re.compile(r"[^\W\d_]+|\d+")
_HUMP: Final = re.compile(r"[A-Z]+(?![^A-Z])|[A-Z]?[^A-Z]+")
_STOP_WORDS: Final = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be been being by can do does for from has have how i in into is it its my of on or our "
        "over s so than that the their them then there these this to was we were what when where which who why with",
    )
)


@lru_cache(maxsize=1 << 17)
def words(text: str) -> tuple[str, ...]:
    """The lower-cased words of prose or of identifiers: `getHTTPStatus` gives get, http, status."""
    return tuple(word.lower() for run in _RUN.findall(text) for word in _HUMP.findall(run))


def _stems(texts: Iterable[str]) -> list[str]:
    from snowballstemmer import stemmer  # type: ignore[import-untyped]

    return list(stemmer("english").stemWords(list(texts)))  # a stemmer of its own, as threads cannot share one


def _texts(node: Node) -> tuple[str, ...]:
    """In the order of `_FIELDS`."""
    segments = spelling_of(node).segments
    owner = segments[-2] if len(segments) > 1 and node.kind not in ("NamedType", "Namespace") else ""
    path = (node.source_doc or "").rpartition(".")[0]
    return segments[-1], owner, " ".join(node.routes), node.doc or "", path, node.signature or ""


class TextIndex:
    """Scores nodes against a question. Nodes that share a field's text, such as a path, share its entry."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._count = len(nodes)
        self._postings: dict[str, list[tuple[str, float, list[int]]]] = defaultdict(list)
        for field, column in zip(_FIELDS, zip(*map(_texts, nodes), strict=True), strict=False):
            self._add_field(field, column)
        self._vocabulary = sorted(self._postings)
        self._words_by_stem: dict[str, list[str]] = {}
        for word, stem in zip(self._vocabulary, _stems(self._vocabulary), strict=True):
            self._words_by_stem.setdefault(stem, []).append(word)

    def scores(self, question: str) -> dict[int, float]:
        """For each node that holds a word of the question, by its place among the nodes."""
        asked = words(question)
        terms = [word for word in asked if word not in _STOP_WORDS] or asked
        scores: dict[int, float] = defaultdict(float)
        coverage: Counter[int] = Counter()
        for stem, term in dict(zip(_stems(terms), terms, strict=True)).items():
            frequencies, holders = self._frequencies(term, stem)
            rarity = math.log(1 + (self._count - holders + 0.5) / (holders + 0.5))
            coverage.update(frequencies.keys())
            for number, frequency in frequencies.items():
                scores[number] += rarity * frequency / (frequency + _SATURATION)
        return {number: score * coverage[number] ** _COVERAGE_POWER for number, score in scores.items()}

    def _add_field(self, field: str, texts: Sequence[str]) -> None:
        weight, length_share = _FIELDS[field]
        holders: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            if words(text):
                holders[text].append(number)
        total = sum(len(words(text)) * len(numbers) for text, numbers in holders.items())
        mean_length = total / max(1, sum(map(len, holders.values())))
        for text, numbers in holders.items():
            entry = field, weight / (1 - length_share + length_share * len(words(text)) / mean_length), numbers
            for word in words(text):
                self._postings[word].append(entry)

    def _frequencies(self, term: str, stem: str) -> tuple[dict[int, float], int]:
        """The term's weighted frequency in each node, and in how many nodes it is prominent."""
        frequencies: dict[int, float] = defaultdict(float)
        holders: set[int] = set()
        for word, likeness in self._forms(term, stem):
            for field, weight, numbers in self._postings[word]:
                if field in _RARITY_FIELDS:
                    holders.update(numbers)
                for number in numbers:
                    frequencies[number] += likeness * weight
        return frequencies, len(holders)

    def _forms(self, term: str, stem: str) -> Iterable[tuple[str, float]]:
        """The indexed words that count for a term, and for how much."""
        related = []
        if len(term) >= _SHORTEST_PREFIX:
            related = [term[:end] for end in range(_SHORTEST_PREFIX, len(term)) if term[:end] in self._postings]
            first, end = bisect_left(self._vocabulary, term), bisect_left(self._vocabulary, term + chr(sys.maxunicode))
            related += self._vocabulary[first:end]
        return (dict.fromkeys(related, _PREFIX_WEIGHT) | dict.fromkeys(self._words_by_stem.get(stem, ()), 1.0)).items()
