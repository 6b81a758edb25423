"""What a type's node says of Razor: whether it is a component, and the routes at which it is a page."""

from edgehop_roslyn.binding.razor.components import COMPONENT
from edgehop_roslyn.symbols.constants import constant
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.syntax.records import PAGE_ROUTE


def is_component(definition: SourceDefinition) -> bool:
    if definition.kind != "class":
        return False
    ancestry = definition.ancestry()
    if COMPONENT in ancestry.by_definition:
        return True
    return ancestry.is_incomplete and any(base.definition.members("BuildRenderTree") for base in ancestry.chain)


def routes(definition: SourceDefinition, path: str) -> tuple[str, ...]:
    """Those that one file gives a type. On anything but a component, `[Route]` is MVC's."""
    found = [
        constant(definition.scope(path, header.imports), written.arguments[0])
        for header in definition.parts.by_path.get(path, ())
        for written in header.attributes
        if written.arguments and (written.name == PAGE_ROUTE or (written.name == "Route" and is_component(definition)))
    ]
    return tuple(template for template in found if isinstance(template, str))
