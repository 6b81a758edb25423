"""Holds what one call of a framework writes, until it is known whose it is."""

from collections.abc import Callable, Container, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from edgehop.errors import FrameworkError
from edgehop.fragment import Fragment, Reference
from edgehop.frameworks.contract import Framework

T = TypeVar("T")


class Draft(Fragment):
    __slots__ = ("_edge_types", "_sites")

    def __init__(self, path: str | None, edge_types: Container[str]) -> None:
        super().__init__(path)
        self._edge_types = edge_types
        self._sites: list[tuple[tuple[str, str | Reference, str | Reference], dict[str, Any]]] = []

    def edge(self, type: str, source: str | Reference, target: str | Reference, *more: Any, **named: Any) -> None:
        if type not in self._edge_types:
            raise ValueError(f"the edge type {type} is not declared")
        if not (isinstance(source, str | Reference) and isinstance(target, str | Reference)):
            raise ValueError(f"an edge runs from {source!r} to {target!r}, and not between keys")
        named.update(zip(("line", "trust", "rule", "condition"), more, strict=False))
        self._sites.append(((type, source, target), named))

    def fact(self, kind: str, node: str, line: int, /, **details: Any) -> None:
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
        for ends, named in self._sites:
            if _outline(ends, caller) not in said:
                out.edge(*ends, **{**named, "condition": named.get("condition") or condition})
        for row, (source_doc, lines) in self._unbound.items():
            out._unbound.setdefault(row, (source_doc, []))[1].extend(lines)
        out._nodes += self._nodes
        out._routes += self._routes
        out._details += self._details
        out._problems += self._problems


def _outline(ends: tuple[str | Reference, ...], caller: str | None) -> str:
    return repr([None if end == caller else end for end in ends])
