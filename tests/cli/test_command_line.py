import errno
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from edgehop import Plugins, Queries
from edgehop_cli.main import _is_closed_pipe, extract, main
from edgehop_tools import terminal
from edgehop_tools.catalog import TOOLS
from edgehop_tools.mcp.resources import RESOURCES
from hand_graph import HandGraph

DOCS = Path(__file__).parents[2] / "docs"
COMMAND = [sys.executable, "-m", "edgehop_cli"]


@pytest.fixture
def graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    built = HandGraph(tmp_path)
    built.edge("Page.Click", "IStore.Save", lines=(7, 9))
    built.edge("Store.Save", "IStore.Save", "METHOD_IMPLEMENTS")
    built.edge("Store.Save", "Api.Größe", "HTTP_CALLS", "inferred", lines=(4,), rule="route GET /a")
    built.save(origin="import")
    with built.repo:
        yield built


def run(capsys, *words):
    code = main(words)
    return code, *capsys.readouterr()


def test_callers_are_listed_where_they_call(graph, capsys):
    code, out, err = run(capsys, "get-callers", "Api.Größe", "--depth", "2")
    assert (code, err) == (0, "")
    assert out.splitlines()[:5] == [
        "2 callers of Api.Größe  Api.cs:7",
        "Depth 1:",
        "  Store.Save  Store.cs:4  HTTP_CALLS [inferred: route GET /a]",
        "Depth 2:",
        "  Page.Click  Page.cs:7,9  via IStore.Save through Store.Save",
    ]
    assert out.endswith("(branch main)\n")


def test_a_path_is_an_arrowed_chain(graph, capsys):
    chain = "Page.Click --CALLS--> Store.Save --HTTP_CALLS--> Api.Größe\n"
    assert run(capsys, "get-path", "Page.Click", "Api.Größe")[1].startswith(chain)
    assert run(capsys, "get-path", "Page.Click", "Api.Größe", "--no-dispatch")[1].startswith("no path")


def test_no_match_is_a_success_that_says_so(graph, capsys):
    code, out, _ = run(capsys, "get-callers", "Save")
    assert code == 0
    assert out.startswith("'Save' matches 2 symbols")
    assert run(capsys, "find-symbol", "zebra")[:1] == (0,)


def test_json_is_all_that_stdout_holds(graph, capsys):
    _, out, _ = run(capsys, "stats", "--top", "1", "--json", "--verbose")
    assert len(json.loads(out)["godNodes"]) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["get-caller", "x"], "Did you mean 'get-callers'?"),
        (["get-callers"], "See 'edgehop get-callers --help'"),
        (["get-callers", "x", "--deep"], "--deep"),
        (["get-callers", "x", "--depth", "0"], "between 1 and 10"),
        (["stats", "--branch", "other"], "edgehop index --branch other"),
    ],
)
def test_an_error_is_one_line_and_exits_1(graph, capsys, words, message):
    code, out, err = run(capsys, *words)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert message in err


def test_only_verbose_shows_a_traceback(graph, capsys, monkeypatch):
    monkeypatch.setattr(Queries, "ask", lambda *_, **__: 1 / 0)
    assert run(capsys, "stats")[2].startswith("edgehop: Unexpected ZeroDivisionError")
    assert run(capsys, "--verbose", "stats")[2].startswith("Traceback")


def test_version_and_help(capsys):
    assert re.fullmatch(r"edgehop \d+\.\d+\.\d+\n", run(capsys, "--version")[1])
    listing = run(capsys, "-h")[1]
    for name in Plugins.load().commands:
        assert f"\n  {name} " in listing
        code, out, _ = run(capsys, name, "-h")
        assert (code, f"edgehop {name}" in out) == (0, True)
    assert run(capsys)[0] == 1


def test_the_legacy_command_indexes_a_bare_target(tmp_path, capsys):
    assert extract([str(tmp_path / "Missing.sln")]) == 2
    assert "Missing.sln" in capsys.readouterr().err


def test_control_characters_never_reach_a_terminal_raw(graph, capsys, monkeypatch):
    graph.add("Evil.Run", source_doc="a\x1b[2J\x9b\u202e\n[red]b.cs")
    graph.save(origin="import")
    assert "a\\x1b[2J\\x9b\\u202e\\n[red]b.cs" in run(capsys, "find-symbol", "Evil.Run")[1]
    out = run(capsys, "find-symbol", "Evil.Run", "--json")[1]
    assert out.isascii()
    assert json.loads(out)["hits"][0]["sourceDoc"] == "a\x1b[2J\x9b\u202e\n[red]b.cs"

    class Screen(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", Screen())
    terminal.say("a\x1b[2J [red]b")
    assert sys.stdout.getvalue() == "a\\x1b[2J [red]b\n"


def test_a_query_writes_utf8_and_imports_nothing_heavy(graph):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "get-callers", "Api.Größe"],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert "Größe" in done.stdout.decode("utf-8")
    imported = set(re.findall(r"\| +(\w+)", done.stderr.decode("utf-8")))
    assert "click" in imported
    assert not imported & {"mcp", "rich", "networkx", "neo4j", "tree_sitter", "starlette", "numpy", "asyncio"}


def test_a_reader_that_leaves_early_is_no_error(graph):
    with subprocess.Popen([*COMMAND, "stats"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_on_windows_a_closed_pipe_is_an_invalid_argument(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    assert _is_closed_pipe(OSError(errno.EINVAL, "Invalid argument"))
    assert not _is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.json"))


def test_every_verb_tool_and_resource_is_documented():
    cli, mcp = ((DOCS / name).read_text(encoding="utf-8") for name in ("cli.md", "mcp.md"))
    assert [name for name in Plugins.load().commands if not re.search(rf"`{name}[ `]", cli)] == []
    assert [tool.name for tool in TOOLS if tool.mcp and f"`{tool.name}`" not in mcp] == []
    assert [each.uri for each in RESOURCES if f"`{each.uri}`" not in mcp] == []


@pytest.mark.parametrize("tool", [tool for tool in TOOLS if tool.mcp], ids=lambda tool: tool.name)
def test_every_argument_of_a_tool_is_documented(tool):
    lines = (DOCS / "mcp.md").read_text(encoding="utf-8").splitlines()
    row = next(line for line in lines if line.startswith("|") and f"`{tool.name}`" in line.split("|")[1])
    assert [each.wire_name for each in Queries.describe(tool.name)[1] if f"`{each.wire_name}" not in row] == []
