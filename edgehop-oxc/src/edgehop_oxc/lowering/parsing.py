"""Parses a script, masking in place the syntax that the grammars get wrong. Masks keep every byte's offset."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Range

from edgehop import lazy_pattern

JAVASCRIPT, TYPESCRIPT, TSX = "js", "ts", "tsx"

_BLANKS = bytes(10 if byte == 10 else 32 for byte in range(256))


def blank(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def closing_bracket(text: bytes, inside: int, pair: bytes) -> int:
    """Where the brackets that a position is in close, or else the end of the text."""
    depth = 1
    for bracket in re.compile(b"[%s]" % pair).finditer(text, inside):
        depth += 1 if bracket[0] == pair[:1] else -1
        if depth == 0:
            return bracket.start()
    return len(text)


def _blanked(match: re.Match[bytes]) -> bytes:
    """The match without its group `out`."""
    start, end = (edge - match.start() for edge in match.span("out"))
    return match[0][:start] + blank(match["out"]) + match[0][end:]


def _as_name(match: re.Match[bytes]) -> bytes:
    return b"_" * len(match[0])


# `a && b!.c` would be read as `(a && b)!.c`.
_NON_NULL = lazy_pattern(rb"!(?<=[\w)\]]!)(?=[.\[(]|\?\.)")
_USING = lazy_pattern(rb"(?<![\w$.])(await )?using(?= +[\w$]+ *[=:])")
_IMPORT_TYPE = rb"""import\((?:"[^"\n]*"|'[^'\n]*')\)"""
UNREADABLE_IMPORT = lazy_pattern(_IMPORT_TYPE + rb"(?=(?:\.[\w$]+)++(?:\[\]|<))")  # `import("m").T[]`
# With no semicolon before it, a member called `in` or a generic signature would continue the type on the line above.
_UNSEPARATED = lazy_pattern(
    rb"""(?<=[\w\]>)}'"])(\n[ \t]*)[ \t](?=in(?:stanceof)?[\d_$]*\??:|<[A-Z][^\n]{0,200}?>\()"""
)
_MARKUP = lazy_pattern(r"jsx_|html_character_reference|string_fragment")
_PROSE = lazy_pattern(rb"[^<{]*")
_ATTRIBUTE_TEXT = lazy_pattern(rb"""[^"'\n]*""")
_PASSES = 4  # one stray `&` can hide the next
_REPAIRS: tuple[tuple[re.Pattern[bytes], Callable[[re.Match[bytes]], bytes]], ...] = (
    (re.compile(rb"export\s+(?P<out>type)\s*\*"), _blanked),
    (re.compile(rb"(?:static|override)\s+(?P<out>accessor)\s+[\w#]"), _blanked),
    (re.compile(rb"[<,]\s*+(?P<out>in\s+out|in|out)\s+[A-Z]\w*\s*+(?:[,>=]|extends\b)"), _blanked),
    (re.compile(rb"""from\s*+["'][^"'\n]*["'] *+(?P<out>(?:with|assert)\s*\{[^{}]*\})"""), _blanked),
    (re.compile(rb"(?<=typeof )" + _IMPORT_TYPE), _as_name),
    (UNREADABLE_IMPORT, _as_name),
    (_UNSEPARATED, lambda match: match[1] + b";"),
)


@cache
def _language(dialect: str) -> Language:
    if dialect == JAVASCRIPT:
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript

    grammar = tree_sitter_typescript.language_tsx if dialect == TSX else tree_sitter_typescript.language_typescript
    return Language(grammar())


class Parsed(NamedTuple):
    root: Node
    source: bytes  # as masked
    dialect: str


def parse_plainly(source: bytes, dialect: str, extent: tuple[int, int] | None = None) -> Node:
    parser = Parser(_language(dialect))
    if extent:
        parser.included_ranges = [Range((0, 0), (0, 0), *extent)]
    return parser.parse(source).root_node


def parse(source: bytes, dialect: str) -> Parsed:
    if dialect != JAVASCRIPT:
        source = _NON_NULL.sub(b" ", source)
        if b"using " in source:
            source = _USING.sub(lambda match: blank(match[1] or b"") + b"const", source)
    root = parse_plainly(source, dialect)
    if not root.has_error:
        return Parsed(root, source, dialect)
    repaired = source
    for pattern, repair in _REPAIRS:
        repaired = pattern.sub(repair, repaired)
    if repaired != source:
        root = parse_plainly(repaired, dialect)
    for _ in range(_PASSES if dialect != TYPESCRIPT else 0):
        if not root.has_error or (plain := _without_ampersands(root, repaired)) == repaired:
            break
        repaired, root = plain, parse_plainly(plain, dialect)
    if root.has_error and dialect == JAVASCRIPT:  # Flow's annotations are mostly TypeScript's
        typed = parse_plainly(repaired, TSX)
        if b"@flow" in source or not typed.has_error:
            return Parsed(typed, repaired, TSX)
    return Parsed(root, repaired, dialect)


def _without_ampersands(root: Node, source: bytes) -> bytes:
    """In JSX, the grammars take a `&` that starts no entity for an error, and the words after it for code."""
    plain, pending = bytearray(source), [root]
    while pending:
        node = pending.pop()
        children = node.children
        pending += (child for child in children if child.has_error)
        for before, child in pairwise(children):
            start = child.start_byte
            if source.startswith(b"&", start) and _MARKUP.match(before.type) and (child.is_error or node.is_error):
                run = (_ATTRIBUTE_TEXT if before.type == "string_fragment" else _PROSE).match(source, start)
                assert run
                plain[start : run.end()] = run[0].replace(b"&", b" ")
    return bytes(plain)


def first_error(node: Node) -> int | None:
    """The offset of the first piece that did not parse."""
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_byte


def broken_parts(root: Node) -> list[Node]:
    """The outermost statements that hold an error."""
    if not root.has_error:
        return []
    return [root] if root.is_error else [child for child in root.children if child.has_error]


def text(node: Node) -> str:
    return (node.text or b"").decode()


def parts(node: Node) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra]


def first_part(node: Node) -> Node | None:
    for child in node.named_children:
        if not child.is_extra:
            return child
    return None


_WRAPPERS = frozenset(
    ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion")
)


def unwrap(node: Node) -> Node:
    """An expression without its parentheses and type assertions."""
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[-1] if node.type == "type_assertion" else inner[0]
    return node


def property_name(node: Node) -> str:
    """The name that a key spells; a computed one keeps its brackets."""
    return text(node)[1:-1] if node.type == "string" else text(node)
