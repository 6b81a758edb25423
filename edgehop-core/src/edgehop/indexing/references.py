"""Resolves the edges that name another extractor's symbol by its language and qualified name.

They all belong to one owner, which is rewritten when a reference changes or a symbol of a wanted name does. What each
reference meant is remembered, so only those that bear a changed name are looked up again.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from edgehop.fragment import Fragment, Reference
from edgehop.indexing.cache import Cache
from edgehop.indexing.packing import Contributions, ReferenceRow, lookup_names
from edgehop.model import Node
from edgehop.spelling import matches, parse, spelling_of, tier_of

End = str | tuple[Any, ...]  # a key, or the fields of a `Reference`
Meanings = dict[End, list[str]]  # the keys that each reference means


def declarations(contributions: Contributions) -> dict[str, Node]:
    return {key: Node(*fields) for key, each in contributions.items() for _, fields in each.declarations}


def changed_names(cache: Cache, replaced: Mapping[int, Contributions]) -> set[str]:
    """The `lookup_names` of the declarations that differ in what a reference can ask for."""

    def identities(contributions: Contributions) -> set[tuple[str, tuple[str, str], object]]:
        nodes = declarations(contributions).items()
        return {(key, lookup_names(n), (n.id, n.kind, n.language, n.assembly)) for key, n in nodes}

    changed: set[str] = set()
    for owner, old in replaced.items():
        for key, names, _ in identities(old) ^ identities(cache.contributions(owner)):
            if cache.sharers(key) <= replaced.keys():  # a namespace that other files declare too stays as it is
                changed.update(names)
    return changed


def wanted_name(end: End) -> str:
    reference = _reference(end)
    return f"/{reference.name}" if reference.is_file else parse(reference.name).segments[-1].lower()


def resolve(cache: Cache, rows: Iterable[ReferenceRow], known: Meanings) -> Meanings:
    """The meaning of each reference in the rows. Those that are `known` are not looked up again."""
    ends = {end for row in rows for end in (row.source, row.target) if not isinstance(end, str)}
    wanted = {end: wanted_name(end) for end in ends if end not in known}
    bearers: dict[str, dict[str, Node]] = {name: {} for name in wanted.values()}
    for owner in cache.declaring(bearers) if bearers else ():
        for key, node in declarations(cache.contributions(owner)).items():
            for name in bearers.keys() & lookup_names(node):
                bearers[name][key] = node
    return {end: _meaning(_reference(end), bearers[wanted[end]]) if end in wanted else known[end] for end in ends}


def link(rows: Iterable[ReferenceRow], meanings: Meanings) -> Fragment:
    """One match is an edge, several are ambiguous, and none is an unbound row at the edge's other end."""
    out = Fragment(None)
    for row in rows:
        sources, targets = ([end] if isinstance(end, str) else meanings[end] for end in (row.source, row.target))
        trust = "ambiguous" if _is_one_of(row.source, sources) or _is_one_of(row.target, targets) else row.trust
        for source in sources:
            for target in targets:
                out.edge(
                    row.type,
                    source,
                    target,
                    row.line,
                    trust,
                    row.rule,
                    row.condition,
                    source_doc=row.source_doc,
                    access=row.access,
                )
        if not (sources and targets):
            missing = _reference(row.source if targets else row.target if sources else row.source)
            for key in () if missing.partial else sources or targets:
                out.unbound(key, missing.name, row.line, row.type, source_doc=row.source_doc)
    return out


def _is_one_of(end: End, keys: list[str]) -> bool:
    """Whether the end means just one of several keys. A file means all of its own."""
    return len(keys) > 1 and not _reference(end).is_file


def _reference(end: End) -> Reference:
    return Reference(*end)


def _meaning(reference: Reference, namesakes: dict[str, Node]) -> list[str]:
    if reference.is_file:
        return _outermost(namesakes)
    written = parse(reference.name)
    found = {
        key: node
        for key, node in namesakes.items()
        if _is_of(node, reference.language, reference.kinds) and matches(written, node, any_case=reference.any_case)
    }
    whole = [key for key, node in found.items() if len(spelling_of(node).segments) == len(written.segments)]
    if whole or not reference.partial:
        return sorted(whole)
    types = [key for key, node in found.items() if node.kind == "NamedType"]  # and not their constructors
    return sorted(types or found)


def _outermost(nodes: dict[str, Node]) -> list[str]:
    modules = {key: node for key, node in nodes.items() if node.kind == "Namespace"}
    declared = modules or {key: node for key, node in nodes.items() if node.kind == "NamedType"}
    depths = {key: len(spelling_of(node).segments) for key, node in declared.items()}
    return sorted(key for key, depth in depths.items() if depth == min(depths.values()))


def _is_of(node: Node, language: str, kinds: Collection[str]) -> bool:
    """A language is also named by the tag of its ids, so "js" takes in TypeScript, and "csharp" Razor."""
    return language in ("", node.language, tier_of(node.id) or "csharp") and (not kinds or node.kind in kinds)
