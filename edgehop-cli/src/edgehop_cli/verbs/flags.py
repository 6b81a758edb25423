"""The words that a query's verb takes, made from the query's signature."""

from collections.abc import Sequence
from typing import Any, Final

from msgspec import Struct

from edgehop import Queries
from edgehop.queries import Argument
from edgehop_cli.verbs import gates
from edgehop_tools.catalog import Tool

REPO_HELP: Final = "The repository; by default, the one around this folder."
_SPELLINGS: Final = {"top_n": "top"}  # where the flag is not the parameter's name


class Switch(Struct):
    """A flag without a value. One that is on by default also has a `--no-` form."""

    word: str  # without its dashes
    name: str
    help: str
    default: bool = False


class Option(Struct):
    """A flag with a value."""

    word: str
    name: str
    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()  # those of a query's own arguments are checked by the query


def flags_of(tool: Tool) -> list[Switch | Option]:
    """In the order of the help."""
    flags = [_flag(each) for each in Queries.describe(tool.name)[1] if not each.required]
    flags.append(Option("repo", "repo", REPO_HELP, "NAME|PATH"))
    if tool.of_branch:
        flags.append(Option("branch", "branch", "The branch; by default, the current one.", "NAME"))
    flags.append(Switch("no-refresh", "no_refresh", "Answer from the graph as stored, without updating it."))
    flags.append(Switch("json", "as_json", "Print the answer as JSON, and nothing else."))
    if gate := gates.GATES.get(tool.name):
        flags.append(Option("fail-on", "fail_on", f"Exit with {gates.FAILED} on finding it.", choices=gate.choices))
        flags.append(Switch("markdown", "as_markdown", "Print Markdown, for a pull request."))
    return flags


def read_plainly(tool: Tool, words: Sequence[str]) -> dict[str, Any] | None:
    """The values that click would find in a plain and correct line; None for any other, which is left to click."""
    values: dict[str, Any] = {}
    switches: dict[str, tuple[str, bool]] = {}
    options: dict[str, Option] = {}
    for flag in flags_of(tool):
        if isinstance(flag, Option):
            values[flag.name], options[f"--{flag.word}"] = None, flag
        else:
            values[flag.name], switches[f"--{flag.word}"] = flag.default, (flag.name, True)
            if flag.default:
                switches[f"--no-{flag.word}"] = flag.name, False
    given, rest = [], iter(words)
    for word in rest:
        if word in switches:
            name, is_on = switches[word]
            values[name] = is_on
        elif option := options.get(word):
            value = values[option.name] = next(rest, None)
            if value is None or (option.choices and value not in option.choices):
                return None
        elif word.startswith("-"):
            return None
        else:
            given.append(word)
    required = [each.name for each in Queries.describe(tool.name)[1] if each.required]
    if tool.takes_words and given:
        given = [" ".join(given)]
    return values | dict(zip(required, given, strict=True)) if len(given) == len(required) else None


def _flag(argument: Argument) -> Switch | Option:
    about = argument.about
    word = _SPELLINGS.get(argument.name, argument.name).replace("_", "-")
    if argument.type is bool:
        return Switch(word, argument.name, f"{about.help}.", argument.default)
    metavar = "|".join(about.choices) or ("N" if argument.type is int else "TEXT")
    if about.between and not about.clamp:
        metavar = "{}-{}".format(*about.between)
    default = "" if argument.default is None else f"Default: {argument.default}."
    return Option(word, argument.name, f"{about.help}. {default}".strip(". ") + ".", metavar)
