"""Files that are linked into several projects. The graph has their symbols once, but each project has its own copy."""

from functools import cached_property

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading


class LinkedFiles:
    """Keeps a walk that enters such a file from one project from leaving it into a stranger."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return self._reading.cached("linked nodes", self._read)

    def joins(self, through: str, user: str | None, used: str | None) -> bool:
        """Whether the copy of a linked symbol that one project calls can lead into another project."""
        sharers = self.nodes[through].shared_by
        if user == used or user not in sharers or used not in sharers:
            return True
        index = self._reading.text_index
        projects = [each for listed in index.projects().values() for each in listed] if index else []
        return any(each.references is None or used in each.references for each in projects if each.name == user)

    def _read(self) -> dict[str, Node]:
        index = self._reading.text_index
        paths = index.linked_files() if index else []
        return {node.id: node for node in self._reading.graph.declared_in(paths) if node.shared_by} if paths else {}
