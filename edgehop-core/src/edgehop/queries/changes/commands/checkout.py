"""The project files around tests. Paths start at the checkout's top, where the commands are run."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from edgehop import git
from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.suites.suite import Suite

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Checkout:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.suite = reading, Suite(reading)
        self._root = reading.view.root.relative_to(reading.repo.path).as_posix()

    def path(self, node: Node) -> str:
        return posixpath.normpath(posixpath.join(self._root, node.source_doc or ""))

    def text(self, *parts: str) -> str:
        """Empty if there is no such file."""
        return "\n".join(self.reading.source_lines(relative(posixpath.join(*parts), self._root)))

    def has(self, *parts: str) -> bool:
        return os.path.isfile(self.reading.repo.path.joinpath(*parts))

    def folders_with(self, path: str, *names: str) -> list[str]:
        """The folders above a file that hold a file of one of these names, nearest first."""
        return [folder for folder in folders_above(path) if any(self.has(folder, name) for name in names)]

    def nearest(self, node: Node, *names: str) -> str | None:
        return next(iter(self.folders_with(self.path(node), *names)), None)

    @cached_property
    def dotnet_projects(self) -> list[str]:
        repo, paths = self.reading.repo, list[str]()
        for folder in repo.checkouts():
            listing = os.fsdecode(git.run(repo.path / folder, "ls-files", "-zco", "--exclude-standard"))
            paths += [posixpath.join(folder, path) for path in listing.split("\0")]
        return sorted({path for path in paths if path.endswith(".csproj") and self.has(path)})

    def running_classes(self, test: Node) -> list[Node]:
        """A test runs under the name of its class, and under that of each class that inherits it."""
        owner = test if test.kind == "NamedType" else self.suite.owner(test)
        if owner is None:
            return []
        return [heir for heir in self.suite.heirs(owner) if not heir.is_abstract] or [owner]

    def nesting(self, type_: Node) -> list[str]:
        """The names of the types around it, outermost first, and its own."""
        outer = self.suite.owner(type_)
        return [*(self.nesting(outer) if outer else ()), type_.simple_name]


def folders_above(path: str) -> Iterator[str]:
    while path:
        path = posixpath.dirname(path)
        yield path


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
