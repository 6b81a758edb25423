"""The C# that Grpc.Tools makes of a `.proto` file: messages, enums, and a base class and a client for each service.

`message Place { repeated string street_names = 1; }` becomes a class `Place` with the property
`RepeatedField<string> StreetNames`. What a message nests goes into its class `Types`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from edgehop_roslyn.generators.names import Lines, identifier
from edgehop_roslyn.generators.proto_syntax import Statement, parse

_PROTOBUF: Final = "global::Google.Protobuf"
_GRPC: Final = "global::Grpc.Core"
_TASK: Final = "global::System.Threading.Tasks.Task"
_SCALARS: Final = {
    **{name: name for name in ("double", "float", "bool", "string")},
    **dict.fromkeys(("int32", "sint32", "sfixed32"), "int"),
    **dict.fromkeys(("int64", "sint64", "sfixed64"), "long"),
    **dict.fromkeys(("uint32", "fixed32"), "uint"),
    **dict.fromkeys(("uint64", "fixed64"), "ulong"),
    "bytes": f"{_PROTOBUF}.ByteString",
}
_WELL_KNOWN: Final = "google.protobuf."
_FIELD: Final = re.compile(r"(?:(repeated|optional|required) )?(?:map < (\S+) , (\S+) >|([\w.]+)) (\w+) = \w+")
_RPC: Final = re.compile(r"rpc (\w+) \( (stream )?([\w.]+) \) returns \( (stream )?([\w.]+) \)")
_CALL_OPTIONS: Final = (
    f"{_GRPC}.Metadata headers = null, global::System.DateTime? deadline = null, "
    "global::System.Threading.CancellationToken cancellationToken = default",
    f"{_GRPC}.CallOptions options",
)


def declared_types(text: str) -> dict[str, str]:
    """The C# name of each message and enum, by its full name."""
    file, _ = parse(text)

    def below(parent: Statement, scope: str, container: str) -> Iterator[tuple[str, str]]:
        for child in parent.children("message", "enum"):
            yield f"{scope}.{child.name}", container + identifier(child.name)
            yield from below(child, f"{scope}.{child.name}", f"{container}{identifier(child.name)}.Types.")

    namespace = _namespace(file)
    return dict(below(file, _package(file), f"global::{namespace}." if namespace else "global::"))


def translate(text: str, types: Mapping[str, str]) -> tuple[str, str | None]:
    """The C# text, and why it may be incomplete. `types` holds the `declared_types` of the project's files."""
    file, is_balanced = parse(text)
    writer = _Writer(types)
    if namespace := _namespace(file):
        writer.out.add(1, f"namespace {namespace};")
    for child in file.children("message", "enum", "service"):
        writer.declaration(child, _package(file))
    return writer.out.text(), None if is_balanced else "its braces do not match"


def _package(file: Statement) -> str:
    return next((f".{statement.name}" for statement in file.children("package")), "")


def _namespace(file: Statement) -> str:
    for option in file.children("option"):
        if option.name == "csharp_namespace":
            return ".".join(map(identifier, filter(None, option.words[-1].strip("\"'").split("."))))
    return ".".join(map(_pascal, filter(None, _package(file).split("."))))


def _pascal(name: str) -> str:
    return identifier(re.sub(r"(?:^|_+|(?<=\d))([a-z]?)", lambda match: match[1].upper(), name))


