"""Answers as compact text, the same for people and for agents."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

import msgspec

from edgehop.queries import Answer, Page, TracedFrame, Unresolved
from edgehop_tools.catalog import Tool
from edgehop_tools.text.parts import code, place, section, symbol
from edgehop_tools.verb import load


def lines_of(tool: Tool, answer: Answer) -> list[str]:
    """The tool's own lines, and then what every answer says about itself."""
    if answer.unresolved:
        body = [*answer.incomplete, *(line for name in answer.unresolved for line in _choices(name))]
    else:
        told = {lead.reason for lead in getattr(answer, "leads", ())}
        notes = [f"Note: {note}" for note in answer.incomplete if note not in told]
        body = [*_renderer(tool)(answer), *notes]
    return [*section("Trace, the innermost first", _frames(answer.trace)), *body, *_footer(answer)]


def _frames(trace: list[TracedFrame]) -> Iterator[str]:
    for is_known, frames in groupby(trace, key=lambda frame: frame.symbol is not None):
        if not is_known:
            first, *others = frames
            yield f"not resolved: {first.frame[:100]}" + (f", and {len(others)} more" if others else "")
            continue
        for frame in frames:
            if frame.symbol and frame.site:
                yield f"{frame.symbol.ref}  {place(frame.site.source_doc, frame.site.lines)}"
                yield from code(frame.site)
            elif frame.symbol:
                yield symbol(frame.symbol)


def _renderer(tool: Tool) -> Callable[[Any], Iterable[str]]:
    text = (tool.added.text or _json_lines) if tool.added else f"edgehop_tools.text.{tool.text}"
    renderer: Callable[[Any], Iterable[str]] = load(text) if isinstance(text, str) else text
    return renderer


def _json_lines(answer: Answer) -> Iterator[str]:
    """A line for each of its own fields, or for each item of one."""
    for name, value in msgspec.to_builtins(answer).items():
        if name in Answer.__struct_encode_fields__:
            continue
        if isinstance(value, list | tuple) and value:
            yield from section(name, (msgspec.json.encode(item).decode() for item in value))
        else:
            yield f"{name}: {msgspec.json.encode(value).decode()}"


def _choices(name: Unresolved) -> Iterator[str]:
    yield from section(f"'{name.query}' may mean", map(symbol, name.candidates), name.total)
    yield from section(f"Names like '{name.query}'", map(symbol, name.suggestions))


def _footer(answer: Answer) -> Iterator[str]:
    if isinstance(answer, Page) and answer.cursor:
        last = answer.offset + len(getattr(answer, answer.paged))
        yield f"More: {answer.offset + 1}-{last} of {answer.total} shown; go on with cursor {answer.cursor}"
    if answer.stale:
        yield f"Stale: {answer.stale}"
    origin = {"branch": answer.branch, "target": answer.target, "checkout": answer.checkout}
    if said := [f"{what} {name}" for what, name in origin.items() if name]:
        yield f"({', '.join(said)})"
