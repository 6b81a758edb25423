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
    length: int
    nodes: set[str]  # at least those of every path that is no longer


def corridors(
    reading: Reading, starts: Collection[str], goals: Collection[str], types: frozenset[str] | None, longest: int
) -> Iterator[Corridor]:
    """One for each length from the least, so none if there is no path. If all are too long, one without nodes."""
    origins = set(starts)  # only from these does a walk step from a member straight to its implementations
    ahead, behind = set(starts), set(goals)
    front, back = set(starts), set(goals)
    parents: dict[str, set[str]] = defaultdict(set)
    for length in range(longest + 1):
        is_whole = not front or not back  # one end has seen all that it can
        if met := ahead & behind:
            yield Corridor(longest if is_whole else length, behind | _leading_to(met, parents))
        if is_whole or (met and length == longest):
            return
        if length == longest:
            yield Corridor(length + 1, set())
        elif len(front) <= len(back):
            hops = list(_forwards(reading, front, types, origins))
            for source, target in hops:
                parents[target].add(source)
            front = {target for _, target in hops} - ahead
            ahead |= front
        else:
            back = set(_backwards(reading, back, types, origins)) - behind
            behind |= back


def _leading_to(ids: set[str], parents: dict[str, set[str]]) -> set[str]:
    found: set[str] = set()
    while ids:
        found |= ids
        ids = {parent for id_ in ids for parent in parents.get(id_, ())} - found
    return found


def _forwards(
    reading: Reading, ids: set[str], types: frozenset[str] | None, starts: set[str]
) -> Iterator[tuple[str, str]]:
    edges = [edge for each in reading.snapshot.edges(ids, "out", types).values() for edge in each]
    dispatched = reading.roles.dispatched
    overriders = family(reading, (ids & starts).union(edge.target for edge in edges if edge.type in dispatched), "in")
    for edge in edges:
        yield edge.source, edge.target
        if edge.type in dispatched:
            yield from ((edge.source, other) for other in overriders.get(edge.target, ()))
    yield from ((id_, other) for id_ in ids & starts for other in overriders.get(id_, ()))
    if both_ways := reading.roles.both_ways & (types or frozenset()):
        for each in reading.snapshot.edges(ids, "in", both_ways).values():
            yield from ((edge.target, edge.source) for edge in each)


def _backwards(reading: Reading, ids: set[str], types: frozenset[str] | None, starts: set[str]) -> Iterator[str]:
    contracts = {contract for each in family(reading, ids, "out").values() for contract in each}
    yield from contracts & starts
    dispatched = reading.roles.dispatched
    for id_, edges in reading.snapshot.edges(ids | contracts, "in", types).items():
        yield from (edge.source for edge in edges if id_ in ids or edge.type in dispatched)
    if both_ways := reading.roles.both_ways & (types or frozenset()):
        for edges in reading.snapshot.edges(ids, "out", both_ways).values():
            yield from (edge.target for edge in edges)
