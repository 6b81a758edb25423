"""Reduces a file to entries for other files, and a body for its own binding."""

from __future__ import annotations

import re
from importlib import resources
from typing import TYPE_CHECKING

from edgehop import Summary
from edgehop.text import decode
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Body, Lines, Script
from edgehop_oxc.project.paths import COMPONENTS, PAGES, RAZOR

if TYPE_CHECKING:
    from edgehop_oxc.lowering.state import Lowering

_LIBRARIES = ("library.d.ts", keys.PACKAGES)
# `onclick="save()"` is code that is not bound, so it counts as a string.
_HANDLER = re.compile(rb"""\s(?:on[a-z]++\s*+=\s*+|href=(?=.javascript:))("[^"@][^"]*+"|'[^'@][^']*+')""")
_SCRIPT_ELEMENT = re.compile(r"<script", re.IGNORECASE)


def summarize(path: str, text: str) -> Summary:
    """Each entry's value is a list, since one file may declare a global several times."""
    source = text.encode(errors="replace")
    lines, strings = Lines(packed := Lines.pack(source)), dict[int, str]()
    if path.lower().endswith(PAGES + COMPONENTS):
        strings = {found.start(1): found[1][1:-1].decode() for found in _HANDLER.finditer(source)}
    if path.lower().endswith(RAZOR) and not _SCRIPT_ELEMENT.search(text):
        return Summary(literals=_literals(strings, lines))
    from edgehop_oxc.lowering.publishing import publish

    scripts, error = lower(path, source)
    summary = Summary()
    for cx in scripts:
        strings |= cx.strings
        summary.unparsed += [
            (lines.at(start), lines.at(max(start, end - 1))) for start, end in cx.unparsed + cx.too_deep
        ]
        if cx.too_deep:
            summary.problem = f"the code at line {lines.at(cx.too_deep[0][0])} is nested too deeply to read"
        for key, value in publish(cx, path) if not cx.code.is_page else ():
            summary.entries.setdefault(key, []).append(value)
    summary.literals = _literals(strings, lines)
    if error is not None:
        line = source.count(b"\n", 0, error) + 1
        summary.problem = f"syntax error at line {line}"
    if bodies := [_script(cx) for cx in scripts if not cx.is_typings]:
        summary.body = Body(packed, bodies)
    return summary


def _literals(strings: dict[int, str], lines: Lines) -> list[tuple[int, str]]:
    return [(lines.at(offset), text) for offset, text in sorted(strings.items()) if text]


def lower(path: str, source: bytes, *, every_name: bool = False) -> tuple[list[Lowering], int | None]:
    """The file's scripts, and the offset of the first syntax error."""
    from edgehop_oxc.lowering import angular, hoisting, markup, recovery, templates
    from edgehop_oxc.lowering.nodes import Nodes
    from edgehop_oxc.lowering.parsing import broken_parts, first_error, parse
    from edgehop_oxc.lowering.rules import RULES
    from edgehop_oxc.lowering.scripts import find_scripts
    from edgehop_oxc.lowering.state import Lowering

    lowered, error = [], None
    for script in find_scripts(path, source):
        parsed = parse(script.source, script.dialect)
        cx = Lowering(script, Nodes(script.label, source), path, RULES, every_name=every_name)
        hoisting.function_body(cx, recovery.statements(*parsed))
        if script.is_page:
            markup.lower_elements(cx, source, 0, len(source), {})
        elif script.is_component and script.label == path:
            angular.lower_file(cx, source)
        elif script.is_component:
            templates.lower_template(cx, source, is_vue=path.lower().endswith(".vue"))
        cx.finish_names()
        cx.unparsed = [(part.start_byte, part.end_byte) for part in broken_parts(parsed.root)]
        lowered.append(cx)
        if error is None:
            error = first_error(parsed.root)
    return lowered, error


def standard_library() -> dict[str, r.Entry]:
    """The entries of the built-in types, and of the packages whose shapes we know."""
    texts = {name: resources.files(__package__).joinpath(name).read_text(encoding="utf-8") for name in _LIBRARIES}
    return {key: value for name, text in texts.items() for key, value in summarize(name, text).entries.items()}


def typings_entries(path: str, content: bytes) -> dict[str, r.Entry]:
    """Those of a file in `node_modules`."""
    return summarize(path, decode(content)).entries


def shape_entries(framework: str, text: str) -> dict[str, r.Entry]:
    return summarize(f"{framework}/{keys.PACKAGES}", text).entries


def _script(cx: Lowering) -> Script:
    shared = list((cx.global_object.members or {}).values()) + ([] if cx.is_module else list(cx.file_scope.values()))
    return Script(
        label=cx.code.label,
        start=cx.code.start,
        end=cx.code.end,
        is_component=cx.code.is_component,
        is_page=cx.code.is_page,
        nodes=list(cx.nodes.declared.values()),
        rows=cx.rows,
        sites=cx.sites,
        lambdas=cx.lambdas,
        decorators=cx.decorators,
        globals=[(name.text, name.row) for name in shared if name.declarations],
        conversions=list(dict.fromkeys(cx.conversions)),
        hooks=cx.hooks,
    )
