"""Compares the graph with that of a commit, and follows the differences upstream in both."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Final, TypeVar

from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.changes import Changed, Changes, Deleted
from edgehop.queries.changes.commands import to_run
from edgehop.queries.changes.comparison import Comparison, compare
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.traversal import DISPATCH_TYPES, IMPACT_TYPES, Step, walk
from edgehop.queries.impact import Risk, affected, with_members
from edgehop.queries.routes import Route
from edgehop.sources.revision import STAGED

T = TypeVar("T")

_TEST_DEPTH: Final = 10  # a test that is far away must still be run
_SHORT_COMMIT: Final = 12


def report(reading: Reading, staged: bool, base: str | None, depth: int, limit: int) -> Changes:
    repo = reading.repo
    repo.git("rev-parse", "--git-dir")
    if not reading.view.is_checked_out:
        raise EdgeHopError("detect-changes reads the checked-out branch; to compare two others, use 'edgehop diff'.")
    commit = _base_commit(reading, base)
    answer = Changes(commit and commit[:_SHORT_COMMIT], [], [], [])
    paths = _changed_paths(reading, commit, staged)
    if not paths:
        return answer
    with ExitStack() as views:
        before = Reading(repo, views.enter_context(repo.view_revision(commit))) if commit else None
        after = Reading(repo, views.enter_context(repo.view_revision(STAGED))) if staged else reading
        paths |= _changed_in_submodules(before, after, paths)
        _Report(before, after, compare(before, after, paths), answer, limit).fill(depth)
        if after is not reading:
            answer.incomplete = after.stamp(Changes(None, [], [], [])).incomplete
    return answer


def _base_commit(reading: Reading, base: str | None) -> str | None:
    def ask(*words: str) -> str | None:
        try:
            return reading.repo.git(*words).decode().strip()
        except EdgeHopError:
            return None

    commit = ask("rev-parse", "--verify", "--end-of-options", f"{base or 'HEAD'}^{{commit}}")
    if base and not commit:
        raise EdgeHopError(f"git knows no commit '{base}'; give a branch, a tag or a commit.")
    return (ask("merge-base", commit, "HEAD") or commit) if base and commit else commit


def _changed_paths(reading: Reading, commit: str | None, staged: bool) -> set[str]:
    """Relative to the indexed root, as `sourceDoc` is."""

    def listed(*words: str) -> set[str]:
        return set(reading.repo.git(*words).decode("utf-8", "replace").split("\0")[:-1])

    diff = ["diff", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none"]
    diff += ["--cached"] if staged else []
    paths = listed(*diff, commit, "--") if commit else listed("ls-files", "-z")
    if not staged:
        paths |= listed("ls-files", "-z", "--others", "--exclude-standard")
    top = reading.repo.path
    return {Path(os.path.relpath(top / path, reading.view.root)).as_posix() for path in paths}


def _changed_in_submodules(before: Reading | None, after: Reading, paths: set[str]) -> set[str]:
    """Git names only the submodule's folder."""
    folders = tuple(f"{path}/" for path in paths if os.path.isdir(after.view.root / path))
    if not folders:
        return set()
    files = after.snapshot.source_docs() | (before.snapshot.source_docs() if before else set())
    inside = (file for file in files if file.startswith(folders))
    return {file for file in inside if before is None or before.view.text(file) != after.view.text(file)}


