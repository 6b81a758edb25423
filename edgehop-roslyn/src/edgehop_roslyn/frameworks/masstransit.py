"""MassTransit's senders and consumers."""

from collections.abc import Sequence

from edgehop import (
    BoundCall,
    BoundDeclaration,
    BoundType,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Unknown,
)
from edgehop_roslyn.frameworks import messages

BUS = "bus"
_BUSES = (
    *("IBus", "IBusControl", "IPublishEndpoint", "ISendEndpoint", "ISendEndpointProvider"),
    *("IRequestClient", "IMessageScheduler", "IScopedMediator", "ConsumeContext", "BehaviorContext"),
)
_BUS_MAKERS = {"Bus", "CreateRequestClient", "GetRequestClient", "GetSendEndpoint", "InputQueueSendEndpoint"}


class MassTransit(Framework):
    language = "csharp"
    calls = (CallPattern((*_BUSES, "?"), ("Send", "Publish", "GetResponse", "SchedulePublish")),)
    declarations = (DeclarationPattern(base="IConsumer"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.is_on(*_BUSES) or _is_made_as_bus(call):
            for send in messages.sends(_messages(call), BUS, reaches_bases=True):
                out.report(call.source, call.line, send)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for key, _, message in messages.handlers(declaration, "Consume", "IConsumer"):
            is_batch = message.name == "Batch" and message.arguments
            out.report(key, declaration.line, messages.handled(message.arguments[0] if is_batch else message, BUS))


def _is_made_as_bus(call: BoundCall) -> bool:
    names = [option.name for option in call.receiver.options() if isinstance(option, Unknown)]
    names += [maker.name for maker in call.receiver.known_calls()]
    return call.receiver_type is None and not _BUS_MAKERS.isdisjoint(names)


def _messages(call: BoundCall) -> Sequence[BoundType]:
    if call.name == "GetResponse":
        requested = [each for maker in call.receiver.known_calls() for each in maker.type_arguments]
        stated = [*(call.receiver_type.arguments if call.receiver_type else ()), *requested][:1]
    else:
        stated = call.type_arguments[:1]
    # A type that is stated counts, unless it is only the argument's own, which may stand for a more derived one.
    if stated and not stated[0].is_parameter and stated[0] not in call.argument_types:
        return stated
    return messages.types_of(call.argument(1 if call.name == "SchedulePublish" else 0)) or stated
