"""Records what each element and property of a XAML file means."""

import re
from typing import Final

from edgehop_roslyn.binding.file import SourceFile
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Member, Type
from edgehop_roslyn.syntax import records
from edgehop_roslyn.xaml.contexts import BINDINGS, Contexts
from edgehop_roslyn.xaml.elements import TYPE_EXTENSIONS, Elements, is_style_part
from edgehop_roslyn.xaml.model import Element, Property, Word
from edgehop_roslyn.xaml.paths import Source
from edgehop_roslyn.xaml.summary import type_arguments
from edgehop_roslyn.xaml.symbols import Symbols, Use

_NAMING_TYPES: Final = ("x:DataType", "DataType", "TargetType", "AncestorType")
_NAMING_ELEMENTS: Final = ("ElementName", "TargetName", "SourceName")
_ITEM_PATHS: Final = ("DisplayMemberPath", "SelectedValuePath", "SortMemberPath", "TextPath", "TextMemberPath")
_EVALUATED: Final = (*BINDINGS, "x:Static", "x:StaticExtension", "x:Reference", "Reference", "d:DesignInstance")
# Where a control is a package's, its events cannot be told from its properties. These are known to be no events.
_TEXT_PROPERTIES: Final = re.compile(
    r".*(?:Text|Content|Header|Title|Name|Label|Caption|Description|Key|Id|Uid|Path|Parameter|Tip|Value|Source|Mode)"
    r"|Tag|Placeholder|Watermark|Hint|Command|Icon|Symbol|Kind|Glyph|Route|Classes|Property|Event|Visibility|Action"
)
_WORD: Final = re.compile(r"[^\W\d]\w*")


def bind(file: SourceFile, own_class: SourceDefinition | None, elements: list[Element]) -> list[Use]:
    return _Binder(Symbols(file, own_class), elements).run()


