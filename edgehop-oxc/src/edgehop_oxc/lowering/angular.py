"""Angular's components and templates. A template's free names are members of the class that shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname

from tree_sitter import Node

from edgehop import lazy_pattern
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Site
from edgehop_oxc.lowering import templates
from edgehop_oxc.lowering.markup import lower_elements
from edgehop_oxc.lowering.parsing import (
    blank,
    closing_bracket,
    first_part,
    parts,
    property_name,
    text,
)
from edgehop_oxc.lowering.state import (
    Lowering,
)
from edgehop_oxc.project.paths import join

_COMMENT = lazy_pattern(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = lazy_pattern(rb"<([a-z]\w*+(?:-\w++)++)")
_CODE = lazy_pattern(
    rb"""\{\{(?P<shown>(?:[^{}]|\{[^{}]*+\})*+)\}\}"""
    rb"""|\s(?:\[\(?[\w.@%-]++\)?\]|\([\w.@:-]++\))=(?P<bound>"[^"]*+"|'[^']*+')"""
    rb"""|\s\*[\w-]++=(?P<micro>"[^"]*+")"""
    rb"""|\s(?:\#|let-)(?P<local>\w++)(?=[\s=/>])"""
    rb"""|@let\s++(?P<let>\w++)\s*+=(?P<value>[^;]*+)"""
    rb"""|@(?:if|else\s++if|for|switch|case|defer)\s*+(?P<block>\()"""
)
_STATEMENT = lazy_pattern(rb"""(?:[^;'"]|'[^']*+'|"[^"]*+")++""")
# What may stand before the expression in a clause of `*ngFor` or `@for`, and after it.
_KEYWORDS = lazy_pattern(rb"\s*+(?:(?:let\s++)?(\w++)\s++(?:of|in)\b|(?:track|when|else|then)\b|\w++\s*+:)?")
_DECLARATIONS = lazy_pattern(rb"\s*+(?:let\s++\w++\s*+(?:=|$)|(?:prefetch\s++|hydrate\s++)?on\s)")
_LOCAL = lazy_pattern(rb"(?:\b(?:let|as)\s|,)\s*+(\w++)(?=\s*+(?:=(?!=)|$))")
_ALIAS = lazy_pattern(rb"(?:^|\s)as\s++(\w++)\s*+$")
_PIPE = lazy_pattern(rb"""'[^']*+'|"[^"]*+"|\|\||\|\s*+(\w++)\s*+:?""")
_ELEMENT_NAME = lazy_pattern(r"[a-z][\w-]*")
_DECORATORS = ("Component", "Directive", "Pipe")
_TEXTS = ("string", "template_string")


def describe_class(cx: Lowering, decorator: Node, declaration: int) -> None:
    """Read `@Component({ ... })`, `@Directive` or `@Pipe` on the class with that row."""
    call = first_part(decorator)
    if call is None or call.type != "call_expression" or text(call.children[0]) not in _DECORATORS:
        return
    instance = cx.add(r.InstanceOf(declaration))
    for name, value in _properties(first_part(call.children[-1])):
        written = text(value)[1:-1] if value.type in _TEXTS else ""
        if name in ("template", "templateUrl") and (declared := cx.nodes.declared.get(cx.owner)):
            declared.has_markup = True
        if name == "template" and written:
            _lower(cx, cx.code.source, value.start_byte + 1, value.end_byte - 1, instance)
        elif name == "templateUrl" and written:
            path = join(dirname(cx.code.label), written)
            cx.roots.append((keys.template_owner(path), instance))
            cx.site("rendered", cx.intern(r.Extern(keys.member(keys.exports(path), "default"))), value)
        elif name == "selector":
            for tag in filter(_ELEMENT_NAME.fullmatch, map(str.strip, written.split(","))):
                _offer(cx, keys.element(tag), declaration)
        elif name == "name" and written:
            method = cx.add(r.Get("transform", instance))
            _offer(cx, keys.pipe(written), cx.add(r.Variable(None, written, "forward", 0, method)))
        elif name == "host":
            bound = (code for key, code in _properties(value) if key.startswith(("(", "[")) and code.type in _TEXTS)
            extents = [(code.start_byte + 1, code.end_byte - 1) for code in bound]
            statements = [each.span() for at in extents for each in _STATEMENT.finditer(cx.code.source, *at)]
            templates.lower_expressions(cx, cx.code.source, statements, (), instance)


