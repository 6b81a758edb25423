"""Lowers a declaration's annotations: its attributes, and the default values of its parameters.

They are in the header too, for other files to read. Here they are code with positions, which is bound as a body is.
"""

from collections.abc import Iterable
from typing import Final

from edgehop_roslyn.syntax.grammar import Syntax
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.signatures import ATTRIBUTE_LIST, lower_attributes

_LISTS: Final = frozenset(("parameter_list", "bracketed_parameter_list", "type_parameter_list", "accessor_list"))
_ITEMS: Final = frozenset(("parameter", "type_parameter", "receiver_parameter", "accessor_declaration"))


def lower_annotations(cx: Lowering, parts: Iterable[Syntax]) -> list[Code]:
    """Those among the parts of a declaration, and inside its lists of parameters and accessors."""
    found: list[Code] = []
    for part in parts:
        if part.kind_id == ATTRIBUTE_LIST:
            found += lower_attributes(cx, part)
        elif part.type in _LISTS:
            text = part.text
            if b"[" in text or b"=" in text:
                found += lower_annotations(cx, part.named_children)
        elif part.type in _ITEMS:
            inner = part.children
            found += lower_annotations(cx, inner)
            if len(inner) > 2 and inner[-2].type == "=":
                found.append(cx.lower(inner[-1]))
    return found


def is_for_property(brackets: Syntax) -> bool:
    """Whether attributes on a record's parameter are meant for the property that is made of it."""
    return bool(brackets.kind_id == ATTRIBUTE_LIST and brackets.child(1).text.startswith((b"property", b"field")))
