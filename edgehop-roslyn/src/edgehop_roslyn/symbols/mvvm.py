"""The properties that the MVVM Toolkit's generators write. Each stands for the member that it is made from."""

from collections.abc import Collection, Iterator, Sequence
from typing import Final

from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.imports import ImportScope
from edgehop_roslyn.symbols.types import Definition, Member, Type, construct
from edgehop_roslyn.syntax import records

_PACKAGE: Final = "communitytoolkit.mvvm"
_INPUT: Final = "CommunityToolkit.Mvvm.Input"
_NAMESPACES: Final = frozenset((_INPUT, "CommunityToolkit.Mvvm.ComponentModel"))
_CANCELLATION: Final = metadata.named("System.Threading.CancellationToken")


def is_used(parts: Collection[ImportScope]) -> bool:
    """Whether a type whose parts have these imports may be written for the toolkit."""
    return any(
        _PACKAGE in imports.project.packages or any(_NAMESPACES & level.namespaces for level in imports.levels)
        for imports in parts
    )


def generated(owner: Definition, name: str, imports: ImportScope) -> Sequence[Member]:
    """`Title` comes from `title`, `_title` or `m_title`; `SaveCommand` from `Save`, `OnSave` or `SaveAsync`."""
    for field in _observable_fields(owner, name):
        return [_property(name, field.type, field)]
    stem = name.removesuffix("Command")
    if stem == name:
        return ()
    for method in _commands(owner, stem):
        return [_property(name, _command_type(method, imports), method)]
    for method in _commands(owner, stem.removesuffix("Cancel")):
        return [_property(name, metadata.named("System.Windows.Input.ICommand"), method)]
    return ()


def is_change_hook(member: Member) -> bool:
    """Whether it is the partial method `OnTitleChanged` or `OnTitleChanging` of a generated property."""
    if not (member.flags & records.PARTIAL and member.name.startswith("On")):
        return False
    name = member.name.removeprefix("On").removesuffix("Changed").removesuffix("Changing")
    return any(_has(found.made_from or found, "ObservableProperty") for found in member.owner.members(name))


def _observable_fields(owner: Definition, name: str) -> Iterator[Member]:
    lowered = name[:1].lower() + name[1:]
    for spelling in (lowered, f"_{lowered}", f"m_{lowered}", f"_{name}", f"m_{name}"):
        yield from (m for m in owner.members(spelling) if m.flavor == "field" and _has(m, "ObservableProperty"))


def _commands(owner: Definition, stem: str) -> Iterator[Member]:
    for spelling in (stem, f"{stem}Async", f"On{stem}", f"On{stem}Async"):
        yield from (m for m in owner.members(spelling) if m.is_method and _has(m, "RelayCommand"))


def _has(member: Member, attribute: str) -> bool:
    return any(written.name == attribute for written in member.header.attributes)


def _command_type(method: Member, imports: ImportScope) -> Type:
    arguments = tuple([parameter.type for parameter in method.parameters if parameter.type is not _CANCELLATION])
    name = "IRelayCommand" if method.type is known.VOID else "IAsyncRelayCommand"
    return construct(imports.find_in(_INPUT, name, len(arguments)) or metadata.unknown_definition(name), arguments)


def _property(name: str, value: Type, origin: Member) -> Member:
    member = Member(name, "property", records.PUBLIC, origin.owner, value)
    member.made_from = origin
    return member
