"""Louvain clustering in whole numbers.

networkx has one, but it compares gains as floats, and between equally good places it can move a node for ever.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import compress
from typing import Final

_MAX_SWEEPS: Final = 20  # of one level; the last ones move next to nothing

Weights = Mapping[tuple[int, int], int]


def clusters(count: int, weights: Weights) -> list[list[int]]:
    """Groups of the nodes 0 to count - 1, given the weights of undirected edges. Their order settles ties."""
    members = [[node] for node in range(count)]
    while True:
        homes = _settle(len(members), weights)
        number_of = {home: number for number, home in enumerate(dict.fromkeys(homes))}
        if len(number_of) == len(members):
            return [sorted(group) for group in members]
        merged: list[list[int]] = [[] for _ in number_of]
        for group, home in zip(members, homes, strict=True):
            merged[number_of[home]] += group
        between: dict[tuple[int, int], int] = defaultdict(int)
        for (first, second), weight in weights.items():
            between[number_of[homes[first]], number_of[homes[second]]] += weight
        members, weights = merged, between


def _settle(count: int, weights: Weights) -> list[int]:
    """Each node's cluster, after moving nodes one by one to where they add most modularity."""
    neighbours: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    degrees = [0] * count
    for (first, second), weight in weights.items():
        degrees[first] += weight
        degrees[second] += weight
        if first != second:
            neighbours[first].append((second, weight))
            neighbours[second].append((first, weight))
    total = sum(degrees)
    homes, sizes = list(range(count)), list(degrees)
    is_restless = [True] * count  # a node is looked at again only once a neighbour has gone elsewhere
    for _ in range(_MAX_SWEEPS):
        for node in compress(range(count), is_restless):
            is_restless[node] = False
            left, degree = homes[node], degrees[node]
            pulls = {left: 0}
            for neighbour, weight in neighbours[node]:
                home = homes[neighbour]
                pulls[home] = pulls.get(home, 0) + weight
            sizes[left] -= degree
            chosen, best = left, pulls[left] * total - sizes[left] * degree
            for home, pull in pulls.items():
                if (gain := pull * total - sizes[home] * degree) > best:
                    chosen, best = home, gain
            homes[node] = chosen
            sizes[chosen] += degree
            if chosen != left:
                for neighbour, _ in neighbours[node]:
                    if homes[neighbour] != chosen:
                        is_restless[neighbour] = True
    return homes
