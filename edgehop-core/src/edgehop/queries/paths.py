"""How one symbol leads to another."""

from collections.abc import Collection
from functools import cached_property
from math import inf
from typing import Annotated, Final

from edgehop.model import Node
from edgehop.queries.answers import Answer, Data, Hit, Site
from edgehop.queries.arguments import About, Ambiguous, Dispatch, EdgeType, Symbol
from edgehop.queries.engine import caveats
from edgehop.queries.engine.corridor import Corridor, corridors
from edgehop.queries.engine.dispatch import meet
from edgehop.queries.engine.reading import Reading, site_of
from edgehop.queries.engine.traversal import Step, Walk, implementation_steps, walk
from edgehop.queries.leads import note_unbound_towards

_CONTAINER_KINDS: Final = frozenset(["NamedType", "Namespace"])
# Where no path is short enough, a walk can only show that there is no longer one either. After so many symbols it
# gives up, and the answer says that there may be.
_MOST_TO_EXHAUST: Final = 2000


class PathNode(Data):
    symbol: Hit
    edge_type_from_prev: str | None
    site: Site | None = None
    via: str | None = None


class Path(Answer):
    from_id: str
    to_id: str
    found: bool
    nodes: list[PathNode]
    structural: bool = False  # no running code takes it


def get_path(
    reading: Reading,
    from_id: Symbol,
    to_id: Symbol,
    edge_type: EdgeType = None,
    max_length: Annotated[int, About(between=(1, 15))] = 10,
    dispatch: Dispatch = True,
    ambiguous: Ambiguous = False,
) -> Path:
    """A shortest directed path between two symbols, across tiers: a chain of calls if there is one, else any edges.
    A type or page starts from its members."""
    edge_type = edge_type and reading.edge_type(edge_type)
    source, target = reading.find(from_id), reading.find(to_id)
    if source is None or target is None:
        return Path(source.id if source else from_id, target.id if target else to_id, False, [])
    search = _Search(reading, source, target, max_length, dispatch)
    trail, found = search.preferred(edge_type, ambiguous)
    is_doubtful = not (trail or ambiguous) and bool(search.preferred(edge_type, ambiguous=True)[0])
    is_structural, has_container = False, not _CONTAINER_KINDS.isdisjoint((source.kind, target.kind))
    if not trail and not edge_type and (has_container or not is_doubtful):
        trail = search.over(None, ambiguous)[0]
        is_structural = bool(trail)
        is_doubtful |= not (trail or ambiguous) and bool(search.over(None, ambiguous=True)[0])
    if is_structural:
        reading.note("No chain of calls joins them: this path is one of structure.")
    if is_doubtful:
        reading.note("There is a path through an ambiguous edge; 'ambiguous' shows it.")
    if not trail:
        back = _Search(reading, target, source, max_length, dispatch, tells_exhaustion=False)
        may_be_structural = has_container and not edge_type
        if back.preferred(edge_type, ambiguous)[0] or (may_be_structural and back.over(None, ambiguous)[0]):
            reading.note("There is a path the other way; swap the two symbols.")
        if not found.exhausted:
            reading.note(f"The search stopped at {max_length} edges; a longer path may exist.")
        note_unbound_towards(reading, [target])
        caveats.note_unbound_from(reading, [source.id])
    return Path(source.id, target.id, bool(trail), [_path_node(reading, step) for step in trail], is_structural)


def running_types(reading: Reading) -> frozenset[str]:
    """The types of the edges that running code can take."""
    return reading.roles.dispatched | {"RENDERS"}