def lower_file(cx: Lowering, source: bytes) -> None:
    """Lower a file that some component may name as its `templateUrl`."""
    _lower(cx, source, 0, len(source), cx.intern(r.Extern(keys.template_owner(cx.code.label))))


def _offer(cx: Lowering, name: str, row: int) -> None:
    """To the templates of the project, and of those that use it. A test's stub is not what they mean."""
    if not cx.is_test:
        cx.roots.append((keys.global_name(name), row))
        cx.declares_globals = True


def _properties(literal: Node | None) -> list[tuple[str, Node]]:
    pairs = [part for part in parts(literal) if part.type == "pair"] if literal and literal.type == "object" else []
    return [(property_name(pair.children[0]), pair.children[-1]) for pair in pairs]


def _lower(cx: Lowering, source: bytes, start: int, end: int, instance: int) -> None:
    markup = source[:start] + _COMMENT.sub(lambda found: blank(found[0]), source[start:end])
    for tag in _TAG.finditer(markup, start):
        element = cx.intern(r.Global(keys.element(tag[1].decode())))
        cx.sites.append(Site("rendered", cx.owner, element, tag.start(1)))
    names: list[bytes] = []
    loops: list[templates.Loop] = []
    extents = list(_expressions(markup, start, names, loops))
    code = bytearray(markup)
    for first, last in extents:
        for pipe in (found for found in _PIPE.finditer(markup, first, last) if found[1]):
            # Its name is no member, but its arguments are expressions.
            code[pipe.start() : pipe.end()] = (b"," if pipe[0].endswith(b":") else b" ") + blank(pipe[0][1:])
            cx.sites.append(Site("passed", cx.owner, cx.intern(r.Global(keys.pipe(pipe[1].decode()))), pipe.start()))
    rows = templates.lower_expressions(cx, bytes(code), extents, [name.decode() for name in names], instance, loops)
    lower_elements(cx, source, start, end, rows)


def _expressions(
    markup: bytes, position: int, names: list[bytes], loops: list[templates.Loop]
) -> Iterator[tuple[int, int]]:
    """The extent of each expression. The names that the template declares go to `names`."""
    while found := _CODE.search(markup, position):
        position = found.end()
        if name := found["local"] or found["let"]:
            names.append(name)
        if found["shown"] or found["value"]:
            yield found.span("shown" if found["shown"] else "value")
        elif found["bound"]:
            yield from (each.span() for each in _STATEMENT.finditer(markup, found.start("bound") + 1, position - 1))
        elif found["micro"]:
            yield from _clauses(markup, found.start("micro") + 1, position - 1, names, loops)
        elif found["block"]:
            position = closing_bracket(markup, position, b"()")
            yield from _clauses(markup, found.end(), position, names, loops)


def _clauses(
    markup: bytes, start: int, end: int, names: list[bytes], loops: list[templates.Loop]
) -> Iterator[tuple[int, int]]:
    for clause in _STATEMENT.finditer(markup, start, end):
        first, last = clause.span()
        if _DECLARATIONS.match(clause[0]):
            names += _LOCAL.findall(clause[0])
            continue
        if alias := _ALIAS.search(clause[0]):
            names.append(alias[1])
            last = first + alias.start()
        keywords = _KEYWORDS.match(markup, first, last)
        assert keywords
        names += filter(None, [keywords[1]])
        if keywords[1] and not any(pipe[1] for pipe in _PIPE.finditer(markup, first, last)):  # a pipe changes the type
            since = markup.rfind(b"<", 0, start) if markup[start - 1] == ord('"') else start
            loops.append(templates.Loop(keywords[1].decode(), since, keywords.end()))
        is_index = alias and clause.start() > start and markup[first:last].strip().isalpha()  # `index as i`
        if keywords.end() < last and not is_index:
            yield keywords.end(), last