class _Report:
    def __init__(self, before: Reading | None, after: Reading, found: Comparison, answer: Changes, limit: int) -> None:
        self._before, self._after, self._found, self._answer, self._limit = before, after, found, answer, limit

    def fill(self, depth: int) -> None:
        after, found, answer = self._after, self._found, self._answer
        former = {node.id: id_ for id_, node in found.successors.items()}
        answer.changed = [
            Changed(*after.hit_fields(node), was=self._former_name(former.get(node.id)))
            for node in self._cut("changed", found.changed)
        ]
        answer.added = after.hits(self._cut("added", found.added))
        answer.deleted = [self._deleted(node) for node in self._cut("deleted", found.deleted)]
        answer.other_files = self._cut("otherFiles", found.other_files)
        if found.other_files:
            after.note(f"Changes outside any symbol, in {plural(len(found.other_files), 'file')}, were not followed.")
        if found.changed or found.added or found.deleted:
            self._follow(depth)

    def _follow(self, depth: int) -> None:
        after, found, answer = self._after, self._found, self._answer
        types = [node for node in found.changed if node.kind == "NamedType"]
        edited = {node.id: node for node in (*found.changed, *found.added, *with_members(after, types))}
        # What relied on a symbol that is gone has no edge to it now, so it is a start in its own right.
        orphans = {node.id: node for node in self._former_users([n.id for n in found.deleted] + [*found.successors])}
        reach = affected(after, list(edited.values()), "upstream", depth, lines=found.lines)
        known = {step.id for step in reach.reached}
        starts = [*edited.values(), *(node for id_, node in orphans.items() if id_ not in edited and id_ not in known)]
        if len(starts) > len(edited):
            reach = affected(after, starts, "upstream", depth, lines=found.lines)
        steps: list[Step] = [step for step in reach.reached if not after.snapshot.node(step.id).is_test]
        tests = self._tests(starts)
        answer.risk = reach.risk
        if len(tests) > len(reach.tests):
            answer.risk = Risk(reach.risk.level, [*reach.risk.reasons[:-1], f"{plural(len(tests), 'test')} to run"])
        if broken := len({node.id for node in self._former_users([n.id for n in found.deleted])} - edited.keys()):
            answer.risk = Risk("high", [f"{plural(broken, 'unedited symbol')} used what is gone", *answer.risk.reasons])
        answer.affected = after.all_reached(self._cut("affected", steps))
        answer.routes = [Route(route, after.hit(node)) for route, node in self._cut("routes", reach.routes)]
        answer.pages = after.hits(self._cut("pages", reach.pages))
        answer.tests = after.hits(self._cut("tests", tests))
        answer.run = to_run(after, tests)
        caveats.unbound_towards(after, [*found.changed, *found.deleted])
        if reach.ambiguous:
            more = plural(len(reach.ambiguous), "more symbol")
            after.note(f"Ambiguous edges to {more} were followed only for tests; 'impact' lists them.")
        if not reach.exhausted:
            after.note(f"Stopped at depth {depth}, and at {_TEST_DEPTH} for tests; more may lie beyond.")

    def _tests(self, starts: Sequence[Node]) -> list[Node]:
        """The tests that reach the starts, and then those that may: a needless run costs less than a missed one."""
        sure = affected(self._after, starts, "upstream", _TEST_DEPTH, lines=self._found.lines)
        if not sure.ambiguous:
            return sure.tests
        possible = affected(self._after, starts, "upstream", _TEST_DEPTH, lines=self._found.lines, ambiguous=True)
        tests = list({test.id: test for test in (*sure.tests, *possible.tests)}.values())
        if unsure := len(tests) - len(sure.tests):
            self._after.note(f"Only ambiguous edges lead to {unsure} of the tests, which come last.")
        return tests

    def _deleted(self, node: Node) -> Deleted:
        assert self._before
        users = self._cut("formerCallers", self._former_users([node.id]))
        return Deleted(*self._before.hit_fields(node), former_callers=self._after.hits(users))

    def _former_users(self, ids: Sequence[str]) -> list[Node]:
        """What led straight to these nodes of the old graph, as it stands in the new one."""
        if self._before is None:
            return []
        successors = self._found.successors
        users = {*walk(self._before, ids, "in", IMPACT_TYPES, 1).steps}
        users.update(e.source for each in self._before.snapshot.edges(ids, "in", DISPATCH_TYPES).values() for e in each)
        return list(
            self._after.nodes(successors[id_].id if id_ in successors else id_ for id_ in sorted(users)).values()
        )

    def _former_name(self, id_: str | None) -> str | None:
        return self._before.snapshot.node(id_).name if self._before and id_ else None

    def _cut(self, name: str, items: Sequence[T]) -> list[T]:
        if len(items) > self._limit:
            self._answer.totals[name] = max(len(items), self._answer.totals.get(name, 0))
        return list(items[: self._limit])
