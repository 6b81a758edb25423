"""RPC_CALLS both ways over SignalR: from a client to a hub's method, and from the server to a client's listener.

Names match in any letter case. A connection's hub is known by its URL, or else by the methods that are called on it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from edgehop import Fact, Fragment, Surface, hookimpl
from edgehop import facts as records

EDGEHOP_API = 1


class SignalRSurface(Surface):
    name = "signalr"
    fact_kinds = ("hub.route", "hub.method", "hub.push", "hub.call", "hub.listener")

    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        of_kind: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            of_kind[fact.kind].append(fact)
        hubs = _Hubs(of_kind)
        for fact in of_kind["hub.method"]:
            out.entry_point(fact.node, "is a method of a SignalR hub")
        for fact in of_kind["hub.call"]:
            _link_call(fact, hubs, out)
        _link_pushes(of_kind["hub.push"], of_kind["hub.listener"], hubs, out)


@hookimpl
def edgehop_surfaces() -> list[Surface]:
    return [SignalRSurface()]


class _Hubs:
    def __init__(self, of_kind: Mapping[str, list[Fact]]) -> None:
        self._routes = [fact.read(records.HubRoute) for fact in of_kind["hub.route"]]
        self.methods: dict[str, list[tuple[str, str]]] = defaultdict(list)  # by name: the hub, and the method's node
        for fact in of_kind["hub.method"]:
            method = fact.read(records.HubMethod)
            self.methods[method.name.lower()].append((method.hub, fact.node))
        self._by_connection: dict[str, set[str]] = {}
        for call in (fact.read(records.HubCall) for fact in of_kind["hub.call"]):
            offering = {hub for hub, _ in self.methods.get(call.name.lower(), ())}
            if call.connection and offering:
                self._by_connection[call.connection] = self._by_connection.get(call.connection, offering) & offering

    def of(self, client: records.HubCall | records.HubListener) -> set[str]:
        """Those that a client may be connected to. Empty if nothing tells."""
        routed = {route.hub for route in self._routes for url in client.urls if _ends_in(url, route.path)}
        return routed or self._by_connection.get(client.connection or "", set())


def _ends_in(url: str, path: str) -> bool:
    segments = url.partition("?")[0].lower().replace("{}", "/").strip("/").split("/")
    wanted = path.lower().replace("{}", "/").strip("/").split("/")
    return wanted != [""] and segments[-len(wanted) :] == wanted


def _link_call(fact: Fact, hubs: _Hubs, out: Fragment) -> None:
    call = fact.read(records.HubCall)
    connected = hubs.of(call)
    nodes = {node: None for hub, node in hubs.methods.get(call.name.lower(), ()) if not connected or hub in connected}
    for node in nodes:
        _write(fact, node, None, len(nodes) == 1, out)
    if len(nodes) != 1:
        out.unbound(fact.node, call.name, fact.line, "RPC_CALLS", source_doc=fact.path)


def _link_pushes(pushes: Sequence[Fact], listening: Sequence[Fact], hubs: _Hubs, out: Fragment) -> None:
    listeners: dict[str, list[tuple[str, records.HubListener]]] = defaultdict(list)
    for fact in listening:
        listener = fact.read(records.HubListener)
        if "{}" not in listener.name:
            listeners[listener.name.lower()].append((fact.node, listener))
    senders: dict[str, set[str]] = defaultdict(set)
    for push in (fact.read(records.HubPush) for fact in pushes):
        senders[push.name.lower()].update(push.hubs)
    for fact in pushes:
        push, is_followed = fact.read(records.HubPush), False
        for node, listener in listeners.get(push.name.lower(), ()):
            connected = hubs.of(listener)
            if connected and push.hubs and connected.isdisjoint(push.hubs):
                continue
            sending = senders[push.name.lower()]
            is_sure = len(sending & connected if connected and push.hubs else sending) <= 1
            is_followed |= is_sure
            _write(fact, node, listener.lines, is_sure, out)
        if not is_followed:
            out.unbound(fact.node, push.name, fact.line, "RPC_CALLS", source_doc=fact.path)


def _write(fact: Fact, target: str, lines: tuple[int, int] | None, is_sure: bool, out: Fragment) -> None:
    site = fact.line, "inferred" if is_sure else "ambiguous", "signalr", fact.details.get("condition")
    out.edge("RPC_CALLS", fact.node, target, *site, source_doc=fact.path, target_lines=lines)
