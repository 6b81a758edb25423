"""Every verb, in the order of the help. Each run of the command imports this, so it only names modules."""

from typing import Final

from edgehop import Command
from edgehop_tools.catalog import TOOLS, Tool, tool_named
from edgehop_tools.verb import load, run_click, verb

__all__ = ["TOOLS", "VERBS", "Tool", "tool_named", "verb_of"]

VERBS: Final = (
    verb("index", "Build or update the graph", "edgehop_cli.verbs.index:index"),
    verb("status", "Show what is indexed, what is pending and what was skipped", "edgehop_cli.verbs.status:status"),
    verb("branches", "List the indexed branches", "edgehop_cli.verbs.status:branches"),
    verb("prune", "Delete a branch's graph", "edgehop_cli.verbs.status:prune"),
    verb("plugins", "List the plugins, and those that failed", "edgehop_cli.verbs.status:plugins"),
    verb("install-hooks", "Update the graph after git operations", "edgehop_cli.verbs.git_hooks:install"),
    verb("uninstall-hooks", "Remove those git hooks", "edgehop_cli.verbs.git_hooks:uninstall"),
    verb(
        "export", "Write the graph as data, a diagram, a report or a web page", "edgehop_cli.verbs.interchange:export"
    ),
    verb("import", "Read a node-link file into a branch", "edgehop_cli.verbs.interchange:import_"),
    verb("schema", "Explain the store's layout, for sql and cypher", "edgehop_cli.verbs.query:schema"),
    verb("mcp", "Serve the queries to a coding agent over stdio", "edgehop_cli.verbs.mcp:mcp"),
    verb("setup", "Connect a coding agent or an editor", "edgehop_cli.verbs.setup:setup"),
    verb("hook", "Answer a coding agent's hook", "edgehop_cli.verbs.hook:hook"),
)


def verb_of(tool: Tool) -> Command:
    """The verb that asks the tool's query."""
    name = tool.verb or tool.name.replace("_", "-")
    return Command(
        name, tool.summary, lambda words: run_click(load("edgehop_cli.verbs.query:command_for")(tool), name, words)
    )
