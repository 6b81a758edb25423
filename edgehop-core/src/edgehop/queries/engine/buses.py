"""Tells a bus's own call of its handlers from other calls through an interface.

    void Publish<T>(T news) { foreach (var handler in Find<IHandle<T>>()) handler.Handle(news); }

By dispatch alone, every caller of `Publish` reaches every `Handle`. Where MESSAGE_CALLS edges already say who reaches
whom, such a hop only begins or ends a path: `Publish` calls each handler, but its callers are not taken through it.
"""

from edgehop.details import Receiver
from edgehop.model import Edge
from edgehop.queries.engine.hierarchy import Hierarchy, has_parameters
from edgehop.queries.engine.snapshot import Snapshot

_BY_TYPE = ("message-type", "message-name")  # the rules of the edges that go by a message's type


class Buses:
    def __init__(self, graph: Snapshot) -> None:
        self._graph, self._types = graph, Hierarchy(graph)

    def dispatches(self, edge: Edge, named: str | None) -> bool:
        """Whether an edge, taken to an implementation of `named`, is a known bus calling whatever handler fits."""
        if named is None or edge.type != "CALLS" or edge.target != named:
            return False
        if not self._graph.cached(("handles messages", named), lambda: self._handles_messages(named)):
            return False
        return all(self._is_for_any_message(edge, each) for each in edge.receivers or (Receiver(),))

    def _handles_messages(self, member: str) -> bool:
        declarer = self._types.type_of(member)
        if not (declarer and declarer.type_parameters and declarer.flavor == "interface"):
            return False
        entering = self._graph.edges(list(self._types.overriders(member)), "in", frozenset(["MESSAGE_CALLS"]))
        return any(edge.trust != "ambiguous" and edge.rule in _BY_TYPE for each in entering.values() for edge in each)

    def _is_for_any_message(self, edge: Edge, receiver: Receiver) -> bool:
        message = next(iter(receiver.type.arguments), None)
        if message is None or not has_parameters(message):
            return message is None or not message.name
        # The heirs of a generic class each say which message they mean. A decorator passes on whatever it gets.
        holder, declarer = self._types.type_of(edge.source), self._types.type_of(edge.target)
        if holder is None or declarer is None or message.name:
            return False
        return len(self._types.subtypes(holder.id)) == 1 or self._types.derives(holder.id, declarer)
