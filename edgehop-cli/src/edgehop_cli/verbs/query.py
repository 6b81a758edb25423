"""The verb of any query, made from its signature."""

from typing import Any

import click

from edgehop import Queries, Repository
from edgehop.queries import Argument
from edgehop_cli.verbs import gates
from edgehop_tools import terminal
from edgehop_tools.catalog import Tool
from edgehop_tools.fitting import brief, takes_budget
from edgehop_tools.text import lines_of

_FLAGS = {"top_n": "top"}  # where the flag is not the parameter's name
_LONGEST_TEXT = 8000  # characters, unless --limit is given
_REPO_HELP = "The repository; by default, the one around this folder."


@click.command()
@click.option("--repo", metavar="NAME|PATH", help=_REPO_HELP)
def schema(repo: str | None) -> None:
    """Explain the store's layout to someone who writes sql or cypher."""
    with Repository.locate(repo) as repository:
        terminal.say(*repository.store.schema.splitlines())


def command_for(tool: Tool) -> click.Command:
    """The click command that asks the tool's query and prints the answer."""

    def run(repo: str | None, no_refresh: bool, as_json: bool, branch: str | None = None, **arguments: Any) -> int:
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
        return gates.FAILED if gate and fail_on and gate.fails(answer, fail_on) else 0

    gate = gates.GATES.get(tool.name)
    description, arguments = Queries.describe(tool.name)
    branch = click.Option(["--branch"], metavar="NAME", help="The branch; by default, the current one.")
    parameters = [
        *(_words(each) if each.required and tool.takes_words else _parameter(each) for each in arguments),
        click.Option(["--repo"], metavar="NAME|PATH", help=_REPO_HELP),
        *([branch] if tool.of_branch else []),
        click.Option(["--no-refresh"], is_flag=True, help="Answer from the graph as stored, without updating it."),
        click.Option(["--json", "as_json"], is_flag=True, help="Print the answer as JSON, and nothing else."),
    ]
    if gate:
        parameters += [
            click.Option(
                ["--fail-on"], type=click.Choice(gate.choices), help=f"Exit with {gates.FAILED} on finding it."
            ),
            click.Option(["--markdown", "as_markdown"], is_flag=True, help="Print Markdown, for a pull request."),
        ]
    positional = [f"{a.name.upper()}: {a.about.help}." for a in arguments if a.required and a.about.help]
    return click.Command(tool.name, callback=run, params=parameters, help="\n\n".join([description, *positional]))


def _words(argument: Argument) -> click.Parameter:
    return click.Argument([argument.name], nargs=-1, required=True, callback=lambda _, __, words: " ".join(words))


def _parameter(argument: Argument) -> click.Parameter:
    if argument.required:
        return click.Argument([argument.name])
    about = argument.about
    flag = _FLAGS.get(argument.name, argument.name).replace("_", "-")
    if argument.type is bool:
        flags = f"--{flag}/--no-{flag}" if argument.default else f"--{flag}"
        return click.Option([flags, argument.name], is_flag=True, default=argument.default, help=f"{about.help}.")
    metavar = "|".join(about.choices) or ("N" if argument.type is int else "TEXT")
    if about.between and not about.clamp:
        metavar = "{}-{}".format(*about.between)
    default = "" if argument.default is None else f"Default: {argument.default}."
    return click.Option(
        [f"--{flag}", argument.name], metavar=metavar, help=f"{about.help}. {default}".strip(". ") + "."
    )
