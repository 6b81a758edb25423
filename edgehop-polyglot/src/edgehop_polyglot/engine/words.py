"""The places where one name is written in a file, as far as its syntax tells what they may mean."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

# "value": the binder meets it in an expression, or else it is read as one.
# "symbol": a type, an import or a name in a string, which no local variable hides.
# "member": it stands for the enclosing type's own member, whatever else is in view.
Reading = Literal["value", "symbol", "member"]


class Word(NamedTuple):
    offset: int  # in bytes
    reading: Reading
    path: tuple[str, ...]  # the dotted name that it ends; empty if it follows some other expression


class Located(str):
    """A name that remembers where it is written. It passes through lowering as any other does."""

    offset: int


def tokens(root: Node, source: bytes, name: str) -> Iterator[tuple[int, Node]]:
    """Each offset at which the name is a whole word, with the innermost node there."""
    for match in re.finditer(rb"(?<![\w$\x80-\xff])%b(?![\w$\x80-\xff])" % re.escape(name.encode()), source):
        if node := root.descendant_for_byte_range(*match.span()):
            yield match.start(), node


def enclosing(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def spelling(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def dotted_path(token: Node, *qualified_types: str) -> tuple[str, ...]:
    """`("a", "b")` for the `b` of `a.b.c`. The types are those of the nodes that join names by dots."""
    parent = token.parent
    if parent is None or parent.type not in qualified_types or parent.start_byte == token.start_byte:
        return (spelling(token),)
    written = (parent.text or b"")[: token.end_byte - parent.start_byte].decode(errors="replace")
    names = tuple([name.strip() for name in re.sub(r"<.*>", "", written).split(".")])
    return names if all(name.replace("$", "_").isidentifier() for name in names) else ()


def is_field(node: Node, name: str) -> bool:
    return node.parent is not None and node in node.parent.children_by_field_name(name)
