"""Which files count, and how they are read."""

import os

import pytest

from edgehop import Problem, Repository
from edgehop.sources import disk, stamps
from edgehop.sources.ledger import Ledger
from edgehop.text import MAX_FILE_BYTES, without_conflicts
from toy import commit, git, names, toy_plugins, write

LAYOUT = {
    ".gitignore": "ignored/\n*.gen.toy\n",
    "sub/.gitignore": "!kept.gen.toy\n",
    ".edgehopignore": "vendor/\n!node_modules/ours/\n",
    "App/App.csproj": "",
    "plain.toy": "fn plain",
    "a b/é [1] #2.toy": "fn odd",
    "bin/tool.toy": "fn tool",
    "sub/kept.gen.toy": "fn kept",
    "node_modules/ours/x.toy": "fn ours",
} | dict.fromkeys(
    ["ignored/x.toy", "x.gen.toy", "vendor/x.toy", "node_modules/x/x.toy", "App/obj/x.toy", "App/bin/x.toy"], "fn no"
)


def indexed(folder):
    with Repository(folder, toy_plugins()) as repo:
        return repo.index(folder).branch.problems, names(repo)


@pytest.mark.parametrize("setting", ["no repository", "no commit", "committed", "no git"])
def test_the_same_files_count_with_and_without_git(tmp_path, monkeypatch, setting):
    folder = tmp_path / "tree"
    write(folder, LAYOUT)
    if setting != "no repository":
        git(folder, "init", "-qb", "main")
    if setting in ("committed", "no git"):
        commit(folder, {})
    if setting == "no git":
        monkeypatch.setenv("PATH", "")
    assert indexed(folder) == ((), ["kept", "odd", "ours", "plain", "tool"])


def test_a_changed_ignore_file_is_obeyed(repo, root):
    write(root, {".edgehopignore": "lib/\n"})
    assert names(repo) == ["a"]


def test_a_named_target_counts_though_git_ignores_it(root):
    write(root, {".gitignore": "scratch/\n", "scratch/x.toy": "fn x"})
    assert indexed(root / "scratch") == ((), ["x"])


def test_a_subfolder_finds_the_graph_of_a_folder_outside_git(tmp_path):
    write(tmp_path, {"tree/deep/x.toy": "fn x"})
    indexed(tmp_path / "tree")
    assert (
        Repository.locate(tmp_path / "tree/deep").path
        == Repository.locate("tree").path
        == (tmp_path / "tree").resolve()
    )


def test_submodules_count_on_disk_and_in_revisions(repo, root, tmp_path):
    inner = tmp_path / "inner"
    inner.mkdir()
    git(inner, "init", "-qb", "main")
    commit(inner, {"c.toy": "fn c\n"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "libs/inner")
    commit(root, {})
    assert names(repo) == ["a", "b", "c", "other"]
    with repo.view_revision("HEAD") as view:
        assert view.graph.named("c")[0].source_doc == "libs/inner/c.toy"


def test_a_shallow_clone(root, tmp_path):
    commit(root, {"c.toy": "fn c\n"})
    git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    assert indexed(tmp_path / "shallow") == ((), ["a", "b", "c", "other"])


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize("in_git", [True, False])
def test_links_out_of_the_root_and_cycles_are_not_followed(root, tmp_path, in_git):
    if not in_git:
        (root / ".git").rename(tmp_path / "moved")
    write(tmp_path, {"secret.toy": "fn secret"})
    (root / "out.toy").symlink_to(tmp_path / "secret.toy")
    (root / "lib/loop").symlink_to(root)
    assert indexed(root) == ((Problem("out.toy", "it is a link out of the repository", True),), ["a", "b", "other"])


def test_a_huge_file_is_refused_by_name_and_the_rest_goes_on(root):
    write(root, {"huge.toy": b"\n" * (MAX_FILE_BYTES + 1)})
    assert indexed(root) == ((Problem("huge.toy", "it is larger than 16 MiB", True),), ["a", "b", "other"])


def test_indexing_writes_nothing_into_the_repository(root):
    def everything():
        return {path: path.stat().st_mtime_ns for path in root.rglob("*")}

    write(root, {"app/a.toy": "fn a\n"})
    before = everything()
    indexed(root)
    assert everything() == before


def test_a_conflict_keeps_our_side_in_place():
    text = "a\n<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> other\nz"
    assert without_conflicts(text) == "a\n\nours\n\n\n\n\n\nz"
    assert without_conflicts("Title\n=======\n<<<<<<< alone") == "Title\n=======\n<<<<<<< alone"


@pytest.fixture
def settled(monkeypatch):
    """Files count as old enough for their stamps to be trusted."""
    monkeypatch.setattr(stamps, "SETTLING_NS", -(10**12))


def test_files_that_were_new_when_a_long_index_began_are_not_hashed_by_the_next_question(repo, root, monkeypatch):
    def settle(stage, *_):
        if stage == "writing":
            monkeypatch.setattr(stamps, "SETTLING_NS", -(10**12))

    monkeypatch.setattr(stamps, "SETTLING_NS", 10**12)
    monkeypatch.setattr("edgehop.workspace.repository.SETTLING_NS", 0)
    write(root, {f"many/f{number}.toy": f"fn f{number}\n" for number in range(101)})
    repo.index(progress=settle)
    monkeypatch.delattr(Ledger, "read")
    assert repo.is_up_to_date()


def test_a_file_that_was_locked_is_read_once_it_is_free(repo, root, monkeypatch, settled):
    def locked(*_, **__):
        raise PermissionError(13, "in use by another process")

    repo.index()
    write(root, {"c.toy": "fn c\n"})
    with monkeypatch.context() as patch:
        patch.setattr(disk, "open", locked, raising=False)
        assert [problem.path for problem in repo.index().branch.problems] == ["c.toy"]
    assert names(repo) == ["a", "b", "c", "other"]


def test_an_ignore_file_takes_a_minified_script_back_and_gives_it_up(repo, root, monkeypatch, settled):
    monkeypatch.setattr(repo.plugins.extractors["toy"], "suffixes", (".toy", ".js"))
    write(root, {".edgehopignore": "", "long.js": "fn long" + " " * 30_000})
    assert "minified" in repo.index().branch.problems[0].reason
    write(root, {".edgehopignore": "!long.js\n"})
    assert "long" in names(repo)
    write(root, {".edgehopignore": ""})
    assert "long" not in names(repo)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="permissions must bind the user")
def test_the_files_of_a_forbidden_folder_are_reported(root):
    (root / "app").chmod(0)
    try:
        problems, found = indexed(root)
    finally:
        (root / "app").chmod(0o755)
    assert ([problem.path for problem in problems], found) == (["app/a.toy"], ["b", "other"])


def test_a_folder_that_a_walk_cannot_list_is_reported_until_it_can(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith(("locked/", "excluded/")):
            raise PermissionError(13, "Permission denied")
        return real(path)

    write(tmp_path / "tree", {"a.toy": "fn a", "locked/b.toy": "fn b", "excluded/c.toy": ""})
    write(tmp_path / "tree", {".edgehopignore": "excluded/"})
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        reported = (Problem("locked/", "it cannot be listed (Permission denied)", skipped=True),)
        assert indexed(tmp_path / "tree") == indexed(tmp_path / "tree") == (reported, ["a"])
    assert indexed(tmp_path / "tree") == ((), ["a", "b"])
