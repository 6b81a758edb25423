"""What a XAML file declares: a part of its `x:Class`, with `InitializeComponent` and a field for each name."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Final

from edgehop import Summary, Unit
from edgehop_roslyn.symbols import xmlns
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.positions import Positions
from edgehop_roslyn.syntax.publication import Publication
from edgehop_roslyn.syntax.records import FileBody, MemberBody, MemberHeader, Place, TypeBody, TypeHeader, Variant
from edgehop_roslyn.xaml.document import parse
from edgehop_roslyn.xaml.extensions import MAX_DEPTH
from edgehop_roslyn.xaml.model import Element, Word

LOADER: Final = "InitializeComponent"

_DOTTED_NAME: Final = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")
_TYPE_NAME: Final = re.compile(r"[\w:.]+")
# The text of these may name a member to code that finds it by reflection: `MethodName`, `SortMemberPath`.
_NAMING_ENDINGS: Final = ("Name", "Path", "Property", "Member", "Method", "Attach", "Field", "Parameter")
_BOUND_NAMES: Final = frozenset(("x:Name", "Name", "ElementName", "TargetName", "SourceName", "Path", "Property"))


def summarize(unit: Unit, text: str) -> Summary:
    elements, errors, is_too_deep = parse(text)
    packed = Positions.pack_lines(list(accumulate([len(line) + 1 for line in text.split("\n")], initial=0)))
    line = Positions(packed).line
    publication = Publication(unit.path, unit.context)
    variant = Variant((), types=[], namespaces=[], annotations=[], mentions=[])
    imports = publication.open_imports(None, "")
    written = class_name(elements[0]) if elements else None
    if written:
        _declare_class(written, elements, len(text.rstrip()) - 1, publication, variant, imports)
    entries = publication.entries()
    entries[records.markup_key(unit.path)] = written.text if written else ""
    for element in elements:
        if (key := element.word("x:Key")) and _may_be_ours(element):
            entries.setdefault(records.resource_key(key.text), own_type_syntax(element))
    # A dictionary of translations names no code, and need not be read again.
    may_name_code = written or any(
        each.is_extension or each.get("TargetType") or _may_be_ours(each) for each in elements
    )
    summary = Summary(entries, FileBody([variant], packed, markup=text if may_name_code else ""))
    summary.literals = [(line(word.at), word.text) for word in _naming_texts(elements)]
    if is_too_deep:
        summary.problem = f"its elements nest more than {MAX_DEPTH} deep"
    elif errors:
        summary.problem = f"syntax error at line {line(errors[0][0])}"
        summary.unparsed = [(line(first), line(last)) for first, last in errors]
    return summary


def class_name(root: Element) -> Word | None:
    written = root.word("x:Class")
    return written if written and _DOTTED_NAME.fullmatch(written.text) else None


def fields(elements: list[Element]) -> dict[str, tuple[Word, Element]]:
    """The names that the class has a field for."""
    found: dict[str, tuple[Word, Element]] = {}
    for element in elements:
        if not element.is_extension and (name := element.own_name()) and element.name_scope() is None:
            found.setdefault(name.text, (name, element))
    return found


def type_arguments(element: Element) -> list[Word]:
    """Each name in `x:TypeArguments`, nested ones too."""
    written = element.word("x:TypeArguments")
    return [written.part(*name.span()) for name in _TYPE_NAME.finditer(written.text)] if written else []


def own_type_syntax(element: Element) -> ir.XmlName:
    written = element.word("x:TypeArguments")
    if written and "(" in written.text:  # of nested arguments, only the number of the outermost is kept
        outermost = re.sub(r"\(.*\)", "", written.text).split(",")
        return element.type_syntax(element.name, (None,) * len(outermost))
    return element.type_syntax(element.name, tuple(map(element.type_syntax, type_arguments(element))))


def _may_be_ours(element: Element) -> bool:
    return ":" not in element.key and not xmlns.is_platform(element.type_syntax(element.name).namespace)


def _naming_texts(elements: list[Element]) -> Iterator[Word]:
    for element in elements:
        for each in element.properties:
            is_naming = each.key.endswith(_NAMING_ENDINGS) and each.key not in _BOUND_NAMES
            may_be_path = each.key in ("", "Path") and ":" in element.name.text  # of a custom kind of binding
            if each.text and (is_naming or (may_be_path and _may_be_ours(element))):
                yield each.text


def _declare_class(
    written: Word, elements: list[Element], end: int, out: Publication, variant: Variant, imports: int
) -> None:
    root, name, namespace = elements[0], written.after("."), ""
    for part in written.text.split(".")[:-1]:
        if namespace:
            out.namespaces[part].add(namespace)
        namespace = f"{namespace}.{part}" if namespace else part
        variant.namespaces.append((namespace, written.at))
    flags = records.PARTIAL | _access(root.word("x:ClassModifier"), records.PUBLIC)
    base = own_type_syntax(root)
    out.types[name.text].append(TypeHeader(written.text, namespace, name.text, "class", imports, flags, (base,)))
    body = TypeBody(
        written.text, name.text, imports, Place(name.at, end, f"partial class {name.text} : {base.name}"), []
    )
    variant.types.append(body)

    def declare(header: MemberHeader, place: Place) -> None:
        shard = out.members[records.members_key(written.text, len(header.name) % records.MEMBER_SHARDS)]
        shard.setdefault(header.name, []).append(header)
        body.members.append(MemberBody(header.name, header.tag, place))

    declare(
        MemberHeader(LOADER, "method", records.PUBLIC, imports, "void"), Place(root.name.at, end, f"void {LOADER}()")
    )
    for field, element in fields(elements).values():
        held = own_type_syntax(element)
        if element is root:
            held = ir.XmlName(f"using:{namespace}", name.text)
        flags = _access(element.word("x:FieldModifier"), records.INTERNAL)
        place = Place(field.at, field.at, f"{held.name} {field.text}")
        declare(MemberHeader(field.text, "field", flags, imports, held), place)


def _access(modifier: Word | None, default: int) -> int:
    if modifier is None:
        return default
    return records.PUBLIC if modifier.text.lower() == "public" else records.INTERNAL
