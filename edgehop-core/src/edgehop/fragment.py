"""What one unit, or one interop surface, adds to the graph."""

from collections.abc import Container, Iterable
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from edgehop.details import Attribute, Endpoint, Receiver, Registration, RouteRequest, TypeParameter, TypeRef
from edgehop.model import CALLS_OUTSIDE, TRUSTS, Node

_RANK = {trust: rank for rank, trust in enumerate(TRUSTS)}

Access = Literal["read", "write", "both"]


class FactRecord(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    """The typed details of one kind of fact. A subclass gives the kind as its `tag`."""


R = TypeVar("R", bound=FactRecord)


class Fact(Struct, frozen=True, array_like=True):
    """One side of a boundary, such as "this node serves GET /a/{id}". Surfaces match facts of the kinds they know."""

    kind: str
    node: str  # a key
    path: str
    line: int
    details: dict[str, Any]

    def read(self, record_type: type[R]) -> R:
        """Its details as a record."""
        return msgspec.convert(self.details, record_type)


class Reference(Struct, frozen=True):
    """The end of an edge, where that is another extractor's symbol: `Reference("csharp", "Shop.Cart.Save")`.

    The name is written as in a query, so `Shop.Cart.Save(int)` picks an overload and `src/cart.ts#save` a module.
    """

    language: str  # "" for any
    name: str
    kinds: tuple[str, ...] = ()  # those that it may be of; empty for any
    any_case: bool = False
    partial: bool = False  # as in prose: it may lack its leading parts, and is passed over if it means nothing
    is_file: bool = False  # the name is a path, and means that file's module, or else its outermost types


class ReferenceSite(Struct, frozen=True):
    """One site of an edge that has a `Reference` for an end."""

    type: str
    source: str | Reference
    target: str | Reference
    line: int
    trust: str
    rule: str | None
    condition: str | None
    source_doc: str | None
    access: Access


class Sites:
    """The sites of one edge, merged."""

    __slots__ = ("condition", "lines", "marks", "requests", "rule", "source_doc", "target_lines", "trust")

    def __init__(self, source_doc: str | None, trust: str, rule: str | None, condition: str | None) -> None:
        self.source_doc, self.trust, self.rule, self.condition = source_doc, trust, rule, condition
        self.lines: list[int] = []
        self.marks: dict[int, tuple[Receiver | None, Access]] | None = None  # of the few that say more, by position
        self.requests: tuple[RouteRequest, ...] = ()  # one for each site that names a route
        self.target_lines: list[tuple[int, int] | None] | None = None  # None inside: a site enters the whole target


class Hosting:
    """What frameworks did for a unit. By this, a new wrapper costs a look at its callers, and not at the whole unit."""

    __slots__ = ("callers", "has_wrapped_rows", "is_partial", "only")

    def __init__(self) -> None:
        self.callers: set[str] = set()  # the functions whose calls they were shown
        self.has_wrapped_rows = False  # something other than a fact was written through a wrapper
        self.only: Container[str] | None = None  # set by core: no other function's code need be bound
        self.is_partial = False  # the binder has learnt of that, so only its facts count


def certainty(trust: str, condition: str | None) -> tuple[int, bool]:
    """Of several reports of one edge, the lowest speaks for all."""
    return _RANK.get(trust, -1), condition is not None


class Fragment:
    """Collects rows. They name nodes by *key*, which is the id unless the node was given another.

    An edge to or from a key that no unit declares is left out, and appears when its ends do.
    """

    __slots__ = (
        "_details",
        "_edges",
        "_facts",
        "_hosting",
        "_nodes",
        "_path",
        "_problems",
        "_references",
        "_routes",
        "_unbound",
        "_wrappers",
    )

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._nodes: list[tuple[str | None, Node]] = []
        self._edges: dict[tuple[str, str, str], Sites] = {}
        self._unbound: dict[tuple[str, str, str], tuple[str | None, list[int]]] = {}
        self._facts: list[Fact] = []
        self._routes: list[tuple[str, str]] = []
        self._problems: list[str] = []
        self._details: list[tuple[str, str, object]] = []  # the key, the field of `Node.extra`, an item of that
        self._references: list[ReferenceSite] = []
        self._wrappers: set[tuple[str, str]] = set()  # the key that callers know, and the wrapper's address
        self._hosting = Hosting()

    def node(self, node: Node, key: str | None = None) -> None:
        """Declare a node. Without a key, its id must be unique (but any number of files may declare a Namespace).

        With one, the parts that share a key become one node, at the ordinally first file, and different keys that
        share an id get ` @<assembly>`, else ` @<path>`, else ` @2`, ` @3` in source order.
        """
        self._nodes.append((key, node))

    def edge(
        self,
        type: str,
        source: str | Reference,
        target: str | Reference,
        line: int = 0,
        trust: str = "extracted",
        rule: str | None = None,
        condition: str | None = None,
        *,
        source_doc: str | None = None,
        target_lines: tuple[int, int] | None = None,
        receiver: Receiver | None = None,
        access: Access = "read",
        route: str | None = None,
    ) -> None:
        """Report one site of an edge (line 0: it has none). Sites merge; the most certain sets the trust.

        Give a `receiver` where the target can be overridden or implemented, and the site knows more of the object
        than that it has the target's type. Give the `route` that a request reaches.
        """
        if isinstance(source, Reference) or isinstance(target, Reference):
            path = source_doc or self._path
            self._references.append(ReferenceSite(type, source, target, line, trust, rule, condition, path, access))
            return
        sites = self._edges.get((type, source, target))
        if sites is None:
            sites = self._edges[type, source, target] = Sites(source_doc or self._path, trust, rule, condition)
            if target_lines is not None:
                sites.target_lines = []
        elif (trust != sites.trust or condition != sites.condition) and certainty(trust, condition) < certainty(
            sites.trust, sites.condition
        ):
            sites.trust, sites.rule, sites.condition = trust, rule, condition
        if receiver is not None or access != "read":
            sites.marks = sites.marks or {}
            sites.marks[len(sites.lines)] = receiver, access
        if route is not None:
            sites.requests += (RouteRequest(route, trust, rule, (line,)),)
        sites.lines.append(line)
        if sites.target_lines is not None:
            sites.target_lines.append(target_lines)

    def unbound(self, source: str, name: str, line: int, type: str = "CALLS", *, source_doc: str | None = None) -> None:
        """Report a call, member access (USES) or import (IMPORTS) whose target is known only by name."""
        self._unbound.setdefault((type, source, name), (source_doc or self._path, []))[1].append(line)

    def outside(self, source: str, name: str, line: int) -> None:
        """Report a call that is bound to a member of a package or the framework, by that member's qualified name."""
        self._unbound.setdefault((CALLS_OUTSIDE, source, name), (self._path, []))[1].append(line)

    def fact(self, kind: str, node: str, line: int, /, **details: Any) -> None:
        """Report one side of a boundary. Details are None, bools, numbers, strings and lists of these."""
        self._facts.append(Fact(kind, node, self._path or "", line, details))

    def report(self, node: str, line: int, record: FactRecord) -> None:
        """Report one side of a boundary, as a typed fact."""
        details = msgspec.to_builtins(record)
        self.fact(details.pop("kind"), node, line, **details)

    def route(self, node: str, template: str) -> None:
        """Add to the `routes` of a node, wherever it is declared."""
        self._routes.append((node, template))

    def endpoint(self, node: str, endpoint: Endpoint) -> None:
        """Say that a node serves a route itself. This adds to its `routes` too."""
        self._details.append((node, "endpoints", endpoint))
        self.route(node, endpoint.route)

    def attribute(self, node: str, attribute: Attribute) -> None:
        """Add to the `attributes` of a node."""
        self._details.append((node, "attributes", attribute))

    def entry_point(self, node: str, reason: str) -> None:
        """Say that something outside the source may use a node. The reason completes "It …": "overrides X.Run"."""
        self._details.append((node, "entryPoints", reason))

    def registration(self, node: str, registration: Registration) -> None:
        """Add to the `registrations` of a service, or of a class that serves. Its place is in this file by default."""
        placed = msgspec.structs.replace(registration, source_doc=registration.source_doc or self._path)
        self._details.append((node, "registrations", placed))

    def supertypes(self, node: str, bases: Iterable[TypeRef], parameters: Iterable[TypeParameter] = ()) -> None:
        """Give a type's `bases` and `type_parameters`, by which dispatch is narrowed."""
        self._details += [(node, "bases", base) for base in bases]
        self._details += [(node, "typeParameters", parameter) for parameter in parameters]

    def problem(self, reason: str) -> None:
        """Say that the file was bound only in part."""
        self._problems.append(reason)
