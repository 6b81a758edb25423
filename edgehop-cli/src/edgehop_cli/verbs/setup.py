"""`edgehop setup`: connect a coding agent to this repository's graph."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import unified_diff
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from edgehop import EdgeHopError, Repository
from edgehop_cli.agents import clients
from edgehop_tools import terminal
from edgehop_tools.output import write_output


class _Change(NamedTuple):
    path: Path
    before: str
    after: str
    mark: str
    line_end: str


@click.command()
@click.argument("client", type=click.Choice(list(clients.SERVERS), case_sensitive=False))
@click.option("--repo", "where", metavar="PATH", help="The repository; by default, the one around the working folder.")
@click.option("--skill", is_flag=True, help="Claude Code: also add a short skill on when to use which tool.")
@click.option("--hook", is_flag=True, help="Claude Code: also add a hook that mentions the graph before a search.")
@click.option("--remove", is_flag=True, help="Take out all that setup adds; with --skill or --hook, only that.")
@click.option("--dry-run", is_flag=True, help="Show the change and write nothing.")
def setup(client: str, where: str | None, skill: bool, hook: bool, remove: bool, dry_run: bool) -> None:
    """Add EdgeHop's MCP server to a client's settings in this repository, and show the change."""
    extras = [part for part, wanted in ((clients.SKILL, skill), (clients.HOOK, hook)) if wanted]
    if extras and client != "claude":
        raise EdgeHopError("--skill and --hook are for Claude Code; leave them out.")
    root, server = Repository.locate(where).path, clients.SERVERS[client]
    if remove:
        parts = extras or ([server, clients.SKILL, clients.HOOK] if client == "claude" else [server])
        planned = [_plan(root / part.path, part.remove) for part in parts]
    else:
        planned = [_plan(root / part.path, partial(_add, part)) for part in (server, *extras)]
    changes = [change for change in planned if change.after != change.before]
    for change in changes:
        terminal.say(*_difference(change))
        if not dry_run:
            _write(change, root)
    if not changes:
        terminal.say("There is nothing to remove." if remove else "It is set up already.")
    elif dry_run:
        terminal.say("Nothing was written.")
    else:
        terminal.say("Removed." if remove else "Written. Restart the client, and let it trust this project's servers.")


def _add(part: clients.Part, text: str) -> str:
    return part.add(text, clients.launcher())


def _plan(path: Path, edit: Callable[[str], str]) -> _Change:
    data = path.read_bytes() if path.exists() else b""
    try:
        before = data.decode("utf-8-sig").replace("\r\n", "\n")
        after = edit(before)
    except ValueError as error:
        raise EdgeHopError(f"Cannot read {path} ({error}), so nothing was changed. Repair it first.") from error
    mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) else ""
    return _Change(path, before, after, mark, "\r\n" if b"\r\n" in data else "\n")


def _difference(change: _Change) -> Iterator[str]:
    # No context lines: the neighbouring entries often hold other servers' tokens.
    lines = change.before.splitlines(), change.after.splitlines()
    return unified_diff(*lines, str(change.path), str(change.path), n=0, lineterm="")


def _write(change: _Change, root: Path) -> None:
    if change.after or change.path.is_symlink():
        change.path.parent.mkdir(parents=True, exist_ok=True)
        text = change.after or ("{}\n" if change.path.suffix == ".json" else "")
        write_output([change.mark, text.replace("\n", change.line_end)], str(change.path))
        return
    change.path.unlink()
    with suppress(OSError):  # stops at the first folder that holds something else
        for folder in change.path.relative_to(root).parents[:-1]:
            (root / folder).rmdir()
