"""The state of one pass that lowers a tree. It reaches the function for each kind of node through a table."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Final, TypeAlias

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.grammar import MALFORMED, Syntax
from edgehop_roslyn.syntax.ir import Code

# What nests deeper is left out. Binding takes up to ten frames for a level, and must stay within the recursion limit.
MAX_DEPTH: Final = 400


class Lowering:
    __slots__ = (
        "_handlers",
        "annotations",
        "assigned",
        "declared",
        "depth",
        "functions",
        "mask",
        "returns_value",
        "skipped",
        "text",
    )

    def __init__(self, handlers: Mapping[int, Handler], text: str, *, placed: bool) -> None:
        self._handlers = handlers
        self.text = text  # a character for each byte: where that is ASCII, a slice is much cheaper than `node.text`
        self.mask = -1 if placed else 0  # applied to every offset
        self.declared = False  # whether the current block has declared a variable
        self.functions: list[ir.FunctionHeader] = []  # the current block's local functions
        self.annotations: list[Code] = []  # of the current member's lambdas and local functions
        self.assigned: list[str] = []  # the names that the current member assigns to, which may be its type's
        self.returns_value: bool | None = None  # None until the current function has a `return`
        self.depth = 0
        self.skipped: list[tuple[int, int]] = []  # the first and last offsets of what nests too deep

    def lower(self, node: Syntax) -> Code:
        depth = self.depth
        if depth > MAX_DEPTH:
            self.skip(node)
            return ir.NOTHING
        self.depth = depth + 1
        code = self._handlers.get(node.kind_id, lower_children)(self, node)
        self.depth = depth
        return code

    def lower_all(self, nodes: list[Syntax]) -> tuple[Code, ...]:
        return tuple([self.lower(node) for node in nodes])

    def statements(self, nodes: list[Syntax]) -> tuple[Code, ...]:
        """Lower each node, salvaging what is whole inside a broken one."""
        out: list[Code] = []
        depth = self.depth
        for node in nodes:
            try:
                code = self.lower(node)
            except MALFORMED:
                self.depth = depth + 1
                code = lower_children(self, node)
                self.depth = depth
            if type(code) is ir.Sequence:
                out += code.statements
            else:
                out.append(code)
        return tuple(out)

    def enter(self, node: Syntax) -> bool:
        """Count a level of what nests without `lower`, as a type does. If it is allowed, `leave` must follow."""
        if self.depth > MAX_DEPTH:
            self.skip(node)
            return False
        self.depth += 1
        return True

    def leave(self) -> None:
        self.depth -= 1

    def skip(self, node: Syntax) -> None:
        self.skipped.append((node.start_byte, node.end_byte - 1))


Handler: TypeAlias = Callable[[Lowering, Syntax], Code]


def lower_children(cx: Lowering, node: Syntax) -> Code:
    """For a node that means nothing to binding but what it holds."""
    return ir.Sequence(cx.statements(node.named_children))
