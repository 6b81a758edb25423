"""The clients: where each reads its servers, and the signs that a repository uses it."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from edgehop_cli.agents import jsonc
from edgehop_cli.agents.draft import Draft
from edgehop_cli.agents.parts import NAME, Part
from edgehop_cli.agents.servers import json_server, toml_server

_WORKSPACE: Final = "${workspaceFolder}"
_SOLUTION_DEPTHS: Final = ("", "*/", "*/*/")

# Claude Code, Copilot CLI and VS Code all read this entry. Each starts the server in the repository.
_SHARED: Final = json_server(".mcp.json", "mcpServers")
_OF_VSCODE: Final = json_server(".vscode/mcp.json", "servers", folder=_WORKSPACE)
_OF_COPILOT: Final = json_server(".github/mcp.json", "mcpServers")
# The others give the folder through roots, or start the server in it.
_OF_VISUAL_STUDIO: Final = json_server(".mcp.json", "servers")
_OF_JUNIE: Final = json_server(".junie/mcp/mcp.json", "mcpServers", has_type=False)
_OF_AI_ASSISTANT: Final = json_server(".ai/mcp/mcp.json", "mcpServers", has_type=False)


class Client(NamedTuple):
    title: str
    entries: tuple[Part, ...]
    signs: tuple[str, ...]  # files and folders that only its users have
    shared_key: str | None = None  # its key in `.mcp.json`, which is a sign too
    by_solution: bool = False  # its files lie beside the solution, which need not be at the root
    choose: Callable[[Draft], Part] | None = None  # for a client that needs only one of its entries

    def is_used(self, draft: Draft) -> bool:
        for folder in {"", *self._folders(draft.root)}:
            if any((draft.root / folder / sign).exists() for sign in self.signs):
                return True
            if self.shared_key and _holds(draft, folder + _SHARED.path, self.shared_key):
                return True
        return False

    def all_parts(self, root: Path) -> list[Part]:
        """Every entry that it may have."""
        return [part._replace(path=folder + part.path) for folder in self._folders(root) for part in self.entries]

    def parts(self, draft: Draft) -> list[Part]:
        """The entries that connect it."""
        return [self.choose(draft)] if self.choose else self.all_parts(draft.root)

    def _folders(self, root: Path) -> list[str]:
        if not self.by_solution:
            return [""]
        for depth in _SOLUTION_DEPTHS:
            solutions = [path for suffix in ("sln", "slnx") for path in root.glob(f"{depth}*.{suffix}")]
            folders = {path.parent.relative_to(root).parts for path in solutions}
            own = [parts for parts in folders if not any(p.startswith(".") or p == "node_modules" for p in parts)]
            if own:
                return sorted("".join(f"{name}/" for name in parts) for parts in own)
        return [""]


def _holds(draft: Draft, path: str, *keys: str) -> bool:
    try:
        return jsonc.get(draft.text(path), keys) is not None
    except ValueError:  # an edit to the file will say what is wrong with it
        return False


def _choose_for_vscode(draft: Draft) -> Part:
    """It reads both files, so one entry is enough. Its own file stays the default, since every version reads that."""
    if _holds(draft, _OF_VSCODE.path, "servers", NAME):
        return _OF_VSCODE
    has_moved = draft.text(_SHARED.path) and not draft.text(_OF_VSCODE.path)
    return _SHARED if has_moved or _holds(draft, _SHARED.path, "mcpServers", NAME) else _OF_VSCODE


def _choose_for_copilot(draft: Draft) -> Part:
    """It reads its own file only where there is no `.mcp.json`."""
    return _OF_COPILOT if draft.text(_OF_COPILOT.path) and not draft.text(_SHARED.path) else _SHARED


# Those that choose come last, so that they see what the others have written.
CLIENTS: Final = {
    "claude": Client("Claude Code", (_SHARED,), (".claude", "CLAUDE.md"), shared_key="mcpServers"),
    "codex": Client("Codex", (toml_server(".codex/config.toml"),), (".codex",)),
    "cursor": Client(
        "Cursor", (json_server(".cursor/mcp.json", "mcpServers", folder=_WORKSPACE),), (".cursor", ".cursorrules")
    ),
    "gemini": Client(
        "Gemini CLI", (json_server(".gemini/settings.json", "mcpServers", has_type=False),), (".gemini", "GEMINI.md")
    ),
    "rider": Client("Rider", (_OF_JUNIE, _OF_AI_ASSISTANT), (".idea", ".junie", ".ai/mcp"), by_solution=True),
    "visualstudio": Client("Visual Studio", (_OF_VISUAL_STUDIO,), (".vs",), shared_key="servers", by_solution=True),
    "copilot": Client(
        "Copilot CLI",
        (_SHARED, _OF_COPILOT),
        (".github/mcp.json", ".github/copilot-instructions.md", ".github/copilot", ".github/instructions"),
        choose=_choose_for_copilot,
    ),
    "vscode": Client("VS Code", (_OF_VSCODE, _SHARED), (".vscode",), choose=_choose_for_vscode),
}


def cautions(draft: Draft, parts: Sequence[Part], *, is_removal: bool) -> Iterator[str]:
    """What sharing `.mcp.json` means for the other clients, once these parts are edited."""
    if _SHARED.path not in draft.changed():
        return
    if is_removal:
        if _SHARED in parts:
            yield f"Claude Code, Copilot CLI and VS Code share the entry under mcpServers in {_SHARED.path}."
        return
    if (draft.root / _OF_COPILOT.path).exists() and not (draft.root / _SHARED.path).exists():
        yield f"Copilot CLI now reads {_SHARED.path} in place of {_OF_COPILOT.path}; move that file's servers there."
    if _SHARED in parts:
        try:
            json.loads(draft.text(_SHARED.path))
        except ValueError:
            yield f"Claude Code and Copilot CLI refuse {_SHARED.path} while it has comments or trailing commas."
