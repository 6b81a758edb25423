"""The system: a repository's applications and databases, and the traffic between them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final

from edgehop.indexing.file_kinds import is_markup
from edgehop.model import CALLS_OUTSIDE, Edge, Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.requests import request_sites
from edgehop.queries.system.databases import Databases
from edgehop.queries.system.identity import identity_requests
from edgehop.queries.system.parts import Part, Parts
from edgehop.queries.system.shapes import Component, System, Traffic, TrafficSite, in_source_order
from edgehop.queries.system.usage import Usage

__all__ = ["Component", "System", "Traffic", "TrafficSite", "system"]

_DATA: Final = "USES"  # the type of a line to a database
_OF_A_MEDIATOR: Final = ("INotification", "IRequest", "IBaseRequest")  # whatever is sent as one stays in its process
_STARTS_A_GATEWAY: Final = ("MapReverseProxy", "UseOcelot")
_KINDS: Final = ("front end", "web app", "service", "worker", "program", "database")

_Line = tuple[str, str, str, str]  # source, target, type and trust


def system(reading: Reading) -> System:
    return reading.cached("system", lambda: _Survey(reading).describe())


class _Survey:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._node = reading, reading.snapshot.node
        self._edges = sorted(reading.graph.all_edges(), key=lambda edge: (edge.source, edge.target, edge.type))
        self._parts = Parts(reading, self._edges)
        self._usage = Usage(reading, self._parts, self._edges)
        self._lines: dict[_Line, list[TrafficSite]] = defaultdict(list)
        self._unfollowed: dict[Part, list[TrafficSite]] = defaultdict(list)
        self._unattributed: list[TrafficSite] = []

    def describe(self) -> System:
        for edge in self._usage.traffic:
            if edge.source in self._parts.of and edge.target in self._parts.of:
                self._add_traffic(edge)
        self._add_identity_requests()
        self._add_unfollowed()
        self._add_gateways()
        databases = list(self._databases())
        components = [*map(self._application, self._parts.applications), *databases]
        components.sort(key=lambda each: (_KINDS.index(each.kind), each.name.lower()))
        traffic = [Traffic(*line, in_source_order(sites)) for line, sites in sorted(self._lines.items())]
        return System(components, traffic, in_source_order(self._unattributed))

    def _add_traffic(self, edge: Edge) -> None:
        senders, hosts = self._usage.runners(edge.source), self._usage.hosts(edge.target)
        if hosts == [self._parts.of[edge.source]]:
            return  # it stays inside one application, or inside another that borrows this code
        # A message goes to all who subscribe, and a request to one.
        is_open = edge.target in self._usage.presumed or (len(hosts) > 1 and edge.type != "MESSAGE_CALLS")
        for trust, site in self._sites(edge):
            if not (senders and hosts) and trust != "ambiguous":
                self._add_loose_end(senders, site)
            for sender in senders:
                if sender in hosts:
                    continue
                if is_open and trust != "ambiguous":
                    self._unfollowed[sender].append(site)
                for host in hosts:
                    self._lines[_id(sender), _id(host), edge.type, "ambiguous" if is_open else trust].append(site)

    def _sites(self, edge: Edge) -> Iterator[tuple[str, TrafficSite]]:
        target, owner = self._node(edge.target), self._usage.owner.get(edge.target)
        name = target.simple_name
        if owner and self._node(owner).kind == "NamedType":
            name = f"{self._node(owner).simple_name}.{name}"
        requests = [(each.route, each.trust, each.lines) for each in edge.requests]
        for label, trust, lines in requests or [(name, edge.trust, edge.lines)]:
            for line in lines or (self._node(edge.source).line,):
                path = edge.source_doc or self._node(edge.source).source_doc
                yield trust, TrafficSite(edge.source, path, line, label, edge.target)

    def _add_identity_requests(self) -> None:
        for request in identity_requests(self._reading, self._usage):
            trust = "inferred"
            if len(request.authorities) != 1:
                trust = "ambiguous"
                self._unfollowed[request.sender].append(request.site)
            for authority in request.authorities:
                self._lines[_id(request.sender), _id(authority), "HTTP_CALLS", trust].append(request.site)

    def _add_unfollowed(self) -> None:
        rows = [row for type_ in self._usage.traffic_types for row in self._reading.graph.unbound(type=type_)]
        for row in (*rows, *request_sites(self._reading).of_unknown_clients):
            if row.source in self._parts.of and row.name not in _OF_A_MEDIATOR:
                for line in row.lines:
                    site = TrafficSite(row.source, row.source_doc, line, row.name)
                    self._add_loose_end(self._usage.runners(row.source), site)

    def _add_gateways(self) -> None:
        """Their routes are not read, and without this they would seem to send nothing."""
        graph = self._reading.graph
        for row in (*graph.unbound(type="CALLS"), *graph.unbound(type=CALLS_OUTSIDE)):
            if row.name.rpartition(".")[2] in _STARTS_A_GATEWAY:
                sites = [TrafficSite(row.source, row.source_doc, line, "forwards as configured") for line in row.lines]
                for gateway in self._usage.runners(row.source):
                    self._unfollowed[gateway] += sites

    def _add_loose_end(self, senders: list[Part], site: TrafficSite) -> None:
        for sender in senders:
            self._unfollowed[sender].append(site)
        if not senders:
            self._unattributed.append(site)

    def _databases(self) -> Iterator[Component]:
        found = Databases(self._reading, self._parts, self._usage, self._edges).found
        names = Counter(database.name for database in found)
        taken: Counter[str] = Counter()
        for database in found:
            name = database.name
            if names[name] > 1:
                name += f" ({min(user.name for user in database.users)})"
            taken[name] += 1
            if taken[name] > 1:
                name += f" {taken[name]}"
            for user, sites in database.users.items():
                self._lines[_id(user), f"database:{name}", _DATA, "inferred"] += sites
            yield Component(f"database:{name}", name, "database", database.engine, members=sorted(database.tables))

    def _application(self, part: Part) -> Component:
        written = [node for node in part.nodes if not self._reading.origins.of(node.source_doc)]
        telling = [node for node in written if node.endpoints] or written or part.nodes  # not its static scripts
        language = Counter(node.language for node in telling).most_common(1)[0][0]
        # A site with several possible URLs has a row for each.
        unfollowed = {(site.source_doc, site.line): site for site in in_source_order(self._unfollowed[part])}
        members = [node.id for node in part.nodes]
        return Component(
            _id(part), part.name, self._kind(part), language, part.folder, members, list(unfollowed.values())
        )

    def _kind(self, part: Part) -> str:
        sure = [line for line in self._lines if line[3] != "ambiguous"]
        sent = {type_ for source, _, type_, _ in sure if source == _id(part)}
        received = {type_ for _, target, type_, _ in sure if target == _id(part)}
        serves_rpc = any(reason.startswith("serves ") for node in part.nodes for reason in node.entry_points)
        if "HTTP_CALLS" in received or serves_rpc:
            return "service"
        has_endpoints = self._usage.has_endpoints(part)
        has_markup = any(is_markup(node.source_doc or "") for node in part.nodes)
        if any(map(_is_user_interface, part.nodes)) or (has_markup and (has_endpoints or sent)):
            return "web app" if _DATA in sent and has_endpoints else "front end"
        if has_endpoints or "RPC_CALLS" in received:
            return "service"
        return "worker" if received or "MESSAGE_CALLS" in sent else "program"


def _id(part: Part) -> str:
    return f"application:{part.name}"


def _is_user_interface(node: Node) -> bool:
    is_page = any(route.startswith("/") for route in node.routes)
    return node.is_component or is_page or (node.source_doc or "").endswith("xaml")
