"""What each client's files must hold. A part edits one file's text; an empty text stands for no file."""

import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

import tomlkit

from edgehop_cli.agents import jsonc
from edgehop_cli.agents.searches import SEARCH_COMMANDS

NAME: Final = "edgehop"
_SERVER_WORDS: Final = ("mcp", "--format", "text")
_HOOK_WORDS: Final = "hook graph-first"
_HOOKS: Final = ("hooks", "PreToolUse")
_HAS_URL: Final = f"its {NAME} entry has a url, which cannot go with a command; --remove takes the entry out"
# Codex gives a server only a few standard variables, and those that its entry names.
_VARIABLES: Final = (
    *("EDGEHOP_BACKEND", "EDGEHOP_BRANCH", "EDGEHOP_EXTRACTORS", "EDGEHOP_HOME", "EDGEHOP_JS_INTEROP", "EDGEHOP_REPO"),
    *("EDGEHOP_SEMANTIC", "EDGEHOP_SEMANTIC_MODEL", "EDGEHOP_SQLITE_PATH"),
    *("NEO4J_DATABASE", "NEO4J_PASSWORD", "NEO4J_URI", "NEO4J_USER", "XDG_DATA_HOME"),
)
_SKILL_TEXT: Final = """\
---
name: edgehop
description: Answer structural questions about this repository from its code graph. Use for who calls or implements \
a symbol, what a change breaks, which tests to run, and renames, including across HTTP and JavaScript interop.
---

The `edgehop` MCP tools read a graph that is brought up to date before every answer. They take short names
(`Cart.Add`) and `path:line`.

| To | Call |
| --- | --- |
| find code without its exact name | `query` |
| understand one symbol | `context` |
| see what a change would break | `impact` |
| check your edits, and pick the tests to run | `detect_changes` |
| rename a symbol | `rename`, then again with `apply` |

Read an answer's notes: they say what it may lack. Use Grep for strings, comments and configuration.
"""


class Part(NamedTuple):
    """EdgeHop's share of one file. Both functions raise ValueError if the file's text cannot be understood."""

    path: str  # in the repository
    add: Callable[[str, Sequence[str]], str]  # also takes the words that start `edgehop`
    remove: Callable[[str], str]


def launcher() -> list[str]:
    """The words that start this EdgeHop. A client does not see an activated virtual environment's PATH."""
    own = shutil.which(NAME, path=sysconfig.get_path("scripts"))
    found = shutil.which(NAME)
    if found and (sys.prefix == sys.base_prefix or not Path(found).is_relative_to(sys.prefix)):
        return [NAME]
    return [Path(own).as_posix()] if own else [Path(sys.executable).as_posix(), "-P", "-m", "edgehop_cli"]


def _add_json_server(table: str, folder: str | None, text: str, start: Sequence[str]) -> str:
    # Key by key, so that the user's own additions to the entry stay.
    text = text if text.strip() else "{}\n"
    if jsonc.get(text, (table, NAME, "url")) is not None:
        raise ValueError(_HAS_URL)
    for key, value in {"type": "stdio", "command": start[0], "args": [*start[1:], *_SERVER_WORDS]}.items():
        text = jsonc.put(text, (table, NAME, key), value)
    repo = (table, NAME, "env", "EDGEHOP_REPO")
    return jsonc.put(text, repo, folder) if folder and jsonc.get(text, repo) is None else text


def _remove_json(path: Sequence[jsonc.Key], text: str) -> str:
    left = jsonc.remove(text, path) if text.strip() else text
    return "" if left != text and "".join(left.split()) == "{}" else left


def _json_server(path: str, table: str, folder: str | None) -> Part:
    return Part(path, partial(_add_json_server, table, folder), partial(_remove_json, (table, NAME)))


def _add_toml_server(text: str, start: Sequence[str]) -> str:
    document = tomlkit.parse(text)
    servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
    if not isinstance(servers, dict) or not isinstance(servers.get(NAME, {}), dict):
        raise ValueError("mcp_servers has an unexpected type")
    wanted = {"command": start[0], "args": [*start[1:], *_SERVER_WORDS]}
    servers.setdefault(NAME, wanted)
    entry = servers[NAME]
    if "url" in entry:
        raise ValueError(_HAS_URL)
    entry.setdefault("env_vars", list(_VARIABLES))
    entry.update({key: value for key, value in wanted.items() if entry.get(key) != value})
    return tomlkit.dumps(document)


def _remove_toml_server(text: str) -> str:
    document = tomlkit.parse(text)
    servers = document.get("mcp_servers")
    if not isinstance(servers, dict) or NAME not in servers:
        return text
    del servers[NAME]
    left = tomlkit.dumps(document).rstrip()
    return left and left + "\n"


def _find_hooks(text: str) -> Iterator[tuple[jsonc.Key, ...]]:
    groups = jsonc.get(text, _HOOKS) if text.strip() else None
    for group_index, group in enumerate(groups if isinstance(groups, list) else ()):
        for index, hook in enumerate(group.get("hooks") or () if isinstance(group, dict) else ()):
            command = str(hook.get("command")) if isinstance(hook, dict) else ""
            if NAME in command and command.endswith(_HOOK_WORDS):
                yield *_HOOKS, group_index, "hooks", index


def _add_hook(text: str, start: Sequence[str]) -> str:
    text = text if text.strip() else "{}\n"
    hook = {"type": "command", "command": f"{shlex.join(start)} {_HOOK_WORDS}"}
    # Claude Code's native builds for macOS and Linux have no Grep or Glob tool, and search through Bash.
    missing = {"Grep|Glob": [hook], "Bash": [{**hook, "if": f"Bash({command} *)"} for command in SEARCH_COMMANDS]}
    for path in list(_find_hooks(text)):
        text = jsonc.put(text, (*path, "command"), hook["command"])
        matcher = str(jsonc.get(text, (*path[:-2], "matcher")))
        missing.pop("Bash" if "Bash" in matcher else "Grep|Glob", None)
    for matcher, hooks in missing.items():
        groups = jsonc.get(text, _HOOKS)
        position = len(groups) if isinstance(groups, list) else 0
        text = jsonc.put(text, (*_HOOKS, position), {"matcher": matcher, "hooks": hooks})
    return text


def _remove_hook(text: str) -> str:
    while path := next(_find_hooks(text), None):
        shares_its_group = len(jsonc.get(text, path[:-1])) > 1
        text = _remove_json(path if shares_its_group else path[:-2], text)
    return text


def _add_skill(text: str, start: Sequence[str]) -> str:
    return text or _SKILL_TEXT


def _remove_skill(text: str) -> str:
    """One that the user has edited is theirs."""
    return "" if text == _SKILL_TEXT else text


SERVERS: Final = {
    "claude": _json_server(".mcp.json", "mcpServers", None),  # it passes CLAUDE_PROJECT_DIR
    "cursor": _json_server(".cursor/mcp.json", "mcpServers", "${workspaceFolder}"),
    "vscode": _json_server(".vscode/mcp.json", "servers", "${workspaceFolder}"),
    "codex": Part(".codex/config.toml", _add_toml_server, _remove_toml_server),
}
SKILL: Final = Part(f".claude/skills/{NAME}/SKILL.md", _add_skill, _remove_skill)
HOOK: Final = Part(".claude/settings.json", _add_hook, _remove_hook)
