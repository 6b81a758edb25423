"""Which applications really run each piece of a library.

An application runs all of its own code, and of its libraries what that code leads to. This is rapid type analysis: a
call through an interface goes to the implementations whose classes the application names, by making or registering
them. So two applications may share a library, and only the one that calls its client is given that client's requests.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Final

from edgehop.model import Edge, Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import DISPATCH_TYPES
from edgehop.queries.leads.reach import family_of
from edgehop.queries.system.parts import Part, Parts

_WITHIN_AN_APPLICATION: Final = frozenset(["JS_CALLS", "JS_INVOKES", "NAVIGATES"])
# What a mediator's handlers implement. Their messages never leave the process.
_MEDIATED: Final = re.compile(r"(?:Request|Notification|Command|Query|DomainEvent)Handler\b")


class Usage:
    def __init__(self, reading: Reading, parts: Parts, edges: Sequence[Edge]) -> None:
        self._parts, self._node = parts, reading.snapshot.node
        self.owner: dict[str, str] = {}
        self.members: dict[str, list[str]] = defaultdict(list)
        self._leads_to: dict[str, list[str]] = defaultdict(list)
        self._overriders: dict[str, list[str]] = defaultdict(list)
        self._called: set[str] = set()
        for edge in edges:
            if edge.type == "CONTAINS":
                self.owner[edge.target] = edge.source
                self.members[edge.source].append(edge.target)
        self.traffic_types = (reading.roles.crossing & reading.roles.calls) - _WITHIN_AN_APPLICATION
        self.traffic: list[Edge] = []  # the edges that may join two applications
        followed = (reading.roles.dependencies - reading.roles.both_ways) | {"IMPORTS"}
        for edge in edges:
            if edge.type in self.traffic_types and not self._is_mediated(edge):
                self.traffic.append(edge)
            elif edge.type in DISPATCH_TYPES:
                self._overriders[edge.target].append(edge.source)
            elif edge.type in followed and edge.trust != "ambiguous" and not self._only_exports(edge):
                self._leads_to[edge.source].append(edge.target)
                self._called.add(edge.target)
        self._receivers = {edge.target for edge in self.traffic if not edge.target_lines}
        self._runs: dict[Part, set[str]] = {each: set() for each in parts.applications}
        for application in parts.applications:
            self._spread(application, (node.id for node in application.nodes))
        self.presumed: set[str] = set()  # receivers that any of several applications may have found
        self._add_discovered()

    def runners(self, id_: str) -> list[Part]:
        return [application for application, run in self._runs.items() if id_ in run]

    def hosts(self, id_: str) -> list[Part]:
        """The applications in which a request or a message can arrive at a symbol."""
        part = self._parts.of.get(id_)
        return [part] if part and part.is_application else self.runners(id_)

    def has_endpoints(self, application: Part) -> bool:
        return any(self._node(id_).endpoints and application in self.hosts(id_) for id_ in self._runs[application])

    def _is_mediated(self, edge: Edge) -> bool:
        if edge.rule != "message-type" or edge.target not in self.owner:
            return False
        return any(_MEDIATED.search(base.name) for base in self._node(self.owner[edge.target]).bases)

    def _only_exports(self, edge: Edge) -> bool:
        """`module.exports = { list, remove }` runs neither."""
        source = self._node(edge.source)
        return edge.type == "USES" and source.kind == "Namespace" and self._node(edge.target).kind == "Method"

    def _add_discovered(self) -> None:
        """A framework finds controllers, pages and handlers in the libraries, though no code names them."""
        unclaimed = [
            node
            for node in map(self._node, self._parts.of)
            if self._is_discoverable(node) and node.id not in self._called and not self.runners(node.id)
        ]
        found: dict[Part, list[str]] = defaultdict(list)
        for node in unclaimed:
            library = self._parts.of[node.id]
            finders = [each for each in self._runs if library in each.sees and (each.may_serve or not node.routes)]
            if len(finders) > 1:
                self.presumed.add(node.id)
            for application in finders:
                found[application].append(node.id)
        for application, ids in found.items():
            self._spread(application, ids)

    def _is_discoverable(self, node: Node) -> bool:
        if family_of(node) not in ("csharp", "java") or any(endpoint.lines for endpoint in node.endpoints):
            return False
        if node.kind == "NamedType":
            return bool(node.routes)
        return bool(node.endpoints) or node.id in self._receivers

    def _spread(self, application: Part, starts: Iterable[str]) -> None:
        run, waiting = self._runs[application], list(starts)
        contracts: set[str] = set()
        while waiting:
            while waiting:
                id_ = waiting.pop()
                if id_ not in run and self._may_run(application, id_):
                    run.add(id_)
                    waiting += self._next(self._node(id_))
                    if id_ in self._overriders:
                        contracts.add(id_)
            waiting = self._dispatched(application, contracts)

    def _may_run(self, application: Part, id_: str) -> bool:
        part = self._parts.of.get(id_)
        if part is None or part not in application.sees:
            return False
        # A script imports another application for its types.
        return part is application or not (part.is_application and family_of(self._node(id_)) == "javascript")

    def _next(self, node: Node) -> list[str]:
        following = list(self._leads_to.get(node.id, ()))
        owner = self.owner.get(node.id)
        if owner and self._node(owner).kind == "NamedType":
            following.append(owner)
        if node.kind == "NamedType":
            members = map(self._node, self.members.get(node.id, ()))
            following += [each.id for each in members if node.is_component or self._is_run_with_its_type(each)]
        return following

    def _is_run_with_its_type(self, member: Node) -> bool:
        """Whether a framework calls it once it has the object. One that has callers of ours waits for them."""
        if member.flavor == "constructor":
            return True
        if member.id in self._called:
            return False
        is_offered = any(not reason.startswith("may ") for reason in member.entry_points)
        return is_offered or bool(member.endpoints) or member.id in self._receivers

    def _dispatched(self, application: Part, contracts: Iterable[str]) -> list[str]:
        """The implementations that calls of these members newly lead to."""
        run = self._runs[application]
        named: list[str] = []
        only: list[str] = []
        for contract in contracts:
            bodies = [each for each in self._overriders[contract] if self._may_run(application, each)]
            live = [each for each in bodies if self.owner.get(each) in run]
            named += [each for each in live if each not in run]
            if not live and len(bodies) == 1:  # a container that scans for classes has no other to choose
                only += [each for each in bodies if each not in run]
        return named or only
