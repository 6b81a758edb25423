"""Which of the waiting units to bind next. Any order gives the same graph, and a good one binds few units twice.

Binding finds wrappers, whose callers are then bound again. So projects are bound before those that refer to them.
And since most wrappers are in small files, a large one that needs binding again waits until those have settled.
"""

import posixpath
from collections.abc import Container, Mapping, Sequence
from itertools import groupby
from typing import Final

from edgehop.extractor import Project
from edgehop.indexing.cache import Owner

_LEAST_UNITS: Final = 400  # bound for the first time in one round; after each round, all workers wait for the slowest


class Schedule:
    def __init__(self, projects: Mapping[str, Sequence[Project]]) -> None:
        """The projects are those of each extractor."""
        self._layers = {name: _layers(listed) for name, listed in projects.items()}

    def next_round(self, waiting: list[Owner], bound: Container[int], small: Container[int]) -> list[Owner]:
        """`bound` has the ids of the units that this update has bound before, and `small` those of the small ones."""
        ready: list[Owner] = []
        fresh = sorted((owner for owner in waiting if owner.id not in bound), key=self._layer)
        for _, layer in groupby(fresh, self._layer):
            ready += layer
            if len(ready) >= _LEAST_UNITS:
                break
        ready += [owner for owner in waiting if owner.id in bound and owner.id in small]
        return ready or waiting

    def _layer(self, owner: Owner) -> int:
        """That of the project in the nearest folder above."""
        layers, folder = self._layers[owner.plugin], posixpath.dirname(owner.path)
        while folder and folder not in layers:
            folder = posixpath.dirname(folder)
        return layers.get(folder, 0)


def _layers(projects: Sequence[Project]) -> dict[str, int]:
    """The length of each one's longest chain of references, by its folder."""
    by_name: dict[str, int] = {}
    for project in sorted(projects, key=lambda each: len(each.references or ())):  # it sees all that its references do
        by_name[project.name] = max((by_name.get(name, 0) + 1 for name in project.references or ()), default=0)
    return {project.folder: by_name[project.name] for project in projects}
