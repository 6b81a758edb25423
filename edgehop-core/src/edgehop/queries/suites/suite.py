"""Where a graph's tests are: by class, file and folder."""

import posixpath
from collections.abc import Iterable

from edgehop.model import Node
from edgehop.queries.engine.hierarchy import closure
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.roles import SUBTYPE_TYPES
from edgehop.queries.engine.snapshot import Direction


class Suite:
    """Finds the smallest units that can be run: test methods, or whole files where tests are anonymous callbacks."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._snapshot = reading, reading.snapshot

    def owner(self, node: Node) -> Node | None:
        """The type that a node is declared in."""
        owner = self._snapshot.owners([node.id]).get(node.id)
        return owner if owner and owner.kind == "NamedType" else None

    def members(self, type_: Node) -> list[Node]:
        return self._snapshot.neighbours(type_.id, "out", "CONTAINS")

    def heirs(self, type_: Node) -> list[Node]:
        """The type, and all that derive from it."""
        return self._related(type_, "in")

    def ancestors(self, type_: Node) -> list[Node]:
        """The type, and all that it derives from."""
        return self._related(type_, "out")

    def _related(self, type_: Node, direction: Direction) -> list[Node]:
        ids = closure(self._snapshot, [type_.id], direction, SUBTYPE_TYPES)[type_.id]
        return [type_, *self._snapshot.nodes(ids).values()]

    def family(self, type_: Node) -> dict[str, Node]:
        """The types whose members can meet this one's in one object, by id."""

        def find() -> dict[str, Node]:
            bases = closure(self._snapshot, [heir.id for heir in self.heirs(type_)], "out", SUBTYPE_TYPES)
            return self._snapshot.nodes(id_ for heir, above in bases.items() for id_ in (heir, *above))

        return self._reading.cached(("family of", type_.id), find)

    def in_class(self, type_: Node) -> list[Node]:
        """The tests that run in an instance of the type, inherited ones and JUnit's nested ones included."""

        def find() -> list[Node]:
            family = self.family(type_)
            contained = self._snapshot.edges(family, "out", frozenset(["CONTAINS"]))
            self._snapshot.nodes(edge.target for edges in contained.values() for edge in edges)  # read at once
            members = [member for each in family.values() for member in self.members(each)]
            for member in members:
                if member.kind == "NamedType" and any(attribute.name == "Nested" for attribute in member.attributes):
                    members += self.members(member)
            return [member for member in members if is_case(member)]

        return self._reading.cached(("tests in", type_.id), find)

    def in_file(self, path: str | None) -> list[Node]:
        """With those that its classes inherit."""
        nodes = self.declared_in(path)
        return _cases([*nodes, *self.inherited(nodes)])

    def inherited(self, nodes: Iterable[Node]) -> list[Node]:
        """The members that the types among the nodes have from their bases."""
        bases = dict.fromkeys(base for node in nodes if node.kind == "NamedType" for base in self.ancestors(node)[1:])
        return [member for base in bases for member in self.members(base)]

    def declared_in(self, path: str | None) -> list[Node]:
        def read() -> list[Node]:
            return sorted(self._reading.graph.declared_in([path or ""]), key=lambda node: (node.line or 0, node.id))

        return self._reading.cached(("declared in", path), read)

    def in_folder(self, node: Node) -> list[Node]:
        """Those beside the node's file."""
        folder = folder_of(node)
        return [test for test in self.in_language(node) if folder_of(test) == folder]

    def below(self, folder: str, like: Node) -> list[Node]:
        return [test for test in self.in_language(like) if is_below(test, folder)]

    def in_assembly(self, node: Node) -> list[Node]:
        return [test for test in self.in_language(node) if test.assembly == node.assembly]

    def in_language(self, like: Node) -> list[Node]:
        tests = self._reading.cached("tests", lambda: _cases(self._snapshot.all_nodes()))
        return [test for test in tests if _family_of(test) == _family_of(like)]


def is_case(node: Node) -> bool:
    """Whether a runner can be asked for this node alone."""
    if node.kind == "Namespace":
        return node.is_test and node.language in ("javascript", "typescript", "ruby")
    return node.is_test and node.kind == "Method" and (node.language, node.simple_name) != ("go", "TestMain")


def folder_of(node: Node) -> str:
    return posixpath.dirname(node.source_doc or "")


def is_below(node: Node, folder: str) -> bool:
    return not folder or (node.source_doc or "").startswith(f"{folder}/")


def _cases(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if is_case(node)]


def _family_of(node: Node) -> str | None:
    """Languages whose tests share a runner count as one."""
    return {"javascript": "typescript", "kotlin": "java"}.get(node.language or "", node.language)
