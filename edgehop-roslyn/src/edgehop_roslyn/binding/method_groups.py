"""Methods that are named without a call. Their target delegate picks the overload (specification 10.8)."""

from __future__ import annotations

from edgehop_roslyn.binding import conversions
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.calls import Group
from edgehop_roslyn.binding.conversions import MAYBE, NO, YES
from edgehop_roslyn.binding.lambdas import converts_by_natural_type, natural_delegate
from edgehop_roslyn.binding.operands import Bounds, Function
from edgehop_roslyn.binding.overloads import Arguments, Match
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import delegate_signature, may_have_more_members
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Type
from edgehop_roslyn.syntax.ir import TypeSyntax


class MethodGroup(Function):
    __slots__ = ("_binder", "_type_arguments", "group")

    def __init__(self, binder: Binder, group: Group, type_arguments: tuple[TypeSyntax, ...]) -> None:
        self._binder, self.group = binder, group
        self._type_arguments = binder.scope.resolve_all(type_arguments)

    @property
    def type(self) -> Type | None:
        candidates = self.group.candidates
        if len(candidates) != 1 or candidates[0].type_parameters:
            return None
        return natural_delegate(candidates[0].parameter_types, candidates[0].type)

    def _resolve(self, parameters: list[Type], signature: Candidate | None = None) -> list[Match]:
        arguments = Arguments(list(parameters), self._type_arguments)
        group = self.group
        if signature:
            arguments.passing = {position: p.passing for position, p in enumerate(signature.parameters) if p.passing}
        candidates = [
            candidate
            for candidate in group.candidates
            if len(candidate.parameters) == len(parameters)
            and all(map(_varies, parameters, candidate.parameter_types))
            and (signature is None or _returns(candidate.type, signature.type))
        ]
        extends = group.receiver is not None
        fitting = Group(group.name, 0, candidates, group.this, extends=extends, is_static=group.is_static)
        matches, taken = fitting.resolve(self._binder, arguments)
        return [
            found
            for found in matches
            if len(found.candidate.parameters) == len(taken.operands)
            and (signature is None or _returns(found.type, signature.type))
        ]

    def converts(self, target: Type) -> int:
        signature = delegate_signature(target)
        if signature is None or target.definition is known.EXPRESSION:
            return converts_by_natural_type(len(self.group.candidates) == 1, target)
        if matches := self._resolve(signature.parameter_types, signature):
            return YES if len(matches) == 1 and matches[0].certainty == YES else MAYBE
        return MAYBE if self._may_be_unseen() else NO

    def _may_be_unseen(self) -> bool:
        """Whether the method meant may be a package's, and none of those that we found."""
        return not self.group.candidates and may_have_more_members(self.group.receiver or UNKNOWN)

    def result(self, parameters: list[Type]) -> Type | None:
        results = {found.type for found in self._resolve(parameters)}
        if len(results) == 1:
            return results.pop()
        return UNKNOWN if results or self._may_be_unseen() else None

    def infer(self, bounds: Bounds, formal: Type) -> None:
        bounds.add_function(self, formal)

    def settle(self, target: Type | None) -> None:
        binder, group = self._binder, self.group
        if signature := target and delegate_signature(target):
            group.record(binder, self._resolve(signature.parameter_types, signature))
            return
        count = len(self._type_arguments)
        candidates = group.candidates or next(filter(None, group.extensions(binder)), [])
        listed = [c for c in candidates if not count or len(c.type_parameters) == count]
        if target is None and not count:  # nothing could be inferred
            listed = [c for c in listed if not c.type_parameters] or listed
        group.record(binder, [Match(candidate, (), [], {}, False, MAYBE) for candidate in listed])


def _varies(source: Type, target: Type) -> bool:
    """Whether a delegate's value may stand for a method's, or the other way round, without being converted."""
    if source.is_open or target.is_open or conversions.identity(source, target):
        return True
    return conversions.is_reference_type(source) and bool(conversions.reference(source.bare, target.bare))


def _returns(result: Type, wanted: Type) -> bool:
    return result is wanted if known.VOID in (result, wanted) else _varies(result, wanted)
