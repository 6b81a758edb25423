"""Why a planned rename would break the code. It errs towards refusing.

`check` finds whatever would be bound differently. The rules here are for what a binder lets pass and a compiler does
not, such as two members of one name.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from edgehop.model import Node
from edgehop.queries.engine import caveats
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import walk
from edgehop.queries.renaming import check, words
from edgehop.queries.renaming.files import Sources
from edgehop.queries.renaming.planning import Plan
from edgehop.spelling import tier_of

_HIERARCHY: Final = ("INHERITS", "IMPLEMENTS")
_HIERARCHY_DEPTH: Final = 50
_COMMENT_OR_STRING: Final = re.compile(r'^\s*/?\*.*|//.*|(?<![$=])"(?:[^"\\@{]|\\.)*"|' + r"'(?:[^'\\]|\\.)*'")
_NAMING_GENERATOR: Final = re.compile(r"[\[,]\s*(ObservableProperty|RelayCommand)\b")
_MAX_LISTED: Final = 10


def find(reading: Reading, sources: Sources, plan: Plan) -> check.Findings:
    subject = next(iter(plan.nodes.values()))
    found = [
        *words.objections(subject, plan.new, is_always_qualified=_is_always_qualified(reading, subject)),
        *plan.obstacles,
        *_namesakes(reading, plan),
        *_names_fixed_elsewhere(reading, sources, plan),
        *_razor_directives(sources, plan),
        *_go_imports(reading, sources, plan),
        *_captures(reading, sources, plan),
        *(f"{move.target} exists already." for move in plan.moves if sources.is_taken(move)),
    ]
    findings = check.Findings(found, [])
    if not found:
        findings = check.rehearse(reading, plan, sources.contents_after(plan.edits, plan.moves))
    return findings._replace(conflicts=list(dict.fromkeys(findings.conflicts))[:_MAX_LISTED])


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
    for new, renamed in sorted({name: plan.nodes[id_] for id_, name in plan.new_names.items()}.items()):
        taken = words.reserved_by(renamed, new)
        rivals = [node for name in words.rivals_of(renamed, new) for node in snapshot.named(name)]
        namesakes = [node for node in rivals if taken & words.reserved_by(node, node.simple_name)]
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
        elif fixed := [reason for reason in node.entry_points if reason.startswith(("implements ", "overrides "))]:
            yield f"{reading.ref(node)} {fixed[0]}, which fixes its name."
        elif node.kind == "Method" and node.simple_name == caveats.MAIN_NAMES[0] and not tier_of(node.id):
            yield f"{reading.ref(node)} is an entry point, which fixes its name."
        elif generator := _NAMING_GENERATOR.search(sources.attributes_of(node)):
            yield f"[{generator[1]}] names a generated member after {reading.ref(node)}; its uses would break."


def _razor_directives(sources: Sources, plan: Plan) -> Iterator[str]:
    """Razor reads `@page` as a directive even in the middle of markup, and then fails."""
    for edit in plan.edits:
        if words.is_razor_directive(edit.new, edit.source_doc) and sources.before(edit).endswith("@"):
            place = f"{edit.source_doc}:{edit.line}"
            yield f"`@{edit.new}` at {place} would be read as a Razor directive; write `@({edit.old})` there first."


def _go_imports(reading: Reading, sources: Sources, plan: Plan) -> Iterator[str]:
    """A name that a package declares cannot be that of an import in any of its files."""
    subject = next(iter(plan.nodes.values()))
    owner = reading.snapshot.owners([subject.id]).get(subject.id)
    if tier_of(subject.id) != "go" or owner is None or owner.kind != "Namespace":
        return
    new, folder = re.escape(plan.new), posixpath.dirname(subject.source_doc or "")
    imported = re.compile(rf'\s*(?:import\s+)?(?:{new}\s+"[^"]+"|"(?:[^"]*/)?{new}(?:/v\d+)?")\s*(?://.*)?')
    for path in sorted(reading.snapshot.source_docs()):
        is_sibling = path.endswith(".go") and posixpath.dirname(path) == folder
        if is_sibling and any(map(imported.fullmatch, sources.lines(path))):
            yield f"The name is taken by an import in {path}."


def _captures(reading: Reading, sources: Sources, plan: Plan) -> Iterator[str]:
    """Scopes that use both names bare. A local, an import or a type parameter is no node, and could clash unseen."""
    if all(_is_always_qualified(reading, node) for node in plan.nodes.values()):
        return
    bare = re.compile(rf"(?<![\w$#])(?<![^.]\.){re.escape(plan.new)}(?![\w$])")
    bare_edits = [edit for edit in plan.edits if edit.old and not sources.before(edit).endswith(".")]
    for path in sorted({edit.source_doc for edit in bare_edits}):
        apart = _bodies_without(reading, path, {edit.line for edit in bare_edits if edit.source_doc == path})
        for number, line in enumerate(sources.lines(path), 1):
            if plan.new in line and number not in apart and bare.search(_COMMENT_OR_STRING.sub("", line)):
                yield f"'{plan.new}' is already used at {path}:{number}, where the two could be confused."
                break


def _bodies_without(reading: Reading, path: str, edited: set[int]) -> set[int]:
    """The lines inside those of a file's methods that no edit touches."""
    apart: set[int] = set()
    touched: set[int] = set()
    for node in reading.graph.declared_in([path]):
        if node.kind == "Method" and node.line and node.end_line:
            lines = range(node.line, node.end_line + 1)
            (apart if edited.isdisjoint(lines) else touched).update(lines[1:])
    return apart - touched


def _is_always_qualified(reading: Reading, node: Node) -> bool:
    owner = reading.snapshot.owners([node.id]).get(node.id)
    return tier_of(node.id) == "js" and owner is not None and owner.kind in ("NamedType", "Field", "Property")
