"""What is known while a member is traced: its variables, the types of its terms, and the calls so far."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from edgehop import terms
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.findings import Invocation
from edgehop_roslyn.hosting.protocol import Viewer
from edgehop_roslyn.symbols.types import UNKNOWN, Member, Type
from edgehop_roslyn.syntax import ir, records


class Trace(NamedTuple):
    code: terms.Code
    stores: list[tuple[str, terms.Term]]  # to the fields and properties of the member's own type


class Placing(NamedTuple):
    """Tells of an offset."""

    line: Callable[[int], int] = lambda at: 0
    condition: Callable[[int], str | None] = lambda at: None


class Tracer(ABC):
    def __init__(
        self, viewer: Viewer, binder: Binder, member: Member | None, invocations: list[Invocation], placing: Placing
    ) -> None:
        self._viewer, self._binder, self._member, self._placing = viewer, binder, member, placing
        self._calls = {id(found.step): found for found in invocations}
        self._creations = {(found.at, id(found.step)): found for found in invocations if found.is_new}
        self._shown = viewer.member(member) if member else None
        self.trace = Trace(terms.Code(self._shown), [])
        self._function = self.trace.code
        self._types: dict[terms.Term, Type] = {}
        self._variables = self._formals(member) if member else {}
        self._stored: set[str] = set()  # the fields that stand among the variables since they were assigned
        self._given: dict[terms.Code, list[list[terms.Term]]] = {}  # to each parameter of each local function

    def _formals(self, member: Member) -> dict[str, terms.Term]:
        formals: dict[str, terms.Term] = {}
        first = -1 if member.flags & records.EXTENSION else 0
        for position, parameter in enumerate(member.parameters, first):
            declared = self._viewer.type(parameter.type)
            formal = terms.Formal(
                self._viewer.member(member), position if position >= 0 else None, parameter.name, declared
            )
            formals[parameter.name] = self._of_type(formal, parameter.type)
        return formals

    def _of_type(self, term: terms.Term, declared: Type) -> terms.Term:
        if declared is not UNKNOWN and term is not terms.NULL:
            self._types.setdefault(term, declared)
        return term

    def _type_of(self, term: terms.Term) -> Type:
        return self._binder.owner.instance if term is terms.THIS else self._types.get(term, UNKNOWN)

    def _opaque(self, declared: Type) -> terms.Term:
        return self._of_type(terms.Opaque(self._viewer.type(declared)), declared)

    def _as(self, term: terms.Term, declared: Type) -> terms.Term:
        """The same value under another static type."""
        shown = self._viewer.type(declared)
        return self._of_type(terms.Typed(term, shown), declared) if shown and term is not terms.NULL else term

    def walk(self, parts: Sequence[ir.Form | None]) -> None:
        for part in filter(None, parts):
            self._value(part)

    @abstractmethod
    def _value(self, code: ir.Form, target: Type = UNKNOWN) -> terms.Term:
        """Trace an expression or a statement. `target` is the type that is expected of it."""
