"""The places in the source behind a line of a map."""

from collections.abc import Collection, Mapping
from typing import Any

from edgehop.queries import QueryContext
from edgehop_web.scenes.maps import GROUPINGS, dependency_types, groups, stand_ins
from edgehop_web.scenes.shapes import Shape
from edgehop_web.scenes.system import MAX_SITES, Site, names_of, sites_of


class Sites(Shape):
    sites: list[Site]
    total: int


def sites(context: QueryContext, source: str, target: str, group: str | None = None) -> Sites:
    """From one card to another: two groups, or two of the types and modules inside `group`."""
    if source.startswith("application:"):
        lines = [each for each in context.system().traffic if (each.source, each.target) == (source, target)]
        found = [site for each in lines for site in sites_of(context, each.sites, each.type, each.trust)]
    else:
        card_of = stand_ins(context, (source, target), group)
        found = edge_sites(context, *({id_ for id_ in card_of if card_of[id_] == end} for end in (source, target)))
    found.sort(key=lambda site: (site.source_doc or "", site.line or 0, site.label))
    return Sites(found[:MAX_SITES], len(found))


def stored_sites(context: QueryContext, position: Mapping[str, int]) -> dict[str, Any]:
    """What a standalone file needs to answer the same. It names a symbol by its position."""

    def members(card_of: Mapping[str, str]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for id_, card in card_of.items():
            found.setdefault(card, []).append(position[id_])
        return found

    whole = {"": members(stand_ins(context, groups(context, "projects"), None))}
    whole[""] |= members(stand_ins(context, groups(context, "communities"), None))
    every_group = [id_ for grouping in GROUPINGS for id_ in groups(context, grouping)]
    ends = {(each.source, each.target) for each in context.system().traffic}
    return {
        "system": {f"{source} {target}": sites(context, source, target) for source, target in sorted(ends)},
        "members": whole | {id_: members(stand_ins(context, (), id_)) for id_ in every_group},
        "types": sorted(dependency_types(context)),
    }


def edge_sites(context: QueryContext, sources: Collection[str], targets: Collection[str]) -> list[Site]:
    edges = [edge for edge in context.graph.edges(sources, "out", dependency_types(context)) if edge.target in targets]
    names = names_of(context, (end for edge in edges for end in (edge.source, edge.target)))
    holders = context.nodes(edge.source for edge in edges)
    found = []
    for edge in edges:
        holder = holders[edge.source]
        # An edge without lines, such as that to a base class, stands at its source's declaration.
        path, lines = (edge.source_doc, edge.lines) if edge.lines else (holder.source_doc, (holder.line,))
        found += [Site(names[edge.target], names[holder.id], holder.id, path, n, edge.type, edge.trust) for n in lines]
    return found
