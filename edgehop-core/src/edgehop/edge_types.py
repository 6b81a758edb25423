"""The types of edges. Traversals, risk, exports and the viewer ask for them by role."""

from collections.abc import Iterable
from typing import Final, Literal

from msgspec import Struct

Role = Literal["call", "use", "structure", "note"]
ROLES: Final = ("call", "use", "structure", "note")


class EdgeType(Struct, frozen=True):
    """What an edge means for its source.

    A "call" runs the target, a "use" depends on it, "structure" only arranges the graph, and a "note" is shown but
    makes no dependent.
    """

    name: str
    role: Role = "use"
    crosses: bool = False  # a tier, so that no compiler checks it
    both_ways: bool = False  # the target depends on the source too


BUILT_IN: Final = (
    EdgeType("CONTAINS", "structure"),
    EdgeType("CALLS", "call"),
    EdgeType("IMPLEMENTS"),
    EdgeType("INHERITS"),
    EdgeType("OVERRIDES", "structure"),
    EdgeType("METHOD_IMPLEMENTS", "structure"),
    EdgeType("REFERENCES"),
    EdgeType("USES"),
    EdgeType("IMPORTS", "structure"),
    EdgeType("RENDERS"),
    EdgeType("HTTP_CALLS", "call", crosses=True),
    EdgeType("JS_CALLS", "call", crosses=True),
    EdgeType("JS_INVOKES", "call", crosses=True),
    EdgeType("MESSAGE_CALLS", "call", crosses=True),
    EdgeType("RPC_CALLS", "call", crosses=True),
    EdgeType("NAVIGATES", "call", crosses=True),
    EdgeType("PROVIDES", "note"),
    EdgeType("MAPS_TO", both_ways=True),
    EdgeType("MENTIONS", "note"),
)


def declared(types: Iterable[str | EdgeType]) -> dict[str, EdgeType]:
    """The built-in types and then these, by name. A plain name is a "use", and the first declaration stands."""
    known = {each.name: each for each in BUILT_IN}
    for each in types:
        edge_type = EdgeType(each) if isinstance(each, str) else each
        known.setdefault(edge_type.name, edge_type)
    return known
