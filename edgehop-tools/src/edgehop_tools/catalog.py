"""Every tool, in the order of the help. Each run of the command imports this, so it only names modules."""

from contextlib import suppress
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from edgehop import PluginError, Query

if TYPE_CHECKING:
    from edgehop import Plugins


class Tool(Struct, frozen=True):
    """A query, offered as a verb and as an MCP tool. Its signature gives the arguments."""

    name: str
    summary: str
    text: str  # "module:function" in `edgehop_tools.text`, which gives an answer's lines
    verb: str = ""  # when not the name with hyphens
    format: str = "text"  # of an MCP reply, unless the caller chooses
    mcp: bool = True
    of_branch: bool = True  # whether it asks about one branch
    store_language: str | None = None  # offered over MCP only when the store or an engine speaks it
    always_load: bool = False  # asks clients that load tools lazily to keep this one at hand
    takes_words: bool = False  # its argument is a phrase, which needs no quotes on a command line
    added: Query | None = None  # by a plugin, which then gives the text too


TOOLS: Final = (
    Tool("find_symbol", "Find symbols by a part of their name", "primitives:symbols", format="json"),
    Tool("get_callers", "List who calls a symbol", "primitives:callers", format="json"),
    Tool("get_relationships", "List a symbol's neighbours, by any edge", "primitives:relationships", format="json"),
    Tool("get_path", "Show how one symbol leads to another", "primitives:path", format="json"),
    Tool("graph_stats", "Count nodes and edges, and list the hubs", "primitives:stats", verb="stats", format="json"),
    Tool("query", "Find code by what it does", "symbol_jobs:matches", always_load=True, takes_words=True),
    Tool("context", "Show all about one symbol", "symbol_jobs:context", always_load=True),
    Tool("impact", "Show what a change to a symbol may break", "symbol_jobs:impact", always_load=True),
    Tool("detect_changes", "Map edits to symbols, their impact and the tests to run", "changes:changes"),
    Tool("rename", "Preview or apply a rename", "renaming:renaming"),
    Tool("routes", "List endpoints and pages, with their callers", "graph_jobs:routes"),
    Tool("packages", "List the packages that each project really uses", "graph_jobs:packages"),
    Tool("overview", "Map the architecture", "graph_jobs:overview"),
    Tool("unused", "List the symbols that nothing reaches", "audits:unused"),
    Tool("cycles", "List circular dependencies", "audits:cycles"),
    Tool("communities", "List the groups of files that belong together", "graph_jobs:communities", mcp=False),
    Tool("community", "Show one of those groups", "graph_jobs:community", mcp=False),
    Tool("flows", "List what runs from each entry point", "graph_jobs:flows", mcp=False),
    Tool("subgraph", "List the symbols around one, and the edges to them", "subgraph:subgraph", mcp=False),
    Tool("diff", "Compare two branches, tags or commits", "history:diff", of_branch=False),
    Tool("history", "List the commits that changed a symbol", "history:history"),
    Tool("list_repos", "List the indexed repositories", "graph_jobs:repositories", of_branch=False),
    Tool("sql", "Run read-only SQL on the SQLite store", "graph_jobs:rows", store_language="sql"),
    Tool("cypher", "Run read-only Cypher", "graph_jobs:rows", store_language="cypher"),
)


def tool_named(name: str) -> Tool:
    """The tool for a query."""
    return next(tool for tool in TOOLS if tool.name == name)


def added_tools(plugins: "Plugins") -> list[Tool]:
    """One for each query that a plugin adds."""
    taken = {tool.name for tool in TOOLS}
    return [Tool(name, each.summary, "", added=each) for name, each in plugins.queries.items() if name not in taken]


def served_tools(plugins: "Plugins") -> list[Tool]:
    """What a server offers. A plugin's query that does not load costs only itself; its verb says what is wrong."""
    from edgehop import Queries

    tools = list(TOOLS)
    for tool in added_tools(plugins):
        with suppress(PluginError):
            Queries.describe(tool.name, plugins)
            tools.append(tool)
    return tools
