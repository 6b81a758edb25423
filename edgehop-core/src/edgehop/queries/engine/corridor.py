"""Where the shortest paths between symbols must run, found from both ends at once.

A walk keeps track of receivers, lambdas and linked files, and so is slow and can go only forwards. This search ignores
all that. Whatever a walk can do, it can too, so no walk finds a path that is shorter, or one where it finds none.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import family


class Corridor(NamedTuple):
    length: int  # no path is shorter
    nodes: set[str]  # those of every path of that length


def corridor(
    reading: Reading, starts: Collection[str], goals: Collection[str], types: frozenset[str] | None, longest: int
) -> Corridor | None:
    """None if there is no path at all. If all are longer than `longest`, it has no nodes."""
    ahead, behind = set(starts), set(goals)
    front, back = set(starts), set(goals)
    parents: dict[str, set[str]] = defaultdict(set)
    length = 0
    while ahead.isdisjoint(behind):
        if not front or not back:
            return None
        length += 1
        if length > longest:
            return Corridor(length, set())
        if len(front) <= len(back):
            hops = [(source, target) for source, target in _forwards(reading, front, types) if target not in ahead]
            for source, target in hops:
                parents[target].add(source)
            front = {target for _, target in hops}
            ahead |= front
        else:
            back = set(_backwards(reading, back, types)) - behind
            behind |= back
    leading = ahead & behind
    while leading:
        behind |= leading
        leading = {parent for id_ in leading for parent in parents[id_]}
    return Corridor(length, behind)


def _forwards(reading: Reading, ids: set[str], types: frozenset[str] | None) -> Iterator[tuple[str, str]]:
    edges = [edge for each in reading.snapshot.edges(ids, "out", types).values() for edge in each]
    dispatched = reading.roles.dispatched
    overriders = family(reading, ids.union(edge.target for edge in edges if edge.type in dispatched), "in")
    for edge in edges:
        yield edge.source, edge.target
        if edge.type in dispatched:
            yield from ((edge.source, other) for other in overriders.get(edge.target, ()))
    yield from ((id_, other) for id_ in ids for other in overriders.get(id_, ()))
    if both_ways := reading.roles.both_ways & (types or frozenset()):
        for each in reading.snapshot.edges(ids, "in", both_ways).values():
            yield from ((edge.target, edge.source) for edge in each)


def _backwards(reading: Reading, ids: set[str], types: frozenset[str] | None) -> Iterator[str]:
    contracts = {contract for each in family(reading, ids, "out").values() for contract in each}
    yield from contracts
    dispatched = reading.roles.dispatched
    for id_, edges in reading.snapshot.edges(ids | contracts, "in", types).items():
        yield from (edge.source for edge in edges if id_ in ids or edge.type in dispatched)
    if both_ways := reading.roles.both_ways & (types or frozenset()):
        for edges in reading.snapshot.edges(ids, "out", both_ways).values():
            yield from (edge.target for edge in edges)
