"""What real clients, and the models behind them, need of the server."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import anyio
import pytest
from mcp import Client, StdioServerParameters, types

import edgehop_sqlite
from edgehop import Plugins, Query, Repository, hookimpl
from edgehop.queries import About
from edgehop_tools.catalog import TOOLS
from edgehop_tools.mcp import build_server, schemas
from toy import write

# The fields that Gemini's `Schema` has for each type. Anthropic's and OpenAI's APIs take all of these.
KEYWORDS = {"string": {"enum"}, "integer": {"minimum", "maximum"}, "boolean": set()}
PYTHON_TYPES = {"string": str, "integer": int, "boolean": bool}


def assert_every_model_takes(tool):
    assert re.fullmatch(r"[a-z][a-z0-9_]{0,63}", f"mcp__edgehop__{tool.name}")
    assert 0 < len(tool.description) <= 1024
    schema = tool.input_schema
    assert (schema["type"], schema.keys() - {"required"}) == ("object", {"type", "properties"})
    assert schema["properties"]
    assert set(schema.get("required", ())) <= schema["properties"].keys()
    for name, each in schema["properties"].items():
        assert re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", name)
        assert each.keys() <= {"type", "description", "default", *KEYWORDS[each["type"]]}
        values = [*each.get("enum", ()), *([each["default"]] if "default" in each else ())]
        assert all(type(value) is PYTHON_TYPES[each["type"]] and value != "" for value in values)


@pytest.mark.parametrize("allow_writes", [False, True])
def test_the_schemas_of_our_tools_suit_every_model(allow_writes):
    for tool in TOOLS:
        assert_every_model_takes(schemas.describe(tool, allow_writes))


def odd(
    context,
    level: Annotated[int, About(choices=("1", "2"))] = 1,
    mode: Annotated[str, About(choices=("", "deep"), between=(1, 2))] = "",
    place: str | None = Path("src"),
    count: int = True,
):
    pass


odd.__doc__ = "Long. " * 400


def accented(context, größe: int = 1):
    pass


class Odd:
    @hookimpl
    def edgehop_queries(self):
        bare = [Query(name, "", lambda context: None) for name in ("bare", "x" * 51)]
        return [Query("odd", "", odd), Query("accented", "", accented), *bare]


def test_so_do_those_of_plugins_and_a_name_that_cannot_is_left_out(tmp_path, monkeypatch, caplog):
    plugins = Plugins({"odd": Odd(), "sqlite": edgehop_sqlite})
    monkeypatch.setattr(Plugins, "load", lambda: plugins)

    async def listed():
        async with Client(build_server(locate=lambda _: Repository(tmp_path))) as client:
            return (await client.list_tools()).tools

    tools = anyio.run(listed)
    for tool in tools:
        assert_every_model_takes(tool)
    assert {tool.name for tool in tools} - {tool.name for tool in TOOLS} == {"odd", "bare"}
    assert "größe" in caplog.text


def test_a_variable_that_the_client_left_unexpanded_gives_way_to_its_roots(tmp_path):
    write(tmp_path, {"solution/Cart.cs": "class Cart { }", "elsewhere/readme.txt": ""})
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "edgehop_cli", "mcp", "--repo", "${workspaceFolder}/src"],
        env=os.environ | {"EDGEHOP_REPO": "${workspaceFolder}", "EDGEHOP_EXTRACTORS": "roslyn"},
        cwd=tmp_path / "elsewhere",
    )

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=(tmp_path / "solution").as_uri())])

    async def found():
        async with Client(server, mode="legacy", list_roots_callback=list_roots) as client:
            return (await client.call_tool("find_symbol", {"query": "Cart"})).content[0].text

    assert [hit["ref"] for hit in json.loads(anyio.run(found))["hits"]] == ["Cart"]
