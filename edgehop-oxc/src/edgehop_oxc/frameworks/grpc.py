"""gRPC in Node.js, with loaded or generated definitions; gRPC-Web's clients; and NestJS's services."""

from collections.abc import Iterator

from edgehop import (
    BoundCall,
    BoundDeclaration,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Record,
    TypeValue,
    Unknown,
    Value,
    facts,
)

_NEST_METHODS = [f"@nestjs/microservices.{name}" for name in ("GrpcMethod", "GrpcStreamMethod", "GrpcStreamCall")]
_OF_EVERY_CLIENT = ("close", "getChannel", "waitForReady")
_LONGEST_NAME = 8


class NodeGrpc(Framework):
    language = "js"
    calls = (CallPattern("*", "[a-zA-Z]*"),)
    declarations = (DeclarationPattern(attribute=_NEST_METHODS),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "addService":
            _serve(call, out)
        elif not call.is_new and call.name not in _OF_EVERY_CLIENT:
            for service in dict.fromkeys(filter(None, map(_service_of, call.receiver.known_calls()))):
                out.report(call.source, call.line, facts.GrpcCall(service, call.name, is_presumed=True))

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for mark in declaration.attributes(*_NEST_METHODS):
            if declaration.key and declaration.owner:
                service = mark.argument(0).text() or declaration.owner.name
                method = mark.argument(1).text() or declaration.name
                out.report(declaration.key, declaration.line, facts.GrpcMethod(service, method))


def _service_of(maker: BoundCall) -> str | None:
    """Of `new shop.Cart(address, credentials)`, `new CartClient(address)` or NestJS's `getService("Cart")`."""
    if maker.name == "getService":
        return maker.argument(0).text()
    written_in = maker.type.declaration.path if maker.type else None
    if not maker.is_new or not maker.arguments or (written_in and not _is_generated(written_in)):
        return None
    if maker.name.endswith("Client"):
        return maker.name.removesuffix("Client").removesuffix("Promise")
    return maker.name if len(maker.arguments) > 1 else None


def _is_generated(path: str) -> bool:
    return any(word in path.lower() for word in ("_pb", ".pb.", "grpc", "proto", "generated"))


def _serve(call: BoundCall, out: Fragment) -> None:
    """`addService(shop.Cart.service, handlers)`, or `addService(CartService, handlers)` with generated code."""
    *scope, last = _dotted(call.argument(0), _LONGEST_NAME) or [""]
    service = scope.pop() if last == "service" and scope else last.removesuffix("Service")
    for name, handler in _handlers(call.argument(1)) if service else ():
        for function in handler.functions():
            if function.key:
                out.report(function.key, call.line, facts.GrpcMethod(service, name, ".".join(scope), function.lines))


def _handlers(given: Value) -> Iterator[tuple[str, Value]]:
    for option in given.options():
        names = [member.name for member in option.type.members()] if option.type else []
        for name in option.names() if isinstance(option, Record) else names:
            yield name, option.field(name)


def _dotted(value: Value, depth: int) -> list[str]:
    """The names by which a value was read."""
    for option in value.options() if depth else ():
        if isinstance(option, TypeValue):
            return option.type.declaration.qualified_name.split(".")
        if isinstance(option, Unknown) and option.name:
            return [*_dotted(option.holder, depth - 1), option.name]
    return []
