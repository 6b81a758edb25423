"""Stack frames of .NET, Node, Python and Java, and the symbols that ran in them. Their paths are another machine's."""

import posixpath
import re
from typing import Final

from msgspec import Struct

from edgehop.model import Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.engine import names
from edgehop.queries.engine.snapshot import Snapshot
from edgehop.spelling import TOP_LEVEL_MAIN, is_tail, parse, spelling_of

_LONGEST_FRAME: Final = 2000
_PYTHON: Final = lazy_pattern(r'File "(?P<path>[^"]+)", line (?P<line>\d{1,9})(?:, in (?P<name>\S+))?')
_JAVA: Final = lazy_pattern(
    r"(?:at )?(?:\S*/)?(?P<name>[\w$.<>-]+)\((?P<path>[\w$-]+\.(?:java|kt|scala|groovy))(?::(?P<line>\d{1,9}))?\).*"
)
_NODE: Final = lazy_pattern(
    r"(?:at )?(?:async )?(?:(?P<new>new )?(?P<name>[^\s(]+)(?: \[as \S+\])? \()?"
    r"(?P<path>.+?)(?:\?[^:]*)?:(?P<line>\d{1,9}):\d+\)?(?: \{)?"
)
_DOTNET: Final = lazy_pattern(
    r"(?:at )?(?P<name>[^\s(]+\.[^\s(]+) ?\((?P<parameters>[^()]*)\)(?:\+\S+)?(?: \[0x\w+\])?"
    r"(?: in (?P<path>.+?):(?:line )?(?P<line>\d{1,9}))?"
)
_PLACE: Final = lazy_pattern(r"(?:in )?(?P<path>.+\.\w+):(?:line )?(?P<line>\d{1,9})")
_INSTALLED: Final = lazy_pattern(r"^node:|/(node_modules|site-packages|dist-packages|lib/python[\d.]+)/", re.IGNORECASE)
# The compiler names a lambda, a local function or a state machine after the member that holds it: `<Add>d__1`.
_HOLDER: Final = lazy_pattern(r"<+(\.c?ctor|[^<>]+)>(\$?)")
_ACCESSOR: Final = lazy_pattern(r"^(?:get|set|add|remove)_")
_SCRIPTS: Final = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_KEYWORDS: Final = {
    "Int16": "short",
    "Int32": "int",
    "Int64": "long",
    "UInt16": "ushort",
    "UInt32": "uint",
    "UInt64": "ulong",
    "Single": "float",
    "Boolean": "bool",
}


class Frame(Struct, frozen=True):
    """One line of a trace."""

    text: str
    runtime: str  # dotnet, java, node or python; empty for a bare place
    name: tuple[str, ...] = ()  # as the source spells it
    path: str = ""
    line: int | None = None
    parameters: tuple[str, ...] | None = None

    @property
    def is_marked(self) -> bool:
        """Whether it begins as only a frame does."""
        return self.text.startswith(("at ", 'File "'))


def frames_of(text: str) -> list[Frame]:
    """The frames of a trace, the innermost first. Its other lines are passed over."""
    # A log may hold the whole trace on one line.
    lines = [line.strip() for line in re.split(r"(?:\\r)?\\n(?= |\\t)(?:\\t)?|\n|(?<=\S)\s+(?=at \S)", text)]
    found = [frame for line in lines if (frame := _frame(line))]
    if len(lines) > 1:  # a message, or a quoted line of code, may look like a bare frame
        found = [frame for frame in found if frame.is_marked or (frame.name and frame.line)]
    return found[::-1] if found and found[0].runtime == "python" else found


def _frame(text: str) -> Frame | None:
    if len(text) > _LONGEST_FRAME:
        return None
    runtimes = {"python": _PYTHON, "java": _JAVA, "dotnet": _DOTNET, "node": _NODE, "": _PLACE}
    for runtime, pattern in runtimes.items():
        match = pattern.fullmatch(text)
        if match is None or (runtime == "dotnet" and ":" in match["parameters"]):
            continue
        parts = match.groupdict()
        written, path = parts.get("name") or "", (parts["path"] or "").replace("\\", "/")
        line = int(parts["line"]) if parts["line"] else None
        if runtime == "dotnet":
            name, is_own = _dotnet_name(written)
            parameters = tuple(re.findall(r"(\w+)\S*(?: \w+)?(?:, |$)", parts["parameters"])) if is_own else None
            return Frame(text, runtime, name, path, line, parameters)
        if runtime == "java":
            *package, type_, method = ["", *written.split(".")] if "." in written else ["", "", written]
            return Frame(text, runtime, _java_name(type_, method), "/".join([*package, path]), line)
        return Frame(text, runtime, tuple(written.split(".")) if written else (), path, line)
    return None


