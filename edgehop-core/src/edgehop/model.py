"""The graph: what stores keep and queries read. Fields serialise in camelCase, defaults omitted."""

from typing import Any, Final

from msgspec import Struct

from edgehop.details import (
    Attribute,
    Endpoint,
    Part,
    Receiver,
    Registration,
    RouteRequest,
    TypeParameter,
    TypeRef,
    read_details,
)
from edgehop.edge_types import BUILT_IN

KINDS: Final = ("Namespace", "NamedType", "Method", "Property", "Field", "Event")
TRUSTS: Final = ("extracted", "inferred", "legacy", "ambiguous")  # best first
CALLS_OUTSIDE: Final = "CALLS_OUTSIDE"  # the type of the unbound rows whose target is known, but is no node
EDGE_TYPES: Final = tuple(edge_type.name for edge_type in BUILT_IN)


class Node(Struct, frozen=True, gc=False, omit_defaults=True, rename="camel"):
    """A symbol. Lines count from 1, and `line` is that of the name."""

    id: str
    name: str
    simple_name: str
    kind: str
    flavor: str | None = None
    language: str | None = None
    source_doc: str | None = None
    line: int | None = None
    end_line: int | None = None
    assembly: str | None = None
    is_abstract: bool = False
    is_component: bool = False
    is_test: bool = False
    routes: tuple[str, ...] = ()
    condition: str | None = None
    signature: str | None = None
    doc: str | None = None
    extra: dict[str, Any] | None = None  # the details below, and an imported file's unknown fields

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def shared_by(self) -> tuple[str, ...]:
        """The assemblies that compile it, if its file is linked into several."""
        return read_details(self.extra, "sharedBy", str)

    @property
    def project(self) -> str | None:
        """The assembly that its users depend on. With a linked file there is none: each has a copy of its own."""
        return None if self.shared_by else self.assembly

    @property
    def parts(self) -> tuple[Part, ...]:
        """Its declarations, the main one first. That need not be the one in `source_doc`."""
        if parts := read_details(self.extra, "parts", Part):
            return parts
        return (Part(self.source_doc, self.line, self.end_line or self.line),) if self.source_doc and self.line else ()

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return read_details(self.extra, "attributes", Attribute)

    @property
    def entry_points(self) -> tuple[str, ...]:
        """Why a framework or the runtime may use it where no source does."""
        return read_details(self.extra, "entryPoints", str)

    @property
    def endpoints(self) -> tuple[Endpoint, ...]:
        return read_details(self.extra, "endpoints", Endpoint)

    @property
    def registrations(self) -> tuple[Registration, ...]:
        """Those with a container, of it or for it."""
        return read_details(self.extra, "registrations", Registration)

    @property
    def bases(self) -> tuple[TypeRef, ...]:
        """Those direct supertypes that its edges do not tell in full: the generic ones, and those of packages."""
        return read_details(self.extra, "bases", TypeRef)

    @property
    def type_parameters(self) -> tuple[TypeParameter, ...]:
        return read_details(self.extra, "typeParameters", TypeParameter)


class Edge(Struct, frozen=True, gc=False, omit_defaults=True, rename="camel"):
    """A relation, unique by (type, source, target). `lines` are its sites in `source_doc`, ascending."""

    type: str
    source: str
    target: str
    trust: str
    source_doc: str | None = None
    lines: tuple[int, ...] = ()
    rule: str | None = None
    condition: str | None = None
    # First and last lines of the parts of the target that are entered, when not all of it is: lambda endpoints.
    target_lines: tuple[tuple[int, int], ...] = ()
    extra: dict[str, Any] | None = None  # the details below, and an imported file's unknown fields

    def __hash__(self) -> int:
        return hash((self.type, self.source, self.target))

    @property
    def receivers(self) -> tuple[Receiver, ...]:
        """What its sites call the target on; empty if no site says more than the target's own type does.

        On `METHOD_IMPLEMENTS`: the constructions of the interface that the member implements.
        """
        return read_details(self.extra, "receivers", Receiver)

    @property
    def requests(self) -> tuple[RouteRequest, ...]:
        """Which of the target's routes it asks for."""
        return read_details(self.extra, "requests", RouteRequest)

    @property
    def write_lines(self) -> tuple[int, ...]:
        """The sites that assign to the target."""
        return read_details(self.extra, "writeLines", int)

    @property
    def read_lines(self) -> tuple[int, ...]:
        """The sites that do anything else with it. `count += 1` is among both."""
        return read_details(self.extra, "readLines", int) if self.write_lines else self.lines


class Unbound(Struct, frozen=True, gc=False, omit_defaults=True, rename="camel"):
    """A would-be edge whose target is known only by name. Unique by (type, source, name)."""

    type: str
    source: str
    name: str
    source_doc: str | None = None
    lines: tuple[int, ...] = ()


class Problem(Struct, frozen=True, order=True, omit_defaults=True):
    """A file that was skipped, or understood only in part."""

    path: str
    reason: str
    skipped: bool = False


class Branch(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """What a store keeps beside a branch's graph: how it was made, and so how to refresh it."""

    name: str
    origin: str = "worktree"  # or "revision" (read from git's objects), "stamp" (a tree under another name), "import"
    target: str = "."  # relative to the checkout; a folder below it ends in a slash
    commit: str | None = None
    extractors: tuple[str, ...] = ()
    settings: dict[str, str] = {}
    keep_going: bool = False
    state: str = ""  # new with every write; derived data may be cached under it
    indexed_at: float = 0.0
    problems: tuple[Problem, ...] = ()
    restored: dict[str, bool] = {}  # each project file that has packages, and whether they were found
    extra: dict[str, Any] | None = None
    all_extractors: bool | None = None  # whether it takes up newly installed ones; version 0.1.0 did not record it
