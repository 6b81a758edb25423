"""The types of a file's elements, and what names, keys and styles refer to."""

import re
from typing import Final

from msgspec.structs import replace

from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.syntax import records
from edgehop_roslyn.xaml.model import Element, Property, Word
from edgehop_roslyn.xaml.summary import own_type_syntax
from edgehop_roslyn.xaml.symbols import Symbols

TYPE_EXTENSIONS: Final = ("x:Type", "x:TypeExtension")

_STYLE_PARTS: Final = ("Setter", "Trigger", "Condition")
# A type in an Avalonia selector: `local|Gauge.big > Button`, or `:is(local|Gauge)`.
_SELECTED_TYPE: Final = re.compile(r"(?<![\w.:#|/=\[-])(?:\w+\|)?[^\W\d]\w*")


class Elements:
    def __init__(self, symbols: Symbols, elements: list[Element]) -> None:
        self._symbols, self.root = symbols, elements[0]
        self._types: dict[Element, Type] = {}
        self._named: dict[tuple[Element | None, str], Element] = {}
        self._keyed: dict[tuple[Element | None, str], Element] = {}
        for element in elements:
            if not element.is_extension and (name := element.own_name()):
                self._named.setdefault((element.name_scope(), name.text), element)
            if key := element.word("x:Key"):
                owner = next((each.parent for each in element.outwards() if each.role == "Resources"), self.root)
                self._keyed.setdefault((owner, key.text), element)

    def written_type(self, element: Element) -> Type:
        """What its tag names. `{local:Upper}` means `UpperExtension`, if there is one."""
        if element not in self._types:
            plain = own_type_syntax(element)
            suffixed = replace(plain, name=plain.name + "Extension")
            first, second = (suffixed, plain) if element.is_extension else (plain, suffixed)
            found = (self._symbols.scope.resolve(each) for each in (first, second))
            known = next((each for each in found if each.kind != "unknown"), None)
            self._types[element] = known or self._symbols.scope.resolve(plain)
        return self._types[element]

    def type_of(self, element: Element) -> Type:
        """The root is an object of the file's own class."""
        own_class = self._symbols.own_class
        return own_class.instance if own_class and element is self.root else self.written_type(element)

    def named(self, name: Word, where: Element) -> Element | None:
        """The element with a name, in the nearest scope that has one. If that is a field, its use is recorded."""
        for scope in where.outwards():
            if found := self._named.get((scope, name.text)):
                return found
        found = self._named.get((None, name.text))
        if found and (own_class := self._symbols.own_class):
            self._symbols.note(self._symbols.declared(own_class.instance, name.text)[:1], name.at)
        return found

    def resource(self, key: Word, where: Element) -> Type:
        """The type of the nearest resource with a key; else of those in other files, if they agree."""
        for owner in where.outwards():
            if found := self._keyed.get((owner, key.text)):
                return self.written_type(found)
        file = self._symbols.file
        entries = file.universe.index.get(records.resource_key(key.text))
        visible = [entry for entry in entries if entry.context in file.project.visible and entry.path != file.path]
        nearest = [entry for entry in visible if entry.context == file.context] or visible
        types = {Scope(file.universe.imports(path, context, 0)).resolve(written) for path, context, written in nearest}
        return types.pop() if len(types) == 1 else UNKNOWN

    def named_type(self, given: Property | None, where: Element) -> Type:
        """The type that a property names, as text or with `x:Type`."""
        if given and given.values and given.values[0].key in TYPE_EXTENSIONS:
            where = given.values[0]
            given = where.get("", "TypeName", "Type")
        return self._symbols.type_named(given.text.stripped(), where) if given and given.text else UNKNOWN

    def selected_types(self, style: Element) -> list[Type]:
        selector = style.word("Selector")
        if selector is None:
            return []
        names = (selector.part(*match.span()) for match in _SELECTED_TYPE.finditer(selector.text))
        return [self._symbols.type_named(Word(name.text.replace("|", ":"), name.at), style) for name in names]

    def target_type(self, where: Element) -> Type:
        """What the style or control template around an element applies to."""
        for each in where.outwards():
            if given := each.get("TargetType"):
                return self.named_type(given, each)
            if selected := self.selected_types(each):
                return selected[-1]
            if each.key.endswith("DataTemplate"):
                break
            if each.role in ("Style", "Template") and each.parent:
                return self.type_of(each.parent)
        return UNKNOWN

    def styled_type(self, part: Element) -> Type:
        """What a setter or a trigger acts on."""
        if name := part.word("TargetName", "SourceName"):
            found = self.named(name, part)
            return self.type_of(found) if found else UNKNOWN
        return self.target_type(part)


def is_style_part(element: Element) -> bool:
    return element.key.endswith(_STYLE_PARTS)
