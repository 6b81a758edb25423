"""Leads in the languages where a name alone ties two members: Go's interfaces, and all of Python."""

from collections.abc import Iterator
from typing import Final

from edgehop.model import Node
from edgehop.queries.answers import Lead
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import walk
from edgehop.queries.renaming.planning import Plan
from edgehop.spelling import tier_of

_HIERARCHY_DEPTH: Final = 50
# Any other decorator may register a function under its name, as a fixture, a command or an endpoint.
_PLAIN_DECORATORS: Final = (
    "abstractmethod asynccontextmanager cache cached_property classmethod contextmanager deleter final getter "
    "lru_cache overload override parametrize property setter staticmethod wraps"
)


def leads(reading: Reading, plan: Plan) -> Iterator[Lead]:
    subject = next(iter(plan.nodes.values()))
    tier = tier_of(subject.id)
    for path, line, _ in sorted(plan.unsure):
        yield Lead("unbound", f"`{plan.old}` here may have to match it, though no binding says so.", path, line)
    if tier not in ("py", "go"):
        return
    others = [n for n in reading.snapshot.named(plan.old) if n.id not in plan.nodes and tier_of(n.id) == tier]
    owners = reading.snapshot.owners([*plan.nodes, *(node.id for node in others)])
    types = {id_: owner for id_, owner in owners.items() if owner.kind == "NamedType"}
    own_types = [types[id_] for id_ in plan.nodes if id_ in types]
    namesakes = [node for node in others if node.id in types] if own_types else []
    for node in namesakes:
        if any(_may_stand_in(reading, own, types[node.id]) for own in own_types):
            reason = f"{reading.ref(node)} may stand in for it, or it for that, by the name alone."
            yield Lead("ambiguous", reason, node.source_doc, node.line)
    edited = {(edit.source_doc, edit.line, edit.column) for edit in plan.edits}
    for place in sorted(plan.inferred) if own_types else ():
        if namesakes or place not in edited:
            path, line, _ = place
            yield Lead("ambiguous", f"The object whose `{plan.old}` is used here may be of several types.", path, line)
    for node in plan.nodes.values():
        for decorator in node.attributes if tier == "py" and node.kind == "Method" else ():
            if decorator.name not in _PLAIN_DECORATORS.split():
                yield Lead("framework", f"@{decorator.name} may register it by its name.", node.source_doc, node.line)


def _may_stand_in(reading: Reading, one: Node, other: Node) -> bool:
    if tier_of(one.id) == "go":  # the types that satisfy an interface are in its family already
        return one.flavor == other.flavor == "interface"
    if "protocol" in (one.flavor, other.flavor):
        return True
    below_one, below_other = (
        walk(reading, [type_.id], "in", ("INHERITS",), _HIERARCHY_DEPTH, dispatch=False).steps for type_ in (one, other)
    )
    return not set(below_one).isdisjoint(below_other)  # as mixins of one class, one hides the other
