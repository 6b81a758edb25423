"""The plugin guide's query, and faulty ones, through every front end."""

import asyncio
import json
import re
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest
from mcp import Client
from starlette.testclient import TestClient

import edgehop_cli
import edgehop_sqlite
from edgehop import PluginError, Plugins, Queries, Query, Repository, hookimpl
from edgehop.queries import Answer
from edgehop_cli.main import main
from edgehop_tools.mcp import build_server
from edgehop_web.app import build_app
from edgehop_web.repositories import Repositories
from toy import ToyPlugin, write

GUIDE = (Path(__file__).parents[2] / "docs/plugins.md").read_text("utf-8")


class Counted(Answer):
    callers: int
    names: list[str]


def count(context, symbol: str) -> Counted:
    callers = context.ask("get_callers", symbol_id=symbol).total
    return Counted(callers, [hit.name for hit in context.ask("fan_out", symbol=symbol).callees])


def reserved(context, repo: str): ...


def listed(context, names: list): ...


def adding(*queries):
    return SimpleNamespace(edgehop_queries=hookimpl(lambda: queries))


@pytest.fixture
def repo(tmp_path, monkeypatch):
    guide = ModuleType("guide")
    exec(re.search(r"`edgehop_queries`\n.*?```python\n(.*?)```", GUIDE, re.DOTALL)[1], vars(guide))
    others = adding(
        Query("count", "Count", count),
        Query("missing", "", "no_such_module:run"),
        Query("reserved", "", reserved),
        Query("listed", "", listed),
        Query("raises", "", lambda context: 1 / 0),
        Query("shapeless", "", lambda context: {}),
        Query("writes", "", lambda context: context.ask("rename", symbol="a", new_name="z", apply=True)),
    )
    plugins = Plugins({"toy": ToyPlugin(), "sqlite": edgehop_sqlite, "cli": edgehop_cli, "a": guide, "b": others})
    monkeypatch.setattr(Plugins, "load", lambda: plugins)
    write(tmp_path, {"a.toy": "fn a: b c\nfn b: c\nfn c\n"})
    monkeypatch.chdir(tmp_path)
    with Repository(tmp_path) as repository:
        repository.index()
        yield repository


def test_it_is_a_verb(repo, capsys):
    assert main(["fan-out", "a", "--limit", "1"]) == 0
    assert capsys.readouterr().out == "b\nNote: There are 2 in all.\n(branch main)\n"
    assert main(["count", "b"]) == 0
    assert capsys.readouterr().out == 'callers: 1\nnames:\n  "c"\n(branch main)\n'
    assert main(["--help"]) == 0
    assert re.search("fan-out +List what a symbol calls", capsys.readouterr().out)


def test_it_is_a_tool_and_a_route_and_one_that_does_not_load_is_left_out(repo):
    async def over_mcp():
        async with Client(build_server()) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, await client.call_tool("fan_out", {"symbol": "a", "format": "json"})

    tools, result = asyncio.run(over_mcp())
    assert tools["fan_out"].description == "What a symbol calls directly."
    assert tools["fan_out"].input_schema["required"] == ["symbol"]
    assert "missing" not in tools
    answer = json.loads(result.content[0].text)
    assert [hit["name"] for hit in answer["callees"]] == ["b", "c"]
    http = TestClient(build_app(Repositories(repo)), base_url="http://127.0.0.1")
    assert "/api/fan_out" in [query["path"] for query in http.get("/api").json()["queries"]]
    assert http.get("/api/fan_out?symbol=a").json() == answer
    assert http.get("/api/fan_out?symbol=a&limit=x").status_code == 400


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "'missing' failed to load .*no_such_module"),
        ("reserved", "'repo', a name that is reserved"),
        ("listed", "'names' of the query 'listed' is no str"),
        ("raises", "'raises' failed .*ZeroDivisionError"),
        ("shapeless", "'shapeless' gave a dict"),
    ],
)
def test_a_faulty_one_is_named(repo, name, message):
    with pytest.raises(PluginError, match=message):
        Queries(repo).ask(name, {})


def test_a_query_that_it_asks_may_not_write(repo, capsys):
    assert main(["writes"]) != 0
    assert "changes files" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "reason"), [("get_callers", "name of a command"), ("Fan out", "snake case")])
def test_its_name_must_be_free_and_plain(name, reason):
    plugins = Plugins({"a": adding(Query(name, "", count)), "cli": edgehop_cli})
    assert reason in plugins.failures["a"]
    assert plugins.queries == {}
