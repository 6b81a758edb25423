"""The tool list. Every character of it is paid for in each conversation, so it says nothing twice."""

from typing import Any, Final

from mcp import types

from edgehop import Queries
from edgehop.queries import Argument, symbol_argument
from edgehop_tools.catalog import Tool

FORMATS: Final = ("text", "json")
_JSON_TYPES: Final = {str: "string", int: "integer", bool: "boolean"}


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
        description=description,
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
    if about.choices:
        schema["enum"] = list(about.choices)
    if about.between and not about.clamp:
        schema["minimum"], schema["maximum"] = about.between
    if argument.default:
        schema["default"] = argument.default
    return schema
