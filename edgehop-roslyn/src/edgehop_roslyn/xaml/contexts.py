"""Works out each element's data context, and what its bindings start from.

An element's context is the first that is known of: its `x:DataType`, or a template's `DataType`; its `DataContext` or
`BindingContext`, as the markup sets it; its design-time one; the one that C# assigns. An element that says nothing has
its parent's, but a template, or a style for items, has the type of its owner's items.
"""

from typing import Final

from edgehop_roslyn.binding.findings import Access
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import UNKNOWN, Type
from edgehop_roslyn.xaml.assignments import Receiver, assigned_contexts
from edgehop_roslyn.xaml.elements import Elements, is_style_part
from edgehop_roslyn.xaml.model import Element, Property, Word
from edgehop_roslyn.xaml.paths import CONTEXT_PROPERTIES, NOWHERE, Paths, Source, item_of
from edgehop_roslyn.xaml.symbols import Symbols

BINDINGS: Final = ("Binding", "CompiledBinding", "ReflectionBinding", "x:Bind", "TemplateBinding")
RESOURCES: Final = ("StaticResource", "StaticResourceExtension", "DynamicResource", "ThemeResource")

# The properties of a list whose content is about one of its items.
_FOR_ITEMS: Final = frozenset(
    (
        *("ItemTemplate", "ItemContainerStyle", "ItemContainerTheme", "ItemDisplayBinding", "DisplayMemberBinding"),
        *("SelectedValueBinding", "Columns", "View", "RowStyle", "CellStyle", "RowDetailsTemplate"),
    )
)
_FOR_OTHER_OBJECTS: Final = ("GroupStyle", "ColumnHeaderStyle")
_ACCESS: Final[dict[str, Access]] = {"TwoWay": "both", "OneWayToSource": "write"}
_INFERRED: Final = "data-context"


