"""MESSAGE_CALLS: from the code that sends a message to the handlers of its type.

A message is often made in one place and handed to the bus in another: an entity queues an event that a loop publishes
later, or an envelope's handler sends its content on. The edge then starts where the message was made. The loop, which
knows it only by an abstract type, keeps ambiguous edges to just the handlers that this leaves unexplained.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from edgehop import Fact, Fragment, Surface, hookimpl
from edgehop import facts as records

EDGEHOP_API = 1

ANY_TYPE = "*"  # a type argument that is itself a type parameter, or unknown
_EVERYTHING = "Object"


class _Send(NamedTuple):
    fact: Fact
    record: records.MessageSend
    relays: tuple[str, ...] = ()  # the nodes that take it from its queue and hand it to the bus


class _Handler(NamedTuple):
    node: str
    record: records.MessageHandler


class _Delivery(NamedTuple):
    handler: _Handler
    trust: str
    rule: str


class MessageSurface(Surface):
    name = "messages"
    fact_kinds = ("message.send", "message.handler")

    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        sends = _with_contents(_with_queued(_sends(facts)))
        handlers = [
            _Handler(each.node, each.read(records.MessageHandler)) for each in facts if each.kind == "message.handler"
        ]
        table = _Table(handlers, sends)
        deliveries = _on_real_buses([(send, list(table.deliveries(send.record))) for send in sends])
        _write_edges(deliveries, out)
        _write_unbound(deliveries, out)
        _write_entry_points(handlers, [each for _, found in deliveries for each in found], out)


@hookimpl
def edgehop_surfaces() -> list[Surface]:
    return [MessageSurface()]


def _sends(facts: Sequence[Fact]) -> list[_Send]:
    sends = [fact for fact in facts if fact.kind == "message.send"]
    # A wrapper speaks for itself only if we see none of its callers.
    spoken_for = {node for send in sends for node in send.details.get("through", ()) if node != send.node}
    kept = (send for send in sends if not (send.details.get("fallback") and send.node in spoken_for))
    return [_Send(send, send.read(records.MessageSend)) for send in kept]


def _with_queued(sends: list[_Send]) -> list[_Send]:
    """A stored message goes on each bus to which some code sends what is of the store's type. Else it is not sent."""
    found = [send for send in sends if not send.record.queue]
    drains: dict[str, list[_Send]] = defaultdict(list)
    for send in found:
        for bound in send.record.subtypes_of:
            drains[bound].append(send)
    for send in sends:
        relays = drains.get(send.record.queue or "", [])
        for bus, presumed in dict.fromkeys((each.record.bus, each.record.presumed_bus) for each in relays):
            record = replace(send.record, bus=bus, presumed_bus=presumed)
            found.append(_Send(send.fact, record, tuple(each.fact.node for each in relays)))
    return found


def _with_contents(sends: list[_Send]) -> list[_Send]:
    """Who sends an envelope also sends what its handler takes out of it. The handler then has nothing to add."""
    openers: dict[tuple[str, int], list[_Send]] = defaultdict(list)
    for send in sends:
        if send.record.unwraps:
            openers[send.record.unwraps].append(send)
    found, opened = list(sends), set()
    for send in found:  # it grows, for an envelope may hold another
        for position, content in enumerate(send.record.contents):
            for opener in openers.get((send.record.message, position), ()):
                record = replace(content, bus=opener.record.bus, presumed_bus=opener.record.presumed_bus)
                found.append(_Send(send.fact, record))
                opened.add(opener.record.unwraps)
    return [send for send in found if send.record.unwraps not in opened]


