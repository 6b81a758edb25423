"""What the frameworks that send and handle messages by their types have in common."""

from collections.abc import Iterator, Sequence

from edgehop import BoundDeclaration, BoundType, Value, facts

ANY_TYPE = "*"


def key_of(named: BoundType) -> str:
    return ANY_TYPE if named.is_parameter or named.name == "?" else named.key or named.name


def types_of(message: Value) -> list[BoundType]:
    # A package's `request.Adapt<Command>()` or `mapper.Map<Command>(request)` gives the type that it names.
    mappers = [each for each in message.known_calls() if each.name in ("Adapt", "Map") and each.type is None]
    return message.types() + [each.type_arguments[-1] for each in mappers if each.type_arguments]


def sends(types: Sequence[BoundType], bus: str, *, reaches_bases: bool) -> list[facts.MessageSend]:
    """A message of no known type is still reported, so that it shows as unbound."""
    return [_send(each, bus, reaches_bases) for each in types] or [facts.MessageSend(ANY_TYPE, "{}", bus)]


def _send(message: BoundType, bus: str, reaches_bases: bool) -> facts.MessageSend:
    bounds = message.declaration.bases[:1] if message.is_parameter else [message]
    return facts.MessageSend(
        key_of(message),
        message.name,
        bus,
        [key_of(argument) for argument in message.arguments],
        _bases(message) if reaches_bases else (),
        [key_of(bound) for bound in bounds] if message.is_abstract else (),
    )


def handled(message: BoundType, bus: str) -> facts.MessageHandler:
    return facts.MessageHandler(key_of(message), bus, [key_of(each) for each in message.arguments], _bases(message))


def handlers(handler: BoundDeclaration, method: str, *contracts: str) -> Iterator[tuple[str, BoundType, BoundType]]:
    """The key of each method by which a class meets one of the generic contracts, the contract and its message."""
    ancestors = handler.as_type().ancestors() if handler.kind == "class" else []
    for contract in ancestors:
        if contract.arguments and contract.declaration.is_named(*contracts):
            message = contract.arguments[0]
            taking = (
                member.key
                for owner in ancestors
                for member in owner.declaration.members(method)
                if member.key and "abstract" not in member.modifiers and _carries(member, owner, message)
            )
            if key := next(taking, None):
                yield key, contract, message


def _carries(method: BoundDeclaration, owner: BoundType, message: BoundType) -> bool:
    taken = [each.type.substituted(owner.bindings()) for each in method.parameters[:1] if each.type]
    return any(message in (each, *each.arguments) for each in taken)


def _bases(message: BoundType) -> list[str]:
    return list(dict.fromkeys(key_of(base) for base in message.ancestors()[1:]))
