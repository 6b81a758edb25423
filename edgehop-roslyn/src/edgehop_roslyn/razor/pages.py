"""What a type's node says of Razor: whether it is a component, and the routes at which it is a page."""

from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.razor.components import COMPONENT
from edgehop_roslyn.razor.records import PAGE_ROUTE
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code


def is_component(definition: SourceDefinition) -> bool:
    if definition.kind != "class":
        return False
    ancestry = definition.ancestry()
    if COMPONENT in ancestry.by_definition:
        return True
    return ancestry.is_incomplete and any(base.definition.members("BuildRenderTree") for base in ancestry.chain)


def routes(binder: Binder, path: str) -> tuple[str, ...]:
    """Those that one file gives the binder's type. On anything but a component, `[Route]` is MVC's."""
    definition = binder.owner
    found = [
        _text(binder, arguments[0])
        for declared_in, header in definition.parts.headers
        if declared_in == path
        for name, arguments, _ in header.attributes
        if arguments and (name == PAGE_ROUTE or (name == "Route" and is_component(definition)))
    ]
    return tuple(template for template in found if template is not None)


def _text(binder: Binder, code: Code) -> str | None:
    """The value of a literal, or of a constant that holds one."""
    if code[0] in (ir.NAME, ir.CHAIN):
        binder.begin(None)
        binder.bind(code)
        constant = binder.found[-1].subject if binder.found else None
        code = (isinstance(constant, Member) and constant.header.value) or code
    return code[1] if code[0] == ir.STRING else None
