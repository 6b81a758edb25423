"""The server's entry, in each of the formats that clients read."""

from functools import partial
from typing import Final

import tomlkit

from edgehop_cli.agents import jsonc
from edgehop_cli.agents.parts import NAME, Part, launcher, remove_json

_SERVER_WORDS: Final = ("mcp", "--format", "text")
_HAS_URL: Final = f"its {NAME} entry has a url, which cannot go with a command; --remove takes the entry out"
_URL_KEYS: Final = ("url", "httpUrl")
# Codex gives a server only a few standard variables, and those that its entry names.
_VARIABLES: Final = (
    *("EDGEHOP_BACKEND", "EDGEHOP_BRANCH", "EDGEHOP_EXTRACTORS", "EDGEHOP_HOME", "EDGEHOP_JS_INTEROP"),
    *("EDGEHOP_PACKAGES", "EDGEHOP_REPO", "EDGEHOP_SEMANTIC", "EDGEHOP_SEMANTIC_MODEL", "EDGEHOP_SQLITE_PATH"),
    *("NEO4J_DATABASE", "NEO4J_PASSWORD", "NEO4J_URI", "NEO4J_USER", "NEO4J_USERNAME", "XDG_DATA_HOME"),
)


def json_server(path: str, table: str, *, folder: str | None = None, has_type: bool = True) -> Part:
    """An entry under the key `table`. `folder` is the client's variable for the repository, if it needs one."""
    return Part(path, partial(_add_json_server, table, folder, has_type), partial(remove_json, (table, NAME)))


def toml_server(path: str) -> Part:
    """An entry as Codex reads it."""
    return Part(path, _add_toml_server, _remove_toml_server)


def _command() -> dict[str, object]:
    program, *words = launcher()
    return {"command": program, "args": [*words, *_SERVER_WORDS]}


def _add_json_server(table: str, folder: str | None, has_type: bool, text: str) -> str:
    text = text if text.strip() else "{}\n"
    if any(jsonc.get(text, (table, NAME, key)) is not None for key in _URL_KEYS):
        raise ValueError(_HAS_URL)
    if _lists_bare_servers(text):
        raise ValueError(
            'its servers stand at the top level, where a new key would hide them; put them in "mcpServers"'
        )
    if has_type:
        text = jsonc.put(text, (table, NAME, "type"), "stdio")
    for key, value in _command().items():  # key by key, so that the user's own additions to the entry stay
        text = jsonc.put(text, (table, NAME, key), value)
    repo = (table, NAME, "env", "EDGEHOP_REPO")
    return jsonc.put(text, repo, folder) if folder and jsonc.get(text, repo) is None else text


def _lists_bare_servers(text: str) -> bool:
    """Copilot CLI and VS Code take the top level for the list of servers, but only while it has no table of them."""
    top = jsonc.get(text, ())
    if top.keys() & {"mcpServers", "servers"}:
        return False
    return any(isinstance(each, dict) and each.keys() & {"command", "url"} for each in top.values())


def _add_toml_server(text: str) -> str:
    document = tomlkit.parse(text)
    servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
    if not isinstance(servers, dict) or not isinstance(servers.get(NAME, {}), dict):
        raise ValueError("mcp_servers has an unexpected type")
    wanted = _command()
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
