"""Who calls a member of a package or of the framework. It is no node, so its callers keep its qualified name."""

from msgspec.structs import replace

from edgehop.model import CALLS_OUTSIDE, Edge, Unbound
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Step, walk
from edgehop.spelling import parse


def calls_outside(reading: Reading, text: str) -> list[Unbound]:
    """The calls whose target has the text among its dotted parts, case aside: a member, a type or a namespace."""
    wanted = f".{'.'.join(parse(text.strip()).segments).lower()}."
    return [row for row in reading.graph.unbound(type=CALLS_OUTSIDE) if wanted in f".{row.name.lower()}."]


def steps_from(reading: Reading, rows: list[Unbound], depth: int, *, dispatch: bool, ambiguous: bool) -> list[Step]:
    """A step for each call, whose `previous` is the name that it calls; then those to the callers' callers."""
    steps = [
        Step(row.source, 1, Edge("CALLS", row.source, row.name, "extracted", row.source_doc, row.lines), Step(row.name))
        for row in sorted(rows, key=lambda row: row.name)
    ]
    if depth > 1:
        starts = sorted({row.source for row in rows})
        further = walk(reading, starts, "in", reading.roles.calls, depth - 1, dispatch=dispatch, ambiguous=ambiguous)
        steps += [replace(step, depth=step.depth + 1) for step in further.steps.values()]
    return steps
