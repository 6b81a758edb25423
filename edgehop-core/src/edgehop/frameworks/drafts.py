"""Holds what one call of a framework writes, until it is known whose it is."""

from collections.abc import Callable, Container, Sequence
from typing import TypeAlias, TypeVar

import msgspec
from msgspec.structs import replace

from edgehop.details import Receiver
from edgehop.errors import FrameworkError
from edgehop.fragment import Access, Fragment, Reference
from edgehop.frameworks.contract import Framework
from edgehop.model import TRUSTS

T = TypeVar("T")
Ends: TypeAlias = tuple[str, str | Reference, str | Reference]  # an edge's type, source and target


class Draft(Fragment):
    __slots__ = ("_edge_types", "_sites")

    def __init__(self, path: str | None, edge_types: Container[str]) -> None:
        super().__init__(path)
        self._edge_types = edge_types
        self._sites: list[tuple[Ends, Callable[[Fragment, str | None], None]]] = []  # each with how to write it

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
        if type not in self._edge_types:
            raise ValueError(f"the edge type {type} is not declared")
        if trust not in TRUSTS:
            raise ValueError(f"an edge has the unknown trust {trust!r}")
        if not (isinstance(source, str | Reference) and isinstance(target, str | Reference)):
            raise ValueError(f"an edge runs from {source!r} to {target!r}, and not between keys")

        def write(out: Fragment, around: str | None) -> None:
            out.edge(
                type,
                source,
                target,
                line,
                trust,
                rule,
                condition or around,
                source_doc=source_doc,
                target_lines=target_lines,
                receiver=receiver,
                access=access,
                route=route,
            )

        self._sites.append(((type, source, target), write))

    def fact(self, kind: str, node: str, line: int, /, **details: object) -> None:
        super().fact(kind, node, line, **msgspec.to_builtins(details))

    def run(self, framework: Framework, callback: Callable[[T, Fragment], None], subject: T) -> None:
        """Name the framework in whatever it raises."""
        try:
            callback(subject, self)
        except (RecursionError, MemoryError):
            raise
        except Exception as error:
            raise FrameworkError(framework.name) from error

    def outline(self, caller: str | None) -> set[str]:
        """What it says, whichever member it is said of."""
        facts = {repr((fact.kind, fact.details)) for fact in self._facts}
        return facts | {_outline(ends, caller) for ends, _ in self._sites}

    def write(
        self,
        out: Fragment,
        condition: str | None,
        *,
        is_open: bool = False,
        through: Sequence[str] = (),
        caller: str | None = None,
        said: Container[str] = (),
    ) -> None:
        """`said` is the outline of what the wrapper says for itself, whose edges its callers do not repeat."""
        marks = {"condition": condition, "open": is_open and caller, "through": list(through)}
        marks = {name: mark for name, mark in marks.items() if mark}
        out._facts += [replace(fact, details=marks | fact.details) for fact in self._facts]
        writes = [write for ends, write in self._sites if _outline(ends, caller) not in said]
        for write in writes:
            write(out, condition)
        if through and (writes or self._unbound or self._nodes or self._routes or self._details or self._problems):
            out._hosting.has_wrapped_rows = True
        for row, (source_doc, lines) in self._unbound.items():
            out._unbound.setdefault(row, (source_doc, []))[1].extend(lines)
        out._nodes += self._nodes
        out._routes += self._routes
        out._details += self._details
        out._problems += self._problems


def _outline(ends: Ends, caller: str | None) -> str:
    return repr([None if end == caller else end for end in ends])
