"""Leads from the other end of a request, where a type of its own describes the same data.

    record GoalResponse(decimal MonthlyAmount)        returned for GET /goals
    interface Goal { monthlyAmount: number }          named by the code that requests it

Only the name in the JSON joins the two members, and no compiler checks it. That name is not enough for an edge, and
alone it is not enough for a lead: both types must be handled at the two ends of one request, and look alike.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from edgehop.model import Edge, Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Lead
from edgehop.queries.engine.hierarchy import Hierarchy
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.snapshot import Direction
from edgehop.queries.engine.traversal import walk

_DATA: Final = ("Property", "Field")
_NOT_CODE: Final = ("sql", "config", "prisma")
_NAMING: Final = frozenset(["JsonPropertyName", "JsonProperty", "SerializedName", "SerialName"])
_MOST_CARRIERS: Final = 50  # types that hold a type, or stand for it; beyond them it is a building block of everything
_HUMP: Final = lazy_pattern(r"(?<=[a-z0-9])(?=[A-Z])")

_Crossing = tuple[str, str]  # the ids of the sender and the receiver


def payload_leads(reading: Reading, nodes: Iterable[Node]) -> Iterator[Lead]:
    for node in nodes:
        for other, (sender, receiver) in _counterparts(reading, node):
            ends = (reading.ref(reading.snapshot.node(id_)) for id_ in (sender, receiver))
            reason = f"{reading.ref(other)} may be the same data, sent by name between {' and '.join(ends)}."
            yield Lead("payload", reason, other.source_doc, other.line, reading.ref(node))


def has_fixed_name(node: Node) -> bool:
    """Whether an attribute says what the member is called in a payload, whatever its own name."""
    return _fixed_name(node) is not None


def _fixed_name(node: Node) -> str | None:
    names = (each.arguments[0] for each in node.attributes if each.name in _NAMING and each.arguments)
    return next((name for name in names if isinstance(name, str)), None)


def _folded_name(node: Node) -> str:
    """Serialisers change the letter case, and may add underscores."""
    return (_fixed_name(node) or node.simple_name).replace("_", "").lower()


def _counterparts(reading: Reading, node: Node) -> Iterator[tuple[Node, _Crossing]]:
    graph, types = reading.snapshot, Hierarchy(reading.snapshot)
    if not _is_data(node) or not (owner := types.type_of(node.id)) or owner.flavor == "enum":
        return
    name = _fixed_name(node) or node.simple_name
    spellings = {name.lower(), _HUMP.sub("_", name).lower(), _folded_name(node)}
    namesakes = [each for spelling in sorted(spellings) for each in graph.named(spelling)]
    related = {*types.supertypes(owner.id), *types.subtypes(owner.id)}
    for other in namesakes:
        other_owner = types.type_of(other.id) if _is_data(other) and _folded_name(other) == _folded_name(node) else None
        if other_owner is None or other_owner.id in related or not _look_alike(reading, owner, other_owner):
            continue
        received, other_received = _crossings(reading, owner, "in"), _crossings(reading, other_owner, "in")
        if not received and not other_received:  # these are found far sooner than what is sent
            continue
        sent, other_sent = _crossings(reading, owner, "out"), _crossings(reading, other_owner, "out")
        # A type that both ends of a request handle is shared, and so has no counterpart there.
        shared = (sent & received) | (other_sent & other_received)
        if joining := ((sent & other_received) | (received & other_sent)) - shared:
            yield other, min(joining)


def _is_data(node: Node) -> bool:
    is_ignored = any(each.name == "JsonIgnore" and not each.named for each in node.attributes)
    return node.kind in _DATA and node.language not in _NOT_CODE and not is_ignored


def _look_alike(reading: Reading, first: Node, second: Node) -> bool:
    """Whether the larger type has two thirds of the smaller one's members."""
    smaller, larger = sorted((_shape(reading, first), _shape(reading, second)), key=len)
    return 3 * len(smaller & larger) >= 2 * len(smaller)


def _shape(reading: Reading, type_: Node) -> set[str]:
    def names() -> set[str]:
        ancestors = Hierarchy(reading.snapshot).supertypes(type_.id)
        members = (each for id_ in ancestors for each in reading.snapshot.neighbours(id_, "out", "CONTAINS"))
        return {_folded_name(each) for each in members if _is_data(each)}

    return reading.cached(("payload shape", type_.id), names)


def _crossings(reading: Reading, type_: Node, direction: Direction) -> set[_Crossing]:
    """The requests and messages that leave ("out") or reach ("in") the code that handles a type."""

    def find() -> set[_Crossing]:
        handlers = _handlers(reading, type_)
        if direction == "out":  # the request itself is often made one call further on, by a function with no types
            handlers = handlers | walk(reading, handlers, "out", ["CALLS"], 1).steps.keys()
        edges = reading.snapshot.edges(handlers, direction, reading.roles.crossing - {"NAVIGATES"})
        return {(edge.source, edge.target) for each in edges.values() for edge in each}

    return reading.cached(("payload crossings", type_.id, direction), find)


def _handlers(reading: Reading, type_: Node) -> set[str]:
    """The code that names the type or one that carries it, and the callers of what has it in its signature."""

    def find() -> set[str]:
        graph, types = reading.snapshot, Hierarchy(reading.snapshot)
        carriers = list(dict.fromkeys([*types.subtypes(type_.id), *_interfaces(reading, type_)]))
        uses: list[Edge] = []
        for count, carrier in enumerate(carriers):
            if count == _MOST_CARRIERS:
                break
            edges = graph.edges([carrier], "in", frozenset(["REFERENCES", "USES"]))[carrier]
            users = graph.nodes(edge.source for edge in edges)
            for edge in edges:
                user = users[edge.source]
                holder = types.type_of(user.id) if user.kind in _DATA and edge.type == "REFERENCES" else None
                if user.kind == "NamedType":  # as in `GetGoal : IRequest<GoalResponse>`
                    holder = user
                if holder and holder.id not in carriers:
                    carriers.append(holder.id)
                if not user.is_test:
                    uses.append(edge)
        declaring = {edge.source for edge in uses if edge.type == "REFERENCES"}
        return {edge.source for edge in uses} | walk(reading, declaring, "in", ["CALLS"], 1).steps.keys()

    return reading.cached(("payload handlers", type_.id), find)


def _interfaces(reading: Reading, type_: Node) -> list[str]:
    """Those of its bases that describe most of it, unlike a marker or a base with only an id."""
    bases = reading.nodes(Hierarchy(reading.snapshot).supertypes(type_.id)).values()
    return [base.id for base in bases if 2 * len(_shape(reading, base)) > len(_shape(reading, type_))]
