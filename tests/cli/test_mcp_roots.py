"""A server that was started in the main checkout, and an agent that works in a linked worktree."""

import json

import anyio
import pytest
from mcp import Client, types

from edgehop import Repository
from edgehop_tools.mcp import build_server
from toy import commit, git, write

CART = "class Cart\n{\n    int Add() => 1;\n}\n"


@pytest.fixture
def checkouts(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn")
    main, linked = tmp_path / "main", tmp_path / "linked ü"
    main.mkdir()
    git(main, "init", "-qb", "main")
    commit(main, {"Cart.cs": CART})
    git(main, "worktree", "add", "-qb", "topic", linked)
    write(linked, {"Cart.cs": CART.replace("1", "2")})
    return main, linked


def connect(main, roots=None, mode="auto", **options):
    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    server = build_server(locate=lambda where: Repository(where or main), allow_writes=True, **options)
    return Client(server, mode=mode, list_roots_callback=None if roots is None else list_roots)


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments | {"format": "json"})
    assert not result.is_error, result.content
    return json.loads(result.content[0].text)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_each_call_follows_the_roots_and_names_its_checkout(checkouts, mode):
    main, linked = checkouts
    roots = [main]

    async def talk():
        async with connect(main, roots, mode) as client:
            answer = await ask(client, "detect_changes")
            assert (answer["checkout"], answer["changed"]) == (str(main), [])
            roots[:] = [linked]
            answer = await ask(client, "detect_changes")
            assert (answer["checkout"], [hit["ref"] for hit in answer["changed"]]) == (str(linked), ["Cart.Add"])
            assert (await ask(client, "detect_changes", repo=str(main)))["changed"] == []
            overview = await client.read_resource("edgehop://overview")
            assert overview.contents[0].text.endswith(f"(branch topic, checkout {linked})")

    anyio.run(talk)


@pytest.mark.parametrize(("is_pinned", "expected"), [(True, []), (False, ["Other"])])
def test_another_repository_is_followed_only_by_a_server_that_was_given_none(checkouts, tmp_path, is_pinned, expected):
    write(tmp_path, {"other/Other.cs": "class Other { }"})

    async def talk():
        async with connect(checkouts[0], [tmp_path / "absent", tmp_path / "other"], is_pinned=is_pinned) as client:
            assert [hit["ref"] for hit in (await ask(client, "find_symbol", query="Other"))["hits"]] == expected

    anyio.run(talk)


def test_applying_a_rename_needs_repo_while_there_are_worktrees(checkouts):
    main, linked = checkouts
    rename = {"symbol": "Cart.Add", "newName": "Put", "apply": True}

    async def talk():
        async with connect(main) as client:
            await ask(client, "rename", **rename | {"apply": False})
            refusal = await client.call_tool("rename", rename)
            assert refusal.is_error
            assert "pass repo" in refusal.content[0].text
            await ask(client, "rename", **rename, repo=str(linked))
            assert ["Put" in (each / "Cart.cs").read_text() for each in checkouts] == [False, True]
            git(main, "worktree", "remove", "--force", linked)
            assert "checkout" not in await ask(client, "rename", **rename)
            assert "Put" in (main / "Cart.cs").read_text()

    anyio.run(talk)
