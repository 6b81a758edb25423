"""Ways in which the old name may be needed where no edit reaches. Each stops a rename that is not forced."""

import re
from collections.abc import Iterator
from typing import Final

from edgehop.model import Node
from edgehop.queries.answers import Lead
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import walk
from edgehop.queries.leads import find_leads
from edgehop.queries.leads.payloads import has_fixed_name, payload_leads
from edgehop.queries.renaming import duck_typing
from edgehop.queries.renaming.files import Sources
from edgehop.queries.renaming.planning import Plan
from edgehop.spelling import tier_of

# The other kinds say that a symbol may be in use, but not that its name is.
_OF_THE_NAME: Final = frozenset(["unbound", "ambiguous", "literal", "unread", "unparsed"])
# The entry points that go by name. Others, such as "is a component's parameter", hold under any.
_BY_NAME: Final = re.compile(
    r"\b(?:overrid|implement|lifecycle|runtime|convention|startup|middleware|handler|generat"
    r"|its library|program starts)"
)


def leads(reading: Reading, sources: Sources, plan: Plan) -> list[Lead]:
    nodes = list(plan.nodes.values())
    found = [lead for lead in find_leads(reading, nodes, circumstantial=False) if lead.kind in _OF_THE_NAME]
    by_name = list(_found_by_name(reading, plan))
    for lead in by_name:
        reading.note(lead.reason)
    return [
        *_counterparts(reading, plan),
        *by_name,
        *_untyped_keys(reading, sources, plan),
        *duck_typing.leads(reading, plan),
        *(lead for lead in found if _keeps_old_name(sources, plan, lead) and not _pins_outside_name(plan, lead)),
        *(
            Lead("unchecked", f"Its encoding is only guessed to be {encoding}, and may not hold '{plan.new}'.", path)
            for path, encoding in sources.guessed_encodings(plan.edits).items()
        ),
    ]


def _counterparts(reading: Reading, plan: Plan) -> list[Lead]:
    """One lead for each, though a property and that of its interface have the same."""
    nodes = [node for node in plan.nodes.values() if not has_fixed_name(node)]
    found = {(lead.source_doc, lead.line): lead for lead in reversed(list(payload_leads(reading, nodes)))}
    return list(reversed(found.values()))


def _keeps_old_name(sources: Sources, plan: Plan, lead: Lead) -> bool:
    """Whether the lead's line would still hold a name that is neither edited nor bound to another symbol."""
    lines = sources.lines(lead.source_doc or "")
    if not lead.line or lead.line > len(lines):
        return True
    edited = {(edit.source_doc, edit.line, edit.column) for edit in plan.edits}
    word = re.compile(rf"(?<![\w$]){re.escape(plan.old)}(?![\w$])", re.IGNORECASE)
    places = [(lead.source_doc, lead.line, match.start() + 1) for match in word.finditer(lines[lead.line - 1])]
    return any(place not in edited and place not in plan.bound for place in places)


def _untyped_keys(reading: Reading, sources: Sources, plan: Plan) -> Iterator[Lead]:
    """In TypeScript, an object literal may meet its type only later, and nothing binds its keys until then."""
    owners = reading.snapshot.owners(plan.nodes)
    shapes = [owner.id for owner in owners.values() if tier_of(owner.id) == "js" and owner.kind == "NamedType"]
    shapes = [id_ for id_ in shapes if reading.snapshot.node(id_).flavor not in ("class", "enum")]
    if not shapes:
        return
    near = walk(reading, shapes, "in", reading.roles.dependencies, 2).steps.values()
    paths = {step.edge.source_doc or "" for step in near if step.edge} | {edit.source_doc for edit in plan.edits}
    key = re.compile(rf"(?:^|[{{,])\s*({re.escape(plan.old)})\s*:(?!\s*(?:string|number|boolean)\b)")  # not a parameter
    known = plan.bound | {(edit.source_doc, edit.line, edit.column) for edit in plan.edits}
    for path in sorted(paths):
        for number, line in enumerate(sources.lines(path), 1):
            if any((path, number, match.start(1) + 1) not in known for match in key.finditer(line)):
                yield Lead("unbound", f"An object of no known type has the key `{plan.old}`.", path, number)


def _pins_outside_name(plan: Plan, lead: Lead) -> bool:
    """`[JsonPropertyName("Total")]` on `Total` keeps the old name for outsiders, and uses nothing."""
    return lead.kind == "literal" and any(
        node.source_doc == lead.source_doc
        and 0 <= (node.line or 0) - (lead.line or 0) <= len(node.attributes)
        and any(plan.old in (*attribute.arguments, *attribute.named.values()) for attribute in node.attributes)
        for node in plan.nodes.values()
    )


def _found_by_name(reading: Reading, plan: Plan) -> Iterator[Lead]:
    """By a framework: through an interface of its own, by a convention, or in a route."""
    owners = reading.snapshot.owners(plan.nodes)
    for node in plan.nodes.values():
        ref, place = reading.ref(node), (node.source_doc, node.line)
        if (
            node.kind != "NamedType"
            and node.flavor not in ("constructor", "destructor")
            and node.id not in plan.followed
        ):
            for reason in node.entry_points:
                if _BY_NAME.search(reason):
                    yield Lead("framework", f"It {reason}, which may need the old name.", *place, ref)
        if route := _route_with_its_name(reading, node, owners.get(node.id)):
            yield Lead("framework", f"The route {route} may be made from the old name, or bind to it.", *place, ref)


def _route_with_its_name(reading: Reading, node: Node, owner: Node | None) -> str | None:
    """As `[controller]`, `[action]` and a page's `{Parameter}` put it there. A route that spells it out is safe."""
    if node.language not in ("csharp", "razor"):
        return None
    members = reading.snapshot.neighbours(node.id, "out", "CONTAINS")
    name = re.sub(r"(?<=.)(Controller|Async)$", "", node.simple_name).lower()
    if owner and owner.is_component:
        return next((route for route in owner.routes if name in re.findall(r"\{\W*(\w+)", route.lower())), None)
    written = re.findall(r"\w+", repr([each.arguments for each in node.attributes]).lower())
    if name in written or node.is_component:
        return None
    routes = (route for each in (node, *members) for route in each.routes)
    return next((route for route in routes if name in re.findall(r"\w+", route.partition("/")[2].lower())), None)
