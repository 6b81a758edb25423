"""What may hide behind an answer: calls that were not bound, and callers that no source shows."""

import re
from collections.abc import Collection, Sequence
from typing import Final

from edgehop.model import Node, Unbound
from edgehop.queries.engine.reading import Reading, plural
from edgehop.queries.engine.traversal import CROSS_TIER_TYPES, closeness
from edgehop.spelling import TOP_LEVEL_MAIN, tier_of

SERVES: Final = "SERVES"  # the type of the unbound rows that give a lambda endpoint's route and lines
MAX_LISTED: Final = 10  # of the ambiguous and of the unbound calls, in one answer
MAX_MENTIONED: Final = 4  # of the unbound calls, where they are an aside
MAIN_NAMES: Final = ("Main", "main", TOP_LEVEL_MAIN)
_TYPE_ARGUMENTS: Final = re.compile(r"<[^<>]*>|\([^()]*\)")
_INTERFACE: Final = re.compile(r"\bI[A-Z]\w*")


def unbound_towards(reading: Reading, nodes: Sequence[Node]) -> list[Unbound]:
    """The unbound calls that bear the name of one of the nodes, and so may reach it, nearest first. Notes them."""
    tiers = {tier_of(node.id) for node in nodes}
    names = {node.simple_name for node in nodes if node.kind != "Namespace"}
    rows = [
        row
        for row in reading.graph.unbound(names=names)
        if row.type in CROSS_TIER_TYPES or tier_of(row.source) in tiers
    ]
    if "js" in tiers:
        dotted = reading.cached("unbound JS_CALLS", lambda: reading.graph.unbound(type="JS_CALLS"))
        rows += [row for row in dotted if "." in row.name and row.name.rpartition(".")[2] in names]
    if rows:
        reading.note(f"{_calls(rows)} may also reach this.")
    _note_unknown_requests(reading, nodes)
    home = nodes[0].source_doc if nodes else None
    return sorted(rows, key=lambda r: (-closeness(r.source_doc, home), r.source_doc or "", r.lines, r.source, r.name))


def note_unbound_from(reading: Reading, ids: Collection[str]) -> None:
    """Own up to the calls that these nodes make and that lead nowhere in the graph."""
    if rows := [row for row in reading.graph.unbound(sources=ids) if row.type != SERVES]:
        reading.note(f"{_calls(rows)} could not be followed.")


def note_ambiguous(reading: Reading, count: int) -> None:
    """Own up to the symbols that only an ambiguous edge leads to."""
    if count:
        reading.note(f"Ambiguous edges to {plural(count, 'more symbol')} were not followed; 'ambiguous' follows them.")


def note_unseen_callers(reading: Reading, node: Node) -> None:
    """Say why a symbol that nothing leads to may be in use all the same."""
    reading.note(_entry_point(reading, node) or "Use by reflection, a framework or another repository does not show.")


def outside_interfaces(reading: Reading, member: Node, owner: Node) -> list[str]:
    """Those of a framework or package that a C# member could be implementing."""
    modifiers = (member.signature or "").split()
    if tier_of(member.id) or member.kind not in ("Method", "Property", "Event") or "public" not in modifiers:
        return []
    if member.flavor == "constructor" or reading.snapshot.neighbours(member.id, "out", "METHOD_IMPLEMENTS"):
        return []
    header, count = owner.signature or "", 1
    while count:
        header, count = _TYPE_ARGUMENTS.subn("", header)
    listed = _INTERFACE.findall(header.partition(" where ")[0].partition(":")[2])
    own = {node.simple_name for node in reading.snapshot.neighbours(owner.id, "out", "IMPLEMENTS", "INHERITS")}
    return [name for name in listed if name not in own]


def _note_unknown_requests(reading: Reading, nodes: Sequence[Node]) -> None:
    verbs = {route.partition(" ")[0] for node in nodes if node.kind != "NamedType" for route in node.routes}
    count = 0
    for row in reading.graph.unbound(type="HTTP_CALLS") if verbs else ():
        verb, _, url = row.name.partition(" ")
        if not url.strip("/{}") and (verb in verbs or "*" in (verb, *verbs)):
            count += len(row.lines) or 1
    if count:
        reading.note(f"{plural(count, 'request')} to an unknown address may also reach this (see 'routes').")


def _entry_point(reading: Reading, node: Node) -> str | None:
    if node.routes and node.kind == "NamedType":
        return f"The router shows this page at {', '.join(node.routes[:3])}."
    if node.routes:
        return f"The web framework calls this for {', '.join(node.routes[:3])}, whoever sends the request."
    if node.is_test:
        return "The test runner calls this."
    if node.kind == "Method" and node.simple_name in MAIN_NAMES:
        return "This is a program's entry point."
    if node.flavor == "constructor":
        return "A constructor may be called by dependency injection or a serialiser, which does not show."
    if "override " in (node.signature or "") and not reading.snapshot.neighbours(node.id, "out", "OVERRIDES"):
        return "This overrides a member of a framework or package, which may call it."
    owner = reading.snapshot.owners([node.id]).get(node.id)
    if owner and owner.is_component:
        return "The framework calls a component's lifecycle members and sets its parameters, which does not show."
    return _through_owner(reading, node, owner) if owner and owner.kind == "NamedType" else None


def _through_owner(reading: Reading, member: Node, owner: Node) -> str | None:
    """How a framework may come to call a member of a type that it was handed, as middleware is."""
    if interfaces := outside_interfaces(reading, member, owner):
        return f"Its type implements {', '.join(interfaces)} of a framework or package, which may call it."
    if member.kind != "Method" or "public" not in (member.signature or "").split():
        return None
    members = [each.id for each in reading.snapshot.neighbours(owner.id, "out", "CONTAINS")]
    uses = reading.snapshot.edges([owner.id], "in", frozenset(["USES"]))[owner.id]
    touched = reading.snapshot.edges(members, "in", frozenset(["CALLS", "USES"]))
    handled = {*members, *(edge.source for edges in touched.values() for edge in edges)}
    if use := next((edge for edge in uses if edge.source not in handled and edge.lines), None):
        return f"Its type is named at {use.source_doc}:{use.lines[0]}, and may be handed to a framework that calls it."
    return None


def _calls(rows: Sequence[Unbound]) -> str:
    names = sorted({row.name for row in rows})
    listed = ", ".join(f"`{name}`" for name in names[:5]) + (", …" if len(names) > 5 else "")
    return f"{plural(sum(len(row.lines) or 1 for row in rows), 'unbound call')} named {listed}"
