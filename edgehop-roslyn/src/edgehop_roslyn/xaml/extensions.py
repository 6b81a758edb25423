"""Parses markup extensions, such as `{Binding Total, Converter={StaticResource Money}, StringFormat='{}{0:N}'}`."""

import re
from typing import Final

from edgehop_roslyn.xaml.model import Element, Property, Word

MAX_DEPTH: Final = 200  # of elements, and of extensions

_OPENING: Final = re.compile(r"\s*\{\s*([^\W\d][\w:.]*)(?=[\s}]|$)")
_ARGUMENT: Final = re.compile(r"[\s,]*(?:([\w:.]+)\s*=\s*)?")
_QUOTED: Final = re.compile(r"""(['"])((?:\\.|(?!\1).)*+)\1""", re.DOTALL)
_SIGN: Final = re.compile(r"\\.|[,{}()\[\]]", re.DOTALL)


def read_value(value: Word, owner: Element, holder: Property) -> list[Element]:
    """Give a property its value. Returns the extensions in that, each after its parent."""
    found: list[Element] = []
    if _extension(value, 0, owner, holder, found) is None:
        holder.text = value
    return found


def _extension(value: Word, at: int, owner: Element, holder: Property, found: list[Element]) -> int | None:
    """Read one, if one starts here, and return its end."""
    text = value.text
    opening = _OPENING.match(text, at)
    if opening is None or len(found) >= MAX_DEPTH:
        return None
    element = Element(value.part(*opening.span(1)), owner.prefixes, owner, holder)
    element.is_extension = True
    holder.values.append(element)
    found.append(element)
    at = opening.end()
    while (argument := _ARGUMENT.match(text, at)) and text[argument.end() : argument.end() + 1] not in ("", "}"):
        name = value.part(*argument.span(1)) if argument[1] else Word("", value.at + argument.end())
        element.properties.append(Property(name, owner.prefixes))
        at = _argument(value, argument.end(), element, found)
    return argument.end() + 1 if argument else len(text)


def _argument(value: Word, at: int, element: Element, found: list[Element]) -> int:
    given = element.properties[-1]
    if quoted := _QUOTED.match(value.text, at):
        inner = value.part(*quoted.span(2))
        if _extension(inner, 0, element, given, found) is None:
            given.text = inner
        return quoted.end()
    end = _extension(value, at, element, given, found)
    if end is None:
        end = _end_of_text(value.text, at)
        given.text = value.part(at, end).stripped()
    return end


def _end_of_text(text: str, at: int) -> int:
    """The first comma or closing brace that is in no brackets."""
    depth = 0
    for sign in _SIGN.finditer(text, at):
        if sign[0] in "{([":
            depth += 1
        elif depth and sign[0] in "})]":
            depth -= 1
        elif not depth and sign[0] in ",}":
            return sign.start()
    return len(text)
