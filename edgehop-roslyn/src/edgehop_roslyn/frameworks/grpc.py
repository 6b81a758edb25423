"""gRPC: the calls of a generated `X.XClient`, and the overrides of a generated `X.XBase`."""

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, facts


class Grpc(Framework):
    language = "csharp"
    calls = (CallPattern("*", takes=("Grpc.Core.Metadata", "Grpc.Core.CallOptions")),)
    declarations = (DeclarationPattern(takes="Grpc.Core.ServerCallContext"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        stub = call.callee
        client = stub.owner if stub else None
        if not (stub and client and client.as_type().is_a("Grpc.Core.ClientBase")) or call.caller.owner == client:
            return
        # A streaming method has no twin with the suffix, and may bear it in the `.proto` file.
        is_twin = stub.type is not None and stub.type.name.endswith("AsyncUnaryCall")
        method = call.name.removesuffix("Async") if is_twin else call.name
        service = client.name.removesuffix("Client")
        out.report(call.source, call.line, facts.GrpcCall(service, method, _scope(client)))

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if not (declaration.key and declaration.owner and "override" in declaration.modifiers):
            return
        for base in declaration.owner.ancestors()[1:]:
            outer, _, name = base.declaration.qualified_name.rpartition(".")
            service = name.removesuffix("Base")
            is_generated = outer.rpartition(".")[-1] == service or base.declaration.kind == "unknown"
            if name != service and is_generated:
                method = facts.GrpcMethod(service, declaration.name, _scope(base.declaration))
                out.report(declaration.key, declaration.line, method)


def _scope(generated: BoundDeclaration) -> str:
    """The namespace around the service's class."""
    return ".".join(generated.qualified_name.split(".")[:-2])
