"""SignalR on the server: hubs, their routes, and their calls of clients."""

from collections.abc import Iterator

from edgehop import (
    BoundCall,
    BoundDeclaration,
    BoundType,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Instance,
    Unknown,
    Value,
    facts,
)

_HUB = ("Microsoft.AspNetCore.SignalR.Hub", "Microsoft.AspNet.SignalR.Hub")
_PROXIES = ("IClientProxy", "ISingleClientProxy")
_CLIENTS = ("IHubClients", "IHubCallerClients", "IHubConnectionContext", "IHubCallerConnectionContext")
_LIFETIME = ("OnConnectedAsync", "OnDisconnectedAsync", "OnConnected", "OnDisconnected", "OnReconnected", "Dispose")
_LONGEST_CHAIN = 6  # from a hub to a proxy


class SignalRHubs(Framework):
    language = "csharp"
    calls = (
        CallPattern(_PROXIES, ("SendAsync", "SendCoreAsync", "InvokeAsync", "InvokeCoreAsync")),
        CallPattern("*", "MapHub"),
    )
    declarations = (DeclarationPattern(base=_HUB),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "MapHub":
            for hub in filter(None, (each.key for each in call.type_arguments)):
                for path in call.argument(0).texts():
                    out.report(call.source, call.line, facts.HubRoute(hub, path))
            return
        for name in call.argument(0).texts() or ["{}"]:
            out.report(call.source, call.line, facts.HubPush(name, _hubs(call.receiver)))

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if not declaration.key or "abstract" in declaration.modifiers:
            return
        hidden: set[BoundDeclaration] = set()
        for member in declaration.as_type().members():
            is_offered = member.kind == "method" and "public" in member.modifiers and "static" not in member.modifiers
            is_own = member.owner and member.owner.kind == "class" and member not in hidden
            if member.key and is_offered and is_own and member.name not in _LIFETIME:
                hidden.update(member.overridden())
                out.report(member.key, declaration.line, facts.HubMethod(declaration.key, _wire_name(member)))


def _may_be_of_clients(call: BoundCall) -> bool:
    """A typed hub's interface has only methods that return a task. Few of them have a result."""
    method = call.callee
    if not (method and method.type and method.type.name == "Task" and method.owner):
        return False
    is_named = "Client" in method.owner.name or "Hub" in method.owner.name
    return method.owner.kind == "interface" and (is_named or not method.type.arguments)


class TypedHubs(Framework):
    """`Clients.All.Sold(lot)`, where the hub is a `Hub<IBidder>`."""

    language = "csharp"
    calls = (CallPattern("*", where=_may_be_of_clients),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and any(each.is_a(*_CLIENTS) for each in _origins(call.receiver, 1)):
            out.report(call.source, call.line, facts.HubPush(_wire_name(call.callee), _hubs(call.receiver)))


def _wire_name(method: BoundDeclaration) -> str:
    renamed = (each.argument(0).text() for each in method.attributes("HubMethodName", inherited=True))
    return next(filter(None, renamed), method.name)


def _hubs(proxy: Value) -> list[str]:
    found = []
    for origin in _origins(proxy, _LONGEST_CHAIN):
        contexts = [each for each in origin.seen_as("IHubContext") if each.arguments]
        found += [each.arguments[0] for each in contexts] or ([origin] if origin.is_a(*_HUB) else [])
    # What an abstract hub sends goes out on whichever derives from it.
    return list(dict.fromkeys(hub.key for hub in found if hub.key and not hub.is_abstract))


def _origins(value: Value, depth: int) -> Iterator[BoundType]:
    """The types of what a value was got from: for `context.Clients.Group(id)`, of `Clients` and `context`."""
    for option in value.options() if depth else ():
        if isinstance(option, Instance):
            source = option.call.receiver
        elif isinstance(option, Unknown):
            source = option.holder
        else:
            continue
        yield from (each.type for each in source.options() if each.type)
        yield from _origins(source, depth - 1)
