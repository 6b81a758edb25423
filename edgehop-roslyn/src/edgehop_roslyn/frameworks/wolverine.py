"""Wolverine and Foundatio.Mediator, which find handlers by their names and their first parameter."""

from collections.abc import Iterator

from msgspec.structs import replace

from edgehop import BoundCall, BoundDeclaration, BoundType, CallPattern, DeclarationPattern, Fragment, Framework
from edgehop_roslyn.frameworks import messages

BUS = "convention"
_BUSES = ("Wolverine.IMessageBus", "Wolverine.IMessageContext", "Wolverine.ICommandBus", "Foundatio.Mediator.IMediator")
_OUTBOXES = ("IMartenOutbox", "IDbContextOutbox", "IDestinationEndpoint")
_SENDERS = ("Invoke", "InvokeAsync", "SendAsync", "PublishAsync", "ScheduleAsync")
_HANDLING = ("Handle", "Handles", "Consume", "Consumes")
_OF_SAGAS = ("Start", "Starts", "StartOrHandle", "StartsOrHandles", "Orchestrate", "Orchestrates")
_MARKS = ("WolverineHandler", "Handler")
_IGNORED = ("WolverineIgnore", "FoundatioIgnore")


class Wolverine(Framework):
    language = "csharp"
    calls = (CallPattern((*_BUSES, *_OUTBOXES), _SENDERS),)
    declarations = (
        DeclarationPattern(name=("*Handler", "*Consumer")),
        DeclarationPattern(base=("IWolverineHandler", "Wolverine.Saga", "Foundatio.Mediator.IHandler")),
        DeclarationPattern(attribute=_MARKS),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        types = messages.types_of(call, call.argument(0))
        for send in messages.sends(call, types, BUS, reaches_bases=True, naming=messages.full_name):
            out.report(call.source, call.line, send)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for method in [declaration] if declaration.kind == "method" else _handling(declaration):
            message = method.parameters[0].type if method.parameters else None
            if not (method.key and message and message.key) or method.attributes(*_IGNORED):
                continue
            out.entry_point(method.key, "handles a message by convention")
            out.report(method.key, declaration.line, messages.handled(message, BUS, messages.full_name))
            for result in _results(method.type):
                # What a handler returns is published, unless it is only the reply. Then nothing handles it.
                cascade = replace(messages.sent(result, BUS, True, messages.full_name), presumed_bus=result.key)
                out.report(method.key, declaration.line, cascade)


def _handling(handler: BoundDeclaration) -> Iterator[BoundDeclaration]:
    if handler.kind != "class" or handler.attributes(*_IGNORED):
        return
    names = (*_HANDLING, *_OF_SAGAS) if handler.as_type().is_a("Wolverine.Saga") else _HANDLING
    for member in handler.members():
        if member.kind == "method" and "public" in member.modifiers and member.name.removesuffix("Async") in names:
            yield member


def _results(result: BoundType | None) -> Iterator[BoundType]:
    if result and result.name in ("Task", "ValueTask", "ValueTuple", "Nullable"):
        for each in result.arguments:
            yield from _results(each)
    elif result and result.key:
        yield result
