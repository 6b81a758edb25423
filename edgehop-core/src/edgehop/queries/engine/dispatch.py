"""Which objects can take a call from its site to a member, and so whether the hop exists.

    class Store<T> : IStore<T> { void Drop(T x) => Forget(x); virtual void Forget(T x) {} }
    class PinStore : Store<Pin> { override void Forget(Pin x) {} }
    class MapStore : Store<Map> {}

A call of `Drop` on an `IStore<Map>` runs `Store.Drop` on the objects {Store, MapStore}. A walk carries that set along.
`Forget(x)` is a call on the same object, and `PinStore.Forget` runs only on {PinStore}. The sets do not meet, so no
path leads from that call to `PinStore.Forget`, in either direction.
"""

from typing import NamedTuple

from msgspec.structs import replace

from edgehop.details import Receiver, TypeRef
from edgehop.model import Edge, Node
from edgehop.queries.engine.hierarchy import (
    INTERFACE_FLAVORS,
    Hierarchy,
    has_parameters,
    is_abstract,
    name_of,
    substitute,
)
from edgehop.queries.engine.snapshot import Direction, Snapshot

Objects = frozenset[str] | None  # the ids of the types that an object may have; None for any

_PLAIN = (Receiver(),)


class Passage(NamedTuple):
    """A hop as it can be taken."""

    edge: Edge  # with the lines of the sites that make the hop
    objects: Objects  # on which the member at its far end runs


def meet(first: Objects, second: Objects) -> Objects:
    if first is None:
        return second
    return first if second is None else first & second


