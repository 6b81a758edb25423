"""How one symbol leads to another."""

from collections.abc import Collection
from typing import Annotated, Final

from msgspec import Struct

from edgehop.queries.answers import Answer, Data, Hit, Site
from edgehop.queries.arguments import About, Ambiguous, Dispatch, EdgeType, Symbol
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading, site_of
from edgehop.queries.engine.traversal import CALL_TYPES, Step, Walk, implementation_steps, walk

# What running code can take. Between members it is tried first: naming a method's type is no way to run the method.
_RUNNING_TYPES: Final = CALL_TYPES | {"USES", "RENDERS"}
_CONTAINER_KINDS: Final = frozenset(["NamedType", "Namespace"])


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


def get_path(
    reading: Reading,
    from_id: Symbol,
    to_id: Symbol,
    edge_type: EdgeType = None,
    max_length: Annotated[int, About(between=(1, 15))] = 10,
    dispatch: Dispatch = True,
    ambiguous: Ambiguous = False,
) -> Path:
    """A shortest directed path between two symbols, across tiers: a chain of calls if there is one, else any edges."""
    edge_type = edge_type and reading.edge_type(edge_type)
    source, target = reading.find(from_id), reading.find(to_id)
    if source is None or target is None:
        return Path(source.id if source else from_id, target.id if target else to_id, False, [])
    search = _Search(reading, source.id, target.id, max_length, dispatch)
    of_members = not edge_type and not _CONTAINER_KINDS & {source.kind, target.kind}
    types = [edge_type] if edge_type else _RUNNING_TYPES if of_members else None
    trail, found = search.over(types, ambiguous)
    if not trail and found.ambiguous and search.over(types, ambiguous=True)[0]:
        reading.note("There is a path through an ambiguous edge; 'ambiguous' shows it.")
    elif not trail and of_members and (trail := search.over(None, ambiguous)[0]):
        reading.note("No chain of calls joins them: this path is one of structure.")
    if not trail:
        if _Search(reading, target.id, source.id, max_length, dispatch).over(types, ambiguous)[0]:
            reading.note("There is a path the other way; swap the two symbols.")
        if not found.exhausted:
            reading.note(f"The search stopped at {max_length} edges; a longer path may exist.")
        caveats.unbound_towards(reading, [target])
        caveats.note_unbound_from(reading, [source.id])
    return Path(source.id, target.id, bool(trail), [_path_node(reading, step) for step in trail])


class _Search(Struct):
    reading: Reading
    source: str
    target: str
    max_length: int
    dispatch: bool

    def over(self, types: Collection[str] | None, ambiguous: bool) -> tuple[list[Step], Walk]:
        """The steps of a best path, or none; and all that the search saw."""
        if self.source == self.target:
            return [Step(self.source)], Walk()
        runs = self.dispatch and (types is None or "CALLS" in types)
        found = walk(
            self.reading,
            [self.source],
            "out",
            types,
            self.max_length,
            dispatch=self.dispatch,
            ambiguous=ambiguous,
            first_steps=implementation_steps(self.reading, [self.source]) if runs else (),
            until=lambda so_far: self.target in so_far.steps,
        )
        return found.steps[self.target].trail() if self.target in found.steps else [], found


def _path_node(reading: Reading, step: Step) -> PathNode:
    hit = reading.hit(reading.snapshot.node(step.id))
    if step.edge is None:
        return PathNode(hit, None)
    return PathNode(hit, step.edge.type, site_of(step.edge), step.via and reading.ref(reading.snapshot.node(step.via)))
