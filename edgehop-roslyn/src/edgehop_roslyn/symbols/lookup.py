"""Member lookup: what a name means in a type, given who is asking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from edgehop_roslyn.symbols import crowds, extensions, known
from edgehop_roslyn.symbols.imports import ImportScope
from edgehop_roslyn.symbols.inheritance import match_signature, signature_key
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import MANY, UNKNOWN, Candidate, Definition, Member, Type
from edgehop_roslyn.syntax import records

_HIDDEN: Final = 0
_WEAK: Final = 1
_VISIBLE: Final = 2


def delegate_signature(target: Type) -> Candidate | None:
    """The `Invoke` of a delegate type, or of the one that an expression tree stands for."""
    if target.definition is known.EXPRESSION:
        target = target.arguments[0]
    if target.kind != "delegate" or not (members := target.definition.members("Invoke")):
        return None
    if target.signature is None:
        target.signature = Candidate(members[0], target)
    return target.signature


class Lookup:
    """Looks members up from inside one type of one file, and must not outlive that file's binding."""

    __slots__ = ("_converts", "_enclosing", "_extensions", "_found", "_imports", "_inherited", "_own_extensions")

    def __init__(self, imports: ImportScope, viewer: Definition | None) -> None:
        self._imports = imports
        self._enclosing: list[Definition] = []
        while viewer:
            self._enclosing.append(viewer)
            viewer = viewer.outer
        self._inherited = {base for outer in self._enclosing for base in outer.ancestry().by_definition}
        self._found: dict[tuple[Type, str, bool | None], list[Candidate]] = {}
        self._converts: dict[Type, bool] = {}
        self._own_extensions: dict[str, bool] = {}
        self._extensions: dict[str, list[list[Candidate]]] = {}

    def members(self, owner: Type, name: str, invoked: bool = False) -> list[Candidate]:
        """One property, field or event; or methods, or indexers, those of the most derived type first."""
        if owner.definition.home is None and owner.definition not in self._inherited:
            # The framework's public members are the same for every file, and depend on no entry.
            if owner.public_members is None:
                owner.public_members = {}
            memo = owner.public_members
        else:
            memo = self._found
        key = (owner, name, invoked)
        found = memo.get(key)
        if found is None:
            found = memo[key] = self._members(owner, name, invoked, memo is self._found)
        return found

    def declared(self, owner: Type, name: str) -> list[Candidate]:
        """Those of the type itself: constructors, which are not inherited, and what `using static` imports."""
        found = self._found.get((owner, name, None))
        if found is None:
            members = owner.definition.members(name)
            if len(members) > MANY and owner.definition.node:
                found = self._shared(owner, (name, None), partial(self._candidates, owner, members))
            else:
                found = self._candidates(owner, members)
            self._found[owner, name, None] = found
        return found

    def _shared(self, owner: Type, question: object, find: Callable[[], list[Candidate]]) -> list[Candidate]:
        """An answer that is worked out once for all who have the same access to a type's members."""
        index = self._imports.universe.index
        bases = [base.definition for base in owner.ancestry().chain]
        access = [(base in self._enclosing, base in self._inherited) for base in bases]
        key = (owner, question, self._imports.project, *access)
        return index.cached(key, lambda: crowds.gathered(find(), index))

    def extensions(self, name: str) -> list[list[Candidate]]:
        """Extension members, by scope. Each is in the classic form: its receiver is its first parameter."""
        found = self._extensions.get(name)
        if found is None:
            found = self._extensions[name] = []
            for shared, restricted in extensions.tiers(self._imports, name):
                own = [each for each in restricted if self._sees_restricted(each.member)]
                if own or shared:
                    found.append(own + shared if own else shared)
        return found

    def _sees_restricted(self, extension: Member) -> bool:
        if extension.owner.flags & records.FILE and extension.path != self._imports.path:
            return False
        return bool(extension.flags & records.PUBLIC or self._access(extension))

    def reachable_through(self, receiver: Type, found: list[Candidate]) -> list[Candidate]:
        """A derived type reaches a protected member only through a value of its own kind."""
        if receiver.definition not in self._inherited or receiver.definition in self._enclosing:
            return found
        if isinstance(found, crowds.Crowd) and not found.has_protected:
            return found
        return [
            c
            for c in found
            if c.member.flags & records.ACCESS != records.PROTECTED or c.member.owner in self._enclosing
        ]

    def has_own_extension(self, name: str) -> bool:
        """Whether the repository declares one of this name anywhere."""
        found = self._own_extensions.get(name)
        if found is None:
            found = self._own_extensions[name] = self._imports.universe.has_extension(name)
        return found

    def has_conversion(self, candidate: Type) -> bool:
        """Whether the repository gives the type, or a base of it, an implicit operator."""
        if candidate.home is None:
            return False
        found = self._converts.get(candidate)
        if found is None:
            keys = self._imports.universe.converting_types()
            chain = known.underlying(candidate).definition.ancestry().chain if keys else ()
            found = self._converts[candidate] = any(base.definition.key in keys for base in chain)
        return found

    def may_extend(self, receiver: Type, name: str, is_static: bool) -> bool:
        """A quick test, for a receiver that we cannot see into, of whether an extension might be meant."""
        if self.has_own_extension(name):
            return True
        return receiver is not UNKNOWN and not is_static and bool(self.extensions(name))

    def _candidates(self, owner: Type, members: Sequence[Member]) -> list[Candidate]:
        found = []
        for member in members:
            access = _VISIBLE if member.flags & records.PUBLIC else self._access(member)
            if access and not member.interface:
                found.append(Candidate(member, owner, access == _WEAK or member.condition is not None))
        return found

    def _members(
        self, start: Type, name: str, invoked: bool, may_see_more: bool, is_shared: bool = False
    ) -> list[Candidate]:
        found: list[Candidate] = []
        values: list[Candidate] = []
        for owner in (known.OBJECT if start is known.DYNAMIC else start).ancestry().chain:
            members = owner.definition.members(name)
            if not members:
                continue
            if not may_see_more:
                members = [member for member in members if member.flags & records.PUBLIC]
            elif len(members) > MANY and owner.definition.node and not is_shared:
                return self._shared(start, (name, invoked), partial(self._members, start, name, invoked, True, True))
            overrides = _overrides(found) if found else None
            for candidate in self._candidates(owner, members):
                if candidate.member.is_method or candidate.parameters:
                    if not (overrides and _continues(overrides, candidate)):
                        found.append(candidate)
                elif not found and (not invoked or _is_invocable(candidate.type)):
                    values.append(candidate)
            if values and not values[-1].is_weak and start.kind not in ("interface", "parameter"):
                break
        if len(values) > 1:
            strong = [value for value in values if not value.is_weak] or values
            values = [v for v in strong if not any(is_derived(other.owner, v.owner) for other in strong)] or strong
        return values[:1] or found

    def _access(self, member: Member) -> int:
        owner, flags = member.owner, member.flags
        if owner in self._enclosing:
            return _VISIBLE
        if flags & records.PROTECTED and owner in self._inherited:
            return _VISIBLE
        if flags & records.INTERNAL and isinstance(owner, SourceDefinition):
            return _VISIBLE if owner.universe.shares_internals(owner.context, self._imports.project) else _WEAK
        return _VISIBLE if owner.kind == "extension" and owner.outer in self._enclosing else _HIDDEN


