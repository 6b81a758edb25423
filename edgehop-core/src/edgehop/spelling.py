"""Takes apart the ways to write a symbol: an id, a display name, or a short name such as `Cart.Add(int)@Shop`."""

import re
from functools import lru_cache
from typing import Final

from msgspec import Struct

from edgehop.model import KINDS, Node
from edgehop.patterns import lazy_pattern

TOP_LEVEL_MAIN: Final = "<Main>$"  # the simple name of a C# program's top-level statements; we spell it Program.Main

_KIND: Final = lazy_pattern(rf"({'|'.join(KINDS)}):(?!:)")
_TIER: Final = lazy_pattern(r"(?:\w+:)?(\w+)\|")
_OPERATOR: Final = lazy_pattern(r"\.(?:(?:im|ex)plicit )?operator\b[^(]*")
_BRACKETS: Final = lazy_pattern(r"[<(\[\])>]")
_QUALIFIER: Final = lazy_pattern(r"\b\w+\.")
_NULLABLE: Final = lazy_pattern(r"\bNullable<([^<>]*)>")
_SEPARATOR: Final = lazy_pattern(r"\.|::")


class Spelling(Struct, frozen=True):
    """The parts of a name. Those that are not written are None."""

    segments: tuple[str, ...]  # the containers, then the simple name; without type parameters
    parameters: tuple[str, ...] | None = None  # their types, unqualified
    path: str | None = None  # of the module, where a language's ids hold one
    suffix: str | None = None  # after the @: an assembly, a path or a number
    kind: str | None = None


def tier_of(node_id: str) -> str:
    """The tag that an id carries for its language, such as "js"; empty for C#."""
    match = _TIER.match(node_id)
    return match[1] if match else ""


def parse(text: str) -> Spelling:
    """Read a name as a person or an id writes it."""
    kind = path = None
    if match := _KIND.match(text):
        kind, text = match[1], text[match.end() :]
    text, suffix = split_suffix(text)
    if match := _TIER.match(text):
        path, _, text = text[match.end() :].rpartition("#")
    elif "#" in text.lstrip("#") and ".#" not in text.partition("#")[0] + "#":
        path, _, text = text.partition("#")
    name, parameters = _name_and_parameters(_OPERATOR.sub(".operator", text))
    return Spelling(tuple(_SEPARATOR.split(name)), parameters, path or None, suffix, kind)


def split_suffix(text: str) -> tuple[str, str | None]:
    """The text before and after the @ that tells namesakes apart."""
    if " @" in text:
        name, _, suffix = text.partition(" @")
        return name, suffix
    if (at := text.rfind("@")) > 0 and text[at - 1] not in "./|#(, " and "#" not in text[at:]:
        return text[:at], text[at + 1 :]
    return text, None


def spelling_of(node: Node) -> Spelling:
    """A node's full name."""
    return _spelling_of(node.id, node.simple_name, node.source_doc)


def owner_name(node: Node) -> str:
    """The segment of its full name before its own, if any. Most ids show that without being taken apart."""
    container, _, name = node.id.partition("(")[0].rpartition(".")
    owner, bracket, parameters = container.rpartition(".")[2].partition("<")
    if name == node.simple_name and owner.isidentifier() and parameters.count(">") == len(bracket):
        return owner
    segments = spelling_of(node).segments
    return segments[-2] if len(segments) > 1 else ""


@lru_cache(maxsize=1 << 16)
def _spelling_of(node_id: str, simple_name: str, source_doc: str | None) -> Spelling:
    if simple_name == TOP_LEVEL_MAIN:
        return Spelling(("Program", "Main"), (), None, split_suffix(node_id)[1])
    # A path may hold any of the marks that `parse` looks for, so take it out first.
    before, found, after = node_id.partition(f"|{source_doc}")
    if found and tier_of(node_id):
        written, path = parse(after.removeprefix("#")), source_doc
    else:
        written = parse(before + found + after)
        path = written.path
    return Spelling((*written.segments[:-1], simple_name), written.parameters, path, written.suffix)


def _name_and_parameters(text: str) -> tuple[str, tuple[str, ...] | None]:
    """Drops the return type, the type parameters and their constraints."""
    outside, groups = _split_brackets(text)
    outside = outside.partition(" where ")[0].rstrip()
    parameters = None
    if outside.endswith(("(", "[")):
        parameters = _parameter_types(groups[outside.count("(") + outside.count("[") - 1])
    return re.sub(r"[(\[]", "", outside.rpartition(" ")[2]), parameters


def _split_brackets(text: str) -> tuple[str, list[str]]:
    """The text outside all brackets, where each (…) and […] leaves its opener; and what each of those held."""
    outside, groups = [], []
    depth = start = 0
    for match in _BRACKETS.finditer(text):
        if match[0] in "<([":
            if depth == 0:
                outside.append(text[start : match.start()])
                start = match.start()
            depth += 1
        elif depth:
            depth -= 1
            if depth == 0:
                if text[start] != "<":
                    outside.append(text[start])
                    groups.append(text[start + 1 : match.start()])
                start = match.end()
    return "".join(outside) + ("" if depth else text[start:]), groups


def _parameter_types(text: str) -> tuple[str, ...]:
    text = _NULLABLE.sub(r"\1?", _QUALIFIER.sub("", text))
    types, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character in "<([") - (character in ">)]")
        if character == "," and depth == 0:
            types.append(text[start:index].strip())
            start = index + 1
    return (*types, text[start:].strip()) if text.strip() else ()


def matches(written: Spelling, node: Node, *, any_case: bool = False) -> bool:
    """Whether every part that is written is true of the node."""
    full = spelling_of(node)
    tail, wanted = full.segments[-len(written.segments) :], written.segments
    if tail != wanted and not (any_case and [*map(str.lower, tail)] == [*map(str.lower, wanted)]):
        return False
    if written.kind not in (None, node.kind):
        return False
    if written.path is not None and not is_tail(written.path, node.source_doc):
        return False
    if written.suffix not in (None, full.suffix, node.assembly) and not is_tail(written.suffix, node.source_doc):
        return False
    if written.parameters is None or (full.parameters is None and node.kind == "Method"):
        return True
    return full.parameters is not None and _same_types(written.parameters, full.parameters)


def is_tail(tail: str | None, path: str | None) -> bool:
    """Whether a path ends in these whole segments."""
    return f"/{path}".endswith(f"/{tail}")


def _same_types(written: tuple[str, ...], types: tuple[str, ...]) -> bool:
    def same(parameter: str, type_: str) -> bool:
        unnamed = parameter.partition(" = ")[0].rpartition(" ")[0]
        return type_.replace(" ", "") in (parameter.replace(" ", ""), unnamed.replace(" ", ""))

    return len(written) == len(types) and all(map(same, written, types))
