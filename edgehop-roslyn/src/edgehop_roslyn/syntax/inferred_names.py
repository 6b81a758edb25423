"""The places where a member's name also names a part of an anonymous type, a tuple or a positional pattern."""

from collections.abc import Iterator
from typing import NamedTuple

from edgehop_roslyn.syntax.grammar import Syntax

_ACCESSES = ("member_access_expression", "member_binding_expression", "conditional_access_expression")


class Inferred(NamedTuple):
    at: int  # where the name would be spelled out
    separator: str
    is_in_tuple: bool


def inferred_at(root: Syntax, at: int) -> Inferred | None:
    """Of the name at an offset. `new { box.Size }` is `new { Size = box.Size }`; `(Size, 1)` is `(Size: Size, 1)`."""
    name = value = root.descendant_for_byte_range(at, at + 1)
    while value.parent and value.parent.type in _ACCESSES and value.parent.end_byte == name.end_byte:
        value = value.parent
    holder = value.parent
    if holder is None:
        return None
    if holder.type == "anonymous_object_creation_expression":
        is_alone = value.prev_sibling.type != "=" and value.next_sibling.type != "="
        return Inferred(value.start_byte, " = ", is_in_tuple=False) if is_alone else None
    if holder.type != "argument" or holder.child_count > 1 or holder.parent.type != "tuple_expression":
        return None
    spelled = name.text
    namesakes = [each for each in holder.parent.named_children if each.text.rpartition(b".")[-1] == spelled]
    if len(namesakes) > 1 or _is_assigned_to(holder.parent):  # then no name is inferred
        return None
    return Inferred(value.start_byte, ": ", is_in_tuple=True)


def pattern_labels(root: Syntax, at: int, name: str) -> Iterator[int]:
    """The offset of `Size` in `Box(Size: 1)`, for the pattern at an offset."""
    pattern = root.descendant_for_byte_range(at, at + 1)
    while pattern and pattern.type != "recursive_pattern":
        pattern = pattern.parent
    clauses = [each for each in pattern.children if each.type == "positional_pattern_clause"] if pattern else []
    for part in (each for clause in clauses for each in clause.named_children):
        if part.child_count > 1 and part.child(0).text == name.encode():
            yield part.start_byte


def _is_assigned_to(elements: Syntax) -> bool:
    while elements.parent.type in ("argument", "tuple_expression"):
        elements = elements.parent
    return bool(elements.parent.type == "assignment_expression" and elements.parent.start_byte == elements.start_byte)
