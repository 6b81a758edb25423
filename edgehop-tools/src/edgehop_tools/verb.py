"""Verbs written with click, and loaded only when they run."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from edgehop import Command, EdgeHopError

if TYPE_CHECKING:
    import click


def load(reference: str) -> Any:
    """The object that "module:attribute" names."""
    module, _, attribute = reference.partition(":")
    return getattr(import_module(module), attribute)


def verb(name: str, summary: str, reference: str) -> Command:
    """A verb for the click command at "module:attribute", whose function may return an exit code."""
    return Command(name, summary, lambda words: run_click(load(reference), name, words))


def run_click(command: "click.Command", name: str, words: list[str]) -> int:
    """Run a click command, with its usage errors as ours."""
    import click

    settings: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
    try:
        # Not `command.main`, which has its own ideas of exit codes, broken pipes and wildcards.
        with command.make_context(f"edgehop {name}", list(words), **settings) as context:
            code = command.invoke(context)
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.UsageError as error:
        raise EdgeHopError(f"{' '.join(error.format_message().split())} See 'edgehop {name} --help'.") from error
    except click.ClickException as error:
        raise EdgeHopError(error.format_message()) from error
    except click.Abort as error:
        raise KeyboardInterrupt from error
    return code if isinstance(code, int) else 0
