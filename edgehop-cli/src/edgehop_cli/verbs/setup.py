"""`edgehop setup`: connect a coding agent to this repository's graph."""

import click

from edgehop import EdgeHopError, Repository
from edgehop_cli.agents.claude import HOOK, SKILL
from edgehop_cli.agents.clients import CLIENTS, cautions
from edgehop_cli.agents.draft import Draft
from edgehop_cli.agents.parts import Part
from edgehop_tools import terminal

_ALIASES = {"vs": "visualstudio", "visual-studio": "visualstudio"}


@click.command()
@click.argument(
    "client",
    type=click.Choice([*CLIENTS, *_ALIASES], case_sensitive=False),
    required=False,
    metavar="[CLIENT]",
)
@click.option("--repo", "where", metavar="PATH", help="The repository; by default, the one around the working folder.")
@click.option("--skill", is_flag=True, help="Claude Code: also add a short skill on when to use which tool.")
@click.option("--hook", is_flag=True, help="Claude Code: also add a hook that mentions the graph before a search.")
@click.option("--remove", is_flag=True, help="Take out all that setup adds; with --skill or --hook, only that.")
@click.option("--dry-run", is_flag=True, help="Show the change and write nothing.")
def setup(client: str | None, where: str | None, skill: bool, hook: bool, remove: bool, dry_run: bool) -> None:
    """Add EdgeHop's MCP server to a client's settings in this repository, and show the change.

    CLIENT is claude, codex, copilot, cursor, gemini, rider, visualstudio or vscode. Without it, every client that the
    repository has files of is set up.
    """
    extras = [part for part, wanted in ((SKILL, skill), (HOOK, hook)) if wanted]
    if extras and client not in ("claude", None):
        raise EdgeHopError("--skill and --hook are for Claude Code; leave them out.")
    name = _ALIASES.get(client, client) if client else None
    draft = Draft(Repository.locate(where).path)
    parts = _remove(draft, name, extras) if remove else _add(draft, name, extras)
    notes = [f"Note: {caution}" for caution in cautions(draft, parts, is_removal=remove)]
    changed = draft.changed()
    for path in changed:
        terminal.say(*draft.difference(path))
        if not dry_run:
            draft.write(path)
    if not changed:
        outcome = "There is nothing to remove." if remove else "It is set up already."
    elif dry_run:
        outcome = "Nothing was written."
    else:
        outcome = "Removed." if remove else "Written. Restart the client, and let it trust this project's servers."
    terminal.say(*notes, outcome)


def _add(draft: Draft, name: str | None, extras: list[Part]) -> list[Part]:
    parts = []
    for each in [name] if name else _find_clients(draft, wants_claude=bool(extras)):
        for part in CLIENTS[each].parts(draft):
            draft.edit(part.path, part.add)
            parts.append(part)
    for part in extras:
        draft.edit(part.path, part.add)
    return [*parts, *extras]


def _find_clients(draft: Draft, *, wants_claude: bool) -> list[str]:
    found = [name for name, client in CLIENTS.items() if (wants_claude and name == "claude") or client.is_used(draft)]
    if not found:
        raise EdgeHopError(
            f"{draft.root} has no files of a client that setup knows. Name yours, as in 'edgehop setup claude': "
            f"{', '.join(sorted(CLIENTS))}. Any other client needs the command 'edgehop mcp --format text'."
        )
    terminal.say(f"Found {', '.join(CLIENTS[name].title for name in found)}.")
    return found


def _remove(draft: Draft, name: str | None, extras: list[Part]) -> list[Part]:
    if extras:
        parts = extras
    elif name:
        parts = CLIENTS[name].parts(draft) + ([SKILL, HOOK] if name == "claude" else [])
    else:
        parts = [*(part for client in CLIENTS.values() for part in client.all_parts(draft.root)), SKILL, HOOK]
    for part in parts:
        draft.edit(part.path, part.remove)
    return parts
