"""Says why code outside the repository may use a member. Each reason completes the sentence "It …"."""

from collections.abc import Iterator
from typing import Final

from edgehop_roslyn.symbols import mvvm
from edgehop_roslyn.symbols.inheritance import inherited_signature
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Member, Type, is_interface
from edgehop_roslyn.syntax import operators, records

_BY_ATTRIBUTE: Final = {
    "ModuleInitializer": "is run when its assembly is loaded",
    "UnmanagedCallersOnly": "is called from native code",
    **dict.fromkeys(("OnSerializing", "OnSerialized", "OnDeserializing", "OnDeserialized"), "is called by serializers"),
    "JsonConstructor": "is called by serializers",
    **dict.fromkeys(("Parameter", "CascadingParameter"), "is a component's parameter, which Blazor sets"),
    **dict.fromkeys(("SupplyParameterFromQuery", "SupplyParameterFromForm", "PersistentState"), "is set by Blazor"),
}
_BY_NAME: Final = {
    records.ENTRY_POINT: "is where the program starts",
    records.STATIC_CONSTRUCTOR: "is run before its type is first used",
}
_PAIRED_SIGNS: Final = {
    "==": "!=",
    "!=": "==",
    "<": ">",
    ">": "<",
    "<=": ">=",
    ">=": "<=",
    "true": "false",
    "false": "true",
}


def reasons(member: Member) -> Iterator[str]:
    """Those that the member's own declaration gives."""
    if member.name in _BY_NAME:
        yield _BY_NAME[member.name]
    elif member.name == "Main" and member.is_static and member.is_method:
        yield _BY_NAME[records.ENTRY_POINT]
    elif member.flavor == "destructor":
        yield "is run by the garbage collector"
    elif member.flags & records.OVERRIDE:
        yield from _overridden_outside(member)
    elif member.interface and member.interface.kind == "unknown":
        yield f"implements {member.interface.definition.name}.{member.name}"
    elif member.name.startswith("op_Checked"):
        yield "takes the place of its twin in checked code"
    elif member.flavor == "operator" and (twin := _PAIRED_SIGNS.get(operators.spelling(member.name))):
        yield f"must be declared together with operator {twin}"
    elif mvvm.is_change_hook(member):
        yield "is called when its observable property is set"
    elif _replaces_synthesized(member):
        yield "is called by the members that the compiler adds to a record"
    for written in member.header.attributes:
        if written.name in _BY_ATTRIBUTE:
            yield _BY_ATTRIBUTE[written.name]


def _overridden_outside(member: Member) -> Iterator[str]:
    seen = {member}
    while member.node and member.flags & records.OVERRIDE:
        inherited = inherited_signature(member)
        if inherited is None or inherited[0] in seen:
            chain = member.owner.ancestry().chain
            unseen = next((base.definition.name for base in chain[1:] if not base.definition.node), "a base")
            yield f"overrides {unseen}.{member.name}"
            return
        member = inherited[0]
        seen.add(member)
    if not member.node:
        yield f"overrides {member.owner.name}.{member.name}"


def _replaces_synthesized(member: Member) -> bool:
    owner = member.owner
    if not (isinstance(owner, SourceDefinition) and owner.parts.header.flavor.startswith("record")):
        return False
    takes_its_like = [parameter.type for parameter in member.parameters] == [owner.instance]
    return member.name == "PrintMembers" or (takes_its_like and member.name in ("Equals", records.CONSTRUCTOR))


def unseen_interface(definition: SourceDefinition) -> Type | None:
    """One that the type implements, and whose members we do not know, or know only in part."""
    for listed in filter(is_interface, definition.bases()):
        for contract in listed.definition.ancestry().chain:
            is_shaped = contract.definition.flags & records.PACKAGE and contract.definition.member_names()
            if contract.kind == "unknown" or is_shaped:
                return contract
    return None


def may_implement(member: Member) -> bool:
    """Whether it could implement a member of some interface without naming that."""
    is_open = member.flags & records.PUBLIC and not member.is_static
    return bool(is_open) and member.flavor in ("method", "property", "indexer", "event")
