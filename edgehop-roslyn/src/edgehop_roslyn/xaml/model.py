"""XAML's object model. `<Binding Path="A" />` and `{Binding Path=A}` are the same element with the same property."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from edgehop_roslyn.syntax import ir

_DIRECTIVE_PREFIXES: Final = {
    "http://schemas.microsoft.com/winfx/2006/xaml": "x:",
    "http://schemas.microsoft.com/winfx/2009/xaml": "x:",
    "http://schemas.microsoft.com/expression/blend/2008": "d:",
    "http://schemas.microsoft.com/dotnet/2021/maui/design": "d:",
    "http://xamarin.com/schemas/2014/forms/design": "d:",
}
_USUAL_PREFIXES: Final = ("x", "d")
# What these properties hold is no part of the visual tree.
_UNSEEN: Final = frozenset(
    (
        *("Resources", "MergedDictionaries", "DataContext", "BindingContext", "ViewModel", "ItemsSource", "Source"),
        *("Converter", "Behaviors", "Triggers", "ValidationRules", "Command", "CommandParameter", "Tag"),
    )
)


class Word(NamedTuple):
    """Text, and its offset in the file, in characters."""

    text: str
    at: int

    def part(self, start: int, end: int | None = None) -> Word:
        return Word(self.text[start:end], self.at + start)

    def stripped(self) -> Word:
        return self.part(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def after(self, separator: str) -> Word:
        """What follows the last separator, or all of it."""
        return self.part(self.text.rfind(separator) + 1)

    def before(self, separator: str) -> Word:
        """What precedes the last separator, or nothing."""
        return self.part(0, max(self.text.rfind(separator), 0))


class Property:
    """An attribute, a property element, or an argument of a markup extension. A positional one has no name."""

    __slots__ = ("closing", "key", "name", "text", "values")

    def __init__(self, name: Word, prefixes: Mapping[str, str]) -> None:
        self.name = name
        self.key = _key(name.text, prefixes)
        self.text: Word | None = None
        self.values: list[Element] = []
        self.closing: Word | None = None  # its name in the end tag


class Element:
    __slots__ = ("closing", "holder", "is_extension", "key", "name", "parent", "prefixes", "properties", "text")

    def __init__(self, name: Word, prefixes: Mapping[str, str], parent: Element | None, holder: Property | None):
        self.name, self.prefixes, self.parent = name, prefixes, parent
        self.holder = holder  # the parent's property that it is given to; None for its content
        self.key = _key(name.text, prefixes)
        self.properties: list[Property] = []
        self.is_extension = False  # it is written in braces
        self.text: Word | None = None
        self.closing: Word | None = None

    @property
    def role(self) -> str:
        """The key of its holder."""
        return self.holder.key if self.holder else ""

    @property
    def is_template(self) -> bool:
        """Whether its content is made apart from the file's own, and has its own names."""
        return self.key.endswith(("DataTemplate", "ControlTemplate", "ItemsPanelTemplate")) or self.key == "Template"

    @property
    def may_be_seen(self) -> bool:
        """Whether it stands where a part of the visual tree can."""
        for each in self.outwards():
            if each.is_template:
                return each is not self
            if each.is_extension or each.role in _UNSEEN or each.get("x:Key"):
                return False
        return True

    def get(self, *keys: str) -> Property | None:
        return next((each for each in self.properties if each.key in keys), None)

    def word(self, *keys: str) -> Word | None:
        """The text of one of these properties."""
        found = self.get(*keys)
        return found.text.stripped() if found and found.text else None

    def own_name(self) -> Word | None:
        """`Name` stands for `x:Name` on controls."""
        found = self.word("x:Name")
        plain = self.get("Name")
        if not found and plain and plain.name.text == "Name" and self.may_be_seen:
            found = self.word("Name")
        return found if found and found.text.isidentifier() else None

    def outwards(self) -> Iterator[Element]:
        """Itself, and then the elements around it."""
        current: Element | None = self
        while current:
            yield current
            current = current.parent

    def name_scope(self) -> Element | None:
        """The template or style that its name belongs to. None for the file's own scope."""
        around = self.parent.outwards() if self.parent else ()
        return next((each for each in around if each.is_template or each.key in ("Style", "ControlTheme")), None)

    def type_syntax(self, name: Word, arguments: tuple[ir.TypeSyntax, ...] = ()) -> ir.XmlName:
        """A type's name, as it is written in or on this element."""
        prefix, _, local = name.text.rpartition(":")
        return ir.XmlName(self.prefixes.get(prefix, ""), local, arguments)


def _key(name: str, prefixes: Mapping[str, str]) -> str:
    """A name without its owner, and with the usual prefix if it is a directive: "Row", "x:Name", "d:DataContext"."""
    prefix, colon, local = name.rpartition(":")
    local = local.rpartition(".")[-1]
    if not colon:
        return local
    if prefix not in prefixes and prefix in _USUAL_PREFIXES:  # MAUI lets a file leave `x` undeclared
        return f"{prefix}:{local}"
    return _DIRECTIVE_PREFIXES.get(prefixes.get(prefix, ""), "") + local
