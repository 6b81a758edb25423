"""The resources: the overview, its communities and flows, and the store's schema."""

from typing import Any, Final
from urllib.parse import unquote

from mcp import types

from edgehop import EdgeHopError, Queries
from edgehop_tools.catalog import tool_named
from edgehop_tools.mcp.replies import clipped, reply

_SCHEME: Final = "edgehop://"
_TOPICS: Final = {
    "overview": "The architecture: communities, hubs, bridges, surprising links and main flows",
    "communities": "Every community, with its id",
    "flows": "What runs from each entry point",
    "schema": "The store's layout, for the sql or cypher tool",
}

RESOURCES: Final = [
    types.Resource(uri=_SCHEME + topic, name=topic, description=description, mime_type="text/plain")
    for topic, description in _TOPICS.items()
]
TEMPLATES: Final = [
    types.ResourceTemplate(
        uri_template=_SCHEME + "community/{id}", name="community", description="One community's files and links"
    ),
    types.ResourceTemplate(
        uri_template=_SCHEME + "repo/{name}/{+topic}", name="repo", description="Any of these for another repository"
    ),
]


def locate(uri: str) -> tuple[str | None, list[str]]:
    """The repository that an address names, if any, and the rest of its path."""
    parts = [unquote(part) for part in uri.removeprefix(_SCHEME).strip("/").split("/")]
    return (parts[1], parts[2:]) if parts[0] == "repo" and len(parts) > 2 else (None, parts)


def read(queries: Queries, path: list[str]) -> str:
    """The text of a resource."""
    arguments: dict[str, Any]
    match path:
        case ["schema"]:
            return clipped(queries.repo.store.schema)
        case ["overview"]:
            name, arguments = "overview", {}
        case ["communities" | "flows" as name]:
            arguments = {"limit": 200}
        case ["community", id_]:
            name, arguments = "community", {"community": id_}
        case _:
            raise EdgeHopError(f"There is no such resource; there are: {', '.join(_TOPICS)}, community/{{id}}.")
    return reply(tool_named(name), queries.ask(name, arguments), "text")
