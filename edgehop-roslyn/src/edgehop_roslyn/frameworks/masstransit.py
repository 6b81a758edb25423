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
    Text,
    Unknown,
    Value,
)
from edgehop_roslyn.frameworks import messages

BUS = "bus"
_BUSES = (
    *("IBus", "IBusControl", "IPublishEndpoint", "ISendEndpoint", "ISendEndpointProvider", "IRequestClient"),
    *("IMessageScheduler", "IRecurringMessageScheduler", "IScopedMediator", "ConsumeContext", "BehaviorContext"),
    "JobContext",
)
_MEDIATOR = "MassTransit.Mediator.IMediator"  # only its namespace tells it from MediatR's
_BUS_MAKERS = {"Bus", "CreateRequestClient", "GetRequestClient", "GetSendEndpoint", "InputQueueSendEndpoint"}
_BATCHES = ("PublishBatch", "SendBatch")
# The place of the message in each method, after the address that some overloads begin with.
_PLACES = {
    **dict.fromkeys(("Send", "Publish", "GetResponse", "SendRequest", "Request", "SubmitJob", *_BATCHES), 0),
    **dict.fromkeys(("ScheduleSend", "SchedulePublish", "ScheduleRecurringSend", "ScheduleRecurringPublish"), 1),
    **dict.fromkeys(("ScheduleJob", "AddOrUpdateRecurringJob"), 1),
}
_CONSUMERS = {"IConsumer": "Consume", "IJobConsumer": "Run", "MediatorRequestHandler": "Handle"}


class MassTransit(Framework):
    language = "csharp"
    calls = (CallPattern((*_BUSES, _MEDIATOR, "?"), tuple(_PLACES)),)
    declarations = (DeclarationPattern(base=tuple(_CONSUMERS)),)
    shapes = "namespace MassTransit.Mediator; public interface IMediator { }"

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        is_mediator = call.receiver_type and call.receiver_type.declaration.qualified_name == _MEDIATOR
        if is_mediator or call.is_on(*_BUSES) or _is_made_as_bus(call):
            for send in messages.sends(call, _messages(call), BUS, reaches_bases=True, naming=messages.full_name):
                out.report(call.source, call.line, send)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for contract, method in _CONSUMERS.items():
            for key, _, taken in messages.handlers(declaration, method, contract):
                message = taken.arguments[0] if taken.name == "Batch" and taken.arguments else taken
                out.report(key, declaration.line, messages.handled(message, BUS, messages.full_name))


def _is_made_as_bus(call: BoundCall) -> bool:
    names = [option.name for option in call.receiver.options() if isinstance(option, Unknown)]
    names += [maker.name for maker in call.receiver.known_calls()]
    return call.receiver_type is None and not _BUS_MAKERS.isdisjoint(names)


def _messages(call: BoundCall) -> Sequence[BoundType]:
    if call.name == "GetResponse":
        requested = [each for maker in call.receiver.known_calls() for each in maker.type_arguments]
        stated = [*(call.receiver_type.arguments if call.receiver_type else ()), *requested][:1]
    elif call.name == "SendRequest":
        stated = []  # its type argument is the response
    else:
        stated = call.type_arguments[:1]
    # A type that is stated counts, unless it is only the argument's own, which may stand for a more derived one.
    if stated and not stated[0].is_parameter and stated[0] not in call.argument_types:
        return stated
    read = messages.item_types if call.name in _BATCHES else messages.types_of
    return read(call, _message(call)) or stated


def _message(call: BoundCall) -> Value:
    first = call.argument(0).options()
    has_address = any(isinstance(each, Text) or (each.type and each.type.name == "Uri") for each in first)
    if call.name == "ScheduleRecurringSend" or (call.name == "ScheduleSend" and call.is_on("IMessageScheduler")):
        has_address = has_address or not any(each.type for each in first)
    return call.argument(_PLACES[call.name] + has_address, "message", "messages", "request", "job", "values")
