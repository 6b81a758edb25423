"""The MCP server, through the SDK's client: as the installed command on the shop example, and in process."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from edgehop import Repository
from edgehop_cli.main import main
from edgehop_tools.mcp import build_server
from hand_graph import HandGraph
from toy import commit, git, toy_plugins

EDGEHOP = shutil.which("edgehop", path=Path(sys.executable).parent)
SHOP = Path(__file__).parents[2] / "examples" / "shop"

# A tool's arguments, and the same question on the command line.
QUESTIONS = [
    ("find_symbol", {"query": "order", "kind": "Method"}, "find-symbol order --kind Method"),
    ("get_callers", {"symbolId": "ShopDatabase.Insert", "depth": 5}, "get-callers ShopDatabase.Insert --depth 5"),
    (
        "get_relationships",
        {"symbolId": "IOrderRepository", "direction": "in", "edgeType": "IMPLEMENTS"},
        "get-relationships IOrderRepository --direction in --edge-type IMPLEMENTS",
    ),
    (
        "get_path",
        {"fromId": "ShopClient.PlaceOrderAsync", "toId": "ShopDatabase.Insert", "maxLength": 6},
        "get-path ShopClient.PlaceOrderAsync ShopDatabase.Insert --max-length 6",
    ),
    ("graph_stats", {"topN": 3}, "stats --top 3"),
    ("context", {"symbol": "ShopDatabase.Insert", "source": True}, "context ShopDatabase.Insert --source"),
    ("impact", {"symbol": "ShopDatabase.Insert", "depth": 6}, "impact ShopDatabase.Insert --depth 6"),
    ("query", {"query": "share"}, "query share"),
    ("routes", {}, "routes"),
    ("overview", {}, "overview"),
    ("list_repos", {}, "list-repos"),
    ("sql", {"query": "VALUES(1)"}, "sql VALUES(1)"),
]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_HOME", str(tmp_path / "home"))  # or `list_repos` lists those of all earlier tests
    root = tmp_path / "shop"
    shutil.copytree(SHOP, root, ignore=shutil.ignore_patterns("bin", "obj"))
    git(root, "init", "-qb", "main")
    commit(root, {})
    monkeypatch.chdir(root)
    return root


def installed():
    return Client(StdioServerParameters(command=EDGEHOP, args=["mcp"], env=dict(os.environ)))


def in_process(graph, **options):
    return Client(build_server(locate=lambda where: Repository(where) if where else graph.repo, **options))


async def text_of(client, tool, arguments, **options):
    result = await client.call_tool(tool, arguments, **options)
    assert not result.is_error, result.content
    return result.content[0].text


def test_the_tools_build_the_index_and_equal_the_command_line(shop, capsys):
    notices, replies = [], []

    async def notice(progress, total, message):
        notices.append(progress)

    async def talk():
        async with installed() as client:
            for tool, arguments, _ in QUESTIONS:
                data = await text_of(client, tool, arguments | {"format": "json"}, progress_callback=notice)
                replies.append((json.loads(data), await text_of(client, tool, arguments | {"format": "text"})))

    anyio.run(talk)
    assert notices
    assert notices == sorted(set(notices))
    for (_, _, line), (data, text) in zip(QUESTIONS, replies, strict=True):
        assert main([*line.split(), "--json"]) == 0
        assert data == json.loads(capsys.readouterr().out)
        assert "unresolved" not in data
        assert main(line.split()) == 0
        assert text + "\n" == capsys.readouterr().out
    hops = [node["edgeTypeFromPrev"] for node in replies[3][0]["nodes"]]
    assert hops == [None, "HTTP_CALLS", "MESSAGE_CALLS", "CALLS", "CALLS"]
    assert [page["ref"] for page in replies[6][0]["pages"]] == ["Catalog"]


def test_each_call_knows_the_latest_edit_and_branch(shop):
    async def talk():
        async with installed() as client:

            async def found():
                answer = json.loads(await text_of(client, "find_symbol", {"query": "Zebra"}))
                return answer["branch"], len(answer["hits"])

            assert await found() == ("main", 0)
            git(shop, "switch", "-qc", "feature/ü")
            commit(shop, {"Shop.Core/Zebra.cs": "class Zebra { }"})
            assert await found() == ("feature/ü", 1)
            (shop / "Shop.Core" / "Zebra.cs").write_text("class Zebra { void Graze() { } }", encoding="utf-8")
            assert await found() == ("feature/ü", 2)

    anyio.run(talk)


def test_diff_reads_a_revision_that_was_never_indexed(shop, capsys):
    commit(shop, {"Shop.Core/Zebra.cs": "class Zebra { }"})
    main(["index"])
    assert main(["diff", "HEAD~1", "main"]) == 0
    assert "\n+ NamedType Zebra  Shop.Core/Zebra.cs:1\n" in capsys.readouterr().out


def test_the_server_writes_only_protocol_and_exits_when_the_client_goes(shop):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "graph_stats"}},
    ]
    requests = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
    done = subprocess.run([EDGEHOP, "mcp"], input=requests, capture_output=True, encoding="utf-8", timeout=120)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, "")
    assert replies[0]["result"]["serverInfo"]["name"] == "edgehop"


@pytest.fixture
def graph(tmp_path):
    built = HandGraph(tmp_path)
    for number in range(600):
        built.edge(f"Caller{number}.Run", "Hub.Run", lines=(1,))
    built.save(origin="import")
    with built.repo:
        yield built


def test_the_tool_list_is_short_and_says_what_writes(graph):
    async def listed(allow_writes):
        async with in_process(graph, allow_writes=allow_writes) as client:
            return await client.list_tools()

    full = anyio.run(listed, True)
    assert len(full.model_dump_json(by_alias=True, exclude_none=True)) < 14_000
    assert {tool.name for tool in full.tools if not tool.annotations.read_only_hint} <= {"rename"}
    assert [tool.name for tool in full.tools if tool.meta] == ["query", "context", "impact"]
    assert {"sql", "cypher"} & {tool.name for tool in full.tools} == {"sql", "cypher"}
    assert all(tool.annotations.read_only_hint for tool in anyio.run(listed, False).tools)


def test_a_long_answer_comes_whole_in_pages_that_fit(graph):
    async def talk():
        seen, arguments = [], {"symbolId": "Hub.Run"}
        async with in_process(graph) as client:
            while arguments.get("cursor", "first"):
                text = await text_of(client, "get_callers", arguments)
                assert len(json.dumps(text)) < 24_000
                page = json.loads(text)
                seen += [caller["id"] for caller in page["callers"]]
                arguments["cursor"] = page.get("cursor")
        return seen

    assert sorted(anyio.run(talk)) == sorted(graph.id(f"Caller{number}.Run") for number in range(600))


def test_a_text_server_replies_briefly_and_takes_symbol(graph):
    async def talk():
        async with in_process(graph, format="text") as client:
            text = await text_of(client, "get_callers", {"symbol": "Hub.Run"})
            assert text.startswith("600 callers of Hub.Run")
            assert 1800 < len(text) <= 2000
            assert "of 600 shown; go on with cursor" in text
            assert len(await text_of(client, "get_callers", {"symbol": "Hub.Run", "limit": 200})) > 4000
            assert "of 600):" in await text_of(client, "context", {"symbol": "Hub.Run"})
            assert "Hub.Run" in await text_of(client, "find_symbol", {"symbol": "Hub"})
            assert "CALLS" in await text_of(client, "get_path", {"symbol": "Caller1.Run", "toId": "Hub.Run"})
            schemas = [tool.input_schema["properties"] for tool in (await client.list_tools()).tools]
            assert all(each["format"] == {"type": "string", "enum": ["text", "json"]} for each in schemas)

    anyio.run(talk)


def test_the_command_line_is_bounded_unless_given_a_limit(graph, capsys):
    words = ["get-callers", "Hub.Run", "--repo", str(graph.repo.path), "--no-refresh"]
    main(words)
    assert 7000 < len(capsys.readouterr().out) <= 8000
    main([*words, "--limit", "600"])
    assert capsys.readouterr().out.count("Caller") == 1200


def test_what_cannot_be_paged_is_cut_and_says_so(graph):
    async def talk():
        async with in_process(graph) as client:
            context = await text_of(client, "context", {"symbol": "Hub.Run", "limit": 500, "format": "json"})
            assert len(context) < 24_000
            assert "'callers' shows" in json.loads(context)["incomplete"][-1]
            wide = await text_of(client, "sql", {"query": f"SELECT '{'x' * 30_000}'"})
            assert len(wide) < 24_000
            assert wide.endswith("too long.]")

    anyio.run(talk)


def test_errors_reach_the_client_as_text(graph, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("someone")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))

    async def talk():
        async with in_process(graph) as client:
            for arguments, message in [
                ({"depth": 99}, "between 1 and 10"),
                ({"format": "xml"}, "text, json"),
                ({"branch": 7}, "branch must be text"),
                ({"repo": str(home)}, "too broad"),
            ]:
                result = await client.call_tool("get_callers", {"symbolId": "Hub.Run"} | arguments)
                assert result.is_error
                assert message in result.content[0].text

    anyio.run(talk)


def test_every_resource_can_be_read(graph):
    async def talk():
        async with in_process(graph) as client:

            async def read(uri):
                return (await client.read_resource(uri)).contents[0].text

            texts = {each.name: await read(each.uri) for each in (await client.list_resources()).resources}
            assert texts["schema"] == graph.repo.store.schema
            assert "Hub.Run" in texts["overview"]
            assert "Hub.cs" in await read(f"edgehop://community/{texts['communities'].split()[0]}")
            with pytest.raises(MCPError, match="no such resource"):
                await read("edgehop://nothing")

    anyio.run(talk)


def test_a_folder_that_becomes_a_checkout_is_served_as_one(tmp_path):
    async def branch(client):
        return json.loads(await text_of(client, "graph_stats", {"format": "json"}))["branch"]

    async def session():
        async with Client(build_server(locate=lambda _: Repository(tmp_path, toy_plugins()))) as client:
            assert await branch(client) == "main"
            git(tmp_path, "init", "-qb", "trunk")
            assert await branch(client) == "trunk"

    (tmp_path / "a.toy").write_bytes(b"fn a")
    anyio.run(session)


def test_a_first_index_that_is_held_up_is_told_in_time_and_goes_on(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_WAIT", "0.2")
    (tmp_path / "a.toy").write_text("fn a: b\nfn b\n")
    repo = Repository(tmp_path, toy_plugins())

    async def talk():
        async with Client(build_server(locate=lambda _: repo)) as client:
            with repo.write_lock():
                result = await client.call_tool("get_callers", {"symbolId": "b"})
            assert result.is_error
            assert "is still being indexed (" in result.content[0].text
            with anyio.fail_after(60):
                while not repo.store.branches():  # with no further call
                    await anyio.sleep(0.02)
                while (result := await client.call_tool("get_callers", {"symbolId": "b"})).is_error:
                    pass
            assert [each["name"] for each in json.loads(result.content[0].text)["callers"]] == ["a"]

    anyio.run(talk)
