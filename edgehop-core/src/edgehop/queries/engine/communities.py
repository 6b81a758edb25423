"""Communities: groups of files that lean on each other more than on the rest. A guide, not a fact of the design."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Final
from zlib import crc32

from msgspec import Struct

from edgehop.derived import saved
from edgehop.derived.changelog import unit_of
from edgehop.derived.file_graph import FileGraph, Unit
from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.engine import louvain
from edgehop.queries.engine.purposes import purposes
from edgehop.queries.engine.reading import Reading

_SUFFIX: Final = ".communities"
_FOLDER_PULL: Final = 0.5  # of a folder on what it holds: it settles the files that few edges place
_SAME_TYPE_PULL: Final = 20.0  # between the files of one partial type
_WEIGHT_STEPS: Final = 1000  # the clustering takes whole numbers
FOREIGN: Final = "generated"  # the id of the last community, which holds all generated and vendored code


class Group(Struct, array_like=True):
    """A community's units, the best connected first. A unit is a file, or a node that has none."""

    id: str
    label: str
    units: list[str]


class _Saved(Struct):
    state: str  # since which the files have leaned on each other as they did then
    groups: list[Group]
    links: list[tuple[str, str, int]]
    foreign: frozenset[str]


class Community(Struct):
    id: str
    label: str
    files: list[str]
    members: list[str]


class Partition(Struct):
    """The communities, largest first; each node's; and the number of edges from one to another."""

    communities: list[Community]
    of: dict[str, str]
    links: dict[tuple[str, str], int]

    def named(self, text: str) -> Community:
        """The community with this id, or the only one whose label holds the text."""
        found = [each for each in self.communities if each.id == text]
        found = found or [each for each in self.communities if text.lower() in each.label.lower()]
        if len(found) == 1:
            return found[0]
        if found:
            choices = "; ".join(f"{each.id} ({each.label})" for each in found[:10])
            raise EdgeHopError(f"'{text}' matches {len(found)} communities; use the id of one: {choices}")
        raise EdgeHopError(f"There is no community '{text}'; 'edgehop communities' lists them.")


def partition(reading: Reading) -> Partition:
    """The communities of the graph as it is. The same graph always gives the same."""

    def expand() -> Partition:
        current = _current(reading)
        communities = {group.id: Community(group.id, group.label, group.units, []) for group in current.groups}
        of_unit = {unit: group.id for group in current.groups for unit in group.units}
        of = {node.id: of_unit[unit] for node in reading.snapshot.all_nodes() if (unit := unit_of(node))}
        for id_, community in of.items():
            communities[community].members.append(id_)
        return Partition(list(communities.values()), of, {(a, b): count for a, b, count in current.links})

    return reading.cached(("partition", reading.foreign_files()), expand)


def community_of(reading: Reading, node: Node) -> tuple[str, str] | None:
    """The id and label of a node's community, without reading the other nodes."""
    unit = unit_of(node)
    if unit is None:
        return None
    return next((group.id, group.label) for group in _current(reading).groups if unit in group.units)


def _current(reading: Reading) -> _Saved:
    foreign, path = reading.foreign_files(), reading.snapshot.cache_stem.with_suffix(_SUFFIX)

    def load_or_compute() -> _Saved:
        files, found = reading.file_graph(), saved.load(path, _Saved)
        if found is None or not found.state or (found.state, found.foreign) != (files.unchanged_since, foreign):
            found = _compute(files, foreign)
            saved.save(path, found)
        return found

    return reading.cached(("communities", foreign), load_or_compute)


