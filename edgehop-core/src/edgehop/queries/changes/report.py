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
from edgehop.queries.answers import Lead
from edgehop.queries.callers import mentions
from edgehop.queries.changes import Broken, Changed, Changes, Deleted, doubts, links
from edgehop.queries.changes.commands import to_run
from edgehop.queries.changes.comparison import Comparison, compare, in_order
from edgehop.queries.changes.selection import TEST_DEPTH, modules_of, select_tests
from edgehop.queries.engine.reading import Reading, plural, site_of
from edgehop.queries.engine.roles import DISPATCH_TYPES
from edgehop.queries.engine.traversal import walk
from edgehop.queries.impact import Risk, affected, judged, with_members
from edgehop.queries.leads import assess, note_unbound_towards
from edgehop.queries.routes import Route
from edgehop.sources.differences import changed_paths
from edgehop.sources.revision import STAGED
from edgehop.text import legible

if TYPE_CHECKING:
    from edgehop import Repository

T = TypeVar("T")

_SHORT_COMMIT: Final = 12


def report(reading: Reading, staged: bool, base: str | None, depth: int, limit: int, ambiguous: bool) -> Changes:
    repo = reading.repo
    checkouts = repo.checkouts()
    if checkouts in ([], [""]):
        repo.git("rev-parse", "--git-dir")  # it says why git cannot be used
    if not reading.view.is_checked_out:
        raise EdgeHopError("detect-changes reads the checked-out branch; to compare two others, use 'edgehop diff'.")
    commits = {folder: commit for folder in checkouts if (commit := _base_in(repo, folder, base))}
    since = ", ".join(f"{folder} {commit[:_SHORT_COMMIT]}".strip() for folder, commit in commits.items())
    answer = Changes(since or None, [], [], [])
    paths = {path for each in checkouts for path in _changed_paths(reading, each, commits.get(each), staged)}
    if not paths:
        answer.certain = True
        return answer
    with ExitStack() as views:
        before = Reading(repo, views.enter_context(repo.view_revisions(commits))) if commits else None
        after = (
            Reading(repo, views.enter_context(repo.view_revisions(dict.fromkeys(checkouts, STAGED))))
            if staged
            else reading
        )
        found = compare(before, after, paths)
        sides = [each.view for each in (before, after) if each]
        found.unread = [path for path in found.unread if not any(side._is_export(path) for side in sides)]
        _Report(before, after, found, answer, limit).fill(depth, ambiguous)
        if after is not reading:
            answer.incomplete = after.stamp(Changes(None, [], [], [])).incomplete
    return answer


def _base_in(repo: Repository, folder: str, base: str | None) -> str | None:
    try:
        return _base_commit(repo.path / folder, base)
    except EdgeHopError as error:
        if folder:
            raise EdgeHopError(f"In {folder}: {error}") from error
        raise


def _base_commit(top: Path, base: str | None) -> str | None:
    def ask(*words: str) -> str | None:
        return git.attempt(top, *words)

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


def _changed_paths(reading: Reading, checkout: str, commit: str | None, staged: bool) -> set[str]:
    """Relative to the indexed root, as `sourceDoc` is."""
    top = reading.repo.path / checkout
    paths = changed_paths(top, commit, staged=staged)
    return {legible(Path(os.path.relpath(top / path, reading.view.root)).as_posix()) for path in paths}


