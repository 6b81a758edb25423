import os
from types import SimpleNamespace

import pytest

from edgehop import ChangeSet, EdgeHopError, NotIndexedError, Repository, Store, import_graph
from edgehop.workspace.worktree import Worktree
from edgehop.workspace.writer import DETACHED_KEPT
from edgehop_sqlite.store import SqliteStore
from toy import Toy, commit, git, names, toy_plugins, write


@pytest.fixture
def feature(root):
    git(root, "switch", "-qc", "feature/ü")
    commit(root, {"c.toy": "fn c\n"})
    git(root, "switch", "-q", "main")
    return "feature/ü"


def test_a_switch_is_followed_without_an_index(repo, root, feature):
    git(root, "switch", "-q", feature)
    assert names(repo) == ["a", "b", "c", "other"]
    assert names(repo, "main") == ["a", "b", "other"]


def test_another_branch_is_read_from_git_and_shares_cached_work(repo, root, feature):
    write(root, {"app/a.toy": "fn uncommitted\n"})
    report = repo.index(branch=feature)
    assert report.parsed == 1
    assert names(repo, feature) == ["a", "b", "c", "other"]
    assert git(root, "status", "--porcelain") == "M app/a.toy"
    with repo.view(feature) as view:
        assert view.text("app/a.toy") == "fn a: b\n"


@pytest.mark.parametrize("copying", [SqliteStore.apply_to_copy, Store.apply_to_copy], ids=["in place", "row by row"])
def test_a_new_branch_starts_from_the_work_and_the_rows_of_the_last(repo, root, monkeypatch, copying):
    def rows(branch):
        with repo.view(branch, refresh=False) as view:
            return {*view.graph.all_nodes(), *view.graph.all_edges(), *view.graph.unbound()}

    monkeypatch.setattr(SqliteStore, "apply_to_copy", copying)
    of_main = rows("main")
    git(root, "switch", "-qc", "same")
    report = repo.index()
    assert (report.parsed, report.bound, report.changes) == (0, 0, ChangeSet())
    assert rows("same") == of_main
    git(root, "switch", "-qc", "near")
    commit(root, {"c.toy": "fn c\n", "lib/other.toy": None})
    report = repo.index()
    assert (report.parsed, report.bound) == (1, 2)
    assert {node.source_doc for node in report.changes.nodes} == {"c.toy"}
    repo.index(branch="fresh", no_worktree=True, full=True)
    assert rows("near") == rows("fresh")
    assert rows("main") == of_main


def test_a_branch_that_moved_is_followed(repo, root, feature):
    repo.index(branch=feature)
    git(root, "branch", "-f", feature, "main")
    assert names(repo, feature) == ["a", "b", "other"]


def test_a_stamp_says_so_and_is_never_refreshed(repo, root):
    assert "stamped" in repo.index(branch="before").notices[-1]
    write(root, {"c.toy": "fn c\n"})
    with repo.view("before") as view:
        assert not view.graph.named("c")
        assert "changed since" in view.stale


def test_no_worktree_stamps_even_a_git_branch(repo, feature):
    repo.index(branch=feature, no_worktree=True)
    assert names(repo, feature) == ["a", "b", "other"]


def test_the_environment_chooses_the_branch(repo, feature, monkeypatch):
    monkeypatch.setenv("EDGEHOP_BRANCH", feature)
    assert "c" in names(repo)
    assert "c" not in names(repo, "main")


def test_linked_worktrees_share_a_store(repo, root, feature, tmp_path):
    git(root, "worktree", "add", "-q", tmp_path / "linked", feature)
    with Repository(tmp_path / "linked/lib", toy_plugins()) as linked:
        assert linked.index().parsed == 1
    assert [branch.name for branch in repo.store.branches()] == [feature, "main"]
    assert [known.path for known in Repository.known()] == [repo.path]


def test_only_the_latest_detached_commits_are_kept(repo, root):
    git(root, "switch", "-q", "--detach")
    commits = []
    for number in range(DETACHED_KEPT + 2):
        commits.append(commit(root, {"n.toy": f"fn n{number}\n"})[:12])
        assert f"n{number}" in names(repo)
    assert {branch.name for branch in repo.store.branches()} == {"main", *commits[-DETACHED_KEPT:]}


