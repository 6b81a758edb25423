"""Why a planned rename would break the code. It errs towards refusing."""

import re
from collections.abc import Iterator
from typing import Final

from edgehop.model import Node
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import walk
from edgehop.queries.renaming.files import Sources
from edgehop.queries.renaming.planning import Plan
from edgehop.spelling import tier_of

_SHARED_KEYWORDS: Final = (
    "break case catch class const continue default do else enum false finally for if in interface new null private "
    "protected public return static switch this throw true try typeof void while "
)
# By the tier of the ids.
_KEYWORDS: Final = {
    "": _SHARED_KEYWORDS
    + "abstract as base bool byte char checked decimal delegate double event explicit extern fixed float foreach goto "
    "implicit int internal is lock long namespace object operator out override params readonly ref sbyte sealed short "
    "sizeof stackalloc string struct uint ulong unchecked unsafe ushort using virtual volatile",
    "js": _SHARED_KEYWORDS
    + "await debugger delete export extends function implements import instanceof let package super var with yield",
}
_HIERARCHY: Final = ("INHERITS", "IMPLEMENTS")
_HIERARCHY_DEPTH: Final = 50
_COMMENT_OR_STRING: Final = re.compile(r'^\s*/?\*.*|//.*|(?<![$=])"(?:[^"\\@{]|\\.)*"|' + r"'(?:[^'\\]|\\.)*'")
_NAMING_GENERATOR: Final = re.compile(r"[\[,]\s*(ObservableProperty|RelayCommand)\b")
_MAX_LISTED: Final = 10


def find(reading: Reading, sources: Sources, plan: Plan) -> list[str]:
    found = [
        *_bad_name(reading, plan),
        *plan.obstacles,
        *_namesakes(reading, plan),
        *_names_fixed_elsewhere(reading, sources, plan),
        *_captures(reading, sources, plan),
        *(f"{move.target} exists already." for move in plan.moves if sources.is_taken(move)),
    ]
    return list(dict.fromkeys(found))[:_MAX_LISTED]


def _bad_name(reading: Reading, plan: Plan) -> Iterator[str]:
    subject = next(iter(plan.nodes.values()))
    tier = tier_of(subject.id)
    word = plan.new.removeprefix("#" if plan.old.startswith("#") else "").replace("$", "_" if tier == "js" else "$")
    if not word.isidentifier():
        yield f"'{plan.new}' is no identifier."
    elif plan.new in _KEYWORDS.get(tier, "").split() and not _is_always_qualified(reading, subject):
        yield f"'{plan.new}' is a keyword."
    elif not plan.new[0].isupper() and subject.is_component and plan.old[0].isupper():
        yield f"A component's name must begin with a capital, or its tag is read as HTML; '{plan.new}' does not."


def _namesakes(reading: Reading, plan: Plan) -> Iterator[str]:
    """Symbols of the new name in the same container or type hierarchy."""
    snapshot = reading.snapshot
    owners = snapshot.owners(plan.nodes)
    scopes = {_scope(node, owners) for node in plan.nodes.values()}
    types = [owner.id for owner in owners.values() if owner.kind == "NamedType"]
    for direction in ("in", "out"):
        scopes.update(walk(reading, types, direction, _HIERARCHY, _HIERARCHY_DEPTH, dispatch=False).steps)
    # In C#, a member cannot bear the name of its type.
    own_types = {id_ for id_ in (*types, *plan.nodes) if not tier_of(id_)}
    for new in sorted(set(plan.new_names.values())):
        namesakes = [node for node in snapshot.named(new) if node.simple_name == new]
        containers = snapshot.owners([node.id for node in namesakes])
        for node in sorted(namesakes, key=lambda node: node.id):
            container = _scope(node, containers)
            if container in scopes or not own_types.isdisjoint((node.id, container)):
                yield f"The name is taken by {reading.ref(node)} ({node.source_doc}:{node.line})."


def _scope(node: Node, owners: dict[str, Node]) -> str:
    """The container's id; for a type in the global namespace, its project."""
    return owners[node.id].id if node.id in owners else f"{node.language} {node.assembly}"


def _names_fixed_elsewhere(reading: Reading, sources: Sources, plan: Plan) -> Iterator[str]:
    for node in plan.nodes.values():
        overrides = "override" in (node.signature or "").partition("(")[0].split()
        if overrides and not reading.snapshot.neighbours(node.id, "out", "OVERRIDES"):
            yield f"{reading.ref(node)} overrides a member of a framework or package, which fixes its name."
        elif node.kind == "Method" and node.simple_name == caveats.MAIN_NAMES[0] and not tier_of(node.id):
            yield f"{reading.ref(node)} is an entry point, which fixes its name."
        elif generator := _NAMING_GENERATOR.search(sources.attributes_of(node)):
            yield f"[{generator[1]}] names a generated member after {reading.ref(node)}; its uses would break."


def _captures(reading: Reading, sources: Sources, plan: Plan) -> Iterator[str]:
    """Files that use both names bare: a local, an import or another type could take the place of either."""
    if all(_is_always_qualified(reading, node) for node in plan.nodes.values()):
        return
    bare = re.compile(rf"(?<![\w$#])(?<![^.]\.){re.escape(plan.new)}(?![\w$])")
    for path in sorted({edit.source_doc for edit in plan.edits if not sources.before(edit).endswith(".")}):
        for number, line in enumerate(sources.lines(path), 1):
            if plan.new in line and bare.search(_COMMENT_OR_STRING.sub("", line)):
                yield f"'{plan.new}' is already used at {path}:{number}, where the two could be confused."
                break


def _is_always_qualified(reading: Reading, node: Node) -> bool:
    owner = reading.snapshot.owners([node.id]).get(node.id)
    return tier_of(node.id) == "js" and owner is not None and owner.kind in ("NamedType", "Field", "Property")
