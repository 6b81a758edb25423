"""The parser, and what is needed to read its nodes."""

import re
from collections.abc import Iterator
from typing import Any, Final, TypeAlias

import tree_sitter_c_sharp
from tree_sitter import Language, Parser, Tree

from edgehop import lazy_pattern

# A tree-sitter node. Its stubs make every child optional, where the grammar does not; see `MALFORMED`.
Syntax: TypeAlias = Any
# What reading a node raises when error recovery has left it without its usual children.
MALFORMED: Final = (AttributeError, IndexError, KeyError, TypeError, ValueError)

_LANGUAGE: Final = Language(tree_sitter_c_sharp.language())
# Valid code that the grammar cannot read, though it can read a plain name in its place.
_MISREAD: Final = lazy_pattern(
    rb"""  \b(?:async|await|and|or) (?=\s*+[),:=.?&|;!}\]])     # a contextual keyword as a name
         | \basync (?=\s*+(?:[-+*/%^<>\[]|(?:is|as|in|switch)\b))
         | \b(?:from|join|let|into|select|group|by|on|equals|where|orderby)\s++ (?P<variable>_)\b
         | \b(?:is|not|or|and|case)\s*+ (?P<tuple>\([\w\s.,?<>\[\]()]*?\)) (?=\??\[,*\])  # `is (int, int)[] pairs`
         | \{[^\s{}":;][^{}":;\n]*+ (?<!global): (?P<format>:)    # a format that starts with a colon: `{day::MM}`
    """,
    re.VERBOSE,
)
_POSITIONAL_RECORD: Final = lazy_pattern(rb"record(?=\s++\w++\s*+[(<])")


def parse(data: bytes) -> Tree:
    tree = Parser(_LANGUAGE).parse(data)
    disguises = dict(_disguises(data, tree.root_node))
    if not disguises:
        return tree
    # Parse with those parts disguised, and then put them back in the buffer from which nodes take their text.
    buffer = bytearray(data)
    for start, disguise in disguises.items():
        buffer[start : start + len(disguise)] = disguise
    tree = Parser(_LANGUAGE).parse(buffer)
    buffer[:] = data
    return tree


def _disguises(data: bytes, root: Syntax) -> Iterator[tuple[int, bytes]]:
    """Where the grammar went wrong, and what it would read rightly there."""
    for found in _MISREAD.finditer(data) if root.has_error else ():
        start, end = found.span(found.lastgroup or 0)
        yield start, b"x" * (end - start)
    # A nested record whose members could be statements may be taken for a method that returns a `record`.
    for found in _POSITIONAL_RECORD.finditer(data):
        word = root.named_descendant_for_byte_range(*found.span())
        if word.text == b"record" and word.parent.type == "method_declaration":
            yield found.start(), b"class "


def parse_disguised_type(node: Syntax) -> Syntax:
    """The type that `parse` passed off as a name, at the same offsets."""
    opening = b"typeof(".rjust(node.start_byte)
    tree = Parser(_LANGUAGE).parse(opening + node.text + b").x();")
    return tree.root_node.descendant_for_byte_range(node.start_byte, node.end_byte)


def kind(name: str, named: bool = True) -> int:
    found = _LANGUAGE.id_for_node_kind(name, named)
    if found is None:
        raise LookupError(f"the C# grammar has no node {name!r}")
    return found


def name_of(node: Syntax) -> str:
    name: str = node.text.decode()
    return name[1:] if name[:1] == "@" else name
