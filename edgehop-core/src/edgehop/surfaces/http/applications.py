"""Which project a file lies in, and whose routes its requests mean."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from edgehop import Fact, facts

Scope = frozenset[str]  # the names of projects

_THIS_MACHINE = re.compile(r"^(?:127\.0\.0\.1|0\.0\.0\.0|10\.0\.2\.2|host\.docker\.internal|\[::1?\]|[*+]|\{\})(?=:)")


class Applications:
    def __init__(self, projects: Iterable[Fact], services: Iterable[Fact]) -> None:
        self._by_folder: dict[str, list[facts.ProjectFact]] = defaultdict(list)
        self._references: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_host: dict[str, set[str]] = defaultdict(set)
        self._unnamed: set[str] = {""}
        for fact in projects:
            project = fact.read(facts.ProjectFact)
            self._by_folder[fact.path].append(project)
            self._references[project.name].update(project.references)
            for name in (project.name, posixpath.basename(fact.path)):
                self._by_name[_letters(name)].add(project.name)
            for address in project.addresses:
                self._by_host[_host(address.partition("//")[2].partition("/")[0])].add(project.name)
            if project.name in (".", "package.json"):
                self._unnamed.add(project.name)
        self._orchestrators: set[str] = set()  # these reference applications to run them, and host no routes
        for fact in services:
            service = fact.read(facts.HttpService)
            named = self._by_name[_letters(service.application)] if service.application else {self.home(fact.path)}
            self._by_host[_host(service.host)].update(named)
            self._orchestrators |= {self.home(fact.path)} - named

    def home(self, path: str) -> str:
        """The nearest project of a file's language, else of any; "" if there is none."""
        around = list(self._around(path))
        own = [project for project in around if path.endswith(tuple(project.suffixes))]
        return next((project.name for project in own or around), "")

    def shown(self, name: str) -> str | None:
        return None if name in self._unnamed else name

    def references(self, name: str) -> Scope:
        return frozenset(self._references.get(name, ()))

    def at(self, host: str) -> Scope:
        """The application that a host stands for, with its libraries. Aspire writes `_endpoint.service`."""
        if not host:  # an address that is empty or malformed must not claim every bare path
            return frozenset()
        name = re.sub(r"^_[^.]*\.|\.(?:[\w-]+\.svc.*|internal|local)$", "", host.partition(":")[0])
        found = self._by_host.get(_host(host)) or self._by_host.get(name)
        if not found and name and "{" not in name and name != "localhost":
            found = self._by_name.get(_letters(name))
        return self._with_libraries(found or ())

    def nearest_first(self, path: str) -> list[Scope]:
        """Where a page looks for what it links to: in the projects that hold it, then in those that host these."""
        own = list(dict.fromkeys([self.home(path), *(project.name for project in self._around(path))]))
        hosts = [name for name, seen in self._references.items() if not seen.isdisjoint(own)]
        hosts = [name for name in hosts if name not in self._orchestrators]
        scopes = [frozenset(own[:1]), *(self._with_libraries([name]) for name in own), self._with_libraries(hosts)]
        return list(dict.fromkeys(filter(None, scopes)))

    def _with_libraries(self, names: Iterable[str]) -> Scope:
        return frozenset(each for name in names for each in (name, *self.references(name)))

    def _around(self, path: str) -> Iterator[facts.ProjectFact]:
        while path:
            path = path.rpartition("/")[0]
            yield from self._by_folder.get(path, ())


def _host(host: str) -> str:
    return _THIS_MACHINE.sub("localhost", host.lower())


def _letters(name: str) -> str:
    """`Catalog.API`, `Catalog_API` and `catalog-api` are one name."""
    return re.sub(r"[\W_]", "", name).lower()
