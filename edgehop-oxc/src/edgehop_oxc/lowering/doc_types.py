"""A type in a doc comment. Closure's forms are masked in place or lowered here; the rest is TypeScript."""

import re
from collections.abc import Iterator

from edgehop_oxc import rows as r
from edgehop_oxc.lowering.parsing import TYPESCRIPT, UNREADABLE_IMPORT, blank, first_part, parse_plainly
from edgehop_oxc.lowering.state import TYPE, Lowering

_ANYTHING = re.compile(rb"(?:^|(?<==>)|(?<=[<(|,:\[.]))(\s*+)[?*](?=\s*+(?:[>)|,=}\]\[]|$))")
_MODIFIERS = re.compile(rb"^\s*(?:\.\.\.)?[?!]?|[=?!]\s*$|\.(?=<)|(?<=[<(|,:])\s*[?!]")
_DICTIONARY = re.compile(rb"(?<![\w$.])Object(?=\s*<)")
_FUNCTION = re.compile(rb"(?<![\w$./])function\s*\(")
_RESULT = re.compile(rb"\s*:")
_RECEIVER = re.compile(rb"\s*(this|new)\s*:")
_PUNCTUATION = re.compile(rb"=>|[(<\[{]|[)>\]},]")
_PREAMBLE = b"type _="
_NESTING = 8  # of function types


def lower(cx: Lowering, written: bytes, offset: int, depth: int = 0) -> int:
    """`offset` is that of the type in the file."""
    if not written.strip() or depth > _NESTING:
        return 0
    scope, source = cx.open_scope(), written
    while found := _FUNCTION.search(source):
        row, end = _function(cx, source, found.end(), offset, depth)
        source = source[: found.start()] + _stand_in(cx, row, end - found.start()) + source[end:]
    source = _MODIFIERS.sub(lambda found: blank(found[0]), _ANYTHING.sub(rb"\1_", source))
    source = UNREADABLE_IMPORT.sub(lambda found: _import(cx, found[0]), _DICTIONARY.sub(b"Record", source))
    alias = first_part(parse_plainly(_PREAMBLE + source, TYPESCRIPT))
    mark, start, declared = len(cx.sites), cx.statement_start, len(cx.outline.nodes)
    strings, cx.strings = cx.strings, {}
    row = cx.type(alias and alias.child_by_field_name("value"), r.BODY_TYPE)
    relocate(cx, mark, offset - len(_PREAMBLE))
    cx.strings = strings
    while len(cx.outline.nodes) > declared:
        cx.outline.nodes.popitem()
    cx.close_scope(scope)
    cx.statement_start = start
    return cx.intern((r.ARRAY_TYPE, None, row)) if written.lstrip().startswith(b"...") else row


def relocate(cx: Lowering, mark: int, shift: int) -> None:
    """A name in a comment makes no edge, but a rename must find it."""
    kept = cx.sites[mark:] if cx.every_name else []
    cx.sites[mark:] = [(role, owner, row, offset + shift) for role, owner, row, offset in kept]


def signature(cx: Lowering, parameters: list[int], flags: int, result: int) -> int:
    formal = cx.listing([cx.add((r.VARIABLE, (None, "", r.FORMAL), each, 0)) for each in parameters])
    return cx.add((r.FUNCTION, (None, flags, 0), cx.generics, 0, formal, result, 0, 0))


def _function(cx: Lowering, source: bytes, start: int, offset: int, depth: int) -> tuple[int, int]:
    """`function(A, ...B): C`, from after its bracket; and where it ends."""
    parameters, flags, made, end = [], 0, 0, start
    for end in _separators(source, start):
        written = source[start:end]
        if receiver := _RECEIVER.match(written):
            row = lower(cx, written[receiver.end() :], offset + start + receiver.end(), depth + 1)
            made = row if receiver[1] == b"new" else made
        elif written.strip():
            parameters.append(lower(cx, written, offset + start, depth + 1))
            flags = r.VARIADIC if written.lstrip().startswith(b"...") else 0
        start = end + 1
    result, end = made, min(end + 1, len(source))
    if colon := _RESULT.match(source, end):
        end = next(_separators(source, colon.end()))
        result = made or lower(cx, source[colon.end() : end], offset + colon.end(), depth + 1)
    row = signature(cx, parameters, flags, result)
    return cx.add((r.TYPE_LITERAL, None, cx.generics, cx.members({r.CONSTRUCTOR: row}))) if made else row, end


def _separators(source: bytes, start: int) -> Iterator[int]:
    """The commas of the list that a position is in, and then its end."""
    depth = 0
    for found in _PUNCTUATION.finditer(source, start):
        if found[0] in b"(<[{":
            depth += 1
        elif found[0] == b"," and depth == 0:
            yield found.start()
        elif found[0] in b")>]}":
            if depth == 0:
                yield found.start()
                return
            depth -= 1
    yield len(source)


def _import(cx: Lowering, written: bytes) -> bytes:
    """The grammar cannot read `import("m").T[]`."""
    specifier = written[8:-2].decode(errors="replace")
    return _stand_in(cx, cx.intern((r.IMPORT, (specifier or ".", r.WHOLE_MODULE))), len(written))


def _stand_in(cx: Lowering, row: int, length: int) -> bytes:
    """A name for a row, as long as the text that it replaces."""
    name = f"_{len(cx.scope)}".ljust(length, "_")
    cx.declare(name, TYPE).declarations.append(row)
    return name.encode()
