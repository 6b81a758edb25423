"""The `edgehop` command: finds the verb among the plugins' and turns its outcome into an exit code."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Iterable, Sequence

import edgehop
from edgehop import Command, EdgeHopError
from edgehop_cli.catalog import verb_of
from edgehop_tools import terminal
from edgehop_tools.catalog import added_tools

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `edgehop`."""
    return _run(arguments, default_verb=None)


def extract(arguments: Sequence[str] | None = None) -> int:
    """Run `edgehop-extract`, where a target without a verb is indexed."""
    return _run(arguments, default_verb="index")


def _run(arguments: Sequence[str] | None, default_verb: str | None) -> int:
    if arguments is None:  # the process is ours: searching freshly imported modules for garbage only costs time
        gc.set_threshold(50_000, 10, 100)  # and a search through all that a server remembers takes seconds
        atexit.register(gc.freeze)
    terminal.use_utf8()
    words = list(sys.argv[1:] if arguments is None else arguments)
    options_end = words.index("--") if "--" in words else len(words)
    verbose = "--verbose" in words[:options_end]
    words[:options_end] = [word for word in words[:options_end] if word != "--verbose"]
    try:
        code = _dispatch(words, default_verb)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            # The reader has all it wants. Python flushes once more on exit, which must find somewhere to write.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        _report(error, verbose)
        return error.exit_code if isinstance(error, EdgeHopError) else 1
    return code


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument."""
    if isinstance(error, OSError) and sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None and not sys.stdout.isatty()
    return isinstance(error, BrokenPipeError)


def _dispatch(words: list[str], default_verb: str | None) -> int:
    if words[:1] == ["--version"]:
        terminal.say(f"edgehop {edgehop.__version__}")
        return 0
    plugins = edgehop.Plugins.load()
    commands = plugins.commands | {verb.name: verb for verb in map(verb_of, added_tools(plugins))}
    if not words:
        terminal.note(*_help(commands.values()))
        return 1
    name, *rest = words
    if name in ("-h", "--help", "help"):
        if rest and rest[0] in commands:
            return commands[rest[0]].run(["--help"])
        terminal.say(*_help(commands.values()))
        return 0
    if name in commands:
        return commands[name].run(rest)
    if default_verb in commands:
        return commands[default_verb].run(words)
    from difflib import get_close_matches

    close = get_close_matches(name, commands, 1)
    hint = f"Did you mean '{close[0]}'?" if close else "See 'edgehop --help'."
    raise EdgeHopError(f"Unknown command '{name}'. {hint}")


def _help(commands: Iterable[Command]) -> list[str]:
    return [
        "Usage: edgehop [--verbose] COMMAND [ARGUMENTS]",
        "",
        "A graph of a repository's symbols, for coding agents and people. Start with 'edgehop index'.",
        "",
        "Commands:",
        *(f"  {command.name:<19}{command.summary}" for command in commands),
        "",
        "Options:",
        "  -h, --help         Show this help, or after a command, its own",
        "  --verbose          Show the traceback of an error",
        "  --version          Show the version",
    ]


def _report(error: Exception, verbose: bool) -> None:
    if verbose:
        import traceback

        terminal.note(*"".join(traceback.format_exception(error)).splitlines())
    if isinstance(error, EdgeHopError | OSError):
        message = str(error)
    else:
        message = f"Unexpected {type(error).__name__}: {error}. Run again with --verbose to see where."
    terminal.note("edgehop: " + " ".join(message.splitlines()))
