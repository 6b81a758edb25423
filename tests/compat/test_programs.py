"""Programs and plugins that were written for version 0.1.0 work unchanged."""

import os
import subprocess
import sys

import pytest

import edgehop_roslyn
from edgehop import Plugins, Queries, Repository
from edgehop.surfaces import http
from edgehop.testing import StoreSuite, check_case
from released import FIXTURES, checkout, offered, recorded
from toy import write

EXAMPLE = FIXTURES / "edgehop-httpfile"


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(FIXTURES)
    monkeypatch.syspath_prepend(EXAMPLE / "src")


def test_every_verb_flag_tool_argument_route_name_and_field_is_still_there(tmp_path):
    root = checkout(tmp_path)
    with Repository(root) as repo:
        repo.index()
    assert sorted(set(recorded("offered.json")) - set(offered(root))) == []


@pytest.mark.parametrize("module", ["catalog", "mcp.resources", "output", "terminal", "text", "verb"])
def test_the_command_line_s_modules_are_still_found(module):
    assert __import__(f"edgehop_cli.{module}")


def test_a_script(tmp_path):
    environment = os.environ | {"EDGEHOP_HOME": str(tmp_path / "home")}
    subprocess.run([sys.executable, FIXTURES / "script.py", checkout(tmp_path)], env=environment, check=True)


def test_the_example_extractor_on_a_third_party_s_store(tmp_path, monkeypatch):
    import edgehop_httpfile
    import pickle_store

    assert edgehop_httpfile.__file__.startswith(str(EXAMPLE))
    plugins = Plugins({"httpfile": edgehop_httpfile, "pickle": pickle_store, "roslyn": edgehop_roslyn, "http": http})
    check_case(EXAMPLE / "tests/cases/requests.md", ["httpfile"], plugins)
    monkeypatch.setenv("EDGEHOP_BACKEND", "pickle")
    root = checkout(tmp_path)
    with Repository(root, plugins) as repo:
        for name in ("first", "second"):
            write(root, {"try.http": f"# @name {name}\nGET http://localhost/items/1"})
            callers = Queries(repo, build=True).get_callers("Shelf.Find", depth=2).callers
            assert [hit.name for hit in callers if hit.edge_type == "HTTP_CALLS"] == [name]
        assert repo.store.location.endswith(".pickle")


class TestAThirdPartysStore(StoreSuite):
    query_for_ids, queries_that_write, endless_query = "ids", ("erase",), "wait"

    def open_store(self, address):
        import pickle_store

        return pickle_store.PickleStore(address)
