"""The one breadth-first walk behind callers, paths and impact. It knows of dispatch and of lambda endpoints."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import Final, NamedTuple

from msgspec import Struct

from edgehop.model import TRUSTS, Edge
from edgehop.queries.engine.buses import Buses
from edgehop.queries.engine.dispatch import Dispatch, Objects, Passage
from edgehop.queries.engine.hierarchy import Hierarchy, closure, far_end
from edgehop.queries.engine.linked import LinkedFiles
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import DISPATCH_TYPES, Roles
from edgehop.queries.engine.snapshot import Direction

_DOUBT: Final = {trust: 100**rank - 1 for rank, trust in enumerate(TRUSTS)}  # one worse edge outweighs many better

Ranges = Sequence[tuple[int, int]]
_Way = tuple[str, Objects, Ranges, str | None]  # a node, and all that decides how an arrival can go on from it


class _Hop(NamedTuple):
    edge: Edge
    other: str  # the node that it leads to
    via: str | None = None  # the member that the edge names instead


class Step(Struct, frozen=True, gc=False):
    """A node that a walk came to. A start has depth 0, and no edge."""

    id: str
    depth: int = 0
    edge: Edge | None = None
    previous: Step | None = None
    via: str | None = None  # the interface or base member that the edge names
    doubt: int = 0  # grows with each less trusted edge on the way
    objects: Objects = None  # on which the member runs when it is come to this way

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
    within: Collection[str] | None = None,
) -> Walk:
    """Follow edges of the types (None: all), or go against them, from the starts or only the given `lines` of them.

    `first_steps` join those of depth 1. The walk ends early after a depth at which `until` holds, and takes no
    edge that leads to or from a node outside `within`, if that is given.
    """
    result = Walk()
    hops = _Hops(reading, direction, None if types is None else frozenset(types), dispatch)
    frontier = _Frontier(reading, hops, _Gate(direction, lines or {}))
    arrivals = [Step(id_, objects=reading.objects_asked(id_)) for id_ in sorted(set(start_ids))]
    seen = {step.id for step in arrivals}
    fresh = set(seen)
    for level in range(1, depth + 1):
        frontier.add(fresh if within is None else [id_ for id_ in fresh if id_ in within], within)
        following = list(first_steps) if level == 1 else []
        for step in arrivals:
            for hop, (edge, objects) in frontier.leave(step):
                arrival = Step(hop.other, level, edge, step, hop.via, step.doubt + _DOUBT.get(edge.trust, 0), objects)
                if ambiguous or edge.trust != "ambiguous":
                    following.append(arrival)
                else:
                    result.ambiguous.setdefault(hop.other, arrival)
        arrivals = sorted(following, key=lambda step: _preference(step, reading.roles))
        fresh = set()
        for step in arrivals:
            if step.id not in seen:
                seen.add(step.id)
                fresh.add(step.id)
                result.steps[step.id] = step
        result.arrivals.extend(arrivals)
        result.exhausted = not fresh and not any(map(frontier.may_go_on, arrivals))
        if result.exhausted or (until and until(result)):
            break
    result.ambiguous = {id_: step for id_, step in result.ambiguous.items() if id_ not in seen}
    return result


def _preference(step: Step, roles: Roles) -> tuple[int, bool, bool, int]:
    """Of two ways to a node: the surer, a call, a direct one, and else the one from the implementation nearest by."""
    assert step.edge is not None and step.previous is not None
    before = step.previous.edge
    nearness = closeness(step.edge.source_doc, before.source_doc) if step.via and before else 0
    return step.doubt, step.edge.type not in roles.calls, step.via is not None, -nearness


@lru_cache(maxsize=1 << 14)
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

    def inside(self, step: Step) -> Ranges:
        """The lines of its node that an arrival is confined to; none if it is not."""
        if step.edge is None:
            return self.start_lines.get(step.id, ())
        return step.edge.target_lines if self.direction == "out" else sites(step.edge)

    def admits(self, step: Step, edge: Edge) -> bool:
        if self.direction == "in" and not edge.target_lines:
            return True
        inside = self.inside(step)
        return not inside or overlap(inside, sites(edge) if self.direction == "out" else edge.target_lines)


class _Frontier:
    """The hops that a walk has yet to take. One that an arrival can take only in part waits for the next."""

    def __init__(self, reading: Reading, hops: _Hops, gate: _Gate) -> None:
        self._graph, self._hops, self._gate = reading.snapshot, hops, gate
        self._linked, self._buses = LinkedFiles(reading), Buses(reading.snapshot)
        self._waiting: dict[str, list[_Hop]] = {}
        self._left: set[_Way] = set()  # the ways in which nodes with waiting hops were left

    def add(self, ids: Collection[str], within: Collection[str] | None) -> None:
        self._waiting.update(self._hops.of(ids) if within is None else self._hops.into(within, ids))

    def may_go_on(self, step: Step) -> bool:
        if self._gate.direction == "in" and step.edge and self._buses.dispatches(step.edge, step.via):
            return False
        return step.id in self._waiting and self._way(step) not in self._left

    def leave(self, step: Step) -> Iterator[tuple[_Hop, Passage]]:
        """The hops that this arrival takes."""
        if not self.may_go_on(step):
            return
        waiting = []
        project = self._copy_entered(step)
        for hop in self._waiting.pop(step.id):
            if self._gate.direction == "out" and step.edge and self._buses.dispatches(hop.edge, hop.via):
                continue
            passage = self._hops.take(step.id, hop, step.objects)
            if passage is None or not self._gate.admits(step, passage.edge):
                waiting.append(hop)
                continue
            if project or (step.objects is not None and passage != self._hops.take(step.id, hop, None)):
                waiting.append(hop)
            if not project or self._may_leave_copy(step, project, hop):
                yield hop, passage
        if waiting:
            self._waiting[step.id] = waiting
            self._left.add(self._way(step))

    def _way(self, step: Step) -> _Way:
        return step.id, step.objects, tuple(self._gate.inside(step)), self._copy_entered(step)

    def _copy_entered(self, step: Step) -> str | None:
        """The project from which an arrival came into a linked file, if it is in one."""
        if step.previous is None or step.id not in self._linked.nodes:
            return None
        outside = (each.id for each in reversed(step.trail()) if each.id not in self._linked.nodes)
        return next((self._graph.node(id_).project for id_ in outside), None)

    def _may_leave_copy(self, step: Step, project: str, hop: _Hop) -> bool:
        other = self._graph.node(hop.other).project
        user, used = (project, other) if self._gate.direction == "out" else (other, project)
        return self._linked.joins(step.id, user, used)


class _Hops:
    """Where one can go from a node."""

    def __init__(self, reading: Reading, direction: Direction, types: frozenset[str] | None, dispatch: bool) -> None:
        self._reading, self._direction, self._types, self._dispatches = reading, direction, types, dispatch
        self._dispatched = reading.roles.dispatched
        self._dispatch = Dispatch(reading.snapshot)
        self._key = direction, types, dispatch, reading.roles
        self._passages: dict[tuple[str | None, ...], Passage | None] = reading.cached(("passages", *self._key), dict)

    def of(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        known: dict[str, list[_Hop]] = self._reading.cached(("hops", *self._key), dict)
        if missing := [id_ for id_ in ids if id_ not in known]:
            hops = self._conceivable(missing)
            known.update((id_, [hop for hop in hops[id_] if self.take(id_, hop, None)]) for id_ in missing)
        return {id_: known[id_] for id_ in ids}

    def into(self, within: Collection[str], ids: Collection[str]) -> dict[str, list[_Hop]]:
        """Only those that lead to certain nodes. Whether the others exist is slow to tell, and is not asked."""
        known: dict[str, list[_Hop]] = self._reading.cached(("conceivable hops", *self._key), dict)
        if missing := [id_ for id_ in ids if id_ not in known]:
            known.update(self._conceivable(missing))
        return {id_: [hop for hop in known[id_] if hop.other in within and self.take(id_, hop, None)] for id_ in ids}

    def _conceivable(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        hops = self._forward(ids) if self._direction == "out" else self._backward(ids)
        for id_, against in self._against(ids).items():
            hops[id_] += against
        return hops

    def take(self, id_: str, hop: _Hop, objects: Objects) -> Passage | None:
        """The hop from a node, as far as it exists for a member that runs on these objects."""
        if hop.via is None and not (hop.edge.extra and self._is_narrowed(hop.edge, objects)):
            return Passage(hop.edge, None)
        runs = hop.other if self._direction == "out" else id_
        if objects is not None:
            return self._dispatch.take(hop.edge, runs if hop.via else hop.edge.target, self._direction, objects)
        key = id_, hop.other, hop.via, hop.edge.type, hop.edge.source, hop.edge.target  # an edge is slow to hash
        if key not in self._passages:
            passage = self._dispatch.take(hop.edge, runs if hop.via else hop.edge.target, self._direction, None)
            self._passages[key] = passage
        return self._passages[key]

    def _is_narrowed(self, edge: Edge, objects: Objects) -> bool:
        """Whether the receivers of a direct edge matter."""
        if edge.type not in self._dispatched:
            return False
        return self._dispatches if self._direction == "out" else objects is not None

    def _forward(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        graph = self._reading.snapshot
        edges = graph.edges(ids, "out", self._types)
        hops = {id_: [_Hop(edge, edge.target) for edge in edges[id_]] for id_ in ids}
        if self._dispatches:
            calls = [edge for id_ in ids for edge in edges[id_] if edge.type in self._dispatched]
            overriders = family(self._reading, {edge.target for edge in calls}, "in")
            for edge in calls:
                hops[edge.source] += [_Hop(edge, other, edge.target) for other in overriders.get(edge.target, ())]
            narrowed = {end for edge in calls if edge.extra for end in (edge.source, edge.target)}
            Hierarchy(graph).read_ahead(narrowed.union(overriders, *overriders.values()))
        return hops

    def _backward(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        graph = self._reading.snapshot
        contracts = family(self._reading, ids, "out") if self._dispatches else {}
        named = {contract for members in contracts.values() for contract in members}
        edges = graph.edges({*ids, *named}, "in", self._types)
        hops = {id_: [_Hop(edge, edge.source) for edge in edges[id_]] for id_ in ids}
        Hierarchy(graph).read_ahead(named.union(contracts))
        for id_, members in contracts.items():
            calls = [edge for contract in members for edge in edges[contract] if edge.type in self._dispatched]
            hops[id_] += [_Hop(edge, edge.source, edge.target) for edge in calls]
        return hops

    def _against(self, ids: Collection[str]) -> dict[str, list[_Hop]]:
        """Over the edges that make each end depend on the other. A walk without dispatch takes edges as they are."""
        types = self._reading.roles.both_ways & (self._types or frozenset())
        if not types or not self._dispatches:
            return {}
        opposite: Direction = "in" if self._direction == "out" else "out"
        edges = self._reading.snapshot.edges(ids, opposite, types)
        return {id_: [_Hop(edge, far_end(edge, opposite)) for edge in edges[id_]] for id_ in ids}


def family(reading: Reading, ids: Collection[str], direction: Direction) -> dict[str, dict[str, Edge]]:
    """For each member that has any, all that it overrides or implements ("out"), or that do so to it ("in").

    Each relative comes with the edge that leads to it, nearest first.
    """
    found = closure(reading.snapshot, ids, direction, DISPATCH_TYPES)
    return {id_: relatives for id_, relatives in found.items() if relatives}


def implementation_steps(reading: Reading, ids: Collection[str]) -> list[Step]:
    """A first step from each interface or base member to all that implements or overrides it."""
    steps = []
    dispatch = Dispatch(reading.snapshot)
    for id_, relatives in family(reading, ids, "in").items():
        asked = reading.objects_asked(id_)
        for other, edge in relatives.items():
            objects = None if asked is None else dispatch.among(asked, id_, other)
            if objects != frozenset():
                steps.append(Step(other, 1, edge, Step(id_), id_, _DOUBT.get(edge.trust, 0), objects))
    return steps
