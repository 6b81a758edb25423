"""Writes markup as C# statements."""

import re

from msgspec.structs import replace

from edgehop_roslyn.razor import elements, values
from edgehop_roslyn.razor.syntax import Attribute, Code, Expression, Part, Repair, Tag, Template
from edgehop_roslyn.razor.writer import Writer
from edgehop_roslyn.syntax.ir import PRINT_CALL, TAG_CALL
from edgehop_roslyn.syntax.records import TagAttribute, TagRecord

_TEXT_DIRECTIVE = re.compile(r"@formname|@bind\b.*:(?:event|format)")
# The attributes of MVC's tag helpers that hold code, each with what goes before a bare value.
_TAG_HELPER_CODE = {
    "asp-for": "Model.",
    "asp-validation-for": "Model.",
    "asp-items": "",
    "partial for": "Model.",
    "partial model": "",
    "component type": "",
}


class MarkupWriter:
    def __init__(self, out: Writer, is_component: bool) -> None:
        self._tags: list[TagRecord | None] = []  # a tag is numbered before its content, and complete after it
        # The line and text of each value that a component or a tag helper may take for a name: `asp-action="Edit"`.
        self.words: list[tuple[int, str]] = []
        self._out, self._is_component = out, is_component
        self._form: Tag | None = None  # the last that was opened
        self._told: set[tuple[str, tuple[str, ...]]] = set()

    def tags(self) -> tuple[TagRecord, ...]:
        return tuple(filter(None, self._tags))

    def statements(self, parts: list[Part]) -> None:
        out = self._out
        for part in parts:
            if isinstance(part, Code):
                out.copy(part.start, part.end)
            elif isinstance(part, Repair):
                out.write(part.text)
            elif isinstance(part, Template):
                out.write(" __builder => {" if self._is_component else " item => {")
                self.statements(part.children)
                out.write("}")
            elif isinstance(part, Expression):
                out.write(f" {PRINT_CALL}(")
                self.statements(part.parts)
                out.write(");")
            elif part.may_be_component or (self._is_component and any(a.name[0] == "@" for a in part.attributes)):
                self._tag(part)
            else:
                self._element(part)

    def directive(self, name: str, **given: str) -> None:
        """Tell frameworks of the file itself, as if by an element."""
        at = len(self._out.source)
        self._out.write(f"{TAG_CALL}({len(self._tags)}, null);")
        texts = {key: (text,) for key, text in given.items()}
        self._tags.append(TagRecord(name, at, 0, False, False, (), (), (), dict(texts)))

    def _element(self, tag: Tag) -> None:
        wanted = [each for each in tag.attributes if elements.has_wanted_value(tag, each)]
        for attribute in tag.attributes:
            if not (attribute.parts and attribute in wanted):
                self._html_attribute(tag, attribute)
        names = None if self._is_component else elements.telling_names(tag)
        # Tag helpers take a plain element each time or never, so one of a file's speaks for its like.
        is_news = names is not None and ("-" in "".join((tag.name, *names)) or (tag.name, names) not in self._told)
        if wanted or is_news:
            self._told.add((tag.name, names or ()))
            self._tag(replace(tag, attributes=wanted), names or ())

    def _html_attribute(self, tag: Tag, attribute: Attribute) -> None:
        if not self._is_component and attribute.value and not attribute.parts:
            prefix = _TAG_HELPER_CODE.get(attribute.name, _TAG_HELPER_CODE.get(f"{tag.name} {attribute.name}"))
            if prefix is not None and values.is_expression(prefix + self._out.text[slice(*attribute.value)]):
                self._out.move_to(attribute.start)
                self._out.write(f"{PRINT_CALL}({prefix}")
                self._out.copy(*attribute.value)
                self._out.write(");")
            elif attribute.name.startswith("asp-") or "-" in tag.name or tag.name == "partial":
                self.words.append((self._out.line(attribute.start), self._out.text[slice(*attribute.value)]))
        self.statements(attribute.parts)

    def _tag(self, tag: Tag, names: tuple[str, ...] | None = None) -> None:
        out, number = self._out, len(self._tags)
        self._tags.append(None)
        last_part = tag.name.rfind(".") + 1
        at = out.mark(tag.start + last_part)
        out.write(f"{TAG_CALL}({number}")
        arguments = _Arguments(out)
        attributes = [self._attribute(tag, attribute, arguments) for attribute in tag.attributes]
        if tag.children:
            out.write(", () => {")
            self.statements(tag.children)
            out.write("}")
        else:
            out.write(", null")
        out.write(");")
        closing = out.mark(tag.closing + last_part) if tag.closing and tag.may_be_component else 0
        children = tuple({c.name: None for c in tag.children if isinstance(c, Tag) and not c.is_in_html})
        kept = tuple(filter(None, attributes))
        given = self._wanted_values(tag, attributes)
        told = () if given and names is None else names
        self._tags[number] = TagRecord(
            tag.name, at, closing, tag.may_be_component, tag.is_in_html, kept, children, told, given
        )

    def _wanted_values(self, tag: Tag, records: list[TagAttribute | None]) -> dict[str, tuple[str | int, ...]]:
        given = {
            attribute.name.lower(): elements.pieces(self._out.text, attribute, record.printed if record else ())
            for attribute, record in zip(tag.attributes, records, strict=True)
            if elements.has_wanted_value(tag, attribute)
        }
        if tag.name.lower() == "form":
            self._form = tag
        elif given and tag.name.lower() in ("button", "input") and (form := self._form):
            for method in (each for each in form.attributes if each.name.lower() == "method"):
                given.setdefault("method", elements.pieces(self._out.text, method, ()))
        return given

    def _attribute(self, tag: Tag, attribute: Attribute, arguments: "_Arguments") -> TagAttribute | None:
        out, name, parts = self._out, attribute.name, attribute.parts
        may_be_parameter = tag.may_be_component and name.isidentifier()
        is_directive = name[0] == "@"
        is_code_directive = is_directive and not _TEXT_DIRECTIVE.fullmatch(name)
        if not (may_be_parameter or is_directive or parts):
            return None
        at = out.mark(attribute.start + (len("@bind-") if name.startswith("@bind-") else 0))
        if attribute.value is None:
            return TagAttribute(name, at, 0, 0, (), None)

        start, end = attribute.value
        text = _without_transitions(out.text[start:end], start, parts)
        word = text if not parts and text.isidentifier() else None
        if word and may_be_parameter:
            self.words.append((out.line(start), word))
        is_one_expression = len(parts) == 1 and _span(parts[0]) == _stripped(text, start)
        code = type_ = 0
        if may_be_parameter and (written := _type_span(text, is_one_expression)):
            type_ = arguments.add("typeof(")
            out.copy(start + written.start, start + written.stop, text[written])
            out.write(")")
            if is_one_expression and not values.is_expression(text):
                return TagAttribute(name, at, 0, type_, (), word)
        printed = tuple(self._printed(parts, arguments))
        if is_one_expression:
            code = printed[0]
        elif (may_be_parameter or is_code_directive) and values.is_expression(text):
            code = arguments.add("(")
            out.copy(start, end, text)
            out.write(")")
        return TagAttribute(name, at, code, type_, printed, word)

    def _printed(self, parts: list[Part], arguments: "_Arguments") -> list[int]:
        if not all(isinstance(part, Expression) for part in parts):
            position = arguments.add("() => {")
            self.statements(parts)
            self._out.write("}")
            return [position]
        positions = []
        for part in parts:
            assert isinstance(part, Expression)
            positions.append(arguments.add(""))
            self.statements(part.parts)
        return positions


class _Arguments:
    """Counts the arguments of a tag's call."""

    def __init__(self, out: Writer) -> None:
        self._out, self._count = out, 0

    def add(self, opening: str) -> int:
        self._out.write(", " + opening)
        self._count += 1
        return self._count


def _without_transitions(text: str, start: int, parts: list[Part]) -> str:
    """A value as it is read for a parameter that is no string: all of it is code, and an `@` means nothing."""
    pieces, done = [], 0
    for part in parts:
        if isinstance(part, Expression):
            pieces.append(text[done : part.start - start])
            done = part.start - start + 1
    return " ".join([*pieces, text[done:]])


def _span(part: Part) -> tuple[int, int] | None:
    return (part.start + 1, part.end) if isinstance(part, Expression) else None


def _stripped(text: str, start: int) -> tuple[int, int]:
    return start + len(text) - len(text.lstrip()), start + len(text.rstrip())


def _type_span(text: str, is_one_expression: bool) -> slice | None:
    first, last = _stripped(text, 0)
    if is_one_expression and text[first] == "(" and values.is_special_type(text[first + 1 : last - 1]):
        return slice(first + 1, last - 1)
    return slice(first, last) if values.is_special_type(text[first:last]) else None
