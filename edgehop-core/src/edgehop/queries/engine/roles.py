"""The edge types of a repository, grouped by what they mean. Queries ask here, and so know a plugin's types too."""

from collections.abc import Iterable
from typing import Final, Self

from msgspec import Struct

from edgehop.edge_types import EdgeType

DISPATCH_TYPES: Final = frozenset(["OVERRIDES", "METHOD_IMPLEMENTS"])  # member → the member that it stands in for
SUBTYPE_TYPES: Final = frozenset(["INHERITS", "IMPLEMENTS"])


class Roles(Struct, frozen=True):
    """Names of edge types."""

    calls: frozenset[str]
    uses: frozenset[str]
    notes: frozenset[str]  # shown, but never followed to a dependent
    crossing: frozenset[str]  # those that cross a tier
    both_ways: frozenset[str]

    @classmethod
    def of(cls, declared: Iterable[EdgeType]) -> Self:
        types = list(declared)
        return cls(
            calls=frozenset(each.name for each in types if each.role == "call"),
            uses=frozenset(each.name for each in types if each.role == "use"),
            notes=frozenset(each.name for each in types if each.role == "note"),
            crossing=frozenset(each.name for each in types if each.crosses),
            both_ways=frozenset(each.name for each in types if each.both_ways),
        )

    @property
    def dependencies(self) -> frozenset[str]:
        """Those whose source may break when their target changes."""
        return self.calls | self.uses

    @property
    def dispatched(self) -> frozenset[str]:
        """Those that may land on an implementation of the member that they name."""
        return self.calls | {"USES"}