class Dispatch:
    def __init__(self, graph: Snapshot) -> None:
        self._graph, self._types = graph, Hierarchy(graph)
        # An edge is taken to each implementation in turn, and its receivers are slow to decode.
        self._edge: Edge | None = None
        self._receivers: tuple[Receiver, ...] = _PLAIN

    def take(self, edge: Edge, runs: str, direction: Direction, objects: Objects) -> Passage | None:
        """Cross between an edge's source and `runs`, which is its target or stands in for that.

        `objects` are those on which the member at the near end runs. None if no site makes the hop.
        """
        if edge is not self._edge:
            self._edge, self._receivers = edge, edge.receivers or _PLAIN
        receivers = self._receivers
        cross = self._forward if direction == "out" else self._backward
        open_sites = [(each, far) for each in receivers if (far := cross(edge, each, runs, objects)) != frozenset()]
        if not open_sites:
            return None
        if len(open_sites) < len(receivers):
            edge = replace(edge, lines=tuple(sorted({line for each, _ in open_sites for line in each.lines})))
        limited = [far for _, far in open_sites if far is not None]
        return Passage(edge, frozenset().union(*limited) if len(limited) == len(open_sites) else None)

    def among(self, objects: Objects, named: str, runs: str) -> Objects:
        """Those of the objects on which a call of `named` runs `runs`."""
        return meet(objects, self._running(TypeRef(), named, runs))

    def _forward(self, edge: Edge, receiver: Receiver, runs: str, callers: Objects) -> Objects:
        if self._is_on_self(edge, receiver):
            if callers is None and runs == edge.target:
                return self._callees(edge, receiver, runs) or None
            return self._living(meet(callers, self._callees(edge, receiver, runs)), edge, runs)
        if callers is not None and has_parameters(receiver.type):
            each = [self._callees(edge, self._as_in(caller, edge, receiver), runs) for caller in callers]
            callees = None if None in each else frozenset().union(*filter(None, each))
        else:
            callees = self._callees(edge, receiver, runs)
        return (callees or None) if runs == edge.target else self._living(callees, edge, runs)

    def _backward(self, edge: Edge, receiver: Receiver, runs: str, callees: Objects) -> Objects:
        if callees is None and runs == edge.target:
            return None

        def shared(seen: Receiver) -> Objects:
            return self._living(meet(callees, self._callees(edge, seen, runs)), edge, runs)

        objects = shared(receiver)
        if objects == frozenset() or self._is_on_self(edge, receiver):
            return objects
        if has_parameters(receiver.type) and (holder := self._types.type_of(edge.source)):
            callers = self._types.subtypes(holder.id)
            return frozenset(each for each in callers if shared(self._as_in(each, edge, receiver)) != frozenset())
        return None

    def _is_on_self(self, edge: Edge, receiver: Receiver) -> bool:
        if not receiver.is_exact:
            return receiver.is_self
        caller, callee = self._types.type_of(edge.source), self._types.type_of(edge.target)
        return bool(caller and callee and callee.id in self._types.supertypes(caller.id)[1:])

    def _as_in(self, caller: str, edge: Edge, receiver: Receiver) -> Receiver:
        """The receiver, with the arguments that a subtype gives to the type which holds the call."""
        holder = self._types.type_of(edge.source)
        views = self._types.views(self._graph.node(caller), name_of(holder)) if holder else []
        if len(views) != 1:
            return receiver
        return replace(receiver, type=substitute(receiver.type, substitute(views[0], ()).arguments))

    def _living(self, objects: Objects, edge: Edge, runs: str) -> Objects:
        """A hop by dispatch needs an object that can exist. What nothing here derives from may be derived elsewhere."""
        if objects is None or runs == edge.target:
            return objects
        can_exist = any(
            not is_abstract(self._graph.node(id_)) or len(self._types.subtypes(id_)) == 1 for id_ in objects
        )
        return objects if can_exist else frozenset()

    def _callees(self, edge: Edge, receiver: Receiver, runs: str) -> Objects:
        """The objects on which a site runs the member."""
        if receiver.is_exact and runs != edge.target:
            return frozenset()
        static = substitute(receiver.type, ())
        if not static.name and self._is_on_self(edge, receiver) and (holder := self._types.type_of(edge.source)):
            if receiver.is_exact:
                return frozenset(self._types.subtypes(holder.id))
            static = TypeRef(name_of(holder))
        if receiver.is_exact or (not static.name and runs == edge.target):
            return None
        key = ("objects", static, edge.target, runs)
        return self._graph.cached(key, lambda: self._running(static, edge.target, runs))

    def _running(self, static: TypeRef, named: str, runs: str) -> Objects:
        """The objects of a static type on which a call of `named` runs `runs`."""
        declarer, implementer = self._types.type_of(named), self._types.type_of(runs)
        if declarer is None or implementer is None:
            return None
        if not self._heirs_deriving(implementer, declarer):
            return None  # it implements the member by its shape alone
        statics = [each for each in self._types.meanings(static.name) if self._types.derives(each.id, declarer)]
        if not statics:
            statics, static = [declarer], TypeRef()
        if runs != named and not self._implements_construction(static, declarer, named, runs):
            return frozenset()
        key = ("heirs as", implementer.id, declarer.id, static)
        candidates = self._graph.cached(key, lambda: self._heirs_as(implementer, statics, static))
        if not candidates:
            return candidates
        hidden = self._graph.cached(("hidden", named, runs), lambda: self._hiding(declarer, implementer, named, runs))
        return candidates - hidden if hidden else candidates

    def _heirs_as(self, implementer: Node, statics: list[Node], static: TypeRef) -> frozenset[str]:
        """The type and its heirs, as far as they can have the static type. All its members share this."""
        heirs = {id_ for each in statics for id_ in self._heirs_deriving(implementer, each)}
        return frozenset(id_ for id_ in heirs if self._types.may_be(self._graph.node(id_), static))

    def _heirs_deriving(self, type_: Node, base: Node) -> list[str]:
        def find() -> list[str]:
            heirs = self._graph.cached(("heirs", type_.id), lambda: self._read_heirs(type_))
            return [id_ for id_ in heirs if self._types.derives(id_, base)]

        return self._graph.cached(("heirs deriving", type_.id, base.id), find)

    def _read_heirs(self, type_: Node) -> list[str]:
        heirs = self._types.subtypes(type_.id)
        self._types.read_bases(heirs)
        return heirs

    def _hiding(self, declarer: Node, implementer: Node, named: str, runs: str) -> set[str]:
        """The types that have, or inherit, another member in place of `runs`."""
        if is_abstract(self._graph.node(runs)) or (implementer.flavor in INTERFACE_FLAVORS and runs == named):
            return set()  # it stands for whatever overrides it
        heirs = set(self._types.subtypes(implementer.id)[1:])
        if not heirs:
            return set()
        owners = heirs & self._overriding_types(runs)
        if not declarer.type_parameters:  # a derived class may implement an interface anew
            owners |= heirs & self._overriding_types(named)
        return {id_ for owner in owners for id_ in self._types.subtypes(owner)}

    def _overriding_types(self, member: str) -> set[str]:
        def find() -> set[str]:
            return {owner.id for owner in self._graph.owners(self._types.overriders(member)).values()}

        return self._graph.cached(("overriding types", member), find)

    def _implements_construction(self, static: TypeRef, declarer: Node, named: str, runs: str) -> bool:
        """One class may implement `IHandler<A>` and `IHandler<B>`, each with a method of its own."""
        last_link = self._types.contracts(runs).get(named)
        if last_link is None or not all(each.type.name for each in last_link.receivers):
            return True
        if last_link.source_doc != self._graph.node(last_link.source).source_doc:
            return True  # derived classes implement by it, and the edge tells of one file's alone
        implemented = [view for each in last_link.receivers for view in self._types.seen_as(each.type, declarer)]
        wanted = self._types.seen_as(static, declarer)
        return not (wanted and implemented) or any(
            self._types.converts(substitute(given, ()), each) for given in implemented for each in wanted
        )
