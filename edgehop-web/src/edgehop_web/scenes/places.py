"""Where a symbol is written: each of its parts, and the lambdas and requests inside it."""

from collections.abc import Iterable, Sequence

from edgehop import Node
from edgehop.queries import QueryContext
from edgehop_web.scenes.shapes import Scene, Shape


class Span(Shape):
    source_doc: str
    ranges: Sequence[tuple[int, int]]  # first and last lines, ascending


def parts_of(context: QueryContext, node: Node) -> list[Span]:
    """Its declarations, the main one first. The markup of a component or a window declares only members of it."""
    parts = [Span(part.source_doc, [(part.line, part.end_line)]) for part in node.parts]
    if node.kind == "NamedType" and node.language in ("csharp", "razor"):
        in_markup: dict[str, list[int]] = {}
        for member in context.members(node.id):
            if member.source_doc and member.line and all(member.source_doc != part.source_doc for part in parts):
                in_markup.setdefault(member.source_doc, []).extend([member.line, member.end_line or member.line])
        parts += [Span(path, [(min(lines), max(lines))]) for path, lines in sorted(in_markup.items())]
    return parts


def route_lines(context: QueryContext, nodes: Iterable[Node]) -> dict[str, dict[str, Span]]:
    """For each node that has any, its lambda endpoints and its unlinked requests, by their routes."""
    found: dict[str, dict[str, Span]] = {}
    by_id = {node.id: node for node in nodes}
    crossing = {name for name, each in context.edge_types.items() if each.crosses}
    for row in context.graph.unbound(sources=by_id):
        if row.type in crossing and row.source_doc and row.lines:
            found.setdefault(row.source, {})[row.name] = Span(row.source_doc, [(line, line) for line in row.lines])
    for node in by_id.values():
        for route, ranges in context.route_lines(node).items():
            if ranges and node.source_doc:
                found.setdefault(node.id, {})[route] = Span(node.source_doc, sorted(ranges))
    return found


def narrow(context: QueryContext, node: Node, route: str | None) -> str | None:
    """Have the walks from a node start at one of its lambdas or requests. Returns its route, if there is such a one."""
    spans = route_lines(context, [node]).get(node.id, {})
    if route is None:  # the symbol may have been named by a route
        asked = context.confined_to(node)
        return next((name for name, span in spans.items() if asked and sorted(asked) == span.ranges), None)
    if route in spans:
        context.confine(node, spans[route].ranges)
        return route
    if route not in node.routes:
        context.note(f"{node.simple_name} no longer has {route}, so all of it is shown.")
    return None


def label_routes(scene: Scene, root: Node, route: str | None) -> None:
    """A card that holds several lambdas stands for just one where that alone is asked for, or requested."""
    scene.route = route
    entered: dict[str, set[str]] = {}
    for link in scene.links:
        entered.setdefault(link.target, set()).update(link.routes or [""])
    for card in scene.cards:
        requested = entered.get(card.id, set())
        if card.id == root.id:
            card.route = route
        elif len(card.routes) > 1 and len(requested) == 1:
            card.route = next(iter(requested)) or None
