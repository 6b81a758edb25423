"""The extras for Claude Code: a skill, and the settings that run the hook."""

import re
from collections.abc import Iterator
from typing import Final

from edgehop_cli.agents import jsonc
from edgehop_cli.agents.parts import NAME, Part, launcher, remove_json
from edgehop_cli.agents.searches import BASH_SEARCHES

_HOOK_WORDS: Final = ("hook", "graph-first")
_HOOKS: Final = ("hooks", "PreToolUse")
_HOOK_SECONDS: Final = 10  # the hook keeps a budget of its own; this is for a start that hangs
_PLAIN_WORD: Final = re.compile(r"[\w:./-]+", re.ASCII)  # needs no quotes in Bash or PowerShell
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


def _invocation() -> dict[str, object]:
    """No quoting of a path suits both Bash and PowerShell, so one that needs any is run with `args`, by no shell.

    Otherwise it is one line, which Claude Code also understood before it had `args`.
    """
    words = [*launcher(), *_HOOK_WORDS]
    if all(map(_PLAIN_WORD.fullmatch, words)):
        return {"command": " ".join(words)}
    return {"command": words[0], "args": words[1:]}


def _is_ours(hook: object) -> bool:
    if not isinstance(hook, dict) or not isinstance(arguments := hook.get("args", []), list):
        return False
    line = " ".join(map(str, [hook.get("command"), *arguments]))
    return NAME in line and line.endswith(" ".join(_HOOK_WORDS))


def _find_hooks(text: str) -> Iterator[tuple[jsonc.Key, ...]]:
    groups = jsonc.get(text, _HOOKS) if text.strip() else None
    for group_index, group in enumerate(groups if isinstance(groups, list) else ()):
        for index, hook in enumerate(group.get("hooks") or () if isinstance(group, dict) else ()):
            if _is_ours(hook):
                yield *_HOOKS, group_index, "hooks", index


def _add_hook(text: str) -> str:
    text = text if text.strip() else "{}\n"
    invocation = _invocation()
    hook = {"type": "command", **invocation, "timeout": _HOOK_SECONDS}
    missing = {
        "Grep|Glob": [hook],
        # Claude Code's native builds for macOS and Linux have no Grep or Glob tool, and search through Bash.
        "Bash": [{**hook, "if": f"Bash({command} *)"} for command in BASH_SEARCHES],
        # With no filter: a search here is often two commands, which would each run the hook.
        "PowerShell": [hook],
    }
    for path in list(_find_hooks(text)):
        if "args" not in invocation:
            text = jsonc.remove(text, (*path, "args"))
        for key, value in invocation.items():
            text = jsonc.put(text, (*path, key), value)
        matcher = str(jsonc.get(text, (*path[:-2], "matcher")))
        for shell in [each for each in ("Bash", "PowerShell") if each in matcher] or ["Grep|Glob"]:
            missing.pop(shell, None)
    for matcher, hooks in missing.items():
        groups = jsonc.get(text, _HOOKS)
        position = len(groups) if isinstance(groups, list) else 0
        text = jsonc.put(text, (*_HOOKS, position), {"matcher": matcher, "hooks": hooks})
    return text


def _remove_hook(text: str) -> str:
    while path := next(_find_hooks(text), None):
        shares_its_group = len(jsonc.get(text, path[:-1])) > 1
        text = remove_json(path if shares_its_group else path[:-2], text)
    return text


def _add_skill(text: str) -> str:
    return text or _SKILL_TEXT


def _remove_skill(text: str) -> str:
    """One that the user has edited is theirs."""
    return "" if text == _SKILL_TEXT else text


SKILL: Final = Part(f".claude/skills/{NAME}/SKILL.md", _add_skill, _remove_skill)
HOOK: Final = Part(".claude/settings.json", _add_hook, _remove_hook)
