"""Which symbols share the name, and where it is written."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import Final

from msgspec import Struct

from edgehop.errors import EdgeHopError
from edgehop.extractor import Occurrence
from edgehop.model import Edge, Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import DISPATCH_TYPES
from edgehop.queries.impact import with_members
from edgehop.queries.renaming import Edit, Move, conventions
from edgehop.queries.renaming.files import Sources
from edgehop.spelling import tier_of

Place = tuple[str, int, int]  # file, line, column

_NAMED_AFTER_TYPE: Final = ("constructor", "destructor", "finalizer")
_OPTIONAL_SUFFIXES: Final = ("Attribute", "Extension")
_BINDING_COMPANIONS: Final = ("Changed", "Expression")  # `@bind-Value` also sets ValueChanged and ValueExpression
_COMPONENT_FILES: Final = (".razor", ".razor.cs", ".razor.css", ".razor.js", ".razor.scss")
_INTEROP_TYPES: Final = frozenset(["JS_CALLS", "JS_INVOKES"])
_DOTTED_STRING: Final = re.compile(r"""(["'`])([\w$]+(?:\.[\w$]+)*)\1""")
_EXPLICIT_IDENTIFIER: Final = re.compile(r'JSInvokable(?:Attribute)?\s*\(\s*(?:\w+:\s*)?"')  # then the name is free
_CALL_LINES: Final = 4  # how far below its first line a call's name argument is looked for


class Plan(Struct):
    old: str
    new: str
    nodes: dict[str, Node] = {}  # the subject first
    new_names: dict[str, str] = {}  # by node id
    edits: list[Edit] = []
    moves: list[Move] = []
    bound: set[Place] = set()  # where the old name means any node, renamed or not
    unsure: set[Place] = set()  # these two are the occurrences with those roles
    inferred: set[Place] = set()
    obstacles: list[str] = []
    followed: set[str] = set()  # the nodes whose conventional spellings are edited too


def plan(reading: Reading, sources: Sources, node: Node, new_name: str) -> Plan:
    subject = reading.snapshot.owners([node.id])[node.id] if _is_named_after_type(node) else node
    if new_name == subject.simple_name:
        raise EdgeHopError(f"{reading.ref(subject)} already has that name.")
    planner = _Planner(reading, sources, Plan(subject.simple_name, new_name))
    planner.rename(subject, new_name)
    planner.follow_short_form(subject)
    planner.follow_two_way_binding(subject)
    planner.follow_interop()
    planner.follow_conventions()
    planner.move_java_files()
    if _is_named_by_its_file(subject):
        planner.move_component(subject)
    elif not any(edit.role == "declaration" for edit in planner.plan.edits):
        raise EdgeHopError(
            f"{reading.ref(subject)} cannot be renamed: its name is not written in a declaration that its "
            "language's extractor can place. Use get-callers, and edit by hand."
        )
    edits = sorted(planner.plan.edits, reverse=True)
    by_place = {(edit.source_doc, edit.line, edit.column, bool(edit.old)): edit for edit in edits}
    planner.plan.edits = sorted(by_place.values())
    return planner.plan


def _is_named_after_type(node: Node) -> bool:
    return node.flavor in _NAMED_AFTER_TYPE


def _is_named_by_its_file(node: Node) -> bool:
    return node.kind == "NamedType" and PurePosixPath(node.source_doc or "").name == f"{node.simple_name}.razor"


class _Planner:
    def __init__(self, reading: Reading, sources: Sources, plan: Plan) -> None:
        self._reading, self._sources, self.plan = reading, sources, plan
        self._occurrences = cache(reading.view.occurrences)

    def rename(self, subject: Node, new: str) -> None:
        """Rename a node, and each that a rule or a shared place ties to it."""
        old = subject.simple_name
        places = self._places(old)
        sharing: dict[str, set[str]] = defaultdict(set)  # one word may mean several, as `nameof` of overloads does
        for edits in places.values():
            for id_ in edits:
                sharing[id_].update(edits)
        queue = [subject]
        for node in queue:
            if node.id not in self.plan.nodes:
                self.plan.nodes[node.id], self.plan.new_names[node.id] = node, new
                queue += [*self._relatives(node), *self._reading.nodes(sorted(sharing[node.id])).values()]
        self._edit(places, old, new)
        for spelling in self._spellings(subject)[1:]:
            self._edit(self._places(spelling), spelling, new)

    def follow_short_form(self, subject: Node) -> None:
        """C# lets `[Audit]` stand for AuditAttribute, and XAML `{Upper}` for UpperExtension."""
        for suffix in _OPTIONAL_SUFFIXES:
            short = subject.simple_name.removesuffix(suffix)
            if subject.kind == "NamedType" and not tier_of(subject.id) and short not in ("", subject.simple_name):
                self._edit(self._places(short), short, self.plan.new.removesuffix(suffix) or self.plan.new)

    def follow_two_way_binding(self, subject: Node) -> None:
        if subject.kind != "Property" or tier_of(subject.id):
            return
        for suffix in _BINDING_COMPANIONS:
            if self._is_bound_both_ways(subject):
                for companion in self._siblings(subject, subject.simple_name + suffix):
                    self.rename(companion, self.plan.new + suffix)
            if subject.simple_name.endswith(suffix):
                values = self._siblings(subject, subject.simple_name.removesuffix(suffix))
                self.plan.obstacles += [
                    f"`@bind-{value.simple_name}` needs this name; rename {self._reading.ref(value)} instead."
                    for value in values
                    if self._is_bound_both_ways(value)
                ]

    def follow_interop(self) -> None:
        """The strings by which C# and JavaScript call each other: `"copy"`, or `"App.copy"` for either part."""
        keeps_old_name = {edit.source_doc for edit in self.plan.edits if edit.new != self.plan.new}
        targets = with_members(self._reading, self.plan.nodes.values())
        calls = self._reading.snapshot.edges([node.id for node in targets], "in", _INTEROP_TYPES)
        for target in targets:
            is_itself = target.id in self.plan.nodes
            if not calls[target.id] or (is_itself and _EXPLICIT_IDENTIFIER.search(self._sources.attributes_of(target))):
                continue
            for call in calls[target.id]:
                found = list(self._interop_strings(call, is_last=is_itself))
                if target.source_doc not in keeps_old_name and call.trust != "ambiguous":
                    self.plan.edits += found
                if is_itself and (target.source_doc in keeps_old_name or len(found) < len(call.lines)):
                    where = f"{call.source_doc}:{','.join(map(str, call.lines))}"
                    self._reading.note(f"Check the name that the interop call at {where} passes; it was not edited.")

    def follow_conventions(self) -> None:
        nodes = [node for node in self.plan.nodes.values() if not tier_of(node.id)]
        entering = self._reading.snapshot.edges([node.id for node in nodes], "in", conventions.BY_NAME)
        for node in nodes:
            for edge in entering[node.id]:
                if edits := list(conventions.edits_at(self._sources, node, self.plan.new_names[node.id], edge)):
                    self.plan.edits += [edit for edit in edits if edit.old != edit.new]
                    self.plan.followed.add(node.id)

    def move_java_files(self) -> None:
        """A public class must be in the file of its name, and any other that is there is best kept so."""
        owners = self._reading.snapshot.owners(self.plan.nodes)
        for node in self.plan.nodes.values():
            path = PurePosixPath(node.source_doc or "")
            is_outermost = node.id in owners and owners[node.id].kind == "Namespace"
            if node.kind == "NamedType" and is_outermost and path.name == f"{self.plan.old}.java":
                self.plan.moves.append(Move(str(path), str(path.parent / f"{self.plan.new}.java")))

    def move_component(self, component: Node) -> None:
        old, new = self.plan.old, self.plan.new
        path = PurePosixPath(component.source_doc or "")
        for suffix in _COMPONENT_FILES:
            source = str(path.with_name(old + suffix))
            if self._sources.exists(source):
                self.plan.moves.append(Move(source, str(path.with_name(new + suffix))))
        script = re.compile(rf"(?<=/){re.escape(old)}(?=\.razor\.js\b)")
        if any(move.source.endswith(".js") for move in self.plan.moves):
            self.plan.edits += [
                Edit(move.source, number, match.start() + 1, old, new, "interop")
                for move in self.plan.moves
                for number, line in enumerate(self._sources.lines(move.source), 1)
                for match in script.finditer(line)
            ]

    def _places(self, name: str) -> dict[Place, dict[str, Occurrence]]:
        """For each place where the name is bound, the occurrence by the node that it means."""
        found, silent = self._occurrences(name)
        places: dict[Place, dict[str, Occurrence]] = defaultdict(dict)
        for path, id_, place in found:
            if place.role == "unsure":
                self.plan.unsure.add((path, place.line, place.column))
            elif place.role == "inferred":
                self.plan.inferred.add((path, place.line, place.column))
            else:
                places[path, place.line, place.column][id_] = place
        self.plan.bound.update(places)
        if silent:
            self._reading.note(f"`{name}` could not be bound in {silent[0]}{' and others' * (len(silent) > 1)}.")
        return places

    def _edit(self, places: dict[Place, dict[str, Occurrence]], old: str, new: str) -> None:
        for place, meanings in places.items():
            for id_ in meanings.keys() & self.plan.nodes.keys():
                found = meanings[id_]
                self.plan.edits.append(Edit(*place, old, found.prefix + new + found.suffix, found.role))
                line, column, inserted = found.insertion
                if inserted:
                    self.plan.edits.append(Edit(place[0], line, column, "", inserted, found.role))

    def _relatives(self, node: Node) -> Iterator[Node]:
        snapshot = self._reading.snapshot
        if node.kind == "NamedType":
            members = snapshot.neighbours(node.id, "out", "CONTAINS")
            yield from (m for m in members if _is_named_after_type(m) and not _is_keyword_named(m))
        else:
            yield from snapshot.neighbours(node.id, "out", *DISPATCH_TYPES)
            yield from snapshot.neighbours(node.id, "in", *DISPATCH_TYPES)

    def _siblings(self, node: Node, name: str) -> list[Node]:
        owners = self._reading.snapshot.neighbours(node.id, "in", "CONTAINS")
        members = (m for owner in owners for m in self._reading.snapshot.neighbours(owner.id, "out", "CONTAINS"))
        return [member for member in members if member.simple_name == name]

    def _is_bound_both_ways(self, node: Node) -> bool:
        return any(
            node.id in meanings and self._sources.lines(path)[line - 1][: column - 1].endswith("@bind-")
            for spelling in self._spellings(node)
            for (path, line, column), meanings in self._places(spelling).items()
        )

    def _spellings(self, node: Node) -> list[str]:
        """The name, and then how else it may be written: a Razor tag sets a parameter in any letter case."""
        name = node.simple_name
        if node.kind != "Property":
            return [name]
        ids = [node.id, *(id_ for id_, other in self.plan.nodes.items() if other.simple_name == name)]
        uses = self._reading.snapshot.edges(ids, "in", frozenset(["USES"]))
        paths = {edge.source_doc or "" for edges in uses.values() for edge in edges}
        word = re.compile(rf"\b{re.escape(name)}\b", re.IGNORECASE)
        lines = (line for path in paths if path.lower().endswith(".razor") for line in self._sources.lines(path))
        return [name, *sorted({found for line in lines for found in word.findall(line)} - {name})]

    def _interop_strings(self, call: Edge, *, is_last: bool) -> Iterable[Edit]:
        lines = self._sources.lines(call.source_doc or "")
        for first in call.lines:
            for number, line in enumerate(lines[first - 1 : first - 1 + _CALL_LINES], first):
                if column := _column_in_string(line, self.plan.old, is_last=is_last):
                    yield Edit(call.source_doc or "", number, column, self.plan.old, self.plan.new, "interop")
                    break
                if ";" in line:
                    break


def _is_keyword_named(member: Node) -> bool:
    """JavaScript's `constructor` and its like do not repeat the type's name."""
    return member.simple_name in ("constructor", "__init__", "init", "initialize", "__construct")


def _column_in_string(line: str, name: str, *, is_last: bool) -> int | None:
    for match in _DOTTED_STRING.finditer(line):
        parts = match[2].split(".")
        for index in [len(parts) - 1] if is_last else range(len(parts) - 1):
            if parts[index] == name:
                return match.start(2) + sum(len(part) + 1 for part in parts[:index]) + 1
    return None