def _compute(files: FileGraph, foreign: frozenset[str]) -> _Saved:
    """Here units go by their places in sorted order, so that nothing depends on when each was first seen."""
    names = sorted(files.units.keys() - foreign)
    units = [files.units[name] for name in names]
    place_of_name = {name: place for place, name in enumerate(names)}
    places = {number: place_of_name[name] for number, name in enumerate(files.names) if name in place_of_name}
    # Each project has its own copy of a linked file, so its edges tie no project to another.
    alike = {
        is_linked: {number: place for number, place in places.items() if units[place].is_linked == is_linked}
        for is_linked in (False, True)
    }
    leanings = []
    for unit in units:
        targets = alike[unit.is_linked]
        leanings.append({targets[number]: count for number, count in unit.leans_on.items() if number in targets})
    dependents = Counter(target for leaning in leanings for target in leaning)
    same_type = [(place, places[each]) for place, unit in enumerate(units) for each in unit.contains if each in places]
    clusters = _cluster(names, units, leanings, dependents, same_type)
    degrees = {name: len(leanings[place]) + 2 * dependents[place] for place, name in enumerate(names)}
    groups = _name(clusters, degrees, files.units)
    homes = {place_of_name[unit]: group.id for group in groups for unit in group.units}
    links: dict[tuple[str, str], int] = defaultdict(int)
    for source, leaning in enumerate(leanings):
        home = homes[source]
        for target, count in leaning.items():
            if homes[target] != home:
                links[home, homes[target]] += count
    if foreign:
        groups.append(Group(FOREIGN, "generated and vendored code", sorted(foreign)))
    return _Saved(files.unchanged_since, groups, [(*pair, n) for pair, n in sorted(links.items())], foreign)


def _cluster(
    names: Sequence[str],
    units: Sequence[Unit],
    leanings: Sequence[Mapping[int, int]],
    dependents: Mapping[int, int],
    same_type: Iterable[tuple[int, int]],
) -> list[list[str]]:
    weights: dict[tuple[int, int], int] = defaultdict(int)

    def pull(first: int, second: int, weight: float) -> None:
        weights[(first, second) if first < second else (second, first)] += math.ceil(weight * _WEIGHT_STEPS)

    folders: dict[str, int] = {}
    for place, path in enumerate(names):
        held, is_settled = place, units[place].title is not None
        while not is_settled:
            path = posixpath.dirname(path.rstrip("/")) + "/"
            is_settled = path in folders or path.count("/") == 1
            pull(held, folders.setdefault(path, len(names) + len(folders)), _FOLDER_PULL)
            held = folders[path]
    for source, leaning in enumerate(leanings):
        for target, count in sorted(leaning.items()):
            # Leaning on what everything leans on says little about where a file belongs.
            pull(source, target, 2 * math.sqrt(count / dependents[target]))
    for pair in sorted(same_type):
        pull(*pair, _SAME_TYPE_PULL)
    found = louvain.clusters(len(names) + len(folders), weights)
    return [cluster for each in found if (cluster := [names[place] for place in each if place < len(names)])]


def _name(clusters: Iterable[list[str]], degrees: Mapping[str, int], units: Mapping[str, Unit]) -> list[Group]:
    """A community's id comes from its best connected file, so it lasts while that file stays at its heart."""
    groups: dict[str, Group] = {}
    ordered = [
        sorted(cluster, key=lambda name: (units[name].has_tests, -degrees[name], name))
        for cluster in sorted(clusters, key=lambda names: (-len(names), names[0]))
    ]
    for names, label in zip(ordered, purposes(ordered, units), strict=True):
        paths = [name for name in names if units[name].title is None]
        folder = _main_folder([path for path in paths if not units[path].has_tests] or paths)
        id_ = f"c{crc32(names[0].encode()) & 0xFFFFF:05x}"
        while id_ in groups:
            id_ += "x"
        groups[id_] = Group(id_, f"{folder}: {label}" if folder else label, names)
    return list(groups.values())


def _main_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds at least two fifths of the files."""
    held = Counter("/".join(parts[:end]) for parts in (p.split("/") for p in paths) for end in range(1, len(parts)))
    large = [folder for folder, count in held.items() if 5 * count >= 2 * len(paths)]
    return min(large, key=lambda folder: (-folder.count("/"), -held[folder], folder), default="")
