"""Runs a query's verb. Importing click takes a twentieth of that, so it is loaded only to give help or an error."""

from typing import Any

from edgehop import Queries, Repository
from edgehop_cli.verbs import gates
from edgehop_cli.verbs.flags import read_plainly
from edgehop_tools import terminal
from edgehop_tools.catalog import Tool
from edgehop_tools.fitting import brief, takes_budget
from edgehop_tools.text import lines_of
from edgehop_tools.verb import load, run_click

_LONGEST_TEXT = 8000  # characters, unless --limit is given


def run(tool: Tool, verb: str, words: list[str]) -> int:
    """The exit code."""
    if (values := read_plainly(tool, words)) is not None:
        return ask(tool, **values)
    return run_click(load("edgehop_cli.verbs.query:command_for")(tool), verb, words)


def ask(
    tool: Tool, /, repo: str | None, no_refresh: bool, as_json: bool, branch: str | None = None, **arguments: Any
) -> int:
    """Print the answer, and give the exit code."""
    fail_on, as_markdown = arguments.pop("fail_on", None), arguments.pop("as_markdown", False)
    with Repository.locate(repo) as repository, terminal.progress() as progress:
        queries = Queries(repository, branch, refresh=not no_refresh, progress=progress)
        answer = queries.ask(tool.name, arguments, allow_writes=True)
    if as_json:
        terminal.say_json(answer)
    elif as_markdown:
        terminal.say(*gates.markdown(tool.name.replace("_", "-"), lines_of(tool, answer)))
    elif takes_budget(tool, arguments):
        terminal.say(*lines_of(tool, brief(tool, answer, _LONGEST_TEXT)))
    else:
        terminal.say(*lines_of(tool, answer))
    gate = gates.GATES.get(tool.name)
    return gates.FAILED if gate and fail_on and gate.fails(answer, fail_on) else 0
