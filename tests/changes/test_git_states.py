"""`detect-changes` in clones that are shallow, partial, sparse or distrusted, and what it must leave alone."""

import os
import subprocess

import pytest

from edgehop import EdgeHopError, Queries, Repository
from toy import commit, git, write

CART = "class Cart\n{\n    int Add() => 1;\n    int Size() => 7;\n}\n"
EDITED = CART.replace("=> 1", "=> 2")


def changed(answer):
    return [hit.ref for hit in (*answer.changed, *answer.added, *answer.deleted)]


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """Its `topic`, which is checked out, edits `Cart.Add`; its `main` has moved on since."""
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn")
    root = tmp_path / "origin"
    root.mkdir()
    git(root, "init", "-qb", "main")
    git(root, "config", "uploadpack.allowFilter", "true")
    commit(root, {"Cart.cs": CART})
    git(root, "branch", "topic")
    commit(root, {"Later.cs": "class Later {}"})
    git(root, "switch", "-q", "topic")
    commit(root, {"Cart.cs": EDITED})
    return root


def cloned(origin, *options):
    git(origin.parent, "clone", "-q", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def files_of(root):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in root.rglob("*") if path.is_file()}


def test_a_shallow_clone_without_the_merge_base_is_refused(origin):
    clone = cloned(origin, "--depth=1", "--no-single-branch")
    queries = Queries(Repository(clone), build=True)
    with pytest.raises(EdgeHopError, match=r"shallow.*merge base.*git fetch --unshallow"):
        queries.detect_changes(base="origin/main")
    git(clone, "fetch", "-q", "--unshallow")
    assert changed(queries.detect_changes(base="origin/main")) == ["Cart.Add"]


def test_unrelated_histories_are_refused(origin):
    git(origin, "switch", "-q", "--orphan", "apart")
    commit(origin, {"Apart.cs": "class Apart {}"})
    with pytest.raises(EdgeHopError, match="no commit in common"):
        Queries(Repository(origin), build=True).detect_changes(base="main")


def test_a_partial_clone_fetches_nothing_and_names_what_it_lacks(origin):
    clone = cloned(origin, "--filter=blob:none")
    git(clone, "config", "protocol.file.allow", "always")
    git(clone, "branch", "-q", "main", "origin/main")
    before, repo = files_of(clone), Repository(clone)
    answer = Queries(repo, build=True).detect_changes(base="main")
    assert ([hit.ref for hit in answer.changed], answer.added) == (["Cart", "Cart.Add", "Cart.Size"], [])
    assert [(lead.kind, lead.source_doc) for lead in answer.leads] == [("unavailable", "Cart.cs")]
    problems = repo.index(branch="main", jobs=1, allow_empty=True).branch.problems
    assert [(each.path, "does not have its content" in each.reason) for each in problems] == [
        ("Cart.cs", True),
        ("Later.cs", True),
    ]
    assert files_of(clone) == before


def test_a_clone_without_the_trees_of_the_base_says_so(origin):
    clone = cloned(origin, "--filter=tree:0")
    before = files_of(clone)
    with pytest.raises(EdgeHopError, match="partial clone lacks"):
        Queries(Repository(clone), build=True).detect_changes(base="origin/main")
    assert files_of(clone) == before


@pytest.mark.parametrize("mark", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_is_told_to_overlook_counts(origin, mark):
    git(origin, "update-index", mark, "Cart.cs")
    queries = Queries(Repository(origin), build=True)
    assert changed(queries.detect_changes()) == []
    write(origin, {"Cart.cs": EDITED.replace("=> 7", "=> 8")})
    assert changed(queries.detect_changes()) == ["Cart.Size"]


def test_a_file_outside_a_sparse_checkout_is_not_deleted(origin):
    commit(origin, {"far/Far.cs": "class Far {}"})
    git(origin, "sparse-checkout", "set", "--cone", "near")
    assert not (origin / "far").exists()
    answer = Queries(Repository(origin), build=True).detect_changes()
    assert (changed(answer), answer.other_files) == ([], [])


def test_what_git_last_saw_of_a_settled_file_spares_reading_it_and_still_counts(origin):
    write(origin, {"Cart.cs": CART})
    git(origin, "add", "-A")
    later = (origin / "Cart.cs").stat().st_ctime + 5
    os.utime(origin / ".git" / "index", (later, later))
    assert changed(Queries(Repository(origin), build=True).detect_changes()) == ["Cart.Add"]


@pytest.mark.skipif(os.name == "nt", reason="the filter and the hook are shell scripts")
def test_no_filter_or_hook_runs_and_nothing_is_written(origin, tmp_path):
    log = tmp_path / "ran"
    commit(origin, {".gitattributes": "* filter=spy\n", "notes.txt": "a\n"})
    git(origin, "config", "filter.spy.clean", f"echo clean >> '{log}'; cat")
    hook = origin / ".git" / "hooks" / "post-index-change"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\necho hook >> '{log}'\n")
    hook.chmod(0o755)
    write(origin, {"Cart.cs": CART})
    os.utime(origin / "notes.txt", (1, 1))
    before, queries = files_of(origin), Queries(Repository(origin), build=True)
    answer = queries.detect_changes()
    assert (changed(answer), answer.other_files) == (["Cart.Add"], [])
    queries.detect_changes(staged=True, base="main")
    assert not log.exists()
    assert files_of(origin) == before
    subprocess.run(["git", "status"], cwd=origin, capture_output=True, check=True)
    assert set(log.read_text().split()) == {"clean", "hook"}  # so git itself would have run both


def test_a_repository_that_git_distrusts_is_said_to_be_with_the_remedy(origin, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    repo = Repository(origin)
    report = repo.index(jobs=1)
    assert report.files == 1
    assert "listed without git" in report.notices[0]
    assert "git config --global --add safe.directory" in report.notices[0]
    with pytest.raises(EdgeHopError, match=r"--add safe\.directory"):
        Queries(repo).detect_changes()
