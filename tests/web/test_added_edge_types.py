"""A plugin's edge types are drawn by their roles."""

import pytest

from edgehop import EdgeType, Plugins, Queries, Repository
from edgehop_cli.main import main
from edgehop_web import scenes
from toy import Toy, toy_plugins, write


class Jobs(Toy):
    edge_types = (EdgeType("ENQUEUES", "call", crosses=True, topic="queue"), EdgeType("DESCRIBES", "note"))

    def bind(self, unit, body, index, out):
        super().bind(unit, body, index, out)
        if unit.path == "web/a.toy":
            out.edge("ENQUEUES", "web/a.toy:click", "jobs/b.toy:work", 1)
            out.edge("DESCRIBES", "web/a.toy:manual", "jobs/b.toy:work", 2)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    import edgehop_cli
    import edgehop_web

    plugins = toy_plugins()
    plugins.extractors["toy"] = Jobs()
    plugins.commands = Plugins({"cli": edgehop_cli, "web": edgehop_web}).commands
    monkeypatch.setattr(Plugins, "load", lambda: plugins)
    write(tmp_path / "app", {"web/a.toy": "fn click\nfn manual\n", "jobs/b.toy": "fn work: save\nfn save\n"})
    with Repository(tmp_path / "app") as repository:
        repository.index()
        yield repository


def test_scenes_follow_its_calls_and_not_its_notes(repo):
    with Queries(repo).open() as context:
        for question in ("chain", "impact"):
            scene = scenes.ask(context, question, {"symbol": "save", "direction": "upstream", "depth": 3})
            assert [link.type for link in scene.links] == ["CALLS", "ENQUEUES"]
        whole = scenes.ask(context, "map", {"by": "projects"})
    assert ([link.type for link in whole.links], whole.figures["across tiers"]) == (["ENQUEUES"], 1)


def test_the_subgraph_verb(repo, capsys):
    assert main(["subgraph", "work", "--repo", str(repo.path)]) == 0
    assert "Edges:\n  2 ENQUEUES 1  web/a.toy:1\n  1 CALLS 3  jobs/b.toy:1\n" in capsys.readouterr().out
    cut = Queries(repo).subgraph("work", follow="all", limit=2)
    assert (len(cut.nodes), len(cut.edges), cut.total, cut.truncated) == (2, 1, 5, True)


def test_the_browser_draws_its_call_as_a_hop(repo, tmp_path, page, expect):
    assert main(["export", "-o", str(tmp_path / "graph.html"), "--repo", str(repo.path)]) == 0
    page.goto((tmp_path / "graph.html").as_uri() + "#view=chain&id=Method:work")
    expect(page.locator("#canvas").get_by_role("button", name="all.click", exact=True)).to_be_visible()
    expect(page.locator("#legend")).to_contain_text("across tiers")
