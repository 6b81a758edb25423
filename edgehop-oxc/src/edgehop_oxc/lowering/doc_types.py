"""A type in a doc comment. Closure's forms are masked in place or lowered here; the rest is TypeScript."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from edgehop import lazy_pattern
from edgehop_oxc import rows as r
from edgehop_oxc.lowering.parsing import (
    TYPESCRIPT,
    UNREADABLE_IMPORT,
    blank,
    first_part,
    parse_plainly,
)
from edgehop_oxc.lowering.state import (
    TYPE,
    Lowering,
)

_ANYTHING = lazy_pattern(rb"(?:^|(?<==>)|(?<=[<(|,:\[.]))(\s*+)[?*](?=\s*+(?:[>)|,=}\]\[]|$))")
_MODIFIERS = lazy_pattern(rb"^\s*(?:\.\.\.)?[?!]?|[=?!]\s*$|\.(?=<)|(?<=[<(|,:])\s*[?!]")
_DICTIONARY = lazy_pattern(rb"(?<![\w$.])Object(?=\s*<)")
_FUNCTION = lazy_pattern(rb"(?<![\w$./])function\s*\(")
_RESULT = lazy_pattern(rb"\s*:")
_RECEIVER = lazy_pattern(rb"\s*(this|new)\s*:")
_PUNCTUATION = lazy_pattern(rb"=>|[(<\[{]|[)>\]},]")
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
    mark, start, declared = len(cx.sites), cx.statement_start, len(cx.nodes.declared)
    strings, cx.strings = cx.strings, {}
    row = cx.type(alias and alias.child_by_field_name("value"), "body type")
    relocate(cx, mark, offset - len(_PREAMBLE))
    cx.strings = strings
    while len(cx.nodes.declared) > declared:
        cx.nodes.declared.popitem()
    cx.close_scope(scope)
    cx.statement_start = start
    return cx.intern(r.ArrayType(row)) if written.lstrip().startswith(b"...") else row


def relocate(cx: Lowering, mark: int, shift: int) -> None:
    """A name in a comment makes no edge, but a rename must find it."""
    kept = cx.sites[mark:] if cx.every_name else []
    cx.sites[mark:] = [replace(site, offset=site.offset + shift) for site in kept]


def signature(cx: Lowering, parameters: list[int], result: int, *, is_variadic: bool) -> int:
    formal = tuple(cx.add(r.Variable(None, "", "parameter", each, 0)) for each in parameters)
    return cx.add(r.Function(None, cx.generics, (), formal, result, is_variadic=is_variadic))


def _function(cx: Lowering, source: bytes, start: int, offset: int, depth: int) -> tuple[int, int]:
    """`function(A, ...B): C`, from after its bracket; and where it ends."""
    parameters, is_variadic, made, end = [], False, 0, start
    for end in _separators(source, start):
        written = source[start:end]
        if receiver := _RECEIVER.match(written):
            row = lower(cx, written[receiver.end() :], offset + start + receiver.end(), depth + 1)
            made = row if receiver[1] == b"new" else made
        elif written.strip():
            parameters.append(lower(cx, written, offset + start, depth + 1))
            is_variadic = written.lstrip().startswith(b"...")
        start = end + 1
    result, end = made, min(end + 1, len(source))
    if colon := _RESULT.match(source, end):
        end = next(_separators(source, colon.end()))
        result = made or lower(cx, source[colon.end() : end], offset + colon.end(), depth + 1)
    row = signature(cx, parameters, result, is_variadic=is_variadic)
    return cx.add(r.TypeLiteral(cx.generics, cx.members({r.CONSTRUCTOR: row}))) if made else row, end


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
    return _stand_in(cx, cx.intern(r.Import(specifier or ".", r.WHOLE_MODULE)), len(written))


def _stand_in(cx: Lowering, row: int, length: int) -> bytes:
    """A name for a row, as long as the text that it replaces."""
    name = f"_{len(cx.scope)}".ljust(length, "_")
    cx.declare(name, TYPE).declarations.append(row)
    return name.encode()
