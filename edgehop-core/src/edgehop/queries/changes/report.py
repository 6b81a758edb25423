"""Compares the graph with that of a commit, and follows the differences upstream in both."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeVar

from edgehop import git
from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.changes import Broken, Changed, Changes, Deleted, links
from edgehop.queries.changes.commands import to_run
from edgehop.queries.changes.comparison import Comparison, compare, in_order
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading, plural, site_of
from edgehop.queries.engine.traversal import DISPATCH_TYPES, IMPACT_TYPES, Step, walk
from edgehop.queries.impact import Risk, affected, with_members
from edgehop.queries.routes import Route
from edgehop.sources.differences import changed_paths
from edgehop.sources.revision import STAGED
from edgehop.text import legible

if TYPE_CHECKING:
    from edgehop import Repository

T = TypeVar("T")

_TEST_DEPTH: Final = 10  # a test that is far away must still be run
_SHORT_COMMIT: Final = 12


def report(reading: Reading, staged: bool, base: str | None, depth: int, limit: int) -> Changes:
    repo = reading.repo
    repo.git("rev-parse", "--git-dir")
    if not reading.view.is_checked_out:
        raise EdgeHopError("detect-changes reads the checked-out branch; to compare two others, use 'edgehop diff'.")
    commit = _base_commit(repo, base)
    answer = Changes(commit and commit[:_SHORT_COMMIT], [], [], [])
    paths = _changed_paths(reading, commit, staged)
    if not paths:
        return answer
    with ExitStack() as views:
        before = Reading(repo, views.enter_context(repo.view_revision(commit))) if commit else None
        after = Reading(repo, views.enter_context(repo.view_revision(STAGED))) if staged else reading
        _Report(before, after, compare(before, after, paths), answer, limit).fill(depth)
        if after is not reading:
            answer.incomplete = after.stamp(Changes(None, [], [], [])).incomplete
    return answer


def _base_commit(repo: Repository, base: str | None) -> str | None:
    def ask(*words: str) -> str | None:
        return git.attempt(repo.path, *words)

    head = ask("rev-parse", "--verify", "HEAD^{commit}")
    if not base:
        return head
    commit = ask("rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}")
    if commit and (fork := ask("merge-base", commit, head) if head else commit):
        return fork
    is_shallow = ask("rev-parse", "--is-shallow-repository") == "true"
    if not commit:
        hint = " This clone is shallow, so it may have to be fetched." if is_shallow else ""
        raise EdgeHopError(f"git knows no commit '{base}'; give a branch, a tag or a commit.{hint}")
    if is_shallow:
        raise EdgeHopError(
            f"This clone is shallow, and lacks the commit where HEAD left '{base}' (their merge base); "
            "run: git fetch --unshallow"
        )
    raise EdgeHopError(f"HEAD and '{base}' have no commit in common; to compare them whole, use 'edgehop diff'.")


def _changed_paths(reading: Reading, commit: str | None, staged: bool) -> set[str]:
    """Relative to the indexed root, as `sourceDoc` is."""
    top = reading.repo.path
    paths = changed_paths(top, commit, staged=staged)
    return {legible(Path(os.path.relpath(top / path, reading.view.root)).as_posix()) for path in paths}


class _Report:
    def __init__(self, before: Reading | None, after: Reading, found: Comparison, answer: Changes, limit: int) -> None:
        self._before, self._after, self._found, self._answer, self._limit = before, after, found, answer, limit

    def fill(self, depth: int) -> None:
        after, found, answer = self._after, self._found, self._answer
        lost = []
        if self._before:
            found.changed = in_order([*found.changed, *links.rebound(self._before, after, found)])
            lost = links.lost_links(self._before, after, found)
        former = {node.id: id_ for id_, node in found.successors.items()}
        answer.changed = [
            Changed(*after.hit_fields(node), was=self._former_name(former.get(node.id)))
            for node in self._cut("changed", found.changed)
        ]
        answer.added = after.hits(self._cut("added", found.added))
        answer.deleted = [self._deleted(node) for node in self._cut("deleted", found.deleted)]
        answer.broken = [self._broken(link) for link in self._cut("broken", lost)]
        other_files = sorted([*found.outside, *found.unread, *found.moved])
        answer.other_files = self._cut("otherFiles", other_files)
        if other_files:
            after.note(f"Changes outside any symbol, in {plural(len(other_files), 'file')}, were not followed.")
        if found.changed or found.added or found.deleted or lost:
            self._follow(depth, lost)

    def _follow(self, depth: int, lost: Sequence[links.LostLink]) -> None:
        after, found, answer = self._after, self._found, self._answer
        types = [node for node in found.changed if node.kind == "NamedType"]
        edited = {node.id: node for node in (*found.changed, *found.added, *with_members(after, types))}
        # What relied on a symbol that is gone has no edge to it now, so it is a start in its own right.
        orphans = {node.id: node for node in self._former_users([n.id for n in found.deleted] + [*found.successors])}
        orphans |= {link.source.id: link.source for link in lost}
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
        if sites := sum(len(link.edge.lines) or 1 for link in lost if link.edge.trust != "ambiguous"):
            reason = f"{plural(sites, 'call')} across tiers no longer {'arrives' if sites == 1 else 'arrive'}"
            answer.risk = Risk("high", [reason, *answer.risk.reasons])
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

    def _broken(self, link: links.LostLink) -> Broken:
        assert self._before
        target, site = self._before.hit(link.former_target), site_of(link.edge)
        return Broken(*self._after.hit_fields(link.source), edge_type=link.edge.type, site=site, former_target=target)

    def _deleted(self, node: Node) -> Deleted:
        assert self._before
        users = self._cut("formerCallers", self._former_users([node.id]))
        return Deleted(*self._before.hit_fields(node), former_callers=self._after.hits(users))

    def _former_users(self, ids: Sequence[str]) -> list[Node]:
        """What led straight to these nodes of the old graph, as it stands in the new one."""
        if self._before is None:
            return []
        users = {*walk(self._before, ids, "in", IMPACT_TYPES, 1).steps}
        users.update(e.source for each in self._before.snapshot.edges(ids, "in", DISPATCH_TYPES).values() for e in each)
        return list(self._after.nodes(map(self._found.current_id, sorted(users))).values())

    def _former_name(self, id_: str | None) -> str | None:
        return self._before.snapshot.node(id_).name if self._before and id_ else None

    def _cut(self, name: str, items: Sequence[T]) -> list[T]:
        if len(items) > self._limit:
            self._answer.totals[name] = max(len(items), self._answer.totals.get(name, 0))
        return list(items[: self._limit])
