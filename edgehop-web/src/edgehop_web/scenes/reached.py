"""The lists of the routes, pages and tests that a change reaches."""

from collections.abc import Mapping, Sequence

from edgehop.queries import Changes, Impact, QueryContext
from edgehop_web.scenes.shapes import Listing, Scene, listing


def surfaces(context: QueryContext, scene: Scene, found: Impact | Changes, tests_title: str) -> list[Listing]:
    def listed(title: str, name: str, details: Sequence[tuple[str, str | None]]) -> list[Listing]:
        return listing(context, title, details, found.totals.get(name, 0), figure=name)

    pages = listed("Pages", "pages", [(page.id, page.routes[0]) for page in found.pages])
    drawn = {card.id for card in scene.cards}
    holders = {id_: owner.id for id_, owner in context.owners(drawn).items()} if pages else {}
    for entry in (entry for each in pages for entry in each.entries):
        entry.through = _shown_by(context, entry.card.id, drawn, holders) or None
    return [
        *listed("Routes", "routes", [(route.symbol.id, route.route) for route in found.routes]),
        *pages,
        *listed(tests_title, "tests", [(test.id, None) for test in found.tests]),
    ]


def aside(context: QueryContext, found: Impact | Changes) -> list[Listing]:
    """What is joined to it by a note, and so is no dependent."""
    noted = found.see_also if isinstance(found, Impact) else []
    documents = context.nodes(hit.id for hit in found.documents)  # a deleted one is not in this graph
    topics = {name: each.topic or name for name, each in context.edge_types.items()}
    return [
        *listing(context, "Documents to update", [(id_, None) for id_ in documents]),
        *listing(context, "See also", [(hit.id, topics.get(hit.edge_type)) for hit in noted]),
    ]


def _shown_by(context: QueryContext, page: str, drawn: set[str], holders: Mapping[str, str]) -> list[str]:
    """The drawn symbols for which a page is listed: its own, and those of the components that it renders."""
    rendering = [name for name, each in context.edge_types.items() if each.topic == "renders"]
    components, frontier = {page}, {page}
    while frontier:
        frontier = {edge.target for edges in context.edges(frontier, "out", rendering).values() for edge in edges}
        frontier -= components
        components |= frontier
    return sorted(id_ for id_ in drawn if id_ in components or holders.get(id_) in components)
