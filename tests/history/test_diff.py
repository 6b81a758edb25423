"""Any two revisions are compared, and what is not checked out is read as git has it."""

import json

import pytest

from edgehop import EdgeHopError, Queries, Repository, import_graph
from edgehop.workspace.writer import DETACHED_KEPT
from edgehop_cli.main import main
from toy import commit, git, names, toy_plugins, write

CART = """class Cart
{
    int Add(int count) { return count; }

    int Total() { return 1; }

    void Clear() { }
}
"""
WEB = '<Project Sdk="Microsoft.NET.Sdk.Web" />'
PROGRAM = """var app = WebApplication.Create();
app.MapGet("/kept", () => 1);
app.MapGet("/edited", () => 2);
app.MapGet("/gone", () => 3);
app.MapGet("/open", Handlers.Open);
app.MapGet("/moved", Handlers.Open);
static class Handlers
{
    public static int Open() => 4;
    public static int Other() => 5;
}
"""


def symbols(diff):
    return [(each.change, each.symbol.ref) for each in diff.changes if not each.target]


def test_edits_are_told_from_lines_that_only_moved(start):
    root, queries = start({"Cart.cs": CART, "Same.cs": "class Same { void Run() { } }\n"})
    git(root, "tag", "v1")
    edited = CART.replace("return count", "return -count").replace("Clear()", "Clear(bool all)")
    commit(root, {"Cart.cs": "\n\n" + edited.replace("\n", "\r\n")})
    git(root, "mv", "Same.cs", "Moved.cs")
    last = commit(root, {})
    for base, head in (("v1", "main"), ("HEAD~2", last)):
        diff = queries.diff(base, head)
        assert [(hit.ref, hit.was) for hit in diff.edited] == [("Cart.Add", None), ("Cart.Clear", "void Cart.Clear()")]
        assert symbols(diff) == [("added", "Cart.Clear"), ("removed", "Cart.Clear")]
    assert queries.diff("HEAD~1", "HEAD").edited == []
    assert git(root, "status", "--porcelain", "--ignored") == ""


def test_routes_that_came_went_and_changed(start, capsys):
    root, _ = start({"Api.csproj": WEB, "Program.cs": PROGRAM})
    program = PROGRAM.replace("=> 2", "=> 22").replace("/gone", "/new")
    program = program.replace('"/open", Handlers.Open)', '"/open", Handlers.Open).RequireAuthorization("admin")')
    commit(root, {"Program.cs": program.replace('"/moved", Handlers.Open', '"/moved", Handlers.Other')})
    assert main(["diff", "HEAD~1", "HEAD", "--repo", str(root), "--json"]) == 0
    routes = json.loads(capsys.readouterr().out)["routes"]
    assert [(each["change"], each["route"], each.get("detail")) for each in routes] == [
        ("changed", "GET /edited", "its handler was edited"),
        ("removed", "GET /gone", None),
        ("changed", "GET /moved", "was served by Handlers.Open"),
        ("added", "GET /new", None),
        ("changed", "GET /open", "authorisation was anonymous, is admin"),
    ]
    main(["diff", "HEAD~1", "HEAD", "--repo", str(root)])
    assert "\n+ Route GET /new  Program.Main  Program.cs:1\n" in capsys.readouterr().out


def test_a_branch_is_compared_without_the_edits_that_its_graph_kept(start):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    write(root, {"b.toy": "fn b\n"})
    assert queries.find_symbol("b").hits
    git(root, "switch", "-qc", "x")
    commit(root, {})
    diff = queries.diff("main", "x")
    assert (symbols(diff), diff.stale, diff.incomplete) == ([("added", "b")], None, [])


def test_any_revision_may_be_asked_about(start):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    git(root, "branch", "old")
    commit(root, {"b.toy": "fn b\n"})
    queries.repo.index()
    assert names(queries.repo, "HEAD~1") == names(queries.repo, "old") == ["a"]
    assert Queries(queries.repo, "old").graph_stats().branch == "old"


def test_a_linked_worktree_keeps_its_edits_and_others_do_not_see_them(start, tmp_path):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    queries.repo.index()
    git(root, "worktree", "add", "-qb", "side", tmp_path / "side")
    write(tmp_path / "side", {"b.toy": "fn b\n"})
    with Repository(tmp_path / "side", toy_plugins()) as side:
        assert names(side) == ["a", "b"]
        assert names(queries.repo, "side") == ["a"]
        assert Queries(side, refresh=False).find_symbol("b").hits


def test_a_detached_commit_that_was_left_with_edits_is_read_as_committed(start):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    git(root, "switch", "-q", "--detach")
    write(root, {"b.toy": "fn b\n"})
    name = queries.graph_stats().branch
    git(root, "switch", "-q", "main")
    assert symbols(queries.diff(name, "main")) == [("added", "b")]


def test_an_import_is_compared_and_outlives_the_graphs_of_commits(start, tmp_path):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    first = git(root, "rev-parse", "HEAD")
    write(tmp_path, {"graph.json": '{"nodes": [{"id": "imported"}], "edges": []}'})
    import_graph(queries.repo, tmp_path / "graph.json", first[:12])
    for number in range(DETACHED_KEPT + 1):
        assert queries.diff(first, commit(root, {f"{number}.toy": f"fn n{number}\n"})).symbols_added == number + 1
    assert len(queries.repo.store.branches()) == DETACHED_KEPT + 1
    diff = queries.diff(first[:12], "main")
    assert ("removed", "imported") in symbols(diff)
    assert "edits inside a symbol are not seen" in diff.incomplete[0]


@pytest.mark.parametrize("revision", ["nowhere", "--output=made", "^main", "main..main", "HEAD:a.toy", "HEAD~9"])
def test_what_is_no_commit_is_refused(start, revision):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    with pytest.raises(EdgeHopError, match="git knows no commit"):
        queries.diff(revision, "main")
    assert git(root, "status", "--porcelain") == ""
