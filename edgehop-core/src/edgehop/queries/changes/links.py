"""What an edit does to the edges of code that it did not touch."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from edgehop.model import Edge, Node
from edgehop.queries.changes.comparison import Comparison, in_order
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Step, walk


class LostLink(Struct):
    """A request, interop call or message that no longer arrives where it did."""

    edge: Edge  # of the old graph, with the lines where its lost sites now are
    source: Node
    former_target: Node


def lost_links(before: Reading, after: Reading, found: Comparison) -> list[LostLink]:
    """Over the whole graph, since a route may be made of a constant or a prefix that is far from its handler."""
    now = {(edge.type, edge.source, edge.target): edge for edge in after.graph.all_edges(after.roles.crossing)}
    edited = {node.id for node in found.changed}
    lost = []
    for edge in sorted(before.graph.all_edges(after.roles.crossing), key=lambda edge: (edge.source, edge.target)):
        source_id, target_id = found.current_id(edge.source), found.current_id(edge.target)
        kept = now.get((edge.type, source_id, target_id))
        if kept and kept.trust == "ambiguous" and edge.trust != "ambiguous":
            kept = None
        if kept and len(kept.lines) >= len(edge.lines):
            continue
        if not (source := after.nodes([source_id]).get(source_id)):
            continue
        if source_id in edited:
            lines = _newly_unbound(before, after, edge, source)
            # An edited caller that leaves no loose end was meant to stop. But a handler may now wait in vain.
            is_abandoned = edge.type == "MESSAGE_CALLS" and not kept and after.nodes([target_id])
            if not lines and not is_abandoned:
                continue
        else:
            shift = (source.line or 0) - (before.snapshot.node(edge.source).line or 0)
            lines = tuple(line + shift for line in edge.lines if not kept or line + shift not in kept.lines)
        lost.append(LostLink(replace(edge, lines=lines), source, before.snapshot.node(edge.target)))
    return lost


def _newly_unbound(before: Reading, after: Reading, edge: Edge, source: Node) -> tuple[int, ...]:
    known = {row.name for row in before.graph.unbound(sources=[edge.source], type=edge.type)}
    rows = after.graph.unbound(sources=[source.id], type=edge.type)
    return tuple(sorted({line for row in rows if row.name not in known for line in row.lines}))


def stranded(before: Reading, after: Reading, found: Comparison, reached: Iterable[Step]) -> list[Step]:
    """The unedited users of a former signature that have no edge to the new one, each with the edge that it had."""
    settled = {node.id for node in (*found.changed, *found.added)} | {step.id for step in reached if step.depth == 1}
    steps = []
    for step in walk(before, [*found.successors], "in", before.roles.dependencies, 1).steps.values():
        user = after.nodes([step.id]).get(step.id)
        if user and user.id not in settled and step.edge and step.previous:
            shift = (user.line or 0) - (before.snapshot.node(step.id).line or 0)
            edge = replace(step.edge, lines=tuple(line + shift for line in step.edge.lines))
            steps.append(Step(user.id, 1, edge, Step(found.current_id(step.previous.id))))
    return steps


def rebound(before: Reading, after: Reading, found: Comparison) -> list[Node]:
    """The symbols whose text is as it was, but whose names mean other symbols since their file's imports changed."""
    edited = {node.id for node in (*found.changed, *found.added)}
    nodes = {node.id: node for node in after.graph.declared_in(found.outside.keys()) if node.id not in edited}
    was, now = _targets(before, nodes), _targets(after, nodes)
    gone = {node.id for node in found.deleted}
    return in_order(node for id_, node in nodes.items() if {*map(found.current_id, was[id_] - gone)} != now[id_])


def _targets(reading: Reading, ids: Collection[str]) -> dict[str, set[str]]:
    edges = reading.snapshot.edges(ids, "out", reading.roles.dependencies - reading.roles.crossing)
    return {id_: {edge.target for edge in edges[id_]} for id_ in ids}
