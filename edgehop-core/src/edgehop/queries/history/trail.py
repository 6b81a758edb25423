"""Follows one symbol backwards through the commits that changed its file.

At each, the symbol is looked for in the parents. If its lines and their neighbours are there word for word, nothing is
parsed. Otherwise both versions of the file are, and the symbol's former self is the one of the same name; or one that
the commit took away, from this file or another, and that is much like it.

A commit changed the symbol if it differs from that of every parent. As with `git log PATH`, where it equals one
parent's, only that parent is followed: what a merge discarded never was part of it.
"""

from __future__ import annotations

import heapq
import posixpath
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Final, NamedTuple

from edgehop.model import Node
from edgehop.queries.history.outlines import Outline, identity, likeness
from edgehop.queries.history.past import WORKING_TREE, Past
from edgehop.sources.commits import Commit, FileChange
from edgehop.spelling import spelling_of

_ALIKE_WHEN_MOVED: Final = 0.6  # with the same name, and another owner
_ALIKE_WHEN_RENAMED: Final = 0.8
_MOST_ORIGINS: Final = 12  # files that are parsed to find where a symbol came from


class Version(NamedTuple):
    """A symbol in one version of its file. `node` may be from a later one, in which its text is the same."""

    file: Outline
    node: Node
    first: int
    last: int
    shift: int = 0  # from the node's lines to this file's

    @staticmethod
    def of(file: Outline, node: Node) -> Version:
        return Version(file, node, *file.span(node))

    def parsed(self) -> Node:
        """The node as this version of the file declares it."""
        line = (self.node.line or 0) + self.shift
        alike = (each for each in self.file.nodes if (each.kind, each.line or 0) == (self.node.kind, line))
        return min(alike, key=lambda each: each.simple_name != self.node.simple_name, default=self.node)


class Event(NamedTuple):
    commit: Commit
    change: str  # "added", "edited" or "deleted"
    path: str
    was: str | None = None  # its former name


class Trail:
    """One walk. Afterwards, `lost` holds the commits beyond which git could not show the symbol."""

    def __init__(self, past: Past, is_shallow: bool) -> None:
        self._past, self._is_shallow = past, is_shallow
        self.lost: list[Commit] = []
        self.has_forked = False  # then only dates ordered the events, and they may tie

    def events(self, start: str, version: Version) -> Iterator[Event]:
        """The newest first. Nothing older is read until it is asked for."""
        waiting: list[tuple[int, int, Commit, Version]] = []
        seen: set[tuple[str, str]] = set()
        order = count()

        def follow(at: str, version: Version) -> None:
            commit = self._past.latest_change(at, version.file.path)
            if commit and (commit.id, version.file.path) not in seen:
                seen.add((commit.id, version.file.path))
                heapq.heappush(waiting, (-commit.committed_at, next(order), commit, version))

        follow(start, version)
        while waiting:
            _, _, commit, version = heapq.heappop(waiting)
            if not commit.parents and self._is_shallow:
                self.lost.append(commit)
                continue
            try:
                formers, is_changed = self._formers(commit, version)
            except UnavailableFileError:
                self.lost.append(commit)
                continue
            if is_changed and formers:
                yield Event(commit, "edited", version.file.path, _former_name(formers[0][1], version))
            elif is_changed:
                yield Event(commit, "added", version.file.path)
            self.has_forked |= len(formers) > 1
            for parent, former in formers:
                follow(parent, former)

    def former(self, parent: str, commit: str, version: Version) -> tuple[Version | None, bool]:
        """The symbol in a commit's parent, and whether the commit changed it."""
        old = self._past.file(parent, version.file.path)
        if old and (same := _found_verbatim(version, old)):
            return same, False
        node = version.parsed()
        found = old and _in_former_file(old, version.file, node)
        found = found or self._elsewhere(parent, commit, version.file, node, is_new=old is None)
        return found, not found or found.file.code(found.node) != version.file.code(node)

    def _formers(self, commit: Commit, version: Version) -> tuple[list[tuple[str, Version]], bool]:
        formers = []
        for parent in commit.parents:
            former, is_changed = self.former(parent, commit.id, version)
            if former and not is_changed:
                return [(parent, former)], False
            if former:
                formers.append((parent, former))
        return formers, True

    def _elsewhere(self, parent: str, commit: str, file: Outline, node: Node, *, is_new: bool) -> Version | None:
        """In the file that this one was made from, or in another that lost the symbol."""
        changes = [each for each in self._past.changed_files(parent, commit) if self._past.is_source(each.old_path)]
        for change in changes:
            if is_new and change.new_path == file.path and commit != WORKING_TREE:
                old = self._past.file(parent, change.old_path)
                if old is None:
                    raise UnavailableFileError
                if found := _in_former_file(old, file, node):
                    return found
        parsed = 0
        for change in _likeliest_first(changes, file.path):
            old = self._past.file(parent, change.old_path)
            if old is None or (node.kind != "Namespace" and node.simple_name not in old.text):
                continue
            taken = old.lacking_in(self._past.file(commit, change.new_path))
            if found := _moved(old, taken, file, node):
                return found
            if (parsed := parsed + 1) == _MOST_ORIGINS:
                break
        return None


