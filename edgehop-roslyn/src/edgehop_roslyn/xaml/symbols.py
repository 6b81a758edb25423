"""Looks the names of one XAML file up among C#'s symbols, and records what they mean."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from edgehop_roslyn.binding.file import SourceFile
from edgehop_roslyn.binding.findings import Access
from edgehop_roslyn.symbols.lookup import Lookup
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Definition, Member, Type
from edgehop_roslyn.xaml.model import Element, Word

_TYPE_NAME: Final = re.compile(r"\w[\w:+.]*")


class Use(NamedTuple):
    """A place that means a symbol, or a name that could not be bound."""

    subject: Member | Definition | str
    at: int
    rule: str | None = None  # why it is only inferred
    access: Access = "read"
    receiver: Type | None = None
    is_rendered: bool = False
    is_implicit: bool = False  # no name is written
    is_ambiguous: bool = False
    is_end_tag: bool = False  # the name is repeated, which matters only to a rename


class Symbols:
    def __init__(self, file: SourceFile, own_class: SourceDefinition | None) -> None:
        self.file, self.own_class = file, own_class
        self.scope = Scope(file.universe.imports(file.path, file.context, 0))
        self._lookup = Lookup(self.scope.imports, own_class)
        self.uses: list[Use] = []

    def type_named(self, name: Word, where: Element) -> Type:
        """`local:Outer.Inner` may mean a nested type too."""
        if not _TYPE_NAME.fullmatch(name.text):
            return UNKNOWN
        first, *nested = re.finditer(r"[^+.]+", name.text)
        written = name.part(*first.span())
        found = self.scope.resolve(where.type_syntax(written))
        self.note_type(found, written.after(":").at)
        for part in nested:
            found = self.scope.nested_type(found, part[0], 0) or UNKNOWN
            self.note_type(found, name.at + part.start())
        return found

    def note_type(self, named: Type, at: int, *, is_rendered: bool = False) -> None:
        if named.definition.node:
            self.uses.append(Use(named.definition, at, is_rendered=is_rendered))

    def members(self, owner: Type, name: str) -> list[Candidate]:
        return [] if owner.kind == "unknown" or not name else self._lookup.members(owner, name)

    def declared(self, owner: Type, name: str) -> list[Candidate]:
        return self._lookup.declared(owner, name)

    def note(
        self,
        found: Sequence[Candidate],
        at: int,
        receiver: Type | None = None,
        rule: str | None = None,
        access: Access = "read",
        *,
        is_implicit: bool = False,
    ) -> None:
        """Record one member, or the overloads that a name may mean."""
        for candidate in found:
            member = candidate.member.made_from or candidate.member
            if member.node:
                is_ambiguous = len(found) > 1
                use = Use(member, at, rule, access, receiver, is_implicit=is_implicit, is_ambiguous=is_ambiguous)
                self.uses.append(use)

    def note_unbound(self, name: Word) -> None:
        if name.text.isidentifier():
            self.uses.append(Use(name.text, name.at))

    def attached(self, owner: Type, name: Word, access: Access) -> Type:
        """`Help.Text` is the static `GetText` or `SetText` of `Help`, and its field `TextProperty` or `TextEvent`."""
        accessor = "Get" if access == "read" else "Set"
        result = UNKNOWN
        for spelling in (accessor + name.text, name.text + "Property", name.text + "Event"):
            found = [each for each in self.members(owner, spelling) if each.member.is_static]
            self.note(found, name.at, is_implicit=True)
            if found and found[0].member.is_method:
                result = found[0].type if access == "read" else next(reversed(found[0].parameter_types), UNKNOWN)
        return result