class Contexts:
    def __init__(self, symbols: Symbols, elements: Elements) -> None:
        self._symbols, self._elements = symbols, elements
        self.paths = Paths(symbols, self)
        self._contexts: dict[Element, Source] = {}
        self._inherited: dict[Element, Source] = {}
        self._items: dict[Element, Source] = {}

    def settle(self, element: Element) -> None:
        """Parents come first. What a later element would tell is not known yet, so no circle can form."""
        if not element.is_extension:
            self._contexts[element] = self._inherited[element] = self._inherit(element)
            self._contexts[element] = self._own_context(element) or self._inherited[element]
            listed = element.get("ItemsSource")
            collection = self.value(listed) if listed else self._assigned(element, is_for_items=True)
            self._items[element] = item_of(collection, _INFERRED) if collection else NOWHERE

    def context(self, element: Element) -> Source:
        return self._contexts.get(element, NOWHERE)

    def items(self, element: Element) -> Source:
        return self._items.get(element, NOWHERE)

    def _inherit(self, element: Element) -> Source:
        parent = element.parent
        if parent is None or element.role in _FOR_OTHER_OBJECTS:
            return NOWHERE
        if _is_for_items(element):
            return self.items(parent)
        if element.role in CONTEXT_PROPERTIES:
            return self._inherited.get(parent, NOWHERE)
        if element.role in ("CellTemplate", "CellEditingTemplate"):
            return self.context(parent)
        if element.key.endswith("DataTemplate"):
            content = self.value(parent.get("Content")) if element.role == "ContentTemplate" else NOWHERE
            return Source(content.type, _INFERRED)
        if element.role in ("Resources", "Styles") and not any(each.get("x:DataType") for each in parent.outwards()):
            return NOWHERE  # it has the context of whatever uses it
        return self.context(parent)

    def _own_context(self, element: Element) -> Source | None:
        if declared := element.get("x:DataType") or (element.get("DataType") if element.is_template else None):
            return Source(self._elements.named_type(declared, element))
        given = element.get(*CONTEXT_PROPERTIES)
        designed = self.value(element.get("d:DataContext", "d:BindingContext") or _avalonia_design(element))
        assigned = self._assigned(element)
        options = [Source(designed.type, "design-context"), *([assigned] if assigned else [])]
        if given and given is not _avalonia_design(element):
            options.insert(0, self.value(given))
        elif not assigned and designed.type is UNKNOWN:
            return None
        return next((each for each in options if each.type not in (UNKNOWN, known.OBJECT, known.DYNAMIC)), NOWHERE)

    def _assigned(self, element: Element, *, is_for_items: bool = False) -> Source | None:
        own_class, file = self._symbols.own_class, self._symbols.file
        name = element.own_name()
        if own_class is None or not (element.parent is None or (name and element.name_scope() is None)):
            return None
        assigned = assigned_contexts(file.universe, file.context)
        types = assigned.get(Receiver(own_class, name.text, is_for_items), set()) if name else set()
        if element.parent is None:
            types = types | assigned.get(Receiver(own_class, "", is_for_items), set())
        if not types:
            return None
        return Source(next(iter(types)), _INFERRED) if len(types) == 1 else NOWHERE

    def value(self, given: Property | None) -> Source:
        """The object that a property is given."""
        return self.result(given.values[0]) if given and len(given.values) == 1 else NOWHERE

    def result(self, value: Element) -> Source:
        """The object that an element stands for."""
        if value.key in BINDINGS:
            found = self.binding(value)
            return NOWHERE if value.get("Converter") else found
        if value.key in ("x:Static", "x:StaticExtension"):
            return self.static(value)
        if value.key in RESOURCES and (key := value.word("", "ResourceKey", "Key")):
            return Source(self._elements.resource(key, value))
        if value.key in ("x:Reference", "Reference") and (name := value.word("", "Name")):
            return self.named(name, value)
        if value.key in ("RelativeSource", "RelativeBindingSource"):
            return self._relative(value)
        if value.key == "d:DesignInstance":
            return (
                NOWHERE if value.get("CreateList") else Source(self._elements.named_type(value.get("", "Type"), value))
            )
        made = self._elements.written_type(value)
        is_provider = value.is_extension or self._symbols.members(made, "ProvideValue")
        return NOWHERE if is_provider or made.kind == "unknown" else Source(made)

    def static(self, extension: Element) -> Source:
        written = extension.word("", "Member")
        if written is None:
            return NOWHERE
        owner = self._elements.named_type(extension.get("MemberType"), extension)
        if "." in written.text:
            owner = self._symbols.type_named(written.before("."), extension)
        return self.paths.member(written.after("."), Source(owner, is_exact=True))

    def binding(self, binding: Element) -> Source:
        if binding.get("XPath"):
            return NOWHERE
        start, mode = self._start(binding), binding.word("Mode")
        if back := binding.word("BindBack"):
            self.paths.bind(back, start, binding)
        path = binding.word("", "Path", "Property")
        if path is None:
            return start
        if binding.key == "TemplateBinding" and "." in path.text and "(" not in path.text:
            path = Word(f"({path.text})", path.at - 1)  # it names an attached property without brackets
        return self.paths.bind(path, start, binding, _ACCESS.get(mode.text if mode else "", "read"))

    def _start(self, binding: Element) -> Source:
        if binding.key == "TemplateBinding":
            return self._templated(binding)
        if binding.key == "x:Bind":
            return self._compiled_root(binding)
        if declared := binding.get("x:DataType", "DataType"):
            return Source(self._elements.named_type(declared, binding))
        if name := binding.word("ElementName"):
            return self.named(name, binding)
        if given := binding.get("Source", "RelativeSource"):
            return self.value(given)
        for each in binding.outwards():
            if each.parent and each.role in CONTEXT_PROPERTIES:
                return self._inherited.get(each.parent, NOWHERE)
            if each.parent and each.is_extension and _is_for_items(each):
                return self.items(each.parent)
            if not each.is_extension and each.key not in BINDINGS:
                return self.context(each)
        return NOWHERE

    def _templated(self, where: Element) -> Source:
        template = next((each for each in where.outwards() if each.is_template), None)
        if template is None or template.key != "ControlTemplate":
            return NOWHERE
        target = self._elements.target_type(template)
        # Unlike a `TemplateBinding`, a path may name a member of a control that derives from ours.
        return Source(target, is_exact=where.key == "TemplateBinding" or target.kind == "unknown")

    def _compiled_root(self, binding: Element) -> Source:
        """`x:Bind` starts from the page, or in a template from what that is for."""
        template = next((each for each in binding.outwards() if each.is_template), None)
        if template is None:
            return self._of_element(self._elements.root)
        return self.context(template) if template.key.endswith("DataTemplate") else self._templated(binding)

    def _relative(self, relative: Element) -> Source:
        mode = relative.word("", "Mode")
        if wanted := relative.get("AncestorType"):
            named = self._elements.named_type(wanted, relative)
            return Source(named) if relative.get("AncestorLevel") else self.ancestor(named, relative)
        if mode and mode.text == "TemplatedParent":
            return self._templated(relative)
        return self.itself(relative) if mode and mode.text == "Self" else NOWHERE

    def _of_element(self, element: Element, rule: str | None = None) -> Source:
        return Source(self._elements.type_of(element), rule, element, is_exact=True)

    def named(self, name: Word, where: Element) -> Source:
        found = self._elements.named(name, where)
        return self._of_element(found) if found else NOWHERE

    def itself(self, where: Element) -> Source:
        target = _target(where)
        if is_style_part(target):
            return Source(self._elements.styled_type(target))
        return self._of_element(target)

    def ancestor(self, wanted: Type | None, where: Element) -> Source:
        """The nearest element of a type, or of any. Past a resource or the file, only that type is known."""
        for each in _target(where).outwards():
            parent = each.parent
            if parent is None:
                break
            if wanted is None or wanted.definition in self._elements.type_of(parent).ancestry().by_definition:
                return self._of_element(parent)
        return Source(wanted or UNKNOWN)


def _is_for_items(value: Element) -> bool:
    """A column has an item for its context already."""
    return value.role in _FOR_ITEMS and not (value.parent and value.parent.key.endswith("Column"))


def _target(where: Element) -> Element:
    """The element that a binding sets a property of."""
    parts = (*BINDINGS, "MultiBinding", "PriorityBinding", "RelativeSource")
    return next((each for each in where.outwards() if not (each.is_extension or each.key in parts)), where)


def _avalonia_design(element: Element) -> Property | None:
    return next((each for each in element.properties if each.name.text == "Design.DataContext"), None)
