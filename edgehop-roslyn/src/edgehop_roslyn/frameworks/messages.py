"""What the frameworks that send and handle messages by their types have in common."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from edgehop import BoundCall, BoundDeclaration, BoundType, Parameter, Value, facts

ANY_TYPE = "*"
_OBJECT = "Object"
_MATCHERS = ("Arg.Any", "Arg.Is", "It.IsAny", "It.Is")
_ROOT = re.compile(r"(Base)?(Integration|Domain|Application|Bus)?(Event|Message|Command|Notification)(Base)?")

Naming: TypeAlias = Callable[[BoundType], str | None]  # what a bus calls a type on the wire


def key_of(named: BoundType) -> str:
    return ANY_TYPE if named.is_parameter or named.name == "?" else named.key or named.name


def full_name(message: BoundType) -> str | None:
    """The wire name on a bus that goes by namespace and name."""
    return message.declaration.qualified_name if message.key and not message.arguments else None


def short_name(message: BoundType) -> str | None:
    """The wire name on a repository's own bus: the type's, with that of the marker which it shares with its copies."""
    bases = [base for base in message.ancestors()[1:] if base.key]
    return f"{bases[0].name} {message.name}" if bases and message.key and not message.arguments else None


def types_of(call: BoundCall, message: Value) -> list[BoundType]:
    # A package's `request.Adapt<Command>()` or `mapper.Map<Command>(request)` gives the type that it names.
    mappers = [each for each in message.known_calls() if each.name in ("Adapt", "Map") and each.type is None]
    mapped = [each.type_arguments[-1] for each in mappers if each.type_arguments]
    if is_called_by_own_bus(call.caller):  # as a wrapper, it would be completed by everything that the bus carries
        return [option.type for option in message.options() if option.type] + mapped
    for option in message.options():
        if isinstance(option, Parameter) and not option.is_stored and option.type and is_marker(option.type):
            option.note()
    return message.types() + mapped


def is_marker(message: BoundType) -> bool:
    """Whether what is so declared is of some derived type. A root such as `IntegrationEvent` need not be abstract."""
    return message.is_abstract or bool(_ROOT.fullmatch(message.name))


def item_types(call: BoundCall, batch: Value) -> list[BoundType]:
    """The types of the messages in a collection."""
    found = []
    for item in batch.items():
        for each in types_of(call, item):
            found.append(each.arguments[0] if each.arguments and not each.key else each)
    return found


def is_called_by_own_bus(member: BoundDeclaration) -> bool:
    """Whether it implements a method of the repository's that takes whatever its interface is constructed with."""
    for contract in member.overridden():
        owner, taken = contract.owner, [each.type for each in contract.parameters[:1]]
        is_generic = owner and owner.kind == "interface" and any(each in owner.type_parameters for each in taken)
        if contract.key and is_generic and not member.name.startswith(("Publish", "Send", "Enqueue")):
            return True
    return False


def sends(
    call: BoundCall, types: Sequence[BoundType], bus: str, *, reaches_bases: bool, naming: Naming | None = None
) -> list[facts.MessageSend]:
    """A message of no known type is still reported, so that it shows as unbound."""
    if any(each.is_named(*_MATCHERS) for argument in call.arguments for each in argument.known_calls()):
        return []  # it sets up or checks a mock
    found = [replace(sent(each, bus, reaches_bases, naming), unwraps=_unwrapped(call, each)) for each in types]
    return found or [facts.MessageSend(ANY_TYPE, "{}", bus)]


def sent(message: BoundType, bus: str, reaches_bases: bool, naming: Naming | None = None) -> facts.MessageSend:
    bounds = message.declaration.bases[:1] if message.is_parameter else [message]
    return facts.MessageSend(
        key_of(message),
        message.name if bounds and key_of(message) != _OBJECT else "{}",
        bus,
        [key_of(argument) for argument in message.arguments],
        [*_bases(message), _OBJECT] if reaches_bases else (),
        [key_of(bound) for bound in bounds] if is_marker(message) else (),
        wire_name=naming(message) if naming else None,
        project=_project(message),
        contents=[sent(each, bus, reaches_bases, naming) for each in message.arguments] if message.key else (),
    )


def _unwrapped(call: BoundCall, message: BoundType) -> tuple[str, int] | None:
    """In `Handle(Once<T> envelope)`, a `T` is the content of the envelope."""
    pending = [each.type for each in call.caller.parameters[:1] if each.type] if message.is_parameter else []
    for taken in pending:
        if taken.key and message in taken.arguments:
            return taken.key, taken.arguments.index(message)
        pending += taken.arguments  # as in `ConsumeContext<Once<T>>`
    return None


def handled(message: BoundType, bus: str, naming: Naming | None = None) -> facts.MessageHandler:
    arguments, wire_name = [key_of(each) for each in message.arguments], naming(message) if naming else None
    return facts.MessageHandler(key_of(message), bus, arguments, _bases(message), wire_name, _project(message))


def handlers(handler: BoundDeclaration, method: str, *contracts: str) -> Iterator[tuple[str, BoundType, BoundType]]:
    """The key of each method by which a class meets one of the generic contracts, the contract and its message."""
    for contract in handler.ancestors() if handler.kind == "class" else ():
        is_wanted = contract.arguments and contract.declaration.is_named(*contracts)
        if is_wanted and (key := method_taking(handler, method, contract.arguments[0])):
            yield key, contract, contract.arguments[0]


def method_taking(handler: BoundDeclaration, method: str, message: BoundType) -> str | None:
    """The key of the nearest method of that name which takes the message, or a context that holds it."""
    for owner in handler.ancestors():
        for member in owner.declaration.members(method):
            if member.key and "abstract" not in member.modifiers and _carries(member, owner, message):
                return member.key
    return None


def _carries(method: BoundDeclaration, owner: BoundType, message: BoundType) -> bool:
    taken = [each.type.substituted(owner.bindings()) for each in method.parameters[:1] if each.type]
    return any(message in (each, *each.arguments) for each in taken)


def _bases(message: BoundType) -> list[str]:
    return list(dict.fromkeys(key_of(base) for base in message.ancestors()[1:]))


def _project(message: BoundType) -> str | None:
    project = message.declaration.project if message.key else None
    return project.path if project else None
