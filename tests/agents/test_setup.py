import json
import shlex
import subprocess
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgehop_cli.agents import claude, jsonc
from edgehop_cli.main import main

FILES = {
    "claude": (".mcp.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "vscode": (".vscode/mcp.json", "servers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "visualstudio": (".mcp.json", "servers"),
    "copilot": (".mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
}
COMMENTED = """\
// mine
{
\t"inputs": [],
\t"servers": {
\t\t/* } */ "other": {"url": "http://localhost/a//b", "token": "secret"}, // keep
\t},
}
"""
TOML = '# mine\nmodel = "x"  # keep\n\n[mcp_servers.other]\ncommand = "other"\n\n[tui]\nquiet = true\n'
OTHERS_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}


@pytest.fixture
def setup(tmp_path):
    return lambda *words: main(["setup", *words, "--repo", str(tmp_path)])


def put(root, name, content):
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())
    return path


def load(path):
    return (tomllib.loads if path.suffix == ".toml" else json.loads)(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("client", FILES)
def test_a_new_file_names_a_command_that_runs_and_is_removed_without_trace(setup, tmp_path, client, capsys):
    name, table = FILES[client]
    assert setup(client, "--dry-run") == 0
    assert name.rpartition("/")[2] in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []
    assert setup(client) == 0
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / name]
    entry = load(tmp_path / name)[table]["edgehop"]
    assert b"edgehop mcp" in subprocess.check_output([entry["command"], *entry["args"], "--help"])
    assert setup(client) == 0
    assert capsys.readouterr().out.endswith("It is set up already.\n")
    assert setup(client, "--remove") == 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("client", "content"),
    [
        ("vscode", COMMENTED),
        ("vscode", "\ufeff" + COMMENTED.replace("\n", "\r\n")),
        ("claude", '{\n    "mcpServers": {\n        "other": {"command": "ü"} // no comma\n    }\n}'),
        ("cursor", '{\n  "unrelated": 1\n}\n'),
        ("codex", TOML),
        ("visualstudio", "\ufeff" + COMMENTED.replace("\n", "\r\n")),
        ("claude", COMMENTED),
        ("gemini", '{\n  // mine\n  "ui": {"theme": "x"}\n}\n'),
        ("codex", 'model = "x"\r\n'),
    ],
)
def test_the_rest_of_a_file_stays_byte_for_byte(setup, tmp_path, client, content, capsys):
    name, table = FILES[client]
    path = put(tmp_path, name, content)
    assert setup(client) == 0
    text = path.read_text(encoding="utf-8-sig")
    assert (tomllib.loads(text) if client == "codex" else jsonc.get(text, ()))[table]["edgehop"]["args"][-3:] == [
        "mcp",
        "--format",
        "text",
    ]
    assert "secret" not in capsys.readouterr().out
    assert setup(client, "--remove") == 0
    assert path.read_bytes() == content.encode()


def test_the_users_additions_to_the_entry_stay(setup, tmp_path):
    environment = {"EDGEHOP_REPO": "elsewhere", "EDGEHOP_BACKEND": "neo4j"}
    path = put(tmp_path, ".cursor/mcp.json", json.dumps({"mcpServers": {"edgehop": {"args": [], "env": environment}}}))
    setup("cursor")
    entry = load(path)["mcpServers"]["edgehop"]
    assert (entry["env"], entry["args"][-3:]) == (environment, ["mcp", "--format", "text"])


@pytest.mark.parametrize(
    "content", ["{", '{"hooks": []}', "[]", '{"a": 1 "b": 2}', "{} {}", '{"hooks": {"PreToolUse": 5}}']
)
def test_a_file_that_cannot_be_understood_stops_every_write(setup, tmp_path, content, capsys):
    path = put(tmp_path, ".claude/settings.json", content)
    assert setup("claude", "--hook") == 1
    assert "settings.json" in capsys.readouterr().err
    assert (path.read_text(encoding="utf-8"), (tmp_path / ".mcp.json").exists()) == (content, False)


