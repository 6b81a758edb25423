"""`edgehop hook graph-first`: Claude Code's PreToolUse hook. It advises, and never decides a permission."""

import json
import sys
from contextlib import suppress

import click

from edgehop_cli.agents.hints import hint
from edgehop_cli.agents.searches import search_in
from edgehop_tools import terminal

_ADVICE = (
    "This repository has an EdgeHop code graph. For where a symbol is, who calls or implements it, or what a change "
    "breaks, its MCP tools (query, context, impact) give the bound answer in one call. Text search remains right for "
    "strings, comments and configuration."
)


@click.command()
@click.argument("name", type=click.Choice(["graph-first"]))
def hook(name: str) -> None:
    """Read a PreToolUse event from stdin and, before a search, remind the agent of the graph. Always exits 0."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if sys.stdin.isatty():
            return
        event = json.loads(sys.stdin.buffer.read())
        if search := search_in(event):
            lines = hint(search.name, event.get("cwd")) if search.name else []
            context = "\n".join([_ADVICE, *lines])
            terminal.say_json({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": context}})
