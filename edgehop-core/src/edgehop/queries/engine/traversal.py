"""The one breadth-first walk behind callers, paths and impact. It knows of dispatch and of lambda endpoints."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import Final

from msgspec import Struct

from edgehop.model import TRUSTS, Edge
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.snapshot import Direction

CROSS_TIER_TYPES: Final = frozenset(["HTTP_CALLS", "JS_CALLS", "JS_INVOKES", "MESSAGE_CALLS"])
CALL_TYPES: Final = CROSS_TIER_TYPES | {"CALLS"}
IMPACT_TYPES: Final = CALL_TYPES | {"USES", "REFERENCES", "INHERITS", "IMPLEMENTS", "RENDERS"}
DISPATCH_TYPES: Final = frozenset(["OVERRIDES", "METHOD_IMPLEMENTS"])
_DISPATCHED_TYPES: Final = CALL_TYPES | {"USES"}  # the edges that may land on an implementation of what they name
_DOUBT: Final = {trust: 100**rank - 1 for rank, trust in enumerate(TRUSTS)}  # one worse edge outweighs many better
_BASE_CALL: Final = re.compile(r"\b(?:base|super(?:\(\))?|parent)\s*(?:\.|::)")

Ranges = Sequence[tuple[int, int]]
_Hop = tuple[Edge, str, str | None]  # an edge, the node that it leads to, and the member that it names instead


class Step(Struct, frozen=True, gc=False):
    """A node that a walk came to. A start has depth 0, and no edge."""

    id: str
    depth: int = 0
    edge: Edge | None = None
    previous: Step | None = None
    via: str | None = None  # the interface or base member that the edge names
    doubt: int = 0  # grows with each less trusted edge on the way

    def trail(self) -> list[Step]:
        """The steps from the start to here."""
        return [*self.previous.trail(), self] if self.previous else [self]


class Walk(Struct):
    """Where a walk led."""

    steps: dict[str, Step] = {}  # the shortest, and then best trusted, way to each node but the starts
    ambiguous: dict[str, Step] = {}  # nodes that only an edge which was not followed leads to
    arrivals: list[Step] = []  # every way to a node that was taken, the best first within each depth
    exhausted: bool = False  # whether a greater depth would find no more


def walk(
    reading: Reading,
    start_ids: Iterable[str],
    direction: Direction,
    types: Collection[str] | None,
    depth: int,
    *,
    dispatch: bool = True,
    ambiguous: bool = False,
    lines: Mapping[str, Ranges] | None = None,
    first_steps: Sequence[Step] = (),
    until: Callable[[Walk], bool] | None = None,
) -> Walk:
    """Follow edges of the types (None: all), or go against them, from the starts or only the given `lines` of them.

    `first_steps` join those of depth 1. The walk ends early after a depth at which `until` holds.
    """
    result = Walk()
    hops = _Hops(reading, direction, None if types is None else frozenset(types), dispatch)
    gate = _Gate(direction, lines or {})
    arrivals = [Step(id_) for id_ in sorted(set(start_ids))]
    seen = {step.id for step in arrivals}
    waiting: dict[str, list[_Hop]] = {}  # the hops of each node that no arrival has opened yet
    fresh = set(seen)
    for level in range(1, depth + 1):
        waiting.update(hops.of(fresh))
        following = list(first_steps) if level == 1 else []
        for step in arrivals:
            if step.id not in waiting:
                continue
            opened, closed = gate.split(step, waiting.pop(step.id))
            if closed:
                waiting[step.id] = closed
            for edge, other, via in opened:
                arrival = Step(other, level, edge, step, via, step.doubt + _DOUBT.get(edge.trust, 0))
                if ambiguous or edge.trust != "ambiguous":
                    following.append(arrival)
                else:
                    result.ambiguous.setdefault(other, arrival)
        arrivals = sorted(following, key=_preference)
        fresh = set()
        for step in arrivals:
            if step.id not in seen:
                seen.add(step.id)
                fresh.add(step.id)
                result.steps[step.id] = step
        result.arrivals.extend(arrivals)
        result.exhausted = not any(step.id in fresh or step.id in waiting for step in arrivals)
        if result.exhausted or (until and until(result)):
            break
    result.ambiguous = {id_: step for id_, step in result.ambiguous.items() if id_ not in seen}
    return result


def _preference(step: Step) -> tuple[int, bool, bool, int]:
    """Of two ways to a node: the surer, a call, a direct one, and else the one from the implementation nearest by."""
    assert step.edge is not None and step.previous is not None
    before = step.previous.edge
    nearness = closeness(step.edge.source_doc, before.source_doc) if step.via and before else 0
    return step.doubt, step.edge.type not in CALL_TYPES, step.via is not None, -nearness


def closeness(first: str | None, second: str | None) -> int:
    """How many characters two paths share at their start."""
    return len(commonprefix([first or "", second or ""]))  # noqa: RUF071 - WebApp is near WebAppComponents


def overlap(first: Ranges, second: Ranges) -> bool:
    """Whether two sets of line ranges share a line."""
    return any(low <= other_high and other_low <= high for low, high in first for other_low, other_high in second)


def sites(edge: Edge) -> Ranges:
    """An edge's lines, as ranges."""
    return [(line, line) for line in edge.lines]


