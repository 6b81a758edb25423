"""Messages that are stored and sent later: an entity's domain events, and an outbox.

The surface sends them only where some code hands what is of the store's type to a bus.
"""

import re

from msgspec.structs import replace

from edgehop import BoundCall, BoundType, CallPattern, Fragment, Framework, Instance, Parameter, lazy_pattern, terms
from edgehop_roslyn.frameworks import messages

_COLLECTIONS = ("ICollection", "Queue", "ConcurrentQueue", "ConcurrentBag", "ChannelWriter")
_STORING = lazy_pattern(r"(Add|Save|Store|Record|Register|Append)\w*(Event|Message|Notification|Outbox)")
_ADDING = lazy_pattern(r"(Add|Save|Store|Append)(Async)?$")
_EVENTS = lazy_pattern(r"(ev(en)?ts|messages|notifications|outbox)$", re.IGNORECASE)


def _holds_messages(call: BoundCall) -> bool:
    held = call.receiver_type.arguments[:1] if call.receiver_type else ()
    return any(messages.is_marker(each) or each.name.endswith("Event") for each in held)


def _is_outbox(call: BoundCall) -> bool:
    method = call.callee
    if not (method and method.owner):
        return False
    is_named = _STORING.match(method.name) or (_ADDING.match(method.name) and "Outbox" in method.owner.name)
    taken = [each.type for each in method.parameters[:1] if each.type] if is_named else []
    return any(messages.is_marker(each) and each.name != "Object" for each in taken)


class QueuedMessages(Framework):
    language = "csharp"
    calls = (
        CallPattern(_COLLECTIONS, ("Add", "Enqueue", "TryWrite"), where=_holds_messages),
        CallPattern("*", where=_is_outbox),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        held = _held_type(call)
        if held is None or not _is_made_here(call):
            return
        queue = messages.key_of(next(iter(held.declaration.bases), held) if held.is_parameter else held)
        for message in messages.types_of(call, call.argument(0)):
            if not messages.is_marker(message) and message != held:
                send = messages.sent(message, "", True, messages.short_name)
                out.report(call.source, call.line, replace(send, queue=queue))


def _held_type(call: BoundCall) -> BoundType | None:
    if call.callee and _is_outbox(call):
        return call.callee.parameters[0].type
    # A local list is gone before anything else can send from it, and a list of objects may hold anything.
    store = call.site.receiver
    if not (isinstance(store, terms.Read) and call.receiver_type and call.receiver_type.arguments):
        return None
    held = call.receiver_type.arguments[0]
    is_vague = held.name == "Object" or not (held.key or held.name.endswith(("Event", "Notification")))
    return None if is_vague and not _EVENTS.search(store.name) else held


def _is_made_here(call: BoundCall) -> bool:
    """Or given by a caller who may have made it. A handler that keeps what it receives sends nothing."""
    for option in call.argument(0).options():
        if isinstance(option, Instance):
            return True
        if isinstance(option, Parameter) and not option.holder and option.type and messages.is_marker(option.type):
            return True
    return False
