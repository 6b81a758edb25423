"""gRPC in Python, Java and Kotlin, where a client has a generated stub and a server derives from a generated base."""

import re

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, facts

_STUB = re.compile(r"(\w+?)(?:Blocking|BlockingV2|Future|Coroutine)?Stub")
_BASE = re.compile(r"(\w+?)(?:Servicer|ImplBase|CoroutineImplBase)")
_STUB_MAKER = re.compile(r"new\w*Stub")
_GENERATED = ("_pb2_grpc.py", "_pb2_grpc.pyi", "Grpc.java", "GrpcKt.kt")


def _may_be_stub(call: BoundCall) -> bool:
    return not call.is_new and not _is_option(call) and (call.callee is None or _is_generated(call.callee))


class GrpcClasses(Framework):
    language = ("python", "java", "kotlin")
    calls = (CallPattern("*", "[a-zA-Z]*", where=_may_be_stub),)
    declarations = (DeclarationPattern(name="*"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for qualified in _stubs(call) if not _is_generated(call.caller) else ():
            scope, _, name = qualified.rpartition(".")
            if stub := _STUB.fullmatch(name):
                out.report(call.source, call.line, facts.GrpcCall(stub[1], call.name, scope, is_presumed=True))

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for base in declaration.ancestors()[1:]:
            service = _BASE.fullmatch(base.name)
            if not service or (base.key and not _is_generated(base.declaration)):
                continue
            scope = base.declaration.qualified_name.rpartition(".")[0]
            for member in declaration.members():
                if member.key and member.kind == "method":
                    out.report(member.key, declaration.line, facts.GrpcMethod(service[1], member.name, scope))


def _stubs(call: BoundCall) -> list[str]:
    """The qualified names of the types that the receiver may have."""
    while (makers := call.receiver.known_calls()) and _is_option(makers[0]):
        call = makers[0]
    types = [call.receiver_type, *(option.type for option in call.receiver.options())]
    found = [
        each.declaration.qualified_name for each in types if each and (not each.key or _is_generated(each.declaration))
    ]
    for maker in makers:
        if _STUB_MAKER.fullmatch(maker.name) and maker.receiver_type:  # `CartGrpc.newBlockingStub(channel)`
            found.append(maker.receiver_type.declaration.qualified_name.removesuffix("Grpc") + "Stub")
    return list(dict.fromkeys(found))


def _is_option(call: BoundCall) -> bool:
    """`withDeadlineAfter` and its like give the same stub again."""
    return re.match(r"with[A-Z]", call.name) is not None


def _is_generated(declaration: BoundDeclaration) -> bool:
    return (declaration.path or "").endswith(_GENERATED)