class _Gate(Struct):
    """Keeps the lambda endpoints of one method apart: a request goes on only through the calls in its own lambda."""

    direction: Direction
    start_lines: Mapping[str, Ranges]

    def split(self, step: Step, hops: list[_Hop]) -> tuple[list[_Hop], list[_Hop]]:
        """The hops that this arrival may take, and the others."""
        if self.direction == "in" and not any(hop[0].target_lines for hop in hops):
            return hops, []
        if step.edge is None:
            inside = self.start_lines.get(step.id)
        else:
            inside = step.edge.target_lines if self.direction == "out" else sites(step.edge)
        if not inside:
            return hops, []
        opened: list[_Hop] = []
        closed: list[_Hop] = []
        for hop in hops:
            wanted = sites(hop[0]) if self.direction == "out" else hop[0].target_lines
            passes = overlap(inside, wanted) or (self.direction == "in" and not wanted)
            (opened if passes else closed).append(hop)
        return opened, closed


class _Hops(Struct):
    """Where one can go from a node."""

    reading: Reading
    direction: Direction
    types: frozenset[str] | None
    dispatch: bool

    def of(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        known: dict[str, list[_Hop]] = self.reading.cached(("hops", self.direction, self.types, self.dispatch), dict)
        if missing := [id_ for id_ in ids if id_ not in known]:
            known.update(self._forward(missing) if self.direction == "out" else self._backward(missing))
        return {id_: known[id_] for id_ in ids}

    def _forward(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        edges = self.reading.snapshot.edges(ids, "out", self.types)
        hops: dict[str, list[_Hop]] = {id_: [(edge, edge.target, None) for edge in edges[id_]] for id_ in ids}
        if self.dispatch:
            calls = [edge for id_ in ids for edge in edges[id_] if edge.type in _DISPATCHED_TYPES]
            implementations = family(self.reading, {edge.target for edge in calls}, "in")
            for edge in self._virtual([edge for edge in calls if edge.target in implementations]):
                hops[edge.source] += [(edge, other, edge.target) for other in implementations[edge.target]]
        return hops

    def _backward(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        contracts = family(self.reading, ids, "out") if self.dispatch else {}
        named = {contract for members in contracts.values() for contract in members}
        edges = self.reading.snapshot.edges({*ids, *named}, "in", self.types)
        hops: dict[str, list[_Hop]] = {id_: [(edge, edge.source, None) for edge in edges[id_]] for id_ in ids}
        virtual: dict[str, list[_Hop]] = {contract: [] for contract in named}
        for edge in self._virtual([e for contract in named for e in edges[contract] if e.type in _DISPATCHED_TYPES]):
            virtual[edge.target].append((edge, edge.source, edge.target))
        for id_, members in contracts.items():
            hops[id_] += [hop for contract in members for hop in virtual[contract]]
        return hops

    def _virtual(self, calls: list[Edge]) -> Iterator[Edge]:
        """The calls less those that an override makes on its `base`, which no other override can receive."""
        overriders = self.reading.snapshot.edges({call.target for call in calls}, "in", DISPATCH_TYPES)
        overriding = {(e.source, e.target) for edges in overriders.values() for e in edges if e.type == "OVERRIDES"}
        for call in calls:
            if (call.source, call.target) in overriding and call.lines:
                text = self.reading.source_lines(call.source_doc)
                if all(line <= len(text) and _BASE_CALL.search(text[line - 1]) for line in call.lines):
                    continue
            yield call


def family(reading: Reading, ids: Collection[str], direction: Direction) -> dict[str, dict[str, Edge]]:
    """For each member that has any, all that it overrides or implements ("out"), or that do so to it ("in").

    Each relative comes with the edge that leads to it, nearest first.
    """
    edges: dict[str, list[Edge]] = {}
    frontier = set(ids)
    while frontier:
        found = reading.snapshot.edges(frontier, direction, DISPATCH_TYPES)
        edges.update((id_, [e for e in links if e.trust != "ambiguous"]) for id_, links in found.items() if links)
        frontier = {far_end(edge, direction) for links in found.values() for edge in links} - edges.keys()
    families = {}
    for id_ in ids:
        if edges.get(id_):
            relatives: dict[str, Edge] = {}
            queue = [id_]
            for member in queue:
                for edge in edges.get(member, ()):
                    if (other := far_end(edge, direction)) != id_ and other not in relatives:
                        relatives[other] = edge
                        queue.append(other)
            families[id_] = relatives
    return families


def implementation_steps(reading: Reading, ids: Collection[str]) -> list[Step]:
    """A first step from each interface or base member to all that implements or overrides it."""
    return [
        Step(other, 1, edge, Step(id_), via=id_, doubt=_DOUBT.get(edge.trust, 0))
        for id_, relatives in family(reading, ids, "in").items()
        for other, edge in relatives.items()
    ]


def far_end(edge: Edge, direction: Direction) -> str:
    """The node that the edge leads to when it is taken in this direction."""
    return edge.target if direction == "out" else edge.source