class _Table:
    def __init__(self, handlers: Sequence[_Handler], sends: Sequence[_Send]) -> None:
        self._by_type: dict[str, list[_Handler]] = defaultdict(list)
        self._by_base: dict[str, list[_Handler]] = defaultdict(list)
        self._by_wire_name: dict[str | None, list[_Handler]] = defaultdict(list)
        sent = {send.record.message for send in sends}
        for handler in handlers:
            record = handler.record
            if record.message == ANY_TYPE:
                continue
            self._by_type[record.message].append(handler)
            for base in record.bases:
                self._by_base[base].append(handler)
            # A repository's own bus may never leave the process. But a type that nobody sends is another's, copied.
            if record.wire_name and not (record.contract and record.message in sent):
                self._by_wire_name[record.wire_name].append(handler)

    def deliveries(self, send: records.MessageSend) -> Iterator[_Delivery]:
        for handler in _on_bus(self._by_type[send.message], send):
            if _arguments_agree(handler.record, send):
                yield _Delivery(handler, "inferred", handler.record.rule)
        for base in send.bases:
            for handler in _on_bus(self._by_type[base], send):
                yield _Delivery(handler, "ambiguous" if handler.record.is_exact else "inferred", handler.record.rule)
        for handler in _on_bus(self._by_wire_name[send.wire_name], send):
            if handler.record.message != send.message and handler.record.project != send.project:
                yield _Delivery(handler, "inferred", "message-name")
        # Sent as an abstract type, the message may be of any type that derives from it.
        for bound in send.subtypes_of:
            for handler in _on_bus(self._by_base[bound], send):
                yield _Delivery(handler, "ambiguous", handler.record.rule)


def _on_bus(handlers: Iterable[_Handler], send: records.MessageSend) -> Iterator[_Handler]:
    for handler in handlers:
        own = handler.record.channels
        is_apart = own and send.channels and set(own).isdisjoint(send.channels)
        if handler.record.bus == send.bus and not is_apart:
            yield handler


def _arguments_agree(handler: records.MessageHandler, send: records.MessageSend) -> bool:
    pairs = zip(handler.arguments, send.arguments, strict=False)
    return all(taken == sent or ANY_TYPE in (taken, sent) for taken, sent in pairs)


def _on_real_buses(deliveries: Sequence[tuple[_Send, list[_Delivery]]]) -> list[tuple[_Send, list[_Delivery]]]:
    """A presumed bus is one if what it is handed has a handler. A handler of everything proves nothing."""
    buses: set[str | None] = {None}
    for send, found in deliveries:
        if not send.relays and any(each.handler.record.message != _EVERYTHING for each in found):
            buses.add(send.record.presumed_bus)
    return [(send, found) for send, found in deliveries if send.record.presumed_bus in buses]


def _write_edges(deliveries: Sequence[tuple[_Send, list[_Delivery]]], out: Fragment) -> None:
    explained = {
        (relay, each.handler.node)
        for send, found in deliveries
        for relay in send.relays
        for each in found
        if each.trust == "inferred"
    }
    for (fact, _, _), found in deliveries:
        for handler, trust, rule in found:
            is_explained = (fact.node, handler.node) in explained or fact.node == handler.node
            if trust == "inferred" or not is_explained:
                site = fact.line, trust, rule, fact.details.get("condition")
                lines = handler.record.lines
                out.edge("MESSAGE_CALLS", fact.node, handler.node, *site, source_doc=fact.path, target_lines=lines)


def _write_unbound(deliveries: Sequence[tuple[_Send, list[_Delivery]]], out: Fragment) -> None:
    """Several frameworks may report one call, and it is followed if any of them follows it."""
    followed = {
        (send.fact.node, send.fact.line, send.record.message)
        for send, found in deliveries
        if send.record.name != "{}" and any(each.trust == "inferred" for each in found)
    }
    for (fact, record, _), _ in deliveries:
        if (fact.node, fact.line, record.message) not in followed:
            out.unbound(fact.node, record.name or record.message, fact.line, "MESSAGE_CALLS", source_doc=fact.path)


def _write_entry_points(handlers: Sequence[_Handler], deliveries: Sequence[_Delivery], out: Fragment) -> None:
    """Queries do not follow a known bus's own dispatch, so a handler with no sender must not look unused."""
    reached = {each.handler.node for each in deliveries}
    contracts = {each.handler.record.contract for each in deliveries} - {None}
    for node in dict.fromkeys(each.node for each in handlers if each.record.contract in contracts):
        if node not in reached:
            out.entry_point(node, "handles a message that nothing is seen to send")
