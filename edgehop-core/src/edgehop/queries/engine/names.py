"""From a written name to the symbols that it means, and from a symbol to a short name that means it alone."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Final

from msgspec.structs import replace

from edgehop.model import KINDS, Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.engine.hierarchy import Hierarchy
from edgehop.queries.engine.snapshot import Snapshot
from edgehop.spelling import TOP_LEVEL_MAIN, Spelling, is_tail, matches, parse, spelling_of, split_suffix

_PLACE: Final = lazy_pattern(r"(.+?):(\d{1,9})(?:[:,-][\d,…]*)?")  # a column or further lines may follow
_LONGEST_REF: Final = 72  # above this, the line tells overloads apart
_MAX_RIVALS: Final = 200  # above this, looking for a short name for each would take quadratic time
_WORD: Final = lazy_pattern(r"\w+")
_MAX_SUGGESTIONS: Final = 5
_PACKAGED: Final = ("java", "kotlin")
_NAMED_AFTER_CODE: Final = ("sql", "config")


def resolve(graph: Snapshot, text: str, root: Path) -> list[Node]:
    """Every symbol that the text may mean: an id, `path:line`, a file, or a short name with or without `:line`."""
    text = text.strip()
    if exact := graph.nodes([text]):
        return [*exact.values()]
    if place := _PLACE.fullmatch(text):
        name, line = place[1], int(place[2])
        found = [node for node in _by_name(graph, name) if node.line == line and node.kind != "Namespace"]
        found = found or [node for nodes in _files(graph, name, root) for node in at_line(nodes, line)]
    else:
        found = _by_name(graph, text) or [node for nodes in _files(graph, text, root) for node in _outermost(nodes)]
    return sorted(found, key=_likeliest_first)


def inherited(graph: Snapshot, text: str) -> list[tuple[Node, Node]]:
    """The members that a name such as `IUserRepository.Delete` means through a derived type, each with that type."""
    written = parse(text.strip())
    *owners, name = written.segments
    if not owners:
        return []
    owner = Spelling(tuple(owners), path=written.path, suffix=written.suffix, kind="NamedType")
    member = Spelling((name,), written.parameters, kind=written.kind)
    namesakes = _chosen(member, graph.named(name)) or _chosen(member, graph.named(name), any_case=True)
    declarers = graph.owners([node.id for node in namesakes if not _is_constructor(node)])
    types, found = Hierarchy(graph), []
    for derived in _chosen(owner, graph.named(owners[-1])):
        bases = types.supertypes(derived.id)[1:]
        members = [graph.node(id_) for id_, declarer in declarers.items() if declarer.id in bases]
        replaced = {id_ for each in members for id_ in types.contracts(each.id)}
        found += [(each, derived) for each in sorted(members, key=_likeliest_first) if each.id not in replaced]
    return found


def suggest(graph: Snapshot, text: str) -> list[Node]:
    """The symbols whose names are closest to one that means nothing."""
    from difflib import SequenceMatcher, get_close_matches

    written = parse(text.strip()[:200]).segments[-2:]
    name = written[-1].lower()
    pool = {node.id: node for node in graph.named(name)}
    if name and not pool:
        known = graph.cached("simple names", lambda: {node.simple_name.lower() for node in graph.all_nodes()})
        near = [node for close in get_close_matches(name, known, 10, 0.7) for node in graph.named(close)]
        pool = {node.id: node for node in (*near, *graph.stored.search(name, None, 100)[0])}

    def closeness(node: Node) -> float:
        spelled = ".".join(spelling_of(node).segments[-len(written) :])
        return SequenceMatcher(None, spelled.lower(), ".".join(written).lower()).ratio()

    scored = sorted(((closeness(node), node) for node in pool.values()), key=lambda s: (-s[0], _likeliest_first(s[1])))
    return [node for score, node in scored[:_MAX_SUGGESTIONS] if score >= 0.7 or name in node.simple_name.lower()]


def short_name(graph: Snapshot, node: Node) -> str:
    """A name for which `resolve` gives this node alone."""
    full = spelling_of(node)
    if node.kind == "Namespace" and full.path and node.id.endswith(full.path):
        unique = len(graph.named(node.simple_name)) == 1
        return node.simple_name if unique else full.path
    plain = ".".join(full.segments[-1 if node.kind == "NamedType" else -2 :])
    meant, rivals = graph.cached(("bearers", plain), lambda: _bearers(graph, plain))
    if meant == [node]:
        return plain
    if len(rivals) > _MAX_RIVALS:
        return node.id

    def means_it(name: str) -> bool:
        return _chosen(parse(name), rivals) == [node]

    best = next(filter(means_it, sorted(_longer_names(node, full, plain), key=len)), None)
    if best and len(best) <= _LONGEST_REF:
        return best
    if node.kind != "Namespace" and node.line and [each for each in meant if each.line == node.line] == [node]:
        return f"{plain}:{node.line}"
    return best or node.id


def _bearers(graph: Snapshot, name: str) -> tuple[list[Node], list[Node]]:
    """What a name means, and all that a longer form of it could mean."""
    written = parse(name)
    return _by_name(graph, name), [node for node in _namesakes(graph, written) if matches(written, node)]


def _longer_names(node: Node, full: Spelling, plain: str) -> Iterator[str]:
    names = [".".join(full.segments[start:]) for start in range(len(full.segments) - plain.count("."))]
    if full.path:
        folders = full.path.split("/")
        names += [f"{'/'.join(folders[start:])}#{'.'.join(full.segments)}" for start in range(len(folders))]
    if full.parameters is not None:
        names += [f"{name}({','.join(full.parameters)})" for name in names]
    yield from names
    for suffix in filter(None, (node.assembly, full.suffix)):
        yield from (f"{name}@{suffix}" for name in names)
    if node.kind == "Namespace":
        yield node.id


def _by_name(graph: Snapshot, text: str) -> list[Node]:
    written = parse(text)
    namesakes = _namesakes(graph, written)
    return (
        _chosen(written, namesakes)
        or _chosen(written, namesakes, any_case=True)
        or _in_package(graph, written)
        or graph.named(split_suffix(text)[0])  # a name with marks of its own, such as `cart.ts`
    )


def _in_package(graph: Snapshot, written: Spelling) -> list[Node]:
    """What `com.acme.Cart.add` means. Ids hold a file's path and not its package, which its folders spell."""
    found = []
    for node in graph.named(written.segments[-1]):
        if node.language not in _PACKAGED or node.kind == "Namespace":
            continue
        inner = len(spelling_of(node).segments)
        package, folder = "/".join(written.segments[:-inner]), posixpath.dirname(node.source_doc or "")
        if package and is_tail(package, folder) and matches(replace(written, segments=written.segments[-inner:]), node):
            found.append(node)
    return found