def test_codex_is_told_to_pass_on_the_settings(setup, tmp_path):
    setup("codex")
    assert {"EDGEHOP_HOME", "NEO4J_URI"} < set(load(tmp_path / FILES["codex"][0])["mcp_servers"]["edgehop"]["env_vars"])


@pytest.mark.parametrize(
    ("client", "content"),
    [("codex", '[mcp_servers.edgehop]\nurl = "u"\n'), ("claude", '{"mcpServers": {"edgehop": {"url": "u"}}}')],
)
def test_an_entry_for_the_http_server_is_not_given_a_command(setup, tmp_path, client, content, capsys):
    path = put(tmp_path, FILES[client][0], content)
    assert setup(client) == 1
    assert "--remove" in capsys.readouterr().err
    assert path.read_text(encoding="utf-8") == content


def test_the_skill_and_the_hook_come_and_go_beside_other_hooks(setup, tmp_path):
    original = json.dumps({"hooks": {"PreToolUse": [OTHERS_HOOK]}}, indent=2)
    path = put(tmp_path, ".claude/settings.json", original)
    skill = tmp_path / ".claude/skills/edgehop/SKILL.md"
    for _ in range(2):
        assert setup("claude", "--skill", "--hook") == 0
    others, ours, in_shell, in_powershell = load(path)["hooks"]["PreToolUse"]
    assert (in_shell["matcher"], in_shell["hooks"][0]["if"]) == ("Bash", "Bash(grep *)")
    assert (others, ours["matcher"], in_powershell["matcher"]) == (OTHERS_HOOK, "Grep|Glob", "PowerShell")
    said = subprocess.check_output(shlex.split(ours["hooks"][0]["command"]), input=b'{"tool_name": "Grep"}')
    assert json.loads(said)["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
    assert skill.read_text(encoding="utf-8").startswith("---\nname: edgehop\ndescription: ")
    setup("claude", "--remove", "--hook")
    assert (path.read_text(encoding="utf-8"), skill.exists()) == (original, True)
    setup("claude", "--remove")
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == [path]
    assert setup("cursor", "--hook") == 1


def test_a_path_that_needs_quotes_is_run_by_no_shell_and_an_older_hook_is_brought_up_to_date(
    setup, tmp_path, monkeypatch
):
    old = {"type": "command", "command": "'C:/Old Place/edgehop.exe' hook graph-first"}
    groups = [{"matcher": "Grep|Glob", "hooks": [old]}, {"matcher": "Bash", "hooks": [old | {"if": "Bash(rg *)"}]}]
    path = put(tmp_path, ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": groups}}))

    def invocations(program):
        monkeypatch.setattr(claude, "launcher", lambda: [program])
        assert setup("claude", "--hook") == 0
        hooks = [hook for group in load(path)["hooks"]["PreToolUse"] for hook in group["hooks"]]
        return [(hook["command"], hook.get("args")) for hook in hooks]

    spaced = "C:/Users/Ann O'Neil/edgehop.exe"
    assert invocations("C:/tools/edgehop.exe") == [("C:/tools/edgehop.exe hook graph-first", None)] * 3
    assert invocations(spaced) == [(spaced, ["hook", "graph-first"])] * 3
    assert invocations("edgehop") == [("edgehop hook graph-first", None)] * 3
    invocations(spaced)
    assert setup("claude", "--remove") == 0
    assert list(tmp_path.iterdir()) == []


def entries(root):
    """Each of our entries, as "file key"."""
    files = [path for path in root.rglob("*.json") if path.is_file()]
    tables = [(path, key, value) for path in files for key, value in jsonc.get(path.read_text(), ()).items()]
    return {f"{path.relative_to(root).as_posix()} {key}" for path, key, value in tables if "edgehop" in value}


@pytest.mark.parametrize(("first", "second"), [("claude", "visualstudio"), ("visualstudio", "claude")])
def test_visual_studio_and_claude_code_share_a_file(setup, tmp_path, first, second):
    assert (setup(first), setup(second)) == (0, 0)
    assert entries(tmp_path) == {".mcp.json servers", ".mcp.json mcpServers"}
    assert "${" not in (tmp_path / ".mcp.json").read_text()
    setup(first, "--remove")
    assert entries(tmp_path) == {" ".join(FILES[second])}


@pytest.mark.parametrize(
    ("client", "present", "expected"),
    [
        ("visualstudio", ["src/A.sln", "src/x/B.sln", "node_modules/C.sln"], ["src/.mcp.json servers"]),
        ("visualstudio", ["A.slnx", "src/B.sln"], [".mcp.json servers"]),
        ("rider", ["A.sln"], [".junie/mcp/mcp.json mcpServers", ".ai/mcp/mcp.json mcpServers"]),
        ("vscode", [".mcp.json"], [".mcp.json mcpServers"]),
        ("vscode", [".mcp.json", ".vscode/mcp.json"], [".vscode/mcp.json servers"]),
        ("copilot", [".github/mcp.json"], [".github/mcp.json mcpServers"]),
        ("copilot", [".github/mcp.json", ".mcp.json"], [".mcp.json mcpServers"]),
        (
            None,
            ["GEMINI.md", ".cursor/rules/a.mdc"],
            [".gemini/settings.json mcpServers", ".cursor/mcp.json mcpServers"],
        ),
        (None, ["CLAUDE.md", ".vscode/settings.json", ".github/copilot-instructions.md"], [".mcp.json mcpServers"]),
        (None, ["src/A.sln", "src/.vs/A/v17/.suo"], ["src/.mcp.json servers"]),
        (None, [".idea/vcs.xml"], [".junie/mcp/mcp.json mcpServers", ".ai/mcp/mcp.json mcpServers"]),
    ],
)
def test_the_entry_goes_where_the_client_reads_it(setup, tmp_path, client, present, expected, capsys):
    for name in present:
        put(tmp_path, name, '{"inputs": []}')
    before, words = sorted(tmp_path.rglob("*")), [client] if client else []
    assert setup(*words, "--dry-run") == 0
    assert entries(tmp_path) == set()
    for _ in range(2):
        assert setup(*words) == 0
        assert entries(tmp_path) == set(expected)
    assert capsys.readouterr().out.endswith("It is set up already.\n")
    assert setup(*words, "--remove") == 0
    assert (entries(tmp_path), sorted(tmp_path.rglob("*"))) == (set(), before)


def test_plain_setup_tells_the_users_of_a_shared_file_by_its_key(setup, tmp_path, capsys):
    put(tmp_path, ".mcp.json", COMMENTED)
    assert setup() == 0
    assert capsys.readouterr().out.startswith("Found Visual Studio.\n")
    assert entries(tmp_path) == {".mcp.json servers"}


def test_plain_setup_without_a_client_says_what_to_do(setup, tmp_path, capsys):
    assert setup() == 1
    assert "edgehop setup claude" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "content", "code", "said"),
    [
        (".mcp.json", COMMENTED, 0, "refuse .mcp.json while it has comments"),
        (".github/mcp.json", "{}", 0, "in place of .github/mcp.json"),
        (".mcp.json", '{"other": {"command": "x"}}', 1, "would hide them"),
    ],
)
def test_what_would_hide_a_server_is_said(setup, tmp_path, name, content, code, said, capsys):
    put(tmp_path, name, content)
    assert setup("claude") == code
    assert said in "".join(capsys.readouterr())


values = st.recursive(st.none() | st.integers() | st.text('a"\\/*,}ü'), lambda inner: st.lists(inner, max_size=2))


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.dictionaries(st.sampled_from("abc"), values), st.sampled_from("abc"), values, st.sampled_from([None, 1]))
def test_edits_agree_with_the_json_module(data, key, value, indent):
    text = json.dumps(data, indent=indent)
    assert json.loads(jsonc.put(text, [key], value)) == data | {key: value}
    assert json.loads(jsonc.remove(text, [key])) == {name: data[name] for name in data.keys() - key}
