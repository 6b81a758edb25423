"""Git's less usual layouts, states and faults."""

import os
import zlib

import pytest

from edgehop import Repository
from tools import require_program
from toy import commit, git, names, rows, toy_plugins, write


@pytest.mark.parametrize("change", [{"app/a.toy": "fn a\n"}, {"new.toy": "fn c\n"}, {"app/a.toy": None}])
def test_a_branch_that_was_left_with_uncommitted_work_is_read_as_git_has_it(repo, root, change):
    committed = rows(repo)
    write(root, change)
    edited = rows(repo)
    git(root, "switch", "-qc", "feature")
    assert rows(repo, "main") == committed != edited
    git(root, "switch", "-q", "main")
    assert rows(repo) == edited


def test_a_branch_that_was_left_clean_is_not_stale(repo, root):
    write(root, {"notes.txt": "", "app/a.toy": "fn a: b\r\n"})
    names(repo)
    git(root, "switch", "-qc", "feature")
    with repo.view("main") as view:
        assert view.stale is None
    git(root, "switch", "-q", "main")
    write(root, {"app/a.toy": "fn z\n"})
    assert names(repo) == ["b", "other", "z"]


def test_bare_repositories_in_one_folder_keep_their_graphs_apart(root, tmp_path):
    stores = {}
    for name, worktree in (("one", "main"), ("one", "second"), ("two", "main")):
        if worktree == "main":
            git(tmp_path, "clone", "-q", "--bare", root, f"{name}.git")
        git(tmp_path / f"{name}.git", "worktree", "add", "-q", tmp_path / name / worktree)
        with Repository(tmp_path / name / worktree, toy_plugins()) as repo:
            stores[name, worktree] = repo.store.location
    assert stores["one", "main"] == stores["one", "second"] != stores["two", "main"]


def test_a_pre_commit_hook_sees_what_is_being_committed(repo, root, tmp_path, monkeypatch):
    def staged():
        with repo.view_revision(":staged") as view:
            return bool(view.graph.named("c"))

    require_program("git")
    write(root, {"c.toy": "fn c\n"})
    for index, is_ours in ((root / ".git/next-index-1.lock", True), (tmp_path / "other/.git/index", False)):
        write(index.parent, {index.name: (root / ".git/index").read_bytes()})
        monkeypatch.setenv("GIT_INDEX_FILE", str(index))
        git(root, "add", "-A")
        assert staged() == is_ours


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_a_git_in_the_working_folder_is_not_run(repo, root, monkeypatch):
    write(root, {"git": "#!/bin/sh\necho impostor\n"})
    (root / "git").chmod(0o755)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    assert repo.git("--version").startswith(b"git version")


def test_a_damaged_object_costs_its_own_file_until_it_is_mended(repo, root):
    git(root, "switch", "-qc", "feature")
    commit(root, {"c.toy": "fn c\n" + "\n" * 500, "d.toy": "fn d\n"})
    blob = git(root, "rev-parse", "HEAD:c.toy")
    git(root, "switch", "-q", "main")
    path = root / ".git/objects" / blob[:2] / blob[2:]
    whole = path.read_bytes()
    path.chmod(0o644)
    path.write_bytes(zlib.compress(zlib.decompress(whole), level=0)[:-200])
    assert [problem.path for problem in repo.index(branch="feature").branch.problems] == ["c.toy"]
    path.write_bytes(whole)
    repo.index(branch="feature")
    assert names(repo, "feature") == ["a", "b", "c", "d", "other"]