def test_revisions_and_the_staged_files_have_graphs(repo, root):
    write(root, {"staged.toy": "fn staged\n"})
    git(root, "add", "-A")
    write(root, {"loose.toy": "fn loose\n"})
    for revision, methods in (("HEAD", 3), (":staged", 4)):
        with repo.view_revision(revision) as view:
            assert view.graph.counts()[0]["Method"] == methods
    with pytest.raises(EdgeHopError, match="no commit"), repo.view_revision("--all"):
        pass


def test_a_branch_remembers_its_target(repo, root):
    assert "replaces" in repo.index(root / "lib").notices[0]
    write(root, {"lib/c.toy": "fn c\n", "app/d.toy": "fn d\n"})
    assert names(repo) == ["b", "c", "other"]
    with repo.view() as view:
        assert (view.root, view.graph.named("c")[0].source_doc) == (repo.path / "lib", "c.toy")


def test_a_refresh_uses_the_stored_extractors_whatever_its_environment(repo, root, monkeypatch):
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "none-such")
    write(root, {"c.toy": "fn c\n"})
    assert "c" in names(repo)
    with pytest.raises(EdgeHopError, match="use any of: toy"):
        repo.index()


def test_a_refresh_without_its_extractor_leaves_the_graph(repo, root):
    del repo.plugins.extractors["toy"]
    with repo.view() as view:
        assert "'toy' is not installed" in view.stale
        assert view.graph.named("a")


def test_pruning_takes_one_branch(repo, feature):
    repo.index(branch=feature)
    repo.prune(feature)
    assert [branch.name for branch in repo.store.branches()] == ["main"]
    assert len(list(repo.cache_folder.glob("branches/*.db"))) == 1


def test_only_a_request_builds_a_first_index(root, monkeypatch):
    with Repository(root, toy_plugins()) as repo:
        with pytest.raises(NotIndexedError, match="edgehop index"):
            names(repo)
        with monkeypatch.context() as patch:
            patch.setenv("HOME", str(root))
            patch.setenv("USERPROFILE", str(root))
            with pytest.raises(NotIndexedError, match="too broad"), repo.view(build=True):
                pass
        with repo.view(build=True) as view:
            assert view.graph.named("a")


def test_a_checkout_keeps_its_identity_when_the_host_is_renamed(repo, monkeypatch):
    before = Worktree(repo.path).address
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(nodename="elsewhere"), raising=False)
    assert Worktree(repo.path).address == before


class Other(Toy):
    name = "other"
    suffixes = (".other",)


@pytest.mark.parametrize(("listed", "taken_up"), [("", ["new"]), ("toy", [])])
def test_only_a_branch_with_the_default_extractors_takes_up_a_new_one(root, monkeypatch, listed, taken_up):
    write(root, {"x.other": "fn new\n"})
    with Repository(root, toy_plugins()) as repo:
        monkeypatch.setenv("EDGEHOP_EXTRACTORS", listed)
        repo.index()
        monkeypatch.delenv("EDGEHOP_EXTRACTORS")
        before = names(repo)
        repo.plugins.extractors["other"] = Other()
        assert names(repo) == sorted(before + taken_up)
        git(root, "checkout", "-qb", "next")
        assert names(repo) == sorted(before + taken_up)


def test_index_drops_the_graphs_of_deleted_branches_and_gives_the_space_back(repo, root, tmp_path):
    def size():
        return sum(file.stat().st_size for file in (tmp_path / "home").rglob("*") if file.is_file())

    commit(root, {"many.toy": "".join(f"fn f{n}: f{n + 1}\n" for n in range(1000))})
    repo.index(branch="stamp", no_worktree=True)
    write(tmp_path, {"graph.json": '{"nodes": [{"id": "a"}], "edges": []}'})
    import_graph(repo, tmp_path / "graph.json", "imported")
    git(root, "branch", "feature/kept")
    repo.index(branch="feature/kept")
    repo.index()
    before = size()
    for name in ("one", "two", "three"):
        git(root, "checkout", "-qb", name)
        names(repo)
    git(root, "checkout", "-q", "main")
    git(root, "branch", "-D", "one", "two", "three")
    git(root, "pack-refs", "--all")
    assert repo.index(dry_run=True).notices == []
    assert size() > before * 1.5
    assert repo.index().notices == ["Dropped the graphs of branches that git no longer has: one, three, two."]
    assert [branch.name for branch in repo.store.branches()] == ["feature/kept", "imported", "main", "stamp"]
    assert size() < before * 1.05
    stored = os.path.getsize(repo.store.location)
    repo.prune("stamp")
    assert os.path.getsize(repo.store.location) < stored * 0.8
