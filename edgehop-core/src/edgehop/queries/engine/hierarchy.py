"""Which types derive from which, with what type arguments; and which members stand in for which."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Final

from msgspec.structs import replace

from edgehop.details import TypeParameter, TypeRef
from edgehop.model import Edge, Node
from edgehop.queries.engine.roles import DISPATCH_TYPES, SUBTYPE_TYPES
from edgehop.queries.engine.snapshot import Direction, Snapshot
from edgehop.spelling import parse, split_suffix

ANY: Final = TypeRef()
INTERFACE_FLAVORS: Final = ("interface", "trait", "protocol")
_MAX_NESTING: Final = 8  # of type arguments: `class C<T> : I<C<C<T>>>` expands without end
_MAX_VIEWS: Final = 200  # of one type's supertypes, for the same reason
# Types of a language's own from which nothing derives, in lower case. Of other packages' types we know no bases.
_FINAL_TYPES: Final = frozenset(
    "string str bool boolean byte char short int integer long float double decimal int32 int64 guid".split()  # noqa: SIM905
)


def far_end(edge: Edge, direction: Direction) -> str:
    """The node that the edge leads to when it is taken in this direction."""
    return edge.target if direction == "out" else edge.source


def closure(
    graph: Snapshot, ids: Collection[str], direction: Direction, types: frozenset[str]
) -> dict[str, dict[str, Edge]]:
    """For each of the nodes, all that sure edges of these types lead to, nearest first and each with its last edge."""
    known: dict[str, dict[str, Edge]] = graph.cached(("closure", direction, types), dict)
    missing = [id_ for id_ in ids if id_ not in known]
    edges: dict[str, list[Edge]] = {}
    frontier = set(missing)
    while frontier:
        found = graph.edges(frontier, direction, types)
        edges.update((id_, [edge for edge in links if edge.trust != "ambiguous"]) for id_, links in found.items())
        frontier = {far_end(edge, direction) for id_ in frontier for edge in edges[id_]} - edges.keys()
    for id_ in missing:
        relatives: dict[str, Edge] = {}
        queue = [id_]
        for member in queue:
            for edge in edges[member]:
                if (other := far_end(edge, direction)) != id_ and other not in relatives:
                    relatives[other] = edge
                    queue.append(other)
        known[id_] = relatives
    return {id_: known[id_] for id_ in ids}


class Hierarchy:
    """Answers from the graph, and says "it may" wherever the graph does not tell."""

    def __init__(self, graph: Snapshot) -> None:
        self._graph = graph
        # A walk asks these of the same few types, for each site and each implementation.
        self._subtypes: dict[str, dict[str, Edge]] = graph.cached(("closure", "in", SUBTYPE_TYPES), dict)
        self._declarers: dict[str, Node | None] = graph.cached("declarers", dict)
        self._derived: dict[tuple[str, str], bool] = graph.cached("derives", dict)

    def subtypes(self, id_: str) -> list[str]:
        """The type, and all that derive from it."""
        if id_ not in self._subtypes:
            closure(self._graph, [id_], "in", SUBTYPE_TYPES)
        return [id_, *self._subtypes[id_]]

    def supertypes(self, id_: str) -> list[str]:
        """The type, and all that it derives from, nearest first."""
        return [id_, *closure(self._graph, [id_], "out", SUBTYPE_TYPES)[id_]]

    def overriders(self, member: str) -> dict[str, Edge]:
        """All that override or implement a member."""
        return closure(self._graph, [member], "in", DISPATCH_TYPES)[member]

    def contracts(self, member: str) -> dict[str, Edge]:
        """All that a member overrides or implements."""
        return closure(self._graph, [member], "out", DISPATCH_TYPES)[member]

    def type_of(self, member: str) -> Node | None:
        """The type that declares a member."""
        if member not in self._declarers:
            owner = self._graph.owners([member]).get(member)
            self._declarers[member] = owner if owner and owner.kind == "NamedType" else None
        return self._declarers[member]

    def read_ahead(self, members: Collection[str]) -> None:
        """Read at once what is about to be asked of these members' types."""
        types = {owner.id for owner in self._graph.owners(members).values() if owner.kind == "NamedType"}
        closure(self._graph, types, "in", SUBTYPE_TYPES)

    def read_bases(self, types: Collection[str]) -> None:
        """Read at once what `derives` is about to be asked."""
        ancestors = closure(self._graph, types, "out", SUBTYPE_TYPES)
        self._graph.nodes({*types}.union(*ancestors.values()))

    def derives(self, id_: str, base: Node) -> bool:
        """Whether a type is, or derives from, another. Where shapes make subtypes, its `bases` alone may say so."""
        if (known := self._derived.get((id_, base.id))) is None:
            known = self._derived[id_, base.id] = self._derives(id_, base)
        return known

    def _derives(self, id_: str, base: Node) -> bool:
        ancestors = self.supertypes(id_)
        if base.id in ancestors:
            return True
        if any(each.id != base.id and name_of(each) == name_of(base) for each in self._graph.nodes(ancestors).values()):
            return False
        return bool(self.views(self._graph.node(id_), name_of(base)))

    def seen_as(self, type_: TypeRef, base: Node) -> list[TypeRef]:
        """The constructions of a base that a constructed type converts to."""
        views = [view for each in self.meanings(type_.name) for view in self.views(each, name_of(base))]
        return [substitute(view, type_.arguments) for view in views]

    def outside_bases(self, id_: str) -> list[str]:
        """The names of the types of packages that a type derives from, directly or not."""
        types = self._graph.nodes(self.supertypes(id_)).values()
        return [base.name for each in types for base in each.bases if base.name and not self.meanings(base.name)]

    def meanings(self, name: str) -> list[Node]:
        """The types that a `TypeRef` may name: none for a package's, and several if linking told namesakes apart."""

        def find() -> list[Node]:
            if (found := self._graph.nodes([name])) or not name:
                return list(found.values())
            if not name.startswith("NamedType:"):
                return []
            namesakes = self._graph.named(parse(name).segments[-1])
            return [node for node in namesakes if split_suffix(node.id)[0] == name]

        return self._graph.cached(("type named", name), find)

    def views(self, type_: Node, name: str) -> list[TypeRef]:
        """The constructions of the named type that a type derives from, in terms of its own parameters."""
        return [
            view for view in self._graph.cached(("views", type_.id), lambda: self._views(type_)) if view.name == name
        ]

    def _views(self, type_: Node) -> list[TypeRef]:
        own = tuple(TypeRef(parameter=index) for index in range(len(type_.type_parameters)))
        found = [(type_, TypeRef(name_of(type_), own))]
        views = {found[0][1]: None}
        for node, view in found:
            parents = {name_of(parent): parent for parent in self._graph.neighbours(node.id, "out", *SUBTYPE_TYPES)}
            written = node.bases
            plain = [TypeRef(name) for name in parents if all(base.name != name for base in written)]
            for base in (*written, *plain):
                constructed = substitute(base, view.arguments)
                if constructed not in views and len(views) < _MAX_VIEWS:
                    views[constructed] = None
                    declared = [parents[base.name]] if base.name in parents else self.meanings(base.name)
                    found += [(parent, constructed) for parent in declared]
        return list(views)

    def may_be(self, type_: Node, wanted: TypeRef) -> bool:
        """Whether some construction of a type can be assigned to `wanted`, given that it derives from that type."""
        if not wanted.arguments:
            return True

        def find() -> bool:
            views = self.views(type_, wanted.name)
            return not views or any(self.converts(view, wanted, type_.type_parameters) for view in views)

        return self._graph.cached(("may be", type_.id, wanted), find)

    def converts(self, given: TypeRef, wanted: TypeRef, free: Sequence[TypeParameter] = ()) -> bool:
        """Whether one construction of a type may convert to another. `free` are the parameters that `given` holds."""
        return _Unifier(self, free).arguments_fit(given, wanted, 0)


