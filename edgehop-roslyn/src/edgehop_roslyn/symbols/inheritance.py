"""Which member overrides or implements which."""

from collections.abc import Iterator

from edgehop_roslyn.symbols.types import Definition, Member, Substitution, Type, substitute
from edgehop_roslyn.syntax import records


def match_signature(member: Member, owner: Type, other: Member, other_owner: Type) -> Substitution | None:
    """If the two have one signature, what turns the types of `other` into those of `member`."""
    if (
        len(member.parameters) != len(other.parameters)
        or len(member.type_parameters) != len(other.type_parameters)
        or member.is_method != other.is_method
    ):
        return None
    mapping = other_owner.mapping
    if other.type_parameters:
        mapping = {**mapping, **dict(zip(other.type_parameters, member.type_parameters, strict=True))}
    for ours, theirs in zip(member.parameters, other.parameters, strict=True):
        if bool(ours.passing) != bool(theirs.passing):
            return None
        if not _same(substitute(ours.type, owner.mapping).bare, substitute(theirs.type, mapping).bare):
            return None
    return mapping


def signature_key(member: Member, owner: Type) -> tuple[object, ...]:
    """Equal for two members whose signatures match."""
    return tuple([_outline(substitute(parameter.type, owner.mapping).bare) for parameter in member.parameters])


def _outline(written: Type) -> object:
    if written.kind == "parameter":
        return None
    return written.definition.name, *map(_outline, written.arguments)


def _same(first: Type, second: Type) -> bool:
    """One file may know a type that another, importing it from a package, knows only by name."""
    if first is second or not (first.is_vague or second.is_vague):
        return first is second
    is_alike = first.definition.name == second.definition.name and len(first.arguments) == len(second.arguments)
    return is_alike and all(map(_same, first.arguments, second.arguments))


def inherited_signature(member: Member) -> tuple[Member, Substitution] | None:
    """What a member overrides, or explicitly implements."""
    owner = member.owner.instance
    for base in [member.interface] if member.interface else owner.ancestry().chain[1:]:
        for other in base.definition.members_like(base, member, owner):
            if other is not member and not other.interface and (member.interface or other.flags & records.OVERRIDABLE):
                mapping = match_signature(member, owner, other, base)
                if mapping is not None:
                    return other, mapping
    return None


def implementations(definition: Definition) -> Iterator[tuple[Member, Member]]:
    return ((implementation, wanted) for implementation, wanted, _ in implemented_members(definition) if wanted.node)


def implemented_members(definition: Definition) -> Iterator[tuple[Member, Member, Type]]:
    """(implementation, member, interface) for each interface that a type lists, or that one of those inherits."""
    listed = [base for base in definition.bases() if base.kind == "interface"]
    contracts = dict.fromkeys(t for base in listed for t in base.ancestry().chain if t.kind == "interface")
    chain = definition.ancestry().chain if contracts else ()
    for contract in contracts:
        for name in contract.definition.member_names():
            for wanted in contract.definition.members(name):
                if _can_be_implemented(wanted):
                    found = (_implementation(owner, wanted, contract) for owner in chain)
                    if implementation := next(filter(None, found), None):
                        yield implementation, wanted, contract


def implementation_in(owner: Type, contract: Type, name: str) -> Member | None:
    """What runs when an interface's only member of that name is called on a value of a type."""
    for wanted in contract.definition.members(name)[:1]:
        return next(filter(None, (_implementation(base, wanted, contract) for base in owner.ancestry().chain)), None)
    return None


def _can_be_implemented(member: Member) -> bool:
    if member.interface or member.flags & (records.PRIVATE | records.SEALED):
        return False
    return not member.is_static or bool(member.flags & records.OVERRIDABLE)


def _implementation(owner: Type, wanted: Member, contract: Type) -> Member | None:
    implicit = None
    for member in owner.definition.members_like(owner, wanted, contract):
        mapping = match_signature(member, owner, wanted, contract)
        if mapping is None:
            continue
        if member.interface:
            if _same(substitute(member.interface, owner.mapping).bare, contract.bare):
                return member
        elif member.flags & records.PUBLIC and member.is_static == wanted.is_static:
            result, expected = substitute(member.type, owner.mapping).bare, substitute(wanted.type, mapping).bare
            if result is expected or result.is_vague or expected.is_vague:
                implicit = implicit or member
    return implicit
