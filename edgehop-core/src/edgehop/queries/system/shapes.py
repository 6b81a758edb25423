"""The shapes of the system's description."""

import re
from typing import Final

from msgspec import Struct

from edgehop.queries.answers import Data

_ASIDE: Final = re.compile(r"(?:^|/)(?:examples?|samples?|demos?|docs?)(?:/|$)", re.IGNORECASE)


class TrafficSite(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """A place in the source behind a line."""

    source: str  # the id of the symbol that holds it
    source_doc: str | None
    line: int | None
    label: str  # the route, method, handler or table
    target: str | None = None


class Component(Data):
    """An application or a database."""

    id: str
    name: str
    kind: str  # "front end", "web app", "service", "worker", "program" or "database"
    technology: str | None = None  # an application's language, or a database's engine
    folder: str | None = None
    members: list[str] = []  # the ids of an application's own symbols, or of a database's tables
    unfollowed: list[TrafficSite] = []  # what it sends to a receiver that is not known


class Traffic(Data):
    """All that one component sends another, by one type of edge and with one trust."""

    source: str
    target: str
    type: str
    trust: str
    sites: list[TrafficSite]


class System(Data):
    components: list[Component]
    traffic: list[Traffic]
    unattributed: list[TrafficSite]  # sent by, or to, a library's code that no application is seen to run

    @property
    def applications(self) -> list[Component]:
        return [each for each in self.components if each.kind != "database"]

    @property
    def is_distributed(self) -> bool:
        """Whether there are several applications, and more to them than the tools and samples beside a library."""
        main = [each for each in self.applications if not _ASIDE.search(each.folder or "")]
        return len(main) > 1 and any(each.kind != "program" for each in main)


def in_source_order(sites: list[TrafficSite]) -> list[TrafficSite]:
    return sorted(set(sites), key=lambda site: (site.source_doc or "", site.line or 0, site.label, site.target or ""))
