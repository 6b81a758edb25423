"""Communities: groups of files that lean on each other more than on the rest. A guide, not a fact of the design."""

from msgspec import Struct

from edgehop.derived import clustering
from edgehop.derived.changelog import unit_of
from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.engine.reading import Reading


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


def _current(reading: Reading) -> clustering.Grouping:
    foreign, stem = reading.foreign_files(), reading.snapshot.cache_stem
    return reading.cached(("communities", foreign), lambda: clustering.of_files(stem, reading.file_graph(), foreign))