def is_abstract(node: Node) -> bool:
    return node.is_abstract or node.flavor in INTERFACE_FLAVORS


def name_of(type_: Node) -> str:
    """As a `TypeRef` names it."""
    return split_suffix(type_.id)[0] if " @" in type_.id else type_.id


def substitute(type_: TypeRef, arguments: Sequence[TypeRef]) -> TypeRef:
    """With each type parameter replaced by its argument, or by any type if it has none."""
    if type_.parameter is not None:
        return arguments[type_.parameter] if type_.parameter < len(arguments) else ANY
    if not type_.arguments:
        return type_
    return replace(type_, arguments=tuple(substitute(each, arguments) for each in type_.arguments))


def has_parameters(type_: TypeRef) -> bool:
    return type_.parameter is not None or any(map(has_parameters, type_.arguments))


class _Unifier:
    """Variance conversion (C# specification, 18.2.3.3), with unknown types and free parameters.

    `class Audit<T> : IHandler<T> where T : Event` is an `IHandler<Paid>` if `Paid` derives from `Event`: T is free,
    and is bound to `Paid` from then on.
    """

    def __init__(self, hierarchy: Hierarchy, free: Sequence[TypeParameter]) -> None:
        self._hierarchy, self._free = hierarchy, free
        self._bound: dict[int, TypeRef] = {}

    def arguments_fit(self, given: TypeRef, wanted: TypeRef, nesting: int) -> bool:
        if nesting > _MAX_NESTING or len(given.arguments) != len(wanted.arguments):
            return True
        variances = self._variances(wanted)
        for mine, theirs, variance in zip(given.arguments, wanted.arguments, variances, strict=False):
            fits = self._same(mine, theirs)
            if not fits and variance in ("out", "both"):
                fits = self._derives(mine, theirs, nesting + 1)
            if not fits and variance in ("in", "both"):
                fits = mine.parameter is None and self._derives(theirs, mine, nesting + 1)
            if not fits:
                return False
        return True

    def _variances(self, type_: TypeRef) -> Iterator[str]:
        declared = self._hierarchy.meanings(type_.name)
        if declared:
            yield from (parameter.variance for parameter in declared[0].type_parameters)
        for _ in type_.arguments:
            yield "none" if declared else "both"

    def _same(self, given: TypeRef, wanted: TypeRef) -> bool:
        if not wanted.name:
            return True
        if given.parameter is not None and given.parameter < len(self._free):
            earlier = self._bound.setdefault(given.parameter, wanted)
            bounds = (substitute(bound, ()) for bound in self._free[given.parameter].bounds)
            return self._same(earlier, wanted) and all(self._derives(wanted, bound, 1) for bound in bounds)
        if not given.name:
            return True
        return given.name == wanted.name and all(map(self._same, given.arguments, wanted.arguments))

    def _derives(self, lower: TypeRef, upper: TypeRef, nesting: int) -> bool:
        if not lower.name or not upper.name:
            return True
        if lower.name == upper.name:
            return self.arguments_fit(lower, upper, nesting)
        lowers = self._hierarchy.meanings(lower.name)
        if views := [view for each in lowers for view in self._hierarchy.views(each, upper.name)]:
            constructed: Iterable[TypeRef] = (substitute(view, lower.arguments) for view in views)
            return any(self.arguments_fit(view, upper, nesting) for view in constructed)
        if self._hierarchy.meanings(upper.name):
            return False
        return upper.name.rpartition(".")[2].lower() not in _FINAL_TYPES