class _Writer:
    def __init__(self, types: Mapping[str, str]) -> None:
        self.out, self._types = Lines(), types

    def declaration(self, statement: Statement, scope: str) -> None:
        if statement.body is not None and statement.name.isidentifier():
            {"message": self._message, "enum": self._enum, "service": self._service}[statement.keyword](
                statement, scope
            )

    def _type(self, written: str, scope: str) -> str:
        """A name is sought in the scope around it, and then further out."""
        if written in _SCALARS:
            return _SCALARS[written]
        parts = [""] if written.startswith(".") else scope.split(".")
        name = written.lstrip(".")
        for count in range(len(parts), 0, -1):
            if found := self._types.get(".".join([*parts[:count], name])):
                return found
        simple = name.rpartition(".")[-1]
        if not name.startswith(_WELL_KNOWN):
            return identifier(simple)
        wrapped = _SCALARS.get(simple.removesuffix("Value").lower()) if simple.endswith("Value") else None
        return f"{wrapped}?" if wrapped else f"{_PROTOBUF}.WellKnownTypes.{simple}"

    def _enum(self, enum: Statement, scope: str) -> None:
        self.out.add(enum.line, f"public enum {enum.name} {{")
        prefix = "_*".join(enum.name.replace("_", ""))  # the enum's own name, which its values lose
        for value in enum.body or ():
            if value.name == "=":
                name = re.sub(rf"^_*{prefix}_*(?=[^_])", "", value.keyword, flags=re.IGNORECASE)
                words = re.sub(r"(?<=[A-Z])[A-Z]+", lambda match: match[0].lower(), name)
                self.out.add(value.line, f"{_pascal(words)},")
        self.out.add(enum.end_line, "}")

    def _message(self, message: Statement, scope: str) -> None:
        name, inner = message.name, f"{scope}.{message.name}"
        self.out.add(message.line, f"public sealed partial class {name} : {_PROTOBUF}.IMessage<{name}> {{")
        self.out.add(message.line, f"public static {_PROTOBUF}.MessageParser<{name}> Parser {{ get; }}")
        self.out.add(message.line, f"public {name} Clone() => null;")
        for child in message.body or ():
            if child.keyword in ("message", "enum") and child.body is not None:
                self.out.add(child.line, "public static partial class Types {")
                self.declaration(child, inner)
                self.out.add(child.end_line, "}")
            elif child.keyword == "oneof" and child.body is not None:
                self._one_of(child, name, inner)
            else:
                self._field(child, name, inner)
        self.out.add(message.end_line, "}")

    def _one_of(self, group: Statement, owner: str, scope: str) -> None:
        name = _pascal(group.name)
        cases = [
            _pascal(match[match.lastindex or 0]) for f in group.body or () if (match := _FIELD.match(" ".join(f.words)))
        ]
        self.out.add(group.line, f"public enum {name}OneofCase {{ {', '.join(['None', *cases])} }}")
        self.out.add(group.line, f"public {name}OneofCase {name}Case {{ get; }} public void Clear{name}() {{ }}")
        for field in group.body or ():
            self._field(field, owner, scope)

    def _field(self, field: Statement, owner: str, scope: str) -> None:
        match = _FIELD.fullmatch(" ".join(field.words))
        if match is None or field.keyword == "option":
            return
        label, key, value, plain, written = match.groups()
        name = _pascal(written) + "_" * (_pascal(written) in (owner, "Types", "Descriptor", "Parser", "Clone"))
        if key:
            kind = f"{_PROTOBUF}.Collections.MapField<{self._type(key, scope)}, {self._type(value, scope)}>"
        elif label == "repeated":
            kind = f"{_PROTOBUF}.Collections.RepeatedField<{self._type(plain, scope)}>"
        else:
            kind = self._type(plain, scope)
        self.out.add(field.line, f"public {kind} {name} {{ get; set; }}")
        if label in ("optional", "required"):
            self.out.add(field.line, f"public bool Has{name} {{ get; }} public void Clear{name}() {{ }}")

    def _service(self, service: Statement, scope: str) -> None:
        """Each method has a part of both classes to itself, so that the lines stay in order."""
        name = service.name
        base = f"public abstract partial class {name}Base"
        client = f"public partial class {name}Client"
        self.out.add(service.line, f"public static partial class {name} {{ {base} {{ }}")
        self.out.add(service.line, f"{client} : {_GRPC}.ClientBase<{name}Client> {{")
        self.out.add(service.line, f"public {name}Client(object channel) {{ }} }}")
        for rpc in service.children("rpc"):
            if match := _RPC.fullmatch(" ".join(rpc.words)):
                method, streams_in, request, streams_out, reply = match.groups()
                call = _Call(
                    method, self._type(request, scope), self._type(reply, scope), bool(streams_in), bool(streams_out)
                )
                self.out.add(rpc.line, f"{base} {{ {call.handler()} }} {client} {{ {' '.join(call.stubs())} }}")
        self.out.add(service.end_line, "}")


class _Call(NamedTuple):
    name: str
    request: str
    reply: str
    streams_requests: bool
    streams_replies: bool

    def handler(self) -> str:
        parameters = [f"{self.request} request"]
        if self.streams_requests:
            parameters = [f"{_GRPC}.IAsyncStreamReader<{self.request}> requestStream"]
        if self.streams_replies:
            parameters.append(f"{_GRPC}.IServerStreamWriter<{self.reply}> responseStream")
        result = _TASK if self.streams_replies else f"{_TASK}<{self.reply}>"
        return (
            f"public virtual {result} {self.name}({', '.join(parameters)}, {_GRPC}.ServerCallContext context) => null;"
        )

    def stubs(self) -> Iterator[str]:
        request = "" if self.streams_requests else f"{self.request} request, "
        if self.streams_requests:
            direction = "Duplex" if self.streams_replies else "Client"
            heads = [f"{_GRPC}.Async{direction}StreamingCall<{self.request}, {self.reply}> {self.name}"]
        elif self.streams_replies:
            heads = [f"{_GRPC}.AsyncServerStreamingCall<{self.reply}> {self.name}"]
        else:
            heads = [f"{self.reply} {self.name}", f"{_GRPC}.AsyncUnaryCall<{self.reply}> {self.name}Async"]
        return (f"public virtual {head}({request}{options}) => null;" for head in heads for options in _CALL_OPTIONS)