def _dotnet_name(written: str) -> tuple[tuple[str, ...], bool]:
    """The member in the source, and whether the frame is that member's own and not one that the compiler made."""
    written = re.sub(r"`\d+|\[[^\]]*\]", "", written).replace("+", ".")
    holder = _HOLDER.search(written)
    if holder:
        owner, member = written.partition("<")[0].rstrip("."), holder[1]
    elif written.endswith(("..ctor", "..cctor")):
        owner, member = written.rpartition("..")[0], ".ctor"
    else:
        owner, _, member = written.rpartition(".")
    types = owner.split(".")
    if holder and holder[2]:
        member = TOP_LEVEL_MAIN
    elif member.startswith("."):
        member = types[-1]
    return (*types, member), holder is None


def _java_name(type_: str, method: str) -> tuple[str, ...]:
    types = [name for name in type_.partition("$$")[0].split("$") if not name.isdigit()]
    if method in ("<init>", "<clinit>") and types:
        return (*types, types[-1])
    return (*types, method.removeprefix("lambda$").partition("$")[0])


def symbols_in(graph: Snapshot, frame: Frame) -> list[Node]:
    """What a frame may mean. Its name counts before its line, since the code may have moved since it ran."""
    files = _files(graph, frame)
    if frame.runtime == "dotnet":
        found = _dotnet_members(graph, frame)
    else:
        found = [node for node in graph.named(frame.name[-1]) if node.source_doc in files] if frame.name else []
        found = [node for node in found if node.simple_name == frame.name[-1] and node.kind != "Namespace"]
    if found:
        return _narrowed(found, frame, files)
    if frame.line is None or (frame.runtime == "dotnet" and not graph.named(frame.name[-2])):
        return []
    # With only a line to go by, a file of the same name is not enough, and a compiled script's lines are not ours.
    own_name = posixpath.basename(frame.path)
    sure = [path for path in files if is_tail(own_name, path) and (not frame.runtime or _is_same(path, frame.path))]
    return [node for path in sure for node in names.at_line(graph.stored.declared_in([path]), frame.line)]


def _dotnet_members(graph: Snapshot, frame: Frame) -> list[Node]:
    *types, member = frame.name
    if member == TOP_LEVEL_MAIN:
        return graph.named(member)
    for name in (member, _ACCESSOR.sub("", member)):
        if found := [node for node in graph.named(name) if _ends_with(node, (*types, name))]:
            return found
    if member == types[-1]:  # a constructor that is not written
        return [node for node in graph.named(member) if _ends_with(node, tuple(types))]
    return []


def _ends_with(node: Node, name: tuple[str, ...]) -> bool:
    return spelling_of(node).segments[-len(name) :] == name


def _narrowed(nodes: list[Node], frame: Frame, files: list[str]) -> list[Node]:
    """Each sign in turn leaves fewer, unless it would leave none."""
    signs = (
        lambda node: node.source_doc in files,
        lambda node: _ends_with(node, frame.name[-2:]),
        lambda node: _takes(node, frame.parameters, by_type=False),
        lambda node: _takes(node, frame.parameters, by_type=True),
        lambda node: node.line and frame.line and node.line <= frame.line <= (node.end_line or node.line),
        lambda node: node.kind != "NamedType",
    )
    for sign in signs:
        nodes = list(filter(sign, nodes)) or nodes
    return nodes


def _takes(node: Node, parameters: tuple[str, ...] | None, *, by_type: bool) -> bool:
    declared = spelling_of(node).parameters
    if parameters is None or declared is None or len(declared) != len(parameters):
        return False
    pairs = zip(parameters, declared, strict=True)
    return not by_type or all(
        _KEYWORDS.get(ran, ran).lower() == parse(own.rstrip("?")).segments[-1].lower()
        or (ran == "Nullable" and own.endswith("?"))
        for ran, own in pairs
    )


def _files(graph: Snapshot, frame: Frame) -> list[str]:
    """The files whose paths end most like the frame's. A script may have been compiled from TypeScript."""
    if not frame.path or _INSTALLED.search(frame.path):
        return []
    shared = {path: _shared_tail(path, frame.path) for path in graph.source_docs()}
    if frame.runtime == "java" and frame.path.endswith(".java"):  # its folders are its package
        return sorted(path for path in shared if is_tail(frame.path.lstrip("/"), path))
    longest = max(shared.values(), default=0)
    return sorted(path for path, length in shared.items() if length == longest > 0)


def _is_same(own: str, foreign: str) -> bool:
    return is_tail(own, foreign) or is_tail(foreign.lstrip("/"), own) or _shared_tail(own, foreign) > 1


def _shared_tail(first: str, second: str) -> int:
    """How many segments two paths share at their ends."""

    def backwards(path: str) -> list[str]:
        stem, suffix = posixpath.splitext(path.lower())
        return (stem + (".js" if suffix in _SCRIPTS else suffix)).split("/")[::-1]

    return len(posixpath.commonprefix([backwards(first), backwards(second)]))
