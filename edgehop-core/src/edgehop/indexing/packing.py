"""A fragment as it is cached: checked, and grouped by the key that each row starts from."""

from collections.abc import Collection
from sys import intern
from typing import Any, NamedTuple

from msgspec.structs import astuple, replace

from edgehop.details import Receiver, RouteRequest, to_json_value
from edgehop.fragment import Access, Fragment, Reference, ReferenceSite, Sites, certainty
from edgehop.indexing.blobs import pack_keys, to_blob
from edgehop.model import KINDS, TRUSTS, Node

Lines = tuple[int, ...]
Extra = dict[str, Any] | None


class Declaration(NamedTuple):
    keyed: bool  # whether the extractor gave it a key
    fields: tuple[Any, ...]  # of the `Node`


class EdgeRow(NamedTuple):
    type: str
    target: str  # a key
    trust: str
    source_doc: str | None
    lines: Lines
    rule: str | None
    condition: str | None
    target_lines: tuple[tuple[int, int], ...]
    extra: Extra


class UnboundRow(NamedTuple):
    type: str
    name: str
    source_doc: str | None
    lines: Lines


Row = tuple[Any, ...]


class Contribution(NamedTuple):
    """What one owner says of one key.

    Its rows are bare tuples with the fields of the classes above: marshal takes no others, and a large repository
    has millions. Unpack one, or name its fields with `_make`.
    """

    declarations: tuple[Row, ...]
    edges: tuple[Row, ...]
    unbound: tuple[Row, ...]
    additions: tuple[tuple[str, Any], ...]  # the name of a list of the node's ("routes", or one in `extra`); an item


class _Gathered(NamedTuple):
    """A `Contribution` in the making."""

    declarations: list[Row]
    edges: list[Row]
    unbound: list[Row]
    additions: list[tuple[str, Any]]


Contributions = dict[str, Contribution]


class BadRowError(Exception):
    """A plugin's row breaks the contract."""


class ReferenceRow(NamedTuple):
    """A `ReferenceSite` as plain data. An end is a key, or the fields of a `Reference`."""

    type: str
    source: str | tuple[object, ...]
    target: str | tuple[object, ...]
    line: int
    trust: str
    rule: str | None
    condition: str | None
    source_doc: str | None
    access: Access


class Packed(NamedTuple):
    """What is cached of a fragment."""

    contributions: bytes
    targets: bytes  # the keys that its edges lead to
    declared: bytes  # the `lookup_names` of its nodes
    facts: bytes | None
    referring: bytes | None  # its `ReferenceRow`s


def pack(fragment: Fragment, edge_types: Collection[str]) -> Packed:
    """Marshal writes an interned string once, and loads it as one object for all fragments."""
    contributions: dict[str, _Gathered] = {}
    targets: set[str] = set()

    def contribution(key: str) -> _Gathered:
        found = contributions.get(key)
        if found is None:
            if not isinstance(key, str):
                raise BadRowError(f"the key {key!r} is no string")
            found = contributions[intern(key)] = _Gathered([], [], [], [])
        return found

    for key, node in fragment._nodes:
        _check(node)
        contribution(node.id if key is None else key).declarations.append((key is not None, astuple(node)))
    for (type, source, target), sites in fragment._edges.items():
        if type not in edge_types or sites.trust not in TRUSTS or not isinstance(target, str):
            raise _bad_edge(type, edge_types, sites.trust, target)
        spans = sites.target_lines
        entered = tuple(sorted({span for span in spans if span})) if spans and None not in spans else ()
        targets.add(target := intern(target))
        at, extra = _lines(sites.lines), _details(sites) if sites.marks else None
        if sites.requests:
            extra = (extra or {}) | {"requests": to_json_value(_requests(sites))}
        row = (type, target, sites.trust, sites.source_doc, at, sites.rule, sites.condition, entered, extra)
        contribution(source).edges.append(row)
    for (type, source, name), (source_doc, lines) in fragment._unbound.items():
        contribution(source).unbound.append((type, intern(name), source_doc, _lines(lines)))
    for key, template in fragment._routes:
        contribution(key).additions.append(("routes", template))
    for key, name, detail in fragment._details:
        contribution(key).additions.append((name, to_json_value(detail)))
    facts = [astuple(fact) for fact in fragment._facts]
    references = [_reference_row(site, edge_types) for site in fragment._references]
    return Packed(
        to_blob({key: tuple(map(tuple, each)) for key, each in contributions.items()}),
        pack_keys(targets),
        pack_keys({name for _, node in fragment._nodes for name in lookup_names(node)}),
        to_blob(facts) if facts else None,
        to_blob(references) if references else None,
    )


def _requests(sites: Sites) -> list[RouteRequest]:
    """One for each route, with the trust of its most certain site."""
    by_route: dict[str, list[RouteRequest]] = {}
    for request in sorted(sites.requests, key=lambda each: (each.route, certainty(each.trust, None))):
        by_route.setdefault(request.route, []).append(request)
    return [replace(same[0], lines=_lines([each.lines[0] for each in same])) for same in by_route.values()]


def lookup_names(node: Node) -> tuple[str, str]:
    """What a reference finds a node by: its simple name in lower case, and its file."""
    return node.simple_name.lower(), f"/{node.source_doc}"


def _details(sites: Sites) -> Extra:
    """An edge's receivers and writes. Once one site has either, the lines of the plain sites are needed too."""
    receivers: dict[Receiver | None, list[int]] = {}
    reads, writes = [], []
    for position, line in enumerate(sites.lines):
        receiver, access = (sites.marks or {}).get(position, (None, "read"))
        receivers.setdefault(receiver, []).append(line)
        if access != "write":
            reads.append(line)
        if access != "read":
            writes.append(line)
    extra: dict[str, Any] = {}
    if any(receivers):
        with_lines = [replace(receiver or Receiver(), lines=_lines(at)) for receiver, at in receivers.items()]
        extra["receivers"] = to_json_value(with_lines)
    if writes:
        extra["writeLines"] = list(_lines(writes))
    if writes and reads:
        extra["readLines"] = list(_lines(reads))
    return extra


def _reference_row(site: ReferenceSite, edge_types: Collection[str]) -> tuple[Any, ...]:
    if site.type not in edge_types or site.trust not in TRUSTS:
        raise _bad_edge(site.type, edge_types, site.trust, site.target)
    return tuple(astuple(field) if isinstance(field, Reference) else field for field in astuple(site))


def _bad_edge(type: str, edge_types: Collection[str], trust: str, target: object) -> BadRowError:
    if type not in edge_types:
        return BadRowError(f"the edge type {type!r} is not declared in its edge_types")
    return BadRowError(f"an edge has the trust {trust!r} and the target {target!r}")


def _lines(lines: list[int]) -> Lines:
    """Less the 0 that stands for no line."""
    if len(lines) == 1 and lines[0]:
        return tuple(lines)
    return tuple(sorted(set(lines) - {0}))


def _check(node: Node) -> None:
    if not isinstance(node, Node):
        raise BadRowError(f"{node!r} is no Node")
    if node.kind not in KINDS:
        raise BadRowError(f"{node.id} has the unknown kind {node.kind!r}; the kinds are {', '.join(KINDS)}")
    if not (node.id and isinstance(node.id, str) and isinstance(node.name, str) and isinstance(node.simple_name, str)):
        raise BadRowError(f"the node {node.id!r} lacks an id, a name or a simple name")
    if not isinstance(node.line or 0, int) or not isinstance(node.end_line or 0, int):
        raise BadRowError(f"the lines of {node.id} are no numbers")
