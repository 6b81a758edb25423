"""Which elements frameworks are told of, and which of their attributes' values."""

import re
from typing import Final

from edgehop_roslyn.razor.syntax import Attribute, Expression, Tag

_LINKING: Final = re.compile(
    r"href|(?:form)?(?:action|method)|hx-(?:get|post|put|patch|delete)"
    r"|asp-(?:action|controller|area|page|page-handler|route)",
    re.IGNORECASE,
)
_EVERYDAY_TAGS: Final = frozenset(("div", "span", "p", "li", "ul", "td", "tr", "th", "br", "i", "b", "strong", "path"))
_EVERYDAY_ATTRIBUTES: Final = re.compile(r"class|id|style|role|aria-.*|data-bs-.*|v-.*|[:@].*|asp-route-.*")


def has_wanted_value(tag: Tag, attribute: Attribute) -> bool:
    """Whether it may say where an element leads. Statements in a value leave it unknown."""
    if tag.may_be_component:  # its `Action` or `Method` may mean anything
        return attribute.name.lower() == "href"
    is_wanted = _LINKING.fullmatch(attribute.name) or (tag.name, attribute.name) == ("partial", "name")
    return bool(is_wanted) and tag.name.lower() not in ("link", "base", "use", "image")


def pieces(text: str, attribute: Attribute, positions: tuple[int, ...]) -> tuple[str | int, ...]:
    """A value's texts, and between them the positions of its expressions. 0 stands for what is not known."""
    if attribute.value is None:
        return ()
    found: list[str | int] = []
    done, end = attribute.value
    if len(positions) != len(attribute.parts) or not all(isinstance(part, Expression) for part in attribute.parts):
        return (0,)
    for part, position in zip(attribute.parts, positions, strict=True):
        assert isinstance(part, Expression)
        found += [text[done : part.start], position]
        done = part.end
    return tuple(piece for piece in (*found, text[done:end]) if piece != "")


def telling_names(tag: Tag) -> tuple[str, ...] | None:
    """The attributes by which a tag helper may choose an element. None if none is likely to."""
    names = tuple(each.name for each in tag.attributes if not _EVERYDAY_ATTRIBUTES.fullmatch(each.name))
    return names if names or tag.name.lower() not in _EVERYDAY_TAGS else None
