"""The browser viewer, a REST API and MCP over HTTP."""

from collections.abc import Iterable

from edgehop import Command, hookimpl
from edgehop_tools.verb import verb

EDGEHOP_API = 1


@hookimpl
def edgehop_commands() -> Iterable[Command]:
    return [
        verb("serve", "Show the graph in a browser, and serve REST and MCP over HTTP", "edgehop_web.serve:serve"),
        verb("export-html", "Write the viewer and the graph as one HTML file", "edgehop_web.standalone:export_html"),
    ]
