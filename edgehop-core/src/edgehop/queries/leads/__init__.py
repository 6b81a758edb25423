"""Leads: signs of a use that no edge accounts for. An answer without any is certain."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Final

from edgehop.model import Node
from edgehop.queries.answers import Assessed, Lead
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Step, walk
from edgehop.queries.leads.payloads import payload_leads
from edgehop.queries.leads.reach import Reach
from edgehop.queries.leads.text import named_in_text
from edgehop.queries.leads.unbound import note_unbound_towards, unbound_leads, unfollowed
from edgehop.queries.leads.unseen import some_users, unseen_users
from edgehop.queries.leads.ways_in import ways_in

__all__ = ["assess", "best", "each_lead", "find_leads", "note_unbound_towards"]

_MAX_LISTED: Final = 5


def find_leads(
    reading: Reading,
    nodes: Sequence[Node],
    *,
    ambiguous: Iterable[Step] = (),
    circumstantial: bool = True,
    thorough: bool = False,
) -> list[Lead]:
    """The leads of these symbols, the most telling first. Give a type with its members.

    `ambiguous` are the steps that the question's own walk did not take. `circumstantial` leads, such as "a serialiser
    may read this", are looked for only where no code but tests uses a symbol, since "unused" is what they refute. So
    is a common name in a file that shows no knowledge of the symbol's type, unless the search is to be `thorough`.
    """
    leads = each_lead(reading, nodes, ambiguous=ambiguous, circumstantial=circumstantial, thorough=thorough)
    return list({(lead.reason, lead.source_doc, lead.line): lead for lead in leads}.values())


def each_lead(
    reading: Reading,
    nodes: Sequence[Node],
    *,
    ambiguous: Iterable[Step] = (),
    circumstantial: bool = True,
    thorough: bool = False,
) -> Iterator[Lead]:
    """The same, with repeats, each looked for only when it is asked for."""
    if not nodes:
        return
    reach = Reach(reading)
    ids = {node.id for node in nodes}
    owners = reading.snapshot.owners(ids)
    outermost = [node for node in nodes if node.id not in owners or owners[node.id].id not in ids]
    direct = walk(reading, ids, "in", reading.roles.dependencies, 1)
    asked = {node.id for node in outermost}

    @cache
    def takes_weak_signs(node: Node) -> bool:
        return node.id in asked and (thorough or not some_users(reading, node))

    yield from payload_leads(reading, outermost)
    yield from unbound_leads(reading, reach, [*nodes, *_mapped_code(reading, nodes)], takes_weak_signs)
    yield from _ambiguous(reading, {step.id: step for step in (*direct.ambiguous.values(), *ambiguous)}.values())
    yield from ways_in(reading, nodes)
    yield from named_in_text(reading, reach, nodes, outermost, takes_weak_signs)
    yield from unfollowed(reading, nodes)
    yield from _only_through_shapes(direct.arrivals)
    if circumstantial:
        yield from (lead for node in outermost for lead in unseen_users(reading, reach, node))
    yield from _not_looked_at(reading, outermost)


def best(leads: Sequence[Lead], limit: int = _MAX_LISTED) -> list[Lead]:
    """A few leads, taken from each kind in turn."""
    by_kind: dict[str, list[int]] = {}
    for position, lead in enumerate(leads):
        by_kind.setdefault(lead.kind, []).append(position)
    in_turn = [position for row in zip_longest(*by_kind.values()) for position in row if position is not None]
    return [leads[position] for position in sorted(in_turn[:limit])]


def assess(reading: Reading, answer: Assessed, leads: Sequence[Lead]) -> None:
    """Have an answer say whether it is certain, and if not, why."""
    answer.certain, answer.leads, answer.total_leads = not leads, best(leads), len(leads)
    # A client that knows nothing of leads reads `incomplete`. The caller notes the unbound and the ambiguous.
    for lead in {lead.kind: lead for lead in reversed(answer.leads)}.values():
        if lead.kind not in ("unbound", "ambiguous"):
            reading.note(lead.reason)


def _mapped_code(reading: Reading, nodes: Sequence[Node]) -> list[Node]:
    """The users of an entity's property count as those of its column, and so do the uses that could not be bound."""
    ids = [node.id for node in nodes if node.language in ("sql", "config")]
    return list(reading.nodes(walk(reading, ids, "in", reading.roles.both_ways, 1).steps).values())


def _ambiguous(reading: Reading, steps: Iterable[Step]) -> Iterator[Lead]:
    for step in steps:
        assert step.edge and step.previous
        source, target = (reading.ref(reading.snapshot.node(id_)) for id_ in (step.id, step.previous.id))
        line = next(iter(step.edge.lines), None)
        yield Lead("ambiguous", f"{source} may mean {target}, among others.", step.edge.source_doc, line, target)


def _only_through_shapes(uses: Sequence[Step]) -> Iterator[Lead]:
    """A shape is our sketch of a package, in whichever version. An answer that rests on nothing else is a guess."""
    edges = [step.edge for step in uses if step.edge]
    if edges and all(edge.rule == "package-shape" for edge in edges):
        reason = "Its only uses are bound through a sketch of a package that is not restored."
        yield Lead("unchecked", reason, edges[0].source_doc, next(iter(edges[0].lines), None))


def _not_looked_at(reading: Reading, nodes: Sequence[Node]) -> Iterator[Lead]:
    """What keeps any answer of this graph from being certain."""
    branch, index = reading.graph.branch, reading.text_index
    if branch.origin == "import":
        yield Lead("unchecked", "This graph was imported: it has no record of unbound calls or skipped files.")
    elif index is None and branch.extractors:
        yield Lead("unchecked", "The text of its files was not searched; run 'edgehop index' where they are.")
    if reading.view.stale:
        yield Lead("unchecked", "The graph may be behind the files.")
    for problem in branch.problems:
        if problem.path.endswith("/"):
            yield Lead("unchecked", f"This folder was skipped: {problem.reason}.", problem.path)
    if index and (closed := reading.remembered("never opened", index.never_opened)):
        reasons = {problem.path: problem.reason for problem in branch.problems}
        extractors = {name for path in {node.source_doc for node in nodes} for name in index.extractors_of(path or "")}
        for holder in closed:
            # A minified file is built from the sources, or is another project's.
            if holder.extractor in extractors and "minified" not in (reason := reasons.get(holder.path, "")):
                yield Lead("unchecked", f"This file was skipped: {reason}.", holder.path)
