"""Who uses what is not called: a property, a field, a type, a table or a setting."""

from collections.abc import Iterable

from msgspec.structs import replace

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Step, Walk, walk

_NOT_CODE = ("sql", "config")


def walk_users(
    reading: Reading, nodes: list[Node], access: str | None, depth: int, *, dispatch: bool, ambiguous: bool
) -> Walk:
    """The users of a symbol, given with its members, and then their callers.

    A table or setting is also used through the code that maps to it, so the users of that code count as its own.
    """
    roles = reading.roles
    ids, types = {node.id for node in nodes}, roles.dependencies - roles.both_ways
    mapped = []
    if nodes[0].language in _NOT_CODE:
        mapped = list(walk(reading, ids, "in", roles.both_ways, 1, ambiguous=ambiguous).steps.values())
    starts = ids | {step.id for step in mapped}
    if nodes[0].language == "sql":
        starts -= _shared_among_tables(reading, [step.id for step in mapped])
    direct = walk(reading, starts, "in", types, 1, dispatch=dispatch, ambiguous=ambiguous)
    uses = [step for step in _with_access(direct.arrivals, access) if step.id not in ids]
    first_steps = _merged(uses if access else [*mapped, *uses])
    found = walk(reading, ids, "in", [], 1, first_steps=first_steps)
    if depth > 1:
        users = [step.id for step in first_steps]
        further = walk(reading, users, "in", roles.calls, depth - 1, dispatch=dispatch, ambiguous=ambiguous)
        found.steps |= {id_: replace(step, depth=step.depth + 1) for id_, step in further.steps.items()}
        found.ambiguous |= {id_: replace(step, depth=step.depth + 1) for id_, step in further.ambiguous.items()}
    found.ambiguous |= {step.id: step for step in _with_access(direct.ambiguous.values(), access)}
    return found


def _shared_among_tables(reading: Reading, ids: list[str]) -> set[str]:
    """Those that map to several tables, as a base class's `Id` does. A use of one does not say which it is about."""
    edges = reading.snapshot.edges(ids, "out", reading.roles.both_ways)
    shared = {id_ for id_ in ids if len(edges[id_]) > 1}
    if shared:
        refs = ", ".join(sorted(reading.ref(node) for node in reading.nodes(shared).values()))
        reading.note(f"The users of what also maps to other tables are not listed: {refs}.")
    return shared


def _with_access(steps: Iterable[Step], access: str | None) -> list[Step]:
    """The steps cut down to the sites that "read" or "write"."""
    if access is None:
        return list(steps)
    kept = []
    for step in steps:
        if step.edge and (step.edge.type == "USES" or step.edge.write_lines):
            wanted = step.edge.write_lines if access == "write" else step.edge.read_lines
            if lines := tuple(line for line in step.edge.lines if line in wanted):
                kept.append(replace(step, edge=replace(step.edge, lines=lines)))
    return kept


def _merged(steps: list[Step]) -> list[Step]:
    """One step for each user, with the sites of all its equally trusted edges, as it may use several members."""
    merged: dict[str, Step] = {}
    for step in steps:
        known = merged.setdefault(step.id, step)
        edge, other = known.edge, step.edge
        if edge and other and (edge.source_doc, edge.trust) == (other.source_doc, other.trust):
            merged[step.id] = replace(known, edge=replace(edge, lines=tuple(sorted({*edge.lines, *other.lines}))))
    return list(merged.values())
