"""Communities: groups of files that lean on each other more than on the rest. A guide, not a fact of the design."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final
from zlib import crc32

import msgspec
from msgspec import Struct

from edgehop.errors import EdgeHopError
from edgehop.files import write_atomically
from edgehop.model import Node
from edgehop.queries.engine import louvain
from edgehop.queries.engine.purposes import purposes
from edgehop.queries.engine.reading import Reading

_FORMAT: Final = 3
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
    format: int
    state: str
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
        saved = _current(reading)
        communities = {group.id: Community(group.id, group.label, group.units, []) for group in saved.groups}
        of_unit = {unit: group.id for group in saved.groups for unit in group.units}
        of = {node.id: of_unit[unit] for node in reading.snapshot.all_nodes() if (unit := _unit(node))}
        for id_, community in of.items():
            communities[community].members.append(id_)
        return Partition(list(communities.values()), of, {(a, b): count for a, b, count in saved.links})

    return reading.cached(("partition", reading.foreign_files()), expand)


def recent_community_of(reading: Reading, node: Node) -> tuple[str, str] | None:
    """The id and label of a node's community as last computed: an edit seldom moves a file, and checking is slow."""
    unit = _unit(node)

    def among(saved: _Saved | None) -> tuple[str, str] | None:
        return next(((group.id, group.label) for group in saved.groups if unit in group.units), None) if saved else None

    return (among(_load(reading)) or among(_current(reading))) if unit else None


def _unit(node: Node) -> str | None:
    return node.source_doc or (None if node.kind == "Namespace" else node.id)


def _cache_file(reading: Reading) -> Path:
    return reading.repo.cache_folder / f"communities-{crc32(reading.graph.branch.name.encode()):08x}.msgpack"


def _load(reading: Reading) -> _Saved | None:
    with suppress(OSError, msgspec.DecodeError):
        saved = msgspec.msgpack.decode(_cache_file(reading).read_bytes(), type=_Saved)
        return saved if saved.format == _FORMAT else None
    return None


def _current(reading: Reading) -> _Saved:
    foreign = reading.foreign_files()

    def load_or_compute() -> _Saved:
        saved = _load(reading)
        if saved is None or not saved.state or (saved.state, saved.foreign) != (reading.graph.branch.state, foreign):
            saved = _compute(reading, foreign)
            with suppress(OSError):  # it can be computed again
                write_atomically(_cache_file(reading), msgspec.msgpack.encode(saved))
        return saved

    return reading.cached(("communities", foreign), load_or_compute)


def _compute(reading: Reading, foreign: frozenset[str]) -> _Saved:
    nodes = reading.snapshot.all_nodes()
    units = {node.id: unit for node in nodes if (unit := _unit(node)) and unit not in foreign}
    counts: Counter[tuple[str, str]] = Counter()
    same_type = set()
    # Each project has its own copy of a linked file, so its edges tie no project to another.
    linked = {node.source_doc for node in nodes if node.shared_by}
    for edge in reading.graph.all_edges():
        source, target = units.get(edge.source), units.get(edge.target)
        if source and target and source != target and edge.trust != "ambiguous":
            if edge.type == "CONTAINS":
                same_type.add((source, target))
            elif edge.type not in reading.roles.notes and (source in linked) == (target in linked):
                counts[source, target] += 1
    files = {node.source_doc for node in nodes if node.source_doc} - foreign
    clusters = _cluster(sorted(set(units.values())), files, counts, same_type)
    groups = _name(clusters, counts, nodes)
    if foreign:
        groups.append(Group(FOREIGN, "generated and vendored code", sorted(foreign)))
    of_unit = {unit: group.id for group in groups for unit in group.units}
    links: Counter[tuple[str, str]] = Counter()
    for (source, target), count in counts.items():
        if of_unit[source] != of_unit[target]:
            links[of_unit[source], of_unit[target]] += count
    return _Saved(
        _FORMAT, reading.graph.branch.state, groups, [(*pair, n) for pair, n in sorted(links.items())], foreign
    )


def _cluster(
    units: Sequence[str], files: set[str], counts: Mapping[tuple[str, str], int], same_type: set[tuple[str, str]]
) -> list[list[str]]:
    number = {unit: index for index, unit in enumerate(units)}
    weights: dict[tuple[int, int], int] = defaultdict(int)

    def pull(first: str, second: str, weight: float) -> None:
        ends = number.setdefault(first, len(number)), number.setdefault(second, len(number))
        weights[min(ends), max(ends)] += math.ceil(weight * _WEIGHT_STEPS)

    for path in sorted(files):
        while True:
            folder = posixpath.dirname(path.rstrip("/")) + "/"
            known = folder in number
            pull(path, folder, _FOLDER_PULL)
            if known or folder.count("/") == 1:
                break
            path = folder
    dependents = Counter(target for _, target in counts)
    for (source, target), count in sorted(counts.items()):
        # Leaning on what everything leans on says little about where a file belongs.
        pull(source, target, 2 * math.sqrt(count / dependents[target]))
    for pair in sorted(same_type):
        pull(*pair, _SAME_TYPE_PULL)
    found = louvain.clusters(len(number), weights)
    return [cluster for each in found if (cluster := [units[index] for index in each if index < len(units)])]


def _name(clusters: Iterable[list[str]], counts: Mapping[tuple[str, str], int], nodes: Sequence[Node]) -> list[Group]:
    """A community's id comes from its best connected file, so it lasts while that file stays at its heart."""
    degree: Counter[str] = Counter()
    for source, target in counts:
        degree[source] += 1
        degree[target] += 2
    tests = {node.source_doc for node in nodes if node.is_test}
    titles = {node.id: node.simple_name for node in nodes if not node.source_doc}
    groups: dict[str, Group] = {}
    ordered = [
        sorted(cluster, key=lambda unit: (unit in tests, -degree[unit], unit))
        for cluster in sorted(clusters, key=lambda units: (-len(units), units[0]))
    ]
    for units, label in zip(ordered, purposes(ordered, nodes, titles), strict=True):
        paths = [unit for unit in units if unit not in titles]
        folder = _main_folder([path for path in paths if path not in tests] or paths)
        id_ = f"c{crc32(units[0].encode()) & 0xFFFFF:05x}"
        while id_ in groups:
            id_ += "x"
        groups[id_] = Group(id_, f"{folder}: {label}" if folder else label, units)
    return list(groups.values())


def _main_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds at least two fifths of the files."""
    held = Counter("/".join(parts[:end]) for parts in (p.split("/") for p in paths) for end in range(1, len(parts)))
    large = [folder for folder, count in held.items() if 5 * count >= 2 * len(paths)]
    return min(large, key=lambda folder: (-folder.count("/"), -held[folder], folder), default="")
