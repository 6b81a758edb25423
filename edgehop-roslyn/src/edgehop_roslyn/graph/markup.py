"""Writes the edges of a XAML file. They start at `InitializeComponent`, or at the file if it has no class."""

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from edgehop import Fragment, Node, Occurrence
from edgehop_roslyn.binding.file import SourceFile
from edgehop_roslyn.graph.dispatch import Dispatch
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Member
from edgehop_roslyn.syntax import records
from edgehop_roslyn.xaml import binder
from edgehop_roslyn.xaml.document import parse
from edgehop_roslyn.xaml.model import Element, Word
from edgehop_roslyn.xaml.summary import LOADER, fields
from edgehop_roslyn.xaml.symbols import Use

_ADDRESSES: Final = ("Source", "StartupUri", "NavigateUri")


def write(file: SourceFile, text: str, out: Fragment) -> None:
    own_class, elements = _own_class(file), parse(text).elements if text else []
    loaders = own_class.members(LOADER) if own_class else ()
    source = next((member.node for member in loaders if member.node), None) or _file_node(file, text, out)
    if not elements:
        return
    if own_class:
        _entry_points(own_class, source, elements, out)
    dispatch = Dispatch()
    # The first site gives an edge its rule, so one that is also named is not `implicit`.
    for use in sorted(binder.bind(file, own_class, elements), key=lambda use: use.is_implicit):
        subject, line = use.subject, file.positions.line(use.at)
        if isinstance(subject, str):
            out.unbound(source, subject, line, "USES")
        elif use.is_end_tag or not subject.node:
            continue
        elif use.is_rendered:
            out.edge(
                "RENDERS", (own_class and own_class.node) or source, subject.node, line, condition=subject.condition
            )
        else:
            is_call = isinstance(subject, Member) and subject.is_method
            receiver = None
            if isinstance(subject, Member) and use.receiver and _is_virtual(subject):
                receiver = dispatch.receiver(subject, use.receiver)
            out.edge(
                "CALLS" if is_call else "USES",
                source,
                subject.node,
                line,
                _trust(use),
                use.rule or ("implicit" if use.is_implicit else None),
                subject.condition,
                receiver=receiver,
                access="read" if is_call else use.access,
            )
    for address in _addresses(elements):
        if target := _addressed(file, address.text):
            out.edge("USES", source, target, file.positions.line(address.at))


def occurrences(file: SourceFile, text: str, name: str) -> list[Occurrence]:
    """`{local:Upper}` is an occurrence of "Upper" that means `UpperExtension`."""
    mentions: list[tuple[Member | Definition, int, str]] = []
    for part in file.parts():
        mentions.append((part.definition, part.body.place.at, "declaration"))
        mentions += [(member, body.place.at, "declaration") for member, body in file.members(part)]
    elements = parse(text).elements
    for use in binder.bind(file, _own_class(file), elements) if elements else ():
        if not (isinstance(use.subject, str) or use.is_implicit or use.is_ambiguous):
            mentions.append((use.subject, use.at, "reference"))
    word = re.compile(rf"{re.escape(name)}(?!\w)")
    return sorted(
        Occurrence(file.positions.line(at), at - text.rfind("\n", 0, at), symbol.node, role)
        for symbol, at, role in dict.fromkeys(mentions)
        if symbol.node and symbol.name in (name, name + "Extension") and word.match(text, at)
    )


def _entry_points(own_class: SourceDefinition, loader: str, elements: list[Element], out: Fragment) -> None:
    if elements[0].key.endswith(("Application", "ResourceDictionary")):
        out.entry_point(loader, "is run when the application loads its markup")
    states = [name for name, (_, element) in fields(elements).items() if element.key.startswith("VisualState")]
    for name in states:
        for field in own_class.members(name):
            out.entry_point(field.node or "", "names a visual state or group, which the runtime finds by name")


def _own_class(file: SourceFile) -> SourceDefinition | None:
    return next((part.definition for part in file.parts()), None)


def _is_virtual(member: Member) -> bool:
    return bool(member.flags & records.OVERRIDABLE) or member.owner.kind == "interface"


def _trust(use: Use) -> str:
    if use.is_ambiguous:
        return "ambiguous"
    return "inferred" if use.rule else "extracted"


def _file_key(path: str) -> str:
    return f"markup:{path}"


def _file_node(file: SourceFile, text: str, out: Fragment) -> str:
    name = posixpath.basename(file.path)
    node = Node(
        f"Namespace:{file.path}",
        name,
        name,
        "Namespace",
        flavor="markup",
        language="csharp",
        source_doc=file.path,
        line=1,
        end_line=max(file.positions.line(len(text.rstrip())), 1),
        assembly=file.project.assembly,
    )
    out.node(node, _file_key(file.path))
    return _file_key(file.path)


def _addresses(elements: list[Element]) -> Iterator[Word]:
    for element in elements:
        if (address := element.word(*_ADDRESSES)) and records.is_markup(address.text):
            yield address


def _addressed(file: SourceFile, address: str) -> str | None:
    """The class or the file at `Views/Main.xaml`, `/Shop;component/Themes/Dark.xaml` or `avares://Shop/Dark.axaml`."""
    universe = file.universe
    path, assembly = address.replace("\\", "/").removeprefix("pack://application:,,,").removeprefix("ms-appx://"), ""
    if path.startswith("avares://"):
        assembly, _, path = path.removeprefix("avares://").partition("/")
    elif ";component/" in path:
        assembly, _, path = path.lstrip("/").partition(";component/")
    if assembly:
        homes = [each for each in file.project.visible if universe.project(each).assembly == assembly.partition(";")[0]]
    else:
        homes = [file.context] if path.startswith("/") else [file.path, file.context]
    for home in homes:
        located = posixpath.normpath(posixpath.join(posixpath.dirname(home), path.lstrip("/")))
        for entry in universe.index.get(records.markup_key(located)):
            found = entry.value and universe.find(entry.context, entry.value.rpartition(".")[-1], entry.value)
            return found.node if found else _file_key(entry.path)
    return None
