"""Keeps ids the same whether or not packages are restored.

An id spells its signature's types. One that we cannot see prints as it is written, `Money`, where the restored one
would be `System.Nullable<Vendor.Money>`. So a signature that names anything restored is resolved a second time, in a
universe without packages, and the id is that twin's.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from edgehop import Entry, Index
from edgehop_roslyn.settings import PACKAGES_KEY
from edgehop_roslyn.symbols import display
from edgehop_roslyn.symbols.libraries import RestoredDefinition
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Member, Type
from edgehop_roslyn.symbols.universe import Universe

T = TypeVar("T")


class _Unrestored(Index):
    """A view of an index. What is asked of it is recorded there."""

    def __init__(self, whole: Index, generated: frozenset[str]) -> None:
        super().__init__(whole.get)
        self._whole, self._generated = whole, generated

    def get(self, key: str) -> tuple[Entry, ...]:
        entries = () if key == PACKAGES_KEY else self._whole.get(key)
        if self._generated:
            return tuple([entry for entry in entries if entry.path not in self._generated])
        return entries

    def cached(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T:
        return self._whole.cached((_Unrestored, key), compute, *args)


class Ids:
    def __init__(self, universe: Universe) -> None:
        self._generated = universe.generated
        self._unrestored: Universe | None = None
        if universe.generated or universe.catalog.listing.assemblies:
            shared = universe.index.shared
            if _Unrestored not in shared:
                shared[_Unrestored] = _Unrestored(universe.index, universe.generated)
            self._unrestored = Universe.of(shared[_Unrestored])

    def of_type(self, definition: SourceDefinition) -> str:
        may_differ = definition.arity or definition.kind == "extension"
        return display.type_id((self._twin(definition) if may_differ else None) or definition)

    def of_member(self, member: Member) -> str:
        owner = member.owner
        if self._unrestored and isinstance(owner, SourceDefinition) and self._may_differ(member):
            twin = self._twin(owner)
            namesakes = twin.members(member.name) if twin else ()
            member = next((each for each in namesakes if each.node == member.node), member)
        return display.member_id(member)

    def _twin(self, definition: SourceDefinition) -> SourceDefinition | None:
        if self._unrestored is None:
            return None
        return self._unrestored.find(definition.context, definition.name, definition.key)

    def _may_differ(self, member: Member) -> bool:
        if member.type_parameters or member.owner.kind == "extension":
            return True
        return self._is_restored(member.type) or any(self._is_restored(each.type) for each in member.parameters)

    def _is_restored(self, written: Type) -> bool:
        """An unknown type counts too: it may have lost its shape to a package that this project lacks."""
        definition = written.definition
        if written.is_vague or isinstance(definition, RestoredDefinition):
            return True
        if isinstance(definition, SourceDefinition) and definition.path in self._generated:
            return True
        return any(map(self._is_restored, written.arguments))
