"""The command line of EdgeHop."""

import edgehop_tools
from edgehop import Command, hookimpl
from edgehop_cli.catalog import TOOLS, VERBS, verb_of

EDGEHOP_API = 1

# Version 0.1.0 had the shared modules here, so `edgehop_cli.mcp` and the like must still be found.
__path__.extend(edgehop_tools.__path__)


@hookimpl
def edgehop_commands() -> list[Command]:
    return [*VERBS, *map(verb_of, TOOLS)]
