"""Finds where a symbol's trail starts, be the symbol in the graph or deleted, and words what the trail gives."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Final

from edgehop.errors import EdgeHopError
from edgehop.git import DETACHED_DIGITS, Checkout
from edgehop.model import Node
from edgehop.queries.answers import Hit
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.history import Companion, History, SymbolCommit
from edgehop.queries.history.companions import changed_together, short_name
from edgehop.queries.history.outlines import identity
from edgehop.queries.history.past import WORKING_TREE, Past
from edgehop.queries.history.trail import Event, Trail, Version
from edgehop.queries.routes import serving
from edgehop.sources import commits
from edgehop.sources.commits import FileChange
from edgehop.spelling import Spelling, matches, parse

_MOST_SEARCHED: Final = 2000  # commits, for a symbol that is gone: the search reads every file that they changed
_SEARCHED_AT_ONCE: Final = 100
_MOST_COMPANIONS: Final = 10


def report(reading: Reading, symbol: str, limit: int) -> History:
    if reading.graph.branch.origin == "import":
        raise EdgeHopError("An imported graph has no history; ask about a branch that was indexed here.")
    if reading.repo.checkouts() in ([], [""]):
        reading.repo.git("rev-parse", "--git-dir")  # it says why git cannot be used
    node = None
    if not reading.means_nothing(symbol) or serving(reading, symbol):
        node = reading.find(symbol)
        if node is None:
            return History()
        if node.source_doc is None:
            raise EdgeHopError(f"{reading.ref(node)} is declared in no one file; ask about a type or a member.")
    place = reading.view.root / node.source_doc if node and node.source_doc else reading.view.root
    checkout = Checkout.around(place)  # a submodule, or one of a folder's checkouts, has its own commits
    if checkout is None:
        if node:
            raise EdgeHopError(f"{node.source_doc} is in no git checkout, so it has no history.")
        reading.find(symbol)
        return History()
    plugins = reading.repo.plugins.extractors
    extractors = [plugins[name] for name in reading.graph.branch.extractors if name in plugins]
    with closing(Past(checkout.top, extractors)) as past:
        return _Report(reading, checkout, past).of(node, symbol, limit)


class _Report:
    def __init__(self, reading: Reading, checkout: Checkout, past: Past) -> None:
        self._reading, self._past, self._answer = reading, past, History()
        self._trail = Trail(past, commits.is_shallow(checkout.top))
        branch = reading.graph.branch
        self._start = branch.commit if checkout.top == reading.repo.path else checkout.head_commit()
        self._is_on_disk = branch.origin != "revision"

    def of(self, node: Node | None, text: str, limit: int) -> History:
        answer = self._answer
        found = self._of_present(node) if node else self._of_deleted(parse(text.strip()))
        if found is None:
            self._reading.find(text)  # for its suggestions
            return answer
        events = self._in_order([list(islice(trail, limit + 1)) for trail in found])
        answer.truncated = len(events) > limit
        events = events[:limit]
        answer.commits = list(map(self._worded, events))
        self._add_companions(node, events)
        for commit in self._trail.lost[:1]:
            at = commit.id[:DETACHED_DIGITS]
            if commit.parents:
                self._reading.note(f"Git lacks the content of its file before {at}, so older commits are missing.")
            else:
                self._reading.note(f"This clone is shallow, and ends at {at}; for the rest, run: git fetch --unshallow")
        return answer

    def _in_order(self, trails: Sequence[list[Event]]) -> list[Event]:
        """Each commit once. Only the oldest added the symbol: a later part of a partial type is an edit of it."""
        events = list({event.commit.id: event for trail in reversed(trails) for event in trail}.values())
        if self._start and (len(trails) > 1 or self._trail.has_forked):
            positions = commits.positions(self._past.top, self._start)
            events.sort(key=lambda event: positions[event.commit.id])
        if len(trails) > 1:
            events[:-1] = [event._replace(change="edited") for event in events[:-1]]
        return events

    def _of_present(self, node: Node) -> list[Iterator[Event]]:
        """A trail for each of its parts."""
        reading = self._reading
        self._answer.symbol = reading.hit(node)
        members = reading.snapshot.neighbours(node.id, "out", "CONTAINS") if node.kind == "NamedType" else []
        trails, changes = [], set()
        for source_doc in dict.fromkeys(each.source_doc for each in (node, *members)):  # a partial type has several
            version = self._in_file(node, source_doc)
            if version is None and source_doc == node.source_doc:
                raise EdgeHopError(
                    f"The lines of {reading.ref(node)} in {source_doc} cannot be told; ask about its type."
                )
            if version and self._is_on_disk:
                version, change = self._as_committed(version)
                changes.add(change)
            if version and self._start:
                trails.append(self._trail.events(self._start, version))
        self._answer.uncommitted = "edited" if len(changes) > 1 else next(iter(changes), None)
        return trails

    def _as_committed(self, version: Version) -> tuple[Version | None, str | None]:
        """The symbol in the last commit, and what the working tree has done to it since."""
        if self._start is None:
            return None, "added"
        former, is_changed = self._trail.former(self._start, WORKING_TREE, version)
        if former is None:
            return None, "added"
        return former, "edited" if is_changed else None

    def _in_file(self, node: Node, source_doc: str | None) -> Version | None:
        text = self._reading.source_text(source_doc)
        if not source_doc or not text:
            return None
        file = self._past.outline(_relative(self._reading.view.root / source_doc, self._past.top), text)
        found = file.counterpart(node)
        return Version.of(file, found) if found else None

    def _of_deleted(self, written: Spelling) -> list[Iterator[Event]] | None:
        """From the latest commit that took away a symbol of that name."""
        start, name = self._start, written.segments[-1]
        if not start or not name.isidentifier():
            return None
        if self._is_on_disk:
            changes = self._past.changed_files(start, WORKING_TREE)
            if version := self._taken_away(start, WORKING_TREE, changes, written):
                self._answer.uncommitted = "deleted"
                return [self._trail.events(start, version)]
        with closing(commits.log(self._past.top, start, f"--max-count={_MOST_SEARCHED}")) as log:
            searched = 0
            while batch := {commit.id: commit for commit in islice(log, _SEARCHED_AT_ONCE)}:
                searched += len(batch)
                for id_, changes in commits.files_where_word_came_or_went(self._past.top, [*batch], name).items():
                    parent = batch[id_].parents[0]
                    if version := self._taken_away(parent, id_, changes, written):
                        deletion = Event(batch[id_], "deleted", version.file.path)
                        return [chain([deletion], self._trail.events(parent, version))]
        if searched == _MOST_SEARCHED or commits.is_shallow(self._past.top):
            self._reading.note(
                f"None of the last {plural(searched, 'commit')} deleted a symbol of that name; "
                "for an older one, give a revision that has it as the branch."
            )
        return None

    def _taken_away(self, parent: str, commit: str, changes: Sequence[FileChange], written: Spelling) -> Version | None:
        for change in changes:
            old = self._past.file(parent, change.old_path) if self._past.is_source(change.old_path) else None
            if old is None or written.segments[-1] not in old.text:
                continue
            taken = [
                each for each in old.lacking_in(self._past.file(commit, change.new_path)) if matches(written, each)
            ]
            if taken:
                node = min(taken, key=lambda each: each.kind != "NamedType")  # and not its constructor
                ref = ".".join(short_name(identity(node))[1])
                source_doc = self._source_doc(old.path)
                self._answer.symbol = Hit(node.id, node.name, node.kind, node.is_component, ref, source_doc, node.line)
                return Version.of(old, node)
        return None

    def _worded(self, event: Event) -> SymbolCommit:
        commit, source_doc = event.commit, self._source_doc(event.path)
        is_merge = len(commit.parents) > 1
        return SymbolCommit(
            commit.id, commit.date, commit.author, commit.subject, event.change, source_doc, event.was, is_merge
        )

    def _add_companions(self, node: Node | None, events: Sequence[Event]) -> None:
        """Those that still exist. The symbol's own file, its members and its owner go without saying."""
        reading, answer = self._reading, self._answer
        shared, answer.commits_counted = changed_together(self._past, [event.commit for event in events])
        own_paths = {event.path for event in events}
        own = {node.id} if node else set()
        own |= {each.id for each in reading.snapshot.neighbours(node.id, "out", "CONTAINS")} if node else set()
        for each in shared:
            source_doc = self._source_doc(each.path)
            if each.name:
                namesakes = [
                    n for n in reading.snapshot.named(each.name[1][-1]) if short_name(identity(n)) == each.name
                ]
                meant = [n for n in namesakes if n.source_doc == source_doc] or namesakes * (len(namesakes) == 1)
                if meant and own.isdisjoint(n.id for n in meant):
                    first = min(meant, key=lambda n: n.line or 0)
                    answer.changes_with.append(Companion(first.source_doc or "", each.commits, reading.hit(first)))
                    own.add(first.id)
            elif each.path not in own_paths and self._past.file(self._start or WORKING_TREE, each.path):
                answer.changes_with.append(Companion(source_doc, each.commits))
            if len(answer.changes_with) == _MOST_COMPANIONS:
                break

    def _source_doc(self, path: str) -> str:
        return _relative(self._past.top / path, self._reading.view.root)


def _relative(path: Path, folder: Path) -> str:
    return posixpath.relpath(f"/{path.as_posix()}", f"/{folder.as_posix()}")
