"""The contract of an interop surface."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from edgehop.edge_types import EdgeType
from edgehop.fragment import Fact, Fragment


class Surface(ABC):
    """Joins the two sides of a boundary, whatever their languages."""

    name: str
    fact_kinds: tuple[str, ...]
    edge_types: tuple[str | EdgeType, ...] = ()  # those it adds to the built-in ones
    completes_facts: bool = False  # it takes wrappers' open facts too, and calls `facts.completed` itself
    # Environment variables that it obeys, each with its allowed values, the default first. A branch remembers them.
    settings: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    @abstractmethod
    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        """Write edges, routes and unbound rows for the repository's facts of `fact_kinds`, given by path and line."""