class _Report:
    def __init__(self, before: Reading | None, after: Reading, found: Comparison, answer: Changes, limit: int) -> None:
        self._before, self._after, self._found, self._answer, self._limit = before, after, found, answer, limit

    def fill(self, depth: int, ambiguous: bool) -> None:
        before, after, found, answer = self._before, self._after, self._found, self._answer
        lost = []
        if before:
            found.changed = in_order([*found.changed, *links.rebound(before, after, found)])
            lost = links.lost_links(before, after, found)
        self._list_differences(lost)
        leads = list(doubts.of_files(found))
        if found.changed or found.added or found.deleted or lost:
            leads = self._follow(depth, ambiguous, lost, leads)
        elif leads:
            answer.risk = Risk("low", ["no symbol has changed", "no test was selected"])
        assess(after, answer, leads)
        answer.risk = answer.risk and judged(answer.risk, leads)

    def _list_differences(self, lost: Sequence[links.LostLink]) -> None:
        after, found, answer = self._after, self._found, self._answer
        former = {node.id: id_ for id_, node in found.successors.items()}
        answer.changed = [
            Changed(*after.hit_fields(node), was=self._former_name(former.get(node.id)))
            for node in self._cut("changed", found.changed)
        ]
        answer.added = after.hits(self._cut("added", found.added))
        answer.deleted = [self._deleted(node) for node in self._cut("deleted", found.deleted)]
        answer.broken = [self._broken(link) for link in self._cut("broken", lost)]
        documents = after.all_reached(mentions(after, [node.id for node in found.changed]))
        if self._before:
            gone = [*found.successors, *(node.id for node in found.deleted)]
            documents += self._before.all_reached(mentions(self._before, gone))
        answer.documents = self._cut("documents", list({hit.id: hit for hit in documents}.values()))
        answer.other_files = self._cut("otherFiles", sorted([*found.outside, *found.unread, *found.came_or_went]))

    def _follow(
        self, depth: int, ambiguous: bool, lost: Sequence[links.LostLink], file_leads: Sequence[Lead]
    ) -> list[Lead]:
        """Lists what the symbols reach, and returns all the leads."""
        after, found, answer = self._after, self._found, self._answer
        types = [node for node in found.changed if node.kind == "NamedType"]
        edited = list(dict.fromkeys([*found.changed, *found.added, *with_members(after, types)]))
        # What relied on a symbol or a link that is gone has no edge to it now, so it is a start in its own right.
        bereft = self._former_users([node.id for node in found.deleted])
        orphans = dict.fromkeys([*bereft, *self._former_users([*found.successors]), *(link.source for link in lost)])
        reach = affected(after, edited, "upstream", depth, lines=found.lines, ambiguous=ambiguous)
        known = {node.id for node in edited} | {step.id for step in reach.reached}
        stranded = links.stranded(self._before, after, found, reach.reached) if self._before else []
        starts = [*edited, *(node for node in orphans if node.id not in known)]
        cut_off = {after.snapshot.node(step.id) for step in stranded}
        if stranded or len(starts) > len(edited):
            roots = [node for node in starts if node not in cut_off]
            reach = affected(after, roots, "upstream", depth, lines=found.lines, ambiguous=ambiguous, also=stranded)
        # A module that imports what is gone no longer loads.
        unloadable = modules_of(after, [node for node in bereft if node not in edited])
        selection = select_tests(after, [*starts, *unloadable], found.lines)

        steps = [step for step in reach.reached if not after.snapshot.node(step.id).is_test]
        answer.risk = _risk(reach.risk, len(selection.tests), len({*bereft, *cut_off} - {*edited}), lost)
        answer.affected = after.all_reached(self._cut("affected", steps))
        answer.routes = [Route(route, after.hit(node)) for route, node in self._cut("routes", reach.routes)]
        answer.pages = after.hits(self._cut("pages", reach.pages))
        answer.tests = after.hits(self._cut("tests", selection.tests))
        answer.run = to_run(after, selection.tests)
        note_unbound_towards(after, found.changed)
        if reach.ambiguous:
            more = plural(len(reach.ambiguous), "more symbol")
            after.note(f"Ambiguous edges to {more} were followed only for tests; 'impact' lists them.")
        if not reach.exhausted:
            after.note(f"Stopped at depth {depth}, and at {TEST_DEPTH} for tests; more may lie beyond.")

        leads = [*self._leads_of_what_went(bool(reach.routes or reach.pages)), *doubts.of_symbols(after, edited)]
        leads += file_leads
        leads += doubts.of_selection(after, selection, edited, is_certain=not leads)
        return list({(lead.reason, lead.source_doc, lead.line): lead for lead in leads}.values())

    def _leads_of_what_went(self, reaches_routes: bool) -> list[Lead]:
        before, found = self._before, self._found
        if before is None:
            return []
        former = before.nodes([*found.successors, *(node.id for node in (*found.changed, *found.deleted))])
        leads = doubts.of_symbols(before, found.deleted)
        if reaches_routes or any(node.routes for node in former.values()):
            return [*doubts.of_routes(before, self._after, found), *leads]
        return leads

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
        users = {*walk(self._before, ids, "in", self._before.roles.dependencies | {"IMPORTS"}, 1).steps}
        users.update(e.source for each in self._before.snapshot.edges(ids, "in", DISPATCH_TYPES).values() for e in each)
        return list(self._after.nodes(map(self._found.current_id, sorted(users))).values())

    def _former_name(self, id_: str | None) -> str | None:
        return self._before.snapshot.node(id_).name if self._before and id_ else None

    def _cut(self, name: str, items: Sequence[T]) -> list[T]:
        if len(items) > self._limit:
            self._answer.totals[name] = max(len(items), self._answer.totals.get(name, 0))
        return list(items[: self._limit])


def _risk(of_reach: Risk, tests: int, bereft: int, lost: Sequence[links.LostLink]) -> Risk:
    """What is known to be broken is of high risk, however little it reaches."""
    faults = []
    if sites := sum(len(link.edge.lines) or 1 for link in lost if link.edge.trust != "ambiguous"):
        faults.append(f"{plural(sites, 'call')} across tiers no longer {'arrives' if sites == 1 else 'arrive'}")
    if bereft:
        faults.append(f"{plural(bereft, 'unedited symbol')} used what is gone")
    about_tests = f"{plural(tests, 'test')} to run" if tests else "no test was found that reaches it"
    return Risk("high" if faults else of_reach.level, [*faults, *of_reach.reasons[:-1], about_tests])
