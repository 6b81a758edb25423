"""Groups the files that lean on each other more than on the rest.

One more edge can move any file, so the groups cannot follow an edit by difference. They stand until the graph of
files changes, and are then made anew.
"""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Final
from zlib import crc32

from msgspec import Struct

from edgehop.derived import louvain, saved
from edgehop.derived.file_graph import FileGraph, Unit
from edgehop.derived.purposes import purposes

SUFFIX: Final = ".communities"
_FOLDER_PULL: Final = 0.5  # of a folder on what it holds: it settles the files that few edges place
_SAME_TYPE_PULL: Final = 20.0  # between the files of one partial type
_WEIGHT_STEPS: Final = 1000  # the clustering takes whole numbers
FOREIGN: Final = "generated"  # the id of the last community, which holds all generated and vendored code


class Group(Struct, array_like=True):
    """A community's units, the best connected first. A unit is a file, or a node that has none."""

    id: str
    label: str
    units: list[str]


class Grouping(Struct):
    state: str  # since which the files have leaned on each other as they did then
    groups: list[Group]
    links: list[tuple[str, str, int]]
    foreign: frozenset[str]


def of_files(stem: Path, files: FileGraph, foreign: frozenset[str]) -> Grouping:
    """`foreign` are the generated and vendored files."""
    found = saved.load(stem.with_suffix(SUFFIX), Grouping)
    if found is None or not found.state or (found.state, found.foreign) != (files.unchanged_since, foreign):
        found = _compute(files, foreign)
        saved.save(stem.with_suffix(SUFFIX), found)
    return found


def _compute(files: FileGraph, foreign: frozenset[str]) -> Grouping:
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
        leanings.append({targets[number]: count for number, count in unit.leanings().items() if number in targets})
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
    return Grouping(files.unchanged_since, groups, [(*pair, n) for pair, n in sorted(links.items())], foreign)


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