class UnavailableFileError(Exception):
    """Git has a file in a commit, and not its content."""


def _found_verbatim(version: Version, old: Outline) -> Version | None:
    """The nearest lines on either side must be there too, or the symbol might have been longer."""
    lines, start, end = version.file.lines, version.first - 2, version.last
    while start >= 0 and not lines[start]:
        start -= 1
    while end < len(lines) and not lines[end]:
        end += 1
    block = "\n" + "\n".join(lines[max(start, 0) : end + 1]) + "\n"
    if old.text.count(block) != 1 or version.file.text.count(block) != 1:
        return None
    if (start < 0 and not old.text.startswith(block)) or (end == len(lines) and not old.text.endswith(block)):
        return None
    shift = old.text.count("\n", 0, old.text.index(block)) - max(start, 0)
    return Version(old, version.node, version.first + shift, version.last + shift, version.shift + shift)


def _in_former_file(old: Outline, new: Outline, node: Node) -> Version | None:
    code = new.code(node)
    same = [each for each in old.nodes if identity(each) == identity(node)]
    taken = [each for each in old.lacking_in(new) if each.kind == node.kind]
    # Its parameters changed, or the name of its type or namespace.
    same = same or [each for each in taken if each.simple_name == node.simple_name and _owner(each) == _owner(node)]
    if same:
        return Version.of(old, max(same, key=lambda each: likeness(old.code(each), code)))
    if moved := _moved(old, taken, new, node):
        return moved
    names = {each.simple_name for each in new.nodes}
    renamed = {
        each: likeness(old.code(each).replace(each.simple_name, node.simple_name), code)
        for each in taken
        if each.simple_name not in names and (_owner(each) == _owner(node) or _is_constructor(each, node))
    }
    best = max(renamed, key=renamed.__getitem__, default=None)
    return Version.of(old, best) if best and renamed[best] >= _ALIKE_WHEN_RENAMED else None


def _moved(old: Outline, taken: Sequence[Node], new: Outline, node: Node) -> Version | None:
    code = new.code(node)
    namesakes = [each for each in taken if identity(each)[0] == node.kind and _name(each) == _name(node)]
    best = max(namesakes, key=lambda each: likeness(old.code(each), code), default=None)
    if best is None:
        return None
    has_same_owner = bool(_owner(node)) and _owner(best) == _owner(node)
    return Version.of(old, best) if has_same_owner or likeness(old.code(best), code) >= _ALIKE_WHEN_MOVED else None


def _likeliest_first(changes: Sequence[FileChange], path: str) -> list[FileChange]:
    """The other files of its language: those of the same name, then those that went."""
    name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
    others = [each for each in changes if each.new_path != path and (each.old_path or "").endswith(suffix)]
    return sorted(others, key=lambda each: (posixpath.basename(each.old_path or "") != name, bool(each.new_path)))


def _name(node: Node) -> tuple[str, ...]:
    return identity(node)[1][-1:]


def _owner(node: Node) -> tuple[str, ...]:
    return identity(node)[1][-2:-1]


def _is_constructor(*nodes: Node) -> bool:
    """Such a name changes with that of its owner."""
    return all(_owner(node) == _name(node) for node in nodes)


def _former_name(former: Version, version: Version) -> str | None:
    if _name(former.node) == _name(version.node):
        return None
    return ".".join(spelling_of(former.node).segments[-1 if former.node.kind == "NamedType" else -2 :])
