"""The elements of a page or a template, with their attributes, for frameworks to read."""

from __future__ import annotations

import re
from collections.abc import Mapping

from edgehop import lazy_pattern
from edgehop_oxc import rows as r
from edgehop_oxc.body import Site
from edgehop_oxc.lowering.state import (
    Lowering,
)

_ELEMENT = lazy_pattern(
    rb"""<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)"""
    rb"""|<(?P<tag>[A-Za-z][\w.:-]*+)(?P<attributes>(?:[^<>"'{]|"[^"]*+"|'[^']*+'|\{[^{}]*+\}|\{)*+)>""",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = lazy_pattern(  # a server's template may use quotes within the value's own
    rb"""\s(?P<name>[^\s="'<>]++)\s*+=\s*+"""
    rb"""(?P<value>"(?:\{%[^%\n]*+%\}|\{\{[^{}\n]*+\}\}|[^"])*+"|'[^']*+'|\{[^{}]*+\}|[^\s>]++)"""
)
_BOUND = lazy_pattern(r"\[(?:attr\.)?([\w-]+)\]|(?:v-bind)?:([\w-]+)")
_INTERPOLATION = lazy_pattern(rb"\{\{(.*?)\}\}|\{(.*?)\}", re.DOTALL)
_PRESENTATION = frozenset(("class", "style", "id"))


def lower_elements(cx: Lowering, source: bytes, start: int, end: int, expressions: Mapping[int, int]) -> None:
    """`expressions` has the rows of those that the template holds, by their offsets."""
    for element in _ELEMENT.finditer(source, start, end):
        attributes: dict[str, int] = {}
        for attribute in _ATTRIBUTE.finditer(source, *element.span("attributes")) if element["tag"] else ():
            name, (first, last) = attribute["name"].decode(), attribute.span("value")
            if bound := _BOUND.fullmatch(name):
                attributes[bound[1] or bound[2]] = expressions.get(first + 1, 0)
            elif name not in _PRESENTATION:
                quoted = source[first] in b"\"'"
                attributes[name] = _text(cx, source, first + quoted, last - quoted, expressions)
        if attributes:
            given = cx.add(r.Object(cx.generics, tuple(attributes), tuple(attributes.values())))
            row = cx.add(r.Markup(element["tag"].decode(), 0, given, ()))
            cx.sites.append(Site("shown", cx.owner, row, element.start("tag")))


def _text(cx: Lowering, source: bytes, start: int, end: int, expressions: Mapping[int, int]) -> int:
    parts = []
    for found in _INTERPOLATION.finditer(source, start, end):
        if (inside := found.start(found.lastindex or 0)) in expressions:
            parts += [cx.intern(r.Literal(source[start : found.start()].decode())), expressions[inside]]
            start = found.end()
    last = cx.intern(r.Literal(source[start:end].decode()))
    return cx.intern(r.Concat((*parts, last), is_template=True)) if parts else last
