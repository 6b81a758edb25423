"""Keeps an error from swallowing the declarations around it, as one unclosed brace otherwise does."""

import re
from itertools import groupby, pairwise

from tree_sitter import Node

from edgehop import lazy_pattern
from edgehop_oxc.lowering.parsing import blank, parse_plainly

_DECLARATION = lazy_pattern(
    rb"^(?:(?:export|import|function|async|class|abstract|interface|type|enum|const|let|var|declare|namespace) |/\*\*)",
    re.MULTILINE,
)
_CLASS_HEAD = lazy_pattern(rb"\A(?:export +)?(?:default +)?(?:abstract +)?class\b[^{]*\{[ \t]*\n+([ \t]+)")
_PAIRS = (b"{}", b"()", b"[]")


def statements(root: Node, source: bytes, dialect: str) -> list[Node]:
    """The file's statements. Where they did not parse, each declaration at the margin is parsed by itself."""
    if not root.has_error:
        return root.named_children
    if root.type == "ERROR":
        return _apart(source, dialect, 0, len(source))
    found: list[Node] = []
    for is_broken, run in groupby(root.named_children, key=lambda node: node.has_error):
        nodes = list(run)
        found += _apart(source, dialect, nodes[0].start_byte, nodes[-1].end_byte) if is_broken else nodes
    return found


def _apart(source: bytes, dialect: str, start: int, end: int) -> list[Node]:
    cuts = sorted({start, end, *(found.start() for found in _DECLARATION.finditer(source, start, end))})
    pieces = list(pairwise(cuts))
    mended = source[:start] + b"".join(_without_unclosed_members(source[first:last]) for first, last in pieces)
    return [node for piece in pieces for node in _top(parse_plainly(mended, dialect, piece))]


def _top(root: Node) -> list[Node]:
    return [root] if root.type == "ERROR" else root.named_children


def _without_unclosed_members(piece: bytes) -> bytes:
    """In a class, blank each member whose brackets do not pair up. Members are told apart by their indentation."""
    head = _CLASS_HEAD.match(piece)
    if head is None or _is_balanced(piece):
        return piece
    closing = piece.rfind(b"\n}")
    end = closing + 1 if closing >= head.end() else len(piece)
    member = re.compile(rb"^" + head[1] + rb"[\w#@$]", re.MULTILINE)
    cuts = [*(found.start() for found in member.finditer(piece, 0, end)), end]
    members = (piece[first:last] for first, last in pairwise(cuts))
    return piece[: cuts[0]] + b"".join(each if _is_balanced(each) else blank(each) for each in members) + piece[end:]


def _is_balanced(code: bytes) -> bool:
    return all(code.count(opening) == code.count(closing) for opening, closing in _PAIRS)
