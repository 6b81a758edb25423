"""The click command of any query, made from its signature."""

from functools import partial

import click

from edgehop import Queries, Repository
from edgehop.queries import Argument
from edgehop_cli.verbs.asking import ask
from edgehop_cli.verbs.flags import REPO_HELP, Option, Switch, flags_of
from edgehop_tools import terminal
from edgehop_tools.catalog import Tool


@click.command()
@click.option("--repo", metavar="NAME|PATH", help=REPO_HELP)
def schema(repo: str | None) -> None:
    """Explain the store's layout to someone who writes sql or cypher."""
    with Repository.locate(repo) as repository:
        terminal.say(*repository.store.schema.splitlines())


def command_for(tool: Tool) -> click.Command:
    """The click command that asks the tool's query and prints the answer."""
    description, arguments = Queries.describe(tool.name)
    required = [each for each in arguments if each.required]
    parameters = [*(_positional(tool, each) for each in required), *map(_option, flags_of(tool))]
    paragraphs = [description, *(f"{each.name.upper()}: {each.about.help}." for each in required if each.about.help)]
    return click.Command(tool.name, callback=partial(ask, tool), params=parameters, help="\n\n".join(paragraphs))


def _positional(tool: Tool, argument: Argument) -> click.Parameter:
    if tool.takes_words:
        return click.Argument([argument.name], nargs=-1, required=True, callback=lambda _, __, words: " ".join(words))
    return click.Argument([argument.name])


def _option(flag: Switch | Option) -> click.Parameter:
    if isinstance(flag, Switch):
        forms = f"--{flag.word}/--no-{flag.word}" if flag.default else f"--{flag.word}"
        return click.Option([forms, flag.name], is_flag=True, default=flag.default, help=flag.help)
    choice = click.Choice(flag.choices) if flag.choices else None
    return click.Option([f"--{flag.word}", flag.name], type=choice, metavar=flag.metavar, help=flag.help)