class _Binder:
    def __init__(self, symbols: Symbols, elements: list[Element]) -> None:
        self._symbols, self._all = symbols, elements
        self._elements = Elements(symbols, elements)
        self._contexts = Contexts(symbols, self._elements)

    def run(self) -> list[Use]:
        for element in self._all:
            self._contexts.settle(element)
        self._symbols.uses.clear()  # all is bound again, now that every context is known
        for element in self._all:
            self._element(element)
            for each in element.properties:
                self._property(element, each)
        return list(dict.fromkeys(self._symbols.uses))

    def _element(self, element: Element) -> None:
        symbols, made = self._symbols, self._elements.written_type(element)
        if made.definition.node:
            self._creation(element, made)
        for argument in type_arguments(element):
            symbols.type_named(argument, element)
        self._elements.selected_types(element)
        if element.key in TYPE_EXTENSIONS:
            self._elements.named_type(element.get("", "TypeName", "Type"), element)
        elif element.key in _EVALUATED:
            self._contexts.result(element)
        if converter := element.get("Converter"):
            self._converter(element, converter)

    def _creation(self, element: Element, made: Type) -> None:
        symbols, at = self._symbols, element.name.after(":").at
        is_root = element.parent is None and symbols.own_class is not None
        is_rendered = not is_root and element.may_be_seen and _may_be_control(made)
        symbols.note_type(made, at, is_rendered=is_rendered)
        if element.closing:
            symbols.uses.append(Use(made.definition, element.closing.after(":").at, is_end_tag=True))
        if element.text:
            self._text(element.text, made, element)
        if is_root:
            return
        listed = element.get("x:Arguments")
        count = len(listed.values) if listed else sum(not each.name.text for each in element.properties)
        factory = element.word("x:FactoryMethod")
        makers = symbols.declared(made, factory.text if factory else records.CONSTRUCTOR)
        fitting = [each for each in makers if len(each.parameters) == count]
        fitting = fitting or [each for each in makers if each.member.required <= count <= len(each.parameters)]
        symbols.note(fitting, factory.at if factory else at, is_implicit=not factory)
        symbols.note(symbols.members(made, "ProvideValue"), at, made, is_implicit=True)

    def _converter(self, binding: Element, given: Property) -> None:
        converter, mode = self._contexts.value(given).type, binding.word("Mode")
        names = ("Convert", "ConvertBack") if mode and mode.text in ("TwoWay", "OneWayToSource") else ("Convert",)
        for name in names:
            found = [each for each in self._symbols.members(converter, name) if len(each.parameters) == 4]
            self._symbols.note(found, given.name.at, converter, "converter", is_implicit=True)

    def _property(self, element: Element, given: Property) -> None:
        text = given.text.stripped() if given.text else None
        if given.key in _NAMING_TYPES:
            self._elements.named_type(given, element)
        elif text and given.key in _NAMING_ELEMENTS:
            self._elements.named(text, element)
        elif text and given.key in _ITEM_PATHS:
            is_column = element.role == "Columns"
            items = self._contexts.context(element) if is_column else self._contexts.items(element)
            self._contexts.paths.bind(text, items, element)
        elif text and given.key in ("Property", "Event") and is_style_part(element):
            self._styled_property(element, text)
        elif text and given.key == "TargetProperty":
            self._animated_property(element, text)
        if given.name.text and ":" not in given.key:
            self._setting(element, given, text)

    def _setting(self, element: Element, given: Property, text: Word | None) -> None:
        member, wanted = self._member(given.name, self._elements.type_of(element), element)
        if given.closing:
            first = len(self._symbols.uses)
            self._member(given.closing, self._elements.type_of(element), element)
            self._symbols.uses[first:] = [use._replace(is_end_tag=True) for use in self._symbols.uses[first:]]
        if text is None:
            return
        if member and (member.flavor == "event" or wanted.kind == "delegate"):
            self._handler(text, None)
        elif wanted is not UNKNOWN:
            self._text(text, wanted, element)
        elif not (member or element.is_extension or _TEXT_PROPERTIES.fullmatch(given.key)):
            self._handler(text, "handler-shape")

    def _member(self, written: Word, receiver: Type, where: Element) -> tuple[Member | None, Type]:
        """Bind `Size`, `local:Gauge.Size` or an attached `local:Help.Text` that is set. Gives its type too."""
        symbols, name, owner = self._symbols, written.after("."), receiver
        if "." in written.text:
            owner = symbols.type_named(written.before("."), where)
        found = [each for each in symbols.members(owner, name.text) if not each.member.is_method]
        if not found:
            return None, symbols.attached(owner, name, "write") if "." in written.text else UNKNOWN
        member = found[0].member
        is_assigned = member.flavor != "event" and not _is_get_only(member)
        symbols.note(found, name.at, owner, access="write" if is_assigned else "read")
        return member, found[0].type

    def _text(self, text: Word, wanted: Type, where: Element) -> None:
        """Text that is converted to an enum or a type."""
        wanted = known.underlying(wanted)
        if wanted.kind == "enum":
            for word in _WORD.finditer(text.text):
                spellings = [name for name in wanted.definition.member_names() if name.lower() == word[0].lower()]
                name = word[0] if word[0] in spellings else next(iter(spellings), "")
                self._symbols.note(self._symbols.members(wanted, name), text.at + word.start())
        elif wanted.definition.key == "System.Type":
            self._symbols.type_named(text, where)

    def _handler(self, name: Word, rule: str | None) -> None:
        own_class = self._symbols.own_class
        if own_class is None or not name.text.isidentifier():
            return
        methods = [each for each in self._symbols.members(own_class.instance, name.text) if each.member.is_method]
        fitting = list(filter(_has_handler_shape, methods))
        if rule and not fitting and any(each.member.node for each in methods):
            self._symbols.note_unbound(name)
        else:
            self._symbols.note(fitting or methods, name.at, own_class.instance, rule)

    def _styled_property(self, part: Element, name: Word) -> None:
        if name.text.startswith("("):
            name = name.part(1, -1)
        target = self._elements.styled_type(part)
        member, wanted = self._member(name, target, part)
        if member is None and "." not in name.text:
            self._symbols.attached(target, name, "write")
            if target is UNKNOWN:
                self._symbols.note_unbound(name)
        if value := part.word("Value"):
            self._text(value, wanted, part)

    def _animated_property(self, animation: Element, path: Word) -> None:
        names = (each.word("TargetName") for each in animation.outwards())
        name = next(filter(None, names), None)
        self._contexts.paths.bind(path, self._contexts.named(name, animation) if name else Source(), animation)


def _is_get_only(member: Member) -> bool:
    """Markup adds to the collection that such a property holds."""
    return member.flags & (records.AUTOMATIC | records.SETTABLE) == records.AUTOMATIC


def _may_be_control(made: Type) -> bool:
    """A control derives from one of the platform's classes."""
    base = next((each.definition for each in made.ancestry().chain if not each.definition.node), UNKNOWN.definition)
    return base.kind == "unknown" or base.namespace.startswith("System.Windows") or not base.key.startswith("System.")


def _has_handler_shape(method: Candidate) -> bool:
    """`(object sender, RoutedEventArgs e)`; or, in WinUI, a typed sender with any arguments."""
    match method.parameter_types:
        case [sender, arguments]:
            is_sender = sender.bare is known.OBJECT or method.parameters[0].name == "sender"
            return is_sender or arguments.definition.name.endswith("Args")
    return False
