"""gRPC in Go. The generated code need not be in the repository, since its names follow from the service's."""

import re

from edgehop import BoundCall, BoundDeclaration, BoundType, CallPattern, DeclarationPattern, Fragment, Framework, facts

_CLIENT = re.compile(r"(?:New)?(\w+)Client")
_REGISTER = re.compile(r"Register(\w+)Server")
_EMBEDDED = re.compile(r"(?:Unimplemented|Unsafe)(\w+)Server")


def _may_be_stub(call: BoundCall) -> bool:
    return call.callee is None or _is_generated(call.callee)


class GoGrpc(Framework):
    language = "go"
    calls = (CallPattern("*", "[A-Z]*", where=_may_be_stub),)
    declarations = (DeclarationPattern(name="*"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if _is_generated(call.caller):
            return
        if registered := _REGISTER.fullmatch(call.name):
            for server in call.argument(1).types():
                _serve(server, registered[1], _scope_of(call), call.line, out)
            return
        clients = [(call.receiver_type.name, _scope(call.receiver_type.declaration))] if call.receiver_type else []
        if call.receiver_type is None:
            clients = [(each.name, _scope_of(each)) for each in call.receiver.known_calls() if _may_be_stub(each)]
        for name, scope in clients:
            if client := _CLIENT.fullmatch(name):
                is_presumed = call.callee is None
                out.report(call.source, call.line, facts.GrpcCall(client[1], call.name, scope, is_presumed))

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for base in declaration.bases if not _is_generated(declaration) else ():
            if embedded := _EMBEDDED.fullmatch(base.name):
                _serve(declaration.as_type(), embedded[1], _scope(base.declaration), declaration.line, out)


def _serve(server: BoundType, service: str, scope: str, line: int, out: Fragment) -> None:
    nearest = {member.name: member for member in reversed(server.members())}
    for name, member in nearest.items():
        if member.key and member.kind == "method" and name[:1].isupper() and not _is_generated(member):
            out.report(member.key, line, facts.GrpcMethod(service, name, scope))


def _is_generated(declaration: BoundDeclaration) -> bool:
    return (declaration.path or "").endswith((".pb.go", ".pb.gw.go"))


def _scope(generated: BoundDeclaration) -> str:
    return generated.path.rpartition("/")[0] if generated.path else generated.qualified_name.rpartition(".")[0]


def _scope_of(call: BoundCall) -> str:
    """Of a generated function."""
    if call.callee:
        return _scope(call.callee)
    return call.receiver_type.declaration.qualified_name if call.receiver_type else ""
