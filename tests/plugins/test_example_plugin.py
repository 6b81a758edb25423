"""The example distributions, found through their entry points as installed ones are."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from toy import write

EXAMPLES = Path(__file__).parents[2] / "examples"
HTTP_FILE, CHIMES = EXAMPLES / "edgehop-httpfile", EXAMPLES / "edgehop-chimes"


@pytest.fixture
def python(tmp_path):
    for example in (HTTP_FILE, CHIMES):
        project = tomllib.loads((example / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        points = "".join(f"{name} = {module}\n" for name, module in project["entry-points"]["edgehop"].items())
        metadata = f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n"
        folder = tmp_path / f"site/{project['name'].replace('-', '_')}-0.dist-info"
        write(folder, {"METADATA": metadata, "entry_points.txt": f"[edgehop]\n{points}"})
    path = os.pathsep.join(map(str, [tmp_path / "site", HTTP_FILE / "src", CHIMES / "src"]))

    def python(*words):
        environment = os.environ | {"PYTHONPATH": path, "EDGEHOP_EXTRACTORS": "httpfile,roslyn"}
        done = subprocess.run([sys.executable, "-m", *words], env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return python


@pytest.mark.parametrize("example", [HTTP_FILE, CHIMES], ids=lambda example: example.name)
def test_its_own_tests_pass(python, example):
    assert "1 passed" in python("pytest", "-p", "no:cacheprovider", example / "tests")


def test_its_requests_reach_another_languages_endpoint_and_stay_fresh(python, tmp_path):
    def callers():
        answer = json.loads(python("edgehop_cli", "get-callers", "Items.Get", "--json", "--repo", repo))
        return [(hit["name"], hit["edgeType"]) for hit in answer["callers"]]

    repo = tmp_path / "repo"
    controller = """using Microsoft.AspNetCore.Mvc;
        [ApiController] public class Items : ControllerBase { [HttpGet("items/{id}")] public int Get(int id) => id; }"""
    write(repo, {"Items.cs": controller, "try.http": "# @name first\nGET http://localhost/items/1"})
    python("edgehop_cli", "index", repo)
    assert callers() == [("first", "HTTP_CALLS")]
    write(repo, {"try.http": "# @name second\nGET {{host}}/items/2"})
    assert callers() == [("second", "HTTP_CALLS")]


def test_a_frameworks_edges_show_among_the_callers_and_in_the_viewer(python, tmp_path):
    repo = tmp_path / "repo"
    source = """class Shop(Chimes.IScheduler clock) {
        static readonly System.Action Job = Sweep;
        void Open() => clock.Every("1d", Job);
        static void Sweep() { } }"""
    write(repo, {"Shop.cs": source})
    python("edgehop_cli", "index", repo)
    answer = json.loads(python("edgehop_cli", "get-callers", "Shop.Sweep", "--json", "--repo", repo))
    assert [hit["edgeType"] for hit in answer["callers"] if "Open" in hit["id"]] == ["SCHEDULES"]

    write(tmp_path / "site", {"scene.py": SCENE})
    assert "SCHEDULES" in python("scene", repo).split()


SCENE = """
import sys
from edgehop import Queries, Repository
from edgehop_web import scenes

with Repository(sys.argv[1]) as repo, Queries(repo).open() as context:
    scene = scenes.ask(context, "chain", {"symbol": "Shop.Sweep", "direction": "upstream", "depth": 1})
    print(*(link.type for link in scene.links))
"""