class _Search:
    def __init__(
        self,
        reading: Reading,
        source: Node,
        target: Node,
        max_length: int,
        dispatch: bool,
        *,
        tells_exhaustion: bool = True,
    ) -> None:
        self._tells_exhaustion = tells_exhaustion
        self._reading, self._source, self._target = reading, source, target
        self._max_length, self._dispatch = max_length, dispatch
        self._hopeless: set[frozenset[str] | None] = set()  # types over which no edges, however trusted, join the two

    def preferred(self, edge_type: str | None, ambiguous: bool) -> tuple[list[Step], Walk]:
        """A path over the edges of one type; with none, over what running code can take.

        Naming a method's type is no way to run the method, so only the source's own members are entered unasked. The
        path ends at a member of the target where none leads to the target itself.
        """
        if edge_type or self._source == self._target:
            return self.over([edge_type] if edge_type else None, ambiguous)
        inside = self._source_members
        if self._target.id in inside:
            return [], Walk(exhausted=True)
        running = running_types(self._reading)
        if self._target.language in ("sql", "config"):  # code reaches these through what maps to them
            running |= self._reading.roles.both_ways
        found = self._walk([self._source.id, *inside], running, ambiguous, self._target_members)
        ends = [self._arrival(found), *(step for step in found.steps.values() if step.id in self._target_members)]
        for end in filter(None, ends):
            if self._fits(end):
                return self._trail_to(end), found
            found.exhausted = False
        return [], found

    def over(self, types: Collection[str] | None, ambiguous: bool) -> tuple[list[Step], Walk]:
        """The steps of a best path, or none; and all that the search saw."""
        if self._source == self._target:
            return [Step(self._source.id)], Walk()
        found = self._walk([self._source.id], types, ambiguous)
        end = self._arrival(found)
        return end.trail() if end else [], found

    def _walk(
        self, starts: list[str], types: Collection[str] | None, ambiguous: bool, other_ends: Collection[str] = ()
    ) -> Walk:
        """A walk through all that lies near is slow, and most often it can be spared or kept to a few nodes."""
        followed = None if types is None else frozenset(types)
        if ambiguous and followed in self._hopeless:
            return Walk()
        may_be_longer = was_near = False
        for goals in ([self._target.id], other_ends):
            for way in corridors(self._reading, starts, goals, followed, self._max_length):
                may_be_longer = True
                if not way.nodes:
                    break
                was_near = True
                found = self._walk_within(way, starts, types, ambiguous)
                if goals is other_ends:
                    if any(self._fits(step) for step in found.steps.values() if step.id in other_ends):
                        return found
                elif end := self._arrival(found):
                    # With the steps from the source to its member, it may be too long, and another end then serves.
                    is_best = not other_ends or self._fits(end)
                    return found if is_best else self._walk_within(None, starts, types, ambiguous)
        if not was_near:
            self._hopeless.add(followed)
        # Over all types, nobody asks whether a longer path may exist.
        if not may_be_longer or types is None or not self._tells_exhaustion:
            return Walk(exhausted=not may_be_longer)
        return self._walk_within(None, starts, types, ambiguous, _MOST_TO_EXHAUST)

    def _fits(self, end: Step) -> bool:
        return len(self._trail_to(end)) - 1 <= self._max_length

    def _trail_to(self, end: Step) -> list[Step]:
        first, *rest = end.trail()
        return [*self._source_members.get(first.id, first).trail(), *rest]

    def _walk_within(
        self, way: Corridor | None, starts: list[str], types: Collection[str] | None, ambiguous: bool, most: float = inf
    ) -> Walk:
        runs = self._dispatch and (types is None or "CALLS" in types)
        return walk(
            self._reading,
            starts,
            "out",
            types,
            way.length if way else self._max_length,
            dispatch=self._dispatch,
            ambiguous=ambiguous,
            lines=self._reading.confined,
            first_steps=implementation_steps(self._reading, starts) if runs else (),
            until=lambda so_far: len(so_far.steps) > most or self._arrival(so_far) is not None,
            within=way.nodes if way else None,
        )

    def _arrival(self, found: Walk) -> Step | None:
        """The best at the target, on an object of the type through which that was named."""
        if self._target.id not in found.steps:
            return None
        asked = self._reading.objects_asked(self._target.id)
        arrivals = (step for step in found.arrivals if step.id == self._target.id)
        return next((step for step in arrivals if meet(asked, step.objects) != frozenset()), None)

    @cached_property
    def _source_members(self) -> dict[str, Step]:
        return self._members(self._source)

    @cached_property
    def _target_members(self) -> dict[str, Step]:
        return self._members(self._target)

    def _members(self, node: Node) -> dict[str, Step]:
        if node.kind not in _CONTAINER_KINDS:
            return {}
        return walk(self._reading, [node.id], "out", ["CONTAINS"], self._max_length, dispatch=False).steps


def _path_node(reading: Reading, step: Step) -> PathNode:
    hit = reading.hit(reading.snapshot.node(step.id))
    if step.edge is None:
        return PathNode(hit, None)
    return PathNode(
        hit,
        step.edge.type,
        reading.quoted(site_of(step.edge)),
        step.via and reading.ref(reading.snapshot.node(step.via)),
    )
