"""What an endpoint gains from the groups around it, and from the rules of its application."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from edgehop import Fact, facts
from edgehop.surfaces.http.applications import Applications
from edgehop.surfaces.http.constraints import plain_version

MAX_PREFIXES = 64  # of one group: mounts that nest could multiply without end
UNKNOWN = "{}"


def join(prefix: str, template: str) -> str:
    return f"{prefix}/{template.removeprefix('~').strip('/')}".strip("/")


class Place(NamedTuple):
    prefix: str = ""
    scopes: tuple[str, ...] = ()  # the innermost first


class Groups:
    """The places at which each group of routes is mounted."""

    def __init__(self, mounts: Iterable[Fact]) -> None:
        self._mounts: dict[str, list[facts.HttpMount]] = defaultdict(list)
        for mount in (fact.read(facts.HttpMount) for fact in mounts):
            self._mounts[mount.group].append(mount)
        self._places: dict[str, list[Place]] = {}

    def places(self, group: str | None) -> list[Place]:
        if group is None or group not in self._mounts:
            return [Place()]
        if group not in self._places:
            self._places[group] = []  # a group that is mounted within itself gains nothing by it
            mounts = self._mounts[group]
            real = [mount for mount in mounts if not mount.fallback]
            # Of the fallbacks, one in a group that is mounted says the most.
            guessed = [mount for mount in mounts if mount.parent in self._mounts]
            found = dict.fromkeys(
                Place(join(outer.prefix, mount.prefix), (*mount.scopes, *outer.scopes))
                for mount in real or guessed or [each for each in mounts if each.parent is None]
                for outer in self.places(mount.parent)
            )
            self._places[group] = list(found)[:MAX_PREFIXES] or [Place()]
        return self._places[group]


class Rules:
    def __init__(self, rules: Iterable[Fact], applications: Applications) -> None:
        self._applications = applications
        self._by_scope: dict[str, list[tuple[str, facts.HttpRule]]] = defaultdict(list)
        for fact in rules:
            rule = fact.read(facts.HttpRule)
            self._by_scope[rule.scope].append((applications.home(fact.path), rule))

    def of(self, scopes: Iterable[str], application: str) -> list[facts.HttpRule]:
        found = []
        for scope in scopes:
            for home, rule in self._by_scope.get(scope, ()):
                if not scope.startswith("*") or application in (home, *self._applications.references(home)):
                    found.append(rule)
                elif rule.authorization and home in self._applications.references(application):
                    # A library says it, and we cannot tell which of its applications ask it to.
                    found.append(facts.HttpRule(scope, UNKNOWN, is_fallback=True))
        return found


def authorization(endpoint: facts.HttpEndpoint, rules: Sequence[facts.HttpRule]) -> str | None:
    """All that is required of a user, since requirements add up. None if it is not known."""
    demands = [endpoint.authorization, *(rule.authorization for rule in rules if not rule.is_fallback)]
    if "anonymous" in demands:
        return "anonymous"
    if not any(demands):
        demands = [rule.authorization for rule in rules]
    if not any(demands):
        return "anonymous" if endpoint.is_open else None
    parts = dict.fromkeys(part for demand in demands if demand for part in demand.split(", "))
    named = [part for part in parts if part != "authenticated"] or list(parts)
    if named == [UNKNOWN]:
        return "authenticated, unknown" if len(parts) > 1 else None
    return ", ".join("unknown" if part == UNKNOWN else part for part in named)


def versions(endpoint: facts.HttpEndpoint, rules: Sequence[facts.HttpRule]) -> tuple[tuple[str, ...], bool]:
    """The API versions that it serves (none for any), and whether it is mapped to them itself."""
    mapped = [version for rule in rules if rule.is_mapped for version in rule.versions]
    found = mapped or [*endpoint.versions, *(version for rule in rules for version in rule.versions)]
    if any(version == "*" or UNKNOWN in version for version in found):
        return (), False
    return tuple(dict.fromkeys(map(plain_version, found))), bool(mapped) or endpoint.is_mapped
