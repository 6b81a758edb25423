"""The tool list. Every character of it is paid for in each conversation, so it says nothing twice.

A model's API refuses a whole request for one tool that it cannot read, so the schemas keep to what all of them take:
one flat object, whose properties each have one plain `type`, with `enum` only on strings.
"""

import logging
from textwrap import shorten
from typing import Any, Final

from mcp import types

from edgehop import Queries
from edgehop.queries import Argument, symbol_argument
from edgehop_tools.catalog import Tool

FORMATS: Final = ("text", "json")
_JSON_TYPES: Final = {str: "string", int: "integer", bool: "boolean"}
_LONGEST_NAME: Final = 64
_CLIENTS_PREFIX: Final = "mcp__edgehop__"  # counts towards the length of a tool's name
_LONGEST_DESCRIPTION: Final = 1024
_log = logging.getLogger(__name__)


def is_offered(tool: Tool) -> bool:
    """A plugin's query with a name that models refuse is left out, and stays a verb and a route."""
    if not tool.added:
        return tool.mcp
    names = [_CLIENTS_PREFIX + tool.name, *(argument.wire_name for argument in Queries.describe(tool.name)[1])]
    refused = [name for name in names if len(name) > _LONGEST_NAME or not name.isascii()]
    if refused:
        _log.warning(
            "%s is not offered: '%s' must be at most %d ASCII characters", tool.name, refused[0], _LONGEST_NAME
        )
    return not refused


def describe(tool: Tool, allow_writes: bool, default_format: str | None = None) -> types.Tool:
    """A tool as clients see it."""
    description, arguments = Queries.describe(tool.name)
    arguments = tuple(argument for argument in arguments if allow_writes or not argument.about.writes)
    properties = {argument.wire_name: _schema(argument) for argument in arguments}
    subject = symbol_argument(arguments)
    if subject:  # either name will do, so neither is required
        properties = {"symbol": {"type": "string", "description": f"Or {subject.wire_name}"}} | properties
    properties |= {name: {"type": "string"} for name in (("repo", "branch") if tool.of_branch else ("repo",))}
    formats = sorted(FORMATS, key=lambda format_: format_ != (default_format or tool.format))
    properties["format"] = {"type": "string", "enum": formats}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required := [argument.wire_name for argument in arguments if argument.required and argument is not subject]:
        schema["required"] = required
    writes = any(argument.about.writes for argument in arguments)
    listed = types.Tool(
        name=tool.name,
        description=shorten(description or tool.name, _LONGEST_DESCRIPTION, placeholder="…"),
        input_schema=schema,
        annotations=types.ToolAnnotations(read_only_hint=not writes, open_world_hint=False),
    )
    if tool.always_load:
        listed.meta = {"anthropic/alwaysLoad": True}
    return listed


def _schema(argument: Argument) -> dict[str, Any]:
    about = argument.about
    schema: dict[str, Any] = {"type": _JSON_TYPES[argument.type]}
    if about.help:
        schema["description"] = about.help
    if argument.type is str and (choices := [choice for choice in about.choices if choice]):
        schema["enum"] = choices
    if argument.type is int and about.between and not about.clamp:
        schema["minimum"], schema["maximum"] = about.between
    if argument.default and type(argument.default) is argument.type:
        schema["default"] = argument.default
    return schema