def _namesakes(graph: Snapshot, written: Spelling) -> list[Node]:
    """At least the nodes that match. Taking an id apart is slow, so those of other owners are dropped first."""
    *owners, name = written.segments
    namesakes = graph.named(name)
    if owners and (owner_words := _WORD.findall(owners[-1].lower())):
        by_word = graph.cached(("by word", name.lower()), lambda: _by_word(graph.named(name)))
        namesakes = by_word.get(owner_words[0], [])
    return [*namesakes, *graph.named(TOP_LEVEL_MAIN)] if name.lower() == "main" else namesakes


def _by_word(nodes: list[Node]) -> dict[str, list[Node]]:
    index: dict[str, list[Node]] = {}
    for node in nodes:
        for word in set(_WORD.findall(node.id.lower())):
            index.setdefault(word, []).append(node)
    return index


def _chosen(written: Spelling, nodes: list[Node], *, any_case: bool = False) -> list[Node]:
    found = [node for node in nodes if matches(written, node, any_case=any_case)]
    # `User.Email` means the entity's property, and `User.Email@database` the column that it maps to.
    found = [node for node in found if node.language not in _NAMED_AFTER_CODE] or found
    if any(node.kind == "NamedType" for node in found):
        return [node for node in found if not _is_constructor(node)]  # a type's name means the type
    return found


def _is_constructor(node: Node) -> bool:
    return node.kind == "Method" and spelling_of(node).segments[-2:-1] == (node.simple_name,)


def _files(graph: Snapshot, written: str, root: Path) -> list[list[Node]]:
    """The nodes of each file that the path may mean: from the root, from the working folder, or by its tail."""
    path = PurePosixPath(written.replace("\\", "/")).as_posix()
    if nodes := graph.stored.declared_in([path]):
        return [nodes]
    if not re.search(r"\.\w{1,8}$", path) or ("/" not in path and not path.rpartition(".")[2].islower()):
        return []
    try:
        paths = [Path(written).resolve().relative_to(root.resolve()).as_posix()]
    except (OSError, ValueError):
        paths = []
    if not (paths and graph.stored.declared_in(paths)):
        paths = sorted(known for known in graph.source_docs() if is_tail(path.lower(), known.lower()))
    return [graph.stored.declared_in([known]) for known in paths]


def at_line(nodes: list[Node], line: int) -> list[Node]:
    """What is named on the line, or else the innermost symbol around it."""
    if named := [node for node in nodes if node.line == line and node.kind != "Namespace"]:
        return named
    around = [node for node in nodes if node.line and node.line <= line <= (node.end_line or node.line)]

    def extent(node: Node) -> tuple[int, int]:
        return (node.end_line or line) - (node.line or line), -min(KINDS.index(node.kind), 2)

    innermost = min(map(extent, around), default=None)
    return [node for node in around if extent(node) == innermost]


def _outermost(nodes: list[Node]) -> list[Node]:
    """What a file stands for: its module, or else its types."""
    return [node for node in nodes if node.kind == "Namespace"] or [node for node in nodes if node.kind == "NamedType"]


def _likeliest_first(node: Node) -> tuple[bool, bool, str, int, str]:
    return node.is_test, node.kind not in ("NamedType", "Method"), node.source_doc or "", node.line or 0, node.id
