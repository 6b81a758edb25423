"""What differs on Windows: long paths, letter case, and files that cannot be replaced while they are open.

These run everywhere. scripts/wine.py runs them where they can fail.
"""

import builtins
import errno
import io
import os
import re
from pathlib import Path

import pytest

from edgehop import Queries, Repository
from edgehop.files import long_path
from toy import names, toy_plugins, write

DEEP = "/".join(["A Rather Long Folder Name"] * 11)
PROJECT = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{}</ItemGroup></Project>'
CALLEE, CALLER = "public class Cart { public void Add() {} }\n", "class Page { void Show(Cart cart) => cart.Add(); }\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "My Shop"


@pytest.fixture
def path_limit(folder, monkeypatch):
    """As Windows comes, a long path in its plain spelling does not exist. Wine and most CI have no limit."""

    def limited(call):
        def within_limit(path, *args, **kwargs):
            if str(path).startswith(str(folder)) and len(str(path)) >= 260:
                raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified", str(path))
            return call(path, *args, **kwargs)

        return within_limit

    if os.name == "nt":
        for module in (builtins, io):
            monkeypatch.setattr(module, "open", limited(module.open))
        for name in ("open", "stat", "lstat", "scandir", "listdir", "access", "rename", "replace", "unlink", "utime"):
            monkeypatch.setattr(os, name, limited(getattr(os, name)))


def deep_write(folder, files):
    for name, text in files.items():
        os.makedirs(long_path((folder / name).parent), exist_ok=True)
        Path(long_path(folder / name)).write_bytes(text.encode())


def callers(repo, symbol):
    found = Queries(repo).get_callers(symbol).callers
    return [(re.search(r"(\w+)(\(|$)", hit.name)[1], hit.source_doc) for hit in found]


def test_files_beyond_260_characters_are_indexed_updated_and_renamed(folder, path_limit):
    deep_write(folder, {"App.csproj": PROJECT.format(""), f"{DEEP}/Cart.cs": CALLEE, f"{DEEP}/Page.cs": CALLER})
    with Repository(folder) as repo:
        assert repo.index().branch.problems == ()
        assert callers(repo, "Cart.Add") == [("Show", f"{DEEP}/Page.cs")]
        deep_write(folder, {f"{DEEP}/Page.cs": CALLER.replace("Show", "Draw")})
        assert callers(repo, "Cart.Add") == [("Draw", f"{DEEP}/Page.cs")]
        Queries(repo).rename("Cart.Add", "Put", apply=True)
        assert callers(repo, "Cart.Put") == [("Draw", f"{DEEP}/Page.cs")]


def test_typings_beyond_260_characters_are_read(folder, path_limit):
    files = {
        "package.json": '{"dependencies": {"lib": "1"}}',
        "node_modules/lib/package.json": '{"name": "lib", "types": "index.d.ts"}',
        "node_modules/lib/index.d.ts": "export function first<T>(items: T[]): T;",
        "a.ts": 'import { first } from "lib"; class Cart { add() {} } function show() { first([new Cart()]).add(); }',
    }
    deep_write(folder, {f"{DEEP}/{name}": text for name, text in files.items()})
    with Repository(folder) as repo:
        repo.index()
        assert callers(repo, "Cart.add") == [("show", f"{DEEP}/a.ts")]


@pytest.mark.parametrize(("target", "shown"), [(".", "Shared/Page.cs"), ("App", "../Shared/Page.cs")])
def test_a_project_may_spell_a_file_in_another_case(folder, target, shown):
    project = PROJECT.format(r'<Compile Include="..\SHARED\page.CS" />')
    write(folder, {"App/App.csproj": project, "App/Cart.cs": CALLEE, "Shared/Page.cs": CALLER})
    with Repository(folder / target) as repo:
        repo.index()
        assert callers(repo, "Cart.Add") == [("Show", shown)]


def test_a_folder_named_in_another_case_is_the_same_repository(folder):
    write(folder, {"App/a.toy": "fn a\n"})
    shouted = Path(str(folder).upper())
    if os.name != "nt":
        pytest.skip("only Windows tells a path's true spelling")
    with Repository(folder, toy_plugins()) as repo, Repository(shouted, toy_plugins()) as same:
        repo.index(folder / "App")
        assert names(same) == ["a"]
        assert same.index(shouted / "APP").branch.target == "App/"


def test_a_file_whose_name_changes_only_in_case_is_followed(folder):
    write(folder, {"Cart.cs": CALLEE, "page.cs": CALLER})
    with Repository(folder) as repo:
        repo.index()
        (folder / "page.cs").rename(folder / "draft").rename(folder / "Page.cs")  # in one step, Wine does nothing
        assert callers(repo, "Cart.Add") == [("Show", "Page.cs")]


def test_a_rename_changes_a_file_that_another_program_has_open(folder):
    write(folder, {"Cart.cs": CALLEE, "Page.cs": CALLER})
    with Repository(folder) as repo, (folder / "Page.cs").open("rb"):
        repo.index()
        Queries(repo).rename("Cart.Add", "Put", apply=True)
    assert (folder / "Page.cs").read_text() == CALLER.replace("Add", "Put")
    assert sorted(os.listdir(folder)) == ["Cart.cs", "Page.cs"]


def test_a_full_index_and_a_prune_work_beside_a_server(folder):
    write(folder, {"Cart.cs": CALLEE, "Page.cs": CALLER})
    with Repository(folder) as server, Repository(folder) as command:
        command.index()
        write(folder, {"Page.cs": CALLER.replace("Show", "Draw")})
        Queries(server).query("draw")
        Queries(server).impact("Cart.Add")
        Queries(server).rename("Cart.Add", "Put")
        command.index(full=True)
        assert callers(server, "Cart.Add") == [("Draw", "Page.cs")]
        command.prune("main")
        assert list(command.cache_folder.glob("branches/*")) == []
