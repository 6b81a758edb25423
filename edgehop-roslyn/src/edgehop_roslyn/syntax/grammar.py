"""The parser, and what is needed to read its nodes."""

import re
from typing import Any, Final, TypeAlias

import tree_sitter_c_sharp
from tree_sitter import Language, Parser, Tree

# A tree-sitter node. Its stubs make every child optional, where the grammar does not; see `MALFORMED`.
Syntax: TypeAlias = Any
# What reading a node raises when error recovery has left it without its usual children.
MALFORMED: Final = (AttributeError, IndexError, KeyError, TypeError, ValueError)

_LANGUAGE: Final = Language(tree_sitter_c_sharp.language())
# Valid code that the grammar cannot read, though it can read a plain name in its place.
_MISREAD: Final = re.compile(
    rb"""  \b(?:async|await|and|or) (?=\s*+[),:=.?&|;!}\]])     # a contextual keyword as a name
         | \basync (?=\s*+(?:[-+*/%^<>\[]|(?:is|as|in|switch)\b))
         | \b(?:from|join|let|into|select|group|by|on|equals|where|orderby)\s++ (?P<variable>_)\b
         | \b(?:is|not|or|and|case)\s*+ (?P<tuple>\([\w\s.,?<>\[\]()]*?\)) (?=\??\[,*\])  # `is (int, int)[] pairs`
    """,
    re.VERBOSE,
)


def parse(data: bytes) -> Tree:
    tree = Parser(_LANGUAGE).parse(data)
    if not (tree.root_node.has_error and _MISREAD.search(data)):
        return tree
    # Parse with those parts disguised as names, and then put them back in the buffer from which nodes take their text.
    buffer = bytearray(data)
    for found in _MISREAD.finditer(data):
        start, end = found.span(found.lastgroup or 0)
        buffer[start:end] = b"x" * (end - start)
    tree = Parser(_LANGUAGE).parse(buffer)
    buffer[:] = data
    return tree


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
