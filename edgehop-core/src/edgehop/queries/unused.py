"""Symbols that nothing reaches from an entry point.

Main -> Load          reached
OldJob -> Helper      neither is reached. If OldJob has a lead, so has Helper: OldJob may run after all.
LoadTests -> Seed     only tests reach Seed
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Annotated, Final

from edgehop.model import Node
from edgehop.queries.answers import Answer, Hit, Lead
from edgehop.queries.arguments import About
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import DISPATCH_TYPES
from edgehop.queries.impact import with_members
from edgehop.queries.leads import each_lead
from edgehop.queries.leads.payloads import payload_leads
from edgehop.queries.leads.text import look_up_ahead
from edgehop.queries.leads.ways_in import marking, way_in

_NOT_CODE: Final = ("sql", "config", "markdown", "prisma")  # others use these too, whom no repository shows


class Doubtful(Hit, kw_only=True):
    lead: Lead  # the most telling


class Unused(Answer):
    certain: list[Hit]
    with_leads: list[Doubtful]
    only_tests: list[Hit]
    totals: dict[str, int]


def unused(
    reading: Reading,
    match: Annotated[str | None, About("Part of a path or project")] = None,
    limit: Annotated[int, About("Of each list", between=(1, 100_000), clamp=True)] = 15,
) -> Unused:
    """Symbols that no entry point reaches: certain ones, those with leads, and those that only tests use."""
    graph = _Needs(reading)
    in_use = graph.reached_from(node.id for node in graph.nodes.values() if graph.is_way_in(node))
    tested = graph.reached_from(node.id for node in graph.nodes.values() if graph.is_of_tests(node)) - in_use
    dead = graph.nodes.keys() - in_use - tested
    leads = dict(reading.remembered("leads of the unused", lambda: _leads(reading, graph, dead)))

    def listed(ids: set[str]) -> list[Node]:
        """A type stands for its members."""
        nodes = [graph.nodes[id_] for id_ in ids if graph.owners.get(id_) not in ids]
        wanted = (match or "").lower()
        nodes = [node for node in nodes if wanted in f"{node.source_doc}\n{node.assembly}".lower()]
        nodes = [node for node in nodes if node.kind != "Namespace" and not graph.is_of_tests(node)]
        return sorted(nodes, key=lambda node: (node.source_doc or "", node.line or 0, node.id))

    # What only tests name may still be sent to code that names it in a type of its own.
    for node in listed(tested):
        if lead := next(payload_leads(reading, [node]), None):
            leads[node.id] = lead
    gone = listed(dead | (tested & leads.keys()))
    lists = {
        "certain": [node for node in gone if node.id not in leads],
        "withLeads": [node for node in gone if node.id in leads],
        "onlyTests": listed(tested - leads.keys()),
    }
    return Unused(
        reading.hits(lists["certain"][:limit]),
        [Doubtful(*reading.hit_fields(node), lead=leads[node.id]) for node in lists["withLeads"][:limit]],
        reading.hits(lists["onlyTests"][:limit]),
        {name: len(nodes) for name, nodes in lists.items()},
    )


class _Needs:
    """What must stay if a symbol stays. It errs towards keeping: every edge counts, however doubtful."""

    def __init__(self, reading: Reading) -> None:
        self.nodes = {node.id: node for node in reading.snapshot.all_nodes()}
        self.owners: dict[str, str] = {}
        self.members: dict[str, list[str]] = defaultdict(list)
        self.needs: dict[str, list[str]] = defaultdict(list)
        # Rust keeps its tests in the file of the code that they test.
        self._test_files = {n.source_doc for n in self.nodes.values() if n.is_test and n.language != "rust"}
        self._test_projects = {n.assembly for n in self.nodes.values() if n.is_test and n.language == "csharp"}
        self._test_projects -= {None, *(n.assembly for n in self.nodes.values() if n.routes)}
        for edge in reading.graph.all_edges(reading.roles.dependencies | DISPATCH_TYPES | {"CONTAINS"}):
            if edge.type == "CONTAINS":
                self.owners[edge.target] = edge.source
                self.members[edge.source].append(edge.target)
                self.needs[edge.target].append(edge.source)
                continue
            self.needs[edge.source].append(edge.target)
            is_mock = edge.type in DISPATCH_TYPES and self.is_of_tests(self.nodes[edge.source])
            if (edge.type in DISPATCH_TYPES or edge.type in reading.roles.both_ways) and not is_mock:
                self.needs[edge.target].append(edge.source)
        for member, owner in self.owners.items():
            node = self.nodes[member]
            if node.flavor == "constructor":  # a container may call it
                self.needs[owner].append(member)
            elif node.kind in ("Field", "Property"):  # an initialiser runs whether or not its member is read
                self.needs[owner] += [each for each in self.needs[member] if self.nodes[each].kind == "Method"]

    def is_of_tests(self, node: Node) -> bool:
        is_in_test_project = node.assembly in self._test_projects and "test" in (node.assembly or "").lower()
        return (
            node.is_test or is_in_test_project or (node.source_doc is not None and node.source_doc in self._test_files)
        )

    def is_way_in(self, node: Node) -> bool:
        """A module's own code is one, since any module may be run."""
        is_marked = node.kind not in ("Property", "Field") and marking(node)
        is_offered = node.kind == "Namespace" or node.language in _NOT_CODE or way_in(node) or is_marked
        return bool(is_offered) and not self.is_of_tests(node)

    def reached_from(self, starts: Iterable[str]) -> set[str]:
        queue = list(starts)
        reached = set(queue)
        for id_ in queue:
            fresh = {each for each in self.needs.get(id_, ()) if each not in reached}
            reached |= fresh
            queue += fresh
        return reached


def _leads(reading: Reading, graph: _Needs, dead: set[str]) -> Mapping[str, Lead]:
    """The most telling lead of each unreached symbol that has any: its own, or that of one which needs it."""
    leads: dict[str, Lead] = {}
    needed = {each for id_ in dead for each in graph.needs.get(id_, ())}
    outermost = [id_ for id_ in dead if graph.owners.get(id_) not in dead]
    reading.disregarded = dead
    look_up_ahead(reading, [graph.nodes[id_] for id_ in dead])
    # Those that nothing needs come first, since a lead of theirs spares the search for all that they need.
    for id_ in sorted(outermost, key=lambda id_: (id_ in needed, id_)):
        if id_ in leads:
            continue
        node = graph.nodes[id_]
        whole = with_members(reading, [node])
        if found := next(each_lead(reading, whole, thorough=True), None):
            leads[id_] = found
            passed_on = Lead(
                "circumstantial", f"{reading.ref(node)} needs it, and may be in use.", node.source_doc, node.line
            )
            queue = [each.id for each in whole]
            for current in queue:
                # A dead type that gets a lead is not searched, so any of its members may have one too.
                for other in (*graph.needs.get(current, ()), *graph.members.get(current, ())):
                    if other in dead and other not in leads:
                        leads[other] = passed_on
                        queue.append(other)
    reading.disregarded = set()
    return leads
