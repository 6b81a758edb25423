"""A warm repository's latest answers, which stand for as long as its graph and its watched files do."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Final, TypeVar
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from edgehop.queries.answers import Answer
from edgehop.queries.engine.reading import Reading, stamp_moment

if TYPE_CHECKING:
    from edgehop import Repository

A = TypeVar("A", bound=Answer)
Moment = tuple[str, int]  # the state of the checked-out branch, and the version of the files

_MOST_KEPT: Final = 500
_kept: WeakKeyDictionary[Repository, tuple[Moment, dict[Hashable, Any]]] = WeakKeyDictionary()


def recall(repo: Repository, branch: str | None, question: Hashable, *, shared: bool) -> Answer | None:
    """The answer that was given before, if it is known to stand. No graph is opened."""
    moment, answers = _kept.get(repo, (None, {}))
    found = answers.get((question, shared))
    if found is None or moment != repo._fresh_moment(branch):
        return None
    copy: Answer = _thawed(found)
    return stamp_moment(copy, repo, stale=None)


def answer_once(reading: Reading, question: Hashable, answer: Callable[[], A], *, shared: bool) -> A:
    """The stamped answer, which is kept if the files are watched."""
    repo, state, version = reading.repo, reading.graph.branch.state, reading.view._files_version
    if version is None or not state:
        return reading.stamp(answer())
    moment, answers = _kept.get(repo, (None, {}))
    if moment != (state, version):
        answers = {}
        _kept[repo] = (state, version), answers
    found = answers.get((question, shared))
    if found is None:
        found = answers[question, shared] = _frozen(reading.stamp_of_graph(answer()), shared)
        for oldest in list(answers)[:-_MOST_KEPT]:
            answers.pop(oldest, None)
    copy: A = _thawed(found)
    return stamp_moment(copy, repo, reading.view.stale)


def _frozen(answer: Answer, shared: bool) -> Answer | bytes:
    import pickle

    return answer if shared else pickle.dumps(answer)


def _thawed(kept: Answer | bytes) -> Any:
    import pickle

    return pickle.loads(kept) if isinstance(kept, bytes) else replace(kept)
