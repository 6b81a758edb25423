"""Execution flows: what runs from an entry point, which is a route, a page, a message handler or a program's start."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.answers import Data, Hit, Page
from edgehop.queries.arguments import Cursor, Limit
from edgehop.queries.engine.caveats import MAIN_NAMES
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Ranges, Step, Walk, sites, walk
from edgehop.queries.routes import own_routes, routes_through

_DEPTH: Final = 6
_PLUMBING: Final = ("constructor", "operator")  # flavors that tell little of what a flow is for
_ENOUGH_NODES: Final = 300  # a walk goes no deeper once it holds this many


class Flow(Data):
    """A chain of calls from an entry point. `edge_types` and `vias` are of the hops between the steps."""

    entry: str
    steps: list[Hit]
    edge_types: list[str]
    vias: list[str | None]
    reach: int | None = None  # how many symbols run from the entry point, at least


class Flows(Page):
    paged = "flows"

    flows: list[Flow]


def flows(reading: Reading, limit: Limit = 30, cursor: Cursor = None) -> Flows:
    """The main chain of calls from each route, page, message handler and program, those across tiers first."""
    found = reading.cached("flows", lambda: _all_flows(reading))
    own = [flow for flow in found if not reading.origins.of(reading.snapshot.node(flow[1][0].id).source_doc)]
    shown, paging = reading.page(own, limit, cursor)
    return Flows([_flow(reading, entry, trail, trail[1:], reach) for entry, trail, reach in shown], **paging)


def flows_reaching(reading: Reading, node: Node, limit: int) -> list[Flow]:
    """The shortest chains from entry points to the node."""
    found = walk(reading, [node.id], "in", reading.roles.dispatched, _DEPTH, until=_has_enough)
    entries = _entry_names(reading, found.steps)
    chains: dict[str, list[Step]] = {}
    for step in found.steps.values():
        assert step.edge is not None
        routes = routes_through(reading, reading.snapshot.node(step.id), sites(step.edge))
        entry = routes[0] if routes else entries.get(step.id)
        trail = step.trail()[::-1]
        if entry and entry not in chains and not any(_registers(reading, each) for each in trail):
            chains[entry] = trail
    # A handler's own chain is the tail of its sender's, and would only crowd that out.
    sent_to = {
        step.edge.target
        for trail in chains.values()
        for step in trail
        if step.edge and step.edge.type == "MESSAGE_CALLS"
    }
    whole = [(entry, trail) for entry, trail in chains.items() if trail[0].id not in sent_to]
    return [_flow(reading, entry, trail, trail[:-1]) for entry, trail in whole[:limit]]


def _registers(reading: Reading, step: Step) -> bool:
    """Whether a step, either way, only ties an endpoint to its route: the call is made later, by a request."""
    if step.edge is None or step.edge.type != "CALLS":
        return False
    source, target = reading.snapshot.node(step.edge.source), reading.snapshot.node(step.edge.target)
    return bool(target.routes) and (not source.routes or target.routes[0] in source.routes)


def _has_enough(found: Walk) -> bool:
    return len(found.steps) >= _ENOUGH_NODES


def _entry_names(reading: Reading, ids: Collection[str]) -> dict[str, str]:
    """What to call each of the nodes that is an entry point other than a route."""
    nodes = {id_: node for id_, node in reading.nodes(ids).items() if node.kind == "Method" and not node.is_test}
    owners = reading.snapshot.owners(nodes)
    callers = reading.snapshot.edges(nodes, "in", reading.roles.calls)
    names = {}
    for id_, node in nodes.items():
        owner = owners.get(id_)
        if owner and owner.kind == "NamedType" and owner.routes:
            names[id_] = f"page {owner.routes[0]}"
        elif node.simple_name in MAIN_NAMES:
            names[id_] = f"start of {node.assembly or node.source_doc}"
        elif any(edge.type == "MESSAGE_CALLS" for edge in callers[id_]):
            names[id_] = f"handler {reading.ref(owner or node)}"
    return names


def _all_flows(reading: Reading) -> list[tuple[str, list[Step], int]]:
    starts: dict[tuple[str, str], list[tuple[str, Ranges]]] = {}  # a page starts from all its methods
    named = _entry_names(reading, _possible_entries(reading))
    owners = reading.snapshot.owners(named)
    for id_, name in named.items():
        starts.setdefault((name, owners[id_].id if id_ in owners else id_), []).append((id_, ()))
    for node in reading.snapshot.all_nodes():
        if node.kind != "NamedType":
            for route, lines in own_routes(reading, node).items():
                starts[route, node.id] = [(node.id, lines)]
    found = []
    for (name, _), entries in starts.items():
        lines_of = {id_: lines for id_, lines in entries if lines}
        run = walk(
            reading, [id_ for id_, _ in entries], "out", reading.roles.calls, _DEPTH, lines=lines_of, until=_has_enough
        )
        if trail := _main_trail(reading, run):
            found.append((name, trail, len(run.steps)))
    return sorted(found, key=lambda flow: (-_crossings(reading, flow[1]), -flow[2], flow[0]))


def _possible_entries(reading: Reading) -> list[str]:
    pages = [node.id for node in reading.snapshot.all_nodes() if node.routes and node.kind == "NamedType"]
    members = reading.snapshot.edges(pages, "out", frozenset(["CONTAINS"]))
    return sorted(
        {edge.target for edges in members.values() for edge in edges}
        | {edge.target for edge in reading.graph.all_edges(["MESSAGE_CALLS"])}
        | {node.id for node in reading.snapshot.all_nodes() if node.simple_name in MAIN_NAMES}
    )


def _main_trail(reading: Reading, run: Walk) -> list[Step]:
    """The chain that crosses most tiers, and then passes through the steps from which most follows."""
    nodes = reading.nodes(run.steps)
    implementations = Counter(step.via for step in run.steps.values())
    telling: dict[str, Step] = {}
    for step in run.steps.values():
        assert step.previous is not None
        node, is_joined = nodes[step.id], step.depth == 1 or step.previous.id in telling
        is_choice = step.via is not None and implementations[step.via] > 1  # which one runs is not known
        if is_joined and not (is_choice or node.is_test or node.flavor in _PLUMBING or _registers(reading, step)):
            telling[step.id] = step
    below: Counter[str] = Counter()
    for step in reversed(telling.values()):
        assert step.previous is not None
        below[step.previous.id] += 1 + below[step.id]
    return max(
        (step.trail() for step in telling.values() if not below[step.id]),
        key=lambda trail: (_crossings(reading, trail), [below[step.id] for step in trail], trail[-1].via is not None),
        default=[],
    )


def _crossings(reading: Reading, trail: Sequence[Step]) -> int:
    return sum(step.edge.type in reading.roles.crossing for step in trail if step.edge)


def _flow(reading: Reading, entry: str, trail: Sequence[Step], hops: Sequence[Step], reach: int | None = None) -> Flow:
    node = reading.snapshot.node
    vias = [hop.via and reading.ref(node(hop.via)) for hop in hops]
    return Flow(
        entry, reading.hits(node(step.id) for step in trail), [h.edge.type for h in hops if h.edge], vias, reach
    )
