"""`edgehop install-hooks` and `uninstall-hooks`: a marked block in git's hooks that updates the graph."""

import os
import re
import shlex
import sys
from pathlib import Path

import click

from edgehop import EdgeHopError, Repository, TargetError
from edgehop_tools import terminal

_HOOKS = ("post-commit", "post-merge", "post-checkout")
_SHEBANG = b"#!/bin/sh\n"
_BLOCK = re.compile(rb"^# >>> edgehop hooks\b.*?^# <<< edgehop hooks[^\n]*\n?", re.MULTILINE | re.DOTALL)
_repo = click.option("--repo", help="A path inside the repository.")


@click.command()
@click.argument("target", required=False)
@_repo
def install(target: str | None, repo: str | None) -> None:
    """Update the graph in the background after each commit, merge and branch switch.

    TARGET is what to index if the repository has no graph by then.
    """
    if target and not os.path.exists(target):
        raise TargetError(f"{target} does not exist; name a folder, a solution or a project")
    found = Repository.locate(repo or (target and Path(target)))
    place = Path(target).resolve() if target else found.path
    if not place.is_relative_to(found.path):
        raise TargetError(f"{place} is outside the repository {found.path}; name a target inside it")
    scripts = _scripts(found)
    for path, script in scripts.items():
        if script is not None and not _BLOCK.search(script):
            raise EdgeHopError(
                f"{path} is not EdgeHop's, so no hook was installed; move it away, "
                "or add to it by hand: edgehop index --refresh"
            )
    for path, script in scripts.items():
        block = _block(path.name, place.relative_to(found.path).as_posix())
        before, *after = _BLOCK.split(script) if script else (_SHEBANG,)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(before + block + b"".join(after))
        path.chmod(path.stat().st_mode | 0o111)
        terminal.say(f"Installed {path}")


@click.command()
@_repo
def uninstall(repo: str | None) -> None:
    """Take EdgeHop's block out of the git hooks, and leave the rest."""
    ours = {path: text for path, text in _scripts(Repository.locate(repo)).items() if text and _BLOCK.search(text)}
    for path, script in ours.items():
        rest = _BLOCK.sub(b"", script)
        if re.sub(rb"\A#![^\n]*", b"", rest).strip():
            path.write_bytes(rest)
        else:
            path.unlink()
        terminal.say(f"Removed EdgeHop from {path}")
    if not ours:
        terminal.say("No hook of EdgeHop's is installed.")


def _scripts(repo: Repository) -> dict[Path, bytes | None]:
    folder = repo.path / os.fsdecode(repo.git("rev-parse", "--git-path", "hooks").rstrip(b"\r\n"))
    return {path: path.read_bytes() if path.exists() else None for path in (folder / name for name in _HOOKS)}


def _block(hook: str, target: str) -> bytes:
    # Git runs a hook at the top of whichever worktree it is in. -P keeps that folder's modules from being imported.
    words = [Path(sys.executable).as_posix(), "-P", "-m", "edgehop_cli", "index", "--refresh", f"./{target}"]
    command = f"({shlex.join(words)} </dev/null >/dev/null 2>&1 &)"
    if hook == "post-checkout":
        command = f'if [ "$3" = 1 ]; then {command}; fi'
    return os.fsencode(f"# >>> edgehop hooks (managed block) >>>\n{command}\n# <<< edgehop hooks <<<\n")
