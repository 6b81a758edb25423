"""The components that a Vue or Svelte template shows, and the expressions in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edgehop import lazy_pattern
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Site
from edgehop_oxc.lowering.markup import lower_elements
from edgehop_oxc.lowering.parsing import (
    TYPESCRIPT,
    first_part,
    parse_plainly,
)
from edgehop_oxc.lowering.state import (
    Lowering,
    This,
)

_SKIPPED = lazy_pattern(rb"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = lazy_pattern(rb"<(/?)([A-Z]\w*+|\w++(?:-\w++)++)(?![\w.])")
_VUE_CODE = lazy_pattern(rb"""\{\{([^{}]*)\}\}|\s(v-[\w-]+|[@:#])[^\s=<>"]*="([^"]*)\"""")
_VUE_LOOP = lazy_pattern(rb"(.*?)\s(?:in|of)\s", re.DOTALL)
_SVELTE_BLOCK = lazy_pattern(rb"\s*(?:[#:@/]\w+(?:\s+if\b)?|\.\.\.)?")
_SVELTE_NAMES = lazy_pattern(rb"\s(?:as|then)\s(.*)", re.DOTALL)
_SCRIPT_SETUP = lazy_pattern(rb"<script\s[^<>]*?\bsetup\b")
_BRACE = lazy_pattern(rb"[{}]")
_NAME = lazy_pattern(rb"[\w$]+")
_ITEM = lazy_pattern(rb"\s*\(?\s*([\w$]+)")


class Loop(NamedTuple):
    """`item in items`."""

    item: str
    since: int  # the offset from which the name means this loop's item
    iterable: int  # the offset of that expression


def lower_template(cx: Lowering, source: bytes, *, is_vue: bool) -> None:
    """Lower a template in the scope of its component's script, or of the instance that Vue makes of its options."""
    template = _Template(source, is_vue=is_vue)
    for start, end, is_closing in template.tags:
        name = "".join(word[:1].upper() + word[1:] for word in source[start:end].decode().split("-"))
        if name not in template.locals and (component := cx.values.get(name)):
            cx.sites.append(Site("spelled" if is_closing else "rendered", cx.owner, component.row, start))
        elif is_vue and not is_closing and name not in template.locals:  # Nuxt may know it
            cx.sites.append(Site("rendered", cx.owner, cx.intern(r.Global(keys.element(name))), start))
    instance = cx.component if is_vue and not _SCRIPT_SETUP.search(source) else 0
    if is_vue and not instance:
        _unwrap_refs(cx)
    rows = lower_expressions(cx, source, template.expressions, template.locals, instance, template.loops)
    lower_elements(cx, source, 0, len(source), rows)


def _unwrap_refs(cx: Lowering) -> None:
    """A template sees the value of each ref that its script declares."""
    for name in cx.file_scope.values():
        if any(
            isinstance(row := cx.rows[at], r.Variable) and isinstance(cx.rows[row.value], r.Call)
            for at in name.declarations
        ):
            unwrapped = cx.intern(r.Narrowed(name.row, "unref", holds=True, against=0))
            cx.narrowed, cx.origins[unwrapped] = cx.narrowed | {name.row: unwrapped}, name.row


def lower_expressions(
    cx: Lowering,
    source: bytes,
    extents: list[tuple[int, int]],
    declared: Sequence[str],
    instance: int,
    loops: Sequence[Loop] = (),
) -> dict[int, int]:
    """Gives their rows, by their offsets.

    The names that a template declares hide their namesakes throughout. With an instance, the rest are members.
    A name that only loops declare is the item of the last one that began before it.
    """
    rows = {}
    outer, scope = (cx.values, cx.this, cx.at_top), cx.open_scope()
    cx.at_top = False
    if instance:
        cx.values, cx.this, cx.implicit = {}, This(instance), instance
    untyped = {name: cx.declare(name) for name in sorted(set(declared))}
    items = [loop.item for loop in loops]
    typed = {loop: cx.new_name(loop.item) for loop in loops if items.count(loop.item) == declared.count(loop.item)}
    for batch in (extents[::2], extents[1::2]):  # two in a row may have just one byte between them
        code = bytearray(source + b" ")
        for start, end in batch:
            code[start - 1], code[end] = b"()"  # so that `{ a: b }` is an object
        masked = bytes(code)
        for start, end in batch:
            for loop in typed:
                cx.values[loop.item] = untyped[loop.item]
            for loop, item in typed.items():
                if loop.since <= start and loop.iterable != start:
                    cx.values[loop.item] = item
            program = parse_plainly(masked, TYPESCRIPT, (start - 1, end + 1))
            statement = program.children[0] if program.child_count == 1 and not program.has_error else None
            rows[start] = cx.expression(first_part(statement) if statement else program)
    for loop, item in typed.items():
        element = cx.intern(r.Element(rows.get(loop.iterable, 0)))
        item.declarations.append(cx.add(r.Variable(None, loop.item, "const", 0, element)))
    cx.close_scope(scope)
    (cx.values, cx.this, cx.at_top), cx.implicit = outer, 0
    return rows


class _Template:
    def __init__(self, source: bytes, *, is_vue: bool) -> None:
        markup = _SKIPPED.sub(lambda found: b" " * len(found[0]), source)
        self.tags = [(*found.span(2), bool(found[1])) for found in _TAG.finditer(markup)]  # those of components
        self.locals: list[str] = []  # loop variables and slot properties
        self.loops: list[Loop] = []
        self.expressions = list(self._vue(markup) if is_vue else self._svelte(markup))

    def _declare(self, pattern: bytes) -> None:
        self.locals += [name.decode() for name in _NAME.findall(pattern)]

    def _loop(self, pattern: bytes, since: int, iterable: int) -> None:
        if item := _ITEM.match(pattern):
            self.loops.append(Loop(item[1].decode(), since, iterable))

    def _vue(self, markup: bytes) -> Iterator[tuple[int, int]]:
        for found in _VUE_CODE.finditer(markup):
            start, end = found.span(1 if found[2] is None else 3)
            if found[2] in (b"#", b"v-slot"):
                self._declare(found[3])
            elif found[2] == b"v-for" and (loop := _VUE_LOOP.match(found[3])):
                self._declare(loop[1])
                self._loop(loop[1], markup.rfind(b"<", 0, start), start + loop.end())
                yield start + loop.end(), end
            else:
                yield start, end

    def _svelte(self, markup: bytes) -> Iterator[tuple[int, int]]:
        depth = start = 0
        for brace in _BRACE.finditer(markup):
            depth = depth + 1 if brace[0] == b"{" else depth - 1
            if depth == 1 and brace[0] == b"{":
                start = brace.end()
            elif depth == 0:
                end = brace.start()
                block = _SVELTE_BLOCK.match(markup, start, end)
                assert block
                if block[0].endswith((b"each", b"await")) and (names := _SVELTE_NAMES.search(markup, start, end)):
                    self._declare(names[1].partition(b"(")[0])
                    if block[0].endswith(b"each"):
                        self._loop(names[1], start, block.end())
                    end = names.start()
                yield block.end(), end
            depth = max(depth, 0)
