"""The grammar, and the table that sends each kind of node to the function that lowers it."""

import re
from collections.abc import Callable
from typing import Any, Final, TypeAlias

import tree_sitter_c_sharp
from tree_sitter import Language, Parser, Tree

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code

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


class Lowering:
    """The state of one pass over a tree."""

    __slots__ = ("annotations", "declared", "functions", "mask", "returns_value", "text")

    def __init__(self, text: str, *, placed: bool) -> None:
        self.text = text  # a character for each byte: where that is ASCII, a slice is much cheaper than `node.text`
        self.mask = -1 if placed else 0  # applied to every offset
        self.declared = False  # whether the current block has declared a variable
        self.functions: list[Any] = []  # the current block's local functions
        self.annotations: list[Code] = []  # of the current member's lambdas and local functions
        self.returns_value: bool | None = None  # None until the current function has a `return`

    def lower(self, node: Syntax) -> Code:
        return HANDLERS.get(node.kind_id, lower_children)(self, node)

    def lower_all(self, nodes: list[Syntax]) -> tuple[Code, ...]:
        return tuple([HANDLERS.get(node.kind_id, lower_children)(self, node) for node in nodes])

    def statements(self, nodes: list[Syntax]) -> tuple[Code, ...]:
        """Lower each node, salvaging what is whole inside a broken one."""
        out: list[Code] = []
        for node in nodes:
            try:
                code = HANDLERS.get(node.kind_id, lower_children)(self, node)
            except MALFORMED:
                code = lower_children(self, node)
            if code[0] == ir.SEQUENCE:
                out += code[1]
            else:
                out.append(code)
        return tuple(out)


Handler: TypeAlias = Callable[[Lowering, Syntax], Code]
HANDLERS: Final[dict[int, Handler]] = {}


def lowers(*names: str, named: bool = True) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update((kind(name, named), handler) for name in names)
        return handler

    return register


def lower_children(cx: Lowering, node: Syntax) -> Code:
    """For a node that means nothing to binding but what it holds."""
    return ir.SEQUENCE, cx.statements(node.named_children)
