"""The system map: the applications and databases, and the traffic between them."""

import os.path
import re
from collections.abc import Iterable
from typing import Final

from edgehop.queries import Component, QueryContext, TrafficSite
from edgehop_web.scenes.shapes import Card, Link, MapScene, Shape, cards_of

MAX_SITES: Final = 2000
_LONG_PREFIX: Final = 9  # letters
_IMPORTED: Final = "An import has no project files, connections or unmatched requests, so this map is incomplete."


class Site(Shape):
    """A place in the source behind a line."""

    label: str
    holder: str  # the name of the symbol that it stands in
    holder_id: str
    source_doc: str | None = None
    line: int | None = None
    type: str | None = None
    trust: str | None = None


class SystemScene(MapScene, kw_only=True):
    unfollowed: dict[str, list[Site]]  # by the id of an application's card
    unattributed: list[Site]


def system_map(context: QueryContext) -> MapScene | None:
    system = context.system()
    if not system.applications:
        return None
    prefix = _shared_prefix([each.name for each in system.applications])
    unfollowed = {each.id: sites_of(context, each.unfollowed) for each in system.components if each.unfollowed}
    return SystemScene(
        title=context.repo.name,
        cards=[_card(each, prefix) for each in system.components],
        links=[Link(each.source, each.target, each.type, each.trust, count=len(each.sites)) for each in system.traffic],
        roots=[],
        flow=[],
        noun="parts",
        grouping="system",
        leading=len(system.components),
        remarks=["An arrow runs from sender to receiver. Click a line for the code behind it."],
        figures={
            "applications": len(system.applications),
            "databases": len(system.components) - len(system.applications),
            "not followed": sum(map(len, unfollowed.values())),
        },
        notes=[_IMPORTED] if context.graph.branch.origin == "import" else [],
        unfollowed=unfollowed,
        unattributed=sites_of(context, system.unattributed),
    )


def sites_of(
    context: QueryContext, sites: Iterable[TrafficSite], type_: str | None = None, trust: str | None = None
) -> list[Site]:
    sites = list(sites)
    names = names_of(context, (site.source for site in sites))
    return [Site(s.label, names[s.source], s.source, s.source_doc, s.line, type_, trust) for s in sites]


def names_of(context: QueryContext, ids: Iterable[str]) -> dict[str, str]:
    """A member's name comes with its type's."""
    names = {}
    for card in cards_of(context, ids):
        is_member = card.owner and card.kind not in ("NamedType", "Namespace")
        names[card.id] = f"{card.owner}.{card.title}" if is_member else card.title
    return names


def _card(component: Component, prefix: str) -> Card:
    is_database = component.kind == "database"
    return Card(
        component.id,
        component.name.replace(prefix, "") if is_database else component.name.removeprefix(prefix),
        "Group",
        component.kind,
        name=component.technology if is_database else component.folder,
        flavor=component.kind,
        language=None if is_database else component.technology,
        size=len(component.members),
        unfollowed=len(component.unfollowed),
    )


def _shared_prefix(names: list[str]) -> str:
    """Such as "acme-shop-", which would leave no room on a card for the rest."""
    words = re.match(r".*[-_.]", os.path.commonprefix(names))  # noqa: RUF071 - they are no paths
    return words[0] if words and len(names) > 1 and len(words[0]) >= _LONG_PREFIX else ""
