"""MediatR, and Mediator and the other libraries and repositories that copy its interfaces."""

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework
from edgehop_roslyn.frameworks import messages

BUS = "mediator"
_INTERFACES = (
    *("IRequestHandler", "INotificationHandler", "ICommandHandler", "IQueryHandler"),
    *("IStreamRequestHandler", "IStreamCommandHandler", "IStreamQueryHandler"),
)
# Before version 12, MediatR had these bases, which implement the interfaces explicitly.
_BASES = ("RequestHandler", "AsyncRequestHandler", "NotificationHandler")


class MediatR(Framework):
    language = "csharp"
    calls = (CallPattern(("IMediator", "ISender", "IPublisher"), ("Send", "Publish", "CreateStream")),)
    declarations = (DeclarationPattern(base=(*_INTERFACES, *_BASES)),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.receiver_type and call.receiver_type.declaration.qualified_name.startswith("MassTransit."):
            return
        is_published = call.name == "Publish"
        # MediatR goes by the object's own type.
        types = messages.types_of(call, call.argument(0)) or (call.type_arguments if is_published else [])
        for send in messages.sends(call, types, BUS, reaches_bases=is_published):
            out.report(call.source, call.line, send)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for key, contract, message in messages.handlers(declaration, "Handle", *_INTERFACES, *_BASES):
            if contract.key and contract.name in _BASES:
                continue
            is_for_all = contract.name == "INotificationHandler" and "abstract" not in declaration.modifiers
            if is_for_all and list(declaration.type_parameters) == [message]:  # it is closed for each notification
                message = next(iter(message.declaration.bases), message)
            out.report(key, declaration.line, messages.handled(message, BUS))
