"""Have the real command-line clients read what `edgehop setup` writes, with no login.

    python scripts/check_clients.py [CLIENT ...]

Run it with the Python that has EdgeHop. npm installs the clients into the user's cache, without their install scripts.
Each then runs in a scratch home, and in a new network namespace, where it can reach nothing. That takes Linux; where
no namespace can be made, the check is skipped. Claude Code also runs the hook: for PowerShell too, if `pwsh` is there.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

OFFLINE = ("unshare", "--map-root-user", "--net")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "edgehop-clients"
QUIET = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "COPILOT_AUTO_UPDATE": "false", "COPILOT_OFFLINE": "true"}
SEARCHES = {"Bash": "grep -rn Add .", "PowerShell": "Get-ChildItem -Recurse *.cs | Select-String Add"}
SOURCE = "class Cart { public void Add() { } }\nclass Page { void Save(Cart cart) => cart.Add(); }\n"


class Client(NamedTuple):
    package: str
    version: str
    script: str
    expected: str  # on the line of `mcp list` that names our server


CLIENTS = {
    "claude": Client("@anthropic-ai/claude-code", "2.1.358", "cli-wrapper.cjs", "✔ Connected"),
    "gemini": Client("@google/gemini-cli", "0.72.0", "bundle/gemini.js", "- Connected"),
    # These two list their servers without starting them.
    "codex": Client("@openai/codex", "0.177.3", "bin/codex.js", "enabled"),
    "copilot": Client("@github/copilot", "1.0.102", "npm-loader.js", "(local)"),
}


def install(name: str, client: Client) -> Path:
    """The client's script."""
    prefix = CACHE / f"{name}-{client.version}"
    done = prefix / "installed"
    if not done.exists():
        options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(
            ["npm", "install", "--prefix", prefix, *options, f"{client.package}@{client.version}"], check=True
        )
        done.touch()
    return prefix / "node_modules" / client.package / client.script


def furnish(home: Path, repo: Path) -> None:
    """Settings that trust the repository, and turn off telemetry and updates."""
    settings = {
        ".claude/settings.json": {"enableAllProjectMcpServers": True},
        ".copilot/config.json": {"trustedFolders": [str(repo)]},
        ".gemini/trustedFolders.json": {str(repo): "TRUST_FOLDER"},
        ".gemini/settings.json": {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        },
    }
    files = {name: json.dumps(content) for name, content in settings.items()}
    files[".codex/config.toml"] = (
        "check_for_update_on_startup = false\n[analytics]\nenabled = false\n"
        f'[projects.{json.dumps(str(repo))}]\ntrust_level = "trusted"\n'
    )
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")


def start_through_codex(command: list[str | Path], repo: Path, env: dict[str, str]) -> list[str]:
    """The tools that Codex gets from our server. Its `app-server` starts a project's servers with a thread."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "app-server"], cwd=repo, env=env, encoding="utf-8", **pipes) as codex:

        def ask(method: str, **params: object) -> Any:
            assert codex.stdin and codex.stdout
            print(json.dumps({"id": method, "method": method, "params": params}), file=codex.stdin, flush=True)
            reply = next((each for each in map(json.loads, codex.stdout) if each.get("id") == method), {})
            return reply.get("result") or sys.exit(f"codex did not answer {method}: {reply}")

        ask("initialize", clientInfo={"name": "check", "version": "1"})
        thread = ask("thread/start", cwd=str(repo))["thread"]
        servers = ask("mcpServerStatus/list", threadId=thread["id"])["data"]
    return [tool for server in servers if server["name"] == "edgehop" for tool in server["tools"]]


def check_hook(claude: list[str | Path], repo: Path, env: dict[str, str]) -> list[str]:
    """The shells for which the graph's lines reached the model, from an EdgeHop whose path no shell takes unquoted."""
    prefix = repo.parent / "Ann O'Neil"
    prefix.symlink_to(sys.prefix)
    edgehop = [prefix / Path(sys.executable).relative_to(sys.prefix), "-m", "edgehop_cli"]
    (repo / "Cart.cs").write_text(SOURCE, encoding="utf-8")
    for words in (["setup", "claude", "--hook"], ["index"]):
        subprocess.run(
            [*edgehop, *words], cwd=repo, env=env | {"PATH": os.defpath}, check=True, stdout=subprocess.DEVNULL
        )
    shells = list(SEARCHES) if shutil.which("pwsh") else ["Bash"]
    for shell in shells:
        model = [sys.executable, Path(__file__).resolve().with_name("stand_in_model.py"), shell, SEARCHES[shell]]
        done = subprocess.run(
            [*OFFLINE, *model, *claude, "--print", "Search."],
            cwd=repo,
            env=env | {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        if "In the graph: Method Cart.Add" not in done.stdout:
            sys.exit(f"the hook added nothing to a search in {shell}:\n{done.stdout[-2000:]}{done.stderr}")
    return shells


def check(name: str, place: Path) -> None:
    client, home, repo = CLIENTS[name], place / "home", place / "repo"
    program: list[str | Path] = ["timeout", "120", "node", install(name, client)]
    command = [*OFFLINE, *program]
    env = {"HOME": str(home), "PATH": os.environ["PATH"], **QUIET}  # no login can come in through a variable
    furnish(home, repo)
    subprocess.run(["git", "init", "-q", repo], check=True, env=env)
    for each in ("visualstudio", name):  # the first shares `.mcp.json`, and must not be in the way
        setup = [sys.executable, "-m", "edgehop_cli", "setup", each]
        subprocess.run(setup, cwd=repo, env=env, check=True, stdout=subprocess.DEVNULL)
    listed = subprocess.run(
        [*command, "mcp", "list"], cwd=repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    said = listed.stdout + listed.stderr
    if not any("edgehop" in line and client.expected in line for line in said.splitlines()):
        sys.exit(f"{name} does not list the server as '{client.expected}':\n{said}")
    if name == "codex" and "impact" not in start_through_codex(command, repo, env):
        sys.exit("codex lists the server, but gets no tools from it")
    hook = f", with the hook in {' and '.join(check_hook(program, repo, env))}" if name == "claude" else ""
    print(f"{name} {client.version}: ok{hook}")


def main() -> None:
    names = sys.argv[1:] or list(CLIENTS)
    if unknown := [name for name in names if name not in CLIENTS]:
        sys.exit(f"There is no check of {unknown[0]}; choose from: {', '.join(CLIENTS)}")
    if not shutil.which(OFFLINE[0]) or subprocess.run([*OFFLINE, "true"], capture_output=True).returncode:
        print("Skipped: no network namespace can be made here, and the clients are not run with a network.")
        return
    if not shutil.which("npm"):
        sys.exit("The clients are installed with npm, which is not on the PATH.")
    for name in names:
        with tempfile.TemporaryDirectory() as place:
            check(name, Path(place).resolve())


if __name__ == "__main__":
    main()
