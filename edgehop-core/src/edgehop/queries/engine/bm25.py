"""BM25F over the words of identifiers, paths, routes and doc comments. It is here so that every store ranks alike."""

import math
import re
import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from typing import Final

from edgehop.derived.search_index import FIELDS, LONGEST, SearchIndex
from edgehop.derived.words import words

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
_TERMS_KEPT: Final = 64  # the slow terms are the common ones, which come up again
_STOP_WORDS: Final = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be been being by can do does for from has have how i in into is it its my of on or our "
        "over s so than that the their them then there these this to was we were what when where which who why with",
    )
)


def _stems(texts: Iterable[str]) -> list[str]:
    from snowballstemmer import stemmer  # type: ignore[import-untyped]

    return list(stemmer("english").stemWords(list(texts)))  # a stemmer of its own, as threads cannot share one


class Scorer:
    """Scores symbols against a question. Sums are taken in one order, however the index came to be as it is."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._vocabulary = index.vocabulary()
        self._words_by_stem: dict[str, dict[str, list[str]]] = {}  # by the initial, which stemming keeps
        self._weights = [_weights_by_length(*each) for each in zip(FIELDS, index.lengths, strict=True)]
        self._numbers = list(range(len(index.trait_numbers)))
        self._shares = lru_cache(maxsize=_TERMS_KEPT)(self._read_shares)

    def scores(self, question: str) -> tuple[list[int], list[float]]:
        """The numbers of the symbols that hold a word of the question, ascending, and their scores."""
        asked = words(question)
        terms = [word for word in asked if word not in _STOP_WORDS] or asked
        # In lists by number, not in dictionaries: a common word is held by half of all symbols.
        sums, coverage = [0.0] * len(self._numbers), [0] * len(self._numbers)
        for stem, term in dict(zip(_stems(terms), terms, strict=True)).items():
            for number, share in zip(*self._shares(term, stem), strict=True):
                sums[number] += share
                coverage[number] += 1
        gains = [count**_COVERAGE_POWER for count in range(len(terms) + 1)]
        numbers = list(compress(self._numbers, coverage))
        return numbers, [sums[number] * gains[coverage[number]] for number in numbers]

    def _read_shares(self, term: str, stem: str) -> tuple[list[int], Sequence[float]]:
        """The symbols that hold a term, and what it adds to the score of each."""
        frequencies, holders = self._frequencies(term, stem)
        rarity = math.log(1 + (self._index.count - holders + 0.5) / (holders + 0.5))
        shares = [rarity * frequency / (frequency + _SATURATION) for frequency in filter(None, frequencies)]
        return list(compress(self._numbers, frequencies)), array("d", shares)

    def _frequencies(self, term: str, stem: str) -> tuple[list[float], int]:
        """The term's weighted frequency in each symbol, and in how many symbols it is prominent."""
        index = self._index
        frequencies = [0.0] * len(self._numbers)
        holders: set[int] = set()
        for word, likeness in self._forms(term, stem):
            for field, name in enumerate(FIELDS):
                numbers, lengths, weights = index.holders(field, word), index.lengths[field], self._weights[field]
                if name in _RARITY_FIELDS:
                    holders.update(numbers)
                for number in numbers:
                    frequencies[number] += likeness * weights[lengths[number]]
        for number in index.struck_out:
            frequencies[number] = 0.0
        return frequencies, len(holders - index.struck_out)

    def _forms(self, term: str, stem: str) -> list[tuple[str, float]]:
        """The words that count for a term, and for how much."""
        related = []
        if len(term) >= _SHORTEST_PREFIX:
            related = [term[:end] for end in range(_SHORTEST_PREFIX, len(term))] + self._starting_with(term)
        if term[0] not in self._words_by_stem:
            by_stem, neighbours = defaultdict(list), self._starting_with(term[0])
            for word, its_stem in zip(neighbours, _stems(neighbours), strict=True):
                by_stem[its_stem].append(word)
            self._words_by_stem[term[0]] = by_stem
        same = self._words_by_stem[term[0]].get(stem, ())
        return sorted((dict.fromkeys(related, _PREFIX_WEIGHT) | dict.fromkeys(same, 1.0)).items())

    def _starting_with(self, prefix: str) -> list[str]:
        known = self._vocabulary
        return known[bisect_left(known, prefix) : bisect_left(known, prefix + chr(sys.maxunicode))]


def _weights_by_length(field: str, lengths: bytearray) -> list[float]:
    weight, length_share = _FIELDS[field]
    mean_length = sum(lengths) / max(1, len(lengths) - lengths.count(0)) or 1
    return [weight / (1 - length_share + length_share * length / mean_length) for length in range(LONGEST + 1)]
