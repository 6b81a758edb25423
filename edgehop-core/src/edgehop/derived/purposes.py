"""Says what a group of files is for: the sort of code that it is, and the subjects that set it apart."""

import math
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final

from edgehop.derived.file_graph import Unit
from edgehop.derived.words import words

# A sort of code, and the words by which the names of files and folders announce it.
_SORTS: Final = {
    "endpoints": "controller endpoint route router api resource",
    "pages": "page view screen",
    "UI components": "component widget dialog modal",
    "handlers": "handler command query consumer listener",
    "services": "service manager provider",
    "data access": "repository context dao database db store specification crud",
    "models": "model entity dto request response schema aggregate domain",
    "validation": "validator validation",
    "configuration": "config configuration option setting startup program",
    "errors": "exception error",
    "clients": "client",
    "middleware": "middleware filter",
    "background jobs": "job worker task",
    "helpers": "helper util utility extension",
}
_SORT_OF: Final = {word: sort for sort, listed in _SORTS.items() for word in listed.split()}
_FILLER: Final = "index init main mod base app type constant import global using test spec get set use the and for src"
_BLAND: Final = frozenset([*_SORT_OF, *_FILLER.split()])
_MAX_SUBJECTS: Final = 3
_MAX_SORTS: Final = 2
_LEAST_SHARE: Final = 0.15  # of the files, for a sort to be named


def purposes(groups: Sequence[Sequence[str]], units: Mapping[str, Unit]) -> list[str]:
    """For each group of units, a phrase such as "endpoints and services for basket, order"."""
    subjects = [Counter(word for name in group for word in _subjects(units[name].title or name)) for group in groups]
    spread = Counter(word for counts in subjects for word in counts)
    phrases = []
    for group, counts in zip(groups, subjects, strict=True):
        weights = {word: count * math.log(1 + len(groups) / spread[word]) for word, count in counts.items()}
        about = ", ".join(sorted(weights, key=weights.__getitem__, reverse=True)[:_MAX_SUBJECTS])
        sorts = Counter(units[name].sort or _sort_named_by(name) for name in group)
        common = [sort for sort, count in sorts.most_common() if sort and count >= _LEAST_SHARE * len(group)]
        what = " and ".join(common[:_MAX_SORTS]) or "code"
        phrases.append(f"{what} for {about}" if about else what)
    return phrases


def _sort_named_by(path: str) -> str | None:
    """The last such word of the file's name, or else of its folder's."""
    folder, name = posixpath.split(path)
    named = [*words(posixpath.basename(folder)), *words(name.rpartition(".")[0])]
    return next((_SORT_OF[word] for word in map(_singular, reversed(named)) if word in _SORT_OF), None)


def _subjects(path: str) -> list[str]:
    """From the file's name, or from its folder's where that says nothing."""
    folder, name = posixpath.split(path)
    for text in (name.partition(".")[0], posixpath.basename(folder)):
        found = dict.fromkeys(_singular(word) for word in words(text) if len(word) > 2 and word.isalpha())
        if telling := [word for word in found if word not in _BLAND]:
            return telling
    return []


@lru_cache(maxsize=1 << 14)
def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word if word.endswith(("ss", "us", "is", "as")) and word != "schemas" else word.removesuffix("s")
