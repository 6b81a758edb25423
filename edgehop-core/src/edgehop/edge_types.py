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
    # How a picture words it. Each has a default that is made from the name.
    outgoing: str = ""  # heads a list of targets
    incoming: str = ""  # heads a list of sources
    topic: str = ""  # written on an edge that crosses a tier; else the legend's name for it and its like


BUILT_IN: Final = (
    EdgeType("CONTAINS", "structure", outgoing="Contains", incoming="Declared in"),
    EdgeType("CALLS", "call", outgoing="Calls", incoming="Called by"),
    EdgeType("IMPLEMENTS", outgoing="Implements", incoming="Implemented by", topic="hierarchy"),
    EdgeType("INHERITS", outgoing="Inherits", incoming="Inherited by", topic="hierarchy"),
    EdgeType("OVERRIDES", "structure", outgoing="Overrides", incoming="Overridden by", topic="hierarchy"),
    EdgeType("METHOD_IMPLEMENTS", "structure", outgoing="Implements", incoming="Implemented by", topic="hierarchy"),
    EdgeType("REFERENCES", outgoing="In its signature", incoming="In the signature of"),
    EdgeType("USES", outgoing="Uses", incoming="Used by"),
    EdgeType("IMPORTS", "structure", outgoing="Imports", incoming="Imported by", topic="imports"),
    EdgeType("RENDERS", outgoing="Renders", incoming="Rendered by", topic="renders"),
    EdgeType("HTTP_CALLS", "call", crosses=True, outgoing="Requests", incoming="Requested by", topic="HTTP"),
    EdgeType(
        "JS_CALLS", "call", crosses=True, outgoing="Calls in JavaScript", incoming="Called from .NET by", topic="to JS"
    ),
    EdgeType(
        "JS_INVOKES",
        "call",
        crosses=True,
        outgoing="Calls in .NET",
        incoming="Called from JavaScript by",
        topic="to .NET",
    ),
    EdgeType("MESSAGE_CALLS", "call", crosses=True, outgoing="Sends to", incoming="Receives from", topic="message"),
    EdgeType("RPC_CALLS", "call", crosses=True, outgoing="Calls remotely", incoming="Called remotely by", topic="RPC"),
    EdgeType("NAVIGATES", "call", crosses=True, outgoing="Leads to", incoming="Reached from", topic="link"),
    EdgeType("PROVIDES", "note", outgoing="Provides", incoming="Provided by", topic="provides"),
    EdgeType("MAPS_TO", both_ways=True, outgoing="Maps to", incoming="Mapped from", topic="mapping"),
    EdgeType("MENTIONS", "note", outgoing="Mentions", incoming="Mentioned in", topic="mentions"),
)


def declared(types: Iterable[str | EdgeType]) -> dict[str, EdgeType]:
    """The built-in types and then these, by name. A plain name is a "use", and the first declaration stands."""
    known = {each.name: each for each in BUILT_IN}
    for each in types:
        edge_type = EdgeType(each) if isinstance(each, str) else each
        known.setdefault(edge_type.name, edge_type)
    return known