def _overrides(found: list[Candidate]) -> dict[tuple[object, ...], list[Candidate]]:
    """By their signatures."""
    table: dict[tuple[object, ...], list[Candidate]] = {}
    for each in found:
        if each.member.flags & records.OVERRIDE:
            table.setdefault(signature_key(each.member, each.owner), []).append(each)
    return table


def _continues(overrides: dict[tuple[object, ...], list[Candidate]], base: Candidate) -> bool:
    """Whether an override that was found earlier stands for this member. If so, it counts as declared here."""
    for earlier in overrides.get(signature_key(base.member, base.owner), ()):
        if earlier.origin is base.owner:
            continue
        if match_signature(earlier.member, earlier.owner, base.member, base.owner) is not None:
            earlier.origin = base.owner
            return True
    return False


def _is_invocable(value: Type) -> bool:
    return value.kind in ("delegate", "unknown", "pointer") or value is known.DYNAMIC


def is_derived(derived: Type, base: Type) -> bool:
    return derived.definition is not base.definition and base.definition in derived.definition.ancestry().by_definition


def may_have_more_members(owner: Type) -> bool:
    """Whether failing to find a member proves nothing."""
    if owner.kind == "unknown" or owner is known.DYNAMIC:
        return True
    chain = owner.definition.ancestry().chain
    return any(t.kind == "unknown" or t.definition.flags & records.PACKAGE for t in chain)
