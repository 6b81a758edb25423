"""What usually changes in the same commits as a symbol."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Final, NamedTuple

from edgehop.queries.history.outlines import Identity, Outline
from edgehop.queries.history.past import Past
from edgehop.sources import commits
from edgehop.sources.commits import Commit, FileChange

_MOST_FILES: Final = 30  # a commit that changes more is a sweep, and says nothing of what belongs together
_FEWEST_SHARED: Final = 2
_MOST_PARSED: Final = 500_000  # characters; the files that are left are told of whole

ShortName = tuple[str, tuple[str, ...]]  # a kind; and a name, with that of its owner if it is a member


class Shared(NamedTuple):
    """A symbol, or with no name a file, and in how many of the commits it changed."""

    path: str
    name: ShortName | None
    commits: int


def changed_together(past: Past, changed_in: Sequence[Commit]) -> tuple[list[Shared], int]:
    """Those that changed in several of the commits, the commonest first; and how many commits were counted."""
    by_path: dict[str, list[tuple[Commit, FileChange]]] = defaultdict(list)
    counted = 0
    for commit in changed_in:
        if len(commit.parents) != 1:
            continue
        files = commits.changed_files(past.top, commit.parents[0], commit.id)
        if len(files) > _MOST_FILES:
            continue
        counted += 1
        for change in files:
            if change.new_path:
                by_path[change.new_path].append((commit, change))
    found: list[Shared] = []
    budget = _MOST_PARSED
    for path, changes in sorted(by_path.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        if len(changes) < _FEWEST_SHARED:
            break
        times: Counter[ShortName] = Counter()
        for commit, change in changes if past.is_source(path) else ():
            old, new = past.file(commit.parents[0], change.old_path), past.file(commit.id, path)
            budget -= len(new.text) if new else 0
            if budget < 0:
                times.clear()
                break
            times.update(_edited(old, new) if new else ())
        symbols = [Shared(path, name, count) for name, count in times.items() if count >= _FEWEST_SHARED]
        found += symbols or [Shared(path, None, len(changes))]
    return sorted(found, key=lambda each: (-each.commits, each.name is None, each.path, each.name or ())), counted


def short_name(identity: Identity) -> ShortName:
    kind, segments, _ = identity
    return kind, segments[-1 if kind == "NamedType" else -2 :]


def _edited(old: Outline | None, new: Outline) -> set[ShortName]:
    was = old.own_code() if old else {}
    return {
        short_name(each) for each, code in new.own_code().items() if each[0] != "Namespace" and code != was.get(each)
    }
